/* Estimates the error in the energy norm as the distance from the cells' own flux to the recovered
 * one (Zienkiewicz and Zhu, 1987). */
#include "stress.h"

#include <float.h>

static const double MOST_TRUSTED_ERROR = 0.1;

/* Integrals of squares: two in the energy norm, and the solution's slope as its flux implies it. */
enum { ERROR, ENERGY, SLOPE, VOLUME, SUMS };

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
    const double *solution;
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

FEM_INLINE void add_cell_sized(const estimation *work, const fem_element *cell, int nodes,
                               int fluxes) {
    const fem_physics *physics = work->model->study->physics;
    const fem_expression *material = fem_material(work->model, cell);
    const fem_rule *centre = &cell->reference->rules[FEM_CENTRE];
    const fem_rule *rule = &cell->reference->rules[FEM_STANDARD];
    const bool straight = fem_is_straight(cell), constant = straight && cell->reference->order == 1;
    const fem_compliance compliance = physics->compliance(cell, centre->samples, material);
    double own[FEM_MOST_NODES * FEM_STRESSES], recovered[FEM_MOST_NODES * FEM_STRESSES];
    physics->flux(cell, material, work->solution, constant ? centre : rule, own);
    fem_recovered_in(work->flux, cell, recovered);

    double error = 0, energy = 0, volume = 0, measure = 0, integral[FEM_STRESSES] = {0};
    for (int q = 0; q < rule->count; q++) {
        const fem_sample *sample = &rule->samples[q];
        const double *flux = &own[constant ? 0 : q * fluxes];
        if (q == 0 || !straight)
            measure = fem_frame_at(cell, sample).measure;
        const double weight = sample->weight * measure;
        double miss[FEM_STRESSES];
        for (int i = 0; i < fluxes; i++) {
            miss[i] = flux[i];
            integral[i] += weight * flux[i];
        }
        for (int n = 0; n < nodes; n++)
            for (int i = 0; i < fluxes; i++)
                miss[i] -= sample->value[n] * recovered[n * fluxes + i];
        error += weight * energy_of(compliance, miss, fluxes);
        energy += weight * energy_of(compliance, flux, fluxes);
        volume += weight;
    }
    for (int i = 0; work->means && i < fluxes; i++)
        work->means[cell->slot * fluxes + i] = integral[i] / volume;

    thread_sums *sums = &work->sums[cell->thread];
    const double terms[SUMS] = {error, energy, energy * compliance.square, volume};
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

/* The slope that the solver's tolerance and rounding may leave in a body with no flux, such as one
 * that expands freely. That flux is all noise, which no finer mesh would lessen. */
static double noise_in_slope(const fem_model *model) {
    const double low = mtn_field_min(model->solution), high = mtn_field_max(model->solution);
    const double tolerance = fmin(fmax(model->study->tolerance, 1e-10), 1e-8);
    return 1e4 * (tolerance * (high - low) + DBL_EPSILON * fmax(high, -low)) /
           fem_bounds(model->domain).size;
}

void fem_estimate_error(const fem_model *model, const fem_recovery *flux, double *means) {
    mtn_context *ctx = model->domain->ctx;
    estimation work = {model, flux, mtn_field_data(model->solution),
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
    const double estimate = still ? 0 : sqrt(totals[ERROR] / (totals[ERROR] + totals[ENERGY]));
    mtn_report(ctx, "error_estimate", estimate);
    if (estimate > MOST_TRUSTED_ERROR && mtn_ok(ctx))
        mtn_warn(ctx,
                 "the mesh is too coarse to trust: %s are off by about %.0f%% (error_estimate); "
                 "use smaller cells or --refine, until the results that you need stop changing",
                 model->study->physics->stress ? "stresses" : "heat fluxes", 100 * estimate);
}
