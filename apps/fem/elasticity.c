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

/* stress = lambda tr(strain) I + 2 mu strain - thermal I */
typedef struct {
    double lambda, mu, thermal;
} hooke;

static hooke law_at(const fem_element *cell, const fem_sample *sample, const fem_expression *values,
                    bool thin) {
    const double young = fem_value_in(&values[YOUNG], cell, sample);
    const double poisson = fem_value_in(&values[POISSON], cell, sample);
    const double swelling =
        fem_value_in(&values[EXPANSION], cell, sample) * fem_value_in(&values[RISE], cell, sample);
    const double bulk = young / (1 - (thin ? 1 : 2) * poisson);
    return (hooke){bulk * poisson / (1 + poisson), young / (2 + 2 * poisson), bulk * swelling};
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

FEM_INLINE void deform_sized(const fem_element *cell, const fem_expression *values, bool thin,
                             int nodes, int dimension, double *matrix, double *vector) {
    const bool uniform = !fem_varies(&values[YOUNG]) && !fem_varies(&values[POISSON]);
    const bool straight = fem_is_straight(cell);
    const bool simple = straight && uniform && !fem_varies(&values[EXPANSION]) &&
                        !fem_varies(&values[RISE]) && !fem_varies(&values[BODY_FORCE]);
    const fem_rule *rule = &cell->reference->rules[simple ? FEM_STRAIGHT : FEM_STANDARD];
    double products[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS], gradients[FEM_MOST_NODES][3];
    fem_frame frame = {0};
    for (int q = 0; q < rule->count; q++) {
        const fem_sample *sample = &rule->samples[q];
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

MTN_KERNEL static void deform(const fem_element *cell, const fem_expression *values, bool thin,
                              double *matrix, double *vector) {
    const fem_reference *reference = cell->reference;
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

static void deform_thick(const fem_element *cell, const fem_expression *values, double *matrix,
                         double *vector) {
    deform(cell, values, false, matrix, vector);
}

static void deform_thin(const fem_element *cell, const fem_expression *values, double *matrix,
                        double *vector) {
    deform(cell, values, true, matrix, vector);
}

static void find_stress(const fem_element *cell, const fem_sample *sample,
                        const fem_expression *values, bool thin, double slope[3][3],
                        double stress[FEM_STRESSES]) {
    const hooke law = law_at(cell, sample, values, thin);
    const double mean = law.lambda * (slope[0][0] + slope[1][1] + slope[2][2]) - law.thermal;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        stress[i] = thin && i == 2 ? 0 : mean + 2 * law.mu * slope[i][i];
        stress[3 + i] = law.mu * (slope[i][next] + slope[next][i]);
    }
}

static void stress_thick(const fem_element *cell, const fem_sample *sample,
                         const fem_expression *values, double slope[3][3], double *stress) {
    find_stress(cell, sample, values, false, slope, stress);
}

static void stress_thin(const fem_element *cell, const fem_sample *sample,
                        const fem_expression *values, double slope[3][3], double *stress) {
    find_stress(cell, sample, values, true, slope, stress);
}

static void add_traction(const fem_element *side, const fem_expression *values, double *matrix,
                         double *vector) {
    (void)matrix;
    const int components = values[TRACTION].part_count;
    const fem_rule *rule = &side->reference->rules[FEM_STANDARD];
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        const double area = sample->weight * fem_frame_at(side, sample).measure;
        for (int i = 0; i < components; i++) {
            const double force = area * fem_value_in(fem_part(&values[TRACTION], i), side, sample);
            for (int n = 0; n < side->reference->nodes; n++)
                vector[n * components + i] += force * sample->value[n];
        }
    }
}

static void add_pressure(const fem_element *side, const fem_expression *values, double *matrix,
                         double *vector) {
    (void)matrix;
    const int components = side->reference->dimension + 1;
    const fem_rule *rule = &side->reference->rules[FEM_STANDARD];
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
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
        .cell_term = deform_##kind, .stress = stress_##kind                                        \
    }

const fem_physics fem_elasticity = ELASTIC("elasticity", 3, thick);
const fem_physics fem_plane_stress = ELASTIC("plane-stress", 2, thin);
const fem_physics fem_plane_strain = ELASTIC("plane-strain", 2, thick);
