/* Small arithmetic that the program's kernels share. */
#ifndef FEM_VECTORS_H
#define FEM_VECTORS_H

#include <math.h>
#include <muntin.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FEM_MOST_UNKNOWNS = 3 * MTN_MOST_ELEMENT_NODES };

/* For functions that take sizes, so that constants unroll their loops. */
#define FEM_INLINE static inline __attribute__((always_inline))

FEM_INLINE double fem_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FEM_INLINE void fem_cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

#endif
