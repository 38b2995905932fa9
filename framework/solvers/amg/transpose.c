/* Transposes a distributed matrix, with each new row in ascending id. */
#include "row_block.h"
#include <string.h>

enum { ROW_GRAIN = 64, MOST_FOR_COUNTING = 512 };

typedef struct {
    mtn_context *ctx;
    const mtn_row_block *strip;
    const int64_t *ids;
    char *records; /* the entries from other ranks */
    int64_t record_count;
    size_t record_size;
    int32_t *record_columns;
    mtn_rows *result;
    /* Until a row is sorted, its columns hold the strip's rows, or -1 - a record's number. */
} transposition;

static const mtn_entry_record *record_at(const transposition *job, int64_t index) {
    return (const void *)(job->records + index * job->record_size);
}

static void trade_ghost_entries(transposition *job) {
    mtn_context *ctx = job->ctx;
    const mtn_rows *rows = &job->strip->rows;
    const mtn_columns *columns = &job->strip->columns;
    int64_t count = 0;
    for (int64_t entry = 0; entry < rows->offsets[rows->count]; entry++)
        count += rows->columns[entry] >= columns->owned;
    MTN_SCRATCH char *records = mtn_alloc(ctx, count, job->record_size);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, count, sizeof *owners);
    for (int64_t entry = 0, row = 0, at = 0; owners && at < count; entry++) {
        if (rows->columns[entry] < columns->owned)
            continue;
        while (rows->offsets[row + 1] <= entry)
            row++;
        const int64_t address = mtn_columns_address(columns, rows->columns[entry]);
        mtn_entry_record *record = (void *)(records + at * job->record_size);
        record->row = mtn_address_slot(address);
        record->column = mtn_address(ctx->rank, row);
        record->key = job->ids[row];
        memcpy(record->block, mtn_block_line(rows, entry, 0), job->record_size - sizeof *record);
        owners[at++] = mtn_address_rank(address);
    }
    job->records = mtn_route(ctx, count, job->record_size, records, owners, &job->record_count);
}

static void deal_entries(const transposition *job, mtn_columns *columns) {
    const mtn_rows *rows = &job->strip->rows;
    mtn_rows *result = job->result;
    for (int64_t entry = 0; entry < rows->offsets[rows->count]; entry++)
        if (rows->columns[entry] < result->count)
            result->offsets[rows->columns[entry] + 1]++;
    for (int64_t index = 0; index < job->record_count; index++)
        result->offsets[record_at(job, index)->row + 1]++;
    mtn_rows_allocate(job->ctx, result);
    MTN_SCRATCH int64_t *next =
        mtn_duplicate(job->ctx, result->offsets, result->count, sizeof *next);
    if (!next)
        return;
    for (int64_t row = 0; row < rows->count; row++)
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            if (rows->columns[entry] < result->count)
                result->columns[next[rows->columns[entry]]++] = (int32_t)row;
    for (int64_t index = 0; index < job->record_count; index++) {
        result->columns[next[record_at(job, index)->row]++] = (int32_t)(-1 - index);
        job->record_columns[index] = mtn_columns_slot(columns, record_at(job, index)->column);
    }
}

/* Finds the place of each of some distinct keys. Counting the lesser ones takes no branch. */
MTN_KERNEL static void rank_keys(mtn_context *ctx, int64_t count, const int64_t *restrict keys,
                                 int64_t *restrict places) {
    if (count <= MOST_FOR_COUNTING) {
        for (int64_t i = 0; i < count; i++)
            places[i] = 0;
        for (int64_t j = 0; j < count; j++)
            for (int64_t i = 0; i < (count + MTN_LANES - 1) / MTN_LANES * MTN_LANES; i++)
                places[i] += keys[j] < keys[i];
        return;
    }
    MTN_SCRATCH mtn_keyed *items = mtn_order_by(ctx, count, sizeof *keys, keys, 0);
    for (int64_t i = 0; items && i < count; i++)
        places[items[i].value] = i;
}

typedef struct {
    const double *block;
    int32_t column;
} source;

static void fill_row(const transposition *job, int64_t row, int64_t *keys, int64_t *places,
                     source *sources) {
    const mtn_rows *rows = &job->strip->rows, *result = job->result;
    const int64_t first = result->offsets[row], length = mtn_row_length(result, row);
    for (int64_t k = 0; k < length; k++) {
        const int32_t column = result->columns[first + k];
        if (column < 0) {
            keys[k] = record_at(job, -1 - column)->key;
            sources[k] =
                (source){record_at(job, -1 - column)->block, job->record_columns[-1 - column]};
            continue;
        }
        int64_t entry = rows->offsets[column];
        while (rows->columns[entry] != row)
            entry++;
        keys[k] = job->ids[column];
        sources[k] = (source){mtn_block_line(rows, entry, 0), column};
        __builtin_prefetch(sources[k].block);
    }
    rank_keys(job->ctx, length, keys, places);
    for (int64_t k = 0; k < length; k++) {
        result->columns[first + places[k]] = sources[k].column;
        double *block = mtn_block_line(result, first + places[k], 0);
        for (int i = 0; i < result->height; i++)
            for (int j = 0; j < result->width; j++)
                *block++ = sources[k].block[j * result->height + i];
    }
}

static void fill_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const transposition *job = user;
    int64_t room = 0;
    for (int64_t row = first; row < end; row++)
        room = mtn_max(room, mtn_row_length(job->result, row) + MTN_LANES);
    MTN_SCRATCH int64_t *keys = mtn_alloc(job->ctx, room, sizeof *keys);
    MTN_SCRATCH int64_t *places = mtn_alloc(job->ctx, room, sizeof *places);
    MTN_SCRATCH source *sources = mtn_alloc(job->ctx, room, sizeof *sources);
    for (int64_t row = first; row < end && mtn_ok(job->ctx); row++)
        fill_row(job, row, keys, places, sources);
}

void mtn_row_block_transpose(const mtn_row_block *strip, const int64_t *ids,
                             mtn_row_block *transpose) {
    mtn_context *ctx = strip->columns.ctx;
    const mtn_rows *rows = &strip->rows;
    transpose->rows = mtn_rows_create(ctx, strip->columns.owned, rows->width, rows->height);
    if (!mtn_ok(ctx))
        return;
    transposition job = {ctx, strip, ids, .result = &transpose->rows,
                         .record_size = mtn_entry_record_size((int64_t)rows->height * rows->width)};
    mtn_columns columns = {ctx, .owned = rows->count, .slots = rows->count};
    trade_ghost_entries(&job);
    job.record_columns = mtn_alloc(ctx, job.record_count, sizeof(int32_t));
    if (mtn_ok(ctx))
        deal_entries(&job, &columns);
    mtn_parallel_for(ctx, transpose->rows.count, ROW_GRAIN, fill_rows, &job);
    mtn_free(ctx, job.records);
    mtn_free(ctx, job.record_columns);
    mtn_row_block_open(transpose, &columns);
    mtn_columns_free(&columns);
}
