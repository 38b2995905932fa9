/* The kernel on vectors of 128 bits. */
#define MTN_VECTOR_BITS 128
#include "lanes.h"
