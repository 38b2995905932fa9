/* The inside of a matrix. */
#ifndef MTN_MATRIX_H
#define MTN_MATRIX_H

#include "layout.h"
#include "packed.h"
#include <muntin/sparse.h>

struct mtn_matrix {
    mtn_context *ctx;
    mtn_layout *layout;
    int64_t generation; /* of the layout, when the matrix was made */
    int64_t changes;    /* counts the changes of values, so that a solver can tell it is stale */
    mtn_rows rows;
    mtn_packed *packed;     /* made by the first product after a change */
    uint8_t *fixed;         /* the flags of every slot, while the matrix is constrained */
    mtn_rows unconstrained; /* the values before that, of the rows that it touches */
};

/* A matrix that takes over the rows, one for each owned slot. */
mtn_matrix *mtn_matrix_adopt(mtn_layout *layout, mtn_rows rows);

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

/* The packed copy of the rows, which lasts until they change. */
mtn_packed *mtn_matrix_packed(mtn_matrix *matrix);

/* mtn_matrix_apply without its checks. It adds the terms of x . y to `dot` unless that is NULL. */
void mtn_matrix_multiply(mtn_matrix *matrix, mtn_field *x, mtn_field *y, mtn_tally *dot);

#endif
