/* How a grid is split, and what a program sees of it without a loop. */
#include "parallel.h"
#include "runtime.h"

static void process_grid_of(mtn_grid *grid, int dimension, int size[3], int place[3]) {
    int periodic[3];
    size[0] = size[1] = size[2] = 1;
    MPI_Cart_get(mtn_grid_comm(grid), dimension, size, periodic, place);
}

static void expect_process_grid(mtn_context *ctx, mtn_grid_desc desc, const int wanted[3]) {
    int size[3], place[3];
    mtn_grid *grid = mtn_grid_create(ctx, &desc);
    process_grid_of(grid, desc.size[2] ? 3 : 2, size, place);
    assert_memory_equal(size, wanted, sizeof size);
    mtn_grid_destroy(grid);
}

/* Runs a check on a context of the first ranks, if the job has that many. */
static void on_first_ranks(mtn_context *world, int ranks, void (*check)(mtn_context *ctx)) {
    if (world->ranks < ranks)
        return;
    MPI_Comm few;
    MPI_Comm_split(MPI_COMM_WORLD, world->rank < ranks ? 0 : MPI_UNDEFINED, 0, &few);
    if (few != MPI_COMM_NULL) {
        mtn_context *ctx = mtn_start_on(few, 2, (char *[]){"test", "--quiet"}, NULL);
        check(ctx);
        assert_int_equal(mtn_finish(ctx), 0);
        MPI_Comm_free(&few);
    }
    assert_ok(world);
}

static void check_six_ranks(mtn_context *ctx) {
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {60, 40}), (int[]){3, 2, 1});
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {10, 40, 60}), (int[]){1, 2, 3});
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {2, 3}), (int[]){2, 3, 1});
    /* Six cuts of 40 faces round the ring, against three of those and two of 70. */
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {70, 40}), (int[]){3, 2, 1});
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {70, 40}, .boundary = MTN_PERIODIC),
                        (int[]){6, 1, 1});
}

static void the_process_grid_has_the_least_surface(void **state) {
    const int ranks = mtn_ranks(*state);
    expect_process_grid(*state, (mtn_grid_desc)MTN_GRID(.size = {900, 9}), (int[]){ranks, 1, 1});
    expect_process_grid(*state, (mtn_grid_desc)MTN_GRID(.size = {9, 900, 9}), (int[]){1, ranks, 1});
    on_first_ranks(*state, 6, check_six_ranks);
}

static void check_node_blocks(mtn_context *ctx) {
    int size[3], place[3];
    process_grid_of(mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {60, 40})), 2, size,
                    place);
    int most[] = {place[0], -place[0], place[1], -place[1]};
    MPI_Allreduce(MPI_IN_PLACE, most, 4, MPI_INT, MPI_MAX, ctx->node);
    assert_int_equal((most[0] + most[1] + 1) * (most[2] + most[3] + 1), ctx->node_ranks);
}

/* The layout of seven ranks deals them in turn to two pretended nodes. */
static void the_ranks_of_a_node_fill_one_block(void **state) {
    check_node_blocks(*state);
    on_first_ranks(*state, 6, check_node_blocks);
    on_first_ranks(*state, 4, check_node_blocks);
}

static void the_option_sets_the_process_grid_and_the_descriptor_beats_it(void **state) {
    const int ranks = mtn_ranks(*state);
    char shape[] = {'1', 'x', (char)('0' + ranks), 0};
    mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, 4,
                                    (char *[]){"test", "--quiet", "--process-grid", shape}, NULL);
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {900, 9}), (int[]){1, ranks, 1});
    expect_process_grid(ctx, (mtn_grid_desc)MTN_GRID(.size = {9, 900}, .process_grid = {ranks}),
                        (int[]){ranks, 1, 1});
    assert_int_equal(mtn_finish(ctx), 0);
}

static void cartesian_neighbours_hold_the_next_cells(void **state) {
    const mtn_boundary sides[] = {
        {.kind = MTN_PERIODIC}, {.kind = MTN_PERIODIC}, {.kind = MTN_EVEN}, {.kind = MTN_EVEN}};
    for (int axis = 0; axis < 2; axis++) {
        mtn_grid_desc desc = MTN_GRID(.size = {23, 23}, .sides = sides);
        desc.process_grid[axis] = mtn_ranks(*state);
        mtn_grid *grid = mtn_grid_create(*state, &desc);
        const mtn_box *mine = mtn_grid_owned(mtn_grid_field(grid, "u"));
        MPI_Comm comm = mtn_grid_comm(grid);
        int below, above;
        int64_t next = -1;
        MPI_Cart_shift(comm, axis, 1, &below, &above);
        MPI_Sendrecv(&mine->first[axis], 1, MPI_INT64_T, below, 0, &next, 1, MPI_INT64_T, above, 0,
                     comm, MPI_STATUS_IGNORE);
        const int64_t end = mine->first[axis] + mine->size[axis];
        assert_int_equal(next, end < 23 ? end : axis == 0 ? 0 : -1);
        assert_true(mtn_grid_comm(grid) == comm);
    }
}

static void ids_count_the_points_with_x_fastest(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {3, 2, 4}));
    for (int location = 0; location <= MTN_CORNERS; location++) {
        const int64_t nx = 3 + (location & 1), ny = 2 + (location >> 1 & 1), nz = 4 + location / 4;
        mtn_field *field = mtn_grid_field_create(
            grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.location = (mtn_location)location));
        const mtn_layout *layout = mtn_field_layout(field);
        int64_t walked = 0, with_ids = 0;
        MTN_FOR_CELLS_AT(mtn_grid_owned(field), c, i, j, k) {
            assert_int_equal(mtn_layout_id(layout, c), i + nx * (j + ny * k));
            walked++;
        }
        for (int64_t slot = 0; slot < mtn_layout_slots(layout); slot++)
            with_ids += mtn_layout_id(layout, slot) >= 0;
        assert_int_equal(with_ids, walked);
        assert_int_equal(mtn_layout_owned(layout), walked);
        assert_int_equal(mtn_layout_total(layout), nx * ny * nz);
        assert_int_equal(mtn_all_sum(*state, walked), nx * ny * nz);
    }
}

static double plane(const double x[3], void *user) {
    (void)user;
    return x[0] + 100 * x[1];
}

static void fill_gives_each_point_its_position(void **state) {
    const mtn_grid_desc desc =
        MTN_GRID(.size = {8, 4}, .lower = {-1, 2}, .upper = {1, 4}, .boundary = MTN_EVEN);
    mtn_grid *grid = mtn_grid_create(*state, &desc);
    mtn_field *u = mtn_grid_field_create(
        grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.type = MTN_FLOAT, .components = 2,
                                                   .location = MTN_X_FACES));
    mtn_grid_fill(grid, u, plane, NULL);
    assert_true(mtn_field_min(u) == -1 + 225);
    assert_true(mtn_field_max(u) == 1 + 375);
    assert_true(mtn_field_sum(u) == 2 * 9 * 4 * 300);
}

static void ghosts_can_be_read_through_the_raw_pointer(void **state) {
    const mtn_boundary sides[] = {{.kind = MTN_PERIODIC},
                                  {.kind = MTN_PERIODIC},
                                  {.kind = MTN_FIXED, .value = 7},
                                  {.kind = MTN_EVEN}};
    const mtn_grid_desc desc = MTN_GRID(.size = {5, 3}, .diagonals = true, .sides = sides);
    mtn_field *made = mtn_grid_field(mtn_grid_create(*state, &desc), "made");
    mtn_field *u = mtn_field_create(mtn_field_layout(made), "like it", MTN_INT64, 1);
    const mtn_box *mine = mtn_grid_owned(u);
    int64_t *value = mtn_field_data(u);
    MTN_FOR_CELLS_AT(mine, c, i, j, k)
        value[c] = 10 * j + i;
    mtn_field_update_ghosts(u);
    MTN_FOR_CELLS_AT(mine, c, i, j, k) {
        assert_int_equal(value[c + 1 + mine->stride[1]], 10 * mtn_min(j + 1, 2) + (i + 1) % 5);
        assert_int_equal(value[c - 1 - mine->stride[1]], j == 0 ? 7 : 10 * (j - 1) + (i + 4) % 5);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(the_process_grid_has_the_least_surface),
        PARALLEL_TEST(the_ranks_of_a_node_fill_one_block),
        PARALLEL_TEST(the_option_sets_the_process_grid_and_the_descriptor_beats_it),
        PARALLEL_TEST(cartesian_neighbours_hold_the_next_cells),
        PARALLEL_TEST(ids_count_the_points_with_x_fastest),
        PARALLEL_TEST(fill_gives_each_point_its_position),
        PARALLEL_TEST(ghosts_can_be_read_through_the_raw_pointer),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
