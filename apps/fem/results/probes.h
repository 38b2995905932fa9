/* Finding the cells that hold a case's probes, and reading the solution there. */
#ifndef FEM_RESULTS_PROBES_H
#define FEM_RESULTS_PROBES_H

#include "stress.h"

/* Every rank has all the probes, or NULL if there are none. One outside the mesh is refused.
 * Collective. */
mtn_probes *fem_place_probes(const fem_model *model);

/* Puts the solution at each probe in the summary. Collective. */
void fem_report_probes(const fem_model *model, mtn_probes *probes, const fem_results *results);

/* The same for mode shapes, which have three components. */
void fem_report_shapes_at_probes(const fem_model *model, mtn_probes *probes, int count,
                                 mtn_field *const *shapes);

#endif
