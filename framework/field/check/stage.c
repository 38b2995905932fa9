/* Runs a kernel on one item, with the values round it saved, disguised and put back. */
#include "stage.h"

#include "exchange/check_exchange.h"
#include "hash.h"
#include <fenv.h>
#include <math.h>

enum { SLOTS_BESIDE = 2 };
static const double HUGE_VALUE = 1e30, JITTER = 1e-5;

static const mtn_batch *batches_of(const mtn_prop *prop) {
    return (const mtn_batch *)(void *)prop->slots.around.bytes;
}

static int64_t batch_count(const mtn_prop *prop) {
    return prop->slots.around.size / (int64_t)sizeof(mtn_batch);
}

static char *entry_at(const mtn_prop *prop, int64_t slot) {
    return prop->array + slot * (int64_t)prop->size;
}

/* Copies the batches from `first` to `end` - 1 between a buffer and the array. */
static void copy(const mtn_prop *prop, char *buffer, int64_t first, int64_t end, bool to_array) {
    for (int64_t k = 0; k < end; k++) {
        const mtn_batch slots = batches_of(prop)[k];
        const size_t bytes = (size_t)(slots.end - slots.first) * prop->size;
        char *there = entry_at(prop, slots.first);
        if (k >= first)
            memcpy(to_array ? there : buffer, to_array ? buffer : there, bytes);
        buffer += bytes;
    }
}

static void list_slots(mtn_stage *stage, mtn_prop *prop, bool whole) {
    mtn_context *ctx = stage->ctx;
    mtn_surroundings *slots = &prop->slots;
    const mtn_layout *layout = prop->layout;
    slots->around.size = slots->near.size = 0;
    slots->own =
        !layout || !stage->loop->layout || layout == stage->loop->layout ? stage->item : -1;
    if (prop->undeclared && !prop->undeclared->lent) {
        slots->own = -1;
        prop->hidden = 0;
        return;
    }
    if (layout && stage->watch->surround)
        stage->watch->surround(stage->loop, stage->item, layout, slots);
    const int64_t least = layout ? -layout->margin : INT64_MIN;
    const int64_t most = layout ? layout->slots + layout->margin : INT64_MAX;
    if (whole && layout)
        mtn_add_slots(ctx, &slots->around, least, most);
    else if (slots->own >= 0)
        mtn_add_slots(ctx, &slots->around, mtn_max(slots->own - SLOTS_BESIDE, least),
                      mtn_min(slots->own + SLOTS_BESIDE + 1, most));
    int64_t hidden[MTN_ANY_SLOT + 1] = {[MTN_NEAR_SLOTS] = batch_count(prop)};
    mtn_array_append(ctx, &slots->around, slots->near.bytes, slots->near.size);
    hidden[MTN_OWN_SLOT] = batch_count(prop);
    if (slots->own >= 0)
        mtn_add_slots(ctx, &slots->around, slots->own, slots->own + 1);
    hidden[MTN_NOWHERE] = batch_count(prop);
    prop->hidden = hidden[prop->reads];
}

void mtn_stage_aim(mtn_stage *stage, int64_t item, bool whole) {
    stage->item = item;
    for (int k = 0; k < stage->count; k++) {
        mtn_prop *prop = &stage->props[k];
        if (!prop->layout) {
            stage->worker.terms[k] = stage->term_room + (2 * k + 1) * stage->term_margin - item;
            prop->array = (char *)stage->worker.terms[k];
        }
        list_slots(stage, prop, whole);
        int64_t bytes = 0;
        for (int64_t at = 0; at < batch_count(prop); at++)
            bytes += (batches_of(prop)[at].end - batches_of(prop)[at].first) * (int64_t)prop->size;
        if (!mtn_array_reserve(stage->ctx, &prop->truth, bytes + 1) ||
            !mtn_array_reserve(stage->ctx, &prop->shown, bytes + 1))
            return;
        prop->truth.size = prop->shown.size = bytes;
        copy(prop, prop->truth.bytes, 0, batch_count(prop), false);
    }
}

static bool is_real(const mtn_prop *prop) {
    return prop->entry.type == MTN_DOUBLE || prop->entry.type == MTN_FLOAT;
}

/* Moves each real in the buffer a little, or else makes it huge. */
static void scramble(const mtn_prop *prop, uint64_t seed, bool slightly) {
    double *doubles = (double *)(void *)prop->shown.bytes;
    float *floats = (float *)(void *)prop->shown.bytes;
    const bool wide = prop->entry.type == MTN_DOUBLE;
    for (int64_t k = 0; k < prop->shown.size / (wide ? 8 : 4); k++) {
        const double chance = (double)(int64_t)mtn_hash_word(seed + (uint64_t)k) * 0x1p-63;
        const double old = wide ? doubles[k] : floats[k];
        const double value =
            slightly ? old + JITTER * chance * (old != 0 ? fabs(old) : 1) : chance * HUGE_VALUE;
        if (wide)
            doubles[k] = value;
        else
            floats[k] = (float)value;
    }
}

/* A sign can be read without raising a flag. A kernel that runs once must therefore get the true
 * one, and any other gets the opposite. */
static void set_signs(const mtn_prop *prop, bool opposite) {
    const int64_t size = (int64_t)mtn_type_size(prop->entry.type);
    const int64_t top = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? size - 1 : 0;
    for (int64_t at = top; at < prop->shown.size; at += size)
        prop->shown.bytes[at] |=
            (char)((opposite ? ~prop->truth.bytes[at] : prop->truth.bytes[at]) & 0x80);
}

static void fill_buffer(const mtn_stage *stage, const mtn_prop *prop, int mark, uint64_t noise,
                        bool hidden) {
    const uint64_t seed = mtn_hash_word(noise * MTN_SPOIL_MARKS + (uint64_t)mark);
    const int64_t values = prop->shown.size / (int64_t)mtn_type_size(prop->entry.type);
    memcpy(prop->shown.bytes, prop->truth.bytes, (size_t)prop->truth.size);
    if (noise && is_real(prop) && (hidden || (noise % 2 == 0 && prop->hidden > 0))) {
        scramble(prop, seed, !hidden);
    } else if (hidden) {
        mtn_spoil(prop->entry.type, values, prop->shown.bytes, mark);
        if (is_real(prop))
            set_signs(prop, stage->watch->repeatable);
    }
}

/* A kernel that runs only once could use a changed integer unseen, and so spoil its result. */
static bool can_hide(const mtn_stage *stage, const mtn_prop *prop) {
    return prop->hidden > 0 && (is_real(prop) || stage->watch->repeatable || stage->thorough);
}

static void disguise_prop(const mtn_stage *stage, int mark, mtn_disguise disguise) {
    const mtn_prop *prop = &stage->props[mark];
    const int64_t all = batch_count(prop);
    if (disguise.noise) {
        fill_buffer(stage, prop, mark, disguise.noise, false);
        copy(prop, prop->shown.bytes, 0, all, true);
    }
    if ((disguise.prop == MTN_HIDE_ALL || disguise.prop == mark) && can_hide(stage, prop)) {
        fill_buffer(stage, prop, mark, disguise.noise, true);
        const bool single = disguise.slot != MTN_NO_SLOT;
        const bool output = prop->writes && !prop->reads && !prop->undeclared;
        const int64_t least = single                          ? disguise.slot
                              : stage->ghosts_only && !output ? prop->layout->owned
                                                              : INT64_MIN;
        const char *from = prop->shown.bytes;
        for (const mtn_batch *slots = batches_of(prop); slots < batches_of(prop) + prop->hidden;
             slots++) {
            const int64_t first = mtn_max(slots->first, least);
            const int64_t end = single ? mtn_min(slots->end, least + 1) : slots->end;
            if (first < end)
                memcpy(entry_at(prop, first), from + (first - slots->first) * prop->size,
                       (end - first) * prop->size);
            from += (slots->end - slots->first) * prop->size;
        }
        if (disguise.noise)
            fill_buffer(stage, prop, mark, disguise.noise, false);
        copy(prop, disguise.noise ? prop->shown.bytes : prop->truth.bytes, prop->hidden, all, true);
    }
    copy(prop, prop->shown.bytes, 0, all, false);
}

/* Puts the true values back, but for a result in the item's own slot. */
static void settle(const mtn_stage *stage, const mtn_prop *prop) {
    const int64_t own = prop->writes ? prop->slots.own : INT64_MIN;
    const int64_t start = prop->writes && stage->box.used ? stage->box.start : own;
    int64_t at = 0;
    for (const mtn_batch *slots = batches_of(prop); slots < batches_of(prop) + batch_count(prop);
         slots++) {
        const int64_t bytes = (slots->end - slots->first) * (int64_t)prop->size;
        const bool changed = memcmp(entry_at(prop, slots->first), prop->shown.bytes + at, bytes);
        for (int64_t slot = slots->first; changed && slot < slots->end; slot++)
            if (slot != own && slot != start && prop->writes != MTN_ANY_SLOT &&
                memcmp(entry_at(prop, slot),
                       prop->shown.bytes + at + (slot - slots->first) * prop->size,
                       prop->size) != 0)
                mtn_blame_write(stage, prop, slot);
        at += bytes;
    }
    if (own >= 0)
        memcpy(prop->shown.bytes, entry_at(prop, own), prop->size);
    copy(prop, prop->truth.bytes, 0, batch_count(prop), true);
    if (own >= 0)
        memcpy(entry_at(prop, own), prop->shown.bytes, prop->size);
}

mtn_kernel_run mtn_stage_run(mtn_stage *stage, mtn_disguise disguise) {
    const mtn_loop *loop = stage->loop;
    mtn_kernel_run trial = {.mark = -1};
    if (!mtn_ok(stage->ctx))
        return trial;
    for (int k = 0; k < stage->count; k++)
        disguise_prop(stage, k, disguise);
    mtn_errors_muffle(stage->ctx);
    feclearexcept(FE_INVALID);
    if (stage->box.used)
        stage->watch->run_box(loop, &stage->worker, stage->item, stage->box.axis,
                              stage->box.start != stage->item);
    else if (stage->watch->run)
        trial.hash = stage->watch->run(loop, &stage->worker, stage->item);
    else
        loop->kind->run(loop, &stage->worker, (mtn_batch){stage->item, stage->item + 1});
    trial.invalid = fetestexcept(FE_INVALID);
    trial.failed = mtn_errors_unmuffle(stage->ctx);
    trial.hash += trial.failed;
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++) {
        if (prop->writes == MTN_OWN_SLOT && prop->slots.own >= 0) {
            const char *result = entry_at(prop, prop->slots.own);
            trial.hash = mtn_hash(result, prop->size, trial.hash);
            trial.mark = (int)mtn_max(trial.mark, mtn_spoilt_by(prop->entry, result));
        }
        settle(stage, prop);
    }
    return trial;
}

bool mtn_stage_shows_nan(const mtn_stage *stage) {
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++) {
        const char *at = prop->truth.bytes;
        for (int64_t k = 0; is_real(prop) && k < batch_count(prop); k++) {
            const mtn_batch slots = batches_of(prop)[k];
            for (int64_t v = 0;
                 k >= prop->hidden && v < (slots.end - slots.first) * prop->entry.components; v++)
                if (prop->entry.type == MTN_DOUBLE ? isnan(((const double *)(const void *)at)[v])
                                                   : isnan(((const float *)(const void *)at)[v]))
                    return true;
            at += (slots.end - slots.first) * prop->size;
        }
    }
    return false;
}

void mtn_stage_undo(mtn_stage *stage) {
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++)
        if (prop->writes && prop->slots.own >= 0 && mtn_ok(stage->ctx))
            copy(prop, prop->truth.bytes, batch_count(prop) - 1, batch_count(prop), true);
}
