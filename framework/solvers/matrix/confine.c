/* Confines each id's unknowns to a subspace, keeping the system symmetric. */
#include "matrix.h"
#include <math.h>

enum { ROW_GRAIN = 2048 };

typedef struct {
    const mtn_rows *rows;
    const double *projectors;
    double weight;
} confinement;

/* A projector's trace is the dimension of its subspace. */
static double trace_of(int width, const double *block) {
    double trace = 0;
    for (int i = 0; i < width; i++)
        trace += block[i * width + i];
    return trace;
}

static void multiply_blocks(int width, const double *a, const double *b, double *product) {
    for (int i = 0; i < width; i++)
        for (int j = 0; j < width; j++) {
            product[i * width + j] = 0;
            for (int k = 0; k < width; k++)
                product[i * width + j] += a[i * width + k] * b[k * width + j];
        }
}

static void confine_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const confinement *job = user;
    const mtn_rows *rows = job->rows;
    const int width = rows->width;
    const int64_t size = (int64_t)width * width;
    double half[size];
    for (int64_t row = first; row < end; row++)
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
            const double *left = job->projectors + row * size;
            const double *right = job->projectors + rows->columns[entry] * size;
            if (trace_of(width, left) + trace_of(width, right) > 2 * width - 0.5)
                continue;
            double *block = mtn_block_line(rows, entry, 0);
            const double spring = job->weight * trace_of(width, block) / width;
            multiply_blocks(width, left, block, half);
            multiply_blocks(width, half, right, block);
            for (int64_t k = 0; rows->columns[entry] == row && k < size; k++)
                block[k] += spring * ((k % (width + 1) == 0) - left[k]);
        }
}

void mtn_matrix_confine(mtn_matrix *matrix, mtn_field *projectors, double weight) {
    if (!mtn_matrix_usable(matrix, __func__))
        return;
    MTN_COLLECTIVE(matrix->ctx);
    if (matrix->node_of || !isfinite(weight))
        mtn_fail(matrix->ctx, MTN_FAILED,
                 "%s needs a finite weight, and a matrix that is on no grid", __func__);
    const mtn_entry entry = {MTN_DOUBLE, matrix->rows.width * matrix->rows.width};
    if (!mtn_vector_fits(matrix->layout, entry, projectors, __func__, "projectors"))
        return;
    mtn_field_note(projectors, MTN_READ);
    mtn_field_update_ghosts(projectors);
    mtn_matrix_unconstrain(matrix);
    if (mtn_ok(matrix->ctx))
        mtn_parallel_for(matrix->ctx, matrix->rows.count, ROW_GRAIN, confine_rows,
                         &(confinement){&matrix->rows, projectors->data, weight});
}
