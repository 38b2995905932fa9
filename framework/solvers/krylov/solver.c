/* Sets a solve up, restarts it from the true residual, and judges how it ended. */
#include "solver.h"
#include "matrix/matrix.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* The balanced norm is a guard, and should not decide an evenly scaled solve. */
static const double BALANCED_SLACK = 10;

/* A residual is rounding error if it is within this part of the diagonal's terms in A x. One above
 * the limit leaves too few digits to call x a solution, whatever the cause. */
static const double ROUNDING = 64 * DBL_EPSILON, ROUNDING_LIMIT = 1e-4;

typedef struct {
    const mtn_solver *solver;
    const double *b, *load; /* the load lasts until the first residual */
    double *x;
    bool posed; /* the load has what the sides add */
} problem;

/* An empty row leaves its unknown alone. The tally counts those that have a load all the same. */
static void solve_isolated(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const problem *job = user;
    const double *diagonal = job->solver->diagonal;
    double unmet = 0;
    for (int64_t i = first; i < first + count; i++) {
        if (!job->solver->isolated[i] || diagonal[i] * job->x[i] == job->load[i])
            continue;
        if (diagonal[i] != 0)
            job->x[i] = job->load[i] / diagonal[i];
        else
            unmet += job->load[i] != 0;
    }
    mtn_tally_add(tallies, 1, &unmet);
}

static void zero_free(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    for (int64_t i = first; i < first + count; i++)
        if (!job->solver->isolated[i])
            job->x[i] = 0;
}

/* Its tally is not zero if an isolated unknown is not finite, which no norm would show. */
MTN_KERNEL static void subtract_image(int64_t first, int64_t count, mtn_tally *tallies,
                                      const void *user) {
    const problem *job = user;
    const double *image = job->solver->image->data, *b = job->b, *x = job->x;
    const bool *isolated = mtn_solver_isolated(job->solver);
    double *residual = job->solver->residual->data;
    int64_t faults = 0;
    for (int64_t i = first; i < first + count; i++)
        residual[i] = b[i] - image[i];
    for (int64_t i = first; isolated && i < first + count; i++)
        residual[i] = isolated[i] ? 0 : residual[i];
    for (int64_t i = first; i < first + count; i++)
        faults += !isfinite(x[i]);
    mtn_tally_add(tallies, 1, &(double){(double)faults});
}

static mtn_norms true_residual(const problem *job, mtn_field *x, bool centred) {
    const mtn_solver *solver = job->solver;
    double faults;
    if (centred)
        mtn_solver_remove_mean(solver, job->x);
    mtn_field_changed(x);
    if (!solver->system->matrix)
        mtn_field_update_ghosts(x);
    solver->system->apply(solver->system, x, solver->image, NULL);
    mtn_sweep(&solver->sweeper, subtract_image, job, MTN_SUM, 1, &faults);
    if (centred)
        mtn_solver_remove_mean(solver, solver->residual->data);
    return faults == 0 ? mtn_solver_norms(solver, solver->residual->data) : (mtn_norms){NAN, NAN};
}

static void keep_isolated(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    double *known = job->solver->direction->data;
    for (int64_t i = first; i < first + count; i++)
        known[i] = job->solver->isolated[i] ? job->x[i] : 0;
}

static void copy_sides(const mtn_solver *solver, mtn_field *x, bool with_values) {
    mtn_field *const vectors[] = {solver->residual, solver->direction, solver->image,
                                  solver->spare};
    if (!x->layout->type->copy_sides)
        return;
    for (size_t k = 0; k < sizeof vectors / sizeof(mtn_field *) && vectors[k]; k++)
        x->layout->type->copy_sides(vectors[k], x, with_values);
}

/* Isolated unknowns whose columns are not clear, as at an inflow, add to the others' load. */
static mtn_norms load_norms(const problem *job, mtn_field *x) {
    const mtn_solver *solver = job->solver;
    const mtn_norms given = mtn_solver_norms(solver, job->load);
    if (job->posed ? !solver->masked : given.plain != 0 && !solver->settings.unsymmetric)
        return given;
    mtn_sweep(&solver->sweeper, keep_isolated, job, MTN_SUM, 0, NULL);
    if (job->posed)
        copy_sides(solver, x, true);
    const mtn_norms whole = true_residual(job, solver->direction, false);
    if (job->posed)
        copy_sides(solver, x, false);
    return whole;
}

static void multiply_by_diagonal(int64_t first, int64_t count, mtn_tally *tallies,
                                 const void *user) {
    (void)tallies;
    const problem *job = user;
    double *terms = job->solver->residual->data;
    for (int64_t i = first; i < first + count; i++)
        terms[i] = job->solver->diagonal[i] * job->x[i];
}

static mtn_norms scaled(mtn_norms norms, double factor) {
    return (mtn_norms){norms.plain * factor, norms.balanced * factor};
}

/* Judges a residual that a restart fails to lower. */
static mtn_solver_status judge_stall(const problem *job, mtn_norms residual, mtn_norms b) {
    const mtn_solver *solver = job->solver;
    mtn_sweep(&solver->sweeper, multiply_by_diagonal, job, MTN_SUM, 0, NULL);
    const mtn_norms terms = mtn_solver_norms(solver, solver->residual->data);
    if (mtn_norms_excess(residual, b) > ROUNDING_LIMIT)
        return MTN_SOLVE_ILL_CONDITIONED;
    const bool at_rounding =
        mtn_norms_excess(residual, terms) <= ROUNDING && solver->settings.tolerance >= DBL_EPSILON;
    return at_rounding ? MTN_SOLVE_AT_ROUNDING : MTN_SOLVE_STALLED;
}

static void subtract_sides(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const problem *job = user;
    const double *image = job->solver->image->data;
    double *load = job->solver->residual->data;
    for (int64_t i = first; i < first + count; i++)
        load[i] = job->b[i] - image[i];
}

/* With values on x's sides an operator gives A x + g. True residuals use it as it is, and search
 * directions get the same sides with values of zero. This makes the residual b - g, with the values
 * of the held points. */
static void pose(const problem *job, mtn_field *x) {
    const mtn_solver *solver = job->solver;
    copy_sides(solver, x, true);
    memset(solver->direction->data, 0, (size_t)x->layout->slots * x->entry_size);
    x->layout->type->hold_sides(solver->direction);
    solver->system->apply(solver->system, solver->direction, solver->image, NULL);
    mtn_sweep(&solver->sweeper, subtract_sides, job, MTN_SUM, 0, NULL);
    x->layout->type->hold_sides(solver->residual);
}

static mtn_solver_status solve(mtn_solver *solver, const mtn_field *b, mtn_field *x) {
    const bool posed = x->layout->type->copy_sides && !solver->system->matrix;
    const problem job = {solver, b->data, posed ? solver->residual->data : b->data, x->data, posed};
    if (posed)
        pose(&job, x);
    copy_sides(solver, x, false);
    if (!mtn_solver_prepare(solver))
        return MTN_SOLVE_UNFINISHED;
    double unmet = 0;
    if (mtn_solver_isolated(solver))
        mtn_sweep(&solver->sweeper, solve_isolated, &job, MTN_SUM, 1, &unmet);
    if (unmet > 0) {
        solver->relative_residual = NAN;
        return MTN_SOLVE_BAD_DIAGONAL;
    }
    const mtn_norms size = load_norms(&job, x);
    solver->load_size = size.plain;
    if (size.plain == 0)
        mtn_sweep(&solver->sweeper, zero_free, &job, MTN_SUM, 0, NULL);
    mtn_norms goal = scaled(size, solver->settings.tolerance);
    goal.balanced *= BALANCED_SLACK;

    mtn_solver_status outcome = solver->fault;
    if (outcome == MTN_SOLVE_UNFINISHED && solver->settings.constant_null_space &&
        !mtn_solver_load_balances(solver, job.load,
                                  size.plain + mtn_solver_norms(solver, job.b).plain))
        outcome = MTN_SOLVE_INCOMPATIBLE;
    const bool centred = solver->settings.constant_null_space && outcome == MTN_SOLVE_UNFINISHED;
    for (mtn_norms previous = {INFINITY, INFINITY};;) {
        const mtn_norms residual = true_residual(&job, x, centred);
        solver->relative_residual = residual.plain == 0 ? 0 : residual.plain / size.plain;
        if (solver->iterations == 0)
            mtn_solver_monitor(solver, residual.plain);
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
        if (mtn_solver_falls_back(solver, outcome)) {
            outcome = MTN_SOLVE_UNFINISHED;
            previous = (mtn_norms){INFINITY, INFINITY};
        }
    }
}

void mtn_solver_monitor(const mtn_solver *solver, double residual) {
    if (solver->settings.monitor && mtn_ok(solver->ctx))
        mtn_note(solver->ctx, "%s: iteration %lld, residual %.3e", solver->settings.name,
                 (long long)solver->iterations, residual == 0 ? 0 : residual / solver->load_size);
}

bool mtn_solver_solve(mtn_solver *solver, const mtn_field *b, mtn_field *x) {
    if (!solver || !mtn_operator_usable(solver->system, __func__))
        return false;
    MTN_COLLECTIVE(solver->ctx);
    MTN_PHASE(solver->ctx, "solve");
    if (!mtn_vectors_fit(solver->system->layout, solver->system->components, x, b, __func__, "b"))
        return false;
    mtn_field_note(b, MTN_READ);
    mtn_field_note(x, MTN_PERHAPS_READ);
    solver->iterations = 0;
    memset(&solver->review, 0, sizeof solver->review);
    solver->outcome = solve(solver, b, x);
    mtn_solver_set_safe(solver, false);
    const bool converged =
        solver->outcome == MTN_SOLVE_CONVERGED || solver->outcome == MTN_SOLVE_AT_ROUNDING;
    if (!converged && !solver->settings.unsymmetric && mtn_solver_finds_asymmetry(solver))
        solver->outcome = MTN_SOLVE_NOT_SYMMETRIC;
    if (solver->settings.monitor && mtn_ok(solver->ctx))
        mtn_note(solver->ctx, "%s: %s; the true residual is %.3e; preconditioner: %s",
                 solver->settings.name, mtn_outcome_text(solver->outcome),
                 solver->relative_residual, mtn_solver_method(solver));
    return mtn_ok(solver->ctx) && converged;
}
