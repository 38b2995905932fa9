/* Writes dense matrices as a program's result, in HDF5 or in NumPy's format. */
#include <muntin/files.h>

#include "dense.h"
#include "fields/write.h"
#include "hdf5/read.h"
#include "report/verify_digests.h"
#include "scattered.h"
#include <stdio.h>
#include <string.h>

struct mtn_dense_result {
    mtn_context *ctx;
    mtn_h5 *h5;       /* NULL for .npy */
    mtn_staged *file; /* NULL if nothing is written */
    int count;
    struct {
        const mtn_dense *matrix;
        int64_t offset;
    } datasets[];
};

static mtn_h5_shape shape_of(const mtn_dense *matrix) {
    return (mtn_h5_shape){
        2, {mtn_dense_axis(matrix, MTN_ROWS)->size, mtn_dense_axis(matrix, MTN_COLUMNS)->size}};
}

static bool can_be_written(mtn_context *ctx, int count, mtn_dense *const *matrices) {
    for (int k = 0; k < count; k++) {
        if (!matrices[k]) {
            mtn_fail(ctx, MTN_FAILED, "cannot write a NULL matrix");
            return false;
        }
        const char *name = matrices[k]->field->name;
        mtn_check_dataset_name(ctx, "matrix", name);
        for (int j = 0; j < k; j++)
            if (strcmp(matrices[j]->field->name, name) == 0)
                mtn_fail(ctx, MTN_FAILED, "cannot write two matrices named \"%s\"", name);
    }
    return mtn_ok(ctx);
}

static int64_t bytes_of(const mtn_dense *matrix) {
    return matrix->layout.total * (int64_t)sizeof(double);
}

/* Version 1.0 of the format: a magic word, the length of the rest, and a padded Python literal. */
static void begin_npy(mtn_dense_result *result, const char *path) {
    enum { LEAD = 10, HEADER = 128 };
    mtn_context *ctx = result->ctx;
    const mtn_dense *matrix = result->datasets[0].matrix;
    if (result->count > 1)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s can hold one matrix, not %d; use .h5 to have them all",
                 path, result->count);
    char header[HEADER + 1] = "\x93NUMPY\x01", literal[HEADER];
    header[LEAD - 2] = HEADER - LEAD;
    snprintf(literal, sizeof literal,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%lld, %lld), }",
             __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<',
             (long long)shape_of(matrix).size[0], (long long)shape_of(matrix).size[1]);
    snprintf(header + LEAD, sizeof header - LEAD, "%-*.*s\n", HEADER - LEAD - 1, HEADER - LEAD - 1,
             literal);
    result->file = mtn_stage(ctx, path);
    mtn_staged_reserve(result->file, HEADER + bytes_of(matrix));
    mtn_staged_append(result->file, header, ctx->rank == 0 ? HEADER : 0);
    result->datasets[0].offset = HEADER;
}

static void begin_h5(mtn_dense_result *result, const char *path) {
    result->h5 = mtn_h5_create(result->ctx, path);
    result->file = mtn_h5_staged(result->h5);
    int64_t bytes = 0;
    for (int k = 0; k < result->count; k++)
        bytes += bytes_of(result->datasets[k].matrix);
    mtn_staged_reserve(result->file, bytes);
    for (int k = 0; k < result->count; k++) {
        const mtn_dense *matrix = result->datasets[k].matrix;
        result->datasets[k].offset =
            mtn_h5_dataset(result->h5, "/", matrix->field->name, MTN_DOUBLE, shape_of(matrix));
    }
}

mtn_dense_result *mtn_dense_result_open(int count, mtn_dense *const *matrices) {
    mtn_context *ctx = count > 0 && matrices[0] ? matrices[0]->layout.ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!ctx || !can_be_written(ctx, count, matrices))
        return NULL;
    mtn_dense_result *result =
        mtn_alloc(ctx, 1, sizeof *result + (size_t)count * sizeof *result->datasets);
    if (!result)
        return NULL;
    *result = (mtn_dense_result){.ctx = ctx, .count = count};
    for (int k = 0; k < count; k++)
        result->datasets[k].matrix = matrices[k];
    mtn_file_region_begin(ctx, "write");
    const char *path = mtn_output_path(ctx);
    if (path)
        (mtn_has_suffix(path, ".npy") ? begin_npy : begin_h5)(result, path);
    mtn_region_end(ctx);
    return mtn_agree(ctx) ? result : NULL;
}

static void check_finite(const mtn_dense *matrix) {
    const int64_t id = mtn_field_first_non_finite(matrix->field);
    if (id >= 0)
        mtn_fail(matrix->layout.ctx, MTN_FAILED, "%s%s is not finite", matrix->field->name,
                 mtn_h5_index_text(shape_of(matrix), id).text);
}

static mtn_stretch span_in_file(const void *subject, int64_t index) {
    const mtn_span span = mtn_layout_span(&((const mtn_dense *)subject)->layout, index);
    const int64_t size = sizeof(double);
    return (mtn_stretch){span.first_id * size, span.count * size};
}

static void read_span(const void *subject, int64_t index, mtn_stretch part, void *into) {
    const mtn_dense *matrix = subject;
    const double *values = mtn_dense_values(matrix) + mtn_layout_span(&matrix->layout, index).slot;
    memcpy(into, (const char *)values + part.at, (size_t)part.size);
}

static void write_matrix(mtn_staged *file, int64_t offset, const mtn_dense *matrix) {
    const mtn_scattered spans = {mtn_layout_span_count(&matrix->layout), span_in_file, read_span,
                                 matrix};
    mtn_scattered_write(file, (mtn_stretch){offset, bytes_of(matrix)}, spans);
}

void mtn_dense_result_write(mtn_dense_result *result) {
    mtn_context *ctx = result ? result->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!result || !mtn_ok(ctx))
        return;
    mtn_file_region_begin(ctx, "write");
    for (int k = 0; k < result->count; k++)
        check_finite(result->datasets[k].matrix);
    for (int k = 0; k < result->count && result->file; k++)
        write_matrix(result->file, result->datasets[k].offset, result->datasets[k].matrix);
    /* The digest is taken while the disk catches up. */
    mtn_field *first = result->datasets[0].matrix->field;
    const uint64_t digest = mtn_field_digest(1, &first);
    mtn_report_digest(ctx, digest);
    mtn_digest_log_note(ctx, MTN_AUDIT_RESULT, first->name, digest);
    if (result->h5 ? mtn_h5_commit(result->h5, digest) : mtn_staged_commit(result->file))
        mtn_note(ctx, "wrote %s", mtn_output_path(ctx));
    mtn_region_end(ctx);
    mtn_free(ctx, result);
}
