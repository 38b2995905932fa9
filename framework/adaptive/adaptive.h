/* The inside of an adaptive grid.
 *
 * A field's array holds this rank's blocks, each with its ghosts, and after them shadows: the
 * blocks of other ranks that touch these. An exchange copies the cells that are needed into the
 * shadows. Each block then makes its own ghosts from cells alone, just before its kernel runs, so
 * no value depends on who owns what. */
#ifndef MTN_ADAPTIVE_H
#define MTN_ADAPTIVE_H

#include "grid.h"
#include "rebalance_policy.h"
#include <muntin/adaptive.h>

enum { MTN_MOST_LEVELS = 32 };

/* A block of the tree that is not refined. */
typedef struct {
    uint64_t key;  /* where its stretch of Hilbert's curve starts, in blocks of the finest level */
    int32_t at[3]; /* in blocks of its level */
    int32_t level;
    int32_t owner, index; /* among that rank's leaves */
    int64_t work, cells;  /* that loops have done on it since the last regrid */
} mtn_leaf;

/* What one rank knows of the tree. To find a leaf, it asks the rank in whose stretch of the curve
 * the leaf lies. Those stretches need not be what the ranks own. */
typedef struct {
    int64_t owned, known;
    mtn_leaf *leaves; /* the owned ones and then the shadows, each by ascending key */
    int32_t *around;  /* see mtn_leaf_around */
    uint64_t *cuts;   /* where each rank's stretch starts */
    int64_t listed;
    mtn_leaf *list; /* the leaves that reach into this rank's stretch, by ascending key */
} mtn_forest;

typedef enum { MTN_COPY_CELLS, MTN_AVERAGE_CELLS, MTN_INTERPOLATE_CELLS } mtn_resampling;

/* A box of cells in a block, counted from its first. */
typedef struct {
    int16_t low[3], size[3];
} mtn_cell_range;

/* One step in making a block's ghosts. An interpolation reads a coarse copy of the block's
 * surroundings, which the steps before it have made. */
typedef struct {
    int64_t from; /* the slot of the source's first cell */
    mtn_cell_range to;
    uint8_t how; /* mtn_resampling */
    bool to_coarse;
} mtn_ghost_step;

struct mtn_adaptive {
    mtn_layout layout;
    mtn_grid coarsest; /* which is not split */
    mtn_adaptive_desc desc;
    int dimension, bits; /* the finest level has at most 2^bits blocks a side */
    unsigned periodic;
    int64_t base[3]; /* blocks of the coarsest level */
    int64_t block_cells;
    mtn_subdomain block;             /* the first block of an array, with cells from 0 */
    mtn_box blanks[MTN_MOST_LEVELS]; /* what the boxes of a level have in common */
    char noun[80];

    /* These follow the tree. */
    mtn_forest forest;
    mtn_layout *blocks;
    mtn_array steps;                 /* of mtn_ghost_step */
    int64_t *first_step;             /* by owned leaf, and one more */
    mtn_batches batches;             /* of one leaf each */
    mtn_plan *leaf_plan, *seam_plan; /* each made on first use */

    char *scratch; /* one block for each thread */
    size_t scratch_size;

    mtn_balance balance;
    int64_t sweeps;                   /* since the last regrid */
    double busiest, all;              /* cells run, summed over the spans between regrids */
    int64_t cell_steps, counted_step; /* up to that step of the run */
};

static inline mtn_context *mtn_adaptive_context(const mtn_adaptive *grid) {
    return grid ? grid->layout.ctx : NULL;
}

/* A leaf's surroundings are cut into halves of its size: along each axis -1 is below it, 0 and 1
 * are itself, and 2 is above it. */
static inline int mtn_half_count(const mtn_adaptive *grid) {
    return 1 << 2 * grid->dimension;
}

static inline int mtn_half_along(int half, int axis) {
    return (half >> 2 * axis & 3) - 1;
}

/* The known leaf that covers a half, or -1 beyond the domain. Axes that the grid lacks are at -1.
 */
static inline int32_t mtn_leaf_around(const mtn_adaptive *grid, int64_t leaf, int half) {
    return grid->forest.around[leaf * mtn_half_count(grid) + half];
}

/* forest.c */

/* The leaf of a level at a position, and the one with that id. Ids ascend with the level. */
mtn_leaf mtn_leaf_at(const mtn_adaptive *grid, int level, const int32_t at[3]);
mtn_leaf mtn_leaf_of_id(const mtn_adaptive *grid, int64_t id);
int64_t mtn_leaf_id(const mtn_adaptive *grid, const mtn_leaf *leaf);

/* The key of a block of the finest level that lies in one of a leaf's halves, or else UINT64_MAX.
 */
uint64_t mtn_half_key(const mtn_adaptive *grid, const mtn_leaf *leaf, int half);

/* A forest in which this rank owns these leaves. `cuts` may be NULL. Collective. */
mtn_forest mtn_forest_create(const mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                             const uint64_t *cuts);
void mtn_forest_free(mtn_context *ctx, mtn_forest *forest);

/* The leaves that hold some keys, from mtn_alloc. Collective. */
mtn_leaf *mtn_forest_find(const mtn_adaptive *grid, const mtn_forest *forest, int64_t count,
                          const uint64_t *keys);

/* resample.c. Sets cells of a block from those of another array of the same shape. `to` is the
 * block's first cell. `from` is the cell that holds or begins the range's first. */
void mtn_resample(const mtn_adaptive *grid, mtn_entry entry, mtn_resampling how, void *to,
                  mtn_cell_range range, const void *from);

/* ghost_steps.c. Lists the steps, the batches and the layout's plan for a new tree. Collective. */
void mtn_adaptive_list_steps(mtn_adaptive *grid);

/* ghosts.c. The first is for the main thread, and precedes the second, which is for any and needs
 * fresh shadows. */
void mtn_adaptive_reserve_scratch(mtn_adaptive *grid, mtn_field *field);
void mtn_adaptive_fill_ghosts(const mtn_adaptive *grid, const mtn_field *field, int64_t leaf,
                              int64_t step);
void mtn_adaptive_update_ghosts(mtn_field *field, bool needed);

/* create.c. How a leaf's cells lie in the arrays, and the box of all of them. */
mtn_subdomain mtn_leaf_subdomain(const mtn_adaptive *grid, int64_t leaf);
mtn_box mtn_leaf_box(const mtn_adaptive *grid, int64_t leaf);

/* fields.c */
typedef struct {
    mtn_patch patch; /* without a block */
    mtn_boundary sides[];
} mtn_adaptive_details;

/* Refuses a field that is not on the grid, naming the call, and then returns NULL. */
mtn_adaptive_details *mtn_adaptive_details_of(mtn_adaptive *grid, mtn_field *field,
                                              const char *call);

/* reshape.c. Makes these this rank's leaves. Cells get their values from the old ones, if those are
 * at most a level away. Collective. */
void mtn_adaptive_reshape(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves,
                          const uint64_t *cuts);
void mtn_adaptive_free_tree(mtn_adaptive *grid);

/* balance.c. All are collective. The first reshapes to any leaves, which it first shares out along
 * the curve. The second counts the work since the last regrid, and the third shares it out anew if
 * that pays, or regardless. */
void mtn_adaptive_spread(mtn_adaptive *grid, int64_t count, const mtn_leaf *leaves);
void mtn_adaptive_count_work(mtn_adaptive *grid);
void mtn_adaptive_rebalance(mtn_adaptive *grid, bool regardless);

/* container.c */
extern const mtn_container_type mtn_adaptive_type;

#endif
