/* Takes an explicit step, with one pass over each field in each stage. That pass also stores the
 * step's start and the stage's rate, if later stages need them. */
#include "rate_sums.h"

typedef struct {
    const mtn_evolving *part;
    mtn_rate_sum sum;
    double carry;
    const mtn_field *base;
    mtn_field *start, *stored; /* to be set; either may be NULL */
} explicit_update;

/* A constant stays one to the bit, whatever the rounding of the coefficients. `u` is NULL where
 * nothing is carried. */
MTN_INLINED void add_to_base(int64_t count, double *next, const double *base, double carry,
                             const double *u, double factor, const double *rate) {
    if (!u) {
#pragma omp simd
        for (int64_t i = 0; i < count; i++)
            next[i] = base[i] + factor * rate[i];
        return;
    }
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        next[i] = base[i] + (carry * (u[i] - base[i]) + factor * rate[i]);
}

MTN_KERNEL static void update_span(int64_t first, int64_t count, mtn_tally *tallies,
                                   const void *user) {
    (void)tallies;
    const explicit_update *job = user;
    const mtn_evolving *part = job->part;
    const mtn_field *u = part->u;
    _Alignas(64) double total[MTN_SPAN], rooms[2][MTN_SPAN];
    const bool single = u->entry.type == MTN_FLOAT, plain = job->sum.count == 1 && !part->held;
    if (!plain) {
        mtn_rate_sum_span(&job->sum, first, count, total);
        mtn_clear_held(part, first, count, total);
    }
    mtn_copy_span(job->start, u, first, count);
    double *next = single ? total : (double *)u->data + first;
    add_to_base(count, next, mtn_field_as_doubles(job->base, first, count, rooms[0]), job->carry,
                job->carry != 0 ? mtn_field_as_doubles(u, first, count, rooms[1]) : NULL,
                plain ? job->sum.factors[0] : 1,
                plain ? mtn_field_as_doubles(part->rate, first, count, total) : total);
    for (int64_t i = 0; single && i < count; i++)
        ((float *)u->data)[first + i] = (float)next[i];
    mtn_copy_span(job->stored, part->rate, first, count);
}

/* Positions may be wrapped into a periodic box between stages, so their last state says nothing of
 * the earlier rates. */
static double carry_of(const mtn_tableau *table, const mtn_evolving *part, int stage) {
    const mtn_layout *layout = part->u->layout;
    return layout->type->population && mtn_layout_geometry(layout).positions == part->u
               ? 0
               : table->carry[stage];
}

static bool is_needed_later(const mtn_integrator *self, const mtn_evolving *part, int stage) {
    const mtn_tableau *table = self->table;
    bool needed = mtn_has_control(self) && table->error[stage] != 0;
    for (int later = stage + 1; later < table->stages; later++)
        needed |= table->a[later][stage] != 0 && carry_of(table, part, later) == 0;
    return needed;
}

static void update(const mtn_integrator *self, mtn_evolving *part, int stage, double h) {
    const mtn_tableau *table = self->table;
    explicit_update job = {part, .carry = carry_of(table, part, stage),
                           .base = stage == 0 ? part->u : part->work[MTN_START]};
    job.sum = job.carry != 0 ? mtn_rate_sum_of(part, 0, &table->a[stage][stage], h)
                             : mtn_rate_sum_of(part, stage, table->a[stage], h);
    if (stage == 0 && table->stages > 1)
        job.start = mtn_evolving_work(part, MTN_START);
    if (is_needed_later(self, part, stage))
        job.stored = mtn_evolving_work(part, stage);
    mtn_evolving_update(part, update_span, &job);
}

static void hold(const mtn_integrator *self, double time) {
    mtn_integrator_set_time(self, time);
    if (self->settings.hold && mtn_ok(self->ctx))
        self->settings.hold(time, self->settings.user);
}

void mtn_explicit_step(const mtn_integrator *integrator, mtn_time_step step) {
    const mtn_tableau *table = integrator->table;
    for (int stage = 0; stage < table->stages && mtn_ok(integrator->ctx); stage++) {
        hold(integrator, mtn_stage_time(table, step, stage));
        mtn_integrator_find_rates(integrator, mtn_stage_time(table, step, stage));
        for (int k = 0; k < integrator->count; k++)
            update(integrator, &integrator->parts[k], stage, step.length);
    }
    hold(integrator, step.end);
    if (mtn_has_control(integrator))
        mtn_integrator_find_rates(integrator, step.end);
    integrator->numbers[MTN_STAGES]->value += table->stages + mtn_has_control(integrator);
}
