/* A grid or a loop that is used wrongly says so, and does nothing after that. */
#include "parallel.h"

#include <math.h>
#include <muntin/interop.h>
#include <unistd.h>

static void forbidden(const mtn_box *box, void *user) {
    (void)box;
    (void)user;
    fail();
}

static mtn_grid *square(mtn_context *ctx) {
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {8, 8}));
    assert_ok(ctx);
    return grid;
}

/* Each refusal costs a new context, which is slow on many ranks. */
static bool many_ranks(const mtn_context *ctx) {
    return mtn_ranks(ctx) > 2;
}

static void a_bad_description_is_refused(void **state) {
    const struct {
        mtn_grid_desc desc;
        const char *words;
    } cases[] = {
        {MTN_GRID(.size = {4, 0, 4}), "at least one cell along y, not 0"},
        {MTN_GRID(.size = {INT64_MAX, INT64_MAX}), "past the limit"},
        {MTN_GRID(.size = {4}, .lower = {2}, .upper = {1}), "from 2 to 1 along x"},
        {MTN_GRID(.size = {4, 4, 4}, .upper = {1, 1}), "no length along z"},
        {MTN_GRID(.size = {4}, .halo = -1), "1 to 64 points wide, not -1"},
        {MTN_GRID(.size = {4, 4}, .process_grid = {5, 5}), "5x5x1 does not fit"},
        {MTN_GRID(.size = {4}, .boundary = MTN_CALLBACK), "low x side is MTN_CALLBACK, but"},
        {MTN_GRID(.size = {4}, .sides = (mtn_boundary[2]){{.kind = MTN_PERIODIC}}),
         "both be periodic"},
        {MTN_GRID(.size = {4}, .sides = (mtn_boundary[2]){{.value = 1}}), "but no kind"},
        {MTN_GRID(.size = {4}, .sides = (mtn_boundary[2]){{.kind = MTN_ODD, .value = NAN}}),
         "not finite"},
    };
    for (size_t k = 0; k < (many_ranks(*state) ? 1 : sizeof cases / sizeof *cases); k++) {
        assert_null(mtn_grid_create(*state, &cases[k].desc));
        assert_refused(state, cases[k].words);
    }
    if (mtn_ranks(*state) > 1) {
        mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {9 + mtn_rank(*state)}));
        assert_refused(state, "same description on every rank");
    }
}

static void a_bad_field_is_refused(void **state) {
    mtn_grid_field_create(
        square(*state), &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "w", .location = MTN_Z_FACES));
    assert_refused(state, "\"w\" lies on faces of an axis that the grid lacks");
    if (many_ranks(*state))
        return;

    mtn_grid *grid = square(*state);
    mtn_grid_fill(grid, mtn_grid_field(grid, "u"), NULL, NULL);
    assert_refused(state, "mtn_grid_fill needs a function");

    mtn_layout *plain = mtn_layout_create(*state, 0, NULL, 0, NULL);
    assert_int_equal(mtn_grid_owned(mtn_field_create(plain, "p", MTN_DOUBLE, 1))->size[0], 0);
    assert_refused(state, "\"p\" is not on a grid");
}

static void a_bad_loop_is_refused(void **state) {
    mtn_loop *loop = mtn_grid_loop(square(*state), forbidden, NULL);
    mtn_loop_reads(loop, mtn_grid_field(square(*state), "other"));
    assert_refused(state, "mtn_loop_reads: field \"other\" is not on this grid");
    if (many_ranks(*state))
        return;

    mtn_grid *grid = square(*state);
    mtn_field *u = mtn_grid_field(grid, "u");
    loop = mtn_grid_loop(grid, forbidden, NULL);
    mtn_loop_reads(loop, u);
    mtn_loop_writes(loop, u);
    assert_refused(state, "declare it once, with mtn_loop_updates");

    grid = square(*state);
    loop = mtn_grid_loop(grid, forbidden, NULL);
    mtn_loop_reads(loop, mtn_grid_field_create(
                             grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "p",
                                                                        .boundary = MTN_PERIODIC)));
    mtn_loop_writes(loop, mtn_grid_field_create(
                              grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.location = MTN_X_FACES)));
    mtn_loop_iterate(loop, 1);
    assert_refused(state, "reads the periodic field \"p\"");

    assert_null(mtn_grid_loop(square(*state), NULL, NULL));
    assert_refused(state, "needs a kernel");
    mtn_loop_iterate(mtn_grid_loop(square(*state), forbidden, NULL), -1);
    assert_refused(state, "cannot take -1 steps");
    mtn_loop_reduces(mtn_grid_loop(square(*state), forbidden, NULL), (mtn_op)3);
    assert_refused(state, "takes MTN_SUM");
    assert_true(isnan(mtn_loop_result(mtn_grid_loop(square(*state), forbidden, NULL), 0)));
    assert_refused(state, "has no reduction 0");

    loop = mtn_grid_loop(square(*state), forbidden, NULL);
    mtn_loop_reduces(loop, MTN_SUM);
    assert_true(isnan(mtn_loop_evaluate(loop, MTN_MAX)));
    assert_refused(state, "has another reduction");
    mtn_loop_uses(mtn_grid_loop(square(*state), forbidden, NULL), 1, &(mtn_declaration){0});
    assert_refused(state, "needs an access and at least one field");
}

static void use_after_an_error(mtn_grid *grid, mtn_field *field, mtn_loop *loop) {
    assert_null(mtn_grid_field(grid, "late"));
    assert_null(mtn_grid_loop(grid, forbidden, NULL));
    mtn_grid_fill(grid, field, NULL, NULL);
    mtn_field_update_ghosts(field);
    assert_int_equal(mtn_grid_owned(field)->size[0], 0);
    assert_true(mtn_grid_comm(grid) == MPI_COMM_NULL);
    mtn_loop_reads(loop, field);
    mtn_loop_iterate(loop, INT64_MAX);
    assert_true(isnan(mtn_loop_result(loop, mtn_loop_reduces(loop, MTN_MAX))));
    mtn_loop_destroy(loop);
    mtn_grid_destroy(grid);
}

static void calls_after_an_error_do_nothing(void **state) {
    mtn_grid *grid = square(*state);
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_loop *loop = mtn_grid_loop(grid, forbidden, NULL);
    mtn_loop_updates(loop, u);
    mtn_field_update_ghosts(u);
    assert_ok(*state);
    mtn_fail(*state, MTN_FAILED, "the first error");
    assert_null(mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {8})));
    use_after_an_error(grid, u, loop);
    use_after_an_error(NULL, NULL, NULL);
    assert_refused(state, "the first error");
}

static void give_up_at_one_point(const mtn_box *box, void *ctx) {
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 0;
    if (box->step == 20 && box->first[0] == 0 && box->first[1] == 0)
        mtn_fail(ctx, MTN_FAILED, "negative depth");
}

static void an_error_in_a_kernel_ends_the_loop_on_every_rank(void **state) {
    mtn_grid *grid = square(*state);
    mtn_loop *loop = mtn_grid_loop(grid, give_up_at_one_point, *state);
    mtn_loop_updates(loop, mtn_grid_field(grid, "u"));
    mtn_loop_iterate(loop, INT64_MAX);
    assert_refused(state, "negative depth");
}

/* No page is touched, so the second case would pass unnoticed until the system killed the job. */
static void fields_too_large_for_memory_are_refused_at_once(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {1 << 24, 1 << 24}));
    assert_null(mtn_grid_field(grid, "u"));
    assert_refused(state, "out of memory");

    const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const int64_t nodes = mtn_ranks(*state) == 7 ? 2 : 1;
    grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {nodes * memory / 8 / 3}));
    mtn_loop *loop = mtn_grid_loop(grid, forbidden, NULL);
    mtn_loop_updates(loop, mtn_grid_field(grid, "u"));
    mtn_loop_updates(loop, mtn_grid_field(grid, "v"));
    assert_refused(state, "out of memory");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_bad_description_is_refused),
        PARALLEL_TEST(a_bad_field_is_refused),
        PARALLEL_TEST(a_bad_loop_is_refused),
        PARALLEL_TEST(calls_after_an_error_do_nothing),
        PARALLEL_TEST(an_error_in_a_kernel_ends_the_loop_on_every_rank),
        PARALLEL_TEST(fields_too_large_for_memory_are_refused_at_once),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
