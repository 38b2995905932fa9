/* Adaptive grids: equal blocks of cells on several levels, each with half the spacing of the one
 * before. Blocks that touch, even at a corner, differ by one level at most, and only the finest at
 * each place holds values. A kernel for a uniform grid runs unchanged: its box lies in one block,
 * and has the indices, `cells` and `spacing` of that block's level.
 *
 * A ghost holds the value of a cell of its own size: a copy, the mean of finer cells, or an
 * interpolation of second order from coarser ones, which is limited so that it makes no new
 * extremum. Integers are not averaged: they take the first finer cell, or the coarser one.
 *
 * Ids count the cells of the finest level with x fastest, as on a uniform grid, and then those of
 * each coarser level. All levels share one time step. */
#ifndef MUNTIN_ADAPTIVE_H
#define MUNTIN_ADAPTIVE_H

#include <muntin/loop.h>

typedef struct mtn_adaptive mtn_adaptive;

/* Gives each of this rank's blocks an owner, for about equal work on every rank. Both lists are by
 * block. All ranks call it together. */
typedef void mtn_balancer(mtn_adaptive *grid, const double *work, int *owners);

typedef struct {
    size_t struct_size;
    int levels;   /* 1, which is the default, gives a uniform grid */
    int block[3]; /* cells along each axis, or one number for all; by default the nearest to 16 */
    int margin;   /* cells round a tagged one that are refined with it; 4 by default */
    bool timed;   /* a block's work is its kernels' time, and not the cells that they ran on */
    mtn_balancer *balancer; /* by default, stretches of Hilbert's curve */
    bool subcycling;        /* steps of each level's own length, which are refused */
} mtn_adaptive_desc;
#define MTN_ADAPTIVE(...)                                                                          \
    { .struct_size = sizeof(mtn_adaptive_desc), __VA_ARGS__ }

/* A grid that starts as `coarsest`, whose `process_grid` must be left out. A block's side is an
 * even divisor of the size, and at least 4 and twice the halo. If options are still open, it
 * declares
 * --rebalance and --move-cost. Collective. */
MTN_API mtn_adaptive *mtn_adaptive_create(mtn_context *ctx, const mtn_grid_desc *coarsest,
                                          const mtn_adaptive_desc *desc);

/* Destroys the fields too. Destroy its loops first. Collective. */
MTN_API void mtn_adaptive_destroy(mtn_adaptive *grid);

/* As their namesakes for a grid. Fields lie at centres, and are periodic where the grid is. Every
 * field follows a regrid, and one of doubles or floats keeps its integral. A cell that splits at a
 * side takes its slope from the field's own callback; one of the grid's counts as MTN_EVEN there,
 * since it may not suit every field. Collective. */
MTN_API mtn_field *mtn_adaptive_field(mtn_adaptive *grid, const char *name);
MTN_API mtn_field *mtn_adaptive_field_create(mtn_adaptive *grid, const mtn_grid_field_desc *desc);
MTN_API void mtn_adaptive_fill(mtn_adaptive *grid, mtn_field *field,
                               double (*value)(const double x[3], void *user), void *user);
MTN_API void mtn_adaptive_fill_components(mtn_adaptive *grid, mtn_field *field,
                                          void (*values)(const double x[3], double *values,
                                                         void *user),
                                          void *user);

/* The sum of one component times the cells' volumes. Collective. */
MTN_API double mtn_adaptive_integral(mtn_adaptive *grid, mtn_field *field, int component);

/* Sets a field of doubles or floats at the centres of a uniform grid, of any size, whose box lies
 * inside that of the adaptive field `from`. Each cell gets the mean, by volume, of what overlaps
 * it. So integrals are kept, and a cell that lies within one cell of `from` gets its very bits.
 * Collective. */
MTN_API void mtn_adaptive_sample(mtn_field *to, mtn_field *from);

/* A loop over all cells. */
MTN_API mtn_loop *mtn_adaptive_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user);

/* A loop for conservation laws. The kernel's box is faces across `box->axis`, where face c is on
 * the low side of cell c. It reads up to `halo` cells on each side of a face, and sets each `out`
 * to the flux along that axis, per area. The written field gets the rate of change: (low flux -
 * high flux) / spacing, summed over the axes. Where levels meet, both sides take the finer fluxes,
 * so that the rate's integral is what crosses the domain's sides. The loop writes doubles, updates
 * nothing, and has no terms and no subset. It gives a pointwise input its halo too. */
MTN_API mtn_loop *mtn_adaptive_flux_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user);

/* Those two with mtn_loop_uses, as MTN_GRID_LOOP is. */
#define MTN_ADAPTIVE_LOOP(grid, kernel, user, ...)                                                 \
    mtn_loop_uses(mtn_adaptive_loop(grid, kernel, user), MTN_LIST(mtn_declaration, __VA_ARGS__))
#define MTN_FLUX_LOOP(grid, kernel, user, ...)                                                     \
    mtn_loop_uses(mtn_adaptive_flux_loop(grid, kernel, user),                                      \
                  MTN_LIST(mtn_declaration, __VA_ARGS__))

/* Runs `tags`, a loop of this grid that sets terms[0] at each cell to its error over what is
 * tolerated. A block with a tag of 1 or more, and all within the margin of that cell, goes one
 * level finer than the cell. Blocks whose tags are all under 1/4 merge. None changes by more than
 * one level in a call. Then the work is shared out anew, if that pays. It says whether the blocks
 * changed.
 *
 * Call it before a feature can have crossed the margin, at steps that follow from
 * mtn_run_current_step. Pointers to values do not outlast it. A regrid that would not fit the
 * node's memory is refused, and changes nothing. Collective. */
MTN_API bool mtn_adaptive_regrid(mtn_adaptive *grid, mtn_loop *tags);

/* The same without merging. Initial data is set and refined in turn, until this returns false. */
MTN_API bool mtn_adaptive_refine(mtn_adaptive *grid, mtn_loop *tags);

/* A loop that tags a cell if a component of the field changes from it to a neighbour by
 * absolute + relative * |its value|, or more. */
MTN_API mtn_loop *mtn_adaptive_gradient_tags(mtn_adaptive *grid, mtn_field *field, int component,
                                             double absolute, double relative);

/* The cells on all ranks. */
MTN_API int64_t mtn_adaptive_cells(const mtn_adaptive *grid);

/* This rank's blocks, each as a box without arrays, for walking a field's values. */
MTN_API int64_t mtn_adaptive_block_count(const mtn_adaptive *grid);
MTN_API mtn_box mtn_adaptive_block(const mtn_adaptive *grid, int64_t block);

/* Gives this rank's block k, with all fields, to rank owners[k]. Collective. */
MTN_API void mtn_adaptive_move(mtn_adaptive *grid, const int *owners);

/* The cells that the busiest rank's loops ran on between regrids or moves, over the mean rank's,
 * since the initial data settled or the run was restarted. Collective. */
MTN_API double mtn_adaptive_imbalance(mtn_adaptive *grid);

/* Puts `cells` and `imbalance` in the summary, and as `cell_steps` the sum of the cells over the
 * run's steps since it began or was restarted. Collective. */
MTN_API void mtn_adaptive_report(mtn_adaptive *grid);

#endif
