/* The commands of muntin-fem. Both are collective, and leave their findings in the summary. */
#ifndef FEM_COMMANDS_H
#define FEM_COMMANDS_H

#include <muntin.h>

void fem_info(mtn_context *ctx, const char *mesh_path, int64_t refine);

/* What the command line says. A path that was not given is NULL. */
typedef struct {
    const char *case_path, *mesh_path, *export_prefix, *log_path;
    int64_t refine, steps;
    double end;
} fem_request;

void fem_solve(mtn_context *ctx, const fem_request *request);

/* The name of a given option that only a transient case can use, or NULL. */
const char *fem_stepping_option(const mtn_context *ctx);

#endif
