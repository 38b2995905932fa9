/* The principal stresses. */
#ifndef FEM_RESULTS_PRINCIPAL_H
#define FEM_RESULTS_PRINCIPAL_H

#include <stdint.h>

/* Three for each of `count` stresses, with the greatest first. */
void fem_principal_stresses(int64_t count, const double *stresses, double *principal);

#endif
