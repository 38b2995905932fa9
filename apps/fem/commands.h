/* The commands of muntin-fem. Both are collective, and leave their findings in the summary. */
#ifndef FEM_COMMANDS_H
#define FEM_COMMANDS_H

#include <muntin.h>

void fem_info(mtn_context *ctx, const char *mesh_path, int64_t refine);

/* `mesh_path` and `export_prefix` may be NULL. */
void fem_solve(mtn_context *ctx, const char *case_path, const char *mesh_path, int64_t refine,
               const char *export_prefix);

#endif
