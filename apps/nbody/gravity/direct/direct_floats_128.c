/* The direct sum in single precision, on vectors of 128 bits. */
#define MTN_VECTOR_BITS 128
#define SINGLE
#include "direct_lanes.h"
