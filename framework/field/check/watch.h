/* What a container tells the checks about a loop's items. */
#ifndef MTN_CHECK_WATCH_H
#define MTN_CHECK_WATCH_H

#include "array.h"
#include "loop/loop.h"
#include <string.h>

/* The slots of one layout, as one item's kernel sees them. The arrays hold mtn_batch, and these may
 * overlap. */
typedef struct {
    mtn_array around; /* where a slip is likely to reach */
    mtn_array near;   /* what a field with a halo may be read at */
    int64_t own;      /* or -1 */
} mtn_surroundings;

static inline void mtn_add_slots(mtn_context *ctx, mtn_array *list, int64_t first, int64_t end) {
    if (first < end)
        mtn_array_append(ctx, list, &(mtn_batch){first, end}, sizeof(mtn_batch));
}

/* An item is known by its slot. Only `item` is needed. */
struct mtn_watch {
    const char *item;   /* what a slot holds, for messages */
    const char *beyond; /* the cure for a read past what is near */
    bool repeatable;    /* the kernel may run twice on an item */
    bool any_slot;      /* a field with a halo may be read anywhere */

    /* Adds to empty lists. */
    void (*surround)(const mtn_loop *loop, int64_t item, const mtn_layout *layout,
                     mtn_surroundings *slots);
    /* Runs the kernel on one item, with its terms at the item's slot, and returns a hash of any
     * results that go to no field. By default it is the loop's `run`. */
    uint64_t (*run)(const mtn_loop *loop, const mtn_worker *worker, int64_t item);
    /* The layouts whose fields the kernel may come upon, with NULL past the last. By default there
     * is only the loop's. */
    const mtn_layout *(*layout)(const mtn_loop *loop, int position);
    /* These two are for a loop without a layout: how many items there are, and the slot of one. A
     * `turn` above 0 lets the container move the choice to a side. */
    int64_t (*count)(const mtn_loop *loop);
    int64_t (*pick)(const mtn_loop *loop, int64_t index, int64_t turn);
    /* As in "point (3, 4)"; by default the item's noun and id. */
    mtn_phrase (*place)(const mtn_loop *loop, const mtn_layout *layout, int64_t slot);
    /* A better cure than `beyond` for a read at this slot, or NULL. */
    const char *(*cure)(const mtn_loop *loop, int64_t item, int64_t slot);
    /* The cure for an output that is read or left unset, if it is not the usual one; or NULL. */
    const char *(*output_cure)(const mtn_loop *loop);

    /* These two are for kernels on boxes. The first readies the point before an item along an axis,
     * and returns its slot; or the item's, if the loop has no such point. The second runs the
     * kernel on a box that ends at the item, and starts `lead` points before it. */
    int64_t (*point_before)(const mtn_loop *loop, int64_t item, int axis);
    void (*run_box)(const mtn_loop *loop, const mtn_worker *worker, int64_t item, int axis,
                    int lead);
};

/* Whether the loop's next step is to be checked. It is the same on all ranks. */
bool mtn_loop_check_due(mtn_loop *loop);

/* Holds the kernel to its declarations on a sample of the items, or on all with --check. The halos
 * must have come. Items that it has done for good drop out of the loop's `chosen`. Collective. */
void mtn_loop_check(mtn_loop *loop);

#endif
