/* What follows from a solution: its stress or heat flux, and an estimate of its error. */
#ifndef FEM_RESULTS_STRESS_H
#define FEM_RESULTS_STRESS_H

#include "case/model.h"

/* The fields of a result. Heat writes only the first, and has only that and the material. A
 * displacement has three components. */
enum { FEM_PRIMARY, FEM_STRESS, FEM_VON_MISES, FEM_MATERIAL, FEM_CELL_STRESS, FEM_MOST_RESULTS };

typedef struct {
    int count;
    mtn_field *fields[FEM_MOST_RESULTS];
    const mtn_recovery *flux; /* by material */
} fem_results;

/* Also puts error_estimate in the summary. The context owns the fields. Collective. */
fem_results fem_derive_results(const fem_model *model);

double fem_von_mises(const double *stress);

#endif
