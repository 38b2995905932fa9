/* A case applied to its mesh: which material or boundary each element and node has. */
#ifndef FEM_CASE_MODEL_H
#define FEM_CASE_MODEL_H

#include "case.h"
#include "domain.h"

/* Entries are numbered from 1 here, and 0 is none. */
typedef struct {
    const fem_case *study;
    const fem_domain *domain;
    int32_t *materials;   /* by cell slot */
    int32_t *setters[3];  /* by dimension, slot and property: the boundary that sets it; or NULL */
    int8_t *outward;      /* by side slot, as in fem_element; or NULL */
    mtn_field *holders;   /* by node and component: the boundary that holds its value */
    mtn_field *solution;  /* at first, the held values and zeros */
    mtn_field *remainder; /* of the solution, below its last bit */
    mtn_field *rate;      /* of the solution's change in time; NULL in a steady case */
} fem_model;

/* Refuses unknown groups, and cells with no material. The context owns it all. Collective. */
fem_model fem_model_create(const fem_case *study, const fem_domain *domain);

static inline int32_t *fem_setters(const fem_model *model, int dimension, int64_t slot) {
    return &model->setters[dimension][slot * model->study->physics->boundary.count];
}

static inline int64_t fem_owned_unknowns(const fem_model *model) {
    return mtn_layout_owned(mtn_mesh_nodes(model->domain->mesh)) *
           model->study->physics->components;
}

/* A field with the solution's shape. Collective. */
mtn_field *fem_create_vector(const fem_model *model, const char *name);

/* y = a x + b y on the owned unknowns, where a factor of 0 leaves its field unread. */
void fem_combine(const fem_model *model, double a, mtn_field *x, double b, mtn_field *y);

static inline const fem_expression *fem_material(const fem_model *model, const fem_element *cell) {
    return model->study->materials.items[model->materials[cell->slot] - 1].values;
}

/* Gives the owned, held unknowns of a field their values at the case's present time. */
void fem_set_held(const fem_model *model, mtn_field *field);

/* Fills in model->outward, and refuses a pressure on anything but the body's outside. */
void fem_face_sides(fem_model *model);

/* Up to this contrast, results are off by at most this many times the solver's residual. */
#define FEM_MILD_CONTRAST 1e3

/* The system A d = r for a correction d to the solution, which is 0 where that is held. */
typedef struct {
    mtn_matrix *matrix;
    mtn_field *load, *correction;
    mtn_solver *solver;
    double capacity, tolerance;
    double time;           /* of the stage that is being solved, for messages */
    double contrast;       /* the stiffest element over the softest cell */
    bool well_conditioned; /* it has been found to be */
} fem_system;

/* A is the steady matrix plus `capacity` times that of the rate of change, and r the steady
 * residual. Refuses collapsed cells, and values out of range. These calls are all collective. */
fem_system fem_assemble(const fem_model *model, double capacity);
void fem_system_destroy(const fem_system *system);

/* Corrects the solution and the rate, starting from the residual in the system's load, and returns
 * the iterations. Not converging is an error. */
int64_t fem_system_solve(const fem_model *model, fem_system *system);

/* Starts the free unknowns at a level that the case holds, so that no offset reaches the solver. */
void fem_guess_level(const fem_model *model);

/* Writes the steady A u = b, with the held values eliminated. */
void fem_export_system(const fem_model *model, const char *matrix_path, const char *load_path);

/* The cells' part of the steady matrix, or else the matrix of the rate of change. */
mtn_matrix *fem_cell_matrix(const fem_model *model, bool steady);

/* These add to a field the cells' part of b, and the diagonal of A. */
void fem_add_sources(const fem_model *model, mtn_field *load);
void fem_add_diagonal(const fem_model *model, double capacity, mtn_field *diagonal);

/* Adds all of an element's terms to a zeroed matrix and vector. */
void fem_add_terms(const fem_model *model, const fem_element *element, double *matrix,
                   double *vector);

/* The same for the term of one property of a boundary. Says whether the side has it. */
bool fem_add_side_term(const fem_model *model, const fem_element *side, int property,
                       double *matrix, double *vector);

/* Refuses parts that touch but are not joined, unless the case means them to. Collective. */
void fem_check_touching(const fem_model *model);

/* Refuse a body whose temperature, or whose displacement, no boundary makes unique. Collective. */
void fem_check_anchors(const fem_model *model);
void fem_check_supports(const fem_model *model);

/* Puts the error against the exact solution in the summary. Collective. */
void fem_report_error(const fem_model *model);

#endif
