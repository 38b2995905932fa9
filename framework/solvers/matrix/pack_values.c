/* Copies the values of rows into their packed order, as doubles or as scaled floats. */
#include "packed.h"
#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 52, BIAS = 1023 };

typedef struct {
    const mtn_packed *packed;
    bool single;
} filling;

/* Notes the power of two that is the size of a row's line, and returns its inverse. */
MTN_INLINED double scale_line(const double *line, int64_t length, int64_t height, int64_t width,
                              uint16_t *scale) {
    double largest = 0, inverse;
    for (int64_t k = 0; k < length; k++)
        for (int64_t j = 0; j < width; j++) {
            const double size = fabs(line[k * height * width + j]);
            largest = size > largest ? size : largest;
        }
    int64_t bits;
    memcpy(&bits, &largest, sizeof bits);
    *scale = (uint16_t)mtn_max(1, mtn_min(bits >> FRACTION_BITS, 2 * BIAS - 1));
    bits = (2 * (int64_t)BIAS - *scale) << FRACTION_BITS;
    memcpy(&inverse, &bits, sizeof inverse);
    return inverse;
}

/* Copies the row at position `at` of a chunk into its lane of the slice that starts at `step`. */
MTN_INLINED void fill_lane(const filling *job, const mtn_chunk *chunk, int at, int64_t step,
                           int64_t height, int64_t width) {
    const mtn_packed *packed = job->packed;
    const int64_t row = chunk->rows[at], length = mtn_row_length(packed->rows, row);
    const int64_t lane = at % MTN_LANES, slice = chunk->first_slice + at / MTN_LANES;
    const double *block = packed->rows->values + packed->rows->offsets[row] * height * width;
    double inverses[height];
    for (int64_t i = 0; job->single && i < height; i++)
        inverses[i] = scale_line(block + i * width, length, height, width,
                                 packed->scales + (slice * height + i) * MTN_LANES + lane);
    int64_t to = step * MTN_LANES * height * width + lane;
    for (int64_t k = 0; k < length; k++, block += height * width) {
        if (!mtn_entry_is_live(packed->rows, packed->rows->offsets[row] + k, height * width))
            continue;
        for (int64_t j = 0; j < width; j++)
            for (int64_t i = 0; i < height; i++, to += MTN_LANES)
                if (job->single)
                    packed->singles[to] = (float)(block[i * width + j] * inverses[i]);
                else
                    packed->values[to] = block[i * width + j];
    }
}

static void fill_chunks(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const filling *job = user;
    const mtn_packed *packed = job->packed;
    const int64_t height = packed->rows->height, width = packed->rows->width;
    for (const mtn_chunk *chunk = packed->chunks + first; chunk < packed->chunks + end; chunk++) {
        int64_t step = chunk->first_step;
        for (int at = 0; at < chunk->row_count && !chunk->plain; at++) {
            const int soon = chunk->rows[mtn_min(at + MTN_LANES, chunk->row_count - 1)];
            const double *ahead = mtn_block_line(packed->rows, packed->rows->offsets[soon], 0);
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + MTN_LANES);
            if (height == 1 && width == 1)
                fill_lane(job, chunk, at, step, 1, 1);
            else if (height == 3 && width == 3)
                fill_lane(job, chunk, at, step, 3, 3);
            else
                fill_lane(job, chunk, at, step, height, width);
            if (at % MTN_LANES == MTN_LANES - 1)
                step += chunk->steps[at / MTN_LANES];
        }
    }
}

static void fill(const mtn_packed *packed, bool single) {
    for (int rim = 0; rim < 2; rim++)
        mtn_packed_for_chunks(packed, rim, fill_chunks, &(filling){packed, single});
}

void mtn_packed_fill(mtn_packed *packed, bool single) {
    if (!packed || (single ? packed->singles != NULL : packed->values != NULL))
        return;
    mtn_context *ctx = packed->ctx;
    const int64_t lines = (int64_t)packed->rows->height * MTN_LANES;
    const int64_t count = packed->step_count * lines * packed->rows->width;
    if (single) {
        packed->singles = mtn_alloc(ctx, count, sizeof(float));
        packed->scales = mtn_alloc(ctx, packed->slice_count * lines, sizeof(uint16_t));
    } else {
        packed->values = mtn_alloc(ctx, count, sizeof(double));
    }
    fill(packed, single);
}

void mtn_packed_refill(mtn_packed *packed) {
    if (packed && packed->values)
        fill(packed, false);
    if (packed && packed->singles)
        fill(packed, true);
}
