/* Calls the terms of a model's materials and boundaries on their elements. */
#include "model.h"

mtn_field *fem_create_vector(const fem_model *model, const char *name) {
    return mtn_field_create(mtn_mesh_nodes(model->domain->mesh), name, MTN_DOUBLE,
                            model->study->physics->components);
}

/* Calls a term on each run of elements that have one entry, which is at chosen[slot * stride]. */
static void add_by_entry(const fem_setting *setting, const fem_elements *some, fem_term *term,
                         const fem_entries *entries, const int32_t *chosen, int stride) {
    const int64_t *slots = some->batch->elements;
    for (int first = 0, end = 0; first < some->count; first = end) {
        const int32_t entry = chosen[slots[some->index[first]] * stride];
        while (end < some->count && chosen[slots[some->index[end]] * stride] == entry)
            end++;
        fem_elements run = fem_slice(some, first, end - first);
        run.setting = setting;
        if (entry)
            term(&run, entries->items[entry - 1].values);
    }
}

void fem_add_cell_term(const fem_model *model, const fem_elements *cells, fem_term *term) {
    const fem_entries *materials = &model->study->materials;
    add_by_entry(model->study->setting, cells, term, materials, model->materials,
                 materials->count > 1);
}

void fem_add_side_term(const fem_model *model, const fem_elements *sides, int property) {
    const fem_entries *boundaries = &model->study->boundaries;
    fem_term *term = boundaries->properties->items[property].term;
    if (term)
        add_by_entry(model->study->setting, sides, term, boundaries,
                     &model->setters[mtn_shape_dimension(sides->batch->shape)][property],
                     boundaries->properties->count);
}

void fem_add_terms(const fem_model *model, const fem_elements *some) {
    const fem_physics *physics = model->study->physics;
    if (fem_are_cells(model, some))
        fem_add_cell_term(model, some, physics->cell_term);
    else
        for (int p = 0; p < physics->boundary.count; p++)
            fem_add_side_term(model, some, p);
}
