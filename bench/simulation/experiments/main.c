/* Runs the experiment that --experiment names, and measures stretches of it. */
#include "experiment.h"

#include "runtime.h"
#include <math.h>
#include <muntin/interop.h>
#include <simgrid/barrier.h>
#include <stdio.h>
#include <stdlib.h>

static void stop_on_error(const mtn_context *ctx) {
    if (mtn_ok(ctx))
        return;
    fprintf(stderr, "rank %d: %s\n", mtn_rank(ctx), mtn_error_message(ctx));
    _Exit(MTN_FAILED); /* the other ranks sleep, and would not hear of it */
}

static void meet(const mtn_context *ctx) {
    static sg_bar_t barrier;
    stop_on_error(ctx);
    sim_catch_up();
    sg_barrier_wait(barrier ? barrier : (barrier = sg_barrier_init((unsigned)mtn_ranks(ctx))));
}

void stretch_begin(mtn_context *ctx) {
    meet(ctx);
    sim_counts *counts = &sim_self()->counts;
    *counts = (sim_counts){.seconds = -sim_now(), .peak_bytes = counts->peak_bytes};
}

sim_counts stretch_end(mtn_context *ctx, const char *name, int64_t repeats) {
    static sim_counts all[SIM_MOST_RANKS];
    sim_self()->counts.seconds += sim_now();
    const sim_counts mine = all[sim_index()] = sim_self()->counts;
    meet(ctx);
    if (mtn_rank(ctx) > 0)
        return mine;
    sim_counts most = {0};
    for (const sim_counts *each = all; each < all + mtn_ranks(ctx); each++)
        most = (sim_counts){fmax(most.seconds, each->seconds),
                            fmax(most.computing, each->computing),
                            fmax(most.messages, each->messages),
                            fmax(most.halo_messages, each->halo_messages),
                            fmax(most.step_messages, each->step_messages),
                            fmax(most.received, each->received),
                            fmax(most.flops, each->flops),
                            fmax(most.peak_bytes, each->peak_bytes)};
    const double n = (double)repeats;
    mtn_report_json(
        ctx, name,
        mtn_format(ctx,
                   "{\"repeats\": %g, \"seconds\": %g, \"computing\": %g, \"messages\": %g, "
                   "\"halo_messages\": %g, \"step_messages\": %g, \"received\": %g, "
                   "\"peak_bytes\": %g}",
                   n, most.seconds / n, most.computing / n, most.messages / n,
                   most.halo_messages / n, most.step_messages / n, most.received / n,
                   most.peak_bytes));
    return mine;
}

void report_digest(mtn_context *ctx, mtn_field *field) {
    const unsigned long long digest = mtn_field_digest(1, &field);
    mtn_report_text(ctx, "result", mtn_format(ctx, "%016llx", digest));
}

int main(int argc, char **argv) {
    static experiment *const experiments[] = {
        simulate_stencil, simulate_jacobi,   simulate_pressure, simulate_multigrid,
        simulate_fft,     simulate_farm,     simulate_summa,    simulate_broadcast,
        simulate_deposit, simulate_adaptive, simulate_tree};
    MPI_Init(&argc, &argv);
    sim_requests_start();
    mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, argc, argv, NULL);
    stop_on_error(ctx);
    experiments[mtn_option_choice(
        ctx, "experiment",
        "stencil|jacobi|pressure|multigrid|fft|farm|summa|broadcast|deposit|adaptive|tree", 0,
        "what to simulate")](ctx);
    stop_on_error(ctx);
    const int status = mtn_finish(ctx);
    sim_requests_stop();
    MPI_Finalize();
    return status;
}
