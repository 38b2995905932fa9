/* Faults that can occur in any container, tried in those whose own tests do not meet them. */
#include "containers.h"

#include <math.h>
#include <unistd.h>

enum { COUNT = 40 };
static const int64_t PAST_32_BITS = (INT64_C(1) << 32) + 1; /* cut to 32 bits, it would be 1 */

static void give_up(mtn_context *ctx) {
    if (mtn_rank(ctx) == mtn_ranks(ctx) - 1)
        mtn_fail(ctx, MTN_FAILED, "a kernel gave up");
}

static void give_up_on_cells(const mtn_cells *cells, void *ctx) {
    (void)cells;
    give_up(ctx);
}

static void give_up_on_pairs(const mtn_pairs *pairs, void *ctx) {
    (void)pairs;
    give_up(ctx);
}

static void give_up_on_tile(const mtn_dense_tile *tile, void *ctx) {
    (void)tile;
    mtn_fail(ctx, MTN_FAILED, "a kernel gave up"); /* a small matrix has one tile */
}

static void give_up_on_leaf(mtn_tree_cell *leaf, int64_t count, const double *bodies, void *ctx) {
    (void)leaf, (void)count, (void)bodies;
    mtn_fail(ctx, MTN_FAILED, "a kernel gave up"); /* and a small tree one leaf */
}

static void merge_nothing(mtn_tree_cell *parent, int64_t count, const void *const *children,
                          void *user) {
    (void)parent, (void)count, (void)children, (void)user;
}

static void add_nothing(const mtn_tree_group *targets, int64_t count, const double *sources,
                        void *user) {
    (void)targets, (void)count, (void)sources, (void)user;
}

static void do_nothing(mtn_task *task, void *user) {
    (void)task, (void)user;
}

/* Each of these goes on for ever, unless an error ends it. */
static void loop_on_cells(mtn_context *ctx) {
    mtn_mesh *mesh = line_of_cells(ctx, COUNT);
    mtn_field *u = numbered_field(mtn_mesh_elements(mesh, 1), "u");
    while (mtn_ok(ctx))
        mtn_mesh_for_cells(mesh, give_up_on_cells, ctx, 1, &u);
}

static void loop_on_pairs(mtn_context *ctx) {
    mtn_particles *particles = line_of_particles(ctx, COUNT, 1.5);
    while (mtn_ok(ctx))
        mtn_particles_for_pairs(particles, give_up_on_pairs, ctx, 0, NULL);
}

static void loop_on_tree(mtn_context *ctx) {
    mtn_particles *particles = line_of_particles(ctx, 3, 0);
    mtn_field *sum = numbered_field(mtn_particles_layout(particles), "sum");
    mtn_tree *tree = mtn_tree_create(
        particles, &(mtn_tree_desc)MTN_TREE(.result_count = 1, .results = &sum, .moments_size = 8,
                                            .summarize = give_up_on_leaf, .merge = merge_nothing,
                                            .near = add_nothing, .user = ctx));
    while (mtn_ok(ctx))
        mtn_tree_evaluate(tree);
}

static void loop_on_dense(mtn_context *ctx) {
    const mtn_dense_desc small = MTN_DENSE(.rows = 3, .columns = 3);
    mtn_dense *a = mtn_dense_create(ctx, &small), *c = mtn_dense_create(ctx, &small);
    assert_ok(ctx);
    mtn_dense_for_tiles(a, give_up_on_tile, ctx);
    while (mtn_ok(ctx))
        mtn_dense_multiply(c, a, a, NULL);
}

static void loop_on_sparse(mtn_context *ctx) {
    mtn_layout *layout = mtn_layout_create(ctx, 1, (int64_t[]){mtn_rank(ctx)}, 0, NULL);
    const mtn_matrix_desc identity = MTN_MATRIX(.offsets = (int64_t[]){0, 1},
                                                .columns = (int64_t[]){0}, .values = (double[]){1});
    mtn_solver *solver = mtn_solver_create(mtn_matrix_create(layout, &identity), NULL);
    mtn_field *b = numbered_field(layout, "b"), *x = mtn_field_create(layout, "x", MTN_DOUBLE, 1);
    assert_ok(ctx);
    give_up(ctx);
    while (mtn_ok(ctx))
        mtn_solver_solve(solver, b, x);
}

/* Each refusal costs a new context, which is slow on many ranks. */
static void skip_on_many_ranks(void **state) {
    if (mtn_ranks(*state) > 2)
        skip_because("runs on up to two ranks only");
}

static void an_error_on_one_rank_stops_the_work_of_all(void **state) {
    static void (*const loops[])(mtn_context *) = {loop_on_cells, loop_on_pairs, loop_on_tree,
                                                   loop_on_dense, loop_on_sparse};
    skip_on_many_ranks(state);
    for (size_t k = 0; k < sizeof loops / sizeof *loops; k++) {
        loops[k](*state);
        assert_refused(state, "a kernel gave up");
    }
}

static void assert_nan_is_named(void **state, mtn_field *field, const char *words) {
    const mtn_layout *layout = mtn_field_layout(field);
    assert_ok(*state);
    for (int64_t slot = 0; slot < mtn_layout_slots(layout); slot++)
        if (mtn_layout_id(layout, slot) == 7)
            ((double *)mtn_field_data(field))[slot] = NAN;
    mtn_field_write("not-finite.vtkhdf", 1, &field);
    assert_refused(state, words);
    assert_int_not_equal(access("not-finite.vtkhdf", F_OK), 0);
}

static void a_value_that_is_not_finite_is_named_and_not_written(void **state) {
    skip_on_many_ranks(state);
    assert_nan_is_named(state,
                        numbered_field(mtn_mesh_elements(line_of_cells(*state, COUNT), 1), "u"),
                        "\"u\" is not finite at element 8, at (8, 0, 0)");
    assert_nan_is_named(
        state, numbered_field(mtn_particles_layout(line_of_particles(*state, COUNT, 0)), "u"),
        "\"u\" is not finite at particle 7");
    mtn_farm *farm =
        mtn_farm_create(*state, &(mtn_farm_desc)MTN_FARM(.tasks = COUNT, .kernel = do_nothing));
    assert_nan_is_named(state, mtn_farm_field(farm, "u", MTN_DOUBLE, 1),
                        "\"u\" is not finite at id 7");
}

static void counts_past_32_bits_are_refused(void **state) {
    skip_on_many_ranks(state);
    assert_null(mtn_layout_create(*state, PAST_32_BITS, NULL, 0, NULL));
    assert_refused(state, "2^31");
    assert_null(
        mtn_particles_create(*state, &(mtn_particles_desc)MTN_PARTICLES(.count = PAST_32_BITS)));
    assert_refused(state, "2^31");
    mtn_particles_add(line_of_particles(*state, 1, 0), PAST_32_BITS);
    assert_refused(state, "2^31");
    mtn_farm *farm = mtn_farm_create(
        *state, &(mtn_farm_desc)MTN_FARM(.tasks = PAST_32_BITS, .kernel = do_nothing));
    assert_null(mtn_farm_field(farm, "u", MTN_DOUBLE, 1));
    assert_refused(state, "2^31");
}

static void particles_past_the_memory_are_refused_at_once(void **state) {
    const int64_t count = (int64_t)(INT32_MAX - 1) * mtn_ranks(*state);
    skip_on_many_ranks(state);
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 40 >= count)
        skip_because("this machine has too much memory");
    assert_null(mtn_particles_create(*state, &(mtn_particles_desc)MTN_PARTICLES(.count = count)));
    assert_refused(state, "use fewer particles");
}

static mtn_matrix *diagonal_matrix(mtn_layout *layout) {
    int64_t counting[COUNT + 2];
    for (int64_t k = 0; k < COUNT + 2; k++)
        counting[k] = k;
    return mtn_matrix_create(
        layout, &(mtn_matrix_desc)MTN_MATRIX(.offsets = counting, .columns = counting));
}

static void a_sparse_matrix_lies_inside_a_grid_or_on_a_dense_matrix(void **state) {
    skip_on_many_ranks(state);
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {COUNT}));
    assert_null(diagonal_matrix(mtn_field_layout(mtn_grid_field(grid, "u"))));
    assert_refused(state, "beyond a side"); /* its first slot is a ghost */
    mtn_dense *dense =
        mtn_dense_create(*state, &(mtn_dense_desc)MTN_DENSE(.rows = COUNT, .columns = 1));
    mtn_layout *layout = mtn_field_layout(mtn_dense_field(dense));
    mtn_field *x = numbered_field(layout, "x"), *y = numbered_field(layout, "y");
    int64_t offsets[COUNT + 1] = {0}, columns[COUNT], row = 0;
    double twos[COUNT];
    MTN_FOR_OWNED(layout, slot) {
        columns[row] = slot;
        twos[row++] = 2;
        offsets[row] = row;
    }
    const mtn_matrix_desc desc = MTN_MATRIX(.offsets = offsets, .columns = columns, .values = twos);
    mtn_matrix_apply(mtn_matrix_create(layout, &desc), x, y);
    assert_ok(*state);
    assert_true(mtn_field_sum(x) > 0 && mtn_field_sum(y) == 2 * mtn_field_sum(x));
}

static void a_matrix_on_cells_is_stale_after_a_move_on_any_ranks(void **state) {
    skip_on_many_ranks(state);
    for (int by_faces = 0; by_faces < 2; by_faces++) {
        mtn_mesh *mesh = line_of_cells(*state, COUNT);
        mtn_layout *cells = mtn_mesh_elements(mesh, 1);
        mtn_matrix *matrix = diagonal_matrix(cells);
        assert_ok(*state);
        if (by_faces)
            mtn_mesh_add_faces(mesh, 1);
        else
            mtn_mesh_move(mesh, (int[COUNT]){0});
        mtn_matrix_apply(matrix, numbered_field(cells, "x"), numbered_field(cells, "y"));
        assert_refused(state, "made before its layout moved");
    }
}

static void faces_that_were_refused_are_gone_once_the_error_is_cleared(void **state) {
    skip_on_many_ranks(state);
    mtn_mesh *mesh = line_of_cells(*state, COUNT);
    double *x = mtn_field_data(mtn_mesh_coordinates(mesh));
    for (int64_t k = 0; k < 3 * mtn_layout_slots(mtn_mesh_nodes(mesh)); k++)
        x[k] = 0;
    mtn_mesh_add_faces(mesh, 1);
    assert_false(mtn_agree(*state));
    assert_true(mtn_error_clear(*state));
    mtn_mesh_for_cells(mesh, give_up_on_cells, *state, 0, NULL);
    assert_refused(state, "the mesh has no faces");
}

static void count_points(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = 1;
}

static void a_loop_survives_a_declaration_behind_a_cleared_error(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {COUNT}));
    mtn_loop *loop = mtn_grid_loop(grid, count_points, NULL);
    const int points = mtn_loop_reduces(loop, MTN_SUM);
    assert_ok(*state);
    mtn_fail(*state, MTN_BAD_INPUT, "meant to fail");
    mtn_loop_reduces(loop, MTN_MAX);
    assert_true(mtn_error_clear(*state));
    mtn_loop_iterate(loop, 1);
    assert_true(mtn_loop_result(loop, points) == COUNT);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(an_error_on_one_rank_stops_the_work_of_all),
        PARALLEL_TEST(a_value_that_is_not_finite_is_named_and_not_written),
        PARALLEL_TEST(counts_past_32_bits_are_refused),
        PARALLEL_TEST(a_sparse_matrix_lies_inside_a_grid_or_on_a_dense_matrix),
        PARALLEL_TEST(a_matrix_on_cells_is_stale_after_a_move_on_any_ranks),
        PARALLEL_TEST(faces_that_were_refused_are_gone_once_the_error_is_cleared),
        PARALLEL_TEST(a_loop_survives_a_declaration_behind_a_cleared_error),
        PARALLEL_TEST(particles_past_the_memory_are_refused_at_once)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
