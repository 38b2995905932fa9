/* The direct sum in double precision, on vectors of 128 bits. */
#define MTN_VECTOR_BITS 128
#include "direct_lanes.h"
