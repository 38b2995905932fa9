/* Stresses at the nodes, from a model's displacements. */
#ifndef FEM_STRESS_H
#define FEM_STRESS_H

#include "model.h"

/* The fields of a result. Heat has only the first, and a displacement has three components. */
enum { FEM_PRIMARY, FEM_STRESS, FEM_VON_MISES, FEM_MOST_RESULTS };

typedef struct {
    int count;
    mtn_field *fields[FEM_MOST_RESULTS];
} fem_results;

/* The solution and what follows from it. The context owns the fields. Collective. */
fem_results fem_derive_results(const fem_model *model);

/* The stress at a sample of a cell, whose frame is given. */
void fem_stress_at(const fem_model *model, const double *solution, const fem_element *cell,
                   const fem_sample *sample, const fem_frame *frame, double stress[FEM_STRESSES]);

double fem_von_mises(const double stress[FEM_STRESSES]);

#endif
