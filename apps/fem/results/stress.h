/* What follows from a solution: its stress or heat flux, and the other fields of a result. */
#ifndef FEM_RESULTS_STRESS_H
#define FEM_RESULTS_STRESS_H

#include "case/model.h"

/* The names of components. */
#define FEM_AXES "x,y,z"
#define FEM_STRESS_NAMES "xx,yy,zz,xy,yz,xz"
#define FEM_PRINCIPAL_NAMES "max,mid,min"

typedef struct {
    mtn_field *primary; /* the temperature, or the displacement with three components */
    mtn_field *flux;    /* the heat flux or the stress, at the nodes */
    mtn_field *von_mises, *principal, *cell_stress; /* NULL in heat */
    mtn_field *material;
    mtn_recovery *recovered; /* the flux, by material */
} fem_results;

/* The context owns the fields. These three calls are collective. */
fem_results fem_results_create(const fem_model *model);

/* Derives all from the solution, but for the cells' stress, which the error's estimate gives. */
void fem_results_update(const fem_model *model, fem_results *results);

/* Makes them the program's result. */
void fem_results_write(const fem_results *results);

double fem_von_mises(const double *stress);

#endif
