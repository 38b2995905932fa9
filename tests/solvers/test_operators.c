/* Callbacks and matrices as systems and preconditioners, on systems whose solutions are chosen. */
#include "shared_model.h"
#include <math.h>

enum { LENGTH = 60 };

/* The parameter is the unit. */
static double springs(const model *self, int64_t row, int64_t column) {
    return self->parameter * (row == column ? 2 : -1);
}

static void by_matrix(mtn_field *x, mtn_field *y, void *matrix) {
    mtn_matrix_apply(matrix, x, y);
}

/* The same springs, which read their neighbours among the ghosts. */
static void by_hand(mtn_field *x, mtn_field *y, void *user) {
    const model *a = user;
    const double *in = mtn_field_view(x);
    double by_id[LENGTH + 2] = {0}, *out = mtn_field_edit(y);
    for (int64_t slot = 0; slot < LENGTH; slot++)
        by_id[mtn_layout_id(a->layout, slot) + 1] = in[slot];
    MTN_FOR_OWNED(a->layout, slot) {
        const double *at = by_id + mtn_layout_id(a->layout, slot) + 1;
        out[slot] = a->parameter * (2 * at[0] - at[-1] - at[1]);
    }
}

static void negate(mtn_field *x, mtn_field *y, void *user) {
    (void)user;
    mtn_field_axpby(y, -1, x, 0);
}

static mtn_operator *callback(mtn_layout *layout, mtn_operator_callback *apply, void *user) {
    const mtn_operator_desc desc = MTN_OPERATOR(.apply = apply, .user = user);
    return mtn_operator_create(layout, &desc);
}

static model chain(void **state, double unit) {
    model a = {LENGTH, 1, chain_columns, springs, .parameter = unit};
    model_build(*state, &a);
    mtn_field_fill(a.b, unit);
    return a;
}

/* An even load bends the chain into a parabola. Returns the iterations. */
static int64_t assert_parabola(const model *a, mtn_solver *solver) {
    mtn_field_fill(a->x, 0);
    assert_true(mtn_solver_solve(solver, a->b, a->x));
    assert_int_equal(mtn_solver_outcome_code(solver), MTN_SOLVE_CONVERGED);
    for (int64_t slot = 0; slot < LENGTH; slot++) {
        const double i = (double)model_unknown(a, slot);
        assert_true(fabs(a->xs[slot] - (i + 1) * (LENGTH - i) / 2) < 1e-5);
    }
    return mtn_solver_iterations(solver);
}

static void callback_without_a_diagonal_is_solved_in_any_units(void **state) {
    const double units[] = {1, 1e-200, 1e200};
    for (int k = 0; k < 4; k++) {
        model a = chain(state, units[k % 3]);
        const mtn_solver_desc desc = MTN_SOLVER(.unsymmetric = k == 3);
        mtn_operator *system = callback(a.layout, by_hand, &a);
        mtn_solver *solver = mtn_operator_solver(system, NULL, &desc);
        /* A load that is symmetric about the middle has parts in half of the modes. */
        assert_in_range(assert_parabola(&a, solver), LENGTH / 2, LENGTH / 2 + 2);
        mtn_solver_destroy(solver);
        mtn_operator_destroy(system);
    }
}

static double graded(const model *self, int64_t row, int64_t column) {
    (void)self;
    return row == column ? pow(1.3, (double)row) : 0;
}

static void given_diagonal_is_the_preconditioner(void **state) {
    model a = {LENGTH, 1, chain_columns, .value = graded};
    model_build(*state, &a);
    mtn_field_fill(a.x, 1);
    mtn_matrix_apply(a.matrix, a.x, a.b);
    mtn_field_fill(a.x, 0);
    const mtn_operator_desc desc =
        MTN_OPERATOR(.apply = by_matrix, .user = a.matrix, .diagonal = a.b);
    mtn_solver *solver = mtn_operator_solver(mtn_operator_create(a.layout, &desc), NULL, NULL);
    assert_true(mtn_solver_solve(solver, a.b, a.x));
    assert_int_equal(mtn_solver_iterations(solver), 1);
    assert_true(fabs(mtn_field_sum(a.x) - LENGTH) < 1e-12);
}

/* A power of two in the preconditioner rounds nothing. */
static void multigrid_of_a_matrix_serves_a_callback_as_it_serves_the_matrix(void **state) {
    for (int gmres = 0; gmres < 2; gmres++) {
        model a = chain(state, 1);
        const mtn_solver_desc desc =
            MTN_SOLVER(.unsymmetric = gmres, .preconditioner = MTN_MULTIGRID_ONLY);
        const int64_t usual = assert_parabola(&a, mtn_solver_create(a.matrix, &desc));
        mtn_operator *multigrid = mtn_matrix_preconditioner(a.matrix, &desc);
        mtn_solver *solver = mtn_operator_solver(callback(a.layout, by_hand, &a), multigrid, &desc);
        assert_int_equal(assert_parabola(&a, solver), usual);
        assert_true(usual < 15);

        a.parameter = 4; /* the system changes, and the preconditioner is kept */
        mtn_field_fill(a.b, 4);
        assert_int_equal(assert_parabola(&a, solver), usual);
        mtn_solver_set_tolerance(solver, 1e-2);
        mtn_field_fill(a.x, 0);
        assert_true(mtn_solver_solve(solver, a.b, a.x));
        assert_true(mtn_solver_iterations(solver) < usual && mtn_solver_residual(solver) <= 1e-2);
        mtn_solver_destroy(solver);
        mtn_operator_destroy(multigrid);
    }
}

static void indefinite_preconditioner_is_named_and_suits_gmres(void **state) {
    const model a = chain(state, 1);
    mtn_operator *system = mtn_matrix_operator(a.matrix), *bad = callback(a.layout, negate, NULL);
    mtn_solver *solver = mtn_operator_solver(system, bad, NULL);
    assert_int_equal(mtn_solver_outcome_code(solver), MTN_SOLVE_UNFINISHED);
    assert_false(mtn_solver_solve(solver, a.b, a.x));
    assert_int_equal(mtn_solver_outcome_code(solver), MTN_SOLVE_BAD_PRECONDITIONER);
    const mtn_solver_desc gmres = MTN_SOLVER(.unsymmetric = true);
    assert_parabola(&a, mtn_operator_solver(system, bad, &gmres));
}

static void second_difference(mtn_field *x, mtn_field *y, void *user) {
    (void)user;
    const double *in = mtn_field_view(x);
    double *out = mtn_field_edit(y);
    MTN_FOR_OWNED(mtn_field_layout(x), c)
        out[c] = 2 * in[c] - in[c - 1] - in[c + 1];
}

static double ramp(const double x[3], void *user) {
    (void)user;
    return 3 + 2 * x[0];
}

static void callback_on_a_grid_is_driven_by_the_sides_of_x(void **state) {
    const mtn_grid_desc line = MTN_GRID(.size = {12}, .upper = {1});
    mtn_grid *grid = mtn_grid_create(*state, &line);
    const mtn_boundary sides[] = {{MTN_ODD, .value = 3}, {MTN_ODD, .value = 5}};
    for (int faces = 0; faces < 2; faces++) {
        const mtn_grid_field_desc desc =
            MTN_GRID_FIELD(.name = "u", .sides = sides, .location = faces ? MTN_CORNERS : 0);
        mtn_field *u = mtn_grid_field_create(grid, &desc);
        mtn_field *b = mtn_field_create(mtn_field_layout(u), "b", MTN_DOUBLE, 1);
        mtn_operator *system = callback(mtn_field_layout(u), second_difference, NULL);
        assert_true(mtn_solver_solve(mtn_operator_solver(system, NULL, NULL), b, u));
        mtn_field *exact = mtn_grid_field_create(grid, &desc);
        mtn_grid_fill(grid, exact, ramp, NULL);
        mtn_field_axpby(b, 1, exact, 0);
        mtn_field_axpby(b, 1, u, -1);
        assert_true(mtn_field_norm(b, MTN_NORM_MAX) < 1e-9);
    }
}

static void misuse_is_refused(void **state) {
    assert_null(callback(chain(state, 1).layout, NULL, NULL));
    assert_refused(state, "set .apply");
    const model a = chain(state, 1), other = chain(state, 1);
    assert_null(mtn_operator_solver(mtn_matrix_operator(a.matrix),
                                    mtn_matrix_operator(other.matrix), NULL));
    assert_refused(state, "the system's layout and components");
    const model negative = chain(state, -1);
    mtn_operator_apply(mtn_matrix_preconditioner(negative.matrix, NULL), negative.b, negative.x);
    assert_refused(state, "cannot be a preconditioner");
    mtn_solver_set_tolerance(mtn_solver_create(chain(state, 1).matrix, NULL), -1);
    assert_refused(state, "must be a positive number");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(callback_without_a_diagonal_is_solved_in_any_units),
        PARALLEL_TEST(given_diagonal_is_the_preconditioner),
        PARALLEL_TEST(multigrid_of_a_matrix_serves_a_callback_as_it_serves_the_matrix),
        PARALLEL_TEST(indefinite_preconditioner_is_named_and_suits_gmres),
        PARALLEL_TEST(callback_on_a_grid_is_driven_by_the_sides_of_x),
        PARALLEL_TEST(misuse_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
