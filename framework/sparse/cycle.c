/* Runs a V-cycle, with Chebyshev smoothing of the fourth kind (Lottes, 2023). */
#include "multigrid.h"
#include <math.h>

/* Coarse levels cost little, and are smoothed more. */
enum { FINE_DEGREE = 2, COARSE_DEGREE = 3 };

/* The radius is estimated from below. Both smoothers converge some way past the bound they get. */
static const double MARGIN = 1.05;

/* The polynomial is applied as one step of damped Jacobi for each of its roots. */
static double damping(const mtn_level *level, int degree, int step) {
    const double sine = sin(M_PI * (degree - step) / (2 * degree + 1));
    return 1 / (MARGIN * level->radius * sine * sine);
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

static void apply(const mtn_strip *strip, double *x, double *y, mtn_update update) {
    mtn_packed_multiply(strip->packed, strip->halo, x, y, NULL, &update);
}

void mtn_multigrid_cycle(const mtn_level *level, double scale, const double *r, double *z) {
    const mtn_level *coarser = level->coarser;
    if (!mtn_ok(level->ctx))
        return;
    if (!coarser) {
        mtn_level_solve(level, r, z);
        return;
    }
    const int degree = level->depth > 0 ? COARSE_DEGREE : FINE_DEGREE;
    mtn_update step = {NULL, r, level->weights, scale, damping(level, degree, 0)};
    double *const *work = level->work;
    int now = 0;
    mtn_sweep(&level->sweeper, step_from_zero, &(first_step){step, work[now]}, MTN_SUM, 0, NULL);
    for (int k = 1; k < degree; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, degree, k);
        apply(&level->matrix, work[now], work[!now], step);
    }
    apply(&level->matrix, work[now], work[!now], (mtn_update){.load = r, .scale = scale});
    apply(&level->restrictor, work[!now], coarser->load, (mtn_update){0});
    mtn_multigrid_cycle(coarser, 1, coarser->load, coarser->solution);
    apply(&level->prolongator, coarser->solution, work[now], (mtn_update){.base = work[now]});
    for (int k = 0; k < degree; k++, now = !now) {
        step.base = work[now];
        step.damping = damping(level, degree, k);
        apply(&level->matrix, work[now], k == degree - 1 ? z : work[!now], step);
    }
}
