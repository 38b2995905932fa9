/* Changing which ids a layout lists on each rank, and in which slots. All its fields follow, one at
 * a time, so the extra memory is about that of the largest. */
#ifndef MTN_MIGRATE_H
#define MTN_MIGRATE_H

#include "layout.h"
#include "sort_and_map.h"

/* Sends each owned slot to rank owners[slot], or removes it if that is -1, and drops the ghosts.
 * Returns how many stay. One whose slot is less than that keeps it; any other fills a gap, and its
 * entry of `owners` becomes the new slot. Arrivals follow, by sender and in the sender's order.
 * Collective. */
int64_t mtn_layout_send(mtn_layout *layout, int *owners);

/* A length for an array by slot that most moves will not outgrow. */
static inline int64_t mtn_room_for(int64_t owned) {
    return owned + owned / 32;
}

/* Puts the owned slot order[k].value in slot k. There must be no ghosts, as after mtn_layout_send.
 * Local. */
void mtn_layout_reorder(mtn_layout *layout, const mtn_keyed *order);

/* Gives the ids and every field room for so many slots. Those that remain keep their entries, and
 * new ones are zero. The caller sets the layout's `total` if that changes. Local. */
void mtn_layout_resize(mtn_layout *layout, int64_t owned, int64_t ghosts);

#endif
