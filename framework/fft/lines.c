/* Copies a few neighbouring lines at a time into cache, transforms them, and copies them out.
 *
 * Every line goes alone through the same plan, at the same alignment, so its bits depend neither on
 * the strides of its array nor on the lines beside it. */
#include "lines.h"

#include <string.h>

enum { CACHE_LINE = 8, BATCH_WIDTH = 32, WORTH_A_THREAD = 1 << 13 }; /* in doubles */

static int64_t side_by_side(const mtn_lines *lines, const mtn_brick *brick) {
    return lines->per_slot * (lines->axis == 0 ? 1 : brick->size[0]);
}

mtn_lines mtn_lines_create(mtn_context *ctx, const mtn_fft_axis *along, int axis,
                           const mtn_brick *brick, int64_t doubles) {
    const bool halved = along->kind == MTN_FOURIER_REAL;
    const int width = along->kind == MTN_FOURIER ? 2 : 1;
    mtn_lines lines = {.ctx = ctx,
                       .axis = axis,
                       .skipped = along->skipped,
                       .counts = {along->count, halved ? along->modes : along->count},
                       .totals = {along->points, along->modes},
                       .widths = {width, halved ? 2 : width},
                       .per_slot = doubles / width,
                       .scale = 1};
    for (int end = MTN_POINTS; end <= MTN_MODES; end++)
        lines.plans[end] =
            mtn_line_plan_create(ctx, along->kind, mtn_max(along->count, 1), end == MTN_MODES);
    const int64_t count =
        brick->size[0] * brick->size[1] * brick->size[2] / along->points * lines.per_slot;
    lines.threads = (int)mtn_min(ctx->threads, count);
    lines.batch = mtn_min(BATCH_WIDTH / lines.widths[MTN_MODES], side_by_side(&lines, brick));
    /* An odd number of cache lines apart, the lines of a batch do not compete for cache sets. */
    lines.pitch = ((along->modes * lines.widths[MTN_MODES] / CACHE_LINE + 1) | 1) * CACHE_LINE;
    lines.room = mtn_alloc(ctx, lines.threads * (lines.batch + 1) * lines.pitch, sizeof(double));
    return lines;
}

void mtn_lines_free(mtn_lines *lines) {
    mtn_free(lines->ctx, lines->plans[MTN_POINTS]);
    mtn_free(lines->ctx, lines->plans[MTN_MODES]);
    mtn_free(lines->ctx, lines->room);
}

/* Lines that lie side by side in an array. Each has `count` values of `width` doubles. */
typedef struct {
    double *first;
    int64_t lines, count, stride;
    int width;
} bundle;

/* A row is all the lines that lie side by side, and has `per_row` batches. */
static bundle bundle_at(const mtn_lines *lines, int end, const mtn_brick_array *array,
                        int64_t batch, int64_t per_row) {
    const int64_t row = batch / per_row, line = batch % per_row * lines->batch;
    const mtn_brick *brick = &array->brick;
    const int64_t doubles = lines->per_slot * lines->widths[end];
    const int64_t slot = lines->axis == 0 ? row % brick->size[1] * brick->stride[1] +
                                                row / brick->size[1] * brick->stride[2]
                                          : row * brick->stride[3 - lines->axis];
    const int64_t stride = brick->stride[lines->axis] * doubles;
    return (bundle){array->values + (brick->slot + slot) * doubles + line * lines->widths[end] +
                        lines->skipped * stride,
                    mtn_min(lines->batch, side_by_side(lines, brick) - line), lines->counts[end],
                    stride, lines->widths[end]};
}

MTN_INLINED void gather_sized(bundle from, double *restrict room, int64_t pitch, int width) {
    for (int64_t i = 0; i < from.count; i++)
        for (int64_t line = 0; line < from.lines; line++)
            memcpy(room + line * pitch + i * width, from.first + i * from.stride + line * width,
                   width * sizeof *room);
}

static void gather(bundle from, double *room, int64_t pitch) {
    if (from.stride == from.width)
        memcpy(room, from.first, (size_t)(from.count * from.width) * sizeof *room);
    else if (from.width == 1)
        gather_sized(from, room, pitch, 1);
    else
        gather_sized(from, room, pitch, 2);
}

MTN_INLINED void scatter_sized(bundle to, const double *restrict room, int64_t pitch, int width) {
    for (int64_t i = 0; i < to.count; i++)
        for (int64_t line = 0; line < to.lines; line++)
            memcpy(to.first + i * to.stride + line * width, room + line * pitch + i * width,
                   width * sizeof *room);
}

static void scatter(bundle to, const double *room, int64_t pitch) {
    if (to.stride == to.width)
        memcpy(to.first, room, (size_t)(to.count * to.width) * sizeof *room);
    else if (to.width == 1)
        scatter_sized(to, room, pitch, 1);
    else
        scatter_sized(to, room, pitch, 2);
}

MTN_KERNEL static void scale(double *values, int64_t count, double factor) {
    for (int64_t i = 0; i < count; i++)
        values[i] *= factor;
}

/* Asks for one of `parts` of a bundle, so that memory works while the core computes. GCC drops
 * the calls of such a function unless it is inlined. */
MTN_INLINED void prefetch(bundle next, int64_t part, int64_t parts) {
    const bool unbroken = next.stride == next.lines * next.width;
    const int64_t rows = unbroken ? 1 : next.count;
    const int64_t length = next.lines * next.width * (unbroken ? next.count : 1);
    for (int64_t i = rows * part / parts; i < rows * (part + 1) / parts; i++)
        for (int64_t at = 0; at < length; at += CACHE_LINE)
            __builtin_prefetch(next.first + i * next.stride + at, 0, 2);
}

static void clear_ends(const mtn_lines *lines, int end, bundle to) {
    const size_t size = (size_t)(to.lines * to.width) * sizeof(double);
    if (lines->skipped > 0)
        memset(to.first - to.stride, 0, size);
    if (lines->skipped + to.count < lines->totals[end])
        memset(to.first + to.count * to.stride, 0, size);
}

/* Each line's result takes the place of the line before it. */
static void transform_batches(const mtn_lines *lines, int end, const mtn_brick_array *to,
                              const mtn_brick_array *from, int64_t first, int64_t past,
                              int64_t per_row) {
    double *room = lines->room + mtn_thread_index() * (lines->batch + 1) * lines->pitch;
    bundle in = bundle_at(lines, !end, from, first, per_row);
    bundle out = bundle_at(lines, end, to, first, per_row);
    for (int64_t batch = first; batch < past; batch++) {
        const bundle next_in = bundle_at(lines, !end, from, mtn_min(batch + 1, past - 1), per_row);
        const bundle next_out = bundle_at(lines, end, to, mtn_min(batch + 1, past - 1), per_row);
        gather(in, room + lines->pitch, lines->pitch);
        for (int64_t k = 0; k < in.lines; k++) {
            double *result = room + k * lines->pitch;
            prefetch(next_in, k, in.lines);
            if (next_out.first != next_in.first)
                prefetch(next_out, k, in.lines);
            mtn_line_plan_run(lines->plans[end], result + lines->pitch, result);
            if (end == MTN_POINTS && lines->scale != 1)
                scale(result, out.count * out.width, lines->scale);
        }
        scatter(out, room, lines->pitch);
        clear_ends(lines, end, out);
        in = next_in;
        out = next_out;
    }
}

void mtn_lines_transform(const mtn_lines *lines, int end, mtn_brick_array to,
                         mtn_brick_array from) {
    if (lines->threads == 0)
        return;
    const int64_t *size = from.brick.size, across = side_by_side(lines, &from.brick);
    const int64_t rows = lines->axis == 0 ? size[1] * size[2] : size[3 - lines->axis];
    const int64_t per_row = (across + lines->batch - 1) / lines->batch, batches = rows * per_row;
    const int threads =
        (int)mtn_min(lines->threads, 1 + rows * across * lines->pitch / WORTH_A_THREAD);
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int part = 0; part < threads; part++)
        transform_batches(lines, end, &to, &from, mtn_block_start(batches, threads, part),
                          mtn_block_start(batches, threads, part + 1), per_row);
}
