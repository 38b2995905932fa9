/* Makes an integrator from its settings, and frees it. */
#include "newton/newton.h"
#include "rate_sums.h"
#include "stage_solvers.h"
#include <float.h>
#include <math.h>

static bool is_for_one_field(const mtn_integrator_desc *given) {
    return given->mass || given->lumped_mass || given->stiffness || given->newton;
}

static const mtn_tableau *choose_table(mtn_context *ctx, const mtn_integrator_desc *given) {
    const bool needs_implicit = given->solve_stage || is_for_one_field(given);
    const mtn_tableau *table = mtn_tableau_of(given->method != MTN_DEFAULT_METHOD ? given->method
                                              : needs_implicit                    ? MTN_SDIRK2
                                              : given->tolerance > 0 ? MTN_DORMAND_PRINCE
                                                                     : MTN_RK4);
    if (!table)
        mtn_fail(ctx, MTN_FAILED, "an integrator has no method %d", given->method);
    else if (needs_implicit && !table->implicit)
        mtn_fail(ctx, MTN_FAILED, "%s is explicit, and these settings need one such as MTN_SDIRK2",
                 table->name);
    else if (given->tolerance > 0 && table->error_power == 0)
        mtn_fail(ctx, MTN_FAILED, "%s cannot estimate its error; for a tolerance, use %s",
                 table->name, table->implicit ? "MTN_SDIRK2" : "MTN_BOGACKI_SHAMPINE");
    return table;
}

static void check_settings(mtn_context *ctx, const mtn_integrator_desc *given) {
    const double least = 100 * DBL_EPSILON;
    if (given->tolerance != 0 && !(given->tolerance >= least && given->tolerance < 1))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an integrator's tolerance must lie between %.1g and 1, not %g", least,
                 given->tolerance);
    if (!isfinite(given->absolute_tolerance) || given->absolute_tolerance < 0 ||
        (given->absolute_tolerance > 0 && given->tolerance == 0))
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "an integrator's absolute tolerance must be positive, and needs .tolerance too");
}

static void check_equation(mtn_context *ctx, const mtn_integrator_desc *given, int count) {
    const bool has_mass = given->mass || given->lumped_mass;
    const int forms = (given->rate || given->loop || given->stiffness) + (given->newton != NULL) +
                      (given->solve_stage != NULL);
    const struct {
        bool broken;
        const char *rule;
    } rules[] = {
        {forms != 1, "needs .rate, .loop or .stiffness, or else .newton, or else .solve_stage"},
        {count > 1 && is_for_one_field(given),
         "takes matrices and .newton for one field only; give that several components"},
        {given->mass && given->lumped_mass, "takes .mass or .lumped_mass, but not both"},
        {has_mass && (given->origin || given->solve_stage),
         "takes no mass with .origin or .solve_stage, where that is the program's own"},
        {(given->origin || given->span) && !(given->origin && given->span && given->newton),
         "needs .origin, .span and .newton together"},
        {given->remainders && !given->solve_stage, "takes .remainders only with .solve_stage"},
        {given->hold && !given->held && !(given->newton && given->newton->settings.held),
         "needs .held, which says where .hold writes"}};
    for (size_t k = 0; k < sizeof rules / sizeof *rules; k++)
        if (rules[k].broken)
            mtn_fail(ctx, MTN_FAILED, "an integrator %s", rules[k].rule);
}

/* An implicit method needs du/dt besides the program's rate. A checkpoint finds that field. */
static void set_up_implicit(mtn_integrator *self, mtn_evolving *part) {
    static const char call[] = "mtn_integrator_create";
    const mtn_integrator_desc *given = &self->settings;
    mtn_loop *loop = given->loop;
    if (given->newton &&
        (given->newton->u != part->u || (part->held && part->held != given->newton->settings.held)))
        mtn_fail(self->ctx, MTN_FAILED, "%s: .newton must solve for field \"%s\", with any .held",
                 call, part->u->name);
    part->held = given->newton ? given->newton->settings.held : part->held;
    if (part->held && !given->solve_stage)
        mtn_vector_fits(part->u->layout, (mtn_entry){MTN_BYTE, part->u->entry.components},
                        part->held, call, "held");
    for (int k = 0; loop && given->stiffness && k < loop->use_count; k++)
        if (loop->uses[k].field == part->u)
            mtn_fail(self->ctx, MTN_FAILED,
                     "%s: with .stiffness the loop gives the load, and must not read field \"%s\"",
                     call, part->u->name);
    self->is_one_loop =
        loop && !given->rate && (mtn_loop_sum_field(loop) || mtn_loop_only_output(loop));
    part->output = given->rate || loop ? part->rate : NULL;
    if ((part->owns_rate = part->output || !part->rate)) {
        MTN_SCRATCH char *name = mtn_format(self->ctx, "rate of %s", part->u->name);
        part->rate = mtn_field_like(part->u, name);
    }
}

static void check_part(const mtn_integrator *self, const mtn_evolving *part) {
    static const char call[] = "mtn_integrator_create";
    const mtn_field *u = part->u, *const others[] = {part->rate, part->remainder, part->held};
    if (!u || (!part->rate && (self->settings.rate || self->settings.loop))) {
        mtn_fail(self->ctx, MTN_FAILED, "%s: a field or its rate is NULL", call);
        return;
    }
    if (self->table->implicit)
        mtn_layout_takes_solves(u->layout);
    if (u->entry.type != MTN_DOUBLE && (u->entry.type != MTN_FLOAT || self->table->implicit))
        mtn_fail(self->ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles%s", call, u->name,
                 self->table->implicit ? "" : " or floats");
    for (int k = 0; k < 3; k++)
        if (others[k] && mtn_fields_match(u, others[k], call) && k < 2 &&
            others[k]->entry.type != u->entry.type)
            mtn_fail(self->ctx, MTN_FAILED, "%s: fields \"%s\" and \"%s\" differ in type", call,
                     u->name, others[k]->name);
    for (const mtn_evolving *other = self->parts; other < self->parts + self->count; other++)
        if (other->rate == u || (other < part && other->u == u))
            mtn_fail(self->ctx, MTN_FAILED,
                     "%s: field \"%s\" is listed twice; give each a field of its own for its rate",
                     call, u->name);
}

mtn_integrator *mtn_integrator_create(int count, mtn_field *const *fields, mtn_field *const *rates,
                                      const mtn_integrator_desc *desc) {
    mtn_context *ctx = fields && count > 0 ? mtn_field_context(fields[0]) : NULL;
    mtn_integrator made = {ctx, .count = count};
    mtn_integrator_desc *given = &made.settings;
    if (!ctx || !mtn_desc_copy(ctx, given, sizeof *given, desc))
        return NULL;
    MTN_COLLECTIVE(ctx);
    check_settings(ctx, given);
    check_equation(ctx, given, count);
    made.table = choose_table(ctx, given);
    if (!(made.parts = mtn_alloc(ctx, count, sizeof *made.parts)))
        return NULL;
    for (int k = 0; k < count; k++)
        made.parts[k] =
            (mtn_evolving){fields[k], rates ? rates[k] : NULL, given->held ? given->held[k] : NULL,
                           given->remainders ? given->remainders[k] : NULL,
                           .largest = given->tolerance > 0 ? mtn_kept_number_claim(ctx) : NULL};
    for (int k = 0; k < count; k++)
        check_part(&made, &made.parts[k]);
    for (int k = 0; k < count && mtn_ok(ctx) && made.table->implicit; k++)
        set_up_implicit(&made, &made.parts[k]);
    for (int k = 0; k < MTN_NUMBERS; k++)
        made.numbers[k] = mtn_kept_number_claim(ctx);
    mtn_check_same(ctx, "%d fields by %s, with tolerances %.17g and %.17g", count, made.table->name,
                   given->tolerance, given->absolute_tolerance);
    return mtn_duplicate(ctx, &made, 1, sizeof made);
}

mtn_integrator *mtn_loop_integrator(mtn_loop *loop, const mtn_integrator_desc *desc) {
    mtn_integrator_desc given;
    if (!loop || !mtn_desc_copy(loop->ctx, &given, sizeof given, desc))
        return NULL;
    given.struct_size = sizeof given;
    given.loop = loop;
    mtn_field *fields[loop->use_count + 1], *rates[loop->use_count + 1];
    rates[0] = mtn_loop_sum_field(loop);
    int inputs = 0, outputs = rates[0] != NULL;
    bool updates = false;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        updates |= use->read && use->written;
        if (use->read)
            fields[inputs++] = use->field;
        else if (use->written)
            rates[outputs++] = use->field;
    }
    if (!updates && outputs > 0 && outputs <= inputs)
        return mtn_integrator_create(outputs, fields, rates, &given);
    mtn_fail(loop->ctx, MTN_FAILED,
             "mtn_loop_integrator: the loop must read the fields first, and write their rates in "
             "the same order; declare those with mtn_loop_reads and mtn_loop_writes");
    return NULL;
}

void mtn_integrator_destroy(mtn_integrator *integrator) {
    if (!integrator)
        return;
    mtn_newton_destroy(integrator->own_newton);
    mtn_linear_stage_release(integrator);
    for (int k = 0; k < integrator->count; k++) {
        if (integrator->parts[k].owns_rate)
            mtn_field_destroy(integrator->parts[k].rate);
        for (int index = 0; index < MTN_WORK; index++)
            mtn_field_destroy(integrator->parts[k].work[index]);
        mtn_kept_number_release(integrator->parts[k].largest);
    }
    for (int k = 0; k < MTN_NUMBERS; k++)
        mtn_kept_number_release(integrator->numbers[k]);
    mtn_free(integrator->ctx, integrator->parts);
    mtn_free(integrator->ctx, integrator);
}
