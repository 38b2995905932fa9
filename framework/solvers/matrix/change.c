/* Changes a matrix's values within its pattern. */
#include "matrix.h"
#include "plan.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_GRAIN = 2048 };

/* The block of a row in the column with that id, or NULL after an error. */
static double *block_at(const mtn_matrix *matrix, int64_t row, int64_t id, const char *call) {
    const mtn_rows *rows = &matrix->rows;
    const int64_t *ids = matrix->nodes->ids;
    for (int64_t low = rows->offsets[row], high = rows->offsets[row + 1]; low < high;) {
        const int64_t middle = (low + high) / 2, found = ids[rows->columns[middle]];
        if (found == id)
            return mtn_block_line(rows, middle, 0);
        if (found < id)
            low = middle + 1;
        else
            high = middle;
    }
    mtn_fail(matrix->ctx, MTN_FAILED,
             "%s: the row of id %" PRId64 " has no entry for id %" PRId64
             "; make the matrix with one, even of zero",
             call, ids[row], id);
    return NULL;
}

static void add_block(const mtn_matrix *matrix, int64_t row, int64_t id, double factor,
                      const double *terms, const char *call) {
    double *block = block_at(matrix, row, id, call);
    for (int k = 0; block && k < matrix->rows.height * matrix->rows.width; k++)
        block[k] += factor * terms[k];
}

typedef struct {
    const mtn_matrix *matrix;
    double factor;
    const mtn_matrix *other;
    const double *diagonal; /* by node, or NULL for ones */
} change;

static void change_rows(mtn_matrix *matrix, void (*how)(int64_t, int64_t, int, void *),
                        change job) {
    job.matrix = matrix;
    mtn_matrix_unconstrain(matrix);
    mtn_parallel_for(matrix->ctx, matrix->rows.count, ROW_GRAIN, how, &job);
}

static void scale_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const change job = *(const change *)user;
    const mtn_rows *rows = &job.matrix->rows;
    const double *last = mtn_block_line(rows, rows->offsets[end], 0);
    for (double *value = mtn_block_line(rows, rows->offsets[first], 0); value < last; value++)
        *value = job.factor == 0 ? 0 : job.factor * *value;
}

void mtn_matrix_scale(mtn_matrix *matrix, double a) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    change_rows(matrix, scale_rows, (change){.factor = a});
}

void mtn_matrix_zero(mtn_matrix *matrix) {
    mtn_matrix_scale(matrix, 0);
}

static void add_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const change *job = user;
    const mtn_rows *rows = &job->other->rows, *saved = &job->other->unconstrained;
    for (int64_t row = first; row < end; row++) {
        const mtn_rows *from = saved->count > 0 && mtn_row_length(saved, row) > 0 ? saved : rows;
        for (int64_t k = 0; k < mtn_row_length(rows, row); k++)
            add_block(job->matrix, row,
                      job->other->nodes->ids[rows->columns[rows->offsets[row] + k]], job->factor,
                      mtn_block_line(from, from->offsets[row] + k, 0), "mtn_matrix_add");
    }
}

void mtn_matrix_add(mtn_matrix *matrix, double a, const mtn_matrix *other) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    if (!other || other->layout != matrix->layout || other->rows.width != matrix->rows.width)
        mtn_fail(matrix->ctx, MTN_FAILED,
                 "mtn_matrix_add: the two matrices need the same layout and components");
    else if (mtn_matrix_usable(other, __func__))
        change_rows(matrix, add_rows, (change){.factor = a, .other = other});
    mtn_agree(matrix->ctx);
}

static void add_to_diagonal(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const change *job = user;
    const int64_t width = job->matrix->rows.width;
    for (int64_t row = first; row < end; row++) {
        double *block =
            block_at(job->matrix, row, job->matrix->nodes->ids[row], "mtn_matrix_add_diagonal");
        for (int64_t i = 0; block && i < width; i++)
            block[i * width + i] +=
                job->factor * (job->diagonal ? job->diagonal[row * width + i] : 1);
    }
}

void mtn_matrix_add_diagonal(mtn_matrix *matrix, double a, const mtn_field *diagonal) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    const mtn_entry entry = {MTN_DOUBLE, matrix->rows.width};
    if (diagonal && !mtn_vector_fits(matrix->layout, entry, diagonal, __func__, "the diagonal"))
        return;
    const double *values =
        diagonal ? mtn_matrix_twin(matrix, MTN_TWIN_X, (mtn_field *)diagonal, true)->data : NULL;
    change_rows(matrix, add_to_diagonal, (change){.factor = a, .diagonal = values});
    mtn_agree(matrix->ctx);
}

static bool begin_entries(mtn_matrix *matrix, int64_t count, bool has_arrays, const char *call) {
    if (!matrix || !mtn_matrix_usable(matrix, call))
        return false;
    if (count < 0 || (count > 0 && !has_arrays)) {
        mtn_fail(matrix->ctx, MTN_FAILED,
                 "%s: give a count that is not negative, and rows, columns and values", call);
        return false;
    }
    mtn_matrix_unconstrain(matrix);
    return mtn_ok(matrix->ctx);
}

void mtn_matrix_add_by_slot(mtn_matrix *matrix, int64_t count, const int64_t *rows,
                            const int64_t *columns, const double *values) {
    mtn_context *ctx = matrix ? matrix->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!begin_entries(matrix, count, rows && columns && values, __func__))
        return;
    const int64_t block = (int64_t)matrix->rows.height * matrix->rows.width;
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++) {
        const int64_t row = mtn_matrix_node(matrix, rows[k]);
        const int64_t column = mtn_matrix_node(matrix, columns[k]);
        if (row < 0 || column < 0 || row >= matrix->rows.count ||
            (matrix->node_of && mtn_layout_id(matrix->layout, rows[k]) < 0))
            mtn_fail(ctx, MTN_FAILED,
                     "%s: (%" PRId64 ", %" PRId64 ") is not an owned slot and a slot with an id; "
                     "mtn_matrix_add_by_id adds to the rows of other ranks",
                     __func__, rows[k], columns[k]);
        else
            add_block(matrix, row, matrix->nodes->ids[column], 1, values + k * block, __func__);
    }
    mtn_agree(ctx);
}

typedef struct {
    int64_t row, column;
    double block[];
} term;

/* Sends each term to the owner of its row, with the row's slot there in place of the id. */
static char *route_terms(const mtn_matrix *matrix, int64_t *count, size_t size, const int64_t *rows,
                         const int64_t *columns, const double *values) {
    mtn_context *ctx = matrix->ctx;
    mtn_plan *plan = mtn_layout_plan_to(matrix->nodes, *count, rows, 0);
    int32_t(*homes)[2] = mtn_alloc(ctx, matrix->rows.count, sizeof *homes);
    int32_t(*found)[2] = mtn_alloc(ctx, *count, sizeof *found);
    int *owners = mtn_alloc(ctx, *count, sizeof *owners);
    char *terms = mtn_alloc(ctx, *count, size);
    if (!terms)
        return NULL;
    for (int32_t row = 0; row < matrix->rows.count; row++)
        memcpy(homes[row], (int32_t[]){ctx->rank, row}, sizeof *homes);
    mtn_plan_copy(plan, sizeof *homes, homes, found);
    for (int64_t k = 0; k < *count; k++) {
        term *next = (term *)(terms + k * size);
        owners[k] = found[k][0];
        *next = (term){found[k][1], columns[k]};
        memcpy(next->block, (const char *)values + k * (size - sizeof *next), size - sizeof *next);
    }
    char *mine = mtn_route(ctx, *count, size, terms, owners, count);
    mtn_plan_destroy(plan);
    MTN_FREE_ALL(ctx, homes, found, owners, terms);
    return mine;
}

static int compare_bytes(const void *a, const void *b, void *size) {
    return memcmp(a, b, *(const size_t *)size);
}

/* The terms of an entry are added in the order of their bytes, whichever ranks gave them. */
void mtn_matrix_add_by_id(mtn_matrix *matrix, int64_t count, const int64_t *rows,
                          const int64_t *columns, const double *values) {
    mtn_context *ctx = matrix ? matrix->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!begin_entries(matrix, count, rows && columns && values, __func__))
        return;
    size_t size = sizeof(term) + sizeof(double) * matrix->rows.height * matrix->rows.width;
    MTN_SCRATCH char *terms = route_terms(matrix, &count, size, rows, columns, values);
    if (!terms || !mtn_ok(ctx))
        return;
    qsort_r(terms, (size_t)count, size, compare_bytes, &size);
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++) {
        const term *next = (const term *)(terms + k * size);
        add_block(matrix, next->row, next->column, 1, next->block, __func__);
    }
    mtn_agree(ctx);
}
