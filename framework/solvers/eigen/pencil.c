/* Finds an eigenproblem's free unknowns, makes its preconditioner, and applies its operators. */
#include "pencil.h"

#include "loop/loop.h"
#include "matrix/matrix.h"
#include <math.h>
#include <muntin/algebra.h>
#include <muntin/random.h>

/* The preconditioner's diagonal is raised by this part. That is above rounding, so a singular A can
 * be factored, and under the lowest eigenvalue of any body that doubles can describe. */
static const double SHIFT = 0x1p-44;

typedef struct {
    const mtn_pencil *pencil;
    const double *from;
    double *to;
    double factor;
    int64_t number;
} vector_job;

static double sweep_sum(mtn_span_kernel *kernel, vector_job job) {
    double sum;
    mtn_sweep(&job.pencil->sweeper, kernel, &job, MTN_SUM, 1, &sum);
    return sum;
}

static void sweep(mtn_span_kernel *kernel, vector_job job) {
    mtn_sweep_locally(&job.pencil->sweeper, kernel, &job, 0, NULL);
}

MTN_KERNEL static void copy_free(int64_t first, int64_t count, mtn_tally *tallies,
                                 const void *user) {
    (void)tallies;
    const vector_job job = *(const vector_job *)user;
    const uint8_t *held = job.pencil->held->data;
#pragma omp simd
    for (int64_t i = first; i < first + count; i++) {
        const double value = job.factor * job.from[i];
        job.to[i] = held[i] ? 0 : value;
    }
}

void mtn_pencil_apply(const mtn_pencil *pencil, mtn_operator *op, const double *x, double *y) {
    sweep(copy_free, (vector_job){pencil, x, pencil->x->data, .factor = op->magnification});
    mtn_field_changed(pencil->x);
    if (mtn_ok(pencil->ctx))
        op->apply(op, pencil->x, pencil->y, NULL);
    sweep(copy_free, (vector_job){pencil, pencil->y->data, y, .factor = 1 / op->magnification});
}

static void take_preconditioned(int64_t first, int64_t count, mtn_tally *tallies,
                                const void *user) {
    const vector_job *job = user;
    const mtn_solver *solver = job->pencil->solver;
    const uint8_t *held = job->pencil->held->data;
    const double *z = job->pencil->y->data, *r = job->pencil->x->data;
    for (int64_t i = first; i < first + count; i++) {
        const bool alone = mtn_pencil_is_alone(solver, i);
        const double value = alone ? solver->weight_scale * r[i] / fabs(solver->diagonal[i]) : z[i];
        job->to[i] = held[i] ? 0 : job->factor * value;
    }
    mtn_tally_add_products(tallies, count, job->from + first, job->to + first);
}

static bool make_safer(mtn_solver *solver) {
    if (mtn_solver_set_safe(solver, true) || mtn_solver_falls_back(solver, MTN_SOLVE_NOT_DEFINITE))
        return true;
    if (!solver->owns_preconditioner || !solver->preconditioner)
        return false;
    solver->preconditioner = NULL;
    return true;
}

/* Levels work in floats, and expect a load of the size of their operator's magnification. */
double mtn_pencil_precondition(const mtn_pencil *pencil, const double *r, double *z) {
    const double size = pencil->solver->system->magnification;
    while (mtn_ok(pencil->ctx)) {
        sweep(copy_free, (vector_job){pencil, r, pencil->x->data, .factor = 1});
        const double largest = mtn_field_norm(pencil->x, MTN_NORM_MAX);
        const double unit = mtn_unit_scale(largest);
        sweep(copy_free, (vector_job){pencil, r, pencil->x->data, .factor = unit * size});
        mtn_field_changed(pencil->x);
        mtn_solver_precondition(pencil->solver, pencil->x, pencil->y);
        const double product =
            sweep_sum(take_preconditioned, (vector_job){pencil, r, z, .factor = 1 / size}) / unit;
        if (isfinite(product) && (product > 0 || largest == 0))
            return product;
        if (!make_safer(pencil->solver))
            mtn_fail(pencil->ctx, MTN_FAILED, "mtn_eigen_solve: %s",
                     mtn_outcome_text(isfinite(product) ? MTN_SOLVE_BAD_PRECONDITIONER
                                                        : MTN_SOLVE_NOT_FINITE));
    }
    return NAN;
}

bool mtn_pencil_strengthen(const mtn_pencil *pencil) {
    return mtn_solver_falls_back(pencil->solver, MTN_SOLVE_OUT_OF_ITERATIONS);
}

void mtn_pencil_review(const mtn_pencil *pencil, int64_t products, double excess) {
    mtn_solver *solver = pencil->solver;
    solver->iterations = products;
    if (mtn_solver_factors_take_over(solver, excess))
        solver->preconditioner = solver->direct;
    solver->iterations = 0;
}

static void tally_energy(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const vector_job *job = user;
    double weighed[MTN_SPAN];
    for (int64_t i = 0; i < count; i++)
        weighed[i] = fabs(job->pencil->solver->diagonal[first + i]) * job->from[first + i];
    mtn_tally_add_products(tallies, count, weighed, job->from + first);
}

double mtn_pencil_diagonal_energy(const mtn_pencil *pencil, const double *x) {
    return sweep_sum(tally_energy, (vector_job){pencil, .from = x});
}

static void set_random(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const vector_job *job = user;
    const mtn_solver *solver = job->pencil->solver;
    const uint8_t *held = job->pencil->held->data;
    const int64_t width = solver->sweeper.components;
    for (int64_t i = first; i < first + count; i++) {
        double unit;
        mtn_random_uniform((uint64_t)job->number, mtn_layout_id(solver->sweeper.layout, i / width),
                           i % width, 1, &unit);
        const double root = sqrt(fabs(solver->diagonal[i]));
        job->to[i] = held[i] ? 0 : (unit - 0.5) * (root > 0 ? solver->weight_scale / root : 1);
    }
}

void mtn_pencil_random(const mtn_pencil *pencil, int64_t number, double *x) {
    sweep(set_random, (vector_job){pencil, .to = x, .number = number});
}

static void hold_given(const mtn_pencil *pencil, const mtn_field *given) {
    const mtn_matrix *matrix = pencil->a->matrix;
    const int64_t width = pencil->a->components;
    uint8_t *held = pencil->held->data;
    mtn_field_note(given, MTN_READ);
    MTN_FOR_OWNED(pencil->a->layout, slot)
        for (int64_t i = 0, at = slot * width; i < width; i++, at++)
            held[at] = (given && ((const uint8_t *)given->data)[at]) ||
                       (matrix && matrix->fixed &&
                        matrix->fixed[mtn_matrix_node(matrix, slot) * width + i]);
}

/* The sides' points are the zeros of x. A matrix knows no sides, but that of a loop has them as
 * isolated unknowns. A loop's other isolated unknowns are masked out, unless it has no others. */
static void hold_isolated(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_pencil *pencil = ((const vector_job *)user)->pencil;
    const mtn_solver *solver = pencil->solver;
    const bool masks = !solver->system->matrix && solver->free_unknowns > 0;
    uint8_t *held = pencil->held->data;
    double unheld = 0;
    for (int64_t i = first; i < first + count; i++) {
        held[i] |= solver->isolated[i] && (masks || ((const double *)pencil->x->data)[i] == 0);
        unheld += !held[i];
    }
    mtn_tally_add(tallies, 1, &unheld);
}

static void give_sides(mtn_field *to, mtn_field *model) {
    if (to && model && model->layout->type->copy_sides)
        model->layout->type->copy_sides(to, model, false);
}

static void take_solver(mtn_pencil *pencil, mtn_solver *solver) {
    pencil->solver = solver;
    if (!solver)
        return;
    give_sides(solver->residual, pencil->x);
    give_sides(solver->direction, pencil->x);
    give_sides(solver->image, pencil->x);
    mtn_solver_prepare(solver);
    mtn_field_fill(pencil->x, 1);
    const double unheld = sweep_sum(hold_isolated, (vector_job){.pencil = pencil});
    pencil->free_unknowns = mtn_ok(pencil->ctx) ? (int64_t)unheld : 0;
}

static void shift_and_hold(mtn_pencil *pencil, mtn_matrix *matrix, const mtn_solver_desc *desc) {
    if (!(pencil->shifted = matrix))
        return;
    const mtn_rows *rows = &matrix->rows;
    for (int64_t row = 0; row < rows->count; row++)
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int i = 0; rows->columns[entry] == row && i < rows->height; i++)
                mtn_block_line(rows, entry, i)[i] *= 1 + SHIFT;
    mtn_field_fill(pencil->x, 0);
    mtn_matrix_constrain(matrix, pencil->held, pencil->x, pencil->y);
    mtn_solver_destroy(pencil->solver);
    take_solver(pencil, mtn_solver_create(matrix, desc));
}

bool mtn_pencil_open(mtn_pencil *pencil, const mtn_eigen_desc *settings, mtn_field *model) {
    mtn_operator *a = pencil->a;
    pencil->ctx = a->ctx;
    pencil->sweeper = (mtn_sweeper){a->layout, .components = a->components};
    pencil->held = mtn_field_delist(mtn_field_create(a->layout, "held", MTN_BYTE, a->components));
    pencil->x = mtn_work_vector(a, "eigenvector");
    pencil->y = mtn_work_vector(a, "image");
    if (!mtn_ok(a->ctx))
        return false;
    for (int k = a->loop ? a->loop->use_count - 1 : -1; k >= 0; k--)
        model = a->loop->uses[k].read ? a->loop->uses[k].field : model;
    give_sides(pencil->x, model);
    give_sides(pencil->y, model);
    hold_given(pencil, settings->held);
    mtn_pencil_open_blocks(pencil);

    const mtn_solver_desc desc =
        MTN_SOLVER(.coordinates = settings->coordinates, .name = "eigen-solver");
    const bool own = !settings->preconditioner;
    if (own && a->matrix)
        shift_and_hold(pencil, mtn_matrix_copy(a->matrix), &desc);
    else
        take_solver(pencil, mtn_operator_solver(a, settings->preconditioner, &desc));
    if (own && a->assemble && settings->held && mtn_ok(a->ctx))
        shift_and_hold(pencil, a->assemble(a, pencil->x, pencil->y, NULL, 1), &desc);
    if (own && pencil->free_unknowns > 0 && pencil->solver->fault != MTN_SOLVE_UNFINISHED)
        mtn_fail(a->ctx, MTN_FAILED, "mtn_eigen_solve: %s",
                 pencil->solver->fault == MTN_SOLVE_NEGATIVE
                     ? "the whole diagonal of A is negative; flip its sign"
                     : "A has a diagonal entry that is not positive; add a multiple of B to A, and "
                       "take that off the eigenvalues");
    return mtn_ok(a->ctx);
}

void mtn_pencil_close(const mtn_pencil *pencil) {
    if (pencil->solver) /* the preconditioner may be the program's */
        mtn_solver_set_safe(pencil->solver, false);
    mtn_solver_destroy(pencil->solver);
    mtn_matrix_destroy(pencil->shifted);
    mtn_free(pencil->ctx, pencil->blocks[0]);
    mtn_free(pencil->ctx, pencil->blocks[1]);
    mtn_field_destroy(pencil->y);
    mtn_field_destroy(pencil->x);
    mtn_field_destroy(pencil->held);
}
