/* Decides where a solver's matrix is factored, and makes the factors its preconditioner.
 *
 * Each rule reads only the matrix and the solve in hand. What is kept from earlier solves saves
 * work and decides nothing, so a restart gives the same bits. */
#include "amg/multigrid.h"
#include "direct/direct.h"
#include "matrix/matrix.h"
#include "solver.h"
#include <math.h>

/* A system of at most this many unknowns is factored at once. */
enum { SMALL = 2000 };

/* No larger matrix or factors are taken unasked. The second come to about 1.6 GB. */
static const double MOST_MATRIX_ENTRIES = 3e7, MOST_FACTOR_ENTRIES = 1e8;

/* An iteration with multigrid takes as long as this many of SuperLU's operations for each entry. */
static const double ITERATION_COST = 15;

/* Progress is measured at the first review, and judged from twice that on. It is a stall if it
 * leaves more than LONG_WAY iterations to go; a forecast counts for at most FORESIGHT times those
 * that are done. */
enum { FIRST_REVIEW = 15, LONG_WAY = 60, FORESIGHT = 16 };

/* A body bends easily if a load of the matrix's diagonal moves it this far. A compact one of a
 * million unknowns moves about 1e4. Its solves are expected to take so many iterations. */
static const double FLEXIBLE = 1e7, FLEXIBLE_ITERATIONS = 500;

typedef struct {
    mtn_operator base;
    mtn_matrix *matrix;
    double scale, *weights; /* the solver's, by node */
    double entries;         /* of the matrix */
    mtn_direct *direct;     /* NULL until the matrix is ordered */
    mtn_factor_size size;
    bool tried, factored;
} factors;

static void substitute(mtn_operator *op, mtn_field *r, mtn_field *z, mtn_tally *dot) {
    (void)dot;
    const factors *self = (factors *)op;
    const mtn_field *load = mtn_matrix_twin(self->matrix, MTN_TWIN_X, r, true);
    const mtn_field *solution = mtn_matrix_twin(self->matrix, MTN_TWIN_Y, z, false);
    if (!mtn_ok(op->ctx))
        return;
    mtn_direct_solve(self->direct, self->weights, self->scale, load->data, solution->data);
    mtn_matrix_put_back(self->matrix, solution, z);
}

static void release(mtn_operator *op) {
    mtn_direct_destroy(((factors *)op)->direct);
    mtn_free(op->ctx, ((factors *)op)->weights);
}

/* NULL if the solver has no matrix that it may factor. */
static factors *open_factors(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    mtn_matrix *matrix = system->matrix ? system->matrix : solver->assembled;
    const mtn_preconditioner asked = solver->settings.preconditioner;
    if (!matrix || !solver->owns_preconditioner || solver->fault != MTN_SOLVE_UNFINISHED ||
        solver->free_unknowns == 0 || (asked != MTN_MULTIGRID && asked != MTN_DIRECT) ||
        !mtn_ok(solver->ctx))
        return NULL;
    if (!solver->direct) {
        factors made = {
            .base = {system->layout, system->components, substitute, .release = release},
            .matrix = matrix,
            .scale = solver->weight_scale,
            .entries = mtn_stored_entries(solver->ctx, &matrix->rows)};
        solver->direct = mtn_operator_adopt(&made.base, sizeof made);
    }
    return (factors *)solver->direct;
}

static void analyse(factors *self) {
    const mtn_matrix *matrix = self->matrix;
    if (!self->direct)
        self->direct =
            mtn_direct_analyse(matrix->ctx, &matrix->rows, matrix->nodes->ids, &self->size);
}

static bool factor(factors *self, mtn_solver *solver) {
    if (self->tried)
        return self->factored;
    const size_t size = solver->system->components * sizeof(double);
    self->tried = true;
    /* Factors would hide this mistake until the system grows too large for them. */
    if (!solver->settings.unsymmetric && mtn_solver_finds_asymmetry(solver))
        return false;
    self->weights = mtn_alloc(solver->ctx, self->matrix->nodes->owned, size);
    if (mtn_ok(solver->ctx))
        mtn_matrix_gather(self->matrix, size, solver->weights, self->weights);
    return self->factored = mtn_direct_factor(
               self->direct, solver->settings.unsymmetric           ? MTN_GENERAL
                             : solver->settings.constant_null_space ? MTN_SEMIDEFINITE
                                                                    : MTN_DEFINITE);
}

/* Whether there are factors that fit, and cost less than so many iterations. */
static bool factors_pay(factors *self, mtn_solver *solver, double iterations) {
    if (!self || self->entries > MOST_MATRIX_ENTRIES)
        return false;
    analyse(self);
    return self->size.entries <= MOST_FACTOR_ENTRIES &&
           self->size.operations <= iterations * ITERATION_COST * self->entries &&
           factor(self, solver);
}

static bool factor_as_asked(factors *self, mtn_solver *solver) {
    if (self->entries <= MTN_MOST_MATRIX_ENTRIES)
        analyse(self);
    if (self->entries > MTN_MOST_MATRIX_ENTRIES || self->size.entries > MTN_MOST_FACTOR_ENTRIES)
        mtn_fail(solver->ctx, MTN_FAILED,
                 "%s: a direct solve takes at most %d entries in the matrix and %d in its factors, "
                 "and this system has more; leave MTN_DIRECT out",
                 solver->settings.name, MTN_MOST_MATRIX_ENTRIES, MTN_MOST_FACTOR_ENTRIES);
    return factor(self, solver);
}

bool mtn_solver_factors_at_once(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const bool asked = solver->settings.preconditioner == MTN_DIRECT;
    if (!asked && (!system->matrix || system->layout->total * system->components > SMALL))
        return false;
    factors *self = open_factors(solver);
    return self && (asked ? factor_as_asked(self, solver) : factors_pay(self, solver, INFINITY));
}

typedef struct {
    const double *weights;
    double *load;
} trial_load;

static void load_diagonal(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const trial_load *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->load[i] = job->weights[i] > 0 ? 1 / job->weights[i] : 0;
}

static void tally_motion(int64_t first, int64_t count, mtn_tally *tallies, const void *motion) {
    mtn_tally_add(tallies, count, (const double *)motion + first);
}

bool mtn_solver_factors_flexible_body(mtn_solver *solver) {
    factors *self = solver->settings.coordinates && solver->algebraic ? open_factors(solver) : NULL;
    if (!self || self->entries > MOST_MATRIX_ENTRIES)
        return false;
    const mtn_level *finest = mtn_multigrid_levels(solver->algebraic);
    const int64_t count = finest->nodes->owned * finest->sweeper.components;
    MTN_SCRATCH double *vector = mtn_alloc(solver->ctx, count, sizeof *vector);
    if (!vector)
        return false;
    mtn_sweep(&finest->sweeper, load_diagonal, &(trial_load){finest->weights, vector}, MTN_SUM, 0,
              NULL);
    mtn_multigrid_unsmoothed(finest, vector);
    double motion = 0;
    mtn_sweep(&finest->sweeper, tally_motion, vector, MTN_MAX, 1, &motion);
    return isgreater(motion, FLEXIBLE) && factors_pay(self, solver, FLEXIBLE_ITERATIONS);
}

bool mtn_solver_factors_take_over(mtn_solver *solver, double excess) {
    const int64_t done = solver->iterations, before = solver->review.iteration;
    if (mtn_solver_is_direct(solver) ||
        (solver->preconditioner && solver->preconditioner == solver->geometric) ||
        (done > 0 && done < mtn_max(FIRST_REVIEW, 2 * before)))
        return false;
    const double earlier = solver->review.excess;
    solver->review.iteration = done;
    solver->review.excess = excess;
    if (earlier == 0 || done < 2 * (int64_t)FIRST_REVIEW || !isgreater(excess, 1) || isinf(excess))
        return false;
    /* Whole powers of two, so that no decision hangs on how a library rounds a logarithm. */
    const double gained = earlier > excess ? logb(earlier / excess) : 0;
    const double to_go = gained > 0 ? logb(excess) / gained * (double)(done - before) : INFINITY;
    return solver->review.stalled =
               to_go > LONG_WAY &&
               factors_pay(open_factors(solver), solver, fmin(to_go, FORESIGHT * (double)done));
}
