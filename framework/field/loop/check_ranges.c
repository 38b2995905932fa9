/* --check for loops over cells and pairs. Their kernels may add to what is there, so none runs
 * twice. Ghosts that it must not read are spoilt, and the slots take turns, so that a change to one
 * whose turn it is not shows a stray write. */
#include "loop.h"

#include "exchange/check_exchange.h"
#include "plan.h"
#include <string.h>

enum { TURNS = 3, SLOTS_AT_ONCE = 256 };

typedef struct {
    mtn_field *field;
    bool read;
    char *ghosts; /* as the loop found them */
    char *before; /* all slots, as the turn found them */
} watched;

typedef struct {
    mtn_loop *loop;
    int count;
    watched *fields;
    uint8_t *rim; /* by slot, whether ghosts are within reach */
    bool at_rim;
    int turn;
} watch;

static bool has_turn(const watch *job, int64_t slot) {
    return slot < job->loop->layout->owned && slot % TURNS == job->turn &&
           job->rim[slot] == job->at_rim;
}

static void run_turn(int64_t first, int64_t end, int thread, void *user) {
    const watch *job = user;
    const mtn_worker *worker = &job->loop->workers[thread];
    mtn_worker_aim(job->loop, worker, 0);
    for (int64_t slot = first; slot < end; slot++)
        if (has_turn(job, slot))
            mtn_loop_run_batch(job->loop, worker, (mtn_batch){slot, slot + 1});
}

static char *entry_of(const mtn_field *field, int64_t slot) {
    return (char *)field->data + (size_t)slot * field->entry_size;
}

static void refuse(const watch *job, const char *deed, const mtn_field *field, const char *place,
                   int64_t slot, const char *cure) {
    const mtn_loop *loop = job->loop;
    mtn_context *ctx = loop->layout->ctx;
    mtn_fail(ctx, MTN_FAILED, "--check: %s (%s) %s field \"%s\" %s %s %lld, in step %lld%s",
             loop->call, mtn_kernel_phrase(loop->kernel).text, deed, field->name, place,
             loop->kind->item, (long long)loop->layout->ids[slot], (long long)ctx->step, cure);
}

static void judge_change(const watch *job, const watched *one, int64_t slot) {
    const mtn_field *field = one->field;
    const int mark = mtn_spoilt_by(field->entry, entry_of(field, slot));
    if (one->read)
        refuse(job, "writes", field, "at", slot,
               ", but reads it at neighbours; write the new values to another field");
    else if (!has_turn(job, slot))
        refuse(job, "writes", field, "outside its range, at", slot,
               "; write only the slots from `first` to `end` - 1, and let each gather what its "
               "neighbours give it");
    else if (mark >= 0 && mark < job->count && job->fields[mark].read)
        refuse(job, "reads", job->fields[mark].field, "beyond the layers of ghosts, from", slot,
               "; ask mtn_mesh_add_faces for more layers, or take two loops");
    else if (mark >= 0 && mark < job->count)
        refuse(job, "reads", job->fields[mark].field, "at a stale ghost, from", slot,
               "; list the field among the loop's `reads`");
}

static void take_turn(watch *job) {
    const mtn_layout *layout = job->loop->layout;
    const watched *const end = job->fields + job->count;
    for (const watched *one = job->fields; one < end; one++)
        memcpy(one->before, one->field->data, (size_t)layout->slots * one->field->entry_size);
    mtn_parallel_for(layout->ctx, layout->owned, SLOTS_AT_ONCE, run_turn, job);
    for (const watched *one = job->fields; one < end; one++) {
        const size_t size = one->field->entry_size;
        for (int64_t slot = 0; slot < layout->slots && mtn_ok(layout->ctx); slot++)
            if (memcmp(one->before + (size_t)slot * size, entry_of(one->field, slot), size) != 0)
                judge_change(job, one, slot);
    }
}

/* Ghosts that equal their owners may be read, whoever made them so. */
static void watch_field(const mtn_loop *loop, mtn_field *field, int mark, watched *one) {
    const mtn_layout *layout = loop->layout;
    const size_t size = field->entry_size;
    *one = (watched){field, false,
                     mtn_duplicate(layout->ctx, entry_of(field, layout->owned),
                                   layout->slots - layout->owned, size),
                     mtn_duplicate(layout->ctx, field->data, layout->slots, size)};
    for (int k = 0; k < loop->use_count; k++)
        one->read |= loop->uses[k].field == field && loop->uses[k].with_halo;
    if (one->read || !mtn_ok(layout->ctx))
        return;
    mtn_plan_copy(layout->plan, size, field->data, one->before);
    for (int64_t slot = layout->owned; slot < layout->slots; slot++)
        if (memcmp(one->before + (size_t)slot * size, entry_of(field, slot), size) != 0)
            mtn_spoil(field->entry, entry_of(field, slot), mark);
}

static void restore_ghosts(const watched *one) {
    const mtn_layout *layout = one->field->layout;
    if (one->ghosts)
        memcpy(entry_of(one->field, layout->owned), one->ghosts,
               (size_t)(layout->slots - layout->owned) * one->field->entry_size);
}

/* Without --check, the interior is done while the ghosts that are read still travel. */
static void take_turns(watch *job, bool at_rim) {
    const mtn_layout *layout = job->loop->layout;
    for (int k = 0; k < job->count; k++) {
        const watched *one = &job->fields[k];
        if (one->read && at_rim)
            restore_ghosts(one);
        for (int64_t slot = layout->owned; one->read && !at_rim && slot < layout->slots; slot++)
            mtn_spoil(one->field->entry, entry_of(one->field, slot), k);
    }
    job->at_rim = at_rim;
    for (job->turn = 0; job->turn < TURNS && mtn_ok(layout->ctx); job->turn++)
        take_turn(job);
}

void mtn_check_ranges(mtn_loop *loop) {
    mtn_context *ctx = loop->ctx;
    mtn_loop_end_exchanges(loop);
    mtn_layout_plan(loop->layout);
    int64_t fields = 0;
    for (const mtn_field *field = loop->layout->fields; field; field = field->next)
        fields++;
    watch job = {loop, .fields = mtn_alloc(ctx, fields, sizeof(watched)),
                 .rim = mtn_alloc(ctx, loop->layout->owned, 1)};
    for (int64_t k = loop->batches.interior; job.rim && k < loop->batches.count; k++) {
        const mtn_batch batch = loop->batches.items[k];
        memset(job.rim + batch.first, 1, (size_t)(batch.end - batch.first));
    }
    for (mtn_field *field = loop->layout->fields; field && job.fields; field = field->next) {
        watch_field(loop, field, job.count, &job.fields[job.count]);
        job.count++;
    }
    take_turns(&job, false);
    take_turns(&job, true);
    for (int k = 0; k < job.count; k++) {
        restore_ghosts(&job.fields[k]);
        mtn_free(ctx, job.fields[k].ghosts);
        mtn_free(ctx, job.fields[k].before);
    }
    mtn_free(ctx, job.fields);
    mtn_free(ctx, job.rim);
}
