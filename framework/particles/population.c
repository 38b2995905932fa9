/* Adds, removes and moves particles, with ids that do not depend on the layout. */
#include "particles.h"

#include <string.h>

static void recount(mtn_layout *layout) {
    int64_t largest = -1;
    for (int64_t slot = 0; slot < layout->owned; slot++)
        largest = mtn_max(largest, layout->ids[slot]);
    layout->total = mtn_all_sum(layout->ctx, layout->owned);
    layout->id_end = mtn_all_max(layout->ctx, largest) + 1;
}

/* Adds owned slots whose ids are still to be set, and returns the first. */
static int64_t append(mtn_particles *particles, int64_t count) {
    const int64_t first = particles->layout->owned;
    mtn_layout_forget_plan(particles->layout);
    mtn_layout_resize(particles->layout, first + mtn_min(count, INT64_MAX - first), 0);
    for (int64_t slot = first; slot < mtn_layout_owned(particles->layout); slot++)
        ((int64_t *)particles->work->data)[slot] = 1;
    return first;
}

/* Takes the `added` ids of all ranks into use, and returns `first` unless there is an error. */
static int64_t finish_adding(mtn_particles *particles, int64_t added, int64_t first) {
    if (!mtn_ok(particles->ctx))
        return 0;
    particles->next_id += added;
    recount(particles->layout);
    return first;
}

int64_t mtn_particles_add(mtn_particles *particles, int64_t count) {
    if (!particles)
        return 0;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    const int64_t least = mtn_all_min(ctx, count), most = mtn_all_max(ctx, count);
    if (least < 0 || least != most)
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_particles_add was given counts from %lld to %lld; give every rank the number "
                 "to add in all",
                 (long long)least, (long long)most);
    if (!mtn_ok(ctx))
        return 0;
    const int64_t first = append(particles, mtn_block_size(count, ctx->ranks, ctx->rank));
    const int64_t before = mtn_block_start(count, ctx->ranks, ctx->rank);
    for (int64_t slot = first; slot < mtn_layout_owned(particles->layout); slot++)
        particles->layout->ids[slot] = particles->next_id + before + slot - first;
    return finish_adding(particles, count, first);
}

int64_t mtn_particles_copy(mtn_particles *particles, const int64_t *copies) {
    if (!particles)
        return 0;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    mtn_layout *layout = particles->layout;
    int64_t count = 0;
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
        if (copies[slot] < 0 || copies[slot] > INT32_MAX)
            mtn_fail(ctx, MTN_FAILED, "cannot make %lld copies of particle %lld",
                     (long long)copies[slot], (long long)layout->ids[slot]);
        else
            count += copies[slot];
    }
    if (!mtn_ok(ctx))
        return 0;
    MTN_SCRATCH int64_t *before = mtn_layout_sum_below(layout, copies);
    /* The counts may be a field's, which is about to move. */
    MTN_SCRATCH int64_t *counts = mtn_duplicate(ctx, copies, layout->owned, sizeof *copies);
    const int64_t first = append(particles, count);
    for (int64_t slot = 0, next = first; slot < first && mtn_ok(ctx); slot++)
        for (int64_t k = 0; k < counts[slot]; k++, next++) {
            layout->ids[next] = particles->next_id + before[slot] + k;
            for (const mtn_field *field = layout->fields; field; field = field->next)
                memcpy((char *)field->data + (size_t)next * field->entry_size,
                       (char *)field->data + (size_t)slot * field->entry_size, field->entry_size);
        }
    return finish_adding(particles, mtn_all_sum(ctx, count), first);
}

void mtn_particles_remove(mtn_particles *particles, const bool *gone) {
    if (!particles)
        return;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, particles->layout->owned, sizeof *owners);
    if (!owners)
        return;
    int64_t count = 0;
    for (int64_t slot = 0; slot < particles->layout->owned; slot++) {
        owners[slot] = gone[slot] ? -1 : ctx->rank;
        count += gone[slot];
    }
    if (mtn_all_sum(ctx, count) > 0) {
        mtn_layout_send(particles->layout, owners);
        recount(particles->layout);
    }
}

void mtn_particles_move(mtn_particles *particles, const int *owners) {
    if (!particles)
        return;
    mtn_context *ctx = particles->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "migrate");
    mtn_layout *layout = particles->layout;
    if (!owners && layout->owned > 0)
        mtn_fail(ctx, MTN_FAILED, "mtn_particles_move needs an owner for each owned particle");
    /* The owners may be a field's, which is about to move. */
    MTN_SCRATCH int *ranks = mtn_duplicate(ctx, owners, layout->owned, sizeof *ranks);
    for (int64_t slot = 0; ranks && slot < layout->owned; slot++)
        if (ranks[slot] < 0 || ranks[slot] >= ctx->ranks)
            mtn_fail(ctx, MTN_FAILED, "cannot move particle %lld to rank %d: the ranks are 0 to %d",
                     (long long)layout->ids[slot], ranks[slot], ctx->ranks - 1);
    mtn_layout_send(layout, ranks);
}

void mtn_particles_set_ids(mtn_particles *particles, int64_t count, const int64_t *ids,
                           int64_t next_id) {
    mtn_context *ctx = particles->ctx;
    mtn_layout *layout = particles->layout;
    const bool all_there = mtn_all_sum(ctx, count) == next_id && layout->total == next_id;
    if (!mtn_ok(ctx) || (all_there && particles->next_id == next_id))
        return;
    int64_t unknown = 0;
    for (int64_t k = 0; k < count; k++)
        unknown += ids[k] >= particles->next_id;
    int64_t slot = append(particles, unknown);
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++)
        if (ids[k] >= particles->next_id)
            layout->ids[slot++] = ids[k];
    finish_adding(particles, next_id - particles->next_id, 0);
    mtn_layout_move(layout, count, ids, 0, NULL);
}
