/* What the two forms of a loop over pairs have in common. */
#ifndef MTN_PAIR_LOOP_H
#define MTN_PAIR_LOOP_H

#include "check/watch.h"
#include "neighbours.h"

enum { MTN_LONGEST_PAIR_BATCH = 128 };

typedef struct {
    mtn_loop loop;
    mtn_particles *particles;
    int beyond[3];  /* images on each side of the nearest that can be within the cutoff */
    int64_t images; /* in all */
} mtn_pair_loop;

/* A loop at the start of `size` bytes. Its kind takes the next three for its own. */
mtn_loop *mtn_pair_loop_create(mtn_particles *particles, size_t size, const mtn_loop_kind *kind,
                               void (*kernel)(void), void *user, const char *call);
void mtn_pair_loop_prepare(mtn_loop *loop);
void mtn_pair_loop_study(mtn_loop *loop);
extern const struct mtn_watch mtn_pair_watch;

#endif
