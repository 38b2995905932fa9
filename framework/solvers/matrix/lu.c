/* Dense elimination, a column at a time. The diagonal keeps the inverses of the pivots, or zeros.
 */
#include "runtime.h"
#include <muntin/lu.h>

MTN_INLINED void subtract_multiple(int64_t first, int64_t end, double factor,
                                   const double *restrict from, double *restrict to) {
    for (int64_t i = first; i < end; i++)
        to[i] -= factor * from[i];
}

MTN_INLINED void substitute_forward(int64_t size, const double *factors, int64_t columns,
                                    double *vector) {
    for (int64_t k = 0; k < columns; k++)
        if (vector[k] != 0)
            subtract_multiple(k + 1, size, vector[k], factors + k * size, vector);
}

MTN_KERNEL static int64_t eliminate(int64_t size, double *matrix, double least_pivot) {
    int64_t dropped = 0;
    for (int64_t k = 0; k < size; k++) {
        double *column = matrix + k * size;
        const double diagonal = column[k];
        substitute_forward(size, matrix, k, column);
        const bool usable = diagonal > 0 && column[k] > least_pivot * diagonal;
        dropped += !usable;
        column[k] = usable ? 1 / column[k] : 0;
        for (int64_t i = k + 1; i < size; i++)
            column[i] *= column[k];
    }
    return dropped;
}

MTN_KERNEL static void substitute(int64_t size, const double *factors, double *vector) {
    substitute_forward(size, factors, size, vector);
    for (int64_t k = size - 1; k >= 0; k--) {
        vector[k] *= factors[k * size + k];
        subtract_multiple(0, k, vector[k], factors + k * size, vector);
    }
}

int64_t mtn_lu_factor(int64_t size, double *matrix, double least_pivot) {
    return matrix ? eliminate(size, matrix, least_pivot) : 0;
}

void mtn_lu_solve(int64_t size, const double *factors, double *vector) {
    if (factors && vector)
        substitute(size, factors, vector);
}
