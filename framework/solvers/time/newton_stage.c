/* Solves a stage by Newton's method. Its rate is (u - origin) / span, for an origin that the
 * earlier stages fix. Several fields are stacked into one vector, each scaled to a size near 1. */
#include "stage_solvers.h"

#include "newton/newton.h"
#include "rate_sums.h"
#include <math.h>

/* With step control, a stage is solved to this part of the tolerance, and a hard one is left for a
 * shorter step. */
static const double OF_TOLERANCE = 1e-3, LEAST_TOLERANCE = 1e-13;
enum { STEPS_UNDER_CONTROL = 8 };

static mtn_newton_desc settings_for(const mtn_integrator *self, mtn_operator_callback *residual,
                                    void *user) {
    const mtn_integrator_desc *given = &self->settings;
    mtn_newton_desc desc = MTN_NEWTON(.residual = residual, .user = user, .name = "integrator");
    if (mtn_has_control(self)) {
        desc.tolerance = fmax(OF_TOLERANCE * given->tolerance, LEAST_TOLERANCE);
        desc.max_steps = STEPS_UNDER_CONTROL;
        desc.scale = self->count == 1 ? given->absolute_tolerance / given->tolerance : 0;
    }
    return desc;
}

static bool solve(mtn_integrator *self, mtn_newton *newton) {
    const bool solved = mtn_newton_solve(newton);
    snprintf(self->clause.text, sizeof self->clause.text, "%s", mtn_newton_outcome(newton));
    self->failure = self->clause.text;
    return solved;
}

static void find_rate(mtn_field *u, mtn_field *rate, void *user) {
    (void)u;
    const mtn_integrator *self = user;
    mtn_integrator_find_rates(self, self->stage_time);
    mtn_field_copy(rate, self->parts->output);
}

static bool solve_one_field(mtn_integrator *self, double span) {
    const mtn_integrator_desc *given = &self->settings;
    const mtn_evolving *part = self->parts;
    if (given->origin) {
        mtn_field_copy(given->origin, part->work[MTN_ORIGIN]);
        *given->span = span;
        return solve(self, given->newton);
    }
    if (!given->newton && !self->own_newton) {
        mtn_newton_desc desc = settings_for(self, self->is_one_loop ? NULL : find_rate, self);
        desc.loop = self->is_one_loop ? given->loop : NULL;
        desc.held = part->held;
        self->own_newton = mtn_newton_create(part->u, &desc);
    }
    mtn_newton *newton = given->newton ? given->newton : self->own_newton;
    mtn_newton_shift(newton, given->newton ? span : -span, given->mass, given->lumped_mass,
                     part->work[MTN_ORIGIN]);
    const bool solved = solve(self, newton);
    mtn_newton_shift(newton, 1, NULL, NULL, NULL);
    return solved;
}

typedef struct {
    const mtn_integrator *integrator;
    double *scales;
    int64_t generations; /* of the fields' layouts, added up */
} stack;

static int64_t generations_of(const mtn_integrator *self) {
    int64_t sum = 0;
    for (int k = 0; k < self->count; k++)
        sum += self->parts[k].u->layout->generation;
    return sum;
}

static mtn_layout *stacked_layout(const mtn_integrator *self) {
    int64_t owned = 0, first_id = 0;
    for (int k = 0; k < self->count; k++)
        owned += self->parts[k].u->layout->owned * self->parts[k].u->entry.components;
    MTN_SCRATCH int64_t *ids = mtn_alloc(self->ctx, owned, sizeof *ids);
    for (int64_t k = 0, at = 0; ids && k < self->count; k++) {
        const mtn_field *u = self->parts[k].u;
        MTN_FOR_OWNED(u->layout, slot)
            for (int c = 0; c < u->entry.components; c++)
                ids[at++] = first_id + mtn_layout_id(u->layout, slot) * u->entry.components + c;
        first_id += u->layout->id_end * u->entry.components;
    }
    return ids ? mtn_layout_of_distinct(self->ctx, owned, ids, 0, ids + owned) : NULL;
}

typedef enum { STACK_STATE, STACK_ORIGIN, STACK_RATE, UNSTACK_STATE } stacking;

static void copy_stacked(const stack *all, stacking what, mtn_field *stacked) {
    const mtn_integrator *self = all->integrator;
    if (generations_of(self) != all->generations)
        mtn_fail(self->ctx, MTN_FAILED, "a container may not move within an implicit stage");
    if (!mtn_ok(self->ctx))
        return;
    double *next = stacked->data;
    for (int k = 0; k < self->count; k++) {
        const mtn_evolving *part = &self->parts[k];
        mtn_field *field = what == STACK_ORIGIN ? part->work[MTN_ORIGIN]
                           : what == STACK_RATE ? part->output
                                                : part->u;
        const int64_t width = field->entry.components;
        const uint8_t *held = part->held && what == STACK_RATE ? part->held->data : NULL;
        double *values = field->data;
        MTN_FOR_OWNED(field->layout, slot)
            for (int64_t at = slot * width; at < (slot + 1) * width; at++, next++)
                if (what == UNSTACK_STATE)
                    values[at] = part->held && ((const uint8_t *)part->held->data)[at]
                                     ? values[at]
                                     : *next / all->scales[k];
                else
                    *next = held && held[at] ? 0 : values[at] * all->scales[k];
        if (what == UNSTACK_STATE && field->layout->type->hold_sides)
            field->layout->type->hold_sides(field);
        mtn_field_changed(what == UNSTACK_STATE ? field : stacked);
    }
}

static void find_stacked_rate(mtn_field *u, mtn_field *rate, void *user) {
    const stack *all = user;
    copy_stacked(all, UNSTACK_STATE, u);
    mtn_integrator_find_rates(all->integrator, all->integrator->stage_time);
    copy_stacked(all, STACK_RATE, rate);
}

static bool solve_stacked(mtn_integrator *self, double span) {
    double scales[self->count];
    for (int k = 0; k < self->count; k++)
        scales[k] = mtn_unit_scale(mtn_field_norm(self->parts[k].u, MTN_NORM_MAX));
    stack all = {self, scales, generations_of(self)};
    mtn_layout *layout = stacked_layout(self);
    mtn_field *u = mtn_field_delist(mtn_field_create(layout, "stacked fields", MTN_DOUBLE, 1));
    mtn_field *origin = mtn_field_delist(mtn_field_create(layout, "origin", MTN_DOUBLE, 1));
    copy_stacked(&all, STACK_STATE, u);
    copy_stacked(&all, STACK_ORIGIN, origin);
    const mtn_newton_desc desc = settings_for(self, find_stacked_rate, &all);
    mtn_newton *newton = mtn_newton_create(u, &desc);
    mtn_newton_shift(newton, -span, NULL, NULL, origin);
    const bool solved = solve(self, newton);
    copy_stacked(&all, UNSTACK_STATE, u);
    mtn_newton_destroy(newton);
    mtn_layout_destroy(layout);
    return solved;
}

typedef enum { FIND_ORIGIN, GO_BACK, FIND_RATE } stage_pass;

typedef struct {
    const mtn_evolving *part;
    stage_pass what;
    double span;
} stage_job;

static void pass_span(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const stage_job *job = user;
    const mtn_evolving *part = job->part;
    const uint8_t *held = part->held ? part->held->data : NULL;
    const double *previous = part->work[MTN_PREVIOUS]->data;
    double *u = part->u->data, *rate = part->rate->data, *origin = part->work[MTN_ORIGIN]->data;
    for (int64_t i = first; i < first + count; i++)
        if (job->what == FIND_ORIGIN)
            origin[i] = u[i] - job->span * rate[i];
        else if (job->what == FIND_RATE)
            rate[i] = (u[i] - origin[i]) / job->span;
        else if (!held || !held[i])
            u[i] = previous[i];
}

static void pass(const mtn_integrator *self, stage_pass what, double span) {
    for (mtn_evolving *part = self->parts; part < self->parts + self->count; part++) {
        mtn_field_changed(mtn_evolving_work(part, MTN_ORIGIN));
        mtn_evolving_update(part, pass_span, &(stage_job){part, what, span});
        mtn_field_changed(part->rate);
    }
}

/* After a sudden change the prediction may be far out, and the last stage is the safer start. */
bool mtn_newton_stage(mtn_integrator *integrator, double time, double span) {
    integrator->stage_time = time;
    pass(integrator, FIND_ORIGIN, span);
    for (int attempt = 0; attempt < 2 && mtn_ok(integrator->ctx); attempt++) {
        if (attempt > 0)
            pass(integrator, GO_BACK, span);
        if ((integrator->count == 1 ? solve_one_field : solve_stacked)(integrator, span)) {
            pass(integrator, FIND_RATE, span);
            return true;
        }
    }
    return false;
}
