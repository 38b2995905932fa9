/* Chooses, checks and loads the factors. */
#include "factors.h"

static void open_file(mtn_context *ctx, factor *source) {
    source->file = mtn_dense_file_open(ctx, source->path, source->transpose);
    source->rows = mtn_dense_file_rows(source->file);
    source->columns = mtn_dense_file_columns(source->file);
}

static void refuse_mismatch(mtn_context *ctx, const factor *a, const factor *b) {
    const char *with_a = a->transpose ? "without --transpose-a" : "with --transpose-a";
    const char *with_b = b->transpose ? "without --transpose-b" : "with --transpose-b";
    const bool by_a = a->rows == b->rows, by_b = a->columns == b->columns;
    const bool by_both = !by_a && !by_b && a->rows == b->columns;
    const char *between = by_both ? " and " : by_a && by_b ? ", or " : "";
    mtn_fail(ctx, MTN_BAD_INPUT,
             "A (%s%s) is %lld x %lld and B (%s%s) is %lld x %lld, but A needs as many columns as "
             "B has rows%s%s%s%s",
             a->path, a->transpose ? ", transposed" : "", (long long)a->rows, (long long)a->columns,
             b->path, b->transpose ? ", transposed" : "", (long long)b->rows, (long long)b->columns,
             by_a || by_b || by_both ? "; they would fit " : "", by_a || by_both ? with_a : "",
             between, by_b || by_both ? with_b : "");
}

void factors_choose(mtn_context *ctx, factor *a, factor *b) {
    const char *a_path = mtn_option_file(
        ctx, "a", NULL, "the left factor: Matrix Market, CSV, .npy or FILE.h5:/dataset");
    const char *b_path = mtn_option_file(ctx, "b", NULL, "the right factor");
    const bool transpose_a = mtn_option_flag(ctx, "transpose-a", "use the transpose of --a");
    const bool transpose_b = mtn_option_flag(ctx, "transpose-b", "use the transpose of --b");
    int64_t size[3] = {1024, 1024, 1024};
    mtn_option_sizes(ctx, "size", 3, size,
                     "without files, random factors: 2x3x4 is 2 x 3 times 3 x 4");
    const uint64_t seed = (uint64_t)mtn_option_int(ctx, "seed", 1, "for the random numbers");
    *a = (factor){a_path, transpose_a, size[0], size[1], seed, STREAM_A, NULL};
    *b = (factor){b_path, transpose_b, size[1], size[2], seed, STREAM_B, NULL};

    if (!a_path && !b_path) {
        if (transpose_a || transpose_b)
            mtn_fail(ctx, MTN_BAD_INPUT, "--transpose-%c is for files; give --a and --b with it",
                     transpose_a ? 'a' : 'b');
        return;
    }
    if (!a_path || !b_path)
        mtn_option_refuse(ctx, a_path ? "a" : "b", "it needs --%c too", a_path ? 'b' : 'a');
    if (mtn_option_given(ctx, "size"))
        mtn_option_refuse(ctx, "size", "give either this, or --a and --b");
    open_file(ctx, a);
    open_file(ctx, b);
    if (mtn_ok(ctx) && a->columns != b->rows)
        refuse_mismatch(ctx, a, b);
}

static void draw_tile(const mtn_dense_tile *tile, void *user) {
    const factor *source = user;
    for (int64_t i = 0; i < tile->rows; i++) {
        double *row = tile->values + i * tile->stride;
        const int64_t id = (tile->first_row + i) * source->columns + tile->first_column;
        mtn_random_uniform(source->seed, id, source->stream, tile->columns, row);
        for (int64_t j = 0; j < tile->columns; j++)
            row[j] = 2 * row[j] - 1;
    }
}

void factor_load(factor *source, mtn_dense *matrix) {
    if (source->path)
        mtn_dense_file_read(source->file, matrix);
    else
        mtn_dense_for_tiles(matrix, draw_tile, source);
}
