/* Linear operators on any layout, and the Krylov solvers that work on them.
 *
 * An operator is a callback, a matrix (<muntin/sparse.h>) or a loop (<muntin/loop.h>), and a
 * preconditioner is an operator too. Vectors are MTN_DOUBLE fields on the operator's layout. A
 * solve has the same bits on any ranks and threads if its operators have. */
#ifndef MUNTIN_OPERATOR_H
#define MUNTIN_OPERATOR_H

#include <muntin/base.h>

typedef struct mtn_operator mtn_operator;

/* Sets every owned value of y to that of A x, and leaves x's alone. The main thread of every rank
 * calls it, so it may make collective calls. The fields differ from call to call. */
typedef void mtn_operator_callback(mtn_field *x, mtn_field *y, void *user);

typedef struct {
    size_t struct_size;
    mtn_operator_callback *apply;
    void *user;     /* passed on to `apply`, and not copied */
    int components; /* of the vectors; 1 by default */
    bool pointwise; /* `apply` reads no ghost of x; otherwise they are brought up to date for it */
    /* A's diagonal, or NULL if it is not known. Each solve reads it, for Jacobi's preconditioner
     * and to weigh the rows, so it must outlive the operator. */
    const mtn_field *diagonal;
} mtn_operator_desc;
#define MTN_OPERATOR(...)                                                                          \
    { .struct_size = sizeof(mtn_operator_desc), __VA_ARGS__ }

/* No operator can be used once its layout's container has moved. Collective. */
MTN_API mtn_operator *mtn_operator_create(mtn_layout *layout, const mtn_operator_desc *desc);
MTN_API void mtn_operator_destroy(mtn_operator *op);

/* y = A x, for two different fields. Collective. */
MTN_API void mtn_operator_apply(mtn_operator *op, mtn_field *x, mtn_field *y);

typedef enum {
    /* Geometric or algebraic; iterations hardly grow with the size. A direct solve takes its place
     * for a small matrix, and where it stalls and the factors fit. */
    MTN_MULTIGRID,
    MTN_JACOBI, /* the diagonal, which needs no set-up and little memory */
    /* The matrix's sparse factors, on rank 0; for a matrix or a grid's loop. Multigrid takes their
     * place if the matrix proves singular or, without `unsymmetric`, indefinite. */
    MTN_DIRECT,
    MTN_MULTIGRID_ONLY /* without a direct solve, or the memory that it takes */
} mtn_preconditioner;

typedef struct {
    size_t struct_size;
    double tolerance;       /* on |b - A x| / |b| over the free unknowns; 1e-10 by default */
    int64_t max_iterations; /* by default enough for any problem that is converging */
    /* A x = 0 for a constant x, as when all sides are insulated or periodic. Then b must add up to
     * zero, and x comes back with zero mean. For vectors of one component. Unknowns that are
     * coupled to no other, such as masked cells, count in neither. */
    bool constant_null_space;
    /* Used if the solver is given none of the program's. Multigrid needs a matrix or a grid's
     * loop, with a positive diagonal, and Jacobi's takes its place for any other operator. */
    mtn_preconditioner preconditioner;
    /* Where x is a displacement of 2 or 3 components: the points' positions, as an MTN_DOUBLE field
     * on the same layout, with at least as many components. It must outlive the solver. Multigrid
     * then knows that rigid rotations cost no energy, as it assumes of each constant component. */
    const mtn_field *coordinates;
    bool unsymmetric; /* solves by GMRES, which takes any nonsingular A, definite or not */
    const char *name; /* in the monitor's lines; "solver" by default */
    bool monitor;     /* prints the residual of each iteration, as mtn_note does */
} mtn_solver_desc;
#define MTN_SOLVER(...)                                                                            \
    { .struct_size = sizeof(mtn_solver_desc), __VA_ARGS__ }

/* Declares --NAME-tolerance, --NAME-method (cg or gmres) and --NAME-monitor, and puts their values
 * and the name, which is not copied, in `desc`. On entry `desc` holds the defaults. Call it with
 * the program's other options, before the first container. A restart may change only the monitor.
 */
MTN_API void mtn_option_solver(mtn_context *ctx, const char *name, mtn_solver_desc *desc);

typedef struct mtn_solver mtn_solver;

/* Preconditioned conjugate gradients, for a symmetric positive definite system, or GMRES. The
 * preconditioner is linear and near the system's inverse; conjugate gradients need it to be
 * symmetric and positive definite too. It and `desc` may be NULL. Both operators outlive the
 * solver. Collective. */
MTN_API mtn_solver *mtn_operator_solver(mtn_operator *system, mtn_operator *preconditioner,
                                        const mtn_solver_desc *desc);
MTN_API void mtn_solver_destroy(mtn_solver *solver);

/* Sets the tolerance of later solves, and keeps the preconditioner. Collective. */
MTN_API void mtn_solver_set_tolerance(mtn_solver *solver, double tolerance);

/* Solves A x = b, starting from x, and says whether it converged; not converging is no error.
 * Where rounding alone keeps the residual above a tolerance of at least DBL_EPSILON, and under
 * 1e-4, that counts as converged. x's ghosts are up to date afterwards. Collective. */
MTN_API bool mtn_solver_solve(mtn_solver *solver, const mtn_field *b, mtn_field *x);

typedef enum {
    MTN_SOLVE_UNFINISHED,         /* before the first solve, or after an error */
    MTN_SOLVE_CONVERGED,          /* the residual met the tolerance */
    MTN_SOLVE_AT_ROUNDING,        /* it is as small as rounding allows, which counts as converged */
    MTN_SOLVE_STALLED,            /* rounding keeps it above the tolerance */
    MTN_SOLVE_ILL_CONDITIONED,    /* rounding keeps it above 1e-4 */
    MTN_SOLVE_OUT_OF_ITERATIONS,  /* solve again to go on */
    MTN_SOLVE_BAD_DIAGONAL,       /* an entry is zero or negative, which only GMRES takes */
    MTN_SOLVE_NEGATIVE,           /* the whole diagonal is negative; likewise */
    MTN_SOLVE_NO_NULL_SPACE,      /* A x is not zero for a constant x */
    MTN_SOLVE_INCOMPATIBLE,       /* b has a part in the constant null space */
    MTN_SOLVE_NOT_DEFINITE,       /* conjugate gradients found A singular or indefinite */
    MTN_SOLVE_NOT_SYMMETRIC,      /* or unsymmetric */
    MTN_SOLVE_BAD_PRECONDITIONER, /* or found that the program's preconditioner is not definite */
    MTN_SOLVE_STAGNANT,           /* GMRES cannot gain, as when A is singular */
    MTN_SOLVE_OUT_OF_MEMORY,      /* GMRES needs a longer basis than a node holds */
    MTN_SOLVE_NOT_FINITE          /* a value is infinite or not a number */
} mtn_solver_status;

/* Of the last solve: its iterations, its true relative residual, and why it ended, as a code and as
 * a clause for a message, such as "the matrix is singular or indefinite". */
MTN_API int64_t mtn_solver_iterations(const mtn_solver *solver);
MTN_API double mtn_solver_residual(const mtn_solver *solver);
MTN_API mtn_solver_status mtn_solver_outcome_code(const mtn_solver *solver);
MTN_API const char *mtn_solver_outcome(const mtn_solver *solver);

/* The preconditioner with which the last solve ended: "geometric multigrid", "algebraic multigrid",
 * "direct", "Jacobi", "the program's" or "none". */
MTN_API const char *mtn_solver_method(const mtn_solver *solver);

#endif
