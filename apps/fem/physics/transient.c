/* States M du/dt + K u = f to the library's implicit integrator.
 *
 * Its stages have one span, so a linear case's share a matrix and its multigrid. */
#include "transient.h"

#include "nonlinear.h"
#include "refinement.h"
#include "residual.h"
#include "wellposed/checks.h"

/* Times this close, as a part of the step, are the same. */
static const double SAME_TIME = 1e-6;

/* On a step's error by a method of first order, as a part of the temperature's range. */
static const double STEP_TOLERANCE = 1e-3;

/* SDIRK2's second stage has its origin at this many times the first's change: (1 - gamma) / gamma.
 */
static const double CARRY = 1 + M_SQRT2;

typedef struct {
    fem_model *model;
    fem_history *history;
    fem_changes changes;
    mtn_integrator *integrator;
    double span; /* that the system was made for; 0 before the first */
    fem_system system;
    mtn_matrix *stiffness, *capacity; /* the cells' K, and M */
    mtn_field *sources;               /* the cells' f */
    mtn_field *work, *product;
    fem_equations equations; /* in place of all those, in a nonlinear case */
    bool uncounted;          /* the iterations of their last solve are */
    bool damped;             /* this step is the first, and is taken by backward Euler */
    double time;
    int64_t iterations, fingerprint, saved_fingerprint;
} stepper;

static void update_matrices(stepper *march, double span) {
    if (march->span == 0 || march->changes.matrix) {
        mtn_matrix_destroy(march->stiffness);
        mtn_matrix_destroy(march->capacity);
        march->stiffness = fem_cell_matrix(march->model, true);
        march->capacity = fem_cell_matrix(march->model, false);
    }
    if (march->span != span || march->changes.matrix)
        fem_assemble(march->model, 1 / span, &march->system);
    march->span = span;
}

static void count_iterations(stepper *march, bool solve_follows) {
    if (march->uncounted)
        march->iterations += mtn_newton_iterations(march->equations.newton);
    march->uncounted = solve_follows && march->equations.newton;
}

/* A second stage follows each first one that was solved, whose origin was the step's start. */
static void begin_stage(const stepper *march) {
    fem_stage *stage = &march->model->study->setting->stage;
    const mtn_newton_status last = mtn_newton_outcome_code(march->equations.newton);
    const bool second = march->uncounted && !march->damped && stage->carry == 0 &&
                        (last == MTN_NEWTON_CONVERGED || last == MTN_NEWTON_AT_ROUNDING);
    stage->carry = second ? CARRY : 0;
    if (second)
        mtn_field_copy(stage->start, stage->origin);
}

/* It comes before each stage. */
static void hold_nodes(double time, void *user) {
    begin_stage(user);
    count_iterations(user, true);
    const fem_model *model = ((const stepper *)user)->model;
    fem_case_set_time(model->study, time);
    fem_set_held(model, model->solution);
}

static void subtract_level(const mtn_range *nodes, void *user) {
    const double level = *(const double *)user;
    for (int64_t i = nodes->first; i < nodes->end; i++)
        nodes->out[0][i] = (nodes->in[0][i] - level) + nodes->in[1][i];
}

/* f - K u - M du/dt. The cells' K gives nothing for a constant, and so meets u without one. */
static void find_residual(const stepper *march, mtn_field *residual) {
    const fem_model *model = march->model;
    fem_for_nodes(model->domain, subtract_level, &(double){mtn_field_min(model->solution)},
                  (fem_uses){{model->solution, model->remainder}, .updates = {march->work}});
    mtn_matrix_apply(march->stiffness, march->work, residual);
    mtn_matrix_apply(march->capacity, model->rate, march->product);
    mtn_field_axpby(residual, -1, march->product, -1);
    mtn_field_axpby(residual, 1, march->sources, 1);
    fem_add_residual(model, model->domain->dimension - 1, residual);
}

/* It follows hold_nodes, which has given the case its time. */
static bool solve_stage(double time, double span, void *user) {
    stepper *march = user;
    const fem_model *model = march->model;
    if (march->span == 0 || march->changes.cell_load) {
        mtn_field_fill(march->sources, 0);
        fem_add_sources(model, march->sources);
    }
    update_matrices(march, span);
    find_residual(march, march->system.load);
    march->system.time = time;
    march->iterations += fem_system_solve(model, &march->system);
    return true;
}

/* Times are whole multiples of the step, so that a run which is continued past its first end has
 * the bits of an unbroken one. Only a snapshot or an end between two of them shortens a step. */
static void take_given_step(stepper *march, mtn_run *run) {
    const double step = march->model->study->step, start = march->time;
    const double slack = SAME_TIME * step, whole = floor(start / step + SAME_TIME);
    const bool late = start - whole * step > slack;
    mtn_run_advance(run, late ? (whole + 1) * step - start : step);
    const bool early = (whole + 1) * step - march->time > slack;
    const double from = late ? start : whole * step, to = early ? march->time : (whole + 1) * step;
    if (to > from)
        mtn_integrator_advance(march->integrator, from, to, late || early ? to - from : step);
}

static void take_step(stepper *march, mtn_run *run) {
    const fem_case *study = march->model->study;
    study->setting->trying = study->nonlinear;
    march->damped = study->step > 0 && march->time == 0;
    if (study->step > 0)
        take_given_step(march, run);
    else
        mtn_run_integrate(run, march->integrator, fem_case_longest_step(study, march->time));
    study->setting->trying = false;
    count_iterations(march, false);
    fem_case_set_time(study, march->time);
    fem_check_temperatures(march->model, false);
}

static mtn_integrator *create_integrator(stepper *march) {
    fem_model *model = march->model;
    const fem_case *study = model->study;
    mtn_integrator_desc method =
        MTN_INTEGRATOR(.method = MTN_SDIRK2, .user = march, .hold = hold_nodes);
    if (study->step == 0) {
        method.tolerance = study->step_tolerance > 0 ? study->step_tolerance : STEP_TOLERANCE;
        method.level = &model->start;
    }
    if (study->nonlinear) {
        fem_state_equations(model, &march->equations);
        method.newton = march->equations.newton;
        method.origin = study->setting->stage.origin;
        method.span = &study->setting->stage.span;
    } else {
        march->system = fem_system_create(model);
        march->sources = fem_create_vector(model, "sources");
        march->work = fem_create_vector(model, "work");
        march->product = fem_create_vector(model, "product");
        method.held = &model->holders;
        method.solve_stage = solve_stage;
        method.remainders = &model->remainder;
    }
    return mtn_integrator_create(1, &model->solution, &model->rate, &method);
}

/* The run loop compares only the options, and the case's problem is in its files. */
static void refuse_other_problem(void *user) {
    const stepper *march = user;
    if (march->saved_fingerprint != march->fingerprint)
        mtn_option_refuse(march->model->domain->ctx, "restart",
                          "it is of another problem; of %s and its mesh, only the end time, the "
                          "probes and exact may change",
                          march->model->study->root->file);
}

static void before_write(void *user) {
    const stepper *march = user;
    refuse_other_problem(user);
    if (march->model->study->nonlinear) /* values are then looked at outside any loop */
        mtn_field_update_ghosts(march->model->solution);
    fem_history_update(march->history);
}

static mtn_run *open_run(stepper *march, int64_t steps) {
    const fem_model *model = march->model;
    mtn_field *coordinates = mtn_mesh_coordinates(model->domain->mesh);
    march->saved_fingerprint = march->fingerprint =
        (int64_t)fem_case_hash(model->study, mtn_field_digest(1, &coordinates));
    mtn_run *run = mtn_run_open(model->domain->ctx, steps);
    mtn_run_track(run, model->solution);
    mtn_run_keep(run, model->rate);
    mtn_run_keep_optional(run, model->remainder);
    fem_stage *stage = &model->study->setting->stage;
    if (stage->origin) { /* for the reactions, should no step follow a restart */
        mtn_run_keep(run, stage->origin);
        mtn_run_keep(run, stage->start);
        mtn_run_keep_real(run, "span", &stage->span);
        mtn_run_keep_real(run, "carry", &stage->carry);
    }
    mtn_run_keep_int(run, "iterations", &march->iterations);
    mtn_run_keep_int(run, "case", &march->saved_fingerprint);
    mtn_run_until(run, "time", &march->time, model->study->end);
    mtn_run_before_write(run, before_write, march);
    fem_history_open(march->history, run);
    return run;
}

double fem_march(fem_model *model, int64_t steps, fem_history *history) {
    mtn_context *ctx = model->domain->ctx;
    stepper march = {.model = model, .history = history, .changes = fem_case_changes(model->study)};
    model->rate = fem_create_vector(model, "rate");
    model->start = fem_set_initial(model);
    fem_check_temperatures(model, true);
    march.integrator = create_integrator(&march);
    mtn_run *run = open_run(&march, steps);
    while (mtn_run_step(run)) {
        refuse_other_problem(&march);
        fem_history_note(history);
        take_step(&march, run);
    }
    fem_history_note(history);
    fem_case_set_time(model->study, march.time);
    mtn_report_int(ctx, "iterations", march.iterations);
    mtn_report_int(ctx, "steps", mtn_run_current_step(run));
    mtn_report(ctx, "time", march.time);
    return march.time;
}
