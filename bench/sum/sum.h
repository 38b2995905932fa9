/* The vectors that both sides of the sum benchmark multiply. measure.py has their exact product. */
#ifndef BENCH_SUM_H
#define BENCH_SUM_H

#include "bench.h"

static inline double sum_x(int64_t id) {
    return (double)(id + 1) / 3;
}

static inline double sum_y(int64_t id) {
    return 1 / (double)(id + 1) + (double)(id % 2);
}

/* The first id of a rank's share. */
static inline int64_t sum_first(int64_t entries, int rank, int ranks) {
    return entries * rank / ranks;
}

#endif
