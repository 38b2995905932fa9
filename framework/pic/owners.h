/* Which rank has which of a grid's particles.
 *
 * Keys order particles by their block's rank, then by cell, then by a hash of the id. A rank has
 * the first stretch of its own block's keys, and may help one other block with a later stretch. So
 * it never deals with more of the grid than two blocks. */
#ifndef MTN_OWNERS_H
#define MTN_OWNERS_H

#include "grid.h"
#include "particles.h"

typedef struct {
    int rank;
    mtn_subdomain part;
} mtn_grid_block;

enum { MTN_OWN_BLOCK, MTN_HELPED_BLOCK, MTN_BLOCKS_HELD };

/* The particles that this rank has in one block. */
typedef struct {
    mtn_grid_block block;
    bool whole;          /* all of the block's, so that no key is needed */
    uint64_t first, end; /* keys */
    mtn_extent occupied; /* the box round their cells, at the last survey */
} mtn_held_part;

/* What a thread other than the first has deposited; see deposit.c. */
typedef struct {
    _Alignas(64) void *sums;
    int64_t count;
} mtn_patch_pool;

typedef struct {
    mtn_owner_rule placement; /* first, so that the particles' pointer leads here */
    mtn_grid *grid;
    mtn_particles *particles;
    unsigned periodic;
    double cells_per_length[3];
    int tile_bits; /* a tile is 2^tile_bits cells along each axis */

    int key_bits, cell_bits; /* below the rank in a key, and of a cell's place in its block */
    mtn_keyed *stretches;    /* where each starts, in ascending order, with its rank */
    int64_t stretch_count;
    mtn_held_part held[MTN_BLOCKS_HELD];

    /* A jump is a slot whose particle is in another tile than the one before it. */
    int64_t jumps, jumps_when_sorted, jumps_paid;
    bool surveyed; /* `jumps` and the occupied cells allow for the particles that last moved */

    /* Work space, kept since fresh memory is slow. Sums are empty between calls. */
    void *owners, *sums[MTN_BLOCKS_HELD], *values[MTN_BLOCKS_HELD];
    mtn_patch_pool *pools; /* by thread */
} mtn_pic;

static inline bool mtn_extent_has(const mtn_extent *extent, const int64_t at[3], int dimension) {
    bool inside = true;
    for (int axis = 0; axis < dimension; axis++)
        inside &= (uint64_t)(at[axis] - extent->low[axis]) <
                  (uint64_t)(extent->high[axis] - extent->low[axis]);
    return inside;
}

/* Sets a position's cell, and how far through it the position is, from 0 to 1. A position outside
 * the grid, or a NaN, gets a cell inside. */
MTN_INLINED void mtn_pic_locate(const mtn_pic *pic, const double x[3], int dimension,
                                int64_t cell[3], double fraction[3]) {
    const mtn_box *box = &pic->grid->blank;
    for (int axis = 0; axis < dimension; axis++) {
        const double cells = (double)box->cells[axis];
        double at = (x[axis] - box->lower[axis]) * pic->cells_per_length[axis];
        at = at > 0 ? at : 0;
        at = at < cells ? at : cells;
        cell[axis] = mtn_min((int64_t)at, box->cells[axis] - 1);
        fraction[axis] = at - (double)cell[axis];
    }
}

static inline uint64_t mtn_pic_key(const mtn_pic *pic, const mtn_grid_block *block,
                                   const int64_t cell[3], int64_t id) {
    const mtn_extent *cells = &block->part.cells;
    int64_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place = place * (cells->high[axis] - cells->low[axis]) + cell[axis] - cells->low[axis];
    const uint64_t hash = (uint64_t)id * UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t within = (uint64_t)place << (64 - pic->cell_bits) | hash >> pic->cell_bits;
    return (uint64_t)block->rank << pic->key_bits | within >> (64 - pic->key_bits);
}

/* stretches.c */

/* Makes `block` the one that owns a cell or a point. It is quick if it is that already. */
void mtn_grid_block_find(const mtn_grid *grid, const int64_t point[3], mtn_grid_block *block);

int mtn_pic_owner(const mtn_pic *pic, const int64_t cell[3], int64_t id, mtn_grid_block *last);

/* Cuts the keys into stretches of about equal work, and sets what this rank holds. Collective. */
void mtn_pic_share_out(mtn_pic *pic);

/* placement.c */

/* The particles' state, or NULL after refusing particles that are not a grid's. */
mtn_pic *mtn_pic_of(mtn_particles *particles, const char *call);

/* Updates the particles if they need it, and finds the occupied cells. Returns mtn_ok.
 * Collective. */
bool mtn_pic_ready(mtn_pic *pic);

#endif
