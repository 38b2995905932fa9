/* Chooses among a solver's own preconditioners: levels, factors, or the diagonal.
 *
 * Every solve starts with the first that fits and may move down the list, so its bits do not depend
 * on earlier solves. */
#include "amg/multigrid.h"
#include "matrix/matrix.h"
#include <math.h>

/* Geometric levels that suit an operator need far fewer iterations than this. */
enum { GEOMETRIC_ITERATIONS = 50 };

/* If no row's other entries add up to more than this part of its diagonal, Jacobi's method has
 * ended before algebraic levels would be made. */
static const double DOMINATED = 0.9;

/* What a matrix and its levels take while they are made. */
static const double BYTES_AN_ENTRY = 64, BYTES_AN_UNKNOWN = 100;

void mtn_solver_drop_levels(mtn_solver *solver) {
    mtn_operator_destroy(solver->direct);
    mtn_operator_destroy(solver->algebraic);
    mtn_matrix_destroy(solver->assembled);
    solver->algebraic = solver->direct = NULL;
    solver->assembled = NULL;
    solver->algebraic_tried = solver->assembly_tried = solver->flexible = false;
}

static bool has_room(const mtn_solver *solver) {
    mtn_context *ctx = solver->ctx;
    const int64_t unknowns = solver->system->layout->owned * solver->system->components;
    const double bytes = mtn_node_sum(ctx, BYTES_AN_ENTRY * (double)solver->entries +
                                               BYTES_AN_UNKNOWN * (double)unknowns);
    if (mtn_all_max(ctx, bytes > mtn_node_memory_left(ctx)) == 0)
        return true;
    mtn_warn(ctx,
             "%s: algebraic multigrid does not fit in memory, so Jacobi's slower preconditioner "
             "takes its place; use more nodes",
             solver->settings.name);
    return false;
}

static bool diagonal_dominates(const mtn_matrix *matrix) {
    const mtn_rows *rows = &matrix->rows;
    bool dominates = true;
    for (int64_t at = 0; dominates && at < rows->count * rows->height; at++) {
        const int64_t row = at / rows->height;
        const int i = (int)(at % rows->height);
        double excess = 0;
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int j = 0; j < rows->width; j++)
                excess += fabs(mtn_block_line(rows, entry, i)[j]) *
                          (rows->columns[entry] == row && j == i ? -DOMINATED : 1);
        dominates = excess <= 0;
    }
    return mtn_all_min(matrix->ctx, dominates);
}

/* The system's matrix, or NULL where the diagonal has to serve, or serves better. */
static mtn_matrix *matrix_of(mtn_solver *solver) {
    mtn_operator *system = solver->system;
    if (system->matrix || solver->assembly_tried)
        return system->matrix ? system->matrix : solver->assembled;
    solver->assembly_tried = true;
    const bool asked = solver->settings.preconditioner == MTN_DIRECT;
    if (!asked && !has_room(solver))
        return NULL;
    mtn_matrix *matrix = system->assemble(system, solver->direction, solver->image,
                                          solver->isolated, pow(solver->weight_scale, 2));
    if (!matrix || (!asked && diagonal_dominates(matrix))) {
        mtn_matrix_destroy(matrix);
        return NULL;
    }
    return solver->assembled = matrix;
}

/* The algebraic levels, the factors if the levels show that those serve better, or NULL. */
static mtn_operator *algebraic_levels(mtn_solver *solver) {
    if (!solver->algebraic_tried) {
        mtn_matrix *matrix = matrix_of(solver);
        solver->algebraic_tried = true;
        solver->algebraic = matrix ? mtn_multigrid_create(solver, matrix) : NULL;
        solver->flexible = mtn_solver_factors_flexible_body(solver);
    }
    return solver->flexible ? solver->direct : solver->algebraic;
}

void mtn_solver_choose(mtn_solver *solver) {
    if (!solver->owns_preconditioner)
        return;
    if (solver->settings.preconditioner == MTN_DIRECT && mtn_ok(solver->ctx))
        matrix_of(solver);
    solver->preconditioner = mtn_solver_factors_at_once(solver)                ? solver->direct
                             : !solver->multigrid_fits || !mtn_ok(solver->ctx) ? NULL
                             : solver->geometric                               ? solver->geometric
                                                 : algebraic_levels(solver);
}

static bool is_geometric(const mtn_solver *solver) {
    return solver->preconditioner && solver->preconditioner == solver->geometric;
}

bool mtn_solver_loses_patience(const mtn_solver *solver) {
    return is_geometric(solver) && solver->iterations >= GEOMETRIC_ITERATIONS;
}

bool mtn_solver_falls_back(mtn_solver *solver, mtn_solver_status outcome) {
    const bool broke_down = outcome == MTN_SOLVE_NOT_DEFINITE || outcome == MTN_SOLVE_NOT_FINITE;
    if (solver->iterations >= solver->settings.max_iterations || !mtn_ok(solver->ctx))
        return false;
    if (solver->review.stalled && !mtn_solver_is_direct(solver))
        solver->preconditioner = solver->direct;
    else if (is_geometric(solver) && (broke_down || outcome == MTN_SOLVE_OUT_OF_ITERATIONS))
        solver->preconditioner = algebraic_levels(solver);
    else if (solver->assembled && solver->preconditioner && broke_down)
        solver->preconditioner = NULL;
    else
        return false;
    return true;
}

const char *mtn_solver_method(const mtn_solver *solver) {
    if (mtn_solver_outcome_code(solver) == MTN_SOLVE_UNFINISHED)
        return "none";
    return !solver->owns_preconditioner   ? "the program's"
           : is_geometric(solver)         ? "geometric multigrid"
           : mtn_solver_is_direct(solver) ? "direct"
           : solver->preconditioner       ? "algebraic multigrid"
           : solver->system->describe     ? "Jacobi"
                                          : "none";
}
