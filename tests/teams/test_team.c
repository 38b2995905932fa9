/* Teams hold the ranks that they should, and containers work on several of them at once. */
#include "parallel.h"

#include "runtime.h"
#include <stdio.h>
#include <unistd.h>

static void assert_members(mtn_context *ctx, mtn_context *team, int first, int count, int stride) {
    assert_int_equal(team->ranks, count);
    assert_int_equal(first + team->rank * stride, ctx->rank);
    for (int k = 0; k < count; k++)
        assert_int_equal(mtn_roster_member(mtn_team_roster(team), k), first + k * stride);
    mtn_team_destroy(team);
}

static void each_split_holds_the_right_ranks(void **state) {
    mtn_context *ctx = *state;
    const int rank = ctx->rank, ranks = ctx->ranks;
    assert_members(ctx, mtn_team_by_color(ctx, rank % 2), rank % 2, (ranks + 1 - rank % 2) / 2, 2);
    assert_members(ctx, mtn_team_by_program(ctx), 0, ranks, 1);
    mtn_roster *reversed = mtn_roster_range(ctx, ranks - 1, ranks, -1);
    assert_members(ctx, mtn_team_from_roster(ctx, reversed), ranks - 1, ranks, -1);
    mtn_context *node = mtn_team_by_node(ctx);
    assert_int_equal(node->ranks, ctx->node_ranks);
    const int even = mtn_max(1, ranks - ranks % 2), columns = mtn_min(even, 2);
    mtn_context *grid = mtn_team_by_color(ctx, rank < even ? 0 : -1);
    assert_int_equal(grid != NULL, rank < even);
    if (!grid)
        return;
    assert_members(grid, mtn_team_by_row(grid, columns), rank - rank % columns, columns, 1);
    assert_members(grid, mtn_team_by_column(grid, columns), rank % columns, even / columns,
                   columns);
}

static mtn_context *odd_or_even(mtn_context *ctx) {
    return mtn_team_by_color(ctx, mtn_rank(ctx) % 2);
}

static double abscissa(const double x[3], void *user) {
    (void)user;
    return x[0];
}

static void each_team_writes_and_reads_a_grid_of_its_own(void **state) {
    mtn_context *team = odd_or_even(*state);
    const int64_t width = 8 + mtn_rank(*state) % 2;
    mtn_grid *grid = mtn_grid_create(team, &(mtn_grid_desc)MTN_GRID(.size = {width, 6}));
    mtn_field *field = mtn_grid_field(grid, "x"), *copy = mtn_grid_field(grid, "x again");
    mtn_grid_fill(grid, field, abscissa, NULL);
    mtn_field_update_ghosts(field);
    const char *path = mtn_format(team, "team%lld.vtkhdf", (long long)mtn_all_max(team, getpid()));
    mtn_field_write(path, 1, &field);
    mtn_field_read(path, copy);
    assert_ok(*state);
    assert_true(mtn_field_sum(copy) == 3.0 * (double)(width * width));
    assert_true(team->rank > 0 || remove(path) == 0);
    mtn_grid_destroy(grid);
    mtn_team_destroy(team);
}

static void add_number(mtn_task *task, void *user) {
    (void)user;
    task->terms[0] = (double)task->number;
}

static void each_team_runs_a_farm_of_its_own(void **state) {
    const int64_t tasks = 100 + mtn_rank(*state) % 2;
    mtn_farm *farm =
        mtn_farm_create(odd_or_even(*state),
                        &(mtn_farm_desc)MTN_FARM(.tasks = tasks, .kernel = add_number, .sums = 1));
    mtn_farm_run(farm);
    assert_true(2 * mtn_farm_sum(farm, 0) == (double)(tasks * (tasks - 1)));
    mtn_farm_destroy(farm);
}

static void each_team_makes_a_mesh_of_its_own(void **state) {
    mtn_context *team = odd_or_even(*state);
    const int64_t cells = 8 + mtn_rank(*state) % 2;
    int64_t tags[10], ends[20];
    double points[10][3] = {{0}};
    for (int k = 0; k < 10; k++) {
        tags[k] = k;
        points[k][0] = k;
    }
    for (int k = 0; k < 2 * cells; k++)
        ends[k] = (k + 1) / 2;
    const mtn_element_block block = {MTN_LINE2, cells, tags, ends, 0, NULL};
    const bool brings = team->rank == 0;
    mtn_mesh *mesh =
        mtn_mesh_create(team, &(mtn_mesh_desc)MTN_MESH(.node_count = brings ? cells + 1 : 0,
                                                       .node_tags = tags, .coordinates = points[0],
                                                       .block_count = brings, .blocks = &block));
    assert_ok(*state);
    assert_true(2 * mtn_field_sum(mtn_mesh_coordinates(mesh)) == (double)(cells * (cells + 1)));
    assert_int_equal(
        mtn_mesh_bodies(mesh, mtn_field_create(mtn_mesh_nodes(mesh), "body", MTN_INT64, 1)), 1);
    mtn_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(each_split_holds_the_right_ranks),
        PARALLEL_TEST(each_team_writes_and_reads_a_grid_of_its_own),
        PARALLEL_TEST(each_team_runs_a_farm_of_its_own),
        PARALLEL_TEST(each_team_makes_a_mesh_of_its_own),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
