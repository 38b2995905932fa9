/* Integrates the error against an exact solution. */
#include "case/model.h"

typedef struct {
    const fem_model *model;
    int components;
    const double *solution;
    fem_sums sums;
} integration;

static void add_squared_error(const fem_element *cell, void *user) {
    const integration *work = user;
    const fem_rule *rule = &cell->reference->rules[FEM_FINE];
    const bool straight = fem_is_straight(cell);
    double sum = 0, measure = 0;
    for (const fem_sample *sample = rule->samples; sample < rule->samples + rule->count; sample++) {
        double values[3];
        fem_interpolate(cell, sample, work->solution, work->components, values);
        if (!straight || sample == rule->samples)
            measure = fem_frame_at(cell, sample).measure;
        for (int i = 0; i < work->components; i++) {
            const double error =
                values[i] - fem_value_in(fem_part(&work->model->study->exact, i), cell, sample);
            sum += sample->weight * measure * error * error;
        }
    }
    fem_sums_add(&work->sums, cell->thread, 0, sum);
}

void fem_report_error(const fem_model *model) {
    integration work = {model, model->study->physics->components, mtn_field_data(model->solution),
                        fem_sums_create(model->domain->ctx, 1)};
    double square = NAN;
    fem_visit(model->domain, model->domain->dimension, add_squared_error, &work);
    fem_sums_finish(&work.sums, &square);
    mtn_report(model->domain->ctx, "error_l2", sqrt(square));
}
