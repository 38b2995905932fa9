/* Finds out, over the side communicator, why a wait goes on.
 *
 * A probe goes from a waiting rank to the one that it needs, and on from there if that has not yet
 * done its part and waits too. One that comes home proves a deadlock, however slow the ranks or the
 * network are (Chandy, Misra and Haas, 1983). A roll call collects every rank's last call for the
 * report; of several at once, the weightiest and then that of the lowest rank goes on. */
#include "process.h"

#include "hang_probe.h"
#include "options/parse.h"
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Seconds. Alarms are put off by rank, so that few ranks call the roll at once. */
#define PATIENCE 60.0
#define FIRST_PROBE 0.05
#define ALARM_DELAY 0.03
#define SHORTEST_ROLL 0.1
#define LONGEST_ROLL 1.0

enum { PATIENCE_GROWTH = 4 };

typedef struct {
    enum { PROBE, ROLL_CALL, ANSWER } kind;
    int origin;
    int64_t serial; /* of the origin's wait, or of the roll call */
    uint64_t id;    /* a probe's sender needs its receiver to bring this progress to the goal */
    int64_t goal, hops;
    mtn_alarm alarm;
    double patience;
    mtn_last_call note;
} message;

typedef struct mtn_probe_message {
    struct mtn_probe_message *next;
    MPI_Request request;
    message content;
} mtn_probe_message;

typedef struct mtn_roll_call {
    int64_t serial;
    mtn_alarm alarm;
    bool outranked;
    int answers;
    mtn_last_call *all;
} mtn_roll_call;

/* Memory is from malloc, since diagnosis goes on after an error and must not cause one. */
static void post(mtn_job *job, int rank, message content) {
    mtn_probe_message *outgoing = job->watch.open ? malloc(sizeof *outgoing) : NULL;
    if (!outgoing)
        return;
    *outgoing = (mtn_probe_message){.next = job->watch.outbox, .content = content};
    job->watch.outbox = outgoing;
    MPI_Issend(&outgoing->content, sizeof content, MPI_BYTE, rank, MTN_SIDE_WATCH, job->side,
               &outgoing->request);
}

static void drop_delivered(mtn_hang_probe *watch) {
    for (int done = 1; watch->outbox && done;) {
        mtn_probe_message *outgoing = watch->outbox;
        MPI_Test(&outgoing->request, &done, MPI_STATUS_IGNORE);
        if (done) {
            watch->outbox = outgoing->next;
            free(outgoing);
        }
    }
}

void mtn_hang_probe_raise(mtn_job *job, mtn_alarm alarm) {
    if (alarm <= job->watch.alarm)
        return;
    job->watch.alarm = alarm;
    job->watch.alarm_due = mtn_clock() + ALARM_DELAY * log2(2 + job->world.rank);
}

static void send_probe(mtn_job *job, message probe) {
    const mtn_need *need = job->watch.long_wait->need;
    const int awaited = mtn_awaited_rank(need);
    if (awaited < 0 || !mtn_ok(&job->world) || probe.hops++ > job->world.ranks)
        return;
    probe.id = need->id;
    probe.goal = need->goal;
    post(job, awaited, probe);
}

static void hear_probe(mtn_job *job, const message *probe) {
    const mtn_long_wait *long_wait = job->watch.long_wait;
    if (!long_wait || !mtn_ok(&job->world) ||
        !mtn_progress_counter_short_of(job, probe->id, probe->goal))
        return;
    if (probe->origin != job->world.rank)
        send_probe(job, *probe);
    else if (probe->serial == long_wait->serial)
        mtn_hang_probe_raise(job, MTN_DEADLOCK);
}

static void hear_roll_call(mtn_job *job, const message *call) {
    mtn_hang_probe *watch = &job->watch;
    mtn_roll_call *own = watch->roll;
    if (own &&
        (call->alarm > own->alarm || (call->alarm == own->alarm && call->origin < job->world.rank)))
        own->outranked = true;
    if (call->alarm > MTN_LONG_WAIT)
        watch->heard = call->alarm;
    if (watch->alarm == MTN_LONG_WAIT)
        watch->alarm = MTN_NO_ALARM;
    /* A call that is met at the very start of a wait was about an earlier one. */
    if (watch->long_wait && watch->long_wait->waited > FIRST_PROBE)
        watch->long_wait->reported = true;
    if (watch->patience > 0)
        watch->patience = fmax(watch->patience, call->patience);
    const int members = mtn_board_claim(job, call->serial);
    for (int member = 0; member < members; member++)
        post(job, call->origin,
             (message){ANSWER, .serial = call->serial, .note = mtn_board_read(job, member)});
}

static void hear_answer(mtn_job *job, const message *answer) {
    mtn_roll_call *roll = job->watch.roll;
    if (!roll || answer->serial != roll->serial || answer->note.activity == MTN_SILENT)
        return;
    roll->answers += roll->all[answer->note.rank].activity == MTN_SILENT;
    roll->all[answer->note.rank] = answer->note;
}

void mtn_hang_probe_poll(mtn_job *job) {
    static void (*const hear[])(mtn_job *, const message *) = {
        [PROBE] = hear_probe, [ROLL_CALL] = hear_roll_call, [ANSWER] = hear_answer};
    message heard;
    while (mtn_side_receive(job, MTN_SIDE_WATCH, &heard, sizeof heard))
        hear[heard.kind](job, &heard);
    drop_delivered(&job->watch);
}

static void print_report(mtn_job *job, const mtn_roll_call *roll, double seconds) {
    static const char *const headlines[] = {
        [MTN_DEADLOCK] = "ranks wait for each other in different calls",
        [MTN_MISMATCH] = "ranks are in different collective calls, or differ in their arguments"};
    char report[sizeof job->errors.notice.message] = "";
    FILE *text = fmemopen(report, sizeof report - 1, "w");
    if (text) {
        const char *error = mtn_error_message(&job->world);
        fprintf(text, "%.500s%s", error, *error ? "; then " : "");
        if (roll->alarm > MTN_TIMEOUT)
            fprintf(text, "%s.", headlines[roll->alarm]);
        else
            fprintf(text, "%swaiting %g s.", roll->alarm == MTN_TIMEOUT ? "gave up after " : "",
                    seconds);
        if (roll->all)
            mtn_print_last_calls(text, roll->all, job->world.ranks);
        fclose(text);
    }
    if (roll->alarm > MTN_LONG_WAIT)
        mtn_abort(&job->world, "%s", report);
    fprintf(stderr, "%s: %s\n", job->options.program, report);
}

static void call_the_roll(mtn_job *job, int awaited) {
    mtn_hang_probe *watch = &job->watch;
    const int rank = job->world.rank, ranks = job->world.ranks;
    const double seconds = watch->alarm == MTN_TIMEOUT ? watch->timeout : watch->patience;
    mtn_roll_call roll = {++watch->rolls * ranks + rank, watch->alarm,
                          .all = calloc((size_t)ranks, sizeof *roll.all)};
    const message call = {ROLL_CALL, rank, roll.serial, .alarm = roll.alarm,
                          .patience = PATIENCE_GROWTH * watch->patience};
    watch->alarm = MTN_NO_ALARM;
    watch->roll = &roll;
    for (int other = 0; roll.all && other < ranks; other++)
        post(job, other, call);
    const double start = mtn_clock();
    while (!roll.outranked &&
           mtn_clock() - start < (roll.answers == ranks ? SHORTEST_ROLL : LONGEST_ROLL)) {
        mtn_board_note_wait(job, true, awaited);
        mtn_hang_probe_poll(job);
        usleep(200);
    }
    watch->roll = NULL;
    if (!roll.outranked)
        print_report(job, &roll, seconds);
    free(roll.all);
}

void mtn_hang_probe_look(mtn_job *job) {
    mtn_hang_probe *watch = &job->watch;
    mtn_long_wait *long_wait = watch->long_wait;
    if (!watch->open)
        return;
    const int awaited = mtn_awaited_rank(long_wait->need);
    mtn_board_note_wait(job, true, awaited);
    if (long_wait->waited > fmax(long_wait->next_probe, FIRST_PROBE)) {
        long_wait->next_probe = 1.5 * long_wait->waited;
        send_probe(job, (message){PROBE, job->world.rank, .serial = long_wait->serial});
    }
    if (watch->timeout > 0 && long_wait->waited > watch->timeout)
        mtn_hang_probe_raise(job, MTN_TIMEOUT);
    else if (watch->patience > 0 && long_wait->waited > watch->patience && !long_wait->reported)
        mtn_hang_probe_raise(job, MTN_LONG_WAIT);
    if (watch->alarm && !watch->heard && mtn_clock() > watch->alarm_due) {
        long_wait->reported = true;
        call_the_roll(job, awaited);
    }
}

void mtn_hang_probe_start(mtn_job *job) {
    if (job->owns_mpi && !job->alone)
        mtn_exit_guard_start(job);
    if (job->world.ranks == 1)
        return;
    mtn_board_open(job);
    job->watch.open = true;
}

static double read_seconds(mtn_context *ctx, const char *name, double fallback, const char *help) {
    const double seconds = mtn_option_real(ctx, name, fallback, help);
    if (seconds < 0)
        mtn_option_refuse(ctx, name, "must not be negative");
    return seconds;
}

void mtn_hang_probe_read_options(mtn_context *ctx) {
    const char *text = getenv("MUNTIN_WAIT_REPORT");
    double patience = PATIENCE;
    if (text && *text && (!mtn_parse_real(text, &patience) || patience < 0))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "MUNTIN_WAIT_REPORT is \"%.200s\"; give seconds, or 0 for never", text);
    ctx->job->watch.patience = read_seconds(ctx, "wait-report", patience,
                                            "say who waits for whom after this many seconds");
    ctx->job->watch.timeout =
        read_seconds(ctx, "timeout", 0, "give up on a wait of this many seconds; never by default");
}

static bool all_delivered(void *subject) {
    mtn_job *job = subject;
    mtn_hang_probe_poll(job);
    return !job->watch.outbox;
}

/* The sends are synchronous, so none is under way once every rank has seen its own end. */
void mtn_hang_probe_stop(mtn_job *job) {
    mtn_exit_guard_stop(job);
    if (!job->watch.open)
        return;
    job->watch.open = false;
    mtn_wait_until_regardless(job, all_delivered, job);
    MPI_Request request;
    MPI_Ibarrier(job->side, &request);
    mtn_wait_regardless(job, 1, &request);
    mtn_board_close(job);
}
