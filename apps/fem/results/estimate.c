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
    bool has_means, has_formulas;
} estimation;

/* What the cells in the lanes have at all their points. */
typedef struct {
    mtn_element cells[MTN_ELEMENT_LANES];
    const fem_expression *materials[MTN_ELEMENT_LANES];
    mtn_reals direct[FEM_STRESSES], cross[3], typical; /* of the compliance */
    mtn_reals recovered[MTN_MOST_ELEMENT_NODES * FEM_STRESSES];
    double own[MTN_ELEMENT_LANES][MTN_MOST_ELEMENT_NODES * FEM_STRESSES]; /* at the next points */
} lane_cells;

/* Integrals over the cells. `crossing` is that of the flux's square over the square of the cell's
 * width along the flux, and `thinness` that of 1 over the square of its least width, nearly. */
typedef struct {
    mtn_reals volume, misfit, energy, imbalance, square, crossing, thinness, flux[FEM_STRESSES];
} integrals;

FEM_INLINE double square_of(const mtn_reals *flux, int fluxes, int e) {
    return MTN_DOT(flux, flux, e) + (fluxes > 3 ? 2 * MTN_DOT(flux + 3, flux + 3, e) : 0);
}

FEM_INLINE double energy_of(const lane_cells *lanes, const mtn_reals *flux, int fluxes, int e) {
    double energy = 0;
    for (int i = 0; i < fluxes; i++)
        energy += lanes->direct[i][e] * flux[i][e] * flux[i][e];
    for (int i = 0; fluxes > 3 && i < 3; i++)
        energy += 2 * lanes->cross[i][e] * flux[i][e] * flux[(i + 1) % 3][e];
    return energy;
}

/* Row i of a flux times a vector. Heat's flux has one row. */
FEM_INLINE double row_times(const mtn_reals *flux, int fluxes, int i, const mtn_reals *vector,
                            int e) {
    static const int places[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};
    if (fluxes == 3)
        return MTN_DOT(flux, vector, e);
    return flux[places[i][0]][e] * vector[0][e] + flux[places[i][1]][e] * vector[1][e] +
           flux[places[i][2]][e] * vector[2][e];
}

FEM_INLINE bool like_the_last(const estimation *work, const lane_cells *lanes, int e) {
    return e > 0 && !work->has_formulas && lanes->materials[e] == lanes->materials[e - 1];
}

FEM_INLINE void take_cells(const estimation *work, const mtn_element_batch *batch,
                           const mtn_quadrature *at, lane_cells *lanes, int fluxes) {
    fem_compliance compliance = {0};
    for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
        const mtn_element *cell = &lanes->cells[e];
        lanes->cells[e] = mtn_batch_element(batch, at->index[e]);
        lanes->materials[e] = fem_material(work->model, cell);
        if (!like_the_last(work, lanes, e))
            compliance = work->model->study->physics->compliance(
                cell, at->reference->rules[MTN_CENTRE_RULE].samples, lanes->materials[e]);
        for (int i = 0; i < fluxes; i++)
            lanes->direct[i][e] = compliance.direct[i];
        for (int i = 0; fluxes > 3 && i < 3; i++)
            lanes->cross[i][e] = compliance.cross[i];
        lanes->typical[e] = compliance.typical;
        double recovered[MTN_MOST_ELEMENT_NODES * FEM_STRESSES];
        mtn_recovery_in_cell(work->flux, cell, recovered);
        for (int k = 0; k < at->nodes * fluxes; k++)
            lanes->recovered[k][e] = recovered[k];
    }
}

/* The cells' own flux, which a simplex of first order has at its centre. */
FEM_INLINE void find_flux(const estimation *work, const double *solution, mtn_quadrature *at,
                          lane_cells *lanes, mtn_reals *flux, int fluxes) {
    if (fluxes == 3 && !work->has_formulas) { /* the compliance is all of the law */
        const mtn_reals *gradient = mtn_gradient_at(at, 0, 0);
        for (int i = 0; i < 3; i++)
            MTN_FOR_LANES(e)
                flux[i][e] = -gradient[i][e] / lanes->direct[i][e];
        return;
    }
    const bool constant = at->nodes == at->reference->dimension + 1;
    const int left = at->points - at->point,
              q = constant ? at->point : at->point % MTN_MOST_ELEMENT_NODES;
    const mtn_rule rule =
        constant
            ? at->reference->rules[MTN_CENTRE_RULE]
            : (mtn_rule){left < MTN_MOST_ELEMENT_NODES ? left : MTN_MOST_ELEMENT_NODES, at->sample};
    for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
        if (q == 0 && e < at->count)
            work->model->study->physics->flux(&lanes->cells[e], lanes->materials[e], solution,
                                              &rule, lanes->own[e]);
        for (int i = 0; i < fluxes; i++)
            flux[i][e] = lanes->own[e < at->count ? e : 0][(constant ? 0 : q * fluxes) + i];
    }
}

/* A simplex has a fourth width, towards its first corner. */
FEM_INLINE void add_widths(integrals *sum, mtn_quadrature *at, const mtn_reals *flux, int fluxes) {
    const mtn_triple *duals = mtn_inverse_jacobian_at(at);
    const bool simplex = at->reference->simplex;
    const double share = simplex ? 0.5 : 1;
    mtn_triple fourth;
    for (int i = 0; i < 3; i++)
        MTN_FOR_LANES(e)
            fourth[i][e] = duals[0][i][e] + duals[1][i][e] + duals[2][i][e];
    for (int axis = 0; axis < 3 + simplex; axis++) {
        const mtn_reals *dual = axis < 3 ? duals[axis] : fourth;
        MTN_FOR_LANES(e)
            sum->thinness[e] += share * at->weight[e] * MTN_DOT(dual, dual, e);
        for (int i = 0; i < (fluxes == 3 ? 1 : 3); i++)
            MTN_FOR_LANES(e) {
                const double through = row_times(flux, fluxes, i, dual, e);
                sum->crossing[e] += share * at->weight[e] * through * through;
            }
    }
}

/* In a body of revolution, a radial flux spreads over longer rings, and a hoop stress pulls in. */
FEM_INLINE void subtract_spreading(mtn_quadrature *at, const lane_cells *lanes, int fluxes,
                                   mtn_triple lack) {
    const double *radius = mtn_position_at(at)[0];
    for (ptrdiff_t n = 0; n < at->nodes; n++) {
        const mtn_reals *flux = &lanes->recovered[n * fluxes];
        MTN_FOR_LANES(e) {
            const double share = at->value[n] / radius[e];
            lack[0][e] -= share * (fluxes > 3 ? flux[0][e] - flux[2][e] : flux[0][e]);
            lack[1][e] -= fluxes > 3 ? share * flux[3][e] : 0;
        }
    }
}

/* The square of what the recovered flux's divergence lacks of the true one. */
FEM_INLINE void add_imbalance(const estimation *work, integrals *sum, mtn_quadrature *at,
                              const lane_cells *lanes, int fluxes) {
    const double *rate = work->model->rate ? mtn_value_at(at, 1, 0) : NULL;
    double divergence[3] = {0};
    mtn_triple lack;
    for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
        if (e < at->count && (rate || !like_the_last(work, lanes, e)))
            work->model->study->physics->balance(&lanes->cells[e], at->sample, lanes->materials[e],
                                                 rate ? rate[e] : 0, divergence);
        for (int i = 0; i < 3; i++)
            lack[i][e] = divergence[i];
    }
    const mtn_triple *gradient = mtn_shape_gradients(at);
    for (ptrdiff_t n = 0; n < at->nodes; n++)
        for (int i = 0; i < (fluxes == 3 ? 1 : 3); i++)
            MTN_FOR_LANES(e)
                lack[i][e] -= row_times(&lanes->recovered[n * fluxes], fluxes, i, gradient[n], e);
    if (work->model->study->setting->axisymmetric)
        subtract_spreading(at, lanes, fluxes, lack);
    MTN_FOR_LANES(e)
        sum->imbalance[e] += at->weight[e] * MTN_DOT(lack, lack, e);
}

/* With one point in a simplex, the mean energy of the linear misfit follows from its values at the
 * corners and that point. */
FEM_INLINE void add_misfit(integrals *sum, const mtn_quadrature *at, const lane_cells *lanes,
                           const mtn_reals *flux, int fluxes) {
    const int nodes = at->nodes;
    const double share = at->points == 1 ? nodes / (nodes + 1.0) : 1;
    mtn_reals miss[FEM_STRESSES];
    memcpy(miss, flux, (size_t)fluxes * sizeof *miss);
    for (int n = 0; n < nodes; n++)
        for (int i = 0; i < fluxes; i++)
            MTN_FOR_LANES(e)
                miss[i][e] -= at->value[n] * lanes->recovered[n * fluxes + i][e];
    MTN_FOR_LANES(e)
        sum->misfit[e] += share * at->weight[e] * energy_of(lanes, miss, fluxes, e);
    for (int n = 0; at->points == 1 && n < nodes; n++) {
        for (int i = 0; i < fluxes; i++)
            MTN_FOR_LANES(e)
                miss[i][e] = flux[i][e] - lanes->recovered[n * fluxes + i][e];
        MTN_FOR_LANES(e)
            sum->misfit[e] +=
                share / (nodes * nodes) * at->weight[e] * energy_of(lanes, miss, fluxes, e);
    }
}

/* On a line of length h, the least imbalance r that cells of order 1 or 2 cannot balance leaves a
 * flux whose square is r^2 h^2 / 12, or / 60. */
FEM_INLINE void conclude(const estimation *work, const mtn_element_batch *batch,
                         const mtn_quadrature *at, const lane_cells *lanes, const integrals *sum,
                         int fluxes) {
    const double share = at->reference->order == 1 ? 1.0 / 12 : 1.0 / 60;
    for (int e = 0; e < at->count; e++) {
        for (int i = 0; work->has_means && i < fluxes; i++)
            batch->out[0][lanes->cells[e].slot * fluxes + i] = sum->flux[i][e] / sum->volume[e];
        const double width_square = sum->crossing[e] > 0 ? sum->square[e] / sum->crossing[e]
                                                         : sum->volume[e] / sum->thinness[e];
        const double compliance = lanes->typical[e] > 0 ? lanes->typical[e]
                                  : sum->square[e] > 0  ? sum->energy[e] / sum->square[e]
                                                        : lanes->direct[0][e];
        const double imbalance = compliance * sum->imbalance[e] * width_square * share;
        const double terms[SUMS] = {sum->misfit[e], imbalance, sum->energy[e],
                                    (sum->energy[e] + imbalance) * compliance, sum->volume[e]};
        for (int k = 0; k < SUMS; k++)
            batch->terms[k][at->index[e]] = terms[k];
    }
}

FEM_INLINE void estimate_sized(const estimation *work, const mtn_element_batch *batch, int fluxes) {
    const bool linear = mtn_shape_nodes(batch->shape) == work->model->domain->dimension + 1;
    const bool at_once = linear && !work->has_formulas && !work->model->rate;
    lane_cells lanes;
    integrals sum = {0};
    bool fresh = true;
    fem_elements cells = fem_elements_of(batch, 1);
    cells.setting = work->model->study->setting;
    FEM_FOR_QUADRATURE(&cells, at_once ? 1 : MTN_DEFAULT_DEGREE, at) {
        if (fresh) {
            take_cells(work, batch, at, &lanes, fluxes);
            memset(&sum, 0, sizeof sum);
        }
        mtn_reals flux[FEM_STRESSES];
        find_flux(work, batch->in[0], at, &lanes, flux, fluxes);
        MTN_FOR_LANES(e) {
            sum.volume[e] += at->weight[e];
            sum.square[e] += at->weight[e] * square_of(flux, fluxes, e);
            sum.energy[e] += at->weight[e] * energy_of(&lanes, flux, fluxes, e);
            for (int i = 0; i < fluxes; i++)
                sum.flux[i][e] += at->weight[e] * flux[i][e];
        }
        add_misfit(&sum, at, &lanes, flux, fluxes);
        add_imbalance(work, &sum, at, &lanes, fluxes);
        add_widths(&sum, at, flux, fluxes);
        fresh = at->point == at->points - 1;
        if (fresh)
            conclude(work, batch, at, &lanes, &sum, fluxes);
    }
}

MTN_KERNEL static void estimate_cells(const mtn_element_batch *batch, void *user) {
    const estimation *work = user;
    if (work->model->study->physics->fluxes == FEM_STRESSES)
        estimate_sized(work, batch, FEM_STRESSES);
    else
        estimate_sized(work, batch, 3);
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
    estimation work = {model, flux, means != NULL, has_formulas(&model->study->materials)};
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
