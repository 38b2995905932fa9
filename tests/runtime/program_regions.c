/* Opens regions that differ between ranks, and sends a known number of bytes round a ring. */
#include <muntin.h>
#include <unistd.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t ticks = mtn_option_int(ctx, "ticks", 3, "empty regions");
    const int64_t rank = mtn_rank(ctx), next = (rank + 1) % mtn_ranks(ctx);
    mtn_field *field =
        mtn_field_create(mtn_layout_create(ctx, 1, &rank, next != rank, &next), "u", MTN_DOUBLE, 8);
    mtn_field_update_ghosts(field);

    mtn_region_begin(ctx, "uneven");
    if (next == 0) {
        mtn_region_begin(ctx, "the \"last\" rank \xff");
        usleep(20000);
        mtn_region_end(ctx);
    }
    mtn_agree(ctx);
    mtn_region_end(ctx);

    mtn_region_begin(ctx, "ring");
    for (int round = 0; round < 10; round++)
        mtn_field_update_ghosts(field);
    mtn_region_end(ctx);

    for (int64_t tick = 0; tick < ticks; tick++) {
        mtn_region_begin(ctx, "tick");
        mtn_region_end(ctx);
    }
    mtn_region_begin(ctx, "left open");
    mtn_field_write_result(1, &field);
    return mtn_finish(ctx);
}
