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
static double most_poisson(const mtn_element *cell) {
    return cell->reference->order == 1 && is_box(cell->reference) ? 0.3 : MOST_POISSON;
}

/* stress = lambda tr(strain) I + 2 mu strain - thermal I + share * (the cell's mean stress) I */
typedef struct {
    double lambda, mu, thermal;
    double share, bulk_modulus, swelling;
} hooke;

FEM_INLINE hooke law_at(const mtn_element *cell, const mtn_sample *sample,
                        const fem_expression *values, bool thin) {
    const double young = fem_value_in(&values[YOUNG], cell, sample);
    const double poisson = fem_value_in(&values[POISSON], cell, sample);
    const double swelling =
        fem_value_in(&values[EXPANSION], cell, sample) * fem_value_in(&values[RISE], cell, sample);
    const double bulk = young / (1 - (thin ? 1 : 2) * poisson);
    const double lambda = bulk * poisson / (1 + poisson), mu = young / (2 + 2 * poisson);
    const double most = most_poisson(cell);
    if (thin || poisson <= most)
        return (hooke){lambda, mu, .thermal = bulk * swelling};
    const double kept = mu * 2 * most / (1 - 2 * most);
    return (hooke){kept,     mu,      (3 * kept + 2 * mu) * swelling, 3 * (lambda - kept) / bulk,
                   bulk / 3, swelling};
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
    if (thin || (!fem_varies(&values[POISSON]) && values[POISSON].constant <= most_poisson(cell)))
        return false;
    const int nodes = cell->reference->nodes, dimension = cell->reference->dimension;
    const mtn_rule *rule = &cell->reference->rules[MTN_STANDARD_RULE];
    mtn_frame frames[MTN_MOST_ELEMENT_NODES];
    double shares[MTN_MOST_ELEMENT_NODES], compliances[MTN_MOST_ELEMENT_NODES],
        swellings[MTN_MOST_ELEMENT_NODES];
    bool any = false;
    for (int q = 0; q < rule->count; q++) {
        const hooke law = law_at(cell, &rule->samples[q], values, false);
        frames[q] = mtn_element_frame(cell, &rule->samples[q]);
        shares[q] = law.share * rule->samples[q].weight * frames[q].measure;
        compliances[q] = law.share > 0 ? shares[q] / law.bulk_modulus : 0;
        swellings[q] = 3 * law.swelling;
        any |= law.share > 0;
    }
    if (!any)
        return false;
    const int degree = degree_of_mean_stress(cell, &values[POISSON]);
    *mean = (dilatation){.modes = mtn_element_polynomials(cell, degree, rule, compliances)};
    for (int q = 0; q < rule->count; q++) {
        double modes[MTN_MOST_POLYNOMIALS], gradients[MTN_MOST_ELEMENT_NODES][3];
        mtn_polynomials_at(&mean->modes, cell, &rule->samples[q], modes);
        fem_gradients(&frames[q], &rule->samples[q], nodes, dimension, gradients);
        for (int k = 0; k < mean->modes.count; k++) {
            mean->swellings[k] += shares[q] * modes[k] * swellings[q];
            for (int n = 0; n < nodes; n++)
                for (int i = 0; i < dimension; i++)
                    mean->rows[k][n * dimension + i] += shares[q] * modes[k] * gradients[n][i];
        }
    }
    return true;
}

/* `products` holds the integrals of each shape function's slopes times each other's. */
FEM_INLINE void add_stiffness(hooke law, int nodes, int dimension, const double *restrict products,
                              double *restrict matrix) {
    const int size = nodes * dimension;
    for (int a = 0; a < size; a += dimension)
        for (int b = 0; b < size; b += dimension) {
            const double *block = &products[a * size + b];
            double trace = 0;
            for (int i = 0; i < dimension; i++)
                trace += block[i * size + i];
            for (int i = 0; i < dimension; i++)
                for (int j = 0; j < dimension; j++)
                    matrix[(a + i) * size + b + j] +=
                        law.lambda * block[i * size + j] +
                        law.mu * (block[j * size + i] + (i == j ? trace : 0));
        }
}

/* Slopes carry the root of the volume each, so that their products are exactly symmetric. */
FEM_INLINE void add_products(double gradients[][3], double volume, int nodes, int dimension,
                             bool first, double *restrict products) {
    const int size = nodes * dimension;
    const double root = sqrt(volume);
    double slopes[FEM_MOST_UNKNOWNS];
    for (int a = 0; a < size; a++)
        slopes[a] = root * gradients[a / dimension][a % dimension];
    for (int a = 0; a < size; a++)
        for (int b = 0; b < size; b++)
            products[a * size + b] = (first ? 0 : products[a * size + b]) + slopes[a] * slopes[b];
}

FEM_INLINE void deform_sized(const mtn_element *cell, const fem_expression *values, bool thin,
                             int nodes, int dimension, double *matrix, double *vector) {
    const bool uniform = !fem_varies(&values[YOUNG]) && !fem_varies(&values[POISSON]);
    const bool straight = mtn_element_is_straight(cell);
    const bool simple = straight && uniform && !fem_varies(&values[EXPANSION]) &&
                        !fem_varies(&values[RISE]) && !fem_varies(&values[BODY_FORCE]);
    const mtn_rule *rule = &cell->reference->rules[simple ? MTN_STRAIGHT_RULE : MTN_STANDARD_RULE];
    double products[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS], gradients[MTN_MOST_ELEMENT_NODES][3];
    mtn_frame frame = {0};
    for (int q = 0; q < rule->count; q++) {
        const mtn_sample *sample = &rule->samples[q];
        if (q == 0 || !straight)
            frame = fem_frame_sized(cell, sample, nodes, dimension);
        const double volume = sample->weight * frame.measure;
        const hooke law = law_at(cell, sample, values, thin);
        fem_gradients(&frame, sample, nodes, dimension, gradients);
        for (int i = 0; i < dimension; i++) {
            const double force = fem_value_in(fem_part(&values[BODY_FORCE], i), cell, sample);
            for (int n = 0; n < nodes; n++)
                vector[n * dimension + i] +=
                    volume * (force * sample->value[n] + law.thermal * gradients[n][i]);
        }
        add_products(gradients, volume, nodes, dimension, q == 0 || !uniform, products);
        if (!uniform || q == rule->count - 1)
            add_stiffness(law, nodes, dimension, products, matrix);
    }
}

MTN_KERNEL static void deform(const mtn_element *cell, const fem_expression *values, bool thin,
                              double *matrix, double *vector) {
    const mtn_reference *reference = cell->reference;
    if (reference->shape == MTN_TET4)
        deform_sized(cell, values, thin, 4, 3, matrix, vector);
    else if (reference->shape == MTN_TET10)
        deform_sized(cell, values, thin, 10, 3, matrix, vector);
    else if (reference->shape == MTN_HEX8)
        deform_sized(cell, values, thin, 8, 3, matrix, vector);
    else if (reference->dimension == 3)
        deform_sized(cell, values, thin, reference->nodes, 3, matrix, vector);
    else
        deform_sized(cell, values, thin, reference->nodes, 2, matrix, vector);
}

static void deform_thick(const mtn_element *cell, const fem_expression *values, double *matrix,
                         double *vector) {
    deform(cell, values, false, matrix, vector);
    dilatation mean;
    if (!find_dilatation(cell, values, false, &mean))
        return;
    const int size = cell->reference->nodes * cell->reference->dimension;
    for (int k = 0; k < mean.modes.count; k++)
        for (int a = 0; a < size; a++) {
            vector[a] += mean.rows[k][a] * mean.swellings[k];
            for (int b = 0; b < size; b++)
                matrix[a * size + b] += mean.rows[k][a] * mean.rows[k][b];
        }
}

static void deform_thin(const mtn_element *cell, const fem_expression *values, double *matrix,
                        double *vector) {
    deform(cell, values, true, matrix, vector);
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

static void add_traction(const mtn_element *side, const fem_expression *values, double *matrix,
                         double *vector) {
    (void)matrix;
    const int components = values[TRACTION].part_count;
    const mtn_rule *rule = &side->reference->rules[MTN_STANDARD_RULE];
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double area = sample->weight * mtn_element_frame(side, sample).measure;
        for (int i = 0; i < components; i++) {
            const double force = area * fem_value_in(fem_part(&values[TRACTION], i), side, sample);
            for (int n = 0; n < side->reference->nodes; n++)
                vector[n * components + i] += force * sample->value[n];
        }
    }
}

static void add_pressure(const mtn_element *side, const fem_expression *values, double *matrix,
                         double *vector) {
    (void)matrix;
    const int components = side->reference->dimension + 1;
    const mtn_rule *rule = &side->reference->rules[MTN_STANDARD_RULE];
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double push =
            -side->outward * sample->weight * fem_value_in(&values[PRESSURE], side, sample);
        double normal[3];
        fem_normal(side, sample, normal);
        for (int n = 0; n < side->reference->nodes; n++)
            for (int i = 0; i < components; i++)
                vector[n * components + i] += push * normal[i] * sample->value[n];
    }
}

static const fem_property material[] = {
    [YOUNG] = {"young", FEM_POSITIVE, .required = true},
    [POISSON] = {"poisson", FEM_POISSON_RATIO, .required = true},
    [EXPANSION] = {"expansion", FEM_FINITE, .form = FEM_SCALAR},
    [BODY_FORCE] = {"body_force", FEM_FINITE, .form = FEM_VECTOR},
    [DENSITY] = {"density", FEM_POSITIVE, .form = FEM_SCALAR},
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
        .cell_term = deform_##kind, .stress = true, .fluxes = FEM_STRESSES, .flux = stress_##kind, \
        .compliance = flexibility, .balance = resist_force,                                        \
        .flux_values = 1 << YOUNG | 1 << POISSON | 1 << EXPANSION | 1 << RISE                      \
    }

const fem_physics fem_elasticity = ELASTIC("elasticity", 3, thick);
const fem_physics fem_plane_stress = ELASTIC("plane-stress", 2, thin);
const fem_physics fem_plane_strain = ELASTIC("plane-strain", 2, thick);
