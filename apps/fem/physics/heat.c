/* Heat conduction: rho c dT/dt - div(k grad T) = source, with flux, convection and radiation. */
#include "physics.h"

#include "values/integral.h"

enum { CONDUCTIVITY, SOURCE, DENSITY, SPECIFIC_HEAT, MATERIAL_PROPERTIES };
enum { TEMPERATURE, FLUX, FILM, AMBIENT, EMISSIVITY, BOUNDARY_PROPERTIES };

FEM_INLINE void add_conduction(mtn_quadrature *at, const mtn_reals conductivity) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    for (int a = 0; a < at->nodes; a++)
        for (int b = 0; b < at->nodes; b++)
            MTN_FOR_LANES(e)
                at->matrix[a * at->nodes + b][e] +=
                    conductivity[e] * at->weight[e] * MTN_DOT(gradient[a], gradient[b], e);
}

FEM_INLINE void add_conduction_along(mtn_quadrature *at, int axis, const mtn_reals conductivity) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    for (int a = 0; a < at->nodes; a++)
        for (int b = 0; b < at->nodes; b++)
            MTN_FOR_LANES(e)
                at->matrix[a * at->nodes + b][e] +=
                    conductivity[e] * at->weight[e] * (gradient[a][axis][e] * gradient[b][axis][e]);
}

/* A warmer node conducts otherwise, and so changes the flux that the present gradient drives. */
FEM_INLINE void linearise_conduction(const fem_elements *cells, mtn_quadrature *at,
                                     const fem_expression *conductivity) {
    const mtn_reals *slope = mtn_gradient_at(at, FEM_SOLUTION_INPUT, 0);
    const mtn_triple *gradient = mtn_shape_gradients(at);
    mtn_reals change, flow;
    mtn_triple flux;
    for (int i = 0; i < 3; i++) {
        if (i == 0 || conductivity->parts)
            fem_slopes_at(fem_part(conductivity, i), cells, at, change);
        MTN_FOR_LANES(e)
            flux[i][e] = at->weight[e] * change[e] * slope[i][e];
    }
    for (int a = 0; a < at->nodes; a++) {
        MTN_FOR_LANES(e)
            flow[e] = MTN_DOT(flux, gradient[a], e);
        for (int b = 0; b < at->nodes; b++)
            MTN_FOR_LANES(e)
                at->matrix[a * at->nodes + b][e] += flow[e] * at->value[b];
    }
}

/* Heat that comes in, for each unit of measure. */
FEM_INLINE void add_supply(const fem_elements *some, mtn_quadrature *at,
                           const fem_expression *supply) {
    mtn_reals values;
    fem_values_at(supply, some, at, values);
    fem_add_load(at, 1, 0, values);
    if (some->linearised && fem_slopes_at(supply, some, at, values)) {
        MTN_FOR_LANES(e)
            values[e] = -values[e];
        fem_add_overlaps(at, 1, 0, values);
    }
}

MTN_KERNEL static void conduct(const fem_elements *cells, const fem_expression *values) {
    const fem_expression *given = &values[CONDUCTIVITY];
    const bool uniform = !fem_varies(given) && !fem_varies(&values[SOURCE]);
    FEM_FOR_QUADRATURE(cells, uniform ? MTN_CONSTANT_COEFFICIENTS : MTN_DEFAULT_DEGREE, at) {
        for (int axis = 0; axis < (given->parts ? 3 : 1); axis++) {
            mtn_reals conductivity;
            fem_values_at(fem_part(given, axis), cells, at, conductivity);
            if (at->matrix && given->parts)
                add_conduction_along(at, axis, conductivity);
            else if (at->matrix)
                add_conduction(at, conductivity);
        }
        add_supply(cells, at, &values[SOURCE]);
        if (cells->linearised && !cells->lagged && fem_depends_on(given, FEM_HEAT_LEVEL))
            linearise_conduction(cells, at, given);
    }
}

static void find_conductivity(const mtn_element *cell, const mtn_sample *sample,
                              const fem_expression *values, double conductivity[3]) {
    for (int i = 0; i < 3; i++)
        conductivity[i] = i == 0 || values[CONDUCTIVITY].parts
                              ? fem_value_in(fem_part(&values[CONDUCTIVITY], i), cell, sample)
                              : conductivity[0];
}

static void find_flux(const mtn_element *cell, const fem_expression *values, const double *solution,
                      const mtn_rule *rule, double *fluxes) {
    double slopes[MTN_MOST_ELEMENT_NODES][3][3], conductivity[3] = {0};
    mtn_element_slopes(cell, rule, solution, 1, slopes);
    for (int q = 0; q < rule->count; q++) {
        if (q == 0 || fem_varies(&values[CONDUCTIVITY]))
            find_conductivity(cell, &rule->samples[q], values, conductivity);
        for (int i = 0; i < 3; i++)
            fluxes[3 * q + i] = -conductivity[i] * slopes[q][0][i];
    }
}

static fem_compliance resistivity(const mtn_element *cell, const mtn_sample *sample,
                                  const fem_expression *values) {
    double k[3];
    find_conductivity(cell, sample, values, k);
    return (fem_compliance){{1 / k[0], 1 / k[1], 1 / k[2]},
                            .typical = values[CONDUCTIVITY].parts ? 0 : 1 / k[0]};
}

static void net_heat(const mtn_element *cell, const mtn_sample *sample,
                     const fem_expression *values, double rate, double divergence[3]) {
    divergence[0] = fem_value_in(&values[SOURCE], cell, sample);
    if (rate != 0)
        divergence[0] -= rate * fem_value_in(&values[DENSITY], cell, sample) *
                         fem_value_in(&values[SPECIFIC_HEAT], cell, sample);
}

/* The scheme's sums are of the enthalpy, the integral of rho c over T. Sums of T would miss the
 * heat of a peak in c that a step crosses. */
static void subtract_stored_heat(const fem_elements *cells, mtn_quadrature *at,
                                 const fem_expression *values) {
    const fem_stage *stage = &cells->setting->stage;
    const fem_expression *rho = &values[DENSITY], *c = &values[SPECIFIC_HEAT];
    const mtn_reals *x = mtn_position_at(at);
    const int thread = cells->batch->thread;
    mtn_reals now, origin, start, supply = {0};
    fem_temperatures_at(cells, at, now);
    fem_nodal_at(mtn_field_view(stage->origin), cells, at, origin);
    fem_nodal_at(mtn_field_view(stage->start), cells, at, start);
    for (int e = 0; e < at->count; e++) {
        const double place[] = {x[0][e], x[1][e], x[2][e]};
        const double last =
            stage->carry > 0 ? start[e] + (origin[e] - start[e]) / stage->carry : origin[e];
        double stored = fem_integral_over_t(rho, c, thread, place, last, now[e]);
        if (stage->carry > 0)
            stored -=
                (stage->carry - 1) * fem_integral_over_t(rho, c, thread, place, start[e], last);
        supply[e] = -stored / stage->span;
    }
    fem_add_load(at, 1, 0, supply);
}

MTN_KERNEL static void store(const fem_elements *cells, const fem_expression *values) {
    FEM_FOR_QUADRATURE(cells, MTN_DEFAULT_DEGREE, at) {
        mtn_reals density, specific_heat, capacity;
        fem_values_at(&values[DENSITY], cells, at, density);
        fem_values_at(&values[SPECIFIC_HEAT], cells, at, specific_heat);
        MTN_FOR_LANES(e)
            capacity[e] = density[e] * (specific_heat[e] * cells->scale);
        if (cells->setting->stage.origin && at->vector)
            subtract_stored_heat(cells, at, values);
        fem_add_overlaps(at, 1, 0, capacity);
    }
}

static void add_flux(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at)
        add_supply(sides, at, &values[FLUX]);
}

static double datum_of(const fem_elements *sides, const mtn_quadrature *at, int e) {
    return sides->datums ? sides->datums[sides->batch->nodes[(ptrdiff_t)at->index[e] * at->nodes]]
                         : 0;
}

static void add_film(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at) {
        mtn_reals film, ambient, flux, slope, temperature;
        fem_values_at(&values[FILM], sides, at, film);
        fem_values_at(&values[AMBIENT], sides, at, ambient);
        for (int e = 0; e < MTN_ELEMENT_LANES; e++)
            flux[e] = film[e] * (ambient[e] - datum_of(sides, at, e));
        fem_add_load(at, 1, 0, flux);
        if (sides->linearised && fem_slopes_at(&values[FILM], sides, at, slope)) {
            fem_temperatures_at(sides, at, temperature);
            MTN_FOR_LANES(e)
                film[e] += slope[e] * (temperature[e] - ambient[e]);
        }
        fem_add_overlaps(at, 1, 0, film);
    }
}

/* The law goes on rising below absolute zero, so that a solve can pass through there. */
static void add_radiation(const fem_elements *sides, const fem_expression *values) {
    const double sigma = sides->setting->radiation_constant, zero = sides->setting->absolute_zero;
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at) {
        mtn_reals emissivity, slope = {0}, ambient, temperature, flux, film;
        fem_values_at(&values[EMISSIVITY], sides, at, emissivity);
        fem_values_at(&values[AMBIENT], sides, at, ambient);
        fem_temperatures_at(sides, at, temperature);
        if (sides->linearised)
            fem_slopes_at(&values[EMISSIVITY], sides, at, slope);
        MTN_FOR_LANES(e) {
            const double own = temperature[e] - zero, far = ambient[e] - zero;
            const double black =
                sigma * (own * own + far * far) * (own + far) * (temperature[e] - ambient[e]);
            const double lost = own < 0 ? black - 2 * sigma * (own * own) * (own * own) : black;
            flux[e] = -emissivity[e] * lost;
            film[e] = 4 * sigma * emissivity[e] * fabs(own) * own * own + slope[e] * lost;
        }
        fem_add_load(at, 1, 0, flux);
        if (sides->linearised)
            fem_add_overlaps(at, 1, 0, film);
    }
}

static const fem_property material[] = {
    [CONDUCTIVITY] = {"conductivity", FEM_POSITIVE, FEM_BY_AXIS, .required = true,
                      .in_matrix = true, .thermal = true},
    [SOURCE] = {"source", FEM_FINITE, .thermal = true},
    [DENSITY] = {"density", FEM_POSITIVE, .required_in_time = true, .in_matrix = true,
                 .thermal = true},
    [SPECIFIC_HEAT] = {"specific_heat", FEM_POSITIVE, .required_in_time = true, .in_matrix = true,
                       .thermal = true},
};

static const fem_property boundary[] = {
    [TEMPERATURE] = {"temperature", FEM_ABOVE_ABSOLUTE_ZERO,
                     .excludes = 1 << FLUX | 1 << FILM | 1 << AMBIENT | 1 << EMISSIVITY,
                     .holds = 1},
    [FLUX] = {"flux", FEM_FINITE, .excludes = 1 << TEMPERATURE, .thermal = true, .term = add_flux},
    [FILM] = {"film", FEM_NOT_NEGATIVE, .needs = 1 << AMBIENT, .excludes = 1 << TEMPERATURE,
              .in_matrix = true, .thermal = true, .term = add_film},
    [AMBIENT] = {"ambient", FEM_ABOVE_ABSOLUTE_ZERO, .needs = 1 << FILM | 1 << EMISSIVITY,
                 .excludes = 1 << TEMPERATURE, .is_level = true},
    [EMISSIVITY] = {"emissivity", FEM_FRACTION, .needs = 1 << AMBIENT, .excludes = 1 << TEMPERATURE,
                    .thermal = true, .radiates = true, .term = add_radiation},
};

const fem_physics fem_heat = {
    .name = "heat",
    .unknown = "temperature",
    .anchors = "a temperature or a film",
    .components = 1,
    .least_axes = 2,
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
