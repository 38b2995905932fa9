/* The operators of an eigenproblem and its preconditioner, on the unknowns that are free.
 *
 * Vectors are arrays by slot, with zeros where they are held. All calls are collective. */
#ifndef MTN_EIGEN_PENCIL_H
#define MTN_EIGEN_PENCIL_H

#include "krylov/solver.h"
#include <muntin/eigen.h>

typedef struct {
    mtn_context *ctx;
    mtn_operator *a, *b; /* `b` is NULL for the identity */
    mtn_sweeper sweeper;
    mtn_solver *solver;  /* for its preconditioner and its diagonal */
    mtn_matrix *shifted; /* NULL, or the matrix that the solver is made for */
    mtn_field *held, *x, *y;
    double *blocks[2]; /* for several vectors at once, where A is a matrix; or NULL */
    int64_t free_unknowns;
} mtn_pencil;

/* `model` has the sides for an operator that is no loop, and may be NULL. Returns mtn_ok. */
bool mtn_pencil_open(mtn_pencil *pencil, const mtn_eigen_desc *settings, mtn_field *model);
void mtn_pencil_close(const mtn_pencil *pencil);

void mtn_pencil_apply(const mtn_pencil *pencil, mtn_operator *op, const double *x, double *y);

/* Sets z to a multiple of T r, and returns r . T r. It turns to a safer preconditioner T if that is
 * not positive. */
double mtn_pencil_precondition(const mtn_pencil *pencil, const double *r, double *z);

/* block.c. The first makes room for the others, which do as those two for `count` vectors. */
void mtn_pencil_open_blocks(mtn_pencil *pencil);
void mtn_pencil_apply_all(const mtn_pencil *pencil, mtn_operator *op, int count, double *const *x,
                          double *const *y);
void mtn_pencil_precondition_all(const mtn_pencil *pencil, int count, double *const *r,
                                 double *const *z, double *products);

/* The solver leaves out the unknowns that are coupled to no other. */
static inline bool mtn_pencil_is_alone(const mtn_solver *solver, int64_t unknown) {
    return solver->isolated[unknown] && solver->diagonal[unknown] != 0;
}

/* Turns to a stronger preconditioner, if there is one, and says whether it did. */
bool mtn_pencil_strengthen(const mtn_pencil *pencil);

/* Has the factors take over, if the progress after so many products shows that they pay. The
 * residual is `excess` times its bound. */
void mtn_pencil_review(const mtn_pencil *pencil, int64_t products, double excess);

/* x . D x, where D is the size of A's diagonal. Rounding A changes x . A x by a part of that. */
double mtn_pencil_diagonal_energy(const mtn_pencil *pencil, const double *x);

/* A random vector that depends on the number alone, in which each unknown has a like energy. */
void mtn_pencil_random(const mtn_pencil *pencil, int64_t number, double *x);

#endif
