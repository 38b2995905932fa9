/* Multiplies by packed rows: the interior while the halo travels, and then the rim. */
#include "packed.h"
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

enum { CACHE_LINE = 64, PAGE = 4096, WINDOW_PAGES = 8, PLACES_AHEAD = 48 * MTN_LANES };

typedef struct {
    const mtn_packed *packed;
    const mtn_chunk *chunks;
    mtn_exchange *travelling; /* NULL once the ghosts are here */
    const double *x;
    double *y;
    bool with_dot;
} product;

/* Called for each line of a stream, it fetches the next window into the second cache, taking lines
 * from its pages in turn. One core draws more from memory on several pages at once than on one. */
INLINED void fetch_next_window(const double *stream) {
    const int64_t window = (int64_t)WINDOW_PAGES * PAGE;
    const int64_t offset = (int64_t)((uintptr_t)stream % window), line = offset / CACHE_LINE;
    const int64_t wanted = line % WINDOW_PAGES * PAGE + line / WINDOW_PAGES * CACHE_LINE;
    __builtin_prefetch((const char *)stream + (window - offset + wanted), 0, 2);
}

/* One line of the blocks of a slice's rows, whose sums are stored `stride` apart. */
INLINED void sum_lanes(int64_t steps, int64_t width, const uint16_t *places, const double *values,
                       const double *sources, int64_t stride, double *sums) {
    typedef double half __attribute__((vector_size(sizeof(double) * MTN_LANES / 2)));
    half low = {0}, high = {0};
    for (const uint16_t *at = places; at < places + steps * MTN_LANES; at += MTN_LANES) {
        __builtin_prefetch(at + PLACES_AHEAD);
        for (int64_t j = 0; j < width; j++, values += MTN_LANES) {
            const double *x = sources + j;
            fetch_next_window(values);
            low += ((const half *)values)[0] *
                   (half){x[at[0] * width], x[at[1] * width], x[at[2] * width], x[at[3] * width]};
            high += ((const half *)values)[1] *
                    (half){x[at[4] * width], x[at[5] * width], x[at[6] * width], x[at[7] * width]};
        }
    }
    for (int lane = 0; lane < MTN_LANES / 2; lane++) {
        sums[lane * stride] = low[lane];
        sums[(MTN_LANES / 2 + lane) * stride] = high[lane];
    }
}

INLINED void multiply_slices(const product *job, const mtn_chunk *chunk, int64_t height,
                             int64_t width, double *restrict sources, double *restrict results) {
    for (int64_t place = 0; place < chunk->source_count; place++)
        for (int64_t j = 0; j < width; j++)
            sources[place * width + j] = job->x[chunk->sources[place] * width + j];
    for (int64_t j = 0; j < width; j++)
        sources[chunk->source_count * width + j] = 0;

    const mtn_packed *packed = job->packed;
    const uint16_t *places = packed->places + chunk->first_step * MTN_LANES;
    const double *values = packed->values + chunk->first_step * MTN_LANES * height * width;
    for (int64_t at = 0; at < chunk->row_count; at += MTN_LANES) {
        const int64_t steps = chunk->steps[at / MTN_LANES];
        for (int64_t i = 0; i < height; i++, values += steps * width * MTN_LANES)
            sum_lanes(steps, width, places, values, sources, height, results + at * height + i);
        places += steps * MTN_LANES;
    }
    /* A copy of bytes stays scalar, which is faster than the scatter instructions. */
    for (int64_t at = 0; at < chunk->row_count; at++)
        memcpy(job->y + chunk->rows[at] * height, results + at * height, height * sizeof(double));
}

MTN_KERNEL static void multiply_packed(const product *job, const mtn_chunk *chunk, int thread) {
    const mtn_packed *packed = job->packed;
    const int64_t height = packed->rows->height, width = packed->rows->width;
    double *sources = packed->buffers + thread * (packed->source_room + packed->result_room);
    double *results = sources + packed->source_room;
    /* Constant sizes let the compiler unroll the usual blocks. */
    if (height == 1 && width == 1)
        multiply_slices(job, chunk, 1, 1, sources, results);
    else if (height == 2 && width == 2)
        multiply_slices(job, chunk, 2, 2, sources, results);
    else if (height == 3 && width == 3)
        multiply_slices(job, chunk, 3, 3, sources, results);
    else
        multiply_slices(job, chunk, height, width, sources, results);
    if (job->with_dot)
        mtn_tally_add_products(&packed->dots[thread].tally, chunk->row_count * height, sources,
                               results);
}

static void multiply_plain(const product *job, int64_t row, int thread) {
    const mtn_rows *rows = job->packed->rows;
    double *y = job->y + row * rows->height;
    for (int i = 0; i < rows->height; i++) {
        y[i] = 0;
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int j = 0; j < rows->width; j++)
                y[i] += mtn_block_line(rows, entry, i)[j] *
                        job->x[(int64_t)rows->columns[entry] * rows->width + j];
    }
    if (job->with_dot)
        mtn_tally_add_products(&job->packed->dots[thread].tally, rows->height,
                               job->x + row * rows->height, y);
}

static void multiply_chunks(int64_t first, int64_t end, int thread, void *user) {
    product *job = user;
    for (const mtn_chunk *chunk = job->chunks + first; chunk < job->chunks + end; chunk++) {
        if (chunk->plain)
            multiply_plain(job, chunk->rows[0], thread);
        else
            multiply_packed(job, chunk, thread);
        /* MPI only progresses when polled. */
        if (thread == 0 && job->travelling && mtn_exchange_test(job->travelling))
            job->travelling = NULL;
    }
}

/* Runs of chunks long enough to stream from memory, and enough of them to share out evenly. */
static void multiply_range(product *job, int64_t first, int64_t end) {
    mtn_context *ctx = job->packed->ctx;
    job->chunks = job->packed->chunks + first;
    const int64_t grain = 1 + (end - first) / (16 * (int64_t)ctx->threads);
    mtn_parallel_for(ctx, end - first, grain, multiply_chunks, job);
}

void mtn_packed_multiply(mtn_packed *packed, mtn_exchange *halo, double *x, double *y,
                         mtn_tally *dot) {
    if (!packed || !mtn_ok(packed->ctx))
        return;
    product job = {.packed = packed, .travelling = halo, .x = x, .with_dot = dot != NULL};
    job.y = y;
    mtn_exchange_begin(halo, (void *[]){x});
    multiply_range(&job, 0, packed->interior_chunks);
    mtn_exchange_end(halo);
    job.travelling = NULL;
    multiply_range(&job, packed->interior_chunks, packed->chunk_count);
    for (int thread = 0; dot && thread < packed->ctx->threads; thread++) {
        mtn_tally_merge(dot, &packed->dots[thread].tally);
        packed->dots[thread].tally = (mtn_tally)MTN_TALLY(MTN_SUM);
    }
}
