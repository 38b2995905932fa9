/* muntin-fem info: the size, bodies, measure and groups of a mesh. */
#include "case/domain.h"
#include "commands.h"
#include "text.h"

#include <inttypes.h>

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
    mtn_report(ctx, "measure", mtn_mesh_measure(domain.mesh, NULL));
    fem_report(ctx, "groups", list_groups(&domain));
    mtn_field *coordinates = mtn_mesh_coordinates(domain.mesh);
    mtn_report_text(ctx, "digest",
                    fem_format(ctx, "%016" PRIx64, mtn_field_digest(1, &coordinates)));
}
