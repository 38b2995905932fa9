/* Sends grids that hold 1, 2, 3, ... to another program. */
#include <muntin.h>

static double level(const double x[3], void *user) {
    (void)x;
    return *(const double *)user;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv), *team = mtn_team_by_program(ctx);
    const int64_t items = mtn_option_steps(team, 3);
    mtn_stream *stream = mtn_stream_create(ctx, &(mtn_stream_desc)MTN_STREAM(.from = team));
    mtn_grid *grid = mtn_grid_create(team, &(mtn_grid_desc)MTN_GRID(.size = {9, 7}));
    mtn_field *field = mtn_grid_field(grid, "level");
    mtn_run *run = mtn_run_open(team, items);
    mtn_run_keep(run, field);
    while (mtn_run_step(run)) {
        mtn_grid_fill(grid, field, level, &(double){(double)mtn_run_current_step(run) + 1});
        mtn_stream_send_field(stream, field);
    }
    mtn_stream_destroy(stream);
    mtn_report_int(team, "sent", items);
    return mtn_finish(ctx);
}
