/* Runs a cycle, with optimised Chebyshev smoothing of the fourth kind (Lottes, 2023). */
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

static void apply(const mtn_row_block *strip, double *x, double *y, mtn_update update) {
    mtn_packed_multiply(strip->packed, strip->halo, x, y, NULL, &update);
}

static void subtract_image(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_level *level = user;
    for (int64_t i = first; i < first + count; i++)
        level->load[i] -= level->work[0][i];
}

/* By the doubles: floats would lose a smooth solution's image, which is to be solved for again. */
static void take_residual(const mtn_level *level) {
    mtn_packed_multiply(level->matrix.packed, level->matrix.halo, level->solution, level->work[0],
                        NULL, NULL);
    mtn_sweep(&level->sweeper, subtract_image, level, MTN_SUM, 0, NULL);
}

/* Adds the coarser level's solution to x. */
static void correct(const mtn_level *level, double *x) {
    const mtn_level *coarser = level->coarser;
    const int visits = coarser->visited_twice && !coarser->spared ? 2 : 1;
    for (int visit = 0; visit < visits; visit++) {
        if (visit > 0)
            take_residual(coarser);
        mtn_multigrid_cycle(coarser, visits > 1 ? OVERSHOOT : 1, coarser->load, coarser->solution);
        apply(&level->prolongator, coarser->solution, x, (mtn_update){.base = x});
    }
}

void mtn_multigrid_unsmoothed(const mtn_level *level, double *vector) {
    if (!mtn_ok(level->ctx))
        return;
    const size_t size = (size_t)level->nodes->owned * level->sweeper.components * sizeof *vector;
    memcpy(level->work[0], vector, size);
    apply(&level->restrictor, level->work[0], level->coarser->load, (mtn_update){0});
    memset(vector, 0, size);
    correct(level, vector);
}

void mtn_multigrid_cycle(const mtn_level *level, double scale, const double *r, double *z) {
    const mtn_level *coarser = level->coarser;
    if (!mtn_ok(level->ctx))
        return;
    if (!coarser) {
        mtn_level_solve(level, r, z);
        return;
    }
    mtn_update step = {NULL, r, level->weights, scale, damping(level, 0)};
    double *const *work = level->work;
    int now = 0;
    mtn_sweep(&level->sweeper, step_from_zero, &(first_step){step, work[now]}, MTN_SUM, 0, NULL);
    for (int k = 1; k < DEGREE; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, k);
        apply(&level->matrix, work[now], work[!now], step);
    }
    apply(&level->matrix, work[now], work[!now], (mtn_update){.load = r, .scale = scale});
    apply(&level->restrictor, work[!now], coarser->load, (mtn_update){0});
    correct(level, work[now]);
    for (int k = 0; k < DEGREE; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, k);
        apply(&level->matrix, work[now], k == DEGREE - 1 ? z : work[!now], step);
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
