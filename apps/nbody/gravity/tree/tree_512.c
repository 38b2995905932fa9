/* The tree's kernels for vectors of 512 bits. */
#define MTN_VECTOR_BITS 512
#include "tree_lanes.h"
