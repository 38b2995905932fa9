/* Solves for corrections to the solution, until it and the reactions have converged.
 *
 * Beside a stiff part, a small residual says little, and the matrix's own rounding acts as a leak.
 * Iterative refinement cures both, since the residual that drives it is free of that rounding. */
#include "refinement.h"

#include "case/slants.h"
#include "residual.h"
#include "results/reactions.h"
#include "text.h"

#include <float.h>

/* The relative change in results that still counts as good where rounding ends the refinement. */
static const double GOOD_ENOUGH = 1e-6;

/* The most that rounding the matrix may change a correction, as a part of that correction. Below
 * it refinement is sure to converge, so that success does not hang on how the rounding falls. */
static const double MOST_ROUNDING = 0.05;

/* Below this contrast, a solve that met its tolerance is far from that limit. */
static const double SAFE_CONTRAST = 1e7;

/* A tolerance above this would pass off a wrong solution, so no message suggests one. */
static const double USEFUL_RESIDUAL = 1e-4;

enum { MOST_PASSES = 30 };

typedef struct {
    const fem_model *model;
    fem_system *system;
    int64_t iterations;
} refinement;

static double largest_size(const mtn_field *field) {
    return mtn_field_norm(field, MTN_NORM_MAX);
}

static const char *when(const refinement *work) {
    const fem_system *system = work->system;
    return system->capacity > 0 ? fem_format(work->model->domain->ctx, " at t = %g", system->time)
                                : "";
}

static const char *advice(const fem_model *model) {
    return model->study->physics->stress
               ? "look for extreme values, badly shaped cells, and parts over 1000 times as long "
                 "as they are thick, which need more supports or a beam or shell model"
               : "look for extreme values and badly shaped cells";
}

static void refuse_beyond_doubles(const refinement *work) {
    const fem_model *model = work->model;
    const char *cure =
        work->system->contrast > FEM_MILD_CONTRAST
            ? fem_format(model->domain->ctx,
                         "its stiffest element is %.0e times as stiff as its softest cell; a "
                         "contrast of 1e6 has nearly the same effect, so use that",
                         work->system->contrast)
            : advice(model);
    mtn_fail(model->domain->ctx, MTN_FAILED,
             "no convergence%s: the case is too ill-conditioned for double precision; %s",
             when(work), cure);
}

static void refuse_unconverged(const refinement *work) {
    mtn_solver *solver = work->system->solver;
    const double residual = mtn_solver_residual(solver);
    mtn_fail(work->model->domain->ctx, MTN_FAILED,
             "no convergence%s: %s (relative residual %.3g after %lld iterations); %s", when(work),
             mtn_solver_outcome(solver), fabs(residual), (long long)mtn_solver_iterations(solver),
             residual < USEFUL_RESIDUAL ? "raise the case's tolerance" : advice(work->model));
}

/* Solves for the system's correction from its load, and says whether that met the tolerance. */
static bool solve(refinement *work) {
    const fem_system *system = work->system;
    fem_clear_held(work->model, system->load);
    mtn_field_fill(system->correction, 0);
    const bool converged = mtn_solver_solve(system->solver, system->load, system->correction);
    fem_project(work->model, system->correction);
    work->iterations += mtn_solver_iterations(system->solver);
    return converged;
}

static void apply_correction(const refinement *work) {
    const fem_system *system = work->system;
    fem_advance(work->model, 1, system->correction);
    if (work->model->rate)
        mtn_field_axpby(work->model->rate, system->capacity, system->correction, 1);
}

/* Skeel's condition number, nearly: the response to a load of the matrix's own diagonal. */
static void check_conditioning(refinement *work) {
    fem_system *system = work->system;
    if (system->well_conditioned)
        return;
    mtn_field_fill(system->load, 0);
    fem_add_diagonal(work->model, system->capacity, system->load);
    solve(work);
    const double rounding = DBL_EPSILON * largest_size(system->correction);
    system->well_conditioned = rounding < MOST_ROUNDING && mtn_solver_residual(system->solver) < 1;
    if (!system->well_conditioned)
        refuse_beyond_doubles(work);
}

/* `idle_flow` is a reaction so small for this case that its own digits do not matter. */
static void refine(refinement *work, double first_size, double idle_flow) {
    const fem_model *model = work->model;
    const fem_system *system = work->system;
    mtn_context *ctx = model->domain->ctx;
    const double size =
        fmax(first_size, mtn_field_max(model->solution) - mtn_field_min(model->solution));
    fem_reaction *reactions = fem_reactions(model);
    double change = INFINITY, overall = INFINITY;
    for (int pass = 0; pass < MOST_PASSES && mtn_ok(ctx); pass++) {
        mtn_field_fill(system->load, 0);
        fem_add_residual(model, model->domain->dimension, system->load);
        solve(work);
        apply_correction(work);
        fem_reaction *before = reactions;
        reactions = fem_reactions(model);
        const fem_reaction_change moved =
            fem_compare_reactions(model, before, reactions, idle_flow);
        mtn_free(ctx, before);
        const double step = size > 0 ? largest_size(system->correction) / size : 0, last = change;
        change = fmax(step, moved.of_each);
        overall = fmax(step, moved.of_largest);
        if (!(change > FEM_MILD_CONTRAST * system->tolerance) || (pass > 1 && change > last / 2))
            break;
    }
    mtn_free(ctx, reactions);
    if (!(overall <= fmax(GOOD_ENOUGH, FEM_MILD_CONTRAST * system->tolerance)))
        refuse_beyond_doubles(work);
}

int64_t fem_system_solve(const fem_model *model, fem_system *system) {
    refinement work = {model, system, 0};
    const bool converged = solve(&work);
    const double residual = mtn_solver_residual(system->solver);
    if (!isfinite(residual) || (!converged && system->tolerance < DBL_EPSILON))
        refuse_unconverged(&work);
    apply_correction(&work);
    const bool met = converged && residual <= FEM_MILD_CONTRAST * system->tolerance;
    if ((met && system->contrast <= FEM_MILD_CONTRAST) || !mtn_ok(model->domain->ctx))
        return work.iterations;
    const double first_size = largest_size(system->correction);
    const double idle_flow = largest_size(system->load) / system->contrast / FEM_MILD_CONTRAST;
    if (!met || system->contrast > SAFE_CONTRAST)
        check_conditioning(&work);
    refine(&work, first_size, idle_flow);
    return work.iterations;
}
