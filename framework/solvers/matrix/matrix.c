/* Makes, checks and applies square matrices on a layout. */
#include "matrix.h"
#include <inttypes.h>
#include <string.h>

enum { ROW_GRAIN = 2048 };

bool mtn_matrix_usable(const mtn_matrix *matrix, const char *call) {
    if (!matrix || !mtn_ok(matrix->ctx))
        return false;
    if (matrix->generation != matrix->layout->generation)
        mtn_fail(matrix->ctx, MTN_FAILED,
                 "%s: the matrix was made before its layout moved; make it again", call);
    return mtn_ok(matrix->ctx);
}

bool mtn_components_valid(mtn_context *ctx, int components, const char *call) {
    if (components < 1)
        mtn_fail(ctx, MTN_FAILED, "%s: a block cannot have %d components", call, components);
    return mtn_ok(ctx);
}

bool mtn_vector_fits(const mtn_layout *layout, mtn_entry entry, const mtn_field *field,
                     const char *call, const char *role) {
    mtn_context *ctx = layout->ctx;
    if (!field)
        mtn_fail(ctx, MTN_FAILED, "%s: %s is NULL", call, role);
    else if (field->layout != layout)
        mtn_fail(ctx, MTN_FAILED, "%s: %s, the field \"%s\", is on another layout", call, role,
                 field->name);
    else if (field->entry.type != entry.type || field->entry.components != entry.components)
        mtn_fail(ctx, MTN_FAILED, "%s: %s, the field \"%s\", must be %s with %d component%s", call,
                 role, field->name, entry.type == MTN_BYTE ? "MTN_BYTE" : "MTN_DOUBLE",
                 entry.components, entry.components == 1 ? "" : "s");
    return field && mtn_ok(ctx);
}

bool mtn_vectors_fit(const mtn_layout *layout, int components, const mtn_field *x,
                     const mtn_field *other, const char *call, const char *role) {
    const mtn_entry entry = {MTN_DOUBLE, components};
    if (!mtn_vector_fits(layout, entry, x, call, "x") ||
        !mtn_vector_fits(layout, entry, other, call, role))
        return false;
    if (x == other)
        mtn_fail(layout->ctx, MTN_FAILED, "%s: x and %s must be different fields", call, role);
    return mtn_ok(layout->ctx);
}

mtn_matrix *mtn_matrix_adopt(mtn_layout *layout, mtn_rows rows) {
    mtn_matrix *matrix = mtn_alloc(layout->ctx, 1, sizeof *matrix);
    if (matrix)
        *matrix = (mtn_matrix){.ctx = layout->ctx,
                               .layout = layout,
                               .nodes = layout,
                               .generation = layout->generation,
                               .rows = rows};
    return matrix;
}

typedef struct {
    const mtn_layout *layout;
    const mtn_matrix *matrix;
    const mtn_matrix_desc *desc;
    mtn_rows rows;
    int64_t longest;
} row_import;

static bool measure_rows(row_import *job) {
    const mtn_layout *layout = job->layout;
    const int64_t *offsets = job->desc->offsets;
    if (layout->owned > 0 && (!offsets || (!job->desc->columns && offsets[layout->owned] > 0)))
        mtn_fail(layout->ctx, MTN_FAILED, "mtn_matrix_create: rows need offsets and columns");
    for (int64_t row = 0; offsets && row < layout->owned && mtn_ok(layout->ctx); row++) {
        if (offsets[row] < 0 || offsets[row + 1] < offsets[row]) {
            mtn_fail(layout->ctx, MTN_FAILED,
                     "mtn_matrix_create: offsets must rise from 0, but row %" PRId64 " has %" PRId64
                     " and %" PRId64,
                     row, offsets[row], offsets[row + 1]);
            break;
        }
        job->rows.offsets[row + 1] = offsets[row + 1] - offsets[row];
        job->longest = mtn_max(job->longest, job->rows.offsets[row + 1]);
    }
    return mtn_ok(layout->ctx);
}

static void refuse_column(const row_import *job, int64_t row, int64_t column, const char *fault) {
    mtn_fail(job->layout->ctx, MTN_FAILED,
             "mtn_matrix_create: column %" PRId64 " of row %" PRId64 " %s", column, row, fault);
}

/* Copies a row into the order of its columns' ids. */
static void import_row(const row_import *job, int64_t row, mtn_keyed *items) {
    const mtn_rows *rows = &job->rows;
    const mtn_matrix_desc *desc = job->desc;
    const int64_t length = mtn_row_length(rows, row), block = (int64_t)rows->height * rows->width;
    for (int64_t k = 0; k < length; k++) {
        const int64_t given = desc->offsets[row] + k, column = desc->columns[given];
        const int64_t node = mtn_matrix_node(job->matrix, column);
        if (node < 0) {
            refuse_column(job, row, column,
                          job->matrix->node_of
                              ? "is beyond a side or outside the halo; leave it out"
                              : "is not a slot of the layout");
            return;
        }
        items[k] = (mtn_keyed){job->matrix->nodes->ids[node], given};
    }
    mtn_sort_row(job->layout->ctx, length, items);
    for (int64_t k = 0; k < length; k++) {
        const int64_t entry = rows->offsets[row] + k, given = items[k].value;
        if (k > 0 && items[k].key == items[k - 1].key)
            refuse_column(job, row, desc->columns[given], "is given twice; add its values first");
        rows->columns[entry] = (int32_t)mtn_matrix_node(job->matrix, desc->columns[given]);
        if (desc->values)
            memcpy(mtn_block_line(rows, entry, 0), desc->values + given * block,
                   block * sizeof(double));
    }
}

static void import_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const row_import *job = user;
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(job->layout->ctx, job->longest, sizeof *items);
    for (int64_t row = first; items && row < end; row++)
        import_row(job, row, items);
}

mtn_matrix *mtn_matrix_create(mtn_layout *layout, const mtn_matrix_desc *desc) {
    if (!layout)
        return NULL;
    mtn_context *ctx = layout->ctx;
    MTN_COLLECTIVE(ctx);
    mtn_matrix_desc given;
    if (!mtn_desc_copy(ctx, &given, sizeof given, desc) || !mtn_layout_takes_solves(layout))
        return NULL;
    const int components = given.components ? given.components : 1;
    if (!mtn_components_valid(ctx, components, __func__) ||
        !mtn_check_same(ctx, "components %d", components))
        return NULL;
    mtn_matrix *matrix = mtn_matrix_adopt(layout, (mtn_rows){0});
    if (!matrix || (!layout->ids && !mtn_matrix_list_nodes(matrix)))
        return NULL;
    row_import job = {layout, matrix, &given,
                      mtn_rows_create(ctx, layout->owned, components, components), 0};
    if (measure_rows(&job) && mtn_rows_allocate(ctx, &job.rows))
        mtn_parallel_for(ctx, layout->owned, ROW_GRAIN, import_rows, &job);
    matrix->rows = job.rows;
    return mtn_agree(ctx) ? matrix : NULL;
}

mtn_matrix *mtn_matrix_copy(const mtn_matrix *matrix) {
    if (!mtn_matrix_usable(matrix, __func__))
        return NULL;
    mtn_context *ctx = matrix->ctx;
    mtn_rows rows = matrix->rows;
    const int64_t entries = rows.offsets[rows.count], block = (int64_t)rows.height * rows.width;
    rows.offsets = mtn_duplicate(ctx, rows.offsets, rows.count + 1, sizeof *rows.offsets);
    rows.columns = mtn_duplicate(ctx, rows.columns, entries, sizeof *rows.columns);
    rows.values = mtn_duplicate(ctx, rows.values, entries * block, sizeof *rows.values);
    rows.live = NULL;
    mtn_matrix *copy = mtn_matrix_adopt(matrix->layout, rows);
    return copy && (!matrix->node_of || mtn_matrix_list_nodes(copy)) ? copy : NULL;
}

void mtn_matrix_destroy(mtn_matrix *matrix) {
    if (!matrix)
        return;
    mtn_packed_free(matrix->packed);
    mtn_rows_free(matrix->ctx, &matrix->rows);
    mtn_rows_free(matrix->ctx, &matrix->unconstrained);
    mtn_free(matrix->ctx, matrix->fixed);
    if (matrix->node_of)
        mtn_layout_destroy(matrix->nodes);
    mtn_free(matrix->ctx, matrix->node_of);
    mtn_free(matrix->ctx, matrix);
}

mtn_packed *mtn_matrix_packed(mtn_matrix *matrix) {
    const mtn_layout *layout = matrix->nodes;
    if (matrix->packed && matrix->packed_changes != matrix->changes) {
        if (mtn_rows_note_live(matrix->ctx, &matrix->rows)) {
            mtn_packed_free(matrix->packed);
            matrix->packed = NULL;
        }
        mtn_packed_refill(matrix->packed);
    }
    matrix->packed_changes = matrix->changes;
    if (!matrix->packed)
        matrix->packed = mtn_pack_rows(matrix->ctx, &matrix->rows, layout->owned, layout->slots);
    return matrix->packed;
}

void mtn_matrix_multiply(mtn_matrix *matrix, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    mtn_field *in = mtn_matrix_twin(matrix, MTN_TWIN_X, x, true);
    mtn_field *out = mtn_matrix_twin(matrix, MTN_TWIN_Y, y, false);
    mtn_packed_multiply(mtn_matrix_packed(matrix), mtn_field_ghost_exchange(in), in->data,
                        out->data, dot, NULL);
    mtn_matrix_put_back(matrix, out, y);
}

void mtn_matrix_apply(mtn_matrix *matrix, mtn_field *x, mtn_field *y) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    if (mtn_vectors_fit(matrix->layout, matrix->rows.width, x, y, __func__, "y"))
        mtn_matrix_multiply(matrix, x, y, NULL);
}
