/* Broadcasts as SUMMA makes them, or through the public call, which first compares its arguments.
 */
#include "broadcast.h"
#include "collectives/collective.h"
#include <muntin.h>

static int bare(unsigned char *data, int bytes, void *ctx) {
    mtn_collective_end(mtn_broadcast_begin(ctx, data, bytes, 0, MTN_AUTOMATIC));
    return true;
}

static int checked(unsigned char *data, int bytes, void *ctx) {
    mtn_team_broadcast(ctx, data, bytes, MTN_BYTE, 0);
    return true;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *sizes = mtn_option_text(ctx, "sizes", "8", "in bytes, with spaces between");
    const bool public = mtn_option_flag(ctx, "checked", "call mtn_team_broadcast");
    unsigned char *data = mtn_alloc(ctx, BROADCAST_MOST_BYTES, 1);
    if (mtn_ok(ctx))
        broadcast_time_sizes(public ? checked : bare, ctx, data, sizes);
    return mtn_finish(ctx);
}
