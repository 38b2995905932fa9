/* Shows a matrix to a solver as an operator. */
#include "matrix/matrix.h"
#include "solver.h"

enum { ROW_GRAIN = 2048 };

typedef struct {
    const mtn_rows *rows;
    double *diagonal;
    bool *isolated;
} description;

static void describe_unknown(const description *job, int64_t row, int i) {
    const mtn_rows *rows = job->rows;
    double diagonal = 0;
    bool coupled = false;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        const double *line = mtn_block_line(rows, entry, i);
        for (int j = 0; j < rows->width; j++)
            if (rows->columns[entry] == row && j == i)
                diagonal = line[j];
            else
                coupled |= line[j] != 0;
    }
    job->diagonal[row * rows->height + i] = diagonal;
    job->isolated[row * rows->height + i] = !coupled;
}

static void describe_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const description *job = user;
    for (int64_t row = first; row < end; row++)
        for (int i = 0; i < job->rows->height; i++)
            describe_unknown(job, row, i);
}

static void describe(void *self, double *diagonal, bool *isolated) {
    const mtn_matrix *matrix = self;
    mtn_parallel_for(matrix->ctx, matrix->rows.count, ROW_GRAIN, describe_rows,
                     &(description){&matrix->rows, diagonal, isolated});
}

static void apply(void *self, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    mtn_matrix_multiply(self, x, y, dot);
}

static int64_t version(void *self) {
    const mtn_matrix *matrix = self;
    return mtn_matrix_usable(matrix, "mtn_solver_solve") ? matrix->changes : -1;
}

mtn_solver *mtn_solver_create(mtn_matrix *matrix, const mtn_solver_desc *desc) {
    if (!mtn_matrix_usable(matrix, __func__))
        return NULL;
    MTN_COLLECTIVE(matrix->ctx);
    const mtn_operator system = {
        matrix->layout, matrix->rows.width, matrix,          apply, describe,
        version,        .magnification = 1, .matrix = matrix};
    return mtn_solver_for_operator(system, desc);
}
