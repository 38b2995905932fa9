/* Makes a solver from its settings and options, and answers questions about it. */
#include "matrix/matrix.h"
#include "solver.h"
#include <math.h>
#include <muntin/options.h>
#include <stddef.h>

static const double DEFAULT_TOLERANCE = 1e-10;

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
    [MTN_SOLVE_BAD_PRECONDITIONER] = "the preconditioner is not positive definite",
    [MTN_SOLVE_OUT_OF_MEMORY] =
        "GMRES needs a longer basis than memory holds; use a better preconditioner or more nodes",
    [MTN_SOLVE_STAGNANT] = "GMRES has stopped gaining; the matrix is singular, or nearly so",
    [MTN_SOLVE_NOT_FINITE] = "a value is infinite or not a number"};

/* An option that keeps the program's default is left out of a restart's comparison, so a program
 * can gain these options and still read its earlier checkpoints. */
void mtn_option_solver(mtn_context *ctx, const char *name, mtn_solver_desc *desc) {
    if (!ctx)
        return;
    if (!name || !*name || !desc || desc->struct_size <= offsetof(mtn_solver_desc, monitor)) {
        mtn_fail(ctx, MTN_FAILED, "mtn_option_solver needs a name, and settings from MTN_SOLVER");
        return;
    }
    MTN_SCRATCH char *tolerance = mtn_format(ctx, "%s-tolerance", name);
    MTN_SCRATCH char *method = mtn_format(ctx, "%s-method", name);
    MTN_SCRATCH char *monitor = mtn_format(ctx, "%s-monitor", name);
    if (!monitor)
        return;
    const double usual_tolerance = desc->tolerance != 0 ? desc->tolerance : DEFAULT_TOLERANCE;
    const bool usual_method = desc->unsymmetric;
    desc->name = name;
    desc->tolerance =
        mtn_option_real(ctx, tolerance, usual_tolerance, "the relative residual that ends a solve");
    desc->unsymmetric = mtn_option_choice(ctx, method, "cg|gmres", usual_method,
                                          "cg needs a symmetric positive definite system");
    desc->monitor |= mtn_option_flag(ctx, monitor, "print the residual of each iteration");
    if (desc->tolerance <= 0)
        mtn_option_refuse(ctx, tolerance, "it must be above zero, such as 1e-8");
    if (desc->unsymmetric && desc->constant_null_space)
        mtn_option_refuse(ctx, method, "this system has a constant null space, which needs cg");
    if (desc->tolerance == usual_tolerance)
        mtn_option_mark_control(ctx, tolerance);
    if (desc->unsymmetric == usual_method)
        mtn_option_mark_control(ctx, method);
    mtn_option_mark_control(ctx, monitor);
}

static double checked_tolerance(mtn_context *ctx, double tolerance) {
    if (!isfinite(tolerance) || tolerance < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a solver's tolerance must be a positive number, not %g",
                 tolerance);
    return tolerance == 0 ? DEFAULT_TOLERANCE : tolerance;
}

void mtn_solver_set_tolerance(mtn_solver *solver, double tolerance) {
    if (!solver || !mtn_ok(solver->ctx))
        return;
    MTN_COLLECTIVE(solver->ctx);
    solver->settings.tolerance = checked_tolerance(solver->ctx, tolerance);
    mtn_check_same(solver->ctx, "tolerance %.17g", tolerance);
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
    settings->tolerance = checked_tolerance(ctx, settings->tolerance);
    if (settings->max_iterations < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "a solver's limit on iterations cannot be negative");
    if (settings->constant_null_space && system->components > 1)
        mtn_fail(ctx, MTN_FAILED, "a constant null space is for vectors of one component, not %d",
                 system->components);
    if (settings->constant_null_space && settings->unsymmetric)
        mtn_fail(ctx, MTN_FAILED,
                 "a constant null space is for symmetric matrices; hold one unknown instead");
    if ((unsigned)settings->preconditioner > MTN_MULTIGRID_ONLY)
        mtn_fail(ctx, MTN_FAILED,
                 "a solver's preconditioner must be MTN_MULTIGRID, MTN_JACOBI, MTN_DIRECT or "
                 "MTN_MULTIGRID_ONLY");
    if (settings->preconditioner == MTN_DIRECT && !system->matrix && !system->assemble)
        mtn_fail(ctx, MTN_FAILED,
                 "MTN_DIRECT needs a matrix or a grid's loop; for another system, give it to "
                 "mtn_matrix_preconditioner");
    if (settings->coordinates)
        check_coordinates(system, settings->coordinates);
    settings->name = mtn_format(ctx, "%s", settings->name ? settings->name : "solver");
    if (settings->max_iterations == 0) /* GMRES may need as many again for its longest cycles */
        settings->max_iterations = mtn_usual_iterations(system) * (settings->unsymmetric ? 2 : 1);
    return mtn_ok(ctx);
}

mtn_solver *mtn_operator_solver(mtn_operator *system, mtn_operator *preconditioner,
                                const mtn_solver_desc *desc) {
    if (!mtn_operator_usable(system, __func__) ||
        (preconditioner && !mtn_operator_usable(preconditioner, __func__)))
        return NULL;
    mtn_layout *layout = system->layout;
    mtn_context *ctx = layout->ctx;
    MTN_COLLECTIVE(ctx);
    if (preconditioner &&
        (preconditioner->layout != layout || preconditioner->components != system->components))
        mtn_fail(
            ctx, MTN_FAILED,
            "mtn_operator_solver: the preconditioner needs the system's layout and components");
    mtn_solver *solver = mtn_alloc(ctx, 1, sizeof *solver);
    if (!solver || !read_settings(system, desc, &solver->settings))
        return NULL;
    const mtn_solver_desc *given = &solver->settings;
    mtn_check_same(ctx,
                   "tolerance %.17g, max_iterations %lld, preconditioner %d, constant_null_space "
                   "%d, unsymmetric %d",
                   given->tolerance, (long long)given->max_iterations, given->preconditioner,
                   given->constant_null_space, given->unsymmetric);
    const int64_t values = layout->slots * system->components;
    solver->ctx = ctx;
    solver->system = system;
    solver->sweeper = (mtn_sweeper){layout, .components = system->components};
    solver->preconditioner = preconditioner;
    solver->owns_preconditioner = !preconditioner;
    solver->changes = -1;
    solver->diagonal = mtn_alloc(ctx, values, sizeof(double));
    solver->isolated = mtn_alloc(ctx, values, sizeof(bool));
    solver->weights = mtn_alloc(ctx, values, sizeof(double));
    /* An operator may fill these two from any thread; the others are first written by sweeps. */
    mtn_layout_touch(layout, solver->diagonal, system->components * sizeof(double));
    mtn_layout_touch(layout, solver->isolated, system->components * sizeof(bool));
    solver->residual = mtn_work_vector(system, "residual");
    solver->direction = mtn_work_vector(system, "search direction");
    solver->image = mtn_work_vector(system, "search image");
    if (given->unsymmetric)
        solver->spare = mtn_work_vector(system, "residual");
    if (given->constant_null_space)
        solver->largest_load = mtn_kept_number_claim(ctx);
    solver->relative_residual = NAN;
    return mtn_ok(ctx) ? solver : NULL;
}

mtn_solver *mtn_solver_owning(mtn_operator *system, const mtn_solver_desc *desc) {
    mtn_solver *solver = mtn_operator_solver(system, NULL, desc);
    if (solver)
        solver->owns_system = true;
    return solver;
}

void mtn_solver_destroy(mtn_solver *solver) {
    if (!solver)
        return;
    mtn_context *ctx = solver->ctx;
    mtn_solver_drop_levels(solver);
    if (solver->findings)
        solver->system->forget(solver);
    mtn_kept_number_release(solver->largest_load);
    mtn_field_destroy(solver->spare);
    mtn_field_destroy(solver->image);
    mtn_field_destroy(solver->direction);
    mtn_field_destroy(solver->residual);
    mtn_free(ctx, (char *)solver->settings.name);
    mtn_free(ctx, solver->weights);
    mtn_free(ctx, solver->isolated);
    mtn_free(ctx, solver->diagonal);
    if (solver->owns_system)
        mtn_operator_destroy(solver->system);
    mtn_free(ctx, solver);
}

int64_t mtn_solver_iterations(const mtn_solver *solver) {
    return solver && mtn_ok(solver->ctx) ? solver->iterations : 0;
}

double mtn_solver_residual(const mtn_solver *solver) {
    return solver && mtn_ok(solver->ctx) ? solver->relative_residual : NAN;
}

mtn_solver_status mtn_solver_outcome_code(const mtn_solver *solver) {
    return solver && mtn_ok(solver->ctx) ? solver->outcome : MTN_SOLVE_UNFINISHED;
}

const char *mtn_outcome_text(mtn_solver_status outcome) {
    return OUTCOMES[outcome];
}

const char *mtn_solver_outcome(const mtn_solver *solver) {
    return mtn_outcome_text(mtn_solver_outcome_code(solver));
}
