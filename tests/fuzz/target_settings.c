/* Fuzzes the YAML reader, as a case file with its formulas, a profile and a --config file. */
#include "fuzz.h"

#include "case/case.h"
#include "platform/profile.h"
#include "process.h"

static void read_case(mtn_context *ctx, const char *path) {
    fem_case study = fem_case_read(ctx, path, NULL);
    fem_case_destroy(&study);
}

/* The standard options are read by now, so the input cannot name a file to be written. */
static void read_config(mtn_context *ctx, const char *path) {
    ctx->job->options.config = mtn_yaml_load(ctx, path);
    mtn_option_int(ctx, "steps", 1, "");
    mtn_option_real(ctx, "dt", 1, "");
    mtn_option_reals(ctx, "region", 4, (double[4]){0}, "");
    mtn_option_sizes(ctx, "size", 3, (int64_t[]){1, 1, 1}, "");
    mtn_option_flag(ctx, "check-forces", "");
    mtn_option_file(ctx, "input", NULL, "");
    mtn_option_choice(ctx, "force", "direct|tree", 0, "");
    mtn_problem_options(ctx);
}

static void read_profile(mtn_context *ctx, const char *path) {
    mtn_profile_read(ctx, path, "muntin-fem");
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_case);
    fuzz_read(path, read_profile);
    fuzz_read(path, read_config);
}
