/* Random numbers that depend on their key alone, and so not on ranks, threads or order. */
#ifndef MUNTIN_RANDOM_H
#define MUNTIN_RANDOM_H

#include <muntin/base.h>

/* Each key gives a sequence of its own, and these give its first `count` values. `id` is typically
 * a global id or a task, and `stream` a step or a purpose. Uniform values lie strictly between 0
 * and 1. Normal ones have mean 0 and variance 1, and are independent of the uniform ones of the
 * same key. Any thread may call these. */
MTN_API void mtn_random_uniform(uint64_t seed, int64_t id, int64_t stream, int64_t count,
                                double *values);
MTN_API void mtn_random_normal(uint64_t seed, int64_t id, int64_t stream, int64_t count,
                               double *values);

#endif
