/* Integrates the error against an exact solution. */
#include "exact_error.h"

/* The square of an error is of higher degree than the element. */
static void list_errors(const mtn_element_batch *batch, void *user) {
    const fem_case *study = ((const fem_model *)user)->study;
    fem_elements cells = fem_elements_of(batch, study->physics->components);
    cells.setting = study->setting;
    FEM_FOR_QUADRATURE(&cells, 2 * mtn_shape_reference(batch->shape)->order + 3, at)
        for (int i = 0; i < cells.components; i++) {
            mtn_reals exact;
            fem_values_at(fem_part(&study->exact, i), &cells, at, exact);
            const double *value = mtn_value_at(at, 0, i);
            double *square = mtn_integral_at(at, 0);
            MTN_FOR_LANES(e)
                square[e] += at->weight[e] * (value[e] - exact[e]) * (value[e] - exact[e]);
        }
}

void fem_report_error(const fem_model *model) {
    double square;
    fem_for_elements(model->domain, model->domain->dimension, list_errors, (void *)model,
                     (fem_uses){{model->solution}, .reductions = 1, MTN_SUM, &square});
    mtn_report(model->domain->ctx, "error_l2", sqrt(square));
}
