/* Runs a cycle, with optimised Chebyshev smoothing of the fourth kind (Lottes, 2023). */
#include "matrix/block_product.h"
#include "multigrid.h"
#include <string.h>

enum { DEGREE = 2 };

/* Two visits that each go this far leave (1 - 1.6 t)^2 of an error of which a cycle removes the
 * part t. That is in [0, 1), so the preconditioner stays definite, and a small t counts threefold.
 */
static const double OVERSHOOT = 1.6;

/* The radius is estimated from below. The smoother converges up to 1.17 times the bound it gets. */
static const double MARGIN = 1.05;

/* The polynomial is applied as one step of damped Jacobi for each of its roots. */
static double damping(const mtn_level *level, int step) {
    static const double roots[DEGREE] = {0.894427191, 0.276393202};
    return 1 / (MARGIN * level->radius * roots[step]);
}

typedef struct {
    mtn_update update;
    double *x;
} first_step;

MTN_KERNEL static void step_from_zero(int64_t first, int64_t count, mtn_tally *tallies,
                                      const void *user) {
    (void)tallies;
    const first_step job = *(const first_step *)user;
    const mtn_update by = job.update;
    for (int64_t i = first; i < first + count; i++)
        job.x[i] = by.scale * by.load[i] * (by.damping * by.weights[i]);
}

MTN_KERNEL static void step_block_from_zero(int64_t first, int64_t count, mtn_tally *tallies,
                                            const void *user) {
    (void)tallies;
    const first_step job = *(const first_step *)user;
    const mtn_update by = job.update;
    for (int64_t i = first; i < first + count; i++)
        for (int64_t at = i * MTN_BLOCK_VECTORS; at < (i + 1) * MTN_BLOCK_VECTORS; at++)
            job.x[at] = by.scale * by.load[at] * (by.damping * by.weights[i]);
}

/* From here on, `block` says that each vector is a block of them. */
static void multiply(const mtn_row_block *strip, bool block, double *x, double *y,
                     const mtn_update *update) {
    if (block)
        mtn_packed_multiply_block(strip->packed, strip->plan, x, y, update);
    else
        mtn_packed_multiply(strip->packed, strip->halo, x, y, NULL, update);
}

static void subtract_image(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_level *level = user;
    for (int64_t i = first; i < first + count; i++)
        level->load[i] -= level->work[0][i];
}

/* By the doubles: floats would lose a smooth solution's image, which is to be solved for again. */
static void take_residual(const mtn_level *level, bool block) {
    mtn_sweeper all = level->sweeper;
    all.components *= block ? MTN_BLOCK_VECTORS : 1;
    multiply(&level->matrix, block, level->solution, level->work[0], NULL);
    mtn_sweep(&all, subtract_image, level, MTN_SUM, 0, NULL);
}

static void solve_each(const mtn_level *level, const double *r, double *z) {
    const int64_t size = level->nodes->owned * level->sweeper.components;
    for (int k = 0; k < MTN_BLOCK_VECTORS; k++) {
        for (int64_t i = 0; i < size; i++)
            level->work[0][i] = r[i * MTN_BLOCK_VECTORS + k];
        mtn_level_solve(level, level->work[0], level->work[1]);
        for (int64_t i = 0; i < size; i++)
            z[i * MTN_BLOCK_VECTORS + k] = level->work[1][i];
    }
}

/* Adds the coarser level's solution to x. */
static void correct(const mtn_level *level, bool block, double *x) {
    const mtn_level *coarser = level->coarser;
    const int visits = coarser->visited_twice && !coarser->spared ? 2 : 1;
    for (int visit = 0; visit < visits; visit++) {
        if (visit > 0)
            take_residual(coarser, block);
        mtn_level_cycle(coarser, block, visits > 1 ? OVERSHOOT : 1, coarser->load,
                        coarser->solution);
        multiply(&level->prolongator, block, coarser->solution, x, &(mtn_update){.base = x});
    }
}

void mtn_multigrid_unsmoothed(const mtn_level *level, double *vector) {
    if (!mtn_ok(level->ctx))
        return;
    const size_t size = (size_t)level->nodes->owned * level->sweeper.components * sizeof *vector;
    memcpy(level->work[0], vector, size);
    multiply(&level->restrictor, false, level->work[0], level->coarser->load, &(mtn_update){0});
    memset(vector, 0, size);
    correct(level, false, vector);
}

void mtn_level_cycle(const mtn_level *level, bool block, double scale, const double *r, double *z) {
    const mtn_level *coarser = level->coarser;
    if (!mtn_ok(level->ctx))
        return;
    if (!coarser) {
        (block ? solve_each : mtn_level_solve)(level, r, z);
        return;
    }
    mtn_update step = {NULL, r, level->weights, scale, damping(level, 0)};
    double *const *work = level->work;
    int now = 0;
    mtn_sweep(&level->sweeper, block ? step_block_from_zero : step_from_zero,
              &(first_step){step, work[now]}, MTN_SUM, 0, NULL);
    for (int k = 1; k < DEGREE; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, k);
        multiply(&level->matrix, block, work[now], work[!now], &step);
    }
    multiply(&level->matrix, block, work[now], work[!now],
             &(mtn_update){.load = r, .scale = scale});
    multiply(&level->restrictor, block, work[!now], coarser->load, &(mtn_update){0});
    correct(level, block, work[now]);
    for (int k = 0; k < DEGREE; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, k);
        multiply(&level->matrix, block, work[now], k == DEGREE - 1 ? z : work[!now], &step);
    }
}

bool mtn_multigrid_visit_once(mtn_level *level, bool once) {
    bool changed = false;
    for (; level; level = level->coarser) {
        changed |= level->visited_twice && level->spared != once;
        level->spared = once;
    }
    return changed;
}
