/* Small dense systems that one thread solves, such as those of an element or a least-squares fit.
 *
 * Both calls touch only their arguments, so kernels may make them, and their bits are the same on
 * any processor. They do nothing if an array is NULL. */
#ifndef MUNTIN_LU_H
#define MUNTIN_LU_H

#include <muntin/base.h>

/* Replaces a size x size matrix, stored column after column, by its LU factors. Rows are not
 * exchanged, so it should be positive semidefinite or diagonally dominant. A pivot is dropped
 * unless its diagonal entry is positive, and it is over `least_pivot` times that. Returns how many
 * were. */
MTN_API int64_t mtn_lu_factor(int64_t size, double *matrix, double least_pivot);

/* Replaces a right-hand side by the solution. The unknown of a dropped pivot is 0, which solves a
 * singular system that has a solution. */
MTN_API void mtn_lu_solve(int64_t size, const double *factors, double *vector);

#endif
