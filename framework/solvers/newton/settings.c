/* Makes Newton's solver from its settings and options, and answers questions about it. */
#include "newton.h"

#include <math.h>

static const double DEFAULT_TOLERANCE = 1e-10;
enum { DEFAULT_STEPS = 100 };

/* As for a linear solver, a tolerance that keeps the program's default is left out of a restart's
 * comparison. */
void mtn_option_newton(mtn_context *ctx, const char *name, mtn_newton_desc *desc) {
    if (ctx && (!name || !*name || !desc || desc->struct_size <= offsetof(mtn_newton_desc, check)))
        mtn_fail(ctx, MTN_FAILED, "mtn_option_newton needs a name, and settings from MTN_NEWTON");
    if (!ctx || !name || !desc)
        return;
    MTN_SCRATCH char *tolerance = mtn_format(ctx, "%s-tolerance", name);
    MTN_SCRATCH char *steps = mtn_format(ctx, "%s-max-steps", name);
    MTN_SCRATCH char *monitor = mtn_format(ctx, "%s-monitor", name);
    MTN_SCRATCH char *check = mtn_format(ctx, "%s-check", name);
    if (!check)
        return;
    const double usual = desc->tolerance != 0 ? desc->tolerance : DEFAULT_TOLERANCE;
    desc->name = name;
    desc->tolerance =
        mtn_option_real(ctx, tolerance, usual, "the relative error that ends Newton's method");
    desc->max_steps = mtn_option_int(ctx, steps, desc->max_steps ? desc->max_steps : DEFAULT_STEPS,
                                     "give up after this many of Newton's steps");
    desc->monitor |= mtn_option_flag(ctx, monitor, "print a line for each of Newton's steps");
    desc->check |= mtn_option_flag(ctx, check, "compare the program's Jacobian with differences");
    if (desc->tolerance <= 0 || desc->tolerance >= 1)
        mtn_option_refuse(ctx, tolerance, "it must be between 0 and 1, such as 1e-8");
    if (desc->max_steps < 1)
        mtn_option_refuse(ctx, steps, "it must be at least 1");
    if (desc->tolerance == usual)
        mtn_option_mark_control(ctx, tolerance);
    mtn_option_mark_control(ctx, steps);
    mtn_option_mark_control(ctx, monitor);
    mtn_option_mark_control(ctx, check);
}

static bool fits(const mtn_field *u, mtn_type type, const mtn_field *field, const char *call,
                 const char *role) {
    return mtn_vector_fits(u->layout, (mtn_entry){type, u->entry.components}, field, call, role);
}

static void check_matrix(const mtn_field *u, const mtn_matrix *matrix, const char *call) {
    if (matrix && (matrix->layout != u->layout || matrix->rows.width != u->entry.components))
        mtn_fail(u->layout->ctx, MTN_FAILED,
                 "%s: the matrix needs the layout and components of field \"%s\"", call, u->name);
}

static bool read_settings(const mtn_field *u, const mtn_newton_desc *desc, mtn_newton_desc *given,
                          const char *call) {
    mtn_context *ctx = u->layout->ctx;
    if (!mtn_desc_copy(ctx, given, sizeof *given, desc) || !fits(u, MTN_DOUBLE, u, call, "u"))
        return false;
    if (!(given->tolerance >= 0 && given->tolerance < 1))
        mtn_fail(ctx, MTN_BAD_INPUT, "Newton's tolerance must be between 0 and 1, not %g",
                 given->tolerance);
    if (given->max_steps < 0 || !isfinite(given->scale) || given->scale < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "Newton's scale and limit on steps must be positive numbers");
    if (given->matrix && !given->jacobian)
        mtn_fail(ctx, MTN_FAILED, "%s: set .jacobian to the function that fills .matrix", call);
    if (given->jacobian && !given->matrix && !given->preconditioner)
        mtn_fail(ctx, MTN_FAILED, "%s: set .matrix to the one that .jacobian fills", call);
    check_matrix(u, given->matrix, call);
    if (given->held)
        fits(u, MTN_BYTE, given->held, call, "held");
    given->tolerance = given->tolerance > 0 ? given->tolerance : DEFAULT_TOLERANCE;
    given->max_steps = given->max_steps ? given->max_steps : DEFAULT_STEPS;
    given->name = mtn_format(ctx, "%s", given->name ? given->name : "newton");
    return mtn_check_same(ctx, "tolerance %.17g, scale %.17g, max_steps %lld, monitor %d, check %d",
                          given->tolerance, given->scale, (long long)given->max_steps,
                          given->monitor, given->check);
}

mtn_field *mtn_newton_vector(const mtn_newton *newton, const char *name, bool with_values) {
    mtn_layout *layout = newton->u->layout;
    mtn_field *made =
        mtn_field_delist(mtn_field_create(layout, name, MTN_DOUBLE, newton->components));
    if (made && layout->type->copy_sides)
        layout->type->copy_sides(made, newton->u, with_values);
    return made;
}

mtn_newton *mtn_newton_create(mtn_field *u, const mtn_newton_desc *desc) {
    if (!u || !mtn_layout_takes_solves(u->layout))
        return NULL;
    mtn_context *ctx = u->layout->ctx;
    MTN_COLLECTIVE(ctx);
    const int width = u->entry.components;
    mtn_newton made = {ctx,
                       u,
                       width,
                       .values = {u->layout, width},
                       .slots = {u->layout, 1},
                       .shift.weight = 1,
                       .method = "none"};
    if (!read_settings(u, desc, &made.settings, __func__))
        return NULL;
    made.fixed = mtn_field_delist(mtn_field_create(u->layout, "held", MTN_BYTE, width));
    made.point = mtn_newton_vector(&made, "iterate", true);
    made.residual = mtn_newton_vector(&made, "residual", false);
    made.differences = mtn_newton_vector(&made, "differences", false);
    made.change = mtn_newton_vector(&made, "Newton step", false);
    made.load = mtn_newton_vector(&made, "Newton load", false);
    made.trial = mtn_newton_vector(&made, "residual", false);
    made.part = mtn_newton_vector(&made, "residual", false);
    made.scales = mtn_alloc(ctx, width, sizeof *made.scales);
    made.memory = mtn_alloc(ctx, MTN_LARGEST + width, sizeof *made.memory);
    mtn_newton *newton = mtn_duplicate(ctx, &made, 1, sizeof made);
    if (made.settings.loop)
        mtn_newton_add_loop(newton, made.settings.loop);
    return mtn_ok(ctx) ? newton : NULL;
}

void mtn_newton_add_loop(mtn_newton *newton, mtn_loop *loop) {
    if (!newton || !mtn_ok(newton->ctx))
        return;
    mtn_context *ctx = newton->ctx;
    mtn_field **output = loop ? mtn_loop_only_output(loop) : NULL;
    const mtn_field *result = output                         ? *output
                              : loop && loop->kind->assemble ? loop->kind->vector(loop)
                                                             : NULL;
    if (!result || result == newton->u)
        mtn_fail(ctx, MTN_FAILED,
                 "a loop of a residual must write one field or assemble a vector, which is not "
                 "\"%s\", and update none",
                 newton->u->name);
    else
        fits(newton->u, MTN_DOUBLE, result, __func__, "the loop's result");
    newton->loops = mtn_resize(ctx, newton->loops, newton->loop_count + 1, sizeof(mtn_loop *));
    if (newton->loops)
        newton->loops[newton->loop_count++] = loop;
    else
        newton->loop_count = 0;
    mtn_matrix_destroy(newton->own_matrix); /* whose pattern may be too small */
    newton->own_matrix = NULL;
}

void mtn_newton_shift(mtn_newton *newton, double weight, mtn_matrix *mass, const mtn_field *lumped,
                      const mtn_field *origin) {
    if (!newton || !mtn_ok(newton->ctx))
        return;
    if (origin && fits(newton->u, MTN_DOUBLE, origin, __func__, "the origin") &&
        (origin == newton->u || !isfinite(weight) || (mass && (lumped || mass->fixed))))
        mtn_fail(newton->ctx, MTN_FAILED,
                 "mtn_newton_shift needs a finite weight, an origin that is not u itself, and at "
                 "most one mass, without constraints");
    if (lumped)
        fits(newton->u, MTN_DOUBLE, lumped, __func__, "the lumped mass");
    check_matrix(newton->u, mass, __func__);
    newton->shift.weight = origin ? weight : 1;
    newton->shift.mass = origin ? mass : NULL;
    newton->shift.lumped = origin ? lumped : NULL;
    newton->shift.origin = origin;
}

void mtn_newton_destroy(mtn_newton *newton) {
    if (!newton)
        return;
    mtn_newton_drop_solver(newton);
    mtn_matrix_destroy(newton->own_matrix);
    for (int k = 0; newton->kept_memory && k < MTN_LARGEST + newton->components; k++)
        mtn_kept_number_release(newton->kept_memory[k]);
    mtn_field *const fields[] = {newton->part,        newton->trial,    newton->load,
                                 newton->change,      newton->residual, newton->point,
                                 newton->differences, newton->fixed};
    for (size_t k = 0; k < sizeof fields / sizeof(mtn_field *); k++)
        mtn_field_destroy(fields[k]);
    mtn_context *ctx = newton->ctx;
    MTN_FREE_ALL(ctx, (void *)newton->kept_memory, (void *)newton->loops,
                 (void *)newton->settings.name, newton->memory, newton->scales, newton);
}

static bool answers(const mtn_newton *newton) {
    return newton && mtn_ok(newton->ctx);
}

int64_t mtn_newton_steps(const mtn_newton *newton) {
    return answers(newton) ? (int64_t)newton->memory[MTN_STEPS_TAKEN] : 0;
}

int64_t mtn_newton_iterations(const mtn_newton *newton) {
    return answers(newton) ? (int64_t)newton->memory[MTN_ITERATIONS_TAKEN] : 0;
}

const char *mtn_newton_method(const mtn_newton *newton) {
    return answers(newton) ? newton->method : "none";
}

mtn_newton_status mtn_newton_outcome_code(const mtn_newton *newton) {
    return answers(newton) ? newton->outcome : MTN_NEWTON_UNFINISHED;
}

const char *mtn_newton_outcome(const mtn_newton *newton) {
    return mtn_newton_outcome_code(newton) == MTN_NEWTON_UNFINISHED ? "no solve has finished"
                                                                    : newton->clause.text;
}
