/* The tree's near and far kernels for one vector width. Mixed precision works in floats about the
 * group's middle and in units of its size, and leaves to doubles whatever floats would get wrong.
 */
#include "tree_pairs.h"

#define REAL float
#define VECTOR mtn_floats
#define MASK mtn_int32s
#define PRECISE(name) mtn_floats_##name
#include "tree_pairs.h" // NOLINT(readability-duplicate-include)

#include <math.h>

static inline units double_units(const batch *from) {
    return (units){{0, 0, 0}, 1, from->force->per_mass};
}

static inline int lesser(int64_t count, int most) {
    return count < most ? (int)count : most;
}

MTN_LANES_TARGET static void pull_in_doubles(const batch *from, const mtn_doubles_sources *packed,
                                             int64_t first, int64_t end) {
    const units wide = double_units(from);
    for (; first < end && packed->count > 0; first += MTN_DOUBLE_LANES)
        mtn_doubles_pull(from, packed, &wide, first, lesser(end - first, MTN_DOUBLE_LANES));
}

/* A group of no size gets units that no source fits. */
MTN_LANES_INLINE units units_of(const batch *from) {
    const double *lower = from->targets->lower, *upper = from->targets->upper;
    units in = {.per_mass = 1 / from->force->total_mass};
    double size = from->force->law.softening;
    for (int axis = 0; axis < 3; axis++) {
        const double half = (upper[axis] - lower[axis]) / 2;
        in.origin[axis] = lower[axis] + half;
        size = half > size ? half : size;
    }
    in.per_length = 1 / size;
    return in;
}

MTN_LANES_TARGET static void pull_batch(batch from) {
    mtn_doubles_sources doubles;
    mtn_floats_sources floats;
    const units in = units_of(&from), wide = double_units(&from);
    const double farthest = from.force->law.mixed ? FARTHEST / in.per_length : 0;
    const double lightest = LIGHTEST * from.force->total_mass;
    doubles.count = floats.count = 0;
    for (int place = 0; place < from.count; place++) {
        const double *body = from.cells ? ((const quadrupole *)from.cells[place])->body
                                        : from.bodies + (ptrdiff_t)place * from.force->width;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a batch has cells or bodies */
        const double distance = fabs(body[0] - in.origin[0]) + fabs(body[1] - in.origin[1]) +
                                fabs(body[2] - in.origin[2]);
        if (distance < farthest && body[MASS] > lightest)
            mtn_floats_pack(&floats, &from, place, &in);
        else if (body[MASS] > 0)
            mtn_doubles_pack(&doubles, &from, place, &wide);
    }
    const int64_t targets = from.targets->count;
    pull_in_doubles(&from, &doubles, 0, targets);
    doubles.count = 0;
    for (int64_t first = 0; first < targets && floats.count > 0; first += MTN_FLOAT_LANES) {
        const int count = lesser(targets - first, MTN_FLOAT_LANES);
        if (mtn_floats_pull(&from, &floats, &in, first, count))
            continue;
        while (doubles.count < floats.count)
            mtn_doubles_pack(&doubles, &from, floats.places[doubles.count], &wide);
        pull_in_doubles(&from, &doubles, first, first + count);
    }
}

void MTN_LANES_NAME(tree_near)(const mtn_tree_group *targets, int64_t count, const double *sources,
                               void *user) {
    for (int64_t done = 0; done < count; done += BATCH)
        pull_batch((batch){targets, user, lesser(count - done, BATCH),
                           .bodies = sources + done * ((const tree_force *)user)->width,
                           .own = sources == targets->bodies, .offset = done});
}

void MTN_LANES_NAME(tree_far)(const mtn_tree_group *targets, int64_t count,
                              const void *const *moments, void *user) {
    for (int64_t done = 0; done < count; done += BATCH)
        pull_batch((batch){targets, user, lesser(count - done, BATCH), .cells = moments + done});
}
