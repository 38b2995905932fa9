/* Compresses lists of slots into strided runs, and copies entries by them. */
#include "slots.h"

#include <string.h>

enum { SHORTEST_MEAN_RUN = 8, BYTES_WORTH_THREADS = 1 << 16, PREFETCH_AHEAD = 16 };

/* The longest run that starts at a position; returns the position after it. */
static int64_t take_run(const int64_t *slots, int64_t first, int64_t count, mtn_slot_run *run) {
    int64_t length = 1;
    while (first + length < count && slots[first + length] == slots[first] + length)
        length++;
    int64_t end = first + length;
    *run = (mtn_slot_run){first, slots[first], length, end < count ? slots[end] - slots[first] : 0};
    for (int64_t at = end; at < count && slots[at] == slots[at - length] + run->stride; at++)
        if (at + 1 == end + length)
            end += length;
    return end;
}

mtn_slots mtn_slots_create(mtn_context *ctx, int64_t count, const int64_t *slots) {
    mtn_slots list = {.count = count};
    mtn_slot_run run;
    int64_t runs = 0, largest = 0;
    for (int64_t at = 0; at < count; runs++)
        at = take_run(slots, at, count, &run);
    for (int64_t at = 0; at < count; at++)
        largest = mtn_max(largest, slots[at]);
    if (runs * SHORTEST_MEAN_RUN > count && largest <= INT32_MAX) {
        list.scattered = mtn_alloc(ctx, count + PREFETCH_AHEAD, sizeof(int32_t));
        for (int64_t at = 0; list.scattered && at < count; at++)
            list.scattered[at] = (int32_t)slots[at];
    } else if ((list.runs = mtn_alloc(ctx, runs + 1, sizeof run))) {
        for (int64_t at = 0; at < count;)
            at = take_run(slots, at, count, &list.runs[list.run_count++]);
        list.runs[runs].first = count;
    }
    return list;
}

mtn_slots mtn_slots_of_box(mtn_context *ctx, int64_t slot, const int64_t size[3],
                           const int64_t stride[3]) {
    const int64_t plane = size[0] * size[1], count = plane * size[2];
    const bool whole_rows = size[1] == 1 || size[0] == stride[1];
    const int64_t runs = count == 0 ? 0 : whole_rows ? 1 : size[2];
    mtn_slots list = {count, .runs = mtn_alloc(ctx, runs + 1, sizeof *list.runs)};
    if (!list.runs)
        return list;
    for (int64_t z = 0; z < runs; z++)
        list.runs[list.run_count++] =
            whole_rows ? (mtn_slot_run){0, slot, plane == stride[2] ? count : plane, stride[2]}
                       : (mtn_slot_run){z * plane, slot + z * stride[2], size[0], stride[1]};
    list.runs[runs].first = count;
    return list;
}

void mtn_slots_free(mtn_context *ctx, mtn_slots *list) {
    mtn_free(ctx, list->scattered);
    mtn_free(ctx, list->runs);
}

static const mtn_slot_run *run_holding(const mtn_slots *list, int64_t position) {
    int64_t low = 0, high = list->run_count;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(list->runs[middle].first <= position ? &low : &high) = middle;
    }
    return &list->runs[low];
}

int64_t mtn_slots_at(const mtn_slots *list, int64_t position) {
    position += list->skipped;
    if (list->scattered)
        return list->scattered[position];
    const mtn_slot_run *run = run_holding(list, position);
    const int64_t along = position - run->first;
    return run->slot + along / run->length * run->stride + along % run->length;
}

/* Inlined with constant sizes and direction, these become plain loads and stores. */
MTN_INLINED void copy(char *entry, char *message, size_t size, bool packing) {
    memcpy(packing ? message : entry, packing ? entry : message, size);
}

MTN_INLINED void prefetch(const char *entry, bool packing) {
    if (packing)
        __builtin_prefetch(entry, 0);
    else
        __builtin_prefetch(entry, 1);
}

MTN_INLINED void copy_run(const mtn_slot_run *run, int64_t first, int64_t end, size_t size,
                          char *array, char *message, bool packing) {
    const int64_t bytes = (int64_t)size, step = run->stride * bytes, skipped = first - run->first;
    if (run->length == 1) {
        char *entry = array + run->slot * bytes + skipped * step;
        for (int64_t at = first; at < end; at++, entry += step) {
            prefetch(entry + PREFETCH_AHEAD * step, packing);
            copy(entry, message + at * bytes, size, packing);
        }
        return;
    }
    char *block = array + run->slot * bytes + (skipped ? skipped / run->length * step : 0);
    int64_t offset = skipped ? skipped % run->length : 0;
    for (int64_t at = first; at < end; block += step, offset = 0) {
        const int64_t length = mtn_min(run->length - offset, end - at);
        copy(block + offset * bytes, message + at * bytes, (size_t)length * size, packing);
        at += length;
    }
}

MTN_INLINED void copy_range(const mtn_slots *list, int64_t first, int64_t end, size_t size,
                            char *array, char *message, bool packing) {
    const int32_t *slots = list->scattered;
    if (slots) {
        for (int64_t at = first; at < end; at++) {
            prefetch(array + (size_t)slots[at + PREFETCH_AHEAD] * size, packing);
            copy(array + (size_t)slots[at] * size, message + (size_t)at * size, size, packing);
        }
        return;
    }
    for (const mtn_slot_run *run = run_holding(list, first); first < end; first = (++run)->first)
        copy_run(run, first, mtn_min(end, run[1].first), size, array, message, packing);
}

MTN_INLINED void copy_sized(const mtn_slots *list, int64_t first, int64_t end, size_t size,
                            char *array, char *message, bool packing) {
    if (size == 8)
        copy_range(list, first, end, 8, array, message, packing);
    else if (size == 4)
        copy_range(list, first, end, 4, array, message, packing);
    else if (size == 24)
        copy_range(list, first, end, 24, array, message, packing);
    else
        copy_range(list, first, end, size, array, message, packing);
}

static void copy_part(const mtn_slots *list, int64_t first, int64_t end, size_t size, char *array,
                      char *message, bool packing) {
    first += list->skipped;
    end += list->skipped;
    message -= (size_t)list->skipped * size;
    if (packing)
        copy_sized(list, first, end, size, array, message, true);
    else
        copy_sized(list, first, end, size, array, message, false);
}

static void copy_all(const mtn_slots *list, size_t size, char *array, char *message, bool packing,
                     int threads) {
    if (threads == 1 || (size_t)list->count * size < BYTES_WORTH_THREADS) {
        copy_part(list, 0, list->count, size, array, message, packing);
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; part++)
        copy_part(list, mtn_block_start(list->count, threads, part),
                  mtn_block_start(list->count, threads, part + 1), size, array, message, packing);
}

void mtn_slots_pack(const mtn_slots *list, size_t entry_size, const void *array, void *message,
                    int threads) {
    copy_all(list, entry_size, (char *)array, message, true, threads);
}

void mtn_slots_unpack(const mtn_slots *list, size_t entry_size, const void *message, void *array,
                      int threads) {
    copy_all(list, entry_size, array, (char *)message, false, threads);
}

/* A NaN wins a minimum or a maximum. Integers add as unsigned ones, which may wrap. */
#define COMBINER(name, type, adds_as)                                                              \
    static void name(void *into, const void *from, int components, mtn_op op) {                    \
        for (int k = 0; k < components; k++) {                                                     \
            const type a = ((const type *)into)[k], b = ((const type *)from)[k];                   \
            const bool replace = op == MTN_MIN ? b < a : b > a;                                    \
            ((type *)into)[k] = op == MTN_SUM                           ? (type)((adds_as)a + b)   \
                                : replace || __builtin_isnan((double)b) ? b                        \
                                                                        : a;                       \
        }                                                                                          \
    }
COMBINER(combine_doubles, double, double)
COMBINER(combine_floats, float, float)
COMBINER(combine_int32s, int32_t, uint32_t)
COMBINER(combine_int64s, int64_t, uint64_t)
COMBINER(combine_bytes, uint8_t, unsigned)

void mtn_slots_combine(const mtn_slots *list, mtn_entry entry, mtn_op op, const void *message,
                       void *array) {
    static void (*const combiners[])(void *, const void *, int,
                                     mtn_op) = {[MTN_DOUBLE] = combine_doubles,
                                                [MTN_FLOAT] = combine_floats,
                                                [MTN_INT32] = combine_int32s,
                                                [MTN_INT64] = combine_int64s,
                                                [MTN_BYTE] = combine_bytes};
    const size_t size = mtn_type_size(entry.type) * (size_t)entry.components;
    const mtn_slot_run *run = list->runs;
    for (int64_t at = 0; at < list->count; at++) {
        int64_t slot;
        if (list->scattered) {
            slot = list->scattered[at];
        } else {
            run += at == run[1].first;
            const int64_t within = at - run->first;
            slot = run->slot + within / run->length * run->stride + within % run->length;
        }
        combiners[entry.type]((char *)array + (size_t)slot * size,
                              (const char *)message + (size_t)at * size, entry.components, op);
    }
}
