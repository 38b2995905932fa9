/* Writes dense matrices as a program's result, each rank straight from its own part. */
#include <muntin/files.h>

#include "audit.h"
#include "dense.h"
#include "h5_read.h"
#include "output.h"
#include <string.h>

enum { GATHERED = 3 << 16 }; /* values; more than a span has, and enough to start the disk */

struct mtn_dense_result {
    mtn_context *ctx;
    mtn_h5 *file;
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

mtn_dense_result *mtn_dense_result_open(int count, mtn_dense *const *matrices) {
    mtn_context *ctx = count > 0 && matrices[0] ? matrices[0]->layout.ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!ctx || !can_be_written(ctx, count, matrices))
        return NULL;
    mtn_dense_result *result =
        mtn_alloc(ctx, 1, sizeof *result + (size_t)count * sizeof *result->datasets);
    if (!result)
        return NULL;
    int64_t bytes = 0;
    for (int k = 0; k < count; k++)
        bytes += matrices[k]->layout.total * (int64_t)sizeof(double);

    mtn_file_region_begin(ctx, "write");
    const char *path = mtn_output_path(ctx);
    *result = (mtn_dense_result){ctx, path ? mtn_h5_create(ctx, path) : NULL, count};
    mtn_h5_reserve(result->file, bytes);
    for (int k = 0; k < count; k++) {
        result->datasets[k].matrix = matrices[k];
        result->datasets[k].offset = mtn_h5_dataset(result->file, "/", matrices[k]->field->name,
                                                    MTN_DOUBLE, shape_of(matrices[k]));
    }
    mtn_region_end(ctx);
    return mtn_agree(ctx) ? result : NULL;
}

static void check_finite(const mtn_dense *matrix) {
    const int64_t id = mtn_field_first_non_finite(matrix->field);
    if (id >= 0)
        mtn_fail(matrix->layout.ctx, MTN_FAILED, "%s%s is not finite", matrix->field->name,
                 mtn_h5_index_text(shape_of(matrix), id).text);
}

/* Spans that follow each other in the file are gathered, or a narrow matrix would cost a system
 * call a row. */
static void write_spans(mtn_h5 *file, int64_t offset, const mtn_dense *matrix, int64_t begin,
                        int64_t end) {
    mtn_context *ctx = matrix->layout.ctx;
    const int64_t size = sizeof(double);
    double *gathered = mtn_alloc(ctx, GATHERED, sizeof *gathered);
    int64_t first_id = 0, count = 0;
    for (int64_t k = begin; k < end && mtn_ok(ctx); k++) {
        const mtn_span span = mtn_layout_span(&matrix->layout, k);
        if (span.first_id != first_id + count || count + span.count > GATHERED) {
            mtn_h5_put(file, offset + first_id * size, gathered, count * size);
            first_id = span.first_id;
            count = 0;
        }
        memcpy(gathered + count, mtn_dense_values(matrix) + span.slot, (size_t)(span.count * size));
        count += span.count;
    }
    mtn_h5_put(file, offset + first_id * size, gathered, count * size);
    mtn_free(ctx, gathered);
}

static void write_own_part(mtn_h5 *file, int64_t offset, const mtn_dense *matrix) {
    const int64_t spans = mtn_layout_span_count(&matrix->layout);
    const int threads = mtn_layout_threads(&matrix->layout);
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int part = 0; part < threads; part++)
        write_spans(file, offset, matrix, mtn_block_start(spans, threads, part),
                    mtn_block_start(spans, threads, part + 1));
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
        write_own_part(result->file, result->datasets[k].offset, result->datasets[k].matrix);
    /* The digest is taken while the disk catches up. */
    mtn_field *first = result->datasets[0].matrix->field;
    const uint64_t digest = mtn_field_digest(1, &first);
    mtn_report_digest(ctx, digest);
    if (mtn_audit_of(ctx)->on)
        mtn_audit_note(ctx, MTN_AUDIT_RESULT, first->name, digest);
    if (mtn_h5_commit(result->file, digest))
        mtn_note(ctx, "wrote %s", mtn_output_path(ctx));
    mtn_region_end(ctx);
    mtn_free(ctx, result);
}
