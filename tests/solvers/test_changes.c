/* Matrices whose values change, and matrices on a grid, against formulas. */
#include "matrix/matrix.h"
#include "shared_model.h"
#include <math.h>
#include <stdlib.h>

enum { LENGTH = 40, SIDE = 32 };

/* Whole numbers, so that sums are exact. The parameter is the factor off the diagonal blocks. */
static double whole(const model *self, int64_t row, int64_t column) {
    const double value = floor(8 * noise(row, column));
    return row / 2 == column / 2 ? value + 40 * (row == column) : self->parameter * value;
}

static model chain(void **state, double coupling) {
    model a = {LENGTH, 2, chain_columns, whole, .parameter = coupling};
    model_build(*state, &a);
    return a;
}

/* Checks a product against factor * whole + shift * I, with the given coupling. */
static void assert_is(const model *a, double coupling, double factor, double shift) {
    const model formula = {.parameter = coupling};
    for (int64_t at = 0; at < a->owned; at++)
        a->xs[at] = (double)model_unknown(a, at);
    mtn_matrix_apply(a->matrix, a->x, a->b);
    for (int64_t at = 0; at < a->owned; at++) {
        const int64_t row = model_unknown(a, at);
        double sum = shift * (double)row;
        for (int64_t column = 0; column < 2 * LENGTH; column++)
            if (llabs(column / 2 - row / 2) <= 1)
                sum += factor * whole(&formula, row, column) * (double)column;
        assert_true(a->bs[at] == sum);
    }
}

/* Adds the blocks off the diagonal: by id, all from the last rank, or else by slot. */
static void add_couplings(mtn_context *ctx, const model *a, bool by_id) {
    const model formula = {.parameter = 1};
    int64_t rows[2 * LENGTH], columns[2 * LENGTH], count = 0;
    double values[8 * LENGTH];
    const int64_t mine = by_id ? LENGTH * (mtn_rank(ctx) == mtn_ranks(ctx) - 1) : a->owned / 2;
    for (int64_t row = 0; row < mine; row++)
        for (int64_t column = 0; column < LENGTH; column++) {
            const int64_t i = mtn_layout_id(a->layout, row), j = mtn_layout_id(a->layout, column);
            if (llabs(i - j) != 1)
                continue;
            for (int k = 0; k < 4; k++)
                values[4 * count + k] = whole(&formula, 2 * i + k / 2, 2 * j + k % 2);
            rows[count] = by_id ? i : row;
            columns[count++] = by_id ? j : column;
        }
    (by_id ? mtn_matrix_add_by_id : mtn_matrix_add_by_slot)(a->matrix, count, rows, columns,
                                                            values);
}

static void changes_reach_the_product_and_keep_the_packed_pattern(void **state) {
    const model a = chain(state, 0);
    assert_is(&a, 0, 1, 0);
    add_couplings(*state, &a, true); /* entries that were zero when the matrix was packed */
    assert_is(&a, 1, 1, 0);
    a.matrix->packed->chunks[0].least_row = -7; /* a mark, which only prefetches would read */
    add_couplings(*state, &a, false);
    assert_is(&a, 2, 1, 0);
    mtn_matrix_scale(a.matrix, 3);
    mtn_matrix_add_diagonal(a.matrix, 5, NULL);
    assert_is(&a, 2, 3, 5);
    mtn_field_fill(a.b, 2);
    mtn_matrix_add_diagonal(a.matrix, -2, a.b);
    mtn_matrix_add(a.matrix, 1, a.matrix);
    assert_is(&a, 2, 6, 2);
    mtn_matrix_scale(a.matrix, NAN);
    mtn_matrix_zero(a.matrix);
    assert_is(&a, 0, 0, 0);
    assert_int_equal(a.matrix->packed->chunks[0].least_row, -7);
}

static void terms_by_id_give_the_same_bits_from_any_ranks(void **state) {
    const double terms[] = {1e16, 1, -1e16, 0.1, 3, -0.7};
    uint64_t digests[2];
    for (int spread = 0; spread < 2; spread++) {
        const model a = chain(state, 1);
        int64_t ids[6] = {0}, count = 0;
        double values[24] = {0};
        for (int k = 0; k < 6; k++)
            if (mtn_rank(*state) == spread * k % mtn_ranks(*state))
                values[4 * count++] = terms[spread ? 5 - k : k];
        mtn_matrix_add_by_id(a.matrix, count, ids, ids, values);
        mtn_field_fill(a.x, 1);
        mtn_matrix_apply(a.matrix, a.x, a.b);
        digests[spread] = mtn_field_digest(1, &a.b);
    }
    assert_int_equal(digests[0], digests[1]);
}

static void entries_outside_the_pattern_are_refused(void **state) {
    const double block[4] = {1};
    mtn_matrix_add_by_id(chain(state, 1).matrix, 1, (int64_t[]){0}, (int64_t[]){5}, block);
    assert_refused(state, "the row of id 0 has no entry for id 5");
    mtn_matrix_add_by_id(chain(state, 1).matrix, 1, (int64_t[]){LENGTH}, (int64_t[]){0}, block);
    assert_refused(state, "40");
    mtn_matrix_add_by_slot(chain(state, 1).matrix, 1, (int64_t[]){LENGTH}, (int64_t[]){0}, block);
    assert_refused(state, "not an owned slot");
    mtn_matrix *one = chain(state, 1).matrix;
    mtn_matrix_add(one, 1, chain(state, 1).matrix);
    assert_refused(state, "same layout");
}

/* The five-point stencil, periodic along x, and without the points beyond y's sides unless asked.
 */
static mtn_matrix *laplacian(mtn_context *ctx, mtn_field *u, bool beyond) {
    const mtn_box *box = mtn_grid_owned(u);
    const int64_t owned = mtn_layout_owned(mtn_field_layout(u));
    int64_t *offsets = mtn_alloc(ctx, owned + 1, sizeof *offsets), row = 0, count = 0;
    int64_t *columns = mtn_alloc(ctx, 5 * owned, sizeof *columns);
    double *values = mtn_alloc(ctx, 5 * owned, sizeof *values);
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t steps[] = {0, -1, 1, -box->stride[1], box->stride[1]};
        for (int n = 0; n < 5; n++)
            if (beyond || n < 3 || j != (n == 3 ? 0 : SIDE - 1)) {
                columns[count] = c + steps[n];
                values[count++] = n ? -1 : 4;
            }
        offsets[++row] = count;
    }
    const mtn_matrix_desc desc =
        MTN_MATRIX(.offsets = offsets, .columns = columns, .values = values);
    return mtn_matrix_create(mtn_field_layout(u), &desc);
}

static mtn_field *strip(void **state) {
    const mtn_boundary sides[] = {{.kind = MTN_PERIODIC}, {.kind = MTN_PERIODIC}, {0}, {0}};
    const mtn_grid_desc desc = MTN_GRID(.size = {SIDE, SIDE}, .sides = sides);
    return mtn_grid_field(mtn_grid_create(*state, &desc), "u");
}

/* The load is an eigenvector of the stencil. */
static void assert_divides_mode(mtn_solver *solver, mtn_field *u, mtn_field *b, double factor,
                                double shift) {
    const double along = 2 * M_PI / SIDE, across = M_PI / (SIDE + 1);
    double *load = mtn_field_edit(b);
    MTN_FOR_CELLS_AT(mtn_grid_owned(u), c, i, j, k)
        load[c] = sin(along * (double)i + 1) * sin(across * (double)(j + 1));
    if (!mtn_solver_solve(solver, b, u))
        fail_msg("%s", mtn_solver_outcome(solver));
    assert_in_range(mtn_solver_iterations(solver), 2, 16); /* multigrid's count, as Jacobi's is 1 */
    mtn_field_axpby(b, factor * (4 - 2 * cos(along) - 2 * cos(across)) + shift, u, -1);
    assert_true(mtn_field_norm(b, MTN_NORM_MAX) < 1e-8);
}

static void multigrid_on_a_grid_follows_a_changing_matrix(void **state) {
    mtn_field *u = strip(state), *b = mtn_field_create(mtn_field_layout(u), "b", MTN_DOUBLE, 1);
    mtn_matrix *matrix = laplacian(*state, u, false), *other = laplacian(*state, u, false);
    const mtn_solver_desc desc = MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY);
    mtn_solver *solver = mtn_solver_create(matrix, &desc);
    assert_divides_mode(solver, u, b, 1, 0);

    /* With the first row of points held at SIDE, the rest fall evenly to the zero beyond. */
    mtn_field *fixed = mtn_field_create(mtn_field_layout(u), "fixed", MTN_BYTE, 1);
    uint8_t *flags = mtn_field_edit(fixed);
    MTN_FOR_CELLS_AT(mtn_grid_owned(u), c, i, j, k)
        flags[c] = j == 0;
    mtn_field_fill(u, SIDE);
    mtn_field_fill(b, 0);
    mtn_matrix_constrain(other, fixed, u, b);
    assert_true(mtn_solver_solve(mtn_solver_create(other, NULL), b, u));
    const double *values = mtn_field_view(u);
    MTN_FOR_CELLS_AT(mtn_grid_owned(u), c, i, j, k)
        assert_true(fabs(values[c] - (double)(SIDE - j)) < 1e-7);

    mtn_matrix_add(matrix, 999, other);
    mtn_matrix_add_diagonal(matrix, 2, NULL);
    assert_divides_mode(solver, u, b, 1000, 2);
    mtn_solver_destroy(solver);
    mtn_matrix_destroy(matrix);
    assert_ok(*state);
    assert_null(laplacian(*state, u, true));
    assert_refused(state, "beyond a side");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(changes_reach_the_product_and_keep_the_packed_pattern),
        PARALLEL_TEST(terms_by_id_give_the_same_bits_from_any_ranks),
        PARALLEL_TEST(entries_outside_the_pattern_are_refused),
        PARALLEL_TEST(multigrid_on_a_grid_follows_a_changing_matrix),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
