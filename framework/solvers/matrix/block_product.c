/* Multiplies a block of vectors by packed rows, with a vector in each SIMD lane. */
#include "block_product.h"

#include "plan.h"

enum { MOST_LINES = 6 };
typedef double across
    __attribute__((vector_size(sizeof(double) * MTN_BLOCK_VECTORS), aligned(8), may_alias));

typedef struct {
    const mtn_packed *packed;
    const across *x;
    across *y;
    const mtn_update *update;
} product;

/* What the compiler knows of a product. A row is summed `lines` lines at a time. */
typedef struct {
    int64_t height, width, lines;
    bool single;
} shape;

MTN_INLINED void store(const product *job, int64_t unknown, const across *sum) {
    const mtn_update *by = job->update;
    across value = *sum;
    if (by && by->load)
        value = by->scale * ((const across *)by->load)[unknown] - value;
    if (by && by->weights)
        value *= by->damping * by->weights[unknown];
    if (by && by->base)
        value += ((const across *)by->base)[unknown];
    job->y[unknown] = value;
}

/* Some lines of the row at position `at` of a chunk, whose slice starts at `step`. Each row fetches
 * its share of the next slice. */
MTN_INLINED void multiply_lines(const product *job, const mtn_chunk *chunk, shape is, int at,
                                int64_t step, int64_t line) {
    const mtn_packed *packed = job->packed;
    const int64_t steps = chunk->steps[at / MTN_LANES], lane = at % MTN_LANES;
    const int64_t block = is.height * is.width;
    const uint16_t *places = packed->places + step * MTN_LANES + lane;
    int64_t first = (step * block + line) * MTN_LANES + lane;
    int64_t ahead = ((step + steps) * MTN_LANES + lane * steps) * block;
    across sums[MOST_LINES] = {{0}};
    for (int64_t k = 0; k < steps && places[k * MTN_LANES] != chunk->source_count; k++) {
        for (int64_t j = 0; j < block; j += is.single ? 16 : 8)
            __builtin_prefetch(is.single ? (const void *)(packed->singles + ahead + j)
                                         : (const void *)(packed->values + ahead + j));
        ahead += block;
        const across *x = job->x + chunk->sources[places[k * MTN_LANES]] * is.width;
        for (int64_t j = 0; j < is.width; j++, first += is.height * MTN_LANES)
#pragma GCC unroll 6
            for (int64_t i = 0; i < is.lines; i++)
                sums[i] += x[j] * (is.single ? (double)packed->singles[first + i * MTN_LANES]
                                             : packed->values[first + i * MTN_LANES]);
    }
    const int64_t slice = chunk->first_slice + at / MTN_LANES;
#pragma GCC unroll 6
    for (int64_t i = 0; i < is.lines; i++) {
        if (is.single)
            sums[i] *=
                mtn_packed_scale(packed->scales[(slice * is.height + line + i) * MTN_LANES + lane]);
        store(job, chunk->rows[at] * is.height + line + i, &sums[i]);
    }
}

/* A row's own entries of the vectors, which are wanted once its sums are made. */
MTN_INLINED void fetch_ends(const product *job, int64_t first, int64_t height) {
    const mtn_update *by = job->update;
    for (int64_t unknown = first; unknown < first + height; unknown++) {
        __builtin_prefetch(job->y + unknown, 1);
        if (by && by->load)
            __builtin_prefetch((const across *)by->load + unknown);
    }
}

/* Each row fetches its share of the next chunk's sources into the second cache. */
MTN_INLINED void fetch_sources(const product *job, const mtn_chunk *next, int64_t first,
                               int64_t count, int64_t width) {
    for (int64_t place = first; place < mtn_min(first + count, next->source_count); place++)
        for (int64_t j = 0; j < width; j++)
            __builtin_prefetch(job->x + next->sources[place] * width + j, 0, 2);
}

MTN_INLINED void multiply_rows(const product *job, const mtn_chunk *chunk, shape is) {
    const mtn_chunk *next = chunk + (chunk + 1 < job->packed->chunks + job->packed->chunk_count);
    const int64_t share = next->source_count / chunk->row_count + 1;
    int64_t step = chunk->first_step;
    for (int at = 0; at < chunk->row_count; at++) {
        fetch_ends(job, chunk->rows[at] * is.height, is.height);
        fetch_sources(job, next, at * share, share, is.width);
        for (int64_t line = 0; line < is.height; line += is.lines)
            multiply_lines(job, chunk, is, at, step, line);
        if (at % MTN_LANES == MTN_LANES - 1)
            step += chunk->steps[at / MTN_LANES];
    }
}

MTN_INLINED void multiply_shaped(const product *job, const mtn_chunk *chunk, bool single) {
    const int64_t height = job->packed->rows->height, width = job->packed->rows->width;
    if (height == 3 && width == 3)
        multiply_rows(job, chunk, (shape){3, 3, 3, single});
    else if (height % 3 == 0)
        multiply_rows(job, chunk, (shape){height, width, 3, single});
    else
        multiply_rows(job, chunk, (shape){height, width, 1, single});
}

static void multiply_plain(const product *job, int64_t row) {
    const mtn_rows *rows = job->packed->rows;
    for (int i = 0; i < rows->height; i++) {
        across sum = {0};
        for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++)
            for (int j = 0; j < rows->width; j++)
                sum += mtn_block_line(rows, entry, i)[j] *
                       job->x[(int64_t)rows->columns[entry] * rows->width + j];
        store(job, row * rows->height + i, &sum);
    }
}

MTN_KERNEL static void multiply_chunks(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const product job = *(const product *)user;
    for (int64_t c = first; c < end; c++) {
        const mtn_chunk *chunk = &job.packed->chunks[c];
        if (chunk->plain)
            multiply_plain(&job, chunk->rows[0]);
        else if (job.update)
            multiply_shaped(&job, chunk, true);
        else
            multiply_shaped(&job, chunk, false);
    }
}

void mtn_packed_multiply_block(mtn_packed *packed, mtn_plan *plan, double *x, double *y,
                               const mtn_update *update) {
    mtn_packed_fill(packed, update != NULL);
    if (!packed || !mtn_ok(packed->ctx))
        return;
    mtn_plan_copy(plan, packed->rows->width * sizeof(across), x, x);
    product job = {.packed = packed, .x = (const across *)x, .update = update};
    job.y = (across *)y;
    for (int rim = 0; rim < 2; rim++)
        mtn_packed_for_chunks(packed, rim, multiply_chunks, &job);
}
