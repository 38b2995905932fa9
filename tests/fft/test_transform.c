/* Transforms have one rank's bits on any split, solve Poisson's equation, and refuse mistakes. */
#include "parallel.h"

#include "layout.h"
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    mtn_grid_desc grid;
    mtn_grid_field_desc field;
    mtn_fft_desc fft;
    mtn_boundary sides[6];
    int dimension;
    bool singular;
} problem;

static void choose(problem *made, uint64_t *seed) {
    static const mtn_boundary_kind pairs[][2] = {
        {MTN_PERIODIC, MTN_PERIODIC}, {MTN_PERIODIC, MTN_PERIODIC}, {MTN_EVEN, MTN_EVEN},
        {MTN_FIXED, MTN_FIXED},       {MTN_ODD, MTN_ODD},           {MTN_ODD, MTN_EVEN},
        {MTN_EVEN, MTN_ODD}};
    *made = (problem){MTN_GRID(.sides = made->sides), MTN_GRID_FIELD(.name = "u"),
                      MTN_FFT(.complex_values = random_below(seed, 4) == 0),
                      .dimension = 1 + (int)random_below(seed, 3), .singular = true};
    made->field.components = (1 + (int)random_below(seed, 2)) << made->fft.complex_values;
    made->field.location = (mtn_location)random_below(seed, 1 << made->dimension);
    for (int axis = 0; axis < made->dimension; axis++) {
        const int64_t pair = random_below(seed, 7);
        made->grid.size[axis] = 1 + random_below(seed, random_below(seed, 2) ? 3 : 20);
        made->grid.upper[axis] = 1 + random_unit(seed);
        made->singular &= pair < 3;
        for (int high = 0; high < 2; high++)
            made->sides[2 * axis + high] =
                (mtn_boundary){pairs[pair][high], .value = pair < 3 ? 0 : random_unit(seed)};
    }
}

static int take_factor(uint64_t *seed, int *rest) {
    int factor = 1 + (int)random_below(seed, *rest);
    while (*rest % factor)
        factor--;
    *rest /= factor;
    return factor;
}

static void split(problem *made, uint64_t *seed, int ranks) {
    int rest = ranks;
    for (int axis = 0; axis < made->dimension - 1; axis++)
        made->grid.process_grid[axis] = take_factor(seed, &rest);
    made->grid.process_grid[made->dimension - 1] = rest;
    if (made->dimension == 3 && random_below(seed, 4) > 0) {
        made->fft.pencils[0] = take_factor(seed, &ranks);
        made->fft.pencils[1] = ranks;
    }
}

static mtn_field *random_field(mtn_grid *grid, const mtn_grid_field_desc *desc) {
    mtn_field *field = mtn_grid_field_create(grid, desc);
    const int components = mtn_field_components(field);
    MTN_FOR_OWNED(field->layout, slot)
        mtn_random_normal(7, mtn_layout_id(field->layout, slot), 0, components,
                          (double *)field->data + slot * components);
    field->layout->type->hold_sides(field);
    return field;
}

static uint64_t digest_of(mtn_context *ctx, const problem *chosen) {
    mtn_grid *grid = mtn_grid_create(ctx, &chosen->grid);
    mtn_field *u = random_field(grid, &chosen->field);
    mtn_fft *fft = mtn_fft_create(u, &chosen->fft);
    mtn_field *spectrum = mtn_fft_field(fft, "spectrum");
    mtn_fft_forward(fft, spectrum, u);
    mtn_field_fill(u, NAN);
    mtn_fft_backward(fft, u, spectrum);
    uint64_t digest = mtn_field_digest(1, &u) + mtn_field_digest(1, &spectrum);
    mtn_fft_poisson(fft, u, u, &(mtn_poisson_desc)MTN_POISSON(.remove_mean = true));
    digest += mtn_field_digest(1, &u);
    assert_true(isfinite(mtn_field_sum(u)));
    mtn_fft_destroy(fft);
    mtn_grid_destroy(grid);
    assert_ok(ctx);
    return digest;
}

static void any_split_gives_the_bits_of_one_rank(void **state) {
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, ctx->rank);
    uint64_t seed = 1;
    for (int trial = 0; trial < (ctx->ranks > 2 ? 12 : 24); trial++) {
        problem chosen;
        do
            choose(&chosen, &seed);
        while (trial < 2 && (chosen.dimension != 2 + trial || chosen.field.components > 1));
        if (trial < 2) /* enough for threads, shared memory and several rounds */
            memcpy(chosen.grid.size, trial ? (int64_t[]){48, 70, 60} : (int64_t[]){500, 420, 0},
                   sizeof chosen.grid.size);
        const uint64_t expected = digest_of(alone, &chosen);
        split(&chosen, &seed, ctx->ranks);
        assert_int_equal(digest_of(ctx, &chosen), expected);
    }
}

static void minus_laplacian(const mtn_box *box, void *user) {
    const problem *chosen = user;
    const int m = chosen->field.components;
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        for (int64_t at = c * m; at < (c + 1) * m; at++) {
            double sum = 0;
            for (int axis = 0; axis < chosen->dimension; axis++)
                sum += (2 * u[at] - u[at - m * box->stride[axis]] - u[at + m * box->stride[axis]]) /
                       (box->spacing[axis] * box->spacing[axis]);
            box->out[0][at] = sum;
        }
}

/* The load is the stencil of a random field, with its sides. The solution is that field, but for a
 * constant where no side holds a value. */
static void poisson_inverts_the_stencil_with_any_sides(void **state) {
    mtn_context *ctx = *state;
    uint64_t seed = 2;
    for (int trial = 0; trial < (ctx->ranks == 1 ? 200 : 8); trial++) {
        problem chosen;
        choose(&chosen, &seed);
        split(&chosen, &seed, ctx->ranks);
        mtn_grid *grid = mtn_grid_create(ctx, &chosen.grid);
        mtn_field *exact = random_field(grid, &chosen.field);
        mtn_field *f = mtn_grid_field_create(grid, &chosen.field);
        mtn_field *u = mtn_grid_field_create(grid, &chosen.field);
        mtn_loop *stencil = mtn_grid_loop(grid, minus_laplacian, &chosen);
        mtn_loop_reads(stencil, exact);
        mtn_loop_writes(stencil, f);
        mtn_loop_iterate(stencil, 1);
        mtn_fft *fft = mtn_fft_create(u, &chosen.fft);
        mtn_fft_poisson(fft, f, u, NULL);
        assert_ok(ctx);
        double low[4], high[4];
        for (int64_t at = 0; at < u->layout->slots * chosen.field.components; at++)
            ((double *)exact->data)[at] -= ((double *)u->data)[at];
        mtn_field_bounds(exact, low, high);
        for (int c = 0; c < chosen.field.components; c++)
            assert_true(high[c] - low[c] < 1e-11 && (chosen.singular || fabs(low[c]) < 1e-11));
        if (chosen.singular && chosen.field.location == MTN_CENTERS)
            assert_true(fabs(mtn_field_sum(u)) < 1e-10);
        mtn_loop_destroy(stencil);
        mtn_fft_destroy(fft);
        mtn_grid_destroy(grid);
    }
}

static double wave(const double x[3], void *offset) {
    return *(const double *)offset + sin(2 * M_PI * 3 * x[0]) * cos(M_PI * x[1]);
}

static void a_spectral_solve_is_exact_for_a_wave_and_may_remove_the_mean(void **state) {
    mtn_context *ctx = *state;
    const mtn_boundary sides[4] = {[2].kind = MTN_EVEN, [3].kind = MTN_EVEN};
    mtn_grid *grid = mtn_grid_create(
        ctx, &(mtn_grid_desc)MTN_GRID(.size = {9, 5}, .upper = {1, 1}, .boundary = MTN_PERIODIC));
    mtn_field *u = mtn_grid_field_at(grid, "u", MTN_CENTERS, sides);
    mtn_field *f = mtn_grid_field_at(grid, "f", MTN_CENTERS, sides);
    mtn_grid_fill(grid, f, wave, &(double){5});
    mtn_fft_poisson(mtn_fft_create(u, NULL), f, u,
                    &(mtn_poisson_desc)MTN_POISSON(.spectral = true, .remove_mean = true));
    mtn_grid_fill(grid, f, wave, &(double){0});
    mtn_field_axpby(f, 37 * M_PI * M_PI, u, -1);
    assert_true(mtn_field_norm(f, MTN_NORM_MAX) < 1e-13);
}

/* FFTW's timed plans for the short lines, and its threaded ones for the long, have other bits. */
static void the_programs_wisdom_and_threads_change_no_bit_and_are_kept(void **state) {
    mtn_context *ctx = *state;
    const problem square = {MTN_GRID(.size = {48, 96}, .boundary = MTN_PERIODIC),
                            MTN_GRID_FIELD(.components = 2), MTN_FFT(.complex_values = true),
                            .dimension = 2};
    const uint64_t expected = digest_of(ctx, &square);
    fftw_complex *from = fftw_alloc_complex(96), *to = fftw_alloc_complex(96);
    const unsigned flags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
    fftw_cleanup(); /* only a new planner learns to share one line among threads */
    fftw_init_threads();
    for (int n = 48; n <= 96; n *= 2)
        fftw_destroy_plan(fftw_plan_dft_1d(n, from, to, FFTW_FORWARD, flags));
    assert_int_equal(digest_of(ctx, &square), expected);
    fftw_plan kept = fftw_plan_dft_1d(96, from, to, FFTW_FORWARD, flags | FFTW_WISDOM_ONLY);
    assert_non_null(kept);
    fftw_destroy_plan(kept);
    problem line = square;
    memcpy(line.grid.size, (int64_t[]){4096, 0, 0}, sizeof line.grid.size);
    const uint64_t without_threads = digest_of(ctx, &line);
    fftw_plan_with_nthreads(3);
    assert_int_equal(digest_of(ctx, &line), without_threads);
    assert_int_equal(fftw_planner_nthreads(), 3);
    fftw_plan_with_nthreads(1);
    fftw_free(from);
    fftw_free(to);
}

static void no_ghosts(const mtn_box *box, void *user) {
    (void)box, (void)user;
}

static void read_a_neighbour(const mtn_modes *modes, void *user) {
    (void)user;
    for (int64_t m = modes->first; m < modes->end; m++)
        modes->out[0][m] = modes->in[0][m > 0 ? m - 1 : m];
}

static void mistakes_are_refused_by_name(void **state) {
    enum {
        FLOATS,
        ODD_PARTS,
        PENCILS,
        CALLBACK,
        HALF_FIXED,
        SLIP,
        VAGUE_SLIP,
        SWAPPED,
        FACES,
        FOREIGN,
        WIDE,
        OTHER_SIDES,
        MEAN,
        NOT_FINITE,
        VALUE,
        ON_GRID,
        NEIGHBOUR,
        MISTAKES
    };
    static const char *const words[MISTAKES] = {"must hold doubles",
                                                "two components",
                                                "pencils of 5x3 do not fit",
                                                "MTN_CALLBACK",
                                                "only one of its x sides",
                                                "differs between components",
                                                "which of the 2 components",
                                                "is on the grid, where",
                                                "location or periodic axes",
                                                "not a spectrum of this transform",
                                                "must hold 1 doubles",
                                                "x sides of field \"v\"",
                                                "mean of size 2",
                                                "\"u\" is not finite",
                                                "whose values are 0",
                                                "not a spectrum of this loop's",
                                                "mode"};
    for (int mistake = 0; mistake < MISTAKES; mistake++) {
        mtn_context *ctx = *state;
        const mtn_boundary first[MISTAKES] = {[CALLBACK] = {MTN_CALLBACK, .kernel = no_ghosts},
                                              [HALF_FIXED] = {.kind = MTN_FIXED},
                                              [SLIP] = {.kind = MTN_SLIP},
                                              [VAGUE_SLIP] = {.kind = MTN_SLIP},
                                              [VALUE] = {MTN_ODD, .value = 1}};
        const mtn_boundary sides[6] = {first[mistake]};
        mtn_grid *grid = mtn_grid_create(
            ctx, &(mtn_grid_desc)MTN_GRID(.size = {8, 8, 8}, .boundary = MTN_EVEN, .sides = sides));
        mtn_field *u = mtn_grid_field_create(
            grid,
            &(mtn_grid_field_desc)
                MTN_GRID_FIELD(.name = "u", .type = mistake == FLOATS ? MTN_FLOAT : 0,
                               .components = mistake == SLIP ? 3 : 1 + (mistake == VAGUE_SLIP)));
        mtn_field *v = mtn_grid_field_create(
            grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(
                          .name = "v", .components = mistake == WIDE ? 2 : 1,
                          .location = mistake == FACES ? MTN_X_FACES : MTN_CENTERS,
                          .boundary = mistake == OTHER_SIDES ? MTN_ODD : MTN_DEFAULT_BOUNDARY));
        const int odd = mistake == PENCILS;
        mtn_fft *fft =
            mtn_fft_create(u, &(mtn_fft_desc)MTN_FFT(.pencils = {5 * odd, 3 * odd},
                                                     .complex_values = mistake == ODD_PARTS));
        mtn_field *modes = mtn_fft_field(mistake == FOREIGN ? mtn_fft_create(u, NULL) : fft, "m");
        mtn_fft_forward(fft, mistake == SWAPPED ? v : modes, mistake == SWAPPED ? modes : v);
        mtn_field_fill(u, mistake == MEAN ? 2 : mistake == NOT_FINITE ? NAN : 0);
        mtn_fft_poisson(fft, u, v, &(mtn_poisson_desc)MTN_POISSON(.spectral = true));
        mtn_loop *loop = mtn_fft_loop(fft, read_a_neighbour, NULL);
        mtn_loop_reads(loop, mistake == ON_GRID ? u : modes);
        mtn_loop_writes(loop, mtn_fft_field(fft, "out"));
        mtn_loop_iterate(loop, 1);
        assert_refused(state, words[mistake]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(any_split_gives_the_bits_of_one_rank),
        PARALLEL_TEST(poisson_inverts_the_stencil_with_any_sides),
        PARALLEL_TEST(a_spectral_solve_is_exact_for_a_wave_and_may_remove_the_mean),
        PARALLEL_TEST(the_programs_wisdom_and_threads_change_no_bit_and_are_kept),
        PARALLEL_TEST(mistakes_are_refused_by_name)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
