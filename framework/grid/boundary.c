/* Sets the ghosts beyond a grid's sides, just before a kernel reads them, while the points beside
 * them are in cache. */
#include "grid.h"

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

/* Sets the layer `to` of the points along a side's axis from the layer `from`, or to the side's
 * value if that is the same layer. */
static void set_layer(const mtn_field *field, void *array, int side, mtn_extent points, int64_t to,
                      int64_t from) {
    static line_setter *const setters[] = {[MTN_DOUBLE] = set_doubles,
                                           [MTN_FLOAT] = set_floats,
                                           [MTN_INT32] = set_int32s,
                                           [MTN_INT64] = set_int64s,
                                           [MTN_BYTE] = set_bytes};
    const mtn_grid_details *details = field->details;
    const mtn_subdomain *mine = &details->grid->mine;
    const int axis = side / 2, inner = axis == 0 ? 1 : 0, outer = axis == 2 ? 1 : 2;
    const int64_t width = field->entry.components, length = points.high[inner] - points.low[inner];
    points.low[axis] = to;
    line at = {mtn_slot_at(mine, points.low) * width, inner == 0 ? length * width : length,
               inner == 0 ? 1 : mine->stride[1] * width, (from - to) * mine->stride[axis] * width};
    for (int64_t k = points.low[outer]; k < points.high[outer]; k++) {
        for (int component = 0; component < (inner == 0 ? 1 : width); component++)
            setters[field->entry.type](array,
                                       (line){at.first + component, at.count, at.step, at.source},
                                       &details->sides[side]);
        at.first += mine->stride[outer] * width;
    }
}

static void call_back(const mtn_field *field, void *array, int side, mtn_extent ghosts,
                      int64_t step) {
    const mtn_grid_details *details = field->details;
    mtn_box box = details->grid->blank;
    double *values = array;
    box.in = (const double *const *)&values;
    box.out = &values;
    box.step = step;
    box.side = side;
    box.thread = mtn_thread_index();
    if (mtn_extent_points(ghosts) > 0)
        mtn_grid_run_kernel(details->grid, ghosts, details->layout->periodic, &box,
                            details->sides[side].kernel, details->sides[side].user);
}

/* Layers go outward on both sides in turn, since in a grid thinner than the halo one side's ghosts
 * mirror the other's. `ghosts` spans what is wanted along the axis, the grid's own points too. */
static void fill_axis(const mtn_field *field, void *array, int axis, mtn_extent ghosts,
                      int64_t step) {
    const mtn_grid_details *details = field->details;
    const int64_t end = field->layout->brick.whole[axis];
    const int64_t wanted[] = {-ghosts.low[axis], ghosts.high[axis] - end};
    const int64_t mirror = mtn_has_axis(details->layout->staggered, axis) ? 0 : 1;
    for (int64_t depth = 1; depth <= wanted[0] || depth <= wanted[1]; depth++)
        for (int high = 0; high < 2; high++) {
            const int side = 2 * axis + high;
            const mtn_boundary_kind kind = details->sides[side].kind;
            const int64_t to = high ? end - 1 + depth : -depth, inward = high ? -1 : 1;
            const int64_t distance = kind == MTN_PERIODIC ? end
                                     : kind == MTN_FIXED  ? 0
                                                          : 2 * depth - mirror;
            if (depth > wanted[high])
                continue;
            if (kind != MTN_CALLBACK) {
                set_layer(field, array, side, ghosts, to, to + inward * distance);
            } else if (depth == 1) {
                mtn_extent beyond = ghosts;
                *(high ? &beyond.low[axis] : &beyond.high[axis]) = high ? end : 0;
                call_back(field, array, side, beyond, step);
            }
        }
}

/* With diagonals, each axis also extends the ghosts that the axes before it have set. */
void mtn_boundary_fill(const mtn_field *field, void *array, mtn_extent points, bool diagonals,
                       int64_t step) {
    const mtn_grid_details *details = field->details;
    const mtn_grid *grid = details->grid;
    const unsigned bounded = ~mtn_grid_wrapped_axes(grid, details->layout->periodic);
    const int64_t *end = field->layout->brick.whole;
    mtn_extent across = points;
    for (int axis = 0; diagonals && axis < grid->dimension; axis++) {
        const bool clipped = mtn_has_axis(bounded, axis);
        across.low[axis] = mtn_max(points.low[axis] - grid->halo, clipped ? 0 : INT64_MIN);
        across.high[axis] =
            mtn_min(points.high[axis] + grid->halo, clipped ? end[axis] : INT64_MAX);
    }
    for (int axis = 0; axis < grid->dimension; axis++) {
        if (!mtn_has_axis(bounded, axis))
            continue;
        mtn_extent ghosts = across;
        ghosts.low[axis] = points.low[axis] - grid->halo;
        ghosts.high[axis] = mtn_min(points.high[axis], end[axis]) + grid->halo;
        if (ghosts.low[axis] < 0 || ghosts.high[axis] > end[axis])
            fill_axis(field, array, axis, ghosts, step);
        if (diagonals)
            across = ghosts;
    }
}

void mtn_boundary_pin(const mtn_field *field, void *array, mtn_extent points) {
    const mtn_grid_details *details = field->details;
    const unsigned staggered = details->layout->staggered;
    for (int side = 0; staggered && side < 2 * details->grid->dimension; side++) {
        const int axis = side / 2;
        const mtn_boundary_kind kind = details->sides[side].kind;
        const int64_t layer = side % 2 ? details->grid->blank.cells[axis] : 0;
        if (mtn_has_axis(staggered, axis) && (kind == MTN_FIXED || kind == MTN_ODD) &&
            points.low[axis] <= layer && layer < points.high[axis] && mtn_extent_points(points) > 0)
            set_layer(field, array, side, points, layer, layer);
    }
}
