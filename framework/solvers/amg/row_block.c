/* Numbers the columns of a strip of a matrix, and readies it for products with vectors. */
#include "row_block.h"

static bool make_room(mtn_columns *columns) {
    mtn_context *ctx = columns->ctx;
    columns->room = 2 * (columns->slots - columns->owned) + 256;
    columns->ghosts = mtn_resize(ctx, columns->ghosts, columns->room, sizeof(int64_t));
    mtn_free(ctx, columns->map.table);
    columns->map = mtn_id_map_create(ctx, columns->room);
    for (int64_t slot = columns->owned; slot < columns->slots && mtn_ok(ctx); slot++)
        if (mtn_columns_address(columns, slot) != MTN_NOWHERE)
            mtn_id_map_add(&columns->map, mtn_columns_address(columns, slot), slot);
    return mtn_ok(ctx);
}

int32_t mtn_columns_slot(mtn_columns *columns, int64_t address) {
    if (mtn_address_rank(address) == columns->ctx->rank)
        return mtn_address_slot(address);
    if (!mtn_ok(columns->ctx) ||
        (columns->slots - columns->owned >= columns->room && !make_room(columns)))
        return 0;
    const int64_t slot = mtn_id_map_add(&columns->map, address, columns->slots);
    if (slot == columns->slots)
        columns->ghosts[columns->slots++ - columns->owned] = address;
    return (int32_t)slot;
}

int64_t mtn_columns_address(const mtn_columns *columns, int64_t slot) {
    return slot < columns->owned ? mtn_address(columns->ctx->rank, slot)
                                 : columns->ghosts[slot - columns->owned];
}

void mtn_columns_free(mtn_columns *columns) {
    mtn_free(columns->ctx, columns->ghosts);
    mtn_free(columns->ctx, columns->map.table);
    columns->ghosts = NULL;
    columns->map.table = NULL;
}

mtn_plan *mtn_columns_plan(const mtn_columns *columns) {
    mtn_context *ctx = columns->ctx;
    const int64_t most = columns->slots - columns->owned;
    int64_t count = 0;
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, most, sizeof *slots);
    MTN_SCRATCH int64_t *owner_slots = mtn_alloc(ctx, most, sizeof *owner_slots);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, most, sizeof *owners);
    for (int64_t ghost = 0; owners && ghost < most; ghost++) {
        if (columns->ghosts[ghost] == MTN_NOWHERE)
            continue;
        slots[count] = columns->owned + ghost;
        owners[count] = mtn_address_rank(columns->ghosts[ghost]);
        owner_slots[count++] = mtn_address_slot(columns->ghosts[ghost]);
    }
    return mtn_plan_create(ctx, count, slots, owners, owner_slots);
}

/* Only the rim's rows have ghosts. */
static void list_used_ghosts(const mtn_row_block *strip, const mtn_columns *known) {
    const mtn_packed *packed = strip->packed;
    const mtn_rows *rows = &strip->rows;
    for (int64_t ghost = 0; ghost < known->slots - known->owned; ghost++)
        strip->columns.ghosts[ghost] = MTN_NOWHERE;
    for (int64_t c = packed->interior_chunks; c < packed->chunk_count; c++)
        for (int at = 0; at < packed->chunks[c].row_count; at++) {
            const int64_t *span = rows->offsets + packed->chunks[c].rows[at];
            for (int64_t entry = span[0]; entry < span[1]; entry++) {
                const int64_t ghost = rows->columns[entry] - known->owned;
                if (ghost >= 0)
                    strip->columns.ghosts[ghost] = known->ghosts[ghost];
            }
        }
}

void mtn_row_block_open(mtn_row_block *strip, const mtn_columns *columns) {
    mtn_context *ctx = columns->ctx;
    strip->columns =
        (mtn_columns){ctx, columns->owned, columns->slots,
                      .ghosts = mtn_alloc(ctx, columns->slots - columns->owned, sizeof(int64_t))};
    if (mtn_ok(ctx) && !strip->borrowed)
        strip->packed = mtn_pack_rows(ctx, &strip->rows, columns->owned, columns->slots);
    mtn_packed_fill(strip->packed, true);
    if (!mtn_ok(ctx))
        return;
    list_used_ghosts(strip, columns);
    strip->plan = mtn_columns_plan(&strip->columns);
    const mtn_exchange_desc halo =
        MTN_EXCHANGE(.arrays = 1, .entries = &(mtn_entry){MTN_DOUBLE, strip->rows.width});
    strip->halo = mtn_exchange_create(strip->plan, &halo);
}

void mtn_row_block_trim(mtn_row_block *strip) {
    mtn_context *ctx = strip->columns.ctx;
    mtn_columns_free(&strip->columns);
    bool needed = strip->borrowed || !strip->packed;
    for (int64_t c = 0; !needed && c < strip->packed->chunk_count; c++)
        needed = strip->packed->chunks[c].plain;
    if (needed)
        return;
    const mtn_rows shape = {strip->rows.count, strip->rows.height, .width = strip->rows.width};
    mtn_rows_free(ctx, &strip->rows);
    strip->rows = shape;
}

void mtn_row_block_free(mtn_row_block *strip) {
    mtn_exchange_destroy(strip->halo);
    mtn_plan_destroy(strip->plan);
    mtn_columns_free(&strip->columns);
    if (!strip->borrowed) {
        mtn_packed_free(strip->packed);
        mtn_rows_free(strip->columns.ctx, &strip->rows);
    }
}
