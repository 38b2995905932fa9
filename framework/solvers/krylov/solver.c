/* Sets a solve up, restarts it from the true residual, and judges how it ended. */
#include "solver.h"
#include "amg/multigrid.h"
#include "matrix/matrix.h"
#include <float.h>
#include <math.h>

static const double DEFAULT_TOLERANCE = 1e-10;

/* The balanced norm is a guard, and should not decide an evenly scaled solve. */
static const double BALANCED_SLACK = 10;

/* A residual is rounding error if it is within this part of the diagonal's terms in A x. One above
 * the limit leaves too few digits to call x a solution, whatever the cause. */
static const double ROUNDING = 64 * DBL_EPSILON, ROUNDING_LIMIT = 1e-4;

static const char *const OUTCOMES[] = {
    [MTN_SOLVE_UNFINISHED] = "no solve has finished",
    [MTN_SOLVE_CONVERGED] = "the residual met the tolerance",
    [MTN_SOLVE_AT_ROUNDING] =
        "the residual is above the tolerance, but as small as rounding allows",
    [MTN_SOLVE_STALLED] = "rounding keeps the residual above the tolerance",
    [MTN_SOLVE_ILL_CONDITIONED] = "the matrix is too ill-conditioned for double precision",
    [MTN_SOLVE_OUT_OF_ITERATIONS] = "the limit on iterations was reached",
    [MTN_SOLVE_BAD_DIAGONAL] = "the matrix has a diagonal entry that is zero or negative",
    [MTN_SOLVE_NEGATIVE] =
        "the whole diagonal is negative; flip the signs of the operator and of b",
    [MTN_SOLVE_NO_NULL_SPACE] = "A x is not zero for a constant x; leave constant_null_space off",
    [MTN_SOLVE_INCOMPATIBLE] =
        "b and the flux through the sides do not add up to zero, as a constant null space requires",
    [MTN_SOLVE_NOT_DEFINITE] = "the matrix is singular or indefinite",
    [MTN_SOLVE_NOT_SYMMETRIC] =
        "the matrix is not symmetric; set .unsymmetric = true in the solver's settings",
    [MTN_SOLVE_STAGNANT] = "GMRES has stopped gaining; the matrix is singular or too indefinite",
    [MTN_SOLVE_NOT_FINITE] = "a value is infinite or not a number"};

typedef struct {
    const mtn_solver *solver;
    const double *b, *load; /* the load lasts until the first residual */
    double *x;
} problem;

static void tally_diagonal(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    double negated[MTN_SPAN], free_terms[MTN_SPAN];
    for (int64_t i = 0; i < count; i++) {
        const double diagonal = solver->diagonal[first + i];
        solver->isolated[first + i] &= diagonal > 0 && isfinite(diagonal);
        negated[i] = -diagonal;
        free_terms[i] = solver->isolated[first + i] ? -INFINITY : diagonal;
    }
    mtn_tally_add(&tallies[0], count, negated);
    mtn_tally_add(&tallies[1], count, free_terms);
}

static void set_weights(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_solver *solver = user;
    for (int64_t i = first; i < first + count; i++) {
        const bool usable = !solver->isolated[i] && solver->diagonal[i] > 0;
        solver->weights[i] = usable ? solver->weight_scale / solver->diagonal[i] : 0;
    }
}

/* Makes the preconditioner, unless it is that of the operator as it is now. */
static bool prepare(mtn_solver *solver) {
    const int64_t version = solver->system.version(solver->system.self);
    if (version < 0 || version == solver->version)
        return version >= 0;
    solver->version = version;
    mtn_multigrid_destroy(solver->multigrid);
    solver->multigrid = NULL;
    solver->system.describe(solver->system.self, solver->diagonal, solver->isolated);
    double extremes[2];
    mtn_sweep(&solver->sweeper, tally_diagonal, solver, MTN_MAX, 2, extremes);
    const double least = -extremes[0], largest = extremes[1];
    solver->fault = least > 0     ? MTN_SOLVE_UNFINISHED
                    : largest < 0 ? MTN_SOLVE_NEGATIVE
                                  : MTN_SOLVE_BAD_DIAGONAL;
    solver->weight_scale = 1 / mtn_unit_scale(sqrt(largest));
    mtn_sweep(&solver->sweeper, set_weights, solver, MTN_SUM, 0, NULL);
    if (least > 0 && solver->settings.constant_null_space && !mtn_solver_annuls_constants(solver))
        solver->fault = MTN_SOLVE_NO_NULL_SPACE;
    if (solver->fault == MTN_SOLVE_UNFINISHED && isfinite(largest) &&
        solver->settings.preconditioner == MTN_MULTIGRID)
        mtn_multigrid_create(solver);
    return mtn_ok(solver->ctx);
}

static void solve_isolated(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    const double *diagonal = job->solver->diagonal;
    for (int64_t i = first; i < first + count; i++)
        if (job->solver->isolated[i] && diagonal[i] * job->x[i] != job->load[i])
            job->x[i] = job->load[i] / diagonal[i];
}

static void zero_free(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    for (int64_t i = first; i < first + count; i++)
        if (!job->solver->isolated[i])
            job->x[i] = 0;
}

/* Its tally is not zero if an isolated unknown is not finite, which no norm would show. */
static void subtract_image(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const problem *job = user;
    const double *image = job->solver->image->data;
    double faults = 0;
    for (int64_t i = first; i < first + count; i++) {
        job->solver->residual[i] = job->solver->isolated[i] ? 0 : job->b[i] - image[i];
        faults += !isfinite(job->x[i]);
    }
    mtn_tally_add(tallies, 1, &faults);
}

static mtn_norms true_residual(const problem *job, mtn_field *x, bool centred) {
    const mtn_solver *solver = job->solver;
    double faults;
    if (centred)
        mtn_solver_remove_mean(solver, job->x);
    solver->system.apply(solver->system.self, x, solver->image, NULL);
    mtn_sweep(&solver->sweeper, subtract_image, job, MTN_SUM, 1, &faults);
    if (centred)
        mtn_solver_remove_mean(solver, solver->residual);
    return faults == 0 ? mtn_solver_norms(solver, solver->residual) : (mtn_norms){NAN, NAN};
}

static void keep_isolated(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    double *known = job->solver->direction->data;
    for (int64_t i = first; i < first + count; i++)
        known[i] = job->solver->isolated[i] ? job->x[i] : 0;
}

/* Isolated unknowns whose columns are not clear, as at an inflow, add to the others' load. */
static mtn_norms load_norms(const problem *job) {
    const mtn_solver *solver = job->solver;
    const mtn_norms given = mtn_solver_norms(solver, job->load);
    if (solver->system.pose || (given.plain != 0 && !solver->settings.unsymmetric))
        return given;
    mtn_sweep(&solver->sweeper, keep_isolated, job, MTN_SUM, 0, NULL);
    return true_residual(job, solver->direction, false);
}

static void multiply_by_diagonal(int64_t first, int64_t count, mtn_tally *tallies,
                                 const void *user) {
    (void)tallies;
    const problem *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->solver->residual[i] = job->solver->diagonal[i] * job->x[i];
}

static mtn_norms scaled(mtn_norms norms, double factor) {
    return (mtn_norms){norms.plain * factor, norms.balanced * factor};
}

/* Judges a residual that a restart fails to lower. */
static mtn_outcome judge_stall(const problem *job, mtn_norms residual, mtn_norms b) {
    const mtn_solver *solver = job->solver;
    mtn_sweep(&solver->sweeper, multiply_by_diagonal, job, MTN_SUM, 0, NULL);
    const mtn_norms terms = mtn_solver_norms(solver, solver->residual);
    if (mtn_norms_excess(residual, b) > ROUNDING_LIMIT)
        return MTN_SOLVE_ILL_CONDITIONED;
    const bool at_rounding =
        mtn_norms_excess(residual, terms) <= ROUNDING && solver->settings.tolerance >= DBL_EPSILON;
    return at_rounding ? MTN_SOLVE_AT_ROUNDING : MTN_SOLVE_STALLED;
}

static mtn_outcome solve(mtn_solver *solver, const mtn_field *b, mtn_field *x) {
    const problem job = {solver, b->data, solver->system.pose ? solver->residual : b->data,
                         x->data};
    mtn_sweep(&solver->sweeper, solve_isolated, &job, MTN_SUM, 0, NULL);
    const mtn_norms size = load_norms(&job);
    if (size.plain == 0)
        mtn_sweep(&solver->sweeper, zero_free, &job, MTN_SUM, 0, NULL);
    mtn_norms goal = scaled(size, solver->settings.tolerance);
    goal.balanced *= BALANCED_SLACK;

    mtn_outcome outcome = solver->fault;
    if (outcome == MTN_SOLVE_UNFINISHED && solver->settings.constant_null_space &&
        !mtn_solver_load_balances(solver, job.load,
                                  size.plain + mtn_solver_norms(solver, job.b).plain))
        outcome = MTN_SOLVE_INCOMPATIBLE;
    const bool centred = solver->settings.constant_null_space && outcome == MTN_SOLVE_UNFINISHED;
    for (mtn_norms previous = {INFINITY, INFINITY};;) {
        const mtn_norms residual = true_residual(&job, x, centred);
        solver->relative_residual = residual.plain == 0 ? 0 : residual.plain / size.plain;
        if (!isfinite(residual.plain) || !isfinite(size.plain))
            return MTN_SOLVE_NOT_FINITE;
        if (mtn_norms_excess(residual, goal) <= 1)
            return MTN_SOLVE_CONVERGED;
        if (outcome != MTN_SOLVE_UNFINISHED)
            return outcome;
        if (mtn_norms_excess(residual, size) > mtn_norms_excess(previous, size) / 2)
            return judge_stall(&job, residual, size);
        /* The recurred residual says nothing once it is a rounding error of the first. */
        const mtn_norms reach = scaled(residual, DBL_EPSILON);
        /* A restart aims well below the goal, so that gaining little proves a stall. */
        const mtn_norms aim = scaled(goal, isfinite(previous.plain) ? 0.25 : 1);
        outcome = (solver->settings.unsymmetric ? mtn_gmres : mtn_conjugate_gradients)(
            solver, residual,
            (mtn_norms){fmax(aim.plain, reach.plain), fmax(aim.balanced, reach.balanced)}, job.x);
        previous = residual;
    }
}

bool mtn_solver_solve(mtn_solver *solver, const mtn_field *b, mtn_field *x) {
    if (!solver || !mtn_ok(solver->ctx))
        return false;
    MTN_COLLECTIVE(solver->ctx);
    MTN_PHASE(solver->ctx, "solve");
    if (!mtn_vectors_fit(solver->system.layout, solver->system.components, x, b, __func__, "b"))
        return false;
    if (solver->system.pose)
        solver->system.pose(solver->system.self, b, x, solver->residual);
    if (!prepare(solver))
        return false;
    solver->iterations = 0;
    solver->outcome = solve(solver, b, x);
    const bool converged =
        solver->outcome == MTN_SOLVE_CONVERGED || solver->outcome == MTN_SOLVE_AT_ROUNDING;
    if (!converged && !solver->settings.unsymmetric && mtn_solver_finds_asymmetry(solver))
        solver->outcome = MTN_SOLVE_NOT_SYMMETRIC;
    return mtn_ok(solver->ctx) && converged;
}

static void check_coordinates(const mtn_operator *system, const mtn_field *coordinates) {
    if (system->components != 2 && system->components != 3)
        mtn_fail(system->layout->ctx, MTN_FAILED,
                 "a solver's coordinates are for displacements of 2 or 3 components, not %d; leave "
                 "them out",
                 system->components);
    const mtn_entry entry = {MTN_DOUBLE,
                             (int)mtn_max(system->components, coordinates->entry.components)};
    mtn_vector_fits(system->layout, entry, coordinates, "mtn_solver_create", "coordinates");
}

static bool read_settings(const mtn_operator *system, const mtn_solver_desc *desc,
                          mtn_solver_desc *settings) {
    mtn_context *ctx = system->layout->ctx;
    if (!mtn_desc_copy(ctx, settings, sizeof *settings, desc))
        return false;
    if (!isfinite(settings->tolerance) || settings->tolerance < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a solver's tolerance must be a positive number, not %g",
                 settings->tolerance);
    if (settings->max_iterations < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a solver's limit on iterations cannot be negative");
    if (settings->constant_null_space && system->components > 1)
        mtn_fail(ctx, MTN_FAILED, "a constant null space is for vectors of one component, not %d",
                 system->components);
    if (settings->constant_null_space && settings->unsymmetric)
        mtn_fail(ctx, MTN_FAILED,
                 "a constant null space is for symmetric matrices; hold one unknown instead");
    if (settings->preconditioner != MTN_MULTIGRID && settings->preconditioner != MTN_JACOBI)
        mtn_fail(ctx, MTN_FAILED, "a solver's preconditioner must be MTN_MULTIGRID or MTN_JACOBI");
    if (settings->coordinates)
        check_coordinates(system, settings->coordinates);
    if (!system->matrix)
        settings->preconditioner = MTN_JACOBI;
    if (settings->tolerance == 0)
        settings->tolerance = DEFAULT_TOLERANCE;
    /* Exact arithmetic needs at most one iteration for each unknown; rounding delays that. */
    if (settings->max_iterations == 0)
        settings->max_iterations = 1000 + 10 * system->layout->total * system->components;
    return mtn_ok(ctx);
}

mtn_solver *mtn_solver_for_operator(mtn_operator system, const mtn_solver_desc *desc) {
    mtn_layout *layout = system.layout;
    mtn_context *ctx = layout->ctx;
    mtn_solver *solver = mtn_alloc(ctx, 1, sizeof *solver);
    if (!solver || !read_settings(&system, desc, &solver->settings))
        return NULL;
    const mtn_solver_desc *given = &solver->settings;
    mtn_check_same(ctx,
                   "tolerance %.17g, max_iterations %lld, preconditioner %d, constant_null_space "
                   "%d, unsymmetric %d",
                   given->tolerance, (long long)given->max_iterations, given->preconditioner,
                   given->constant_null_space, given->unsymmetric);
    const int64_t values = layout->slots * system.components;
    solver->ctx = ctx;
    solver->system = system;
    solver->sweeper = (mtn_sweeper){layout, .components = system.components};
    solver->version = -1;
    solver->diagonal = mtn_alloc(ctx, values, sizeof(double));
    solver->isolated = mtn_alloc(ctx, values, sizeof(bool));
    solver->weights = mtn_alloc(ctx, values, sizeof(double));
    solver->residual = mtn_alloc(ctx, values, sizeof(double));
    solver->direction = mtn_field_create(layout, "search direction", MTN_DOUBLE, system.components);
    solver->image = mtn_field_create(layout, "search image", MTN_DOUBLE, system.components);
    solver->relative_residual = NAN;
    return mtn_ok(ctx) ? solver : NULL;
}

void mtn_solver_destroy(mtn_solver *solver) {
    if (!solver)
        return;
    mtn_context *ctx = solver->ctx;
    mtn_multigrid_destroy(solver->multigrid);
    mtn_field_destroy(solver->image);
    mtn_field_destroy(solver->direction);
    mtn_free(ctx, solver->residual);
    mtn_free(ctx, solver->weights);
    mtn_free(ctx, solver->isolated);
    mtn_free(ctx, solver->diagonal);
    if (solver->system.frees_self)
        mtn_free(ctx, solver->system.self);
    mtn_free(ctx, solver);
}

int64_t mtn_solver_iterations(const mtn_solver *solver) {
    return solver && mtn_ok(solver->ctx) ? solver->iterations : 0;
}

double mtn_solver_residual(const mtn_solver *solver) {
    return solver && mtn_ok(solver->ctx) ? solver->relative_residual : NAN;
}

const char *mtn_solver_outcome(const mtn_solver *solver) {
    return OUTCOMES[solver && mtn_ok(solver->ctx) ? solver->outcome : MTN_SOLVE_UNFINISHED];
}
