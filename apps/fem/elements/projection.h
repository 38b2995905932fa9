/* Polynomials of low degree on one cell, onto which a field is projected. */
#ifndef FEM_ELEMENTS_PROJECTION_H
#define FEM_ELEMENTS_PROJECTION_H

#include "element_map.h"

enum { FEM_MOST_MODES = 4 };

/* Each mode is a combination of 1 and the x, y and z from the cell's first node. */
typedef struct {
    int count;
    double coefficients[FEM_MOST_MODES][FEM_MOST_MODES];
} fem_modes;

/* Modes of degree 0 or 1, orthonormal under the given weights at a rule's points. One that those
 * points do not determine is zero. */
fem_modes fem_modes_create(const fem_element *cell, int degree, const fem_rule *rule,
                           const double *weights);

void fem_modes_at(const fem_modes *modes, const fem_element *cell, const fem_sample *sample,
                  double values[FEM_MOST_MODES]);

#endif
