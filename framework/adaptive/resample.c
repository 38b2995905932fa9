/* Copies, averages and interpolates boxes of cells. Each keeps the integral, and a constant. */
#include "adaptive.h"

#include <math.h>

/* Counts and strides are in values, but those of rows and planes. */
typedef struct {
    void *to; /* the range's first cell */
    const void *from;
    mtn_cell_range range;
    int64_t width, row, plane;
} resampling;

/* What the compiler knows of the values. */
typedef struct {
    int dimension;
    bool single;
} kind;

MTN_INLINED double load(const resampling *job, kind is, int64_t at) {
    return is.single ? ((const float *)job->from)[at] : ((const double *)job->from)[at];
}

MTN_INLINED void store(const resampling *job, kind is, int64_t at, double value) {
    if (is.single)
        ((float *)job->to)[at] = (float)value;
    else
        ((double *)job->to)[at] = value;
}

MTN_INLINED double mean_in_plane(const resampling *job, kind is, int64_t at) {
    const double near = 0.5 * (load(job, is, at) + load(job, is, at + job->width));
    if (is.dimension == 1)
        return near;
    at += job->row;
    return 0.5 * (near + 0.5 * (load(job, is, at) + load(job, is, at + job->width)));
}

MTN_INLINED void average(const resampling *job, kind is) {
    const int16_t *size = job->range.size;
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            for (int64_t x = 0; x < size[0]; x++) {
                const int64_t cell = x * job->width + y * job->row + z * job->plane;
                for (int64_t k = 0; k < job->width; k++) {
                    double mean = mean_in_plane(job, is, 2 * cell + k);
                    if (is.dimension == 3)
                        mean = 0.5 * (mean + mean_in_plane(job, is, 2 * cell + k + job->plane));
                    store(job, is, cell + k, mean);
                }
            }
}

/* The change from a cell's centre to that of a child: by the central slope, but within what keeps
 * the child between the neighbours when every axis adds its part. */
MTN_INLINED double change_along(const resampling *job, kind is, int64_t at, int64_t stride) {
    const double most = is.dimension == 3 ? 1.0 / 3 : 0.5, here = load(job, is, at);
    const double below = here - load(job, is, at - stride),
                 above = load(job, is, at + stride) - here;
    const double lesser = below < above ? below : above, greater = below < above ? above : below;
    const double top = lesser > 0 ? most * lesser : 0, bottom = greater < 0 ? most * greater : 0;
    const double central = 0.125 * (below + above);
    return central > top ? top : central < bottom ? bottom : central;
}

/* `first` is where the cell's first child lies in the range, which may be at -1. */
MTN_INLINED void split_cell(const resampling *job, kind is, int64_t cell, const int64_t first[3]) {
    const int16_t *size = job->range.size;
    for (int64_t k = 0; k < job->width; k++) {
        const double dx = change_along(job, is, cell + k, job->width);
        const double dy = is.dimension > 1 ? change_along(job, is, cell + k, job->row) : 0;
        const double dz = is.dimension > 2 ? change_along(job, is, cell + k, job->plane) : 0;
        const double mean = load(job, is, cell + k);
#pragma GCC unroll 8
        for (int child = 0; child < 1 << is.dimension; child++) {
            const int64_t x = first[0] + (child & 1), y = first[1] + (child >> 1 & 1),
                          z = first[2] + (child >> 2);
            if ((x | y | z) >= 0 && x < size[0] && y < size[1] && z < size[2])
                store(job, is, x * job->width + y * job->row + z * job->plane + k,
                      mean + ((child & 1 ? dx : -dx) + (child & 2 ? dy : -dy) +
                              (child & 4 ? dz : -dz)));
        }
    }
}

MTN_INLINED void interpolate(const resampling *job, kind is) {
    const int16_t *low = job->range.low, *size = job->range.size;
    for (int64_t z = -(low[2] & 1), plane = 0; z < size[2]; z += 2, plane += job->plane)
        for (int64_t y = -(low[1] & 1), row = plane; y < size[1]; y += 2, row += job->row)
            for (int64_t x = -(low[0] & 1), cell = row; x < size[0]; x += 2, cell += job->width)
                split_cell(job, is, cell, (int64_t[]){x, y, z});
}

MTN_INLINED void resample_as(const resampling *job, kind is, mtn_resampling how) {
    if (how == MTN_AVERAGE_CELLS)
        average(job, is);
    else
        interpolate(job, is);
}

MTN_KERNEL static void resample_reals(resampling job, kind is, mtn_resampling how) {
    if (is.single)
        resample_as(&job, (kind){is.dimension, true}, how);
    else if (is.dimension == 2)
        resample_as(&job, (kind){2, false}, how);
    else if (is.dimension == 3)
        resample_as(&job, (kind){3, false}, how);
    else
        resample_as(&job, (kind){1, false}, how);
}

static int64_t source_index(const resampling *job, mtn_resampling how, int axis, int64_t index) {
    return how == MTN_AVERAGE_CELLS ? 2 * index : (index + (job->range.low[axis] & 1)) / 2;
}

/* From here on, values are bytes. */
static void pick_cells(const resampling *job, mtn_resampling how) {
    const int16_t *size = job->range.size;
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            for (int64_t x = 0; x < size[0]; x++)
                memcpy((char *)job->to + x * job->width + y * job->row + z * job->plane,
                       (const char *)job->from + source_index(job, how, 0, x) * job->width +
                           source_index(job, how, 1, y) * job->row +
                           source_index(job, how, 2, z) * job->plane,
                       (size_t)job->width);
}

MTN_KERNEL static void copy_rows(resampling job) {
    const size_t length = (size_t)(job.range.size[0] * job.width);
    for (int64_t z = 0; z < job.range.size[2]; z++)
        for (int64_t y = 0, at = z * job.plane; y < job.range.size[1]; y++, at += job.row)
            mtn_copy_record((char *)job.to + at, (const char *)job.from + at, length);
}

void mtn_resample(const mtn_adaptive *grid, mtn_entry entry, mtn_resampling how, void *to,
                  mtn_cell_range range, const void *from) {
    const int64_t *stride = grid->block.stride;
    const int64_t size = entry.components * (int64_t)mtn_type_size(entry.type);
    const bool reals =
        how != MTN_COPY_CELLS && (entry.type == MTN_DOUBLE || entry.type == MTN_FLOAT);
    const int64_t width = reals ? entry.components : size;
    const int64_t first = range.low[0] + range.low[1] * stride[1] + range.low[2] * stride[2];
    const resampling job = {(char *)to + first * size, from, range, width, stride[1] * width,
                            stride[2] * width};
    if (reals)
        resample_reals(job, (kind){grid->dimension, entry.type == MTN_FLOAT}, how);
    else if (how == MTN_COPY_CELLS)
        copy_rows(job);
    else
        pick_cells(&job, how);
}
