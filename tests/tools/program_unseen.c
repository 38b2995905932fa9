/* A solver with a mistake that no check of a loop can see. */
#include <muntin.h>

typedef enum { NONE, WHOLE_ROWS, VARIABLE, REPORTED_VARIABLE } fault;

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 10);
    const int64_t depth =
        mtn_option_int(ctx, "depth", 0, "cells along z, if there is such an axis");
    const fault planned =
        mtn_option_choice(ctx, "fault", "none|whole-rows|variable|reported-variable", NONE, "");
    mtn_field *u =
        mtn_grid_field(mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {6, 6, depth})), "u");
    const mtn_layout *layout = mtn_field_layout(u);
    double time = 0;
    int64_t count = 0;
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, u);
    if (planned != VARIABLE)
        mtn_run_keep_real(run, "time", &time);
    if (planned != REPORTED_VARIABLE)
        mtn_run_keep_int(run, "count", &count);
    while (mtn_run_step(run)) {
        double *values = mtn_field_edit(u);
        int64_t id = -1;
        MTN_FOR_OWNED(layout, slot) {
            id = planned == WHOLE_ROWS && id >= 0 ? id + 1 : mtn_layout_id(layout, slot);
            values[slot] += time + (double)id;
        }
        time += 0.5;
        count++;
    }
    mtn_report_int(ctx, "updates", count);
    return mtn_finish(ctx);
}
