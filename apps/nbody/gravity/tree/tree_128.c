/* The tree's kernels for vectors of 128 bits. */
#define MTN_VECTOR_BITS 128
#include "tree_lanes.h"
