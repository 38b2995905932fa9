/* Finds the entries of a grid's loop by applying it to patterns.
 *
 * Points of one colour are so far apart that no row reaches two of them. So the product with ones
 * at those points shows one entry of each row. */
#ifndef MTN_PROBE_PROBE_H
#define MTN_PROBE_PROBE_H

#include "grid.h"
#include "krylov/solver.h"

typedef struct {
    mtn_operator *op;
    mtn_field *x, *y;     /* which are overwritten; their sides have values of zero */
    const bool *left_out; /* NULL, or the unknowns whose columns count as zero */
    int reach;
    bool diagonals;
} mtn_stencil_probe;

enum { MTN_OUT_OF_REACH = INT8_MAX };

/* What one product shows of some consecutive points along x.
 *
 * A star is probed one axis at a time, with patterns that are constant along the others. The value
 * at an offset of zero then includes the entries along those other axes. */
typedef struct {
    int64_t slot, count, point[3];
    const int8_t *along_x; /* each point's offset to its column, or MTN_OUT_OF_REACH */
    int along_y, along_z;
    int component;        /* of the column */
    const double *values; /* for each component of each point, times the magnification */
} mtn_probed_points;

/* Runs on several threads at once, which have different points. */
typedef void mtn_probe_reader(const mtn_probed_points *found, void *user);

/* Shows each entry to the reader once. Collective. */
void mtn_probe_stencil(const mtn_stencil_probe *probe, mtn_probe_reader *read, void *user);

/* Sets the solver's diagonal, weights and isolated unknowns as an operator's `describe` does, and
 * counts the entries. Collective. */
void mtn_probe_rows(mtn_solver *solver);

/* A block for each slot, in the column that is `distance` slots on. */
typedef struct {
    int64_t distance;
    double *blocks;
} mtn_band;

/* The diagonal, and the other offsets at which this rank's rows have an entry, in order. */
typedef struct {
    mtn_band *items;
    int64_t count;
} mtn_bands;

/* The entries as bands, with the arguments of an operator's `assemble`. Collective. */
mtn_bands mtn_probe_bands(mtn_operator *op, mtn_field *x, mtn_field *y, const bool *left_out,
                          double stand_in);
void mtn_bands_free(mtn_context *ctx, mtn_bands bands);

/* An operator's `assemble`. */
mtn_matrix *mtn_probe_matrix(mtn_operator *op, mtn_field *x, mtn_field *y, const bool *left_out,
                             double stand_in);

/* The indices of the point in an owned slot. */
static inline void mtn_brick_point(const mtn_brick *brick, int64_t slot, int64_t point[3]) {
    int64_t rest = slot - brick->slot;
    for (int axis = 2; axis > 0; axis--) {
        point[axis] = brick->first[axis] + rest / brick->stride[axis];
        rest %= brick->stride[axis];
    }
    point[0] = brick->first[0] + rest;
}

#endif
