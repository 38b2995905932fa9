/* The eigen-solver against spectra that are known in closed form. */
#include "parallel.h"
#include <math.h>
#include <stdlib.h>

enum { MOST = 12 };

typedef struct {
    int dimension;
    double factor, potential, skew;
} stencil;

static void minus_laplacian(const mtn_box *box, void *user) {
    const stencil *with = user;
    const double *x = box->in[0];
    MTN_FOR_CELLS(box, c) {
        double sum = with->potential * x[c] + with->skew * x[c + 1];
        for (int axis = 0; axis < with->dimension; axis++)
            sum += 2 * x[c] - x[c - box->stride[axis]] - x[c + box->stride[axis]];
        box->out[0][c] = with->factor * sum;
    }
}

static void multiply(mtn_field *x, mtn_field *y, void *factor) {
    mtn_field_axpby(y, *(double *)factor, x, 0);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    int dimension, size, count;
    mtn_boundary_kind sides;
    bool as_matrix, on_corners, held;
    double stiffness, mass, potential, skew; /* a mass of 0 leaves B out */
} box_case;

/* Cells with odd sides have the sines 1 to n, and those with even sides the cosines 0 to n - 1. */
static double *exact_spectrum(mtn_context *ctx, box_case is, int *count) {
    const int n = is.size - 2 * is.held, waves = n - is.on_corners;
    *count = (int)pow(waves, is.dimension);
    double *values = mtn_alloc(ctx, *count, sizeof *values);
    for (int k = 0; k < *count; k++) {
        values[k] = is.potential;
        for (int axis = 0, rest = k; axis < is.dimension; axis++, rest /= waves) {
            const int wave = rest % waves + (is.sides != MTN_EVEN || is.held);
            values[k] += pow(2 * sin(M_PI * wave / (2 * (n + is.held))), 2);
        }
        values[k] *= is.stiffness / (is.mass != 0 ? is.mass : 1);
    }
    qsort(values, (size_t)*count, sizeof *values, ascending);
    return values;
}

static mtn_field *outer_cells(mtn_field *x, int size) {
    mtn_layout *layout = mtn_field_layout(x);
    mtn_field *held = mtn_field_create(layout, "held", MTN_BYTE, 1);
    uint8_t *flags = mtn_field_edit(held);
    MTN_FOR_OWNED(layout, slot) {
        const int64_t id = mtn_layout_id(layout, slot);
        flags[slot] = id % size % (size - 1) == 0 || id / size % (size - 1) == 0;
    }
    return held;
}

typedef struct {
    mtn_operator *a;
    mtn_field *vectors[MOST], *image;
    double values[MOST];
    int found;
    int64_t iterations;
} solved;

static solved solve_box(mtn_context *ctx, box_case is) {
    static stencil with;
    static double mass;
    with = (stencil){is.dimension, is.stiffness, is.potential, is.skew};
    mass = is.mass;
    const mtn_grid_desc desc =
        MTN_GRID(.size = {is.size, is.size * (is.dimension > 1), is.size * (is.dimension > 2)},
                 .boundary = is.sides);
    mtn_grid *grid = mtn_grid_create(ctx, &desc);
    const mtn_location at = is.on_corners ? MTN_CORNERS : MTN_CENTERS;
    solved it = {.image = mtn_grid_field_at(grid, "image", at, NULL)};
    for (int k = 0; k < MOST; k++)
        it.vectors[k] = mtn_grid_field_at(grid, "x", at, NULL);
    mtn_loop *loop =
        MTN_GRID_LOOP(grid, minus_laplacian, &with, MTN_READS(it.vectors[0]), MTN_WRITES(it.image));
    it.a = is.as_matrix ? mtn_matrix_operator(mtn_loop_matrix(loop)) : mtn_loop_operator(loop);
    const mtn_operator_desc b = MTN_OPERATOR(.apply = multiply, .user = &mass, .pointwise = true);
    const mtn_eigen_desc settings =
        MTN_EIGEN(.iterations = &it.iterations,
                  .held = is.held ? outer_cells(it.image, is.size) : NULL);
    it.found = mtn_eigen_solve(
        it.a, mass != 0 ? mtn_operator_create(mtn_field_layout(it.image), &b) : NULL, is.count,
        it.values, it.vectors, &settings);
    return it;
}

static void squares_and_cubes_have_their_exact_spectra(void **state) {
    static const box_case cases[] = {
        {2, 32, 10, MTN_ODD, .stiffness = 1},
        {2, 24, 2, MTN_ODD, .as_matrix = true, .stiffness = 2e11, .mass = 7.8e-9},
        {3, 9, 11, MTN_ODD, .stiffness = 1e-60, .mass = 1e40},
        {3, 9, 7, MTN_EVEN, .as_matrix = true, .stiffness = 2e11},
        {2, 24, 4, MTN_EVEN, .stiffness = 1, .mass = 3},
        {2, 16, 1, MTN_EVEN, .stiffness = 1},
        {2, 12, 6, MTN_FIXED, .on_corners = true, .stiffness = 100},
        {2, 12, 3, MTN_FIXED, .as_matrix = true, .on_corners = true, .stiffness = 100},
        {2, 20, 3, MTN_EVEN, .held = true, .stiffness = 1},
        {2, 20, 3, MTN_EVEN, .as_matrix = true, .held = true, .stiffness = 1},
        {2, 16, 4, MTN_ODD, .stiffness = 1, .potential = -0.1},
        {2, 3, 12, MTN_ODD, .stiffness = 1, .mass = 2},
        {1, 1, 2, MTN_FIXED, .on_corners = true, .stiffness = 1}};
    mtn_context *team = uncrowded(*state);
    for (const box_case *is = cases; is < cases + sizeof cases / sizeof *cases; is++) {
        mtn_context *ctx = is->size <= 3 ? *state : team; /* where some ranks own nothing */
        if (ctx == team && !takes_case(*state, is - cases))
            continue;
        const solved it = solve_box(ctx, *is);
        assert_string_equal(mtn_ok(ctx) ? "" : mtn_error_message(ctx), "");
        int count;
        const double *exact = exact_spectrum(ctx, *is, &count);
        const double mass = is->mass != 0 ? is->mass : 1, unit = is->stiffness / mass;
        assert_int_equal(it.found, count < is->count ? count : is->count);
        assert_in_range(it.iterations, 0, is->potential < 0 ? 80 : 25);
        for (int k = 0; k < it.found; k++) {
            assert_true(fabs(it.values[k] - exact[k]) < 1e-10 * fabs(exact[k]) + 1e-14 * unit);
            for (int j = 0; j <= k; j++)
                assert_true(fabs(mass * mtn_field_dot(it.vectors[j], it.vectors[k]) - (j == k)) <
                            1e-11);
            mtn_operator_apply(it.a, it.vectors[k], it.image);
            mtn_field_axpby(it.image, -it.values[k] * mass, it.vectors[k], 1);
            assert_true(is->held ||
                        mtn_field_norm(it.image, MTN_NORM_2) < 1e-5 * unit * sqrt(mass));
        }
        assert_true(it.found == 0 || mtn_field_min(it.vectors[0]) >= 0);
        for (int k = it.found; k < is->count; k++)
            assert_true(isnan(it.values[k]) && mtn_field_norm(it.vectors[k], MTN_NORM_MAX) == 0);
    }
}

/* Springs to all 26 neighbours, so that only rigid motions cost nothing. */
static void truss(const mtn_box *box, void *user) {
    (void)user;
    const double(*x)[3] = (const double(*)[3])box->in[0];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        double *force = box->out[0] + 3 * c;
        force[0] = force[1] = force[2] = 0;
        for (int n = 0; n < 27; n++) {
            const int64_t d[] = {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1}, at[] = {i, j, k};
            int64_t other = c;
            bool inside = true;
            for (int a = 0; a < 3; a++) {
                inside &= at[a] + d[a] >= 0 && at[a] + d[a] < box->cells[a];
                other += d[a] * box->stride[a];
            }
            double stretch = 0;
            for (int a = 0; inside && a < 3; a++)
                stretch += (double)d[a] * (x[c][a] - x[other][a]);
            for (int a = 0; a < 3; a++)
                force[a] += 2e11 / 3 * stretch * (double)d[a];
        }
    }
}

static void position(const double x[3], double *values, void *user) {
    (void)user;
    for (int a = 0; a < 3; a++)
        values[a] = x[a];
}

static void free_body_has_six_zeros(void **state) {
    const mtn_grid_desc desc = MTN_GRID(.size = {30, 3, 3}, .diagonals = true);
    mtn_grid *grid = mtn_grid_create(uncrowded(*state), &desc);
    const mtn_grid_field_desc vector = MTN_GRID_FIELD(.name = "x", .components = 3);
    mtn_field *x = mtn_grid_field_create(grid, &vector), *y = mtn_grid_field_create(grid, &vector);
    mtn_grid_fill_components(grid, x, position, NULL);
    mtn_operator *a = mtn_matrix_operator(
        mtn_loop_matrix(MTN_GRID_LOOP(grid, truss, NULL, MTN_READS(x), MTN_WRITES(y))));
    int64_t iterations;
    const mtn_eigen_desc settings = MTN_EIGEN(.coordinates = x, .iterations = &iterations);
    for (int count = 2; count <= 8; count += 6) {
        double values[8];
        if (!takes_case(*state, count / 8))
            continue;
        assert_int_equal(mtn_eigen_solve(a, NULL, count, values, NULL, &settings), count);
        assert_in_range(iterations, 1, 40);
        for (int k = 0; k < count; k++)
            assert_true(k < 6 ? fabs(values[k]) < 1e-2 : values[k] > 1e7);
        assert_true(count < 8 || fabs(values[7] / values[6] - 1) < 1e-9); /* a square section */
    }
}

static void bits_are_those_of_one_rank(void **state) {
    mtn_context *contexts[] = {*state, mtn_team_by_color(*state, mtn_rank(*state))};
    for (int as_matrix = 0; as_matrix < 2; as_matrix++) {
        const box_case is = {2,         as_matrix ? 8 : 24, 2,        MTN_EVEN,
                             as_matrix, .stiffness = 1,     .mass = 2};
        const solved all = solve_box(contexts[0], is), alone = solve_box(contexts[1], is);
        assert_memory_equal(all.values, alone.values, sizeof all.values);
        assert_int_equal(mtn_field_digest(2, all.vectors), mtn_field_digest(2, alone.vectors));
    }
}

static void mistakes_are_named(void **state) {
    static const struct {
        box_case is;
        const char *words;
    } cases[] = {{{2, 8, 2, MTN_ODD, .stiffness = -1}, "flip its sign"},
                 {{2, 8, 2, MTN_ODD, .stiffness = 1, .potential = -4.5}, "add a multiple of B"},
                 {{2, 8, 2, MTN_ODD, .stiffness = 1, .mass = -1}, "B is not positive definite"},
                 {{2, 8, 2, MTN_ODD, .stiffness = 1, .skew = 0.1}, "A is not symmetric"},
                 {{2, 8, 2, MTN_ODD, .stiffness = 1, .mass = NAN}, "B is not finite"},
                 {{2, 8, 1001, MTN_ODD, .stiffness = 1}, "0 to 1000 eigenvalues"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_int_equal(solve_box(*state, cases[k].is).found, 0);
        assert_refused(state, cases[k].words);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(squares_and_cubes_have_their_exact_spectra),
                                       PARALLEL_TEST(free_body_has_six_zeros),
                                       PARALLEL_TEST(bits_are_those_of_one_rank),
                                       PARALLEL_TEST(mistakes_are_named)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
