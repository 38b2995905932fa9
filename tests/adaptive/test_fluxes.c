/* Loops of fluxes conserve, keep constants, and converge at second order across levels. */
#include "shared_trees.h"

#include <math.h>

static bool is_at_wall(const tree_case *the, const mtn_box *box, int64_t face) {
    return the->sides[2 * box->axis].kind != MTN_PERIODIC &&
           (face == 0 || face == box->cells[box->axis]);
}

/* Two rates, of two components and of one. Through walls, the last has a flux of the position. */
static void rough_fluxes(const mtn_box *box, void *user) {
    const tree_case *the = user;
    const ptrdiff_t next = box->stride[box->axis], far = the->box.halo * next;
    const double *u = box->in[0];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t face = (int64_t[]){i, j, k}[box->axis];
        const bool wall = is_at_wall(the, box, face);
        box->out[0][2 * c] = u[c - far] * u[c + far - next] * !wall;
        box->out[0][2 * c + 1] = (u[c] - u[c - next]) * !wall;
        box->out[1][c] = wall ? (double)face * box->spacing[box->axis] : u[c];
    }
}

static void level_fluxes(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c] * box->in[0][c - box->stride[box->axis]];
}

static uint64_t conserve(mtn_context *ctx, int number, bool moving) {
    tree_case the;
    draw_tree_case(&the, number);
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &the.box, &the.tree);
    mtn_field *u = mtn_adaptive_field(grid, "u"), *level = mtn_adaptive_field(grid, "level");
    mtn_field *rates[] = {mtn_field_create(mtn_field_layout(u), "pair", MTN_DOUBLE, 2),
                          mtn_adaptive_field(grid, "single")};
    mtn_loop *tags = random_tags(grid, &the);
    mtn_loop *rough =
        MTN_FLUX_LOOP(grid, rough_fluxes, &the, MTN_READS(u), MTN_WRITES(rates[0], rates[1]));
    mtn_loop *still =
        MTN_FLUX_LOOP(grid, level_fluxes, NULL, MTN_READS(level), MTN_WRITES(rates[1]));
    double outflow = 0, volume = 1;
    for (int axis = 0; axis < the.dimension; axis++) {
        volume *= the.box.upper[axis] - the.box.lower[axis];
        outflow += the.sides[2 * axis].kind != MTN_PERIODIC;
    }
    mtn_field_fill(level, 0.1);
    for (; the.round < 4; the.round++) {
        mtn_adaptive_regrid(grid, tags);
        if (moving && the.round % 2)
            move_at_random(ctx, grid, the.seed + the.round);
        mtn_loop_iterate(still, 1);
        assert_true(mtn_field_min(level) == 0.1 && mtn_field_max(level) == 0.1);
        assert_true(mtn_field_norm(rates[1], MTN_NORM_MAX) == 0);
        fill_with_noise(grid, u, the.round);
        mtn_loop_iterate(rough, 1);
        assert_true(fabs(mtn_adaptive_integral(grid, rates[0], 0)) < 1e-13);
        assert_true(fabs(mtn_adaptive_integral(grid, rates[0], 1)) < 1e-13);
        assert_true(fabs(mtn_adaptive_integral(grid, rates[1], 0) + outflow * volume) < 1e-13);
    }
    return mtn_field_digest(2, rates);
}

static void only_what_crosses_the_sides_is_lost(void **state) {
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, mtn_rank(ctx));
    for (int number = 0; number < tree_case_count(ctx); number++) {
        const uint64_t digest = conserve(ctx, number, true);
        if (mtn_ranks(ctx) > 1 && number % mtn_ranks(ctx) == mtn_rank(ctx))
            assert_int_equal(digest, conserve(alone, number, false));
        assert_ok(ctx);
    }
}

static double plane_at(const mtn_box *box, int64_t i, int64_t j, int64_t k) {
    return ((double)i + 0.5) * box->spacing[0] - 2 * ((double)j + 0.5) * box->spacing[1] +
           3 * ((double)k + 0.5) * box->spacing[2];
}

static void set_plane(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = plane_at(box, i, j, k);
}

/* The flux is the mean of the two cells, so the rate is minus the sum of the slopes. */
static void mean_fluxes(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (box->in[0][c] + box->in[0][c - box->stride[box->axis]]) / 2;
}

static void linear_data_stays_linear(void **state) {
    for (int number = 0; number < tree_case_count(*state); number++) {
        tree_case the;
        draw_tree_case(&the, number);
        mtn_boundary sides[6];
        for (int side = 0; side < 6; side++)
            sides[side] = (mtn_boundary){MTN_CALLBACK, .kernel = set_plane};
        the.box.sides = NULL;
        mtn_adaptive *grid = mtn_adaptive_create(*state, &the.box, &the.tree);
        mtn_field *u = mtn_adaptive_field_create(
            grid, &(mtn_grid_field_desc)MTN_GRID_FIELD("u", .sides = sides));
        mtn_field *rate = mtn_adaptive_field(grid, "rate");
        mtn_loop_iterate(MTN_ADAPTIVE_LOOP(grid, set_plane, NULL, MTN_WRITES(u)), 1);
        for (mtn_loop *tags = random_tags(grid, &the); the.round < 3; the.round++)
            mtn_adaptive_regrid(grid, tags);
        mtn_loop_iterate(MTN_FLUX_LOOP(grid, mean_fluxes, NULL, MTN_READS(u), MTN_WRITES(rate)), 1);
        const double slopes = (double[]){1, -1, 2}[the.dimension - 1];
        assert_true(fabs(mtn_field_min(rate) + slopes) < 1e-11 &&
                    fabs(mtn_field_max(rate) + slopes) < 1e-11);
        mtn_loop_iterate(MTN_ADAPTIVE_LOOP(grid, set_plane, NULL, MTN_WRITES(rate)), 1);
        mtn_field_axpby(rate, 1, u, -1);
        assert_true(mtn_field_norm(rate, MTN_NORM_MAX) < 1e-14);
        assert_ok(*state);
    }
}

static void set_three(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        for (int part = 0; part < 3; part++)
            box->out[0][3 * c + part] = 7;
}

/* The callback would write past the cells of any field but the one that it was written for. */
static void a_regrid_spares_other_fields_the_grids_callback(void **state) {
    tree_case the;
    draw_tree_case(&the, 1);
    for (int side = 0; side < 4; side++)
        the.sides[side] = (mtn_boundary){MTN_CALLBACK, .kernel = set_three};
    mtn_adaptive *grid = mtn_adaptive_create(*state, &the.box, &the.tree);
    mtn_field *scalar = mtn_adaptive_field(grid, "scalar");
    mtn_field *mask = mtn_field_create(mtn_field_layout(scalar), "mask", MTN_BYTE, 1);
    mtn_field_fill(scalar, 1);
    for (mtn_loop *tags = random_tags(grid, &the); the.round < 4; the.round++)
        mtn_adaptive_regrid(grid, tags);
    assert_true(mtn_field_min(scalar) == 1 && mtn_field_max(scalar) == 1);
    assert_true(mtn_field_max(mask) == 0);
}

/* A wave that moves along the diagonal of a periodic unit box, at speed 1 along each axis. */
typedef struct {
    int dimension;
    double time;
} travel;

static double travelling(const double x[3], void *user) {
    const travel *wave = user;
    double value = 1;
    for (int axis = 0; axis < wave->dimension; axis++)
        value *= 1 + 0.5 * sin(2 * M_PI * (x[axis] - wave->time) + axis);
    return value;
}

/* Fromm's scheme. */
static void carry(const mtn_box *box, void *user) {
    (void)user;
    const ptrdiff_t next = box->stride[box->axis];
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = u[c - next] + (u[c] - u[c - 2 * next]) / 4;
}

/* The middle of a block of the coarsest level, which is another after a while. */
static void tag_a_block(const mtn_box *box, void *user) {
    const travel *wave = user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t middle = box->cells[0] / 4;
        box->terms[0][c] = i == (wave->time > 0 ? 3 : 1) * middle && j == middle &&
                           k == (wave->dimension - 2) * middle;
    }
}

/* The mean error. Blocks split and merge half way. */
static double carried_error(mtn_context *ctx, int dimension, int size) {
    travel wave = {dimension, 0};
    const mtn_grid_desc box =
        MTN_GRID(.size = {size, size, dimension == 3 ? size : 0}, .upper = {1, 1, dimension - 2},
                 .halo = 2, .boundary = MTN_PERIODIC);
    const mtn_adaptive_desc tree = MTN_ADAPTIVE(2, {size / 2, size / 2, size / 2}, .margin = 1);
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &box, &tree);
    mtn_field *u = mtn_adaptive_field(grid, "u"), *rate = mtn_adaptive_field(grid, "rate");
    mtn_loop *tags = mtn_adaptive_loop(grid, tag_a_block, &wave);
    mtn_adaptive_refine(grid, tags);
    mtn_adaptive_fill(grid, u, travelling, &wave);
    mtn_integrator *heun =
        mtn_loop_integrator(MTN_FLUX_LOOP(grid, carry, NULL, MTN_READS(u), MTN_WRITES(rate)),
                            &(mtn_integrator_desc)MTN_INTEGRATOR(MTN_SSP_RK2));
    const double span = 0.125;
    for (int leg = 0; leg < 2; leg++) {
        assert_int_equal(mtn_adaptive_regrid(grid, tags), leg);
        assert_int_equal(mtn_adaptive_cells(grid),
                         (dimension == 2 ? 7 * 2 : 15 * size) * size * size / 8);
        mtn_integrator_advance(heun, wave.time, wave.time + span, 0.125 / size);
        wave.time += span;
    }
    mtn_adaptive_fill(grid, rate, travelling, &wave);
    mtn_field_axpby(rate, 1, u, -1);
    MTN_FOR_OWNED(mtn_field_layout(u), at)
        ((double *)mtn_field_data(rate))[at] = fabs(((const double *)mtn_field_view(rate))[at]);
    mtn_field_update_ghosts(rate);
    return mtn_adaptive_integral(grid, rate, 0);
}

static void a_carried_wave_converges_at_second_order(void **state) {
    if (mtn_ranks(*state) > 1)
        return; /* the bits are the same */
    for (int dimension = 2; dimension < (mtn_threads(*state) > 1 ? 3 : 4); dimension++) {
        const int size = dimension == 2 ? 32 : 16;
        const double order = log2(carried_error(*state, dimension, size) /
                                  carried_error(*state, dimension, 2 * size));
        assert_true(order > 1.9 && order < 2.4);
    }
}

static uint64_t carry_through_regrids(mtn_context *ctx, mtn_time_method method, bool afresh) {
    tree_case the;
    draw_tree_case(&the, 3);
    the.box.halo = 2;
    the.sides[0].kind = the.sides[1].kind = MTN_PERIODIC;
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &the.box, &the.tree);
    mtn_field *u = mtn_adaptive_field(grid, "u"), *rate = mtn_adaptive_field(grid, "rate");
    mtn_loop *tags = random_tags(grid, &the);
    mtn_loop *fluxes = MTN_FLUX_LOOP(grid, carry, NULL, MTN_READS(u), MTN_WRITES(rate));
    fill_with_noise(grid, u, 1);
    const double mass = mtn_adaptive_integral(grid, u, 0), dt = 0x1p-10;
    for (mtn_integrator *stepper = NULL; the.round < 3; the.round++) {
        mtn_adaptive_regrid(grid, tags);
        if (afresh || !stepper)
            stepper = mtn_loop_integrator(fluxes, &(mtn_integrator_desc)MTN_INTEGRATOR(method));
        mtn_integrator_advance(stepper, 2 * dt * (double)the.round,
                               2 * dt * (double)(the.round + 1), dt);
    }
    assert_true(fabs(mtn_adaptive_integral(grid, u, 0) / mass - 1) < 1e-14);
    return mtn_field_digest(1, &u);
}

static void integrators_keep_no_rate_from_before_a_regrid(void **state) {
    const mtn_time_method first = mtn_ranks(*state) > 2 ? MTN_DORMAND_PRINCE : MTN_FORWARD_EULER;
    for (mtn_time_method method = first; method <= MTN_DORMAND_PRINCE; method++)
        assert_int_equal(carry_through_regrids(*state, method, false),
                         carry_through_regrids(*state, method, true));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(only_what_crosses_the_sides_is_lost), PARALLEL_TEST(linear_data_stays_linear),
        PARALLEL_TEST(integrators_keep_no_rate_from_before_a_regrid),
        PARALLEL_TEST(a_carried_wave_converges_at_second_order),
        PARALLEL_TEST(a_regrid_spares_other_fields_the_grids_callback)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
