/* The lowest eigenpairs of A x = lambda B x, for symmetric operators on any layout.
 *
 * Eigenvalues may be repeated or zero, and the units do not matter. The bits are the same on any
 * ranks and threads if those of the operators are. */
#ifndef MUNTIN_EIGEN_H
#define MUNTIN_EIGEN_H

#include <muntin/operator.h>

typedef struct {
    size_t struct_size;
    /* On |A x - lambda B x| / |lambda B x| in the preconditioner's norm; 1e-6 by default. That is
     * about the error of a vector, and its square that of an eigenvalue. A value under 1e-11 is
     * taken as 1e-11, and a pair that rounding keeps above it counts as converged. */
    double tolerance;
    /* NULL, or an MTN_BYTE for each unknown, which is not zero where x is held at zero. So are the
     * unknowns of mtn_matrix_constrain on A, and those that a grid's loop holds or masks out. */
    const mtn_field *held;
    const mtn_field *coordinates; /* for displacements, as in a solver's settings */
    /* NULL for what a solver would make of A, which must then have a positive diagonal. Otherwise
     * symmetric, positive definite, and near a multiple of the inverse of A + s B for some s. */
    mtn_operator *preconditioner;
    int64_t *iterations; /* NULL, or where to put their number */
    bool monitor;        /* prints each iteration's progress, as mtn_note does */
    /* NULL, or an array for how far the rounding of A's entries can move each eigenvalue. One that
     * lies within a few times that of zero is given as 0. */
    double *roundings;
} mtn_eigen_desc;
#define MTN_EIGEN(...)                                                                             \
    { .struct_size = sizeof(mtn_eigen_desc), __VA_ARGS__ }

/* Finds the `count` lowest eigenvalues, at most 1,000, in ascending order and each as often as it
 * occurs. B is positive definite, or NULL for the identity. `desc` may be NULL.
 *
 * `vectors` is NULL, or `count` fields that get the eigenvectors, with x . B x = 1. Of a vector's
 * entries that have over 0.6 of the largest magnitude, the one with the least id is positive. On a
 * grid, x has the sides of the field that A's loop declares, or else of the first vector, with
 * values of zero.
 *
 * Returns how many it found. That is less than `count` only if there are fewer free unknowns, and
 * the other values are then NaN and their vectors zero. Not converging is an error. Collective. */
MTN_API int mtn_eigen_solve(mtn_operator *a, mtn_operator *b, int count, double *values,
                            mtn_field *const *vectors, const mtn_eigen_desc *desc);

#endif
