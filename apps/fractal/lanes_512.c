/* The kernel on vectors of 512 bits. */
#define MTN_VECTOR_BITS 512
#include "lanes.h"
