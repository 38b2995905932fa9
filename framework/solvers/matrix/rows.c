/* Makes and frees plain compressed rows. */
#include "rows.h"

enum { MOST_FOR_INSERTION = 128, ENTRY_GRAIN = 1 << 15 };

mtn_rows mtn_rows_create(mtn_context *ctx, int64_t count, int height, int width) {
    return (mtn_rows){.count = count,
                      .height = height,
                      .width = width,
                      .offsets = mtn_alloc(ctx, count + 1, sizeof(int64_t))};
}

bool mtn_rows_allocate(mtn_context *ctx, mtn_rows *rows) {
    if (!mtn_ok(ctx))
        return false;
    for (int64_t row = 0; row < rows->count; row++)
        rows->offsets[row + 1] += rows->offsets[row];
    const int64_t entries = rows->offsets[rows->count];
    rows->columns = mtn_alloc(ctx, entries, sizeof(int32_t));
    rows->values = mtn_alloc(ctx, entries, sizeof(double) * rows->height * rows->width);
    return mtn_ok(ctx);
}

void mtn_rows_free(mtn_context *ctx, mtn_rows *rows) {
    mtn_free(ctx, rows->offsets);
    mtn_free(ctx, rows->columns);
    mtn_free(ctx, rows->values);
    mtn_free(ctx, rows->live);
    *rows = (mtn_rows){0};
}

typedef struct {
    const mtn_rows *rows;
    _Atomic bool grown;
} census;

static void note_live(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    census *job = user;
    const mtn_rows *rows = job->rows;
    const int64_t block = (int64_t)rows->height * rows->width;
    bool grown = false;
    for (int64_t entry = first; entry < end; entry++)
        if (!rows->live[entry] && !mtn_block_is_zero(rows->values + entry * block, block))
            grown = rows->live[entry] = true;
    if (grown)
        job->grown = true;
}

bool mtn_rows_note_live(mtn_context *ctx, mtn_rows *rows) {
    if (!rows->live)
        rows->live = mtn_alloc(ctx, rows->offsets[rows->count], sizeof(bool));
    census job = {rows, false};
    mtn_parallel_for(ctx, rows->offsets[rows->count], ENTRY_GRAIN, note_live, &job);
    return job.grown;
}

void mtn_sort_row(mtn_context *ctx, int64_t count, mtn_keyed *items) {
    if (count > MOST_FOR_INSERTION)
        mtn_sort_keyed(ctx, count, items);
    else
        mtn_sort_few_keyed(count, items);
}
