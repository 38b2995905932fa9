/* The error against a known solution. */
#ifndef FEM_RESULTS_EXACT_ERROR_H
#define FEM_RESULTS_EXACT_ERROR_H

#include "case/model.h"

/* Puts the error against the exact solution in the summary. Collective. */
void fem_report_error(const fem_model *model);

#endif
