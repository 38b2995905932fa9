/* Sorts a cell's candidates once for all its particles, and picks each one's without a branch. */
#include "candidates.h"

#include <endian.h>
#include <math.h>

enum { DIGIT_BITS = 8, GROUP = 8, FLAGS_AT_ONCE = 64 };
_Static_assert((int)FLAGS_AT_ONCE <= (int)MTN_LIST_SLACK, "flags are made for whole vectors");

/* In reaches. Floats are exact enough within a box of this half width, and FAR is beyond any. */
static const double WIDEST = 64, FAR = 1000;
static const float LIMIT = 1.0002F;

typedef int32_t group __attribute__((vector_size(GROUP * sizeof(int32_t)), aligned(4), may_alias));

/* For each byte, the positions of its set bits, one to a nibble. */
#define PLACE(m, k)                                                                                \
    ((uint32_t)((m) >> (k)&1) * (k) << 4 * __builtin_popcount((m) & ((1 << (k)) - 1)))
#define PLACES(m)                                                                                  \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define FOUR(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define SIXTEEN(m) FOUR(m), FOUR((m) + 4), FOUR((m) + 8), FOUR((m) + 12)
#define SIXTY_FOUR(m) SIXTEEN(m), SIXTEEN((m) + 16), SIXTEEN((m) + 32), SIXTEEN((m) + 48)
static const uint32_t SET_BITS[] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128),
                                    SIXTY_FOUR(192)};

void mtn_candidates_free(mtn_context *ctx, mtn_candidates *found) {
    for (int axis = 0; axis < 3; axis++)
        MTN_FREE_ALL(ctx, found->x[axis], found->unsorted[axis]);
    MTN_FREE_ALL(ctx, found->point, found->unsorted_point, found->keys[0], found->keys[1],
                 found->near);
    *found = (mtn_candidates){0};
}

static bool make_room(mtn_context *ctx, mtn_candidates *found, int64_t count) {
    if (count + MTN_LIST_SLACK <= found->room)
        return mtn_ok(ctx);
    mtn_candidates_free(ctx, found);
    const int64_t room = found->room = 2 * count + MTN_LIST_SLACK;
    for (int axis = 0; axis < 3; axis++) {
        found->x[axis] = mtn_alloc(ctx, room, sizeof(float));
        found->unsorted[axis] = mtn_alloc(ctx, room, sizeof(float));
    }
    found->point = mtn_alloc(ctx, room, sizeof(int32_t));
    found->unsorted_point = mtn_alloc(ctx, room, sizeof(int32_t));
    for (int k = 0; k < 2; k++)
        found->keys[k] = mtn_alloc(ctx, room, sizeof(uint64_t));
    found->near = mtn_alloc(ctx, room, 1);
    return mtn_ok(ctx);
}

/* An axis is left out of distances if the box is too wide for floats, or if a point's image that is
 * nearest to the centre need not be the one nearest to a particle. */
static void choose_frame(const mtn_particles *particles, mtn_bounds box, mtn_candidates *found,
                         float half[3]) {
    const double reach = mtn_reach(particles);
    for (int axis = 0; axis < 3; axis++) {
        const double width = box.upper[axis] / 2 - box.lower[axis] / 2,
                     period = particles->period[axis];
        const bool counts =
            width <= WIDEST * reach && (period == 0 || 1.0005 * (width + reach) < period / 2);
        found->centre[axis] = box.lower[axis] + width;
        found->scale[axis] = counts ? 1 / reach : 0;
        half[axis] = (float)(fmax(box.upper[axis] - found->centre[axis],
                                  found->centre[axis] - box.lower[axis]) *
                             found->scale[axis]);
    }
}

MTN_INLINED void place_along(const double *restrict x, int64_t count, double centre, double period,
                             double scale, float *restrict to) {
    const double most = scale > 0 ? FAR / scale : 0;
    for (int64_t k = 0; k < count; k++) {
        const double offset = mtn_nearest_image(x[k] - centre, period);
        const double below = offset < most ? offset : most;
        to[k] = (float)((below > -most ? below : -most) * scale);
    }
}

MTN_INLINED float squared_gap(float offset, float half) {
    const float gap = fabsf(offset) - half, beyond = (gap + fabsf(gap)) / 2;
    return beyond * beyond;
}

/* Keys have the rank above the position, and leave out points that are far from the whole box. */
MTN_KERNEL static void list_keys(const mtn_particles *particles, const mtn_binned *points,
                                 int count, const mtn_batch *stretches, const float half[3],
                                 mtn_candidates *found) {
    int64_t total = 0;
    uint64_t *restrict keys = found->keys[0];
    for (const mtn_batch *some = stretches; some < stretches + count; some++) {
        const int64_t length = some->end - some->first;
        for (int axis = 0; axis < 3; axis++)
            place_along(points->x[axis] + some->first, length, found->centre[axis],
                        particles->period[axis], found->scale[axis], found->unsorted[axis] + total);
        memcpy(found->unsorted_point + total, points->point + some->first,
               (size_t)length * sizeof(int32_t));
        for (int64_t k = 0; k < length; k++)
            keys[total + k] = (uint64_t)points->rank[some->first + k] << 32 | (uint64_t)(total + k);
        total += length;
    }
    const float *x = found->unsorted[0], *y = found->unsorted[1], *z = found->unsorted[2];
    const float across = half[0], up = half[1], deep = half[2];
    uint8_t *restrict near = found->near;
    for (int64_t k = 0; k < total; k++)
        near[k] =
            squared_gap(x[k], across) + squared_gap(y[k], up) + squared_gap(z[k], deep) <= LIMIT;
    int64_t kept = 0;
    for (int64_t k = 0; k < total; k++) {
        keys[kept] = keys[k];
        kept += near[k];
    }
    found->count = kept;
}

/* By each digit of the rank in turn, from the lowest. Returns the sorted keys. */
static const uint64_t *sort_keys(const mtn_candidates *found, int64_t ranks) {
    uint64_t *from = found->keys[0], *to = found->keys[1];
    const int64_t count = found->count;
    const int bits = 64 - __builtin_clzll((uint64_t)ranks);
    const int widest = count < 64 ? DIGIT_BITS - 3 : DIGIT_BITS;
    const int passes = (bits + widest - 1) / widest, width = (bits + passes - 1) / passes;
    const uint64_t mask = (UINT64_C(1) << width) - 1;
    for (int shift = 32; shift < 32 + bits; shift += width) {
        int32_t next[1 << DIGIT_BITS];
        memset(next, 0, (mask + 1) * sizeof *next);
        for (int64_t k = 0; k < count; k++)
            next[from[k] >> shift & mask]++;
        for (int32_t digit = 0, first = 0; digit <= (int32_t)mask; digit++) {
            first += next[digit];
            next[digit] = first - next[digit];
        }
        for (int64_t k = 0; k < count; k++)
            to[next[from[k] >> shift & mask]++] = from[k];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

void mtn_candidates_gather(const mtn_particles *particles, const mtn_binned *points, int count,
                           const mtn_batch *stretches, mtn_bounds box, mtn_candidates *found) {
    int64_t total = 0;
    for (int k = 0; k < count; k++)
        total += stretches[k].end - stretches[k].first;
    if (!make_room(particles->ctx, found, total))
        return;
    float half[3];
    choose_frame(particles, box, found, half);
    list_keys(particles, points, count, stretches, half, found);
    const uint64_t *keys = sort_keys(found, points->count);
    const mtn_candidates to = *found;
    for (int64_t k = 0; k < to.count; k++) {
        const uint32_t from = (uint32_t)keys[k];
        to.x[0][k] = to.unsorted[0][from];
        to.x[1][k] = to.unsorted[1][from];
        to.x[2][k] = to.unsorted[2][from];
        to.point[k] = to.unsorted_point[from];
    }
    for (int64_t k = to.count; k % FLAGS_AT_ONCE; k++)
        to.x[0][k] = (float)FAR;
}

MTN_KERNEL static int32_t pick_near(const mtn_candidates *found, const float place[3],
                                    int32_t *list) {
    const float *x = found->x[0], *y = found->x[1], *z = found->x[2];
    const float px = place[0], py = place[1], pz = place[2];
    const int32_t *points = found->point;
    const int64_t total = found->count;
    uint8_t *restrict near = found->near;
    for (int64_t k = 0; k < (total + FLAGS_AT_ONCE - 1) / FLAGS_AT_ONCE * FLAGS_AT_ONCE; k++)
        near[k] =
            (x[k] - px) * (x[k] - px) + (y[k] - py) * (y[k] - py) + (z[k] - pz) * (z[k] - pz) <=
            LIMIT;
    int32_t count = 0;
    for (int64_t k = 0; k < total; k += GROUP) {
        uint64_t flags;
        memcpy(&flags, near + k, sizeof flags);
        const unsigned bits = (unsigned)(le64toh(flags) * UINT64_C(0x0102040810204080) >> 56);
#ifdef __clang__ /* which has no shuffle by a variable */
        for (int i = 0; i < GROUP; i++)
            list[count + i] = points[k + (SET_BITS[bits] >> 4 * i & 7)];
#else
        const group places =
            ((group){0} + (int32_t)SET_BITS[bits]) >> (group){0, 4, 8, 12, 16, 20, 24, 28};
        *(group *)(list + count) = __builtin_shuffle(*(const group *)(points + k), places);
#endif
        count += (int32_t)(flags * UINT64_C(0x0101010101010101) >> 56);
    }
    return count;
}

int32_t mtn_candidates_near(const mtn_candidates *found, const double place[3], int32_t *list) {
    float offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = (float)((place[axis] - found->centre[axis]) * found->scale[axis]);
    return pick_near(found, offset, list);
}
