/* The widest vectors that every rank's CPU has. */
#include "runtime.h"

#ifdef MTN_NO_AVX512
enum { WIDEST = 256 };
#else
enum { WIDEST = 512 };
#endif

static int bits_here(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512dq") ? WIDEST : 256;
#endif
    return 128;
}

int mtn_vector_bits(mtn_context *ctx) {
    MTN_COLLECTIVE(ctx);
    int bits = bits_here();
    mtn_all_reduce(ctx, &bits, 1, MPI_INT, MPI_MIN);
    return mtn_ok(ctx) ? bits : 128;
}
