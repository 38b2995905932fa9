/* Arrays that grow at the end, in memory from mtn_alloc, at a constant mean cost for each item. */
#ifndef MTN_ARRAY_H
#define MTN_ARRAY_H

#include "runtime.h"

/* Returns the block, which may be NULL, if it has room for `count` items, and else resizes it to at
 * least twice its size. On failure the result is NULL. */
void *mtn_grow(mtn_context *ctx, void *items, int64_t count, size_t size);

/* Bytes that carry their size. It starts zeroed, and a failure leaves it as it was. */
typedef struct {
    char *bytes;
    int64_t size, room;
} mtn_array;

bool mtn_array_reserve(mtn_context *ctx, mtn_array *array, int64_t room);

/* Returns `size` more bytes, zeroed, or NULL after an error. The size is above 0. */
void *mtn_array_add(mtn_context *ctx, mtn_array *array, int64_t size);

bool mtn_array_append(mtn_context *ctx, mtn_array *array, const void *bytes, int64_t size);

#endif
