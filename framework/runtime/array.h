/* Arrays that grow at the end, in memory from mtn_alloc, at a constant mean cost for each item. */
#ifndef MTN_ARRAY_H
#define MTN_ARRAY_H

#include "runtime.h"
#include <string.h>

/* Returns the block, which may be NULL, if it has room for `count` items, and else resizes it to at
 * least twice its size. On failure the result is NULL. */
static inline void *mtn_grow(mtn_context *ctx, void *items, int64_t count, size_t size) {
    const int64_t room = (int64_t)(mtn_allocated_size(items) / size);
    return items && count <= room ? items : mtn_resize(ctx, items, mtn_max(count, 2 * room), size);
}

/* Bytes that carry their size. It starts zeroed, and a failure leaves it as it was. */
typedef struct {
    char *bytes;
    int64_t size, room;
} mtn_array;

static inline bool mtn_array_reserve(mtn_context *ctx, mtn_array *array, int64_t room) {
    if (room <= array->room)
        return true;
    char *bytes = mtn_grow(ctx, array->bytes, mtn_max(room, 256), 1);
    if (bytes)
        *array = (mtn_array){bytes, array->size, (int64_t)mtn_allocated_size(bytes)};
    return bytes != NULL;
}

/* Returns `size` more bytes, zeroed, or NULL after an error. The size is above 0. */
static inline void *mtn_array_add(mtn_context *ctx, mtn_array *array, int64_t size) {
    if (!mtn_array_reserve(ctx, array, array->size + size))
        return NULL;
    array->size += size;
    return memset(array->bytes + array->size - size, 0, (size_t)size);
}

static inline bool mtn_array_append(mtn_context *ctx, mtn_array *array, const void *bytes,
                                    int64_t size) {
    if (!mtn_array_reserve(ctx, array, array->size + size))
        return false;
    if (size > 0)
        memcpy(array->bytes + array->size, bytes, (size_t)size);
    array->size += size;
    return true;
}

#endif
