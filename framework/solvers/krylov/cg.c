/* Preconditioned conjugate gradients. Jacobi's weights are applied on the way, so that an iteration
 * with them is three passes and two reductions. Another preconditioner's result takes the place
 * of the image. */
#include "solver.h"
#include <float.h>
#include <math.h>

/* Where p.Ap / p.Dp is this small, rounding alone could have made it of zero. */
static const double LEAST_CURVATURE = 4 * DBL_EPSILON;

/* By this many iterations a test of symmetry costs little, and may save a hopeless solve. */
enum { PATIENCE = 100 };

typedef struct {
    const double *weights; /* NULL unless the preconditioner is Jacobi's */
    const double *diagonal, *image;
    double *x, *residual, *direction;
    double scale; /* of the residual, which so starts near 1 whatever the units */
    double alpha, beta;
    bool centred; /* whether the residual's mean is held at zero, for a constant null space */
    double mean;  /* that rounding has given it */
    const bool *isolated; /* which are no part of that; or NULL */
} iteration;

enum { R_DOT_Z, R_DOT_R, R_SUM };

MTN_KERNEL static void start_span(int64_t first, int64_t count, mtn_tally *tallies,
                                  const void *user) {
    (void)tallies;
    const iteration *it = user;
    const double scale = it->scale;
    double *restrict r = it->residual + first, *restrict p = it->direction + first;
    for (int64_t i = 0; i < count; i++) {
        r[i] *= scale;
        p[i] = 0;
    }
}

/* A span of the preconditioned residual, which is made in `room` if need be. */
MTN_INLINED const double *preconditioned(const iteration *it, int64_t first, int64_t count,
                                         double *restrict room) {
    if (!it->weights)
        return it->image + first;
    for (int64_t i = 0; i < count; i++)
        room[i] = it->weights[first + i] * it->residual[first + i];
    return room;
}

MTN_KERNEL static void tally_r_dot_z(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    const iteration *it = user;
    _Alignas(64) double room[MTN_SPAN];
    mtn_tally_add_products(&tallies[R_DOT_Z], count, it->residual + first,
                           preconditioned(it, first, count, room));
}

MTN_KERNEL static void lower_residual(int64_t first, int64_t count, mtn_tally *tallies,
                                      const void *user) {
    const iteration *it = user;
    const double *restrict q = it->image + first, alpha = it->alpha, mean = it->mean;
    double *r = it->residual + first;
    for (int64_t i = 0; i < count; i++)
        r[i] -= alpha * q[i] + mean;
    for (int64_t i = 0; it->centred && it->isolated && i < count; i++)
        r[i] = it->isolated[first + i] ? 0 : r[i];
    if (it->weights)
        tally_r_dot_z(first, count, tallies, it);
    mtn_tally_add_products(&tallies[R_DOT_R], count, r, r);
    if (it->centred)
        mtn_tally_add(&tallies[R_SUM], count, r);
}

/* The step in x waits for this pass, which reads the old direction anyway. Without weights, the
 * tally is of p . D p. */
MTN_KERNEL static void step_and_turn(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    const iteration *it = user;
    const double *restrict weights = it->weights, *restrict r = it->residual;
    const double *restrict z = it->image, step = it->alpha / it->scale, beta = it->beta;
    double *restrict x = it->x, *restrict p = it->direction;
    for (int64_t i = first; i < first + count; i++) {
        x[i] -= 0 - step * p[i]; /* unlike +=, this keeps a held value of -0 */
        p[i] = (weights ? weights[i] * r[i] : z[i]) + beta * p[i];
    }
    if (weights)
        return;
    _Alignas(64) double terms[MTN_SPAN];
    for (int64_t i = 0; i < count; i++)
        terms[i] = it->diagonal[first + i] * p[first + i];
    mtn_tally_add_products(tallies, count, terms, p + first);
}

/* Returns r . z, and sets beta from the one before. A change of cycle starts afresh. */
static double precondition(mtn_solver *solver, iteration *it, double before) {
    mtn_operator *geometric = solver->geometric;
    double r_dot_z;
    it->image = solver->image->data;
    if (geometric && solver->preconditioner == geometric) { /* which takes the sum on its way */
        mtn_tally dot = MTN_TALLY(MTN_SUM);
        geometric->apply(geometric, solver->residual, solver->image, &dot);
        mtn_tally_reduce(solver->ctx, 1, &dot, &r_dot_z);
    } else {
        if (!it->weights)
            mtn_solver_precondition(solver, solver->residual, solver->image);
        it->image = solver->image->data; /* which a preconditioner may have swapped */
        mtn_sweep(&solver->sweeper, tally_r_dot_z, it, MTN_SUM, 1, &r_dot_z);
    }
    if (r_dot_z <= 0 && mtn_solver_set_safe(solver, true))
        return precondition(solver, it, INFINITY);
    it->beta = r_dot_z / before;
    return r_dot_z;
}

/* Returns the new p . D p, which with Jacobi's weights recurs, as r is normal to the last p. */
static double turn(const mtn_solver *solver, const iteration *it, double r_dot_z, double p_dot_dp) {
    p_dot_dp = r_dot_z * solver->weight_scale + it->beta * it->beta * p_dot_dp;
    mtn_sweep(&solver->sweeper, step_and_turn, it, MTN_SUM, !it->weights, &p_dot_dp);
    return p_dot_dp;
}

static double apply_to_direction(mtn_solver *solver) {
    mtn_tally dot = MTN_TALLY(MTN_SUM);
    double p_dot_ap = NAN;
    solver->system->apply(solver->system, solver->direction, solver->image, &dot);
    mtn_tally_reduce(solver->ctx, 1, &dot, &p_dot_ap);
    return p_dot_ap;
}

mtn_solver_status mtn_conjugate_gradients(mtn_solver *solver, mtn_norms start, mtn_norms goal,
                                          double *x) {
    iteration it = {.weights = solver->preconditioner ? NULL : solver->weights,
                    .diagonal = solver->diagonal,
                    .residual = solver->residual->data,
                    .direction = solver->direction->data,
                    .scale = mtn_unit_scale(start.plain) * solver->system->magnification,
                    .centred = solver->settings.constant_null_space,
                    .isolated = mtn_solver_isolated(solver)};
    it.x = x;
    double sums[3] = {0};
    mtn_sweep(&solver->sweeper, start_span, &it, MTN_SUM, 0, NULL);
    double r_dot_z = precondition(solver, &it, INFINITY);
    double p_dot_dp = turn(solver, &it, r_dot_z, 0);

    while (solver->iterations < solver->settings.max_iterations &&
           !mtn_solver_loses_patience(solver)) {
        if (solver->iterations == PATIENCE && mtn_solver_finds_asymmetry(solver))
            return MTN_SOLVE_NOT_SYMMETRIC;
        const double p_dot_ap = apply_to_direction(solver);
        if (!isfinite(p_dot_ap))
            return MTN_SOLVE_NOT_FINITE;
        if (r_dot_z <= 0 && !solver->owns_preconditioner)
            return MTN_SOLVE_BAD_PRECONDITIONER;
        if (p_dot_ap <= (solver->system->describe ? LEAST_CURVATURE * p_dot_dp : 0) || r_dot_z <= 0)
            return MTN_SOLVE_NOT_DEFINITE;
        it.image = solver->image->data;
        it.alpha = r_dot_z / p_dot_ap;
        mtn_sweep(&solver->sweeper, lower_residual, &it, MTN_SUM, 2 + it.centred, sums);
        it.mean = sums[R_SUM] / (double)solver->free_unknowns;
        const bool done =
            sqrt(sums[R_DOT_R]) <= goal.plain * it.scale &&
            mtn_solver_norms(solver, it.residual).balanced <= goal.balanced * it.scale;
        it.beta = sums[R_DOT_Z] / r_dot_z;
        r_dot_z = done || it.weights ? sums[R_DOT_Z] : precondition(solver, &it, r_dot_z);
        p_dot_dp = turn(solver, &it, r_dot_z, p_dot_dp);
        solver->iterations++;
        mtn_solver_monitor(solver, sqrt(sums[R_DOT_R]) / it.scale);
        if (done)
            return MTN_SOLVE_UNFINISHED;
        if (goal.plain > 0 &&
            mtn_solver_factors_take_over(solver, sqrt(sums[R_DOT_R]) / it.scale / goal.plain))
            break;
    }
    return MTN_SOLVE_OUT_OF_ITERATIONS;
}
