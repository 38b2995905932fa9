/* Fuzzes every grammar of options, as a command line with a word a line and as a --config file. */
#include "fuzz.h"

#include "launch/study.h"
#include "process.h"
#include "run/run.h"

/* None of these opens a file that it is given. */
static void declare_all(mtn_context *ctx) {
    mtn_option_int(ctx, "steps", 1, "");
    mtn_option_real(ctx, "dt", 1, "");
    mtn_option_reals(ctx, "region", 4, (double[4]){0}, "");
    mtn_option_reals_by_kind(ctx, "softening", 0, 6, (double[6]){0}, "");
    mtn_option_sizes(ctx, "size", 3, (int64_t[]){1, 1, 1}, "");
    mtn_option_flag(ctx, "check-forces", "");
    mtn_option_file(ctx, "input", NULL, "");
    mtn_option_choice(ctx, "force", "direct|tree", 0, "");
    mtn_option_texts(ctx, "set", "");
    mtn_option_process_grid(ctx, (int[3]){0});
    mtn_option_solver(ctx, "u", &(mtn_solver_desc)MTN_SOLVER());
    mtn_option_newton(ctx, "newton", &(mtn_newton_desc)MTN_NEWTON());
    mtn_option_balancer(ctx, &(mtn_adaptive_desc)MTN_ADAPTIVE());
    mtn_option_rebalance(ctx);
    mtn_run_read_controls(ctx);
    study_option_layouts(ctx, "");
    mtn_problem_options(ctx);
    mtn_options_close(ctx);
}

static void read_command_line(mtn_context *ctx, const char *path) {
    (void)path;
    fuzz_give_options(ctx, fuzz_next_part());
    declare_all(ctx);
}

static void read_config(mtn_context *ctx, const char *path) {
    ctx->job->options.config = mtn_yaml_load(ctx, path);
    declare_all(ctx);
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_command_line);
    fuzz_read(path, read_config);
}
