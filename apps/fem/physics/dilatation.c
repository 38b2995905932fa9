/* The mean dilatation method, for the share of the bulk modulus that Hooke's law sets aside. */
#include "dilatation.h"

/* The mean stress is the sum over modes of mode * (row . displacements - swelling). Weighting the
 * modes by compliance keeps a uniform pressure exact however the material varies in the cell. */
typedef struct {
    mtn_polynomials modes;
    double rows[MTN_MOST_POLYNOMIALS][FEM_MOST_UNKNOWNS], swellings[MTN_MOST_POLYNOMIALS];
} dilatation;

/* Quadratic quadrangles and 27-node hexahedra have nodes enough for a mean stress that varies
 * linearly. First-order cells that are not boxes have too few even for a constant one. */
static int degree_of_mean_stress(const mtn_element *cell, const fem_expression *poisson) {
    const mtn_reference *reference = cell->reference;
    if (fem_is_box(reference))
        return reference->order > 1 && reference->shape != MTN_HEX20;
    if (reference->order == 1)
        mtn_yaml_refuse(poisson->setting->ctx, poisson->node,
                        "first-order cells other than quadrangles and hexahedra lock, and give "
                        "wrong stresses, where poisson is above %g; use order: 2",
                        FEM_MOST_POISSON);
    return 0;
}

/* Turns a section's weights into those of its rings, and its gradients into divergences. */
static void add_hoops(const mtn_element *cell, const mtn_rule *rule, double *weights,
                      double *gradients) {
    for (ptrdiff_t q = 0, nodes = cell->reference->nodes; q < rule->count; q++) {
        double position[3];
        mtn_element_position(cell, &rule->samples[q], position);
        weights[q] *= 2 * M_PI * position[0];
        for (int n = 0; n < nodes; n++)
            gradients[3 * (q * nodes + n)] += rule->samples[q].value[n] / position[0];
    }
}

/* Says whether any of the cell is nearly incompressible. */
static bool find_dilatation(const mtn_element *cell, const fem_expression *values,
                            dilatation *mean) {
    if (fem_is_orthotropic(values) ||
        (!fem_varies(&values[FEM_POISSON]) &&
         values[FEM_POISSON].constant <= fem_most_poisson(cell->reference)))
        return false;
    const int nodes = cell->reference->nodes, dimension = cell->reference->dimension;
    const mtn_rule *rule = &cell->reference->rules[MTN_STANDARD_RULE];
    double weights[MTN_MOST_ELEMENT_NODES], gradients[MTN_MOST_ELEMENT_NODES * FEM_MOST_UNKNOWNS];
    mtn_element_gradients(cell, rule, weights, gradients);
    if (values->setting->axisymmetric)
        add_hoops(cell, rule, weights, gradients);
    double shares[MTN_MOST_ELEMENT_NODES], compliances[MTN_MOST_ELEMENT_NODES],
        swellings[MTN_MOST_ELEMENT_NODES];
    bool any = false;
    for (int q = 0; q < rule->count; q++) {
        const fem_hooke law = fem_hooke_at(cell, &rule->samples[q], values, false);
        shares[q] = law.share * weights[q];
        compliances[q] = law.share > 0 ? shares[q] / law.bulk_modulus : 0;
        swellings[q] = 3 * law.swelling;
        any |= law.share > 0;
    }
    if (!any)
        return false;
    const int degree = degree_of_mean_stress(cell, &values[FEM_POISSON]);
    *mean = (dilatation){.modes = mtn_element_polynomials(cell, degree, rule, compliances)};
    for (int q = 0; q < rule->count; q++) {
        double modes[MTN_MOST_POLYNOMIALS];
        mtn_polynomials_at(&mean->modes, cell, &rule->samples[q], modes);
        for (int k = 0; k < mean->modes.count; k++) {
            mean->swellings[k] += shares[q] * modes[k] * swellings[q];
            for (int n = 0; n < nodes; n++)
                for (int i = 0; i < dimension; i++)
                    mean->rows[k][n * dimension + i] +=
                        shares[q] * modes[k] * gradients[3 * (q * nodes + n) + i];
        }
    }
    return true;
}

void fem_add_dilatation(const fem_elements *cells, const fem_expression *values) {
    const int64_t size = cells->size;
    for (int64_t e = 0; e < cells->count && mtn_ok(values->setting->ctx); e++) {
        const mtn_element cell = mtn_batch_element(cells->batch, cells->index[e]);
        dilatation mean;
        if (!find_dilatation(&cell, values, &mean))
            continue;
        for (int k = 0; k < mean.modes.count; k++)
            for (int a = 0; a < size; a++) {
                if (cells->vectors)
                    cells->vectors[e * size + a] += mean.rows[k][a] * mean.swellings[k];
                for (int b = 0; cells->matrices && b < size; b++)
                    cells->matrices[(e * size + a) * size + b] += mean.rows[k][a] * mean.rows[k][b];
            }
    }
}

void fem_add_mean_stress(const mtn_element *cell, const fem_expression *values,
                         const double *solution, const mtn_rule *rule, double *stresses) {
    dilatation mean;
    if (!find_dilatation(cell, values, &mean))
        return;
    const int dimension = cell->reference->dimension;
    double amounts[MTN_MOST_POLYNOMIALS], modes[MTN_MOST_POLYNOMIALS], shift[3];
    for (int i = 0; i < dimension; i++)
        shift[i] =
            i == 0 && values->setting->axisymmetric ? 0 : solution[cell->nodes[0] * dimension + i];
    for (int k = 0; k < mean.modes.count; k++) {
        amounts[k] = -mean.swellings[k];
        for (int n = 0; n < cell->reference->nodes; n++)
            for (int i = 0; i < dimension; i++)
                amounts[k] += mean.rows[k][n * dimension + i] *
                              (solution[cell->nodes[n] * dimension + i] - shift[i]);
    }
    for (int q = 0; q < rule->count; q++) {
        const double share = fem_hooke_at(cell, &rule->samples[q], values, false).share;
        mtn_polynomials_at(&mean.modes, cell, &rule->samples[q], modes);
        for (int k = 0; k < mean.modes.count; k++)
            for (int i = 0; i < 3; i++)
                stresses[q * FEM_STRESSES + i] += share * amounts[k] * modes[k];
    }
}
