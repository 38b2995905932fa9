/* Makes an integrator's work fields and sums of rates. */
#include "rate_sums.h"

#include <string.h>

mtn_rate_sum mtn_rate_sum_of(const mtn_evolving *part, int stage, const double *weights, double h) {
    mtn_rate_sum sum = {0};
    for (int k = 0; k <= stage; k++)
        if (weights[k] != 0 || k == stage) {
            sum.rates[sum.count] = k == stage ? part->rate : part->work[k];
            sum.factors[sum.count++] = weights[k] * h;
        }
    return sum;
}

mtn_field *mtn_field_like(mtn_field *u, const char *name) {
    mtn_field *made = mtn_field_create(u->layout, name, u->entry.type, u->entry.components);
    if (made && u->layout->type->copy_sides)
        u->layout->type->copy_sides(made, u, false);
    return made;
}

mtn_field *mtn_evolving_work(mtn_evolving *part, int index) {
    if (!part->work[index])
        part->work[index] = mtn_field_delist(mtn_field_like(part->u, "stage"));
    return part->work[index];
}

void mtn_evolving_update(const mtn_evolving *part, mtn_span_kernel *kernel, const void *user) {
    mtn_field *u = part->u;
    MTN_PHASE(u->layout->ctx, "stage sums");
    mtn_field_note(u, MTN_READ);
    mtn_field_note(part->rate, MTN_READ);
    mtn_field_note(part->held, MTN_READ);
    mtn_field_note(part->remainder, MTN_READ);
    mtn_sweep_locally(&(mtn_sweeper){u->layout, .components = u->entry.components}, kernel, user, 0,
                      NULL);
    if (u->layout->type->hold_sides && mtn_ok(u->layout->ctx))
        u->layout->type->hold_sides(u);
    mtn_field_changed(u);
    mtn_field_changed(part->remainder);
}

void mtn_copy_span(mtn_field *to, const mtn_field *from, int64_t first, int64_t count) {
    if (!to || !from)
        return;
    const size_t size = mtn_type_size(to->entry.type), at = (size_t)first * size;
    memcpy((char *)to->data + at, (const char *)from->data + at, (size_t)count * size);
}
