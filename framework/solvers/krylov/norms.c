/* Measures vectors for the stopping test, without overflow or underflow in any units. */
#include "solver.h"
#include <float.h>
#include <math.h>

typedef struct {
    const mtn_solver *solver;
    const double *vector;
    double scales[2];
} measurement;

double mtn_unit_scale(double size) {
    if (!isfinite(size) || size <= 0)
        return 1;
    return ldexp(1, -(int)mtn_max(ilogb(size), DBL_MIN_EXP));
}

MTN_KERNEL static void magnitudes(const measurement *job, int64_t first, int64_t count,
                                  double terms[2][MTN_SPAN]) {
    const mtn_solver *solver = job->solver;
    const double *vector = job->vector + first, *weights = solver->weights + first;
    const bool *isolated = mtn_solver_isolated(solver);
    const double unweight = 1 / solver->weight_scale;
    const double plain = job->scales[0], balanced = job->scales[1];
    for (int64_t i = 0; i < count; i++)
        terms[0][i] = fabs(vector[i]);
    for (int64_t i = 0; isolated && i < count; i++)
        terms[0][i] = isolated[first + i] ? 0 : terms[0][i];
    for (int64_t i = 0; i < count; i++) {
        terms[1][i] = terms[0][i] * fabs(weights[i] * unweight) * balanced;
        terms[0][i] *= plain;
    }
}

static void tally_largest(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    double terms[2][MTN_SPAN];
    magnitudes(user, first, count, terms);
    for (int k = 0; k < 2; k++)
        mtn_tally_add(&tallies[k], count, terms[k]);
}

static void tally_squares(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    double terms[2][MTN_SPAN];
    magnitudes(user, first, count, terms);
    for (int k = 0; k < 2; k++)
        mtn_tally_add_products(&tallies[k], count, terms[k], terms[k]);
}

mtn_norms mtn_solver_norms(const mtn_solver *solver, const double *vector) {
    measurement job = {solver, vector, {1, 1}};
    double largest[2], squares[2];
    mtn_sweep(&solver->sweeper, tally_largest, &job, MTN_MAX, 2, largest);
    for (int k = 0; k < 2; k++)
        job.scales[k] = mtn_unit_scale(largest[k]);
    mtn_sweep(&solver->sweeper, tally_squares, &job, MTN_SUM, 2, squares);
    return (mtn_norms){sqrt(squares[0]) / job.scales[0], sqrt(squares[1]) / job.scales[1]};
}

static double excess(double norm, double bound) {
    return !(norm > 0) ? 0 : bound == 0 ? INFINITY : norm / bound;
}

double mtn_norms_excess(mtn_norms norms, mtn_norms bound) {
    return fmax(excess(norms.plain, bound.plain), excess(norms.balanced, bound.balanced));
}
