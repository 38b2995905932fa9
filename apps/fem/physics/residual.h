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

enum { FEM_ALL_TERMS = -1 };

/* Fills zeroed matrices with the elements' steady terms, or with that of one property of a
 * boundary, and zeroed vectors with the residual of these. */
void fem_add_response(const fem_state *state, fem_elements some, int property);

/* Fills zeroed vectors with the residual of all terms, the rate's too. It uses zeroed matrices. */
void fem_element_residuals(const fem_state *state, const fem_elements *some);

/* The same for a batch, as a kernel whose `user` is a state. */
void fem_batch_residuals(const mtn_element_batch *batch, void *user);

/* Adds that of all elements up to a dimension to a field. Collective. */
void fem_add_residual(const fem_model *model, int highest, mtn_field *residual);

/* Adds a multiple of a field to the solution, losing nothing to rounding. Collective. */
void fem_advance(const fem_model *model, double factor, mtn_field *change);

#endif
