/* Recovers a solution's flux within each material, and makes the fields of a result. */
#include "stress.h"

#include "principal.h"

#include <string.h>

double fem_von_mises(const double *stress) {
    double square = 0;
    for (int i = 0; i < 3; i++) {
        const double difference = stress[i] - stress[(i + 1) % 3];
        square += difference * difference / 2 + 3 * stress[3 + i] * stress[3 + i];
    }
    return sqrt(square);
}

typedef struct {
    const fem_model *model;
    const double *solution;
} solved_model;

static void sample_flux(const mtn_element *cell, const mtn_rule *rule, double *values, void *user) {
    const solved_model *solved = user;
    solved->model->study->physics->flux(cell, fem_material(solved->model, cell), solved->solution,
                                        rule, values);
}

/* The values of a material that are formulas, and that its flux would jump with. */
static unsigned formulas_in_flux(const fem_physics *physics, const fem_expression *values) {
    unsigned formulas = 0;
    for (unsigned left = physics->flux_values; left; left &= left - 1)
        formulas |= fem_varies(&values[__builtin_ctz(left)]) ? left & -left : 0;
    return formulas;
}

typedef struct {
    const fem_model *model;
    int32_t *regions;
} division;

/* At a node, a region is a material's cells on one side of any jumps in its formulas. */
static void divide_cells(int64_t first, int64_t end, int thread, void *user) {
    const division *work = user;
    const fem_model *model = work->model;
    const int materials = model->study->materials.count;
    for (int64_t slot = first; slot < end; slot++) {
        mtn_element_room room;
        mtn_element cell =
            mtn_mesh_element_at(model->domain->mesh, model->domain->dimension, slot, &room);
        cell.thread = thread;
        const fem_expression *values = fem_material(model, &cell);
        const unsigned formulas = formulas_in_flux(model->study->physics, values);
        for (int n = 0; n < MTN_MOST_ELEMENT_NODES; n++) {
            uint64_t side = 0;
            for (unsigned left = n < cell.reference->nodes ? formulas : 0; left; left &= left - 1)
                side = 3 * side + fem_side_of_jump(&values[__builtin_ctz(left)], &cell, n);
            work->regions[slot * MTN_MOST_ELEMENT_NODES + n] =
                model->materials[slot] +
                materials * (int32_t)(side % (uint64_t)(INT32_MAX / materials));
        }
    }
}

static mtn_field *divide_at_jumps(const fem_model *model, mtn_field *materials) {
    const fem_case *study = model->study;
    bool jumps = false;
    for (int m = 0; m < study->materials.count; m++)
        jumps |= formulas_in_flux(study->physics, study->materials.items[m].values) != 0;
    if (!jumps)
        return materials;
    mtn_layout *cells = mtn_field_layout(materials);
    mtn_field *regions = mtn_field_create(cells, "region", MTN_INT32, MTN_MOST_ELEMENT_NODES);
    mtn_parallel_for(model->domain->ctx, mtn_layout_owned(cells), 256, divide_cells,
                     &(division){model, mtn_field_edit(regions)});
    return regions;
}

static mtn_recovery *recover_flux(const fem_model *model, mtn_field *materials) {
    solved_model solved = {model, mtn_field_view(model->solution)};
    const mtn_recovery_desc flux =
        MTN_RECOVERY(.components = model->study->physics->fluxes, .sampler = sample_flux,
                     .user = &solved, .read_count = 1, .reads = &model->solution,
                     .regions = divide_at_jumps(model, materials));
    mtn_recovery *recovered = mtn_recovery_create(model->domain->mesh, &flux);
    if (flux.regions != materials)
        mtn_field_destroy(flux.regions);
    return recovered;
}

static void derive_at_nodes(const mtn_range *nodes, void *user) {
    const int components = *(const int *)user;
    for (int64_t node = nodes->first; node < nodes->end; node++) {
        for (int i = 0; i < 3; i++)
            nodes->out[0][3 * node + i] = i < components ? nodes->in[0][node * components + i] : 0;
        nodes->out[1][node] = fem_von_mises(&nodes->in[1][node * FEM_STRESSES]);
    }
    fem_principal_stresses(nodes->end - nodes->first, &nodes->in[1][nodes->first * FEM_STRESSES],
                           &nodes->out[2][3 * nodes->first]);
}

static mtn_field *copy_materials(const fem_model *model) {
    mtn_layout *cells = mtn_mesh_elements(model->domain->mesh, model->domain->dimension);
    mtn_field *field = mtn_field_create(cells, "material", MTN_INT32, 1);
    int32_t *materials = mtn_field_edit(field);
    if (mtn_ok(model->domain->ctx))
        memcpy(materials, model->materials, (size_t)mtn_layout_owned(cells) * sizeof *materials);
    return field;
}

static mtn_field *create_named(mtn_layout *layout, const char *name, int components,
                               const char *names) {
    mtn_field *field = mtn_field_create(layout, name, MTN_DOUBLE, components);
    mtn_field_name_components(field, names);
    return field;
}

fem_results fem_results_create(const fem_model *model) {
    const fem_domain *domain = model->domain;
    mtn_layout *nodes = mtn_mesh_nodes(domain->mesh);
    fem_results results = {.primary = model->solution, .material = copy_materials(model)};
    if (!model->study->physics->stress) {
        results.flux = create_named(nodes, "heat_flux", 3, FEM_AXES);
        return results;
    }
    results.primary = create_named(nodes, "displacement", 3, FEM_AXES);
    results.flux = create_named(nodes, "stress", FEM_STRESSES, FEM_STRESS_NAMES);
    results.von_mises = mtn_field_create(nodes, "von_mises", MTN_DOUBLE, 1);
    results.principal = create_named(nodes, "principal_stress", 3, FEM_PRINCIPAL_NAMES);
    results.cell_stress = create_named(mtn_mesh_elements(domain->mesh, domain->dimension),
                                       "cell_stress", FEM_STRESSES, FEM_STRESS_NAMES);
    return results;
}

static double squared_length(const double *flux) {
    return fem_dot(flux, flux);
}

void fem_results_update(const fem_model *model, fem_results *results) {
    const fem_physics *physics = model->study->physics;
    mtn_recovery_destroy(results->recovered);
    results->recovered = recover_flux(model, results->material);
    mtn_recovery_at_nodes(results->recovered, physics->stress ? fem_von_mises : squared_length,
                          results->flux);
    if (physics->stress)
        fem_for_nodes(
            model->domain, derive_at_nodes, &(int){physics->components},
            (fem_uses){{model->solution, results->flux},
                       .updates = {results->primary, results->von_mises, results->principal}});
}

void fem_results_write(const fem_results *results) {
    mtn_field *const fields[] = {results->primary,   results->flux,     results->von_mises,
                                 results->principal, results->material, results->cell_stress};
    mtn_field_write_result(results->von_mises ? (int)(sizeof fields / sizeof(mtn_field *)) : 2,
                           fields);
}
