/* Integrates a product of two values over the temperature, missing no peak in either. */
#ifndef FEM_VALUES_INTEGRAL_H
#define FEM_VALUES_INTEGRAL_H

#include "expression.h"

/* Gives a formula of T its outline, as it is at a position and the present time. Any other value is
 * left alone. The context owns the outline. */
void fem_trace_outline(fem_expression *value, const double position[3]);

/* Both values must have been traced. */
double fem_integral_over_t(const fem_expression *first, const fem_expression *second, int thread,
                           const double position[3], double from, double to);

#endif
