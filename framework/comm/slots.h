/* Lists of slots, and copying their entries to and from a message. */
#ifndef MTN_SLOTS_H
#define MTN_SLOTS_H

#include "runtime.h"
#include <muntin/exchange.h>

/* Blocks of `length` consecutive slots, `stride` apart, that make up list positions from `first`.
 */
typedef struct {
    int64_t first, slot, length, stride;
} mtn_slot_run;

/* Kept as runs where those are long, as on a grid's face, and otherwise one by one. A copy of
 * a list may be narrowed to `count` positions after those `skipped`, except for combining. */
typedef struct {
    int64_t count, skipped;
    int32_t *scattered;
    int64_t run_count;
    mtn_slot_run *runs; /* followed by one whose `first` is the count */
} mtn_slots;

/* The bytes of an entry; one that has none is an error. */
size_t mtn_entry_size(mtn_context *ctx, mtn_entry entry);

mtn_slots mtn_slots_create(mtn_context *ctx, int64_t count, const int64_t *slots);

/* A box of slots from `slot` on, row by row, in at most one run a plane. stride[0] is 1. */
mtn_slots mtn_slots_of_box(mtn_context *ctx, int64_t slot, const int64_t size[3],
                           const int64_t stride[3]);
void mtn_slots_free(mtn_context *ctx, mtn_slots *list);

int64_t mtn_slots_at(const mtn_slots *list, int64_t position);

/* Long lists are shared among `threads`. */
void mtn_slots_pack(const mtn_slots *list, size_t entry_size, const void *array, void *message,
                    int threads);
void mtn_slots_unpack(const mtn_slots *list, size_t entry_size, const void *message, void *array,
                      int threads);

/* A slot may be listed more than once; the message's entries are combined into it in order. */
void mtn_slots_combine(const mtn_slots *list, mtn_entry entry, mtn_op op, const void *message,
                       void *array);

#endif
