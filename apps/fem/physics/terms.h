/* Lists of a batch's elements, on which a physics computes its terms. */
#ifndef FEM_PHYSICS_TERMS_H
#define FEM_PHYSICS_TERMS_H

#include "values/expression.h"

enum { FEM_SOLUTION_INPUT, FEM_REMAINDER_INPUT };

typedef struct {
    const mtn_element_batch *batch;
    int count, components, size; /* the last is an element's number of unknowns */
    const int *index;            /* positions in the batch */
    double *matrices,
        *vectors;         /* that terms add to, in the order of the list; either may be NULL */
    const double *datums; /* by node slot: an element's terms measure the unknown from its first
                             node's; or NULL */
    double scale;         /* of the capacity */
    const fem_setting *setting; /* set for a term's call */

    /* Has matrices include the derivatives of values by T, but with `lagged` not the
     * conductivity's. The batch's inputs are then as FEM_SOLUTION_INPUT says. */
    bool linearised, lagged;
} fem_elements;

/* All of a batch's, with the batch's own matrices and vectors. */
fem_elements fem_elements_of(const mtn_element_batch *batch, int components);

fem_elements fem_slice(const fem_elements *all, int first, int count);

typedef struct {
    double matrices[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS];
    double vectors[MTN_ELEMENT_LANES * FEM_MOST_UNKNOWNS];
} fem_scratch;

/* Takes as many off a list as fit the scratch, where they get zeros, and says whether any were
 * left. */
bool fem_take(fem_elements *left, fem_scratch *scratch, fem_elements *taken);

/* Weights are for the whole turn of an axisymmetric body, whose rules have one more degree. */
mtn_quadrature *fem_first_point(const fem_elements *some, int degree);

/* MTN_FOR_QUADRATURE for a list. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` is declared here */
#define FEM_FOR_QUADRATURE(some, degree, at)                                                       \
    for (mtn_quadrature *at = fem_first_point(some, degree); at; at = mtn_quadrature_next(at))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Values by node slot, or NULL for zeros, at a quadrature point. */
void fem_nodal_at(const double *nodal, const fem_elements *some, const mtn_quadrature *at,
                  mtn_reals values);

/* T at a quadrature point, where it is known at the nodes. */
void fem_temperatures_at(const fem_elements *some, const mtn_quadrature *at, mtn_reals values);

void fem_formula_at(const fem_expression *formula, const fem_elements *some, mtn_quadrature *at,
                    mtn_reals values);

/* An expression's derivatives by T, which are zeros unless it returns true. */
bool fem_slopes_at(const fem_expression *expression, const fem_elements *some, mtn_quadrature *at,
                   mtn_reals slopes);

/* An expression's values at a quadrature point. */
FEM_INLINE void fem_values_at(const fem_expression *expression, const fem_elements *some,
                              mtn_quadrature *at, mtn_reals values) {
    if (expression->uses)
        fem_formula_at(expression, some, at, values);
    else
        MTN_FOR_LANES(e)
            values[e] = expression->constant;
}

/* Adds a point's share of a load on one of the unknown's components, for each unit of measure. */
FEM_INLINE void fem_add_load(const mtn_quadrature *at, int components, int component,
                             const mtn_reals load) {
    for (int a = 0; at->vector && a < at->nodes; a++)
        MTN_FOR_LANES(e)
            at->vector[a * components + component][e] += at->weight[e] * load[e] * at->value[a];
}

/* The same for a matrix that has the integrals of a coefficient times two shape functions. */
FEM_INLINE void fem_add_overlaps(const mtn_quadrature *at, int components, int component,
                                 const mtn_reals coefficient) {
    for (int a = 0; at->matrix && a < at->nodes; a++)
        for (int b = 0; b < at->nodes; b++) {
            double *entry =
                at->matrix[((a * components + component) * at->nodes + b) * components + component];
            MTN_FOR_LANES(e)
                entry[e] += coefficient[e] * at->weight[e] * (at->value[a] * at->value[b]);
        }
}

#endif
