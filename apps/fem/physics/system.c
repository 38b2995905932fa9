/* Assembles a model's linear system from the terms of its physics. */
#include "system.h"

#include "case/slants.h"
#include "residual.h"

/* Of the residual that a solve starts from. A stage's is only the error of its prediction, which is
 * about that of the step itself. */
static const double TOLERANCE = 1e-10, STAGE_TOLERANCE = 1e-6;

/* A held normal keeps this part of its mass, which puts its frequency far above the mesh's own. */
static const double MASS_ALONG_NORMAL = 1e-4;

/* A cell's stiffness, and any element's negated. That is its matrix's greatest diagonal entry. */
enum { SOFTEST, STIFFEST, EXTREMES };

/* Which terms to assemble, with nothing eliminated. */
typedef struct {
    const fem_model *model;
    bool steady;
    double capacity;
    const fem_state *state; /* makes the vector the residual there; or NULL */
    double *extremes;       /* the least of each of these; or NULL */
} assembly;

/* Notes how stiff the steady terms are. */
static void list_stiffnesses(const assembly *job, const fem_elements *some) {
    const bool cells = fem_are_cells(job->model, some);
    const int64_t size = some->size;
    for (int64_t e = 0; e < some->count; e++) {
        const double *matrix = &some->matrices[e * size * size];
        double stiffness = 0;
        for (int64_t i = 0; i < size; i++)
            stiffness = matrix[i * size + i] > stiffness ? matrix[i * size + i] : stiffness;
        some->batch->terms[SOFTEST][e] = cells ? stiffness : INFINITY;
        some->batch->terms[STIFFEST][e] = -stiffness;
    }
}

static void assemble_elements(const assembly *job, fem_elements some) {
    if (job->state)
        fem_add_response(job->state, some, FEM_ALL_TERMS);
    else if (job->steady)
        fem_add_terms(job->model, &some);
    if (job->extremes)
        list_stiffnesses(job, &some);
    some.scale = job->capacity;
    if (job->capacity != 0 && some.matrices && fem_are_cells(job->model, &some))
        fem_add_cell_term(job->model, &some, job->model->study->physics->capacity_term);
}

static void assemble_batch(const mtn_element_batch *batch, void *user) {
    const assembly *job = user;
    for (int k = 0; job->state && k < 2; k++)
        fem_prefetch(batch, batch->in[k], job->state->components);
    assemble_elements(job, fem_elements_of(batch, job->model->study->physics->components));
}

static void assemble_diagonals(const mtn_element_batch *batch, void *user) {
    const assembly *job = user;
    fem_scratch scratch;
    fem_elements left = fem_elements_of(batch, job->model->study->physics->components), some;
    for (double *diagonal = batch->vectors; fem_take(&left, &scratch, &some);) {
        assemble_elements(job, some);
        for (int row = 0; row < some.count * some.size; row++)
            *diagonal++ = some.matrices[row * some.size + row % some.size];
    }
}

static void assemble_down_to(int lowest, mtn_element_kernel *kernel, assembly job,
                             mtn_matrix *matrix, mtn_field *load) {
    const fem_domain *domain = job.model->domain;
    double least[EXTREMES];
    const fem_uses uses = {
        {job.state ? job.model->solution : NULL, job.state ? job.model->remainder : NULL},
        .matrix = matrix,
        .vector = load,
        .reductions = job.extremes ? EXTREMES : 0,
        MTN_MIN,
        least};
    for (int dimension = domain->dimension; dimension >= lowest; dimension--) {
        if (dimension < domain->dimension && !job.model->setters[dimension])
            continue;
        fem_for_elements(domain, dimension, kernel, &job, uses);
        for (int k = 0; k < uses.reductions; k++)
            job.extremes[k] = fmin(job.extremes[k], least[k]);
    }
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
    mtn_field *fixed = fem_held_flags(model);
    mtn_matrix_constrain(matrix, fixed, x, load);
    mtn_field_destroy(fixed);
}

static void confine(const fem_model *model, mtn_matrix *matrix, double weight) {
    if (model->projectors)
        mtn_matrix_confine(matrix, model->projectors, weight);
}

mtn_matrix *fem_held_stiffness(const fem_model *model) {
    mtn_matrix *stiffness = fem_cell_matrix(model, true);
    mtn_field *rest = fem_create_vector(model, "rest"), *load = fem_create_vector(model, "load");
    confine(model, stiffness, 1);
    constrain(model, stiffness, rest, load);
    mtn_field_destroy(load);
    mtn_field_destroy(rest);
    return stiffness;
}

mtn_matrix *fem_held_mass(const fem_model *model) {
    mtn_matrix *mass = fem_cell_matrix(model, false);
    confine(model, mass, MASS_ALONG_NORMAL);
    return mass;
}

/* Moves what the held normals give to the load. */
static void confine_system(const fem_model *model, mtn_matrix *matrix, mtn_field *load) {
    mtn_field *given = fem_create_vector(model, "given"), *work = fem_create_vector(model, "work");
    mtn_field_copy(given, model->solution);
    fem_project(model, given);
    mtn_field_axpby(given, 1, model->solution, -1);
    mtn_matrix_apply(matrix, given, work);
    mtn_field_axpby(load, -1, work, 1);
    fem_project(model, load);
    confine(model, matrix, 1);
    mtn_matrix_apply(matrix, given, work);
    mtn_field_axpby(load, 1, work, 1);
    mtn_field_destroy(work);
    mtn_field_destroy(given);
}

void fem_export_system(const fem_model *model, const char *matrix_path, const char *load_path) {
    mtn_field *load = fem_create_vector(model, "load");
    mtn_matrix *matrix = assemble_matrix(0, (assembly){.model = model, .steady = true}, load);
    if (model->projectors)
        confine_system(model, matrix, load);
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
        mtn_element_room room;
        const mtn_element side = mtn_mesh_element_at(model->domain->mesh, dimension, slot, &room);
        if (setter)
            least = fmin(least,
                         fem_value_in(&model->study->boundaries.items[setter - 1].values[property],
                                      &side, side.reference->rules[MTN_STANDARD_RULE].samples));
    }
    return least;
}

typedef struct {
    int components;
    double least[4]; /* held value of each component, and then level of a side */
} levels;

static void list_held(const mtn_range *nodes, void *user) {
    const int components = ((const levels *)user)->components;
    const int32_t *holders = (const int32_t *)nodes->in[0];
    for (int64_t node = nodes->first; node < nodes->end; node++)
        for (int64_t i = 0, at = node * components; i < components; i++, at++)
            nodes->terms[i][node] = holders[at] ? nodes->in[1][at] : INFINITY;
}

static void level_free(const mtn_range *nodes, void *user) {
    const levels *found = user;
    for (int64_t at = nodes->first * found->components; at < nodes->end * found->components; at++)
        nodes->out[0][at] = ((const int32_t *)nodes->in[0])[at]
                                ? nodes->in[1][at]
                                : found->least[at % found->components];
}

void fem_guess_level(const fem_model *model) {
    const fem_physics *physics = model->study->physics;
    levels found = {physics->components, {INFINITY, INFINITY, INFINITY, INFINITY}};
    double *least = found.least;
    fem_for_nodes(
        model->domain, list_held, &found,
        (fem_uses){
            {model->holders, model->solution}, .reductions = found.components, MTN_MIN, least});
    for (int p = 0; p < physics->boundary.count; p++)
        for (int below = 0; physics->boundary.items[p].is_level && below < model->domain->dimension;
             below++)
            least[3] = fmin(least[3], least_level_on_sides(model, below, p));
    fem_least(model->domain->ctx, 1, &least[3]);
    for (int k = 0; k < 3; k++)
        least[k] = isfinite(least[k]) ? least[k] : isfinite(least[3]) ? least[3] : 0;
    fem_for_nodes(model->domain, level_free, &found,
                  (fem_uses){{model->holders}, .updates = {model->solution}});
    fem_set_slanted(model, model->solution);
}

fem_system fem_system_create(const fem_model *model) {
    fem_system system = {.load = fem_create_vector(model, "load")};
    system.correction = fem_create_vector(model, "correction");
    return system;
}

void fem_assemble(const fem_model *model, double capacity, fem_system *system) {
    const fem_case *study = model->study;
    mtn_solver_destroy(system->solver);
    mtn_matrix_destroy(system->matrix);
    *system =
        (fem_system){.load = system->load, .correction = system->correction, .capacity = capacity};
    mtn_field_fill(system->load, 0);
    mtn_field_fill(system->correction, 0);
    const fem_state state = fem_state_of(model);
    double least[EXTREMES] = {INFINITY, INFINITY};
    system->matrix =
        assemble_matrix(0, (assembly){model, true, capacity, &state, least}, system->load);
    system->contrast = -least[STIFFEST] / least[SOFTEST];
    const bool easy = capacity > 0 && system->contrast <= FEM_MILD_CONTRAST;
    system->tolerance = study->tolerance > 0 ? study->tolerance
                        : easy               ? STAGE_TOLERANCE
                                             : TOLERANCE;
    confine(model, system->matrix, 1);
    constrain(model, system->matrix, system->correction, system->load);
    const mtn_solver_desc settings =
        MTN_SOLVER(.tolerance = system->tolerance,
                   .coordinates =
                       study->physics->stress ? mtn_mesh_coordinates(model->domain->mesh) : NULL);
    system->solver = mtn_solver_create(system->matrix, &settings);
}

void fem_system_destroy(const fem_system *system) {
    mtn_solver_destroy(system->solver);
    mtn_matrix_destroy(system->matrix);
    mtn_field_destroy(system->correction);
    mtn_field_destroy(system->load);
}
