/* Works out from a grid loop's declarations which points it covers, and which halos it needs. */
#include "box_loop.h"

static void admit(mtn_loop *loop, mtn_use *use, const char *call) {
    mtn_grid *grid = ((mtn_box_loop *)loop)->grid;
    mtn_field *field = use->field;
    if (!mtn_grid_details_of(grid, field, call) || !use->read || !use->written || use->partner ||
        field->spare)
        return;
    mtn_grid_check_room(grid, field->name, field->entry_size);
    field->spare = mtn_field_new_array(field);
}

static const mtn_grid_layout *layout_of(const mtn_use *use) {
    return (const mtn_grid_layout *)use->field->layout;
}

/* Steps can be blocked if one feeds the next, and all fields wrap round alike. */
static int choose_time_block(const mtn_box_loop *loop) {
    const mtn_grid *grid = loop->grid;
    bool feeds = false, alike = !(loop->wrapped & ~grid->deep_axes);
    for (int k = 0; k < loop->base.use_count; k++) {
        feeds |= loop->base.uses[k].read && loop->base.uses[k].written;
        alike &= layout_of(&loop->base.uses[k])->periodic == layout_of(loop->base.uses)->periodic;
    }
    return feeds && alike && loop->halo > 0 && !loop->base.mask ? grid->time_block : 1;
}

static bool sides_are_fixed(const mtn_field *field) {
    const mtn_patch *patch = mtn_patch_of(field);
    return mtn_patch_count_sides(patch, MTN_FIXED) ==
           2 * (int64_t)patch->dimension * patch->entry.components;
}

static bool hold_alike(const mtn_patch *one, const mtn_patch *other) {
    for (int at = 0; at < MTN_SIDES * one->entry.components; at++)
        if (mtn_has_axis(one->staggered & ~one->periodic, at % MTN_SIDES / 2) &&
            (one->sides[at].kind != other->sides[at].kind ||
             one->sides[at].value != other->sides[at].value))
            return false;
    return true;
}

/* The older level is overwritten in place, so no side can set its ghosts or hold it differently. */
static void check_rotation(const mtn_box_loop *loop, const mtn_use *use) {
    if (loop->closed & ~(layout_of(use)->staggered & ~layout_of(use)->periodic))
        mtn_fail(loop->base.ctx, MTN_FAILED,
                 "mtn_loop_rotates: the loop writes points on a side where field \"%s\" has none; "
                 "declare both time levels with mtn_loop_updates, and have the kernel copy one to "
                 "the other",
                 use->field->name);
    else if (!hold_alike(mtn_patch_of(use->field), mtn_patch_of(use->partner)))
        mtn_fail(loop->base.ctx, MTN_FAILED,
                 "mtn_loop_rotates: fields \"%s\" and \"%s\" have points on a side, and differ "
                 "there; give both the same sides",
                 use->field->name, use->partner->name);
}

static void study(mtn_loop *base) {
    mtn_box_loop *loop = (mtn_box_loop *)base;
    const mtn_grid *grid = loop->grid;
    loop->closed = loop->wrapped = 0;
    loop->halo = loop->bytes_per_point = 0;
    loop->diagonals = grid->diagonals;
    unsigned faces = 0;
    for (const mtn_use *use = loop->base.uses; use < loop->base.uses + loop->base.use_count;
         use++) {
        loop->closed |= use->written ? layout_of(use)->staggered & ~layout_of(use)->periodic : 0;
        faces |= use->written ? layout_of(use)->staggered : 0;
        loop->bytes_per_point +=
            (use->read + (use->written && !use->partner)) * (int64_t)use->field->entry_size;
    }
    for (mtn_use *use = loop->base.uses; use < loop->base.uses + loop->base.use_count; use++) {
        if (use->read && loop->closed & layout_of(use)->periodic)
            mtn_fail(grid->ctx, MTN_FAILED,
                     "a loop writes points on a side across which it reads the periodic field "
                     "\"%s\"; make both fields periodic there, or neither",
                     use->field->name);
        if (use->partner && use->written)
            check_rotation(loop, use);
        /* Where the loop has a point and the field none, the kernel sits on a ghost. */
        if (use->read && loop->closed & ~(layout_of(use)->staggered & ~layout_of(use)->periodic))
            use->with_halo = loop->diagonals = true;
        if (!use->with_halo)
            continue;
        mtn_patch_check_slip(mtn_patch_of(use->field), use->field);
        use->lasting_ghosts = !loop->closed && sides_are_fixed(use->field);
        loop->halo = grid->halo;
        loop->wrapped |= mtn_grid_wrapped_axes(grid, layout_of(use)->periodic);
    }
    loop->axis = faces == MTN_Y_FACES ? 1 : faces == MTN_Z_FACES ? 2 : 0;
    loop->points = mtn_grid_owned_points(grid, loop->closed);
    loop->base.time_block = choose_time_block(loop);
}

/* Fields that wrap round alike have one plan, wherever their points lie. */
static mtn_plan *plan_of(const mtn_field *field, mtn_halo_depth depth) {
    const mtn_grid_details *details = field->details;
    return mtn_halo_plan(details->grid, details->layout->periodic, depth);
}

static const mtn_loop_kind boxes = {.region = "loop",
                                    .repeats = true,
                                    .has_volumes = true,
                                    .admit = admit,
                                    .study = study,
                                    .sweep = mtn_box_loop_sweep,
                                    .plan = plan_of,
                                    .offer_probing = mtn_grid_offer_probing,
                                    .tabulate = mtn_grid_tabulate,
                                    .watch = &mtn_box_watch};

mtn_loop *mtn_grid_loop(mtn_grid *grid, mtn_box_kernel *kernel, void *user) {
    mtn_loop *loop = grid ? mtn_loop_create(grid->ctx, sizeof(mtn_box_loop), &boxes, NULL,
                                            (void (*)(void))kernel, user, __func__)
                          : NULL;
    if (loop)
        ((mtn_box_loop *)loop)->grid = grid;
    return loop;
}
