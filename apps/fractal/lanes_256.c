/* The kernel on vectors of 256 bits. */
#define MTN_VECTOR_BITS 256
#include "lanes.h"
