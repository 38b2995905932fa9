/* The inside of a solver, which knows its matrix only as an operator. */
#ifndef MTN_KRYLOV_SOLVER_H
#define MTN_KRYLOV_SOLVER_H

#include "operators/operator.h"
#include "vector_loop.h"

struct mtn_solver {
    mtn_context *ctx;
    mtn_operator *system;
    mtn_operator *preconditioner; /* NULL for Jacobi's, which the methods apply on their way */
    bool owns_system, owns_preconditioner;
    mtn_solver_desc settings;
    mtn_sweeper sweeper;

    int64_t changes;     /* of the system's matrix, when it was described */
    double *diagonal;    /* or the sizes of the rows, where the diagonal is unknown or unfit */
    bool *isolated;      /* such unknowns are found by one division, and left out of every norm */
    double *weights;     /* Jacobi's: weight_scale / diagonal, or 0 where isolated */
    double weight_scale; /* near the diagonal's square root, which keeps dot products in range */
    mtn_solver_status fault; /* what the diagonal rules out, or MTN_SOLVE_UNFINISHED */

    int64_t free_unknowns;
    bool masked; /* an operator that is no matrix has isolated unknowns that no side holds */

    /* The solver's own preconditioners, which give weight_scale times the inverse. */
    bool multigrid_fits;
    mtn_operator *geometric; /* NULL, or levels that belong to the findings */
    mtn_operator *algebraic; /* NULL, or the levels of the system's matrix or of `assembled` */
    mtn_matrix *assembled;
    bool algebraic_tried, assembly_tried;
    mtn_operator *direct; /* NULL, or the factors of that matrix, as far as they have been made */
    bool flexible;        /* the matrix is of a body that bends so easily that they serve at once */
    struct {
        int64_t iteration;
        double excess;             /* of the residual over its goal */
        bool stalled;              /* the factors are to take over */
    } review;                      /* the last, of this solve's progress */
    struct mtn_findings *findings; /* of probing the system */
    int64_t entries;               /* that probing found in this rank's rows */

    mtn_field *residual, *direction, *image; /* r, p and A p */
    mtn_field *spare;                        /* for GMRES, or NULL */

    mtn_kept_number *largest_load; /* that has balanced; NULL without a constant null space */

    int64_t iterations;
    double load_size, relative_residual;
    mtn_solver_status outcome;
};

/* A solver that destroys the system with itself. */
mtn_solver *mtn_solver_owning(mtn_operator *system, const mtn_solver_desc *desc);

/* Exact arithmetic needs at most one iteration for each unknown; rounding delays that. */
static inline int64_t mtn_usual_iterations(const mtn_operator *system) {
    return 1000 + 10 * system->layout->total * system->components;
}

/* The marks of the isolated unknowns, or NULL if there is none on any rank. */
static inline const bool *mtn_solver_isolated(const mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    return solver->free_unknowns < system->layout->total * system->components ? solver->isolated
                                                                              : NULL;
}

const char *mtn_outcome_text(mtn_solver_status outcome);

/* Makes the weights and the preconditioner, unless they are those of the system as it is. */
bool mtn_solver_prepare(mtn_solver *solver);

/* choice.c. The first frees the algebraic levels. The second takes the preconditioner with which
 * every solve starts. Both are collective. */
void mtn_solver_drop_levels(mtn_solver *solver);
void mtn_solver_choose(mtn_solver *solver);

/* factors.c. Each says whether `direct` is ready and is to serve: because it was asked for or the
 * matrix is small; because a cycle of the algebraic levels shows a body that bends easily, which
 * overwrites the direction; or because this solve has stalled, with a residual that
 * is `excess` times its goal. All are collective, and may overwrite the image. */
bool mtn_solver_factors_at_once(mtn_solver *solver);
bool mtn_solver_factors_flexible_body(mtn_solver *solver);
bool mtn_solver_factors_take_over(mtn_solver *solver, double excess);

static inline bool mtn_solver_is_direct(const mtn_solver *solver) {
    return solver->preconditioner && solver->preconditioner == solver->direct;
}

/* Whether the geometric levels have had their chance in this solve. */
bool mtn_solver_loses_patience(const mtn_solver *solver);

/* After iterations that ended so, turns to the next preconditioner if that may do better, and says
 * whether it did. It overwrites the direction and the image. Collective. */
bool mtn_solver_falls_back(mtn_solver *solver, mtn_solver_status outcome);

/* Prints a residual's plain norm, if the settings ask for that. */
void mtn_solver_monitor(const mtn_solver *solver, double residual);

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
void mtn_solver_precondition(mtn_solver *solver, mtn_field *r, mtn_field *z);

/* Turns a preconditioner that proved indefinite to a safer form, and says whether it had one. Each
 * solve turns it back at its end, so that later ones have the bits that a restart would give. */
bool mtn_solver_set_safe(mtn_solver *solver, bool safe);

/* Improves x by conjugate gradients until the solver's residual, which on entry is the true one and
 * has the norms `start`, seems to be within `goal`. Returns MTN_SOLVE_UNFINISHED if it got there.
 */
mtn_solver_status mtn_conjugate_gradients(mtn_solver *solver, mtn_norms start, mtn_norms goal,
                                          double *x);

/* The same by GMRES. */
mtn_solver_status mtn_gmres(mtn_solver *solver, mtn_norms start, mtn_norms goal, double *x);

/* Whether the operator is clearly unsymmetric, from two products. It overwrites the image. */
bool mtn_solver_finds_asymmetry(mtn_solver *solver);

/* |A u| / |u| for a random u, or 1 if that is zero or not finite. It overwrites the direction and
 * the image. */
double mtn_solver_typical_gain(mtn_solver *solver);

/* For a constant null space. The first says whether the operator has one, and the second whether
 * the load, whose norm with b's is `size`, adds up to zero but for rounding. */
bool mtn_solver_annuls_constants(mtn_solver *solver);
bool mtn_solver_load_balances(const mtn_solver *solver, const double *load, double size);

/* Its rule, from the norms of a load's constant part and of the whole. It raises `largest`. */
bool mtn_load_balances(double constant_part, double size, double tolerance, double *largest);
void mtn_solver_remove_mean(const mtn_solver *solver, double *vector);

/* A power of two near 1 / size, or 1 if there is none. Multiplying by it rounds nothing. */
double mtn_unit_scale(double size);

#endif
