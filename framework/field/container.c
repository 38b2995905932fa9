/* The table of a layout that has no container. */
#include "container.h"

const mtn_container_type mtn_no_container = {0};
