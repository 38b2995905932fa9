/* Makes a loop, and takes its declarations. */
#include "loop.h"

#include "check/watch.h"
#include <math.h>

mtn_loop *mtn_loop_create(mtn_context *ctx, size_t size, const mtn_loop_kind *kind,
                          mtn_layout *layout, void (*kernel)(void), void *user, const char *call) {
    if (!kernel)
        mtn_fail(ctx, MTN_FAILED, "%s needs a kernel", call);
    mtn_loop *loop = mtn_alloc(ctx, 1, size);
    if (loop)
        *loop = (mtn_loop){.ctx = ctx,
                           .kind = kind,
                           .layout = layout,
                           .kernel = kernel,
                           .user = user,
                           .call = call,
                           .checked = true,
                           .run_round = -1};
    return loop;
}

void mtn_loop_changed(mtn_loop *loop) {
    mtn_context *ctx = loop->ctx;
    for (int thread = 0; loop->workers && thread < ctx->threads; thread++)
        mtn_free(ctx, loop->workers[thread].room);
    mtn_free(ctx, loop->workers);
    mtn_free(ctx, (void *)loop->exchanges);
    mtn_tallies_destroy(loop->tallies);
    loop->workers = NULL;
    loop->exchanges = NULL;
    loop->tallies = NULL;
}

void mtn_loop_destroy(mtn_loop *loop) {
    if (!loop)
        return;
    mtn_loop_changed(loop);
    if (loop->kind->release)
        loop->kind->release(loop);
    mtn_context *ctx = loop->ctx;
    MTN_FREE_ALL(ctx, loop->uses, loop->ops, loop->results, loop->own_batches, loop);
}

static bool admits(mtn_loop *loop, mtn_use *use, const char *call) {
    if (!loop || !mtn_ok(loop->ctx))
        return false;
    if (!use->field) {
        mtn_fail(loop->ctx, MTN_FAILED, "%s: the field is NULL", call);
        return false;
    }
    if (loop->kind->admit)
        loop->kind->admit(loop, use, call);
    else if (use->field->layout != loop->layout)
        mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" is not on the %ss of this loop", call,
                 use->field->name, loop->kind->watch->item);
    return mtn_ok(loop->ctx);
}

void mtn_loop_declare(mtn_loop *loop, mtn_use use, const char *call) {
    if (!admits(loop, &use, call))
        return;
    mtn_context *ctx = loop->ctx;
    for (const mtn_use *other = loop->uses; other < loop->uses + loop->use_count; other++)
        if (other->field == use.field && !other->read && !other->written && mtn_use_changes(&use))
            mtn_fail(ctx, MTN_FAILED, "%s: the loop itself needs field \"%s\"; write it in another",
                     call, use.field->name);
        else if (other->field == use.field && (use.partner || other->partner))
            mtn_fail(ctx, MTN_FAILED,
                     "%s: the loop has field \"%s\" already; declare each time level once, with "
                     "mtn_loop_rotates, which makes both an `in`",
                     call, use.field->name);
        else if (other->field == use.field && (use.written || other->written))
            mtn_fail(ctx, MTN_FAILED,
                     "%s: the loop has field \"%s\" already; to read and write it, declare it "
                     "once, with mtn_loop_updates",
                     call, use.field->name);
    use.name = use.field->name;
    use.two_arrays =
        use.read && use.written && !use.partner && (use.with_halo || loop->kind->repeats);
    mtn_loop_changed(loop);
    if ((loop->uses = mtn_resize(ctx, loop->uses, loop->use_count + 1, sizeof use)))
        loop->uses[loop->use_count++] = use;
}

void mtn_loop_reads(mtn_loop *loop, mtn_field *field) {
    mtn_loop_declare(loop, (mtn_use){field, .read = true, .with_halo = true}, __func__);
}

void mtn_loop_reads_pointwise(mtn_loop *loop, mtn_field *field) {
    mtn_loop_declare(loop, (mtn_use){field, .read = true}, __func__);
}

void mtn_loop_writes(mtn_loop *loop, mtn_field *field) {
    mtn_loop_declare(loop, (mtn_use){field, .written = true}, __func__);
}

void mtn_loop_updates(mtn_loop *loop, mtn_field *field) {
    mtn_loop_declare(loop, (mtn_use){field, .read = true, .with_halo = true, .written = true},
                     __func__);
}

void mtn_loop_updates_pointwise(mtn_loop *loop, mtn_field *field) {
    mtn_loop_declare(loop, (mtn_use){field, .read = true, .written = true}, __func__);
}

void mtn_loop_rotates(mtn_loop *loop, mtn_field *field, mtn_field *old) {
    if (!loop)
        return;
    if (!field || !old || field == old)
        mtn_fail(loop->ctx, MTN_FAILED, "mtn_loop_rotates needs two different fields");
    else if (field->layout != old->layout || field->entry.type != old->entry.type ||
             field->entry.components != old->entry.components)
        mtn_fail(loop->ctx, MTN_FAILED,
                 "mtn_loop_rotates: fields \"%s\" and \"%s\" must have the same layout, type and "
                 "number of components",
                 field->name, old->name);
    mtn_loop_declare(
        loop, (mtn_use){field, .read = true, .with_halo = true, .written = true, .partner = old},
        __func__);
    mtn_loop_declare(loop, (mtn_use){old, .read = true, .partner = field}, __func__);
}

mtn_loop *mtn_loop_uses(mtn_loop *loop, int count, const mtn_declaration *declarations) {
    static void (*const calls[])(mtn_loop *, mtn_field *) = {
        [MTN_READ_ACCESS] = mtn_loop_reads,
        [MTN_POINTWISE_READ_ACCESS] = mtn_loop_reads_pointwise,
        [MTN_WRITE_ACCESS] = mtn_loop_writes,
        [MTN_UPDATE_ACCESS] = mtn_loop_updates,
        [MTN_POINTWISE_UPDATE_ACCESS] = mtn_loop_updates_pointwise};
    if (loop && (count < 0 || (count > 0 && !declarations)))
        mtn_fail(loop->ctx, MTN_FAILED, "mtn_loop_uses needs a list and its length");
    for (int k = 0; loop && declarations && k < count && mtn_ok(loop->ctx); k++) {
        const mtn_declaration *list = &declarations[k];
        if ((unsigned)list->access > MTN_ROTATE_ACCESS || list->count < 1 || !list->fields)
            mtn_fail(loop->ctx, MTN_FAILED,
                     "mtn_loop_uses: declaration %d needs an access and at least one field", k);
        else if (list->access == MTN_ROTATE_ACCESS && list->count % 2 != 0)
            mtn_fail(loop->ctx, MTN_FAILED,
                     "MTN_ROTATES takes fields in pairs, each followed by its older time level");
        else if (list->access == MTN_ROTATE_ACCESS)
            for (int at = 0; at < list->count; at += 2)
                mtn_loop_rotates(loop, list->fields[at], list->fields[at + 1]);
        else
            for (int at = 0; at < list->count; at++)
                calls[list->access](loop, list->fields[at]);
    }
    return loop;
}

int mtn_loop_reduces(mtn_loop *loop, mtn_op op) {
    if (!loop || !mtn_ok(loop->ctx))
        return 0;
    mtn_context *ctx = loop->ctx;
    const int position = loop->reduction_count;
    if ((unsigned)op > MTN_MAX)
        mtn_fail(ctx, MTN_FAILED, "mtn_loop_reduces takes MTN_SUM, MTN_MIN or MTN_MAX");
    mtn_loop_changed(loop);
    loop->ops = mtn_resize(ctx, loop->ops, position + 1, sizeof *loop->ops);
    if (!(loop->results = mtn_resize(ctx, loop->results, position + 1, sizeof *loop->results)))
        return 0;
    loop->ops[position] = op;
    loop->results[position] = NAN;
    return loop->reduction_count++;
}

int mtn_loop_integrates(mtn_loop *loop) {
    if (loop && !loop->kind->has_volumes)
        mtn_fail(
            loop->ctx, MTN_FAILED,
            "mtn_loop_integrates needs a grid's loop; here, use mtn_loop_reduces with MTN_SUM, "
            "and weight each term by its volume in the kernel");
    else if (loop && loop->reduction_count >= 64)
        mtn_fail(loop->ctx, MTN_FAILED,
                 "mtn_loop_integrates must declare one of a loop's first 64 reductions");
    const int position = mtn_loop_reduces(loop, MTN_SUM);
    if (loop && mtn_ok(loop->ctx))
        loop->integrals |= UINT64_C(1) << position;
    return position;
}

void mtn_loop_only(mtn_loop *loop, mtn_field *mask) {
    if (!loop || (mask && !admits(loop, &(mtn_use){.field = mask}, __func__)))
        return;
    if (mask && (mask->entry.type != MTN_BYTE || mask->entry.components != 1))
        mtn_fail(loop->ctx, MTN_FAILED, "mtn_loop_only: field \"%s\" must hold one MTN_BYTE",
                 mask->name);
    loop->mask = mask;
    mtn_loop_changed(loop);
}

double mtn_loop_evaluate(mtn_loop *loop, mtn_op op) {
    if (loop && loop->reduction_count == 0)
        mtn_loop_reduces(loop, op);
    if (loop && mtn_ok(loop->ctx) && (loop->reduction_count > 1 || loop->ops[0] != op))
        mtn_fail(loop->ctx, MTN_FAILED,
                 "mtn_loop_evaluate: the loop has another reduction; use mtn_loop_iterate and "
                 "mtn_loop_result");
    mtn_loop_iterate(loop, 1);
    return mtn_loop_result(loop, 0);
}

double mtn_loop_result(const mtn_loop *loop, int reduction) {
    if (loop && (reduction < 0 || reduction >= loop->reduction_count))
        mtn_fail(loop->ctx, MTN_FAILED, "mtn_loop_result: the loop has no reduction %d", reduction);
    return loop && mtn_ok(loop->ctx) ? loop->results[reduction] : NAN;
}
