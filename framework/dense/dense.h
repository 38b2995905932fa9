/* The inside of a dense matrix, for its products and for files. */
#ifndef MTN_DENSE_H
#define MTN_DENSE_H

#include "layout.h"
#include <muntin/dense.h>

enum { MTN_ROWS, MTN_COLUMNS };

/* layout.sheet says how rows and columns are dealt. A rank keeps its entries as one row-major
 * array, and the rank at (p, q) of a P x Q process grid is p * Q + q. */
struct mtn_dense {
    mtn_layout layout;
    mtn_field *field;
};

static inline const mtn_cyclic *mtn_dense_axis(const mtn_dense *matrix, int axis) {
    return &matrix->layout.sheet.axes[axis];
}

static inline double *mtn_dense_values(const mtn_dense *matrix) {
    return matrix->field->data;
}

/* The rank that owns an entry. */
static inline int mtn_dense_owner(const mtn_dense *matrix, int64_t row, int64_t column) {
    const mtn_cyclic *axes = matrix->layout.sheet.axes;
    return mtn_cyclic_owner(&axes[MTN_ROWS], row) * axes[MTN_COLUMNS].parts +
           mtn_cyclic_owner(&axes[MTN_COLUMNS], column);
}

/* Where in mtn_dense_values this rank keeps an entry that it owns. */
static inline int64_t mtn_dense_slot(const mtn_dense *matrix, int64_t row, int64_t column) {
    const mtn_cyclic *down = &matrix->layout.sheet.axes[MTN_ROWS], *across = down + 1;
    return mtn_cyclic_before(down, down->part, row) * matrix->layout.sheet.stride +
           mtn_cyclic_before(across, across->part, column);
}

/* This rank's compute tiles, row after row of them. */
int64_t mtn_dense_tile_count(const mtn_dense *matrix);
mtn_dense_tile mtn_dense_tile_at(const mtn_dense *matrix, int64_t index);

/* The side of a compute tile along an axis of that size. */
int64_t mtn_dense_tile_side(int axis, int64_t size);

/* An axis whose block is `block` rounded up to whole tiles. A part past the last holds nothing. */
mtn_cyclic mtn_dense_deal(int axis, int64_t size, int64_t block, int parts, int part);

/* Refuses a shape that no matrix can have, and returns mtn_ok. */
bool mtn_dense_check_shape(mtn_context *ctx, int64_t rows, int64_t columns);

/* The axes that a descriptor asks for. Closes the options, and returns mtn_ok. */
bool mtn_dense_choose_axes(mtn_context *ctx, const mtn_dense_desc *desc, mtn_cyclic axes[2]);

/* A matrix of zeros on given axes. Collective. */
mtn_dense *mtn_dense_on_axes(mtn_context *ctx, const char *name, mtn_cyclic rows,
                             mtn_cyclic columns);

/* Sets `to` to `from` or its transpose, however each is dealt. Collective. */
void mtn_dense_copy(mtn_dense *to, const mtn_dense *from, bool transpose);

#endif
