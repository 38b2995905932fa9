/* Sorting by 64-bit keys, and looking ids up. All calls are local. */
#ifndef MTN_SORT_AND_MAP_H
#define MTN_SORT_AND_MAP_H

#include "runtime.h"

typedef struct {
    uint64_t key;
    int64_t value;
} mtn_keyed;

/* Sorts by ascending key, keeping the order of equal keys. Threaded for large counts. */
void mtn_sort_keyed(mtn_context *ctx, int64_t count, mtn_keyed *items);

/* Returns the positions of records, as values, in stable order of the 64-bit key that is `key`
 * bytes into each, or NULL on an error. */
mtn_keyed *mtn_order_by(mtn_context *ctx, int64_t count, size_t size, const void *records,
                        size_t key);

/* The same in order of `key`, and where that is equal, of `second_key`. */
mtn_keyed *mtn_order_by_two(mtn_context *ctx, int64_t count, size_t size, const void *records,
                            size_t key, size_t second_key);

/* How many of some sorted items have a key below this one. */
static inline int64_t mtn_keys_below(int64_t count, const mtn_keyed *sorted, uint64_t key) {
    int64_t low = 0;
    for (int64_t high = count, middle; (middle = (low + high) / 2) < high;)
        if (sorted[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    return low;
}

/* mtn_sort_keyed by insertion, which needs no memory. */
static inline void mtn_sort_few_keyed(int64_t count, mtn_keyed *items) {
    for (int64_t k = 1; k < count; k++) {
        const mtn_keyed item = items[k];
        int64_t at = k;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* A hash table from ids, which are not negative, to values. Any thread may look ids up. */
typedef struct {
    mtn_keyed *table; /* keys are id + 1, so that zero is an empty place */
    int shift;
} mtn_id_map;

/* An empty map with room for `capacity` ids; check mtn_ok. Free it with mtn_free(ctx, table). */
mtn_id_map mtn_id_map_create(mtn_context *ctx, int64_t capacity);

static inline uint64_t mtn_id_map_hash(const mtn_id_map *map, int64_t id) {
    return (((uint64_t)id + 1) * UINT64_C(0x9E3779B97F4A7C15)) >> map->shift;
}

/* A large map is far from the cache, so a loop over ids asks for each so many turns early. */
enum { MTN_ID_MAP_LEAD = 24 };
#define MTN_ID_MAP_EXPECT(map, id) __builtin_prefetch(&(map)->table[mtn_id_map_hash(map, id)])

static inline mtn_keyed *mtn_id_map_place(const mtn_id_map *map, int64_t id) {
    const uint64_t key = (uint64_t)id + 1, mask = UINT64_MAX >> map->shift;
    uint64_t at = mtn_id_map_hash(map, id);
    while (map->table[at].key && map->table[at].key != key)
        at = (at + 1) & mask;
    return &map->table[at];
}

/* Returns the id's value, or -1. */
static inline int64_t mtn_id_map_find(const mtn_id_map *map, int64_t id) {
    const mtn_keyed *place = mtn_id_map_place(map, id);
    return place->key ? place->value : -1;
}

/* Adds the id unless it is there, and returns the value that it has now. */
static inline int64_t mtn_id_map_add(mtn_id_map *map, int64_t id, int64_t value) {
    mtn_keyed *place = mtn_id_map_place(map, id);
    if (!place->key)
        *place = (mtn_keyed){(uint64_t)id + 1, value};
    return place->value;
}

#endif
