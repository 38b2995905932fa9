/* A copy of compressed rows, packed so that a product moves as few bytes as it can.
 *
 * Rows are cut into chunks. A chunk first copies the entries of x that it needs, its sources, into
 * a buffer that stays in cache, so that its columns are 16-bit places in that buffer. Its rows go
 * by falling length in slices, one row to a SIMD lane. Padding multiplies zero by a zero kept after
 * the sources, and so changes no sum, whatever x holds. Blocks that have always been zero, such
 * as constraints leave, are left out.
 *
 * A preconditioner reads the values as floats. Each line of a row is scaled by a power of two, so
 * that units do not matter and symmetry is kept; vectors and sums stay doubles. */
#ifndef MTN_MATRIX_PACKED_H
#define MTN_MATRIX_PACKED_H

#include "rows.h"
#include <muntin/exchange.h>
#include <muntin/tally.h>

enum { MTN_LANES = 8, MTN_CHUNK_ROWS = 1024, MTN_CHUNK_ENTRIES = 32768 };

typedef struct {
    int row_count, source_count;
    int32_t *rows;
    int32_t *sources;   /* slots of x; in a square matrix the rows' own come first, in order */
    bool plain;         /* one row that is too long to pack, and is read from the plain rows */
    int64_t first_step; /* a step is one entry of each lane */
    int64_t first_slice;
    int32_t least_row;
    uint16_t steps[MTN_CHUNK_ROWS / MTN_LANES]; /* of each slice */
} mtn_chunk;

typedef struct {
    mtn_context *ctx;
    const mtn_rows *rows;
    int64_t interior_chunks, chunk_count; /* the first ones need no ghost */
    mtn_chunk *chunks;
    int32_t *order;     /* the chunks' rows */
    int32_t *ascending; /* the same in the order of memory, for blocks of 3 by 3 */
    uint16_t *places;   /* by slice, step and lane */
    int64_t step_count, slice_count;
    double *values;   /* by slice, step, column of the block, line and lane; or NULL */
    float *singles;   /* likewise */
    uint16_t *scales; /* of the singles, as the exponent bits of doubles, by slice, line and lane */
    int64_t source_room, result_room; /* doubles that each thread has in `buffers` */
    double *buffers;
    mtn_tallies *dots;
} mtn_packed;

/* Packs the pattern of rows whose columns from `owned_columns` on are ghosts. Products
 * read the rows' shape, and the rows of plain chunks. */
mtn_packed *mtn_pack_rows(mtn_context *ctx, const mtn_rows *rows, int64_t owned_columns,
                          int64_t slots);

/* Runs the kernel on the chunks that need no ghost, or on the rim. Each thread gets the same
 * stretch every time, with an even part of the work: for even rows, those of its mtn_layout_share.
 */
void mtn_packed_for_chunks(const mtn_packed *packed, bool rim, mtn_range_kernel *kernel,
                           void *user);

/* Adds the values, as doubles or as singles, unless they are there. */
void mtn_packed_fill(mtn_packed *packed, bool single);

/* Copies the values that it has again, after a change that kept the rows' live entries. */
void mtn_packed_refill(mtn_packed *packed);
void mtn_packed_free(mtn_packed *packed);

/* y = base + damping * weights * (scale * load - A x), without the parts that are NULL. With no
 * load, y = base + A x. Only `base` may be y. */
typedef struct {
    const double *base, *load, *weights;
    double scale, damping;
} mtn_update;

/* y = A x, or an update by the singles if one is given, while `halo` brings x's ghosts. For a
 * square matrix, this rank's terms of x . A x are added to `dot` unless that is NULL. Collective.
 */
void mtn_packed_multiply(mtn_packed *packed, mtn_exchange *halo, double *x, double *y,
                         mtn_tally *dot, const mtn_update *update);

#endif
