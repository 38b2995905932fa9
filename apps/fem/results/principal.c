/* Diagonalises stresses by Jacobi's rotations. Unlike the cubic's formula, these keep all digits
 * where two principal stresses are equal, as in plain tension. */
#include "principal.h"

#include "physics/physics.h"

#include <float.h>

enum { SWEEPS = 4, LANES = 32 };

/* Clears the shear between axes p and p + 1. */
FEM_INLINE void rotate(double (*stress)[LANES], int p) {
    const int q = (p + 1) % 3, r = (p + 2) % 3;
    for (int e = 0; e < LANES; e++) {
        const double half = (stress[q][e] - stress[p][e]) / 2, shear = stress[3 + p][e];
        const double tangent =
            shear / (half + copysign(sqrt(half * half + shear * shear + 0x1p-200), half));
        const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
        const double with_p = stress[3 + r][e], with_q = stress[3 + q][e];
        stress[p][e] -= tangent * shear;
        stress[q][e] += tangent * shear;
        stress[3 + p][e] = 0;
        stress[3 + r][e] = cosine * with_p - sine * with_q;
        stress[3 + q][e] = sine * with_p + cosine * with_q;
    }
}

FEM_INLINE void put_in_order(double *greater, double *lesser) {
    const double a = *greater, b = *lesser;
    *greater = a < b ? b : a;
    *lesser = a < b ? a : b;
}

MTN_KERNEL static void diagonalise(int count, const double *stresses, double *principal) {
    double stress[FEM_STRESSES][LANES] = {{0}}, sizes[LANES];
    for (int e = 0; e < count; e++, stresses += FEM_STRESSES) {
        sizes[e] = DBL_MIN;
        for (int i = 0; i < FEM_STRESSES; i++)
            sizes[e] = fabs(stresses[i]) > sizes[e] ? fabs(stresses[i]) : sizes[e];
        for (int i = 0; i < FEM_STRESSES; i++)
            stress[i][e] = stresses[i] / sizes[e];
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        rotate(stress, 0);
        rotate(stress, 1);
        rotate(stress, 2);
    }
    for (int e = 0; e < count; e++, principal += 3) {
        for (int i = 0; i < 3; i++)
            principal[i] = stress[i][e] * sizes[e];
        for (int i = 0; i < 3; i++)
            put_in_order(&principal[i % 2], &principal[i % 2 + 1]);
    }
}

void fem_principal_stresses(int64_t count, const double *stresses, double *principal) {
    for (int64_t first = 0; first < count; first += LANES)
        diagonalise(count - first < LANES ? (int)(count - first) : LANES,
                    &stresses[first * FEM_STRESSES], &principal[3 * first]);
}
