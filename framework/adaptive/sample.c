/* Samples an adaptive grid's field onto a uniform grid. Each block gives every target cell that it
 * overlaps one term, which is the same whoever owns the block. */
#include "adaptive.h"

#include <float.h>
#include <math.h>
#include <muntin/transfer.h>
#include <omp.h>

/* A rank may hold sums for so many cells at once, or for twice its share of the target. Stretches
 * of ids take turns in as many rounds as that needs. */
enum { FEW_CELLS = 1 << 14, STRETCH = 64 };

/* A sum forgets the sign of a zero, so those travel as bits of further components. */
enum { SIGNS = 32 };

typedef struct {
    const mtn_adaptive *grid;
    const mtn_field *from;
    mtn_image_form target;
    int width; /* of a term, with the signs */
    int64_t rounds, round;
    mtn_accumulator *sums;
} sampling;

/* Where a cell of a level begins, in target cells. Within rounding of their edge, it is on it. */
static double edge_at(const sampling *job, int level, int axis, int64_t index) {
    if (axis >= job->grid->dimension)
        return (double)index;
    const mtn_box *box = &job->grid->blanks[level];
    const double lower = box->lower[axis], spacing = job->target.spacing[axis];
    const double scale = fabs(lower) + (double)box->cells[axis] * box->spacing[axis];
    const double edge =
        (lower - job->target.lower[axis] + (double)index * box->spacing[axis]) / spacing;
    return fabs(edge - rint(edge)) <= 8 * DBL_EPSILON * scale / spacing ? rint(edge) : edge;
}

static int64_t target_cells(const sampling *job, int axis) {
    return axis < job->grid->dimension ? job->target.cells[axis] : 1;
}

/* Finds the target cells that a leaf overlaps, and returns their number. */
static int64_t overlapped(const sampling *job, int64_t leaf, int64_t low[3], int64_t high[3]) {
    const mtn_tile *tile = &job->grid->layout.tiling.items[leaf];
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t first = tile->first[axis], end = first + job->grid->layout.brick.size[axis];
        const double cells = (double)target_cells(job, axis);
        low[axis] = (int64_t)fmin(fmax(floor(edge_at(job, tile->level, axis, first)), 0), cells);
        high[axis] = (int64_t)fmin(fmax(ceil(edge_at(job, tile->level, axis, end)), 0), cells);
        count *= high[axis] - low[axis];
    }
    return count;
}

/* The cells of a leaf that overlap one target cell along an axis. */
typedef struct {
    const double *edges; /* of all the leaf's cells */
    int64_t target, first, end;
} overlap;

static overlap overlap_after(overlap last, int64_t target, int64_t cells) {
    overlap next = {last.edges, target, last.first, last.end};
    while (next.first < cells && next.edges[next.first + 1] <= (double)target)
        next.first++;
    while (next.end < cells && next.edges[next.end] < (double)(target + 1))
        next.end++;
    return next;
}

static double part_of_target(const overlap *along, int64_t cell) {
    return fmin(along->edges[cell + 1], (double)(along->target + 1)) -
           fmax(along->edges[cell], (double)along->target);
}

static void find_term(const sampling *job, int64_t leaf, const overlap along[3], double *term) {
    const mtn_layout *layout = job->from->layout;
    const int components = job->from->entry.components;
    const int64_t first = leaf * layout->tiling.slots + layout->brick.slot;
    memset(term, 0, (size_t)job->width * sizeof *term);
    for (int64_t z = along[2].first; z < along[2].end; z++)
        for (int64_t y = along[1].first; y < along[1].end; y++) {
            const double area = part_of_target(&along[2], z) * part_of_target(&along[1], y);
            const int64_t row = first + y * layout->brick.stride[1] + z * layout->brick.stride[2];
            for (int64_t x = along[0].first; x < along[0].end; x++) {
                const double part = area * part_of_target(&along[0], x);
                const double *values = mtn_field_as_doubles(job->from, (row + x) * components,
                                                            components, term + job->width);
                for (int c = 0; c < components; c++) {
                    term[c] += part * values[c];
                    if (part == 1 && values[c] == 0 && signbit(values[c]))
                        term[components + c / SIGNS] += ldexp(1, c % SIGNS);
                }
            }
        }
}

/* `room` holds the leaf's edges, a term, and an entry. */
static void give_terms(const sampling *job, int64_t leaf, double *room) {
    const mtn_tile *tile = &job->grid->layout.tiling.items[leaf];
    const int64_t *size = job->grid->layout.brick.size;
    int64_t low[3], high[3];
    if (overlapped(job, leaf, low, high) == 0)
        return;
    overlap start[3], along[3];
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = (overlap){.edges = room};
        for (int64_t k = 0; k <= size[axis]; k++)
            *room++ = edge_at(job, tile->level, axis, tile->first[axis] + k);
    }
    for (int64_t z = low[2]; z < high[2]; z++) {
        along[2] = overlap_after(start[2], z, size[2]);
        for (int64_t y = low[1]; y < high[1]; y++) {
            along[1] = overlap_after(start[1], y, size[1]);
            along[0] = start[0];
            for (int64_t x = low[0]; x < high[0]; x++) {
                const int64_t id = x + target_cells(job, 0) * (y + target_cells(job, 1) * z);
                if (id / STRETCH % job->rounds != job->round)
                    continue;
                along[0] = overlap_after(along[0], x, size[0]);
                find_term(job, leaf, along, room);
                mtn_accumulator_add(job->sums, omp_get_thread_num(), 1, &id, room);
            }
        }
    }
}

static void sum_terms(sampling *job, mtn_field *totals) {
    mtn_context *ctx = totals->layout->ctx;
    const int64_t leaves = job->grid->forest.owned, *size = job->grid->layout.brick.size;
    int64_t cells = 0, low[3], high[3];
    for (int64_t leaf = 0; leaf < leaves; leaf++)
        cells += overlapped(job, leaf, low, high);
    job->rounds =
        1 + mtn_all_max(ctx, cells) / mtn_max(FEW_CELLS, 2 * totals->layout->total / ctx->ranks);
    const int64_t each = size[0] + size[1] + size[2] + 3 + 2 * (int64_t)job->width + 8;
    MTN_SCRATCH double *room = mtn_alloc(ctx, ctx->threads * each, sizeof *room);
    job->sums = mtn_accumulator_create(totals->layout, job->width);
    for (; job->round < job->rounds && mtn_ok(ctx); job->round++) {
#pragma omp parallel for num_threads(ctx->threads) schedule(dynamic)
        for (int64_t leaf = 0; leaf < leaves; leaf++)
            give_terms(job, leaf, room + omp_get_thread_num() * each);
        mtn_accumulator_flush(job->sums, totals);
    }
    mtn_accumulator_destroy(job->sums);
}

static void store_totals(mtn_field *to, const mtn_field *totals) {
    const int components = to->entry.components;
    for (int64_t index = 0; index < mtn_layout_span_count(to->layout); index++) {
        const mtn_span span = mtn_layout_span(to->layout, index);
        for (int64_t slot = span.slot; slot < span.slot + span.count; slot++) {
            const double *total = (const double *)totals->data + slot * totals->entry.components;
            for (int c = 0; c < components; c++) {
                const bool minus = (uint64_t)total[components + c / SIGNS] >> c % SIGNS & 1;
                mtn_field_set(to, slot * components + c, minus && total[c] == 0 ? -0.0 : total[c]);
            }
        }
    }
}

static bool check_fields(mtn_context *ctx, const mtn_field *to, const mtn_field *from) {
    const char *call = "mtn_adaptive_sample";
    if (!from || from->layout->type != &mtn_adaptive_type)
        mtn_fail(ctx, MTN_FAILED, "%s: the source, field \"%s\", is not on an adaptive grid", call,
                 from ? from->name : "NULL");
    else if (!to || to->layout->type != &mtn_grid_type ||
             mtn_layout_geometry(to->layout).image.staggered)
        mtn_fail(ctx, MTN_FAILED,
                 "%s: the target, field \"%s\", is not at the centres of a uniform grid", call,
                 to ? to->name : "NULL");
    else if (to->layout->ctx != ctx)
        mtn_fail(ctx, MTN_FAILED, "%s: fields \"%s\" and \"%s\" are of different contexts", call,
                 to->name, from->name);
    else if (to->entry.components != from->entry.components)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" has %d components, but \"%s\" has %d", call,
                 to->name, to->entry.components, from->name, from->entry.components);
    else if (to->entry.type != MTN_DOUBLE && to->entry.type != MTN_FLOAT)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles or floats to take means",
                 call, to->name);
    else
        return mtn_ok(ctx);
    return false;
}

static bool check_boxes(const sampling *job, const mtn_field *to) {
    mtn_context *ctx = to->layout->ctx;
    const mtn_box *source = job->grid->blanks;
    const mtn_image_form *target = &job->target;
    if (target->dimension != job->grid->dimension)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "mtn_adaptive_sample: field \"%s\" has %d dimensions, but \"%s\" has %d", to->name,
                 target->dimension, job->from->name, job->grid->dimension);
    for (int axis = 0; axis < target->dimension && mtn_ok(ctx); axis++)
        if (edge_at(job, 0, axis, 0) > 0 ||
            edge_at(job, 0, axis, source->cells[axis]) < (double)target->cells[axis])
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "mtn_adaptive_sample: along %c, field \"%s\" spans %.15g to %.15g, which is "
                     "not inside the %.15g to %.15g of \"%s\"",
                     "xyz"[axis], to -> name, target -> lower[axis],
                     target -> lower[axis] +
                                   (double)target -> cells[axis] * target -> spacing[axis],
                     source -> lower[axis], job -> grid -> coarsest.upper[axis], job->from->name);
    return mtn_ok(ctx);
}

void mtn_adaptive_sample(mtn_field *to, mtn_field *from) {
    mtn_context *ctx = mtn_field_context(from ? from : to);
    MTN_COLLECTIVE(ctx);
    if (!mtn_ok(ctx) || !check_fields(ctx, to, from))
        return;
    const int components = from->entry.components;
    sampling job = {from->layout->container, from, mtn_layout_geometry(to->layout).image,
                    .width = components + (components + SIGNS - 1) / SIGNS};
    if (!check_boxes(&job, to))
        return;
    MTN_PHASE(ctx, "sample");
    mtn_field_note(from, MTN_READ);
    mtn_field_note(to, MTN_OVERWRITTEN);
    mtn_field *totals =
        mtn_field_delist(mtn_field_create(to->layout, "samples", MTN_DOUBLE, job.width));
    if (totals)
        sum_terms(&job, totals);
    if (totals && mtn_ok(ctx))
        store_totals(to, totals);
    mtn_field_destroy(totals);
    mtn_field_changed(to);
}
