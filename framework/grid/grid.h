/* The inside of a grid. */
#ifndef MTN_GRID_H
#define MTN_GRID_H

#include "boxes.h"

typedef struct {
    int size[3], place[3]; /* `place` is this rank's */
    int *ranks;            /* by place, with x fastest */
    MPI_Comm cartesian;    /* made on first use */
} mtn_process_grid;

/* Sets of axes are bit masks, as in mtn_location. */
enum { MTN_AXIS_SETS = 8, MTN_MOST_BLOCKED_STEPS = 64 };

/* The fields at one location that are periodic along the same axes. */
typedef struct {
    mtn_layout layout;
    unsigned staggered, periodic;
    mtn_box owned;
} mtn_grid_layout;

struct mtn_grid {
    mtn_context *ctx;
    int dimension;
    mtn_box blank;   /* with what all of this rank's boxes have in common */
    double upper[3]; /* as given, since cells * spacing is rounded */
    int64_t halo;
    bool diagonals;
    mtn_boundary sides[MTN_SIDES];
    mtn_process_grid processes;
    int time_block;     /* the most steps that one exchange serves */
    unsigned deep_axes; /* along which arrays have room for that */
    bool whole_rows;    /* rows along x are never cut, and so wrap round without an exchange */
    int64_t cache;      /* bytes that a thread's tile may fill */
    mtn_subdomain mine;
    double node_slots; /* of one array on all the ranks of this node */
    mtn_grid_layout *layouts[MTN_AXIS_SETS][MTN_AXIS_SETS];
    mtn_plan *plans[MTN_AXIS_SETS][MTN_HALO_FOR_A_BLOCK + 1];
};

/* Whether a kernel may read more planes than a core's own caches hold of a large grid. */
static inline bool mtn_grid_has_wide_stencils(const mtn_grid *grid) {
    return grid->dimension == 3 && grid->halo > 2;
}

/* What a grid keeps about a field, as its `details`. */
typedef struct {
    mtn_grid *grid;
    const mtn_grid_layout *layout;
    mtn_patch patch;
    mtn_boundary sides[]; /* the patch's: MTN_SIDES for each component in turn */
} mtn_grid_details;

static inline const mtn_patch *mtn_patch_of(const mtn_field *field) {
    return &((const mtn_grid_details *)field->details)->patch;
}

/* process_grid.c. Sizes that are all zero are chosen. Collective. */
void mtn_process_grid_start(mtn_grid *grid, const int size[3], unsigned periodic);

/* grid.c. The first gives a grid that has its geometry and its sides, but is not split yet. The
 * second refuses ranks that describe different grids, and is collective. */
mtn_grid mtn_grid_outline(mtn_context *ctx, const mtn_grid_desc *desc, unsigned *periodic);
void mtn_grid_check_agreement(const mtn_grid *grid, const mtn_grid_desc *desc, unsigned periodic,
                              const int parts[3]);
mtn_subdomain mtn_subdomain_at(const mtn_grid *grid, const int place[3]);

/* This rank's cells, and the points on the high sides of `closed` axes if it ends there. */
mtn_extent mtn_grid_owned_points(const mtn_grid *grid, unsigned closed);

/* The axes along which the halo comes by exchange even at the ends of the grid. */
static inline unsigned mtn_grid_wrapped_axes(const mtn_grid *grid, unsigned periodic) {
    return grid->whole_rows ? periodic & ~1U : periodic;
}

static inline void mtn_grid_run_kernel(const mtn_grid *grid, mtn_extent points, unsigned periodic,
                                       mtn_box *box, mtn_box_kernel *kernel, void *user) {
    mtn_subdomain_run_kernel(&grid->mine, points, periodic, box, kernel, user);
}

/* fields.c */

/* Refuses one more array of such entries if the grid's arrays would not fit the node's memory. */
void mtn_grid_check_room(const mtn_grid *grid, const char *name, size_t entry_size);

/* Refuses a field that is not on the grid, naming the call, and then returns NULL. */
const mtn_grid_details *mtn_grid_details_of(mtn_grid *grid, mtn_field *field, const char *call);

/* halo.c. The grid owns the plans and the exchanges. The first two are collective on first use. */
mtn_plan *mtn_halo_plan(mtn_grid *grid, unsigned periodic, mtn_halo_depth depth);
void mtn_halos_destroy(mtn_grid *grid);

/* mtn_patch_fill_sides and mtn_patch_pin_sides, for one of a field's arrays. */
static inline void mtn_boundary_fill(const mtn_field *field, void *array, mtn_extent points,
                                     bool diagonals, int64_t step) {
    mtn_patch_fill_sides(mtn_patch_of(field), array, points, diagonals, step);
}

static inline void mtn_boundary_pin(const mtn_field *field, void *array, mtn_extent points) {
    mtn_patch_pin_sides(mtn_patch_of(field), array, points);
}

/* container.c. Says where an id lies among so many points, as in "cell (1, 2), at (0.3, 0.5)". */
mtn_phrase mtn_place_in_lattice(const mtn_box *blank, int dimension, unsigned staggered,
                                const int64_t points[3], int64_t id);

/* The table, and those of its members that are in fields.c. */
extern const mtn_container_type mtn_grid_type;
void mtn_grid_update_ghosts(mtn_field *field, bool needed);
void mtn_grid_hold_sides(mtn_field *field);

#endif
