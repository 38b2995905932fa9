/* Recovers a solution's flux within each material, and makes the fields of a result. */
#include "stress.h"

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

static void sample_flux(const fem_element *cell, const fem_rule *rule, double *values,
                        const void *user) {
    const solved_model *solved = user;
    solved->model->study->physics->flux(cell, fem_material(solved->model, cell), solved->solution,
                                        rule, values);
}

static void add_elastic_fields(const fem_model *model, fem_results *results) {
    const fem_domain *domain = model->domain;
    mtn_layout *nodes = mtn_mesh_nodes(domain->mesh);
    mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    mtn_field **fields = results->fields;
    results->count = FEM_MOST_RESULTS;
    fields[FEM_PRIMARY] = mtn_field_create(nodes, "displacement", MTN_DOUBLE, 3);
    fields[FEM_STRESS] = mtn_field_create(nodes, "stress", MTN_DOUBLE, FEM_STRESSES);
    fields[FEM_VON_MISES] = mtn_field_create(nodes, "von_mises", MTN_DOUBLE, 1);
    fields[FEM_MATERIAL] = mtn_field_create(cells, "material", MTN_INT32, 1);
    fields[FEM_CELL_STRESS] = mtn_field_create(cells, "cell_stress", MTN_DOUBLE, FEM_STRESSES);
    if (!mtn_ok(domain->ctx))
        return;

    const int components = model->study->physics->components;
    const double *solution = mtn_field_data(model->solution);
    double *displacement = mtn_field_data(fields[FEM_PRIMARY]);
    double *stress = mtn_field_data(fields[FEM_STRESS]);
    double *von_mises = mtn_field_data(fields[FEM_VON_MISES]);
    int32_t *materials = mtn_field_data(fields[FEM_MATERIAL]);
    fem_recovered_greatest(results->flux, fem_von_mises, stress);
    for (int64_t node = 0, owned = mtn_layout_owned(nodes); node < owned; node++) {
        for (int i = 0; i < components; i++)
            displacement[3 * node + i] = solution[node * components + i];
        von_mises[node] = fem_von_mises(&stress[node * FEM_STRESSES]);
    }
    for (int64_t cell = 0, owned = mtn_layout_owned(cells); cell < owned; cell++)
        materials[cell] = model->materials[cell];
    mtn_field_update_ghosts(fields[FEM_PRIMARY]);
}

fem_results fem_derive_results(const fem_model *model) {
    const fem_physics *physics = model->study->physics;
    const solved_model solved = {model, mtn_field_data(model->solution)};
    fem_results results = {.count = 1, .fields = {model->solution}};
    results.flux = fem_recover(
        &(fem_cell_field){model->domain, model->materials, physics->fluxes, sample_flux, &solved});
    if (physics->stress)
        add_elastic_fields(model, &results);
    fem_estimate_error(model, results.flux, mtn_field_data(results.fields[FEM_CELL_STRESS]));
    return results;
}
