/* What a physics tells the rest of the program: its keys in a case file, and its element terms. */
#ifndef FEM_PHYSICS_H
#define FEM_PHYSICS_H

#include "terms.h"

/* Adds elements' part of A u = b to their matrices and vectors. `values` are those of their one
 * material or boundary, in the order of its properties. */
typedef void fem_term(const fem_elements *some, const fem_expression *values);

enum { FEM_STRESSES = 6 }; /* xx, yy, zz, xy, yz, xz */

/* A cell's own heat flux or stress at each point of a rule in turn, from the solution at the node
 * slots. The rule has at most MTN_MOST_ELEMENT_NODES points. */
typedef void fem_flux_law(const mtn_element *cell, const fem_expression *values,
                          const double *solution, const mtn_rule *rule, double *fluxes);

/* The energy norm integrates each component's square times `direct`, and twice the products xx yy,
 * yy zz and zz xx times `cross`. */
typedef struct {
    double direct[FEM_STRESSES], cross[3];
    double typical; /* of a flux in any direction; 0 if that depends on the direction */
} fem_compliance;

typedef fem_compliance fem_compliance_law(const mtn_element *cell, const mtn_sample *sample,
                                          const fem_expression *values);

/* What the divergence of the true flux is, where the unknown changes at a rate. */
typedef void fem_balance_law(const mtn_element *cell, const mtn_sample *sample,
                             const fem_expression *values, double rate, double divergence[3]);

typedef enum {
    FEM_SCALAR,
    FEM_VECTOR,
    FEM_TOTAL,   /* a vector that is spread over its boundary */
    FEM_SWITCH,  /* true reads as 0, and false as if it was not given */
    FEM_BY_AXIS, /* a scalar, or a list for x, y and z */
    FEM_BY_PLANE /* a scalar, or a list for xy, yz and xz */
} fem_form;

/* A key of a material or a boundary. Masks have a bit for each property in the same list. */
typedef struct {
    const char *name;
    fem_range range;
    fem_form form;
    bool required;
    bool required_in_time; /* by a transient case */
    bool required_for_modes;
    bool in_matrix;         /* a change of it in time changes the matrix, and not only the load */
    bool thermal;           /* it may depend on T */
    bool radiates;          /* it needs the constants of radiation */
    bool holds_normal;      /* the unknown takes this value along the normal of its sides */
    const char *list_needs; /* a key that must be given if this one is a list; or NULL */
    bool along_normal;      /* its term must know which way a side faces */
    bool is_level;          /* a value of the unknown, towards which its side is drawn */
    unsigned needs;         /* one of these must be given with it */
    unsigned excludes; /* may not be given with it, and is overridden by it where groups overlap */
    unsigned holds;    /* a bit for each component that takes this value on the boundary's nodes */
    fem_term *term;    /* of a boundary that has this key */
} fem_property;

typedef struct {
    int count;
    const fem_property *items;
} fem_properties;

typedef struct {
    const char *name;    /* as `physics:` gives it */
    const char *unknown; /* the field that is solved for */
    const char *anchors; /* the boundaries that make the solution unique, for a message */
    int components;      /* of the unknown; more than one must match the mesh's dimension */
    int least_axes;      /* in a list by axis: 2 if z may play no part */
    fem_properties material, boundary;
    fem_term *cell_term;
    /* The matrix of heat capacity, or of mass. In a fem_stage, vectors lose the heat that it
     * stores. */
    fem_term *capacity_term;
    bool stress; /* whether the flux is a stress */
    int fluxes;  /* its components: 3, or FEM_STRESSES */
    fem_flux_law *flux;
    fem_compliance_law *compliance;
    fem_balance_law *balance;
    unsigned flux_values; /* a bit for each of a material's values that the flux law reads */
} fem_physics;

extern const fem_physics fem_heat, fem_elasticity, fem_plane_stress, fem_plane_strain,
    fem_axisymmetric_elasticity;

#endif
