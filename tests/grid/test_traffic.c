/* A loop exchanges only the halos that it needs, and in as few messages as it can. */
#include "exchange/channel.h"
#include "loop/loop.h"
#include "parallel.h"

enum { WIDTH = 64, ROWS_A_RANK = 16 };

static int64_t exchanges, bytes_sent;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void __real_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays);
void __wrap_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays);
void __wrap_mtn_exchange_begin(mtn_exchange *exchange, void *const *arrays) {
    exchanges++;
    bytes_sent += exchange->bytes_sent;
    __real_mtn_exchange_begin(exchange, arrays);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void idle(const mtn_box *box, void *user) {
    (void)box;
    (void)user;
}

/* A ring of strips, each of which has two rows of neighbours. */
static mtn_grid *strips(mtn_context *ctx) {
    const int ranks = mtn_ranks(ctx);
    const mtn_grid_desc desc = MTN_GRID(.size = {WIDTH, (int64_t)ROWS_A_RANK * ranks},
                                        .boundary = MTN_PERIODIC, .process_grid = {1, ranks});
    return mtn_grid_create(ctx, &desc);
}

static void expect_traffic(mtn_context *ctx, mtn_loop *loop, int steps, int wanted_exchanges,
                           int rows_each_way) {
    exchanges = bytes_sent = 0;
    loop->checked = false; /* the kernel sets nothing */
    mtn_loop_iterate(loop, steps);
    assert_ok(ctx);
    assert_int_equal(exchanges, wanted_exchanges);
    assert_int_equal(bytes_sent,
                     ctx->ranks > 1 ? sizeof(double) * 2 * WIDTH * (size_t)rows_each_way : 0);
}

static void only_stale_halos_travel_and_they_share_a_message(void **state) {
    mtn_context *ctx = *state;
    mtn_grid *grid = strips(ctx);
    mtn_field *u = mtn_grid_field(grid, "u"), *source = mtn_grid_field(grid, "source");
    mtn_field *flux = mtn_grid_field_create(
        grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.components = 2, .location = MTN_Y_FACES));
    mtn_loop *step = mtn_grid_loop(grid, idle, NULL), *refresh = mtn_grid_loop(grid, idle, NULL);
    mtn_loop_updates(step, u);
    mtn_loop_reads(step, flux);
    mtn_loop_reads_pointwise(step, source);
    mtn_loop_writes(step, mtn_grid_field(grid, "result"));
    mtn_loop_writes(refresh, flux);
    mtn_loop_reads_pointwise(refresh, u);

    expect_traffic(ctx, step, 1, 1, 1 + 2);
    expect_traffic(ctx, step, 1, 1, 1);
    expect_traffic(ctx, refresh, 1, 0, 0);
    expect_traffic(ctx, step, 1, 1, 1 + 2);
    mtn_field_update_ghosts(u);
    expect_traffic(ctx, step, 1, 0, 0);
    expect_traffic(ctx, step, 0, 0, 0);
}

static void one_deep_exchange_serves_a_block_of_steps(void **state) {
    assert_int_equal(close_context(state), 0);
    mtn_context *ctx = *state =
        mtn_start_on(MPI_COMM_WORLD, 3, (char *[]){"test", "--quiet", "--time-block=4"}, NULL);
    mtn_grid *grid = strips(ctx);
    mtn_loop *step = mtn_grid_loop(grid, idle, NULL);
    mtn_loop_updates(step, mtn_grid_field(grid, "u"));
    mtn_loop_reads(step, mtn_grid_field(grid, "coefficient"));

    expect_traffic(ctx, step, 12, 3, 12 + 4);
    const int64_t made = ctx->channels;
    expect_traffic(ctx, step, 12, 3, 12);
    assert_int_equal(ctx->channels, made);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(only_stale_halos_travel_and_they_share_a_message),
        PARALLEL_TEST(one_deep_exchange_serves_a_block_of_steps),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
