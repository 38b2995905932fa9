/* Eliminates unknowns whose values are given, keeping the system symmetric. */
#include "matrix.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ROW_GRAIN = 2048 };

typedef struct {
    const mtn_matrix *matrix;
    const uint8_t *fixed;
    const double *x;
    double *b;
} elimination;

/* With a power of two on the diagonal, dividing b by it gives back the value exactly. */
static double exact_divisor(double diagonal) {
    return isnormal(diagonal) ? ldexp(1, ilogb(diagonal)) : 1;
}

static void hold_unknown(const elimination *job, int64_t row, int i) {
    const mtn_rows *rows = &job->matrix->rows;
    double *diagonal = NULL;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        double *line = mtn_block_line(rows, entry, i);
        for (int j = 0; j < rows->width; j++)
            if (rows->columns[entry] == row && j == i)
                diagonal = &line[j];
            else
                line[j] = 0;
    }
    if (!diagonal) {
        mtn_fail(job->matrix->ctx, MTN_FAILED,
                 "mtn_matrix_constrain: the row of id %" PRId64
                 " has no diagonal entry; give it one, even of zero",
                 job->matrix->nodes->ids[row]);
        return;
    }
    *diagonal = exact_divisor(*diagonal);
    job->b[row * rows->height + i] = *diagonal * job->x[row * rows->height + i];
}

static void move_known_terms(const elimination *job, int64_t row, int i) {
    const mtn_rows *rows = &job->matrix->rows;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
        for (int j = 0; j < rows->width; j++) {
            const int64_t unknown = (int64_t)rows->columns[entry] * rows->width + j;
            if (!job->fixed[unknown])
                continue;
            double *value = mtn_block_line(rows, entry, i) + j;
            job->b[row * rows->height + i] -= *value * job->x[unknown];
            *value = 0;
        }
}

static void copy_row(const mtn_matrix *matrix, int64_t row, const mtn_rows *to,
                     const mtn_rows *from) {
    const int64_t entries = mtn_row_length(&matrix->unconstrained, row);
    if (entries > 0)
        memcpy(mtn_block_line(to, to->offsets[row], 0), mtn_block_line(from, from->offsets[row], 0),
               entries * from->height * from->width * sizeof(double));
}

static void eliminate(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const elimination *job = user;
    const mtn_matrix *matrix = job->matrix;
    const int height = matrix->rows.height;
    for (int64_t row = first; row < end; row++) {
        copy_row(matrix, row, &matrix->rows, &matrix->unconstrained);
        for (int i = 0; i < height; i++)
            if (job->fixed[row * height + i])
                hold_unknown(job, row, i);
            else if (mtn_row_length(&matrix->unconstrained, row) > 0)
                move_known_terms(job, row, i);
    }
}

static bool has_fixed_unknown(const mtn_matrix *matrix, int64_t slot) {
    for (int j = 0; j < matrix->rows.width; j++)
        if (matrix->fixed[slot * matrix->rows.width + j])
            return true;
    return false;
}

static void measure_touched_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const mtn_matrix *matrix = user;
    const mtn_rows *rows = &matrix->rows;
    for (int64_t row = first; row < end; row++) {
        bool touched = has_fixed_unknown(matrix, row);
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            touched = touched || has_fixed_unknown(matrix, rows->columns[entry]);
        matrix->unconstrained.offsets[row + 1] = touched ? mtn_row_length(rows, row) : 0;
    }
}

void mtn_matrix_unconstrain(mtn_matrix *matrix) {
    if (matrix->packed && !matrix->rows.live)
        mtn_rows_note_live(matrix->ctx, &matrix->rows);
    for (int64_t row = 0; row < matrix->unconstrained.count; row++)
        copy_row(matrix, row, &matrix->rows, &matrix->unconstrained);
    mtn_rows_free(matrix->ctx, &matrix->unconstrained);
    mtn_free(matrix->ctx, matrix->fixed);
    matrix->fixed = NULL;
    matrix->changes++;
}

static void save_touched_rows(mtn_matrix *matrix, const mtn_field *fixed) {
    mtn_context *ctx = matrix->ctx;
    const mtn_rows *rows = &matrix->rows;
    mtn_matrix_unconstrain(matrix);
    matrix->fixed = mtn_duplicate(ctx, fixed->data, matrix->nodes->slots, rows->width);
    matrix->unconstrained = mtn_rows_create(ctx, rows->count, rows->height, rows->width);
    if (mtn_ok(ctx))
        mtn_parallel_for(ctx, rows->count, ROW_GRAIN, measure_touched_rows, matrix);
    if (!mtn_rows_allocate(ctx, &matrix->unconstrained)) {
        mtn_rows_free(ctx, &matrix->unconstrained);
        mtn_matrix_unconstrain(matrix);
    }
    for (int64_t row = 0; row < matrix->unconstrained.count; row++)
        copy_row(matrix, row, &matrix->unconstrained, rows);
}

/* With the same unknowns as before, the matrix ends as it was, and solvers keep their levels. */
static bool fixes_other_unknowns(const mtn_matrix *matrix, const mtn_field *fixed) {
    const size_t bytes = (size_t)matrix->nodes->slots * matrix->rows.width;
    int others = !matrix->fixed || (bytes > 0 && memcmp(matrix->fixed, fixed->data, bytes) != 0);
    return mtn_all_reduce(matrix->ctx, &others, 1, MPI_INT, MPI_MAX) && others;
}

void mtn_matrix_constrain(mtn_matrix *matrix, mtn_field *fixed, mtn_field *x, mtn_field *b) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    const mtn_layout *layout = matrix->layout;
    const mtn_entry flags = {MTN_BYTE, matrix->rows.width};
    if (!mtn_vector_fits(layout, flags, fixed, __func__, "fixed") ||
        !mtn_vectors_fit(layout, flags.components, x, b, __func__, "b"))
        return;
    fixed = mtn_matrix_twin(matrix, MTN_TWIN_FIXED, fixed, true);
    x = mtn_matrix_twin(matrix, MTN_TWIN_X, x, true);
    mtn_field *load = mtn_matrix_twin(matrix, MTN_TWIN_Y, b, true);
    mtn_field_update_ghosts(fixed);
    mtn_field_update_ghosts(x);
    if (mtn_ok(matrix->ctx) && fixes_other_unknowns(matrix, fixed))
        save_touched_rows(matrix, fixed);
    elimination job = {matrix, fixed->data, x->data, load->data};
    if (mtn_ok(matrix->ctx))
        mtn_parallel_for(matrix->ctx, layout->owned, ROW_GRAIN, eliminate, &job);
    mtn_matrix_put_back(matrix, load, b);
}
