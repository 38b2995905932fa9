/* Takes a raster's rows from any thread, keeps count of them, and sends them to their file. */
#include <muntin/raster.h>

#include "fields/write.h"
#include "png.h"
#include "report/verify_digests.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

struct mtn_raster {
    mtn_context *ctx;
    char *name; /* of the dataset, or the picture's path */
    bool is_picture;
    mtn_type type;
    int64_t width, height, row_size;
    atomic_bool *put_here; /* by row */
    _Atomic uint64_t digest;
    mtn_h5 *file;
    mtn_spool *rows; /* NULL if there is no file */
};

static mtn_raster *create(mtn_context *ctx, const char *name, size_t entry_size, int64_t width,
                          int64_t height) {
    if (width < 1 || height < 1 || (double)width * (double)height > 0x1p59)
        mtn_fail(ctx, MTN_BAD_INPUT, "\"%s\" cannot be %lld x %lld: that is %s", name,
                 (long long)width, (long long)height,
                 width < 1 || height < 1 ? "empty" : "too large for any file");
    char *copy = mtn_format(ctx, "%s", name);
    mtn_raster *raster = mtn_alloc(ctx, 1, sizeof *raster);
    if (raster)
        *raster = (mtn_raster){.ctx = ctx,
                               .name = copy,
                               .width = width,
                               .height = height,
                               .row_size = width * (int64_t)entry_size};
    return raster;
}

/* Last, so that a size which the disk cannot take is refused before it costs memory. */
static mtn_raster *start_counting(mtn_raster *raster) {
    raster->put_here = mtn_alloc(raster->ctx, raster->height, sizeof *raster->put_here);
    return mtn_agree(raster->ctx) ? raster : NULL;
}

mtn_raster *mtn_raster_result(mtn_context *ctx, const char *name, mtn_type type, int64_t width,
                              int64_t height) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_options_close(ctx))
        return NULL;
    mtn_check_dataset_name(ctx, "raster", name ? name : "");
    if (!mtn_type_size(type))
        mtn_fail(ctx, MTN_FAILED, "mtn_raster_result: %d is not an mtn_type", (int)type);
    mtn_raster *raster = mtn_ok(ctx) ? create(ctx, name, mtn_type_size(type), width, height) : NULL;
    if (!raster)
        return NULL;
    raster->type = type;
    const char *path = mtn_output_path(ctx);
    mtn_file_region_begin(ctx, "write");
    raster->file = path ? mtn_h5_create(ctx, path) : NULL;
    mtn_staged *staged = mtn_h5_staged(raster->file);
    mtn_staged_reserve(staged, raster->row_size * height);
    const int64_t offset =
        mtn_h5_dataset(raster->file, "/", name, type, (mtn_h5_shape){2, {height, width}});
    raster->rows = mtn_spool_for_file(staged, (mtn_stretch){offset, raster->row_size * height});
    mtn_region_end(ctx);
    return start_counting(raster);
}

mtn_raster *mtn_raster_png(mtn_context *ctx, const char *path, int64_t width, int64_t height) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_options_close(ctx))
        return NULL;
    if (!mtn_check_file_name(ctx, __func__, path))
        return NULL;
    mtn_raster *raster = create(ctx, path, MTN_PIXEL_SIZE, width, height);
    if (!raster)
        return NULL;
    raster->is_picture = true;
    mtn_file_region_begin(ctx, "write");
    raster->rows = mtn_png_begin(ctx, path, width, height);
    mtn_region_end(ctx);
    return start_counting(raster);
}

static void refuse_row(const mtn_raster *raster, int64_t row, bool missing) {
    mtn_fail(raster->ctx, MTN_FAILED, "row %lld of \"%s\" was %s; put each row exactly once",
             (long long)row, raster->name, missing ? "never put" : "put twice");
}

static void check_finite(const mtn_raster *raster, int64_t first_row, int64_t rows,
                         const void *values) {
    const int64_t at = mtn_first_non_finite(raster->type, values, 0, rows * raster->width);
    const long long row = first_row + at / raster->width, column = at % raster->width;
    if (row < first_row + rows)
        mtn_fail(raster->ctx, MTN_FAILED, "\"%s\" is not finite at row %lld, column %lld",
                 raster->name, row, column);
}

void mtn_raster_put(mtn_raster *raster, int64_t first_row, int64_t rows, const void *values) {
    if (!raster || !mtn_ok(raster->ctx) || rows == 0)
        return;
    if (!values || first_row < 0 || rows < 0 || rows > raster->height - first_row) {
        mtn_fail(raster->ctx, MTN_FAILED,
                 "cannot put %lld rows%s from row %lld of \"%s\", which has %lld", (long long)rows,
                 values ? "" : " of NULL", (long long)first_row, raster->name,
                 (long long)raster->height);
        return;
    }
    for (int64_t row = first_row; row < first_row + rows; row++)
        if (atomic_exchange(&raster->put_here[row], true))
            refuse_row(raster, row, false);
    if (!raster->is_picture) {
        check_finite(raster, first_row, rows, values);
        raster->digest += mtn_hash_entries(raster->name, values, mtn_type_size(raster->type),
                                           first_row * raster->width, rows * raster->width);
    }
    mtn_spool_add(raster->rows, first_row * raster->row_size, values, rows * raster->row_size);
}

static void check_each_row_was_put_once(const mtn_raster *raster) {
    enum { BATCH = 1 << 13 };
    int times[BATCH];
    for (int64_t first = 0; first < raster->height && mtn_ok(raster->ctx); first += BATCH) {
        const int count = (int)mtn_min(BATCH, raster->height - first);
        for (int k = 0; k < count; k++)
            times[k] = raster->put_here[first + k];
        mtn_all_reduce(raster->ctx, times, count, MPI_INT, MPI_SUM);
        for (int k = 0; k < count; k++)
            if (times[k] != 1)
                refuse_row(raster, first + k, times[k] == 0);
    }
}

static void commit_result(mtn_raster *raster) {
    mtn_context *ctx = raster->ctx;
    mtn_spool_write(raster->rows);
    uint64_t digest = raster->digest;
    mtn_all_reduce(ctx, &digest, 1, MPI_UINT64_T, MPI_SUM);
    mtn_report_result(ctx, digest);
    mtn_digest_log_note(ctx, MTN_AUDIT_RESULT, raster->name, digest);
    if (mtn_h5_commit(raster->file, digest))
        mtn_note(ctx, "wrote %s", mtn_output_path(ctx));
}

void mtn_raster_close(mtn_raster *raster) {
    mtn_context *ctx = raster ? raster->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!raster || !mtn_ok(ctx))
        return;
    check_each_row_was_put_once(raster); /* waits for the slowest rank, which is no file's time */
    mtn_file_region_begin(ctx, "write");
    if (raster->is_picture)
        mtn_png_end(raster->rows, raster->width, raster->height);
    else
        commit_result(raster);
    mtn_region_end(ctx);
    mtn_free(ctx, raster->put_here);
    mtn_free(ctx, raster->name);
    mtn_free(ctx, raster);
}
