/* Solves the linear system of a Newton step, with an earlier step's preconditioner while it serves.
 *
 * A solve's first step takes over a solver only if its matrix has the very same values, so the bits
 * do not depend on earlier solves. */
#include "newton.h"

#include <math.h>
#include <string.h>

/* Differences leave about this much asymmetry, which conjugate gradients put up with. */
static const double ASYMMETRY = 1e-5;

/* A solver weighs rows in its own way. If it leaves this many times the part asked for, by Newton's
 * weights, it goes on. */
static const double SLACK = 10;
enum { MOST_ATTEMPTS = 3 };

/* A new preconditioner costs about as much as this many iterations. */
enum { SET_UP_ITERATIONS = 10 };

void mtn_newton_drop_solver(mtn_newton *newton) {
    mtn_solver_destroy(newton->kept.solver);
    mtn_matrix_destroy(newton->kept.matrix);
    memset(&newton->kept, 0, sizeof newton->kept);
}

/* How much x . J y and y . J x differ for random x and y, over the size of their terms. */
static double asymmetry(mtn_newton *newton) {
    double products[2], size = 0;
    for (int k = 0; k < 2; k++) {
        mtn_newton_noise(newton, (mtn_noise){1 + k, -1, -1, 0, INT64_MAX}, newton->change);
        newton->jacobian->apply(newton->jacobian, newton->change, newton->trial, NULL);
        mtn_newton_noise(newton, (mtn_noise){2 - k, -1, -1, 0, INT64_MAX}, newton->load);
        mtn_field_multiply(newton->load, newton->load, newton->trial);
        products[k] = mtn_field_sum(newton->load);
        size += mtn_field_norm(newton->load, MTN_NORM_2);
    }
    return size == 0 ? 0 : fabs(products[0] - products[1]) / size;
}

static size_t value_bytes(const mtn_rows *rows) {
    return (size_t)rows->offsets[rows->count] * rows->height * rows->width * sizeof(double);
}

static bool is_unchanged(const mtn_matrix *matrix, const mtn_matrix *copy) {
    if (!matrix || !copy || matrix->generation != copy->generation)
        return false;
    const mtn_rows *a = &matrix->rows, *b = &copy->rows;
    return mtn_all_min(matrix->ctx, value_bytes(a) == value_bytes(b) &&
                                        memcmp(a->values, b->values, value_bytes(a)) == 0);
}

/* Improves the change, and returns the part of the residual that the linear model says is left. */
static double improve(mtn_newton *newton, mtn_solver *solver, double forcing) {
    const double whole = mtn_newton_merit(newton, newton->load);
    double left = NAN, tolerance = forcing;
    for (int attempt = 0; solver && attempt < MOST_ATTEMPTS && mtn_ok(newton->ctx); attempt++) {
        mtn_solver_set_tolerance(solver, tolerance);
        mtn_solver_solve(solver, newton->load, newton->change);
        newton->memory[MTN_ITERATIONS_TAKEN] += (double)solver->iterations;
        mtn_newton_zero_fixed(newton, newton->change);
        solver->system->apply(solver->system, newton->change, newton->trial, NULL);
        mtn_field_axpby(newton->trial, 1, newton->load, -1);
        left = mtn_newton_merit(newton, newton->trial) / whole;
        if (solver->outcome != MTN_SOLVE_CONVERGED || !(left > SLACK * forcing))
            break;
        tolerance = fmax(fmin(tolerance, solver->relative_residual) * forcing / left, 1e-15);
    }
    return left;
}

static mtn_solver_desc settings_for(const mtn_newton *newton, bool unsymmetric) {
    return (mtn_solver_desc)MTN_SOLVER(.unsymmetric = unsymmetric, .name = newton->settings.name,
                                       .coordinates = newton->settings.coordinates);
}

/* Whole powers of two, so that no decision hangs on how a library rounds a logarithm. */
static double bits_in(double part) {
    return fmin(fmax(-logb(fmax(part, 1e-16)), 1), 53);
}

/* Geometric levels and the diagonal are made sooner than a solver could study the new system. */
static bool is_worth_keeping(const mtn_newton *newton) {
    const mtn_solver *kept = newton->kept.solver;
    return kept && newton->kept.of_this_solve && newton->kept.sign == newton->sign &&
           kept->preconditioner && kept->preconditioner != kept->geometric;
}

static double with_old_preconditioner(mtn_newton *newton, bool unsymmetric, double forcing) {
    mtn_solver_desc settings = settings_for(newton, unsymmetric);
    settings.max_iterations =
        SET_UP_ITERATIONS + (int64_t)(newton->kept.iterations_a_bit * bits_in(forcing));
    mtn_operator *preconditioner = mtn_solver_preconditioner(newton->kept.solver);
    mtn_solver *solver = mtn_operator_solver(newton->jacobian, preconditioner, &settings);
    const double left = improve(newton, solver, forcing);
    mtn_solver_destroy(solver);
    mtn_operator_destroy(preconditioner);
    return left;
}

/* The new solver gets a copy of a matrix, and takes over any other Jacobian. */
static void make_solver(mtn_newton *newton, bool unsymmetric) {
    const mtn_solver_desc settings = settings_for(newton, unsymmetric);
    mtn_operator *system = newton->jacobian, *given = newton->settings.preconditioner;
    given = given ? given : newton->scaling;
    if (newton->kept.solver && newton->kept.solver->system == system)
        newton->kept.solver->owns_system = false;
    mtn_newton_drop_solver(newton);
    if (system->matrix && !given)
        system = mtn_matrix_operator(newton->kept.matrix = mtn_matrix_copy(system->matrix));
    if ((newton->kept.solver = mtn_operator_solver(system, given, &settings)))
        newton->kept.solver->owns_system = true;
}

static double with_own_preconditioner(mtn_newton *newton, bool unsymmetric, double forcing) {
    const mtn_solver *solver = newton->kept.solver;
    if (!solver || solver->settings.unsymmetric != unsymmetric ||
        !is_unchanged(newton->jacobian->matrix, newton->kept.matrix))
        make_solver(newton, unsymmetric);
    const double before = newton->memory[MTN_ITERATIONS_TAKEN];
    mtn_field_fill(newton->change, 0);
    const double left = improve(newton, newton->kept.solver, forcing);
    newton->kept.of_this_solve = !newton->settings.preconditioner && !newton->matrix_free;
    newton->kept.sign = newton->sign;
    newton->kept.iterations_a_bit = (newton->memory[MTN_ITERATIONS_TAKEN] - before) / bits_in(left);
    const bool plain = newton->matrix_free && !newton->settings.preconditioner;
    newton->method = plain ? "none" : mtn_solver_method(newton->kept.solver);
    return left;
}

static bool is_limited_by_rounding(mtn_solver_status outcome) {
    return outcome >= MTN_SOLVE_CONVERGED && outcome <= MTN_SOLVE_ILL_CONDITIONED;
}

double mtn_newton_solve_linear(mtn_newton *newton, double forcing) {
    const double skew = asymmetry(newton);
    if (!isfinite(skew))
        return INFINITY;
    const bool unsymmetric = newton->indefinite || skew > ASYMMETRY;
    mtn_field_axpby(newton->load, -newton->sign, newton->residual, 0);
    mtn_field_fill(newton->change, 0);
    double left = NAN;
    if (is_worth_keeping(newton) && !is_unchanged(newton->jacobian->matrix, newton->kept.matrix))
        left = with_old_preconditioner(newton, unsymmetric, forcing);
    if (left <= SLACK * forcing)
        return left;
    left = with_own_preconditioner(newton, unsymmetric, forcing);
    if (!unsymmetric && !(left <= SLACK * forcing) && mtn_ok(newton->ctx) &&
        !(left < 0.5 && is_limited_by_rounding(newton->kept.solver->outcome))) {
        newton->indefinite = true;
        left = with_own_preconditioner(newton, true, forcing);
    }
    snprintf(newton->clause.text, sizeof newton->clause.text, "%s",
             mtn_solver_outcome(newton->kept.solver));
    return isfinite(left) ? left : 1;
}
