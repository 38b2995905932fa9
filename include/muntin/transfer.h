/* Values that go between ranks by id: copied from one layout to another, or added as terms. Any
 * container's layout will do, and so will a program's own. */
#ifndef MUNTIN_TRANSFER_H
#define MUNTIN_TRANSFER_H

#include <muntin/exchange.h>

typedef struct mtn_transfer mtn_transfer;

typedef struct {
    size_t struct_size;
    const mtn_layout *source, *target;
    int fields;                /* that travel together in one message; 1 by default */
    const mtn_entry *entries;  /* one for each field; by default each is one double */
    const int64_t *source_ids; /* NULL, or a map from the target's owned slots; -1 skips one */
} mtn_transfer_desc;
#define MTN_TRANSFER(...)                                                                          \
    { .struct_size = sizeof(mtn_transfer_desc), __VA_ARGS__ }

/* Pairs each owned slot of the target with the source's entry of the same id, or of the id that the
 * map gives. An id that the source lacks is refused by name. A rank's memory is at most in
 * proportion to what it sends and receives. Destroy the transfer before its layouts. Both are
 * collective. */
MTN_API mtn_transfer *mtn_transfer_create(mtn_context *ctx, const mtn_transfer_desc *desc);
MTN_API void mtn_transfer_destroy(mtn_transfer *transfer);

/* Copies from[k], on the source, to the paired slots of to[k], on the target, whose ghosts become
 * stale. The fields may be others each time, and to[k] may be from[k]. It allocates nothing, unless
 * a container has moved: a transfer then remakes itself, but a mapped one is refused.
 * Collective. */
MTN_API void mtn_transfer_forward(mtn_transfer *transfer, mtn_field *const *to,
                                  mtn_field *const *from);

/* The same from the target to the source. A map that names an id twice is refused. Collective. */
MTN_API void mtn_transfer_backward(mtn_transfer *transfer, mtn_field *const *to,
                                   mtn_field *const *from);

/* Sums of terms by id, whose bits depend neither on the terms' order nor on which ranks and threads
 * give them. A sum of n terms is off by at most n * 2^-64 * the largest of them, plus one rounding,
 * whatever other ids and components get. A NaN, or infinities of both signs, make that sum NaN. */
typedef struct mtn_accumulator mtn_accumulator;

/* An empty accumulator for a layout's ids, which lasts through its container's moves. Destroy it
 * before the layout. Both are collective. */
MTN_API mtn_accumulator *mtn_accumulator_create(const mtn_layout *layout, int components);
MTN_API void mtn_accumulator_destroy(mtn_accumulator *accumulator);

/* Gives ids[i], which any rank may own, the terms from terms[i * components]. Threads may call it
 * at once, each with its own number below mtn_threads, but not from a grid's kernel, which may run
 * twice on a point. */
MTN_API void mtn_accumulator_add(mtn_accumulator *accumulator, int thread, int64_t count,
                                 const int64_t *ids, const double *terms);

/* Adds the sums to a field of doubles on the layout, whose value counts as one more term, and
 * empties the accumulator. The ghosts become stale. It refuses an id that the layout lacks, or that
 * has 2^31 terms. Collective. */
MTN_API void mtn_accumulator_flush(mtn_accumulator *accumulator, mtn_field *field);

#endif
