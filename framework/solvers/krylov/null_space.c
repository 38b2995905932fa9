/* Checks and removes the constant part of vectors, for operators that do not see it. */
#include "solver.h"
#include <math.h>

/* A sum that should be zero may keep this part of its terms, from their rounding. */
static const double CANCELLED = 1e-12;

/* A load is often a small difference of terms that the solver never sees, such as a net charge, so
 * it may keep more. One that dies away keeps the rounding that it had when it was largest. */
static const double OF_LARGEST_LOAD = 1e-10;

/* The tolerance says how many digits of a load are trusted. Its sum may lose two more, and so up to
 * half of all. */
static const double HALF_THE_DIGITS = 1e-8;

typedef struct {
    double *vector, mean;
    const bool *isolated; /* NULL if none is */
} shift;

static void add_up(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const shift *job = user;
    double terms[MTN_SPAN];
    for (int64_t i = 0; job->isolated && i < count; i++)
        terms[i] = job->isolated[first + i] ? 0 : job->vector[first + i];
    mtn_tally_add(tallies, count, job->isolated ? terms : job->vector + first);
}

static double mean_of(const mtn_solver *solver, const double *vector) {
    const shift job = {(double *)vector, 0, mtn_solver_isolated(solver)};
    double sum;
    mtn_sweep(&solver->sweeper, add_up, &job, MTN_SUM, 1, &sum);
    return sum / (double)mtn_max(solver->free_unknowns, 1);
}

static void subtract_mean(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const shift job = *(const shift *)user;
    for (int64_t i = first; i < first + count; i++)
        if (!job.isolated || !job.isolated[i])
            job.vector[i] -= job.mean;
}

void mtn_solver_remove_mean(const mtn_solver *solver, double *vector) {
    const shift job = {vector, mean_of(solver, vector), mtn_solver_isolated(solver)};
    mtn_sweep(&solver->sweeper, subtract_mean, &job, MTN_SUM, 0, NULL);
}

bool mtn_load_balances(double constant_part, double size, double tolerance, double *largest) {
    const bool balances = constant_part <= fmax(OF_LARGEST_LOAD * fmax(size, *largest),
                                                fmin(100 * tolerance, HALF_THE_DIGITS) * size);
    if (balances && isfinite(size))
        *largest = fmax(*largest, size);
    return balances;
}

bool mtn_solver_load_balances(const mtn_solver *solver, const double *load, double size) {
    const double unknowns = (double)solver->free_unknowns;
    return mtn_load_balances(fabs(mean_of(solver, load)) * sqrt(unknowns), size,
                             solver->settings.tolerance, &solver->largest_load->value);
}

static void set_constant(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_solver *solver = user;
    double *direction = solver->direction->data;
    for (int64_t i = first; i < first + count; i++)
        direction[i] = solver->isolated[i] ? 0 : solver->system->magnification;
}

static void tally_row_sums(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const mtn_solver *solver = user;
    const double *image = solver->image->data;
    double parts[MTN_SPAN];
    for (int64_t i = first; i < first + count; i++)
        parts[i - first] = solver->isolated[i] ? 0 : fabs(image[i]) / solver->diagonal[i];
    mtn_tally_add(tallies, count, parts);
}

bool mtn_solver_annuls_constants(mtn_solver *solver) {
    double largest;
    mtn_sweep(&solver->sweeper, set_constant, solver, MTN_SUM, 0, NULL);
    solver->system->apply(solver->system, solver->direction, solver->image, NULL);
    mtn_sweep(&solver->sweeper, tally_row_sums, solver, MTN_MAX, 1, &largest);
    return largest <= CANCELLED * solver->system->magnification;
}
