/* Writes fields on a lattice as VTK's image data. */
#include "write.h"

static unsigned all_axes(const mtn_image_form *image) {
    return (1U << image->dimension) - 1;
}

/* The last axis of a dataset varies fastest, so x comes last, before any components. */
static mtn_h5_shape shape_of(const mtn_field *field, const int64_t points[3]) {
    mtn_h5_shape shape = {0};
    for (int axis = mtn_layout_geometry(field->layout).image.dimension - 1; axis >= 0; axis--)
        shape.size[shape.axes++] = points[axis];
    if (field->entry.components > 1)
        shape.size[shape.axes++] = field->entry.components;
    return shape;
}

static mtn_h5_shape shape_in_image(const mtn_field *field) {
    return shape_of(field, field->layout->brick.whole);
}

static void write_values(mtn_h5 *file, const char *group, const mtn_field *field) {
    const mtn_layout *layout = field->layout;
    mtn_context *ctx = layout->ctx;
    const int64_t size = (int64_t)field->entry_size;
    const int64_t offset =
        mtn_h5_dataset(file, group, field->name, field->entry.type, shape_in_image(field));
    MTN_SCRATCH void *ordered = mtn_layout_to_id_order(layout, field->entry_size, field->data);
    mtn_staged_put(mtn_h5_staged(file), offset, ordered,
                   mtn_block_size(layout->total, ctx->ranks, ctx->rank) * size);
}

/* VTK has values only in cells and at all corners. So it is shown periodic corners with the first
 * repeated at the end, and in each cell the face on its low side. */
static void write_staggered(mtn_h5 *file, const mtn_image_form *image, const mtn_field *field) {
    mtn_context *ctx = field->layout->ctx;
    const bool corners = image->staggered == all_axes(image);
    write_values(file, MTN_STAGGERED_GROUP, field);
    int64_t points[3];
    for (int axis = 0; axis < 3; axis++)
        points[axis] = image->cells[axis] + corners;
    MTN_SCRATCH char *original = mtn_format(ctx, MTN_STAGGERED_GROUP "/%s", field->name);
    MTN_SCRATCH char *name = mtn_format(ctx, "%s%s", field->name, corners ? "" : " (low side)");
    mtn_h5_view(file, corners ? "/VTKHDF/PointData" : "/VTKHDF/CellData", name,
                shape_of(field, points), original);
}

static void write_image(mtn_h5 *file, int count, mtn_field *const *fields) {
    static const double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    mtn_image_form image = mtn_layout_geometry(fields[0]->layout).image;
    int64_t extent[6] = {0};
    double origin[3] = {0, 0, 0}, spacing[3] = {1, 1, 1};
    for (int axis = 0; axis < image.dimension; axis++) {
        extent[2 * axis + 1] = image.cells[axis];
        origin[axis] = image.lower[axis];
        spacing[axis] = image.spacing[axis];
    }
    mtn_vtk_begin(file, "ImageData");
    mtn_h5_attribute(file, "/VTKHDF", "WholeExtent", MTN_INT64, 6, extent);
    mtn_h5_attribute(file, "/VTKHDF", "Origin", MTN_DOUBLE, 3, origin);
    mtn_h5_attribute(file, "/VTKHDF", "Spacing", MTN_DOUBLE, 3, spacing);
    mtn_h5_attribute(file, "/VTKHDF", "Direction", MTN_DOUBLE, 9, identity);
    for (int k = 0; k < count; k++) {
        image = mtn_layout_geometry(fields[k]->layout).image;
        if (!image.staggered)
            write_values(file, "/VTKHDF/CellData", fields[k]);
        else if (image.staggered == all_axes(&image) && !image.periodic)
            write_values(file, "/VTKHDF/PointData", fields[k]);
        else
            write_staggered(file, &image, fields[k]);
    }
}

const mtn_presenter mtn_image_presenter = {.write = write_image, .shape = shape_in_image};
