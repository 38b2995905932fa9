/* Makes a cell's modes orthonormal by Gram-Schmidt. */
#include "projection.h"

static const double LEAST_REMAINDER = 1e-14;

void fem_modes_at(const fem_modes *modes, const fem_element *cell, const fem_sample *sample,
                  double values[FEM_MOST_MODES]) {
    double offset[3] = {0};
    if (modes->count > 1)
        fem_offset(cell, sample, offset);
    for (int k = 0; k < FEM_MOST_MODES; k++)
        values[k] = modes->coefficients[k][0] + fem_dot(&modes->coefficients[k][1], offset);
}

fem_modes fem_modes_create(const fem_element *cell, int degree, const fem_rule *rule,
                           const double *weights) {
    fem_modes modes = {1 + degree * cell->reference->dimension, {{0}}};
    for (int k = 0; k < modes.count; k++)
        modes.coefficients[k][k] = 1;
    double values[FEM_MOST_NODES][FEM_MOST_MODES];
    for (int q = 0; q < rule->count; q++)
        fem_modes_at(&modes, cell, &rule->samples[q], values[q]);
    for (int k = 0; k < modes.count; k++) {
        double whole = 0;
        for (int q = 0; q < rule->count; q++)
            whole += weights[q] * values[q][k] * values[q][k];
        for (int j = 0; j <= k; j++) {
            double overlap = 0;
            for (int q = 0; q < rule->count; q++)
                overlap += weights[q] * values[q][j] * values[q][k];
            /* Mode k loses its part along each earlier mode, and last its excess length. */
            const double scale = j < k                               ? 1
                                 : overlap > LEAST_REMAINDER * whole ? 1 / sqrt(overlap)
                                                                     : 0;
            const double part = j < k ? overlap : 0;
            for (int q = 0; q < rule->count; q++)
                values[q][k] = scale * values[q][k] - part * values[q][j];
            for (int i = 0; i <= k; i++)
                modes.coefficients[k][i] =
                    scale * modes.coefficients[k][i] - part * modes.coefficients[j][i];
        }
    }
    return modes;
}
