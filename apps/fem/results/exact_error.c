/* Integrates the error against an exact solution. */
#include "exact_error.h"

static double squared_error(const fem_model *model, const mtn_element *cell,
                            const double *solution) {
    const int components = model->study->physics->components;
    const mtn_rule fine =
        mtn_mesh_rule(model->domain->mesh, cell->reference->shape, 2 * cell->reference->order + 3);
    const mtn_rule *rule = &fine;
    const bool straight = mtn_element_is_straight(cell);
    double sum = 0, measure = 0;
    for (const mtn_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        double values[3];
        mtn_element_interpolate(cell, sample, solution, components, values);
        if (!straight || sample == rule->samples)
            measure = mtn_element_frame(cell, sample).measure;
        for (int i = 0; i < components; i++) {
            const double error =
                values[i] - fem_value_in(fem_part(&model->study->exact, i), cell, sample);
            sum += sample->weight * measure * error * error;
        }
    }
    return sum;
}

static void list_errors(const mtn_element_batch *batch, void *user) {
    const fem_model *model = user;
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element cell = mtn_batch_element(batch, e);
        batch->terms[0][e] = squared_error(model, &cell, batch->in[0]);
    }
}

void fem_report_error(const fem_model *model) {
    double square;
    fem_for_elements(model->domain, model->domain->dimension, list_errors, (void *)model,
                     (fem_uses){{model->solution}, .reductions = 1, MTN_SUM, &square});
    mtn_report(model->domain->ctx, "error_l2", sqrt(square));
}
