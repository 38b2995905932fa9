/* The direct sum in double precision, on vectors of 512 bits. */
#define MTN_VECTOR_BITS 512
#include "direct_lanes.h"
