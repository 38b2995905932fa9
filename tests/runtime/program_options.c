/* Declares an option of each kind, and reports what it was given. */
#include <math.h>
#include <muntin.h>

int main(int argc, char **argv) {
    const mtn_program_desc program = MTN_PROGRAM(.purpose = "Repeats its options.");
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    const int64_t size = mtn_option_int(ctx, "size", 8, "cells per side");
    if (size == 0)
        mtn_option_refuse(ctx, "size", "must not be zero");
    mtn_report_int(ctx, "size", size);
    mtn_report_int(ctx, "size_given", mtn_option_given(ctx, "size"));
    mtn_report(ctx, "time_step", mtn_option_real(ctx, "time-step", 0.25, "in seconds"));
    mtn_report_int(ctx, "smooth", mtn_option_flag(ctx, "smooth", "filter the result"));
    mtn_report_text(ctx, "label", mtn_option_text(ctx, "label", NULL, "any text"));
    mtn_report_int(ctx, "method", mtn_option_choice(ctx, "method", "euler|leapfrog", 0, "rule"));
    mtn_report_text(ctx, "input", mtn_argument(ctx, "INPUT", "what to read"));
    mtn_report(ctx, "infinite", INFINITY);
    mtn_report_json(ctx, "probes", "{\"E\": {\"at\": [0.5, 2]}}");
    mtn_options_close(ctx);
    mtn_note(ctx, "a note");
    return mtn_finish(ctx);
}
