/* The least and the greatest of a result's fields, with their places. */
#ifndef FEM_RESULTS_EXTREMA_H
#define FEM_RESULTS_EXTREMA_H

#include "stress.h"

/* Puts them in the summary. Collective. */
void fem_report_extrema(const fem_model *model, const fem_results *results);

#endif
