/* Distributed sparse matrices and linear solvers, with the same bits on any layout. Vectors are
 * MTN_DOUBLE fields on the matrix's layout, with as many components as its blocks have rows. */
#ifndef MUNTIN_SPARSE_H
#define MUNTIN_SPARSE_H

#include <muntin/base.h>

/* This rank's rows, one for each owned slot, in compressed form. */
typedef struct {
    size_t struct_size;
    int components;         /* each entry is a block of components x components; 1 by default */
    const int64_t *offsets; /* row r has entries offsets[r] to offsets[r + 1] - 1 */
    const int64_t *columns; /* slots of the layout, owned or ghost, in any order, each once a row */
    const double *values;   /* blocks, row-major; NULL gives zeros */
} mtn_matrix_desc;
#define MTN_MATRIX(...)                                                                            \
    { .struct_size = sizeof(mtn_matrix_desc), __VA_ARGS__ }

/* A square matrix. It cannot be used once the layout's container has moved. Collective. */
MTN_API mtn_matrix *mtn_matrix_create(mtn_layout *layout, const mtn_matrix_desc *desc);
MTN_API void mtn_matrix_destroy(mtn_matrix *matrix);

/* y = A x, for two different fields. It brings x's ghosts up to date while it works. Collective. */
MTN_API void mtn_matrix_apply(mtn_matrix *matrix, mtn_field *x, mtn_field *y);

/* Holds each unknown that is not zero in `fixed` (MTN_BYTE) at its value in x, keeping the system
 * symmetric: its row and column are cleared, its diagonal becomes a power of two of about the size
 * it had, and b takes up the difference. Only owned values are read, and the ghosts of `fixed` and
 * x are brought up to date. Call it again for each new b; every call starts from the matrix as it
 * was before the first, and with the same `fixed` a solver keeps its set-up. Collective. */
MTN_API void mtn_matrix_constrain(mtn_matrix *matrix, mtn_field *fixed, mtn_field *x, mtn_field *b);

typedef enum {
    MTN_MULTIGRID, /* algebraic, by smoothed aggregation; iterations hardly grow with the size */
    MTN_JACOBI     /* the diagonal, which needs no set-up and little memory */
} mtn_preconditioner;

typedef struct {
    size_t struct_size;
    double tolerance;       /* on |b - A x| / |b| over the free unknowns; 1e-10 by default */
    int64_t max_iterations; /* by default enough for any problem that is converging */
    /* A x = 0 for a constant x, as when all sides are insulated or periodic. Then b must add up to
     * zero, and x comes back with zero mean. For vectors of one component. */
    bool constant_null_space;
    mtn_preconditioner preconditioner;
    /* Where x is a displacement of 2 or 3 components: the points' positions, as an MTN_DOUBLE field
     * on the same layout, with at least as many components. It must outlive the solver. Multigrid
     * then knows that rigid rotations cost no energy, as it assumes of each constant component. */
    const mtn_field *coordinates;
    bool unsymmetric; /* solves by GMRES, which needs no more of A than a positive diagonal */
} mtn_solver_desc;
#define MTN_SOLVER(...)                                                                            \
    { .struct_size = sizeof(mtn_solver_desc), __VA_ARGS__ }

typedef struct mtn_solver mtn_solver;

/* Preconditioned conjugate gradients, for a symmetric positive definite matrix, or GMRES. The
 * matrix outlives the solver. The first solve after it changes makes the preconditioner, and later
 * ones reuse that. `desc` may be NULL. Collective. */
MTN_API mtn_solver *mtn_solver_create(mtn_matrix *matrix, const mtn_solver_desc *desc);
MTN_API void mtn_solver_destroy(mtn_solver *solver);

/* Solves A x = b, starting from x, and says whether it converged; not converging is no error.
 * Where rounding alone keeps the residual above a tolerance of at least DBL_EPSILON, and under
 * 1e-4, that counts as converged. x's ghosts are up to date afterwards. Collective. */
MTN_API bool mtn_solver_solve(mtn_solver *solver, const mtn_field *b, mtn_field *x);

/* Of the last solve: its iterations, its true relative residual, and why it ended, as a clause for
 * a message, such as "the matrix is singular or indefinite". */
MTN_API int64_t mtn_solver_iterations(const mtn_solver *solver);
MTN_API double mtn_solver_residual(const mtn_solver *solver);
MTN_API const char *mtn_solver_outcome(const mtn_solver *solver);

#endif
