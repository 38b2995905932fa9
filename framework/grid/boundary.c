/* Sets the ghosts beyond a grid's sides, just before a kernel reads them, while the points beside
 * them are in cache. */
#include "boundary.h"

#include <math.h>

/* Values `step` apart, each set from the one `source` further on. */
typedef struct {
    int64_t first, count, step, source;
} line;

typedef void line_setter(void *array, line at, const mtn_boundary *side);

#define LINE_SETTER(name, type)                                                                    \
    static void name(void *array, line at, const mtn_boundary *side) {                             \
        __typeof__(type) *ghost = (type *)array + at.first;                                        \
        const type value = (type)side->value;                                                      \
        if (at.source == 0)                                                                        \
            for (int64_t k = 0; k < at.count; k++)                                                 \
                ghost[k * at.step] = value;                                                        \
        else if (side->kind == MTN_ODD)                                                            \
            for (int64_t k = 0; k < at.count; k++)                                                 \
                ghost[k * at.step] = (type)(2 * value - ghost[k * at.step + at.source]);           \
        else                                                                                       \
            for (int64_t k = 0; k < at.count; k++)                                                 \
                ghost[k * at.step] = ghost[k * at.step + at.source];                               \
    }
LINE_SETTER(set_doubles, double)
LINE_SETTER(set_floats, float)
LINE_SETTER(set_int32s, int32_t)
LINE_SETTER(set_int64s, int64_t)
LINE_SETTER(set_bytes, uint8_t)

static const mtn_boundary *side_of(const mtn_patch *patch, int component, int side) {
    return &patch->sides[MTN_SIDES * component + side];
}

/* How many components, from `first` on, a side treats alike, so that they are set together. */
static int count_alike(const mtn_patch *patch, int side, int first) {
    const mtn_boundary *rule = side_of(patch, first, side);
    int end = first + 1;
    while (end < patch->entry.components && side_of(patch, end, side)->kind == rule->kind &&
           side_of(patch, end, side)->value == rule->value &&
           !signbit(side_of(patch, end, side)->value) == !signbit(rule->value))
        end++;
    return end - first;
}

/* Some components of the points in one layer along a side's axis. */
typedef struct {
    int side, first, count;
    int64_t index;
} layer;

/* Sets a layer from the one `distance` further on, or to the side's value if that is 0. */
static void set_layer(const mtn_patch *patch, void *array, const mtn_extent *points, layer to,
                      int64_t distance) {
    static line_setter *const setters[] = {[MTN_DOUBLE] = set_doubles,
                                           [MTN_FLOAT] = set_floats,
                                           [MTN_INT32] = set_int32s,
                                           [MTN_INT64] = set_int64s,
                                           [MTN_BYTE] = set_bytes};
    const int64_t *stride = patch->subdomain->stride;
    const int axis = to.side / 2, inner = axis == 0 ? 1 : 0, outer = axis == 2 ? 1 : 2;
    const int64_t width = patch->entry.components,
                  length = points->high[inner] - points->low[inner];
    const bool contiguous = inner == 0 && to.count == width;
    const mtn_boundary *rule = side_of(patch, to.first, to.side);
    int64_t start[] = {points->low[0], points->low[1], points->low[2]};
    start[axis] = to.index;
    line at = {mtn_slot_at(patch->subdomain, start) * width + to.first,
               contiguous ? length * width : length, contiguous ? 1 : stride[inner] * width,
               distance * stride[axis] * width};
    for (int64_t k = points->low[outer]; k < points->high[outer]; k++) {
        for (int component = 0; component < (contiguous ? 1 : to.count); component++)
            setters[patch->entry.type](
                array, (line){at.first + component, at.count, at.step, at.source}, rule);
        at.first += stride[outer] * width;
    }
}

void mtn_subdomain_run_kernel(const mtn_subdomain *subdomain, mtn_extent points, unsigned periodic,
                              mtn_box *box, mtn_box_kernel *kernel, void *user) {
    int64_t first[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t period = box->cells[axis], size = points.high[axis] - points.low[axis];
        first[axis] = points.low[axis];
        if (!mtn_has_axis(periodic, axis) || (first[axis] >= 0 && points.high[axis] <= period))
            continue;
        first[axis] = (first[axis] % period + period) % period;
        if (first[axis] + size > period) {
            mtn_extent rest = points;
            rest.low[axis] = points.high[axis] = points.low[axis] + period - first[axis];
            mtn_subdomain_run_kernel(subdomain, rest, periodic, box, kernel, user);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = first[axis];
        box->size[axis] = points.high[axis] - points.low[axis];
    }
    box->slot = mtn_slot_at(subdomain, points.low);
    kernel(box, user);
}

void mtn_patch_prepare(mtn_patch *patch) {
    for (int axis = 0; axis < 3; axis++)
        patch->points[axis] =
            patch->blank->cells[axis] + mtn_has_axis(patch->staggered & ~patch->periodic, axis);
    patch->called = 0;
    for (int component = 0; component < patch->entry.components; component++)
        for (int side = 0; side < 2 * patch->dimension; side++)
            patch->called |= (unsigned)(side_of(patch, component, side)->kind == MTN_CALLBACK)
                             << side;
}

/* The components that have a callback on a side share one, which sets all its layers at once. */
static void call_back(const mtn_patch *patch, void *array, int side, mtn_extent ghosts,
                      int64_t step) {
    const mtn_boundary *rule = side_of(patch, 0, side);
    while (rule->kind != MTN_CALLBACK)
        rule += MTN_SIDES;
    if (side % 2)
        ghosts.low[side / 2] = patch->points[side / 2];
    else
        ghosts.high[side / 2] = 0;
    mtn_box box = *patch->blank;
    double *values = array;
    box.in = (const double *const *)&values;
    box.out = &values;
    box.step = step;
    box.side = side;
    box.thread = mtn_thread_index();
    if (mtn_extent_points(ghosts) > 0)
        mtn_subdomain_run_kernel(patch->subdomain, ghosts, patch->periodic, &box, rule->kernel,
                                 rule->user);
}

/* Sets the ghosts that lie `depth` points beyond a side, in the components without a callback. */
static void fill_layer(const mtn_patch *patch, void *array, int side, const mtn_extent *ghosts,
                       int64_t depth) {
    const int64_t end = patch->points[side / 2], inward = side % 2 ? -1 : 1;
    const int64_t mirrored = 2 * depth - !mtn_has_axis(patch->staggered, side / 2);
    layer to = {side, .index = side % 2 ? end - 1 + depth : -depth};
    do {
        const mtn_boundary_kind kind = side_of(patch, to.first, side)->kind;
        const int64_t distance = kind == MTN_PERIODIC ? end : kind == MTN_FIXED ? 0 : mirrored;
        to.count = count_alike(patch, side, to.first);
        if (kind != MTN_CALLBACK)
            set_layer(patch, array, ghosts, to, inward * distance);
    } while ((to.first += to.count) < patch->entry.components);
}

/* Layers go outward on both sides in turn, since in a grid thinner than the halo one side's ghosts
 * mirror the other's. `ghosts` spans what is wanted along the axis, the grid's own points too. */
static void fill_axis(const mtn_patch *patch, void *array, int axis, mtn_extent ghosts,
                      int64_t step) {
    const int64_t wanted[] = {-ghosts.low[axis], ghosts.high[axis] - patch->points[axis]};
    for (int64_t depth = 1; depth <= wanted[0] || depth <= wanted[1]; depth++)
        for (int high = 0; high < 2; high++) {
            if (depth > wanted[high])
                continue;
            if (depth == 1 && patch->called >> (2 * axis + high) & 1)
                call_back(patch, array, 2 * axis + high, ghosts, step);
            fill_layer(patch, array, 2 * axis + high, &ghosts, depth);
        }
}

/* With diagonals, each axis also extends the ghosts that the axes before it have set. */
void mtn_patch_fill_sides(const mtn_patch *patch, void *array, mtn_extent points, bool diagonals,
                          int64_t step) {
    mtn_extent across = points;
    for (int axis = 0; diagonals && axis < patch->dimension; axis++) {
        const bool clipped = !mtn_has_axis(patch->wrapped, axis);
        across.low[axis] = mtn_max(points.low[axis] - patch->halo, clipped ? 0 : INT64_MIN);
        across.high[axis] =
            mtn_min(points.high[axis] + patch->halo, clipped ? patch->points[axis] : INT64_MAX);
    }
    for (int axis = 0; axis < patch->dimension; axis++) {
        if (mtn_has_axis(patch->wrapped, axis))
            continue;
        const int64_t end = patch->points[axis];
        mtn_extent ghosts = across;
        ghosts.low[axis] = points.low[axis] - patch->halo;
        ghosts.high[axis] = mtn_min(points.high[axis], end) + patch->halo;
        if (ghosts.low[axis] < 0 || ghosts.high[axis] > end)
            fill_axis(patch, array, axis, ghosts, step);
        if (diagonals)
            across = ghosts;
    }
}

void mtn_patch_pin_sides(const mtn_patch *patch, void *array, mtn_extent points) {
    for (int side = 0; patch->staggered && side < 2 * patch->dimension; side++) {
        const int axis = side / 2;
        layer to = {side, .index = side % 2 ? patch->blank->cells[axis] : 0};
        if (!mtn_has_axis(patch->staggered, axis) || to.index < points.low[axis] ||
            to.index >= points.high[axis] || mtn_extent_points(points) == 0)
            continue;
        for (; to.first < patch->entry.components; to.first += to.count) {
            const mtn_boundary_kind kind = side_of(patch, to.first, side)->kind;
            to.count = count_alike(patch, side, to.first);
            if (kind == MTN_FIXED || kind == MTN_ODD)
                set_layer(patch, array, &points, to, 0);
        }
    }
}
