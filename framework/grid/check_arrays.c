/* Makes the arrays on which --check rehearses a loop, and words its findings. */
#include "check_loop.h"

#include <stdio.h>
#include <string.h>

static size_t bytes_of(const mtn_rehearsal *stage, const mtn_prop *prop) {
    return (size_t)(stage->loop->grid->mine.slots + 2 * prop->margin) * prop->size;
}

void mtn_prop_show(const mtn_rehearsal *stage, const mtn_prop *prop, const char *values) {
    const size_t before = (size_t)prop->margin * prop->size;
    memcpy(prop->shown - before, values - before, bytes_of(stage, prop));
}

/* The inverse of mtn_slot_at, for points a little way outside the arrays too. */
static void point_at(const mtn_grid *grid, int64_t slot, int64_t point[3]) {
    const mtn_subdomain *mine = &grid->mine;
    int64_t middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (mine->cells.low[axis] + mine->cells.high[axis]) / 2;
    int64_t rest = slot - mtn_slot_at(mine, middle);
    for (int axis = grid->dimension - 1; axis >= 0; axis--) {
        const int64_t stride = mine->stride[axis];
        const int64_t steps = (rest + (rest < 0 ? -stride : stride) / 2) / stride;
        point[axis] = middle[axis] + steps;
        rest -= steps * stride;
    }
}

void mtn_rehearsal_refuse(const mtn_rehearsal *stage, const char *deed, const mtn_prop *prop,
                          int64_t slot, const char *cure) {
    const mtn_box_loop *loop = stage->loop;
    mtn_context *ctx = stage->ctx;
    const char *written = NULL, *place = "";
    for (int k = loop->base.use_count - 1; k >= 0; k--)
        written = loop->base.uses[k].written ? loop->base.uses[k].field->name : written;
    int64_t point[3] = {0};
    point_at(loop->grid, slot, point);
    for (int axis = 0; axis < loop->grid->dimension && place; axis++)
        place = mtn_format(ctx, "%s%s%lld", place, axis ? ", " : "", (long long)point[axis]);
    const char *title = written ? mtn_format(ctx, "for \"%s\"", written) : "without output";
    const char *name = !prop         ? "values"
                       : prop->field ? mtn_format(ctx, "field \"%s\"", prop->field->name)
                                     : "a reduction's terms";
    mtn_fail(ctx, MTN_FAILED, "--check: the loop %s (%s) %s %s at point (%s), in step %lld, %s",
             title, mtn_kernel_phrase((void (*)(void))loop->base.kernel).text, deed, name, place,
             (long long)loop->base.step, cure);
}

/* A halo that counts as fresh is not sent again, so it must equal the one that just came. */
static void compare_halo(const mtn_rehearsal *stage, const mtn_prop *prop) {
    const mtn_field *field = prop->field;
    const mtn_grid *grid = stage->loop->grid;
    const unsigned periodic = ((const mtn_grid_layout *)field->layout)->periodic;
    mtn_extent near = stage->loop->points;
    for (int axis = 0; axis < grid->dimension; axis++) {
        const bool wraps = mtn_has_axis(periodic, axis);
        near.low[axis] = mtn_max(near.low[axis] - grid->halo, wraps ? INT64_MIN : 0);
        near.high[axis] = mtn_min(near.high[axis] + grid->halo,
                                  wraps ? INT64_MAX : field->layout->brick.whole[axis]);
    }
    int64_t at[3];
    MTN_FOR_POINTS(near, at) {
        const int64_t slot = mtn_slot_at(&grid->mine, at);
        if (memcmp(mtn_prop_entry(prop, prop->truth, slot), mtn_prop_entry(prop, field->data, slot),
                   prop->size) != 0)
            mtn_rehearsal_refuse(stage, "gets a stale ghost of", prop, slot,
                                 "since the field was changed outside a loop; call "
                                 "mtn_field_update_ghosts after such a change");
    }
}

static void fetch_halo(const mtn_rehearsal *stage, const mtn_prop *prop) {
    const mtn_box_loop *loop = stage->loop;
    const unsigned periodic = ((const mtn_grid_layout *)prop->field->layout)->periodic;
    mtn_exchange *halo =
        mtn_halo_exchange(loop->grid, periodic, MTN_HALO_FOR_A_STEP, 1, &prop->entry);
    mtn_exchange_begin(halo, (void *[]){prop->truth});
    mtn_exchange_end(halo);
    if (!mtn_ok(stage->ctx) || loop->grid->mine.slots == 0)
        return;
    if (prop->field->fresh_halo != MTN_HALO_STALE)
        compare_halo(stage, prop);
    mtn_boundary_fill(prop->field, prop->truth, loop->points, loop->diagonals, loop->base.step);
}

static void add_prop(mtn_rehearsal *stage, mtn_role role, const mtn_field *field, int64_t reach) {
    const mtn_grid *grid = stage->loop->grid;
    const bool declared = role != MTN_UNDECLARED;
    mtn_prop prop = {role, field, {MTN_DOUBLE, 1}, sizeof(double), .reach = reach};
    if (role != MTN_TERMS) {
        prop.entry = field->entry;
        prop.size = field->entry_size;
    }
    for (int axis = 0; declared && axis < grid->dimension; axis++)
        prop.margin += (grid->halo + MTN_STRAY_REACH) * grid->mine.stride[axis];
    prop.margin += -prop.margin & 63; /* rows keep their alignment */
    const size_t bytes = bytes_of(stage, &prop), room = bytes + -bytes % 64;
    char *block = mtn_alloc(stage->ctx, 2 + declared, room);
    stage->props = mtn_resize(stage->ctx, stage->props, stage->count + 1, sizeof prop);
    stage->arrays = mtn_resize(stage->ctx, stage->arrays, stage->count + 1, sizeof(void *));
    if (!mtn_ok(stage->ctx))
        return;
    prop.truth = mtn_prop_entry(&prop, block, prop.margin);
    prop.spoilt = prop.truth + room;
    prop.shown = declared ? prop.spoilt + room : field->data;
    if (role == MTN_INPUT || !declared)
        memcpy(prop.truth, field->data, (size_t)grid->mine.slots * prop.size);
    if (reach > 0)
        fetch_halo(stage, &prop);
    memcpy(block + room, block, bytes);
    /* A result may well be 0 or 1, and a write of it would then go unseen. */
    if (role == MTN_OUTPUT && prop.entry.type != MTN_DOUBLE && prop.entry.type != MTN_FLOAT)
        memset(block + room, 0xA5, bytes);
    else
        for (size_t at = 0; at < bytes; at += prop.size)
            mtn_spoil(prop.entry, block + room + at, stage->count);
    mtn_prop_show(stage, &prop, role == MTN_INPUT || !declared ? prop.truth : prop.spoilt);
    stage->arrays[stage->count] = prop.shown;
    stage->props[stage->count++] = prop;
}

static void add_undeclared(mtn_rehearsal *stage, const mtn_grid_layout *layout) {
    const mtn_box_loop *loop = stage->loop;
    for (mtn_field *field = layout ? layout->layout.fields : NULL; field; field = field->next) {
        bool declared = field == loop->base.mask;
        for (int k = 0; k < loop->base.use_count; k++)
            declared |= loop->base.uses[k].field == field;
        if (!declared)
            add_prop(stage, MTN_UNDECLARED, field, 0);
    }
}

mtn_rehearsal mtn_rehearsal_open(const mtn_box_loop *loop) {
    const mtn_grid *grid = loop->grid;
    mtn_rehearsal stage = {loop, grid->ctx, .box = grid->blank};
    const mtn_use *const end = loop->base.uses + loop->base.use_count;
    for (const mtn_use *use = loop->base.uses; use < end; use++)
        if (use->read)
            add_prop(&stage, MTN_INPUT, use->field, use->with_halo ? grid->halo : 0);
    const int inputs = stage.count;
    for (const mtn_use *use = loop->base.uses; use < end; use++)
        if (use->written)
            add_prop(&stage, MTN_OUTPUT, use->field, 0);
    const int fields = stage.count;
    for (int k = 0; k < loop->base.reduction_count; k++)
        add_prop(&stage, MTN_TERMS, NULL, 0);
    for (int staggered = 0; staggered < MTN_AXIS_SETS; staggered++)
        for (int periodic = 0; periodic < MTN_AXIS_SETS; periodic++)
            add_undeclared(&stage, grid->layouts[staggered][periodic]);
    if (!mtn_ok(stage.ctx))
        return (mtn_rehearsal){.ctx = grid->ctx};
    stage.box.in = (const double *const *)stage.arrays;
    stage.box.out = (double *const *)stage.arrays + inputs;
    stage.box.terms = (double *const *)stage.arrays + fields;
    stage.box.step = loop->base.step;
    return stage;
}

void mtn_rehearsal_close(mtn_rehearsal *stage) {
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++) {
        if (prop->role == MTN_UNDECLARED)
            mtn_prop_show(stage, prop, prop->truth);
        mtn_free(stage->ctx, mtn_prop_entry(prop, prop->truth, -prop->margin));
    }
    mtn_free(stage->ctx, stage->props);
    mtn_free(stage->ctx, stage->arrays);
}
