/* The residual of a model's equations at its solution, which is held in two parts: the nearest
 * doubles, and a remainder. A loop that uses a state declares its fields as read. */
#ifndef FEM_PHYSICS_RESIDUAL_H
#define FEM_PHYSICS_RESIDUAL_H

#include "case/model.h"

typedef struct {
    const fem_model *model;
    int components;
    const double *solution, *remainder, *rate; /* the last is NULL in a steady case */
} fem_state;

fem_state fem_state_of(const fem_model *model);

/* The element with the datum that fem_subtract_response expects of its terms. */
mtn_element fem_with_datum(const fem_state *state, const mtn_element *element);

/* Turns the vector of an element's terms into their residual. */
void fem_subtract_response(const fem_state *state, const mtn_element *element, const double *matrix,
                           double *vector);

/* Adds the residual of all of an element's terms, the rate's too, to a vector. */
void fem_element_residual(const fem_state *state, const mtn_element *element, double *vector);

/* Adds that of all elements up to a dimension to a field. Collective. */
void fem_add_residual(const fem_model *model, int highest, mtn_field *residual);

/* Adds a multiple of a field to the solution, losing nothing to rounding. Collective. */
void fem_advance(const fem_model *model, double factor, mtn_field *change);

#endif
