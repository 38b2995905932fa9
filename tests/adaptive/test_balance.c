/* The graph balancer, on blocks that are many, few, uneven in work, or all on one rank, and the
 * measure of imbalance. */
#include "parallel.h"

#include <math.h>
#include <stdlib.h>

static double slope(const double x[3], void *user) {
    (void)user;
    return x[0] + 2 * x[1] + 4 * x[2];
}

static void tag_corner(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = i + j + k < box->cells[0] / 2;
}

static double over_ranks(mtn_context *ctx, mtn_op op, double value) {
    mtn_tally tally = MTN_TALLY(op);
    mtn_tally_add(&tally, 1, &value);
    mtn_tally_reduce(ctx, 1, &tally, &value);
    return value;
}

/* Blocks in the left half cost three times as much. */
static double work_of(const mtn_adaptive *grid, int64_t block) {
    const mtn_box box = mtn_adaptive_block(grid, block);
    return box.first[0] < box.cells[0] / 2 ? 3 : 1;
}

/* Returns how many blocks moved. */
static double rebalance(mtn_context *ctx, mtn_adaptive *grid) {
    const int64_t count = mtn_adaptive_block_count(grid);
    double *work = calloc((size_t)count + 1, sizeof *work), moved = 0;
    int *owners = calloc((size_t)count + 1, sizeof *owners);
    for (int64_t k = 0; k < count; k++)
        work[k] = work_of(grid, k);
    mtn_graph_balancer(grid, work, owners);
    for (int64_t k = 0; k < count; k++)
        moved += owners[k] != mtn_rank(ctx);
    mtn_adaptive_move(grid, owners);
    free(work);
    free(owners);
    return over_ranks(ctx, MTN_SUM, moved);
}

static void gather_on_rank_0(mtn_adaptive *grid) {
    int *owners = calloc((size_t)mtn_adaptive_block_count(grid) + 1, sizeof *owners);
    mtn_adaptive_move(grid, owners);
    free(owners);
}

static mtn_adaptive *grid_of(mtn_context *ctx, const int64_t size[3], int levels) {
    const mtn_grid_desc box =
        MTN_GRID(.size = {size[0], size[1], size[2]}, .boundary = MTN_PERIODIC);
    const mtn_adaptive_desc tree = MTN_ADAPTIVE(.levels = levels, .margin = 1, .block = {4});
    return mtn_adaptive_create(ctx, &box, &tree);
}

static void work_is_evened_out_and_values_stay(void **state) {
    mtn_context *ctx = *state;
    static const int64_t sizes[][3] = {{1024}, {160, 128}, {24, 24, 24}, {4, 4}};
    for (size_t n = 0; n < sizeof sizes / sizeof *sizes; n++) {
        mtn_adaptive *grid = grid_of(ctx, sizes[n], 2);
        mtn_field *u = mtn_adaptive_field(grid, "u");
        mtn_loop *tags = MTN_ADAPTIVE_LOOP(grid, tag_corner, NULL, MTN_READS_POINTWISE(u));
        mtn_adaptive_refine(grid, tags);
        mtn_adaptive_fill(grid, u, slope, NULL);
        const uint64_t digest = mtn_field_digest(1, &u);
        gather_on_rank_0(grid);
        rebalance(ctx, grid);
        double work = 0;
        for (int64_t k = 0; k < mtn_adaptive_block_count(grid); k++)
            work += work_of(grid, k);
        const double mean = over_ranks(ctx, MTN_SUM, work) / mtn_ranks(ctx);
        assert_true(over_ranks(ctx, MTN_MAX, work) <= 1.05 * mean + 3);
        assert_true(mtn_field_digest(1, &u) == digest);
        mtn_loop_destroy(tags);
        mtn_adaptive_destroy(grid);
        assert_ok(ctx);
    }
}

/* Any cut of a ring into p arcs has p ends, and a cut that ignores the faces has hundreds. */
static void a_ring_is_cut_into_few_arcs_and_then_stays(void **state) {
    mtn_context *ctx = *state;
    mtn_adaptive *grid = grid_of(ctx, (int64_t[3]){8192}, 1);
    const int64_t count = mtn_adaptive_block_count(grid);
    int *owners = calloc((size_t)count, sizeof *owners);
    for (int64_t k = 0; k < count; k++)
        owners[k] = (int)(k % 16 ? 0 : k / 16 % mtn_ranks(ctx));
    mtn_adaptive_move(grid, owners);
    free(owners);
    rebalance(ctx, grid);
    double arcs = 1;
    for (int64_t k = 1; k < mtn_adaptive_block_count(grid); k++)
        arcs +=
            mtn_adaptive_block(grid, k).first[0] != mtn_adaptive_block(grid, k - 1).first[0] + 4;
    assert_true(over_ranks(ctx, MTN_SUM, arcs) <= 8 * mtn_ranks(ctx));
    assert_true(rebalance(ctx, grid) <= 0.02 * 2048);
}

static void set_to_one(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 1;
}

/* Each of p ranks could have one block. A sweep costs the busiest rank p blocks if it has all. */
static void imbalance_is_the_busiest_ranks_cells_over_the_mean(void **state) {
    mtn_context *ctx = *state;
    const int p = mtn_ranks(ctx);
    mtn_adaptive *grid = grid_of(ctx, (int64_t[3]){4 * (int64_t)p, 4}, 1);
    mtn_field *u = mtn_adaptive_field(grid, "u");
    mtn_loop *loop = MTN_ADAPTIVE_LOOP(grid, set_to_one, NULL, MTN_WRITES(u));
    assert_true(mtn_adaptive_imbalance(grid) == 1);
    gather_on_rank_0(grid);
    mtn_loop_iterate(loop, 1);

    int *owners = calloc((size_t)p, sizeof *owners);
    for (int k = 0; k < p; k++)
        owners[k] = k;
    mtn_adaptive_move(grid, owners);
    free(owners);
    assert_true(mtn_adaptive_imbalance(grid) == p);
    mtn_loop_iterate(loop, 3);
    assert_true(mtn_adaptive_imbalance(grid) == (p + 3) / 4.0);
    assert_true(mtn_adaptive_imbalance(grid) == (p + 3) / 4.0);

    mtn_field *mask = mtn_field_create(mtn_field_layout(u), "mask", MTN_BYTE, 1);
    uint8_t *chosen = mtn_field_edit(mask);
    MTN_FOR_OWNED(mtn_field_layout(u), slot)
        chosen[slot] = mtn_rank(ctx) == p - 1;
    mtn_loop_only(loop, mask);
    mtn_loop_iterate(loop, 1);
    assert_true(fabs(mtn_adaptive_imbalance(grid) - (p + 4) / (4 + 1.0 / p)) < 1e-14);
    assert_ok(ctx);
}

static void one_side_of_a_block_serves_for_all_axes(void **state) {
    mtn_adaptive *grid = grid_of(*state, (int64_t[3]){32, 32, 32}, 1);
    assert_true(over_ranks(*state, MTN_SUM, (double)mtn_adaptive_block_count(grid)) == 512);
}

static void work_that_is_no_number_is_refused(void **state) {
    mtn_adaptive *grid = grid_of(*state, (int64_t[3]){4}, 1);
    mtn_graph_balancer(grid, (double[]){NAN}, (int[]){0});
    assert_refused(state, "which must be from 0");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(work_is_evened_out_and_values_stay),
        PARALLEL_TEST(a_ring_is_cut_into_few_arcs_and_then_stays),
        PARALLEL_TEST(imbalance_is_the_busiest_ranks_cells_over_the_mean),
        PARALLEL_TEST(one_side_of_a_block_serves_for_all_axes),
        PARALLEL_TEST(work_that_is_no_number_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
