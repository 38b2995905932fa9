/* Finding the cells that hold a case's probes, and reading the solution there. */
#ifndef FEM_RESULTS_PROBES_H
#define FEM_RESULTS_PROBES_H

#include "stress.h"

typedef struct fem_spot fem_spot;

/* A spot for each probe, owned by the context. A probe outside the mesh is refused. Collective. */
const fem_spot *fem_place_probes(const fem_model *model);

/* Puts the solution at each probe in the summary. Collective. */
void fem_report_probes(const fem_model *model, const fem_spot *spots, const fem_results *results);

#endif
