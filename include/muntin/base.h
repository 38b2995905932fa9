/* The handles, value types and attributes that the other headers share. */
#ifndef MUNTIN_BASE_H
#define MUNTIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MTN_VERSION "2.0.0"

#if defined(__cplusplus) && !defined(restrict)
#define restrict __restrict /* so that a kernel is valid in both languages */
#endif

#ifdef __cplusplus
#define MTN_API extern "C" __attribute__((visibility("default")))
#else
#define MTN_API __attribute__((visibility("default")))
#endif

#define MTN_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Put before a static function to build it for each vector width; the widest that the CPU has is
 * chosen when the program loads. The width changes no bit. ThreadSanitizer needs -DMTN_TSAN, and
 * -DMTN_NO_AVX512 leaves that width out. */
#if !defined(__x86_64__) || !defined(__linux__) || defined(__clang_analyzer__) || defined(MTN_TSAN)
#define MTN_KERNEL
#elif defined(MTN_NO_AVX512)
#define MTN_KERNEL __attribute__((target_clones("avx2", "default")))
#elif !defined(__clang__) && __GNUC__ >= 12
#define MTN_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define MTN_KERNEL __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

typedef struct mtn_context mtn_context;
typedef struct mtn_plan mtn_plan;
typedef struct mtn_layout mtn_layout;
typedef struct mtn_field mtn_field;
typedef struct mtn_matrix mtn_matrix;
typedef struct mtn_grid mtn_grid;
typedef struct mtn_mesh mtn_mesh;
typedef struct mtn_particles mtn_particles;

/* A struct travels as MTN_BYTE with its size as the number of components. */
typedef enum { MTN_DOUBLE, MTN_FLOAT, MTN_INT32, MTN_INT64, MTN_BYTE } mtn_type;

typedef enum { MTN_SUM, MTN_MIN, MTN_MAX } mtn_op;

/* A loop's vector body and its remainder would round differently, and where the remainder falls
 * depends on the layout. */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "Muntin refuses -ffast-math, -Ofast and -funsafe-math-optimizations, with their parts \
-fassociative-math and -freciprocal-math: they make results depend on the ranks and threads. \
Use -O3 -fno-math-errno instead."
#elif defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Muntin refuses -ffinite-math-only, a part of -ffast-math: errors and checks use NaN, and \
minima and maxima would depend on the ranks and threads. Use -O3 -fno-math-errno instead."
#endif

#endif
