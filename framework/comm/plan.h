/* The inside of a plan. */
#ifndef MTN_PLAN_H
#define MTN_PLAN_H

#include "slots.h"

/* What this rank has to do with one other, or with itself. That rank has the mirror image. */
typedef struct {
    int rank;
    bool on_node;     /* and not this rank itself */
    mtn_slots owned;  /* entries here that it holds as ghosts */
    mtn_slots ghosts; /* ghosts here that it owns */
} mtn_link;

struct mtn_plan {
    mtn_context *ctx;
    int link_count;
    mtn_link *links;        /* by ascending rank */
    bool any_on_node;       /* on any rank */
    MPI_Comm neighbourhood; /* made by the first exchange that needs it */
    bool short_lived;       /* too much so to pay for setting up shared memory */
    struct mtn_kept_exchange *kept;

    /* For messages, if the plan is a layout's: the name of the field that has an array, or NULL. */
    const char *(*name_of)(const mtn_layout *layout, const void *array);
    const mtn_layout *layout;
};

/* A plan that takes over links from mtn_alloc, and sets their `on_node`. Collective. */
mtn_plan *mtn_plan_of_links(mtn_context *ctx, int count, mtn_link *links);

/* An exchange of such arrays, which the plan keeps for the next time. Collective on first use. */
mtn_exchange *mtn_plan_exchange(mtn_plan *plan, int count, const mtn_entry *entries);

static inline void mtn_exchange_array(mtn_exchange *exchange, void *array) {
    mtn_exchange_begin(exchange, &array);
    mtn_exchange_end(exchange);
}

/* Copies each owner's entry in `from` to its ghosts' slots in `to`, once, with no exchange to set
 * up. Collective. */
void mtn_plan_copy(const mtn_plan *plan, size_t entry_size, const void *from, void *to);

/* Waits until an exchange that has begun has read all that it sends, which may then change. */
void mtn_exchange_wait_until_packed(mtn_exchange *exchange);

#endif
