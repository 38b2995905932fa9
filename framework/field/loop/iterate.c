/* Takes a loop's steps on any container: fetches the stale halos, has the kernel run while they
 * travel, marks what it wrote, and reduces its terms. */
#include "loop.h"

#include "check/watch.h"
#include "plan.h"
#include <string.h>

/* Each list of arrays ends in nulls, so that a kernel which takes one too many gets no other's. */
enum { SPARE_PLACES = 8 };

/* A worker's terms and its lists of arrays are one block. */
static void make_workers(mtn_loop *loop) {
    mtn_context *ctx = loop->ctx;
    const int64_t reductions = loop->reduction_count, uses = loop->use_count + SPARE_PLACES;
    const int64_t terms = reductions * MTN_TERMS_AT_ONCE;
    loop->workers = mtn_alloc(ctx, ctx->threads, sizeof *loop->workers);
    loop->exchanges = mtn_alloc(ctx, uses, sizeof(mtn_exchange *));
    loop->tallies = reductions ? mtn_tallies_create(ctx, (int)reductions, MTN_SUM) : NULL;
    for (int thread = 0; thread < ctx->threads; thread++) {
        double *room = mtn_alloc(ctx, terms + reductions + SPARE_PLACES + 2 * uses, sizeof(double));
        if (!room)
            return;
        double **lists = (double **)(room + terms);
        loop->workers[thread] = (mtn_worker){.thread = thread,
                                             .in = (const double **)lists,
                                             .out = lists + uses,
                                             .terms = lists + 2 * uses,
                                             .room = room};
        for (int k = 0; k < reductions; k++)
            mtn_tallies_of(loop->tallies, thread)[k] = (mtn_tally)MTN_TALLY(loop->ops[k]);
    }
}

static void get_ready(mtn_loop *loop) {
    if (loop->kind->prepare)
        loop->kind->prepare(loop);
    const int64_t generation = loop->layout ? loop->layout->generation : 0;
    if ((loop->workers && loop->generation == generation) || !mtn_ok(loop->ctx))
        return;
    loop->generation = generation;
    loop->time_block = 1;
    loop->kind->study(loop);
    if (!loop->workers)
        make_workers(loop);
}

/* Outside a subset, the second array must come to hold the old values. */
static void give_second_arrays(const mtn_loop *loop) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        mtn_field *field = use->field;
        if (use->two_arrays && !field->spare)
            field->spare = mtn_field_new_array(field);
        if (use->two_arrays && loop->mask && field->spare)
            memcpy(field->spare, field->data, (size_t)field->layout->slots * field->entry_size);
    }
}

static bool wants_halo(const mtn_use *use, mtn_halo_depth depth) {
    return use->with_halo || (use->read && depth == MTN_HALO_FOR_A_BLOCK);
}

/* The plan by which a field's halo is to come, or NULL if that is fresh or not wanted. */
static mtn_plan *stale_plan(const mtn_loop *loop, const mtn_use *use, mtn_halo_depth depth) {
    if (!wants_halo(use, depth) || use->field->fresh_halo >= depth)
        return NULL;
    return loop->kind->plan ? loop->kind->plan(use->field, depth)
                            : mtn_layout_plan(use->field->layout);
}

/* The stale fields that have one plan share one message. */
static void begin_exchanges(mtn_loop *loop, mtn_halo_depth depth) {
    const int uses = loop->use_count;
    mtn_entry entries[uses + 1];
    void *arrays[uses + 1];
    for (const mtn_use *use = loop->uses; use < loop->uses + uses && !loop->undeclared; use++)
        if (!use->vouched && wants_halo(use, depth))
            mtn_field_rely_on_halo(use->field, loop->step);
    for (int leader = 0; leader < uses; leader++) {
        mtn_plan *plan = stale_plan(loop, &loop->uses[leader], depth);
        int count = 0;
        for (const mtn_use *use = loop->uses + leader; plan && use < loop->uses + uses; use++) {
            if (stale_plan(loop, use, depth) != plan)
                continue;
            mtn_field_fetched(use->field, plan, depth);
            entries[count] = use->field->entry;
            arrays[count++] = use->field->data;
        }
        if (count == 0)
            continue;
        mtn_exchange *halo = mtn_plan_exchange(plan, count, entries);
        mtn_exchange_begin(halo, arrays);
        loop->exchanges[loop->exchange_count++] = halo;
        if (depth == MTN_HALO_FOR_A_BLOCK)
            mtn_exchange_wait_until_packed(halo); /* the second step overwrites what is sent */
    }
}

/* A copy of the subset, if the loop has one and rotates, since a kernel may change its own mask. */
static uint8_t *subset_to_rotate(const mtn_loop *loop) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->partner && loop->chosen)
            return mtn_duplicate(loop->ctx, loop->chosen, use->field->layout->slots, 1);
    return NULL;
}

/* Two time levels swap arrays. Outside a subset they swap values too, and so keep them. */
static void rotate(mtn_field *field, mtn_field *old, const uint8_t *subset) {
    char *newest = old->data, *older = field->data;
    field->data = newest;
    old->data = older;
    if (!subset)
        return;
    const int64_t slots = field->layout->slots, size = (int64_t)field->entry_size;
    for (int64_t first = 0, end; first < slots; first = end + 1) {
        for (end = first; end < slots && !subset[end];)
            end++;
        for (int64_t at = first * size; at < end * size; at++) {
            const char kept = older[at];
            older[at] = newest[at];
            newest[at] = kept;
        }
    }
}

static void note_writes(const mtn_loop *loop, int steps, const uint8_t *subset) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        mtn_field *field = use->field;
        if (mtn_use_changes(use))
            mtn_field_changed(field);
        else if (field->touched && !field->sealed && !loop->undeclared)
            mtn_field_seal(field);
        if (use->two_arrays && steps % 2 == 1) {
            void *newest = field->spare;
            field->spare = field->data;
            field->data = newest;
        }
        if (use->partner && use->written && steps % 2 == 1)
            rotate(field, use->partner, subset);
        if (mtn_use_changes(use) && loop->layout && field->layout->type->hold_sides)
            field->layout->type->hold_sides(field);
    }
}

static void note_accesses(const mtn_loop *loop) {
    mtn_field_note(loop->mask, MTN_READ);
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        mtn_field_note(use->field, use->read ? MTN_READ
                                   : use->written && !loop->mask && !loop->members
                                       ? MTN_OVERWRITTEN
                                       : MTN_PERHAPS_READ);
}

/* Takes some of the steps that are left, and returns how many. Only the last step is reduced, and
 * it goes alone, so that no point is counted twice. */
static int take_steps(mtn_loop *loop, int64_t left) {
    const mtn_loop_kind *kind = loop->kind;
    get_ready(loop);
    give_second_arrays(loop);
    if (!mtn_ok(loop->ctx))
        return 0;
    loop->reducing = loop->reduction_count > 0 && left == 1;
    const int64_t blocked = mtn_max(left - (loop->reduction_count > 0), 1);
    const int64_t sweeps = (blocked - 1) / loop->time_block + 1;
    int steps = (int)((blocked - 1) / sweeps + 1);
    const bool check = mtn_loop_check_due(loop);
    if (mtn_checking(loop->ctx) && loop->checked)
        steps = (int)mtn_min(steps, loop->next_check - loop->runs);
    begin_exchanges(loop, steps > 1 ? MTN_HALO_FOR_A_BLOCK : MTN_HALO_FOR_A_STEP);
    loop->chosen = loop->members ? loop->members : loop->mask ? loop->mask->data : NULL;
    MTN_SCRATCH uint8_t *subset = subset_to_rotate(loop);
    if (check) {
        mtn_loop_end_exchanges(loop);
        mtn_loop_check(loop);
    }
    if (mtn_ok(loop->ctx) && kind->sweep)
        kind->sweep(loop, steps);
    else if (mtn_ok(loop->ctx))
        mtn_loop_sweep_batches(loop, mtn_loop_run_batch);
    mtn_free(loop->ctx, loop->left_by_check);
    loop->left_by_check = NULL;
    if (mtn_ok(loop->ctx))
        note_writes(loop, steps, subset);
    loop->step += steps;
    loop->runs += steps;
    if (loop->reducing)
        mtn_tallies_reduce(loop->tallies, loop->results);
    return steps;
}

void mtn_loop_iterate(mtn_loop *loop, int64_t steps) {
    if (!loop || !mtn_ok(loop->ctx))
        return;
    mtn_context *ctx = loop->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, loop->kind->region);
    if (steps < 0)
        mtn_fail(ctx, MTN_FAILED, "mtn_loop_iterate cannot take %lld steps", (long long)steps);
    if (loop->run_round != ctx->run_round)
        loop->step = ctx->step;
    loop->run_round = ctx->run_round;
    if (steps > 0)
        note_accesses(loop);
    while (steps > 0 && mtn_ok(ctx))
        steps -= take_steps(loop, steps);
}

void mtn_loop_run_undeclared(mtn_loop *loop, int count, mtn_field *const *reads) {
    if (!loop)
        return;
    loop->undeclared = true;
    if (count < 0 || (count > 0 && !reads))
        mtn_fail(loop->ctx, MTN_FAILED, "%s needs a list of as many fields as its count says",
                 loop->call);
    for (int k = 0; k < count && reads; k++)
        mtn_loop_declare(loop, (mtn_use){reads[k], .read = true, .with_halo = true}, loop->call);
    for (int k = 0; k < loop->use_count && mtn_ok(loop->ctx); k++)
        if (!loop->uses[k].vouched)
            mtn_field_changed(loop->uses[k].field);
    mtn_loop_iterate(loop, 1);
    for (mtn_field *field = loop->layout->fields; field; field = field->next)
        mtn_field_changed(field);
    mtn_loop_destroy(loop);
}
