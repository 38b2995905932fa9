/* Partitions of meshes are balanced, follow the connections, and move little. */
#include "clusters.h"
#include "cut_clusters.h"
#include "parallel.h"
#include "rename_parts.h"
#include "scotch/spread_cut.h"
#include "spread_clusters.h"
#include "two_levels.h"

#include <math.h>

/* A ribbon of quads, wound into a tight spiral, so that neighbours in space are a poor guide. */
static mtn_mesh *make_spiral(mtn_context *ctx, int64_t length, int64_t width) {
    const int64_t row = width + 1;
    const int64_t nodes = ctx->rank ? 0 : (length + 1) * row,
                  cells = ctx->rank ? 0 : length * width;
    int64_t *tags = mtn_alloc(ctx, nodes, sizeof *tags);
    int64_t *corners = mtn_alloc(ctx, 4 * cells, sizeof *corners);
    double *x = mtn_alloc(ctx, 3 * nodes, sizeof *x);
    for (int64_t n = 0; n < nodes; n++) {
        const int64_t along = n / row;
        const double turns = 10.0 * (double)along / (double)length;
        const double radius = 20 + turns + 0.9 * (double)(n % row) / (double)width;
        tags[n] = n;
        x[3 * n] = radius * cos(2 * M_PI * turns);
        x[3 * n + 1] = radius * sin(2 * M_PI * turns);
    }
    for (int64_t c = 0; c < cells; c++) {
        const int64_t first = c / width * row + c % width, steps[] = {0, 1, row + 1, row};
        for (int k = 0; k < 4; k++)
            corners[4 * c + k] = first + steps[k];
    }
    const mtn_element_block block = {MTN_QUAD4, cells, tags, corners, 0, NULL};
    const mtn_mesh_desc desc = MTN_MESH(.node_count = nodes, .node_tags = tags, .coordinates = x,
                                        .block_count = 1, .blocks = &block);
    mtn_mesh *mesh = mtn_mesh_create(ctx, &desc);
    assert_ok(ctx);
    return mesh;
}

static int64_t owned_cells(const mtn_mesh *mesh) {
    return mtn_layout_owned(mtn_mesh_elements(mesh, 2));
}

static int64_t ghost_cells(mtn_context *ctx, const mtn_mesh *mesh) {
    return mtn_all_sum(ctx, mtn_layout_slots(mtn_mesh_elements(mesh, 2)) - owned_cells(mesh));
}

static void assert_fair(mtn_context *ctx, int64_t work) {
    assert_true(100 * mtn_all_max(ctx, work) * ctx->ranks <= 103 * mtn_all_sum(ctx, work));
}

static void a_spiral_is_cut_across_its_ribbon(void **state) {
    mtn_context *ctx = *state;
    enum { WIDTH = 4 };
    const int64_t lengths[] = {700, 12000}; /* without and with contraction */
    for (int i = 0; i < 2; i++) {
        mtn_mesh *mesh = make_spiral(ctx, lengths[i], WIDTH);
        mtn_mesh_partition(mesh, NULL);
        assert_ok(ctx);
        assert_int_equal(mtn_all_sum(ctx, owned_cells(mesh)), lengths[i] * WIDTH);
        assert_fair(ctx, owned_cells(mesh));
        /* At best there are ranks - 1 cuts, each with one row of ghosts. The curve has 20 times
         * as many. */
        assert_in_range(ghost_cells(ctx, mesh), 0, 4 * WIDTH * (ctx->ranks - 1));
    }
}

static int64_t work_of(const mtn_mesh *mesh, int64_t slot) {
    return mtn_mesh_element_tag(mesh, 2, slot) < 300 ? 200 : 1;
}

static void work_that_gathers_in_a_few_cells_is_balanced(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = make_spiral(ctx, 9000, 4);
    double *weights = mtn_alloc(ctx, owned_cells(mesh), sizeof *weights);
    for (int64_t c = 0; c < owned_cells(mesh); c++)
        weights[c] = (double)work_of(mesh, c);
    mtn_mesh_partition(mesh, weights);
    assert_ok(ctx);
    int64_t work = 0;
    for (int64_t c = 0; c < owned_cells(mesh); c++)
        work += work_of(mesh, c);
    assert_fair(ctx, work);
}

static void the_same_mesh_gets_the_same_owners(void **state) {
    mtn_mesh *meshes[2];
    for (int i = 0; i < 2; i++) {
        meshes[i] = make_spiral(*state, 200, 20);
        mtn_mesh_partition(meshes[i], NULL);
    }
    assert_ok(*state);
    assert_int_equal(owned_cells(meshes[0]), owned_cells(meshes[1]));
    for (int64_t c = 0; c < owned_cells(meshes[0]); c++)
        assert_int_equal(mtn_mesh_element_tag(meshes[0], 2, c),
                         mtn_mesh_element_tag(meshes[1], 2, c));
}

enum { CELLS = 2800 };
static const int *node_of;

/* Stretches of the ribbon, of which the first is too long. A node's ranks have neighbouring ones,
 * from its last rank to its first. */
static int uneven_owner(const mtn_context *ctx, const mtn_mesh *mesh, int64_t slot) {
    const int64_t tag = mtn_max(mtn_mesh_element_tag(mesh, 2, slot) - CELLS / 25, 0);
    int64_t stretch = tag * ctx->ranks / CELLS;
    for (int node = 0;; node++)
        for (int rank = ctx->ranks - 1; rank >= 0; rank--)
            if (node_of[rank] == node && stretch-- == 0)
                return rank;
}

static void a_small_imbalance_moves_few_cells(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = make_spiral(ctx, CELLS / 4, 4);
    int owners[CELLS];
    node_of = mtn_network_of(ctx)->node_of;
    for (int64_t c = 0; c < owned_cells(mesh); c++)
        owners[c] = uneven_owner(ctx, mesh, c);
    mtn_mesh_move(mesh, owners);
    /* A fresh cut may put a larger node at the other end, where no renaming brings it back. */
    if (ctx->node_ranks < ctx->ranks)
        mtn_mesh_repartition(mesh, NULL);
    else
        mtn_mesh_partition(mesh, NULL);
    assert_ok(ctx);
    assert_true(mtn_mesh_imbalance(mesh, NULL) <= (ctx->node_ranks < ctx->ranks ? 1.05 : 1.03));
    int64_t moved = 0;
    for (int64_t c = 0; c < owned_cells(mesh); c++)
        moved += uneven_owner(ctx, mesh, c) != ctx->rank;
    assert_in_range(mtn_all_sum(ctx, moved), 0, CELLS * ctx->ranks / 20);
}

static void a_mesh_on_one_rank_spreads_as_far_as_its_cells_go(void **state) {
    mtn_context *ctx = *state;
    static const int on_rank_0[CELLS];
    for (int64_t length = 2; length <= CELLS; length *= 30) {
        mtn_mesh *mesh = make_spiral(ctx, length, 1);
        mtn_mesh_move(mesh, on_rank_0);
        mtn_mesh_partition(mesh, NULL);
        assert_ok(ctx);
        assert_int_equal(mtn_all_sum(ctx, owned_cells(mesh) > 0), mtn_min(length, ctx->ranks));
    }
}

/* Makes the cells of one stretch of the ribbon, which is 20 wide, cost `extra` more. */
static const double *set_work(mtn_mesh *mesh, mtn_field *work, int64_t first_row, double extra) {
    double *weights = mtn_field_data(work);
    for (int64_t c = 0; c < owned_cells(mesh); c++) {
        const int64_t row = mtn_mesh_element_tag(mesh, 2, c) / 20 - first_row;
        weights[c] = 1 + (row >= 0 && row < 10 ? extra : 0);
    }
    return weights;
}

static void a_repartition_regains_the_balance_and_counts_the_few_cells_that_move(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = make_spiral(ctx, 200, 20);
    mtn_field *work = mtn_field_create(mtn_mesh_elements(mesh, 2), "work", MTN_DOUBLE, 1);
    mtn_field *came_from = mtn_field_create(mtn_mesh_elements(mesh, 2), "rank", MTN_INT32, 1);
    mtn_mesh_partition(mesh, NULL);
    for (int64_t row = 0; row < 60; row += 20) {
        for (int64_t c = 0; c < owned_cells(mesh); c++)
            ((int32_t *)mtn_field_data(came_from))[c] = ctx->rank;
        const int64_t moved = mtn_mesh_repartition(mesh, set_work(mesh, work, row, 10));
        int64_t arrived = 0, load = 0;
        for (int64_t c = 0; c < owned_cells(mesh); c++) {
            arrived += ((int32_t *)mtn_field_data(came_from))[c] != ctx->rank;
            load += (int64_t)((double *)mtn_field_data(work))[c];
        }
        assert_int_equal(mtn_all_sum(ctx, arrived), moved);
        assert_in_range(moved, 0, 4000 / 3);
        const double imbalance = (double)mtn_all_max(ctx, load) * ctx->ranks / 6000;
        assert_true(imbalance <= 1.1);
        assert_true(fabs(mtn_mesh_imbalance(mesh, mtn_field_data(work)) - imbalance) < 1e-14);
    }
}

static void rebalancing_waits_until_it_pays(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = make_spiral(ctx, 100, 20);
    mtn_field *work = mtn_field_create(mtn_mesh_elements(mesh, 2), "work", MTN_DOUBLE, 1);
    set_work(mesh, work, 0, 0);
    mtn_mesh_rebalance(mesh, work);
    set_work(mesh, work, 0, 1);
    assert_int_equal(mtn_mesh_rebalance(mesh, work), 0);
    set_work(mesh, work, 0, 1e6);
    assert_int_equal(mtn_mesh_rebalance(mesh, work) > 0, ctx->ranks > 1);
    assert_true(mtn_mesh_imbalance(mesh, mtn_field_data(work)) <= 1.1);
}

static void nodes_are_cut_apart_first_and_the_cuts_are_counted(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = make_spiral(ctx, 700, 1);
    const int64_t nodes = mtn_all_sum(ctx, ctx->node_rank == 0);
    int64_t between, within;
    mtn_mesh_partition(mesh, NULL);
    mtn_mesh_cut(mesh, &between, &within);
    assert_int_equal(between, 2 * (nodes - 1)); /* each cut across the ribbon has two mesh nodes */
    assert_in_range(within, 2 * (ctx->ranks - nodes), 4 * (ctx->ranks - nodes));
    assert_fair(ctx, owned_cells(mesh));
}

/* Takes the path of a graph too large for rank 0, and returns the cells that moved. */
static int64_t cut_as_large(mtn_context *ctx, mtn_mesh *mesh, const double *weights, bool close) {
    int64_t moved = 0;
    const int *owners =
        mtn_cut_contraction(ctx, mtn_contract_mesh(mesh, weights), 0, close, &moved);
    if (owners)
        mtn_mesh_move(mesh, owners);
    assert_ok(ctx);
    return moved;
}

static void a_large_graph_is_cut_well_where_it_lies(void **state) {
    mtn_context *ctx = *state;
    static const int on_rank_0[4000];
    mtn_mesh *mesh = make_spiral(ctx, 200, 20);
    mtn_field *work = mtn_field_create(mtn_mesh_elements(mesh, 2), "work", MTN_DOUBLE, 1);
    for (int crowded = 0; crowded < 2; crowded++) {
        if (crowded)
            mtn_mesh_move(mesh, on_rank_0);
        cut_as_large(ctx, mesh, NULL, false);
        assert_fair(ctx, owned_cells(mesh));
        assert_in_range(ghost_cells(ctx, mesh), 0, 4 * 20 * (ctx->ranks - 1));
        assert_int_equal(cut_as_large(ctx, mesh, NULL, false), 0);
    }
    assert_in_range(cut_as_large(ctx, mesh, set_work(mesh, work, 0, 2), true), ctx->ranks > 1,
                    2000);
    assert_true(mtn_mesh_imbalance(mesh, mtn_field_data(work)) <= 1.05);

    const mtn_contraction graph = mtn_contract_mesh(mesh, NULL);
    mtn_merit present = {0}, found = {0};
    const bool served = mtn_cut_spread_clusters(ctx, &graph, &present, &found);
    assert_int_equal(served, ctx->ranks > 1 && mtn_can_cut_spread(ctx, &(mtn_spread_graph){0}));
    assert_true(!served || fabs(present.imbalance - mtn_mesh_imbalance(mesh, NULL)) < 1e-12);

    mesh = make_spiral(ctx, 2, 1);
    cut_as_large(ctx, mesh, NULL, false);
    assert_int_equal(mtn_all_sum(ctx, owned_cells(mesh) > 0), mtn_min(2, ctx->ranks));
}

/* A rank's large cluster is in the part of the next rank of its node, or of its node's twin. */
static void parts_are_named_for_the_ranks_that_hold_most_of_them(void **state) {
    mtn_context *ctx = *state;
    const mtn_network *all = mtn_network_of(ctx);
    const int node = all->node_of[ctx->rank], mirror = all->nodes - 1 - node;
    const int twin = all->sizes[mirror] == all->sizes[node] ? mirror : node;
    const int place = (all->place_of[ctx->rank] - all->first[node] + 1) % all->sizes[node];
    const int next = all->order[all->first[twin] + place];
    const mtn_contraction graph = {.count = 2, .clusters = (mtn_cluster[]){{1, 1, 0}, {1, 9, 0}}};
    int owners[] = {0, next};
    mtn_rename_parts(ctx, &graph, owners);
    assert_int_equal(owners[1], ctx->rank);

    /* Where all claim one part, the others still get a rank each. */
    int crowded[] = {ctx->rank, 0};
    mtn_rename_parts(ctx, &graph, crowded);
    assert_int_equal(mtn_all_sum(ctx, INT64_C(1) << crowded[0]), (INT64_C(1) << ctx->ranks) - 1);
}

static void a_matrix_is_stale_after_a_partition_that_moves_nothing(void **state) {
    mtn_mesh *mesh = make_spiral(*state, 100, 1);
    mtn_mesh_partition(mesh, NULL);
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, 1);
    mtn_mesh_partition(mesh, NULL);
    mtn_solver_create(matrix, NULL);
    assert_refused(state, "moved");
}

static void a_weight_that_is_not_a_number_is_refused(void **state) {
    mtn_mesh *mesh = make_spiral(*state, 100, 1);
    double weights[100] = {0};
    for (int64_t c = 0; c < owned_cells(mesh); c++)
        weights[c] = mtn_mesh_element_tag(mesh, 2, c) == 42 ? NAN : 1;
    mtn_mesh_partition(mesh, weights);
    assert_refused(state, "cell 42 has weight nan");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_spiral_is_cut_across_its_ribbon),
        PARALLEL_TEST(work_that_gathers_in_a_few_cells_is_balanced),
        PARALLEL_TEST(the_same_mesh_gets_the_same_owners),
        PARALLEL_TEST(a_small_imbalance_moves_few_cells),
        PARALLEL_TEST(a_mesh_on_one_rank_spreads_as_far_as_its_cells_go),
        PARALLEL_TEST(a_repartition_regains_the_balance_and_counts_the_few_cells_that_move),
        PARALLEL_TEST(rebalancing_waits_until_it_pays),
        PARALLEL_TEST(nodes_are_cut_apart_first_and_the_cuts_are_counted),
        PARALLEL_TEST(a_large_graph_is_cut_well_where_it_lies),
        PARALLEL_TEST(parts_are_named_for_the_ranks_that_hold_most_of_them),
        PARALLEL_TEST(a_matrix_is_stale_after_a_partition_that_moves_nothing),
        PARALLEL_TEST(a_weight_that_is_not_a_number_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
