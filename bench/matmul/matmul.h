/* The product that both sides compute. With a(i, k) = u(i) + v(k) and b(k, j) = v(k) + u(j), the
 * weighted sum of its entries has a closed form; see measure.py. */
#ifndef BENCH_MATMUL_H
#define BENCH_MATMUL_H

#include "bench.h"
#include <math.h>

static inline double matmul_entry(int64_t outer, int64_t inner) {
    return sin((double)outer) + 1 / (1 + (double)(inner % 97));
}

static inline double matmul_weight(int64_t row, int64_t column) {
    return (double)((1 + row % 3) * (1 + column % 5));
}

/* The seconds of the faster of two products, since the first also maps memory. Collective. */
static inline double matmul_time(bench_work *work, void *user) {
    const double first = bench_batch(work, user, 1);
    return fmin(first, bench_batch(work, user, 1));
}

#endif
