/* Restarted GMRES (Saad and Schultz, 1986), which lengthens its cycles when they gain little.
 *
 * It is preconditioned on the right, and minimises the residual with each row divided by its
 * diagonal or its size, so that the scale of a row does not matter. A cycle ends by trying the
 * steps of the last few again (Baker, Jessup and Manteuffel, 2005), which restores much that
 * restarts lose. If need be a cycle grows to span all unknowns, which solves any nonsingular
 * system.
 */
#include "solver.h"
#include <float.h>
#include <math.h>

enum { FIRST_LENGTH = 30, LONG = 240, REMEMBERED = 4 };

/* A cycle's gain is the factor by which it lowers the residual. */
static const double FAIR_GAIN = 2, LEAST_GAIN = 1.001;

/* What is left of a vector is rounding error if it is this small a part. */
static const double NEGLIGIBLE = 64 * DBL_EPSILON;

typedef struct {
    mtn_solver *solver;
    bool preconditioned; /* or by the diagonal, which strong convection can make the better */
    double gains[2]; /* of the last cycle of this length with each; infinite if there was none */
    int length;      /* of a cycle */
    bool exhausted;  /* the last cycle ran out of new directions, so a longer one is no use */
    double *steps[REMEMBERED]; /* of the last cycles, in a ring, before preconditioning */
    int64_t step_count;

    /* These have length + 1 items. A vector or a column is allocated when it is first reached. */
    double **basis;  /* orthonormal */
    double **trials; /* what each column is the image of: a basis vector or a step */
    /* The least-squares problem: the Hessenberg matrix by columns, which rotations make triangular,
     * and the right-hand side. */
    double **columns, *cosines, *sines, *right;
    double *again; /* a column's second projection, and then the vector's product with itself */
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
    weigh(solver, divide_span, vector, solver->system->magnification / solver->weight_scale,
          solver->spare->data);
    if (run->preconditioned)
        mtn_solver_precondition(solver, solver->spare, solver->direction);
    else
        weigh(solver, multiply_span, solver->spare->data, 1, solver->direction->data);
    solver->system->apply(solver->system, solver->direction, solver->image, NULL);
}

static double *new_vector(const mtn_solver *solver) {
    return mtn_alloc(solver->ctx, solver->system->layout->slots * solver->system->components,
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
    if (!run->columns[k])
        run->columns[k] = mtn_alloc(solver->ctx, k + 2, sizeof(double));
    double *next = basis_vector(run, k + 1), *column = run->columns[k], *again = run->again;
    if (!mtn_ok(solver->ctx))
        return false;
    const int from_end = run->length - 1 - k;
    run->trials[k] =
        from_end < mtn_min(run->step_count, REMEMBERED) ? run->steps[from_end] : run->basis[k];
    apply_preconditioned(run, run->trials[k]);
    weigh(solver, multiply_span, solver->image->data, 1 / solver->system->magnification, next);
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
static int build_columns(gmres *run, double aim, double residual) {
    mtn_solver *solver = run->solver;
    int count = 0;
    run->right[0] = 1;
    run->exhausted = false;
    while (count < run->length && fabs(run->right[count]) > aim &&
           solver->iterations < solver->settings.max_iterations) {
        solver->iterations++;
        if (!extend_basis(run, count) || !triangulate(run, count)) {
            run->exhausted = run->trials[count] == run->basis[count];
            break;
        }
        count++;
        mtn_solver_monitor(solver, residual * fabs(run->right[count]));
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
    mtn_field *residual = solver->residual;
    const double size = norms->balanced * solver->weight_scale;
    weigh(solver, multiply_span, residual->data, 1 / size, run->basis[0]);
    const int count =
        build_columns(run, fmax(0.5 / mtn_norms_excess(*norms, goal), NEGLIGIBLE), norms->plain);
    if (count == 0)
        return 1;
    apply_preconditioned(run, best_combination(run, count));
    const double step = size / solver->system->magnification;
    add(solver, (update){solver->spare->data, residual->data, -step, solver->image->data});
    const mtn_norms after = mtn_solver_norms(solver, solver->spare->data);
    const double gain = after.balanced == 0 ? INFINITY : norms->balanced / after.balanced;
    if (!(gain > 1))
        return 1;
    add(solver, (update){x, x, step, solver->direction->data});
    solver->residual = solver->spare;
    solver->spare = residual;
    *norms = after;
    return gain;
}

static void set_length(gmres *run, int length) {
    mtn_context *ctx = run->solver->ctx;
    double ***const lists[] = {&run->basis, &run->trials, &run->columns};
    double **const numbers[] = {&run->cosines, &run->sines, &run->right, &run->again};
    for (int k = 0; k < 3; k++)
        *lists[k] = mtn_resize(ctx, *lists[k], length + 1, sizeof(double *));
    for (int k = 0; k < 4; k++)
        *numbers[k] = mtn_resize(ctx, *numbers[k], length + 1, sizeof(double));
    run->length = length;
}

/* Whether every node has room for cycles of twice the length, and as much again to spare. */
static bool longer_cycles_fit(const gmres *run) {
    const mtn_operator *system = run->solver->system;
    mtn_context *ctx = system->ctx;
    const double values = (double)system->layout->slots * system->components + 1.5 * run->length;
    const double bytes = values * run->length * sizeof(double) * ctx->node_ranks;
    return mtn_all_max(ctx, 2 * bytes > mtn_node_memory_left(ctx)) == 0;
}

/* After a poor cycle, tries the other preconditioner, and then longer cycles with the better one.
 * A long cycle that gains at all grows only once the usual iterations are spent. Returns
 * MTN_SOLVE_UNFINISHED, or why there is no going on. */
static mtn_solver_status change_course(gmres *run) {
    const mtn_solver *solver = run->solver;
    double *gains = run->gains;
    const bool better = gains[true] > gains[false];
    if (better != run->preconditioned)
        run->step_count = 0;
    run->preconditioned = better;
    if (isinf(gains[better]))
        return MTN_SOLVE_UNFINISHED;
    if (run->length >= LONG) {
        const bool gaining = gains[better] >= LEAST_GAIN;
        const int64_t unknowns = solver->system->layout->total * solver->system->components;
        if (gaining && solver->iterations < mtn_usual_iterations(solver->system))
            return MTN_SOLVE_UNFINISHED;
        if (run->exhausted || run->length >= unknowns + REMEMBERED)
            return gaining ? MTN_SOLVE_UNFINISHED : MTN_SOLVE_STAGNANT;
        if (!longer_cycles_fit(run))
            return MTN_SOLVE_OUT_OF_MEMORY;
        if (run->length > LONG)
            mtn_warn(solver->ctx,
                     "%s: GMRES gains little in cycles of %d iterations, and doubles them; the "
                     "system is singular, or needs a better preconditioner",
                     solver->settings.name, run->length);
    }
    set_length(run, 2 * run->length);
    if (solver->preconditioner && solver->owns_preconditioner)
        gains[!better] = INFINITY;
    return MTN_SOLVE_UNFINISHED;
}

static mtn_solver_status restart_until_done(gmres *run, mtn_norms norms, mtn_norms goal,
                                            double *x) {
    mtn_solver *solver = run->solver;
    mtn_solver_status outcome = MTN_SOLVE_UNFINISHED;
    while (mtn_ok(solver->ctx) && outcome == MTN_SOLVE_UNFINISHED) {
        if (mtn_solver_factors_take_over(solver, mtn_norms_excess(norms, goal)))
            return MTN_SOLVE_OUT_OF_ITERATIONS;
        run->gains[run->preconditioned] = cycle(run, &norms, goal, x);
        if (mtn_norms_excess(norms, goal) <= 1)
            break;
        if (solver->iterations >= solver->settings.max_iterations)
            return MTN_SOLVE_OUT_OF_ITERATIONS;
        if (run->gains[run->preconditioned] < FAIR_GAIN)
            outcome = change_course(run);
    }
    return outcome;
}

mtn_solver_status mtn_gmres(mtn_solver *solver, mtn_norms start, mtn_norms goal, double *x) {
    mtn_context *ctx = solver->ctx;
    gmres run = {solver, .preconditioned = solver->preconditioner != NULL};
    run.gains[false] = solver->owns_preconditioner ? INFINITY : 0; /* the program's is kept */
    set_length(&run, FIRST_LENGTH);
    if (!mtn_ok(ctx) || !basis_vector(&run, 0))
        return MTN_SOLVE_NOT_FINITE;
    const mtn_solver_status outcome = restart_until_done(&run, start, goal, x);
    for (int k = 0; k <= run.length && mtn_ok(ctx); k++) {
        mtn_free(ctx, run.basis[k]);
        mtn_free(ctx, run.columns[k]);
    }
    for (int k = 0; k < REMEMBERED; k++)
        mtn_free(ctx, run.steps[k]);
    MTN_FREE_ALL(ctx, run.basis, run.trials, run.columns, run.cosines, run.sines, run.right,
                 run.again);
    return outcome;
}
