/* Jacobi-preconditioned conjugate gradients, in three passes and two reductions an iteration. */
#include "solver.h"
#include <float.h>
#include <math.h>

/* Where p.Ap / p.Dp is this small, rounding alone could have made it of zero. */
static const double LEAST_CURVATURE = 4 * DBL_EPSILON;

/* By this many iterations a test of symmetry costs little, and may save a hopeless solve. */
enum { PATIENCE = 100 };

typedef struct {
    const double *weights, *image;
    double *x, *residual, *direction;
    double scale; /* of the residual, which so starts near 1 whatever the units */
    double alpha, beta;
    bool centred; /* whether the residual's mean is held at zero, for a constant null space */
    double mean;  /* that rounding has given it */
} iteration;

enum { R_DOT_Z, R_DOT_R, R_SUM };

MTN_KERNEL static void start_span(int64_t first, int64_t count, mtn_tally *tallies,
                                  const void *user) {
    const iteration *it = user;
    const double *restrict weights = it->weights + first, scale = it->scale;
    double *restrict r = it->residual + first, *restrict p = it->direction + first;
    for (int64_t i = 0; i < count; i++) {
        r[i] *= scale;
        p[i] = weights[i] * r[i];
    }
    mtn_tally_add_products(&tallies[R_DOT_Z], count, r, p);
}

MTN_KERNEL static void lower_residual(int64_t first, int64_t count, mtn_tally *tallies,
                                      const void *user) {
    const iteration *it = user;
    const double *restrict weights = it->weights + first, *restrict q = it->image + first;
    const double alpha = it->alpha, mean = it->mean;
    double *restrict r = it->residual + first;
    _Alignas(64) double z[MTN_SPAN];
    for (int64_t i = 0; i < count; i++) {
        r[i] -= alpha * q[i] + mean;
        z[i] = weights[i] * r[i];
    }
    mtn_tally_add_products(&tallies[R_DOT_Z], count, r, z);
    mtn_tally_add_products(&tallies[R_DOT_R], count, r, r);
    if (it->centred)
        mtn_tally_add(&tallies[R_SUM], count, r);
}

/* The step in x waits for this pass, which reads the old direction anyway. */
MTN_KERNEL static void step_and_turn(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    (void)tallies;
    const iteration *it = user;
    const double *restrict weights = it->weights + first, *restrict r = it->residual + first;
    const double step = it->alpha / it->scale, beta = it->beta;
    double *restrict x = it->x + first, *restrict p = it->direction + first;
    for (int64_t i = 0; i < count; i++) {
        x[i] -= 0 - step * p[i]; /* unlike +=, this keeps a held value of -0 */
        p[i] = weights[i] * r[i] + beta * p[i];
    }
}

static double apply_to_direction(mtn_solver *solver) {
    mtn_tally dot = MTN_TALLY(MTN_SUM);
    double p_dot_ap = NAN;
    solver->system.apply(solver->system.self, solver->direction, solver->image, &dot);
    mtn_tally_reduce(solver->ctx, 1, &dot, &p_dot_ap);
    return p_dot_ap;
}

mtn_outcome mtn_conjugate_gradients(mtn_solver *solver, mtn_norms start, mtn_norms goal,
                                    double *x) {
    iteration it = {.weights = solver->weights,
                    .image = solver->image->data,
                    .residual = solver->residual,
                    .direction = solver->direction->data,
                    .scale = mtn_unit_scale(start.plain) * solver->system.magnification,
                    .centred = solver->settings.constant_null_space};
    it.x = x;
    double sums[3] = {0};
    mtn_sweep(&solver->sweeper, start_span, &it, MTN_SUM, 1, sums);
    double r_dot_z = sums[R_DOT_Z];
    double p_dot_dp = r_dot_z * solver->weight_scale; /* recurs, as r is normal to the last p */

    while (solver->iterations < solver->settings.max_iterations) {
        if (solver->iterations == PATIENCE && mtn_solver_finds_asymmetry(solver))
            return MTN_SOLVE_NOT_SYMMETRIC;
        const double p_dot_ap = apply_to_direction(solver);
        if (!isfinite(p_dot_ap))
            return MTN_SOLVE_NOT_FINITE;
        if (p_dot_ap <= LEAST_CURVATURE * p_dot_dp)
            return MTN_SOLVE_NOT_DEFINITE;
        it.alpha = r_dot_z / p_dot_ap;
        mtn_sweep(&solver->sweeper, lower_residual, &it, MTN_SUM, 2 + it.centred, sums);
        it.mean = sums[R_SUM] / (double)solver->system.layout->total;
        it.beta = sums[R_DOT_Z] / r_dot_z;
        mtn_sweep(&solver->sweeper, step_and_turn, &it, MTN_SUM, 0, NULL);
        r_dot_z = sums[R_DOT_Z];
        p_dot_dp = r_dot_z * solver->weight_scale + it.beta * it.beta * p_dot_dp;
        solver->iterations++;
        if (sqrt(sums[R_DOT_R]) <= goal.plain * it.scale &&
            mtn_solver_norms(solver, it.residual).balanced <= goal.balanced * it.scale)
            return MTN_SOLVE_UNFINISHED;
    }
    return MTN_SOLVE_OUT_OF_ITERATIONS;
}
