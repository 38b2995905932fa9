/* The inside of a grid. */
#ifndef MTN_GRID_H
#define MTN_GRID_H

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

/* One rank's cells, and how its arrays hold them with their ghosts. */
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

typedef struct {
    int size[3], place[3]; /* `place` is this rank's */
    int *ranks;            /* by place, with x fastest */
    MPI_Comm cartesian;    /* made on first use */
} mtn_process_grid;

/* Sets of axes are bit masks, as in mtn_location. */
enum { MTN_AXIS_SETS = 8, MTN_MOST_BLOCKED_STEPS = 64 };

/* How far past the halo a stray read or write may go, and still be named. */
enum { MTN_STRAY_REACH = 3 };

static inline bool mtn_has_axis(unsigned axes, int axis) {
    return axes >> axis & 1;
}

/* The fields at one location that are periodic along the same axes. */
typedef struct {
    mtn_layout layout;
    unsigned staggered, periodic;
    mtn_box owned;
} mtn_grid_layout;

struct mtn_grid {
    mtn_context *ctx;
    int dimension;
    mtn_box blank; /* with what all of this rank's boxes have in common */
    int64_t halo;
    bool diagonals;
    mtn_boundary sides[6];
    mtn_process_grid processes;
    int time_block;     /* the most steps that one exchange serves */
    unsigned deep_axes; /* along which arrays have room for that */
    bool whole_rows;    /* rows along x are never cut, and so wrap round without an exchange */
    int64_t cache;      /* bytes that a thread's tile may fill */
    mtn_subdomain mine;
    int64_t node_slots; /* of one array on all the ranks of this node */
    mtn_grid_layout *layouts[MTN_AXIS_SETS][MTN_AXIS_SETS];
    mtn_plan *plans[MTN_AXIS_SETS][MTN_HALO_FOR_A_BLOCK + 1];
};

/* What a grid keeps about a field, as its `details`. */
typedef struct {
    mtn_grid *grid;
    const mtn_grid_layout *layout;
    mtn_boundary sides[6];
} mtn_grid_details;

/* process_grid.c. Sizes that are all zero are chosen. Collective. */
void mtn_process_grid_start(mtn_grid *grid, const int size[3], unsigned periodic);

/* grid.c */
mtn_subdomain mtn_subdomain_at(const mtn_grid *grid, const int place[3]);

/* This rank's cells, and the points on the high sides of `closed` axes if it ends there. */
mtn_extent mtn_grid_owned_points(const mtn_grid *grid, unsigned closed);

/* The axes along which the halo comes by exchange even at the ends of the grid. */
static inline unsigned mtn_grid_wrapped_axes(const mtn_grid *grid, unsigned periodic) {
    return grid->whole_rows ? periodic & ~1U : periodic;
}

/* Runs a kernel on the points. It cuts them where `periodic` axes wrap round, so that ghosts have
 * the indices of the points that they copy. */
void mtn_grid_run_kernel(const mtn_grid *grid, mtn_extent points, unsigned periodic, mtn_box *box,
                         mtn_box_kernel *kernel, void *user);

/* fields.c. The first fills `sides`, and returns the periodic axes. `fallback` may be NULL. */
unsigned mtn_grid_choose_sides(const mtn_grid *grid, mtn_boundary_kind all,
                               const mtn_boundary *given, const mtn_boundary *fallback,
                               mtn_boundary sides[6]);

/* Refuses one more array of such entries if the grid's arrays would not fit the node's memory. */
void mtn_grid_check_room(const mtn_grid *grid, const char *name, size_t entry_size);

/* Refuses a field that is not on the grid, naming the call, and then returns NULL. */
const mtn_grid_details *mtn_grid_details_of(mtn_grid *grid, mtn_field *field, const char *call);

/* halo.c. The grid owns the plans and the exchanges. The first two are collective on first use. */
mtn_plan *mtn_halo_plan(mtn_grid *grid, unsigned periodic, mtn_halo_depth depth);
mtn_exchange *mtn_halo_exchange(mtn_grid *grid, unsigned periodic, mtn_halo_depth depth, int count,
                                const mtn_entry *entries);
void mtn_halos_destroy(mtn_grid *grid);

/* boundary.c. Both work on one of a field's arrays, from any thread. */

/* Sets the ghosts beyond the grid's sides that a kernel on `points` reads. */
void mtn_boundary_fill(const mtn_field *field, void *array, mtn_extent points, bool diagonals,
                       int64_t step);

/* Sets those of the points that lie on a side which holds them at a value. */
void mtn_boundary_pin(const mtn_field *field, void *array, mtn_extent points);

/* container.c, and the members of its table that are in fields.c. */
extern const mtn_container_type mtn_grid_type;
void mtn_grid_update_ghosts(mtn_field *field);
void mtn_grid_hold_sides(mtn_field *field);

#endif
