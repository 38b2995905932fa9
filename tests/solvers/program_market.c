/* Writes A.mtx and b.mtx for a chain of 2 x 2 blocks whose ids are dealt out in reverse. */
#include <muntin.h>

/* Entry (r, c) of the matrix, counted from 0; some are zero. */
static double value(int64_t row, int64_t column) {
    return (double)(row % 5) / (double)(column + 3);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t size = mtn_option_int(ctx, "size", 5, "ids");
    const int64_t ranks = mtn_ranks(ctx), rows = (size + ranks - 1 - mtn_rank(ctx)) / ranks;
    int64_t *ids = mtn_alloc(ctx, 2 * rows, sizeof *ids);
    int64_t *offsets = mtn_alloc(ctx, rows + 1, sizeof *offsets);
    int64_t *columns = mtn_alloc(ctx, 2 * rows, sizeof *columns), ghosts = 0, entry = 0;
    double *values = mtn_alloc(ctx, 8 * rows, sizeof *values);
    for (int64_t row = 0; row < rows && mtn_ok(ctx); row++) {
        const int64_t id = ids[row] = size - 1 - mtn_rank(ctx) - row * ranks;
        for (int64_t other = id; other >= 0 && other >= id - 1; other--, entry++) {
            columns[entry] = other == id || ranks == 1 ? row + id - other : rows + ghosts++;
            ids[columns[entry]] = other;
            for (int k = 0; k < 4; k++)
                values[4 * entry + k] = value(2 * id + k / 2, 2 * other + k % 2);
        }
        offsets[row + 1] = entry;
    }
    mtn_layout *layout = mtn_layout_create(ctx, rows, ids, ghosts, ids ? ids + rows : NULL);
    const mtn_matrix_desc desc =
        MTN_MATRIX(.components = 2, .offsets = offsets, .columns = columns, .values = values);
    mtn_matrix_write("A.mtx", mtn_matrix_create(layout, &desc));
    mtn_field *b = mtn_field_create(layout, "b", MTN_DOUBLE, 2);
    double *bs = mtn_field_data(b);
    for (int64_t at = 0; ids && bs && at < 2 * rows; at++)
        bs[at] = -1e-300 * value(2 * ids[at / 2] + at % 2, 4);
    mtn_field_write_column("b.mtx", b);
    return mtn_finish(ctx);
}
