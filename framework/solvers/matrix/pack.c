/* Packs compressed rows into the chunks and slices that the product reads. */
#include "packed.h"

enum { MOST_SOURCES = MTN_CHUNK_ROWS + MTN_CHUNK_ENTRIES, ROW_GRAIN = 4096 };
_Static_assert(MOST_SOURCES <= UINT16_MAX, "a place, or the zero after the last, takes 16 bits");

/* A chunk of large blocks ends with the slice that gives it so many values. Threads can then share
 * the few, long rows of a coarse level. */
enum { ENOUGH_VALUES = 1 << 17, LARGE_BLOCK = 16 };

/* The sources of the chunk that a thread is packing. */
typedef struct {
    uint16_t *places; /* by slot: one more than its place, or 0 */
    int32_t *slots;
} source_list;

typedef struct {
    mtn_packed *packed;
    int64_t owned_columns, slots;
    bool *on_rim;       /* by row */
    int64_t *lengths;   /* by row, in entries that are live */
    source_list *lists; /* by thread */
} packing;

static void survey_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const packing *job = user;
    const mtn_rows *rows = job->packed->rows;
    const int64_t block = (int64_t)rows->height * rows->width;
    for (int64_t row = first; row < end; row++) {
        int32_t last = -1;
        int64_t length = 0;
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
            last = rows->columns[entry] > last ? rows->columns[entry] : last;
            length += mtn_entry_is_live(rows, entry, block);
        }
        job->lengths[row] = length;
        job->on_rim[row] = last >= job->owned_columns;
    }
}

/* Appends chunks for the rim rows or for the others; `next` is the free part of the order. */
static int32_t *cut_chunks(const packing *job, bool rim, int32_t *next) {
    mtn_packed *packed = job->packed;
    mtn_chunk *chunk = NULL;
    const int64_t block = (int64_t)packed->rows->height * packed->rows->width;
    int64_t entries = 0;
    for (int64_t row = 0; row < packed->rows->count; row++) {
        if (job->on_rim[row] != rim)
            continue;
        const int64_t length = job->lengths[row];
        if (!chunk || chunk->row_count == MTN_CHUNK_ROWS || entries + length > MTN_CHUNK_ENTRIES ||
            (block >= LARGE_BLOCK && chunk->row_count % MTN_LANES == 0 &&
             entries * block >= ENOUGH_VALUES)) {
            chunk = &packed->chunks[packed->chunk_count++];
            *chunk = (mtn_chunk){
                .rows = next, .plain = length > MTN_CHUNK_ENTRIES, .least_row = (int32_t)row};
            entries = 0;
        }
        *next++ = (int32_t)row;
        chunk->row_count++;
        entries += length;
    }
    return next;
}

/* Orders each chunk's rows by falling length, so that a slice needs little padding. */
static void slice_chunks(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const packing *job = user;
    const mtn_packed *packed = job->packed;
    mtn_keyed items[MTN_CHUNK_ROWS];
    for (mtn_chunk *chunk = packed->chunks + first; chunk < packed->chunks + end; chunk++) {
        if (chunk->plain)
            continue;
        for (int i = 0; i < chunk->row_count; i++) {
            const int64_t length = job->lengths[chunk->rows[i]];
            items[i] = (mtn_keyed){MTN_CHUNK_ENTRIES - length, chunk->rows[i]};
        }
        mtn_sort_row(packed->ctx, chunk->row_count, items);
        for (int i = 0; i < chunk->row_count; i++)
            chunk->rows[i] = (int32_t)items[i].value;
        for (int i = 0; i < chunk->row_count; i += MTN_LANES)
            chunk->steps[i / MTN_LANES] = (uint16_t)job->lengths[chunk->rows[i]];
    }
}

static void allocate_steps(mtn_packed *packed) {
    for (mtn_chunk *chunk = packed->chunks; chunk < packed->chunks + packed->chunk_count; chunk++) {
        chunk->first_step = packed->step_count;
        chunk->first_slice = packed->slice_count;
        for (int at = 0; at < chunk->row_count; at += MTN_LANES, packed->slice_count++)
            packed->step_count += chunk->steps[at / MTN_LANES];
    }
    packed->places = mtn_alloc(packed->ctx, packed->step_count * MTN_LANES, sizeof(uint16_t));
}

/* Takes no branch, since whether a slot is new is hard to foresee. */
MTN_INLINED uint16_t place_of(source_list list, int *count, int32_t slot) {
    const int known = list.places[slot], is_new = known == 0;
    list.slots[*count] = slot;
    *count += is_new;
    list.places[slot] = (uint16_t)(known | (*count & -is_new));
    return (uint16_t)(list.places[slot] - 1);
}

/* Places the row at position `at` of a chunk in its lane of the slice that starts at `step`. */
static void fill_lane(const packing *job, source_list list, mtn_chunk *chunk, int at,
                      int64_t step) {
    const mtn_rows *rows = job->packed->rows;
    const int64_t row = chunk->rows[at], block = (int64_t)rows->height * rows->width;
    const bool has_zeros = job->lengths[row] < mtn_row_length(rows, row);
    uint16_t *place = job->packed->places + step * MTN_LANES + at % MTN_LANES;
    int count = chunk->source_count;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        if (has_zeros && !mtn_entry_is_live(rows, entry, block))
            continue;
        *place = place_of(list, &count, rows->columns[entry]);
        place += MTN_LANES;
    }
    chunk->source_count = count;
}

static void point_padding_at_zero(const packing *job, const mtn_chunk *chunk) {
    uint16_t *places = job->packed->places + chunk->first_step * MTN_LANES;
    for (int at = 0; at < chunk->row_count; at += MTN_LANES) {
        const int64_t steps = chunk->steps[at / MTN_LANES];
        for (int lane = 0; lane < MTN_LANES && at + lane < chunk->row_count; lane++)
            for (int64_t k = job->lengths[chunk->rows[at + lane]]; k < steps; k++)
                places[k * MTN_LANES + lane] = (uint16_t)chunk->source_count;
        places += steps * MTN_LANES;
    }
}

static void fill_chunk(const packing *job, source_list *list, mtn_chunk *chunk) {
    const mtn_packed *packed = job->packed;
    if (packed->rows->count == job->owned_columns)
        for (int at = 0; at < chunk->row_count; at++)
            place_of(*list, &chunk->source_count, chunk->rows[at]);
    int64_t step = chunk->first_step;
    for (int at = 0; at < chunk->row_count; at++) {
        fill_lane(job, *list, chunk, at, step);
        if (at % MTN_LANES == MTN_LANES - 1)
            step += chunk->steps[at / MTN_LANES];
    }
    point_padding_at_zero(job, chunk);
    chunk->sources = mtn_duplicate(packed->ctx, list->slots, chunk->source_count, sizeof(int32_t));
    for (int place = 0; place < chunk->source_count; place++)
        list->places[list->slots[place]] = 0;
}

static void fill_chunks(int64_t first, int64_t end, int thread, void *user) {
    const packing *job = user;
    const mtn_packed *packed = job->packed;
    source_list *list = &job->lists[thread];
    if (!list->slots) {
        list->places = mtn_alloc(packed->ctx, job->slots, sizeof(uint16_t));
        list->slots =
            mtn_alloc(packed->ctx, mtn_min(MOST_SOURCES, job->slots) + 1, sizeof(int32_t));
    }
    for (int64_t c = first; c < end && mtn_ok(packed->ctx); c++)
        if (!packed->chunks[c].plain)
            fill_chunk(job, list, &packed->chunks[c]);
}

static void allocate_buffers(mtn_packed *packed) {
    int64_t sources = 0;
    for (int64_t c = 0; c < packed->chunk_count; c++)
        sources = mtn_max(sources, packed->chunks[c].source_count);
    packed->source_room = (sources / MTN_LANES + 1) * MTN_LANES * packed->rows->width;
    packed->result_room = (int64_t)MTN_CHUNK_ROWS * packed->rows->height;
    mtn_context *ctx = packed->ctx;
    packed->buffers =
        mtn_alloc(ctx, ctx->threads * (packed->source_room + packed->result_room), sizeof(double));
    packed->dots = mtn_tallies_create(ctx, 1, MTN_SUM);
}

static void pack(packing *job) {
    mtn_packed *packed = job->packed;
    mtn_context *ctx = packed->ctx;
    mtn_parallel_for(ctx, packed->rows->count, ROW_GRAIN, survey_rows, job);
    int32_t *rim_rows = cut_chunks(job, false, packed->order);
    packed->interior_chunks = packed->chunk_count;
    cut_chunks(job, true, rim_rows);
    if (packed->rows->height == 3 && packed->rows->width == 3)
        packed->ascending = mtn_duplicate(ctx, packed->order, packed->rows->count, sizeof(int32_t));
    mtn_parallel_for(ctx, packed->chunk_count, 1, slice_chunks, job);
    allocate_steps(packed);
    for (int rim = 0; rim < 2; rim++)
        mtn_packed_for_chunks(packed, rim, fill_chunks, job);
    allocate_buffers(packed);
    for (int thread = 0; thread < ctx->threads; thread++) {
        mtn_free(ctx, job->lists[thread].places);
        mtn_free(ctx, job->lists[thread].slots);
    }
}

mtn_packed *mtn_pack_rows(mtn_context *ctx, const mtn_rows *rows, int64_t owned_columns,
                          int64_t slots) {
    mtn_packed *packed = mtn_alloc(ctx, 1, sizeof *packed);
    if (!packed)
        return NULL;
    /* A chunk is full of rows or values, with the next it exceeds the entries, or it is last. */
    const int64_t entries = rows->offsets[rows->count];
    const int64_t most_chunks = rows->count / MTN_CHUNK_ROWS +
                                entries * rows->height * rows->width / ENOUGH_VALUES +
                                2 * entries / MTN_CHUNK_ENTRIES + 2;
    *packed = (mtn_packed){.ctx = ctx,
                           .rows = rows,
                           .chunks = mtn_alloc(ctx, most_chunks, sizeof(mtn_chunk)),
                           .order = mtn_alloc(ctx, rows->count, sizeof(int32_t))};
    packing job = {packed,
                   owned_columns,
                   slots,
                   mtn_alloc(ctx, rows->count, sizeof(bool)),
                   mtn_alloc(ctx, rows->count, sizeof(int64_t)),
                   mtn_alloc(ctx, ctx->threads, sizeof(source_list))};
    if (mtn_ok(ctx))
        pack(&job);
    mtn_free(ctx, job.on_rim);
    mtn_free(ctx, job.lengths);
    mtn_free(ctx, job.lists);
    return mtn_ok(ctx) ? packed : NULL;
}

void mtn_packed_free(mtn_packed *packed) {
    if (!packed)
        return;
    mtn_context *ctx = packed->ctx;
    for (int64_t c = 0; c < packed->chunk_count; c++)
        mtn_free(ctx, packed->chunks[c].sources);
    mtn_free(ctx, packed->chunks);
    mtn_free(ctx, packed->order);
    mtn_free(ctx, packed->ascending);
    mtn_free(ctx, packed->places);
    mtn_free(ctx, packed->values);
    mtn_free(ctx, packed->singles);
    mtn_free(ctx, packed->scales);
    mtn_free(ctx, packed->buffers);
    mtn_tallies_destroy(packed->dots);
    mtn_free(ctx, packed);
}
