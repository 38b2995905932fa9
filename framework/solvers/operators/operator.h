/* The inside of an operator. Each kind begins a struct of its own with it. */
#ifndef MTN_OPERATORS_OPERATOR_H
#define MTN_OPERATORS_OPERATOR_H

#include "layout.h"
#include <muntin/operator.h>

/* All of its functions are collective, and all but `apply` may be NULL. */
struct mtn_operator {
    mtn_layout *layout;
    int components;
    /* y = A x. It adds this rank's terms of x . y to `dot` unless that is NULL. */
    void (*apply)(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot);
    /* Sets the solver's diagonal. If it knows the rows, it also sets which are isolated, and puts
     * the largest magnitude of each in the weights. It may give the solver geometric levels. */
    void (*describe)(mtn_solver *solver);
    /* Turns a preconditioner that proved indefinite to a safer form, or back to its usual one, and
     * says whether that changed it. */
    bool (*set_safe)(mtn_operator *op, bool safe);
    void (*release)(mtn_operator *op);

    /* These three are for an operator that can be probed. The first says whether it differs from
     * what the solver last described, and the second frees the solver's findings. */
    bool (*changed)(mtn_solver *solver);
    void (*forget)(mtn_solver *solver);
    /* A new matrix with its entries. An unknown that the sides hold, or that is marked in
     * `left_out`, which may be NULL, has only `stand_in` on the diagonal. It overwrites x and y,
     * whose sides have values of zero. */
    mtn_matrix *(*assemble)(mtn_operator *op, mtn_field *x, mtn_field *y, const bool *left_out,
                            double stand_in);
    struct mtn_loop *loop; /* NULL, or the loop that it is */

    /* NULL, or the matrix that it is. Any other operator may change unseen between solves, and
     * reads the sides of x, whose values make it A x + g. */
    mtn_matrix *matrix;
    double magnification; /* a power of two, about the size at which search directions start */

    /* Set by mtn_operator_adopt. */
    mtn_context *ctx;
    int64_t generation; /* of the layout */
};

/* Copies the `size` bytes of an operator's whole struct into a new one. */
mtn_operator *mtn_operator_adopt(mtn_operator *model, size_t size);

/* The preconditioner with which a solver's last solve ended. The solver outlives it. */
mtn_operator *mtn_solver_preconditioner(mtn_solver *solver);

/* A vector for the library's own use. Collective. */
mtn_field *mtn_work_vector(const mtn_operator *op, const char *name);

/* Returns mtn_ok, after latching an error in the name of `call` if the layout has moved. */
bool mtn_operator_usable(const mtn_operator *op, const char *call);

#endif
