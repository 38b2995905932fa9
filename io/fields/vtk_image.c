/* Writes fields on a lattice as VTK's image data. */
#include "write.h"

#include <string.h>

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
    /* The shape does not tell this of a periodic axis. */
    static const char *const axes[] = {"", "x", "y", "xy", "z", "xz", "yz", "xyz"};
    mtn_h5_text(file, MTN_STAGGERED_GROUP, field->name, axes[image->staggered]);
    int64_t points[3];
    for (int axis = 0; axis < 3; axis++)
        points[axis] = image->cells[axis] + corners;
    MTN_SCRATCH char *original = mtn_format(ctx, MTN_STAGGERED_GROUP "/%s", field->name);
    MTN_SCRATCH char *name = mtn_format(ctx, "%s%s", field->name, corners ? "" : MTN_LOW_SIDE);
    mtn_h5_view(file, corners ? "/VTKHDF/PointData" : "/VTKHDF/CellData", name,
                shape_of(field, points), original, NULL);
}

/* By its corners' coordinates, since readers differ on the order of an origin's. XDMF has no
 * lattice of one axis, so a line is a strip of one cell's width about y = 0. */
static void describe_image(mtn_xdmf_grid *xdmf, mtn_image_form image) {
    mtn_context *ctx = xdmf->ctx;
    const int axes = image.dimension > 2 ? 3 : 2;
    if (image.dimension == 1) {
        image.cells[1] = 1;
        image.spacing[1] = image.spacing[0];
        image.lower[1] = -image.spacing[0] / 2;
    }
    mtn_h5_shape cells = {.axes = axes}, points = cells;
    mtn_xdmf_print(xdmf, " <Topology TopologyType=\"%dDRectMesh\" Dimensions=\"", axes);
    for (int k = 0; k < axes; k++) {
        cells.size[k] = image.cells[axes - 1 - k];
        points.size[k] = cells.size[k] + 1;
        mtn_xdmf_print(xdmf, "%s%lld", k ? " " : "", (long long)points.size[k]);
    }
    mtn_xdmf_print(xdmf, "\"/>\n <Geometry GeometryType=\"VXVY%s\">\n", axes == 3 ? "VZ" : "");
    for (int axis = 0; axis < axes; axis++) {
        const int64_t total = image.cells[axis] + 1;
        const int64_t first = mtn_block_start(total, ctx->ranks, ctx->rank);
        const int64_t count = mtn_block_size(total, ctx->ranks, ctx->rank);
        MTN_SCRATCH double *places = mtn_alloc(ctx, count, sizeof *places);
        for (int64_t k = 0; places && k < count; k++)
            places[k] = image.lower[axis] + (double)(first + k) * image.spacing[axis];
        char dataset[] = MTN_XDMF_GROUP "/X", *name = strrchr(dataset, 'X');
        *name = "XYZ"[axis];
        mtn_h5_rows(xdmf->file, MTN_XDMF_GROUP, name, MTN_DOUBLE, 1, count, places);
        mtn_xdmf_item(xdmf, dataset);
    }
    mtn_xdmf_print(xdmf, " </Geometry>\n");
    mtn_xdmf_attributes(xdmf, false, image.dimension, cells);
    mtn_xdmf_attributes(xdmf, true, image.dimension, points);
}

static void write_image(mtn_h5 *file, int count, mtn_field *const *fields, mtn_xdmf_grid *xdmf) {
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
    describe_image(xdmf, image);
}

const mtn_presenter mtn_image_presenter = {.write = write_image, .shape = shape_in_image};
