/* The inside of a matrix. */
#ifndef MTN_MATRIX_H
#define MTN_MATRIX_H

#include "layout.h"
#include "packed.h"
#include <muntin/sparse.h>

typedef enum { MTN_TWIN_X, MTN_TWIN_Y, MTN_TWIN_FIXED, MTN_TWIN_ROLES } mtn_twin_role;

struct mtn_matrix {
    mtn_context *ctx;
    mtn_layout *layout;
    int64_t generation; /* of the layout, when the matrix was made */
    int64_t changes;    /* counts the changes of values, so that a solver can tell it is stale */
    mtn_layout *nodes;  /* whose slots the rows and columns are: `layout`, if that lists its ids */
    int32_t *node_of;   /* otherwise, for each slot of `layout`, or -1 */
    mtn_field *twins[MTN_TWIN_ROLES]; /* and copies of vectors, on `nodes` */
    mtn_rows rows;
    mtn_packed *packed;     /* made by the first product */
    int64_t packed_changes; /* when its values were copied */
    uint8_t *fixed;         /* the flags of every slot, while the matrix is constrained */
    mtn_rows unconstrained; /* the values before that, of the rows that it touches */
};

/* A matrix that takes over the rows, one for each owned slot. */
mtn_matrix *mtn_matrix_adopt(mtn_layout *layout, mtn_rows rows);

/* A matrix with the values that another has at present, and no constraint to lift. Collective. */
mtn_matrix *mtn_matrix_copy(const mtn_matrix *matrix);

/* The slot among the nodes of one of the layout, or -1 if it has no id. */
static inline int64_t mtn_matrix_node(const mtn_matrix *matrix, int64_t slot) {
    return slot < 0 || slot >= matrix->layout->slots ? -1
           : matrix->node_of                         ? matrix->node_of[slot]
                                                     : slot;
}

/* Makes the nodes, for a layout that does not list its ids. Collective. */
bool mtn_matrix_list_nodes(mtn_matrix *matrix);

/* Copies the owned entries of an array on the layout to one on the nodes. */
void mtn_matrix_gather(const mtn_matrix *matrix, size_t size, const void *by_slot, void *by_node);

/* A vector on the nodes: itself, or a copy, which has its owned values if it is to be `read`. One
 * that was written is then put back. Collective. */
mtn_field *mtn_matrix_twin(mtn_matrix *matrix, mtn_twin_role role, mtn_field *field, bool read);
void mtn_matrix_put_back(const mtn_matrix *matrix, const mtn_field *twin, mtn_field *field);

/* Lifts any constraint, and counts a change. Call it before changing the values of the rows. */
void mtn_matrix_unconstrain(mtn_matrix *matrix);

/* These return mtn_ok, after latching an error in the name of `call` if the matrix is stale, or if
 * the field that plays `role` is not as described. */
bool mtn_matrix_usable(const mtn_matrix *matrix, const char *call);
bool mtn_components_valid(mtn_context *ctx, int components, const char *call);
bool mtn_vector_fits(const mtn_layout *layout, mtn_entry entry, const mtn_field *field,
                     const char *call, const char *role);

/* The same for x and another vector, which must be different fields. */
bool mtn_vectors_fit(const mtn_layout *layout, int components, const mtn_field *x,
                     const mtn_field *other, const char *call, const char *role);

/* The packed copy of the rows as they are. A change moves it only if it fills an entry that has
 * always been zero. */
mtn_packed *mtn_matrix_packed(mtn_matrix *matrix);

/* mtn_matrix_apply without its checks. It adds the terms of x . y to `dot` unless that is NULL. */
void mtn_matrix_multiply(mtn_matrix *matrix, mtn_field *x, mtn_field *y, mtn_tally *dot);

#endif
