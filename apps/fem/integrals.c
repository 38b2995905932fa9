/* What is integrated from a solution: the reactions, and the error against an exact solution. */
#include "model.h"
#include "text.h"

#include <string.h>

typedef struct {
    const fem_model *model;
    const double *solution;
    const int32_t *holders;
    fem_sums sums;
} integration;

static integration begin(const fem_model *model, int sums) {
    return (integration){model, mtn_field_data(model->solution), mtn_field_data(model->holders),
                         fem_sums_create(model->domain->ctx, sums)};
}

typedef struct {
    double matrix[FEM_MOST_NODES * FEM_MOST_NODES];
    double vector[FEM_MOST_NODES];
} equations;

static void clear(equations *local, const fem_element *element) {
    const size_t nodes = (size_t)element->reference->nodes;
    memset(local->matrix, 0, nodes * nodes * sizeof(double));
    memset(local->vector, 0, nodes * sizeof(double));
}

/* One row of b - A u: what the element gives to that node. */
static double inflow(const equations *local, const fem_element *element, const double *solution,
                     int row) {
    const int nodes = element->reference->nodes;
    double flow = local->vector[row];
    for (int n = 0; n < nodes; n++)
        flow -= local->matrix[row * nodes + n] * solution[element->nodes[n]];
    return flow;
}

/* A held node's boundary supplies whatever balances that node's equation. */
static void add_held_reactions(const fem_element *element, void *user) {
    const integration *work = user;
    equations local;
    bool computed = false;
    for (int n = 0; n < element->reference->nodes; n++) {
        const int32_t holder = work->holders[element->nodes[n]];
        if (!holder)
            continue;
        if (!computed) {
            clear(&local, element);
            fem_add_terms(work->model, element, local.matrix, local.vector);
            computed = true;
        }
        fem_sums_add(&work->sums, element->thread, holder - 1,
                     -inflow(&local, element, work->solution, n));
    }
}

static void add_side_reactions(const fem_element *side, void *user) {
    const integration *work = user;
    const fem_entries *boundaries = &work->model->study->boundaries;
    const int32_t *setters = fem_setters(work->model, side->reference->dimension, side->slot);
    for (int p = 0; p < boundaries->properties->count; p++) {
        fem_term *term = boundaries->properties->items[p].term;
        if (!term || !setters[p])
            continue;
        equations local;
        clear(&local, side);
        term(side, boundaries->items[setters[p] - 1].values, local.matrix, local.vector);
        for (int n = 0; n < side->reference->nodes; n++)
            fem_sums_add(&work->sums, side->thread, setters[p] - 1,
                         inflow(&local, side, work->solution, n));
    }
    add_held_reactions(side, user);
}

void fem_report_reactions(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const fem_entries *boundaries = &model->study->boundaries;
    double *totals = mtn_alloc(domain->ctx, boundaries->count, sizeof *totals);
    integration work = begin(model, boundaries->count);
    fem_visit(domain, domain->dimension, add_held_reactions, &work);
    for (int dimension = 0; dimension < domain->dimension; dimension++)
        if (model->setters[dimension])
            fem_visit(domain, dimension, add_side_reactions, &work);
    fem_sums_finish(&work.sums, totals);

    json_t *reactions = json_object();
    for (int b = 0; b < boundaries->count && mtn_ok(domain->ctx); b++)
        json_object_set_new(reactions, boundaries->items[b].node->key,
                            isfinite(totals[b]) ? json_real(totals[b]) : json_null());
    fem_report(domain->ctx, "reactions", reactions);
    mtn_free(domain->ctx, totals);
}

static void add_squared_error(const fem_element *cell, void *user) {
    const integration *work = user;
    const fem_rule *rule = &cell->reference->rules[FEM_FINE];
    const bool straight = fem_is_straight(cell);
    double sum = 0, measure = 0;
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double error = fem_interpolate(cell, sample, work->solution) -
                             fem_value_in(&work->model->study->exact, cell, sample);
        if (!straight || sample == rule->samples)
            measure = fem_frame_at(cell, sample).measure;
        sum += sample->weight * measure * error * error;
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
