/* An element's part of b - A u, computed so that it keeps its digits.
 *
 * A stiff cell multiplies whatever rounding leaves of an offset in temperature, or of a rigid
 * motion, although neither costs it anything. So those are taken out of u before it meets A. A
 * ring has only one such motion, along its axis. */
#include "residual.h"

#include <string.h>

fem_state fem_state_of(const fem_model *model) {
    return (fem_state){model, model->study->physics->components, mtn_field_view(model->solution),
                       mtn_field_view(model->remainder), .rate = mtn_field_view(model->rate)};
}

/* The turn w about the first node that fits best: J w = sum of x cross u, J as for inertia. */
static void remove_rotation(const mtn_element *cell, int components, double *u) {
    const int nodes = cell->reference->nodes;
    double arms[MTN_MOST_ELEMENT_NODES][3], inertia[3 * 3] = {0}, turn[3] = {0}, size = 0;
    for (int at = 0; at < 3 * nodes; at++)
        size = fmax(size, fabs(cell->coordinates[at] - cell->coordinates[at % 3]));
    for (int n = 0; n < nodes; n++) {
        double moved[3] = {0}, turning[3];
        for (int i = 0; i < 3; i++)
            arms[n][i] = (cell->coordinates[3 * n + i] - cell->coordinates[i]) / size;
        memcpy(moved, &u[(ptrdiff_t)n * components], (size_t)components * sizeof *u);
        fem_cross(arms[n], moved, turning);
        for (int i = 0; i < 3; i++) {
            turn[i] += turning[i];
            for (int j = 0; j < 3; j++)
                inertia[3 * i + j] +=
                    (i == j) * fem_dot(arms[n], arms[n]) - arms[n][i] * arms[n][j];
        }
    }
    mtn_lu_factor(3, inertia, 1e-14);
    mtn_lu_solve(3, inertia, turn);
    for (int n = 0; n < nodes; n++) {
        double rigid[3];
        fem_cross(turn, arms[n], rigid);
        for (int i = 0; i < components; i++)
            u[n * components + i] -= rigid[i];
    }
}

FEM_INLINE void subtract_product(int size, const double *matrix, const double *u, double *vector) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            vector[row] -= matrix[row * size + column] * u[column];
}

FEM_INLINE void subtract_response(const fem_state *state, const mtn_element *element,
                                  int components, const double *matrix, double *vector) {
    const int size = element->reference->nodes * components;
    double u[FEM_MOST_UNKNOWNS];
    bool at_rest = true;
    const bool ring = components > 1 && state->model->study->setting->axisymmetric;
    for (int n = 0; n < element->reference->nodes; n++)
        for (int i = 0, k = n * components; i < components; i++, k++) {
            const int64_t first = element->nodes[0] * components + i;
            const int64_t own = element->nodes[n] * components + i;
            const double shift = ring && i == 0 ? 0 : state->solution[first];
            u[k] = (state->solution[own] - shift) + state->remainder[own];
            at_rest &= u[k] == 0;
        }
    if (at_rest)
        return;
    const bool is_cell = element->reference->dimension == state->model->domain->dimension;
    for (int k = size - 1; is_cell && k >= 0; k--)
        u[k] -= ring && k % components == 0 ? 0 : u[k % components];
    if (is_cell && components > 1 && !ring)
        remove_rotation(element, components, u);
    subtract_product(size, matrix, u, vector);
}

void fem_add_response(const fem_state *state, fem_elements some, int property) {
    some.datums = state->components == 1 ? state->solution : NULL;
    if (property == FEM_ALL_TERMS)
        fem_add_terms(state->model, &some);
    else
        fem_add_side_term(state->model, &some, property);
    const int64_t size = some.size, count = mtn_ok(state->model->domain->ctx) ? some.count : 0;
    for (int64_t e = 0; e < count; e++) {
        const mtn_element element = mtn_batch_element(some.batch, some.index[e]);
        double *matrix = &some.matrices[e * size * size], *vector = &some.vectors[e * size];
        if (state->components == 1)
            subtract_response(state, &element, 1, matrix, vector);
        else
            subtract_response(state, &element, state->components, matrix, vector);
    }
}

void fem_element_residuals(const fem_state *state, const fem_elements *some) {
    const fem_model *model = state->model;
    fem_add_response(state, *some, FEM_ALL_TERMS);
    if (!state->rate || !fem_are_cells(model, some))
        return;
    if (model->study->nonlinear) {
        fem_elements stored = *some;
        stored.matrices = NULL;
        fem_add_cell_term(model, &stored, model->study->physics->capacity_term);
        return;
    }
    const int64_t size = some->size;
    memset(some->matrices, 0, (size_t)(some->count * size * size) * sizeof(double));
    fem_add_cell_term(model, some, model->study->physics->capacity_term);
    for (int64_t e = 0; e < some->count; e++) {
        double rate[MTN_MOST_ELEMENT_NODES] = {0};
        for (int64_t n = 0; n < size; n++)
            rate[n] = state->rate[some->batch->nodes[some->index[e] * size + n]];
        subtract_product((int)size, &some->matrices[e * size * size], rate,
                         &some->vectors[e * size]);
    }
}

void fem_batch_residuals(const mtn_element_batch *batch, void *user) {
    const fem_state *state = user;
    fem_scratch scratch;
    fem_elements left = fem_elements_of(batch, state->components), some;
    while (fem_take(&left, &scratch, &some)) {
        some.vectors = &batch->vectors[(ptrdiff_t)some.index[0] * some.size];
        fem_element_residuals(state, &some);
    }
}

void fem_add_residual(const fem_model *model, int highest, mtn_field *residual) {
    fem_state state = fem_state_of(model);
    for (int dimension = highest; dimension >= 0; dimension--)
        if (dimension == model->domain->dimension || model->setters[dimension])
            fem_for_elements(
                model->domain, dimension, fem_batch_residuals, &state,
                (fem_uses){{model->solution, model->remainder,
                            dimension == model->domain->dimension ? model->rate : NULL},
                           .vector = residual});
}

typedef struct {
    int components;
    double factor;
} advance;

/* Knuth's two-sum finds what the addition has rounded away. */
static void add_change(const mtn_range *nodes, void *user) {
    const advance by = *(const advance *)user;
    for (int64_t i = nodes->first * by.components; i < nodes->end * by.components; i++) {
        const double step = by.factor * nodes->in[0][i], u = nodes->in[1][i],
                     rest = nodes->in[2][i];
        const double sum = u + step, taken = sum - u;
        const double lost = rest + ((u - (sum - taken)) + (step - taken)), next = sum + lost;
        nodes->out[0][i] = step == 0 ? u : next;
        nodes->out[1][i] = step == 0 ? rest : lost - (next - sum);
    }
}

void fem_advance(const fem_model *model, double factor, mtn_field *change) {
    fem_for_nodes(model->domain, add_change, &(advance){model->study->physics->components, factor},
                  (fem_uses){{change}, .updates = {model->solution, model->remainder}});
}
