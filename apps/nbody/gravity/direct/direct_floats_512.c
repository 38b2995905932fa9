/* The direct sum in single precision, on vectors of 512 bits. */
#define MTN_VECTOR_BITS 512
#define SINGLE
#include "direct_lanes.h"
