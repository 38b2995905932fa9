/* Keeps rows as they are made, and fetches those of other ranks. */
#include "row_block.h"
#include <string.h>

/* Slabs double in size between these many doubles. */
enum { LEAST_SLAB = 1 << 12, MOST_SLAB = (1 << 20) - 1024, ROW_GRAIN = 2048 };

mtn_row_builder mtn_row_builder_create(mtn_context *ctx, int64_t count, int height, int width,
                                       int64_t columns) {
    const mtn_row_builder draft = {ctx,
                                   count,
                                   height,
                                   width,
                                   mtn_alloc(ctx, count, sizeof(mtn_built_row)),
                                   mtn_alloc(ctx, ctx->threads, sizeof(mtn_row_sum))};
    for (int thread = 0; draft.sums && thread < ctx->threads; thread++)
        draft.sums[thread] =
            (mtn_row_sum){.sums = mtn_alloc(ctx, columns, sizeof(double) * height * width),
                          .places = mtn_alloc(ctx, columns, sizeof(int32_t)),
                          .columns = mtn_alloc(ctx, columns + 1, sizeof(int32_t))};
    return draft;
}

void mtn_row_builder_free(mtn_row_builder *draft) {
    mtn_context *ctx = draft->ctx;
    for (int thread = 0; draft->sums && thread < ctx->threads; thread++) {
        const mtn_row_sum *sum = &draft->sums[thread];
        for (double *slab = sum->slab, *before; slab; slab = before) {
            memcpy(&before, slab, sizeof before);
            mtn_free(ctx, slab);
        }
        mtn_free(ctx, sum->sums);
        mtn_free(ctx, sum->places);
        mtn_free(ctx, sum->columns);
    }
    mtn_free(ctx, draft->sums);
    mtn_free(ctx, draft->rows);
    *draft = (mtn_row_builder){0};
}

/* Room for a row, which is empty if memory has run out. */
static mtn_built_row reserve(const mtn_row_builder *draft, mtn_row_sum *sum, int64_t length) {
    const int64_t needed = length * draft->height * draft->width + (length + 1) / 2;
    if (sum->slab_used + needed >= sum->slab_size) {
        const int64_t size =
            mtn_max(needed + 1, mtn_min(MOST_SLAB, LEAST_SLAB + 2 * sum->slab_size));
        double *slab = mtn_alloc(draft->ctx, size, sizeof *slab);
        if (!slab)
            return (mtn_built_row){0};
        memcpy(slab, &sum->slab, sizeof sum->slab);
        sum->slab = slab;
        sum->slab_size = size;
        sum->slab_used = 1;
    }
    sum->slab_used += needed;
    return (mtn_built_row){sum->slab + sum->slab_used - needed, length};
}

void mtn_row_sum_clear(mtn_row_sum *sum, int64_t block) {
    for (int64_t k = 0; k < sum->length; k++)
        sum->places[sum->columns[k]] = 0;
    memset(sum->sums, 0, sum->length * block * sizeof(double));
    sum->length = 0;
}

void mtn_row_builder_keep(const mtn_row_builder *draft, mtn_row_sum *sum, int64_t row) {
    const int64_t block = (int64_t)draft->height * draft->width;
    const mtn_built_row kept = draft->rows[row] = reserve(draft, sum, sum->length);
    if (kept.length > 0) {
        memcpy(kept.blocks, sum->sums, kept.length * block * sizeof(double));
        memcpy(mtn_row_builder_columns(kept, block), sum->columns, kept.length * sizeof(int32_t));
    }
    mtn_row_sum_clear(sum, block);
}

typedef struct {
    int64_t row, asker; /* a slot at the owner, and the address of the ghost */
} request;

static request *ask_for_rows(const mtn_columns *wanted, int64_t *received) {
    mtn_context *ctx = wanted->ctx;
    MTN_SCRATCH request *requests = mtn_alloc(ctx, wanted->slots - wanted->owned, sizeof *requests);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, wanted->slots - wanted->owned, sizeof *owners);
    int64_t count = 0;
    for (int64_t slot = wanted->owned; owners && slot < wanted->slots; slot++) {
        const int64_t address = mtn_columns_address(wanted, slot);
        if (address == MTN_NOWHERE)
            continue;
        requests[count] = (request){mtn_address_slot(address), mtn_address(ctx->rank, slot)};
        owners[count++] = mtn_address_rank(address);
    }
    return mtn_route(ctx, count, sizeof *requests, requests, owners, received);
}

/* Each row's entries arrive together and in order, with its length as their key. */
static char *send_rows(const mtn_row_block *strip, int64_t count, const request *asked,
                       int64_t *received) {
    mtn_context *ctx = strip->columns.ctx;
    const mtn_rows *rows = &strip->rows;
    const size_t size = mtn_entry_record_size((int64_t)rows->height * rows->width);
    int64_t entries = 0;
    for (int64_t i = 0; i < count && mtn_ok(ctx); i++)
        entries += mtn_row_length(rows, asked[i].row);
    MTN_SCRATCH char *records = mtn_alloc(ctx, entries, size);
    MTN_SCRATCH int *askers = mtn_alloc(ctx, entries, sizeof *askers);
    for (int64_t i = 0, at = 0; askers && i < count; i++) {
        const int64_t *span = rows->offsets + asked[i].row;
        for (int64_t entry = span[0]; entry < span[1]; entry++, at++) {
            mtn_entry_record *record = (void *)(records + at * size);
            record->row = mtn_address_slot(asked[i].asker);
            record->column = mtn_columns_address(&strip->columns, rows->columns[entry]);
            record->key = span[1] - span[0];
            memcpy(record->block, mtn_block_line(rows, entry, 0), size - sizeof *record);
            askers[at] = mtn_address_rank(asked[i].asker);
        }
    }
    return mtn_route(ctx, entries, size, records, askers, received);
}

mtn_row_builder mtn_row_block_fetch(const mtn_row_block *strip, const mtn_columns *wanted,
                                    mtn_columns *columns) {
    mtn_context *ctx = columns->ctx;
    const mtn_row_builder draft = mtn_row_builder_create(ctx, wanted->slots - wanted->owned,
                                                         strip->rows.height, strip->rows.width, 0);
    const int64_t block = (int64_t)draft.height * draft.width;
    const size_t size = mtn_entry_record_size(block);
    int64_t count = 0, entries = 0;
    MTN_SCRATCH request *asked = ask_for_rows(wanted, &count);
    MTN_SCRATCH char *records = send_rows(strip, count, asked, &entries);
    for (int64_t at = 0; at < entries && mtn_ok(ctx);) {
        const mtn_entry_record *first = (void *)(records + at * size);
        const mtn_built_row row = draft.rows[first->row - wanted->owned] =
            reserve(&draft, draft.sums, first->key);
        for (int64_t k = 0; k < row.length; k++, at++) {
            const mtn_entry_record *record = (void *)(records + at * size);
            mtn_row_builder_columns(row, block)[k] = mtn_columns_slot(columns, record->column);
            memcpy(row.blocks + k * block, record->block, block * sizeof(double));
        }
    }
    return draft;
}

typedef struct {
    const mtn_row_builder *draft;
    mtn_rows rows;
} copying;

static void copy_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const copying *job = user;
    const int64_t block = (int64_t)job->rows.height * job->rows.width;
    for (int64_t r = first; r < end; r++) {
        const mtn_built_row row = job->draft->rows[r];
        const int64_t entry = job->rows.offsets[r];
        if (row.length == 0)
            continue;
        memcpy(job->rows.values + entry * block, row.blocks, row.length * block * sizeof(double));
        memcpy(job->rows.columns + entry, mtn_row_builder_columns(row, block),
               row.length * sizeof(int32_t));
    }
}

mtn_rows mtn_row_builder_finish(mtn_row_builder *draft) {
    mtn_context *ctx = draft->ctx;
    copying job = {draft, mtn_rows_create(ctx, draft->count, draft->height, draft->width)};
    for (int64_t row = 0; job.rows.offsets && row < draft->count; row++)
        job.rows.offsets[row + 1] = draft->rows[row].length;
    if (mtn_rows_allocate(ctx, &job.rows))
        mtn_parallel_for(ctx, draft->count, ROW_GRAIN, copy_rows, &job);
    mtn_row_builder_free(draft);
    return job.rows;
}
