/* Bytes of an array that the ranks hold in many small stretches, as they do a block-cyclic matrix
 * or a raster's rows, and their way into a few large ones. */
#ifndef MTN_SCATTERED_H
#define MTN_SCATTERED_H

#include "files/atomic_write.h"

/* This rank's stretches of the array, in ascending order. No two ranks hold the same byte. */
typedef struct {
    int64_t count;
    mtn_stretch (*stretch)(const void *subject, int64_t index);
    /* Copies a part of a stretch, which counts from that stretch's start. */
    void (*read)(const void *subject, int64_t index, mtn_stretch part, void *into);
    const void *subject;
} mtn_scattered;

/* Brings each rank the stretch that it wants, from whichever ranks hold it. Collective. */
void mtn_scattered_fetch(mtn_context *ctx, mtn_scattered held, mtn_stretch wanted, void *into);

/* Writes the whole array to its place in a file, in large writes. Collective. */
void mtn_scattered_write(mtn_staged *file, mtn_stretch place, mtn_scattered held);

/* Writes this rank's stretches `first` to end - 1, from any thread. That is safe only where
 * mtn_staged_share_cache says so. */
void mtn_scattered_write_in_place(mtn_staged *file, mtn_stretch place, mtn_scattered held,
                                  int64_t first, int64_t end);

#endif
