/* muntin-fem info: the size, bodies, measure and groups of a mesh. */
#include "case/domain.h"
#include "commands.h"
#include "text.h"

#include <inttypes.h>

static void list_measures(const mtn_element_batch *batch, void *domain) {
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element cell = mtn_batch_element(batch, e);
        const bool solid = cell.reference->dimension == 3 || mtn_element_is_straight(&cell);
        const mtn_rule rule = solid ? cell.reference->rules[MTN_STANDARD_RULE]
                                    : mtn_mesh_rule(((fem_domain *)domain)->mesh, batch->shape,
                                                    cell.reference->dimension == 1 ? 63 : 30);
        batch->terms[0][e] = 0;
        for (int q = 0; q < rule.count; q++)
            batch->terms[0][e] +=
                rule.samples[q].weight * mtn_element_frame(&cell, &rule.samples[q]).measure;
    }
}

static double total_measure(const fem_domain *domain) {
    double measure;
    fem_for_elements(domain, domain->dimension, list_measures, (void *)domain,
                     (fem_uses){.reductions = 1, MTN_SUM, &measure});
    return measure;
}

static json_t *list_groups(const fem_domain *domain) {
    json_t *groups = json_array();
    for (int g = 0; g < mtn_mesh_group_count(domain->mesh); g++) {
        const mtn_group group = mtn_mesh_group(domain->mesh, g);
        json_array_append_new(groups, json_pack("{ss si sI}", "name", group.name, "dimension",
                                                group.dimension, "tag", (json_int_t)group.tag));
    }
    return groups;
}

void fem_info(mtn_context *ctx, const char *mesh_path, int64_t refine) {
    const fem_domain domain = fem_domain_read(ctx, mesh_path, refine, 1);
    mtn_report_int(ctx, "dimension", domain.dimension);
    mtn_report_int(ctx, "cells",
                   mtn_layout_total(mtn_mesh_elements(domain.mesh, domain.dimension)));
    mtn_report_int(ctx, "nodes", mtn_layout_total(mtn_mesh_nodes(domain.mesh)));
    mtn_field *bodies = mtn_field_create(mtn_mesh_nodes(domain.mesh), "body", MTN_INT64, 1);
    mtn_report_int(ctx, "bodies", mtn_mesh_bodies(domain.mesh, bodies));
    mtn_report(ctx, "measure", total_measure(&domain));
    fem_report(ctx, "groups", list_groups(&domain));
    mtn_field *coordinates = mtn_mesh_coordinates(domain.mesh);
    mtn_report_text(ctx, "digest",
                    fem_format(ctx, "%016" PRIx64, mtn_field_digest(1, &coordinates)));
}
