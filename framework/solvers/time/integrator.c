/* Asks the program for rates, and answers questions about an integrator. */
#include "integrator.h"

#include "loop/loop.h"
#include <math.h>
#include <muntin/algebra.h>

mtn_field *mtn_loop_sum_field(mtn_loop *loop) {
    mtn_field **sum = loop->kind->sum ? loop->kind->sum(loop) : NULL;
    return sum ? *sum : NULL;
}

bool mtn_integrator_takes(const mtn_integrator *integrator, double dt, const char *call) {
    if (integrator && dt == INFINITY && integrator->table->error_power > 0 &&
        !mtn_has_control(integrator))
        mtn_fail(integrator->ctx, MTN_FAILED,
                 "%s: give a finite step, or give the integrator a .tolerance", call);
    return integrator && mtn_ok(integrator->ctx);
}

void mtn_integrator_set_time(const mtn_integrator *integrator, double time) {
    if (integrator->settings.time)
        *integrator->settings.time = time;
}

void mtn_integrator_find_rates(const mtn_integrator *integrator, double time) {
    const mtn_integrator_desc *given = &integrator->settings;
    if (given->rate && mtn_ok(integrator->ctx))
        given->rate(time, given->user);
    if (given->loop && mtn_loop_sum_field(given->loop))
        mtn_field_fill(mtn_loop_sum_field(given->loop), 0);
    mtn_loop_iterate(given->loop, 1);
}

static int64_t count_of(const mtn_integrator *integrator, int what) {
    return integrator && mtn_ok(integrator->ctx) ? (int64_t)integrator->numbers[what]->value : 0;
}

int64_t mtn_integrator_steps(const mtn_integrator *integrator) {
    return count_of(integrator, MTN_STEPS);
}

int64_t mtn_integrator_rejections(const mtn_integrator *integrator) {
    return count_of(integrator, MTN_REJECTIONS);
}

int64_t mtn_integrator_stages(const mtn_integrator *integrator) {
    return count_of(integrator, MTN_STAGES);
}
