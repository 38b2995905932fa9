/* Vectors of one width, for a kernel that is written once and built for each width.
 *
 * Under MTN_KERNEL a vector type has one size on every CPU, so such a kernel lives in a file of
 * its own, which includes this header. Compile it three times, with MTN_VECTOR_BITS defined as 128,
 * 256 and 512; mtn_vector_bits says which build to call. Only x86-64 ever gets the wider two.
 * <muntin.h> leaves this header out. */
#ifndef MUNTIN_LANES_H
#define MUNTIN_LANES_H

#include <muntin/base.h>

#ifndef MTN_VECTOR_BITS
#define MTN_VECTOR_BITS 128
#endif

/* MTN_LANES_TARGET goes before each function, and MTN_LANES_NAME(f) is f_128, f_256 or f_512. */
#if MTN_VECTOR_BITS == 512
#define MTN_LANES_NAME(name) name##_512
#elif MTN_VECTOR_BITS == 256
#define MTN_LANES_NAME(name) name##_256
#else
#define MTN_LANES_NAME(name) name##_128
#endif

#if defined(__x86_64__) && MTN_VECTOR_BITS == 512
#include <immintrin.h>
#define MTN_LANES_BYTES 64
#define MTN_LANES_TARGET __attribute__((target("avx512dq,fma")))
#elif defined(__x86_64__) && MTN_VECTOR_BITS == 256
#include <immintrin.h>
#define MTN_LANES_BYTES 32
#define MTN_LANES_TARGET __attribute__((target("avx2,fma")))
#else
#define MTN_LANES_BYTES 16
#define MTN_LANES_TARGET
#endif

#define MTN_LANES_INLINE MTN_LANES_TARGET static inline __attribute__((always_inline, unused))
#define MTN_UNROLLED _Pragma("GCC unroll 16")

enum { MTN_DOUBLE_LANES = MTN_LANES_BYTES / 8, MTN_FLOAT_LANES = MTN_LANES_BYTES / 4 };

/* A comparison gives integers of the same size, with -1 for true. */
typedef double mtn_doubles __attribute__((vector_size(MTN_LANES_BYTES)));
typedef int64_t mtn_int64s __attribute__((vector_size(MTN_LANES_BYTES)));
typedef float mtn_floats __attribute__((vector_size(MTN_LANES_BYTES)));
typedef int32_t mtn_int32s __attribute__((vector_size(MTN_LANES_BYTES)));

/* The value in every lane. */
MTN_LANES_INLINE mtn_doubles mtn_doubles_spread(double value) {
    const mtn_doubles zeros = {0};
    return value - zeros;
}

MTN_LANES_INLINE mtn_floats mtn_floats_spread(float value) {
    const mtn_floats zeros = {0};
    return value - zeros;
}

/* The last bits of the rest depend on the width and the CPU, but never on the lane. */

/* a * b + c, with one rounding where the width has an instruction for it. */
MTN_LANES_INLINE mtn_doubles mtn_doubles_fma(mtn_doubles a, mtn_doubles b, mtn_doubles c) {
#if MTN_LANES_BYTES == 64
    return _mm512_fmadd_pd(a, b, c);
#elif MTN_LANES_BYTES == 32
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

MTN_LANES_INLINE mtn_floats mtn_floats_fma(mtn_floats a, mtn_floats b, mtn_floats c) {
#if MTN_LANES_BYTES == 64
    return _mm512_fmadd_ps(a, b, c);
#elif MTN_LANES_BYTES == 32
    return _mm256_fmadd_ps(a, b, c);
#else
    return a * b + c;
#endif
}

/* The square root, correctly rounded. */
MTN_LANES_INLINE mtn_doubles mtn_doubles_sqrt(mtn_doubles x) {
#if MTN_LANES_BYTES == 64
    return _mm512_sqrt_pd(x);
#elif MTN_LANES_BYTES == 32
    return _mm256_sqrt_pd(x);
#else
    for (int lane = 0; lane < MTN_DOUBLE_LANES; lane++)
        x[lane] = __builtin_sqrt(x[lane]);
    return x;
#endif
}

/* 1 / sqrt(x) to a few units in the last place, for a normal x. It is not finite for 0, and may be
 * NaN for infinity. */
MTN_LANES_INLINE mtn_doubles mtn_doubles_rsqrt(mtn_doubles x) {
#if MTN_LANES_BYTES == 16
    return 1 / mtn_doubles_sqrt(x);
#else
#if MTN_LANES_BYTES == 64
    const mtn_doubles guess = _mm512_rsqrt14_pd(x);
#else
    /* Only floats have a guess, so x is split into one in [0.5, 2) and a power of 4. */
    const __m256i bits = (__m256i)x, part = (_mm256_srli_epi64(bits, 29) & 0xFFFFFF) | 0x3F000000;
    const __m256i root = _mm256_slli_epi64((__m256i)_mm256_rsqrt_ps((__m256)part), 29);
    const __m256i power = _mm256_srli_epi64(bits, 1) & 0x3FF0000000000000;
    const mtn_doubles guess =
        (mtn_doubles)((root - power + 0x57F0000000000000) | (__m256i)(x < 0x1p-1022));
#endif
    /* The series of (1 - miss)^(-1/2) takes the guess's 14 or 11 bits to 54. */
    const mtn_doubles miss = mtn_doubles_fma(-(x * guess), guess, mtn_doubles_spread(1));
    mtn_doubles series = mtn_doubles_spread(0.3125);
    if (MTN_LANES_BYTES == 32)
        series = mtn_doubles_fma(miss, mtn_doubles_spread(0.2734375), series);
    series = mtn_doubles_fma(miss, series, mtn_doubles_spread(0.375));
    series = mtn_doubles_fma(miss, series, mtn_doubles_spread(0.5));
    return mtn_doubles_fma(guess * miss, series, guess);
#endif
}

MTN_LANES_INLINE mtn_floats mtn_floats_rsqrt(mtn_floats x) {
#if MTN_LANES_BYTES == 16
    for (int lane = 0; lane < MTN_FLOAT_LANES; lane++)
        x[lane] = __builtin_sqrtf(x[lane]);
    return 1 / x;
#else
#if MTN_LANES_BYTES == 64
    const mtn_floats guess = _mm512_rsqrt14_ps(x);
#else
    const mtn_floats guess = _mm256_rsqrt_ps(x);
#endif
    return guess * mtn_floats_fma((-0.5F * x) * guess, guess, mtn_floats_spread(1.5F));
#endif
}

#endif
