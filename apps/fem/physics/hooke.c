/* Finds the moduli of an isotropic or orthotropic material at a point. */
#include "hooke.h"

#include "text.h"

static void find_three(const fem_expression *value, const mtn_element *cell,
                       const mtn_sample *sample, double three[3]) {
    for (int i = 0; i < 3; i++)
        three[i] =
            i == 0 || value->parts ? fem_value_in(fem_part(value, i), cell, sample) : three[0];
}

static fem_hooke isotropic(const mtn_reference *reference, double young, double poisson,
                           const double growth[3], bool thin) {
    const int axes = thin ? 2 : 3;
    double mean = growth[0];
    for (int i = 1; i < axes; i++)
        mean += (growth[i] - growth[0]) / axes;
    const fem_lame lame = fem_lame_of(reference, young, poisson, mean, thin);
    fem_hooke law = {.shear = {lame.mu, lame.mu, lame.mu},
                     .share = lame.share,
                     lame.bulk_modulus,
                     lame.swelling};
    for (int i = 0; i < axes; i++) {
        for (int j = 0; j < axes; j++)
            law.normal[i][j] = lame.lambda + (i == j ? 2 * lame.mu : 0);
        law.thermal[i] = lame.thermal + 2 * lame.mu * (growth[i] - mean);
    }
    return law;
}

/* The ratio of a plane is the contraction along its second axis, under a pull along its first. */
static const struct {
    const char *name;
    int pulled, across;
} planes[] = {{"xy", 0, 1}, {"yz", 1, 2}, {"xz", 0, 2}};

/* Scaled to a diagonal of ones, the compliance has minus these couplings off the diagonal. */
static double determinant_of(const double couplings[3]) {
    return 1 - fem_dot(couplings, couplings) - 2 * couplings[0] * couplings[1] * couplings[2];
}

static void refuse_indefinite(const mtn_element *cell, const mtn_sample *sample,
                              const fem_expression *values, const double poisson[3],
                              const double couplings[3]) {
    const fem_expression *given = &values[FEM_POISSON];
    mtn_context *ctx = given->setting->ctx;
    if (!mtn_ok(ctx))
        return;
    const char *cause = fem_format(
        ctx, "poisson (%g, %g, %g) is too large for its young, so a pressure would make it swell",
        poisson[0], poisson[1], poisson[2]);
    for (int p = 2; p >= 0; p--)
        if (fabs(couplings[p]) >= 1)
            cause = fem_format(
                ctx, "poisson %s is %g, but its size must be below sqrt(young %c / young %c) = %g",
                planes[p].name, poisson[p], planes[p].name[0], planes[p].name[1],
                poisson[p] / couplings[p]);
    double x[3];
    mtn_element_position(cell, sample, x);
    mtn_yaml_refuse(ctx, given->node,
                    "the orthotropic material is not positive definite%s: %s; poisson xy is the "
                    "contraction along y under a pull along x",
                    fem_varies(given) || fem_varies(&values[FEM_YOUNG])
                        ? fem_format(ctx, " at (%g, %g, %g)", x[0], x[1], x[2])
                        : "",
                    cause);
}

static fem_hooke orthotropic(const mtn_element *cell, const mtn_sample *sample,
                             const fem_expression *values, const double growth[3], bool thin) {
    fem_hooke law = {.share = 0};
    double young[3], poisson[3], couplings[3];
    find_three(&values[FEM_YOUNG], cell, sample, young);
    find_three(&values[FEM_POISSON], cell, sample, poisson);
    find_three(&values[FEM_SHEAR], cell, sample, law.shear);
    const bool has_z = !thin || (values[FEM_POISSON].parts && values[FEM_YOUNG].part_count != 2);
    bool definite = true;
    for (int p = 0; p < 3; p++) {
        couplings[p] = p == 0 || has_z
                           ? poisson[p] * sqrt(young[planes[p].across] / young[planes[p].pulled])
                           : 0;
        definite &= fabs(couplings[p]) < 1;
    }
    if (!definite || !(determinant_of(couplings) > 0)) {
        refuse_indefinite(cell, sample, values, poisson, couplings);
        return law;
    }
    if (thin)
        young[2] = couplings[1] = couplings[2] = 0;
    const double determinant = determinant_of(couplings);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        law.normal[i][i] = young[i] * (1 - couplings[j] * couplings[j]) / determinant;
        law.normal[i][j] = law.normal[j][i] = sqrt(young[i]) * sqrt(young[j]) *
                                              (couplings[i] + couplings[j] * couplings[k]) /
                                              determinant;
    }
    for (int i = 0; i < 3; i++)
        law.thermal[i] = fem_dot(law.normal[i], growth);
    return law;
}

fem_hooke fem_hooke_at(const mtn_element *cell, const mtn_sample *sample,
                       const fem_expression *values, bool thin) {
    const double rise = fem_value_in(&values[FEM_CASE_TEMPERATURE], cell, sample) -
                        values->setting->reference_temperature;
    double growth[3];
    find_three(&values[FEM_EXPANSION], cell, sample, growth);
    for (int i = 0; i < 3; i++)
        growth[i] *= rise;
    if (fem_is_orthotropic(values))
        return orthotropic(cell, sample, values, growth, thin);
    return isotropic(cell->reference, fem_value_in(&values[FEM_YOUNG], cell, sample),
                     fem_value_in(&values[FEM_POISSON], cell, sample), growth, thin);
}

/* An error in pressure has almost no energy in a nearly incompressible material, yet it is an error
 * in stress. So the norm takes Poisson's ratio no nearer to 0.5 than the cells' own points do. */
fem_compliance fem_flexibility(const mtn_element *cell, const mtn_sample *sample,
                               const fem_expression *values) {
    double young[3], poisson[3], shear[3];
    find_three(&values[FEM_YOUNG], cell, sample, young);
    find_three(&values[FEM_POISSON], cell, sample, poisson);
    find_three(&values[FEM_SHEAR], cell, sample, shear);
    fem_compliance made = {.typical = 0};
    for (int p = 0; !fem_is_orthotropic(values) && p < 3; p++) {
        poisson[p] = fmin(poisson[p], FEM_MOST_POISSON);
        made.typical = (1 + poisson[p]) / young[p];
        shear[p] = 0.5 / made.typical;
    }
    for (int p = 0; p < 3; p++) {
        made.direct[p] = 1 / young[p];
        made.direct[3 + p] = 1 / shear[p];
        made.cross[p] = -poisson[p] / young[planes[p].pulled];
    }
    return made;
}
