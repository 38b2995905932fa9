/* Broadcasts an operand's panels. A panel's depth does not depend on the block, so it may come in
 * pieces from several owners. With groups, a piece goes first to its owner's counterpart in each
 * group and then through the group (Hasanov, Quintin and Lastovetsky's hierarchical SUMMA). */
#include "panel.h"

#include <muntin/team.h>
#include <string.h>

typedef struct {
    int owner;
    int64_t position, depth; /* along the owner's inner axis */
    double *values;
    int64_t stride, bytes;
    mtn_collective *between, *within;
} piece;

struct mtn_feed {
    mtn_context *ctx, *between, *within; /* a team of one rank is NULL */
    const mtn_dense *matrix;
    const mtn_cyclic *axis;
    int inner, group_size;
    double *rooms[2], *woven; /* panels arrive in the two rooms by turns */
    int turn;
    int64_t first, end;
    piece pieces[MTN_PANEL_DEPTH];
    int count, relayed; /* pieces, and those whose broadcast within the group has begun */
};

static bool comes_in_pieces(const mtn_cyclic *inner) {
    return inner->parts > 1 && inner->block < inner->size && inner->block % MTN_PANEL_DEPTH != 0;
}

double mtn_feed_room(const mtn_cyclic *inner, const mtn_cyclic *outer) {
    const int panels = inner->parts > 1 ? 2 + comes_in_pieces(inner) : 0;
    return panels * (double)mtn_min(MTN_PANEL_DEPTH, inner->size) * (double)outer->held;
}

static mtn_context *team_of(mtn_context *ctx, int members, int color) {
    return members == 1 ? NULL : members == ctx->ranks ? ctx : mtn_team_by_color(ctx, color);
}

mtn_feed *mtn_feed_create(const mtn_dense *matrix, int inner, int groups) {
    mtn_context *ctx = matrix->layout.ctx;
    mtn_feed *feed = mtn_alloc(ctx, 1, sizeof *feed);
    if (!feed)
        return NULL;
    const mtn_cyclic *axis = mtn_dense_axis(matrix, inner), *outer = mtn_dense_axis(matrix, !inner);
    const int size = axis->parts / groups, line = outer->part * axis->parts;
    *feed = (mtn_feed){ctx, .matrix = matrix, .axis = axis, .inner = inner, .group_size = size};
    feed->between = team_of(ctx, groups, line + axis->part % size);
    feed->within = team_of(ctx, size, line + axis->part / size);
    const int64_t room = mtn_min(MTN_PANEL_DEPTH, axis->size) *
                         (inner == MTN_ROWS ? matrix->layout.sheet.stride : outer->held);
    for (int k = 0; k < 2 && axis->parts > 1; k++)
        feed->rooms[k] = mtn_alloc(ctx, room, sizeof(double));
    if (comes_in_pieces(axis))
        feed->woven = mtn_alloc(ctx, room, sizeof(double));
    return feed;
}

void mtn_feed_destroy(mtn_feed *feed) {
    if (!feed)
        return;
    mtn_context *ctx = feed->ctx, *teams[] = {feed->between, feed->within};
    for (int k = 0; k < 2; k++) {
        if (teams[k] && teams[k] != ctx)
            mtn_team_destroy(teams[k]);
        mtn_free(ctx, feed->rooms[k]);
    }
    mtn_free(ctx, feed->woven);
    mtn_free(ctx, feed);
}

static int64_t outer_held(const mtn_feed *feed) {
    return mtn_dense_axis(feed->matrix, !feed->inner)->held;
}

/* The slots from one inner index to the next. */
static int64_t inner_step(const mtn_feed *feed) {
    return feed->inner == MTN_ROWS ? feed->matrix->layout.sheet.stride : 1;
}

/* The stride of a buffer of that depth. Rows of B keep their padding, and so travel unpacked. */
static int64_t stride_for(const mtn_feed *feed, int64_t depth) {
    return feed->inner == MTN_ROWS ? feed->matrix->layout.sheet.stride : depth;
}

static void copy_slice(const mtn_feed *feed, int64_t depth, double *to, int64_t to_stride,
                       const double *from, int64_t from_stride) {
    const int64_t rows = feed->inner == MTN_ROWS ? depth : outer_held(feed);
    const int64_t columns = feed->inner == MTN_ROWS ? outer_held(feed) : depth;
#pragma omp parallel for num_threads(rows *columns > 1 << 16 ? feed->ctx->threads : 1)
    for (int64_t i = 0; i < rows; i++)
        memcpy(to + i * to_stride, from + i * from_stride, (size_t)columns * sizeof *to);
}

static piece piece_from(const mtn_feed *feed, int owner, double *room) {
    piece made = {owner, .position = mtn_cyclic_before(feed->axis, owner, feed->first)};
    made.depth = mtn_cyclic_before(feed->axis, owner, feed->end) - made.position;
    made.values = room;
    made.stride = stride_for(feed, made.depth);
    made.bytes = (feed->inner == MTN_ROWS ? made.depth : outer_held(feed)) * made.stride *
                 (int64_t)sizeof(double);
    if (owner != feed->axis->part)
        return made;
    double *own = mtn_dense_values(feed->matrix) + made.position * inner_step(feed);
    if (feed->inner == MTN_ROWS || feed->axis->parts == 1) {
        made.values = own;
        made.stride = feed->matrix->layout.sheet.stride;
    } else {
        copy_slice(feed, made.depth, room, made.stride, own, feed->matrix->layout.sheet.stride);
    }
    return made;
}

void mtn_feed_begin(mtn_feed *feed, int64_t first) {
    const mtn_cyclic *axis = feed->axis;
    feed->first = first;
    feed->end = mtn_min(first + MTN_PANEL_DEPTH, axis->size);
    feed->count =
        (int)mtn_min(axis->parts, (feed->end - 1) / axis->block - first / axis->block + 1);
    feed->relayed = 0;
    feed->turn = !feed->turn;
    double *room = feed->rooms[feed->turn];
    for (int k = 0; k < feed->count; k++) {
        piece *next = &feed->pieces[k];
        *next = piece_from(feed, (mtn_cyclic_owner(axis, first) + k) % axis->parts, room);
        room = room ? room + next->bytes / (int64_t)sizeof *room : NULL;
        if (feed->between && next->owner % feed->group_size == axis->part % feed->group_size)
            next->between = mtn_broadcast_begin(feed->between, next->values, next->bytes,
                                                next->owner / feed->group_size, MTN_AUTOMATIC);
    }
    mtn_feed_test(feed);
}

bool mtn_feed_test(mtn_feed *feed) {
    /* A team's broadcasts must begin in one order, so no piece overtakes another. */
    for (; feed->relayed < feed->count; feed->relayed++) {
        piece *next = &feed->pieces[feed->relayed];
        if (!mtn_collective_test(next->between) && next->owner != feed->axis->part)
            break;
        if (feed->within)
            next->within = mtn_broadcast_begin(feed->within, next->values, next->bytes,
                                               next->owner % feed->group_size, MTN_AUTOMATIC);
    }
    bool here = feed->relayed == feed->count;
    for (int k = 0; k < feed->count; k++) {
        here &= mtn_collective_test(feed->pieces[k].between);
        here &= mtn_collective_test(feed->pieces[k].within);
    }
    return here;
}

static mtn_panel weave(const mtn_feed *feed) {
    const mtn_cyclic *axis = feed->axis;
    const int64_t stride = stride_for(feed, feed->end - feed->first), step = inner_step(feed);
    int turn = 0;
    for (int64_t index = feed->first, depth; index < feed->end; index += depth) {
        const piece *from = &feed->pieces[turn++ % feed->count];
        const int64_t skipped = mtn_cyclic_before(axis, from->owner, index) - from->position;
        depth = mtn_min(axis->block - index % axis->block, feed->end - index);
        copy_slice(feed, depth, feed->woven + (index - feed->first) * step, stride,
                   from->values + skipped * step, from->stride);
    }
    return (mtn_panel){feed->woven, stride};
}

mtn_panel mtn_feed_take(mtn_feed *feed) {
    for (int k = 0; k < feed->count; k++) {
        piece *arrived = &feed->pieces[k];
        mtn_collective_end(arrived->between);
        mtn_collective_end(arrived->within);
        arrived->between = arrived->within = NULL;
    }
    return feed->count > 1 ? weave(feed)
                           : (mtn_panel){feed->pieces[0].values, feed->pieces[0].stride};
}
