/* Refuses a value along the normal anywhere but on the outside of the body. */
#include "checks.h"

static const mtn_yaml *along_normal(const fem_model *model, int dimension, int64_t slot,
                                    bool *holds) {
    const fem_entries *boundaries = &model->study->boundaries;
    for (int p = 0; model->setters[dimension] && p < boundaries->properties->count; p++) {
        const int32_t setter = fem_setters(model, dimension, slot)[p];
        if (setter && boundaries->properties->items[p].along_normal) {
            *holds = boundaries->properties->items[p].holds_normal;
            return boundaries->items[setter - 1].node;
        }
    }
    return NULL;
}

void fem_check_normals(const fem_model *model) {
    const fem_domain *domain = model->domain;
    for (int dimension = 0; dimension < domain->dimension; dimension++) {
        const bool too_low = dimension < domain->dimension - 1;
        const int64_t slots = fem_slots(domain, dimension);
        for (int64_t slot = 0; slot < slots && mtn_ok(domain->ctx); slot++) {
            bool holds = false;
            const mtn_yaml *node = along_normal(model, dimension, slot, &holds);
            if (node && (too_low || mtn_mesh_side_cell(domain->mesh, slot) < 0))
                mtn_yaml_refuse(domain->ctx, node, "\"%s\" %s, so %s", node->key,
                                too_low ? (dimension ? "is a curve in a solid" : "is a point")
                                        : "is not all on the outside of the body",
                                holds ? "it has no normal; hold components such as ux"
                                      : "a pressure on it has no direction; give a traction");
        }
    }
}
