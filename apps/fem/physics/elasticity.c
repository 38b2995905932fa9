/* Linear isotropic elasticity: -div(stress) = body force, in a solid, a thin plate or a long prism.
 */
#include "physics.h"

/* The case's rise in temperature follows a material's own values. */
enum {
    YOUNG,
    POISSON,
    EXPANSION,
    BODY_FORCE,
    DENSITY,
    MATERIAL_PROPERTIES,
    RISE = MATERIAL_PROPERTIES
};
enum { FIXED, TRACTION, PRESSURE, UX, UY, UZ, BOUNDARY_PROPERTIES };

/* A cell cannot keep its volume at every point, so a nearly incompressible one would lock. The part
 * of lambda that lies beyond this Poisson's ratio therefore resists only the cell's mean change of
 * volume: the mean dilatation method, applied to no more than it must be. */
static const double MOST_POISSON = 0.45;

static bool is_box(const mtn_reference *reference) {
    return reference->corners == 1 << reference->dimension;
}

/* First-order quadrangles and hexahedra lock sooner, and lose no accuracy by the method. */
static double most_poisson(const mtn_reference *reference) {
    return reference->order == 1 && is_box(reference) ? 0.3 : MOST_POISSON;
}

/* stress = lambda tr(strain) I + 2 mu strain - thermal I + share * (the cell's mean stress) I */
typedef struct {
    double lambda, mu, thermal;
    double share, bulk_modulus, swelling;
} hooke;

FEM_INLINE hooke law_of(const mtn_reference *reference, double young, double poisson,
                        double swelling, bool thin) {
    const double bulk = young / (1 - (thin ? 1 : 2) * poisson);
    const double lambda = bulk * poisson / (1 + poisson), mu = young / (2 + 2 * poisson);
    const double most = most_poisson(reference);
    if (thin || poisson <= most)
        return (hooke){lambda, mu, .thermal = bulk * swelling};
    const double kept = mu * 2 * most / (1 - 2 * most);
    return (hooke){kept,     mu,      (3 * kept + 2 * mu) * swelling, 3 * (lambda - kept) / bulk,
                   bulk / 3, swelling};
}

FEM_INLINE hooke law_at(const mtn_element *cell, const mtn_sample *sample,
                        const fem_expression *values, bool thin) {
    const double young = fem_value_in(&values[YOUNG], cell, sample);
    const double poisson = fem_value_in(&values[POISSON], cell, sample);
    const double expansion = fem_value_in(&values[EXPANSION], cell, sample);
    return law_of(cell->reference, young, poisson,
                  expansion * fem_value_in(&values[RISE], cell, sample), thin);
}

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
    if (is_box(reference))
        return reference->order > 1 && reference->shape != MTN_HEX20;
    if (reference->order == 1)
        mtn_yaml_refuse(poisson->ctx, poisson->node,
                        "first-order cells other than quadrangles and hexahedra lock, and give "
                        "wrong stresses, where poisson is above %g; use order: 2",
                        MOST_POISSON);
    return 0;
}

/* Says whether any of the cell is nearly incompressible. */
static bool find_dilatation(const mtn_element *cell, const fem_expression *values, bool thin,
                            dilatation *mean) {
    if (thin || (!fem_varies(&values[POISSON]) &&
                 values[POISSON].constant <= most_poisson(cell->reference)))
        return false;
    const int nodes = cell->reference->nodes, dimension = cell->reference->dimension;
    const mtn_rule *rule = &cell->reference->rules[MTN_STANDARD_RULE];
    double weights[MTN_MOST_ELEMENT_NODES], gradients[MTN_MOST_ELEMENT_NODES * FEM_MOST_UNKNOWNS];
    mtn_element_gradients(cell, rule, weights, gradients);
    double shares[MTN_MOST_ELEMENT_NODES], compliances[MTN_MOST_ELEMENT_NODES],
        swellings[MTN_MOST_ELEMENT_NODES];
    bool any = false;
    for (int q = 0; q < rule->count; q++) {
        const hooke law = law_at(cell, &rule->samples[q], values, false);
        shares[q] = law.share * weights[q];
        compliances[q] = law.share > 0 ? shares[q] / law.bulk_modulus : 0;
        swellings[q] = 3 * law.swelling;
        any |= law.share > 0;
    }
    if (!any)
        return false;
    const int degree = degree_of_mean_stress(cell, &values[POISSON]);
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
                for (int i = 0; i < dimension; i++)
                    for (int j = 0; j < dimension; j++)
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

MTN_KERNEL static void deform(const fem_elements *cells, const fem_expression *values, bool thin) {
    const int dimension = cells->components;
    const bool uniform = !fem_varies(&values[YOUNG]) && !fem_varies(&values[POISSON]) &&
                         !fem_varies(&values[EXPANSION]) && !fem_varies(&values[RISE]) &&
                         !fem_varies(&values[BODY_FORCE]);
    FEM_FOR_QUADRATURE(cells, uniform ? MTN_CONSTANT_COEFFICIENTS : MTN_DEFAULT_DEGREE, at) {
        mtn_reals young, poisson, expansion, rise, force, lambda, mu, thermal;
        fem_values_at(&values[YOUNG], cells, at, young);
        fem_values_at(&values[POISSON], cells, at, poisson);
        fem_values_at(&values[EXPANSION], cells, at, expansion);
        fem_values_at(&values[RISE], cells, at, rise);
        for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
            const hooke law =
                law_of(at->reference, young[e], poisson[e], expansion[e] * rise[e], thin);
            lambda[e] = at->weight[e] * law.lambda;
            mu[e] = at->weight[e] * law.mu;
            thermal[e] = at->weight[e] * law.thermal;
        }
        const mtn_triple *gradient = mtn_shape_gradients(at);
        for (int i = 0; at->vector && i < dimension; i++) {
            fem_values_at(fem_part(&values[BODY_FORCE], i), cells, at, force);
            fem_add_load(at, dimension, i, force);
            for (int a = 0; a < at->nodes; a++)
                MTN_FOR_LANES(e)
                    at->vector[a * dimension + i][e] += thermal[e] * gradient[a][i][e];
        }
        if (at->matrix && dimension == 3)
            add_stiffness(at, gradient, lambda, mu, 3);
        else if (at->matrix)
            add_stiffness(at, gradient, lambda, mu, 2);
        if (at->matrix && at->point == at->points - 1)
            mirror(at->matrix, cells->size);
    }
}

static void deform_thick(const fem_elements *cells, const fem_expression *values) {
    deform(cells, values, false);
    const int64_t size = cells->size;
    for (int64_t e = 0; e < cells->count && mtn_ok(values[POISSON].ctx); e++) {
        const mtn_element cell = mtn_batch_element(cells->batch, cells->index[e]);
        dilatation mean;
        if (!find_dilatation(&cell, values, false, &mean))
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

static void deform_thin(const fem_elements *cells, const fem_expression *values) {
    deform(cells, values, true);
}

static void add_mean_stress(const mtn_element *cell, const fem_expression *values,
                            const dilatation *mean, const double *solution, const mtn_rule *rule,
                            double *stresses) {
    const int dimension = cell->reference->dimension;
    double amounts[MTN_MOST_POLYNOMIALS], modes[MTN_MOST_POLYNOMIALS];
    for (int k = 0; k < mean->modes.count; k++) {
        amounts[k] = -mean->swellings[k];
        for (int n = 1; n < cell->reference->nodes; n++)
            for (int i = 0; i < dimension; i++)
                amounts[k] +=
                    mean->rows[k][n * dimension + i] * (solution[cell->nodes[n] * dimension + i] -
                                                        solution[cell->nodes[0] * dimension + i]);
    }
    for (int q = 0; q < rule->count; q++) {
        const double share = law_at(cell, &rule->samples[q], values, false).share;
        mtn_polynomials_at(&mean->modes, cell, &rule->samples[q], modes);
        for (int k = 0; k < mean->modes.count; k++)
            for (int i = 0; i < 3; i++)
                stresses[q * FEM_STRESSES + i] += share * amounts[k] * modes[k];
    }
}

static void find_stress(const mtn_element *cell, const fem_expression *values, bool thin,
                        const double *solution, const mtn_rule *rule, double *stresses) {
    const int dimension = cell->reference->dimension;
    double slopes[MTN_MOST_ELEMENT_NODES][3][3];
    mtn_element_slopes(cell, rule, solution, dimension, slopes);
    for (int64_t q = 0; q < rule->count; q++) {
        double(*slope)[3] = slopes[q], *stress = &stresses[q * FEM_STRESSES];
        if (dimension == 2)
            slope[2][0] = slope[2][1] = slope[2][2] = slope[0][2] = slope[1][2] = 0;
        const hooke law = law_at(cell, &rule->samples[q], values, thin);
        const double normal = law.lambda * (slope[0][0] + slope[1][1] + slope[2][2]) - law.thermal;
        for (int i = 0; i < 3; i++) {
            const int next = (i + 1) % 3;
            stress[i] = thin && i == 2 ? 0 : normal + 2 * law.mu * slope[i][i];
            stress[3 + i] = law.mu * (slope[i][next] + slope[next][i]);
        }
    }
    dilatation mean;
    if (find_dilatation(cell, values, thin, &mean))
        add_mean_stress(cell, values, &mean, solution, rule, stresses);
}

static void stress_thick(const mtn_element *cell, const fem_expression *values,
                         const double *solution, const mtn_rule *rule, double *stresses) {
    find_stress(cell, values, false, solution, rule, stresses);
}

static void stress_thin(const mtn_element *cell, const fem_expression *values,
                        const double *solution, const mtn_rule *rule, double *stresses) {
    find_stress(cell, values, true, solution, rule, stresses);
}

/* An error in pressure has almost no energy in a nearly incompressible material, yet it is an error
 * in stress. So the norm takes Poisson's ratio no nearer to 0.5 than the cells' own points do. */
static fem_compliance flexibility(const mtn_element *cell, const mtn_sample *sample,
                                  const fem_expression *values) {
    const double young = fem_value_in(&values[YOUNG], cell, sample);
    const double poisson = fmin(fem_value_in(&values[POISSON], cell, sample), MOST_POISSON);
    return (fem_compliance){(1 + poisson) / young, poisson / young};
}

static void resist_force(const mtn_element *cell, const mtn_sample *sample,
                         const fem_expression *values, double rate, double divergence[3]) {
    (void)rate;
    for (int i = 0; i < cell->reference->dimension; i++)
        divergence[i] = -fem_value_in(fem_part(&values[BODY_FORCE], i), cell, sample);
}

MTN_KERNEL static void add_mass(const fem_elements *cells, const fem_expression *values) {
    FEM_FOR_QUADRATURE(cells, MTN_DEFAULT_DEGREE, at) {
        mtn_reals density;
        fem_values_at(&values[DENSITY], cells, at, density);
        for (int i = 0; i < cells->components; i++)
            fem_add_overlaps(at, cells->components, i, density);
    }
}

static void add_traction(const fem_elements *sides, const fem_expression *values) {
    FEM_FOR_QUADRATURE(sides, MTN_DEFAULT_DEGREE, at)
        for (int i = 0; i < sides->components; i++) {
            mtn_reals traction;
            fem_values_at(fem_part(&values[TRACTION], i), sides, at, traction);
            fem_add_load(at, sides->components, i, traction);
        }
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
    [YOUNG] = {"young", FEM_POSITIVE, .required = true},
    [POISSON] = {"poisson", FEM_POISSON_RATIO, .required = true},
    [EXPANSION] = {"expansion", FEM_FINITE, .form = FEM_SCALAR},
    [BODY_FORCE] = {"body_force", FEM_FINITE, .form = FEM_VECTOR},
    [DENSITY] = {"density", FEM_POSITIVE, .required_for_modes = true},
};

static const fem_property boundary[] = {
    [FIXED] = {"fixed", FEM_FINITE, .form = FEM_SWITCH, .holds = 7},
    [TRACTION] = {"traction", FEM_FINITE, .form = FEM_VECTOR, .term = add_traction},
    [PRESSURE] = {"pressure", FEM_FINITE, .along_normal = true, .term = add_pressure},
    [UX] = {"ux", FEM_FINITE, .holds = 1},
    [UY] = {"uy", FEM_FINITE, .holds = 2},
    [UZ] = {"uz", FEM_FINITE, .holds = 4},
};

#define ELASTIC(title, axes, kind)                                                                 \
    {                                                                                              \
        .name = (title), .unknown = "displacement", .components = (axes),                          \
        .anchors = "\"fixed: true\", or components such as \"ux: 0\"",                             \
        .material = {MATERIAL_PROPERTIES, material}, .boundary = {UX + (axes), boundary},          \
        .cell_term = deform_##kind, .capacity_term = add_mass, .stress = true,                     \
        .fluxes = FEM_STRESSES, .flux = stress_##kind, .compliance = flexibility,                  \
        .balance = resist_force,                                                                   \
        .flux_values = 1 << YOUNG | 1 << POISSON | 1 << EXPANSION | 1 << RISE                      \
    }

const fem_physics fem_elasticity = ELASTIC("elasticity", 3, thick);
const fem_physics fem_plane_stress = ELASTIC("plane-stress", 2, thin);
const fem_physics fem_plane_strain = ELASTIC("plane-strain", 2, thick);
