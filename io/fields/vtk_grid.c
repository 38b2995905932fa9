/* Presents a grid as VTK's image data. */
#include "grid.h"
#include "write.h"

#include <stdio.h>

static unsigned all_axes(const mtn_grid *grid) {
    return (1U << grid->dimension) - 1;
}

/* The last axis of a dataset varies fastest, so x comes last, before any components. */
static mtn_h5_shape shape_of(const mtn_field *field, const int64_t points[3]) {
    const mtn_grid *grid = field->layout->container;
    mtn_h5_shape shape = {0};
    for (int axis = grid->dimension - 1; axis >= 0; axis--)
        shape.size[shape.axes++] = points[axis];
    if (field->entry.components > 1)
        shape.size[shape.axes++] = field->entry.components;
    return shape;
}

static mtn_h5_shape shape_on_grid(const mtn_field *field) {
    return shape_of(field, field->layout->brick.whole);
}

static void write_values(mtn_h5 *file, const char *group, const mtn_field *field) {
    const mtn_layout *layout = field->layout;
    mtn_context *ctx = layout->ctx;
    const int64_t size = (int64_t)field->entry_size;
    const int64_t offset =
        mtn_h5_dataset(file, group, field->name, field->entry.type, shape_on_grid(field));
    void *ordered = mtn_layout_to_id_order(layout, field->entry_size, field->data);
    mtn_staged_put(mtn_h5_staged(file), offset, ordered,
                   mtn_block_size(layout->total, ctx->ranks, ctx->rank) * size);
    mtn_free(ctx, ordered);
}

/* VTK has values only in cells and at all corners. So it is shown periodic corners with the first
 * repeated at the end, and in each cell the face on its low side. */
static void write_staggered(mtn_h5 *file, const mtn_grid *grid, const mtn_field *field) {
    const bool corners = ((const mtn_grid_layout *)field->layout)->staggered == all_axes(grid);
    write_values(file, MTN_STAGGERED_GROUP, field);
    int64_t points[3];
    for (int axis = 0; axis < 3; axis++)
        points[axis] = grid->blank.cells[axis] + corners;
    char *original = mtn_format(grid->ctx, MTN_STAGGERED_GROUP "/%s", field->name);
    char *name = mtn_format(grid->ctx, "%s%s", field->name, corners ? "" : " (low side)");
    mtn_h5_view(file, corners ? "/VTKHDF/PointData" : "/VTKHDF/CellData", name,
                shape_of(field, points), original);
    mtn_free(grid->ctx, original);
    mtn_free(grid->ctx, name);
}

static void write_grid(mtn_h5 *file, int count, mtn_field *const *fields) {
    static const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const mtn_grid *grid = fields[0]->layout->container;
    int64_t extent[6] = {0};
    double origin[3] = {0, 0, 0}, spacing[3] = {1, 1, 1};
    for (int axis = 0; axis < grid->dimension; axis++) {
        extent[2 * axis + 1] = grid->blank.cells[axis];
        origin[axis] = grid->blank.lower[axis];
        spacing[axis] = grid->blank.spacing[axis];
    }
    mtn_vtk_begin(file, "ImageData");
    mtn_h5_attribute(file, "/VTKHDF", "WholeExtent", MTN_INT64, 6, extent);
    mtn_h5_attribute(file, "/VTKHDF", "Origin", MTN_DOUBLE, 3, origin);
    mtn_h5_attribute(file, "/VTKHDF", "Spacing", MTN_DOUBLE, 3, spacing);
    mtn_h5_attribute(file, "/VTKHDF", "Direction", MTN_DOUBLE, 9, identity);
    for (int k = 0; k < count; k++) {
        const mtn_grid_layout *layout = (const mtn_grid_layout *)fields[k]->layout;
        if (!layout->staggered)
            write_values(file, "/VTKHDF/CellData", fields[k]);
        else if (layout->staggered == all_axes(grid) && !layout->periodic)
            write_values(file, "/VTKHDF/PointData", fields[k]);
        else
            write_staggered(file, grid, fields[k]);
    }
}

static mtn_phrase place_in_grid(mtn_layout *layout, int64_t id) {
    const mtn_grid *grid = layout->container;
    const unsigned staggered = ((const mtn_grid_layout *)layout)->staggered;
    char indices[80] = "", position[80] = "";
    for (int axis = 0, used = 0, filled = 0; axis < grid->dimension; axis++) {
        const int64_t index = id % layout->brick.whole[axis];
        const double cells = (double)index + (mtn_has_axis(staggered, axis) ? 0 : 0.5);
        used += snprintf(indices + used, sizeof indices - (size_t)used, "%s%lld", axis ? ", " : "",
                         (long long)index);
        filled +=
            snprintf(position + filled, sizeof position - (size_t)filled, "%s%g", axis ? ", " : "",
                     grid->blank.lower[axis] + cells * grid->blank.spacing[axis]);
        id /= layout->brick.whole[axis];
    }
    const char *point = !staggered                    ? "cell"
                        : staggered == all_axes(grid) ? "corner"
                        : staggered & (staggered - 1) ? "edge"
                                                      : "face";
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "%s (%s), at (%s)", point, indices, position);
    return place;
}

const mtn_presenter mtn_grid_presenter = {
    .write = write_grid, .place = place_in_grid, .shape = shape_on_grid};
