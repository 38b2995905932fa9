/* What a physics tells the rest of the program: its keys in a case file, and its element terms. */
#ifndef FEM_PHYSICS_H
#define FEM_PHYSICS_H

#include "expression.h"

/* Adds an element's part of A u = b to a row-major matrix and a vector. `values` are those of one
 * material or boundary, in the order of its properties. */
typedef void fem_term(const fem_element *element, const fem_expression *values, double *matrix,
                      double *vector);

/* A key of a material or a boundary. Masks have a bit for each property in the same list. */
typedef struct {
    const char *name;
    fem_range range;
    bool required;
    unsigned needs;    /* must be given with it */
    unsigned excludes; /* may not be given with it, and is overridden by it where groups overlap */
    bool holds;        /* the unknown takes this value on the boundary's nodes */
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
    fem_properties material, boundary;
    fem_term *cell_term;
} fem_physics;

extern const fem_physics fem_heat;

#endif
