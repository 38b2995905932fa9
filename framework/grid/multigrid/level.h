/* Geometric multigrid for a symmetric star of nearest neighbours, in single precision.
 *
 * A level is a network of conductances. Each point has a coupling to its lower neighbour along each
 * axis, and a leak, which is the sum of its row. A coarse point stands for a pair of finer ones
 * along each axis that is halved. A point with no coupling and no leak stays zero.
 *
 * Red and black points must alternate round a periodic axis. So one of odd length gets an extra
 * point in the middle of the coupling across its seam, which changes no other point's solution. */
#ifndef MTN_MULTIGRID_LEVEL_H
#define MTN_MULTIGRID_LEVEL_H

#include "grid.h"
#include "krylov/solver.h"
#include "plan.h"

/* Each leg of a cycle takes this many half sweeps after one exchange, and so works on ghosts too.
 * A coarse point may have a child just past the rank's block. */
enum { MTN_HALF_SWEEPS = 4, MTN_LEVEL_HALO = MTN_HALF_SWEEPS + 1 };

/* A rank's part of a level. Each row of its arrays holds the even points and then the odd ones, so
 * that those of one colour are consecutive. */
typedef struct {
    mtn_extent owned, box; /* the box has the ghosts too, and zeros beyond the sides */
    int64_t origin, half, stride[3], slots;
} mtn_level_block;

typedef struct mtn_grid_level mtn_grid_level;
struct mtn_grid_level {
    const mtn_grid_layout *layout;
    const mtn_grid *grid;
    int shift[3];             /* how often each axis has been halved */
    int64_t real[3], size[3]; /* in points, without and with the extra one */
    unsigned wrapped;         /* the periodic axes that have more than one point */
    int group[3];             /* places of the process grid whose points the first of them holds */
    mtn_level_block block;    /* without slots on the other ranks */
    float *couplings[3], *inverse, *load;
    float *solution; /* which has the leaks while the levels are made */
    mtn_plan *halo;  /* NULL if no rank has ghosts */

    /* The block that the rank's finer points give. It is `block`, and the plans are NULL, unless
     * the level is on fewer ranks; it then comes after `block` in each array. */
    mtn_level_block near;
    mtn_plan *gather, *scatter; /* from `near`, and back with its ghosts */

    mtn_grid_level *coarser; /* NULL for a level of one point */
};

static inline int64_t mtn_level_row(const mtn_level_block *block, int64_t y, int64_t z) {
    return block->origin + (y - block->box.low[1]) * block->stride[1] +
           (z - block->box.low[2]) * block->stride[2];
}

static inline int64_t mtn_level_column(const mtn_level_block *block, int64_t x) {
    return (x & 1) * block->half + ((x - block->box.low[0]) >> 1);
}

static inline int64_t mtn_level_slot(const mtn_level_block *block, const int64_t point[3]) {
    return mtn_level_row(block, point[1], point[2]) + mtn_level_column(block, point[0]);
}

/* Copy one or more values along x from a point on, out of and into one of a block's arrays. */
MTN_INLINED void mtn_level_get(const mtn_level_block *block, const float *array,
                               const int64_t point[3], int64_t count, float *restrict values) {
    array += mtn_level_row(block, point[1], point[2]);
    const float *first = array + mtn_level_column(block, point[0]);
    const float *second = array + mtn_level_column(block, point[0] + 1);
    values[count - 1] = first[(count - 1) / 2]; /* which stays if the count is odd */
    for (int64_t m = 0; m < count / 2; m++) {
        values[2 * m] = first[m];
        values[2 * m + 1] = second[m];
    }
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): it loses track of the count */
MTN_INLINED void mtn_level_put(const mtn_level_block *block, float *array, const int64_t point[3],
                               int64_t count, const float *restrict values) {
    array += mtn_level_row(block, point[1], point[2]);
    float *restrict first = array + mtn_level_column(block, point[0]);
    float *restrict second = array + mtn_level_column(block, point[0] + 1);
    for (int64_t m = 0; m < count / 2; m++) {
        first[m] = values[2 * m];
        second[m] = values[2 * m + 1];
    }
    if (count % 2)
        first[count / 2] = values[count - 1];
}
/* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */

static inline bool mtn_level_halves(const mtn_grid_level *level, int axis) {
    return level->coarser->shift[axis] > level->shift[axis];
}

/* level.c; all are collective. The first makes a layout's finest level if `finer` is NULL. */
mtn_grid_level *mtn_grid_level_create(const mtn_grid_layout *layout, const mtn_grid_level *finer,
                                      unsigned halved);
void mtn_grid_level_destroy(mtn_grid_level *level); /* and the coarser ones */

/* Copies values of one of a level's arrays by one of its plans. */
mtn_exchange *mtn_level_begin_move(mtn_plan *plan, float *array);
static inline void mtn_level_move(mtn_plan *plan, float *array) {
    mtn_exchange_end(mtn_level_begin_move(plan, array));
}

/* coarsen.c; both are collective. The first completes a level's couplings along an axis from those
 * of its real, owned points. The second completes a level that has those and its leaks, and makes
 * all coarser ones, for couplings whose means along the axes are given. */
void mtn_level_share_couplings(const mtn_grid_level *level, int axis);
void mtn_level_coarsen(mtn_grid_level *level, const double strengths[3]);

/* smooth.c. The way down smooths from zero and restricts the residual. The way up adds the coarser
 * level's solution and smooths. Both need the ghosts of what they read. */
void mtn_level_descend(const mtn_grid_level *level);
void mtn_level_ascend(const mtn_grid_level *level);

/* The levels of a solver's system, as a preconditioner. */
typedef struct {
    mtn_operator base;
    const mtn_solver *solver;
    mtn_grid_level *finest; /* NULL until it is needed */
    double scale;           /* a power of two, by which the levels' entries are the system's */
} mtn_grid_multigrid;

/* cycle.c. An operator's `apply`. */
void mtn_grid_multigrid_apply(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot);

/* finest.c. Sets the solver's direction to a vector that looks random, and its image to A times
 * that. Collective. */
void mtn_apply_to_noise(mtn_solver *solver, const bool *left_out);

/* Starts from that image of all unknowns. If the system suits geometric levels, it makes them,
 * describes the system to the solver, and returns true. Collective. */
bool mtn_grid_multigrid_fit(mtn_grid_multigrid *self, mtn_solver *solver);

#endif
