/* Colours a grid's points, and applies a loop to the pattern of each colour. */
#include "probe.h"

#include <inttypes.h>
#include <string.h>

enum { EVERY_COLOUR = -1 };

typedef struct {
    const mtn_stencil_probe *probe;
    mtn_probe_reader *read;
    void *user;
    const mtn_brick *brick;
    unsigned periodic;
    int8_t *offsets[3]; /* from each owned index to the nearest of the pattern's colour */
    int component;
    bool needs_centre; /* or the pattern shows nothing new where all offsets are zero */
} probing;

/* Colours count through stretches of at least 2 reach + 1 points. A periodic axis is a whole number
 * of stretches, or points would meet their own colour across the seam. */
static int64_t stretches_along(const probing *job, int axis) {
    return mtn_max(job->brick->whole[axis] / (2 * job->probe->reach + 1), 1);
}

static int colours_along(const probing *job, int axis) {
    const int64_t points = job->brick->whole[axis];
    return (int)(mtn_has_axis(job->periodic, axis)
                     ? mtn_block_size(points, stretches_along(job, axis), 0)
                     : mtn_min(points, 2 * job->probe->reach + 1));
}

static int64_t colour_at(const probing *job, int axis, int64_t index) {
    const int64_t points = job->brick->whole[axis], stretches = stretches_along(job, axis);
    if (!mtn_has_axis(job->periodic, axis))
        return index >= 0 && index < points ? index % (2 * job->probe->reach + 1) : EVERY_COLOUR;
    index = (index % points + points) % points;
    return index - mtn_block_start(points, stretches, mtn_block_of(points, stretches, index));
}

/* Where a short periodic axis offers a point twice, the nearer counts, or else the lower. */
static void find_offsets(const probing *job, int axis, int colour) {
    const int64_t size = job->brick->size[axis], reach = job->probe->reach;
    int8_t *offsets = job->offsets[axis];
    memset(offsets, colour == EVERY_COLOUR ? 0 : MTN_OUT_OF_REACH, (size_t)size);
    for (int64_t column = -reach; colour != EVERY_COLOUR && column < size + reach; column++) {
        if (colour_at(job, axis, job->brick->first[axis] + column) != colour)
            continue;
        for (int64_t row = mtn_max(column - reach, 0); row < size && row <= column + reach; row++)
            if (imaxabs(column - row) < imaxabs(offsets[row]))
                offsets[row] = (int8_t)(column - row);
    }
}

static mtn_probed_points points_from(const probing *job, int64_t slot, int64_t count) {
    mtn_probed_points points = {slot, count, .component = job->component};
    const int64_t *first = job->brick->first;
    mtn_brick_point(job->brick, slot, points.point);
    points.along_x = job->offsets[0] + (points.point[0] - first[0]);
    points.along_y = (int)job->offsets[1][points.point[1] - first[1]];
    points.along_z = (int)job->offsets[2][points.point[2] - first[2]];
    return points;
}

MTN_KERNEL static void set_pattern(int64_t first, int64_t count, mtn_tally *tallies,
                                   const void *user) {
    (void)tallies;
    const probing *job = user;
    const mtn_stencil_probe *probe = job->probe;
    const mtn_probed_points points = points_from(job, first, count);
    const int64_t width = probe->op->components;
    const double one = points.along_y || points.along_z ? 0 : probe->op->magnification;
    double *restrict x = (double *)probe->x->data + first * width;
    if (width == 1)
        for (int64_t i = 0; i < count; i++)
            x[i] = points.along_x[i] ? 0 : one;
    else
        for (int64_t i = 0; i < count * width; i++)
            x[i] = points.along_x[i / width] || i % width != job->component ? 0 : one;
    for (int64_t i = 0; probe->left_out && i < count * width; i++)
        x[i] = probe->left_out[first * width + i] ? 0 : x[i];
}

static void read_image(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const probing *job = user;
    mtn_probed_points points = points_from(job, first, count);
    points.values = (const double *)job->probe->y->data + first * job->probe->op->components;
    if (points.along_y != MTN_OUT_OF_REACH && points.along_z != MTN_OUT_OF_REACH &&
        (job->needs_centre || points.along_y || points.along_z))
        job->read(&points, job->user);
}

static void probe_colour(probing *job, const int colour[3]) {
    const mtn_stencil_probe *probe = job->probe;
    mtn_operator *op = probe->op;
    const mtn_sweeper points = {op->layout, .components = 1};
    for (int axis = 0; axis < 3; axis++)
        find_offsets(job, axis, colour[axis]);
    job->needs_centre = colour[0] != EVERY_COLOUR;
    for (job->component = 0; job->component < op->components && mtn_ok(op->ctx); job->component++) {
        mtn_sweep(&points, set_pattern, job, MTN_SUM, 0, NULL);
        mtn_grid_hold_sides(probe->x);
        op->apply(op, probe->x, probe->y, NULL);
        mtn_sweep(&points, read_image, job, MTN_SUM, 0, NULL);
    }
}

void mtn_probe_stencil(const mtn_stencil_probe *probe, mtn_probe_reader *read, void *user) {
    const mtn_grid_layout *layout = (const mtn_grid_layout *)probe->op->layout;
    const int64_t *size = layout->layout.brick.size;
    MTN_SCRATCH int8_t *offsets = mtn_alloc(probe->op->ctx, size[0] + size[1] + size[2], 1);
    if (!offsets)
        return;
    probing job = {probe,
                   read,
                   user,
                   &layout->layout.brick,
                   layout->periodic,
                   .offsets = {offsets, offsets + size[0], offsets + size[0] + size[1]}};
    const mtn_extent colours = {
        .high = {colours_along(&job, 0), colours_along(&job, 1), colours_along(&job, 2)}};
    if (probe->diagonals) {
        int64_t at[3];
        MTN_FOR_POINTS(colours, at)
            probe_colour(&job, (int[]){(int)at[0], (int)at[1], (int)at[2]});
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        int colour[3] = {EVERY_COLOUR, EVERY_COLOUR, EVERY_COLOUR};
        while ((axis == 0 || colours.high[axis] > 1) && ++colour[axis] < colours.high[axis])
            probe_colour(&job, colour);
    }
}
