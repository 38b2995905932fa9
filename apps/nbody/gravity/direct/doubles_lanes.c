/* The direct sum in double precision, for each vector width. */
#include "direct_lanes.h"
