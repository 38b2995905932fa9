/* Finds the unknowns that boundaries hold, and gives them and the others their first values. */
#include "held.h"

#include "slants.h"

/* Where boundaries meet at a node, the latest holds each component. */
static void claim_nodes(const fem_model *model, int dimension, int property) {
    const fem_domain *domain = model->domain;
    const fem_physics *physics = model->study->physics;
    const unsigned holds = physics->boundary.items[property].holds;
    int32_t *holders = mtn_field_edit(model->holders);
    for (int64_t slot = 0, slots = fem_slots(domain, dimension); holds && slot < slots; slot++) {
        const int32_t setter = fem_setters(model, dimension, slot)[property];
        int64_t nodes[MTN_MOST_ELEMENT_NODES];
        const mtn_shape shape = mtn_mesh_element(domain->mesh, dimension, slot, nodes);
        for (int n = 0; setter && n < mtn_shape_reference(shape)->nodes && mtn_ok(domain->ctx); n++)
            for (int i = 0; i < physics->components; i++) {
                int32_t *holder = &holders[nodes[n] * physics->components + i];
                if (holds >> i & 1 && *holder < setter)
                    *holder = setter;
            }
    }
}

static void claim_axis(const fem_model *model) {
    const double width = FEM_FLAT * fem_bounds(model->domain).size;
    const double *x = mtn_field_view(mtn_mesh_coordinates(model->domain->mesh));
    int32_t *holders = mtn_field_edit(model->holders);
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(model->domain->mesh));
    for (int64_t node = 0; node < owned && mtn_ok(model->domain->ctx); node++)
        if (x[3 * node] <= width)
            holders[2 * node] = FEM_AXIS;
}

void fem_find_holders(fem_model *model) {
    const fem_physics *physics = model->study->physics;
    model->holders = mtn_field_create(mtn_mesh_nodes(model->domain->mesh), "holder", MTN_INT32,
                                      physics->components);
    for (int dimension = 0; dimension < model->domain->dimension; dimension++)
        for (int p = 0; model->setters[dimension] && p < physics->boundary.count; p++)
            claim_nodes(model, dimension, p);
    if (physics->stress && model->study->setting->axisymmetric)
        claim_axis(model);
    mtn_field_update_ghosts(model->holders);
    fem_find_slants(model);
}

/* Within one boundary the later property wins, so that ux beats fixed. */
static const fem_expression *held_value(const fem_entries *boundaries, int holder, int component) {
    const fem_expression *values = boundaries->items[holder - 1].values;
    int p = boundaries->properties->count - 1;
    while (!values[p].node || !(boundaries->properties->items[p].holds >> component & 1))
        p--;
    return &values[p];
}

static void set_held(const mtn_range *nodes, void *user) {
    const fem_case *study = ((const fem_model *)user)->study;
    const int components = study->physics->components;
    const int32_t *holders = (const int32_t *)nodes->in[0];
    for (int64_t at = nodes->first * components; at < nodes->end * components; at++)
        nodes->out[0][at] =
            !holders[at] ? nodes->in[2][at]
            : holders[at] == FEM_AXIS
                ? 0
                : fem_value_at(held_value(&study->boundaries, holders[at], (int)(at % components)),
                               nodes->thread, &nodes->in[1][3 * (at / components)]);
}

void fem_set_held(const fem_model *model, mtn_field *field) {
    fem_for_nodes(model->domain, set_held, (void *)model,
                  (fem_uses){{model->holders, mtn_mesh_coordinates(model->domain->mesh)},
                             .updates = {field}});
    fem_set_slanted(model, field);
}

static void clear_held(const mtn_range *nodes, void *user) {
    const int components = mtn_field_components(user);
    for (int64_t i = nodes->first * components; i < nodes->end * components; i++)
        nodes->out[0][i] = ((const int32_t *)nodes->in[0])[i] ? 0 : nodes->in[1][i];
}

void fem_clear_held(const fem_model *model, mtn_field *field) {
    fem_for_nodes(model->domain, clear_held, field,
                  (fem_uses){{model->holders}, .updates = {field}});
    fem_project(model, field);
}

static void mark_fixed(const mtn_range *nodes, void *user) {
    const int components = mtn_field_components(user);
    for (int64_t at = nodes->first * components; at < nodes->end * components; at++)
        ((uint8_t *)nodes->out[0])[at] = ((const int32_t *)nodes->in[0])[at] != 0;
}

mtn_field *fem_held_flags(const fem_model *model) {
    mtn_field *fixed = mtn_field_create(mtn_mesh_nodes(model->domain->mesh), "fixed", MTN_BYTE,
                                        model->study->physics->components);
    fem_for_nodes(model->domain, mark_fixed, fixed,
                  (fem_uses){{model->holders}, .updates = {fixed}});
    return fixed;
}

static void evaluate_initial(const mtn_range *nodes, void *initial) {
    const int32_t *holders = (const int32_t *)nodes->in[0];
    for (int64_t i = nodes->first; i < nodes->end; i++)
        nodes->out[0][i] = holders[i] ? nodes->in[2][i]
                                      : fem_value_at(initial, nodes->thread, &nodes->in[1][3 * i]);
}

double fem_set_initial(const fem_model *model) {
    const fem_expression *initial = &model->study->initial;
    if (initial->result) {
        mtn_field_read_result(initial->result, NULL, model->solution);
        fem_set_held(model, model->solution);
    } else {
        fem_for_nodes(model->domain, evaluate_initial, (void *)initial,
                      (fem_uses){{model->holders, mtn_mesh_coordinates(model->domain->mesh)},
                                 .updates = {model->solution}});
    }
    return mtn_field_min(model->solution);
}
