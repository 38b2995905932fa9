/* What an adaptive grid lacks is refused by name, and slips in its kernels are caught. */
#include "shared_trees.h"

#include <math.h>
#include <muntin/interop.h>

typedef struct {
    mtn_context *ctx;
    mtn_adaptive *grid;
    mtn_field *u, *v;
} scene;

static double slope(const double x[3], void *user) {
    (void)user;
    return 1 + x[0] * x[0] + sqrt(x[1]);
}

static void tag_corner(const mtn_box *box, void *user) {
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->terms[0][c] = i + j == 0 ? (user ? NAN : 1) : 0;
}

static scene set_scene(mtn_context *ctx) {
    scene made = {ctx,
                  mtn_adaptive_create(ctx, &(mtn_grid_desc)MTN_GRID({16, 8}),
                                      &(mtn_adaptive_desc)MTN_ADAPTIVE(3, {4, 4}, 1)),
                  NULL, NULL};
    made.u = mtn_adaptive_field(made.grid, "u");
    made.v = mtn_adaptive_field(made.grid, "v");
    mtn_adaptive_refine(made.grid, mtn_adaptive_loop(made.grid, tag_corner, NULL));
    mtn_adaptive_fill(made.grid, made.u, slope, NULL);
    assert_ok(ctx);
    return made;
}

/* Each refusal costs a new context, which is slow on many ranks. */
static size_t case_stride(const mtn_context *ctx) {
    return mtn_ranks(ctx) > 2 ? 9 : 1;
}

static void a_bad_description_is_refused(void **state) {
    const struct {
        mtn_grid_desc box;
        mtn_adaptive_desc tree;
        const char *words;
    } cases[] = {
        {MTN_GRID({16}), MTN_ADAPTIVE(2, .subcycling = true), "no subcycling"},
        {MTN_GRID({16, 17}), MTN_ADAPTIVE(2), "cannot cut 17 cells along y"},
        {MTN_GRID({2}), MTN_ADAPTIVE(2), "such as 16"},
        {MTN_GRID({0}), MTN_ADAPTIVE(2), "at least one cell"},
        {MTN_GRID({16}), MTN_ADAPTIVE(2, {6}), "cannot have 6 cells along x"},
        {MTN_GRID({16, 12}), MTN_ADAPTIVE(2, {8}), "cannot have 8 cells along y"},
        {MTN_GRID({16}), MTN_ADAPTIVE(2, {-4}), "cannot have -4 cells along x"},
        {MTN_GRID({16}, .halo = 3), MTN_ADAPTIVE(2, {4}), "from 6 to 256"},
        {MTN_GRID({16}), MTN_ADAPTIVE(-1), "levels, not -1"},
        {MTN_GRID({16, 16, 16}), MTN_ADAPTIVE(40), "levels, not 40"},
        {MTN_GRID({16}), MTN_ADAPTIVE(2, .margin = 17), "margin is 1 to 16 cells"},
        {MTN_GRID({16}), MTN_ADAPTIVE(2, .margin = -1), "margin is 1 to 16 cells"},
        {MTN_GRID({16}, .process_grid = {1}), MTN_ADAPTIVE(2), "no process grid"},
        {MTN_GRID({1 << 22, 1 << 22}), MTN_ADAPTIVE(2), "a smaller grid"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k += case_stride(*state)) {
        assert_null(mtn_adaptive_create(*state, &cases[k].box, &cases[k].tree));
        assert_refused(state, cases[k].words);
    }
}

static void copy_across(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c];
}

static void apply_copy(mtn_field *x, mtn_field *y, void *user) {
    (void)user;
    mtn_field_copy(y, x);
}

#define MISUSES(X)                                                                                 \
    X("no face-centred", mtn_adaptive_field_create(grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(     \
                                                             "w", .location = MTN_X_FACES)))       \
    X("periodic along the same",                                                                   \
      mtn_adaptive_field_create(                                                                   \
          grid, &(mtn_grid_field_desc)MTN_GRID_FIELD("w", .boundary = MTN_PERIODIC)))              \
    X("no linear solves", mtn_loop_operator(plain))                                                \
    X("no linear solves", mtn_loop_matrix(plain))                                                  \
    X("no linear solves", mtn_loop_solver(fluxes, NULL))                                           \
    X("no linear solves",                                                                          \
      mtn_operator_create(layout, &(mtn_operator_desc)MTN_OPERATOR(apply_copy)))                   \
    X("no linear solves", mtn_matrix_create(layout, &(mtn_matrix_desc)MTN_MATRIX(1)))              \
    X("no linear solves", mtn_newton_create(u, &(mtn_newton_desc)MTN_NEWTON(plain)))               \
    X("no linear solves",                                                                          \
      mtn_loop_integrator(fluxes, &(mtn_integrator_desc)MTN_INTEGRATOR(MTN_BACKWARD_EULER)))       \
    X("\"other\"", mtn_loop_reads(plain, other))                                                   \
    X("\"u\"", mtn_loop_reads(mtn_grid_loop(uniform, copy_across, NULL), u))                       \
    X("\"other\"", mtn_adaptive_integral(grid, other, 0))                                          \
    X("\"other\"", mtn_adaptive_fill(grid, other, slope, NULL))                                    \
    X("\"other\"", mtn_adaptive_gradient_tags(grid, other, 0, 1, 0))                               \
    X("\"other\"", mtn_field_copy(u, other))                                                       \
    X("not on a grid", mtn_grid_owned(u))                                                          \
    X("no component 1", mtn_adaptive_integral(grid, u, 1))                                         \
    X("no component -1", mtn_adaptive_gradient_tags(grid, u, -1, 1, 0))                            \
    X("a change above 0", mtn_adaptive_gradient_tags(grid, u, 0, 0, 0))                            \
    X("no block -1", mtn_adaptive_block(grid, -1))                                                 \
    X("on this grid", mtn_adaptive_regrid(grid, NULL))                                             \
    X("on this grid", mtn_adaptive_regrid(grid, fluxes))                                           \
    X("on this grid", mtn_adaptive_refine(grid, mtn_grid_loop(uniform, tag_corner, NULL)))         \
    X("on this grid",                                                                              \
      mtn_adaptive_regrid(grid, mtn_adaptive_loop(set_scene(at.ctx).grid, tag_corner, NULL)))      \
    X("not a number", mtn_adaptive_regrid(grid, mtn_adaptive_loop(grid, tag_corner, grid)))        \
    X("not a number", (mtn_field_fill(u, NAN),                                                     \
                       mtn_adaptive_regrid(grid, mtn_adaptive_gradient_tags(grid, u, 0, 1, 0))))   \
    X("cannot update", MTN_FLUX_LOOP(grid, copy_across, NULL, MTN_UPDATES(u)))                     \
    X("rate of doubles", mtn_loop_writes(fluxes, mtn_field_create(layout, "f", MTN_FLOAT, 1)))     \
    X("has no terms", mtn_loop_evaluate(fluxes, MTN_SUM))                                          \
    X("no subset", (mtn_loop_iterate(fluxes, 1),                                                   \
                    mtn_loop_only(fluxes, mtn_field_create(layout, "m", MTN_BYTE, 1)),             \
                    mtn_loop_iterate(fluxes, 1)))                                                  \
    X("\"m\"", mtn_loop_only(plain, mtn_field_create(mtn_field_layout(other), "m", MTN_BYTE, 1)))  \
    X("needs a grid's loop", mtn_loop_integrates(mtn_layout_loop(                                  \
                                 layout, (mtn_slot_kernel *)(void (*)(void))copy_across, NULL)))

#define WORDS(words, call) words,
static const char *const misuse_words[] = {MISUSES(WORDS)};

static void misuse(scene at, size_t which) {
    mtn_adaptive *grid = at.grid;
    mtn_field *u = at.u;
    mtn_layout *layout = mtn_field_layout(u);
    mtn_grid *uniform = mtn_grid_create(at.ctx, &(mtn_grid_desc)MTN_GRID({16, 8}));
    mtn_field *other = mtn_grid_field(uniform, "other");
    mtn_loop *plain = MTN_ADAPTIVE_LOOP(grid, copy_across, NULL, MTN_READS(u), MTN_WRITES(at.v));
    mtn_loop *fluxes = MTN_FLUX_LOOP(grid, copy_across, NULL, MTN_READS(u), MTN_WRITES(at.v));
    assert_ok(at.ctx);
#define CALL(words, call) which-- == 0 ? (void)(call) : (void)0;
    MISUSES(CALL)
}

static void misuse_is_refused(void **state) {
    for (size_t k = 0; k < sizeof misuse_words / sizeof *misuse_words; k += case_stride(*state)) {
        misuse(set_scene(*state), k);
        assert_refused(state, misuse_words[k]);
    }
}

typedef enum { PLAIN, FLUXES, TAGS } role;

typedef struct {
    role as;
    int read[2], written; /* offsets */
    int axes;             /* on which the result is set */
    const char *words;
} slip;

static void slipping(const mtn_box *box, void *user) {
    const slip *how = user;
    double *result = how->as == TAGS ? box->terms[0] : box->out[0];
    MTN_FOR_CELLS(box, c)
        if (how->axes >> box->axis & 1)
            result[c + how->written] =
                box->in[0][c + how->read[0] + how->read[1] * box->stride[1]] / 200;
}

static void slips_in_kernels_are_caught(void **state) {
    static slip cases[] = {
        {PLAIN, {2, 0}, 0, 3, "wider `halo`"},    {PLAIN, {1, -1}, 0, 3, "`diagonals`"},
        {PLAIN, {0, 0}, 1, 3, "outside its box"}, {PLAIN, {0, 0}, 0, 0, "does not set"},
        {TAGS, {0, -2}, 0, 3, "wider `halo`"},    {TAGS, {-1, 1}, 0, 3, "`diagonals`"},
        {TAGS, {0, 0}, 0, 0, "does not set"},     {FLUXES, {1, 0}, 0, 3, "the halo"},
        {FLUXES, {0, -1}, 0, 3, "`diagonals`"},   {FLUXES, {0, 0}, 0, 1, "does not set"},
        {FLUXES, {0, 0}, 0, 2, "at every face"},  {FLUXES, {0, 0}, 1, 3, "outside its box"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k += case_stride(*state)) {
        const scene at = set_scene(*state);
        mtn_loop *loop = (cases[k].as == FLUXES ? mtn_adaptive_flux_loop
                                                : mtn_adaptive_loop)(at.grid, slipping, &cases[k]);
        mtn_loop_reads(loop, at.u);
        if (cases[k].as == TAGS) {
            mtn_adaptive_regrid(at.grid, loop);
        } else {
            mtn_loop_writes(loop, at.v);
            mtn_loop_iterate(loop, 1);
        }
        assert_refused(state, cases[k].words);
    }
}

/* Slips that a loop of fluxes could hide, as they miss the faces or cancel between a cell's two. */
#define DEEDS(X)                                                                                   \
    X("outside its box", out[c - 1] = 0)                                                           \
    X("outside its box", out[c + 2 * box->stride[1]] = 0)                                          \
    X("outside its box", out[c - box->stride[box->axis]] += 1)                                     \
    X("which is an output", value += out[c - box->stride[1 - box->axis]])                          \
    X("which is an output", value += out[c])                                                       \
    X("wider `halo`", value += ((const int32_t *)(const void *)box->in[1])[c - 3] != 0)            \
    X("which is an input", ((double *)box->in[0])[c] += 1)                                         \
    X("has not declared it", value += how->undeclared[c])                                          \
    X("has not declared it", how->undeclared[c] = 1)                                               \
    X("box starts along x", value += (1 - box->axis) * (double)((c - box->slot) % box->stride[1])) \
    X("keep no state", value += how->calls)

typedef struct {
    size_t which;
    double *undeclared;
    _Atomic int calls;
} deed;

static void misbehaving(const mtn_box *box, void *user) {
    deed *how = user;
    double *out = box->out[0];
    how->calls++;
    MTN_FOR_CELLS(box, c) {
        double value = 1;
        size_t which = how->which;
        DEEDS(CALL)
        out[c] = value;
    }
}

static void a_kernel_of_fluxes_is_held_to_the_rules_of_any_other(void **state) {
    static const char *const words[] = {DEEDS(WORDS)};
    for (size_t k = 0; k < 2 * (sizeof words / sizeof *words); k += case_stride(*state)) {
        const scene at = set_scene(*state);
        mtn_field *zeros = mtn_field_create(mtn_field_layout(at.u), "zeros", MTN_INT32, 1);
        deed how = {k / 2, mtn_field_data(mtn_adaptive_field(at.grid, "w")), 0};
        mtn_loop *loop =
            (k % 2 ? mtn_adaptive_flux_loop : mtn_adaptive_loop)(at.grid, misbehaving, &how);
        mtn_loop_reads(loop, at.u);
        mtn_loop_reads(loop, zeros);
        mtn_loop_writes(loop, at.v);
        mtn_loop_iterate(loop, 1);
        assert_refused(state, words[k / 2]);
    }
}

static void slip_at_the_top(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = box->in[0][c - (j == box->cells[1] - 1) * 2];
}

static void a_slip_at_one_side_of_a_large_grid_is_caught(void **state) {
    mtn_adaptive *grid = mtn_adaptive_create(*state, &(mtn_grid_desc)MTN_GRID({16, 4096}),
                                             &(mtn_adaptive_desc)MTN_ADAPTIVE(2));
    mtn_field *u = mtn_adaptive_field(grid, "u"), *v = mtn_adaptive_field(grid, "v");
    mtn_loop_iterate(MTN_ADAPTIVE_LOOP(grid, slip_at_the_top, NULL, MTN_READS(u), MTN_WRITES(v)),
                     1);
    assert_refused(state, "4095) of level 0");
}

static void differences(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c - box->stride[box->axis]] - box->in[0][c];
}

/* The write is either refused or seen. */
static void a_write_through_an_old_pointer_is_never_missed(void **state) {
    const scene at = set_scene(*state);
    mtn_loop *loop = MTN_FLUX_LOOP(at.grid, differences, NULL, MTN_READS(at.u), MTN_WRITES(at.v));
    double *values = mtn_field_data(at.u);
    mtn_field_update_ghosts(at.u);
    mtn_loop_iterate(loop, 2);
    MTN_FOR_OWNED(mtn_field_layout(at.u), slot)
        values[slot] = 0;
    mtn_loop_iterate(loop, 1);
    const double greatest = mtn_field_norm(at.v, MTN_NORM_MAX);
    if (mtn_agree(*state))
        assert_true(greatest == 0);
    else
        assert_refused(state, "\"u\"");
}

static void tag_by_neighbours(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = fabs(box->in[0][c + 1] - box->in[0][c - box->stride[1]]) / 100;
}

static uint64_t diffuse(mtn_context *ctx) {
    const scene at = set_scene(ctx);
    mtn_loop *tags = MTN_ADAPTIVE_LOOP(at.grid, tag_by_neighbours, NULL, MTN_READS(at.u));
    mtn_loop *fluxes = MTN_FLUX_LOOP(at.grid, differences, NULL, MTN_READS(at.u), MTN_WRITES(at.v));
    mtn_loop *plain = MTN_ADAPTIVE_LOOP(at.grid, differences, NULL, MTN_UPDATES(at.v));
    mtn_integrator *heun =
        mtn_loop_integrator(fluxes, &(mtn_integrator_desc)MTN_INTEGRATOR(MTN_SSP_RK2));
    for (int round = 0; round < 3; round++) {
        assert_true(mtn_adaptive_regrid(at.grid, tags) || round > 1);
        mtn_integrator_advance(heun, 0, 0.05, 0.05);
        mtn_loop_iterate(plain, 1);
    }
    const uint64_t digest = mtn_field_digest(2, (mtn_field *[]){at.u, at.v});
    assert_ok(ctx);
    return digest;
}

static void the_full_check_raises_no_alarm_and_changes_no_bit(void **state) {
    const uint64_t usual = diffuse(*state);
    assert_int_equal(close_context(state), 0);
    *state = mtn_start_on(MPI_COMM_WORLD, 3, (char *[]){"test", "--quiet", "--check", NULL}, NULL);
    assert_int_equal(diffuse(*state), usual);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_bad_description_is_refused),
        PARALLEL_TEST(misuse_is_refused),
        PARALLEL_TEST(a_write_through_an_old_pointer_is_never_missed),
        PARALLEL_TEST(the_full_check_raises_no_alarm_and_changes_no_bit),
        PARALLEL_TEST(slips_in_kernels_are_caught),
        PARALLEL_TEST(a_kernel_of_fluxes_is_held_to_the_rules_of_any_other),
        PARALLEL_TEST(a_slip_at_one_side_of_a_large_grid_is_caught)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
