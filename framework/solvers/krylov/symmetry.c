/* Probes an operator with random vectors u and v: for its size, and for whether it is symmetric,
 * which is whether u . A v = v . A u. */
#include "solver.h"
#include <math.h>
#include <muntin/algebra.h>
#include <muntin/random.h>
#include <string.h>

/* Conjugate gradients put up with less than this, as from entries that were once floats. */
static const double ASYMMETRY = 1e-6;

typedef struct {
    const mtn_solver *solver;
    int stream;   /* 0 for u, and 1 for v */
    bool weighed; /* dividing by the diagonal's root gives all rows an equal say */
} probe;

static double random_entry(const probe *job, int64_t at, int stream) {
    const mtn_solver *solver = job->solver;
    if (solver->isolated[at])
        return 0;
    const int64_t width = solver->system->components;
    double unit;
    mtn_random_uniform(stream, mtn_layout_id(solver->system->layout, at / width), at % width, 1,
                       &unit);
    return (2 * unit - 1) / (job->weighed ? sqrt(solver->diagonal[at]) : 1);
}

static void set_direction(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const probe *job = user;
    double *direction = job->solver->direction->data;
    for (int64_t i = first; i < first + count; i++)
        direction[i] = random_entry(job, i, job->stream) * job->solver->system->magnification;
}

static void tally_against_other(int64_t first, int64_t count, mtn_tally *tallies,
                                const void *user) {
    const probe *job = user;
    const double *image = job->solver->image->data;
    double terms[MTN_SPAN];
    for (int64_t i = first; i < first + count; i++)
        terms[i - first] = random_entry(job, i, 1 - job->stream) * image[i];
    mtn_tally_add(&tallies[0], count, terms);
    mtn_tally_add_products(&tallies[1], count, terms, terms);
}

double mtn_solver_typical_gain(mtn_solver *solver) {
    mtn_sweep(&solver->sweeper, set_direction, &(probe){solver, 0, false}, MTN_SUM, 0, NULL);
    solver->system->apply(solver->system, solver->direction, solver->image, NULL);
    const double output = mtn_field_norm(solver->image, MTN_NORM_2);
    const double gain = output == 0 ? 1 : output / mtn_field_norm(solver->direction, MTN_NORM_2);
    return isnormal(gain) ? gain : 1;
}

bool mtn_solver_finds_asymmetry(mtn_solver *solver) {
    const int64_t values = solver->system->layout->slots * solver->system->components;
    MTN_SCRATCH double *kept =
        mtn_duplicate(solver->ctx, solver->direction->data, values, sizeof *kept);
    if (!kept)
        return false;
    double sums[2][2];
    for (probe job = {solver, 0, true}; job.stream < 2; job.stream++) {
        mtn_sweep(&solver->sweeper, set_direction, &job, MTN_SUM, 0, NULL);
        solver->system->apply(solver->system, solver->direction, solver->image, NULL);
        mtn_sweep(&solver->sweeper, tally_against_other, &job, MTN_SUM, 2, sums[job.stream]);
    }
    memcpy(solver->direction->data, kept, (size_t)values * sizeof *kept);
    return fabs(sums[0][0] - sums[1][0]) > ASYMMETRY * sqrt(sums[0][1] + sums[1][1]);
}
