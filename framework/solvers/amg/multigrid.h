/* Algebraic multigrid by smoothed aggregation (Vaněk, Mandel and Brezina, 1996).
 *
 * A node is a row of blocks. A coarse node stands for an aggregate of finer ones, and has the id
 * and the position of its root. Its unknowns are a constant for each component of the finest
 * level, followed, where there are positions, by the rotations about its own. */
#ifndef MTN_AMG_MULTIGRID_H
#define MTN_AMG_MULTIGRID_H

#include "direct/direct.h"
#include "hash.h"
#include "krylov/solver.h"
#include "row_block.h"

/* The factors of the coarsest matrix, which one rank holds. */
typedef struct {
    int64_t size;
    int64_t *places; /* of each unknown, so that they go in ascending id */
    double *factors; /* L and U by columns, with the inverses of the pivots, or zeros */
    double *work;
} mtn_factors;

typedef struct mtn_level mtn_level;
struct mtn_level {
    mtn_context *ctx;
    mtn_layout *nodes;
    mtn_sweeper sweeper;
    int constants, depth;
    double (*positions)[3]; /* by slot of the matrix's columns, or NULL */
    mtn_row_block matrix, prolongator, restrictor;
    double *weights; /* 1 / diagonal, or 0 for an unknown that stays zero */
    double radius;   /* the largest eigenvalue of weights * matrix, from below */
    double *load, *solution, *work[2];
    bool wide;          /* those have room for a block of vectors */
    bool visited_twice; /* from the finer level, as in a W-cycle */
    bool spared;        /* the second visit, for the rest of a solve */
    mtn_level *coarser; /* NULL on the coarsest, which has factors */
    mtn_factors factors;
    mtn_direct *direct; /* NULL, or sparse factors in their place */
};

/* The levels of the matrix of a solver's system, whose diagonal is positive, as an operator that
 * gives weight_scale times the inverse. Collective. */
mtn_operator *mtn_multigrid_create(const mtn_solver *solver, mtn_matrix *matrix);

/* The finest level of such an operator. */
const mtn_level *mtn_multigrid_levels(const mtn_operator *op);

/* One cycle from zero for the load scale * r. Only owned values are read and set. Collective. A
 * `block` of vectors is as block_product.h has them, and needs the levels to be wide. */
void mtn_level_cycle(const mtn_level *level, bool block, double scale, const double *r, double *z);

/* Replaces a load by the correction that the coarser levels alone make for it. */
void mtn_multigrid_unsmoothed(const mtn_level *level, double *vector);

/* The operator for a block of vectors, if its matrix's layout lists its ids. Collective. */
void mtn_multigrid_cycle_block(mtn_operator *op, const double *r, double *z);

/* Makes the cycle a V-cycle, which stays definite where rounding can spoil a second visit. Without
 * `once` it undoes that. Says whether the cycle changed. */
bool mtn_multigrid_visit_once(mtn_level *level, bool once);

/* The steps of the set-up, all collective. */
double mtn_level_radius(const mtn_level *level);

/* Makes the coarser level's nodes and positions, and returns the address there of each slot's
 * aggregate, or MTN_NOWHERE. */
int64_t *mtn_level_aggregate(const mtn_level *level, mtn_level *coarser);

/* The smoothed prolongator, whose columns join `columns`. */
mtn_row_builder mtn_level_prolongator(const mtn_level *level, const int64_t *aggregates,
                                      mtn_columns *columns);

/* A level of at most this many unknowns is on rank 0, and is factored. */
enum { MTN_MOST_COARSEST = 500 };
void mtn_level_factor(mtn_level *level, bool singular);

/* Factors a larger level of a definite matrix if that takes at most so many operations, and says
 * whether it did. Collective. */
bool mtn_level_factor_sparse(mtn_level *level, double operations);
void mtn_level_solve(const mtn_level *level, const double *load, double *solution);

#endif
