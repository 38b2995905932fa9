/* Multiplies by packed rows: the interior while the halo travels, and then the rim. */
#include "block_product.h"
#include "vector_loop.h"
#include <string.h>

enum { CACHE_LINE = 64, PAGE = 4096, WINDOW_PAGES = 4, PLACES_AHEAD = 48 * MTN_LANES };

typedef struct {
    const mtn_packed *packed;
    mtn_exchange *travelling; /* NULL once the ghosts are here */
    const double *x;
    double *y;
    bool with_dot;
    const mtn_update *update;
} product;

/* Called for each line of a stream, it fetches the next window into the second cache, taking lines
 * from its pages in turn. One core draws more from memory on several pages at once than on one. */
MTN_INLINED void fetch_next_window(const void *stream) {
    const int64_t window = (int64_t)WINDOW_PAGES * PAGE;
    const int64_t offset = (int64_t)((uintptr_t)stream % window), line = offset / CACHE_LINE;
    const int64_t wanted = line % WINDOW_PAGES * PAGE + line / WINDOW_PAGES * CACHE_LINE;
    __builtin_prefetch((const char *)stream + (window - offset + wanted), 0, 2);
}

enum { HALF = MTN_LANES / 2, MOST_LINES = 6 };
typedef double half __attribute__((vector_size(sizeof(double) * HALF)));

/* What the compiler knows of a product. A slice is summed `lines` lines at a time. */
typedef struct {
    int64_t height, width, lines;
    bool single;
} shape;

/* Some lines of a slice's rows, whose values start at position `first`. */
MTN_INLINED void sum_lanes(const mtn_packed *packed, shape is, int64_t steps,
                           const uint16_t *places, int64_t first, const double *sources,
                           double *sums) {
    half low[MOST_LINES] = {{0}}, high[MOST_LINES] = {{0}};
    for (const uint16_t *at = places; at < places + steps * MTN_LANES; at += MTN_LANES) {
        __builtin_prefetch(at + PLACES_AHEAD);
        for (int64_t j = 0; j < is.width; j++, first += is.height * MTN_LANES) {
            const double *x = sources + j;
            const int64_t w = is.width;
            const half x_low = {x[at[0] * w], x[at[1] * w], x[at[2] * w], x[at[3] * w]};
            const half x_high = {x[at[4] * w], x[at[5] * w], x[at[6] * w], x[at[7] * w]};
#pragma GCC unroll 6
            for (int64_t i = 0; i < is.lines; i++)
                if (is.single) {
                    const float *a = packed->singles + first + i * MTN_LANES;
                    if (i % 2 == 0)
                        fetch_next_window(a);
                    low[i] += (half){a[0], a[1], a[2], a[3]} * x_low;
                    high[i] += (half){a[4], a[5], a[6], a[7]} * x_high;
                } else {
                    const half *a = (const half *)(packed->values + first + i * MTN_LANES);
                    fetch_next_window(a);
                    low[i] += a[0] * x_low;
                    high[i] += a[1] * x_high;
                }
        }
    }
#pragma GCC unroll 6
    for (int64_t i = 0; i < is.lines; i++)
        for (int lane = 0; lane < HALF; lane++) {
            sums[lane * is.height + i] = low[i][lane];
            sums[(HALF + lane) * is.height + i] = high[i][lane];
        }
}

MTN_INLINED void restore_scales(int64_t height, const uint16_t *scales, double *sums) {
    for (int64_t i = 0; i < height; i++)
        for (int lane = 0; lane < MTN_LANES; lane++)
            sums[lane * height + i] *= mtn_packed_scale(scales[i * MTN_LANES + lane]);
}

MTN_INLINED double updated(const mtn_update *by, int64_t unknown, double value) {
    if (by->load)
        value = by->scale * by->load[unknown] - value;
    if (by->weights)
        value *= by->damping * by->weights[unknown];
    return by->base ? by->base[unknown] + value : value;
}

/* A chunk's rows are stored out of order, which the hardware cannot foresee. */
MTN_INLINED void fetch_vectors(const product *job, int64_t first, int64_t height) {
    for (int64_t at = first; at < first + height * MTN_LANES; at += MTN_LANES) {
        __builtin_prefetch(job->y + at, 1, 2);
        if (job->update->load)
            __builtin_prefetch(job->update->load + at, 0, 2);
        if (job->update->weights)
            __builtin_prefetch(job->update->weights + at, 0, 2);
    }
}

/* Fetches a slice's share of what the next chunk copies from x. Most lines hold several sources. */
MTN_INLINED void fetch_sources(const double *x, const mtn_chunk *next, int64_t slice, int64_t share,
                               int64_t width) {
    const int64_t end = mtn_min((slice + 1) * share, next->source_count);
    for (int64_t place = slice * share; place < end; place += width == 1 ? 2 : 1)
        __builtin_prefetch(x + next->sources[place] * width, 0, 2);
}

MTN_INLINED void multiply_slices(const product *job, const mtn_chunk *chunk, shape is,
                                 double *restrict sources, double *restrict results) {
    const int64_t height = is.height, width = is.width;
    /* A copy of bytes stays scalar, which is faster than the gather and scatter instructions. */
    const double *x = job->x;
    const int32_t *slots = chunk->sources;
    for (int64_t place = 0, count = chunk->source_count; place < count; place++)
        memcpy(sources + place * width, x + slots[place] * width, width * sizeof(double));
    memset(sources + chunk->source_count * width, 0, width * sizeof(double));

    const mtn_packed *packed = job->packed;
    const mtn_chunk *next = chunk + (chunk + 1 < packed->chunks + packed->chunk_count);
    const int64_t share = next->source_count * MTN_LANES / chunk->row_count + 1;
    for (int64_t at = 0, step = chunk->first_step; at < chunk->row_count; at += MTN_LANES) {
        const int64_t steps = chunk->steps[at / MTN_LANES];
        for (int64_t i = 0; i < height; i += is.lines)
            sum_lanes(packed, is, steps, packed->places + step * MTN_LANES,
                      (step * height * width + i) * MTN_LANES, sources, results + at * height + i);
        step += steps;
        fetch_sources(x, next, at / MTN_LANES, share, width);
        if (!is.single)
            continue;
        restore_scales(height, packed->scales + (chunk->first_slice * MTN_LANES + at) * height,
                       results + at * height);
        fetch_vectors(job, (chunk->least_row + at) * height, height);
    }
    const mtn_update by = is.single ? *job->update : (mtn_update){0};
    double *y = job->y;
    const int32_t *rows = chunk->rows;
    for (int64_t at = 0, count = chunk->row_count; at < count; at++)
        for (int64_t i = 0, unknown = rows[at] * height; i < height; i++, unknown++)
            memcpy(y + unknown, &(double){updated(&by, unknown, results[at * height + i])},
                   sizeof(double));
}

/* Constant sizes let the compiler unroll the usual blocks. */
MTN_INLINED void multiply_shaped(const product *job, const mtn_chunk *chunk, bool single,
                                 double *sources, double *results) {
    const int64_t height = job->packed->rows->height, width = job->packed->rows->width;
    if (height == 1 && width == 1)
        multiply_slices(job, chunk, (shape){1, 1, 1, single}, sources, results);
    else if (height == 2 && width == 2)
        multiply_slices(job, chunk, (shape){2, 2, 2, single}, sources, results);
    else if (height == 3 && width == 3)
        multiply_slices(job, chunk, (shape){3, 3, 3, single}, sources, results);
    else if (height == 6 && width == 3 && single)
        multiply_slices(job, chunk, (shape){6, 3, 6, single}, sources, results);
    else if (height == 3 && width == 6 && single)
        multiply_slices(job, chunk, (shape){3, 6, 3, single}, sources, results);
    else if (height == 3 && single)
        multiply_slices(job, chunk, (shape){3, width, 3, single}, sources, results);
    else if (height == 6)
        multiply_slices(job, chunk, (shape){6, width, 6, single}, sources, results);
    else
        multiply_slices(job, chunk, (shape){height, width, 1, single}, sources, results);
}

/* Beside its singles, a matrix of a solid gets few products by doubles. Its plain rows are as few
 * bytes as packed ones would be, and give the same sums, so they spare it that copy. */
static bool reads_plain_blocks(const mtn_packed *packed) {
    return packed->singles && !packed->values && packed->ascending;
}

/* The rows go in the order of memory, where the hardware can follow them. */
MTN_INLINED void multiply_blocks(const product *job, const mtn_chunk *chunk,
                                 double *restrict sources, double *restrict results) {
    const mtn_rows rows = *job->packed->rows;
    const int32_t *ascending = job->packed->ascending + (chunk->rows - job->packed->order);
    for (int64_t at = 0; at < chunk->row_count; at++) {
        const int64_t row = ascending[at];
        double sums[3] = {0};
        for (int64_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; entry++) {
            const double *a = rows.values + 9 * entry, *x = job->x + 3L * rows.columns[entry];
            fetch_next_window(a);
            fetch_next_window(a + 4);
            if (!mtn_entry_is_live(&rows, entry, 9))
                continue;
#pragma GCC unroll 3
            for (int64_t i = 0; i < 3; i++)
                sums[i] = sums[i] + a[3 * i] * x[0] + a[3 * i + 1] * x[1] + a[3 * i + 2] * x[2];
        }
        for (int64_t i = 0; i < 3; i++) {
            job->y[3 * row + i] = results[3 * at + i] = sums[i];
            sources[3 * at + i] = job->with_dot ? job->x[3 * row + i] : 0;
        }
    }
}

MTN_KERNEL static void multiply_packed(const product *job, const mtn_chunk *chunk, int thread) {
    const mtn_packed *packed = job->packed;
    double *sources = packed->buffers + thread * (packed->source_room + packed->result_room);
    double *results = sources + packed->source_room;
    if (job->update)
        multiply_shaped(job, chunk, true, sources, results);
    else if (reads_plain_blocks(packed))
        multiply_blocks(job, chunk, sources, results);
    else
        multiply_shaped(job, chunk, false, sources, results);
    if (job->with_dot)
        mtn_tally_add_products(mtn_tallies_of(packed->dots, thread),
                               (int64_t)chunk->row_count * packed->rows->height, sources, results);
}

static void multiply_plain(const product *job, int64_t row, int thread) {
    const mtn_rows *rows = job->packed->rows;
    for (int64_t i = 0, unknown = row * rows->height; i < rows->height; i++, unknown++) {
        double sum = 0;
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int j = 0; j < rows->width; j++)
                sum += mtn_block_line(rows, entry, (int)i)[j] *
                       job->x[(int64_t)rows->columns[entry] * rows->width + j];
        job->y[unknown] = job->update ? updated(job->update, unknown, sum) : sum;
        if (job->with_dot)
            mtn_tally_add_products(mtn_tallies_of(job->packed->dots, thread), 1, job->x + unknown,
                                   &sum);
    }
}

static void multiply_chunks(int64_t first, int64_t end, int thread, void *user) {
    product *job = user;
    const mtn_chunk *chunks = job->packed->chunks;
    for (const mtn_chunk *chunk = chunks + first; chunk < chunks + end; chunk++) {
        if (chunk->plain)
            multiply_plain(job, chunk->rows[0], thread);
        else
            multiply_packed(job, chunk, thread);
        /* MPI only progresses when polled. */
        if (thread == 0 && job->travelling && mtn_exchange_test(job->travelling))
            job->travelling = NULL;
    }
}

/* A slice costs about as much as two of its steps, besides those. */
static int64_t work_before(const mtn_packed *packed, int64_t chunk) {
    return chunk < packed->chunk_count
               ? packed->chunks[chunk].first_step + 2 * packed->chunks[chunk].first_slice
               : packed->step_count + 2 * packed->slice_count;
}

/* A chunk goes to the part that has its middle. The main thread always gets one, and so polls MPI.
 */
static int64_t part_start(const mtn_packed *packed, int64_t first, int64_t end, int part,
                          int parts) {
    if (part == 0 || part == parts)
        return part ? end : first;
    const int64_t before = work_before(packed, first++);
    const int64_t cut = before + mtn_block_start(work_before(packed, end) - before, parts, part);
    while (first < end) {
        const int64_t chunk = (first + end) / 2;
        if (work_before(packed, chunk) + work_before(packed, chunk + 1) < 2 * cut)
            first = chunk + 1;
        else
            end = chunk;
    }
    return first;
}

void mtn_packed_for_chunks(const mtn_packed *packed, bool rim, mtn_range_kernel *kernel,
                           void *user) {
    const int64_t first = rim ? packed->interior_chunks : 0;
    const int64_t end = rim ? packed->chunk_count : packed->interior_chunks;
    const int parts = mtn_ok(packed->ctx) ? (int)mtn_min(packed->ctx->threads, end - first) : 0;
    if (parts == 1)
        kernel(first, end, 0, user);
    if (parts <= 1)
        return;
#pragma omp parallel for schedule(static, 1) num_threads(packed->ctx->threads)
    for (int part = 0; part < parts; part++)
        kernel(part_start(packed, first, end, part, parts),
               part_start(packed, first, end, part + 1, parts), part, user);
}

void mtn_packed_multiply(mtn_packed *packed, mtn_exchange *halo, double *x, double *y,
                         mtn_tally *dot, const mtn_update *update) {
    if (packed && (update || !reads_plain_blocks(packed)))
        mtn_packed_fill(packed, update != NULL);
    if (!packed || !mtn_ok(packed->ctx))
        return;
    product job = {
        .packed = packed, .travelling = halo, .x = x, .with_dot = dot != NULL, .update = update};
    job.y = y;
    mtn_exchange_begin(halo, (void *[]){x});
    mtn_packed_for_chunks(packed, false, multiply_chunks, &job);
    mtn_exchange_end(halo);
    job.travelling = NULL;
    mtn_packed_for_chunks(packed, true, multiply_chunks, &job);
    if (dot)
        mtn_tallies_merge(packed->dots, dot);
}
