/* States a model's residual and Jacobian to Newton's method, and starts a steady solve well. */
#include "nonlinear.h"

#include "residual.h"
#include "system.h"
#include "values/integral.h"
#include "wellposed/checks.h"

/* On the temperatures. Reactions beside a good conductor need more digits than they do. */
static const double TOLERANCE = 1e-12, STAGE_TOLERANCE = 1e-10;

/* A stage that takes more is better left for a shorter step, where the run can choose one. */
enum { STEPS_UNDER_CONTROL = 12 };

/* A front of melting passes only about one quadrature point in a few of Newton's steps. */
enum { STEPS_IN_GIVEN_STEP = 1000 };

enum { MOST_DOUBLINGS = 40 };

static void add_equations(const mtn_element_batch *batch, void *user) {
    const fem_equations *equations = user;
    const fem_model *model = equations->model;
    fem_state state = fem_state_of(model);
    fem_batch_residuals(batch, &state);
    fem_elements all = fem_elements_of(batch, 1);
    for (int row = 0; row < all.count * all.size; row++)
        batch->vectors[row] = -batch->vectors[row];
    if (!batch->matrices)
        return;
    all.vectors = NULL;
    all.linearised = true;
    all.lagged = equations->lagged;
    fem_add_terms(model, &all);
    all.scale = 1 / model->study->setting->stage.span;
    if (model->study->time && fem_are_cells(model, &all))
        fem_add_cell_term(model, &all, model->study->physics->capacity_term);
}

static void prepare_stages(const fem_model *model) {
    const fem_entries *materials = &model->study->materials;
    fem_stage *stage = &model->study->setting->stage;
    stage->origin = fem_create_vector(model, "origin");
    stage->start = fem_create_vector(model, "start");
    mtn_field_copy(stage->origin, model->solution);
    const fem_box box = fem_bounds(model->domain);
    double centre[3];
    for (int i = 0; i < 3; i++)
        centre[i] = (box.lower[i] + box.upper[i]) / 2;
    for (int m = 0; m < materials->count; m++)
        for (int p = 0; p < materials->properties->count; p++)
            if (materials->properties->items[p].required_in_time)
                fem_trace_outline(&materials->items[m].values[p], centre);
}

void fem_state_equations(const fem_model *model, fem_equations *equations) {
    const fem_case *study = model->study;
    const fem_domain *domain = model->domain;
    *equations = (fem_equations){model, .residual = fem_create_vector(model, "residual")};
    const fem_stage *stage = &study->setting->stage;
    study->setting->stage.span = 1;
    if (study->time)
        prepare_stages(model);
    const int most = study->step > 0 ? STEPS_IN_GIVEN_STEP : STEPS_UNDER_CONTROL;
    const double usual = study->time ? STAGE_TOLERANCE : TOLERANCE;
    const mtn_newton_desc settings =
        MTN_NEWTON(.held = fem_held_flags(model),
                   .tolerance = study->tolerance > 0 ? study->tolerance : usual,
                   .max_steps = study->time ? most : 0);
    equations->newton = mtn_newton_create(model->solution, &settings);
    mtn_matrix *jacobian = mtn_mesh_matrix(domain->mesh, 1);
    for (int dimension = domain->dimension; dimension >= 0; dimension--) {
        if (dimension < domain->dimension && !model->setters[dimension])
            continue;
        mtn_loop *loop = mtn_mesh_element_loop(domain->mesh, dimension, add_equations, equations);
        mtn_loop_reads(loop, model->solution);
        mtn_loop_reads(loop, model->remainder);
        if (study->time) {
            mtn_loop_reads(loop, stage->origin);
            mtn_loop_reads(loop, stage->start);
        }
        mtn_loop_assembles(loop, jacobian, equations->residual);
        mtn_newton_add_loop(equations->newton, loop);
    }
    if (study->time)
        mtn_newton_evaluate(equations->newton, equations->residual);
}

/* The heat that the body loses at a uniform temperature, or NaN if a value is out of range. */
static double loss_at(const fem_equations *equations, double level) {
    mtn_field_fill(equations->model->solution, level);
    return mtn_newton_evaluate(equations->newton, equations->residual)
               ? mtn_field_sum(equations->residual)
               : NAN;
}

/* Radiation and natural convection have no slope at their ambients, so a body that nothing else
 * holds starts just past the level at which it loses what it gains. */
static double balanced_level(const fem_equations *equations, double level) {
    const double loss = loss_at(equations, level), way = loss > 0 ? -1 : 1;
    double sound = isnan(loss) ? NAN : level;
    for (int k = 0; loss != 0 && k < MOST_DOUBLINGS && mtn_ok(equations->model->domain->ctx); k++) {
        const double next = level + ldexp(way, k), lost = loss_at(equations, next);
        if (isnan(lost) && !isnan(sound))
            return sound;
        if (!isnan(lost) && way * lost >= 0)
            return next;
        sound = isnan(lost) ? sound : next;
    }
    return level;
}

static void guess(const fem_equations *equations) {
    const fem_model *model = equations->model;
    if (model->study->initial.node) {
        fem_set_initial(model);
        return;
    }
    fem_guess_level(model);
    double low, high;
    mtn_field_bounds(model->solution, &low, &high);
    const bool held = mtn_field_max(model->holders) > 0;
    mtn_field_fill(model->solution, held ? (low + high) / 2 : balanced_level(equations, low));
    fem_set_held(model, model->solution);
}

static void refuse_unsolved(const fem_equations *equations) {
    const bool out_of_range = mtn_newton_outcome_code(equations->newton) == MTN_NEWTON_OUT_OF_RANGE;
    mtn_fail(equations->model->domain->ctx, out_of_range ? MTN_BAD_INPUT : MTN_FAILED,
             "no steady temperature was found: %s; %s, or give the case an initial temperature "
             "nearer to the answer",
             mtn_newton_outcome(equations->newton),
             out_of_range ? "correct that value" : "see what happens with a time");
}

/* The guess is steep beside held nodes, where the change in conductivity would mislead a step. */
void fem_solve_nonlinear(const fem_model *model) {
    mtn_context *ctx = model->domain->ctx;
    fem_equations *equations = mtn_alloc(ctx, 1, sizeof *equations);
    if (!equations)
        return;
    fem_state_equations(model, equations);
    mtn_newton *newton = equations->newton;
    model->study->setting->trying = true;
    guess(equations);
    equations->lagged = true;
    mtn_newton_step(newton);
    const int64_t steps = mtn_newton_steps(newton), iterations = mtn_newton_iterations(newton);
    equations->lagged = false;
    if (!mtn_newton_solve(newton))
        refuse_unsolved(equations);
    model->study->setting->trying = false;
    mtn_report_int(ctx, "iterations", iterations + mtn_newton_iterations(newton));
    mtn_report_int(ctx, "newton_steps", steps + mtn_newton_steps(newton));
    mtn_newton_destroy(newton);
    fem_check_temperatures(model, true);
}
