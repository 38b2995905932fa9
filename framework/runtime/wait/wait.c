/* The one loop through which the library waits. */
#include "process.h"

#include "hang_probe.h"
#include <sched.h>
#include <unistd.h>

enum { POLLS_BETWEEN_LOOKS = 32 };

/* Seconds after which a wait gives its core to whoever else wants it, and then sleeps. */
#define YIELD_AFTER 50e-6
#define SLEEP_AFTER 5e-3

/* A yield that lasts this long shows that another program wants the core. Yielding on would still
 * take its share from that program, so for a while even short waits sleep. */
#define LONG_YIELD 2e-3
#define CONTENDED_FOR 0.1

/* Over TCP each poll is a system call anyway, and nodes may be containers that share their cores.
 */
static void give_way(mtn_job *job, double waited) {
    if (!job->oversubscribed && !job->over_tcp && waited <= YIELD_AFTER)
        return;
    const double before = mtn_clock();
    if ((job->oversubscribed && waited > SLEEP_AFTER) ||
        (before < job->contended_until && waited > YIELD_AFTER)) {
        usleep(100);
        return;
    }
    sched_yield();
    const double after = mtn_clock();
    if (after - before > LONG_YIELD && !job->oversubscribed)
        job->contended_until = after + CONTENDED_FOR;
}

static void end_long_wait(mtn_job *job, mtn_long_wait *outer) {
    mtn_hang_probe *watch = &job->watch;
    watch->long_wait = outer;
    if (watch->alarm <= MTN_TIMEOUT || !mtn_ok(&job->world))
        watch->alarm = MTN_NO_ALARM;
    mtn_board_note_wait(job, false, -1);
}

static bool wait_loop(mtn_job *job, bool (*done)(void *), void *subject, const mtn_need *need,
                      bool ended_by_errors) {
    if (done(subject))
        return true;
    const double start = mtn_clock();
    mtn_long_wait long_wait = {.need = need}, *const outer = job->watch.long_wait;
    bool finished = false;
    for (int64_t polls = 1; !finished; polls++) {
        if (polls % POLLS_BETWEEN_LOOKS == 0)
            long_wait.waited = mtn_clock() - start;
        if (polls % POLLS_BETWEEN_LOOKS == 0 && long_wait.waited > YIELD_AFTER) {
            if (!long_wait.serial)
                long_wait.serial = ++job->watch.long_waits;
            job->watch.long_wait = &long_wait;
            mtn_hang_probe_look(job);
            mtn_errors_poll(job);
            if (ended_by_errors && !mtn_ok(&job->world))
                break;
        }
        give_way(job, long_wait.waited);
        if (job->collectives)
            job->advance_collectives(job);
        finished = done(subject);
    }
    if (long_wait.serial)
        end_long_wait(job, outer);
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
    return mtn_ok(ctx) && wait_loop(ctx->job, done, subject, NULL, true) && mtn_ok(ctx);
}

bool mtn_wait_for(const mtn_need *need, bool (*done)(void *subject)) {
    const mtn_context *ctx = need->ctx;
    return mtn_ok(ctx) && wait_loop(ctx->job, done, need->subject, need, true) && mtn_ok(ctx);
}

bool mtn_wait_requests(mtn_context *ctx, int count, MPI_Request *requests) {
    return mtn_wait_until(ctx, requests_done, &(request_list){count, requests});
}

void mtn_wait_until_regardless(mtn_job *job, bool (*done)(void *subject), void *subject) {
    wait_loop(job, done, subject, NULL, false);
}

void mtn_wait_regardless(mtn_job *job, int count, MPI_Request *requests) {
    wait_loop(job, requests_done, &(request_list){count, requests}, NULL, false);
}
