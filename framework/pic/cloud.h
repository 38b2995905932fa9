/* What a deposit and a sample share: the points that a particle reaches, and their weights. */
#ifndef MTN_CLOUD_H
#define MTN_CLOUD_H

#include "owners.h"
#include <muntin/pic.h>

/* A grid's field, paired with one of the particles through a cloud. */
typedef struct {
    mtn_pic *pic;
    const mtn_field *field;
    const mtn_grid_details *details;
    int width, components; /* of the cloud in points, and of the grid's field */

    /* By axis. A cloud starts `back` points before its cell, or one later in a cell's upper half if
     * it `steps`. The fraction of the cell, less that step, plus `shift`, gives the weights. */
    int64_t back[3], steps[3];
    double shift[3];
} mtn_coupling;

/* Checks the arguments, and brings the particles up to date. Returns mtn_ok. Collective. */
bool mtn_couple(mtn_coupling *made, mtn_particles *particles, mtn_cloud cloud, mtn_field *on_grid,
                const mtn_field *on_particles, int first, const char *call);

static inline const mtn_boundary *mtn_side_of(const mtn_grid_details *details, int side,
                                              int component) {
    return &details->sides[MTN_SIDES * component + side];
}

/* A dense array over a box of points, which count on past the grid's sides. */
typedef struct {
    mtn_extent points;
    int64_t stride[3], size; /* in values */
} mtn_window;

/* The points that particles in these cells reach. */
mtn_window mtn_window_round(const mtn_coupling *coupling, mtn_extent cells);

MTN_INLINED int64_t mtn_window_at(const mtn_window *window, const int64_t point[3], int dimension) {
    int64_t at = 0;
    for (int axis = 0; axis < dimension; axis++)
        at += (point[axis] - window->points.low[axis]) * window->stride[axis];
    return at;
}

/* The field's points in a window that this rank owns. */
mtn_extent mtn_window_owned(const mtn_coupling *coupling, const mtn_window *window);

/* In an MTN_FOR_POINTS, goes to the last of a row of points in `skipped`, if `at` is in one. */
static inline bool mtn_skip_row(const mtn_extent *skipped, int64_t at[3]) {
    const bool inside = mtn_extent_has(skipped, at, 3);
    at[0] = inside ? skipped->high[0] - 1 : at[0];
    return inside;
}

/* The index in the grid of which one is the periodic image, or the mirror image in a wall. */
int64_t mtn_fold(const mtn_coupling *coupling, int axis, int64_t index);

typedef struct {
    int held; /* MTN_OWN_BLOCK or MTN_HELPED_BLOCK */
    int64_t cell[3], first[3];
    double weights[3][3]; /* by axis, and by point from the first */
} mtn_footprint;

MTN_INLINED mtn_footprint mtn_footprint_of(const mtn_coupling *coupling, const double x[3],
                                           int dimension, int width) {
    mtn_footprint made = {.weights = {{1}, {1}, {1}}};
    double fraction[3];
    mtn_pic_locate(coupling->pic, x, dimension, made.cell, fraction);
    made.held = mtn_extent_has(&coupling->pic->grid->mine.cells, made.cell, dimension)
                    ? MTN_OWN_BLOCK
                    : MTN_HELPED_BLOCK;
#pragma GCC unroll 3
    for (int axis = 0; axis < dimension; axis++) {
        const int64_t step = coupling->steps[axis] & (fraction[axis] >= 0.5);
        const double d = fraction[axis] + (coupling->shift[axis] - (double)step);
        double *weights = made.weights[axis];
        made.first[axis] = made.cell[axis] - coupling->back[axis] + step;
        if (width == MTN_CLOUD_IN_CELL) {
            weights[0] = 1 - d;
            weights[1] = d;
        } else if (width == MTN_TRIANGULAR_CLOUD) {
            weights[0] = 0.5 * (0.5 - d) * (0.5 - d);
            weights[1] = 0.75 - d * d;
            weights[2] = 0.5 * (0.5 + d) * (0.5 + d);
        }
    }
    return made;
}

/* Calls an inlined function with two more arguments, the dimension and the width, as constants. */
#define MTN_BY_CLOUD(coupling, function, ...)                                                      \
    ((coupling)->pic->grid->dimension == 1   ? MTN_BY_WIDTH(coupling, function, __VA_ARGS__, 1)    \
     : (coupling)->pic->grid->dimension == 2 ? MTN_BY_WIDTH(coupling, function, __VA_ARGS__, 2)    \
                                             : MTN_BY_WIDTH(coupling, function, __VA_ARGS__, 3))
#define MTN_BY_WIDTH(coupling, function, ...)                                                      \
    ((coupling)->width == 1   ? function(__VA_ARGS__, 1)                                           \
     : (coupling)->width == 2 ? function(__VA_ARGS__, 2)                                           \
                              : function(__VA_ARGS__, 3))

#endif
