/* Assembles a model's linear system from the terms of its physics. */
#include "residual.h"

#include <string.h>

/* Of the residual that a solve starts from. A stage's is only the error of its prediction, which is
 * about that of the step itself. */
static const double TOLERANCE = 1e-10, STAGE_TOLERANCE = 1e-6;

mtn_field *fem_create_vector(const fem_model *model, const char *name) {
    return mtn_field_create(mtn_mesh_nodes(model->domain->mesh), name, MTN_DOUBLE,
                            model->study->physics->components);
}

void fem_combine(const fem_model *model, double a, mtn_field *x, double b, mtn_field *y) {
    const double *from = mtn_field_data(x);
    double *to = mtn_field_data(y);
    for (int64_t i = 0, count = fem_owned_unknowns(model); i < count; i++)
        to[i] = (a == 0 ? 0 : a * from[i]) + (b == 0 ? 0 : b * to[i]);
}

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

/* The sizes of elements' matrices, as one thread has seen them. */
typedef struct {
    _Alignas(64) double softest, stiffest;
} extremes;

/* Which terms to assemble, with nothing eliminated. */
typedef struct {
    const fem_model *model;
    bool steady;
    double capacity;
    const fem_state *state; /* makes the vector the residual there; or NULL */
    extremes *seen;         /* by thread; or NULL */
} assembly;

static void add_capacity(const assembly *job, const fem_element *cell, double *matrix) {
    const size_t entries = (size_t)cell->reference->nodes * (size_t)cell->reference->nodes;
    double capacity[FEM_MOST_NODES * FEM_MOST_NODES];
    memset(capacity, 0, entries * sizeof(double));
    job->model->study->physics->capacity_term(cell, fem_material(job->model, cell), capacity, NULL);
    for (size_t i = 0; i < entries; i++)
        matrix[i] += job->capacity * capacity[i];
}

static void note_stiffness(extremes *seen, bool is_cell, int64_t size, const double *matrix) {
    double largest = 0;
    for (int64_t i = 0; i < size; i++)
        largest = matrix[i * size + i] > largest ? matrix[i * size + i] : largest;
    seen->stiffest = largest > seen->stiffest ? largest : seen->stiffest;
    seen->softest = is_cell && largest < seen->softest ? largest : seen->softest;
}

static void assemble_element(const assembly *job, const fem_element *element, double *matrix,
                             double *vector) {
    const bool is_cell = element->reference->dimension == job->model->domain->dimension;
    const int size = element->reference->nodes * job->model->study->physics->components;
    if (job->steady) {
        const fem_element measured = job->state ? fem_with_datum(job->state, element) : *element;
        fem_add_terms(job->model, &measured, matrix, vector);
    }
    if (job->state)
        fem_subtract_response(job->state, element, matrix, vector);
    if (job->seen && matrix)
        note_stiffness(&job->seen[element->thread], is_cell, size, matrix);
    if (is_cell && matrix && job->capacity != 0)
        add_capacity(job, element, matrix);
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
        assemble_element(job, &element, matrix,
                         batch->vectors ? &batch->vectors[e * size] : unwanted);
    }
}

static void assemble_diagonals(const mtn_element_batch *batch, void *user) {
    const assembly *job = user;
    const int64_t size =
        (int64_t)mtn_shape_nodes(batch->shape) * job->model->study->physics->components;
    double matrix[FEM_MOST_UNKNOWNS * FEM_MOST_UNKNOWNS], unwanted[FEM_MOST_UNKNOWNS] = {0};
    for (int64_t e = 0; e < batch->count; e++) {
        const fem_element element = fem_element_of(job->model->domain, batch, e);
        memset(matrix, 0, (size_t)(size * size) * sizeof(double));
        assemble_element(job, &element, matrix, unwanted);
        for (int64_t i = 0; i < size; i++)
            batch->vectors[e * size + i] = matrix[i * size + i];
    }
}

static void assemble_down_to(int lowest, mtn_element_kernel *kernel, assembly job,
                             mtn_matrix *matrix, mtn_field *load) {
    const fem_domain *domain = job.model->domain;
    for (int dimension = domain->dimension; dimension >= lowest; dimension--)
        if (dimension == domain->dimension || job.model->setters[dimension])
            mtn_mesh_assemble(domain->mesh, dimension, kernel, &job, 0, NULL, matrix, load);
}

static mtn_matrix *assemble_matrix(int lowest, assembly job, mtn_field *load) {
    const fem_model *model = job.model;
    mtn_matrix *matrix = mtn_mesh_matrix(model->domain->mesh, model->study->physics->components);
    assemble_down_to(lowest, assemble_batch, job, matrix, load);
    return matrix;
}

mtn_matrix *fem_cell_matrix(const fem_model *model, bool steady) {
    return assemble_matrix(model->domain->dimension,
                           (assembly){.model = model, .steady = steady, .capacity = !steady}, NULL);
}

void fem_add_sources(const fem_model *model, mtn_field *load) {
    assemble_down_to(model->domain->dimension, assemble_batch,
                     (assembly){.model = model, .steady = true}, NULL, load);
}

void fem_add_diagonal(const fem_model *model, double capacity, mtn_field *diagonal) {
    assemble_down_to(0, assemble_diagonals,
                     (assembly){.model = model, .steady = true, .capacity = capacity}, NULL,
                     diagonal);
}

static void constrain(const fem_model *model, mtn_matrix *matrix, mtn_field *x, mtn_field *load) {
    mtn_field *fixed = mtn_field_create(mtn_mesh_nodes(model->domain->mesh), "fixed", MTN_BYTE,
                                        model->study->physics->components);
    const int32_t *holders = mtn_field_data(model->holders);
    uint8_t *is_fixed = mtn_field_data(fixed);
    for (int64_t at = 0, count = fem_owned_unknowns(model); at < count; at++)
        is_fixed[at] = holders[at] != 0;
    mtn_matrix_constrain(matrix, fixed, x, load);
    mtn_field_destroy(fixed);
}

void fem_export_system(const fem_model *model, const char *matrix_path, const char *load_path) {
    mtn_field *load = fem_create_vector(model, "load");
    mtn_matrix *matrix = assemble_matrix(0, (assembly){.model = model, .steady = true}, load);
    constrain(model, matrix, model->solution, load);
    mtn_matrix_write(matrix_path, matrix);
    mtn_field_write_column(load_path, load);
    mtn_matrix_destroy(matrix);
    mtn_field_destroy(load);
}

static double least_level_on_sides(const fem_model *model, int dimension, int property) {
    double least = INFINITY;
    const int64_t sides = model->setters[dimension] ? fem_slots(model->domain, dimension) : 0;
    for (int64_t slot = 0; slot < sides; slot++) {
        const int32_t setter = fem_setters(model, dimension, slot)[property];
        fem_room room;
        const fem_element side = fem_element_at(model->domain, dimension, slot, &room);
        if (setter)
            least = fmin(least,
                         fem_value_in(&model->study->boundaries.items[setter - 1].values[property],
                                      &side, side.reference->rules[FEM_STANDARD].samples));
    }
    return least;
}

void fem_guess_level(const fem_model *model) {
    const fem_physics *physics = model->study->physics;
    const int32_t *holders = mtn_field_data(model->holders);
    double *u = mtn_field_data(model->solution);
    double least[4] = {INFINITY, INFINITY, INFINITY, INFINITY}; /* by component, then of levels */
    for (int64_t i = 0, count = fem_owned_unknowns(model); i < count; i++)
        if (holders[i])
            least[i % physics->components] = fmin(least[i % physics->components], u[i]);
    for (int p = 0; p < physics->boundary.count; p++)
        for (int below = 0; physics->boundary.items[p].is_level && below < model->domain->dimension;
             below++)
            least[3] = fmin(least[3], least_level_on_sides(model, below, p));
    fem_least(model->domain->ctx, 4, least);
    for (int k = 0; k < 3; k++)
        least[k] = isfinite(least[k]) ? least[k] : isfinite(least[3]) ? least[3] : 0;
    for (int64_t i = 0, count = fem_owned_unknowns(model); i < count; i++)
        u[i] = holders[i] ? u[i] : least[i % physics->components];
    mtn_field_update_ghosts(model->solution);
}

static double contrast_of(mtn_context *ctx, const extremes *seen) {
    double least[2] = {INFINITY, INFINITY};
    for (int thread = 0; seen && thread < mtn_threads(ctx); thread++) {
        least[0] = fmin(least[0], seen[thread].softest);
        least[1] = fmin(least[1], -seen[thread].stiffest);
    }
    fem_least(ctx, 2, least);
    return -least[1] / least[0];
}

fem_system fem_assemble(const fem_model *model, double capacity) {
    const fem_case *study = model->study;
    mtn_context *ctx = model->domain->ctx;
    fem_system system = {.capacity = capacity};
    system.load = fem_create_vector(model, "load");
    system.correction = fem_create_vector(model, "correction");
    const fem_state state = fem_state_of(model);
    extremes *seen = mtn_alloc(ctx, mtn_threads(ctx), sizeof *seen);
    for (int thread = 0; seen && thread < mtn_threads(ctx); thread++)
        seen[thread].softest = INFINITY;
    system.matrix =
        assemble_matrix(0, (assembly){model, true, capacity, &state, seen}, system.load);
    system.contrast = contrast_of(ctx, seen);
    mtn_free(ctx, seen);
    const bool easy = capacity > 0 && system.contrast <= FEM_MILD_CONTRAST;
    system.tolerance = study->tolerance > 0 ? study->tolerance : easy ? STAGE_TOLERANCE : TOLERANCE;
    constrain(model, system.matrix, system.correction, system.load);
    const mtn_solver_desc settings =
        MTN_SOLVER(.tolerance = system.tolerance,
                   .coordinates =
                       study->physics->stress ? mtn_mesh_coordinates(model->domain->mesh) : NULL);
    system.solver = mtn_solver_create(system.matrix, &settings);
    return system;
}

void fem_system_destroy(const fem_system *system) {
    mtn_solver_destroy(system->solver);
    mtn_matrix_destroy(system->matrix);
    mtn_field_destroy(system->correction);
    mtn_field_destroy(system->load);
}
