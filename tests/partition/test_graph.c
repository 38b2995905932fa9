/* Partitions of graphs are balanced, cut little, and depend on nothing but the graph. */
#include "collectives/collective.h"
#include "parallel.h"
#include "runtime.h"
#include "scotch/spread_cut.h"

#include <math.h>
#include <string.h>

enum { SIDE = 32, VERTICES = SIDE * SIDE };

typedef struct {
    int parts;
    uint64_t seed;      /* scatters the vertices over all ranks but the first; 0 keeps them on it */
    bool untidy;        /* lists edges at both ends, some twice, and adds loops */
    double left_weight; /* of a vertex in the left quarter; the others weigh 1 */
    double upward_weight; /* of an edge between rows; the others weigh 1 */
} grid;

static int64_t id_of(int vertex) {
    return INT64_C(1000000007) * vertex;
}

static double weight_of(const grid *shape, int vertex) {
    return vertex % SIDE < SIDE / 4 && shape->left_weight > 0 ? shape->left_weight : 1;
}

/* Gives every rank the part of each vertex of a square grid. */
static void cut_grid(mtn_context *ctx, grid shape, int *parts) {
    static const int steps[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}, {0, 0}};
    static int64_t ids[VERTICES], offsets[VERTICES + 1], neighbors[6 * VERTICES];
    static double weights[VERTICES], edge_weights[6 * VERTICES];
    int vertices[VERTICES], owners[VERTICES], count = 0, edges = 0;
    const bool scatter = shape.seed && ctx->ranks > 1;
    for (int i = 0; i < VERTICES; i++) {
        const int v = shape.seed ? i * 37 % VERTICES : i;
        if (ctx->rank != (scatter ? 1 + random_below(&shape.seed, ctx->ranks - 1) : 0))
            continue;
        for (int s = 0; s < (shape.untidy ? 6 : 2); s++) {
            const int x = v % SIDE + steps[s][0], y = v / SIDE + steps[s][1];
            if (x < 0 || x >= SIDE || y < 0 || y >= SIDE)
                continue;
            neighbors[edges] = id_of(y * SIDE + x);
            edge_weights[edges++] = steps[s][1] ? shape.upward_weight : 1;
        }
        vertices[count] = v;
        ids[count] = id_of(v);
        weights[count] = weight_of(&shape, v);
        offsets[++count] = edges;
    }
    const mtn_graph_desc graph =
        MTN_GRAPH(.vertex_count = count, .ids = ids, .offsets = offsets, .neighbors = neighbors,
                  .weights = shape.left_weight > 0 ? weights : NULL,
                  .edge_weights = shape.upward_weight > 0 ? edge_weights : NULL,
                  .parts = shape.parts);
    mtn_graph_partition(ctx, &graph, owners);
    assert_ok(ctx);
    memset(parts, 0, VERTICES * sizeof *parts);
    for (int i = 0; i < count; i++)
        parts[vertices[i]] = owners[i];
    mtn_all_reduce(ctx, parts, VERTICES, MPI_INT, MPI_SUM);
}

static int count_cut(const int *parts, int step) {
    int cut = 0;
    for (int v = 0; v + step < VERTICES; v++)
        cut += (step == SIDE || (v + 1) % SIDE) && parts[v] != parts[v + step];
    return cut;
}

static void assert_balanced(const grid *shape, int count, const int *parts) {
    double loads[VERTICES] = {0}, total = 0;
    for (int v = 0; v < VERTICES; v++) {
        assert_in_range(parts[v], 0, count - 1);
        loads[parts[v]] += weight_of(shape, v);
        total += weight_of(shape, v);
    }
    for (int part = 0; part < count; part++)
        assert_true(fabs(loads[part] * count / total - 1) < 0.04);
}

static void a_grid_is_cut_nearly_as_well_as_into_squares(void **state) {
    int parts[VERTICES];
    for (int across = 2; across <= 4; across += 2) {
        const grid shape = {.parts = across * across, .seed = 1};
        cut_grid(*state, shape, parts);
        assert_balanced(&shape, shape.parts, parts);
        assert_true(count_cut(parts, 1) + count_cut(parts, SIDE) <= 1.15 * 2 * SIDE * (across - 1));
    }
}

static void vertex_weights_of_any_scale_are_balanced_over_the_ranks(void **state) {
    const double weights[] = {5, 1e-300, 1e300};
    int parts[VERTICES];
    for (int i = 0; i < 3; i++) {
        const grid shape = {.seed = 2, .left_weight = weights[i]};
        cut_grid(*state, shape, parts);
        assert_balanced(&shape, mtn_ranks(*state), parts);
    }
}

static void costly_edges_are_spared(void **state) {
    int parts[VERTICES];
    cut_grid(*state, (grid){.parts = 4, .seed = 3, .upward_weight = 100}, parts);
    assert_int_equal(count_cut(parts, SIDE), 0);
    cut_grid(*state, (grid){.parts = 4, .seed = 3, .upward_weight = 0.01}, parts);
    assert_int_equal(count_cut(parts, 1), 0);
}

static void owners_do_not_depend_on_how_the_graph_is_listed(void **state) {
    int first[VERTICES], again[VERTICES];
    grid shape = {.parts = 5, .left_weight = 1.7, .upward_weight = 1.3};
    cut_grid(*state, shape, first);
    for (shape.seed = 1; shape.seed < 4; shape.seed++) {
        shape.untidy = shape.seed % 2;
        cut_grid(*state, shape, again);
        assert_memory_equal(first, again, sizeof first);
    }
}

enum { WIDE = 200, LARGE = WIDE * WIDE, QUARTERS = 4, ONE_A_RANK = 0 };
enum { THICK = 20, SECTION = THICK * THICK };
typedef enum { SQUARE, BAR, STAR, DUST } large_kind;

static int list_lower_neighbors(large_kind kind, int vertex, int64_t *neighbors) {
    static const int strides[][4] = {
        [SQUARE] = {1, WIDE, LARGE}, [BAR] = {1, THICK, SECTION, LARGE}, [DUST] = {LARGE}};
    if (kind == STAR) {
        *neighbors = 0;
        return 1;
    }
    int count = 0;
    for (const int *stride = strides[kind]; *stride < LARGE; stride++)
        if (vertex % stride[1] >= *stride)
            neighbors[count++] = vertex - *stride;
    return count;
}

/* Cuts a graph that must be contracted, whose vertices the ranks bring in turn. Returns the parts
 * of all vertices. */
static int *cut_large(mtn_context *ctx, large_kind kind, int wanted) {
    static int64_t ids[LARGE], offsets[LARGE + 1], neighbors[3 * LARGE];
    static int owners[LARGE];
    int64_t count = 0, edges = 0;
    for (int v = ctx->rank; v < LARGE; v += ctx->ranks) {
        edges += list_lower_neighbors(kind, v, neighbors + edges);
        ids[count] = v;
        offsets[++count] = edges;
    }
    const mtn_graph_desc graph = MTN_GRAPH(.vertex_count = count, .ids = ids, .offsets = offsets,
                                           .neighbors = neighbors, .parts = wanted);
    mtn_graph_partition(ctx, &graph, owners);
    assert_true(mtn_agree(ctx));
    const int part_count = wanted ? wanted : ctx->ranks;
    int *parts = mtn_alloc(ctx, LARGE, sizeof *parts);
    int *sizes = mtn_alloc(ctx, part_count, sizeof *sizes);
    for (int64_t i = 0; i < count; i++)
        parts[ids[i]] = owners[i];
    mtn_all_reduce(ctx, parts, LARGE, MPI_INT, MPI_SUM);
    for (int v = 0; v < LARGE; v++)
        assert_in_range(++sizes[parts[v]], 1, 1.02 * LARGE / part_count);
    return parts;
}

static int count_large_cut(const int *parts, large_kind kind) {
    int cut = 0;
    int64_t neighbors[3];
    for (int v = 0; v < LARGE; v++)
        for (int k = list_lower_neighbors(kind, v, neighbors); k-- > 0;)
            cut += parts[v] != parts[neighbors[k]];
    return cut;
}

static void a_contracted_graph_is_cut_well_and_as_on_one_rank(void **state) {
    const int *parts = cut_large(*state, SQUARE, QUARTERS);
    mtn_context *alone = mtn_team_by_color(*state, mtn_rank(*state) == 0 ? 0 : -1);
    if (alone)
        assert_memory_equal(parts, cut_large(alone, SQUARE, QUARTERS), LARGE * sizeof *parts);
    assert_in_range(count_large_cut(parts, SQUARE), 2 * WIDE, 1.5 * 2 * WIDE);
}

/* The shortest cuts of a bar go across it. The odd and the even ranks then pass for two nodes. */
static void ptscotch_cuts_among_nodes_first_and_alike_each_time(void **state) {
    mtn_context *ctx = *state;
    if (!mtn_can_cut_spread(ctx, &(mtn_spread_graph){0}) || ctx->ranks == 1)
        skip_because("needs PT-Scotch, and several ranks");
    cut_large(ctx, STAR, ONE_A_RANK);
    cut_large(ctx, DUST, ONE_A_RANK);
    const int on_one_node = count_large_cut(cut_large(ctx, BAR, ONE_A_RANK), BAR);

    const int leader = ctx->node_members[0], node_ranks = ctx->node_ranks;
    struct mtn_network *network = ctx->network;
    ctx->node_members[0] = ctx->rank % 2;
    ctx->node_ranks = 1;
    ctx->network = NULL;
    mtn_collective_nodes(ctx); /* which maps the nodes again */
    ctx->node_ranks = node_ranks;
    int *parts = cut_large(ctx, BAR, ONE_A_RANK);
    assert_memory_equal(parts, cut_large(ctx, BAR, ONE_A_RANK), LARGE * sizeof *parts);
    ctx->node_members[0] = leader;
    ctx->network = network;
    for (int v = 0; v < LARGE; v++)
        parts[v] %= 2;
    assert_in_range(on_one_node, SECTION, 1.25 * SECTION * (ctx->ranks - 1));
    assert_in_range(count_large_cut(parts, BAR), SECTION, 1.25 * SECTION);
}

static void stars_and_loose_vertices_contract_too(void **state) {
    cut_large(*state, STAR, QUARTERS);
    cut_large(*state, DUST, QUARTERS);
}

/* The last rank brings vertices without edges. Returns the number of parts in use. */
static int count_parts(mtn_context *ctx, int count, const double *weights, int parts) {
    const int64_t ids[] = {5, 4, 3, 2, 1, 0}, offsets[7] = {0};
    const mtn_graph_desc graph =
        MTN_GRAPH(.vertex_count = ctx->rank == ctx->ranks - 1 ? count : 0, .ids = ids,
                  .offsets = offsets, .weights = weights, .parts = parts);
    int owners[6], used = 0;
    mtn_graph_partition(ctx, &graph, owners);
    assert_ok(ctx);
    for (int v = 0; v < graph.vertex_count; v++) {
        assert_in_range(owners[v], 0, parts - 1);
        used |= 1 << owners[v];
    }
    return (int)mtn_all_sum(ctx, __builtin_popcount((unsigned)used));
}

static void no_part_is_empty_unless_vertices_are_too_few(void **state) {
    assert_int_equal(count_parts(*state, 6, (double[]){1e9, 1, 1, 0, 1, 1}, 5), 5);
    assert_int_equal(count_parts(*state, 6, (double[6]){0}, 4), 4);
    assert_int_equal(count_parts(*state, 3, NULL, 8), 3);
    assert_int_equal(count_parts(*state, 0, NULL, 2), 0);
}

static void a_faulty_graph_is_refused(void **state) {
    static const struct {
        int64_t ids[2], offsets[3], neighbor;
        double weights[2], edge_weight;
        const char *words;
    } faults[] = {
        {{1, 2}, {0, 1, 1}, 9, {1, 1}, 1, "vertex 1 has the neighbour 9"},
        {{1, 2}, {0, 1, 1}, -1, {1, 1}, 1, "vertex 1 has the neighbour -1"},
        {{1, 1}, {0, 1, 1}, 1, {1, 1}, 1, "lists vertex 1 twice"},
        {{1, -2}, {0, 1, 1}, 1, {1, 1}, 1, "negative id -2"},
        {{1, 2}, {0, 1, 0}, 2, {1, 1}, 1, "offsets must not"},
        {{1, 2}, {0, 1, 1}, 2, {1, -1}, 1, "vertex 2 has weight -1"},
        {{1, 2}, {0, 1, 1}, 2, {NAN, 1}, 1, "vertex 1 has weight nan"},
        {{1, 2}, {0, 1, 1}, 2, {1, 1}, INFINITY, "from 1 to 2 has weight inf"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        mtn_context *ctx = *state;
        const mtn_graph_desc graph =
            MTN_GRAPH(.vertex_count = ctx->rank == ctx->ranks - 1 ? 2 : 0, .ids = faults[i].ids,
                      .offsets = faults[i].offsets, .neighbors = &faults[i].neighbor,
                      .weights = faults[i].weights, .edge_weights = &faults[i].edge_weight);
        int owners[2];
        mtn_graph_partition(ctx, &graph, owners);
        assert_refused(state, faults[i].words);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_grid_is_cut_nearly_as_well_as_into_squares),
        PARALLEL_TEST(vertex_weights_of_any_scale_are_balanced_over_the_ranks),
        PARALLEL_TEST(costly_edges_are_spared),
        PARALLEL_TEST(owners_do_not_depend_on_how_the_graph_is_listed),
        PARALLEL_TEST(a_contracted_graph_is_cut_well_and_as_on_one_rank),
        PARALLEL_TEST(ptscotch_cuts_among_nodes_first_and_alike_each_time),
        PARALLEL_TEST(stars_and_loose_vertices_contract_too),
        PARALLEL_TEST(no_part_is_empty_unless_vertices_are_too_few),
        PARALLEL_TEST(a_faulty_graph_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
