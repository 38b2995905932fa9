/* The sparse direct solve: when it serves, and that it finds chosen solutions with the same bits.
 */
#include "shared_model.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SIDE = 50 };

static int64_t plane_columns(const model *self, int64_t id, int64_t *ids) {
    const int64_t near[] = {id - SIDE, id % SIDE ? id - 1 : -1, id, (id + 1) % SIDE ? id + 1 : -1,
                            id + SIDE};
    int64_t count = 0;
    for (int k = 0; k < 5; k++)
        if (near[k] >= 0 && near[k] < self->size)
            ids[count++] = near[k];
    return count;
}

/* Laplace's operator, less the parameter. */
static double laplace(const model *self, int64_t row, int64_t column) {
    return row == column ? 4 - self->parameter : -1;
}

/* The same with the signs of its unknowns mixed, so that constants are no guide for multigrid. */
static double mixed_signs(const model *self, int64_t row, int64_t column) {
    return laplace(self, row, column) * copysign(1, noise(row, 1) * noise(column, 1));
}

static double insulated(const model *self, int64_t row, int64_t column) {
    int64_t ids[5];
    return row == column ? (double)plane_columns(self, row, ids) - 1 : -1;
}

/* Unsymmetric, and with no diagonal, so that every pivot needs an exchange of rows. */
static double hollow(const model *self, int64_t row, int64_t column) {
    (void)self;
    return row == column ? 0 : (row ^ 1) == column ? 3 : 0.2 * noise(row, column);
}

static double chosen(const model *a, int64_t at) {
    return noise(model_unknown(a, at), 3);
}

static void pose(void **state, model *a) {
    model_build(*state, a);
    for (int64_t at = 0; at < a->owned; at++)
        a->xs[at] = chosen(a, at);
    mtn_matrix_apply(a->matrix, a->x, a->b);
}

/* Returns the solution's digest. */
static uint64_t assert_finds_chosen(mtn_solver *solver, const model *a, bool but_for_constant) {
    mtn_field_fill(a->x, 0);
    if (!mtn_solver_solve(solver, a->b, a->x))
        fail_msg("%s", mtn_solver_outcome(solver));
    for (int64_t at = 0; at < a->owned; at++) {
        const double shift = but_for_constant ? a->xs[0] - chosen(a, 0) : 0;
        assert_true(fabs(a->xs[at] - shift - chosen(a, at)) < 1e-6);
    }
    return mtn_field_digest(1, &a->x);
}

static void each_system_gets_its_method_and_the_same_bits_on_any_layout_and_again(void **state) {
    const struct {
        int rows, components;
        double (*value)(const model *, int64_t, int64_t), parameter;
        mtn_solver_desc desc;
        const char *method;
        int fewest, most;
    } cases[] = {
        {10, 1, laplace, 0, {0}, "direct", 1, 1},
        {10, 1, laplace, 0, {.preconditioner = MTN_MULTIGRID_ONLY}, "algebraic multigrid", 5, 30},
        {50, 1, laplace, 0, {0}, "algebraic multigrid", 5, 30},
        {50, 1, laplace, 0, {.preconditioner = MTN_DIRECT}, "direct", 1, 1},
        {10, 1, insulated, 0, {.constant_null_space = true}, "direct", 1, 1},
        {10, 2, hollow, 0, {.unsymmetric = true}, "direct", 1, 1},
        {50, 1, laplace, 1, {.unsymmetric = true}, "direct", 31, 32},
        {50, 1, mixed_signs, 2, {.tolerance = 1e-13}, "direct", 31, 33},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        uint64_t digests[2];
        mtn_solver_desc desc = cases[k].desc;
        desc.struct_size = sizeof desc;
        for (int gathered = 0; gathered < 2; gathered++) {
            model a = {(int64_t)SIDE * cases[k].rows,
                       cases[k].components,
                       cases[k].value == mixed_signs ? chain_columns : plane_columns,
                       cases[k].value,
                       cases[k].parameter,
                       .gathered = gathered};
            pose(state, &a);
            mtn_solver *solver = mtn_solver_create(a.matrix, &desc);
            digests[gathered] = assert_finds_chosen(solver, &a, desc.constant_null_space);
            assert_string_equal(mtn_solver_method(solver), cases[k].method);
            assert_in_range(mtn_solver_iterations(solver), cases[k].fewest, cases[k].most);
            if (gathered)
                assert_int_equal(assert_finds_chosen(solver, &a, desc.constant_null_space),
                                 digests[gathered]);
            mtn_solver_destroy(solver);
        }
        assert_int_equal(digests[0], digests[1]);
    }
}

static void singular_and_indefinite_systems_keep_their_outcome(void **state) {
    for (int k = 0; k < 2; k++) {
        model a = {(int64_t)4 * SIDE, 1, plane_columns, k ? laplace : insulated, .parameter = 1};
        model_build(*state, &a);
        mtn_field_fill(a.b, 1);
        const mtn_solver_desc desc = MTN_SOLVER(.preconditioner = MTN_DIRECT);
        mtn_solver *solver = mtn_solver_create(a.matrix, &desc);
        assert_false(mtn_solver_solve(solver, a.b, a.x));
        assert_int_equal(mtn_solver_outcome_code(solver), MTN_SOLVE_NOT_DEFINITE);
        mtn_solver_destroy(solver);
    }
}

static void preconditioner_is_the_inverse_and_follows_its_matrix(void **state) {
    model a = {(int64_t)SIDE * SIDE, 1, plane_columns, laplace, .parameter = 0};
    pose(state, &a);
    const mtn_solver_desc desc = MTN_SOLVER(.preconditioner = MTN_DIRECT);
    mtn_operator *inverse = mtn_matrix_preconditioner(a.matrix, &desc);
    for (int factor = 1; factor <= 3; factor += 2) {
        mtn_matrix_scale(a.matrix, factor);
        mtn_operator_apply(inverse, a.b, a.x);
        for (int64_t at = 0; at < a.owned; at++)
            assert_true(fabs(factor * a.xs[at] - chosen(&a, at)) < 1e-11);
    }
    mtn_operator_destroy(inverse);
}

static void system_without_entries_is_refused(void **state) {
    model a = {SIDE, 1, plane_columns, laplace, .parameter = 0};
    model_build(*state, &a);
    const mtn_solver_desc desc = MTN_SOLVER(.preconditioner = MTN_DIRECT);
    assert_null(mtn_operator_solver(mtn_matrix_preconditioner(a.matrix, NULL), NULL, &desc));
    assert_refused(state, "MTN_DIRECT needs a matrix");
}

/* The address space is limited to what rank 0 has, and 100 MB. */
static void want_of_memory_is_an_error_on_every_rank(void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip_because("AddressSanitizer needs the address space");
#endif
    model a = {(int64_t)4 * SIDE, 1, plane_columns, laplace, .parameter = 0};
    pose(state, &a);
    mtn_solver *solver = mtn_solver_create(a.matrix, NULL);
    char pages[64] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(pages, sizeof pages, status));
    fclose(status);
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    const rlim_t bytes = strtoul(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + 100000000;
    if (mtn_rank(*state) == 0)
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, before.rlim_max});
    assert_false(mtn_solver_solve(solver, a.b, a.x));
    setrlimit(RLIMIT_AS, &before);
    assert_refused(state, "out of memory: factoring a matrix of 200 unknowns");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(each_system_gets_its_method_and_the_same_bits_on_any_layout_and_again),
        PARALLEL_TEST(singular_and_indefinite_systems_keep_their_outcome),
        PARALLEL_TEST(preconditioner_is_the_inverse_and_follows_its_matrix),
        PARALLEL_TEST(system_without_entries_is_refused),
        PARALLEL_TEST(want_of_memory_is_an_error_on_every_rank),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
