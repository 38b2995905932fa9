/* Heat conduction: rho c dT/dt - div(k grad T) = source, with k dT/dn = flux + film (ambient - T).
 */
#include "physics.h"

enum { CONDUCTIVITY, SOURCE, DENSITY, SPECIFIC_HEAT, MATERIAL_PROPERTIES };
enum { TEMPERATURE, FLUX, FILM, AMBIENT, BOUNDARY_PROPERTIES };

MTN_KERNEL static void conduct(const fem_elements *cells, const fem_expression *values) {
    const bool uniform = !fem_varies(&values[CONDUCTIVITY]) && !fem_varies(&values[SOURCE]);
    FEM_FOR_QUADRATURE(cells, uniform ? MTN_CONSTANT_COEFFICIENTS : MTN_DEFAULT_DEGREE, at) {
        mtn_reals conductivity, source;
        fem_values_at(&values[CONDUCTIVITY], cells, at, conductivity);
        fem_values_at(&values[SOURCE], cells, at, source);
        fem_add_load(at, 1, 0, source);
        const mtn_triple *gradient = at->matrix ? mtn_shape_gradients(at) : NULL;
        for (int a = 0; gradient && a < at->nodes; a++)
            for (int b = 0; b < at->nodes; b++)
                MTN_FOR_LANES(e)
                    at->matrix[a * at->nodes + b][e] +=
                        conductivity[e] * at->weight[e] * MTN_DOT(gradient[a], gradient[b], e);
    }
}

static void find_flux(const mtn_element *cell, const fem_expression *values, const double *solution,
                      const mtn_rule *rule, double *fluxes) {
    double slopes[MTN_MOST_ELEMENT_NODES][3][3];
    mtn_element_slopes(cell, rule, solution, 1, slopes);
    for (int q = 0; q < rule->count; q++) {
        const double conductivity = fem_value_in(&values[CONDUCTIVITY], cell, &rule->samples[q]);
        for (int i = 0; i < 3; i++)
            fluxes[3 * q + i] = -conductivity * slopes[q][0][i];
    }
}

static fem_compliance resistivity(const mtn_element *cell, const mtn_sample *sample,
                                  const fem_expression *values) {
    return (fem_compliance){1 / fem_value_in(&values[CONDUCTIVITY], cell, sample), 0};
}

static void net_heat(const mtn_element *cell, const mtn_sample *sample,
                     const fem_expression *values, double rate, double divergence[3]) {
    divergence[0] = fem_value_in(&values[SOURCE], cell, sample);
    if (rate != 0)
        divergence[0] -= rate * fem_value_in(&values[DENSITY], cell, sample) *
                         fem_value_in(&values[SPECIFIC_HEAT], cell, sample);
}

MTN_KERNEL static void store(const fem_elements *cells, const fem_expression *values) {
    FEM_FOR_QUADRATURE(cells, MTN_DEFAULT_DEGREE, at) {
        mtn_reals capacity, specific_heat;
        fem_values_at(&values[DENSITY], cells, at, capacity);
        fem_values_at(&values[SPECIFIC_HEAT], cells, at, specific_heat);
        MTN_FOR_LANES(e)
            capacity[e] *= specific_heat[e] * cells->scale;
        fem_add_overlaps(at, 1, 0, capacity);
    }
}

static void add_flux(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at) {
        mtn_reals flux;
        fem_values_at(&values[FLUX], sides, at, flux);
        fem_add_load(at, 1, 0, flux);
    }
}

static void add_film(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at) {
        mtn_reals film, ambient, flux;
        fem_values_at(&values[FILM], sides, at, film);
        fem_values_at(&values[AMBIENT], sides, at, ambient);
        for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
            const int64_t first = sides->batch->nodes[(ptrdiff_t)at->index[e] * at->nodes];
            flux[e] = film[e] * (ambient[e] - (sides->datums ? sides->datums[first] : 0));
        }
        fem_add_load(at, 1, 0, flux);
        fem_add_overlaps(at, 1, 0, film);
    }
}

static const fem_property material[] = {
    [CONDUCTIVITY] = {"conductivity", FEM_POSITIVE, .required = true, .in_matrix = true},
    [SOURCE] = {"source", FEM_FINITE, .required = false},
    [DENSITY] = {"density", FEM_POSITIVE, .required_in_time = true, .in_matrix = true},
    [SPECIFIC_HEAT] = {"specific_heat", FEM_POSITIVE, .required_in_time = true, .in_matrix = true},
};

static const fem_property boundary[] = {
    [TEMPERATURE] = {"temperature", FEM_FINITE, .excludes = 1 << FLUX | 1 << FILM | 1 << AMBIENT,
                     .holds = 1},
    [FLUX] = {"flux", FEM_FINITE, .excludes = 1 << TEMPERATURE, .term = add_flux},
    [FILM] = {"film", FEM_NOT_NEGATIVE, .needs = 1 << AMBIENT, .excludes = 1 << TEMPERATURE,
              .in_matrix = true, .term = add_film},
    [AMBIENT] = {"ambient", FEM_FINITE, .needs = 1 << FILM, .excludes = 1 << TEMPERATURE,
                 .is_level = true},
};

const fem_physics fem_heat = {
    .name = "heat",
    .unknown = "temperature",
    .anchors = "a temperature or a film",
    .components = 1,
    .material = {MATERIAL_PROPERTIES, material},
    .boundary = {BOUNDARY_PROPERTIES, boundary},
    .cell_term = conduct,
    .capacity_term = store,
    .fluxes = 3,
    .flux = find_flux,
    .compliance = resistivity,
    .balance = net_heat,
    .flux_values = 1 << CONDUCTIVITY,
};
