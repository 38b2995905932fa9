/* A grid's fields, their layouts and their sides. */
#include "grid.h"

#include "plan.h"

void mtn_grid_update_ghosts(mtn_field *field, bool needed) {
    mtn_grid *grid = field->layout->container;
    const mtn_grid_details *details = mtn_grid_details_of(grid, field, __func__);
    if (!details)
        return;
    if (needed)
        mtn_patch_check_slip(&details->patch, field);
    const unsigned periodic = details->layout->periodic;
    const mtn_extent owned = mtn_grid_owned_points(grid, details->layout->staggered & ~periodic);
    mtn_plan *plan = mtn_halo_plan(grid, periodic, MTN_HALO_FOR_A_STEP);
    mtn_boundary_pin(field, field->data, owned);
    mtn_exchange_array(mtn_plan_exchange(plan, 1, &field->entry), field->data);
    mtn_field_ghosts_updated(field, plan);
    if (mtn_ok(grid->ctx) && grid->mine.slots > 0)
        mtn_boundary_fill(field, field->data, owned, grid->diagonals, grid->ctx->step);
}

void mtn_grid_hold_sides(mtn_field *field) {
    mtn_grid *grid = field->layout->container;
    const mtn_grid_details *details = mtn_grid_details_of(grid, field, __func__);
    if (details && details->layout->staggered & ~details->layout->periodic)
        mtn_boundary_pin(
            field, field->data,
            mtn_grid_owned_points(grid, details->layout->staggered & ~details->layout->periodic));
}

static mtn_grid_layout *layout_for(mtn_grid *grid, unsigned staggered, unsigned periodic) {
    mtn_grid_layout **place = &grid->layouts[staggered][periodic];
    if (*place)
        return *place;
    const mtn_extent owned = mtn_grid_owned_points(grid, staggered & ~periodic);
    mtn_grid_layout made = {.layout = {.ctx = grid->ctx,
                                       .type = &mtn_grid_type,
                                       .container = grid,
                                       .owned = mtn_extent_points(owned),
                                       .slots = grid->mine.slots,
                                       .total = 1,
                                       .brick.slot = grid->mine.origin},
                            staggered,
                            periodic,
                            grid->blank};
    mtn_brick *brick = &made.layout.brick;
    made.owned.slot = brick->slot;
    for (int axis = 0; axis < 3; axis++) {
        made.owned.first[axis] = brick->first[axis] = owned.low[axis];
        made.owned.size[axis] = brick->size[axis] =
            made.layout.owned > 0 ? owned.high[axis] - owned.low[axis] : 0;
        brick->whole[axis] = grid->blank.cells[axis] + mtn_has_axis(staggered & ~periodic, axis);
        brick->stride[axis] = grid->mine.stride[axis];
        made.layout.total *= brick->whole[axis];
    }
    for (int axis = 0; axis < grid->dimension && grid->mine.slots > 0; axis++)
        made.layout.margin += MTN_STRAY_REACH * grid->mine.stride[axis];
    made.layout.margin += -made.layout.margin & 63; /* rows keep their alignment */
    made.layout.id_end = made.layout.total;
    return *place = mtn_duplicate(grid->ctx, &made, 1, sizeof made);
}

/* `desc` has a name and its components. Sides that it leaves open are those of `fallback`. */
static mtn_grid_details *make_details(mtn_grid *grid, const mtn_grid_field_desc *desc,
                                      const mtn_boundary *fallback) {
    const size_t sides = MTN_SIDES * (size_t)mtn_max(desc->components, 0);
    mtn_grid_details *details =
        mtn_alloc(grid->ctx, 1, sizeof *details + sides * sizeof *details->sides);
    if (!details)
        return NULL;
    const unsigned staggered = desc->location & ((1U << grid->dimension) - 1);
    const unsigned periodic =
        mtn_sides_of_field(grid->ctx, grid->dimension, desc, fallback, details->sides);
    details->grid = grid;
    details->layout = layout_for(grid, staggered, periodic);
    details->patch = (mtn_patch){.subdomain = &grid->mine,
                                 .blank = &grid->blank,
                                 .dimension = grid->dimension,
                                 .halo = grid->halo,
                                 .staggered = staggered,
                                 .periodic = periodic,
                                 .wrapped = mtn_grid_wrapped_axes(grid, periodic),
                                 .entry = {.type = desc->type, .components = desc->components},
                                 .sides = details->sides};
    mtn_patch_prepare(&details->patch);
    return details;
}

/* A field that was made on a grid's layout, and not by the grid, has the grid's sides. */
static mtn_grid_details *default_details(mtn_grid *grid, const mtn_field *field) {
    const mtn_grid_layout *layout = (const mtn_grid_layout *)field->layout;
    mtn_boundary sides[MTN_SIDES];
    for (int at = 0; at < 2 * grid->dimension; at++) {
        const bool wraps = mtn_has_axis(layout->periodic, at / 2);
        sides[at] = wraps == (grid->sides[at].kind == MTN_PERIODIC)
                        ? grid->sides[at]
                        : (mtn_boundary){.kind = wraps ? MTN_PERIODIC : MTN_FIXED};
    }
    const mtn_grid_field_desc desc = {.name = field->name,
                                      .type = field->entry.type,
                                      .components = field->entry.components,
                                      .location = (mtn_location)layout->staggered};
    return make_details(grid, &desc, sides);
}

const mtn_grid_details *mtn_grid_details_of(mtn_grid *grid, mtn_field *field, const char *call) {
    if (!grid)
        return NULL;
    if (!field || field->layout->container != grid) {
        mtn_fail(grid->ctx, MTN_FAILED, "%s: field \"%s\" is not on this grid", call,
                 field ? field->name : "NULL");
        return NULL;
    }
    if (!field->details)
        field->details = default_details(grid, field);
    return mtn_ok(grid->ctx) ? field->details : NULL;
}

void mtn_grid_check_room(const mtn_grid *grid, const char *name, size_t entry_size) {
    size_t bytes_per_slot = entry_size;
    for (int staggered = 0; staggered < MTN_AXIS_SETS; staggered++)
        for (int periodic = 0; periodic < MTN_AXIS_SETS; periodic++) {
            const mtn_grid_layout *at = grid->layouts[staggered][periodic];
            for (const mtn_field *field = at ? at->layout.fields : NULL; field; field = field->next)
                bytes_per_slot += field->entry_size * (field->spare ? 2 : 1);
        }
    const double needed = (double)bytes_per_slot * grid->node_slots;
    MTN_SCRATCH char *what = mtn_format(grid->ctx, "with field \"%s\" the grid", name);
    mtn_check_node_memory(grid->ctx, needed, what, "a smaller grid");
}

mtn_field *mtn_grid_field_create(mtn_grid *grid, const mtn_grid_field_desc *desc) {
    mtn_grid_field_desc wanted;
    if (!grid || !mtn_desc_copy(grid->ctx, &wanted, sizeof wanted, desc))
        return NULL;
    wanted.name = wanted.name ? wanted.name : "";
    wanted.components = wanted.components ? wanted.components : 1;
    if (wanted.location >> grid->dimension && wanted.location != MTN_CORNERS)
        mtn_fail(grid->ctx, MTN_FAILED, "field \"%s\" lies on faces of an axis that the grid lacks",
                 wanted.name);
    mtn_grid_check_room(grid, wanted.name,
                        mtn_type_size(wanted.type) * (size_t)mtn_max(wanted.components, 0));
    mtn_grid_details *details = make_details(grid, &wanted, grid->sides);
    mtn_field *field = mtn_field_create(details ? (mtn_layout *)details->layout : NULL, wanted.name,
                                        wanted.type, wanted.components);
    if (!field) {
        mtn_free(grid->ctx, details);
        return NULL;
    }
    field->details = details;
    mtn_grid_hold_sides(field);
    return field;
}

mtn_field *mtn_grid_field_at(mtn_grid *grid, const char *name, mtn_location location,
                             const mtn_boundary *sides) {
    const mtn_grid_field_desc desc =
        MTN_GRID_FIELD(.name = name, .location = location, .sides = sides);
    return mtn_grid_field_create(grid, &desc);
}

mtn_field *mtn_grid_field(mtn_grid *grid, const char *name) {
    return mtn_grid_field_at(grid, name, MTN_CENTERS, NULL);
}

const mtn_box *mtn_grid_owned(const mtn_field *field) {
    static const mtn_box nothing;
    if (field && field->layout->type != &mtn_grid_type)
        mtn_fail(field->layout->ctx, MTN_FAILED, "field \"%s\" is not on a grid", field->name);
    return field && mtn_ok(field->layout->ctx) ? &((mtn_grid_layout *)field->layout)->owned
                                               : &nothing;
}
