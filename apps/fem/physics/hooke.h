/* An elastic material's law between stress and strain. */
#ifndef FEM_PHYSICS_HOOKE_H
#define FEM_PHYSICS_HOOKE_H

#include "physics.h"

/* The case's temperature follows a material's own values. */
enum {
    FEM_YOUNG,
    FEM_POISSON,
    FEM_EXPANSION,
    FEM_BODY_FORCE,
    FEM_DENSITY,
    FEM_SHEAR,
    FEM_ELASTIC_PROPERTIES,
    FEM_CASE_TEMPERATURE = FEM_ELASTIC_PROPERTIES
};

/* A cell cannot keep its volume at every point, so a nearly incompressible one would lock. The part
 * of lambda that lies beyond this Poisson's ratio therefore resists only the cell's mean change of
 * volume: the mean dilatation method, applied to no more than it must be. */
#define FEM_MOST_POISSON 0.45

static inline bool fem_is_box(const mtn_reference *reference) {
    return reference->corners == 1 << reference->dimension;
}

/* First-order quadrangles and hexahedra lock sooner, and lose no accuracy by the method. */
static inline double fem_most_poisson(const mtn_reference *reference) {
    return reference->order == 1 && fem_is_box(reference) ? 0.3 : FEM_MOST_POISSON;
}

/* stress = lambda tr(strain) I + 2 mu strain - thermal I + share * (the cell's mean stress) I */
typedef struct {
    double lambda, mu, thermal;
    double share, bulk_modulus, swelling;
} fem_lame;

FEM_INLINE fem_lame fem_lame_of(const mtn_reference *reference, double young, double poisson,
                                double swelling, bool thin) {
    const double bulk = young / (1 - (thin ? 1 : 2) * poisson);
    const double lambda = bulk * poisson / (1 + poisson), mu = young / (2 + 2 * poisson);
    const double most = fem_most_poisson(reference);
    if (thin || poisson <= most)
        return (fem_lame){lambda, mu, .thermal = bulk * swelling};
    const double kept = mu * 2 * most / (1 - 2 * most);
    return (fem_lame){kept,     mu,      (3 * kept + 2 * mu) * swelling, 3 * (lambda - kept) / bulk,
                      bulk / 3, swelling};
}

/* The same for any material. Normal stress i is normal[i] . (the normal strains) - thermal[i], and
 * the shear moduli are for xy, yz and xz. A thin plate has zeros for z. */
typedef struct {
    double normal[3][3], shear[3], thermal[3];
    double share, bulk_modulus, swelling;
} fem_hooke;

/* Refuses an orthotropic material that is not positive definite. */
fem_hooke fem_hooke_at(const mtn_element *cell, const mtn_sample *sample,
                       const fem_expression *values, bool thin);

static inline bool fem_is_orthotropic(const fem_expression *values) {
    return values[FEM_SHEAR].node != NULL;
}

static inline bool fem_hooke_varies(const fem_expression *values) {
    return values[FEM_YOUNG].uses | values[FEM_POISSON].uses | values[FEM_SHEAR].uses |
           values[FEM_EXPANSION].uses | values[FEM_CASE_TEMPERATURE].uses;
}

fem_compliance_law fem_flexibility;

#endif
