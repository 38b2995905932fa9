/* Conjugate gradients on loops, for problems whose discrete solutions are known in closed form. */
#include "krylov/solver.h"
#include "parallel.h"
#include <math.h>
#include <string.h>

typedef struct {
    mtn_grid *grid;
    mtn_field *x, *b, *sign;
    mtn_loop *loop;
    mtn_solver *solver;
} problem;

typedef double function(const double x[3], void *user);

/* in[1] times minus the Laplacian, on cells of width 1. */
static void laplacian(const mtn_box *box, void *user) {
    (void)user;
    const double *x = box->in[0];
    MTN_FOR_CELLS(box, c) {
        double sum = 0;
        for (int axis = 0; axis < 3 && box->cells[axis] > 1; axis++)
            sum += 2 * x[c] - x[c - box->stride[axis]] - x[c + box->stride[axis]];
        box->out[0][c] = box->in[1][c] * sum;
    }
}

static double constant(const double x[3], void *value) {
    (void)x;
    return *(const double *)value;
}

static problem make(void **state, mtn_grid_desc shape, mtn_location location, bool null_space) {
    problem made = {.grid = mtn_grid_create(*state, &shape)};
    const mtn_grid_field_desc solution = MTN_GRID_FIELD(.name = "x", .location = location);
    made.x = mtn_grid_field_create(made.grid, &solution);
    made.b = mtn_field_create(mtn_field_layout(made.x), "b", MTN_DOUBLE, 1);
    made.sign = mtn_grid_field_create(
        made.grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.location = location,
                                                        .boundary = shape.boundary == MTN_PERIODIC
                                                                        ? MTN_PERIODIC
                                                                        : MTN_EVEN));
    mtn_grid_fill(made.grid, made.sign, constant, &(double){1});
    made.loop = mtn_grid_loop(made.grid, laplacian, NULL);
    mtn_loop_reads(made.loop, made.x);
    mtn_loop_reads_pointwise(made.loop, made.sign);
    mtn_loop_writes(made.loop, made.b);
    made.solver =
        mtn_loop_solver(made.loop, &(mtn_solver_desc)MTN_SOLVER(.tolerance = 1e-12,
                                                                .constant_null_space = null_space));
    return made;
}

static void assert_solution(const problem *job, function *exact, void *user, double tolerance) {
    if (!mtn_solver_solve(job->solver, job->b, job->x))
        fail_msg("%s", mtn_solver_outcome(job->solver));
    mtn_field *expected = mtn_field_create(mtn_field_layout(job->x), "expected", MTN_DOUBLE, 1);
    mtn_grid_fill(job->grid, expected, exact, user);
    const double *found = mtn_field_data(job->x), *wanted = mtn_field_data(expected);
    const mtn_box *box = mtn_grid_owned(job->x);
    int64_t wrong = 0;
    MTN_FOR_CELLS(box, c)
        wrong += !(fabs(found[c] - wanted[c]) <= tolerance);
    assert_int_equal(wrong, 0);
}

static void assert_unsolved(const problem *job, const char *words) {
    assert_false(mtn_solver_solve(job->solver, job->b, job->x));
    assert_non_null(strstr(mtn_solver_outcome(job->solver), words));
    assert_int_equal(mtn_solver_iterations(job->solver), 0);
}

static double ramp(const double x[3], void *user) {
    (void)user;
    return 300 + 2 * x[0];
}

static void values_on_the_sides_drive_the_solution(void **state) {
    const mtn_boundary sides[6] = {{MTN_ODD, .value = 300}, {MTN_ODD, .value = 318}};
    const problem job = make(
        state, (mtn_grid_desc)MTN_GRID(.size = {9, 5, 4}, .boundary = MTN_EVEN, .sides = sides),
        MTN_CENTERS, false);
    assert_solution(&job, ramp, NULL, 1e-8);
}

static double arch(const double x[3], void *height) {
    return ramp(x, NULL) + *(const double *)height * x[0] * (5 - x[0]);
}

static void held_points_are_no_unknowns_and_coefficients_may_change(void **state) {
    const mtn_boundary sides[4] = {{MTN_FIXED, .value = 300}, {MTN_FIXED, .value = 310}};
    const problem job =
        make(state, (mtn_grid_desc)MTN_GRID(.size = {5, 3}, .boundary = MTN_EVEN, .sides = sides),
             MTN_X_FACES, false);
    mtn_grid_fill(job.grid, job.b, constant, &(double){2});
    assert_solution(&job, arch, &(double){1}, 1e-8);
    assert_true(mtn_field_min(job.x) == 300);
    mtn_grid_fill(job.grid, job.sign, constant, &(double){4});
    assert_solution(&job, arch, &(double){0.25}, 1e-8);
}

static double saddle(const double x[3], void *scale) {
    return *(const double *)scale * (x[0] * x[0] - x[1] * x[1]);
}

static void set_saddle(const mtn_box *box, void *scale) {
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = saddle((double[]){(double)i + 0.5, (double)j + 0.5, 0}, scale);
}

static void callbacks_give_values_of_any_size(void **state) {
    double scales[] = {1e-30, 1, 1e30};
    int64_t iterations[3];
    for (int k = 0; k < 3; k++) {
        const mtn_boundary side = {MTN_CALLBACK, .kernel = set_saddle, .user = &scales[k]};
        const mtn_boundary sides[] = {side, side, side, side};
        const problem job = make(state, (mtn_grid_desc)MTN_GRID(.size = {8, 7}, .sides = sides),
                                 MTN_CENTERS, false);
        assert_solution(&job, saddle, &scales[k], 1e-9 * scales[k]);
        iterations[k] = mtn_solver_iterations(job.solver);
        assert_in_range(iterations[k], iterations[0] - 2, iterations[0] + 2);
    }
}

static double wave(const double x[3], void *height) {
    return *(const double *)height * cos(2 * M_PI * x[0] / 7) * cos(2 * M_PI * x[1] / 5);
}

static void constant_null_space_gives_zero_mean(void **state) {
    double eigenvalue = 4 - 2 * cos(2 * M_PI / 7) - 2 * cos(2 * M_PI / 5);
    for (int periodic = 0; periodic < 2; periodic++) {
        const mtn_grid_desc shape =
            MTN_GRID(.size = {7, 5}, .boundary = periodic ? MTN_PERIODIC : MTN_EVEN);
        const problem job = make(state, shape, MTN_CENTERS, true);
        mtn_grid_fill(job.grid, job.b, wave, &eigenvalue);
        mtn_grid_fill(job.grid, job.x, ramp, NULL);
        assert_solution(&job, wave, &(double){1}, 1e-10);
    }
}

static void diagonal_is_found_across_periodic_seams(void **state) {
    for (int k = 0; k < 4; k++) {
        const mtn_grid_desc shape = MTN_GRID(.size = {7, 5, 2}, .boundary = MTN_PERIODIC,
                                             .halo = 1 + k / 2, .diagonals = k % 2);
        const problem job = make(state, shape, MTN_CENTERS, true);
        assert_true(mtn_solver_solve(job.solver, job.b, job.x));
        const mtn_box *box = mtn_grid_owned(job.x);
        int64_t wrong = 0;
        MTN_FOR_CELLS(box, c)
            wrong += job.solver->diagonal[c] != 6;
        assert_int_equal(wrong, 0);
    }
}

/* Two components that pull on each other, and on their neighbours along x. */
static void coupled(const mtn_box *box, void *user) {
    (void)user;
    const double *x = box->in[0];
    MTN_FOR_CELLS(box, c)
        for (int64_t at = 2 * c; at < 2 * c + 2; at++)
            box->out[0][at] = (at % 2 ? 5 : 4) * x[at] - x[at ^ 1] - x[at - 2] - x[at + 2];
}

static void components_are_solved_together(void **state) {
    const mtn_grid_desc ring = MTN_GRID(.size = {11, 2}, .boundary = MTN_PERIODIC);
    const mtn_grid_field_desc pair = MTN_GRID_FIELD(.components = 2);
    mtn_grid *grid = mtn_grid_create(*state, &ring);
    mtn_field *x = mtn_grid_field_create(grid, &pair), *b = mtn_grid_field_create(grid, &pair);
    mtn_grid_fill(grid, b, constant, &(double){5});
    mtn_loop *loop = mtn_grid_loop(grid, coupled, NULL);
    mtn_loop_reads(loop, x);
    mtn_loop_writes(loop, b);
    assert_true(mtn_solver_solve(mtn_loop_solver(loop, NULL), b, x));
    assert_true(fabs(mtn_field_min(x) - 3) < 1e-9 && fabs(mtn_field_max(x) - 4) < 1e-9);
}

static void problems_without_a_solution_say_why(void **state) {
    const mtn_grid_desc insulated = MTN_GRID(.size = {7, 5}, .boundary = MTN_EVEN);
    const problem heated = make(state, insulated, MTN_CENTERS, true);
    mtn_grid_fill(heated.grid, heated.b, wave, &(double){1});
    if (mtn_rank(*state) == 0)
        ((double *)mtn_field_data(heated.b))[mtn_grid_owned(heated.b)->slot] += 1e-8;
    assert_unsolved(&heated, "add up to zero");

    const problem held = make(state, (mtn_grid_desc)MTN_GRID(.size = {7, 5}), MTN_CORNERS, true);
    mtn_grid_fill(held.grid, held.b, constant, &(double){1});
    assert_unsolved(&held, "leave constant_null_space off");
    mtn_grid_fill(held.grid, held.sign, constant, &(double){-1});
    assert_unsolved(&held, "flip the signs");
}

static void loop_that_updates_is_refused(void **state) {
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {4}));
    mtn_loop *loop = mtn_grid_loop(grid, laplacian, NULL);
    mtn_loop_updates(loop, mtn_grid_field(grid, "x"));
    assert_null(mtn_loop_solver(loop, NULL));
    assert_refused(state, "must not update a field");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(values_on_the_sides_drive_the_solution),
        PARALLEL_TEST(held_points_are_no_unknowns_and_coefficients_may_change),
        PARALLEL_TEST(callbacks_give_values_of_any_size),
        PARALLEL_TEST(constant_null_space_gives_zero_mean),
        PARALLEL_TEST(diagonal_is_found_across_periodic_seams),
        PARALLEL_TEST(components_are_solved_together),
        PARALLEL_TEST(problems_without_a_solution_say_why),
        PARALLEL_TEST(loop_that_updates_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
