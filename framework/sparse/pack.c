/* Packs compressed rows into the chunks and slices that the product reads. */
#include "packed.h"

enum { MOST_SOURCES = MTN_CHUNK_ROWS + MTN_CHUNK_ENTRIES, ROW_GRAIN = 4096 };
_Static_assert(MOST_SOURCES <= UINT16_MAX, "a place, or the zero after the last, takes 16 bits");

/* The sources of the chunk that a thread is packing. */
typedef struct {
    mtn_id_map places;
    int32_t *slots;
} source_list;

typedef struct {
    mtn_packed *packed;
    int64_t owned_columns;
    bool *on_rim;       /* by row */
    int64_t *lengths;   /* by row, in entries that are not zero */
    source_list *lists; /* by thread */
} packing;

static bool is_zero(const mtn_rows *rows, int64_t entry) {
    const double *block = mtn_block_line(rows, entry, 0);
    for (int i = 0; i < rows->height * rows->width; i++)
        if (block[i] != 0)
            return false;
    return true;
}

static void survey_rows(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const packing *job = user;
    const mtn_rows *rows = job->packed->rows;
    for (int64_t row = first; row < end; row++) {
        int32_t last = -1;
        int64_t length = 0;
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
            last = rows->columns[entry] > last ? rows->columns[entry] : last;
            length += !is_zero(rows, entry);
        }
        job->lengths[row] = length;
        job->on_rim[row] = last >= job->owned_columns;
    }
}

/* Appends chunks for the rim rows or for the others; `next` is the free part of the order. */
static int32_t *cut_chunks(const packing *job, bool rim, int32_t *next) {
    mtn_packed *packed = job->packed;
    mtn_chunk *chunk = NULL;
    int64_t entries = 0;
    for (int64_t row = 0; row < packed->rows->count; row++) {
        if (job->on_rim[row] != rim)
            continue;
        const int64_t length = job->lengths[row];
        if (!chunk || chunk->row_count == MTN_CHUNK_ROWS || entries + length > MTN_CHUNK_ENTRIES) {
            chunk = &packed->chunks[packed->chunk_count++];
            *chunk = (mtn_chunk){.rows = next, .plain = length > MTN_CHUNK_ENTRIES};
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
    int64_t steps = 0;
    for (int64_t c = 0; c < packed->chunk_count; c++) {
        packed->chunks[c].first_step = steps;
        for (int slice = 0; slice < MTN_CHUNK_ROWS / MTN_LANES; slice++)
            steps += packed->chunks[c].steps[slice];
    }
    const size_t block = sizeof(double) * packed->rows->height * packed->rows->width;
    packed->places = mtn_alloc(packed->ctx, steps * MTN_LANES, sizeof(uint16_t));
    packed->values = mtn_alloc(packed->ctx, steps * MTN_LANES, block);
}

static uint16_t place_of(source_list *list, mtn_chunk *chunk, int32_t slot) {
    const int64_t place = mtn_id_map_add(&list->places, slot, chunk->source_count);
    if (place == chunk->source_count)
        list->slots[chunk->source_count++] = slot;
    return (uint16_t)place;
}

/* Copies the row at position `at` of a chunk into its lane of the slice that starts at `step`. */
static void fill_lane(const mtn_packed *packed, source_list *list, mtn_chunk *chunk, int at,
                      int64_t step) {
    const mtn_rows *rows = packed->rows;
    const int64_t steps = chunk->steps[at / MTN_LANES], lane = at % MTN_LANES;
    const int64_t *span = rows->offsets + chunk->rows[at];
    double *values = packed->values + step * MTN_LANES * rows->height * rows->width + lane;
    for (int64_t entry = span[0], k = 0; entry < span[1]; entry++) {
        if (is_zero(rows, entry))
            continue;
        packed->places[(step + k) * MTN_LANES + lane] = place_of(list, chunk, rows->columns[entry]);
        for (int i = 0; i < rows->height; i++)
            for (int j = 0; j < rows->width; j++)
                values[((i * steps + k) * rows->width + j) * MTN_LANES] =
                    mtn_block_line(rows, entry, i)[j];
        k++;
    }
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
            place_of(list, chunk, chunk->rows[at]);
    int64_t step = chunk->first_step;
    for (int at = 0; at < chunk->row_count; at++) {
        fill_lane(packed, list, chunk, at, step);
        if (at % MTN_LANES == MTN_LANES - 1)
            step += chunk->steps[at / MTN_LANES];
    }
    point_padding_at_zero(job, chunk);
    chunk->sources = mtn_duplicate(packed->ctx, list->slots, chunk->source_count, sizeof(int32_t));
    /* Newest first, so that no removal cuts the probe sequence of a key that is still there. */
    for (int place = chunk->source_count - 1; place >= 0; place--)
        mtn_id_map_place(&list->places, list->slots[place])->key = 0;
}

static void fill_chunks(int64_t first, int64_t end, int thread, void *user) {
    const packing *job = user;
    const mtn_packed *packed = job->packed;
    source_list *list = &job->lists[thread];
    if (!list->slots) {
        const mtn_rows *rows = packed->rows;
        const int64_t most = mtn_min(MOST_SOURCES, rows->count + rows->offsets[rows->count]);
        list->places = mtn_id_map_create(packed->ctx, most);
        list->slots = mtn_alloc(packed->ctx, most, sizeof(int32_t));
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
    packed->dots = mtn_alloc(ctx, ctx->threads, sizeof *packed->dots);
}

static void pack(packing *job) {
    mtn_packed *packed = job->packed;
    mtn_context *ctx = packed->ctx;
    mtn_parallel_for(ctx, packed->rows->count, ROW_GRAIN, survey_rows, job);
    int32_t *rim_rows = cut_chunks(job, false, packed->order);
    packed->interior_chunks = packed->chunk_count;
    cut_chunks(job, true, rim_rows);
    mtn_parallel_for(ctx, packed->chunk_count, 1, slice_chunks, job);
    allocate_steps(packed);
    mtn_parallel_for(ctx, packed->chunk_count, 1, fill_chunks, job);
    allocate_buffers(packed);
    for (int thread = 0; thread < ctx->threads; thread++) {
        mtn_free(ctx, job->lists[thread].places.table);
        mtn_free(ctx, job->lists[thread].slots);
    }
}

mtn_packed *mtn_pack_rows(mtn_context *ctx, const mtn_rows *rows, int64_t owned_columns) {
    mtn_packed *packed = mtn_alloc(ctx, 1, sizeof *packed);
    if (!packed)
        return NULL;
    /* A chunk is full of rows, or with the next it exceeds the entries, or it is a last one. */
    const int64_t most_chunks =
        rows->count / MTN_CHUNK_ROWS + 2 * rows->offsets[rows->count] / MTN_CHUNK_ENTRIES + 2;
    *packed = (mtn_packed){.ctx = ctx,
                           .rows = rows,
                           .chunks = mtn_alloc(ctx, most_chunks, sizeof(mtn_chunk)),
                           .order = mtn_alloc(ctx, rows->count, sizeof(int32_t))};
    packing job = {packed, owned_columns, mtn_alloc(ctx, rows->count, sizeof(bool)),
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
    mtn_free(ctx, packed->places);
    mtn_free(ctx, packed->values);
    mtn_free(ctx, packed->buffers);
    mtn_free(ctx, packed->dots);
    mtn_free(ctx, packed);
}
