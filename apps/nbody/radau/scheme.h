/* The constants of collocation at the eight Gauss-Radau nodes of a step from 0 to 1. */
#ifndef NBODY_RADAU_SCHEME_H
#define NBODY_RADAU_SCHEME_H

enum { NODES = 8, LAST_NODE = NODES - 1 };

typedef struct {
    _Alignas(64) double at[NODES];
} nodal;

/* The places in a summary: a force's first and second integrals over the step, and its first and
 * second derivatives at the last node. */
enum { KICK, DRIFT, SLOPE, CURVATURE };

/* Row m of each matrix is what the force at node m contributes. */
typedef struct {
    nodal node;
    nodal barycentric;  /* 1 over the product of a node's distances from the others */
    nodal twice[NODES]; /* to the second integral from 0 to each node */
    nodal summary[NODES];
} radau_scheme;

void radau_derive(radau_scheme *scheme);

#endif
