/* Products of tall blocks of vectors with each other and with small matrices, each in one pass.
 *
 * A column is an array by slot. Small matrices are stored column after column. */
#ifndef MTN_EIGEN_COLUMNS_H
#define MTN_EIGEN_COLUMNS_H

#include "vector_loop.h"

typedef struct {
    int count;
    double *const *at;
} mtn_tall;

/* products = left' right, in one reproducible reduction. Collective. */
void mtn_tall_gram(const mtn_sweeper *sweeper, mtn_tall left, mtn_tall right, double *products);

/* to = from factors. The two may share columns. */
void mtn_tall_combine(const mtn_sweeper *sweeper, mtn_tall to, mtn_tall from,
                      const double *factors);

/* The eigenvalues of a small symmetric matrix, ascending, and its orthonormal eigenvectors. It
 * overwrites the matrix. */
void mtn_small_eigen(int size, double *matrix, double *values, double *vectors);

#endif
