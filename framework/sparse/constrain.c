/* Eliminates unknowns whose values are given, keeping the system symmetric. */
#include "matrix.h"
#include <inttypes.h>
#include <math.h>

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
                 job->matrix->layout->ids[row]);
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

static void eliminate(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const elimination *job = user;
    const int height = job->matrix->rows.height;
    for (int64_t row = first; row < end; row++)
        for (int i = 0; i < height; i++)
            if (job->fixed[row * height + i])
                hold_unknown(job, row, i);
            else
                move_known_terms(job, row, i);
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
    mtn_field_update_ghosts(fixed);
    mtn_field_update_ghosts(x);
    elimination job = {matrix, fixed->data, x->data, b->data};
    mtn_parallel_for(matrix->ctx, layout->owned, ROW_GRAIN, eliminate, &job);
    mtn_matrix_changed(matrix);
}
