/* The vector kernel for AVX2. */
#ifdef __x86_64__
#define LANES 4
#define VECTORS 5
#define TARGET __attribute__((target("avx2")))
#define FOLLOW orbit_follow_256
#include "lanes.h"
#endif
