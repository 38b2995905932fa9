/* Assembles a model's linear system from the terms of its physics. */
#include "model.h"
#include "text.h"

#include <string.h>

/* A tolerance above this would pass off a wrong solution, so no message suggests one. */
static const double USEFUL_RESIDUAL = 1e-4;

bool fem_add_side_term(const fem_model *model, const fem_element *side, int property,
                       double *matrix, double *vector) {
    const fem_entries *boundaries = &model->study->boundaries;
    const fem_property *kind = &boundaries->properties->items[property];
    const int32_t setter = fem_setters(model, side->reference->dimension, side->slot)[property];
    if (!kind->term || !setter)
        return false;
    fem_element faced = *side;
    faced.outward = kind->along_normal ? model->outward[side->slot] : 0;
    kind->term(&faced, boundaries->items[setter - 1].values, matrix, vector);
    return true;
}

void fem_add_terms(const fem_model *model, const fem_element *element, double *matrix,
                   double *vector) {
    const fem_physics *physics = model->study->physics;
    if (element->reference->dimension == model->domain->dimension)
        physics->cell_term(element, fem_material(model, element), matrix, vector);
    else
        for (int p = 0; p < physics->boundary.count; p++)
            fem_add_side_term(model, element, p, matrix, vector);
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

typedef struct {
    const fem_model *model;
    fem_blend blend;
} assembly;

static void add_capacity(const assembly *job, const fem_element *cell, double *matrix) {
    const size_t entries = (size_t)cell->reference->nodes * (size_t)cell->reference->nodes;
    double capacity[FEM_MOST_NODES * FEM_MOST_NODES];
    memset(capacity, 0, entries * sizeof(double));
    job->model->study->physics->capacity_term(cell, fem_material(job->model, cell), capacity, NULL);
    for (size_t i = 0; i < entries; i++)
        matrix[i] += job->blend.capacity * capacity[i];
}

static void assemble_batch(const mtn_element_batch *batch, void *user) {
    const assembly *job = user;
    const fem_domain *domain = job->model->domain;
    const fem_reference *reference = &domain->references[batch->shape];
    const bool cells = reference->dimension == domain->dimension;
    const int64_t size = (int64_t)reference->nodes * job->model->study->physics->components;
    double unwanted[FEM_MOST_UNKNOWNS] = {0};
    for (int64_t e = 0; e < batch->count; e++) {
        const fem_element element = fem_element_of(domain, batch, e);
        double *matrix = batch->matrices ? &batch->matrices[e * size * size] : NULL;
        const fem_health health = cells && matrix ? fem_examine(&element) : FEM_SOUND;
        if (health != FEM_SOUND) {
            refuse_cell(domain, &element, health);
            return;
        }
        if (job->blend.steady)
            fem_add_terms(job->model, &element, matrix,
                          batch->vectors ? &batch->vectors[e * size] : unwanted);
        if (cells && matrix && job->blend.capacity != 0)
            add_capacity(job, &element, matrix);
    }
}

void fem_assemble_dimensions(const fem_model *model, fem_blend blend, int highest, int lowest,
                             mtn_matrix *matrix, mtn_field *load) {
    const fem_domain *domain = model->domain;
    assembly job = {model, blend};
    for (int dimension = highest; dimension >= lowest; dimension--)
        if (dimension == domain->dimension || (blend.steady && model->setters[dimension]))
            mtn_mesh_assemble(domain->mesh, dimension, assemble_batch, &job, 0, NULL, matrix, load);
}

mtn_matrix *fem_assemble_matrix(const fem_model *model, fem_blend blend, mtn_field *load) {
    mtn_matrix *matrix = mtn_mesh_matrix(model->domain->mesh, model->study->physics->components);
    fem_assemble_dimensions(model, blend, model->domain->dimension, 0, matrix, load);
    return matrix;
}

static void constrain(const fem_model *model, const fem_system *system) {
    const int components = model->study->physics->components;
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    mtn_field *fixed = mtn_field_create(nodes, "fixed", MTN_BYTE, components);
    const int32_t *holders = mtn_field_data(model->holders);
    uint8_t *is_fixed = mtn_field_data(fixed);
    for (int64_t at = 0, count = mtn_layout_owned(nodes) * components; is_fixed && at < count; at++)
        is_fixed[at] = holders[at] != 0;
    mtn_matrix_constrain(system->matrix, fixed, model->solution, system->load);
    mtn_field_destroy(fixed);
}

fem_system fem_assemble(const fem_model *model, double capacity) {
    const fem_case *study = model->study;
    mtn_mesh *mesh = model->domain->mesh;
    fem_system system = {.load = mtn_field_create(mtn_mesh_nodes(mesh), "load", MTN_DOUBLE,
                                                  study->physics->components)};
    system.matrix = fem_assemble_matrix(model, (fem_blend){true, capacity}, system.load);
    constrain(model, &system);
    const mtn_solver_desc settings =
        MTN_SOLVER(.tolerance = study->tolerance,
                   .coordinates = study->physics->stress ? mtn_mesh_coordinates(mesh) : NULL);
    system.solver = mtn_solver_create(system.matrix, &settings);
    return system;
}

static const char *advice(const fem_model *model, double residual) {
    if (residual < USEFUL_RESIDUAL)
        return "raise the case's tolerance, or look for extreme values and badly shaped cells";
    return model->study->physics->stress
               ? "look for extreme values, badly shaped cells, and parts over 200 times as long as "
                 "they are thick, which need more supports or a beam or shell model"
               : "look for extreme values and badly shaped cells";
}

int64_t fem_system_solve(const fem_model *model, const fem_system *system, mtn_field *x,
                         double time) {
    mtn_context *ctx = model->domain->ctx;
    mtn_solver *solver = system->solver;
    if (!mtn_solver_solve(solver, system->load, x))
        mtn_fail(ctx, MTN_FAILED,
                 "no convergence%s: %s (relative residual %.3g after %lld iterations); %s",
                 model->study->time ? fem_format(ctx, " at t = %g", time) : "",
                 mtn_solver_outcome(solver), fabs(mtn_solver_residual(solver)),
                 (long long)mtn_solver_iterations(solver),
                 advice(model, mtn_solver_residual(solver)));
    return mtn_solver_iterations(solver);
}

void fem_system_destroy(const fem_system *system) {
    mtn_solver_destroy(system->solver);
    mtn_matrix_destroy(system->matrix);
    mtn_field_destroy(system->load);
}
