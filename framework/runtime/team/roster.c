/* Rosters: ordered sets of ranks, as strided runs or, where those gain nothing, as a list. */
#include "roster.h"

#include "array.h"
#include "process.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* So few runs are searched one by one, and so may interleave, as the columns of a grid do. */
enum { FEW_RUNS = 8 };

/* `words` holds the runs or the members, and then their indices by ascending least rank. */
struct mtn_roster {
    mtn_context *ctx;
    int size, run_count;
    bool listed;
    int words[];
};

enum { WORDS_IN_A_RUN = sizeof(mtn_roster_run) / sizeof(int) };

static size_t index_start(bool listed, int run_count) {
    return (size_t)run_count * (listed ? 1 : WORDS_IN_A_RUN);
}

static size_t bytes_for(bool listed, int run_count) {
    return sizeof(mtn_roster) + (index_start(listed, run_count) + (size_t)run_count) * sizeof(int);
}

int mtn_roster_run_count(const mtn_roster *roster) {
    return roster ? roster->run_count : 0;
}

mtn_roster_run mtn_roster_run_at(const mtn_roster *roster, int index) {
    if (roster->listed)
        return (mtn_roster_run){roster->words[index], 1, 1, index};
    const int *words = roster->words + index_start(false, index);
    return (mtn_roster_run){words[0], words[1], words[2], words[3]};
}

static int last_of(mtn_roster_run run) {
    return run.first + (run.count - 1) * run.stride;
}

static int least_of(mtn_roster_run run) {
    return run.stride > 0 ? run.first : last_of(run);
}

static mtn_roster_run run_by_rank(const mtn_roster *roster, int k) {
    const int *index = roster->words + index_start(roster->listed, roster->run_count);
    return mtn_roster_run_at(roster, index[k]);
}

static int compare_runs(const void *a, const void *b, void *roster) {
    return least_of(mtn_roster_run_at(roster, *(const int *)a)) -
           least_of(mtn_roster_run_at(roster, *(const int *)b));
}

static mtn_roster *pack(const mtn_roster_builder *from, bool listed) {
    const int count = listed ? from->size : from->run_count;
    mtn_roster *roster = from->ctx ? mtn_alloc(from->ctx, 1, bytes_for(listed, count)) : NULL;
    if (!roster)
        return NULL;
    *roster = (mtn_roster){&from->ctx->job->world, from->size, count, listed};
    for (int r = 0; r < from->run_count; r++) {
        const mtn_roster_run run = from->runs[r];
        if (!listed)
            memcpy(roster->words + index_start(false, r), &run, sizeof run);
        for (int k = 0; listed && k < run.count; k++)
            roster->words[run.position + k] = run.first + k * run.stride;
    }
    int *index = roster->words + index_start(listed, count);
    for (int k = 0; k < count; k++)
        index[k] = k;
    qsort_r(index, (size_t)count, sizeof *index, compare_runs, roster);
    return roster;
}

static bool runs_interleave(const mtn_roster *roster) {
    for (int k = 1; k < mtn_roster_run_count(roster); k++) {
        const mtn_roster_run before = run_by_rank(roster, k - 1);
        if (mtn_max(before.first, last_of(before)) >= least_of(run_by_rank(roster, k)))
            return true;
    }
    return false;
}

static mtn_roster *pack_smallest(const mtn_roster_builder *from) {
    mtn_roster *roster =
        pack(from, bytes_for(true, from->size) < bytes_for(false, from->run_count));
    if (from->run_count <= FEW_RUNS || !runs_interleave(roster))
        return roster;
    mtn_roster_destroy(roster);
    return pack(from, true);
}

void mtn_roster_append(mtn_roster_builder *builder, int rank) {
    if (!mtn_ok(builder->ctx))
        return;
    mtn_roster_run *run = builder->run_count ? &builder->runs[builder->run_count - 1] : NULL;
    if (run && run->count == 1 && rank != run->first)
        run->stride = rank - run->first;
    if (run && rank - last_of(*run) == run->stride) {
        run->count++;
        builder->size++;
        return;
    }
    builder->runs = mtn_grow(builder->ctx, builder->runs, builder->run_count + 1, sizeof *run);
    if (builder->runs)
        builder->runs[builder->run_count++] = (mtn_roster_run){rank, 1, 1, builder->size++};
}

mtn_roster *mtn_roster_finish(mtn_roster_builder *builder) {
    mtn_roster *roster = pack_smallest(builder);
    mtn_free(builder->ctx, builder->runs);
    return roster;
}

static void check_rank(mtn_context *ctx, int64_t rank) {
    if (rank < 0 || rank > INT_MAX)
        mtn_fail(ctx, MTN_FAILED, "a roster cannot hold rank %lld", (long long)rank);
}

static void check_count(mtn_context *ctx, int count) {
    if (count < 0)
        mtn_fail(ctx, MTN_FAILED, "a roster cannot have %d members", count);
}

static void refuse_repeat(mtn_context *ctx, int rank) {
    mtn_fail(ctx, MTN_FAILED, "a roster cannot hold rank %d twice", rank);
}

mtn_roster *mtn_roster_range(mtn_context *ctx, int first, int count, int stride) {
    check_count(ctx, count);
    if (count > 0) {
        check_rank(ctx, first);
        check_rank(ctx, first + (int64_t)(count - 1) * stride);
    }
    if (count > 1 && stride == 0)
        refuse_repeat(ctx, first);
    mtn_roster_run run = {first, count > 1 ? stride : 1, count, 0};
    return pack_smallest(&(mtn_roster_builder){ctx, &run, count > 0, count});
}

mtn_roster *mtn_roster_create(mtn_context *ctx, int count, const int *ranks) {
    check_count(ctx, count);
    mtn_roster_builder builder = {.ctx = ctx};
    for (int k = 0; k < count && mtn_ok(ctx); k++) {
        check_rank(ctx, ranks[k]);
        mtn_roster_append(&builder, ranks[k]);
    }
    mtn_roster *roster = mtn_roster_finish(&builder);
    for (int k = 0; k < count && mtn_ok(ctx); k++)
        if (mtn_roster_position(roster, ranks[k]) != k)
            refuse_repeat(ctx, ranks[k]);
    return mtn_ok(ctx) ? roster : NULL;
}

void mtn_roster_destroy(mtn_roster *roster) {
    if (roster)
        mtn_free(roster->ctx, roster);
}

int mtn_roster_size(const mtn_roster *roster) {
    return roster ? roster->size : 0;
}

int mtn_roster_member(const mtn_roster *roster, int position) {
    if (position < 0 || position >= mtn_roster_size(roster))
        return -1;
    if (roster->listed)
        return roster->words[position];
    int low = 0;
    for (int high = roster->run_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(mtn_roster_run_at(roster, middle).position <= position ? &low : &high) = middle;
    }
    const mtn_roster_run run = mtn_roster_run_at(roster, low);
    return run.first + (position - run.position) * run.stride;
}

int mtn_roster_position(const mtn_roster *roster, int rank) {
    int low = 0, high = rank < 0 ? 0 : mtn_roster_run_count(roster);
    while (high - low > FEW_RUNS) {
        const int middle = low + (high - low) / 2;
        *(least_of(run_by_rank(roster, middle)) <= rank ? &low : &high) = middle;
    }
    for (; low < high; low++) {
        const mtn_roster_run run = run_by_rank(roster, low);
        const int steps = (rank - run.first) / run.stride;
        if ((rank - run.first) % run.stride == 0 && steps >= 0 && steps < run.count)
            return run.position + steps;
    }
    return -1;
}

int mtn_roster_translate(const mtn_roster *from, int position, const mtn_roster *to) {
    return mtn_roster_position(to, mtn_roster_member(from, position));
}

/* Appends the members of `from` that are in `other`, or those that are not. */
static void append_sifted(mtn_roster_builder *builder, const mtn_roster *from,
                          const mtn_roster *other, bool inside) {
    for (int r = 0; r < mtn_roster_run_count(from); r++) {
        const mtn_roster_run run = mtn_roster_run_at(from, r);
        for (int k = 0; k < run.count; k++)
            if ((mtn_roster_position(other, run.first + k * run.stride) >= 0) == inside)
                mtn_roster_append(builder, run.first + k * run.stride);
    }
}

static mtn_roster_builder builder_for(const mtn_roster *a, const mtn_roster *b) {
    return (mtn_roster_builder){.ctx = a && b ? a->ctx : NULL};
}

mtn_roster *mtn_roster_union(const mtn_roster *a, const mtn_roster *b) {
    mtn_roster_builder builder = builder_for(a, b);
    append_sifted(&builder, a, NULL, false);
    append_sifted(&builder, b, a, false);
    return mtn_roster_finish(&builder);
}

mtn_roster *mtn_roster_intersection(const mtn_roster *a, const mtn_roster *b) {
    mtn_roster_builder builder = builder_for(a, b);
    append_sifted(&builder, a, b, true);
    return mtn_roster_finish(&builder);
}

mtn_roster *mtn_roster_difference(const mtn_roster *a, const mtn_roster *b) {
    mtn_roster_builder builder = builder_for(a, b);
    append_sifted(&builder, a, b, false);
    return mtn_roster_finish(&builder);
}

mtn_roster *mtn_roster_include(const mtn_roster *roster, const mtn_roster *positions) {
    mtn_roster_builder builder = builder_for(roster, positions);
    for (int k = 0; k < mtn_roster_size(positions) && mtn_ok(builder.ctx); k++) {
        const int position = mtn_roster_member(positions, k);
        if (position >= mtn_roster_size(roster))
            mtn_fail(builder.ctx, MTN_FAILED, "a roster of %d members has no position %d",
                     mtn_roster_size(roster), position);
        mtn_roster_append(&builder, mtn_roster_member(roster, position));
    }
    return mtn_roster_finish(&builder);
}
