/* Measures the error of the forces on a sample of the bodies. */
#include "gravity.h"
#include "gravity/direct/direct.h"
#include <math.h>
#include <stdlib.h>

enum { SAMPLE = 1000 };

/* The ids are cut into `size` runs, each with one member of the sample at a random place, so that
 * no order of the input can bias it. Returns the run whose member this id is, or -1. */
static int64_t place_in_sample(int64_t id, int64_t count, int64_t size) {
    const int64_t run = ((id + 1) * size - 1) / count;
    const int64_t first = run * count / size, end = (run + 1) * count / size;
    double where;
    mtn_random_uniform(0, run, 0, 1, &where);
    return id == first + (int64_t)(where * (double)(end - first)) ? run : -1;
}

static double relative_error(const double a[3], const double exact[3]) {
    const double error = hypot(hypot(a[0] - exact[0], a[1] - exact[1]), a[2] - exact[2]);
    const double size = hypot(hypot(exact[0], exact[1]), exact[2]);
    return error == 0 ? 0 : error / (size > 0 ? size : error);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void gravity_check(const gravity_field *gravity) {
    body_set *bodies = gravity->bodies;
    mtn_context *ctx = bodies->ctx;
    force_law law = gravity->law;
    law.mixed = false;
    void *direct = direct_method.create(bodies, &law);
    if (!mtn_ok(ctx) || bodies->count == 0)
        return;

    const int64_t size = bodies->count < SAMPLE ? bodies->count : SAMPLE;
    int64_t slots[SAMPLE], places[SAMPLE], held = 0;
    MTN_FOR_OWNED(bodies->layout, slot) {
        const int64_t place =
            place_in_sample(mtn_layout_id(bodies->layout, slot), bodies->count, size);
        if (place >= 0) {
            places[held] = place;
            slots[held++] = slot;
        }
    }
    double exact[3 * SAMPLE], mine[SAMPLE] = {0}, errors[SAMPLE];
    direct_sample(direct, held, slots, exact);
    const double *acceleration = mtn_field_view(bodies->acceleration);
    for (int64_t i = 0; mtn_ok(ctx) && i < held; i++)
        mine[places[i]] = relative_error(&acceleration[3 * slots[i]], &exact[3 * i]);
    if (!mtn_team_allreduce(ctx, mine, errors, size, MTN_DOUBLE, MTN_MAX))
        return;

    qsort(errors, (size_t)size, sizeof *errors, ascending);
    mtn_report(ctx, "force_error_median", errors[size / 2]);
    mtn_report(ctx, "force_error_99", errors[size * 99 / 100]);
    mtn_report(ctx, "force_error_max", errors[size - 1]);
}
