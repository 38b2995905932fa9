/* Sampling an adaptive field onto uniform grids, against means that one rank works out alone. */
#include "parallel.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 3 };
static const int64_t COARSEST[3] = {12, 8, 4};
static const double LOWER = 0.1, SPACING = 0.3;

typedef struct {
    int dimension;
    mtn_adaptive *grid;
    mtn_field *field;
} source;

/* Constant in each of the coarsest cells, with some zeros of either sign. */
static double step_value(const int64_t at[3]) {
    const int64_t seed = at[0] + 13 * at[1] + 131 * at[2];
    return seed % 5 == 0 ? (seed % 2 ? 0.0 : -0.0) : sin((double)seed);
}

/* The second component is x at the centres, and so differs among the finer cells. */
static void set_cells(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        box->out[0][2 * c] =
            step_value((int64_t[]){i >> box->level, j >> box->level, k >> box->level});
        box->out[0][2 * c + 1] = ((double)i + 0.5) / (1 << box->level);
    }
}

static void tag_corner(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        box->terms[0][c] = i + j + k == 0;
    }
}

/* From `low` to `high` of the source's box, along each axis. */
static mtn_grid_desc part_of_box(int dimension, double scale, double low, double high) {
    mtn_grid_desc box = MTN_GRID(.boundary = MTN_EVEN);
    for (int axis = 0; axis < dimension; axis++) {
        box.size[axis] = (int64_t)ceil(scale * (double)COARSEST[axis]);
        box.lower[axis] = LOWER + low * SPACING * (double)COARSEST[axis];
        box.upper[axis] = LOWER + high * SPACING * (double)COARSEST[axis];
    }
    return box;
}

static source make_source(mtn_context *ctx, int dimension) {
    const mtn_grid_desc box = part_of_box(dimension, 1, 0, 1);
    mtn_adaptive_desc tree = MTN_ADAPTIVE(.levels = LEVELS, .margin = 1);
    for (int axis = 0; axis < dimension; axis++)
        tree.block[axis] = 4;
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &box, &tree);
    const mtn_grid_field_desc pair = MTN_GRID_FIELD(.name = "fine", .components = 2);
    mtn_field *field = mtn_adaptive_field_create(grid, &pair);
    mtn_loop *tags = mtn_adaptive_loop(grid, tag_corner, NULL);
    while (mtn_adaptive_refine(grid, tags)) {
    }
    mtn_loop *set = MTN_ADAPTIVE_LOOP(grid, set_cells, NULL, MTN_WRITES(field));
    mtn_loop_iterate(set, 1);
    mtn_loop_destroy(set);
    mtn_loop_destroy(tags);
    return (source){dimension, grid, field};
}

static mtn_field *sampled(mtn_context *ctx, const source *from, mtn_grid_desc box,
                          mtn_grid **grid) {
    const mtn_grid_field_desc pair = MTN_GRID_FIELD(.name = "even", .components = 2);
    *grid = mtn_grid_create(ctx, &box);
    mtn_field *field = mtn_grid_field_create(*grid, &pair);
    mtn_field_fill(field, 7);
    mtn_adaptive_sample(field, from->field);
    return field;
}

static double mean_of_steps(int dimension, const mtn_grid_desc *box, const int64_t cell[3]) {
    double parts[3][12] = {{1}, {1}, {1}}, mean = 0;
    for (int axis = 0; axis < dimension; axis++) {
        const double h = (box->upper[axis] - box->lower[axis]) / (double)box->size[axis];
        const double low = box->lower[axis] + (double)cell[axis] * h - LOWER;
        for (int k = 0; k < COARSEST[axis]; k++)
            parts[axis][k] = fmax(0, fmin(low + h, (k + 1) * SPACING) - fmax(low, k * SPACING)) / h;
    }
    for (int64_t k = 0; k < (dimension > 2 ? COARSEST[2] : 1); k++)
        for (int64_t j = 0; j < (dimension > 1 ? COARSEST[1] : 1); j++)
            for (int64_t i = 0; i < COARSEST[0]; i++)
                mean += parts[0][i] * parts[1][j] * parts[2][k] * step_value((int64_t[]){i, j, k});
    return mean;
}

static void cells_get_means_by_volume_with_the_bits_of_one_rank(void **state) {
    static const struct {
        int dimension;
        double scale, low, high;
    } cases[] = {{1, 0.01, 0, 1},      {1, 7.3, 0.02, 0.9}, {2, 0.6, 0, 1},
                 {2, 2.7, 0.013, 0.5}, {2, 21, 0, 0.2},     {3, 1.3, 0.1, 1}};
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, mtn_rank(ctx));
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        const int dimension = cases[n].dimension;
        const mtn_grid_desc box =
            part_of_box(dimension, cases[n].scale, cases[n].low, cases[n].high);
        uint64_t digests[2];
        for (int whole = 0; whole < 2; whole++) {
            const source from = make_source(whole ? alone : ctx, dimension);
            mtn_grid *grid;
            mtn_field *to = sampled(whole ? alone : ctx, &from, box, &grid);
            assert_ok(ctx);
            const double *values = mtn_field_data(to);
            MTN_FOR_CELLS_AT(mtn_grid_owned(to), c, i, j, k) {
                const double wanted = mean_of_steps(dimension, &box, (int64_t[]){i, j, k});
                assert_true(fabs(values[2 * c] - wanted) < 1e-12);
            }
            digests[whole] = mtn_field_digest(1, &to);
            mtn_grid_destroy(grid);
            mtn_adaptive_destroy(from.grid);
        }
        assert_true(digests[0] == digests[1]);
    }
    mtn_team_destroy(alone);
}

static void cells_that_coincide_keep_their_bits(void **state) {
    for (int dimension = 1; dimension <= 3; dimension++) {
        const source from = make_source(*state, dimension);
        mtn_grid *grid;
        mtn_field *to = sampled(*state, &from, part_of_box(dimension, 3, 0, 0.75), &grid);
        assert_ok(*state);
        const double *values = mtn_field_data(to);
        MTN_FOR_CELLS_AT(mtn_grid_owned(to), c, i, j, k) {
            const double wanted = step_value((int64_t[]){i / 4, j / 4, k / 4});
            assert_memory_equal(&values[2 * c], &wanted, sizeof wanted);
            if (i < 4 && j < 4 && k < 4) /* the finest block */
                assert_true(values[2 * c + 1] == ((double)i + 0.5) / 4);
        }
        mtn_grid_destroy(grid);
        mtn_adaptive_destroy(from.grid);
    }
}

static void mismatches_are_refused_by_name(void **state) {
    static const struct {
        int dimension, components;
        double high;
        mtn_type type;
        mtn_location location;
        bool swapped;
        const char *words;
    } cases[] = {
        {1, 2, 1, .words = "\"even\" has 1 dimensions, but \"fine\" has 2"},
        {2, 1, 1, .words = "\"even\" has 1 components, but \"fine\" has 2"},
        {2, 2, 1.000001, .words = "along x, field \"even\" spans 0.1 to 3.7000036"},
        {2, 2, 1, MTN_INT32, .words = "\"even\" must hold doubles or floats"},
        {2, 2, 1, .location = MTN_X_FACES, .words = "\"even\", is not at the centres"},
        {2, 2, 1, .swapped = true, .words = "\"even\", is not on an adaptive grid"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        mtn_field *from = make_source(*state, 2).field;
        const mtn_grid_desc box = part_of_box(cases[n].dimension, 1, 0, cases[n].high);
        const mtn_grid_field_desc kind =
            MTN_GRID_FIELD(.name = "even", .components = cases[n].components, .type = cases[n].type,
                           .location = cases[n].location);
        mtn_field *to = mtn_grid_field_create(mtn_grid_create(*state, &box), &kind);
        mtn_adaptive_sample(cases[n].swapped ? from : to, cases[n].swapped ? to : from);
        assert_refused(state, cases[n].words);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(cells_get_means_by_volume_with_the_bits_of_one_rank),
        PARALLEL_TEST(cells_that_coincide_keep_their_bits),
        PARALLEL_TEST(mismatches_are_refused_by_name),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
