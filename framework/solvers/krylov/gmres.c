/* Restarted GMRES (Saad and Schultz, 1986), which lengthens its cycles when they gain little.
 *
 * It is preconditioned on the right, and minimises the residual with each row divided by its
 * diagonal, so that the scale of a row does not matter. A cycle ends by trying the steps of
 * the last few again (Baker, Jessup and Manteuffel, 2005), which restores much that restarts lose.
 */
#include "solver.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { FIRST_LENGTH = 30, LONGEST = 240, REMEMBERED = 4 };

/* A cycle's gain is the factor by which it lowers the residual. */
static const double FAIR_GAIN = 2, LEAST_GAIN = 1.001;

/* What is left of a vector is rounding error if it is this small a part. */
static const double NEGLIGIBLE = 64 * DBL_EPSILON;


typedef struct {
    mtn_solver *solver;
    bool multigrid;  /* or the diagonal, which strong convection can make the better of the two */
    double gains[2]; /* of the last cycle of this length with each; infinite if there was none */
    int length;      /* of a cycle */
    double *basis[LONGEST + 1]; /* orthonormal; each is allocated when it is first reached */
    double *spare;
    double *steps[REMEMBERED]; /* of the last cycles, in a ring, before preconditioning */
    int64_t step_count;
    double *trials[LONGEST]; /* what each column is the image of: a basis vector or a step */
    /* The least-squares problem: the Hessenberg matrix by columns, which rotations make triangular,
     * and the right-hand side. */
    double columns[LONGEST][LONGEST + 1], cosines[LONGEST], sines[LONGEST], right[LONGEST + 1];
} gmres;

/* Takes parts of some vectors from another, then measures the result against basis vectors. */
typedef struct {
    const gmres *run;
    double *vector;
    double *const *from;
    const double *parts;
    int taken, measured;
} projection;

/* out = x + step y */
typedef struct {
    double *out;
    const double *x;
    double step;
    const double *y;
} update;

/* out = factor * in, perhaps multiplied or divided by the weights, and then zero where they are. */
typedef struct {
    double *out;
    double factor;
    const double *in, *weights;
} weighing;

MTN_KERNEL static void project_span(int64_t first, int64_t count, mtn_tally *dots,
                                    const void *user) {
    const projection *job = user;
    const gmres *run = job->run;
    double *vector = job->vector + first;
    for (int k = 0; k < job->taken; k++) {
        const double *restrict other = job->from[k] + first, part = job->parts[k];
        for (int64_t i = 0; i < count; i++)
            vector[i] -= part * other[i];
    }
    for (int k = 0; k < job->measured; k++)
        mtn_tally_add_products(&dots[k], count, vector, run->basis[k] + first);
}

/* One pass and one reduction, however many dot products there are. */
static void project(projection job, double *dots) {
    mtn_sweep(&job.run->solver->sweeper, project_span, &job, MTN_SUM, job.measured, dots);
}

static void update_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const update job = *(const update *)user;
    for (int64_t i = first; i < first + count; i++)
        job.out[i] = job.x[i] - (0 - job.step * job.y[i]); /* unlike +, keeps a held value of -0 */
}

static void add(const mtn_solver *solver, update job) {
    mtn_sweep(&solver->sweeper, update_span, &job, MTN_SUM, 0, NULL);
}

static void scale_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing job = *(const weighing *)user;
    for (int64_t i = first; i < first + count; i++)
        job.out[i] = job.in[i] * job.factor;
}

static void multiply_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing job = *(const weighing *)user;
    for (int64_t i = first; i < first + count; i++)
        job.out[i] = job.weights[i] * job.in[i] * job.factor;
}

static void divide_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing job = *(const weighing *)user;
    for (int64_t i = first; i < first + count; i++)
        job.out[i] = job.weights[i] == 0 ? 0 : job.in[i] / job.weights[i] * job.factor;
}

static void weigh(const mtn_solver *solver, mtn_span_kernel *how, const double *in, double factor,
                  double *out) {
    mtn_sweep(&solver->sweeper, how, &(weighing){out, factor, in, solver->weights}, MTN_SUM, 0,
              NULL);
}

/* Makes the solver's direction from a vector of weighed rows, and its image. */
static void apply_preconditioned(gmres *run, const double *vector) {
    mtn_solver *solver = run->solver;
    weigh(solver, divide_span, vector, solver->system.magnification / solver->weight_scale,
          run->spare);
    if (run->multigrid)
        mtn_solver_precondition(solver, run->spare, solver->direction->data);
    else
        weigh(solver, multiply_span, run->spare, 1, solver->direction->data);
    solver->system.apply(solver->system.self, solver->direction, solver->image, NULL);
}

static double *new_vector(const mtn_solver *solver) {
    return mtn_alloc(solver->ctx, solver->system.layout->slots * solver->system.components,
                     sizeof(double));
}

static double *basis_vector(gmres *run, int k) {
    if (!run->basis[k])
        run->basis[k] = new_vector(run->solver);
    return run->basis[k];
}

/* Arnoldi's step by classical Gram-Schmidt, twice: makes column k, and basis vector k + 1. */
static bool extend_basis(gmres *run, int k) {
    const mtn_solver *solver = run->solver;
    double *next = basis_vector(run, k + 1), *column = run->columns[k];
    if (!next)
        return false;
    const int from_end = run->length - 1 - k;
    run->trials[k] =
        from_end < mtn_min(run->step_count, REMEMBERED) ? run->steps[from_end] : run->basis[k];
    apply_preconditioned(run, run->trials[k]);
    weigh(solver, multiply_span, solver->image->data, 1 / solver->system.magnification, next);
    double again[LONGEST + 1] = {0}; /* ends with the vector's product with itself */
    project((projection){run, next, .measured = k + 1}, column);
    project((projection){run, next, run->basis, column, k + 1, .measured = k + 2}, again);
    project((projection){run, next, run->basis, again, .taken = k + 1}, NULL);
    double square = again[k + 1];
    for (int i = 0; i <= k; i++) {
        column[i] += again[i];
        square -= again[i] * again[i];
    }
    column[k + 1] = sqrt(fmax(square, 0));
    if (column[k + 1] > 0)
        weigh(solver, scale_span, next, 1 / column[k + 1], next);
    return isfinite(square);
}

static void rotate(const gmres *run, int k, double *vector) {
    const double upper = vector[k], lower = vector[k + 1];
    vector[k] = run->cosines[k] * upper + run->sines[k] * lower;
    vector[k + 1] = run->cosines[k] * lower - run->sines[k] * upper;
}

/* Makes column k triangular. Returns false if the earlier columns already span it. */
static bool triangulate(gmres *run, int k) {
    double *column = run->columns[k], largest = 0;
    for (int i = 0; i < k; i++) {
        rotate(run, i, column);
        largest = fmax(largest, fabs(column[i]));
    }
    const double pivot = sqrt(column[k] * column[k] + column[k + 1] * column[k + 1]);
    if (!(pivot > NEGLIGIBLE * largest))
        return false;
    run->cosines[k] = column[k] / pivot;
    run->sines[k] = column[k + 1] / pivot;
    column[k] = pivot;
    run->right[k + 1] = 0;
    rotate(run, k, run->right);
    return true;
}

/* From basis vector 0, builds columns until the residual seems to have fallen to the part `aim` of
 * what it was. Returns their number. */
static int build_columns(gmres *run, double aim) {
    mtn_solver *solver = run->solver;
    int count = 0;
    run->right[0] = 1;
    while (count < run->length && fabs(run->right[count]) > aim &&
           solver->iterations < solver->settings.max_iterations) {
        solver->iterations++;
        if (!extend_basis(run, count) || !triangulate(run, count))
            break;
        count++;
    }
    return count;
}

/* Solves the least-squares problem, and returns that combination of the trials, which takes the
 * place of the oldest step. */
static double *best_combination(gmres *run, int count) {
    double *sum = run->basis[count], *parts = run->right;
    for (int k = count - 1; k >= 0; k--) {
        parts[k] /= run->columns[k][k];
        for (int i = 0; i < k; i++)
            parts[i] -= run->columns[k][i] * parts[k];
        parts[k] = -parts[k];
    }
    weigh(run->solver, scale_span, sum, 0, sum);
    project((projection){run, sum, run->trials, parts, .taken = count}, NULL);
    double **oldest = &run->steps[run->step_count++ % REMEMBERED];
    run->basis[count] = *oldest;
    return *oldest = sum;
}

/* Improves x, the residual and its norms by one cycle, and returns the gain. A step that would make
 * them worse, as one through a singular matrix or a diverging preconditioner can, is not taken. */
static double cycle(gmres *run, mtn_norms *norms, mtn_norms goal, double *x) {
    mtn_solver *solver = run->solver;
    double *residual = solver->residual;
    const double size = norms->balanced * solver->weight_scale;
    weigh(solver, multiply_span, residual, 1 / size, run->basis[0]);
    const int count = build_columns(run, fmax(0.5 / mtn_norms_excess(*norms, goal), NEGLIGIBLE));
    if (count == 0)
        return 1;
    apply_preconditioned(run, best_combination(run, count));
    const double step = size / solver->system.magnification;
    add(solver, (update){run->spare, residual, -step, solver->image->data});
    const mtn_norms after = mtn_solver_norms(solver, run->spare);
    const double gain = norms->balanced / after.balanced;
    if (!(gain > 1))
        return 1;
    add(solver, (update){x, x, step, solver->direction->data});
    solver->residual = run->spare;
    run->spare = residual;
    *norms = after;
    return gain;
}

/* After a poor cycle, tries the other preconditioner, and then longer cycles with the better one.
 * Returns false if neither gains in the longest. */
static bool change_course(gmres *run) {
    double *gains = run->gains;
    const bool better = gains[true] > gains[false];
    if (better != run->multigrid)
        run->step_count = 0;
    run->multigrid = better;
    if (isinf(gains[better]) || run->length == LONGEST)
        return gains[better] >= LEAST_GAIN;
    run->length *= 2;
    if (run->solver->settings.preconditioner == MTN_MULTIGRID)
        gains[!better] = INFINITY;
    return true;
}

static mtn_outcome restart_until_done(gmres *run, mtn_norms norms, mtn_norms goal, double *x) {
    const mtn_solver *solver = run->solver;
    while (mtn_ok(solver->ctx)) {
        run->gains[run->multigrid] = cycle(run, &norms, goal, x);
        if (mtn_norms_excess(norms, goal) <= 1)
            break;
        if (solver->iterations >= solver->settings.max_iterations)
            return MTN_SOLVE_OUT_OF_ITERATIONS;
        if (run->gains[run->multigrid] < FAIR_GAIN && !change_course(run))
            return MTN_SOLVE_STAGNANT;
    }
    return MTN_SOLVE_UNFINISHED;
}

mtn_outcome mtn_gmres(mtn_solver *solver, mtn_norms start, mtn_norms goal, double *x) {
    gmres *run = mtn_alloc(solver->ctx, 1, sizeof *run);
    if (!run)
        return MTN_SOLVE_NOT_FINITE;
    run->solver = solver;
    run->multigrid = solver->settings.preconditioner == MTN_MULTIGRID;
    run->gains[false] = INFINITY;
    run->length = FIRST_LENGTH;
    run->spare = new_vector(solver);
    run->basis[0] = new_vector(solver);
    const mtn_outcome outcome = restart_until_done(run, start, goal, x);
    for (int k = 0; k <= LONGEST; k++)
        mtn_free(solver->ctx, run->basis[k]);
    for (int k = 0; k < REMEMBERED; k++)
        mtn_free(solver->ctx, run->steps[k]);
    mtn_free(solver->ctx, run->spare);
    mtn_free(solver->ctx, run);
    return outcome;
}
