/* Has FFTW plan lines by its estimates, whatever the program has done with its planner. */
#include "line_plan.h"

#ifdef MTN_FFTW
#include <fftw3.h>
#include <stdlib.h>

/* These exist only in a program that links FFTW's threads. */
#pragma weak fftw_planner_nthreads
#pragma weak fftw_plan_with_nthreads

struct mtn_line_plan {
    fftw_plan plan;
    mtn_series_kind kind;
    bool forward;
};

static fftw_plan estimate(mtn_series_kind kind, int n, bool forward, void *from, void *to) {
    static const fftw_r2r_kind backward_and_forward[][2] = {
        [MTN_COSINE_1] = {FFTW_REDFT00, FFTW_REDFT00}, [MTN_SINE_1] = {FFTW_RODFT00, FFTW_RODFT00},
        [MTN_COSINE_2] = {FFTW_REDFT01, FFTW_REDFT10}, [MTN_SINE_2] = {FFTW_RODFT01, FFTW_RODFT10},
        [MTN_COSINE_3] = {FFTW_REDFT10, FFTW_REDFT01}, [MTN_SINE_3] = {FFTW_RODFT10, FFTW_RODFT01},
        [MTN_COSINE_4] = {FFTW_REDFT11, FFTW_REDFT11}, [MTN_SINE_4] = {FFTW_RODFT11, FFTW_RODFT11}};
    const unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    if (kind == MTN_FOURIER)
        return fftw_plan_dft_1d(n, from, to, forward ? FFTW_FORWARD : FFTW_BACKWARD, flags);
    if (kind != MTN_FOURIER_REAL)
        return fftw_plan_r2r_1d(n, from, to, backward_and_forward[kind][forward], flags);
    return forward ? fftw_plan_dft_r2c_1d(n, from, to, flags)
                   : fftw_plan_dft_c2r_1d(n, from, to, flags);
}

static void release_plan(void *resource) {
    fftw_destroy_plan(((mtn_line_plan *)resource)->plan);
}

/* Even an estimate takes a timed plan from the wisdom, so that is put aside meanwhile. */
mtn_line_plan *mtn_line_plan_create(mtn_context *ctx, mtn_series_kind kind, int64_t points,
                                    bool forward) {
    MTN_SCRATCH fftw_complex *from = mtn_alloc(ctx, points, sizeof *from);
    MTN_SCRATCH fftw_complex *to = mtn_alloc(ctx, points, sizeof *to);
    mtn_line_plan *made = mtn_alloc_resource(ctx, sizeof *made, release_plan);
    if (!made)
        return NULL;
    const int threads = fftw_planner_nthreads ? fftw_planner_nthreads() : 1;
    char *wisdom = fftw_export_wisdom_to_string();
    if (wisdom) {
        fftw_forget_wisdom();
        if (threads > 1)
            fftw_plan_with_nthreads(1);
        *made = (mtn_line_plan){estimate(kind, (int)points, forward, from, to), kind, forward};
        if (threads > 1)
            fftw_plan_with_nthreads(threads);
        fftw_forget_wisdom();
        fftw_import_wisdom_from_string(wisdom);
    }
    free(wisdom);
    if (!made->plan)
        mtn_fail(ctx, MTN_FAILED, "FFTW cannot plan a line of %lld points", (long long)points);
    return made;
}

void mtn_line_plan_run(const mtn_line_plan *plan, double *from, double *to) {
    if (plan->kind == MTN_FOURIER)
        fftw_execute_dft(plan->plan, (fftw_complex *)from, (fftw_complex *)to);
    else if (plan->kind != MTN_FOURIER_REAL)
        fftw_execute_r2r(plan->plan, from, to);
    else if (plan->forward)
        fftw_execute_dft_r2c(plan->plan, from, (fftw_complex *)to);
    else
        fftw_execute_dft_c2r(plan->plan, (fftw_complex *)from, to);
}
#else
mtn_line_plan *mtn_line_plan_create(mtn_context *ctx, mtn_series_kind kind, int64_t points,
                                    bool forward) {
    (void)kind, (void)points, (void)forward;
    mtn_fail(ctx, MTN_FAILED,
             "this Muntin was built without FFTW, and so has no transforms; install FFTW 3, and "
             "build Muntin with -DMUNTIN_FFTW=ON");
    return NULL;
}

void mtn_line_plan_run(const mtn_line_plan *plan, double *from, double *to) {
    (void)plan, (void)from, (void)to;
}
#endif
