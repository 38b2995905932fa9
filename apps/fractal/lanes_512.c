/* The vector kernel for AVX-512. */
#ifdef __x86_64__
#define LANES 8
#define VECTORS 5
#define TARGET __attribute__((target("avx512dq")))
#define FOLLOW orbit_follow_512
#include "lanes.h"
#endif
