/* muntin step: prints how far a checkpoint has come, by which a job script knows of progress. */
#include "commands.h"

#include "hdf5/base.h"
#include "runtime.h"
#include <stdio.h>

int tool_step(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose = "Prints the step that a checkpoint holds."));
    const char *path = mtn_argument(ctx, "FILE", "the checkpoint");
    if (!mtn_options_close(ctx))
        return mtn_finish(ctx);
    const int64_t step = mtn_checkpoint_step(path);
    if (step < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is missing, or is not a checkpoint", path);
    else if (mtn_option_given(ctx, "json"))
        mtn_report_int(ctx, "step", step);
    else
        printf("%lld\n", (long long)step);
    return mtn_finish(ctx);
}
