/* Applies a solver's preconditioner. */
#include "amg/multigrid.h"

typedef struct {
    const double *weights, *r;
    double *z;
} weighing;

static void weigh(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->z[i] = job->weights[i] * job->r[i];
}

void mtn_solver_precondition(mtn_solver *solver, const double *r, double *z) {
    if (solver->multigrid)
        mtn_multigrid_cycle(solver->multigrid, solver->weight_scale, r, z);
    else
        mtn_sweep(&solver->sweeper, weigh, &(weighing){solver->weights, r, z}, MTN_SUM, 0, NULL);
}
