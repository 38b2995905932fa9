/* Solves a stage of M du/dt + K u = f by one linear solve. M + span K and its preconditioner are
 * kept until the span or either matrix changes. */
#include "stage_solvers.h"

#include "krylov/solver.h"
#include "matrix/matrix.h"
#include "rate_sums.h"
#include <muntin/algebra.h>

/* Of the prediction's residual, which is about as small as the error of a step. */
static const double STAGE_TOLERANCE = 1e-8;

void mtn_linear_stage_release(const mtn_integrator *integrator) {
    mtn_solver_destroy(integrator->linear.solver);
    mtn_matrix_destroy(integrator->linear.matrix);
}

static void make_system(mtn_integrator *self, double span, mtn_field *change, mtn_field *load) {
    const mtn_integrator_desc *given = &self->settings;
    mtn_linear_stage_release(self);
    mtn_matrix *matrix = self->linear.matrix = mtn_matrix_copy(given->stiffness);
    mtn_matrix_scale(matrix, span);
    if (given->mass)
        mtn_matrix_add(matrix, 1, given->mass);
    else
        mtn_matrix_add_diagonal(matrix, 1, given->lumped_mass);
    if (self->parts->held)
        mtn_matrix_constrain(matrix, self->parts->held, change, load);
    mtn_solver_desc desc = MTN_SOLVER(.tolerance = STAGE_TOLERANCE, .name = "integrator");
    self->linear.solver = mtn_solver_create(matrix, &desc);
    if (self->linear.solver && mtn_solver_prepare(self->linear.solver) &&
        (self->linear.solver->fault != MTN_SOLVE_UNFINISHED ||
         mtn_solver_finds_asymmetry(self->linear.solver))) {
        desc.unsymmetric = true;
        mtn_solver_destroy(self->linear.solver);
        self->linear.solver = mtn_solver_create(matrix, &desc);
    }
}

static void clear_held(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const mtn_evolving *part = user;
    mtn_clear_held(part, first, count, (double *)part->work[MTN_ORIGIN]->data + first);
}

bool mtn_linear_stage(mtn_integrator *integrator, double time, double span) {
    const mtn_integrator_desc *given = &integrator->settings;
    mtn_evolving *part = integrator->parts;
    mtn_field *load = mtn_evolving_work(part, MTN_ORIGIN);
    mtn_field *change = mtn_evolving_work(part, MTN_PREVIOUS);
    mtn_integrator_find_rates(integrator, time);
    if (given->stiffness->fixed || (given->mass && given->mass->fixed))
        mtn_fail(integrator->ctx, MTN_FAILED,
                 "an integrator's matrices must have no constraints; give it .held instead");
    if (!mtn_ok(integrator->ctx))
        return false;

    const int64_t changes = given->stiffness->changes + (given->mass ? given->mass->changes : 0);
    const uint64_t fields = (given->lumped_mass ? mtn_field_checksum(given->lumped_mass) : 0) +
                            (part->held ? mtn_field_checksum(part->held) : 0);
    if (span != integrator->linear.span || changes != integrator->linear.changes ||
        fields != integrator->linear.fields)
        make_system(integrator, span, change, load);
    integrator->linear.span = span;
    integrator->linear.changes = changes;
    integrator->linear.fields = fields;

    mtn_matrix_apply(given->stiffness, part->u, load);
    if (given->mass)
        mtn_matrix_apply(given->mass, part->rate, change);
    else if (given->lumped_mass)
        mtn_field_multiply(change, given->lumped_mass, part->rate);
    mtn_field_axpby(load, -1, given->mass || given->lumped_mass ? change : part->rate, -1);
    if (part->output)
        mtn_field_axpby(load, 1, part->output, 1);
    mtn_sweep_locally(&(mtn_sweeper){load->layout, .components = load->entry.components},
                      clear_held, part, 0, NULL);
    mtn_field_fill(change, 0);
    const bool solved = mtn_solver_solve(integrator->linear.solver, load, change);
    integrator->failure = mtn_solver_outcome(integrator->linear.solver);
    mtn_field_axpby(part->rate, 1, change, 1);
    mtn_field_axpby(part->u, span, change, 1);
    return solved;
}
