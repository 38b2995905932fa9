/* Supports along the normals of boundaries. The unknowns stay along x, y and z, and a node's are
 * confined to the directions that its supports leave free. */
#ifndef FEM_CASE_SLANTS_H
#define FEM_CASE_SLANTS_H

#include "model.h"

/* The independent directions along which a node is held: `axes` of them by plain supports, and then
 * normals. A node without a held normal has none listed. */
typedef struct {
    int32_t count, axes, holders[3];
    double directions[3][3]; /* of length 1 */
    double duals[3][3];      /* in their span; dual k . direction j is 1 if k = j, and else 0 */
    double values[3];        /* of the displacement along a normal */
    double doubts[3];        /* the angle by which a normal may differ from the true surface's */
} fem_slant;

/* Gives a model that has its holders a slant at each node, and the projector onto the directions
 * that this leaves free. These calls are collective, and do nothing if no normal is held. */
void fem_find_slants(fem_model *model);

/* Gives a field the held values along the normals, and keeps those along held axes. */
void fem_set_slanted(const fem_model *model, mtn_field *field);

/* Applies the projectors to a field. */
void fem_project(const fem_model *model, mtn_field *field);

#endif
