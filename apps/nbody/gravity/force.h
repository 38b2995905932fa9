/* Gravity between the bodies, and what a method of summing it must provide. */
#ifndef NBODY_GRAVITY_FORCE_H
#define NBODY_GRAVITY_FORCE_H

#include "bodies.h"

typedef struct {
    double G, softening; /* Plummer's: the potential is -G m / sqrt(r^2 + softening^2) */
    bool by_type;    /* a pair has the greater of its bodies' own; `softening` is the greatest */
    double theta;    /* the tree's opening angle */
    bool mixed;      /* pairs in single precision */
    int vector_bits; /* 128, 256 or 512: which build of a kernel to call */
} force_law;

/* Both calls are collective.
 *
 * `create` makes the method's state, which the context owns. The bodies outlast it, and need not
 * have their values yet.
 *
 * `evaluate` moves the bodies between ranks as it sees fit, sets the acceleration and potential of
 * those that are due, and returns the interactions that this rank computed. `due` is a field of one
 * MTN_BYTE, or NULL for all. Every
 * coordinate is finite and within FORCE_FARTHEST of 0. A body on top of one with mass, without
 * softening, is left with a non-finite value, and the caller names the two. */
typedef struct {
    void *(*create)(body_set *bodies, const force_law *law);
    int64_t (*evaluate)(void *state, mtn_field *due);
} force_method;

/* The fifth power of a distance is still a double. */
#define FORCE_FARTHEST 1e60

/* Sums take masses in this unit and G times it, so that extreme masses leave the range of a double
 * to the distances. A power of two changes no digit. Collective. */
static inline double force_mass_unit(const body_set *bodies) {
    const double heaviest = mtn_field_max(bodies->mass), size = logb(heaviest);
    return isnormal(heaviest) && fabs(size) > 200 ? exp2(size) : 1;
}

extern const force_method direct_method, tree_method;

#endif
