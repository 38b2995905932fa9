/* Chooses the steps and the items at which a loop is checked, and judges each item. */
#include "stage.h"

#include "exchange/check_exchange.h"
#include "hash.h"
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

/* A rank with few items has them all checked, as far as the time allows. */
enum { FEW_ITEMS = 1024, SAMPLE = 64, LEAST_SAMPLE = 16, SMALL_ARRAY = 1 << 12 };
static const double SECONDS_FOR_FEW = 2e-3, SECONDS_FOR_SAMPLE = 3e-4, LONGEST_CHECK = 1e-2;

enum { NOISY_TRIALS = 16, MOST_FALSE_ALARMS = 4 };
enum { FIRST_CONTROLS = 6, ALARMS_FOR_PROOF = 20, MOST_CONTROLS = 4096 };

static const mtn_disguise PLAIN = {MTN_HIDE_NONE, MTN_NO_SLOT, 0};
static const mtn_disguise HIDDEN = {MTN_HIDE_ALL, MTN_NO_SLOT, 0};

typedef struct {
    mtn_stage stage;
    mtn_kernel_record *record;
    uint8_t *left; /* by slot, for a kernel that runs once: the chosen items that are not done */
    int alarms, false_alarms;
    int64_t alarming_item;
} examination;

static int64_t after_gap(const mtn_context *ctx, int64_t count) {
    return mtn_checking(ctx) ? count + 1 + count / 4 : 4 * count + 1;
}

static mtn_layout *home_of(const mtn_loop *loop) {
    return loop->layout ? loop->layout : (mtn_layout *)loop->kind->watch->layout(loop, 0);
}

/* A program may make the same loop again and again, as the short forms do. */
static mtn_kernel_record *record_of(const mtn_loop *loop) {
    mtn_layout *layout = home_of(loop);
    uint64_t uses = 0;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        uses =
            mtn_hash(use->field->name, strlen(use->field->name),
                     uses + use->read + 2 * use->with_halo + 4 * use->written + 8 * !!use->partner);
    mtn_kernel_record *records = (mtn_kernel_record *)(void *)layout->kernels.bytes;
    for (int64_t k = 0; k < layout->kernels.size / (int64_t)sizeof *records; k++)
        if (records[k].kernel == loop->kernel && records[k].uses == uses)
            return &records[k];
    mtn_kernel_record *added = mtn_array_add(loop->ctx, &layout->kernels, sizeof *added);
    if (added)
        *added = (mtn_kernel_record){loop->kernel, .uses = uses};
    return added;
}

bool mtn_loop_check_due(mtn_loop *loop) {
    if (!loop->checked || loop->runs < loop->next_check)
        return false;
    loop->next_check = after_gap(loop->ctx, loop->runs);
    if (!home_of(loop))
        return false; /* a grid without fields */
    mtn_kernel_record *record = loop->runs == 0 ? record_of(loop) : NULL;
    if (!record || mtn_checking(loop->ctx))
        return mtn_ok(loop->ctx);
    const int64_t earlier = record->loops++;
    if (earlier < record->next_check)
        return false;
    record->next_check = after_gap(loop->ctx, earlier);
    return true;
}

static mtn_kernel_run rehearse(mtn_stage *stage, mtn_disguise disguise) {
    const mtn_kernel_run trial = mtn_stage_run(stage, disguise);
    mtn_stage_undo(stage);
    return trial;
}

/* A kernel that may run again is refused only once a result is seen to depend on a hidden value. If
 * it uses one to no effect, as a limiter does on uniform data, other data are tried. */
static void judge_repeatable(examination *job) {
    mtn_stage *stage = &job->stage;
    const mtn_kernel_run plain = rehearse(stage, PLAIN);
    if (plain.failed)
        return; /* the sweep lets it say why */
    const mtn_kernel_run hidden = rehearse(stage, HIDDEN);
    if (hidden.hash != plain.hash)
        mtn_blame_read(stage, 0);
    if (!hidden.invalid || (job->false_alarms >= MOST_FALSE_ALARMS && plain.invalid))
        return;
    job->false_alarms++;
    for (uint64_t trial = 1; trial <= NOISY_TRIALS && mtn_ok(stage->ctx); trial++) {
        const uint64_t noise = trial <= 2 ? 2 * trial + 1 : 2 * trial;
        if (rehearse(stage, (mtn_disguise){MTN_HIDE_NONE, MTN_NO_SLOT, noise}).hash !=
            rehearse(stage, (mtn_disguise){MTN_HIDE_ALL, MTN_NO_SLOT, noise}).hash)
            mtn_blame_read(stage, noise);
    }
}

/* The first items are controls, with nothing hidden, and show whether the kernel raises the invalid
 * flag by itself. From the first alarm on, so is every other item, by lot. */
static bool is_control(const examination *job, int64_t turn) {
    if (job->record->raises_invalid)
        return false;
    return job->alarms > 0 ? mtn_hash_word((uint64_t)turn) % 2
                           : turn < mtn_min(FIRST_CONTROLS, job->stage.loop->layout->owned / 8);
}

/* This is the item's real run. A hidden value that is only compared leaves no mark, but raises the
 * invalid flag. Where that tells nothing, only ghosts are hidden, so that no result is spoilt
 * unseen. A kernel can be asked again if it has failed, as the job then ends either way, or if it
 * is declared, and so pure. */
static void judge_once(examination *job, int64_t turn) {
    mtn_stage *stage = &job->stage;
    mtn_kernel_record *record = job->record;
    const bool control = (!stage->thorough || job->alarms > 0) && is_control(job, turn);
    stage->ghosts_only = record->raises_invalid && !stage->thorough;
    const mtn_kernel_run trial = mtn_stage_run(stage, control ? PLAIN : HIDDEN);
    if (trial.invalid && (control || mtn_stage_shows_nan(stage))) {
        record->raises_invalid = true;
        job->alarms = 0;
    }
    const bool alarm = trial.invalid && !record->raises_invalid;
    bool guilty = trial.mark >= 0;
    if (trial.failed || (!guilty && alarm && !stage->loop->undeclared)) {
        mtn_stage_undo(stage);
        const mtn_kernel_run plain = mtn_stage_run(stage, PLAIN);
        record->raises_invalid |= plain.invalid;
        guilty = plain.failed != trial.failed || plain.invalid != trial.invalid;
        if (plain.failed) {
            mtn_stage_undo(stage);
            return; /* the sweep lets it say why */
        }
    } else if (!guilty && alarm) {
        job->alarming_item = stage->item;
        guilty = ++job->alarms >= ALARMS_FOR_PROOF;
    }
    if (guilty)
        mtn_blame_read(stage, 0);
    job->left[stage->item] = 0;
    mtn_worker_count_terms(stage->loop, &stage->worker, stage->item, 1);
}

static double seconds_of_work(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Steps of this length visit each of `count` places once, spread evenly at every stage. */
static int64_t golden_stride(int64_t count) {
    for (int64_t stride = (int64_t)(0.618034 * (double)count) + 1;; stride++) {
        int64_t a = stride, b = count;
        for (int64_t rest; b > 0; a = b, b = rest)
            rest = a % b;
        if (a == 1)
            return stride;
    }
}

static bool has_had_enough(const examination *job, int64_t count, int64_t done, double seconds) {
    if (job->stage.thorough || (job->alarms > 0 && done < MOST_CONTROLS))
        return false;
    const bool few = count <= FEW_ITEMS;
    return (!few && done >= SAMPLE) || seconds > LONGEST_CHECK ||
           (done >= LEAST_SAMPLE && seconds > (few ? SECONDS_FOR_FEW : SECONDS_FOR_SAMPLE));
}

/* For reads that land far away, a few items have whole arrays hidden. */
static bool sees_whole(const mtn_stage *stage, int64_t count, int64_t done) {
    return stage->thorough ? done < LEAST_SAMPLE : done == FIRST_CONTROLS && count <= SMALL_ARRAY;
}

static void examine(examination *job) {
    mtn_stage *stage = &job->stage;
    const mtn_loop *loop = stage->loop;
    const struct mtn_watch *watch = stage->watch;
    const uint8_t *chosen = job->left ? job->left : loop->chosen;
    const int64_t count = watch->count        ? watch->count(loop)
                          : loop->layout->ids ? loop->layout->owned
                                              : loop->layout->slots;
    if (count == 0)
        return;
    const int64_t stride = golden_stride(count);
    const bool sampled = !stage->thorough && count > FEW_ITEMS;
    const double start = seconds_of_work();
    int64_t index = (int64_t)(mtn_hash_word((uint64_t)(loop->runs + job->record->loops)) % count);
    for (int64_t turn = 0, done = 0; turn < count && mtn_ok(stage->ctx); turn++) {
        index = (index + stride) % count;
        const int64_t item = watch->pick ? watch->pick(loop, index, sampled ? turn : 0) : index;
        if (chosen && !chosen[item])
            continue;
        mtn_stage_aim(stage, item, sees_whole(stage, count, done));
        if (watch->repeatable)
            judge_repeatable(job);
        else
            judge_once(job, done);
        if (++done % 4 == 0 && has_had_enough(job, count, done, seconds_of_work() - start))
            break;
    }
    if (watch->run_box && !chosen && !loop->mask)
        mtn_check_box_start(stage, count);
}

/* Too few alarms prove nothing. Only this rank knows of them, so mtn_warn would not do. */
static void weigh_alarms(examination *job) {
    mtn_stage *stage = &job->stage;
    if (job->alarms == 0 || !mtn_ok(stage->ctx))
        return;
    fprintf(stderr,
            "%s: warning: %s (%s) made an invalid operation at %s %lld; unless it meant to, it "
            "compares a value that it has not declared, and its result there is wrong\n",
            mtn_program_name(stage->ctx), stage->loop->call,
            mtn_kernel_phrase(stage->loop->kernel).text, stage->watch->item,
            (long long)mtn_layout_id(stage->loop->layout, job->alarming_item));
    job->record->raises_invalid = true;
}

static _Thread_local sigjmp_buf *landing;
static const int FAULTS[] = {SIGSEGV, SIGBUS};
static struct sigaction earlier_actions[2];

/* Another thread's fault comes again, to the earlier handler. */
static void on_fault(int number) {
    if (landing)
        siglongjmp(*landing, 1);
    sigaction(number, &earlier_actions[number == FAULTS[1]], NULL);
}

static void examine_safely(examination *job) {
    sigjmp_buf here;
    fenv_t environment;
    feholdexcept(&environment);
    for (int k = 0; k < 2; k++)
        sigaction(FAULTS[k], &(struct sigaction){.sa_handler = on_fault}, &earlier_actions[k]);
    landing = &here;
    if (sigsetjmp(here, 1) == 0) {
        examine(job);
    } else {
        mtn_errors_unmuffle(job->stage.ctx);
        mtn_blame_fault(&job->stage);
    }
    landing = NULL;
    for (int k = 0; k < 2; k++)
        sigaction(FAULTS[k], &earlier_actions[k], NULL);
    fesetenv(&environment);
}

static uint8_t *list_chosen(const mtn_loop *loop) {
    uint8_t *chosen = mtn_alloc(loop->ctx, loop->layout->slots, 1);
    for (int64_t k = 0; chosen && k < loop->batches.count; k++) {
        const mtn_batch slots = loop->batches.items[k];
        if (loop->chosen)
            memcpy(chosen + slots.first, loop->chosen + slots.first, slots.end - slots.first);
        else
            memset(chosen + slots.first, 1, slots.end - slots.first);
    }
    return chosen;
}

void mtn_loop_check(mtn_loop *loop) {
    /* The check may be the first to write an output, and has only one thread. */
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->written && loop->runs == 0)
            mtn_layout_touch(use->field->layout, mtn_use_array(use, 1), use->field->entry_size);
    MTN_PHASE(loop->ctx, "check");
    examination job = {mtn_stage_open(loop), .record = record_of(loop)};
    if (!job.stage.watch->repeatable)
        job.left = list_chosen(loop);
    if (job.record && mtn_ok(loop->ctx))
        examine_safely(&job);
    weigh_alarms(&job);
    mtn_stage_close(&job.stage);
    if (job.left)
        loop->chosen = loop->left_by_check = job.left;
}
