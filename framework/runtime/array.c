/* Grows arrays by doubling. */
#include "array.h"

#include <string.h>

void *mtn_grow(mtn_context *ctx, void *items, int64_t count, size_t size) {
    const int64_t room = (int64_t)(mtn_allocated_size(items) / size);
    return items && count <= room ? items : mtn_resize(ctx, items, mtn_max(count, 2 * room), size);
}

bool mtn_array_reserve(mtn_context *ctx, mtn_array *array, int64_t room) {
    if (room <= array->room)
        return true;
    char *bytes = mtn_grow(ctx, array->bytes, mtn_max(room, 256), 1);
    if (bytes)
        *array = (mtn_array){bytes, array->size, (int64_t)mtn_allocated_size(bytes)};
    return bytes != NULL;
}

void *mtn_array_add(mtn_context *ctx, mtn_array *array, int64_t size) {
    if (!mtn_array_reserve(ctx, array, array->size + size))
        return NULL;
    array->size += size;
    return memset(array->bytes + array->size - size, 0, (size_t)size);
}

bool mtn_array_append(mtn_context *ctx, mtn_array *array, const void *bytes, int64_t size) {
    if (!mtn_array_reserve(ctx, array, array->size + size))
        return false;
    if (size > 0)
        memcpy(array->bytes + array->size, bytes, (size_t)size);
    array->size += size;
    return true;
}
