/* What is integrated from a solution: the reactions, and the error against an exact solution. */
#include "model.h"
#include "text.h"

#include <float.h>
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

/* A reaction's sums: its value, and the size of the terms that cancel in it. */
enum { FLOW, GROSS, SUMS_PER_REACTION };

/* Adds one row of b - A u, which is what the element gives to that node, to a reaction. */
static void add_row(const integration *work, const equations *local, const fem_element *element,
                    int row, int boundary, double sign) {
    const int nodes = element->reference->nodes;
    double flow = local->vector[row], gross = fabs(flow);
    for (int n = 0; n < nodes; n++) {
        const double term = local->matrix[row * nodes + n] * work->solution[element->nodes[n]];
        flow -= term;
        gross += fabs(term);
    }
    fem_sums_add(&work->sums, element->thread, boundary * SUMS_PER_REACTION + FLOW, sign * flow);
    fem_sums_add(&work->sums, element->thread, boundary * SUMS_PER_REACTION + GROSS, gross);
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
        add_row(work, &local, element, n, holder - 1, -1);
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
            add_row(work, &local, side, n, setters[p] - 1, 1);
    }
    add_held_reactions(side, user);
}

/* A huge film or conductivity multiplies a difference that is lost in the unknown's last bits. */
static void warn_of_rounding(mtn_context *ctx, const fem_entries *boundaries,
                             double totals[][SUMS_PER_REACTION]) {
    double largest_sound = 0;
    for (int b = 0; b < boundaries->count; b++)
        if (fabs(totals[b][FLOW]) > 1e-6 * totals[b][GROSS])
            largest_sound = fmax(largest_sound, fabs(totals[b][FLOW]));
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
                            isfinite(totals[b][FLOW]) ? json_real(totals[b][FLOW]) : json_null());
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
