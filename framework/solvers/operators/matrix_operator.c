/* Shows a matrix as an operator, and its multigrid or its diagonal as a preconditioner. */
#include "krylov/solver.h"
#include "matrix/matrix.h"
#include <math.h>

static void describe_unknown(const mtn_solver *solver, int64_t row, int i, int64_t at) {
    const mtn_rows *rows = &solver->system->matrix->rows;
    double diagonal = 0, largest = 0;
    bool coupled = false;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        const double *line = mtn_block_line(rows, entry, i);
        for (int j = 0; j < rows->width; j++) {
            if (rows->columns[entry] == row && j == i)
                diagonal = line[j];
            else
                coupled |= line[j] != 0;
            largest = fabs(line[j]) > largest ? fabs(line[j]) : largest;
        }
    }
    solver->diagonal[at] = diagonal;
    solver->isolated[at] = !coupled;
    solver->weights[at] = largest;
}

static void describe_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_solver *solver = user;
    const int height = solver->system->components;
    int64_t row = mtn_matrix_node(solver->system->matrix, first / height);
    int i = (int)(first % height);
    for (int64_t at = first; at < first + count; at++) {
        describe_unknown(solver, row, i, at);
        if (++i == height) {
            i = 0;
            row++;
        }
    }
}

static void describe(mtn_solver *solver) {
    mtn_sweep(&solver->sweeper, describe_span, solver, MTN_SUM, 0, NULL);
}

static void multiply(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    mtn_matrix_multiply(op->matrix, x, y, dot);
}

mtn_operator *mtn_matrix_operator(mtn_matrix *matrix) {
    if (!mtn_matrix_usable(matrix, __func__))
        return NULL;
    mtn_operator made = {matrix->layout, matrix->rows.width, multiply, describe, .matrix = matrix};
    return mtn_operator_adopt(&made, sizeof made);
}

mtn_solver *mtn_solver_create(mtn_matrix *matrix, const mtn_solver_desc *desc) {
    if (!mtn_matrix_usable(matrix, __func__))
        return NULL;
    MTN_COLLECTIVE(matrix->ctx);
    return mtn_solver_owning(mtn_matrix_operator(matrix), desc);
}

/* What a solver for the matrix would precondition with. */
typedef struct {
    mtn_operator base;
    mtn_solver *solver;
    const double *r;
    double *z;
} matrix_preconditioner;

static void unscale(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const matrix_preconditioner *self = user;
    const mtn_solver *solver = self->solver;
    for (int64_t i = first; i < first + count; i++)
        self->z[i] = !solver->isolated[i]       ? self->z[i] / solver->weight_scale
                     : solver->diagonal[i] != 0 ? self->r[i] / solver->diagonal[i]
                                                : 0;
}

static void precondition_as_before(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    matrix_preconditioner *self = (matrix_preconditioner *)op;
    mtn_solver_precondition(self->solver, r, z);
    self->r = r->data;
    self->z = z->data;
    mtn_sweep(&self->solver->sweeper, unscale, self, MTN_SUM, 0, NULL);
    if (dot)
        mtn_field_tally(r, z, dot);
}

mtn_operator *mtn_solver_preconditioner(mtn_solver *solver) {
    matrix_preconditioner made = {
        .base = {solver->system->layout, solver->system->components, precondition_as_before},
        .solver = solver};
    return mtn_operator_adopt(&made.base, sizeof made);
}

static void precondition(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    mtn_solver *solver = ((matrix_preconditioner *)op)->solver;
    if (mtn_solver_prepare(solver) && solver->fault != MTN_SOLVE_UNFINISHED)
        mtn_fail(op->ctx, MTN_FAILED, "a matrix cannot be a preconditioner: %s",
                 mtn_outcome_text(solver->fault));
    if (mtn_ok(op->ctx))
        precondition_as_before(op, r, z, dot);
}

static bool set_safe(mtn_operator *op, bool safe) {
    return mtn_solver_set_safe(((matrix_preconditioner *)op)->solver, safe);
}

static void release(mtn_operator *op) {
    mtn_solver_destroy(((matrix_preconditioner *)op)->solver);
}

mtn_operator *mtn_matrix_preconditioner(mtn_matrix *matrix, const mtn_solver_desc *desc) {
    mtn_solver *solver = mtn_solver_create(matrix, desc);
    if (!solver)
        return NULL;
    matrix_preconditioner made = {.base = {matrix->layout, matrix->rows.width, precondition,
                                           .set_safe = set_safe, .release = release},
                                  .solver = solver};
    return mtn_operator_adopt(&made.base, sizeof made);
}
