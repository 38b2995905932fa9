/* Measures a solver's set-up apart from its iterations. */
#include "experiment.h"

#include "krylov/solver.h"

WRAP(mtn_conjugate_gradients);
mtn_solver_status wrap_mtn_conjugate_gradients(mtn_solver *solver, mtn_norms start, mtn_norms goal,
                                               double *x) {
    if (solver->iterations > 0) /* a restart */
        return real_mtn_conjugate_gradients(solver, start, goal, x);
    stretch_end(solver->ctx, "set_up", 1);
    stretch_begin(solver->ctx);
    const mtn_solver_status outcome = real_mtn_conjugate_gradients(solver, start, goal, x);
    stretch_end(solver->ctx, "iteration", solver->iterations);
    return outcome;
}

void solve_in_stretches(mtn_solver *solver, mtn_field *b, mtn_field *x) {
    stretch_begin(solver->ctx);
    if (!mtn_solver_solve(solver, b, x))
        mtn_fail(solver->ctx, MTN_FAILED, "%s", mtn_solver_outcome(solver));
    report_digest(solver->ctx, x);
}
