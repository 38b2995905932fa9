/* The one rule by which cells divide: through the middle of the least box round their bodies. Each
 * split parts at least two bodies, however far off or close together they lie. */
#include "tree.h"

#include <math.h>
#include <string.h>

MTN_KERNEL static mtn_bounds box_round(const mtn_point *points, int64_t count) {
    mtn_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int64_t k = 0; k < count; k++)
        for (int axis = 0; axis < 3; axis++) {
            const double x = points[k].x[axis];
            box.lower[axis] = box.lower[axis] < x ? box.lower[axis] : x;
            box.upper[axis] = box.upper[axis] > x ? box.upper[axis] : x;
        }
    return box;
}

mtn_bounds mtn_points_box(const mtn_point *points, int64_t count) {
    return box_round(points, count);
}

bool mtn_clump_divides(const mtn_clump *clump) {
    const double *lower = clump->box.lower, *upper = clump->box.upper;
    return clump->count > MTN_LEAF_BODIES &&
           (lower[0] < upper[0] || lower[1] < upper[1] || lower[2] < upper[2]);
}

/* Only long axes are cut, and no more of them than leave groups and leaves well filled. The plane
 * of any other axis lies at infinity. */
static void choose_planes(const mtn_clump *clump, double planes[3]) {
    const double *lower = clump->box.lower, *upper = clump->box.upper;
    double lengths[3], longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        lengths[axis] = upper[axis] - lower[axis];
        longest = lengths[axis] > longest ? lengths[axis] : longest;
        planes[axis] = INFINITY;
    }
    int64_t room = clump->count > MTN_GROUP_BODIES ? MTN_GROUP_BODIES : MTN_LEAF_BODIES;
    for (; room < clump->count; room *= 2) {
        int axis = lengths[1] > lengths[0];
        axis = lengths[2] > lengths[axis] ? 2 : axis;
        if (lengths[axis] <= 0 || lengths[axis] < longest / 2)
            break;
        const double middle = lower[axis] / 2 + upper[axis] / 2;
        planes[axis] = middle > lower[axis] && middle < upper[axis] ? middle : lower[axis];
        lengths[axis] = 0;
    }
}

static inline int octant_of(const mtn_point *point, const double planes[3]) {
    return (point->x[0] > planes[0]) | (point->x[1] > planes[1]) << 1 |
           (point->x[2] > planes[2]) << 2;
}

void mtn_clump_split(const mtn_tree *tree, const mtn_clump *clump, mtn_clump octants[MTN_OCTANTS]) {
    mtn_point *points = tree->points, *spare = tree->spare;
    const int64_t first = clump->start, end = first + clump->held;
    double planes[3];
    choose_planes(clump, planes);
    int64_t counts[MTN_OCTANTS] = {0}, next[MTN_OCTANTS];
    for (int64_t k = first; k < end; k++)
        counts[octant_of(&points[k], planes)]++;
    for (int64_t octant = 0, start = first; octant < MTN_OCTANTS; start += counts[octant++])
        next[octant] = start;
    for (int64_t k = first; k < end; k++)
        spare[next[octant_of(&points[k], planes)]++] = points[k];
    memcpy(points + first, spare + first, (size_t)clump->held * sizeof *points);
    for (int octant = 0; octant < MTN_OCTANTS; octant++) {
        const int64_t count = counts[octant], start = next[octant] - count;
        octants[octant] = (mtn_clump){box_round(points + start, count), count, start, count};
    }
}
