/* The problem of both sides: a wave on a constant, transformed forth and back. */
#ifndef BENCH_FFT_H
#define BENCH_FFT_H

#include "bench.h"
#include <math.h>

/* Its mean square is 1.5, and the squares of the modes that are stored add 1.25 to the answer. */
static inline double fft_wave(double i, double j, double k, double n) {
    return 1 + cos(2 * M_PI * (i + 2 * j + 3 * k) / n);
}

static const double FFT_SECONDS = 1;

#endif
