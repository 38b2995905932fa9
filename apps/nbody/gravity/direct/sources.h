/* The inside of a direct sum: all bodies with mass, as every rank holds them. */
#ifndef NBODY_GRAVITY_DIRECT_SOURCES_H
#define NBODY_GRAVITY_DIRECT_SOURCES_H

#include "direct_kernel.h"
#include "gravity/force.h"

/* Powers of two that bring the bodies into the range of a float. */
typedef struct {
    double length, speed, mass;
} float_units;

/* What a rank tells the others of its bodies. The extremes are only for mixed precision. */
typedef struct {
    int64_t sources, targets;
    double farthest, fastest;
} holding;

typedef struct {
    const double *position, *velocity, *mass; /* no velocity unless the jerk is wanted */
    const mtn_layout *layout;
    double per_mass;
} columns;

typedef struct {
    body_set *bodies;
    force_law law; /* its G is for masses in their unit, once that is known */
    double per_mass;
    columns owned;     /* as of the last gather */
    holding *holdings; /* of each rank */
    int64_t *bytes;    /* likewise: its part of a gather */
    double_body *mail; /* gathered bodies, rank by rank; only on several ranks */
    int64_t *slots;    /* of this rank's targets */
    int32_t *places;   /* of each id among the sources */
    double *softened;  /* that field in id order, or NULL */
    double_body *sources;
    float_body *float_sources;
    int64_t source_count; /* -1 until the masses are known */
    bool with_jerk, floats_fit, warned;
    float_units units;
} direct_sum;

/* Copies the bodies in some slots or, without `slots`, in those from `first` on. */
void direct_load(const direct_sum *sum, const int64_t *slots, int64_t first, int64_t count,
                 double_body *to);

float_body direct_narrow(const double_body *body, float_units units);

/* Brings the sources up to date, and tells all ranks how many targets this one has. Collective. */
void direct_gather(direct_sum *sum, int64_t targets, bool with_jerk);

#endif
