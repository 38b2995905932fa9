/* What is integrated from a solution: the reactions, and the error against an exact solution. */
#include "model.h"
#include "text.h"

#include <float.h>
#include <string.h>

typedef struct {
    const fem_model *model;
    int components;
    const double *solution, *rate;
    const int32_t *holders;
    fem_sums sums;
} integration;

static integration begin(const fem_model *model, int sums) {
    return (integration){model,
                         model->study->physics->components,
                         mtn_field_data(model->solution),
                         mtn_field_data(model->rate),
                         mtn_field_data(model->holders),
                         fem_sums_create(model->domain->ctx, sums)};
}

typedef struct {
    int size;
    int64_t unknowns[FEM_MOST_UNKNOWNS]; /* positions in a field */
    double matrix[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS];
    double vector[FEM_MOST_UNKNOWNS];
} equations;

static void list_unknowns(equations *local, const fem_element *element, int components) {
    local->size = 0;
    for (int n = 0; n < element->reference->nodes; n++)
        for (int i = 0; i < components; i++)
            local->unknowns[local->size++] = element->nodes[n] * components + i;
}

static void clear(equations *local) {
    const size_t size = (size_t)local->size;
    memset(local->matrix, 0, size * size * sizeof(double));
    memset(local->vector, 0, size * sizeof(double));
}

/* A reaction's sums: its components, and the size of the terms that cancel in them. */
enum { FLOW, GROSS = 3, SUMS_PER_REACTION };

/* Adds one row of b - A u, which is what the element gives to that unknown, to a reaction. */
static void add_row(const integration *work, const equations *local, const double *u, int thread,
                    int row, int boundary, double sign) {
    double flow = local->vector[row], gross = fabs(flow);
    for (int column = 0; column < local->size; column++) {
        const double term = local->matrix[row * local->size + column] * u[local->unknowns[column]];
        flow -= term;
        gross += fabs(term);
    }
    const int first = boundary * SUMS_PER_REACTION;
    fem_sums_add(&work->sums, thread, first + FLOW + row % work->components, sign * flow);
    fem_sums_add(&work->sums, thread, first + GROSS, gross);
}

static void add_held_rows(const integration *work, const equations *local, const double *u,
                          int thread) {
    for (int row = 0; row < local->size; row++) {
        const int32_t holder = work->holders[local->unknowns[row]];
        if (holder)
            add_row(work, local, u, thread, row, holder - 1, -1);
    }
}

/* A held unknown's boundary supplies whatever balances that unknown's equation. */
static void add_held_reactions(const fem_element *element, void *user) {
    const integration *work = user;
    const fem_model *model = work->model;
    equations local;
    list_unknowns(&local, element, work->components);
    bool held = false;
    for (int row = 0; row < local.size; row++)
        held |= work->holders[local.unknowns[row]] != 0;
    if (!held)
        return;
    clear(&local);
    fem_add_terms(model, element, local.matrix, local.vector);
    add_held_rows(work, &local, work->solution, element->thread);
    if (!work->rate || element->reference->dimension < model->domain->dimension)
        return;
    clear(&local);
    model->study->physics->capacity_term(element, fem_material(model, element), local.matrix, NULL);
    add_held_rows(work, &local, work->rate, element->thread);
}

static void add_side_reactions(const fem_element *side, void *user) {
    const integration *work = user;
    const int32_t *setters = fem_setters(work->model, side->reference->dimension, side->slot);
    equations local;
    list_unknowns(&local, side, work->components);
    for (int p = 0; p < work->model->study->physics->boundary.count; p++) {
        clear(&local);
        if (fem_add_side_term(work->model, side, p, local.matrix, local.vector))
            for (int row = 0; row < local.size; row++)
                add_row(work, &local, work->solution, side->thread, row, setters[p] - 1, 1);
    }
    add_held_reactions(side, user);
}

/* A huge film or conductivity multiplies a difference that is lost in the unknown's last bits. */
static void warn_of_rounding(mtn_context *ctx, const fem_entries *boundaries,
                             double totals[][SUMS_PER_REACTION]) {
    double largest_sound = 0;
    for (int b = 0; b < boundaries->count; b++)
        for (int i = FLOW; i < GROSS; i++)
            if (fabs(totals[b][i]) > 1e-6 * totals[b][GROSS])
                largest_sound = fmax(largest_sound, fabs(totals[b][i]));
    for (int b = 0; b < boundaries->count && largest_sound > 0; b++) {
        const mtn_yaml *node = boundaries->items[b].node;
        if (DBL_EPSILON * totals[b][GROSS] > 1e-3 * largest_sound)
            mtn_warn(ctx,
                     "%s:%d: rounding may change the reaction of \"%s\" by %.1g; use less extreme "
                     "values there",
                     node->file, node->line, node->key, DBL_EPSILON * totals[b][GROSS]);
    }
}

void fem_report_reactions(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const fem_entries *boundaries = &model->study->boundaries;
    double(*totals)[SUMS_PER_REACTION] = mtn_alloc(domain->ctx, boundaries->count, sizeof *totals);
    integration work = begin(model, boundaries->count * SUMS_PER_REACTION);
    fem_visit(domain, domain->dimension, add_held_reactions, &work);
    for (int dimension = 0; dimension < domain->dimension; dimension++)
        if (model->setters[dimension])
            fem_visit(domain, dimension, add_side_reactions, &work);
    fem_sums_finish(&work.sums, (double *)totals);
    if (mtn_ok(domain->ctx))
        warn_of_rounding(domain->ctx, boundaries, totals);

    json_t *reactions = json_object();
    for (int b = 0; b < boundaries->count && mtn_ok(domain->ctx); b++)
        json_object_set_new(reactions, boundaries->items[b].node->key,
                            fem_json_values(work.components > 1 ? 3 : 1, &totals[b][FLOW]));
    fem_report(domain->ctx, "reactions", reactions);
    mtn_free(domain->ctx, totals);
}

static void add_squared_error(const fem_element *cell, void *user) {
    const integration *work = user;
    const fem_rule *rule = &cell->reference->rules[FEM_FINE];
    const bool straight = fem_is_straight(cell);
    double sum = 0, measure = 0;
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        double values[3];
        fem_interpolate(cell, sample, work->solution, work->components, values);
        if (!straight || sample == rule->samples)
            measure = fem_frame_at(cell, sample).measure;
        for (int i = 0; i < work->components; i++) {
            const double error =
                values[i] - fem_value_in(fem_part(&work->model->study->exact, i), cell, sample);
            sum += sample->weight * measure * error * error;
        }
    }
    fem_sums_add(&work->sums, cell->thread, 0, sum);
}

void fem_report_error(const fem_model *model) {
    integration work = begin(model, 1);
    double square = NAN;
    fem_visit(model->domain, model->domain->dimension, add_squared_error, &work);
    fem_sums_finish(&work.sums, &square);
    mtn_report(model->domain->ctx, "error_l2", sqrt(square));
}
