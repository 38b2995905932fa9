/* The direct sum in single precision, for each vector width. */
#define SINGLE
#include "direct_lanes.h"
