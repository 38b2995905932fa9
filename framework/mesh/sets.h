/* Union-find. An item's parent is never after it, so a set's root is its least item. */
#ifndef MTN_SETS_H
#define MTN_SETS_H

#include <stdint.h>

static inline int32_t mtn_set_root(int32_t *parents, int32_t item) {
    while (parents[item] != item) {
        parents[item] = parents[parents[item]];
        item = parents[item];
    }
    return item;
}

/* Joins the set of `root` with that of `item`, and returns the root of both. */
static inline int32_t mtn_join_sets(int32_t *parents, int32_t root, int32_t item) {
    const int32_t other = mtn_set_root(parents, item), least = other < root ? other : root;
    parents[other] = parents[root] = least;
    return least;
}

#endif
