/* --check for a grid's loops. A kernel is pure, so it can be run on each point twice: with all the
 * true values, and with only those that it declared. The results must be the same, and nothing but
 * the point's own outputs may change. The real step follows, untouched. */
#include "check_loop.h"

#include <stdlib.h>
#include <string.h>

#define FOR_PROPS(stage, prop)                                                                     \
    for (const mtn_prop *(prop) = (stage)->props; (prop) < (stage)->props + (stage)->count;        \
         (prop)++)

static bool is_result(const mtn_prop *prop) {
    return prop->role == MTN_OUTPUT || prop->role == MTN_TERMS;
}

/* A loop that writes faces too runs on points that a field of centres lacks. */
static bool has_point(const mtn_prop *prop, const int64_t point[3]) {
    bool has = true;
    for (int axis = 0; prop->field && axis < 3; axis++)
        has &= point[axis] < prop->field->layout->brick.whole[axis];
    return has;
}

static int64_t slot_of(const mtn_rehearsal *stage, const int64_t point[3]) {
    return mtn_slot_at(&stage->loop->grid->mine, point);
}

static mtn_extent around(const mtn_rehearsal *stage, const int64_t point[3], int64_t reach) {
    mtn_extent near;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t width = axis < stage->loop->grid->dimension ? reach : 0;
        near.low[axis] = point[axis] - width;
        near.high[axis] = point[axis] + width + 1;
    }
    return near;
}

static void copy_entry(const mtn_prop *prop, char *to, char *from, int64_t slot) {
    memcpy(mtn_prop_entry(prop, to, slot), mtn_prop_entry(prop, from, slot), prop->size);
}

static bool shows(const mtn_prop *prop, char *values, int64_t slot) {
    return !memcmp(mtn_prop_entry(prop, prop->shown, slot), mtn_prop_entry(prop, values, slot),
                   prop->size);
}

static void expect(const mtn_rehearsal *stage, const mtn_prop *prop, char *values, int64_t slot) {
    static const char *const cures[] = {
        [MTN_INPUT] = "which is an input; write to `out`, and declare a field that is both read "
                      "and written with mtn_loop_updates",
        [MTN_OUTPUT] = "outside its box; write only the slot that MTN_FOR_CELLS gives",
        [MTN_TERMS] = "outside its box; write only the slot that MTN_FOR_CELLS gives",
        [MTN_UNDECLARED] = "but has not declared it; use mtn_loop_writes and the box's `out`"};
    if (!shows(prop, values, slot))
        mtn_rehearsal_refuse(stage, "writes", prop, slot, cures[prop->role]);
}

/* Runs the kernel on one point. Its results become the truth, or else are compared with that. */
static bool run_point(mtn_rehearsal *stage, const int64_t point[3], bool learning) {
    const mtn_box_loop *loop = stage->loop;
    const mtn_extent alone = around(stage, point, 0);
    const int64_t slot = slot_of(stage, point);
    FOR_PROPS(stage, prop) {
        if (is_result(prop))
            expect(stage, prop, prop->spoilt, slot);
    }
    mtn_grid_run_kernel(loop->grid, alone, 0, &stage->box, (mtn_box_kernel *)loop->base.kernel,
                        loop->base.user);
    bool same = true;
    FOR_PROPS(stage, prop) {
        if (!is_result(prop))
            continue;
        if (prop->field)
            mtn_boundary_pin(prop->field, prop->shown, alone);
        if (learning)
            copy_entry(prop, prop->truth, prop->shown, slot);
        same &= !has_point(prop, point) || shows(prop, prop->truth, slot);
        copy_entry(prop, prop->shown, prop->spoilt, slot);
    }
    return same;
}

/* Why the kernel may not read an input at `other` from `point`, or NULL if it may. */
static const char *why_not(const mtn_rehearsal *stage, const mtn_prop *prop, const int64_t point[3],
                           const int64_t other[3]) {
    const mtn_grid *grid = stage->loop->grid;
    int axes = 0;
    bool beyond = false;
    for (int axis = 0; axis < 3; axis++) {
        axes += other[axis] != point[axis];
        beyond |= llabs(other[axis] - point[axis]) > prop->reach ||
                  other[axis] >= prop->field->layout->brick.whole[axis] + grid->halo;
    }
    return beyond && prop->reach == 0     ? "though it is pointwise; declare it with mtn_loop_reads"
           : beyond                       ? "beyond the halo; give the grid a wider `halo`"
           : axes > 1 && !grid->diagonals ? "off the axes of its star; give the grid `diagonals`"
                                          : NULL;
}

/* Shows the inputs that a point may read, or hides them again. */
static void show_stencil(const mtn_rehearsal *stage, const int64_t point[3], bool show) {
    int64_t at[3];
    FOR_PROPS(stage, prop) {
        if (prop->role != MTN_INPUT)
            continue;
        const mtn_extent near = around(stage, point, prop->reach);
        MTN_FOR_POINTS(near, at) {
            if (why_not(stage, prop, point, at))
                continue;
            const int64_t slot = slot_of(stage, at);
            expect(stage, prop, show ? prop->spoilt : prop->truth, slot);
            copy_entry(prop, prop->shown, show ? prop->truth : prop->spoilt, slot);
        }
    }
}

static void show_sources(const mtn_rehearsal *stage, bool spoilt) {
    FOR_PROPS(stage, prop) {
        if (!is_result(prop))
            mtn_prop_show(stage, prop, spoilt ? prop->spoilt : prop->truth);
    }
}

/* Spoils one value at a time, the nearest first, until the point's result changes. */
static void find_stray_read(mtn_rehearsal *stage, const int64_t point[3]) {
    const int64_t here = slot_of(stage, point);
    int64_t at[3];
    show_sources(stage, false);
    if (!run_point(stage, point, false))
        mtn_rehearsal_refuse(stage, "gives other", NULL, here,
                             "when it runs again; a kernel may keep no state, and takes random "
                             "numbers from mtn_random_uniform");
    for (int64_t reach = 0; reach <= stage->loop->grid->halo + MTN_STRAY_REACH; reach++) {
        const mtn_extent near = around(stage, point, reach);
        FOR_PROPS(stage, prop) {
            if (is_result(prop))
                continue;
            MTN_FOR_POINTS(near, at) {
                const int64_t slot = slot_of(stage, at);
                const char *cure = prop->role == MTN_INPUT
                                       ? why_not(stage, prop, point, at)
                                       : "but has not declared it; use mtn_loop_reads and `in`";
                if (!cure || !mtn_ok(stage->ctx) || slot < -prop->margin ||
                    slot >= stage->loop->grid->mine.slots + prop->margin)
                    continue;
                copy_entry(prop, prop->shown, prop->spoilt, slot);
                if (!run_point(stage, point, false))
                    mtn_rehearsal_refuse(stage, "reads", prop, slot, cure);
                copy_entry(prop, prop->shown, prop->truth, slot);
            }
        }
    }
    mtn_rehearsal_refuse(stage, "computes its", NULL, here,
                         "from points far beyond the halo; look at the kernel's indices");
}

static void find_stray_writes(const mtn_rehearsal *stage, bool spoilt) {
    const int64_t slots = stage->loop->grid->mine.slots;
    FOR_PROPS(stage, prop) {
        char *values = spoilt || is_result(prop) ? prop->spoilt : prop->truth;
        for (int64_t slot = -prop->margin; slot < slots + prop->margin; slot++)
            expect(stage, prop, values, slot);
    }
}

/* Each output began spoilt, with its prop's place as the mark. */
static void find_unset_results(const mtn_rehearsal *stage, const int64_t point[3]) {
    const int64_t slot = slot_of(stage, point);
    FOR_PROPS(stage, prop) {
        if (!is_result(prop) || !has_point(prop, point))
            continue;
        const int mark = mtn_spoilt_by(prop->entry, mtn_prop_entry(prop, prop->truth, slot));
        if (mark >= 0 && mark < stage->count && is_result(&stage->props[mark]))
            mtn_rehearsal_refuse(stage, "reads, or does not set,", &stage->props[mark], slot,
                                 "which is an output; set every point, and take old values from "
                                 "the `in` that mtn_loop_updates gives");
    }
}

static bool is_chosen(const mtn_rehearsal *stage, const int64_t point[3]) {
    const mtn_field *mask = stage->loop->base.mask;
    return !mask || ((const uint8_t *)mask->data)[slot_of(stage, point)];
}

static void rehearse(mtn_rehearsal *stage) {
    const mtn_extent points = stage->loop->points;
    int64_t at[3];
    MTN_FOR_POINTS(points, at) {
        if (mtn_ok(stage->ctx) && is_chosen(stage, at))
            run_point(stage, at, true);
    }
    find_stray_writes(stage, false);
    show_sources(stage, true);
    MTN_FOR_POINTS(points, at) {
        if (!mtn_ok(stage->ctx))
            return;
        if (!is_chosen(stage, at))
            continue;
        find_unset_results(stage, at);
        show_stencil(stage, at, true);
        const bool same = run_point(stage, at, false);
        show_stencil(stage, at, false);
        if (!same)
            find_stray_read(stage, at);
    }
    find_stray_writes(stage, true);
}

int64_t mtn_check_loop(mtn_loop *base) {
    mtn_box_loop *loop = (mtn_box_loop *)base;
    if (loop->base.runs >= loop->base.next_check) {
        mtn_rehearsal stage = mtn_rehearsal_open(loop);
        if (mtn_ok(stage.ctx) && loop->grid->mine.slots > 0)
            rehearse(&stage);
        mtn_rehearsal_close(&stage);
        loop->base.next_check = loop->base.runs + 1 + loop->base.runs / 4;
    }
    return loop->base.next_check - loop->base.runs;
}
