/* Diagonalises a small symmetric matrix by Jacobi's rotations, which find its small eigenvalues
 * accurately beside huge ones (Demmel and Veselic, 1992), with the same bits on any processor. */
#include "columns.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_SWEEPS = 60 };

static void rotate(int64_t size, double *restrict p, double *restrict q, double c, double s) {
    for (int64_t i = 0; i < size; i++) {
        const double old = p[i];
        p[i] = c * old - s * q[i];
        q[i] = s * old + c * q[i];
    }
}

/* Clears entry (p, q), unless it is negligible. Says whether it did. */
static bool annul(int64_t size, double *matrix, double *vectors, int64_t p, int64_t q) {
    double *left = matrix + p * size, *right = matrix + q * size;
    const double off = left[q], first = left[p], second = right[q];
    if (!(fabs(off) > DBL_EPSILON / 4 * sqrt(fabs(first)) * sqrt(fabs(second))))
        return false;
    const double half = (second - first) / 2, scale = fabs(half) + fabs(off);
    const double x = half / scale, y = off / scale;
    const double tangent = y / (x + copysign(sqrt(x * x + y * y), x));
    const double c = 1 / sqrt(1 + tangent * tangent), s = tangent * c;
    rotate(size, left, right, c, s);
    rotate(size, vectors + p * size, vectors + q * size, c, s);
    left[p] = first - tangent * off;
    right[q] = second + tangent * off;
    left[q] = right[p] = 0;
    for (int64_t i = 0; i < size; i++) {
        matrix[i * size + p] = left[i];
        matrix[i * size + q] = right[i];
    }
    return true;
}

static void swap(double *a, double *b) {
    const double old = *a;
    *a = *b;
    *b = old;
}

void mtn_small_eigen(int size, double *matrix, double *values, double *vectors) {
    memset(vectors, 0, (size_t)size * size * sizeof *vectors);
    for (int64_t i = 0; i < size; i++)
        vectors[i * size + i] = 1;
    bool turned = true;
    for (int sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (int p = 0; p < size; p++)
            for (int q = p + 1; q < size; q++)
                turned |= annul(size, matrix, vectors, p, q);
    }
    for (int64_t i = 0; i < size; i++)
        values[i] = matrix[i * size + i];
    for (int64_t i = 0; i < size; i++) {
        int64_t least = i;
        for (int64_t j = i + 1; j < size; j++)
            least = values[j] < values[least] ? j : least;
        swap(&values[i], &values[least]);
        for (int64_t k = 0; k < size; k++)
            swap(&vectors[i * size + k], &vectors[least * size + k]);
    }
}
