/* The inside of a solver, which knows its matrix only as an operator. */
#ifndef MTN_KRYLOV_SOLVER_H
#define MTN_KRYLOV_SOLVER_H

#include "vector_loop.h"
#include <muntin/sparse.h>

typedef struct {
    mtn_layout *layout;
    int components;
    void *self;
    /* y = A x. It adds this rank's terms of x . y to `dot` unless that is NULL. Collective. */
    void (*apply)(void *self, mtn_field *x, mtn_field *y, mtn_tally *dot);
    /* Gives each owned unknown's diagonal, and whether the rest of its row is zero. */
    void (*describe)(void *self, double *diagonal, bool *isolated);
    /* A number that changes with the operator, or -1 after latching why it cannot be used. */
    int64_t (*version)(void *self);
    /* A power of two, about the size at which search directions start. */
    double magnification;
    /* NULL, or for an operator that is A x + g: begins a solve, and gives b - g, with the values of
     * the isolated unknowns. Collective. */
    void (*pose)(void *self, const mtn_field *b, mtn_field *x, double *load);
    bool frees_self;    /* whether the solver does */
    mtn_matrix *matrix; /* NULL if the operator has no entries from which to make multigrid */
} mtn_operator;

typedef enum {
    MTN_SOLVE_UNFINISHED,
    MTN_SOLVE_CONVERGED,
    MTN_SOLVE_AT_ROUNDING,
    MTN_SOLVE_STALLED,
    MTN_SOLVE_ILL_CONDITIONED,
    MTN_SOLVE_OUT_OF_ITERATIONS,
    MTN_SOLVE_BAD_DIAGONAL,
    MTN_SOLVE_NEGATIVE,
    MTN_SOLVE_NO_NULL_SPACE,
    MTN_SOLVE_INCOMPATIBLE,
    MTN_SOLVE_NOT_DEFINITE,
    MTN_SOLVE_NOT_SYMMETRIC,
    MTN_SOLVE_STAGNANT,
    MTN_SOLVE_NOT_FINITE
} mtn_outcome;

struct mtn_solver {
    mtn_context *ctx;
    mtn_operator system;
    mtn_solver_desc settings;
    mtn_sweeper sweeper;

    int64_t version; /* of the operator, when it was described */
    double *diagonal;
    bool *isolated;      /* such unknowns are found by one division, and left out of every norm */
    double *weights;     /* Jacobi's: weight_scale / diagonal, or 0 where isolated */
    double weight_scale; /* near the diagonal's square root, which keeps dot products in range */
    mtn_outcome fault;   /* what the diagonal rules out, or MTN_SOLVE_UNFINISHED */
    struct mtn_level *multigrid; /* the finest level, or NULL for Jacobi */

    double *residual;
    mtn_field *direction, *image; /* p and A p */

    int64_t iterations;
    double relative_residual;
    mtn_outcome outcome;
};

mtn_solver *mtn_solver_for_operator(mtn_operator system, const mtn_solver_desc *desc);

/* The 2-norm of a vector's free unknowns, as they are and with each divided by its diagonal. The
 * second shows the error in small rows where others, such as penalty terms, dwarf them. */
typedef struct {
    double plain, balanced;
} mtn_norms;

mtn_norms mtn_solver_norms(const mtn_solver *solver, const double *vector);

/* How many times over its bound the worse of the two norms is. */
double mtn_norms_excess(mtn_norms norms, mtn_norms bound);

/* z = weight_scale M r on the owned unknowns, where M is the preconditioner, which is linear up to
 * single-precision rounding and near the inverse of A. z is zero where isolated, and is not r.
 * Collective. */
void mtn_solver_precondition(mtn_solver *solver, const double *r, double *z);

/* Improves x by conjugate gradients until the solver's residual, which on entry is the true one and
 * has the norms `start`, seems to be within `goal`. Returns MTN_SOLVE_UNFINISHED if it got there.
 */
mtn_outcome mtn_conjugate_gradients(mtn_solver *solver, mtn_norms start, mtn_norms goal, double *x);

/* The same by GMRES. */
mtn_outcome mtn_gmres(mtn_solver *solver, mtn_norms start, mtn_norms goal, double *x);

/* Whether the operator is clearly unsymmetric, from two products. It overwrites the image. */
bool mtn_solver_finds_asymmetry(mtn_solver *solver);

/* For a constant null space. The first says whether the operator has one, and the second whether
 * the load, whose norm with b's is `size`, adds up to zero but for rounding. */
bool mtn_solver_annuls_constants(mtn_solver *solver);
bool mtn_solver_load_balances(const mtn_solver *solver, const double *load, double size);
void mtn_solver_remove_mean(const mtn_solver *solver, double *vector);

/* A power of two near 1 / size, or 1 if there is none. Multiplying by it rounds nothing. */
double mtn_unit_scale(double size);

#endif
