/* Fuzzes the readers of Matrix Market and .npy files. */
#include "fuzz.h"

static void read_matrix(mtn_context *ctx, const char *path) {
    mtn_dense_file *file = mtn_dense_file_open(ctx, path, false);
    const int64_t rows = mtn_dense_file_rows(file), columns = mtn_dense_file_columns(file);
    /* A short list of entries may rightly describe a huge matrix. */
    if (file && (double)rows * (double)columns < 1e4)
        mtn_dense_file_read(
            file,
            mtn_dense_create(ctx, &(mtn_dense_desc)MTN_DENSE(.rows = rows, .columns = columns)));
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_matrix);
}
