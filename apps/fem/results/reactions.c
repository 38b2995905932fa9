/* Sums the boundaries' reactions from the residuals of the elements that touch them. */
#include "reactions.h"

#include "case/slants.h"
#include "physics/residual.h"
#include "text.h"

enum { GROSS = 3, SUMS_PER_REACTION };
_Static_assert(sizeof(fem_reaction) == SUMS_PER_REACTION * sizeof(double), "sums fill reactions");

/* A reaction that is less than this part of the largest may be a zero, with no digits to have. */
static const double NEGLIGIBLE = 1e-8;

typedef struct {
    fem_state state;
    const int32_t *holders;
    mtn_tallies *sums;
    const fem_slant *slants; /* or NULL */
} summation;

static void add_flow(const summation *work, const fem_elements *some, int row, int boundary,
                     double flow) {
    if (boundary == FEM_AXIS)
        return;
    mtn_tally *sums = &mtn_tallies_of(
        work->sums, some->batch->thread)[(boundary - 1) * (ptrdiff_t)SUMS_PER_REACTION];
    mtn_tally_add(&sums[row % some->components], 1, &flow);
    mtn_tally_add(&sums[GROSS], 1, &(double){fabs(flow)});
}

/* A held direction's boundary supplies whatever balances a node's equations along it. */
static void add_node_reactions(const summation *work, const fem_elements *some, int64_t node,
                               const double *residual) {
    const int components = some->components;
    const fem_slant *slant = work->slants && work->slants[node].count ? &work->slants[node] : NULL;
    for (int i = 0; !slant && i < components; i++)
        if (work->holders[node * components + i])
            add_flow(work, some, i, work->holders[node * components + i], -residual[i]);
    for (int k = 0; slant && k < slant->count; k++) {
        double force = 0;
        for (int i = 0; i < components; i++)
            force -= slant->duals[k][i] * residual[i];
        for (int i = 0; i < components; i++)
            add_flow(work, some, i, slant->holders[k], force * slant->directions[k][i]);
    }
}

static void add_held_reactions(const summation *work, fem_elements left) {
    const int components = left.components, nodes = left.size / components;
    const int64_t *slots = left.batch->nodes;
    int index[MTN_BATCH_ELEMENTS], count = 0;
    for (int e = 0; e < left.count; e++) {
        int32_t held = 0;
        for (int i = 0; i < components; i++)
            for (int n = 0; n < nodes; n++)
                held |= work->holders[slots[e * nodes + n] * components + i];
        for (int n = 0; work->slants && n < nodes; n++)
            held |= work->slants[slots[e * nodes + n]].count;
        index[count] = e;
        count += held != 0;
    }
    left.index = index;
    left.count = count;
    fem_scratch scratch;
    for (fem_elements some; fem_take(&left, &scratch, &some);) {
        fem_element_residuals(&work->state, &some);
        for (ptrdiff_t e = 0; e < some.count; e++)
            for (int n = 0; n < nodes; n++)
                add_node_reactions(work, &some, slots[some.index[e] * nodes + n],
                                   &some.vectors[(e * nodes + n) * components]);
    }
}

static void add_side_reactions(const summation *work, fem_elements left, int property) {
    const int dimension = mtn_shape_dimension(left.batch->shape);
    fem_scratch scratch;
    for (fem_elements some; fem_take(&left, &scratch, &some);) {
        fem_add_response(&work->state, some, property);
        for (int e = 0; e < some.count; e++) {
            const int64_t slot = some.batch->elements[some.index[e]];
            const int32_t setter = fem_setters(work->state.model, dimension, slot)[property];
            for (int row = 0; setter && row < some.size; row++)
                add_flow(work, &some, row, setter, some.vectors[e * some.size + row]);
        }
    }
}

static void add_reactions(const mtn_element_batch *batch, void *user) {
    const summation *work = user;
    const fem_properties *properties = &work->state.model->study->physics->boundary;
    const fem_elements all = fem_elements_of(batch, work->state.components);
    add_held_reactions(work, all);
    for (int p = 0; !fem_are_cells(work->state.model, &all) && p < properties->count; p++)
        if (properties->items[p].term)
            add_side_reactions(work, all, p);
}

fem_reaction *fem_reactions(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const int count = model->study->boundaries.count;
    fem_reaction *totals = mtn_alloc(domain->ctx, count, sizeof *totals);
    const fem_stage *stage = &model->study->setting->stage;
    summation work = {fem_state_of(model), mtn_field_view(model->holders),
                      mtn_tallies_create(domain->ctx, count * SUMS_PER_REACTION, MTN_SUM),
                      mtn_field_view(model->slants)};
    for (int dimension = 0; count > 0 && dimension <= domain->dimension; dimension++)
        if (dimension == domain->dimension || model->setters[dimension])
            fem_for_elements(
                domain, dimension, add_reactions, &work,
                (fem_uses){.reads = {model->solution, model->remainder, model->rate, model->holders,
                                     model->slants, stage->origin, stage->start}});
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
