/* Places a case's probes in its mesh, and reports the results there. */
#include "probes.h"

#include "principal.h"
#include "text.h"

#include <string.h>

/* Names the nearest node, which shows a slip of units, or a flat side that cuts a curve. */
static void refuse_probe(const fem_domain *domain, const fem_probe *probe) {
    const double *at = probe->position;
    double nearest[3];
    mtn_mesh_nearest_node(domain->mesh, at, nearest);
    mtn_yaml_refuse(domain->ctx, probe->node,
                    "probe \"%s\" at (%g, %g, %g) is outside the mesh, whose nearest node is at "
                    "(%.10g, %.10g, %.10g); move it inside",
                    probe->node->key, at[0], at[1], at[2], nearest[0], nearest[1], nearest[2]);
}

mtn_probes *fem_place_probes(const fem_model *model) {
    const fem_domain *domain = model->domain;
    const fem_case *study = model->study;
    if (study->probe_count == 0)
        return NULL;
    double(*points)[3] = mtn_alloc(domain->ctx, study->probe_count, sizeof *points);
    for (int p = 0; points && p < study->probe_count; p++) {
        const mtn_yaml *node = study->probes[p].node;
        if (node->count < domain->dimension)
            mtn_yaml_refuse(domain->ctx, node, "probe \"%s\" needs %d coordinates in a %d-D mesh",
                            node->key, domain->dimension, domain->dimension);
        memcpy(points[p], study->probes[p].position, sizeof *points);
    }
    mtn_probes *probes = mtn_probes_create(domain->mesh, study->probe_count, (double *)points);
    mtn_free(domain->ctx, points);
    for (int p = 0; p < study->probe_count && mtn_ok(domain->ctx); p++)
        if (mtn_probes_cell(probes, p) < 0)
            refuse_probe(domain, &study->probes[p]);
    return probes;
}

typedef struct {
    double *primary, *flux, *material;
} readings;

static json_t *describe(const fem_case *study, readings found, int64_t probe) {
    const fem_physics *physics = study->physics;
    const char *key = study->materials.items[(int)found.material[probe] - 1].node->key;
    const char *material = strcmp(key, "material") == 0 ? NULL : key; /* that one has no name */
    const double *flux = &found.flux[probe * physics->fluxes];
    if (!physics->stress)
        return json_pack("{so so ss*}", physics->unknown, fem_json_values(1, &found.primary[probe]),
                         "heat_flux", fem_json_values(3, flux), "material", material);
    double principal[3];
    fem_principal_stresses(1, flux, principal);
    return json_pack("{so so so so ss*}", physics->unknown,
                     fem_json_values(3, &found.primary[3 * probe]), "stress",
                     fem_json_values(FEM_STRESSES, flux), "principal_stress",
                     fem_json_values(3, principal), "von_mises",
                     fem_json_values(1, &(double){fem_von_mises(flux)}), "material", material);
}

void fem_report_probes(const fem_model *model, mtn_probes *probes, const fem_results *results) {
    mtn_context *ctx = model->domain->ctx;
    const fem_case *study = model->study;
    const int64_t count = study->probe_count;
    double *values = mtn_alloc(ctx, count, (3 + FEM_STRESSES + 1) * sizeof *values);
    if (!values)
        return;
    const readings found = {values, values + 3 * count, values + (3 + FEM_STRESSES) * count};
    mtn_probes_evaluate(probes, results->primary, found.primary);
    mtn_probes_evaluate(probes, results->material, found.material);
    if (probes)
        mtn_recovery_at_probes(results->recovered, probes, found.flux);
    json_t *all = json_object();
    for (int p = 0; p < count && mtn_ok(ctx); p++)
        json_object_set_new(all, study->probes[p].node->key, describe(study, found, p));
    fem_report(ctx, "probes", all);
    mtn_report_name_components(ctx, "probes", NULL, FEM_AXES);
    mtn_report_name_components(ctx, "probes", "stress", FEM_STRESS_NAMES);
    mtn_report_name_components(ctx, "probes", "principal_stress", FEM_PRINCIPAL_NAMES);
    mtn_free(ctx, values);
}

void fem_report_shapes_at_probes(const fem_model *model, mtn_probes *probes, int count,
                                 mtn_field *const *shapes) {
    mtn_context *ctx = model->domain->ctx;
    const fem_case *study = model->study;
    double(*values)[3] = mtn_alloc(ctx, study->probe_count, sizeof *values);
    json_t *all = json_object();
    for (int k = 0; k < count && mtn_ok(ctx); k++) {
        mtn_probes_evaluate(probes, shapes[k], (double *)values);
        for (int p = 0; p < study->probe_count; p++) {
            const char *name = study->probes[p].node->key;
            if (k == 0)
                json_object_set_new(all, name, json_object());
            json_object_set_new(json_object_get(all, name), mtn_field_name(shapes[k]),
                                fem_json_values(3, values[p]));
        }
    }
    fem_report(ctx, "probes", all);
    mtn_report_name_components(ctx, "probes", NULL, FEM_AXES);
    mtn_free(ctx, values);
}
