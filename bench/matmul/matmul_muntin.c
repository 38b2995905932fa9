/* Times SUMMA on square matrices. */
#include "matmul.h"
#include <muntin.h>

static void set_a(const mtn_dense_tile *tile, void *user) {
    (void)user;
    for (int64_t i = 0; i < tile->rows; i++)
        for (int64_t k = 0; k < tile->columns; k++)
            tile->values[i * tile->stride + k] =
                matmul_entry(tile->first_row + i, tile->first_column + k);
}

static void set_b(const mtn_dense_tile *tile, void *user) {
    (void)user;
    for (int64_t j = 0; j < tile->columns; j++)
        for (int64_t k = 0; k < tile->rows; k++)
            tile->values[k * tile->stride + j] =
                matmul_entry(tile->first_column + j, tile->first_row + k);
}

static void weigh(const mtn_dense_tile *tile, void *user) {
    (void)user;
    for (int64_t i = 0; i < tile->rows; i++)
        for (int64_t j = 0; j < tile->columns; j++)
            tile->values[i * tile->stride + j] *=
                matmul_weight(tile->first_row + i, tile->first_column + j);
}

static void multiply(void *user) {
    mtn_dense *const *matrices = user;
    mtn_dense_multiply(matrices[2], matrices[0], matrices[1], NULL);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t size = mtn_option_int(ctx, "size", 4096, "rows and columns");
    const mtn_dense_desc square = MTN_DENSE(.rows = size, .columns = size);
    mtn_dense *matrices[3];
    for (int k = 0; k < 3; k++)
        matrices[k] = mtn_dense_create(ctx, &square);
    mtn_dense_for_tiles(matrices[0], set_a, NULL);
    mtn_dense_for_tiles(matrices[1], set_b, NULL);
    if (mtn_agree(ctx)) {
        const double seconds = matmul_time(multiply, matrices);
        mtn_dense_for_tiles(matrices[2], weigh, NULL);
        bench_print("product", seconds, mtn_field_sum(mtn_dense_field(matrices[2])));
    }
    return mtn_finish(ctx);
}
