/* Heat conduction: rho c dT/dt - div(k grad T) = source, with k dT/dn = flux + film (ambient - T).
 */
#include "physics.h"

enum { CONDUCTIVITY, SOURCE, DENSITY, SPECIFIC_HEAT, MATERIAL_PROPERTIES };
enum { TEMPERATURE, FLUX, FILM, AMBIENT, BOUNDARY_PROPERTIES };

FEM_INLINE void conduct_sized(const mtn_element *cell, const fem_expression *values, int nodes,
                              int dimension, double *restrict matrix, double *restrict vector) {
    const bool straight = mtn_element_is_straight(cell);
    const bool uniform = !fem_varies(&values[CONDUCTIVITY]) && !fem_varies(&values[SOURCE]);
    const mtn_rule *rule =
        &cell->reference->rules[straight && uniform ? MTN_STRAIGHT_RULE : MTN_STANDARD_RULE];
    mtn_frame frame = {0};
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        if (!straight || sample == rule->samples)
            frame = fem_frame_sized(cell, sample, nodes, dimension);
        const double volume = sample->weight * frame.measure;
        const double conductance = fem_value_in(&values[CONDUCTIVITY], cell, sample) * volume;
        const double heat = fem_value_in(&values[SOURCE], cell, sample) * volume;
        double gradients[MTN_MOST_ELEMENT_NODES][3], x[MTN_MOST_ELEMENT_NODES],
            y[MTN_MOST_ELEMENT_NODES], z[MTN_MOST_ELEMENT_NODES];
        fem_gradients(&frame, sample, nodes, dimension, gradients);
        for (int i = 0; i < nodes; i++) {
            vector[i] += heat * sample->value[i];
            x[i] = gradients[i][0];
            y[i] = gradients[i][1];
            z[i] = gradients[i][2];
        }
        for (int i = 0; matrix && i < nodes; i++)
            for (int j = 0; j < nodes; j++)
                matrix[i * nodes + j] += conductance * (x[i] * x[j] + y[i] * y[j] + z[i] * z[j]);
    }
}

MTN_KERNEL static void conduct(const mtn_element *cell, const fem_expression *values,
                               double *matrix, double *vector) {
    const mtn_reference *reference = cell->reference;
    if (reference->shape == MTN_TET4)
        conduct_sized(cell, values, 4, 3, matrix, vector);
    else if (reference->shape == MTN_TET10)
        conduct_sized(cell, values, 10, 3, matrix, vector);
    else if (reference->shape == MTN_TRI3)
        conduct_sized(cell, values, 3, 2, matrix, vector);
    else
        conduct_sized(cell, values, reference->nodes, reference->dimension, matrix, vector);
}

MTN_KERNEL static void find_flux(const mtn_element *cell, const fem_expression *values,
                                 const double *solution, const mtn_rule *rule, double *fluxes) {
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

static void add_overlaps(const mtn_sample *sample, int nodes, double weight,
                         double *restrict matrix) {
    for (int i = 0; i < nodes; i++)
        for (int j = 0; j < nodes; j++)
            matrix[i * nodes + j] += weight * (sample->value[i] * sample->value[j]);
}

static void store(const mtn_element *cell, const fem_expression *values, double *matrix,
                  double *vector) {
    (void)vector;
    const mtn_rule *rule = &cell->reference->rules[MTN_STANDARD_RULE];
    const bool straight = mtn_element_is_straight(cell);
    double measure = 0;
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        if (!straight || sample == rule->samples)
            measure = mtn_element_frame(cell, sample).measure;
        const double capacity = fem_value_in(&values[DENSITY], cell, sample) *
                                fem_value_in(&values[SPECIFIC_HEAT], cell, sample);
        add_overlaps(sample, cell->reference->nodes, capacity * sample->weight * measure, matrix);
    }
}

static void add_flux(const mtn_element *side, const fem_expression *values, double *matrix,
                     double *vector) {
    (void)matrix;
    const mtn_rule *rule = &side->reference->rules[MTN_STANDARD_RULE];
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double area = sample->weight * mtn_element_frame(side, sample).measure;
        const double heat = area * fem_value_in(&values[FLUX], side, sample);
        for (int i = 0; i < side->reference->nodes; i++)
            vector[i] += heat * sample->value[i];
    }
}

static void add_film(const mtn_element *side, const fem_expression *values, double *matrix,
                     double *vector) {
    const int nodes = side->reference->nodes;
    const mtn_rule *rule = &side->reference->rules[MTN_STANDARD_RULE];
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double area = sample->weight * mtn_element_frame(side, sample).measure;
        const double conductance = area * fem_value_in(&values[FILM], side, sample);
        const double ambient = fem_value_in(&values[AMBIENT], side, sample) - side->datum;
        for (int i = 0; i < nodes; i++)
            vector[i] += conductance * ambient * sample->value[i];
        if (matrix)
            add_overlaps(sample, nodes, conductance, matrix);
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
