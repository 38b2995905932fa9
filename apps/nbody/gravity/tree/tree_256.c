/* The tree's kernels for vectors of 256 bits. */
#define MTN_VECTOR_BITS 256
#include "tree_lanes.h"
