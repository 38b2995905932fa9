/* Estimates the error in the energy norm as the distance from the cells' own flux to the recovered
 * one (Zienkiewicz and Zhu, 1987), or from the recovered flux's imbalance if that says more. Only
 * the second sees the error across a part that is one cell thick, where there is nothing to
 * compare. */
#include "stress.h"

#include <float.h>
#include <string.h>

static const double MOST_TRUSTED_ERROR = 0.1;

/* Integrals of squares: three in the energy norm, and the slope that the flux and imbalance imply.
 */
enum { MISFIT, IMBALANCE, ENERGY, SLOPE, VOLUME, SUMS };

/* A thread's terms wait here, since a tally takes many much faster than one. */
enum { WAITING = 256 };
typedef struct {
    int count;
    double terms[SUMS][WAITING];
    mtn_tally tallies[SUMS];
} thread_sums;

typedef struct {
    const fem_model *model;
    const fem_recovery *flux;
    const double *solution, *rate;
    double *means;
    thread_sums *sums;
} estimation;

static void flush(thread_sums *sums) {
    for (int k = 0; k < SUMS; k++)
        mtn_tally_add(&sums->tallies[k], sums->count, sums->terms[k]);
    sums->count = 0;
}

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
FEM_INLINE void add_widths(integrals *sum, const fem_reference *reference, double duals[4][3],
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
FEM_INLINE double imbalance_at(const estimation *work, const fem_element *cell,
                               const fem_sample *sample, double duals[][3], const double *recovered,
                               int nodes, int fluxes) {
    double rate = 0, lack[3] = {0};
    if (work->rate)
        fem_interpolate(cell, sample, work->rate, 1, &rate);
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

FEM_INLINE void add_cell_sized(const estimation *work, const fem_element *cell, int nodes,
                               int fluxes) {
    const fem_physics *physics = work->model->study->physics;
    const fem_reference *reference = cell->reference;
    const fem_expression *material = fem_material(work->model, cell);
    const fem_rule *centre = &reference->rules[FEM_CENTRE], *rule = &reference->rules[FEM_STANDARD];
    const bool straight = fem_is_straight(cell), constant = straight && reference->order == 1;
    const fem_compliance compliance = physics->compliance(cell, centre->samples, material);
    double own[FEM_MOST_NODES * FEM_STRESSES], recovered[FEM_MOST_NODES * FEM_STRESSES];
    physics->flux(cell, material, work->solution, constant ? centre : rule, own);
    fem_recovered_in(work->flux, cell, recovered);

    integrals sum = {0};
    double measure = 0, duals[4][3] = {{0}};
    for (int q = 0; q < rule->count; q++) {
        const fem_sample *sample = &rule->samples[q];
        const double *flux = &own[constant ? 0 : q * fluxes];
        if (q == 0 || !straight) {
            const fem_frame frame = fem_frame_at(cell, sample);
            fem_frame_invert(&frame, reference->dimension, duals);
            memset(duals[reference->dimension], 0,
                   (size_t)(4 - reference->dimension) * sizeof *duals);
            measure = frame.measure;
        }
        const double weight = sample->weight * measure;
        double miss[FEM_STRESSES];
        for (int i = 0; i < fluxes; i++) {
            miss[i] = flux[i];
            sum.flux[i] += weight * flux[i];
        }
        for (int n = 0; n < nodes; n++)
            for (int i = 0; i < fluxes; i++)
                miss[i] -= sample->value[n] * recovered[n * fluxes + i];
        sum.misfit += weight * energy_of(compliance, miss, fluxes);
        sum.energy += weight * energy_of(compliance, flux, fluxes);
        sum.imbalance += weight * imbalance_at(work, cell, sample, duals, recovered, nodes, fluxes);
        sum.volume += weight;
        add_widths(&sum, reference, duals, flux, fluxes, weight);
    }
    for (int i = 0; work->means && i < fluxes; i++)
        work->means[cell->slot * fluxes + i] = sum.flux[i] / sum.volume;

    /* On a line of length h, the least imbalance r that cells of order 1 or 2 cannot balance leaves
     * a flux whose square is r^2 h^2 / 12, or / 60. */
    const double width_square =
        sum.crossing > 0 ? sum.square / sum.crossing : sum.volume / sum.thinness;
    const double imbalance =
        compliance.square * sum.imbalance * width_square / (reference->order == 1 ? 12 : 60);
    thread_sums *sums = &work->sums[cell->thread];
    const double terms[SUMS] = {sum.misfit, imbalance, sum.energy,
                                (sum.energy + imbalance) * compliance.square, sum.volume};
    for (int k = 0; k < SUMS; k++)
        sums->terms[k][sums->count] = terms[k];
    if (++sums->count == WAITING)
        flush(sums);
}

MTN_KERNEL static void add_cell(const fem_element *cell, void *user) {
    const estimation *work = user;
    if (work->model->study->physics->fluxes == FEM_STRESSES)
        add_cell_sized(work, cell, cell->reference->nodes, FEM_STRESSES);
    else if (cell->reference->nodes == 4)
        add_cell_sized(work, cell, 4, 3);
    else if (cell->reference->nodes == 10)
        add_cell_sized(work, cell, 10, 3);
    else
        add_cell_sized(work, cell, cell->reference->nodes, 3);
}

static double least_initial(const fem_model *model) {
    const fem_expression *initial = &model->study->initial;
    const double *x = mtn_field_data(mtn_mesh_coordinates(model->domain->mesh));
    double least = INFINITY;
    for (int64_t node = 0, owned = fem_owned_unknowns(model); x && node < owned; node++)
        if (!((const int32_t *)mtn_field_data(model->holders))[node])
            least = fmin(least, fem_value_at(initial, 0, &x[3 * node]));
    fem_least(model->domain->ctx, 1, &least);
    return least;
}

/* The slope that the solver's tolerance and rounding may leave in a body with no flux, such as one
 * that expands freely or warms evenly. That flux is all noise, which no finer mesh would lessen. */
static double noise_in_slope(const fem_model *model) {
    const double low = mtn_field_min(model->solution), high = mtn_field_max(model->solution);
    const double tolerance = fmin(fmax(model->study->tolerance, 1e-10), 1e-8);
    const double start = model->rate ? least_initial(model) : low;
    const double change =
        isfinite(start) ? 100 * fabs(low - start) : 0; /* steps are solved less far */
    return 1e4 * (tolerance * (high - low + change) + DBL_EPSILON * fmax(high, -low)) /
           fem_bounds(model->domain).size;
}

void fem_estimate_error(const fem_model *model, const fem_recovery *flux, double *means) {
    mtn_context *ctx = model->domain->ctx;
    estimation work = {model, flux, mtn_field_data(model->solution), mtn_field_data(model->rate),
                       .sums = mtn_alloc(ctx, mtn_threads(ctx), sizeof(thread_sums))};
    if (!mtn_ok(ctx))
        return;
    work.means = means;
    fem_visit(model->domain, model->domain->dimension, add_cell, &work);
    for (int thread = 0; thread < mtn_threads(ctx); thread++) {
        flush(&work.sums[thread]);
        for (int k = 0; thread > 0 && k < SUMS; k++)
            mtn_tally_merge(&work.sums->tallies[k], &work.sums[thread].tallies[k]);
    }
    double totals[SUMS] = {0};
    mtn_tally_reduce(ctx, SUMS, work.sums->tallies, totals);
    mtn_free(ctx, work.sums);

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
