/* Conjugate gradients on chains of springs, whose solutions are known in closed form. */
#include "shared_model.h"
#include <math.h>
#include <string.h>

enum { LENGTH = 40 };

static mtn_preconditioner preconditioner = MTN_MULTIGRID_ONLY;

/* Tied to zero beyond both ends. The parameter is the stiffness. */
static double tied(const model *self, int64_t row, int64_t column) {
    return self->parameter * (row == column ? 2 : -1);
}

/* Free at both ends, and so singular, but for a spring of the parameter's stiffness at each. */
static double sprung(const model *self, int64_t row, int64_t column) {
    return row != column ? -1 : row == 0 || row == self->size - 1 ? 1 + self->parameter : 2;
}

/* The parameter is the diagonal. */
static double shifted(const model *self, int64_t row, int64_t column) {
    return row == column ? self->parameter : -1;
}

/* Symmetric, with a diagonal that dominates. */
static double random_definite(const model *self, int64_t row, int64_t column) {
    return row == column ? 3 * self->components + noise(row, row)
                         : noise(row + column, row * column);
}

static model chain(void **state, double value(const model *, int64_t, int64_t), double parameter,
                   double load) {
    model a = {LENGTH, 1, chain_columns, value, .parameter = parameter};
    model_build(*state, &a);
    for (int64_t at = 0; at < a.owned; at++)
        a.bs[at] = load;
    return a;
}

static mtn_solver *solve(const model *a, double tolerance, bool converges, const char *outcome) {
    const mtn_solver_desc desc =
        MTN_SOLVER(.tolerance = tolerance, .preconditioner = preconditioner);
    mtn_solver *solver = mtn_solver_create(a->matrix, &desc);
    const bool converged = mtn_solver_solve(solver, a->b, a->x);
    if (converged != converges || !strstr(mtn_solver_outcome(solver), outcome))
        fail_msg("expected \"%s\", but %s", outcome, mtn_solver_outcome(solver));
    return solver;
}

/* Ghosts included, x_i = base + height * (i + 1) (n - i) / 2. */
static void assert_parabola(const model *a, double base, double height) {
    for (int64_t at = 0; at < LENGTH; at++) {
        const int64_t i = model_unknown(a, at);
        const double exact = base + height * (double)((i + 1) * (LENGTH - i)) / 2;
        assert_true(fabs(a->xs[at] / exact - 1) < 1e-7);
    }
}

static void units_change_neither_answer_nor_iterations(void **state) {
    const double units[][2] = {{1, 1},      {1e-300, 1e-300}, {1e300, 1e300}, {1e280, 1},
                               {1e-280, 1}, {1, 1e-280},      {1, 1e280}};
    int64_t iterations = LENGTH / 2;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        const model a = chain(state, tied, units[i][0], units[i][1]);
        mtn_solver *solver = solve(&a, 0, true, "met the tolerance");
        assert_parabola(&a, 0, units[i][1] / units[i][0]);
        /* A symmetric load excites half of the modes, and Jacobi takes an iteration for each. */
        if (i == 0 && preconditioner != MTN_JACOBI)
            iterations = mtn_solver_iterations(solver);
        assert_int_equal(mtn_solver_iterations(solver), iterations);
        assert_true(mtn_solver_residual(solver) <= 1e-10);
        mtn_solver_destroy(solver);
    }
}

static void bits_and_iterations_are_the_same_on_any_layout(void **state) {
    for (int components = 1; components <= 3; components += 2) {
        uint64_t digests[2];
        int64_t iterations[2];
        for (int gathered = 0; gathered < 2; gathered++) {
            model a = {9000 / components, components, chain_columns, random_definite,
                       .gathered = gathered};
            model_build(*state, &a);
            for (int64_t at = 0; at < a.owned; at++)
                a.xs[at] = noise(model_unknown(&a, at), 7);
            mtn_matrix_apply(a.matrix, a.x, a.b);
            memset(a.xs, 0, a.owned * sizeof *a.xs);
            iterations[gathered] = mtn_solver_iterations(solve(&a, 0, true, "met"));
            digests[gathered] = mtn_field_digest(1, &a.x);
            for (int64_t at = 0; at < a.owned; at++)
                assert_true(fabs(a.xs[at] - noise(model_unknown(&a, at), 7)) < 1e-7);
        }
        assert_int_equal(iterations[0], iterations[1]);
        assert_int_equal(digests[0], digests[1]);
    }
}

static void hold(const model *a, int64_t every, double value) {
    mtn_field *fixed = mtn_field_create(a->layout, "fixed", MTN_BYTE, 1);
    uint8_t *flags = mtn_field_data(fixed);
    for (int64_t at = 0; at < a->owned; at++) {
        flags[at] = model_unknown(a, at) % every == 0;
        a->xs[at] = flags[at] ? value : 0;
    }
    mtn_matrix_constrain(a->matrix, fixed, a->x, a->b);
}

static void held_values_are_exact_however_stiff_their_rows(void **state) {
    const model a = chain(state, sprung, 3e30, 1);
    mtn_solver *early = mtn_solver_create(a.matrix, NULL);
    assert_true(mtn_solver_solve(early, a.b, a.x));
    hold(&a, LENGTH - 1, 0.1);
    memset(a.xs, 0, a.owned * sizeof *a.xs);
    assert_true(mtn_solver_solve(early, a.b, a.x));
    assert_parabola(&a, 0.1 - LENGTH / 2.0, 1);
    for (int64_t at = 0; at < LENGTH; at++)
        assert_true(model_unknown(&a, at) % (LENGTH - 1) != 0 || a.xs[at] == 0.1);
}

static void each_constraint_starts_from_the_first_matrix(void **state) {
    const model a = chain(state, sprung, 0, 1);
    mtn_solver *solver = mtn_solver_create(a.matrix, NULL);
    const struct {
        int64_t every;
        double value;
    } rounds[] = {{3, 5}, {LENGTH - 1, 2}, {LENGTH - 1, -7}};
    for (int round = 0; round < 3; round++) {
        for (int64_t at = 0; at < a.owned; at++)
            a.bs[at] = 1;
        hold(&a, rounds[round].every, rounds[round].value);
        assert_true(mtn_solver_solve(solver, a.b, a.x));
        if (round > 0)
            assert_parabola(&a, rounds[round].value - LENGTH / 2.0, 1);
    }
}

static void penalty_rows_do_not_hide_the_others(void **state) {
    const model a = chain(state, sprung, 1e14, 1);
    for (int64_t at = 0; at < a.owned; at++)
        if (model_unknown(&a, at) % (LENGTH - 1) == 0)
            a.bs[at] = 300 * 1e14;
    solve(&a, 0, true, "met");
    assert_parabola(&a, 300 - LENGTH / 2.0, 1);
}

static void no_load_or_no_free_unknown_takes_no_iteration(void **state) {
    const model unloaded = chain(state, tied, 1, 0), held = chain(state, tied, 3, 1);
    for (int64_t at = 0; at < unloaded.owned; at++)
        unloaded.xs[at] = 5;
    hold(&held, 1, 0.7);
    const mtn_solver *solvers[] = {solve(&unloaded, 0, true, "met"), solve(&held, 0, true, "met")};
    for (int i = 0; i < 2; i++)
        assert_true(mtn_solver_iterations(solvers[i]) == 0 && mtn_solver_residual(solvers[i]) == 0);
    for (int64_t at = 0; at < LENGTH; at++)
        assert_true(unloaded.xs[at] == 0 && held.xs[at] == 0.7);
}

static void wild_first_guess_is_recovered_from(void **state) {
    const model a = chain(state, tied, 1, 1);
    for (int64_t at = 0; at < a.owned; at++)
        a.xs[at] = 1e40 * noise(model_unknown(&a, at), 3);
    solve(&a, 0, true, "met");
    assert_parabola(&a, 0, 1);
}

static void unsolvable_systems_end_promptly_with_their_cause(void **state) {
    const struct {
        double (*value)(const model *, int64_t, int64_t);
        double parameter, load;
        const char *outcome;
    } cases[] = {{shifted, 0, 1, "zero or negative"},    {shifted, -2, 1, "flip the signs"},
                 {shifted, 1.9, 1, "indefinite"},        {sprung, 0, 1, "singular"},
                 {shifted, NAN, 1, "not a number"},      {shifted, INFINITY, 1, "not a number"},
                 {shifted, 2, INFINITY, "not a number"}, {shifted, 2, NAN, "not a number"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const model a = chain(state, cases[i].value, cases[i].parameter, cases[i].load);
        const mtn_solver *solver = solve(&a, 0, false, cases[i].outcome);
        assert_in_range(mtn_solver_iterations(solver), 0, LENGTH);
        assert_false(mtn_solver_residual(solver) < 1e-3);
    }
}

static void rounding_limit_is_told_from_an_impossible_tolerance(void **state) {
    const model a = chain(state, tied, 0.3, 0.7);
    const double residual = mtn_solver_residual(solve(&a, 1e-15, true, "as small as rounding"));
    assert_true(residual > 1e-15 && residual < 1e-12);
    assert_parabola(&a, 0, 0.7 / 0.3);
    assert_in_range(mtn_solver_iterations(solve(&a, 1e-300, false, "rounding keeps")), 1, 400);
}

static void solve_cut_short_reports_its_true_residual_and_can_go_on(void **state) {
    const model a = chain(state, tied, 1, 1);
    const mtn_solver_desc desc = MTN_SOLVER(.max_iterations = 1, .preconditioner = MTN_JACOBI);
    mtn_solver *solver = mtn_solver_create(a.matrix, &desc);
    assert_false(mtn_solver_solve(solver, a.b, a.x));
    assert_int_equal(mtn_solver_iterations(solver), 1);
    /* One step makes every x n / 2, which leaves 1 - n / 2 at the ends and 1 elsewhere. */
    assert_true(fabs(mtn_solver_residual(solver) - sqrt(LENGTH / 2.0 - 1)) < 1e-12);
    solve(&a, 0, true, "met");
    assert_parabola(&a, 0, 1);
}

static void free_chain_is_solved_about_its_mean(void **state) {
    const model a = chain(state, sprung, 0, 0);
    const mtn_solver_desc desc =
        MTN_SOLVER(.constant_null_space = true, .preconditioner = preconditioner);
    mtn_solver *solver = mtn_solver_create(a.matrix, &desc);
    for (int64_t at = 0; at < a.owned; at++) {
        a.bs[at] = (model_unknown(&a, at) == LENGTH - 1) - (model_unknown(&a, at) == 0);
        a.xs[at] = 7;
    }
    assert_true(mtn_solver_solve(solver, a.b, a.x));
    for (int64_t at = 0; at < LENGTH; at++)
        assert_true(fabs(a.xs[at] - ((double)model_unknown(&a, at) - (LENGTH - 1) / 2.0)) < 1e-7);
}

static void negative_tolerance_is_refused(void **state) {
    const mtn_solver_desc desc = MTN_SOLVER(.tolerance = -1);
    assert_null(mtn_solver_create(chain(state, tied, 1, 1).matrix, &desc));
    assert_refused(state, "tolerance must be a positive number");
}

/* The tests above use multigrid. */
static void jacobi_and_factors_give_the_same_answers_and_outcomes(void **state) {
    for (preconditioner = MTN_JACOBI; preconditioner <= MTN_DIRECT; preconditioner++) {
        units_change_neither_answer_nor_iterations(state);
        bits_and_iterations_are_the_same_on_any_layout(state);
        penalty_rows_do_not_hide_the_others(state);
        no_load_or_no_free_unknown_takes_no_iteration(state);
        wild_first_guess_is_recovered_from(state);
        unsolvable_systems_end_promptly_with_their_cause(state);
        rounding_limit_is_told_from_an_impossible_tolerance(state);
        free_chain_is_solved_about_its_mean(state);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(units_change_neither_answer_nor_iterations),
        PARALLEL_TEST(bits_and_iterations_are_the_same_on_any_layout),
        PARALLEL_TEST(held_values_are_exact_however_stiff_their_rows),
        PARALLEL_TEST(each_constraint_starts_from_the_first_matrix),
        PARALLEL_TEST(penalty_rows_do_not_hide_the_others),
        PARALLEL_TEST(no_load_or_no_free_unknown_takes_no_iteration),
        PARALLEL_TEST(wild_first_guess_is_recovered_from),
        PARALLEL_TEST(unsolvable_systems_end_promptly_with_their_cause),
        PARALLEL_TEST(rounding_limit_is_told_from_an_impossible_tolerance),
        PARALLEL_TEST(solve_cut_short_reports_its_true_residual_and_can_go_on),
        PARALLEL_TEST(free_chain_is_solved_about_its_mean),
        PARALLEL_TEST(negative_tolerance_is_refused),
        PARALLEL_TEST(jacobi_and_factors_give_the_same_answers_and_outcomes),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
