/* Poisson's equation on a periodic box, as an assembled matrix, by CG with multigrid. */
#include "experiment.h"

#include "amg/multigrid.h"
#include <string.h>

enum { NEIGHBOURS = 6, ENTRIES = NEIGHBOURS + 1 };

typedef struct {
    int64_t size[3], first[3], held[3];
} block;

static int64_t id_at(const block *mine, const int64_t at[3]) {
    int64_t id = 0;
    for (int axis = 2; axis >= 0; axis--)
        id = id * mine->size[axis] +
             (mine->first[axis] + at[axis] + mine->size[axis]) % mine->size[axis];
    return id;
}

/* The slot of a neighbour, which joins `ids` as a ghost if it is another rank's. */
static int64_t slot_beside(const block *mine, const int64_t cell[3], int side, int64_t *ids,
                           int64_t *slots) {
    const int axis = side / 2;
    int64_t at[3] = {cell[0], cell[1], cell[2]};
    at[axis] += side % 2 ? 1 : -1;
    if (mine->held[axis] == mine->size[axis])
        at[axis] = (at[axis] + mine->size[axis]) % mine->size[axis];
    if (at[axis] >= 0 && at[axis] < mine->held[axis])
        return at[0] + mine->held[0] * (at[1] + mine->held[1] * at[2]);
    ids[*slots] = id_at(mine, at);
    return (*slots)++;
}

static mtn_matrix *assemble(mtn_context *ctx, const block *mine, mtn_layout **layout) {
    const int64_t *held = mine->held, owned = held[0] * held[1] * held[2];
    int64_t *ids = mtn_alloc(ctx, 2 * owned, sizeof *ids), slots = owned;
    int64_t *offsets = mtn_alloc(ctx, owned + 1, sizeof *offsets);
    int64_t *columns = mtn_alloc(ctx, ENTRIES * owned, sizeof *columns);
    double *values = mtn_alloc(ctx, ENTRIES * owned, sizeof *values);
    for (int64_t row = 0; row < owned && values; row++) {
        const int64_t cell[] = {row % held[0], row / held[0] % held[1], row / held[0] / held[1]};
        ids[row] = id_at(mine, cell);
        offsets[row + 1] = offsets[row] + ENTRIES;
        for (int side = 0; side < ENTRIES; side++) {
            const bool beside = side < NEIGHBOURS;
            columns[offsets[row] + side] =
                beside ? slot_beside(mine, cell, side, ids, &slots) : row;
            values[offsets[row] + side] = beside ? -1 : NEIGHBOURS;
        }
    }
    *layout = mtn_layout_create(ctx, owned, ids, slots - owned, ids + owned);
    const mtn_matrix_desc rows =
        MTN_MATRIX(.offsets = offsets, .columns = columns, .values = values);
    mtn_matrix *matrix = mtn_matrix_create(*layout, &rows);
    void *const scratch[] = {ids, offsets, columns, values};
    for (size_t k = 0; k < sizeof scratch / sizeof *scratch; k++)
        mtn_free(ctx, scratch[k]);
    return matrix;
}

/* A grid deals the cells, so that a node's blocks lie together. */
static block choose_block(mtn_context *ctx) {
    mtn_grid_desc box = MTN_GRID(.size = {16, 16, 16}, .boundary = MTN_PERIODIC);
    mtn_option_sizes(ctx, "size", 3, box.size, "cells along each axis; at least 6 for each rank");
    mtn_grid *grid = mtn_grid_create(ctx, &box);
    const mtn_box *owned = mtn_grid_owned(mtn_grid_field(grid, "cells"));
    block mine = {0};
    for (int axis = 0; axis < 3 && mtn_ok(ctx); axis++) {
        mine.size[axis] = box.size[axis];
        mine.first[axis] = owned->first[axis];
        if ((mine.held[axis] = owned->size[axis]) < NEIGHBOURS)
            mtn_option_refuse(ctx, "size", "is too small for the ranks");
    }
    mtn_grid_destroy(grid);
    return mine;
}

void simulate_multigrid(mtn_context *ctx) {
    const block mine = choose_block(ctx);
    mtn_layout *layout;
    stretch_begin(ctx);
    mtn_matrix *matrix = assemble(ctx, &mine, &layout);
    mtn_field *x = mtn_field_create(layout, "x", MTN_DOUBLE, 1);
    mtn_field *b = mtn_field_create(layout, "b", MTN_DOUBLE, 1);
    mtn_field_update_ghosts(x);
    stretch_end(ctx, "plan", 1);
    double *values = mtn_field_data(x);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        mtn_random_uniform(1, mtn_layout_id(layout, slot), 0, 1, &values[slot]);
    mtn_matrix_apply(matrix, x, b);
    memset(values, 0, (size_t)mtn_layout_slots(layout) * sizeof *values);
    const mtn_solver_desc settings = MTN_SOLVER(.tolerance = 1e-6, .constant_null_space = true,
                                                .preconditioner = MTN_MULTIGRID_ONLY);
    mtn_solver *solver = mtn_solver_create(matrix, &settings);
    solve_in_stretches(solver, b, x);
    int levels = 0;
    for (const mtn_level *level = mtn_multigrid_levels(solver->preconditioner); level;
         level = level->coarser)
        levels++;
    mtn_report_int(ctx, "levels", levels);
}
