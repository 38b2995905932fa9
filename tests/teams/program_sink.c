/* Adds up the grids that another program sends, and writes the last. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv), *team = mtn_team_by_program(ctx);
    const int64_t width = mtn_option_int(team, "width", 9, "cells along x");
    mtn_stream *stream = mtn_stream_create(ctx, &(mtn_stream_desc)MTN_STREAM(.to = team));
    mtn_grid *grid = mtn_grid_create(team, &(mtn_grid_desc)MTN_GRID(.size = {width, 7}));
    mtn_field *field = mtn_grid_field(grid, "level");
    double total = 0;
    while (mtn_stream_receive_field(stream, field))
        total += mtn_field_sum(field);
    mtn_stream_destroy(stream);
    mtn_report(team, "total", total);
    mtn_field_write_result(1, &field);
    return mtn_finish(ctx);
}
