/* The product, bit for bit against a serial sum in ascending column id, and what is refused. */
#include "matrix/matrix.h"
#include "shared_model.h"
#include <math.h>

/* From no entry to about 40 in a row, most of them near the diagonal. */
static int64_t ragged_columns(const model *self, int64_t id, int64_t *ids) {
    int64_t count = 0;
    for (int64_t other = id - 20; other <= id + 20; other++)
        if (other >= 0 && other < self->size - 1 && noise(id, other) < noise(id, id))
            ids[count++] = other;
    if (id % 17 == 0)
        ids[count++] = self->size - 1;
    return count;
}

static int64_t arrow_columns(const model *self, int64_t id, int64_t *ids) {
    if (id != 5)
        return chain_columns(self, id, ids);
    for (int64_t other = 0; other < self->size; other++)
        ids[other] = other;
    return self->size;
}

static double rough_value(const model *self, int64_t row, int64_t column) {
    (void)self;
    return ldexp(noise(row, column), (int)((row + column) % 20));
}

/* Some rows are all zero, and the others have zeros at any position. */
static double gappy_value(const model *self, int64_t row, int64_t column) {
    return row % 7 == 0 || noise(column, row) < 0 ? 0 : rough_value(self, row, column);
}

static double finite_x(int64_t unknown) {
    return noise(unknown, 1);
}

static double partly_infinite_x(int64_t unknown) {
    return unknown % 101 == 0 ? INFINITY : noise(unknown, 1);
}

static void check_one_product(mtn_context *ctx, model a, double x(int64_t unknown), bool singles) {
    model_build(ctx, &a);
    if (singles)
        mtn_packed_fill(mtn_matrix_packed(a.matrix), true);
    for (int64_t at = 0; at < a.owned; at++)
        a.xs[at] = x(model_unknown(&a, at));
    mtn_matrix_apply(a.matrix, a.x, a.b);
    assert_ok(ctx);
    int64_t *ids = mtn_alloc(ctx, a.size, sizeof *ids);
    for (int64_t at = 0; at < a.owned; at++) {
        const int64_t row = model_unknown(&a, at), c = a.components;
        const int64_t count = a.columns(&a, row / c, ids);
        double sum = 0;
        for (int64_t k = 0; k < count * c; k++)
            sum += a.value(&a, row, ids[k / c] * c + k % c) * x(ids[k / c] * c + k % c);
        if (!isnan(sum) || !isnan(a.bs[at]))
            assert_memory_equal(&a.bs[at], &sum, sizeof sum);
    }
    for (int64_t at = a.owned; at < a.size * a.components; at++)
        assert_true(a.xs[at] == x(model_unknown(&a, at)));
    mtn_matrix_destroy(a.matrix);
}

/* Blocks of 3 are read from the plain rows if multigrid has made singles of them. */
static void check_product(mtn_context *ctx, model a, double x(int64_t unknown)) {
    check_one_product(ctx, a, x, false);
    if (a.components == 3)
        check_one_product(ctx, a, x, true);
}

static model rough(int64_t size, int components) {
    return (model){
        .size = size, .components = components, .columns = ragged_columns, .value = rough_value};
}

static void product_adds_in_ascending_id_for_any_block_size(void **state) {
    for (int components = 1; components <= 5; components++)
        check_product(*state, rough(7000 / components / components, components), finite_x);
    check_product(*state, rough(1, 1), finite_x);
    check_product(*state, rough(0, 1), finite_x);
}

static void stored_zeros_change_no_sum(void **state) {
    for (int components = 1; components <= 3; components++) {
        model gappy = rough(1500, components);
        gappy.value = gappy_value;
        check_product(*state, gappy, finite_x);
    }
}

static void infinity_reaches_only_the_rows_that_use_it(void **state) {
    check_product(*state, rough(3000, 1), partly_infinite_x);
    check_product(*state, rough(500, 3), partly_infinite_x);
}

static void row_may_have_more_columns_than_16_bits_count(void **state) {
    model arrow = rough(70000, 1);
    arrow.columns = arrow_columns;
    check_product(*state, arrow, finite_x);
}

static void create_one_row(void **state, const int64_t offsets[2], const int64_t *columns) {
    const int64_t id = mtn_rank(*state);
    const mtn_matrix_desc desc = MTN_MATRIX(.offsets = offsets, .columns = columns);
    assert_null(mtn_matrix_create(mtn_layout_create(*state, 1, &id, 0, NULL), &desc));
}

static void malformed_rows_are_refused(void **state) {
    create_one_row(state, (int64_t[]){0, 1}, (int64_t[]){1});
    assert_refused(state, "column 1 of row 0 is not a slot");
    create_one_row(state, (int64_t[]){0, 2}, (int64_t[]){0, 0});
    assert_refused(state, "given twice");
    create_one_row(state, (int64_t[]){1, 0}, (int64_t[]){0});
    assert_refused(state, "offsets must rise");
}

static void unfit_vectors_are_refused(void **state) {
    model a = rough(10, 2);
    model_build(*state, &a);
    mtn_matrix_apply(a.matrix, a.x, a.x);
    assert_refused(state, "different fields");
    model_build(*state, &a);
    mtn_matrix_apply(a.matrix, a.x, mtn_field_create(a.layout, "thin", MTN_DOUBLE, 1));
    assert_refused(state, "\"thin\", must be MTN_DOUBLE with 2 components");
}

static void small_systems_are_solved_even_if_singular(void **state) {
    (void)state;
    double dominant[] = {4, 2, 0, 1, 4, 2, 0, 1, 4}, x[] = {6, 13, 16};
    double chain[] = {1, -1, 0, -1, 2, -1, 0, -1, 1}, y[] = {1, 0, -1};
    assert_int_equal(mtn_lu_factor(3, dominant, 1e-13), 0);
    assert_int_equal(mtn_lu_factor(3, chain, 1e-13), 1);
    mtn_lu_solve(3, dominant, x);
    mtn_lu_solve(3, chain, y);
    for (int i = 0; i < 3; i++)
        assert_true(fabs(x[i] - (i + 1)) < 1e-14 && y[i] == 2 - i);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(small_systems_are_solved_even_if_singular),
        PARALLEL_TEST(product_adds_in_ascending_id_for_any_block_size),
        PARALLEL_TEST(stored_zeros_change_no_sum),
        PARALLEL_TEST(infinity_reaches_only_the_rows_that_use_it),
        PARALLEL_TEST(row_may_have_more_columns_than_16_bits_count),
        PARALLEL_TEST(malformed_rows_are_refused),
        PARALLEL_TEST(unfit_vectors_are_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
