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
    mtn_field *holders;  /* by node: the boundary that holds its value */
    mtn_field *solution; /* at first, the held values and zeros */
} fem_model;

/* Refuses unknown groups, and cells with no material. The context owns it all. Collective. */
fem_model fem_model_create(const fem_case *study, const fem_domain *domain);

static inline int32_t *fem_setters(const fem_model *model, int dimension, int64_t slot) {
    return &model->setters[dimension][slot * model->study->physics->boundary.count];
}

/* The system A u = b, with the held values eliminated. */
typedef struct {
    mtn_matrix *matrix;
    mtn_field *load;
} fem_system;

/* Refuses collapsed cells, and values out of range. Collective. */
fem_system fem_assemble(fem_model *model);

/* Adds all of an element's terms to a zeroed matrix and vector. */
void fem_add_terms(const fem_model *model, const fem_element *element, double *matrix,
                   double *vector);

/* Refuses a body whose solution no boundary makes unique. Collective. */
void fem_check_anchors(const fem_model *model);

/* These put what they find from the solution in the summary. Collective. */
void fem_report_reactions(const fem_model *model);
void fem_report_error(const fem_model *model);

#endif
