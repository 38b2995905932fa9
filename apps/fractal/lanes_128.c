/* The vector kernel for any CPU: SSE2 on x86-64, NEON on ARM. */
#define LANES 2
#define VECTORS 5
#define TARGET
#define FOLLOW orbit_follow_128
#include "lanes.h"
