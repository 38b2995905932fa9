/* Builds the levels of multigrid, each from the one before. */
#include "multigrid.h"
#include "matrix/block_product.h"
#include "matrix/matrix.h"
#include "plan.h"
#include <math.h>
#include <string.h>

/* The operations that a sparse coarsest level may take, for each entry of the finest matrix. That
 * is the time of about four iterations. */
static const double COARSEST_COST = 60;

typedef struct {
    mtn_operator base;
    mtn_matrix *matrix;
    double scale; /* of the solver's weights */
    mtn_level *finest;
} multigrid;

static mtn_level *level_create(mtn_context *ctx, mtn_sweeper sweeper, int constants) {
    mtn_level *level = mtn_alloc(ctx, 1, sizeof *level);
    if (level)
        *level = (mtn_level){.ctx = ctx, .sweeper = sweeper, .constants = constants};
    return level;
}

static void unscale_weights(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const multigrid *self = user;
    for (int64_t i = first; i < first + count; i++)
        self->finest->weights[i] /= self->scale;
}

static void invert_diagonal(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_level *level = user;
    const mtn_rows *rows = &level->matrix.rows;
    for (int64_t at = first; at < first + count; at++) {
        const int64_t row = at / rows->height;
        const int i = (int)(at % rows->height);
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            if (rows->columns[entry] == row) {
                const double diagonal = mtn_block_line(rows, entry, i)[i];
                level->weights[at] = isgreater(diagonal, 0x1p-1024) ? 1 / diagonal : 0;
                break;
            }
    }
}

static double *vector_for(const mtn_level *level, int64_t slots) {
    return mtn_alloc(level->ctx, slots * level->sweeper.components, sizeof(double));
}

static void borrow_matrix(mtn_level *level, mtn_matrix *matrix) {
    mtn_context *ctx = level->ctx;
    mtn_layout *layout = level->nodes = matrix->nodes;
    mtn_packed *packed = mtn_matrix_packed(matrix);
    MTN_SCRATCH int64_t *addresses = mtn_alloc(ctx, layout->slots, sizeof *addresses);
    if (!addresses)
        return;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        addresses[slot] = mtn_address(ctx->rank, slot);
    mtn_plan_copy(mtn_layout_plan(layout), sizeof *addresses, addresses, addresses);
    level->matrix = (mtn_row_block){.rows = matrix->rows, .packed = packed, .borrowed = true};
    mtn_row_block_open(&level->matrix, &(mtn_columns){ctx, layout->owned, layout->slots,
                                                      .ghosts = addresses + layout->owned});
}

static void copy_positions(mtn_level *level, const mtn_matrix *matrix,
                           const mtn_field *coordinates) {
    level->positions = mtn_alloc(level->ctx, level->nodes->owned, sizeof *level->positions);
    mtn_field_note(coordinates, MTN_READ);
    const double *given = coordinates->data;
    if (!level->positions)
        return;
    MTN_FOR_OWNED(matrix->layout, slot)
        memcpy(level->positions[mtn_matrix_node(matrix, slot)],
               given + slot * coordinates->entry.components, level->constants * sizeof *given);
}

/* The coarser matrix is R A P, where R is the transpose of the prolongator P. */
static void multiply_out(mtn_level *level, int64_t *aggregates) {
    mtn_context *ctx = level->ctx;
    mtn_level *coarser = level->coarser;
    mtn_columns columns = {ctx, .owned = coarser->nodes->owned, .slots = coarser->nodes->owned};
    mtn_row_builder p = mtn_level_prolongator(level, aggregates, &columns);
    mtn_free(ctx, aggregates);
    level->prolongator.rows = mtn_row_builder_finish(&p);
    mtn_row_block_open(&level->prolongator, &columns);
    mtn_row_block_transpose(&level->prolongator, level->nodes->ids, &level->restrictor);
    if (!mtn_ok(ctx))
        return;
    mtn_row_builder product =
        mtn_galerkin(&level->restrictor, &level->matrix, &level->prolongator, &columns);
    mtn_row_block_trim(&level->restrictor);
    mtn_row_block_trim(&level->matrix);
    mtn_row_block_trim(&level->prolongator);
    coarser->matrix.rows = mtn_row_builder_finish(&product);
    mtn_row_block_open(&coarser->matrix, &columns);
    mtn_columns_free(&columns);
}

static bool is_coarsest(const mtn_level *level) {
    return level->depth > 0 && level->nodes->total * level->sweeper.components <= MTN_MOST_COARSEST;
}

/* Gives a level that has its matrix and weights all else, and the next level those two. */
static void coarsen(mtn_level *level, int modes) {
    mtn_context *ctx = level->ctx;
    const int64_t slots = level->matrix.columns.slots;
    level->radius = mtn_level_radius(level);
    if (modes > level->constants) {
        level->positions = mtn_resize(ctx, level->positions, slots, sizeof *level->positions);
        mtn_plan_copy(level->matrix.plan, sizeof *level->positions, level->positions,
                      level->positions);
    } else {
        mtn_free(ctx, level->positions);
        level->positions = NULL;
    }
    mtn_level *coarser = level->coarser = level_create(ctx, level->sweeper, level->constants);
    if (!coarser)
        return;
    coarser->depth = level->depth + 1;
    coarser->sweeper.components = modes;
    int64_t *aggregates = mtn_level_aggregate(level, coarser);
    if (!mtn_ok(ctx))
        return;
    coarser->sweeper.layout = coarser->nodes;
    multiply_out(level, aggregates);
    for (int k = 0; k < 2; k++)
        level->work[k] = vector_for(level, mtn_max(slots, level->restrictor.columns.slots));
    /* Each level of rigid aggregates is too stiff in bending, and one visit lets that multiply. */
    coarser->visited_twice = level->positions && !is_coarsest(coarser) &&
                             5 * coarser->nodes->total <= 2 * level->nodes->total;
    if (coarser->visited_twice)
        mtn_packed_fill(coarser->matrix.packed, false);
    coarser->load = vector_for(coarser, coarser->nodes->owned);
    coarser->solution = vector_for(coarser, coarser->matrix.columns.slots);
    coarser->weights = vector_for(coarser, coarser->nodes->owned);
    mtn_sweep(&coarser->sweeper, invert_diagonal, coarser, MTN_SUM, 0, NULL);
}

static void build_levels(multigrid *self, const mtn_solver *solver) {
    mtn_context *ctx = solver->ctx;
    MTN_PHASE(ctx, "multigrid set-up");
    const int constants = solver->system->components;
    const mtn_field *coordinates = solver->settings.coordinates;
    const int modes = coordinates ? constants * (constants + 1) / 2 : constants;
    mtn_level *level = self->finest =
        level_create(ctx, (mtn_sweeper){self->matrix->nodes, .components = constants}, constants);
    if (!level)
        return;
    borrow_matrix(level, self->matrix);
    level->weights = vector_for(level, level->nodes->owned);
    mtn_matrix_gather(self->matrix, constants * sizeof(double), solver->weights, level->weights);
    mtn_sweep(&level->sweeper, unscale_weights, self, MTN_SUM, 0, NULL);
    if (coordinates)
        copy_positions(level, self->matrix, coordinates);
    /* Levels of rigid aggregates lose the most in bending, so factors pay in place of those. */
    const double budget = coordinates && solver->settings.preconditioner != MTN_MULTIGRID_ONLY
                              ? COARSEST_COST * mtn_stored_entries(ctx, &self->matrix->rows)
                              : 0;
    for (; mtn_ok(ctx); level = level->coarser) {
        if (is_coarsest(level)) {
            mtn_level_factor(level, solver->settings.constant_null_space);
            return;
        }
        if (level->depth > 0 && budget > 0 && mtn_level_factor_sparse(level, budget))
            return;
        coarsen(level, modes);
    }
}

static void destroy_levels(mtn_level *level) {
    if (!level)
        return;
    destroy_levels(level->coarser);
    mtn_direct_destroy(level->direct);
    mtn_row_block_free(&level->restrictor);
    mtn_row_block_free(&level->prolongator);
    mtn_row_block_free(&level->matrix);
    if (level->depth > 0)
        mtn_layout_destroy(level->nodes);
    mtn_context *ctx = level->ctx;
    MTN_FREE_ALL(ctx, level->positions, level->weights, level->load, level->solution,
                 level->work[0], level->work[1], level->factors.factors, level->factors.work,
                 level->factors.places, level);
}

static void cycle(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    (void)dot;
    const multigrid *self = (multigrid *)op;
    const mtn_field *load = mtn_matrix_twin(self->matrix, MTN_TWIN_X, r, true);
    const mtn_field *solution = mtn_matrix_twin(self->matrix, MTN_TWIN_Y, z, false);
    mtn_level_cycle(self->finest, false, self->scale, load->data, solution->data);
    mtn_matrix_put_back(self->matrix, solution, z);
}

static void widen(const mtn_level *level, double **vector, int64_t slots) {
    mtn_free(level->ctx, *vector);
    *vector = vector_for(level, slots * MTN_BLOCK_VECTORS);
}

void mtn_multigrid_cycle_block(mtn_operator *op, const double *r, double *z) {
    const multigrid *self = (multigrid *)op;
    for (mtn_level *level = self->finest; level && !level->wide; level = level->coarser) {
        const int64_t slots = level->matrix.columns.slots;
        level->wide = true;
        for (int k = 0; k < 2; k++)
            widen(level, &level->work[k], mtn_max(slots, level->restrictor.columns.slots));
        if (level->depth > 0) {
            widen(level, &level->load, level->nodes->owned);
            widen(level, &level->solution, slots);
        }
    }
    mtn_level_cycle(self->finest, true, self->scale, r, z);
}

static bool set_safe(mtn_operator *op, bool safe) {
    return mtn_multigrid_visit_once(((multigrid *)op)->finest, safe);
}

static void release(mtn_operator *op) {
    destroy_levels(((multigrid *)op)->finest);
}

mtn_operator *mtn_multigrid_create(const mtn_solver *solver, mtn_matrix *matrix) {
    const mtn_operator *system = solver->system;
    multigrid made = {.base = {system->layout, system->components, cycle, .set_safe = set_safe,
                               .release = release},
                      .matrix = matrix,
                      .scale = solver->weight_scale};
    build_levels(&made, solver);
    return mtn_operator_adopt(&made.base, sizeof made);
}

const mtn_level *mtn_multigrid_levels(const mtn_operator *op) {
    return op ? ((const multigrid *)op)->finest : NULL;
}
