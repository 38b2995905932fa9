/* Random graphs, and exchanges on them done one entry at a time. */
#include "shared_model.h"

#include <math.h>
#include <string.h>

static graph empty_graph(mtn_context *ctx, int64_t longest) {
    const int64_t ranks = mtn_ranks(ctx);
    return (graph){ctx, .length = 2 * (4 * longest + 16) * ranks,
                   .edges = mtn_alloc(ctx, ranks * ranks * longest, sizeof(edge))};
}

static void make_plan(graph *links) {
    mtn_context *ctx = links->ctx;
    int64_t *slots = mtn_alloc(ctx, links->edge_count, sizeof *slots), count = 0;
    int64_t *owner_slots = mtn_alloc(ctx, links->edge_count, sizeof *owner_slots);
    int *owners = mtn_alloc(ctx, links->edge_count, sizeof *owners);
    for (const edge *e = links->edges; e < links->edges + links->edge_count; e++)
        if (e->rank == mtn_rank(ctx)) {
            slots[count] = e->slot;
            owners[count] = e->owner;
            owner_slots[count++] = e->owner_slot;
        }
    links->plan = mtn_plan_create(ctx, count, slots, owners, owner_slots);
    assert_ok(ctx);
    mtn_free(ctx, slots);
    mtn_free(ctx, owner_slots);
    mtn_free(ctx, owners);
}

/* Different slots below 4 * count + 16: blocks a fixed gap apart, in rows, upward or downward. */
typedef struct {
    int64_t block, gap, row;
    bool downward, jittered;
} pattern;

static pattern random_pattern(uint64_t *seed) {
    static const int64_t blocks[] = {1, 1, 2, 3, 4, 11, 1000000};
    pattern shape = {.block = blocks[random_below(seed, sizeof blocks / sizeof *blocks)]};
    shape.gap = random_below(seed, 3);
    shape.row = 9 + random_below(seed, 200);
    shape.downward = random_below(seed, 4) == 0;
    shape.jittered = random_below(seed, 3) == 0;
    return shape;
}

static int64_t slot_in(pattern shape, int64_t k, int64_t count, uint64_t *seed) {
    const int64_t slot = shape.jittered ? 4 * k + random_below(seed, 4)
                                        : k + k / shape.block * shape.gap + k / shape.row;
    return shape.downward ? 4 * count + 15 - slot : slot;
}

static void add_link(graph *links, int rank, int owner, int64_t count, uint64_t *seed) {
    const int64_t half = links->length / 2, first = half + half / mtn_ranks(links->ctx) * owner;
    const pattern here = random_pattern(seed), there = random_pattern(seed);
    const int64_t few = random_below(seed, 4) == 0 ? 1 + random_below(seed, 5) : half;
    for (int64_t k = 0; k < count; k++) {
        const int64_t slot = first + slot_in(here, k, count, seed);
        links->edges[links->edge_count++] =
            (edge){rank, owner, slot, slot_in(there, k, count, seed) % few};
    }
}

graph random_graph(mtn_context *ctx, uint64_t *seed, int64_t longest) {
    graph links = empty_graph(ctx, longest);
    const int ranks = mtn_ranks(ctx), idle = (int)random_below(seed, 2 * (int64_t)ranks + 1);
    const double density = 0.3 + random_unit(seed);
    for (int rank = 0; rank < ranks; rank++) {
        const int64_t first = links.edge_count;
        for (int owner = 0; owner < ranks; owner++)
            if (rank != idle && owner != idle && random_unit(seed) < density)
                add_link(&links, rank, owner, 1 + random_below(seed, longest), seed);
        const int64_t count = links.edge_count - first;
        for (int64_t k = random_below(seed, 4) ? 0 : count - 1; k > 0; k--) {
            edge *a = &links.edges[first + k], *b = &links.edges[first + random_below(seed, k)];
            const edge kept = *a;
            *a = *b;
            *b = kept;
        }
    }
    make_plan(&links);
    return links;
}

graph broadcast_graph(mtn_context *ctx, int64_t count) {
    graph links = empty_graph(ctx, count);
    links.length = 2 * count;
    for (int rank = 1; rank < mtn_ranks(ctx); rank++)
        for (int64_t k = 0; k < count; k++)
            links.edges[links.edge_count++] = (edge){rank, 0, 2 * count - 1 - k, k};
    make_plan(&links);
    return links;
}

graph ring_graph(mtn_context *ctx, int64_t count) {
    graph links = empty_graph(ctx, count);
    links.length = 2 * count + 5;
    for (int rank = 0; rank < mtn_ranks(ctx); rank++)
        for (int64_t k = 0; k < count; k++)
            links.edges[links.edge_count++] =
                (edge){rank, (rank + 1) % mtn_ranks(ctx), count + 4 + k, 1 + k};
    make_plan(&links);
    return links;
}

void graph_destroy(graph *links) {
    mtn_plan_destroy(links->plan);
    mtn_free(links->ctx, links->edges);
}

static const size_t type_sizes[] = {
    [MTN_DOUBLE] = 8, [MTN_FLOAT] = 4, [MTN_INT32] = 4, [MTN_INT64] = 8, [MTN_BYTE] = 1};

static size_t array_size(const trial *run, int array) {
    const mtn_entry entry = run->desc.entries[array];
    return (size_t)(run->links->length * entry.components) * type_sizes[entry.type];
}

trial trial_create(const graph *links, mtn_exchange_desc desc) {
    trial run = {links, desc, .exchange = mtn_exchange_create(links->plan, &desc)};
    for (int array = 0; array < desc.arrays; array++) {
        run.arrays[array] = mtn_alloc(links->ctx, 1, array_size(&run, array));
        run.expected[array] = mtn_alloc(links->ctx, mtn_ranks(links->ctx), array_size(&run, array));
    }
    assert_ok(links->ctx);
    return run;
}

/* Integers take any bits, so their sums wrap. Sums of the reals round, and so show their order. */
static void draw(mtn_type type, char *values, size_t size, uint64_t *seed) {
    uint64_t bits = (uint64_t)random_below(seed, INT64_MAX) | 1;
    for (size_t at = 0; at < size; at += type_sizes[type]) {
        bits *= UINT64_C(0xD1342543DE82EF95);
        const uint64_t mixed = bits ^ bits >> 32;
        const double real = bits >> 56 ? (double)(int64_t)mixed : NAN;
        if (type == MTN_DOUBLE)
            *(double *)(values + at) = real;
        else if (type == MTN_FLOAT)
            *(float *)(values + at) = (float)real;
        else if (type == MTN_INT64)
            *(uint64_t *)(values + at) = mixed;
        else if (type == MTN_INT32)
            *(uint32_t *)(values + at) = (uint32_t)mixed;
        else
            values[at] = (char)mixed;
    }
}

static double combined_reals(mtn_op op, double a, double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    return op == MTN_SUM ? a + b : op == MTN_MIN ? fmin(a, b) : fmax(a, b);
}

static int64_t combined_integers(mtn_op op, int64_t a, int64_t b) {
    if (op == MTN_SUM)
        return (int64_t)((uint64_t)a + (uint64_t)b);
    return (op == MTN_MIN) == (a < b) ? a : b;
}

static void combine(mtn_type type, mtn_op op, void *a, const void *b) {
    if (type == MTN_DOUBLE)
        *(double *)a = combined_reals(op, *(double *)a, *(const double *)b);
    else if (type == MTN_FLOAT)
        *(float *)a = (float)combined_reals(op, *(float *)a, *(const float *)b);
    else if (type == MTN_INT64)
        *(int64_t *)a = combined_integers(op, *(int64_t *)a, *(const int64_t *)b);
    else if (type == MTN_INT32)
        *(int32_t *)a = (int32_t)combined_integers(op, *(int32_t *)a, *(const int32_t *)b);
    else
        *(uint8_t *)a = (uint8_t)combined_integers(op, *(uint8_t *)a, *(const uint8_t *)b);
}

static void exchange_serially(const trial *run, int array) {
    const graph *links = run->links;
    const mtn_type type = run->desc.entries[array].type;
    const size_t size = array_size(run, array) / (size_t)links->length;
    for (const edge *e = links->edges; e < links->edges + links->edge_count; e++) {
        char *all = run->expected[array];
        char *ghost = all + (size_t)(e->rank * links->length + e->slot) * size;
        char *owned = all + (size_t)(e->owner * links->length + e->owner_slot) * size;
        if (!run->desc.reverse)
            memcpy(ghost, owned, size);
        for (size_t at = 0; run->desc.reverse && at < size; at += type_sizes[type])
            combine(type, run->desc.op, owned + at, ghost + at);
    }
}

static const char *my_part(const trial *run, int array) {
    return run->expected[array] + (size_t)mtn_rank(run->links->ctx) * array_size(run, array);
}

void trial_begin(trial *run, uint64_t *seed) {
    for (int array = 0; array < run->desc.arrays; array++) {
        const size_t size = array_size(run, array);
        draw(run->desc.entries[array].type, run->expected[array],
             (size_t)mtn_ranks(run->links->ctx) * size, seed);
        memcpy(run->arrays[array], my_part(run, array), size);
        exchange_serially(run, array);
    }
    mtn_exchange_begin(run->exchange, run->arrays);
}

void trial_end(trial *run) {
    mtn_exchange_end(run->exchange);
    assert_string_equal(mtn_error_message(run->links->ctx), "");
    for (int array = 0; array < run->desc.arrays; array++)
        assert_true(memcmp(run->arrays[array], my_part(run, array), array_size(run, array)) == 0);
}

void trial_destroy(trial *run) {
    mtn_exchange_destroy(run->exchange);
    for (int array = 0; array < run->desc.arrays; array++) {
        mtn_free(run->links->ctx, run->arrays[array]);
        mtn_free(run->links->ctx, run->expected[array]);
    }
}
