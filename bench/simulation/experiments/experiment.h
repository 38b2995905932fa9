/* An experiment runs on every rank, checks its result, and reports into the summary. */
#ifndef EXPERIMENT_H
#define EXPERIMENT_H

#include "simulation.h"
#include <muntin.h>

/* All ranks pass each of these at one instant, by no message. The end reports, under the name, the
 * most that any rank did since the beginning, for each of so many repeats. */
void stretch_begin(mtn_context *ctx);
sim_counts stretch_end(mtn_context *ctx, const char *name, int64_t repeats);

/* Reports a field's digest, which must be that of the same problem on one rank. */
void report_digest(mtn_context *ctx, mtn_field *field);

/* Reports the stretches "set_up" and "iteration", and the solution's digest. */
void solve_in_stretches(mtn_solver *solver, mtn_field *b, mtn_field *x);

typedef void experiment(mtn_context *ctx);
experiment simulate_stencil, simulate_jacobi, simulate_pressure, simulate_multigrid, simulate_fft,
    simulate_farm, simulate_summa, simulate_broadcast, simulate_deposit, simulate_adaptive,
    simulate_tree;

#endif
