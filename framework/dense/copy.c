/* Copies or transposes a matrix into one that is dealt otherwise. What one rank has for another is
 * a set of rows crossed with a set of columns, which both work out alone, so no index travels. */
#include "dense.h"

enum { STRIP = 32 }; /* rows that are transposed together, so that cache lines are used whole */

/* This rank's slots along one axis, grouped by the part of another matrix that holds the index. */
typedef struct {
    int parts;
    int64_t *starts, *offsets;
} grouping;

static grouping group(const mtn_dense *matrix, int axis, const mtn_cyclic *other) {
    mtn_context *ctx = matrix->layout.ctx;
    const mtn_cyclic *mine = mtn_dense_axis(matrix, axis);
    const int64_t step = axis == MTN_ROWS ? matrix->layout.sheet.stride : 1;
    const grouping made = {other->parts, mtn_alloc(ctx, other->parts + 2, sizeof(int64_t)),
                           mtn_alloc(ctx, mine->held, sizeof(int64_t))};
    if (!made.starts || !made.offsets)
        return (grouping){0};
    for (int64_t at = 0; at < mine->held; at++)
        made.starts[2 + mtn_cyclic_owner(other, mtn_cyclic_index(mine, mine->part, at))]++;
    for (int part = 0; part < made.parts; part++)
        made.starts[part + 2] += made.starts[part + 1];
    for (int64_t at = 0; at < mine->held; at++) {
        const int part = mtn_cyclic_owner(other, mtn_cyclic_index(mine, mine->part, at));
        made.offsets[made.starts[part + 1]++] = at * step;
    }
    return made;
}

/* One end of the copy. Its groupings are by the source's rows and then by its columns. */
typedef struct {
    const mtn_dense *matrix, *other;
    bool sending, transpose;
    grouping by[2];
} side;

static side side_of(const mtn_dense *matrix, const mtn_dense *other, bool sending, bool transpose) {
    side made = {matrix, other, sending, transpose, {{0}}};
    for (int k = 0; k < 2; k++) {
        const int axis = sending ? k : k ^ transpose;
        made.by[k] = group(matrix, axis, mtn_dense_axis(other, axis ^ transpose));
    }
    return made;
}

/* Moves the entries shared with a rank into or out of a message, and returns their number. */
static int64_t move(const side *end, int rank, double *message) {
    const int across = mtn_dense_axis(end->other, MTN_COLUMNS)->parts;
    const int place[2] = {rank / across, rank % across}, turn = end->sending && end->transpose;
    const grouping *down = &end->by[0], *along = &end->by[1];
    const int p = place[turn], q = place[!turn];
    if (p >= down->parts || q >= along->parts)
        return 0;
    const int64_t *rows = down->offsets + down->starts[p];
    const int64_t *columns = along->offsets + along->starts[q];
    const int64_t height = down->starts[p + 1] - down->starts[p];
    const int64_t width = along->starts[q + 1] - along->starts[q];
    const int64_t strip = end->transpose && !end->sending ? STRIP : 1;
    double *values = mtn_dense_values(end->matrix);
#pragma omp parallel for schedule(static) num_threads(mtn_layout_threads(&end->matrix->layout))
    for (int64_t i = 0; i < height; i += strip)
        if (end->sending)
            for (int64_t j = 0; j < width; j++)
                message[i * width + j] = values[rows[i] + columns[j]];
        else
            for (int64_t j = 0; j < width; j++)
                for (int64_t row = i; row < mtn_min(i + strip, height); row++)
                    values[rows[row] + columns[j]] = message[row * width + j];
    return height * width;
}

static void release(mtn_context *ctx, const side *end) {
    for (int k = 0; k < 2; k++) {
        mtn_free(ctx, end->by[k].starts);
        mtn_free(ctx, end->by[k].offsets);
    }
}

void mtn_dense_copy(mtn_dense *to, const mtn_dense *from, bool transpose) {
    if (!to || !from)
        return;
    mtn_context *ctx = from->layout.ctx;
    MTN_PHASE(ctx, "redistribute");
    const side source = side_of(from, to, true, transpose);
    const side target = side_of(to, from, false, transpose);
    mtn_delivery out = {.records = mtn_alloc(ctx, from->layout.owned, sizeof(double)),
                        .parcels = mtn_alloc(ctx, ctx->ranks, sizeof(mtn_parcel))};
    for (int rank = 0; rank < ctx->ranks && mtn_ok(ctx); rank++) {
        const int64_t count = move(&source, rank, (double *)out.records + out.count);
        out.parcels[out.parcel_count++] = (mtn_parcel){rank, count};
        out.count += count;
    }
    MTN_SCRATCH_DELIVERY mtn_delivery in = mtn_deliver_packed(ctx, out, sizeof(double));
    double *next = in.records;
    for (int p = 0; p < in.parcel_count && mtn_ok(ctx); p++)
        next += move(&target, in.parcels[p].rank, next);
    release(ctx, &source);
    release(ctx, &target);
}
