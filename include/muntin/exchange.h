/* Moving array entries between ranks: again and again by a plan, or once by the router.
 * A slot is an entry's position in a rank's own array. */
#ifndef MUNTIN_EXCHANGE_H
#define MUNTIN_EXCHANGE_H

#include <muntin/base.h>

typedef struct mtn_exchange mtn_exchange;

/* Ghost i, at slots[i] here, is a copy of the entry at owner_slots[i] on rank owners[i], which may
 * be this rank. A layout makes its own plan from global ids. Collective. */
MTN_API mtn_plan *mtn_plan_create(mtn_context *ctx, int64_t ghosts, const int64_t *slots,
                                  const int *owners, const int64_t *owner_slots);

/* Destroy a plan's exchanges first. Collective. */
MTN_API void mtn_plan_destroy(mtn_plan *plan);

typedef enum {
    MTN_TRANSPORT_AUTO,     /* as --transport says; by default the same as shared */
    MTN_TRANSPORT_P2P,      /* persistent sends and receives */
    MTN_TRANSPORT_NEIGHBOR, /* one neighbourhood collective */
    MTN_TRANSPORT_SHARED    /* shared memory inside a node, p2p between nodes */
} mtn_transport;

/* What one slot of an array holds. */
typedef struct {
    mtn_type type;
    int components;
} mtn_entry;

typedef struct {
    size_t struct_size;
    int arrays;               /* that travel together in one message */
    const mtn_entry *entries; /* one for each array */
    bool reverse;             /* combine ghosts into their owners, in place of copying to ghosts */
    mtn_op op;                /* how a reverse exchange combines */
    mtn_transport transport;
} mtn_exchange_desc;
#define MTN_EXCHANGE(...)                                                                          \
    { .struct_size = sizeof(mtn_exchange_desc), __VA_ARGS__ }

/* Makes the buffers and requests, so that an exchange allocates nothing. A reverse sum adds in rank
 * order, so its floating-point bits repeat on one layout only. Collective. */
MTN_API mtn_exchange *mtn_exchange_create(mtn_plan *plan, const mtn_exchange_desc *desc);
MTN_API void mtn_exchange_destroy(mtn_exchange *exchange);

/* Starts an exchange on the arrays, which may be others each time. Collective. Until
 * mtn_exchange_end, the entries being sent may be read but not written. Going forward, ghosts must
 * be left alone; in reverse, owned entries change only inside mtn_exchange_end. */
MTN_API void mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays);

/* Moves messages along, which MPI does not do unasked, and says whether all have arrived. Call it
 * now and then during overlapped work; inside a parallel region, from the main thread only. */
MTN_API bool mtn_exchange_test(mtn_exchange *exchange);

/* Waits for the messages. Collective: all ranks end their exchanges in the same order. */
MTN_API void mtn_exchange_end(mtn_exchange *exchange);

/* Sends record i to rank destinations[i], which need not expect it. Returns the *received records
 * that came here, ordered by sender and then as they were given; free them with mtn_free.
 * Collective. */
MTN_API void *mtn_route(mtn_context *ctx, int64_t count, size_t record_size, const void *records,
                        const int *destinations, int64_t *received);

#endif
