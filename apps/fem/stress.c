/* Gives each node the mean of the best stresses that its cells have for it. */
#include "stress.h"

#include "patches.h"

enum { WEIGHT = FEM_STRESSES, SUMS_PER_NODE };

/* Each counts only where those before it are lacking: the patches of the corners that a node is
 * at or between, those of its cells' other corners, and its cells' own stresses. */
static const double NEAR_PATCH = 1, FAR_PATCH = 0x1p-30, OWN_STRESS = 0x1p-60;

/* A Jacobian below this part of the centre's, as at a collapsed corner, gives no usable strain. */
static const double LEAST_JACOBIAN = 1e-2;

typedef struct {
    const fem_model *model;
    const double *solution;
    const fem_patch *patches; /* or NULL */
} recovery;

void fem_stress_at(const fem_model *model, const double *solution, const fem_element *cell,
                   const fem_sample *sample, const fem_frame *frame, double stress[FEM_STRESSES]) {
    const int nodes = cell->reference->nodes, dimension = cell->reference->dimension;
    const double *origin = &solution[cell->nodes[0] * dimension];
    double duals[3][3], along[3][3] = {{0}}, slope[3][3] = {{0}};
    for (int n = 1; n < nodes; n++)
        for (int i = 0; i < dimension; i++) {
            const double shift = solution[cell->nodes[n] * dimension + i] - origin[i];
            for (int axis = 0; axis < 3; axis++)
                along[i][axis] += shift * sample->slope[n][axis];
        }
    fem_frame_invert(frame, dimension, duals);
    for (int i = 0; i < dimension; i++)
        for (int j = 0; j < dimension; j++)
            for (int axis = 0; axis < dimension; axis++)
                slope[i][j] += along[i][axis] * duals[axis][j];
    model->study->physics->stress(cell, sample, fem_material(model, cell), slope, stress);
}

static void sample_nodes(const recovery *work, const fem_element *cell, double *sums) {
    const fem_reference *reference = cell->reference;
    const fem_sample *middle = reference->rules[FEM_CENTRE].samples;
    const fem_frame centre = fem_frame_at(cell, middle);
    const double least = LEAST_JACOBIAN * centre.measure * centre.measure;
    const bool straight = fem_is_straight(cell), constant = straight && reference->order == 1;
    for (int64_t n = 0; n < reference->nodes; n++) {
        double *stress = &sums[n * SUMS_PER_NODE];
        const fem_sample *sample = &reference->rules[FEM_NODAL].samples[n];
        const fem_frame frame = straight ? centre : fem_frame_at(cell, sample);
        if (constant && n > 0)
            for (int i = 0; i < FEM_STRESSES; i++)
                stress[i] = sums[i];
        else if (constant || fem_dot(frame.orientation, centre.orientation) < least)
            fem_stress_at(work->model, work->solution, cell, middle, &centre, stress);
        else
            fem_stress_at(work->model, work->solution, cell, sample, &frame, stress);
        stress[WEIGHT] = 1;
    }
    for (int i = 0; i < reference->nodes * SUMS_PER_NODE; i++)
        sums[i] *= OWN_STRESS;
}

/* Says whether any corner of the cell has a patch. */
static bool sample_patches(const recovery *work, const fem_element *cell, double *sums) {
    const fem_reference *reference = cell->reference;
    for (int64_t c = 0; work->patches && c < reference->outline->corner_count; c++) {
        const fem_patch *patch = &work->patches[cell->nodes[c]];
        for (int64_t n = 0; patch->size > 0 && n < reference->nodes; n++) {
            const double weight = reference->between[n] >> c & 1 ? NEAR_PATCH : FAR_PATCH;
            fem_patch_add(patch, &cell->coordinates[3 * c], &cell->coordinates[3 * n], weight,
                          &sums[n * SUMS_PER_NODE]);
            sums[n * SUMS_PER_NODE + WEIGHT] += weight;
        }
    }
    return sums[WEIGHT] > 0;
}

static void sample_batch(const mtn_element_batch *batch, void *user) {
    const recovery *work = user;
    for (int64_t e = 0; e < batch->count; e++) {
        const fem_element cell = fem_element_of(work->model->domain, batch, e);
        double *sums = &batch->vectors[e * cell.reference->nodes * SUMS_PER_NODE];
        if (!sample_patches(work, &cell, sums))
            sample_nodes(work, &cell, sums);
    }
}

double fem_von_mises(const double stress[FEM_STRESSES]) {
    double square = 0;
    for (int i = 0; i < 3; i++) {
        const double difference = stress[i] - stress[(i + 1) % 3];
        square += difference * difference / 2 + 3 * stress[3 + i] * stress[3 + i];
    }
    return sqrt(square);
}

static void average(const recovery *work, const double *sums, const fem_results *results) {
    const int components = work->model->study->physics->components;
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(work->model->domain->mesh));
    double *displacement = mtn_field_data(results->fields[FEM_PRIMARY]);
    double *stress = mtn_field_data(results->fields[FEM_STRESS]);
    double *von_mises = mtn_field_data(results->fields[FEM_VON_MISES]);
    for (int64_t node = 0; node < owned && mtn_ok(work->model->domain->ctx); node++) {
        const double *sum = &sums[node * SUMS_PER_NODE];
        for (int i = 0; i < components; i++)
            displacement[3 * node + i] = work->solution[node * components + i];
        for (int i = 0; i < FEM_STRESSES; i++)
            stress[node * FEM_STRESSES + i] = sum[i] / sum[WEIGHT];
        von_mises[node] = fem_von_mises(&stress[node * FEM_STRESSES]);
    }
}

fem_results fem_derive_results(const fem_model *model) {
    const fem_domain *domain = model->domain;
    if (!model->study->physics->stress)
        return (fem_results){1, {model->solution}};
    mtn_layout *nodes = mtn_mesh_nodes(domain->mesh);
    fem_results results = {.count = FEM_MOST_RESULTS};
    results.fields[FEM_PRIMARY] = mtn_field_create(nodes, "displacement", MTN_DOUBLE, 3);
    results.fields[FEM_STRESS] = mtn_field_create(nodes, "stress", MTN_DOUBLE, FEM_STRESSES);
    results.fields[FEM_VON_MISES] = mtn_field_create(nodes, "von_mises", MTN_DOUBLE, 1);
    mtn_field *sums = mtn_field_create(nodes, "stress sums", MTN_DOUBLE, SUMS_PER_NODE);
    const double *solution = mtn_field_data(model->solution);
    mtn_field *patches = fem_fit_patches(model, solution);
    recovery work = {model, solution, mtn_field_data(patches)};
    mtn_mesh_assemble(domain->mesh, domain->dimension, sample_batch, &work, 0, NULL, NULL, sums);
    average(&work, mtn_field_data(sums), &results);
    mtn_field_destroy(patches);
    mtn_field_destroy(sums);
    mtn_field_update_ghosts(results.fields[FEM_PRIMARY]);
    mtn_field_update_ghosts(results.fields[FEM_STRESS]);
    return results;
}
