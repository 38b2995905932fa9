/* Finds which value a faulty kernel used, and words the findings of a check. */
#include "stage.h"

#include "exchange/check_exchange.h"
#include <stdio.h>

static mtn_phrase place_of(const mtn_stage *stage, const mtn_prop *prop, int64_t slot) {
    const mtn_loop *loop = stage->loop;
    const mtn_layout *layout = prop && prop->layout ? prop->layout : loop->layout;
    if (stage->watch->place)
        return stage->watch->place(loop, layout, slot);
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "%s %lld", stage->watch->item,
             (long long)mtn_layout_id(layout, slot));
    return place;
}

/* Fails with the loop, the deed, the prop, the place, the step and the cure. */
static void refuse(const mtn_stage *stage, const char *deed, const mtn_prop *prop, int64_t slot,
                   const char *cure) {
    const mtn_loop *loop = stage->loop;
    mtn_context *ctx = stage->ctx;
    if (!mtn_ok(ctx))
        return;
    const char *title = loop->undeclared ? loop->call : "a loop without output";
    for (const mtn_prop *out = stage->props + stage->count; out-- > stage->props;)
        if (out->name && !out->undeclared && out->writes)
            title = mtn_format(ctx, "the loop for \"%s\"", out->name);
    const char *name = !prop        ? "values"
                       : prop->name ? mtn_format(ctx, "field \"%s\"", prop->name)
                                    : "a reduction's terms";
    mtn_fail(ctx, MTN_FAILED, "%s (%s) %s %s at %s, in step %lld, %s", title,
             mtn_kernel_phrase(loop->kernel).text, deed, name, place_of(stage, prop, slot).text,
             (long long)loop->step, cure);
}

void mtn_blame_write(const mtn_stage *stage, const mtn_prop *prop, int64_t slot) {
    const bool boxes = stage->loop->kind->has_volumes;
    refuse(stage, "writes", prop, slot,
           prop->writes && boxes ? "outside its box; write only the slot that MTN_FOR_CELLS gives"
           : prop->writes     ? "outside its range; write only the slots that the kernel is given, "
                                "and let each gather what its neighbours give it"
           : prop->undeclared ? "but has not declared it; use mtn_loop_writes and `out`"
           : stage->loop->undeclared
               ? "which is among the call's `reads`; if it is not read at neighbours, take it off "
                 "that list, and else write to another field"
               : "which is an input; write to `out`, and declare a field that is both read and "
                 "written with mtn_loop_updates");
}

void mtn_blame_fault(const mtn_stage *stage) {
    const mtn_loop *loop = stage->loop;
    int in = 0, out = 0;
    for (int k = 0; k < loop->use_count; k++) {
        in += loop->uses[k].read;
        out += loop->uses[k].written;
    }
    refuse(stage, "follows a bad pointer or index to its", NULL, stage->item,
           loop->undeclared
               ? "and would crash; look at its `user` and its indices"
               : mtn_format(stage->ctx,
                            "and would crash; the loop declares %d `in`, %d `out` and %d "
                            "`terms`; declare any that is missing, or look at its `user`",
                            in, out, loop->reduction_count));
}

void mtn_blame_box_start(const mtn_stage *stage, const mtn_prop *prop, int axis) {
    refuse(stage, "sets", prop, stage->item,
           mtn_format(stage->ctx,
                      "to a value that depends on where its box starts along %c; take positions "
                      "from the indices in the whole grid, which start at `box->first`",
                      "xyz"[axis]));
}

static void name_read(const mtn_stage *stage, const mtn_prop *prop, int64_t slot) {
    const mtn_loop *loop = stage->loop;
    const bool output = !prop->undeclared && prop->writes && !prop->reads;
    const char *better = stage->watch->cure ? stage->watch->cure(loop, stage->item, slot) : NULL;
    const char *unset = stage->watch->output_cure ? stage->watch->output_cure(loop) : NULL;
    refuse(stage, output ? "reads, or does not set," : "reads", prop, slot,
           output && unset ? unset
           : output ? "which is an output; set every item, and take old values from the `in` that "
                      "mtn_loop_updates gives"
           : prop->undeclared && loop->undeclared
               ? "where its ghosts may be stale; list the field among the call's `reads`"
           : prop->undeclared ? "but has not declared it; use mtn_loop_reads and `in`"
           : prop->older_level
               ? "which mtn_loop_rotates overwrites; to read it at other items, declare both time "
                 "levels with mtn_loop_updates, and have the kernel copy one to the other"
           : prop->reads == MTN_OWN_SLOT && prop->slots.near.size > 0
               ? "though it is pointwise; declare it with mtn_loop_reads"
           : better               ? better
           : stage->watch->beyond ? stage->watch->beyond
                                  : "which is not the item itself; read only that, or give a field "
                                    "with ghosts to mtn_loop_reads");
}

static bool matters(mtn_stage *stage, mtn_kernel_run plain, mtn_disguise disguise, bool by_flag) {
    mtn_stage_undo(stage);
    const mtn_kernel_run trial = mtn_stage_run(stage, disguise);
    return trial.hash != plain.hash || (by_flag && trial.invalid != plain.invalid);
}

/* Hides one slot at a time. One of a whole array is found only if it is among the first tried. */
static int64_t find_slot(mtn_stage *stage, mtn_kernel_run plain, mtn_disguise disguise,
                         bool by_flag) {
    enum { MOST_TRIES = 4096 };
    const mtn_prop *prop = &stage->props[disguise.prop];
    const mtn_batch *batches = (const mtn_batch *)(void *)prop->slots.around.bytes;
    int64_t tries = 0;
    for (int64_t k = 0; k < prop->hidden; k++)
        for (int64_t slot = batches[k].first; slot < batches[k].end && tries++ < MOST_TRIES;
             slot++) {
            disguise.slot = slot;
            if (matters(stage, plain, disguise, by_flag))
                return slot;
        }
    return MTN_NO_SLOT;
}

void mtn_blame_read(mtn_stage *stage, uint64_t noise) {
    const mtn_disguise none = {MTN_HIDE_NONE, MTN_NO_SLOT, noise};
    mtn_stage_undo(stage);
    const mtn_kernel_run plain = mtn_stage_run(stage, none);
    if (stage->watch->repeatable && matters(stage, plain, none, false))
        refuse(stage, "gives other", NULL, stage->item,
               "when it runs again; a kernel may keep no state, and takes random "
               "numbers from mtn_random_uniform");
    for (int by_flag = 0; by_flag < 2; by_flag++)
        for (int k = 0; k < stage->count && mtn_ok(stage->ctx); k++) {
            const mtn_disguise one = {k, MTN_NO_SLOT, noise};
            if (!matters(stage, plain, one, by_flag))
                continue;
            const mtn_prop *prop = &stage->props[k];
            const int64_t slot = find_slot(stage, plain, one, by_flag);
            const bool own_layout = prop->slots.own >= 0 || !prop->slots.near.size;
            name_read(stage, prop,
                      slot != MTN_NO_SLOT ? slot
                      : own_layout        ? stage->item
                                          : ((mtn_batch *)(void *)prop->slots.near.bytes)->first);
        }
    refuse(stage, "computes its", NULL, stage->item,
           "from some that it has not declared; look at the kernel's indices");
}
