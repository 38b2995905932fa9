/* An estimate of the error that the mesh causes. */
#ifndef FEM_RESULTS_ESTIMATE_H
#define FEM_RESULTS_ESTIMATE_H

#include "case/model.h"

/* Puts error_estimate in the summary, and warns if it is large. Gives each owned cell its mean flux
 * unless `means` is NULL. Collective. */
void fem_estimate_error(const fem_model *model, const mtn_recovery *flux, mtn_field *means);

#endif
