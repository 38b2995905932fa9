/* Union-find for several threads at once. An item's parent is never after it, so a set's root is
 * its least item. */
#ifndef MTN_UNION_FIND_H
#define MTN_UNION_FIND_H

#include <stdint.h>

static inline int32_t mtn_set_root(int32_t *parents, int32_t item) {
    for (int32_t parent; (parent = __atomic_load_n(&parents[item], __ATOMIC_RELAXED)) != item;) {
        const int32_t above = __atomic_load_n(&parents[parent], __ATOMIC_RELAXED);
        if (above != parent)
            __atomic_store_n(&parents[item], above, __ATOMIC_RELAXED);
        item = above;
    }
    return item;
}

/* Joins the sets of two items, and returns what was then the root of both. */
static inline int32_t mtn_join_sets(int32_t *parents, int32_t a, int32_t b) {
    while ((a = mtn_set_root(parents, a)) != (b = mtn_set_root(parents, b))) {
        const int32_t least = a < b ? a : b;
        int32_t greatest = a < b ? b : a;
        if (__atomic_compare_exchange_n(&parents[greatest], &greatest, least, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return least;
    }
    return a;
}

#endif
