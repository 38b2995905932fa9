/* Sums the boundaries' reactions from the residuals of the elements that touch them. */
#include "reactions.h"

#include "physics/residual.h"
#include "text.h"
#include <string.h>

enum { GROSS = 3, SUMS_PER_REACTION };
_Static_assert(sizeof(fem_reaction) == SUMS_PER_REACTION * sizeof(double), "sums fill reactions");

/* A reaction that is less than this part of the largest may be a zero, with no digits to have. */
static const double NEGLIGIBLE = 1e-8;

typedef struct {
    fem_state state;
    const int32_t *holders;
    mtn_tallies *sums;
} summation;

static void add_flow(const summation *work, const mtn_element *element, int row, int boundary,
                     double flow) {
    mtn_tally *sums =
        &mtn_tallies_of(work->sums, element->thread)[(boundary - 1) * (ptrdiff_t)SUMS_PER_REACTION];
    mtn_tally_add(&sums[row % work->state.components], 1, &flow);
    mtn_tally_add(&sums[GROSS], 1, &(double){fabs(flow)});
}

static int32_t holder_of(const summation *work, const mtn_element *element, int row) {
    const int components = work->state.components;
    return work->holders[element->nodes[row / components] * components + row % components];
}

/* A held unknown's boundary supplies whatever balances that unknown's equation. */
static void add_held_reactions(const summation *work, const mtn_element *element) {
    const int size = element->reference->nodes * work->state.components;
    double residual[FEM_MOST_UNKNOWNS] = {0};
    fem_element_residual(&work->state, element, residual);
    for (int row = 0; row < size; row++)
        if (holder_of(work, element, row))
            add_flow(work, element, row, holder_of(work, element, row), -residual[row]);
}

static void add_side_reactions(const summation *work, const mtn_element *side) {
    const fem_model *model = work->state.model;
    const int32_t *setters = fem_setters(model, side->reference->dimension, side->slot);
    const int size = side->reference->nodes * work->state.components;
    const mtn_element measured = fem_with_datum(&work->state, side);
    for (int p = 0; p < model->study->physics->boundary.count; p++) {
        if (!setters[p])
            continue;
        double matrix[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS], vector[FEM_MOST_UNKNOWNS] = {0};
        memset(matrix, 0, (size_t)size * (size_t)size * sizeof(double));
        if (!fem_add_side_term(model, &measured, p, matrix, vector))
            continue;
        fem_subtract_response(&work->state, side, matrix, vector);
        for (int row = 0; row < size; row++)
            add_flow(work, side, row, setters[p], vector[row]);
    }
}

static void add_reactions(const mtn_element_batch *batch, void *user) {
    const summation *work = user;
    const fem_domain *domain = work->state.model->domain;
    const int components = work->state.components;
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element element = mtn_batch_element(batch, e);
        int32_t held = 0;
        for (int i = 0; i < components; i++)
            for (int n = 0; n < element.reference->nodes; n++)
                held |= work->holders[element.nodes[n] * components + i];
        if (held)
            add_held_reactions(work, &element);
        if (element.reference->dimension < domain->dimension)
            add_side_reactions(work, &element);
    }
}

fem_reaction *fem_reactions(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const int count = model->study->boundaries.count;
    fem_reaction *totals = mtn_alloc(domain->ctx, count, sizeof *totals);
    summation work = {fem_state_of(model), mtn_field_view(model->holders),
                      mtn_tallies_create(domain->ctx, count * SUMS_PER_REACTION, MTN_SUM)};
    for (int dimension = 0; count > 0 && dimension <= domain->dimension; dimension++)
        if (dimension == domain->dimension || model->setters[dimension])
            fem_for_elements(domain, dimension, add_reactions, &work,
                             (fem_uses){.reads = {model->solution, model->remainder, model->rate,
                                                  model->holders}});
    mtn_tallies_reduce(work.sums, (double *)totals);
    mtn_tallies_destroy(work.sums);
    return totals;
}

void fem_report_reactions(const fem_model *model) {
    mtn_context *ctx = model->domain->ctx;
    const fem_entries *boundaries = &model->study->boundaries;
    const int components = model->study->physics->components > 1 ? 3 : 1;
    fem_reaction *totals = fem_reactions(model);
    json_t *reactions = json_object();
    for (int b = 0; b < boundaries->count && mtn_ok(ctx); b++)
        json_object_set_new(reactions, boundaries->items[b].node->key,
                            fem_json_values(components, totals[b].flow));
    fem_report(ctx, "reactions", reactions);
    mtn_free(ctx, totals);
}

fem_reaction_change fem_compare_reactions(const fem_model *model, const fem_reaction *before,
                                          const fem_reaction *after, double least) {
    const int count = mtn_ok(model->domain->ctx) ? model->study->boundaries.count : 0;
    double largest = least;
    for (int b = 0; b < count; b++)
        largest = fmax(largest, after[b].gross);
    fem_reaction_change change = {0, 0};
    for (int b = 0; b < count && largest > 0; b++)
        for (int i = 0; i < GROSS; i++) {
            const double moved = fabs(after[b].flow[i] - before[b].flow[i]);
            change.of_each = fmax(change.of_each, moved / (after[b].gross + NEGLIGIBLE * largest));
            change.of_largest = fmax(change.of_largest, moved / largest);
        }
    return change;
}
