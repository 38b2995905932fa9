/* Indices dealt to parts a block at a time, as cards are. A part keeps its own in order. */
#ifndef MTN_BLOCK_CYCLIC_H
#define MTN_BLOCK_CYCLIC_H

#include "runtime.h"

typedef struct {
    int64_t size, block;
    int parts, part; /* `part` is this rank's */
    int64_t held;    /* by this rank */
} mtn_cyclic;

static inline int mtn_cyclic_owner(const mtn_cyclic *axis, int64_t index) {
    return (int)(index / axis->block % axis->parts);
}

/* How many indices below `index` a part holds; for its owner, that is where it keeps `index`. */
static inline int64_t mtn_cyclic_before(const mtn_cyclic *axis, int part, int64_t index) {
    const int64_t round = axis->block * axis->parts, rest = index % round - part * axis->block;
    return index / round * axis->block + mtn_max(0, mtn_min(rest, axis->block));
}

/* The index that a part keeps at a position. */
static inline int64_t mtn_cyclic_index(const mtn_cyclic *axis, int part, int64_t position) {
    return (position / axis->block * axis->parts + part) * axis->block + position % axis->block;
}

#endif
