/* Weighs an operator's rows by its diagonal, and applies a solver's preconditioner. */
#include "matrix/matrix.h"
#include "solver.h"
#include <math.h>
#include <muntin/algebra.h>
#include <string.h>

/* A diagonal entry that is this small a part of its row says nothing of the row's scale. */
static const double WEAK = 1e-8;

enum { NEGATED, LARGEST, UNFIT, ANY_ISOLATED, EXTREMES };

/* On entry the weights are the rows' largest magnitudes, or zeros. A loop's empty row, as of a
 * masked cell, stays isolated. */
static void tally_diagonal(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    double negated[MTN_SPAN], free_terms[MTN_SPAN], unfit = 0, any_isolated = 0;
    for (int64_t i = 0; i < count; i++) {
        const double diagonal = solver->diagonal[first + i];
        bool *isolated = &solver->isolated[first + i];
        if (*isolated) {
            *isolated = isfinite(diagonal) &&
                        (diagonal == 0 ? !solver->system->matrix
                                       : diagonal > 0 || solver->settings.unsymmetric);
            any_isolated = 1;
        }
        negated[i] = *isolated ? -INFINITY : -diagonal;
        free_terms[i] = *isolated ? -INFINITY : diagonal;
        if (solver->settings.unsymmetric)
            unfit += !*isolated && diagonal <= WEAK * solver->weights[first + i];
    }
    mtn_tally_add(&tallies[NEGATED], count, negated);
    mtn_tally_add(&tallies[LARGEST], count, free_terms);
    mtn_tally_add(&tallies[UNFIT], 1, &unfit);
    mtn_tally_add(&tallies[ANY_ISOLATED], 1, &any_isolated);
}

static void count_free(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    int64_t found = 0;
    for (int64_t i = first; i < first + count; i++)
        found += !solver->isolated[i];
    mtn_tally_add(tallies, 1, &(double){(double)found});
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

MTN_KERNEL static void set_weights(int64_t first, int64_t count, mtn_tally *tallies,
                                   const void *user) {
    (void)tallies;
    const mtn_solver *solver = user;
    const double *diagonal = solver->diagonal, scale = solver->weight_scale;
    const uint8_t *isolated = (const uint8_t *)solver->isolated, any = solver->settings.unsymmetric;
    double *weights = solver->weights;
#pragma omp simd
    for (int64_t i = first; i < first + count; i++) {
        const double usable = (isolated[i] == 0) & (any | (diagonal[i] > 0));
        weights[i] = usable * scale / (diagonal[i] * usable + (1 - usable));
    }
}

/* Its tally says whether the system has isolated unknowns of its own. */
static void isolate_held(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    const double *marks = solver->image->data;
    bool masked = false;
    for (int64_t i = first; i < first + count; i++) {
        if (marks[i] != 0) {
            masked |= solver->isolated[i];
            continue;
        }
        solver->isolated[i] = true;
        solver->diagonal[i] = 1;
    }
    mtn_tally_add(tallies, 1, &(double){masked});
}

/* Points that the sides hold are isolated, with a diagonal of 1. They are the zeros of a field that
 * is filled with ones. */
static void mark_held_points(mtn_solver *solver) {
    double masked;
    mtn_field_fill(solver->image, 1);
    mtn_sweep(&solver->sweeper, isolate_held, solver, MTN_MAX, 1, &masked);
    solver->masked = masked > 0;
}

static void describe(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const int64_t values = system->layout->slots * system->components;
    if (!system->matrix && !system->changed) {
        memset(solver->weights, 0, (size_t)values * sizeof(double));
        memset(solver->isolated, 0, (size_t)values * sizeof(bool));
    }
    if (system->describe)
        system->describe(solver);
    else
        memset(solver->diagonal, 0, (size_t)values * sizeof(double));
    if (!system->matrix && system->layout->type->hold_sides && mtn_ok(solver->ctx))
        mark_held_points(solver);
    if (!system->describe)
        stand_in_for_diagonal(solver, mtn_solver_typical_gain(solver));
}

static void study(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    const mtn_solver_desc *settings = &solver->settings;
    solver->changes = system->matrix ? system->matrix->changes : -1;
    mtn_solver_drop_levels(solver);
    describe(solver);
    double extremes[EXTREMES], unknowns = (double)system->layout->total * system->components;
    mtn_sweep(&solver->sweeper, tally_diagonal, solver, MTN_MAX, EXTREMES, extremes);
    if (extremes[ANY_ISOLATED] > 0)
        mtn_sweep(&solver->sweeper, count_free, solver, MTN_SUM, 1, &unknowns);
    if (!mtn_ok(solver->ctx))
        return;
    solver->free_unknowns = (int64_t)unknowns;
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
    solver->multigrid_fits = solver->fault == MTN_SOLVE_UNFINISHED && !by_rows &&
                             isfinite(largest) && settings->preconditioner != MTN_JACOBI &&
                             (system->matrix || system->assemble);
}

bool mtn_solver_prepare(mtn_solver *solver) {
    const mtn_operator *system = solver->system;
    if (!mtn_ok(solver->ctx))
        return false;
    if (system->matrix ? system->matrix->changes != solver->changes
                       : !system->changed || system->changed(solver))
        study(solver);
    mtn_solver_choose(solver);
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

bool mtn_solver_set_safe(mtn_solver *solver, bool safe) {
    /* A solve may have left the levels for another preconditioner after it made them safe. */
    mtn_operator *op =
        !safe && solver->owns_preconditioner ? solver->algebraic : solver->preconditioner;
    return op && op->set_safe && op->set_safe(op, safe);
}
