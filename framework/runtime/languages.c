/* Forms of the runtime's calls for languages without `...`, macros or C's MPI_Comm. */
#include "runtime.h"

#include <muntin/yaml.h>

const char *mtn_version(void) {
    return MTN_VERSION;
}

mtn_context *mtn_start_on_fortran(int comm, int argc, char **argv,
                                  const mtn_program_desc *program) {
    return mtn_start_on(MPI_Comm_f2c(comm), argc, argv, program);
}

int mtn_comm_fortran(const mtn_context *ctx) {
    return MPI_Comm_c2f(mtn_comm(ctx));
}

void mtn_fail_text(mtn_context *ctx, mtn_status status, const char *text) {
    mtn_fail(ctx, status, "%s", text ? text : "");
}

void mtn_note_text(const mtn_context *ctx, const char *text) {
    mtn_note(ctx, "%s", text ? text : "");
}

void mtn_warn_text(const mtn_context *ctx, const char *text) {
    mtn_warn(ctx, "%s", text ? text : "");
}

void mtn_option_refuse_text(mtn_context *ctx, const char *name, const char *text) {
    mtn_option_refuse(ctx, name, "%s", text ? text : "");
}

void mtn_yaml_refuse_text(mtn_context *ctx, const mtn_yaml *node, const char *text) {
    mtn_yaml_refuse(ctx, node, "%s", text ? text : "");
}
