/* Adds terms to ids. Each thread sums its own, and only sums for other ranks' ids travel. */
#include "directory.h"
#include "slots.h"
#include "small_sum.h"
#include <muntin/transfer.h>

/* Neighbouring ids share a page of sums, which keeps the table of pages in cache. */
enum { PAGE = 8, BATCH = 16 };

typedef struct {
    _Alignas(64) mtn_id_map pages; /* from id / PAGE to the page's place in the next two */
    int64_t *first_ids;
    mtn_small_sum *sums;
    int64_t count, room;
} thread_sums;

/* One component's sum, on its way to the id's owner. */
typedef struct {
    int64_t position; /* among the values of a field there */
    mtn_small_sum sum;
} foreign_sum;

struct mtn_accumulator {
    mtn_context *ctx;
    const mtn_layout *layout;
    int components, threads;
    thread_sums *by_thread;

    int64_t generation; /* of the layout, when the rest was made */
    mtn_owners book;
    mtn_id_map own_slots;
    mtn_small_sum *owned; /* by slot and component; empty between flushes */
};

static void index_layout(mtn_accumulator *accumulator) {
    mtn_context *ctx = accumulator->ctx;
    const mtn_layout *layout = accumulator->layout;
    accumulator->generation = layout->generation;
    accumulator->book = mtn_owners_open(layout, ", to which terms were added");
    accumulator->own_slots = mtn_id_map_create(ctx, layout->owned);
    accumulator->owned =
        mtn_alloc(ctx, layout->slots * accumulator->components, sizeof(mtn_small_sum));
    for (int64_t index = 0; accumulator->owned && index < mtn_layout_span_count(layout); index++) {
        const mtn_span span = mtn_layout_span(layout, index);
        for (int64_t k = 0; k < span.count; k++)
            mtn_id_map_add(&accumulator->own_slots, mtn_span_id(span, k), span.slot + k);
    }
}

static void free_index(mtn_accumulator *accumulator) {
    mtn_owners_close(&accumulator->book);
    mtn_free(accumulator->ctx, accumulator->own_slots.table);
    mtn_free(accumulator->ctx, accumulator->owned);
}

/* Leaves the sums as they were on an error. */
static bool grow(const mtn_accumulator *accumulator, thread_sums *mine) {
    mtn_context *ctx = accumulator->ctx;
    const int64_t room = mtn_max(2 * mine->room, BATCH);
    thread_sums grown = {
        mtn_id_map_create(ctx, room),
        mtn_resize(ctx, mine->first_ids, room, sizeof *mine->first_ids),
        mtn_resize(ctx, mine->sums, room * PAGE * accumulator->components, sizeof *mine->sums),
        mine->count, room};
    mtn_free(ctx, mine->pages.table);
    if (!mtn_ok(ctx))
        return false;
    for (int64_t page = 0; page < grown.count; page++)
        mtn_id_map_add(&grown.pages, grown.first_ids[page] / PAGE, page);
    *mine = grown;
    return true;
}

mtn_accumulator *mtn_accumulator_create(const mtn_layout *layout, int components) {
    mtn_context *ctx = layout ? layout->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!layout || !mtn_check_same(ctx, "an accumulator of %d components", components) ||
        !mtn_entry_size(ctx, (mtn_entry){MTN_DOUBLE, components}))
        return NULL;
    mtn_accumulator *accumulator = mtn_alloc(ctx, 1, sizeof *accumulator);
    thread_sums *by_thread = mtn_alloc(ctx, ctx->threads, sizeof *by_thread);
    if (!by_thread)
        return NULL;
    *accumulator = (mtn_accumulator){ctx, layout, components, ctx->threads, .by_thread = by_thread};
    index_layout(accumulator);
    return mtn_ok(ctx) ? accumulator : NULL;
}

void mtn_accumulator_destroy(mtn_accumulator *accumulator) {
    if (!accumulator)
        return;
    mtn_context *ctx = accumulator->ctx;
    for (int thread = 0; thread < accumulator->threads; thread++) {
        mtn_free(ctx, accumulator->by_thread[thread].pages.table);
        mtn_free(ctx, accumulator->by_thread[thread].first_ids);
        mtn_free(ctx, accumulator->by_thread[thread].sums);
    }
    free_index(accumulator);
    mtn_free(ctx, accumulator->by_thread);
    mtn_free(ctx, accumulator);
}

/* Finds a batch of sums before any is used, so that their cache misses overlap. */
static inline bool find_sums(const mtn_accumulator *accumulator, thread_sums *mine, int64_t count,
                             const int64_t *ids, mtn_small_sum **sums) {
    if (mine->count + count > mine->room && !grow(accumulator, mine))
        return false;
    for (int64_t k = 0; k < count; k++) {
        const int64_t id = ids[k];
        if (id < 0) {
            mtn_fail(accumulator->ctx, MTN_FAILED, "no rank owns id %lld%s", (long long)id,
                     accumulator->book.whose);
            return false;
        }
        const int64_t page = mtn_id_map_add(&mine->pages, id / PAGE, mine->count);
        if (page == mine->count)
            mine->first_ids[mine->count++] = id - id % PAGE;
        sums[k] = mine->sums + (page * PAGE + id % PAGE) * accumulator->components;
        __builtin_prefetch(sums[k], 1);
    }
    return true;
}

void mtn_accumulator_add(mtn_accumulator *accumulator, int thread, int64_t count,
                         const int64_t *ids, const double *terms) {
    if (!accumulator || !mtn_ok(accumulator->ctx))
        return;
    if (thread < 0 || thread >= accumulator->threads || count < 0 || (count && !(ids && terms))) {
        mtn_fail(accumulator->ctx, MTN_FAILED,
                 "mtn_accumulator_add needs ids, terms and a thread below %d; it got %lld terms "
                 "from thread %d",
                 accumulator->threads, (long long)count, thread);
        return;
    }
    const int components = accumulator->components;
    for (int64_t first = 0; first < count; first += BATCH) {
        const int64_t size = mtn_min(BATCH, count - first);
        mtn_small_sum *sums[BATCH];
        if (!find_sums(accumulator, &accumulator->by_thread[thread], size, ids + first, sums))
            return;
        for (int64_t k = 0; k < size; k++)
            for (int c = 0; c < components; c++)
                mtn_small_sum_add(&sums[k][c], *terms++);
    }
}

/* Takes a thread's sums for this rank's ids out, and returns how many others it has. */
static int64_t merge_own(const mtn_accumulator *accumulator, const thread_sums *from) {
    const int components = accumulator->components;
    int64_t others = 0;
#pragma omp parallel for num_threads(mtn_layout_threads(accumulator->layout)) reduction(+ : others)
    for (int64_t at = 0; at < from->count * PAGE; at++) {
        mtn_small_sum *sums = from->sums + at * components;
        if (mtn_small_sum_is_empty(sums))
            continue;
        const int64_t slot =
            mtn_id_map_find(&accumulator->own_slots, from->first_ids[at / PAGE] + at % PAGE);
        others += slot < 0 ? components : 0;
        for (int c = 0; slot >= 0 && c < components; c++)
            mtn_small_sum_merge(&accumulator->owned[slot * components + c],
                                mtn_small_sum_take(&sums[c]));
    }
    return others;
}

/* Empties the threads' sums, of which `count` are left, into those of the ids' owners. */
static void merge_foreign(mtn_accumulator *accumulator, int64_t count) {
    mtn_context *ctx = accumulator->ctx;
    const int components = accumulator->components;
    MTN_SCRATCH foreign_sum *sent = mtn_alloc(ctx, count, sizeof *sent);
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, count, sizeof *ids);
    int64_t listed = 0;
    for (int thread = 0; ids && thread < accumulator->threads; thread++) {
        thread_sums *from = &accumulator->by_thread[thread];
        for (int64_t k = 0; listed < count && k < from->count * PAGE * components; k++)
            if (!mtn_small_sum_is_empty(&from->sums[k])) {
                ids[listed] = from->first_ids[k / components / PAGE] + k / components % PAGE;
                sent[listed++] = (foreign_sum){k % components, mtn_small_sum_take(&from->sums[k])};
            }
        if (from->count > 0)
            memset(from->pages.table, 0, mtn_allocated_size(from->pages.table));
        from->count = 0;
    }
    MTN_SCRATCH int *ranks = NULL;
    MTN_SCRATCH int64_t *slots = mtn_owners_find(&accumulator->book, count, ids, &ranks);
    for (int64_t k = 0; slots && k < count; k++)
        sent[k].position += slots[k] * components;
    MTN_SCRATCH foreign_sum *arrived = mtn_route(ctx, count, sizeof *sent, sent, ranks, &count);
    for (int64_t k = 0; arrived && k < count; k++)
        mtn_small_sum_merge(&accumulator->owned[arrived[k].position], arrived[k].sum);
}

static void round_into(const mtn_accumulator *accumulator, double *values) {
    const mtn_layout *layout = accumulator->layout;
    const int64_t count = mtn_layout_slots(layout) * accumulator->components;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t k = 0; k < count; k++)
        if (!mtn_small_sum_flush(&accumulator->owned[k], &values[k]))
            mtn_fail(layout->ctx, MTN_FAILED, "id %lld got 2^31 terms or more; flush them sooner",
                     (long long)mtn_layout_id(layout, k / accumulator->components));
}

void mtn_accumulator_flush(mtn_accumulator *accumulator, mtn_field *field) {
    mtn_field_note(field, MTN_PERHAPS_READ);
    mtn_context *ctx = accumulator ? accumulator->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!accumulator || !mtn_ok(ctx))
        return;
    if (!field || field->layout != accumulator->layout || field->entry.type != MTN_DOUBLE ||
        field->entry.components != accumulator->components) {
        mtn_fail(ctx, MTN_FAILED,
                 "field \"%s\" must be on the accumulator's layout, with %d MTN_DOUBLE",
                 field ? field->name : "NULL", accumulator->components);
        return;
    }
    MTN_PHASE(ctx, "accumulate");
    mtn_field_mark(field, outermost_call);
    if (accumulator->generation != field->layout->generation) {
        free_index(accumulator);
        index_layout(accumulator);
    }
    int64_t others = 0;
    for (int thread = 0; thread < accumulator->threads && mtn_ok(ctx); thread++)
        others += merge_own(accumulator, &accumulator->by_thread[thread]);
    merge_foreign(accumulator, others);
    round_into(accumulator, field->data);
    mtn_field_changed(field);
}
