/* The tree with kernels other than gravity: a Gaussian kernel density, and a census. */
#include "parallel.h"
#include "particles.h"
#include "tree/tree.h"

#include <math.h>

enum { COUNT = 1500, WIDTH = 4 };
#define BANDWIDTH 0.02

typedef struct {
    mtn_particles *particles;
    mtn_layout *layout;
    mtn_field *weight, *sum;
} cloud;

/* Sets x, y, z and a weight. */
typedef void shape(int64_t id, double body[WIDTH]);

static void clustered(int64_t id, double body[WIDTH]) {
    uint64_t seed = (uint64_t)id * 7919 + 1;
    const double size = pow(random_unit(&seed), 2);
    for (int axis = 0; axis < 3; axis++)
        body[axis] = size * (random_unit(&seed) - 0.3);
    body[3] = (double)(id + 1);
}

static void mostly_coincident(int64_t id, double body[WIDTH]) {
    clustered(id % 3 ? 0 : id, body);
    body[3] = (double)(id + 1);
}

static void ever_more_distant(int64_t id, double body[WIDTH]) {
    clustered(id, body);
    body[id % 3] *= id < 100 ? pow(1000, (double)id) : 1;
}

static void adjacent_doubles(int64_t id, double body[WIDTH]) {
    clustered(id, body);
    body[0] = id % 2 ? 1 : nextafter(1, 0);
    body[1] = (double)(id % 3) * 0x1p-1074;
    body[2] = id % 5 ? 0. : -0.;
}

static cloud cloud_of(mtn_context *ctx, int64_t count, shape *place) {
    const mtn_particles_desc desc = MTN_PARTICLES(.count = count);
    cloud made = {.particles = mtn_particles_create(ctx, &desc)};
    made.layout = mtn_particles_layout(made.particles);
    made.weight = mtn_field_create(made.layout, "weight", MTN_DOUBLE, 1);
    made.sum = mtn_field_create(made.layout, "sum", MTN_DOUBLE, 1);
    double(*x)[3] = mtn_field_data(mtn_particles_positions(made.particles));
    for (int64_t slot = 0; slot < mtn_layout_owned(made.layout); slot++) {
        double body[WIDTH];
        place(mtn_layout_id(made.layout, slot), body);
        for (int axis = 0; axis < 3; axis++)
            x[slot][axis] = body[axis];
        ((double *)mtn_field_data(made.weight))[slot] = body[3];
    }
    return made;
}

static mtn_tree *evaluated(cloud *points, mtn_tree_desc desc) {
    desc.source_count = desc.result_count = 1;
    desc.sources = &points->weight;
    desc.results = &points->sum;
    mtn_tree *tree = mtn_tree_create(points->particles, &desc);
    mtn_tree_evaluate(tree);
    return tree;
}

static int64_t interactions_of(mtn_context *ctx, const mtn_tree *tree, mtn_op op) {
    const int64_t mine = mtn_tree_interactions(tree);
    int64_t all = 0;
    mtn_team_allreduce(ctx, &mine, &all, 1, MTN_INT64, op);
    return all;
}

static double gaussian(const double *target, const double *source) {
    const double x = target[0] - source[0], y = target[1] - source[1], z = target[2] - source[2];
    return source[3] * exp(-(x * x + y * y + z * z) / (2 * BANDWIDTH * BANDWIDTH));
}

static void add_gaussians(const mtn_tree_group *targets, int64_t count, const double *sources,
                          void *user) {
    (void)user;
    for (int64_t i = 0; i < targets->count; i++)
        for (int64_t j = 0; j < count; j++)
            targets->results[i] += gaussian(targets->bodies + i * WIDTH, sources + j * WIDTH);
}

/* With theta = 2 the reach comes as half the diagonal. */
static void widen_leaf(mtn_tree_cell *cell, int64_t count, const double *bodies, void *user) {
    (void)count, (void)bodies, (void)user;
    cell->reach += 8 * BANDWIDTH;
}

static void widen_parent(mtn_tree_cell *cell, int64_t count, const void *const *parts, void *user) {
    (void)parts;
    widen_leaf(cell, count, NULL, user);
}

static const mtn_tree_desc density =
    MTN_TREE(.summarize = widen_leaf, .merge = widen_parent, .near = add_gaussians, .theta = 2);

static void kernel_density_equals_the_direct_sum_with_fewer_pairs(void **state) {
    cloud points = cloud_of(*state, COUNT, clustered);
    mtn_tree *tree = evaluated(&points, density);
    assert_ok(*state);
    static double bodies[COUNT][WIDTH];
    for (int64_t id = 0; id < COUNT; id++)
        clustered(id, bodies[id]);
    const double *sums = mtn_field_data(points.sum);
    for (int64_t slot = 0; slot < mtn_layout_owned(points.layout); slot++) {
        double expected = 0;
        for (int64_t id = 0; id < COUNT; id++)
            expected += gaussian(bodies[mtn_layout_id(points.layout, slot)], bodies[id]);
        assert_true(fabs(sums[slot] / expected - 1) < 1e-9);
    }
    assert_in_range(interactions_of(*state, tree, MTN_SUM), COUNT, COUNT * COUNT * 9 / 10);
    mtn_tree_destroy(tree);
}

static void weigh_leaf(mtn_tree_cell *cell, int64_t count, const double *bodies, void *user) {
    (void)user;
    for (int64_t k = 0; k < count; k++)
        *(double *)cell->moments += bodies[k * WIDTH + 3];
}

static void weigh_parent(mtn_tree_cell *cell, int64_t count, const void *const *parts, void *user) {
    (void)user;
    for (int64_t k = 0; k < count; k++)
        *(double *)cell->moments += *(const double *)parts[k];
}

static void count_near(const mtn_tree_group *targets, int64_t count, const double *sources,
                       void *user) {
    (void)user;
    for (int64_t i = 0; i < targets->count; i++)
        for (int64_t j = 0; j < count; j++)
            targets->results[i] +=
                sources == targets->bodies && i == j ? 0 : sources[j * WIDTH + 3];
}

static void count_far(const mtn_tree_group *targets, int64_t count, const void *const *moments,
                      void *user) {
    (void)user;
    for (int64_t i = 0; i < targets->count; i++)
        for (int64_t j = 0; j < count; j++)
            targets->results[i] += *(const double *)moments[j];
}

static const mtn_tree_desc census =
    MTN_TREE(.moments_size = sizeof(double), .summarize = weigh_leaf, .merge = weigh_parent,
             .near = count_near, .far = count_far);

static void every_target_meets_every_other_body_once(void **state) {
    static const struct {
        shape *place;
        int64_t count;
    } cases[] = {{clustered, 0},          {clustered, 1},           {clustered, 3},
                 {clustered, 129},        {clustered, 12000},       {mostly_coincident, 900},
                 {adjacent_doubles, 900}, {ever_more_distant, 1000}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const int64_t count = cases[k].count;
        cloud points = cloud_of(*state, count, cases[k].place);
        mtn_tree *tree = evaluated(&points, census);
        mtn_tree_evaluate(tree);
        assert_ok(*state);
        const double *sums = mtn_field_data(points.sum);
        for (int64_t slot = 0; slot < mtn_layout_owned(points.layout); slot++)
            assert_int_equal(sums[slot],
                             count * (count + 1) / 2 - mtn_layout_id(points.layout, slot) - 1);
        mtn_tree_destroy(tree);
        mtn_particles_destroy(points.particles);
    }
}

static void coincident_bodies_do_not_cost_their_square(void **state) {
    enum { MANY = 9000 };
    cloud points = cloud_of(*state, MANY, mostly_coincident);
    const mtn_tree *tree = evaluated(&points, census);
    assert_in_range(interactions_of(*state, tree, MTN_SUM), MANY, MANY * MANY / 4);
    const double *sums = mtn_field_view(points.sum);
    MTN_FOR_OWNED(points.layout, slot) {
        assert_int_equal(sums[slot],
                         MANY * (MANY + 1) / 2 - mtn_layout_id(points.layout, slot) - 1);
    }
}

static void divide_by_zero_in_the_pile(const mtn_tree_group *targets, int64_t count,
                                       const void *const *moments, void *user) {
    (void)count, (void)moments, (void)user;
    double pile[WIDTH];
    mostly_coincident(1, pile);
    targets->results[0] += 1 / (targets->bodies[0] - pile[0]);
}

static void a_far_kernel_that_fails_at_distance_zero_is_refused(void **state) {
    cloud points = cloud_of(*state, 900, mostly_coincident);
    mtn_tree_desc careless = census;
    careless.far = divide_by_zero_in_the_pile;
    evaluated(&points, careless);
    assert_refused(state, "cells at distance 0");
}

static void only_the_masked_targets_get_results(void **state) {
    static const struct {
        shape *place;
        int64_t every;
    } cases[] = {{clustered, 1}, {clustered, 7}, {clustered, 800}, {mostly_coincident, 5}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const int64_t every = cases[k].every;
        cloud points = cloud_of(*state, COUNT, cases[k].place);
        mtn_tree *tree = evaluated(&points, census);
        const int64_t of_all = interactions_of(*state, tree, MTN_SUM);
        mtn_field *mask = mtn_field_create(points.layout, "mask", MTN_BYTE, 1);
        unsigned char *chosen = mtn_field_edit(mask);
        double *old = mtn_field_edit(points.sum);
        MTN_FOR_OWNED(points.layout, slot) {
            chosen[slot] = mtn_layout_id(points.layout, slot) % every == 0;
            old[slot] = 7;
        }
        mtn_tree_only(tree, mask);
        mtn_tree_evaluate(tree);
        assert_in_range(interactions_of(*state, tree, MTN_SUM), 1, 3 * of_all / every);
        const double *sums = mtn_field_view(points.sum);
        MTN_FOR_OWNED(points.layout, slot) {
            const int64_t id = mtn_layout_id(points.layout, slot);
            assert_int_equal(sums[slot], id % every ? 7 : COUNT * (COUNT + 1) / 2 - id - 1);
        }
        mtn_tree_only(tree, NULL);
        mtn_tree_evaluate(tree);
        assert_int_equal(interactions_of(*state, tree, MTN_SUM), of_all);
    }
}

static void targets_that_lie_on_one_rank_are_spread_over_all(void **state) {
    cloud points = cloud_of(*state, 12000, clustered);
    mtn_tree *tree = evaluated(&points, census);
    mtn_field *mask = mtn_field_create(points.layout, "mask", MTN_BYTE, 1);
    unsigned char *chosen = mtn_field_edit(mask);
    MTN_FOR_OWNED(points.layout, slot) {
        chosen[slot] = mtn_rank(*state) == 0;
    }
    mtn_tree_only(tree, mask);
    for (int round = 0; round < 2; round++)
        mtn_tree_evaluate(tree);
    assert_in_range(interactions_of(*state, tree, MTN_MAX) * mtn_ranks(*state), 1,
                    interactions_of(*state, tree, MTN_SUM) * 18 / 10);
}

/* Its sum depends on which cells are far, and on their order. */
static void rank_far(const mtn_tree_group *targets, int64_t count, const void *const *moments,
                     void *user) {
    (void)user;
    for (int64_t j = 0; j < count; j++)
        targets->results[0] += *(const double *)moments[j] / (double)(j + 3);
}

/* A short trunk does on few ranks what the usual one does on many. Between evaluations the bodies
 * drift, and the branches are dealt out anew or not. */
static void a_short_trunk_changes_no_bit(void **state) {
    mtn_context *ctx = *state;
    static const struct {
        shape *place;
        int64_t count, trunk_parts;
        double theta;
    } cases[] = {
        {clustered, 3000, 1, 0.7}, {clustered, 5000, 6, 3}, {mostly_coincident, 900, 1, 0.7}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        uint64_t digests[2][2];
        for (int cut = 0; cut < 2; cut++) {
            cloud points = cloud_of(ctx, cases[k].count, cases[k].place);
            mtn_tree_desc desc = census;
            desc.far = rank_far;
            desc.theta = cases[k].theta;
            mtn_tree *tree = evaluated(&points, desc);
            tree->trunk_parts = cut ? cases[k].trunk_parts : tree->trunk_parts;
            for (int step = 0; step < 2; step++) {
                points.particles->balance.rule = step ? MTN_REBALANCE_NEVER : MTN_REBALANCE_ALWAYS;
                double(*x)[3] = mtn_field_edit(mtn_particles_positions(points.particles));
                MTN_FOR_OWNED(points.layout, slot) {
                    x[slot][step] += (step ? 0.2 : 2) * x[slot][step + 1];
                }
                mtn_tree_evaluate(tree);
                assert_ok(ctx);
                assert_int_equal(tree->depth > 0, cut);
                digests[cut][step] = mtn_field_digest(1, &points.sum);
            }
            mtn_tree_destroy(tree);
            mtn_particles_destroy(points.particles);
        }
        assert_memory_equal(digests[0], digests[1], sizeof digests[0]);
    }
}

static void not_finite(int64_t id, double body[WIDTH]) {
    clustered(id, body);
    body[1] = id == 41 ? NAN : body[1];
}

static void tree_refuses_what_it_cannot_sum(void **state) {
    cloud points = cloud_of(*state, 100, not_finite);
    evaluated(&points, census);
    assert_refused(state, "particle 41 is not finite");

    points = cloud_of(*state, 100, clustered);
    evaluated(&points, (mtn_tree_desc)MTN_TREE(.near = count_near));
    assert_refused(state, "needs the kernels");

    points = cloud_of(*state, 100, clustered);
    points.sum = mtn_particles_work(points.particles);
    evaluated(&points, census);
    assert_refused(state, "results[0] must be a field of doubles");

    points = cloud_of(*state, 100, clustered);
    mtn_tree_only(evaluated(&points, census), points.weight);
    assert_refused(state, "mask must be a field of one MTN_BYTE");

    const mtn_particles_desc periodic = MTN_PARTICLES(.count = 5, .upper = {1, 0, 0});
    points.particles = mtn_particles_create(*state, &periodic);
    points.weight = points.sum = mtn_particles_positions(points.particles);
    evaluated(&points, census);
    assert_refused(state, "periodic");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(kernel_density_equals_the_direct_sum_with_fewer_pairs),
        PARALLEL_TEST(every_target_meets_every_other_body_once),
        PARALLEL_TEST(coincident_bodies_do_not_cost_their_square),
        PARALLEL_TEST(a_far_kernel_that_fails_at_distance_zero_is_refused),
        PARALLEL_TEST(only_the_masked_targets_get_results),
        PARALLEL_TEST(targets_that_lie_on_one_rank_are_spread_over_all),
        PARALLEL_TEST(a_short_trunk_changes_no_bit),
        PARALLEL_TEST(tree_refuses_what_it_cannot_sum),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
