/* The subspace in which eigenvectors are sought: a basis V with V' B V = I, its images, and the
 * best approximations that it holds (Ritz pairs). All calls are collective. */
#ifndef MTN_EIGEN_SUBSPACE_H
#define MTN_EIGEN_SUBSPACE_H

#include "columns.h"
#include "pencil.h"

typedef struct {
    const mtn_pencil *pencil;
    int size, capacity;
    double **v, **av, **bv; /* `capacity` columns each; `bv` is `v` if B is the identity */
    double *projected;      /* V' A V, whose columns are `capacity` apart */
    double *values;         /* of the Ritz pairs, ascending */
    double *vectors;        /* their coefficients, size x size */
    double *previous;       /* those before the last vectors came */
    int previous_size;
    double *work[2]; /* as large as `projected` */
} mtn_subspace;

mtn_subspace mtn_subspace_create(const mtn_pencil *pencil, int capacity);
void mtn_subspace_free(const mtn_subspace *space);

/* Takes in the `count` columns that follow the basis in `v`, less any that add nothing, and finds
 * the Ritz pairs again. Returns how many it took. */
int mtn_subspace_expand(mtn_subspace *space, int count);

/* Keeps the `kept` lowest Ritz vectors, and the directions in which the listed ones last moved. */
void mtn_subspace_restart(mtn_subspace *space, int kept, int count, const int *moving);

/* Puts A x - lambda B x of each listed pair in the columns that follow the basis in `av`. */
void mtn_subspace_residuals(const mtn_subspace *space, int count, const int *pairs);

/* A Ritz vector from `v`, or its image from `av` or `bv`. */
void mtn_subspace_vector(const mtn_subspace *space, double *const *basis, int pair, double *x);

#endif
