/* Latches the first error, spreads it to the other ranks, and settles on one message for all.
 *
 * A rank that learns of an error tells the ranks 1, 2, 4, ... after it, once. News therefore needs
 * log p hops, and every rank knows how many notices it has to receive before the end. */
#include "process.h"

#include "signals/temporaries.h"
#include "wait/hang_probe.h"
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int listener_count(const mtn_job *job) {
    int count = 0;
    while (INT64_C(1) << count < job->world.ranks)
        count++;
    return count;
}

static void announce(mtn_job *job, const mtn_notice *notice) {
    mtn_errors *errors = &job->errors;
    if (errors->announced || job->side == MPI_COMM_NULL)
        return;
    errors->announced = errors->ever_announced = true;
    errors->sent = *notice;
    for (int k = 0; k < listener_count(job); k++) {
        const int listener = (int)((job->world.rank + (INT64_C(1) << k)) % job->world.ranks);
        MPI_Isend(&errors->sent, sizeof errors->sent, MPI_BYTE, listener, MTN_SIDE_NOTICE,
                  job->side, &errors->announcements[k]);
    }
}

static void latch(mtn_job *job, const mtn_notice *notice, bool raised_here) {
    pthread_mutex_lock(&job->lock);
    if (!job->errors.latched) {
        job->errors.notice = *notice;
        job->errors.raised_here = raised_here;
        job->errors.latched = true;
    }
    pthread_mutex_unlock(&job->lock);
}

/* Every rank of a program sees its --help, but the other programs of a launch must be told. */
static void announce_if_failed(mtn_job *job) {
    const mtn_errors *errors = &job->errors;
    if (!errors->latched || !pthread_equal(pthread_self(), job->main_thread))
        return;
    if (errors->notice.status != MTN_DONE || job->teams)
        announce(job, &errors->notice);
    if (!errors->voting)
        mtn_teams_veto(job);
}

void mtn_errors_muffle(mtn_context *ctx) {
    ctx->job->errors.muffled = true;
}

bool mtn_errors_unmuffle(mtn_context *ctx) {
    const bool failed = ctx->job->errors.muffled_failure;
    ctx->job->errors.muffled = ctx->job->errors.muffled_failure = false;
    return failed;
}

void mtn_fail(mtn_context *ctx, mtn_status status, const char *format, ...) {
    if (!mtn_ok(ctx))
        return;
    if (ctx->job->errors.muffled) {
        ctx->job->errors.muffled_failure = true;
        return;
    }
    mtn_notice notice = {.status = status == MTN_DONE ? MTN_FAILED : (int)status,
                         .agreements = ctx->job->errors.agreements};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice.message, sizeof notice.message, format, arguments);
    va_end(arguments);
    /* Users' text must not break the line or steer the terminal. */
    for (char *letter = notice.message; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    latch(ctx->job, &notice, true);
    announce_if_failed(ctx->job);
}

/* The process's jobs, for a kernel that cannot name its own. Nearly always there is one. */
static mtn_job *live_jobs;
static pthread_mutex_t live_jobs_lock = PTHREAD_MUTEX_INITIALIZER;

void mtn_errors_enlist(mtn_job *job) {
    pthread_mutex_lock(&live_jobs_lock);
    job->next_live = live_jobs;
    live_jobs = job;
    pthread_mutex_unlock(&live_jobs_lock);
}

void mtn_errors_delist(mtn_job *job) {
    pthread_mutex_lock(&live_jobs_lock);
    mtn_job **link = &live_jobs;
    while (*link != job)
        link = &(*link)->next_live;
    *link = job->next_live;
    pthread_mutex_unlock(&live_jobs_lock);
}

void mtn_kernel_fail(const char *text) {
    pthread_mutex_lock(&live_jobs_lock);
    bool any_in_a_call = false;
    for (const mtn_job *job = live_jobs; job; job = job->next_live)
        any_in_a_call |= job->call != NULL;
    for (mtn_job *job = live_jobs; job; job = job->next_live)
        if (job->call || !any_in_a_call)
            mtn_fail_text(&job->world, MTN_FAILED, text && *text ? text : "a kernel failed");
    pthread_mutex_unlock(&live_jobs_lock);
}

/* Ends the work with status 0, as every rank does for --help. */
void mtn_errors_stop(mtn_job *job) {
    job->errors.lasting = true;
    latch(job, &(mtn_notice){.status = MTN_DONE}, true);
}

bool mtn_ok(const mtn_context *ctx) {
    return ctx && !atomic_load_explicit(&ctx->job->errors.latched, memory_order_acquire) &&
           !ctx->job->errors.muffled_failure;
}

const char *mtn_error_message(const mtn_context *ctx) {
    return !ctx ? "out of memory" : mtn_ok(ctx) ? "" : ctx->job->errors.notice.message;
}

void mtn_count_open_messages(mtn_context *ctx, int64_t change) {
    ctx->job->errors.open_messages += change;
}

void mtn_count_open_streams(mtn_context *ctx, int change) {
    ctx->job->open_streams += change;
    mtn_count_open_messages(ctx, change);
}

/* Only the main thread receives, so the message that was probed is the one that comes. */
bool mtn_side_receive(mtn_job *job, int tag, void *message, int size) {
    int arrived = 0;
    MPI_Status status;
    if (job->side != MPI_COMM_NULL)
        MPI_Iprobe(MPI_ANY_SOURCE, tag, job->side, &arrived, &status);
    if (arrived)
        MPI_Recv(message, size, MPI_BYTE, status.MPI_SOURCE, tag, job->side, MPI_STATUS_IGNORE);
    return arrived;
}

void mtn_errors_poll(mtn_job *job) {
    mtn_errors *errors = &job->errors;
    mtn_notice notice;
    mtn_hang_probe_poll(job);
    if (mtn_side_receive(job, MTN_SIDE_NOTICE, &notice, sizeof notice)) {
        if (errors->notices_received++ == 0 || notice.agreements < errors->heard.agreements)
            errors->heard = notice;
    }
    /* An error from beyond the agreement under way waits for its end, which is then sure to come.
     * Otherwise some ranks would pass the agreement and others not. */
    if (errors->notices_received > 0 && errors->voting)
        announce(job, &errors->heard);
    else if (errors->notices_received > 0 && errors->heard.agreements <= errors->agreements)
        latch(job, &errors->heard, false);
    announce_if_failed(job);
}

static void reduce_aside(mtn_job *job, int64_t *values, int count, MPI_Op op) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, op, job->side, &request);
    mtn_wait_regardless(job, 1, &request);
}

static bool all_notices_came(void *subject) {
    mtn_job *job = subject;
    mtn_errors_poll(job);
    return job->errors.notices_received == listener_count(job);
}

static void collect_notices(mtn_job *job) {
    announce(job, &job->errors.notice);
    mtn_wait_regardless(job, listener_count(job), job->errors.announcements);
    mtn_wait_until_regardless(job, all_notices_came, job);
}

static void share_notice(mtn_job *job, int root, bool all_raised) {
    mtn_notice *notice = &job->errors.notice;
    const size_t length = strlen(notice->message);
    if (root == job->world.rank && !all_raised && notice->status == MTN_FAILED)
        snprintf(notice->message + length, sizeof notice->message - length, " (on rank %d)", root);
    MPI_Request request;
    job->errors.speaker = mtn_is_team(job->program) ? root : 0; /* under its program's name */
    job->errors.latched = true;
    MPI_Ibcast(notice, sizeof *notice, MPI_BYTE, root, job->side, &request);
    mtn_wait_regardless(job, 1, &request);
}

typedef enum { NO_ERROR, CLEARABLE_ERROR, FINAL_ERROR } verdict;

/* Gives every rank the error of the lowest rank that raised one. Only the verdict is the same on
 * all ranks: mtn_ok may already tell of a new error from a rank that has gone ahead. */
static verdict settle(mtn_job *job, bool to_clear) {
    mtn_errors *errors = &job->errors;
    if (errors->settled_for_good)
        return FINAL_ERROR;
    if (job->alone)
        return errors->latched ? FINAL_ERROR : NO_ERROR;
    mtn_step_as(&job->world, __func__); /* finds a rank that has come here too early */
    announce_if_failed(job);
    const bool raised = errors->latched && errors->raised_here;
    enum { FIRST, ALL_RAISED, NONE_ANNOUNCED, ALL_CLEAR, ALL_FINISH, ALL_MENDABLE, FACTS };
    int64_t least[FACTS] = {
        [FIRST] = raised ? job->world.rank : INT_MAX,
        [ALL_RAISED] = raised,
        [NONE_ANNOUNCED] = !errors->announced,
        [ALL_CLEAR] = to_clear,
        [ALL_FINISH] = !to_clear,
        [ALL_MENDABLE] = !errors->lasting && (!raised || errors->notice.status == MTN_BAD_INPUT),
    };
    reduce_aside(job, least, FACTS, MPI_MIN);
    if (!least[NONE_ANNOUNCED])
        collect_notices(job);
    if (least[FIRST] == INT_MAX && (least[ALL_CLEAR] || least[ALL_FINISH]))
        return NO_ERROR;
    errors->announced = true; /* a notice sent from here on would never be received */
    if (least[FIRST] != INT_MAX)
        share_notice(job, (int)least[FIRST], least[ALL_RAISED]);
    else
        latch(job, &(mtn_notice){MTN_FAILED, "only some ranks called mtn_error_clear", 0}, true);
    mtn_teams_settle(job);
    int64_t open_messages = errors->open_messages;
    reduce_aside(job, &open_messages, 1, MPI_SUM);
    errors->settled_for_good = !least[ALL_CLEAR] || !least[ALL_MENDABLE] || open_messages != 0;
    return errors->settled_for_good ? FINAL_ERROR : CLEARABLE_ERROR;
}

bool mtn_error_clear(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    if (mtn_is_team(ctx) && ctx->ranks < ctx->job->world.ranks)
        return mtn_agree(ctx); /* an error is the whole job's, so part of it cannot forget one */
    const verdict found = ctx ? settle(ctx->job, true) : FINAL_ERROR;
    if (found != CLEARABLE_ERROR)
        return found == NO_ERROR;
    mtn_job *job = ctx->job;
    job->errors = (mtn_errors){.ever_announced = true, .open_messages = job->errors.open_messages};
    mtn_teams_renew(job);
    mtn_context_renew(&job->world, job->side);
    return true;
}

bool mtn_errors_settle(mtn_job *job) {
    return settle(job, false) == NO_ERROR;
}

int mtn_errors_print(mtn_job *job) {
    const mtn_errors *errors = &job->errors;
    if (!errors->latched || job->options.help || job->options.version)
        return MTN_DONE;
    if (errors->printed_elsewhere)
        sleep(1); /* a launcher may kill the process that prints as soon as this one ends */
    else if (job->world.rank == errors->speaker && errors->notice.status != MTN_DONE)
        fprintf(stderr, "%s: %s\n", job->options.program, errors->notice.message);
    return errors->notice.status;
}

static void print_line(const mtn_context *ctx, const char *kind, const char *format,
                       va_list arguments) {
    mtn_notice line;
    vsnprintf(line.message, sizeof line.message, format, arguments);
    fprintf(stderr, "%s: %s%s\n", ctx->job->options.program, kind, line.message);
}

void mtn_note(const mtn_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (mtn_ok(ctx) && ctx->rank == 0 && !ctx->job->options.quiet)
        print_line(ctx, "", format, arguments);
    va_end(arguments);
}

void mtn_warn(const mtn_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (mtn_ok(ctx) && ctx->rank == 0 && !ctx->job->options.help && !ctx->job->options.version)
        print_line(ctx, "warning: ", format, arguments);
    va_end(arguments);
}

void mtn_abort(const mtn_context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(ctx, "", format, arguments);
    va_end(arguments);
    mtn_temporaries_remove();
    usleep(100000); /* lets the launcher pass the message on before it kills the job */
    if (!ctx->job->alone)
        MPI_Abort(MPI_COMM_WORLD, MTN_FAILED);
    _Exit(MTN_FAILED);
}
