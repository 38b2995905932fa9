/* Solves M du/dt + K u = f by Alexander's two-stage, L-stable, second-order SDIRK scheme.
 *
 * Each stage is a backward Euler step of one span, so all share a matrix and its multigrid. */
#include "transient.h"

static const double GAMMA = 1 - M_SQRT1_2;

/* SDIRK lets a sudden boundary value overshoot by up to a fifth for one step. Backward Euler does
 * not, and taking only the first step with it keeps the order (Rannacher, 1984). */
enum { FIRST_STEP_PARTS = 4 };

/* Times this close, as a part of the step, are the same. */
static const double SAME_TIME = 1e-6;

typedef struct {
    fem_model *model;
    int64_t count; /* of owned nodes */
    fem_changes changes;
    double span; /* that the system was made for; 0 before the first */
    fem_system system;
    mtn_matrix *stiffness, *capacity;
    mtn_field *sources, *load; /* f from the cells, and from the boundaries too */
    mtn_field *start, *held, *product;
    double time;
    int64_t iterations, fingerprint, saved_fingerprint;
} stepper;

static mtn_field *make_field(const fem_model *model, const char *name) {
    return mtn_field_create(mtn_mesh_nodes(model->domain->mesh), name, MTN_DOUBLE, 1);
}

/* y = a x + b y */
static void combine(const stepper *march, double a, mtn_field *x, double b, mtn_field *y) {
    const double *from = mtn_field_data(x);
    double *to = mtn_field_data(y);
    for (int64_t i = 0; from && to && i < march->count; i++)
        to[i] = a * from[i] + (b == 0 ? 0 : b * to[i]);
}

static void clear_held(const stepper *march, mtn_field *field) {
    const int32_t *holders = mtn_field_data(march->model->holders);
    double *values = mtn_field_data(field);
    for (int64_t i = 0; holders && values && i < march->count; i++)
        values[i] = holders[i] ? 0 : values[i];
}

static void update_matrices(stepper *march, double span) {
    if (march->span == 0 || march->changes.matrix) {
        mtn_matrix_destroy(march->stiffness);
        mtn_matrix_destroy(march->capacity);
        march->stiffness = fem_assemble_matrix(march->model, (fem_blend){true, 0}, NULL);
        march->capacity = fem_assemble_matrix(march->model, (fem_blend){false, 1}, NULL);
    }
    if (march->span != span || march->changes.matrix) {
        fem_system_destroy(&march->system);
        march->system = fem_assemble(march->model, 1 / span);
    }
    march->span = span;
}

static void update_load(const stepper *march) {
    const int cells = march->model->domain->dimension;
    const fem_blend steady = {true, 0};
    if (march->span == 0 || march->changes.cell_load) {
        combine(march, 0, march->held, 0, march->sources);
        fem_assemble_dimensions(march->model, steady, cells, cells, NULL, march->sources);
    }
    if (march->span == 0 || march->changes.cell_load || march->changes.side_load) {
        combine(march, 1, march->sources, 0, march->load);
        fem_assemble_dimensions(march->model, steady, cells - 1, 0, NULL, march->load);
    }
    fem_set_held(march->model, march->held);
}

/* Solves M (u - start) / span + K u = f at a time, from the guess in u. With the held values g
 * taken out of u, the system's load is f + M (start - g) / span - K g. */
static void take_stage(stepper *march, double time, double span) {
    const fem_model *model = march->model;
    fem_case_set_time(model->study, time);
    update_load(march);
    update_matrices(march, span);
    mtn_field *load = march->system.load, *rate = model->rate, *u = model->solution;
    combine(march, 1 / span, march->start, 0, rate);
    combine(march, -1 / span, march->held, 1, rate);
    mtn_matrix_apply(march->capacity, rate, load);
    mtn_matrix_apply(march->stiffness, march->held, march->product);
    combine(march, -1, march->product, 1, load);
    combine(march, 1, march->load, 1, load);
    clear_held(march, load);
    clear_held(march, u);
    march->iterations += fem_system_solve(model, &march->system, u, time);
    combine(march, 1 / span, u, -1, rate);
    combine(march, 1, march->held, 1, u);
}

static void take_first_step(stepper *march, double span) {
    for (int part = 1; part <= FIRST_STEP_PARTS; part++) {
        combine(march, 1, march->model->solution, 0, march->start);
        take_stage(march, span * part / FIRST_STEP_PARTS, span / FIRST_STEP_PARTS);
    }
}

/* The rate of change extrapolates a guess for each stage. */
static void take_later_step(stepper *march, double from, double to, double span) {
    mtn_field *u = march->model->solution, *rate = march->model->rate;
    combine(march, 1, u, 0, march->start);
    combine(march, GAMMA * span, rate, 1, u);
    take_stage(march, from + GAMMA * span, GAMMA * span);
    combine(march, (1 - GAMMA) * span, rate, 1, march->start);
    combine(march, (1 - GAMMA) * span, rate, 1, u);
    take_stage(march, to, GAMMA * span);
}

/* Times are whole multiples of the step, so that a run which is continued past its first end has
 * the bits of an unbroken one. Only an end between two of them shortens a step. */
static void take_step(stepper *march) {
    const double step = march->model->study->step, end = march->model->study->end;
    const double slack = SAME_TIME * step, whole = floor(march->time / step + SAME_TIME);
    const bool late = march->time - whole * step > slack, early = (whole + 1) * step - end > slack;
    const double from = late ? march->time : whole * step, to = early ? end : (whole + 1) * step;
    const double span = late || early ? to - from : step;
    if (march->time == 0)
        take_first_step(march, span);
    else if (span > 0)
        take_later_step(march, from, to, span);
    march->time = end - to > slack ? to : end;
}

static void set_initial(const stepper *march) {
    const fem_model *model = march->model;
    const double *x = mtn_field_data(mtn_mesh_coordinates(model->domain->mesh));
    const int32_t *holders = mtn_field_data(model->holders);
    double *u = mtn_field_data(model->solution);
    for (int64_t node = 0; node < march->count && mtn_ok(model->domain->ctx); node++)
        if (!holders[node])
            u[node] = fem_value_at(&model->study->initial, 0, &x[3 * node]);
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

static mtn_run *open_run(stepper *march, int64_t steps) {
    const fem_model *model = march->model;
    mtn_field *coordinates = mtn_mesh_coordinates(model->domain->mesh);
    march->saved_fingerprint = march->fingerprint =
        (int64_t)fem_case_hash(model->study, mtn_field_digest(1, &coordinates));
    mtn_run *run = mtn_run_open(model->domain->ctx, steps);
    mtn_run_track(run, model->solution);
    mtn_run_keep(run, model->rate);
    mtn_run_keep_int(run, "iterations", &march->iterations);
    mtn_run_keep_int(run, "case", &march->saved_fingerprint);
    mtn_run_until(run, "time", &march->time, model->study->end);
    mtn_run_before_write(run, refuse_other_problem, march);
    return run;
}

void fem_march(fem_model *model, int64_t steps) {
    mtn_context *ctx = model->domain->ctx;
    stepper march = {.model = model,
                     .count = mtn_layout_owned(mtn_mesh_nodes(model->domain->mesh)),
                     .changes = fem_case_changes(model->study)};
    model->rate = make_field(model, "rate");
    march.sources = make_field(model, "sources");
    march.load = make_field(model, "load");
    march.start = make_field(model, "start");
    march.held = make_field(model, "held");
    march.product = make_field(model, "product");
    set_initial(&march);

    mtn_run *run = open_run(&march, steps);
    while (mtn_run_step(run)) {
        refuse_other_problem(&march);
        take_step(&march);
    }
    fem_case_set_time(model->study, march.time);
    mtn_field_update_ghosts(model->solution);
    mtn_field_update_ghosts(model->rate);
    mtn_report_int(ctx, "iterations", march.iterations);
    mtn_report_int(ctx, "steps", mtn_run_current_step(run));
    mtn_report(ctx, "time", march.time);
}
