/* A block of points in an array, and the sides that set its ghosts, apart from any grid. */
#ifndef MTN_BOUNDARY_H
#define MTN_BOUNDARY_H

#include "layout.h"
#include <muntin/grid.h>

/* The points from `low` up to, and without, `high`. Across a periodic side they count on. */
typedef struct {
    int64_t low[3], high[3];
} mtn_extent;

static inline int64_t mtn_extent_points(mtn_extent extent) {
    int64_t points = 1;
    for (int axis = 0; axis < 3; axis++)
        points *= mtn_max(extent.high[axis] - extent.low[axis], 0);
    return points;
}

/* Steps the array `at` through an extent, which is evaluated often. */
#define MTN_FOR_POINTS(extent, at)                                                                 \
    for ((at)[2] = (extent).low[2]; (at)[2] < (extent).high[2]; (at)[2]++)                         \
        for ((at)[1] = (extent).low[1]; (at)[1] < (extent).high[1]; (at)[1]++)                     \
            for ((at)[0] = (extent).low[0]; (at)[0] < (extent).high[0]; (at)[0]++)

/* A block of cells, such as one rank's, and how its arrays hold them with their ghosts. */
typedef struct {
    mtn_extent cells;
    int64_t origin, stride[3], slots; /* `origin` is the slot of the first cell */
} mtn_subdomain;

static inline int64_t mtn_slot_at(const mtn_subdomain *subdomain, const int64_t point[3]) {
    int64_t slot = subdomain->origin;
    for (int axis = 0; axis < 3; axis++)
        slot += (point[axis] - subdomain->cells.low[axis]) * subdomain->stride[axis];
    return slot;
}

static inline bool mtn_has_axis(unsigned axes, int axis) {
    return axes >> axis & 1;
}

/* Runs a kernel on the points, with a box that has the domain's `cells`. It cuts them where
 * `periodic` axes wrap round, so that ghosts have the indices of the points that they copy. */
void mtn_subdomain_run_kernel(const mtn_subdomain *subdomain, mtn_extent points, unsigned periodic,
                              mtn_box *box, mtn_box_kernel *kernel, void *user);

enum { MTN_SIDES = 6 };

/* One field on one block: all that its boundaries need to know. */
typedef struct {
    const mtn_subdomain *subdomain;
    const mtn_box *blank; /* has the whole domain's `cells`, and is the start of a callback's box */
    int dimension;
    int64_t halo;
    unsigned staggered, periodic;
    unsigned wrapped; /* the periodic axes whose ghosts come by exchange, and are left alone */
    mtn_entry entry;
    const mtn_boundary *sides; /* MTN_SIDES for each component in turn */

    /* These follow from the rest. */
    int64_t points[3]; /* of the whole domain */
    unsigned called;   /* a bit for each side that has a callback */
} mtn_patch;

/* boundary.c. Sets the members that follow from the rest, after any change to those. */
void mtn_patch_prepare(mtn_patch *patch);

/* The next two work on an array of the patch, from any thread. */

/* Sets the ghosts beyond the domain's sides that a kernel on `points` reads. */
void mtn_patch_fill_sides(const mtn_patch *patch, void *array, mtn_extent points, bool diagonals,
                          int64_t step);

/* Sets those of the points that lie on a side which holds them at a value. */
void mtn_patch_pin_sides(const mtn_patch *patch, void *array, mtn_extent points);

/* sides.c */

/* Fills `sides` from the first of these that has a kind: `given`, `all`, `fallback`. Either list
 * may be NULL. Refuses faulty sides, and returns the periodic axes. */
unsigned mtn_sides_choose(mtn_context *ctx, int dimension, mtn_boundary_kind all,
                          const mtn_boundary *given, const mtn_boundary *fallback,
                          mtn_boundary sides[MTN_SIDES]);

/* The same for a field, whose `sides` are MTN_SIDES for each component. It turns MTN_SLIP into
 * MTN_ODD or MTN_EVEN, unless the field is neither a scalar nor a vector. */
unsigned mtn_sides_of_field(mtn_context *ctx, int dimension, const mtn_grid_field_desc *field,
                            const mtn_boundary *fallback, mtn_boundary *sides);

/* How many of the sides of all the components are of a kind. */
int64_t mtn_patch_count_sides(const mtn_patch *patch, mtn_boundary_kind kind);

/* Refuses a field for which MTN_SLIP has no meaning. It precedes any use of the field's sides. */
void mtn_patch_check_slip(const mtn_patch *patch, const mtn_field *field);

/* Gives a field's sides those of another, with their values or with zeros. */
void mtn_sides_copy(mtn_boundary *to, int components, const mtn_patch *from, bool with_values);

#endif
