/* Assembles a model's linear system from the terms of its physics. */
#include "model.h"

void fem_add_terms(const fem_model *model, const fem_element *element, double *matrix,
                   double *vector) {
    const fem_case *study = model->study;
    const int dimension = element->reference->dimension;
    if (dimension == model->domain->dimension) {
        const fem_entry *material = &study->materials.items[model->materials[element->slot] - 1];
        study->physics->cell_term(element, material->values, matrix, vector);
        return;
    }
    const int32_t *setters = fem_setters(model, dimension, element->slot);
    for (int p = 0; p < study->physics->boundary.count; p++) {
        fem_term *term = study->physics->boundary.items[p].term;
        if (term && setters[p])
            term(element, study->boundaries.items[setters[p] - 1].values, matrix, vector);
    }
}

static void refuse_cell(const fem_domain *domain, const fem_element *cell, fem_health health) {
    static const char *const collapses[] = {"", "has zero length", "has zero area",
                                            "has zero volume"};
    const double *x = cell->coordinates;
    mtn_fail(domain->ctx, MTN_BAD_INPUT, "%s: element %lld, a %s at (%g, %g, %g), %s; %s",
             domain->path,
             (long long)mtn_mesh_element_tag(domain->mesh, domain->dimension, cell->slot),
             mtn_shape_name(cell->reference->shape), x[0], x[1], x[2],
             health == FEM_TANGLED ? "folds over itself" : collapses[domain->dimension],
             health == FEM_TANGLED && cell->reference->order > 1
                 ? "refine the mesh there, or use gmsh -optimize_ho"
                 : "mesh that place again");
}

static void assemble_batch(const mtn_element_batch *batch, void *user) {
    const fem_model *model = user;
    const fem_reference *reference = &model->domain->references[batch->shape];
    const bool cells = reference->dimension == model->domain->dimension;
    const int64_t n = reference->nodes;
    for (int64_t e = 0; e < batch->count; e++) {
        const fem_element element = {reference, batch->elements[e], &batch->nodes[e * n],
                                     &batch->coordinates[3 * e * n], batch->thread};
        const fem_health health = cells ? fem_examine(&element) : FEM_SOUND;
        if (health == FEM_SOUND)
            fem_add_terms(model, &element, &batch->matrices[e * n * n], &batch->vectors[e * n]);
        else
            refuse_cell(model->domain, &element, health);
    }
}

static void constrain(const fem_model *model, const fem_system *system) {
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    mtn_field *fixed = mtn_field_create(nodes, "fixed", MTN_BYTE, 1);
    const int32_t *holders = mtn_field_data(model->holders);
    uint8_t *is_fixed = mtn_field_data(fixed);
    for (int64_t node = 0, owned = mtn_layout_owned(nodes); is_fixed && node < owned; node++)
        is_fixed[node] = holders[node] != 0;
    mtn_matrix_constrain(system->matrix, fixed, model->solution, system->load);
    mtn_field_destroy(fixed);
}

fem_system fem_assemble(fem_model *model) {
    const fem_domain *domain = model->domain;
    fem_system system = {.matrix = mtn_mesh_matrix(domain->mesh, 1)};
    system.load = mtn_field_create(mtn_mesh_nodes(domain->mesh), "load", MTN_DOUBLE, 1);
    for (int dimension = domain->dimension; dimension >= 0; dimension--)
        if (dimension == domain->dimension || model->setters[dimension])
            mtn_mesh_assemble(domain->mesh, dimension, assemble_batch, model, system.matrix,
                              system.load);
    constrain(model, &system);
    return system;
}
