/* Paths in a case file. */
#ifndef FEM_VALUES_PATHS_H
#define FEM_VALUES_PATHS_H

#include <muntin.h>

/* The file that a node names, relative to the case's. */
const char *fem_path_of(mtn_context *ctx, const mtn_yaml *node);

#endif
