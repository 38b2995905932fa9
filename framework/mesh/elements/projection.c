/* Makes an element's polynomials orthonormal by Gram-Schmidt. */
#include "element_map.h"

static const double LEAST_REMAINDER = 1e-14;

void mtn_polynomials_at(const mtn_polynomials *polynomials, const mtn_element *element,
                        const mtn_sample *sample, double values[MTN_MOST_POLYNOMIALS]) {
    double offset[3] = {0};
    if (polynomials->count > 1)
        mtn_element_offset(element, sample, offset);
    for (int k = 0; k < MTN_MOST_POLYNOMIALS; k++)
        values[k] =
            polynomials->coefficients[k][0] + mtn_dot3(&polynomials->coefficients[k][1], offset);
}

mtn_polynomials mtn_element_polynomials(const mtn_element *element, int degree,
                                        const mtn_rule *rule, const double *weights) {
    mtn_polynomials polynomials = {1 + degree * element->reference->dimension, {{0}}};
    for (int k = 0; k < polynomials.count; k++)
        polynomials.coefficients[k][k] = 1;
    double values[MTN_MOST_ELEMENT_NODES][MTN_MOST_POLYNOMIALS];
    for (int q = 0; q < rule->count; q++)
        mtn_polynomials_at(&polynomials, element, &rule->samples[q], values[q]);
    for (int k = 0; k < polynomials.count; k++) {
        double whole = 0;
        for (int q = 0; q < rule->count; q++)
            whole += weights[q] * values[q][k] * values[q][k];
        for (int j = 0; j <= k; j++) {
            double overlap = 0;
            for (int q = 0; q < rule->count; q++)
                overlap += weights[q] * values[q][j] * values[q][k];
            /* Polynomial k loses its part along each earlier one, and last its excess length. */
            const double scale = j < k                               ? 1
                                 : overlap > LEAST_REMAINDER * whole ? 1 / sqrt(overlap)
                                                                     : 0;
            const double part = j < k ? overlap : 0;
            for (int q = 0; q < rule->count; q++)
                values[q][k] = scale * values[q][k] - part * values[q][j];
            for (int i = 0; i <= k; i++)
                polynomials.coefficients[k][i] =
                    scale * polynomials.coefficients[k][i] - part * polynomials.coefficients[j][i];
        }
    }
    return polynomials;
}
