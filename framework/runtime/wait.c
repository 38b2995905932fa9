/* The one loop through which the library waits, and the names of the calls that wait in it. */
#include "job.h"

#include <sched.h>
#include <unistd.h>

enum { POLLS_BETWEEN_LOOKS = 32 };

/* Seconds after which a wait gives its core to whoever else wants it, and then sleeps. */
#define YIELD_AFTER 50e-6
#define SLEEP_AFTER 5e-3

static void give_way(const mtn_job *job, double waited) {
    if (job->oversubscribed && waited > SLEEP_AFTER)
        usleep(100);
    else if (job->oversubscribed || waited > YIELD_AFTER)
        sched_yield();
}

static void give_up(const mtn_job *job) {
    const char *error = mtn_error_message(&job->world);
    mtn_abort(&job->world, "%s%srank %d gave up after waiting %g s in %s", error,
              *error ? "; then " : "", job->world.rank, job->timeout,
              job->call ? job->call : "a collective call");
}

static bool wait_loop(mtn_job *job, bool (*done)(void *), void *subject, bool ended_by_errors) {
    if (done(subject))
        return true;
    const double start = mtn_clock();
    double waited = 0;
    bool finished = false;
    for (int64_t polls = 1; !finished; polls++) {
        if (polls % POLLS_BETWEEN_LOOKS == 0)
            waited = mtn_clock() - start;
        if (polls % POLLS_BETWEEN_LOOKS == 0 && waited > YIELD_AFTER) {
            mtn_errors_poll(job);
            if (ended_by_errors && !mtn_ok(&job->world))
                break;
            if (job->timeout > 0 && waited > job->timeout)
                give_up(job);
        }
        give_way(job, waited);
        if (job->collectives)
            job->advance_collectives(job);
        finished = done(subject);
    }
    mtn_timers_add_wait(job, start, mtn_clock());
    return finished;
}

typedef struct {
    int count;
    MPI_Request *requests;
} request_list;

/* One at a time, since MPICH aborts in MPI_Testall on a persistent collective. */
static bool requests_done(void *subject) {
    request_list *list = subject;
    for (int done; list->count > 0; list->count--, list->requests++) {
        MPI_Test(list->requests, &done, MPI_STATUS_IGNORE);
        if (!done)
            return false;
    }
    return true;
}

bool mtn_wait_until(mtn_context *ctx, bool (*done)(void *subject), void *subject) {
    return mtn_ok(ctx) && wait_loop(ctx->job, done, subject, true) && mtn_ok(ctx);
}

bool mtn_wait_requests(mtn_context *ctx, int count, MPI_Request *requests) {
    return mtn_wait_until(ctx, requests_done, &(request_list){count, requests});
}

void mtn_wait_until_regardless(mtn_job *job, bool (*done)(void *subject), void *subject) {
    wait_loop(job, done, subject, false);
}

void mtn_wait_regardless(mtn_job *job, int count, MPI_Request *requests) {
    wait_loop(job, requests_done, &(request_list){count, requests}, false);
}

mtn_job *mtn_call_enter(const mtn_context *ctx, const char *name) {
    if (!ctx || ctx->job->call)
        return NULL;
    ctx->job->call = name;
    return ctx->job;
}

void mtn_call_leave(mtn_job *const *outermost) {
    if (*outermost)
        (*outermost)->call = NULL;
}
