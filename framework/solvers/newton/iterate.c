/* Takes Newton's steps, searches along each, and judges when to stop.
 *
 * The test is on the unknowns. One on the residual's fall would be met too soon after a poor start,
 * and never after a perfect one. */
#include "newton.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The parts of the residual that linear solves leave: at first, at most, and at least, where the
 * last is for products that are differences. */
static const double FIRST_FORCING = 1e-4, MOST_FORCING = 1e-2;
static const double LEAST_FORCING = 1e-10, LEAST_FREE_FORCING = 1e-5;

/* A linear solve that leaves more than this gives no direction, or one of unknown length. */
static const double USELESS = 0.9, ROUGH = 0.5;

/* Armijo's constant, and the least part of a step, or of the unknowns' sizes, that is tried. */
static const double DECREASE = 1e-4, SHORTEST = 1e-5;

/* A merit below the first is rounding error. If that leaves steps longer than the second, too few
 * digits are known to call u a solution. */
static const double ROUNDING = 64 * DBL_EPSILON, ROUNDING_LIMIT = 1e-4;

/* Terms that cancel inside a residual leave more, which shows only in that no step gains. */
static const double CANCELLED = 1e-7;

/* A step within the tolerance counts only if the merit is within this many times that. */
static const double CONSISTENT = 100;

typedef struct {
    double merit, left, length; /* at the point, of the linear solve, and of the whole change */
    double part, new_merit;     /* of the change that is taken, and there */
} newton_step;

static mtn_newton_status end_with(mtn_newton *newton, mtn_newton_status outcome, const char *text,
                                  const char *detail) {
    mtn_phrase clause;
    snprintf(clause.text, sizeof clause.text, "%s%.700s", text, detail);
    newton->clause = clause;
    return outcome;
}

static mtn_newton_status flawed(mtn_newton *newton, const char *where) {
    if (newton->flaw == MTN_NEWTON_UNFINISHED)
        return end_with(newton, MTN_NEWTON_NOT_FINITE,
                        "an entry of the Jacobian is infinite or not a number", "");
    return end_with(newton, newton->flaw, where, newton->flaw_text.text);
}

static mtn_newton_status converged(mtn_newton *newton) {
    return end_with(newton, MTN_NEWTON_CONVERGED, "the estimated error met the tolerance", "");
}

static mtn_newton_status at_rounding(mtn_newton *newton, double length) {
    return length <= ROUNDING_LIMIT
               ? end_with(newton, MTN_NEWTON_AT_ROUNDING,
                          "the residual is as small as rounding allows", "")
               : end_with(newton, MTN_NEWTON_SINGULAR,
                          "the Jacobian is too ill-conditioned for double precision", "");
}

/* Backtracks by parabolas. On success u is the new iterate, and the trial its residual. */
static bool search_line(mtn_newton *newton, newton_step *step, bool negligible) {
    const double slope = (1 - step->left) * step->merit;
    const double shortest = SHORTEST / fmax(step->length, 1);
    newton->flaw = MTN_NEWTON_UNFINISHED;
    for (double t = 1; t >= shortest && mtn_ok(newton->ctx);) {
        const bool sound = mtn_newton_try(newton, t, newton->change, newton->trial);
        const double merit = sound ? mtn_newton_merit(newton, newton->trial) : INFINITY;
        if (merit <= fmax(step->merit - DECREASE * t * slope, ROUNDING) || (negligible && sound)) {
            step->part = t;
            step->new_merit = merit;
            return true;
        }
        const double best = slope * t / (2 * (merit - step->merit + slope * t));
        t *= sound ? fmin(fmax(best, 0.1), 0.5) : t == 1 ? 0.5 : 0.25;
    }
    mtn_field_copy(newton->u, newton->point);
    return false;
}

static mtn_newton_status judge_stall(mtn_newton *newton, const newton_step *step) {
    const double tolerance = newton->settings.tolerance;
    if (step->merit <= fmax(tolerance, ROUNDING) && step->length <= ROUNDING_LIMIT)
        return at_rounding(newton, step->length);
    if (newton->flaw == MTN_NEWTON_OUT_OF_RANGE)
        return flawed(newton, "the steps lead to where ");
    if (mtn_newton_has_programs_jacobian(newton) && !mtn_newton_jacobian_agrees(newton))
        return MTN_NEWTON_WRONG_JACOBIAN;
    if (step->merit <= CANCELLED && step->length <= CANCELLED)
        return at_rounding(newton, step->length);
    return end_with(newton, MTN_NEWTON_STALLED,
                    "no step lowers the residual; there may be no solution, or none near the start",
                    "");
}

/* The error that a whole step leaves follows from the rate at which errors contract. That is at
 * least the residual's, and at best the square of the last step's. */
static mtn_newton_status judge_step(mtn_newton *newton, const newton_step *step) {
    const double tolerance = newton->settings.tolerance, last = newton->memory[MTN_LAST_LENGTH];
    const double fall = step->new_merit / step->merit;
    const double shrink = last > 0 ? step->length / fmin(last, 1) : NAN;
    const double rate = fmax(fall, last > 0 ? shrink * shrink : step->length);
    if (step->new_merit == 0 || (step->part == 1 && step->left <= ROUGH && rate < USELESS &&
                                 step->length * rate <= (1 - rate) * tolerance))
        return converged(newton);
    if (step->merit <= ROUNDING && shrink > ROUGH)
        return at_rounding(newton, step->length);
    /* Eisenstat and Walker's two choices (1996), but no more than the tolerance calls for. */
    const double forcing = fmin(0.9 * fall * fall, fabs(fall - step->left));
    const double enough = 0.01 * tolerance / (step->length * fall);
    newton->memory[MTN_FORCING] = fmin(fmax(fmax(forcing, enough), LEAST_FORCING), MOST_FORCING);
    newton->memory[MTN_LAST_LENGTH] = step->length;
    return MTN_NEWTON_UNFINISHED;
}

static void accept(mtn_newton *newton, const newton_step *step, double iterations) {
    mtn_field *old = newton->residual;
    newton->residual = newton->trial;
    newton->trial = old;
    mtn_field_copy(newton->point, newton->u);
    if (newton->settings.monitor && mtn_ok(newton->ctx))
        mtn_note(newton->ctx,
                 "%s: step %.0f, residual %.3e, length %.3e, %.3g of it taken; %.0f iterations, %s",
                 newton->settings.name, newton->memory[MTN_STEPS_TAKEN],
                 mtn_field_norm(newton->residual, MTN_NORM_2), step->length, step->part, iterations,
                 newton->method);
}

static mtn_newton_status step_with_jacobian(mtn_newton *newton) {
    const mtn_newton_desc *settings = &newton->settings;
    double *memory = newton->memory;
    if (settings->check && mtn_newton_has_programs_jacobian(newton) &&
        !mtn_newton_jacobian_agrees(newton))
        return MTN_NEWTON_WRONG_JACOBIAN;
    const double before = memory[MTN_ITERATIONS_TAKEN];
    const double forcing = memory[MTN_FORCING] > 0 ? memory[MTN_FORCING] : FIRST_FORCING;
    newton_step step = {.merit = mtn_newton_merit(newton, newton->residual)};
    step.left = mtn_newton_solve_linear(
        newton, newton->matrix_free ? fmax(forcing, LEAST_FREE_FORCING) : forcing);
    if (isinf(step.left))
        return flawed(newton, "right beside the last iterate, ");
    step.length = mtn_newton_length(newton, newton->change);
    if (step.merit <= ROUNDING && !(step.left <= ROUGH && step.length <= 1))
        return at_rounding(newton, 0); /* a solution, though others are near */
    if (!(step.left < USELESS) || !isfinite(step.length))
        return end_with(newton, MTN_NEWTON_SINGULAR,
                        "the Jacobian's system cannot be solved, as where there is no solution or "
                        "nothing is held: ",
                        newton->clause.text);
    const bool negligible = step.length <= settings->tolerance && step.left <= ROUGH &&
                            step.merit <= CONSISTENT * settings->tolerance;
    if (!search_line(newton, &step, negligible))
        return judge_stall(newton, &step);
    memory[MTN_STEPS_TAKEN]++;
    accept(newton, &step, memory[MTN_ITERATIONS_TAKEN] - before);
    const mtn_newton_status outcome = negligible ? converged(newton) : judge_step(newton, &step);
    if (outcome != MTN_NEWTON_CONVERGED || step.new_merit == 0 || !mtn_newton_forgets_start(newton))
        return outcome;
    memory[MTN_LAST_LENGTH] = 0;
    return MTN_NEWTON_UNFINISHED;
}

static mtn_newton_status take_step(mtn_newton *newton) {
    newton->flaw = MTN_NEWTON_UNFINISHED;
    if (!mtn_newton_measure(newton))
        return flawed(newton, "right beside the last iterate, ");
    newton->flaw = MTN_NEWTON_UNFINISHED;
    const mtn_newton_status outcome = mtn_newton_linearise(newton)
                                          ? step_with_jacobian(newton)
                                          : flawed(newton, "right beside the last iterate, ");
    if (!newton->kept.solver || newton->kept.solver->system != newton->jacobian)
        mtn_operator_destroy(newton->jacobian);
    mtn_operator_destroy(newton->scaling);
    newton->jacobian = newton->scaling = NULL;
    if (outcome != MTN_NEWTON_UNFINISHED ||
        newton->memory[MTN_STEPS_TAKEN] < (double)newton->settings.max_steps)
        return outcome;
    if (newton->flaw == MTN_NEWTON_OUT_OF_RANGE)
        return flawed(newton, "the steps lead to where ");
    if (mtn_newton_has_programs_jacobian(newton))
        return end_with(newton, MTN_NEWTON_OUT_OF_STEPS, "the limit on steps was reached",
                        "; if they gain little, have the Jacobian checked");
    return end_with(newton, MTN_NEWTON_OUT_OF_STEPS, "the limit on steps was reached", "");
}

static bool depends_on_u(const mtn_newton *newton) {
    bool depends = newton->settings.residual || newton->shift.origin;
    for (int k = 0; k < newton->loop_count; k++)
        depends |= mtn_newton_use_of_u(newton, newton->loops[k]) != NULL;
    if (!depends || (!newton->settings.residual && newton->loop_count == 0))
        mtn_fail(newton->ctx, MTN_FAILED,
                 "Newton's method needs a residual: a callback, or a loop that reads field \"%s\"",
                 newton->u->name);
    return mtn_ok(newton->ctx);
}

static mtn_newton_status start(mtn_newton *newton) {
    for (int k = 0; k < newton->loop_count; k++)
        if (newton->loops[k]->kind->prepare) /* a move that is due comes before the solve */
            newton->loops[k]->kind->prepare(newton->loops[k]);
    newton->indefinite = newton->kept.of_this_solve = false;
    newton->flaw = MTN_NEWTON_UNFINISHED;
    newton->method = "none";
    mtn_field_copy(newton->point, newton->u);
    mtn_field_copy(newton->u, newton->point); /* which sets the points that the sides hold */
    mtn_newton_find_fixed(newton);
    if (!mtn_newton_residual(newton, newton->residual))
        return flawed(newton, "at the start, ");
    return mtn_field_norm(newton->residual, MTN_NORM_MAX) == 0 ? converged(newton)
                                                               : MTN_NEWTON_UNFINISHED;
}

static mtn_newton_status iterate(mtn_newton *newton, bool once) {
    MTN_PHASE(newton->ctx, "newton");
    mtn_newton_status outcome = start(newton);
    for (bool due = true; due && outcome == MTN_NEWTON_UNFINISHED && mtn_ok(newton->ctx);) {
        outcome = take_step(newton);
        due = !once;
    }
    if (!newton->kept.matrix)
        mtn_newton_drop_solver(newton);
    mtn_field_set_ghosts(newton->u, false);
    newton->outcome = outcome;
    if (newton->settings.monitor && mtn_newton_outcome_code(newton) != MTN_NEWTON_UNFINISHED)
        mtn_note(newton->ctx, "%s: %s", newton->settings.name, newton->clause.text);
    return mtn_newton_outcome_code(newton);
}

bool mtn_newton_solve(mtn_newton *newton) {
    if (!newton || !depends_on_u(newton))
        return false;
    MTN_COLLECTIVE(newton->ctx);
    memset(newton->memory, 0, (size_t)(MTN_LARGEST + newton->components) * sizeof(double));
    const mtn_newton_status outcome = iterate(newton, false);
    return outcome == MTN_NEWTON_CONVERGED || outcome == MTN_NEWTON_AT_ROUNDING;
}

mtn_newton_status mtn_newton_step(mtn_newton *newton) {
    if (!newton || !depends_on_u(newton))
        return MTN_NEWTON_UNFINISHED;
    mtn_context *ctx = newton->ctx;
    MTN_COLLECTIVE(ctx);
    const int count = MTN_LARGEST + newton->components;
    if (!newton->kept_memory)
        newton->kept_memory = mtn_alloc(ctx, count, sizeof(mtn_kept_number *));
    mtn_kept_number **kept = newton->kept_memory;
    for (int k = 0; k < count; k++) {
        if (!kept || (!kept[k] && !(kept[k] = mtn_kept_number_claim(ctx))))
            return MTN_NEWTON_UNFINISHED;
        newton->memory[k] = kept[k]->value;
    }
    const mtn_newton_status outcome = iterate(newton, true);
    for (int k = 0; k < count; k++)
        kept[k]->value = outcome == MTN_NEWTON_UNFINISHED ? newton->memory[k] : 0;
    return outcome;
}
