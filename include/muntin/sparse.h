/* Distributed sparse matrices and linear solvers, with the same bits on any layout. Vectors are
 * MTN_DOUBLE fields on the matrix's layout, with as many components as its blocks have rows. */
#ifndef MUNTIN_SPARSE_H
#define MUNTIN_SPARSE_H

#include <muntin/operator.h>

/* This rank's rows in compressed form, one for each owned slot, in the order of MTN_FOR_OWNED. */
typedef struct {
    size_t struct_size;
    int components;         /* each entry is a block of components x components; 1 by default */
    const int64_t *offsets; /* row r has entries offsets[r] to offsets[r + 1] - 1 */
    const int64_t *columns; /* slots of the layout, owned or ghost, in any order, each once a row */
    const double *values;   /* blocks, row-major; NULL gives zeros */
} mtn_matrix_desc;
#define MTN_MATRIX(...)                                                                            \
    { .struct_size = sizeof(mtn_matrix_desc), __VA_ARGS__ }

/* A square matrix. It cannot be used once the layout's container has moved. On a grid a column may
 * be in the halo, also across a periodic side but beyond no other; the sides' values play no part.
 * Collective. */
MTN_API mtn_matrix *mtn_matrix_create(mtn_layout *layout, const mtn_matrix_desc *desc);
MTN_API void mtn_matrix_destroy(mtn_matrix *matrix);

/* y = A x, for two different fields. It brings x's ghosts up to date while it works. Collective. */
MTN_API void mtn_matrix_apply(mtn_matrix *matrix, mtn_field *x, mtn_field *y);

/* These change the values and keep the pattern, so an entry that they add to must be in it. Each
 * first lifts any constraint, and the next solve makes its preconditioner again. Collective. */
MTN_API void mtn_matrix_zero(mtn_matrix *matrix);
MTN_API void mtn_matrix_scale(mtn_matrix *matrix, double a);

/* Adds a times another matrix on the layout, as that is without its constraint. */
MTN_API void mtn_matrix_add(mtn_matrix *matrix, double a, const mtn_matrix *other);

/* Adds a times a vector to the diagonal, or a alone if the vector is NULL. */
MTN_API void mtn_matrix_add_diagonal(mtn_matrix *matrix, double a, const mtn_field *diagonal);

/* Each adds `count` blocks. By slot, a rank adds to the rows that it owns, in the order given. By
 * id, any rank adds to any row, and the bits depend neither on the order nor on who gave what. */
MTN_API void mtn_matrix_add_by_slot(mtn_matrix *matrix, int64_t count, const int64_t *rows,
                                    const int64_t *columns, const double *values);
MTN_API void mtn_matrix_add_by_id(mtn_matrix *matrix, int64_t count, const int64_t *rows,
                                  const int64_t *columns, const double *values);

/* Holds each unknown that is not zero in `fixed` (MTN_BYTE) at its value in x, keeping the system
 * symmetric: its row and column are cleared, its diagonal becomes a power of two of about the size
 * it had, and b takes up the difference. Only owned values are read, and the ghosts of `fixed` and
 * x are brought up to date. Call it again for each new b; every call starts from the matrix as it
 * was before the first, and with the same `fixed` a solver keeps its set-up. Collective. */
MTN_API void mtn_matrix_constrain(mtn_matrix *matrix, mtn_field *fixed, mtn_field *x, mtn_field *b);

/* Confines the unknowns of each id to a subspace, as for a displacement that is held along a
 * slanted normal. `projectors` has an orthogonal projector P for each id, as components x
 * components doubles, and its ghosts are brought up to date. A becomes P A P + weight d (I - P),
 * where d is the mean of the id's diagonal entries, so P x = x if P b = b. The unknowns keep their
 * axes, and multigrid its rigid motions. It lifts any constraint, and is not for a grid.
 * Collective. */
MTN_API void mtn_matrix_confine(mtn_matrix *matrix, mtn_field *projectors, double weight);

/* The matrix as an operator, which follows its changes. The matrix outlives it. */
MTN_API mtn_operator *mtn_matrix_operator(mtn_matrix *matrix);

/* The preconditioner that a solver with `desc` would make of the matrix, as an operator for any
 * system on the layout. It is made when first applied, and again after this matrix changes. The
 * matrix outlives it. `desc` may be NULL. Collective. */
MTN_API mtn_operator *mtn_matrix_preconditioner(mtn_matrix *matrix, const mtn_solver_desc *desc);

/* mtn_operator_solver for a matrix, which outlives the solver. The first solve after it changes
 * makes the preconditioner, and later ones reuse that. `desc` may be NULL. Collective. */
MTN_API mtn_solver *mtn_solver_create(mtn_matrix *matrix, const mtn_solver_desc *desc);

#endif
