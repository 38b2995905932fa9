/* The fields and scalars that make up a run's state, and the search for non-finite ones. */
#include "run.h"

#include "report/verify_digests.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

bool mtn_run_still_open(const mtn_run *run, const char *call) {
    if (run && run->phase != MTN_RUN_OPEN)
        mtn_fail(run->ctx, MTN_FAILED, "call %s before the run's first step", call);
    return run && mtn_ok(run->ctx);
}

bool mtn_run_has_name(const mtn_run *run, const char *name) {
    for (int k = 0; k < run->kept_count; k++)
        if (strcmp(run->kept[k].name, name) == 0)
            return true;
    return false;
}

bool mtn_run_keep_item(mtn_run *run, const char *call, mtn_kept item) {
    if (!mtn_run_still_open(run, call))
        return false;
    mtn_context *ctx = run->ctx;
    if (!item.name || (!item.field && !item.scalar))
        mtn_fail(ctx, MTN_FAILED, "%s was given NULL", call);
    else if (!*item.name || strpbrk(item.name, "/=\n") || strcmp(item.name, ".") == 0)
        mtn_fail(ctx, MTN_FAILED, "%s: cannot store \"%s\"; give it a name without / or =", call,
                 item.name);
    else if (mtn_run_has_name(run, item.name))
        mtn_fail(ctx, MTN_FAILED, "%s: the run already has something named \"%s\"", call,
                 item.name);
    if (!item.name || !(item.name = mtn_format(ctx, "%s", item.name)))
        return false;
    mtn_kept *longer = mtn_resize(ctx, run->kept, run->kept_count + 1, sizeof item);
    if (!longer)
        return false;
    run->kept = longer;
    run->kept[run->kept_count++] = item;
    return true;
}

bool mtn_run_keeps(const mtn_run *run, const mtn_field *field) {
    for (int k = 0; k < run->kept_count; k++)
        if (run->kept[k].field == field)
            return true;
    return false;
}

static bool on_one_container(const mtn_field *a, const mtn_field *b) {
    return a->layout->container == b->layout->container;
}

/* Containers may use the same names, as all particles do "Coordinates". The second field of a name
 * is then stored as "NAME (2)". On one container it keeps the name, and so is refused. */
static int namesakes_of(const mtn_run *run, const mtn_field *field) {
    int count = 0;
    for (int k = 0; k < run->kept_count; k++) {
        const mtn_field *other = run->kept[k].field;
        if (!other || strcmp(other->name, field->name) != 0)
            continue;
        if (on_one_container(other, field))
            return 0;
        count++;
    }
    return count;
}

static bool keep_field(mtn_run *run, const char *call, mtn_field *field) {
    if (!run || !field)
        return mtn_run_keep_item(run, call, (mtn_kept){0}) && field;
    const int namesakes = namesakes_of(run, field);
    MTN_SCRATCH char *numbered =
        namesakes ? mtn_format(run->ctx, "%s (%d)", field->name, namesakes + 1) : NULL;
    return mtn_run_keep_item(run, call,
                             (mtn_kept){.name = numbered ? numbered : field->name, .field = field});
}

void mtn_run_keep(mtn_run *run, mtn_field *field) {
    keep_field(run, __func__, field);
}

void mtn_run_keep_optional(mtn_run *run, mtn_field *field) {
    if (keep_field(run, __func__, field))
        run->kept[run->kept_count - 1].optional = true;
}

static mtn_run_output *output_for(mtn_run *run, const mtn_field *field) {
    for (int k = 0; k < run->output_count; k++)
        if (on_one_container(run->outputs[k].fields[0], field))
            return &run->outputs[k];
    mtn_run_output *longer =
        mtn_resize(run->ctx, run->outputs, run->output_count + 1, sizeof *longer);
    if (!longer)
        return NULL;
    run->outputs = longer;
    return &longer[run->output_count++];
}

void mtn_run_track(mtn_run *run, mtn_field *field) {
    mtn_run_output *output =
        run && keep_field(run, __func__, field) ? output_for(run, field) : NULL;
    mtn_field **longer =
        output ? mtn_resize(run->ctx, output->fields, output->count + 1, sizeof(mtn_field *))
               : NULL;
    if (!longer)
        return;
    output->fields = longer;
    output->fields[output->count++] = field;
}

void mtn_run_track_derived(mtn_run *run, mtn_field *field) {
    mtn_run_track(run, field);
    if (run && mtn_ok(run->ctx))
        run->kept[run->kept_count - 1].derived = run->kept[run->kept_count - 1].absent = true;
}

void mtn_run_track_fields(mtn_run *run, int count, mtn_field *const *fields) {
    if (run && (count < 0 || (count > 0 && !fields)))
        mtn_fail(run->ctx, MTN_FAILED, "mtn_run_track_fields needs a list and its length");
    for (int k = 0; fields && k < count; k++)
        mtn_run_track(run, fields[k]);
}

void mtn_run_keep_real(mtn_run *run, const char *name, double *value) {
    mtn_run_keep_item(run, __func__, (mtn_kept){.name = name, .type = MTN_DOUBLE, .scalar = value});
}

void mtn_run_keep_int(mtn_run *run, const char *name, int64_t *value) {
    mtn_run_keep_item(run, __func__, (mtn_kept){.name = name, .type = MTN_INT64, .scalar = value});
}

void mtn_run_before_write(mtn_run *run, mtn_run_hook *hook, void *user) {
    if (!mtn_run_still_open(run, __func__))
        return;
    run->hook = hook;
    run->user = user;
}

static mtn_phrase suspect_steps(const mtn_run *run) {
    const long long first = run->finite_step + 1, last = run->step;
    mtn_phrase steps;
    if (run->phase == MTN_RUN_OPEN)
        snprintf(steps.text, sizeof steps.text, "before the first step; check the initial values");
    else if (first > last)
        snprintf(steps.text, sizeof steps.text, "when it was to be written, after step %lld", last);
    else
        snprintf(steps.text, sizeof steps.text,
                 "in steps %lld to %lld; the run may be unstable, so try a smaller time step",
                 first, last);
    return steps;
}

void mtn_run_inspect(mtn_run *run) {
    mtn_context *ctx = run->ctx;
    const double began = mtn_seconds_running(ctx);
    /* Fields come first, since a scalar such as the time step usually goes bad because one did. */
    for (const mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++) {
        const int64_t id = item->field ? mtn_field_first_non_finite(item->field) : -1;
        if (id < 0)
            continue;
        mtn_layout *layout = item->field->layout;
        const mtn_phrase place = mtn_layout_place(layout, id);
        if (mtn_agree(ctx))
            mtn_fail(ctx, MTN_FAILED, "field \"%s\" is not finite at %s; it went wrong %s",
                     item->name, place.text, suspect_steps(run).text);
    }
    for (const mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++)
        if (item->scalar && !run->left && item->type == MTN_DOUBLE &&
            !isfinite(*(double *)item->scalar))
            mtn_fail(ctx, MTN_FAILED, "\"%s\" is not finite; it went wrong %s", item->name,
                     suspect_steps(run).text);
    run->finite_step = run->step;
    run->times.inspection = mtn_seconds_running(ctx) - began;
    run->inspected = run->times.now;
}

double mtn_run_state_bytes(const mtn_run *run) {
    double bytes = 0;
    for (const mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++)
        if (item->field)
            bytes += (double)item->field->layout->total * (double)item->field->entry_size;
    for (const mtn_found *one = run->found; one < run->found + run->found_count; one++)
        if (one->item.field)
            bytes += (double)one->item.field->layout->total * (double)one->item.field->entry_size;
    return bytes;
}

/* A scalar's own bits, unless the ranks disagree on them. */
static uint64_t scalar_digest(mtn_context *ctx, const void *scalar) {
    int64_t bits;
    memcpy(&bits, scalar, sizeof bits);
    const uint64_t least = (uint64_t)mtn_all_min(ctx, bits);
    const uint64_t spread = (uint64_t)mtn_all_max(ctx, bits) - least;
    return least + spread * UINT64_C(0x9e3779b97f4a7c15);
}

void mtn_run_audit(const mtn_run *run) {
    if (!mtn_digest_log_of(run->ctx)->on)
        return;
    for (const mtn_kept *item = run->kept; item < run->kept + run->kept_count; item++)
        if (!item->absent)
            mtn_digest_log_note(run->ctx, run->step, item->name,
                                item->field ? mtn_field_digest(1, &item->field)
                                            : scalar_digest(run->ctx, item->scalar));
}
