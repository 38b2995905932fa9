/* A stable radix sort on 64-bit keys, and the hash table of ids. */
#include "sort_and_map.h"

#include <string.h>

enum { DIGIT_BITS = 11, BUCKETS = 1 << DIGIT_BITS, SHORT_LIST = 48, IN_CACHE = 1 << 14 };

/* The highest `bits` bits in which keys differ; a width of 0 if they are in order already. */
typedef struct {
    int shift, width;
} digit;

static digit leading_digit(const mtn_keyed *items, int64_t count, int bits) {
    uint64_t differing = 0;
    bool sorted = true;
    for (int64_t k = 1; k < count; k++) {
        differing |= items[k].key ^ items[0].key;
        sorted &= items[k - 1].key <= items[k].key;
    }
    const int top = sorted ? 0 : 64 - __builtin_clzll(differing);
    return (digit){(int)mtn_max(top - bits, 0), (int)mtn_min(top, bits)};
}

static inline size_t bucket_of(mtn_keyed item, digit by) {
    return item.key >> by.shift & ((1U << by.width) - 1);
}

/* Copies items in stable order of a digit, and notes where each bucket ends. */
static void deal(const mtn_keyed *from, int64_t count, digit by, mtn_keyed *to, int64_t *ends) {
    const size_t buckets = (size_t)1 << by.width;
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (int64_t k = 0; k < count; k++)
        ends[bucket_of(from[k], by) + 1]++;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        ends[bucket + 1] += ends[bucket];
    for (int64_t k = 0; k < count; k++)
        to[ends[bucket_of(from[k], by)]++] = from[k];
}

/* Sorts by the leading digit and then within each bucket, leaving the result in `items`. Keys of
 * two digits are dealt twice instead, which takes no branch that is hard to foresee. */
static void sort_part(mtn_keyed *items, mtn_keyed *spare, int64_t count) {
    if (count <= SHORT_LIST) {
        mtn_sort_few_keyed(count, items);
        return;
    }
    const int bits = (int)mtn_min(DIGIT_BITS, 62 - __builtin_clzll((uint64_t)count));
    const digit by = leading_digit(items, count, bits);
    if (by.width == 0)
        return;
    int64_t ends[BUCKETS + 1];
    if (by.shift > 0 && by.shift <= bits) {
        deal(items, count, (digit){0, by.shift}, spare, ends);
        deal(spare, count, by, items, ends);
        return;
    }
    deal(items, count, by, spare, ends);
    memcpy(items, spare, (size_t)count * sizeof *items);
    for (int64_t bucket = 0, first = 0; by.shift > 0 && first < count; first = ends[bucket++])
        sort_part(items + first, spare + first, ends[bucket] - first);
}

/* The first digit is dealt by all threads together; they then take whole buckets. */
static void sort_threaded(mtn_context *ctx, mtn_keyed *items, mtn_keyed *spare, int64_t count) {
    const digit by = leading_digit(items, count, DIGIT_BITS);
    const int parts = ctx->threads;
    MTN_SCRATCH int64_t(*next)[BUCKETS] = by.width ? mtn_alloc(ctx, parts, sizeof *next) : NULL;
    if (!next)
        return;
#pragma omp parallel num_threads(parts)
    {
#pragma omp for
        for (int part = 0; part < parts; part++)
            for (int64_t k = mtn_block_start(count, parts, part),
                         end = mtn_block_start(count, parts, part + 1);
                 k < end; k++)
                next[part][bucket_of(items[k], by)]++;
#pragma omp single
        for (int64_t bucket = 0, first = 0; bucket < BUCKETS; bucket++)
            for (int part = 0; part < parts; part++) {
                first += next[part][bucket];
                next[part][bucket] = first - next[part][bucket];
            }
#pragma omp for
        for (int part = 0; part < parts; part++)
            for (int64_t k = mtn_block_start(count, parts, part),
                         end = mtn_block_start(count, parts, part + 1);
                 k < end; k++)
                spare[next[part][bucket_of(items[k], by)]++] = items[k];
#pragma omp for schedule(dynamic, 8)
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            const int64_t first = bucket ? next[parts - 1][bucket - 1] : 0;
            const int64_t length = next[parts - 1][bucket] - first;
            sort_part(spare + first, items + first, length);
            memcpy(items + first, spare + first, (size_t)length * sizeof *items);
        }
    }
}

void mtn_sort_keyed(mtn_context *ctx, int64_t count, mtn_keyed *items) {
    MTN_SCRATCH mtn_keyed *spare = mtn_alloc(ctx, count, sizeof *spare);
    if (spare && count > IN_CACHE)
        sort_threaded(ctx, items, spare, count);
    else if (spare)
        sort_part(items, spare, count);
}

mtn_keyed *mtn_order_by(mtn_context *ctx, int64_t count, size_t size, const void *records,
                        size_t key) {
    mtn_keyed *order = mtn_alloc(ctx, count, sizeof *order);
    for (int64_t i = 0; order && i < count; i++)
        order[i] =
            (mtn_keyed){*(const uint64_t *)((const char *)records + (size_t)i * size + key), i};
    mtn_sort_keyed(ctx, order ? count : 0, order);
    return order;
}

mtn_keyed *mtn_order_by_two(mtn_context *ctx, int64_t count, size_t size, const void *records,
                            size_t key, size_t second_key) {
    mtn_keyed *order = mtn_order_by(ctx, count, size, records, second_key);
    if (!order)
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (count > IN_CACHE)
    for (int64_t i = 0; i < count; i++)
        order[i].key = *(const uint64_t *)((const char *)records + order[i].value * size + key);
    mtn_sort_keyed(ctx, count, order);
    return order;
}

mtn_id_map mtn_id_map_create(mtn_context *ctx, int64_t capacity) {
    int bits = 2;
    while (bits < 62 && (INT64_C(1) << bits) * 2 < capacity * 3)
        bits++;
    return (mtn_id_map){mtn_alloc(ctx, INT64_C(1) << bits, sizeof(mtn_keyed)), 64 - bits};
}
