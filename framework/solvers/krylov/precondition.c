/* Weighs an operator's rows by its diagonal, and makes and applies a solver's preconditioner. */
#include "matrix/matrix.h"
#include "solver.h"
#include <math.h>
#include <string.h>

/* A diagonal entry that is this small a part of its row says nothing of the row's scale. */
static const double WEAK = 1e-8;

enum { NEGATED, LARGEST, UNFIT };

/* On entry the weights are the rows' largest magnitudes, or zeros. */
static void tally_diagonal(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    double negated[MTN_SPAN], free_terms[MTN_SPAN], unfit = 0;
    for (int64_t i = 0; i < count; i++) {
        const double diagonal = solver->diagonal[first + i];
        const bool divides = solver->settings.unsymmetric ? diagonal != 0 : diagonal > 0;
        const bool isolated = solver->isolated[first + i] &= divides && isfinite(diagonal);
        negated[i] = -diagonal;
        free_terms[i] = isolated ? -INFINITY : diagonal;
        unfit += !isolated && diagonal <= WEAK * solver->weights[first + i];
    }
    mtn_tally_add(&tallies[NEGATED], count, negated);
    mtn_tally_add(&tallies[LARGEST], count, free_terms);
    mtn_tally_add(&tallies[UNFIT], 1, &unfit);
}

typedef struct {
    const mtn_solver *solver;
    double fallback; /* for a row of which nothing is known */
} stand_in;

/* Replaces each free diagonal entry by its row's size, with the same sign, and finds the largest.
 */
static void size_rows(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const stand_in *job = user;
    const mtn_solver *solver = job->solver;
    double sizes[MTN_SPAN] = {0}, *diagonal = solver->diagonal + first;
    for (int64_t i = 0; i < count; i++) {
        if (solver->isolated[first + i])
            continue;
        sizes[i] = fmax(fabs(diagonal[i]), solver->weights[first + i]);
        sizes[i] = sizes[i] > 0 ? sizes[i] : job->fallback;
        diagonal[i] = diagonal[i] < 0 ? -sizes[i] : sizes[i];
    }
    mtn_tally_add(tallies, count, sizes);
}

/* Returns the largest size. */
static double stand_in_for_diagonal(mtn_solver *solver, double fallback) {
    double largest;
    mtn_sweep(&solver->sweeper, size_rows, &(stand_in){solver, fallback}, MTN_MAX, 1, &largest);
    return largest;
}

static void set_weights(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_solver *solver = user;
    for (int64_t i = first; i < first + count; i++) {
        const bool usable =
            !solver->isolated[i] && (solver->settings.unsymmetric || solver->diagonal[i] > 0);
        solver->weights[i] = usable ? solver->weight_scale / solver->diagonal[i] : 0;
    }
}

/* Points that the sides hold are isolated, with a diagonal of 1. Holding a field of ones at zero
 * shows where they are. */
static void mark_held_points(const mtn_solver *solver, int64_t values) {
    double *marks = solver->image->data;
    for (int64_t i = 0; i < values; i++)
        marks[i] = 1;
    solver->system->layout->type->hold_sides(solver->image);
    for (int64_t i = 0; i < values; i++)
        if ((solver->isolated[i] = marks[i] == 0))
            solver->diagonal[i] = 1;
}

static void describe(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const int64_t values = system->layout->slots * system->components;
    if (!system->matrix)
        memset(solver->weights, 0, (size_t)values * sizeof(double));
    if (system->describe)
        system->describe(solver);
    else
        memset(solver->diagonal, 0, (size_t)values * sizeof(double));
    if (!system->matrix && system->layout->type->hold_sides)
        mark_held_points(solver, values);
    if (!system->describe)
        stand_in_for_diagonal(solver, mtn_solver_typical_gain(solver));
}

bool mtn_solver_prepare(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const mtn_solver_desc *settings = &solver->settings;
    if (!mtn_ok(solver->ctx) || (system->matrix && system->matrix->changes == solver->changes))
        return mtn_ok(solver->ctx);
    solver->changes = system->matrix ? system->matrix->changes : -1;
    if (solver->owns_preconditioner) {
        mtn_operator_destroy(solver->preconditioner);
        solver->preconditioner = NULL;
    }
    describe(solver);
    double extremes[3];
    mtn_sweep(&solver->sweeper, tally_diagonal, solver, MTN_MAX, 3, extremes);
    const bool by_rows = settings->unsymmetric && extremes[UNFIT] > 0;
    const double least = -extremes[NEGATED];
    const double largest = by_rows ? stand_in_for_diagonal(solver, mtn_solver_typical_gain(solver))
                                   : extremes[LARGEST];
    solver->fault = least > 0 || settings->unsymmetric ? MTN_SOLVE_UNFINISHED
                    : largest < 0                      ? MTN_SOLVE_NEGATIVE
                                                       : MTN_SOLVE_BAD_DIAGONAL;
    solver->weight_scale = 1 / mtn_unit_scale(sqrt(fmax(largest, 0)));
    mtn_sweep(&solver->sweeper, set_weights, solver, MTN_SUM, 0, NULL);
    if (least > 0 && settings->constant_null_space && !mtn_solver_annuls_constants(solver))
        solver->fault = MTN_SOLVE_NO_NULL_SPACE;
    if (solver->owns_preconditioner && solver->fault == MTN_SOLVE_UNFINISHED && !by_rows &&
        isfinite(largest) && system->multigrid && settings->preconditioner == MTN_MULTIGRID)
        solver->preconditioner = system->multigrid(solver);
    return mtn_ok(solver->ctx);
}

typedef struct {
    const mtn_solver *solver;
    const double *r;
    double *z;
} weighing;

static void weigh(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->z[i] = job->solver->weights[i] * job->r[i];
}

static void scale_free(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const weighing *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->z[i] = job->solver->isolated[i] ? 0 : job->solver->weight_scale * job->z[i];
}

void mtn_solver_precondition(mtn_solver *solver, mtn_field *r, mtn_field *z) {
    mtn_operator *preconditioner = solver->preconditioner;
    if (preconditioner)
        preconditioner->apply(preconditioner, r, z, NULL);
    if (!preconditioner || !solver->owns_preconditioner)
        mtn_sweep(&solver->sweeper, preconditioner ? scale_free : weigh,
                  &(weighing){solver, r->data, z->data}, MTN_SUM, 0, NULL);
    mtn_field_changed(z);
}

bool mtn_solver_make_safer(mtn_solver *solver) {
    mtn_operator *preconditioner = solver->preconditioner;
    return preconditioner && preconditioner->make_safer &&
           preconditioner->make_safer(preconditioner);
}
