/* Dense matrices and their products, against plain loops and against one rank working alone. */
#include "parallel.h"

#include "panel.h"
#include <cblas.h>
#include <math.h>
#include <string.h>

typedef struct {
    int64_t m, k, n;
} shape;

static const shape shapes[] = {{1, 1, 1},   {2, 3, 1},    {37, 41, 43},   {1, 601, 1},
                               {311, 1, 5}, {3, 1031, 2}, {131, 523, 257}};
enum { SHAPES = sizeof shapes / sizeof *shapes };

/* The numbers behind a matrix, which may be stored as their transpose. */
typedef struct {
    uint64_t seed;
    bool transposed;
} source;

static double entry(source from, int64_t row, int64_t column) {
    uint64_t key = from.seed + 7919 * (uint64_t)(from.transposed ? column : row) +
                   104729 * (uint64_t)(from.transposed ? row : column);
    return random_unit(&key) - 0.5;
}

static void set_entries(const mtn_dense_tile *tile, void *user) {
    for (int64_t i = 0; i < tile->rows; i++)
        for (int64_t j = 0; j < tile->columns; j++)
            tile->values[i * tile->stride + j] =
                entry(*(source *)user, tile->first_row + i, tile->first_column + j);
}

static mtn_dense *filled(mtn_context *ctx, mtn_dense_desc desc, int64_t rows, int64_t columns,
                         source from) {
    desc.rows = from.transposed ? columns : rows;
    desc.columns = from.transposed ? rows : columns;
    mtn_dense *matrix = mtn_dense_create(ctx, &desc);
    mtn_dense_for_tiles(matrix, set_entries, &from);
    return matrix;
}

/* Any process grid, and a block that needs no rounding along an axis of up to `size`. */
static mtn_dense_desc random_dealing(mtn_context *ctx, uint64_t *seed, int64_t size) {
    int down = 1 + (int)random_below(seed, ctx->ranks);
    while (ctx->ranks % down)
        down--;
    const int64_t block = random_below(seed, 4) * mtn_dense_tile_side(MTN_COLUMNS, size);
    return (mtn_dense_desc)MTN_DENSE(.block = block, .process_grid = {down, ctx->ranks / down});
}

static uint64_t digest_of(const mtn_dense *matrix) {
    mtn_field *field = mtn_dense_field(matrix);
    return mtn_field_digest(1, &field);
}

/* C starts full of other numbers, which the product must replace. */
static mtn_dense *product_of(mtn_context *ctx, shape size, const mtn_dense_desc dealing[3],
                             const mtn_product_desc *how) {
    mtn_dense *a = filled(ctx, dealing[0], size.m, size.k, (source){1, how->transpose_a});
    mtn_dense *b = filled(ctx, dealing[1], size.k, size.n, (source){2, how->transpose_b});
    mtn_dense *c = filled(ctx, dealing[2], size.m, size.n, (source){3, false});
    mtn_dense_multiply(c, a, b, how);
    mtn_dense_destroy(a);
    mtn_dense_destroy(b);
    assert_ok(ctx);
    return c;
}

static const mtn_dense_desc by_default[3] = {MTN_DENSE(), MTN_DENSE(), MTN_DENSE()};
static const mtn_product_desc plainly = MTN_PRODUCT();

static void ids_owners_and_slots_agree(void **state) {
    static const int64_t sizes[][2] = {{1, 1}, {37, 43}, {5, 256}, {2, 20011}};
    mtn_context *ctx = *state;
    uint64_t seed = 1;
    for (int k = 0; k < 8; k++) {
        const int64_t rows = sizes[k / 2][0], columns = sizes[k / 2][1];
        mtn_dense_desc desc = random_dealing(ctx, &seed, mtn_max(rows, columns));
        desc.block = k == 7 ? 9216 : desc.block; /* more than a span */
        mtn_dense *matrix = filled(ctx, desc, rows, columns, (source){4, false});
        const mtn_layout *layout = &matrix->layout;
        int64_t seen = 0;
        for (int64_t s = 0; s < mtn_layout_span_count(layout); s++) {
            const mtn_span span = mtn_layout_span(layout, s);
            for (int64_t at = 0; at < span.count; at++, seen++) {
                const int64_t id = mtn_span_id(span, at), i = id / columns, j = id % columns;
                assert_int_equal(mtn_layout_id(layout, span.slot + at), id);
                assert_int_equal(mtn_dense_owner(matrix, i, j), ctx->rank);
                assert_int_equal(mtn_dense_slot(matrix, i, j), span.slot + at);
                assert_true(mtn_dense_values(matrix)[span.slot + at] ==
                            entry((source){4, false}, i, j));
            }
        }
        assert_int_equal(mtn_all_sum(ctx, seen), rows * columns);
        if (mtn_dense_owner(matrix, rows - 1, columns / 2) == ctx->rank)
            mtn_dense_values(matrix)[mtn_dense_slot(matrix, rows - 1, columns / 2)] = NAN;
        assert_int_equal(mtn_field_first_non_finite(matrix->field),
                         (rows - 1) * columns + columns / 2);
        mtn_field_update_ghosts(matrix->field);
        mtn_dense_destroy(matrix);
    }
}

static void products_match_the_plain_triple_loop(void **state) {
    uint64_t seed = 2;
    for (int s = 0; s < SHAPES; s++) {
        const shape size = shapes[s];
        mtn_dense *c = product_of(*state, size, by_default, &plainly);
        for (int64_t slot = 0; slot < c->layout.slots;
             slot += 1 + random_below(&seed, size.m / 9 + 1)) {
            const int64_t id = mtn_layout_id(&c->layout, slot);
            long double sum = 0;
            for (int64_t k = 0; id >= 0 && k < size.k; k++)
                sum += (long double)entry((source){1, false}, id / size.n, k) *
                       entry((source){2, false}, k, id % size.n);
            assert_true(fabsl(mtn_dense_values(c)[slot] - sum) <= 1e-16 * (double)size.k);
        }
        mtn_dense_destroy(c);
    }
}

static void no_algorithm_block_grid_or_transpose_changes_a_bit(void **state) {
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, ctx->rank);
    alone->threads = 1;
    uint64_t seed = 3;
    for (int s = 0; s < SHAPES; s++) {
        const shape size = shapes[s];
        mtn_dense *c = product_of(alone, size, by_default, &plainly);
        const uint64_t expected = digest_of(c);
        mtn_dense_destroy(c);
        for (int trial = 0; trial < 6; trial++) {
            const bool mixed = trial >= 3;
            mtn_dense_desc dealing[3];
            for (int k = 0; k < 3; k++)
                dealing[k] =
                    k && !mixed ? dealing[0] : random_dealing(ctx, &seed, mtn_max(size.m, size.k));
            for (int k = 0; k < 3 && !mixed; k++)
                dealing[k].block = 0;
            mtn_product_desc how = MTN_PRODUCT(.algorithm = trial % 3);
            how.transpose_a = mixed && random_below(&seed, 2);
            how.transpose_b = mixed && random_below(&seed, 2);
            how.groups = mixed ? dealing[0].process_grid[0] : 0;
            c = product_of(ctx, size, dealing, &how);
            assert_int_equal(digest_of(c), expected);
            mtn_dense_destroy(c);
        }
    }
    mtn_team_destroy(alone);
}

/* What same bits rests on: each layout gives BLAS the same tiles, but at other addresses. */
static void blas_ignores_stride_and_alignment(void **state) {
    static const shape calls[] = {
        {1, 256, 1}, {1, 7, 64}, {64, 256, 1}, {13, 41, 11}, {128, 256, 131}};
    const int threads = openblas_get_num_threads();
    openblas_set_num_threads(1);
    for (int s = 0; s < 5; s++) {
        const int m = (int)calls[s].m, k = (int)calls[s].k, n = (int)calls[s].n;
        double *first = mtn_alloc(*state, (int64_t)m * n, sizeof(double));
        for (int pad = 0; pad < 9; pad++) {
            mtn_dense_tile t[3] = {
                {.rows = m, .columns = k}, {.rows = k, .columns = n}, {.rows = m, .columns = n}};
            for (int x = 0; x < 3; x++) {
                t[x].stride = t[x].columns + pad;
                t[x].values = (double *)mtn_alloc(*state, t[x].rows * t[x].stride, 8) + pad;
                set_entries(&t[x], &(source){(uint64_t)x, false});
            }
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, t[0].values, k + pad,
                        t[1].values, n + pad, 1, t[2].values, n + pad);
            for (int64_t i = 0; i < m; i++) {
                if (pad == 0)
                    memcpy(first + i * n, t[2].values + i * n, (size_t)n * sizeof(double));
                assert_memory_equal(first + i * n, t[2].values + i * t[2].stride,
                                    (size_t)n * sizeof(double));
            }
        }
    }
    openblas_set_num_threads(threads);
}

static void vector_products_have_the_bits_of_one_serial_sum(void **state) {
    static const int64_t sizes[][2] = {{1, 1}, {37, 43}, {4099, 3}, {9, 1100}};
    uint64_t seed = 4;
    for (int trial = 0; trial < 8; trial++) {
        const int64_t rows = sizes[trial / 2][0], columns = sizes[trial / 2][1];
        const mtn_dense_desc desc = random_dealing(*state, &seed, mtn_max(rows, columns));
        mtn_dense *matrix = filled(*state, desc, rows, columns, (source){5, trial % 2});
        double *x = mtn_alloc(*state, columns + rows, sizeof *x), *y = x + columns;
        for (int64_t j = 0; j < columns; j++)
            x[j] = random_unit(&seed);
        mtn_dense_apply(matrix, trial % 2, x, y);
        for (int64_t i = 0; i < rows; i++) {
            mtn_tally sum = MTN_TALLY(MTN_SUM);
            for (int64_t j = 0; j < columns; j++)
                mtn_tally_add_products(&sum, 1, &(double){entry((source){5, false}, i, j)}, &x[j]);
            assert_true(y[i] == mtn_tally_value(&sum));
        }
        mtn_dense_destroy(matrix);
    }
}

static void summa_needs_less_memory_on_more_ranks_and_scatter_all_of_b(void **state) {
    enum { SIDE = 4096 };
    mtn_context *ctx = *state;
    const mtn_dense_desc c = MTN_DENSE(.rows = SIDE, .columns = SIDE);
    const mtn_product_desc scatter = MTN_PRODUCT(.algorithm = MTN_DENSE_SCATTER);
    const double one = 8.0 * SIDE * SIDE, share = 3 * one * ceil(8.0 / ctx->ranks) / 8;
    const double bytes = (double)mtn_dense_check_memory(ctx, &c, SIDE, NULL);
    assert_true(bytes >= 3 * one / ctx->ranks && bytes <= share + one / 8);
    assert_true((double)mtn_dense_check_memory(ctx, &c, SIDE, &scatter) >
                3 * one / ctx->ranks + one);
}

static void wrong_shapes_and_sizes_are_refused(void **state) {
    const source any = {1, false};
    mtn_dense *a = filled(*state, by_default[0], 3, 4, any);
    mtn_dense_multiply(filled(*state, by_default[0], 3, 4, any), a, a, NULL);
    assert_refused(state, "which is 3 x 4, by matrix, which is 3 x 4");
    a = filled(*state, by_default[0], 3, 3, any);
    mtn_dense_multiply(filled(*state, by_default[0], 3, 4, any), a, a, NULL);
    assert_refused(state, "the product is 3 x 3, but matrix is 3 x 4");
    a = filled(*state, by_default[0], 3, 3, any);
    mtn_dense_multiply(a, a, a, NULL);
    assert_refused(state, "a C that is not A or B");
    assert_null(filled(*state, by_default[0], 0, 3, any));
    assert_refused(state, "not 0 x 3");
    assert_null(filled(*state, (mtn_dense_desc)MTN_DENSE(.process_grid = {5, 11}), 3, 3, any));
    assert_refused(state, "5x11 does not fit");
    const mtn_dense_desc huge = MTN_DENSE(.rows = 2000000000, .columns = 2000000000);
    assert_int_equal(mtn_dense_check_memory(*state, &huge, 2000000000, NULL), 0);
    assert_refused(state, "out of memory: the product of 2000000000 x");
    assert_null(mtn_dense_create(*state, &huge));
    assert_refused(state, "out of memory");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(ids_owners_and_slots_agree),
        PARALLEL_TEST(products_match_the_plain_triple_loop),
        PARALLEL_TEST(no_algorithm_block_grid_or_transpose_changes_a_bit),
        PARALLEL_TEST(blas_ignores_stride_and_alignment),
        PARALLEL_TEST(vector_products_have_the_bits_of_one_serial_sum),
        PARALLEL_TEST(summa_needs_less_memory_on_more_ranks_and_scatter_all_of_b),
        PARALLEL_TEST(wrong_shapes_and_sizes_are_refused)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
