/* Heat whose values depend on the temperature, as equations for Newton's method. */
#ifndef FEM_PHYSICS_NONLINEAR_H
#define FEM_PHYSICS_NONLINEAR_H

#include "case/model.h"

typedef struct {
    const fem_model *model;
    mtn_newton *newton;
    mtn_field *residual;
    bool lagged; /* the Jacobian leaves out the change in conductivity */
} fem_equations;

/* Fills in equations, which must then stay where they are. The context owns their parts. A
 * transient case's values are refused if they are out of range at its solution. Collective. */
void fem_state_equations(const fem_model *model, fem_equations *equations);

/* Solves a steady case, and reports its iterations. Not converging is an error. Collective. */
void fem_solve_nonlinear(const fem_model *model);

#endif
