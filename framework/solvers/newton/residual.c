/* Evaluates Newton's residual from its loops, its callback and its shift. */
#include "newton.h"

#include <math.h>

const mtn_use *mtn_newton_use_of_u(const mtn_newton *newton, const mtn_loop *loop) {
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->field == newton->u)
            return use;
    return NULL;
}

mtn_field **mtn_loop_only_output(mtn_loop *loop) {
    mtn_field **output = NULL;
    for (mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        if (use->written && (output || use->read))
            return NULL;
        output = use->written ? &use->field : output;
    }
    return output;
}

void mtn_newton_run_loop(mtn_newton *newton, mtn_loop *loop, mtn_field *out, mtn_matrix *matrix) {
    mtn_field **output = mtn_loop_only_output(loop);
    if (!output && !loop->kind->assemble)
        mtn_fail(loop->ctx, MTN_FAILED, "a loop of a residual must go on writing one field");
    if (!output || loop->mask)
        mtn_field_fill(out, 0);
    if (!mtn_ok(loop->ctx))
        return;
    loop->in_product = true;
    if (output) {
        mtn_field *declared = *output;
        *output = out;
        mtn_loop_iterate(loop, 1);
        *output = declared;
    } else if (loop->kind->assemble) {
        loop->kind->assemble(loop, out, matrix, newton->u, newton->differences);
    }
    loop->in_product = false;
    loop->step--; /* whatever changes with the step must hold still for a solve */
}

/* r = weight F(u) + keep r */
static void add_terms(mtn_newton *newton, double weight, mtn_field *r, double keep) {
    const mtn_newton_desc *settings = &newton->settings;
    for (int k = settings->residual ? -1 : 0; k < newton->loop_count; k++) {
        mtn_field *term = weight == 1 && keep == 0 ? r : newton->part;
        if (k >= 0) {
            mtn_newton_run_loop(newton, newton->loops[k], term, NULL);
        } else {
            mtn_field_set_ghosts(newton->u, false);
            if (mtn_ok(newton->ctx))
                settings->residual(newton->u, term, settings->user);
            mtn_field_changed(term);
        }
        if (term != r)
            mtn_field_axpby(r, weight, term, keep);
        keep = 1;
    }
}

bool mtn_newton_evaluate(mtn_newton *newton, mtn_field *r) {
    if (!newton || !mtn_ok(newton->ctx))
        return false;
    MTN_COLLECTIVE(newton->ctx);
    if (!mtn_vectors_fit(newton->u->layout, newton->components, newton->u, r, __func__, "r"))
        return false;
    mtn_range_guard guard;
    mtn_range_guard_begin(newton, &guard);
    mtn_field_fill(newton->trial, 0);
    add_terms(newton, 1, newton->trial, 0);
    mtn_field_copy(r, newton->trial);
    return mtn_range_guard_end(&guard);
}

typedef struct {
    const mtn_newton *newton;
    double *vector;
} masking;

static void mark_fixed(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const masking *job = user;
    const mtn_field *held = job->newton->settings.held;
    uint8_t *fixed = job->newton->fixed->data, any = 0;
    for (int64_t i = first; i < first + count; i++)
        any |= fixed[i] = job->vector[i] == 0 || (held && ((const uint8_t *)held->data)[i]);
    mtn_tally_add(tallies, 1, &(double){any});
}

/* The points that the sides hold are the zeros of a field that is filled with ones. */
void mtn_newton_find_fixed(mtn_newton *newton) {
    double any = 0;
    mtn_field_note(newton->settings.held, MTN_READ);
    mtn_field_fill(newton->part, 1);
    mtn_sweep(&newton->values, mark_fixed, &(masking){newton, newton->part->data}, MTN_MAX, 1,
              &any);
    mtn_field_changed(newton->fixed);
    newton->any_fixed = any > 0;
}

MTN_KERNEL static void zero_fixed(int64_t first, int64_t count, mtn_tally *tallies,
                                  const void *user) {
    (void)tallies;
    const masking job = *(const masking *)user;
    const uint8_t *fixed = job.newton->fixed->data;
    for (int64_t i = first; i < first + count; i++)
        job.vector[i] = fixed[i] ? 0 : job.vector[i];
}

void mtn_newton_zero_fixed(const mtn_newton *newton, mtn_field *vector) {
    if (newton->any_fixed)
        mtn_sweep(&newton->values, zero_fixed, &(masking){newton, vector->data}, MTN_SUM, 0, NULL);
    mtn_field_changed(vector);
}

MTN_KERNEL static void add_magnitudes(int64_t first, int64_t count, mtn_tally *tallies,
                                      const void *user) {
    const mtn_field *vector = user;
    const int64_t width = vector->entry.components;
    const double *values = (const double *)vector->data + first * width;
    double terms[MTN_SPAN];
    for (int c = 0; c < width; c++) {
        for (int64_t i = 0; i < count; i++)
            terms[i] = fabs(values[i * width + c]);
        mtn_tally_add(&tallies[c], count, terms);
    }
}

void mtn_newton_norms(const mtn_newton *newton, const mtn_field *vector, double *norms) {
    mtn_sweep(&newton->slots, add_magnitudes, vector, MTN_SUM, newton->components, norms);
}

bool mtn_newton_residual(mtn_newton *newton, mtn_field *r) {
    mtn_range_guard guard;
    mtn_range_guard_begin(newton, &guard);
    if (newton->shift.origin) {
        mtn_field *moved = newton->shift.mass ? newton->part : r;
        mtn_field_copy(moved, newton->u);
        mtn_field_axpby(moved, -1, newton->shift.origin, 1);
        if (newton->shift.mass)
            mtn_matrix_apply(newton->shift.mass, moved, r);
        else if (newton->shift.lumped)
            mtn_field_multiply(r, r, newton->shift.lumped);
    }
    add_terms(newton, newton->shift.weight, r, newton->shift.origin != NULL);
    mtn_newton_zero_fixed(newton, r);
    if (!mtn_range_guard_end(&guard))
        return false;
    const int64_t id = mtn_field_first_non_finite(r);
    if (id >= 0 && mtn_ok(newton->ctx)) {
        newton->flaw = MTN_NEWTON_NOT_FINITE;
        snprintf(newton->flaw_text.text, sizeof newton->flaw_text.text,
                 "the residual is infinite or not a number at %.200s",
                 mtn_layout_place(r->layout, id).text);
    }
    return id < 0 && mtn_ok(newton->ctx);
}

typedef struct {
    const mtn_newton *newton;
    double t;
    const double *x;
} displacement;

MTN_KERNEL static void displace(int64_t first, int64_t count, mtn_tally *tallies,
                                const void *user) {
    (void)tallies;
    const displacement job = *(const displacement *)user;
    const double *point = job.newton->point->data;
    const uint8_t *fixed = job.newton->fixed->data;
    double *u = job.newton->u->data;
    for (int64_t i = first; i < first + count; i++)
        u[i] = fixed[i] ? point[i] : point[i] + job.t * job.x[i];
}

bool mtn_newton_try(mtn_newton *newton, double t, const mtn_field *x, mtn_field *r) {
    mtn_sweep(&newton->values, displace, &(displacement){newton, t, x->data}, MTN_SUM, 0, NULL);
    mtn_field_changed(newton->u);
    return mtn_newton_residual(newton, r);
}

bool mtn_newton_difference(mtn_newton *newton, double t, const mtn_field *x, mtn_field *y) {
    const bool sound = mtn_newton_try(newton, t, x, y);
    mtn_field_axpby(y, -1, newton->residual, 1);
    mtn_field_copy(newton->u, newton->point);
    return sound;
}
