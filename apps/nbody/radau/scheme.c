/* Derives the nodes and matrices from Legendre's polynomials, in long doubles so that their errors
 * do not make the energy drift. */
#include "scheme.h"
#include <math.h>

static long double legendre(int degree, long double x) {
    long double lower = 0, value = 1;
    for (int n = 0; n < degree; n++) {
        const long double higher = ((2 * n + 1) * x * value - n * lower) / (n + 1);
        lower = value;
        value = higher;
    }
    return value;
}

/* Root n of P7 + P8, by Newton's method from Chebyshev's node. Root 0 is -1. */
static long double radau_root(int n) {
    long double x = -cos(2 * acos(-1) * n / (2 * NODES - 1));
    for (int pass = 0; n > 0 && pass < 8; pass++) {
        const long double p7 = legendre(NODES - 1, x), p8 = legendre(NODES, x);
        x -= (p7 + p8) * (1 - x) / (NODES * (p7 - p8));
    }
    return x;
}

static long double lagrange(const long double h[NODES], int m, long double at) {
    long double value = 1;
    for (int k = 0; k < NODES; k++)
        value *= k == m ? 1 : (at - h[k]) / (h[m] - h[k]);
    return value;
}

/* The derivative of Lagrange's polynomial m at node n. */
static double slope(const radau_scheme *scheme, int m, int n) {
    const double *h = scheme->node.at, *weight = scheme->barycentric.at;
    if (m != n)
        return weight[m] / weight[n] / (h[n] - h[m]);
    double sum = 0;
    for (int k = 0; k < NODES; k++)
        sum += k == n ? 0 : 1 / (h[n] - h[k]);
    return sum;
}

void radau_derive(radau_scheme *scheme) {
    long double h[NODES], weight[NODES];
    for (int n = 0; n < NODES; n++) {
        const long double x = radau_root(n), p7 = legendre(NODES - 1, x);
        h[n] = (1 + x) / 2;
        weight[n] = (1 - x) / (2 * NODES * NODES * p7 * p7);
        scheme->node.at[n] = (double)h[n];
    }
    for (int m = 0; m < NODES; m++) {
        long double distances = 1;
        for (int n = 0; n < NODES; n++) {
            long double integral = 0; /* by the quadrature itself, which is exact to degree 14 */
            for (int k = 0; k < NODES; k++)
                integral += weight[k] * (1 - h[k]) * lagrange(h, m, h[n] * h[k]);
            scheme->twice[m].at[n] = (double)(h[n] * h[n] * integral);
            distances *= n == m ? 1 : h[m] - h[n];
        }
        scheme->barycentric.at[m] = (double)(1 / distances);
    }
    for (int m = 0; m < NODES; m++) {
        scheme->summary[m] = (nodal){{[KICK] = (double)weight[m],
                                      [DRIFT] = (double)(weight[m] * (1 - h[m])),
                                      [SLOPE] = slope(scheme, m, LAST_NODE)}};
        for (int k = 0; k < NODES; k++)
            scheme->summary[m].at[CURVATURE] += slope(scheme, m, k) * slope(scheme, k, LAST_NODE);
    }
}
