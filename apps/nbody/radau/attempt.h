/* One attempt at a step: what the stepper and the kernels of each vector width share. */
#ifndef NBODY_RADAU_ATTEMPT_H
#define NBODY_RADAU_ATTEMPT_H

#include "scheme.h"
#include <stdint.h>

/* What a body hands on to its next step, besides its position and velocity. */
typedef struct {
    double x_low[3], v_low[3]; /* what rounding took from those two */
    double force[3][NODES];    /* the last step's accelerations, in the stepper's unit of time */
} orbit_memory;

typedef struct {
    double x[3], v[3];
    orbit_memory memory;
} orbit;

/* A body during an attempt. The caller sets `now`, `pull` and `softened`. */
typedef struct {
    nodal shift[3], force[3]; /* the position less now.x, and the acceleration */
    nodal strength, tide;     /* the sums of G m / r^2 and of G m / r^3 */
    orbit now, next;
    double before[3]; /* the previous iteration's force at the last node */
    double pull;      /* G m */
    double softened;  /* the square of its softening */
    double turn;      /* the square of the step over its orbit's time scale; infinite on failure */
    int64_t id;
} radau_body;

typedef struct {
    radau_scheme scheme;
    nodal forecast[NODES]; /* from the last step's forces to this one's */
    double dt, last_dt;
    double per_unit; /* 1 over the unit of time in which accelerations and G m are given */
    radau_body *sources;
    int64_t source_count;
} radau_attempt;

/* Each finds `next` and `turn` from `now`, and returns the interactions that it computed. The first
 * does so for all bodies with mass. After it, the second does so for one without, on any thread. */
typedef int64_t radau_sources_kernel(radau_attempt *attempt);
typedef int64_t radau_tracer_kernel(const radau_attempt *attempt, radau_body *tracer);
radau_sources_kernel radau_sources_128, radau_sources_256, radau_sources_512;
radau_tracer_kernel radau_tracer_128, radau_tracer_256, radau_tracer_512;

#endif
