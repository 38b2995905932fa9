/* A case applied to its mesh: which material or boundary each element and node has. */
#ifndef FEM_MODEL_H
#define FEM_MODEL_H

#include "case.h"
#include "domain.h"

/* Entries are numbered from 1 here, and 0 is none. */
typedef struct {
    const fem_case *study;
    const fem_domain *domain;
    int32_t *materials;  /* by cell slot */
    int32_t *setters[3]; /* by dimension, slot and property: the boundary that sets it; or NULL */
    int8_t *outward;     /* by side slot, as in fem_element; or NULL */
    mtn_field *holders;  /* by node and component: the boundary that holds its value */
    mtn_field *solution; /* at first, the held values and zeros */
    mtn_field *rate;     /* of the solution's change in time; NULL in a steady case */
} fem_model;

/* Refuses unknown groups, and cells with no material. The context owns it all. Collective. */
fem_model fem_model_create(const fem_case *study, const fem_domain *domain);

static inline int32_t *fem_setters(const fem_model *model, int dimension, int64_t slot) {
    return &model->setters[dimension][slot * model->study->physics->boundary.count];
}

static inline const fem_expression *fem_material(const fem_model *model, const fem_element *cell) {
    return model->study->materials.items[model->materials[cell->slot] - 1].values;
}

/* Gives the owned, held unknowns of a field their values at the case's present time. */
void fem_set_held(const fem_model *model, mtn_field *field);

/* Fills in model->outward, and refuses a pressure on anything but the body's outside. */
void fem_face_sides(fem_model *model);

/* The system A u = b, with the held values eliminated. */
typedef struct {
    mtn_matrix *matrix;
    mtn_field *load;
    mtn_solver *solver;
} fem_system;

/* A is the steady matrix plus `capacity` times that of the rate of change. Refuses collapsed cells,
 * and values out of range. These calls are all collective. */
fem_system fem_assemble(const fem_model *model, double capacity);
void fem_system_destroy(const fem_system *system);

/* Solves from the guess in x, and returns the iterations. Not converging is an error. */
int64_t fem_system_solve(const fem_model *model, const fem_system *system, mtn_field *x,
                         double time);

/* Which terms to assemble, with nothing eliminated. */
typedef struct {
    bool steady;
    double capacity;
} fem_blend;

/* Both add to `load`. It may be NULL, and so may `matrix`. */
mtn_matrix *fem_assemble_matrix(const fem_model *model, fem_blend blend, mtn_field *load);
void fem_assemble_dimensions(const fem_model *model, fem_blend blend, int highest, int lowest,
                             mtn_matrix *matrix, mtn_field *load);

/* Adds all of an element's terms to a zeroed matrix and vector. */
void fem_add_terms(const fem_model *model, const fem_element *element, double *matrix,
                   double *vector);

/* The same for the term of one property of a boundary. Says whether the side has it. */
bool fem_add_side_term(const fem_model *model, const fem_element *side, int property,
                       double *matrix, double *vector);

/* Refuse a body whose temperature, or whose displacement, no boundary makes unique. Collective. */
void fem_check_anchors(const fem_model *model);
void fem_check_supports(const fem_model *model);

/* These put what they find from the solution in the summary. Collective. */
void fem_report_reactions(const fem_model *model);
void fem_report_error(const fem_model *model);

#endif
