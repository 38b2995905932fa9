/* The one rule by which cells divide: through the middle of the least box round their bodies. Each
 * split parts at least two bodies, however far off or close together they lie. */
#include "tree.h"

#include <math.h>
#include <string.h>

enum { PIECES_A_THREAD = 4 };

/* `to` may be `from`. */
MTN_KERNEL static mtn_bounds copy_and_bound(const mtn_tree_point *from, int64_t count,
                                            mtn_tree_point *to) {
    mtn_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int64_t k = 0; k < count; k++) {
        for (int axis = 0; axis < 3; axis++) {
            const double x = from[k].x[axis];
            box.lower[axis] = box.lower[axis] < x ? box.lower[axis] : x;
            box.upper[axis] = box.upper[axis] > x ? box.upper[axis] : x;
        }
        to[k] = from[k];
    }
    return box;
}

mtn_bounds mtn_points_box(mtn_tree_point *points, int64_t count) {
    return copy_and_bound(points, count, points);
}

bool mtn_subtree_divides(const mtn_subtree *subtree) {
    const double *lower = subtree->box.lower, *upper = subtree->box.upper;
    return subtree->count > MTN_LEAF_BODIES &&
           (lower[0] < upper[0] || lower[1] < upper[1] || lower[2] < upper[2]);
}

/* Only long axes are cut, and no more of them than leave groups and leaves well filled. The plane
 * of any other axis lies at infinity. */
static void choose_planes(const mtn_subtree *subtree, double planes[3]) {
    const double *lower = subtree->box.lower, *upper = subtree->box.upper;
    double lengths[3], longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        lengths[axis] = upper[axis] - lower[axis];
        longest = lengths[axis] > longest ? lengths[axis] : longest;
        planes[axis] = INFINITY;
    }
    int64_t room = subtree->count > MTN_GROUP_BODIES ? MTN_GROUP_BODIES : MTN_LEAF_BODIES;
    for (; room < subtree->count; room *= 2) {
        int axis = lengths[1] > lengths[0];
        axis = lengths[2] > lengths[axis] ? 2 : axis;
        if (lengths[axis] <= 0 || lengths[axis] < longest / 2)
            break;
        const double middle = lower[axis] / 2 + upper[axis] / 2;
        planes[axis] = middle > lower[axis] && middle < upper[axis] ? middle : lower[axis];
        lengths[axis] = 0;
    }
}

static inline int octant_of(const mtn_tree_point *point, const double planes[3]) {
    return (point->x[0] > planes[0]) | (point->x[1] > planes[1]) << 1 |
           (point->x[2] > planes[2]) << 2;
}

/* A stretch of a subtree's points on its way into octants. */
typedef struct {
    int64_t first, end;
    mtn_subtree octants[MTN_OCTANTS];
} piece;

typedef struct {
    const mtn_tree *tree;
    double planes[3];
    piece *pieces;
} split;

static void count_points(int64_t first, int64_t end, int thread, void *subject) {
    const split job = *(const split *)subject;
    (void)thread;
    for (piece *part = job.pieces + first; part < job.pieces + end; part++) {
        int64_t counts[MTN_OCTANTS] = {0};
        for (int64_t k = part->first; k < part->end; k++)
            counts[octant_of(&job.tree->points[k], job.planes)]++;
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            part->octants[octant].count = part->octants[octant].held = counts[octant];
    }
}

static void find_starts(piece *pieces, int64_t count) {
    int64_t start = pieces->first;
    for (int octant = 0; octant < MTN_OCTANTS; octant++)
        for (int64_t k = 0; k < count; start += pieces[k++].octants[octant].held)
            pieces[k].octants[octant].start = start;
}

static void scatter_points(int64_t first, int64_t end, int thread, void *subject) {
    const split job = *(const split *)subject;
    const mtn_tree_point *points = job.tree->points;
    (void)thread;
    for (const piece *part = job.pieces + first; part < job.pieces + end; part++) {
        mtn_tree_point *next[MTN_OCTANTS];
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            next[octant] = job.tree->spare + part->octants[octant].start;
        for (int64_t k = part->first, last = part->end - 1; k <= last; k++)
            *next[octant_of(&points[k], job.planes)]++ = points[k];
    }
}

static void return_points(int64_t first, int64_t end, int thread, void *subject) {
    const split *job = subject;
    (void)thread;
    for (piece *part = job->pieces + first; part < job->pieces + end; part++)
        for (mtn_subtree *octant = part->octants; octant < part->octants + MTN_OCTANTS; octant++)
            octant->box = copy_and_bound(job->tree->spare + octant->start, octant->held,
                                         job->tree->points + octant->start);
}

void mtn_subtree_split(const mtn_tree *tree, const mtn_subtree *subtree,
                       mtn_subtree octants[MTN_OCTANTS]) {
    piece whole;
    whole.first = subtree->start;
    whole.end = subtree->start + subtree->held;
    split job = {tree, .pieces = &whole};
    choose_planes(subtree, job.planes);
    count_points(0, 1, 0, &job);
    find_starts(&whole, 1);
    scatter_points(0, 1, 0, &job);
    return_points(0, 1, 0, &job);
    memcpy(octants, whole.octants, sizeof whole.octants);
}

void mtn_subtree_split_together(const mtn_tree *tree, const mtn_subtree *subtree,
                                mtn_subtree octants[MTN_OCTANTS]) {
    mtn_context *ctx = tree->ctx;
    const int count = ctx->threads * PIECES_A_THREAD;
    split job = {tree, .pieces = mtn_alloc(ctx, count, sizeof(piece))};
    if (!job.pieces)
        return;
    choose_planes(subtree, job.planes);
    for (int k = 0; k < count; k++) {
        job.pieces[k].first = subtree->start + mtn_block_start(subtree->held, count, k);
        job.pieces[k].end = job.pieces[k].first + mtn_block_size(subtree->held, count, k);
    }
    mtn_parallel_for(ctx, count, 1, count_points, &job);
    find_starts(job.pieces, count);
    mtn_parallel_for(ctx, count, 1, scatter_points, &job);
    mtn_parallel_for(ctx, count, 1, return_points, &job);
    for (int octant = 0; octant < MTN_OCTANTS; octant++) {
        mtn_subtree *joined = &octants[octant];
        *joined = job.pieces[0].octants[octant];
        for (int k = 1; k < count; k++) {
            const mtn_subtree *part = &job.pieces[k].octants[octant];
            mtn_widen(&joined->box, part->box.lower, part->box.upper, 0);
            joined->count = joined->held += part->held;
        }
    }
    mtn_free(ctx, job.pieces);
}
