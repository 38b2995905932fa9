/* Layouts: which ids a rank holds, and in which slots. */
#include "layout.h"

#include "plan.h"
#include <stdio.h>
#include <string.h>

enum { SPAN = 8192, IDS_WORTH_THREADS = 1 << 14 };

static void set_ids(mtn_layout *layout, int64_t owned, const int64_t *owned_ids, int64_t ghosts,
                    const int64_t *ghost_ids) {
    mtn_context *ctx = layout->ctx;
    if (owned < 0 || ghosts < 0 || owned > INT32_MAX - ghosts)
        mtn_fail(ctx, MTN_FAILED,
                 "a rank holds 0 to 2^31 - 1 ids, not %lld and %lld ghosts; use more ranks",
                 (long long)owned, (long long)ghosts);
    int64_t *ids = layout->ids = mtn_alloc(ctx, owned + ghosts, sizeof *ids);
    layout->owned = ids ? owned : 0;
    layout->slots = ids ? owned + ghosts : 0;
    int64_t least = 0, largest = -1;
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        ids[slot] = owned_ids[slot];
        least = mtn_min(least, ids[slot]);
        largest = mtn_max(largest, ids[slot]);
    }
    if (ids && ghosts > 0)
        memcpy(ids + owned, ghost_ids, (size_t)ghosts * sizeof *ids);
    if (least < 0 || largest == INT64_MAX)
        mtn_fail(ctx, MTN_FAILED, "id %lld is out of range", (long long)(least ? least : largest));
    layout->total = mtn_all_sum(ctx, owned);
    layout->id_end = mtn_all_max(ctx, largest) + 1;
}

mtn_layout *mtn_layout_of_distinct(mtn_context *ctx, int64_t owned, const int64_t *owned_ids,
                                   int64_t ghosts, const int64_t *ghost_ids) {
    MTN_COLLECTIVE(ctx);
    mtn_options_close(ctx);
    mtn_layout *layout = mtn_alloc(ctx, 1, sizeof *layout);
    if (!layout)
        return NULL;
    layout->ctx = ctx;
    layout->type = &mtn_no_container;
    set_ids(layout, owned, owned_ids, ghosts, ghost_ids);
    return mtn_ok(ctx) ? layout : NULL;
}

mtn_layout *mtn_layout_of_range(mtn_context *ctx, int64_t first, int64_t owned) {
    const int64_t listed = owned <= INT32_MAX ? owned : 0; /* more are refused unread */
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, listed, sizeof *ids);
    for (int64_t slot = 0; ids && slot < listed; slot++)
        ids[slot] = first + slot;
    return ids ? mtn_layout_of_distinct(ctx, owned, ids, 0, NULL) : NULL;
}

mtn_layout *mtn_layout_of_blocks(mtn_context *ctx, int64_t total) {
    return mtn_layout_of_range(ctx, mtn_block_start(total, ctx->ranks, ctx->rank),
                               mtn_block_size(total, ctx->ranks, ctx->rank));
}

mtn_layout *mtn_layout_create(mtn_context *ctx, int64_t owned, const int64_t *owned_ids,
                              int64_t ghosts, const int64_t *ghost_ids) {
    MTN_COLLECTIVE(ctx);
    mtn_layout *layout = mtn_layout_of_distinct(ctx, owned, owned_ids, ghosts, ghost_ids);
    if (mtn_all_max(ctx, ghosts) == 0 && layout) /* a plan would not look for owners */
        mtn_layout_check_owners(layout);
    mtn_layout_plan(layout); /* which finds an id with two owners, and a ghost with none */
    return mtn_agree(ctx) ? layout : NULL;
}

void mtn_layout_forget_plan(mtn_layout *layout) {
    for (mtn_field *field = layout->fields; field; field = field->next) {
        mtn_field_changed(field);
        mtn_field_free_array(field, field->spare);
        field->spare = NULL;
    }
    mtn_plan_destroy(layout->plan);
    layout->plan = NULL;
}

void mtn_layout_destroy(mtn_layout *layout) {
    if (!layout)
        return;
    mtn_before_loss(layout->ctx, layout, NULL);
    mtn_layout_forget_plan(layout);
    while (layout->fields)
        mtn_field_destroy(layout->fields);
    mtn_free(layout->ctx, layout->ids);
    mtn_free(layout->ctx, layout->kernels.bytes);
    mtn_free(layout->ctx, layout);
}

static bool usable(const mtn_layout *layout) {
    return layout && mtn_ok(layout->ctx);
}

int64_t mtn_layout_owned(const mtn_layout *layout) {
    return usable(layout) ? layout->owned : 0;
}

int64_t mtn_layout_slots(const mtn_layout *layout) {
    return usable(layout) ? layout->slots : 0;
}

int64_t mtn_layout_total(const mtn_layout *layout) {
    return usable(layout) ? layout->total : 0;
}

static int64_t id_in_brick(const mtn_brick *brick, int64_t slot) {
    int64_t id = 0, rest = slot - brick->slot;
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t index = rest / brick->stride[axis];
        if (rest < 0 || index >= brick->size[axis])
            return -1;
        id = id * brick->whole[axis] + brick->first[axis] + index;
        rest -= index * brick->stride[axis];
    }
    return id;
}

void mtn_tiled_cell(const mtn_layout *layout, int64_t slot, int64_t cell[3]) {
    const mtn_tile *tile = &layout->tiling.items[slot / layout->tiling.slots];
    int64_t rest = slot % layout->tiling.slots - layout->brick.slot;
    for (int axis = 2; axis >= 0; axis--) {
        cell[axis] = tile->first[axis] + rest / layout->brick.stride[axis];
        rest %= layout->brick.stride[axis];
    }
}

static int64_t id_in_tiles(const mtn_layout *layout, int64_t slot) {
    const mtn_tiling *tiling = &layout->tiling;
    if (slot / tiling->slots >= tiling->members->owned || slot % tiling->slots < layout->brick.slot)
        return -1;
    const mtn_tile *tile = &tiling->items[slot / tiling->slots];
    int64_t cell[3], id = tile->first_id;
    mtn_tiled_cell(layout, slot, cell);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t index = cell[axis] - tile->first[axis];
        if (index >= layout->brick.size[axis])
            return -1;
        id += index * (axis ? tile->id_stride[axis - 1] : 1);
    }
    return id;
}

static bool is_sheet(const mtn_layout *layout) {
    return layout->sheet.axes[0].size > 0;
}

static int64_t id_in_sheet(const mtn_sheet *sheet, int64_t i, int64_t j) {
    const mtn_cyclic *down = &sheet->axes[0], *across = &sheet->axes[1];
    if (j >= across->held)
        return -1;
    return mtn_cyclic_index(down, down->part, i) * across->size +
           mtn_cyclic_index(across, across->part, j);
}

int64_t mtn_layout_id(const mtn_layout *layout, int64_t slot) {
    if (!layout || slot < 0 || slot >= layout->slots)
        return -1;
    if (is_sheet(layout))
        return id_in_sheet(&layout->sheet, slot / layout->sheet.stride,
                           slot % layout->sheet.stride);
    if (layout->tiling.members)
        return id_in_tiles(layout, slot);
    return layout->ids ? layout->ids[slot] : id_in_brick(&layout->brick, slot);
}

static int64_t spans_in(int64_t slots) {
    return (slots + SPAN - 1) / SPAN;
}

/* Ids count up through a block of columns, or through the row if one rank holds it all. */
static int64_t run_of(const mtn_cyclic *across) {
    return across->parts > 1 ? across->block : across->size;
}

static int64_t spans_in_row(const mtn_cyclic *across) {
    const int64_t run = run_of(across);
    return across->held / run * spans_in(run) + spans_in(across->held % run);
}

static mtn_span span_in_sheet(const mtn_sheet *sheet, int64_t index) {
    const mtn_cyclic *across = &sheet->axes[1];
    const int64_t i = index / spans_in_row(across), along = index % spans_in_row(across);
    const int64_t run = run_of(across), into_run = along % spans_in(run) * SPAN;
    const int64_t j = along / spans_in(run) * run + into_run;
    const int64_t count = mtn_min(SPAN, mtn_min(run - into_run, across->held - j));
    return (mtn_span){i * sheet->stride + j, count, NULL, id_in_sheet(sheet, i, j)};
}

/* A span is a row. Short divisions are the faster ones, and a rank has under 2^31 slots. */
static mtn_span span_in_tiles(const mtn_layout *layout, uint32_t index) {
    const mtn_brick *brick = &layout->brick;
    const uint32_t height = (uint32_t)brick->size[1], depth = (uint32_t)brick->size[2];
    const int64_t y = index % height, z = index / height % depth, at = index / height / depth;
    const mtn_tile *tile = &layout->tiling.items[at];
    return (mtn_span){
        at * layout->tiling.slots + brick->slot + y * brick->stride[1] + z * brick->stride[2],
        brick->size[0], NULL, tile->first_id + y * tile->id_stride[0] + z * tile->id_stride[1]};
}

int64_t mtn_layout_span_count(const mtn_layout *layout) {
    if (!usable(layout))
        return 0;
    if (is_sheet(layout))
        return layout->sheet.axes[0].held * spans_in_row(&layout->sheet.axes[1]);
    const int64_t *size = layout->brick.size;
    if (layout->tiling.members)
        return layout->tiling.members->owned * size[1] * size[2];
    return layout->ids ? spans_in(layout->owned) : spans_in(size[0]) * size[1] * size[2];
}

mtn_span mtn_layout_span(const mtn_layout *layout, int64_t index) {
    if (!layout || layout->owned == 0)
        return (mtn_span){0};
    if (is_sheet(layout))
        return span_in_sheet(&layout->sheet, index);
    if (layout->tiling.members)
        return span_in_tiles(layout, (uint32_t)index);
    if (layout->ids) {
        const int64_t slot = index * SPAN;
        return (mtn_span){slot, mtn_min(SPAN, layout->owned - slot), layout->ids + slot, 0};
    }
    const mtn_brick *brick = &layout->brick;
    const int64_t row = index / spans_in(brick->size[0]);
    const int64_t x = index % spans_in(brick->size[0]) * SPAN;
    const int64_t y = row % brick->size[1], z = row / brick->size[1];
    const int64_t rows_before = (brick->first[2] + z) * brick->whole[1] + brick->first[1] + y;
    return (mtn_span){brick->slot + x + y * brick->stride[1] + z * brick->stride[2],
                      mtn_min(SPAN, brick->size[0] - x), NULL,
                      rows_before * brick->whole[0] + brick->first[0] + x};
}

bool mtn_layout_takes_solves(const mtn_layout *layout) {
    if (layout->type->no_solves)
        mtn_fail(layout->ctx, MTN_FAILED, "%s", layout->type->no_solves);
    return mtn_ok(layout->ctx);
}

int mtn_layout_threads(const mtn_layout *layout) {
    return layout->owned > IDS_WORTH_THREADS ? layout->ctx->threads : 1;
}

static const char *name_of_array(const mtn_layout *layout, const void *array) {
    const mtn_field *field = layout->fields;
    while (field && field->data != array)
        field = field->next;
    return field ? field->name : NULL;
}

mtn_plan *mtn_layout_plan(mtn_layout *layout) {
    if (!usable(layout))
        return NULL;
    MTN_COLLECTIVE(layout->ctx);
    if (!layout->type->plan_of && !layout->plan)
        layout->plan = mtn_layout_plan_to(layout, layout->slots - layout->owned,
                                          layout->ids + layout->owned, layout->owned);
    mtn_plan *plan = layout->type->plan_of ? layout->type->plan_of(layout) : layout->plan;
    if (plan) {
        plan->name_of = name_of_array;
        plan->layout = layout;
    }
    return plan;
}

mtn_geometry mtn_layout_geometry(const mtn_layout *layout) {
    return layout->type->geometry ? layout->type->geometry(layout)
                                  : (mtn_geometry){.form = MTN_AS_ROWS};
}

mtn_phrase mtn_layout_place(const mtn_layout *layout, int64_t id) {
    if (layout->type->place)
        return layout->type->place(layout, id);
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "id %lld", (long long)id);
    return place;
}

void mtn_layout_migrate(mtn_layout *layout, const int *owners) {
    if (!layout || !mtn_ok(layout->ctx))
        return;
    MTN_COLLECTIVE(layout->ctx);
    if (layout->type->move)
        layout->type->move(layout, owners);
    else
        mtn_fail(layout->ctx, MTN_FAILED,
                 "%s: this layout cannot move; make another, and transfer its fields", __func__);
}
