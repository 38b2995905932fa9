/* Estimates the error in the energy norm as the distance from the cells' own flux to the recovered
 * one (Zienkiewicz and Zhu, 1987), or from the recovered flux's imbalance if that says more. Only
 * the second sees the error across a part that is one cell thick, where there is nothing to
 * compare. */
#include "estimate.h"

#include <float.h>
#include <string.h>

static const double MOST_TRUSTED_ERROR = 0.1;

/* Integrals of squares: three in the energy norm, and the slope that the flux and imbalance imply.
 */
enum { MISFIT, IMBALANCE, ENERGY, SLOPE, VOLUME, SUMS };

typedef struct {
    const fem_model *model;
    const mtn_recovery *flux;
    bool has_means, uniform; /* the second says that no source varies within a cell */
} estimation;

FEM_INLINE double energy_of(fem_compliance compliance, const double *flux, int fluxes) {
    const double trace = flux[0] + flux[1] + flux[2];
    const double shear = fluxes > 3 ? fem_dot(&flux[3], &flux[3]) : 0;
    return compliance.square * (fem_dot(flux, flux) + 2 * shear) - compliance.trace * trace * trace;
}

/* Row i of a flux times a vector. Heat's flux has one row. */
FEM_INLINE double row_times(const double *flux, int fluxes, int i, const double vector[3]) {
    static const int places[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};
    if (fluxes == 3)
        return fem_dot(flux, vector);
    return flux[places[i][0]] * vector[0] + flux[places[i][1]] * vector[1] +
           flux[places[i][2]] * vector[2];
}

/* Integrals over a cell. `crossing` is that of the flux's square over the square of the cell's
 * width along the flux, and `thinness` that of 1 over the square of its least width, nearly. */
typedef struct {
    double volume, misfit, energy, imbalance, square, crossing, thinness, flux[FEM_STRESSES];
} integrals;

/* `duals` has room for a fourth: in a simplex, the slope towards its first corner. */
FEM_INLINE void add_widths(integrals *sum, const mtn_reference *reference, double duals[4][3],
                           const double *flux, int fluxes, double weight) {
    const double share = reference->simplex ? weight / 2 : weight;
    for (int i = 0; i < 3; i++)
        duals[3][i] = reference->simplex ? duals[0][i] + duals[1][i] + duals[2][i] : 0;
    for (int axis = 0; axis < 4; axis++) {
        sum->thinness += share * fem_dot(duals[axis], duals[axis]);
        for (int i = 0; i < (fluxes == 3 ? 1 : 3); i++) {
            const double through = row_times(flux, fluxes, i, duals[axis]);
            sum->crossing += share * through * through;
        }
    }
    sum->square += weight * energy_of((fem_compliance){1, 0}, flux, fluxes);
}

/* The square of what the recovered flux's divergence lacks of the true one. */
FEM_INLINE double imbalance_at(const estimation *work, const double *rates, const mtn_element *cell,
                               const mtn_sample *sample, double duals[][3], const double *recovered,
                               int nodes, int fluxes) {
    double rate = 0, lack[3] = {0};
    if (rates)
        mtn_element_interpolate(cell, sample, rates, 1, &rate);
    work->model->study->physics->balance(cell, sample, fem_material(work->model, cell), rate, lack);
    for (int axis = 0; axis < 3; axis++) {
        double slope[FEM_STRESSES] = {0};
        for (int n = 0; n < nodes; n++)
            for (int i = 0; i < fluxes; i++)
                slope[i] += sample->slope[n][axis] * recovered[n * fluxes + i];
        for (int i = 0; i < (fluxes == 3 ? 1 : 3); i++)
            lack[i] -= row_times(slope, fluxes, i, duals[axis]);
    }
    return fem_dot(lack, lack);
}

/* The mean energy of a linear field over a simplex follows from its values at the corners. */
FEM_INLINE double linear_misfit(fem_compliance compliance, const double *flux,
                                const double *recovered, int nodes, int fluxes) {
    double misfit = 0, total[FEM_STRESSES] = {0}, miss[FEM_STRESSES] = {0};
    for (int n = 0; n < nodes; n++) {
        for (int i = 0; i < fluxes; i++)
            total[i] += miss[i] = flux[i] - recovered[n * fluxes + i];
        misfit += energy_of(compliance, miss, fluxes);
    }
    return (misfit + energy_of(compliance, total, fluxes)) / (nodes * (nodes + 1));
}

FEM_INLINE void estimate_cell(const estimation *work, const mtn_element_batch *batch, int64_t e,
                              int nodes, int dimension, int fluxes) {
    const mtn_element element = mtn_batch_element(batch, e), *cell = &element;
    const fem_physics *physics = work->model->study->physics;
    const mtn_reference *reference = cell->reference;
    const fem_expression *material = fem_material(work->model, cell);
    const bool constant = nodes == dimension + 1,
               straight = constant || mtn_element_is_straight(cell);
    const bool at_once = constant && work->uniform;
    const mtn_rule *centre = &reference->rules[MTN_CENTRE_RULE];
    const mtn_rule *rule = at_once ? centre : &reference->rules[MTN_STANDARD_RULE];
    const fem_compliance compliance = physics->compliance(cell, centre->samples, material);
    double own[MTN_MOST_ELEMENT_NODES * FEM_STRESSES],
        recovered[MTN_MOST_ELEMENT_NODES * FEM_STRESSES];
    physics->flux(cell, material, batch->in[0], constant ? centre : rule, own);
    mtn_recovery_in_cell(work->flux, cell, recovered);

    integrals sum = {0};
    double measure = 0, duals[4][3] = {{0}};
    for (int q = 0; q < rule->count; q++) {
        const mtn_sample *sample = &rule->samples[q];
        const double *flux = &own[constant ? 0 : q * fluxes];
        if (q == 0 || !straight) {
            const mtn_frame frame = fem_frame_sized(cell, sample, nodes, dimension);
            fem_frame_invert(&frame, dimension, duals);
            memset(duals[dimension], 0, (size_t)(4 - dimension) * sizeof *duals);
            measure = frame.measure;
        }
        const double weight = sample->weight * measure;
        double miss[FEM_STRESSES] = {0};
        for (int i = 0; i < fluxes; i++) {
            miss[i] = flux[i];
            sum.flux[i] += weight * flux[i];
        }
        for (int n = 0; n < nodes; n++)
            for (int i = 0; i < fluxes; i++)
                miss[i] -= sample->value[n] * recovered[n * fluxes + i];
        sum.misfit += weight * (at_once ? linear_misfit(compliance, flux, recovered, nodes, fluxes)
                                        : energy_of(compliance, miss, fluxes));
        sum.energy += weight * energy_of(compliance, flux, fluxes);
        sum.imbalance += weight * imbalance_at(work, work->model->rate ? batch->in[1] : NULL, cell,
                                               sample, duals, recovered, nodes, fluxes);
        sum.volume += weight;
        add_widths(&sum, reference, duals, flux, fluxes, weight);
    }
    for (int i = 0; work->has_means && i < fluxes; i++)
        batch->out[0][cell->slot * fluxes + i] = sum.flux[i] / sum.volume;

    /* On a line of length h, the least imbalance r that cells of order 1 or 2 cannot balance leaves
     * a flux whose square is r^2 h^2 / 12, or / 60. */
    const double width_square =
        sum.crossing > 0 ? sum.square / sum.crossing : sum.volume / sum.thinness;
    const double imbalance =
        compliance.square * sum.imbalance * width_square / (reference->order == 1 ? 12 : 60);
    const double terms[SUMS] = {sum.misfit, imbalance, sum.energy,
                                (sum.energy + imbalance) * compliance.square, sum.volume};
    for (int k = 0; k < SUMS; k++)
        batch->terms[k][e] = terms[k];
}

MTN_KERNEL static void estimate_cells(const mtn_element_batch *batch, void *user) {
    const estimation *work = user;
    const mtn_reference *reference = mtn_shape_reference(batch->shape);
    const int nodes = reference->nodes, dimension = reference->dimension;
    const int fluxes = work->model->study->physics->fluxes;
    for (int64_t e = 0; e < batch->count; e++)
        if (batch->shape == MTN_TET10 && fluxes == FEM_STRESSES)
            estimate_cell(work, batch, e, 10, 3, FEM_STRESSES);
        else if (fluxes == FEM_STRESSES)
            estimate_cell(work, batch, e, nodes, dimension, FEM_STRESSES);
        else if (batch->shape == MTN_TET4)
            estimate_cell(work, batch, e, 4, 3, 3);
        else if (batch->shape == MTN_TET10)
            estimate_cell(work, batch, e, 10, 3, 3);
        else
            estimate_cell(work, batch, e, nodes, dimension, 3);
}

static bool has_formulas(const fem_entries *materials) {
    for (int m = 0; m < materials->count; m++)
        for (int p = 0; p < materials->properties->count; p++)
            if (fem_varies(&materials->items[m].values[p]))
                return true;
    return false;
}

/* The slope that the solver's tolerance and rounding may leave in a body with no flux, such as one
 * that expands freely or warms evenly. That flux is all noise, which no finer mesh would lessen. */
static double noise_in_slope(const fem_model *model) {
    const double low = mtn_field_min(model->solution), high = mtn_field_max(model->solution);
    const double tolerance = fmin(fmax(model->study->tolerance, 1e-10), 1e-8);
    const double change =
        model->rate ? 100 * fabs(low - model->start) : 0; /* steps are solved less far */
    return 1e4 * (tolerance * (high - low + change) + DBL_EPSILON * fmax(high, -low)) /
           fem_bounds(model->domain).size;
}

void fem_estimate_error(const fem_model *model, const mtn_recovery *flux, mtn_field *means) {
    mtn_context *ctx = model->domain->ctx;
    estimation work = {model, flux, means != NULL,
                       !model->rate && !has_formulas(&model->study->materials)};
    double totals[SUMS];
    fem_for_elements(
        model->domain, model->domain->dimension, estimate_cells, &work,
        (fem_uses){{model->solution, model->rate}, {means}, .reductions = SUMS, MTN_SUM, totals});
    const bool still = sqrt(totals[SLOPE] / totals[VOLUME]) <= noise_in_slope(model);
    const double error = fmax(totals[MISFIT], totals[IMBALANCE]);
    const double estimate = still ? 0 : sqrt(error / (error + totals[ENERGY]));
    mtn_report(ctx, "error_estimate", estimate);
    if (estimate > MOST_TRUSTED_ERROR && mtn_ok(ctx))
        mtn_warn(ctx,
                 "the mesh is too coarse to trust: %s are off by about %.0f%% (error_estimate); "
                 "use smaller cells or --refine, until the results that you need stop changing",
                 model->study->physics->stress ? "stresses" : "heat fluxes", 100 * estimate);
}
