/* The direct sum in single precision, on vectors of 256 bits. */
#define MTN_VECTOR_BITS 256
#define SINGLE
#include "direct_lanes.h"
