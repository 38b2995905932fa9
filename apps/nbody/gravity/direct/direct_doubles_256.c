/* The direct sum in double precision, on vectors of 256 bits. */
#define MTN_VECTOR_BITS 256
#include "direct_lanes.h"
