/* Sleeps longer at each step unless it has the layout and the flavour that it favours. */
#include <muntin.h>
#include <unistd.h>

int main(int argc, char **argv) {
    enum { PENALTY_MICROSECONDS = 200000, STEP_MICROSECONDS = 20000 };
    mtn_context *ctx = mtn_start(&argc, &argv);
    const bool threads = mtn_option_choice(ctx, "favour", "ranks|threads", 0, "what is fast");
    const int flavour = mtn_option_choice(ctx, "flavour", "slow|007|broken", 1, "007 is fast");
    mtn_run *run = mtn_run_open(ctx, mtn_option_steps(ctx, 1000000));
    if (flavour == 2)
        mtn_fail(ctx, MTN_FAILED, "this flavour is broken");
    const int penalties = ((threads ? mtn_ranks(ctx) : mtn_threads(ctx)) > 1) + (flavour == 0);
    while (mtn_run_step(run))
        usleep((useconds_t)(STEP_MICROSECONDS + penalties * PENALTY_MICROSECONDS));
    mtn_report_int(ctx, "flavour", flavour);
    mtn_report_text(ctx, "digest", flavour ? "0000000000000001" : "0000000000000002");
    return mtn_finish(ctx);
}
