/* Linear elasticity: -div(stress) = body force, in a solid, a thin plate, a long prism or a body of
 * revolution. In the last, x is the radius, y the axis and z the hoop. */
#include "dilatation.h"

enum { FIXED, TRACTION, FORCE, PRESSURE, NORMAL, UX, UY, UZ, BOUNDARY_PROPERTIES };

/* A point that is nearer to the axis than this part of its cell's width is on it. */
static const double ON_AXIS = 1e-6;

/* Adds a point's share of the blocks on and above the diagonal. */
FEM_INLINE void add_stiffness(const mtn_quadrature *at, const mtn_triple *gradient,
                              const mtn_reals lambda, const mtn_reals mu, int dimension) {
    const int size = at->nodes * dimension;
    for (int a = 0; a < at->nodes; a++)
        for (int b = a; b < at->nodes; b++) {
            mtn_reals *block = &at->matrix[(ptrdiff_t)(a * size + b) * dimension];
            const mtn_reals *u = gradient[a], *v = gradient[b];
            MTN_FOR_LANES(e) {
                const double p[3] = {u[0][e], u[1][e], u[2][e]}, q[3] = {v[0][e], v[1][e], v[2][e]};
                const double lambda_e = lambda[e], mu_e = mu[e], trace = fem_dot(p, q);
                for (int i = 0; i < 3 && i < dimension; i++)
                    for (int j = 0; j < 3 && j < dimension; j++)
                        block[i * size + j][e] +=
                            lambda_e * (p[i] * q[j]) +
                            mu_e * (i == j ? p[j] * q[i] + trace : p[j] * q[i]);
            }
        }
}

FEM_INLINE void mirror(mtn_reals *matrix, int size) {
    for (int i = 0; i < size; i++)
        for (int j = 0; j < i; j++)
            MTN_FOR_LANES(e)
                matrix[i * size + j][e] = matrix[j * size + i][e];
}

FEM_INLINE void add_loads(const fem_elements *cells, const fem_expression *values,
                          mtn_quadrature *at, int axis, const mtn_reals thermal) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    mtn_reals force;
    fem_values_at(fem_part(&values[FEM_BODY_FORCE], axis), cells, at, force);
    fem_add_load(at, cells->components, axis, force);
    for (int a = 0; a < at->nodes; a++)
        MTN_FOR_LANES(e)
            at->vector[a * cells->components + axis][e] += thermal[e] * gradient[a][axis][e];
}

static int degree_for(const fem_expression *values) {
    return fem_hooke_varies(values) || fem_varies(&values[FEM_BODY_FORCE])
               ? MTN_DEFAULT_DEGREE
               : MTN_CONSTANT_COEFFICIENTS;
}

MTN_KERNEL static void deform_isotropic(const fem_elements *cells, const fem_expression *values,
                                        bool thin) {
    const int dimension = cells->components;
    const double reference = cells->setting->reference_temperature;
    FEM_FOR_QUADRATURE(cells, degree_for(values), at) {
        mtn_reals young, poisson, expansion, temperature, lambda, mu, thermal;
        fem_values_at(&values[FEM_YOUNG], cells, at, young);
        fem_values_at(&values[FEM_POISSON], cells, at, poisson);
        fem_values_at(&values[FEM_EXPANSION], cells, at, expansion);
        fem_values_at(&values[FEM_CASE_TEMPERATURE], cells, at, temperature);
        for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
            const fem_lame law = fem_lame_of(at->reference, young[e], poisson[e],
                                             expansion[e] * (temperature[e] - reference), thin);
            lambda[e] = at->weight[e] * law.lambda;
            mu[e] = at->weight[e] * law.mu;
            thermal[e] = at->weight[e] * law.thermal;
        }
        const mtn_triple *gradient = mtn_shape_gradients(at);
        for (int i = 0; at->vector && i < dimension; i++)
            add_loads(cells, values, at, i, thermal);
        if (at->matrix && dimension == 3)
            add_stiffness(at, gradient, lambda, mu, 3);
        else if (at->matrix)
            add_stiffness(at, gradient, lambda, mu, 2);
        if (at->matrix && at->point == at->points - 1)
            mirror(at->matrix, cells->size);
    }
}

/* Hooke's law in each lane, times the point's weight. `shear` is between two different axes. */
typedef struct {
    mtn_reals normal[3][3], shear[3][3], thermal[3];
} weighted_law;

FEM_INLINE void weigh(const fem_hooke *law, double weight, int e, weighted_law *lanes) {
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        for (int j = 0; j < 3; j++)
            lanes->normal[i][j][e] = weight * law->normal[i][j];
        lanes->shear[i][next][e] = lanes->shear[next][i][e] = weight * law->shear[i];
        lanes->thermal[i][e] = weight * law->thermal[i];
    }
}

FEM_INLINE void add_any_stiffness(mtn_quadrature *at, const weighted_law *law, int dimension) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    const int size = at->nodes * dimension;
    for (int a = 0; a < at->nodes; a++)
        for (int b = a; b < at->nodes; b++) {
            mtn_reals *block = &at->matrix[(ptrdiff_t)(a * size + b) * dimension];
            const mtn_reals *u = gradient[a], *v = gradient[b];
            for (int i = 0; i < dimension; i++)
                for (int j = 0; j < dimension; j++) {
                    MTN_FOR_LANES(e)
                        block[i * size + j][e] += law->normal[i][j][e] * u[i][e] * v[j][e];
                    if (i == j)
                        continue;
                    MTN_FOR_LANES(e) {
                        block[i * size + j][e] += law->shear[i][j][e] * u[j][e] * v[i][e];
                        block[i * size + i][e] += law->shear[i][j][e] * u[j][e] * v[j][e];
                    }
                }
        }
}

/* A ring that moves outward by u is stretched by u / radius. */
FEM_INLINE void add_hoop_terms(mtn_quadrature *at, const weighted_law *law) {
    const mtn_triple *gradient = mtn_shape_gradients(at);
    const double *radius = mtn_position_at(at)[0];
    const ptrdiff_t size = 2 * (ptrdiff_t)at->nodes;
    mtn_reals hoop[MTN_MOST_ELEMENT_NODES];
    for (ptrdiff_t a = 0; a < at->nodes; a++)
        for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
            hoop[a][e] = at->value[a] / radius[e];
            if (at->vector)
                at->vector[2 * a][e] += law->thermal[2][e] * hoop[a][e];
        }
    for (int a = 0; at->matrix && a < at->nodes; a++)
        for (int b = a; b < at->nodes; b++) {
            mtn_reals *block = &at->matrix[2 * (a * size + b)];
            const mtn_reals *u = gradient[a], *v = gradient[b], *by_hoop = law->normal[2];
            MTN_FOR_LANES(e) {
                block[0][e] += by_hoop[2][e] * hoop[a][e] * hoop[b][e] +
                               by_hoop[0][e] * (u[0][e] * hoop[b][e] + hoop[a][e] * v[0][e]);
                block[1][e] += by_hoop[1][e] * hoop[a][e] * v[1][e];
                block[size][e] += by_hoop[1][e] * u[1][e] * hoop[b][e];
            }
        }
}

MTN_KERNEL static void deform_any(const fem_elements *cells, const fem_expression *values,
                                  bool thin) {
    const bool varies = fem_hooke_varies(values);
    fem_hooke law;
    bool known = false;
    FEM_FOR_QUADRATURE(cells, degree_for(values), at) {
        weighted_law lanes;
        for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
            if (!known || (varies && e < at->count)) {
                const mtn_element cell = mtn_batch_element(cells->batch, at->index[e]);
                law = fem_hooke_at(&cell, at->sample, values, thin);
                known = true;
            }
            weigh(&law, at->weight[e], e, &lanes);
        }
        for (int i = 0; at->vector && i < cells->components; i++)
            add_loads(cells, values, at, i, lanes.thermal[i]);
        if (at->matrix)
            add_any_stiffness(at, &lanes, cells->components);
        if (cells->setting->axisymmetric)
            add_hoop_terms(at, &lanes);
        if (at->matrix && at->point == at->points - 1)
            mirror(at->matrix, cells->size);
    }
}

static void deform(const fem_elements *cells, const fem_expression *values, bool thin) {
    if (fem_is_orthotropic(values) || values[FEM_EXPANSION].parts || cells->setting->axisymmetric)
        deform_any(cells, values, thin);
    else
        deform_isotropic(cells, values, thin);
}

static void deform_thick(const fem_elements *cells, const fem_expression *values) {
    deform(cells, values, false);
    fem_add_dilatation(cells, values);
}

static void deform_thin(const fem_elements *cells, const fem_expression *values) {
    deform(cells, values, true);
}

/* On the axis, its limit is the radial strain. */
static double hoop_strain(const mtn_element *cell, const mtn_sample *sample, const double *solution,
                          double radial_strain) {
    double position[3], displacement[2], outermost = 0;
    mtn_element_position(cell, sample, position);
    mtn_element_interpolate(cell, sample, solution, 2, displacement);
    for (ptrdiff_t n = 0; n < cell->reference->corners; n++)
        outermost = fmax(outermost, cell->coordinates[3 * n]);
    return position[0] > ON_AXIS * outermost ? displacement[0] / position[0] : radial_strain;
}

static void find_stress(const mtn_element *cell, const fem_expression *values, bool thin,
                        const double *solution, const mtn_rule *rule, double *stresses) {
    const int dimension = cell->reference->dimension;
    double slopes[MTN_MOST_ELEMENT_NODES][3][3];
    mtn_element_slopes(cell, rule, solution, dimension, slopes);
    fem_hooke law;
    for (int64_t q = 0; q < rule->count; q++) {
        double(*slope)[3] = slopes[q], *stress = &stresses[q * FEM_STRESSES];
        if (dimension == 2)
            slope[2][0] = slope[2][1] = slope[2][2] = slope[0][2] = slope[1][2] = 0;
        if (values->setting->axisymmetric)
            slope[2][2] = hoop_strain(cell, &rule->samples[q], solution, slope[0][0]);
        if (q == 0 || fem_hooke_varies(values))
            law = fem_hooke_at(cell, &rule->samples[q], values, thin);
        const double strains[] = {slope[0][0], slope[1][1], slope[2][2]};
        for (int i = 0; i < 3; i++) {
            const int next = (i + 1) % 3;
            stress[i] = thin && i == 2 ? 0 : fem_dot(law.normal[i], strains) - law.thermal[i];
            stress[3 + i] = law.shear[i] * (slope[i][next] + slope[next][i]);
        }
    }
    if (!thin)
        fem_add_mean_stress(cell, values, solution, rule, stresses);
}

static void stress_thick(const mtn_element *cell, const fem_expression *values,
                         const double *solution, const mtn_rule *rule, double *stresses) {
    find_stress(cell, values, false, solution, rule, stresses);
}

static void stress_thin(const mtn_element *cell, const fem_expression *values,
                        const double *solution, const mtn_rule *rule, double *stresses) {
    find_stress(cell, values, true, solution, rule, stresses);
}

static void resist_force(const mtn_element *cell, const mtn_sample *sample,
                         const fem_expression *values, double rate, double divergence[3]) {
    (void)rate;
    for (int i = 0; i < cell->reference->dimension; i++)
        divergence[i] = -fem_value_in(fem_part(&values[FEM_BODY_FORCE], i), cell, sample);
}

MTN_KERNEL static void add_mass(const fem_elements *cells, const fem_expression *values) {
    FEM_FOR_QUADRATURE(cells, MTN_DEFAULT_DEGREE, at) {
        mtn_reals density;
        fem_values_at(&values[FEM_DENSITY], cells, at, density);
        for (int i = 0; i < cells->components; i++)
            fem_add_overlaps(at, cells->components, i, density);
    }
}

static void spread(const fem_elements *sides, const fem_expression *load, double measure) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at)
        for (int i = 0; i < sides->components; i++) {
            mtn_reals traction;
            fem_values_at(fem_part(load, i), sides, at, traction);
            MTN_FOR_LANES(e)
                traction[e] /= measure;
            fem_add_load(at, sides->components, i, traction);
        }
}

static void add_traction(const fem_elements *sides, const fem_expression *values) {
    spread(sides, &values[TRACTION], 1);
}

/* Points get equal shares, also on an axis, where their rings have no length. */
static void add_force(const fem_elements *sides, const fem_expression *values) {
    const fem_expression *total = &values[FORCE];
    if (sides->batch->shape != MTN_POINT1)
        spread(sides, total, total->measure);
    else
        for (int row = 0; sides->vectors && row < sides->count * sides->size; row++)
            sides->vectors[row] += total->parts[row % sides->size].constant / total->measure;
}

static void add_pressure(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at) {
        mtn_reals pressure, traction;
        fem_values_at(&values[PRESSURE], sides, at, pressure);
        const mtn_reals *normal = mtn_normal_at(at);
        for (int i = 0; i < sides->components; i++) {
            MTN_FOR_LANES(e)
                traction[e] = -pressure[e] * normal[i][e];
            fem_add_load(at, sides->components, i, traction);
        }
    }
}

static const fem_property material[] = {
    [FEM_YOUNG] = {"young", FEM_POSITIVE, FEM_BY_AXIS, .required = true, .thermal = true,
                   .list_needs = "shear"},
    [FEM_POISSON] = {"poisson", FEM_POISSON_RATIO, FEM_BY_PLANE, .required = true, .thermal = true,
                     .list_needs = "shear"},
    [FEM_EXPANSION] = {"expansion", FEM_FINITE, FEM_BY_AXIS, .thermal = true},
    [FEM_BODY_FORCE] = {"body_force", FEM_FINITE, FEM_VECTOR, .thermal = true},
    [FEM_DENSITY] = {"density", FEM_POSITIVE, .required_for_modes = true, .thermal = true},
    [FEM_SHEAR] = {"shear", FEM_POSITIVE, FEM_BY_PLANE, .thermal = true},
};

static const fem_property boundary[] = {
    [FIXED] = {"fixed", FEM_FINITE, FEM_SWITCH, .excludes = 1 << NORMAL, .holds = 7},
    [TRACTION] = {"traction", FEM_FINITE, FEM_VECTOR, .term = add_traction},
    [FORCE] = {"force", FEM_FINITE, FEM_TOTAL, .term = add_force},
    [PRESSURE] = {"pressure", FEM_FINITE, .along_normal = true, .term = add_pressure},
    [NORMAL] = {"normal", FEM_FINITE, .excludes = 1 << FIXED, .along_normal = true,
                .holds_normal = true},
    [UX] = {"ux", FEM_FINITE, .holds = 1},
    [UY] = {"uy", FEM_FINITE, .holds = 2},
    [UZ] = {"uz", FEM_FINITE, .holds = 4},
};

#define ELASTIC(title, axes, kind, listed_axes)                                                    \
    {                                                                                              \
        .name = (title), .unknown = "displacement", .components = (axes),                          \
        .least_axes = (listed_axes),                                                               \
        .anchors = "\"fixed: true\", or components such as \"ux: 0\"",                             \
        .material = {FEM_ELASTIC_PROPERTIES, material}, .boundary = {UX + (axes), boundary},       \
        .cell_term = deform_##kind, .capacity_term = add_mass, .stress = true,                     \
        .fluxes = FEM_STRESSES, .flux = stress_##kind, .compliance = fem_flexibility,              \
        .balance = resist_force,                                                                   \
        .flux_values = 1 << FEM_YOUNG | 1 << FEM_POISSON | 1 << FEM_EXPANSION | 1 << FEM_SHEAR |   \
                       1 << FEM_CASE_TEMPERATURE                                                   \
    }

const fem_physics fem_elasticity = ELASTIC("elasticity", 3, thick, 3);
const fem_physics fem_plane_stress = ELASTIC("plane-stress", 2, thin, 2);
const fem_physics fem_plane_strain = ELASTIC("plane-strain", 2, thick, 3);
const fem_physics fem_axisymmetric_elasticity = ELASTIC("axisymmetric elasticity", 2, thick, 3);
