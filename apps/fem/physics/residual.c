/* An element's part of b - A u, computed so that it keeps its digits.
 *
 * A stiff cell multiplies whatever rounding leaves of an offset in temperature, or of a rigid
 * motion, although neither costs it anything. So those are taken out of u before it meets A. */
#include "residual.h"

#include <string.h>

fem_state fem_state_of(const fem_model *model) {
    return (fem_state){model, model->study->physics->components, mtn_field_view(model->solution),
                       mtn_field_view(model->remainder), mtn_field_view(model->rate)};
}

mtn_element fem_with_datum(const fem_state *state, const mtn_element *element) {
    mtn_element measured = *element;
    measured.datum = state->components == 1 ? state->solution[element->nodes[0]] : 0;
    return measured;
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

static void subtract_product(int size, const double *matrix, const double *u, double *vector) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            vector[row] -= matrix[row * size + column] * u[column];
}

void fem_subtract_response(const fem_state *state, const mtn_element *element, const double *matrix,
                           double *vector) {
    const int components = state->components, size = element->reference->nodes * components;
    double u[FEM_MOST_UNKNOWNS];
    bool at_rest = true;
    for (int n = 0; n < element->reference->nodes; n++)
        for (int i = 0, k = n * components; i < components; i++, k++) {
            const int64_t first = element->nodes[0] * components + i;
            const int64_t own = element->nodes[n] * components + i;
            u[k] = (state->solution[own] - state->solution[first]) + state->remainder[own];
            at_rest &= u[k] == 0;
        }
    if (at_rest)
        return;
    const bool is_cell = element->reference->dimension == state->model->domain->dimension;
    for (int k = size - 1; is_cell && k >= 0; k--)
        u[k] -= u[k % components];
    if (is_cell && components > 1)
        remove_rotation(element, components, u);
    subtract_product(size, matrix, u, vector);
}

void fem_element_residual(const fem_state *state, const mtn_element *element, double *vector) {
    const fem_model *model = state->model;
    const int size = element->reference->nodes * state->components;
    const size_t bytes = (size_t)size * (size_t)size * sizeof(double);
    const mtn_element measured = fem_with_datum(state, element);
    double matrix[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS];
    memset(matrix, 0, bytes);
    fem_add_terms(model, &measured, matrix, vector);
    fem_subtract_response(state, element, matrix, vector);
    if (!state->rate || element->reference->dimension < model->domain->dimension)
        return;
    double rate[MTN_MOST_ELEMENT_NODES];
    for (int n = 0; n < size; n++)
        rate[n] = state->rate[element->nodes[n]];
    memset(matrix, 0, bytes);
    model->study->physics->capacity_term(element, fem_material(model, element), matrix, NULL);
    subtract_product(size, matrix, rate, vector);
}

static void add_residuals(const mtn_element_batch *batch, void *user) {
    const fem_state *state = user;
    const int64_t size = (int64_t)mtn_shape_nodes(batch->shape) * state->components;
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element element = mtn_batch_element(batch, e);
        fem_element_residual(state, &element, &batch->vectors[e * size]);
    }
}

void fem_add_residual(const fem_model *model, int highest, mtn_field *residual) {
    fem_state state = fem_state_of(model);
    for (int dimension = highest; dimension >= 0; dimension--)
        if (dimension == model->domain->dimension || model->setters[dimension])
            fem_for_elements(
                model->domain, dimension, add_residuals, &state,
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
