/* Reports the extrema of a result's nodal fields. */
#include "extrema.h"

#include "text.h"

static void add(json_t *all, const mtn_field *field, mtn_extremum least, mtn_extremum greatest) {
    json_object_set_new(all, mtn_field_name(field),
                        json_pack("{so so so so}", "max", fem_json_values(1, &greatest.value),
                                  "max_at", fem_json_values(3, greatest.position), "min",
                                  fem_json_values(1, &least.value), "min_at",
                                  fem_json_values(3, least.position)));
}

void fem_report_extrema(const fem_model *model, const fem_results *results) {
    mtn_context *ctx = model->domain->ctx;
    json_t *all = json_object();
    mtn_extremum least, greatest;
    const mtn_field *const fields[] = {results->primary,
                                       results->von_mises ? results->von_mises : results->flux};
    for (int k = 0; k < 2; k++) {
        mtn_field_extrema(fields[k], mtn_field_components(fields[k]) > 1 ? MTN_LENGTH : 0, &least,
                          &greatest);
        add(all, fields[k], least, greatest);
    }
    if (results->principal) {
        mtn_field_extrema(results->principal, 0, NULL, &greatest);
        mtn_field_extrema(results->principal, 2, &least, NULL);
        add(all, results->principal, least, greatest);
    }
    fem_report(ctx, "extrema", all);
    mtn_report_name_components(ctx, "extrema", NULL, FEM_AXES);
}
