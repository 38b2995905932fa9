/* What the direct sum's vector kernels read and write. Each target adds its sources in the order
 * given, in a lane of its own, so its sums do not depend on the other targets. */
#ifndef NBODY_GRAVITY_DIRECT_KERNEL_H
#define NBODY_GRAVITY_DIRECT_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

/* `state` is the position and then the velocity. */
typedef struct {
    double state[6], mass;
    int64_t id;
} double_body;

/* Each value is state + rest, so that differences keep their digits far from the origin. */
typedef struct {
    float state[6], rest[6], mass;
    int32_t id;
} float_body;

/* A target's sums over its sources, without G. */
enum {
    SUM_ACCELERATION = 0,    /* 3 values */
    SUM_DEPTH = 3,           /* m / r */
    SUM_CLOSENESS,           /* 1 / r^2; only in single precision */
    SUM_JERK,                /* 3 values; this and the next only if asked for */
    SUM_PULL = SUM_JERK + 3, /* m / r^2 */
    SUMS
};
typedef double direct_sums[SUMS];

/* The most targets of one call, and the sources after the last that are read but not used. */
enum { DIRECT_GROUP = 48, DIRECT_SPARE_SOURCES = 8 };

/* The bodies are all double_body or all float_body. A target skips the source with its own id.
 * Sources come in ascending id. */
typedef struct {
    const void *sources;
    int64_t count;
    double softening;
    bool with_jerk;
    /* Unless this is NULL, it has each id's own softening squared, to be multiplied by `per_area`,
     * and a pair takes the greater. */
    const double *softened;
    double per_area;
} direct_sources;

typedef void direct_kernel(const direct_sources *from, const void *targets, int count,
                           direct_sums *sums);
direct_kernel direct_doubles_128, direct_doubles_256, direct_doubles_512;
direct_kernel direct_floats_128, direct_floats_256, direct_floats_512;

#endif
