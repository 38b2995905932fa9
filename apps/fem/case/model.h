/* A case applied to its mesh: which material or boundary each element and node has. */
#ifndef FEM_CASE_MODEL_H
#define FEM_CASE_MODEL_H

#include "case.h"
#include "domain.h"

/* In place of a boundary: the axis of a body of revolution holds its nodes radially. */
enum { FEM_AXIS = -1 };

/* Entries are numbered from 1 here, and 0 is none. */
typedef struct {
    const fem_case *study;
    const fem_domain *domain;
    int32_t *materials;  /* by cell slot */
    int32_t *setters[3]; /* by dimension, slot and property: the boundary that sets it; or NULL */
    mtn_field *holders;  /* by node and component: the boundary that holds its value */
    mtn_field *slants, *projectors; /* see slants.h; NULL if no boundary holds a normal */
    mtn_field *solution;            /* at first, the held values and zeros */
    mtn_field *remainder;           /* of the solution, below its last bit */
    mtn_field *rate;                /* of the solution's change in time; NULL in a steady case */
    double start;                   /* the least initial value of a transient case */
} fem_model;

/* Refuses unknown groups, and cells with no material. The context owns it all. Collective. */
fem_model fem_model_create(const fem_case *study, const fem_domain *domain);

static inline int32_t *fem_setters(const fem_model *model, int dimension, int64_t slot) {
    return &model->setters[dimension][slot * model->study->physics->boundary.count];
}

/* A field with the solution's shape. Collective. */
mtn_field *fem_create_vector(const fem_model *model, const char *name);

static inline const fem_expression *fem_material(const fem_model *model, const mtn_element *cell) {
    const fem_entries *materials = &model->study->materials;
    return materials->items[materials->count > 1 ? model->materials[cell->slot] - 1 : 0].values;
}

/* Gives the held unknowns of a field their values at the case's present time. Collective. */
void fem_set_held(const fem_model *model, mtn_field *field);

/* Takes out of a field what it has along the directions that are held. Collective. */
void fem_clear_held(const fem_model *model, mtn_field *field);

/* A byte for each unknown, which says whether it is held. Collective. */
mtn_field *fem_held_flags(const fem_model *model);

/* Gives the unknowns that are not held the case's initial values, and returns the least of all.
 * Collective. */
double fem_set_initial(const fem_model *model);

static inline bool fem_are_cells(const fem_model *model, const fem_elements *some) {
    return mtn_shape_dimension(some->batch->shape) == model->domain->dimension;
}

/* Adds a term of the physics for cells, each with its material. */
void fem_add_cell_term(const fem_model *model, const fem_elements *cells, fem_term *term);

/* Adds the term of one property of a boundary, for those of the sides that have it. */
void fem_add_side_term(const fem_model *model, const fem_elements *sides, int property);

/* Adds all the steady terms of cells or sides. */
void fem_add_terms(const fem_model *model, const fem_elements *some);

#endif
