/* Reading a case's materials and boundaries, and what that shares with the rest of the file. */
#ifndef FEM_CASE_ENTRIES_H
#define FEM_CASE_ENTRIES_H

#include "case.h"

/* These need the rest of the case. Collective. */
fem_entries fem_read_materials(mtn_context *ctx, const fem_case *study);
fem_entries fem_read_boundaries(mtn_context *ctx, const fem_case *study);

/* The value of one key of a map, which may lack it. Collective. */
fem_expression fem_read_value(const fem_case *study, const mtn_yaml *map,
                              const fem_property *property);

const fem_physics *fem_read_physics(mtn_context *ctx, const mtn_yaml *node);

/* The number of items in a map that may be absent or left blank. */
int fem_count_named(mtn_context *ctx, const mtn_yaml *map, const char *example);

/* Inside braces YAML ends a value at any comma, so {flux: 1,5} has a key "5" with no value. */
void fem_refuse_split_values(mtn_context *ctx, const mtn_yaml *map);

#endif
