/* Describes a file's geometry and fields as one of XDMF's grids.
 *
 * XDMF's readers cannot take every name of a dataset, nor a part of one alike. So they are given
 * links and virtual datasets, which take no room, under numbers. */
#include "xdmf.h"

#include "array.h"
#include "hdf5/write_private.h"
#include "layout.h"
#include "text/xml.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Unnamed components are shown one by one too, unless they make a vector or pass this number. */
enum { MOST_NUMBERED = 32, WHOLE = -1 };

void mtn_xdmf_print(mtn_xdmf_grid *grid, const char *format, ...) {
    if (mtn_h5_id(grid->file) < 0)
        return;
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    const size_t used = grid->text ? strlen(grid->text) : 0;
    const size_t more = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    if ((grid->text = mtn_grow(grid->ctx, grid->text, (int64_t)(used + more), 1)))
        vsnprintf(grid->text + used, more, format, again);
    va_end(again);
    va_end(values);
}

/* The readers have HDF5 convert any other type of number to one of these. */
static const char *number_type(hid_t type) {
    const size_t size = H5Tget_size(type);
    if (H5Tget_class(type) != H5T_INTEGER)
        return size == 4 ? "\"Float\" Precision=\"4\"" : "\"Float\" Precision=\"8\"";
    if (H5Tget_sign(type) == H5T_SGN_NONE)
        return size == 1 ? "\"UChar\" Precision=\"1\"" : "\"Int\" Precision=\"8\"";
    return size <= 4 ? "\"Int\" Precision=\"4\"" : "\"Int\" Precision=\"8\"";
}

void mtn_xdmf_item(mtn_xdmf_grid *grid, const char *dataset) {
    const hid_t file = mtn_h5_id(grid->file);
    if (file < 0)
        return;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t data =
        mtn_h5_written(grid->file, H5Dopen2(file, dataset, H5P_DEFAULT));
    MTN_H5_SCOPED const hid_t type = H5Dget_type(data), space = H5Dget_space(data);
    hsize_t size[H5S_MAX_RANK];
    const int axes = H5Sget_simple_extent_dims(space, size, NULL);
    mtn_xdmf_print(grid, "  <DataItem Dimensions=\"");
    for (int axis = 0; axis < axes; axis++)
        mtn_xdmf_print(grid, "%s%llu", axis ? " " : "", (unsigned long long)size[axis]);
    mtn_xdmf_print(grid, "\" NumberType=%s Format=\"HDF\">:%s</DataItem>\n", number_type(type),
                   dataset);
}

void mtn_xdmf_cells(mtn_xdmf_grid *grid, const char *type, int nodes, int64_t cells,
                    const char *connectivity) {
    mtn_xdmf_print(grid, " <Topology TopologyType=\"%s\" NumberOfElements=\"%lld\"", type,
                   (long long)cells);
    if (nodes > 0)
        mtn_xdmf_print(grid, " NodesPerElement=\"%d\"", nodes);
    mtn_xdmf_print(grid, ">\n");
    mtn_xdmf_item(grid, connectivity);
    mtn_xdmf_print(grid, " </Topology>\n <Geometry GeometryType=\"XYZ\">\n");
    mtn_xdmf_item(grid, "/VTKHDF/Points");
    mtn_xdmf_print(grid, " </Geometry>\n");
}

typedef struct {
    mtn_xdmf_grid *grid;
    const char *group, *centre;
    int stored_axes;
    mtn_h5_shape shape;
} attribute_group;

/* Shows one component of a dataset, or the WHOLE, under the next number. */
static void show(const attribute_group *of, const char *name, int components, int component) {
    mtn_xdmf_grid *grid = of->grid;
    char number[16];
    snprintf(number, sizeof number, "%d", grid->views++);
    MTN_SCRATCH char *original = mtn_format(grid->ctx, "%s/%s", of->group, name);
    MTN_SCRATCH char *shown = mtn_format(grid->ctx, MTN_XDMF_GROUP "/%s", number);
    mtn_h5_shape shape = of->shape;
    if (component == WHOLE && components > 1)
        shape.size[shape.axes++] = components;
    if (component == WHOLE && of->stored_axes == of->shape.axes)
        mtn_h5_link(grid->file, MTN_XDMF_GROUP, number, original);
    else
        mtn_h5_view(grid->file, MTN_XDMF_GROUP, number, shape, original, &component);
    mtn_xdmf_item(grid, shown);
    mtn_xdmf_print(grid, " </Attribute>\n");
}

static const char *component_names(const mtn_xdmf_grid *grid, const char *dataset) {
    for (int k = 0; k < grid->count; k++) {
        const mtn_field *field = grid->fields[k];
        const size_t length = strlen(field->name);
        if (strncmp(dataset, field->name, length) == 0 &&
            (!dataset[length] || strcmp(dataset + length, MTN_LOW_SIDE) == 0))
            return field->component_names;
    }
    return NULL;
}

static void describe(const attribute_group *of, const char *name, int components) {
    mtn_xdmf_grid *grid = of->grid;
    const char *names = component_names(grid, name);
    MTN_SCRATCH char *title = mtn_xml_text(grid->ctx, name);
    MTN_SCRATCH char *titles = mtn_xml_text(grid->ctx, names ? names : "");
    if (!title || !titles)
        return;
    /* ParaView's older reader misreads several components at the points of a plane lattice. */
    const bool whole = components == 1 || of->shape.axes != 2 || strcmp(of->centre, "Node") != 0;
    if (whole) {
        const char *kind = components == 1 ? "Scalar" : components <= 3 ? "Vector" : "Matrix";
        mtn_xdmf_print(grid, " <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"%s\">\n", title,
                       kind, of->centre);
        show(of, name, components, WHOLE);
    }
    const bool apart =
        !whole || (names ? components > 1 : components > 3 && components <= MOST_NUMBERED);
    char *rest = titles;
    for (int k = 0; apart && of->shape.size[0] > 0 && k < components; k++) {
        char number[16];
        snprintf(number, sizeof number, "%d", k);
        mtn_xdmf_print(grid,
                       " <Attribute Name=\"%s (%s)\" AttributeType=\"Scalar\" Center=\"%s\">\n",
                       title, names && rest ? strsep(&rest, ",") : number, of->centre);
        show(of, name, components, k);
    }
}

static herr_t describe_member(hid_t group, const char *name, const H5L_info_t *link, void *user) {
    (void)link;
    const attribute_group *of = user;
    MTN_H5_SCOPED const hid_t data = H5Dopen2(group, name, H5P_DEFAULT), space = H5Dget_space(data);
    hsize_t size[H5S_MAX_RANK];
    const int axes = H5Sget_simple_extent_dims(space, size, NULL);
    describe(of, name, axes > of->stored_axes ? (int)size[axes - 1] : 1);
    return 0;
}

void mtn_xdmf_attributes(mtn_xdmf_grid *grid, bool at_points, int stored_axes, mtn_h5_shape shape) {
    const hid_t file = mtn_h5_id(grid->file);
    attribute_group of = {grid, at_points ? "/VTKHDF/PointData" : "/VTKHDF/CellData",
                          at_points ? "Node" : "Cell", stored_axes, shape};
    MTN_H5_QUIET;
    if (file >= 0 && H5Lexists(file, of.group, H5P_DEFAULT) > 0)
        mtn_h5_written(grid->file, H5Literate_by_name(file, of.group, H5_INDEX_NAME, H5_ITER_INC,
                                                      NULL, describe_member, &of, H5P_DEFAULT));
}

void mtn_xdmf_store(mtn_xdmf_grid *grid) {
    if (!grid->text)
        return;
    mtn_h5_attribute(grid->file, MTN_XDMF_GROUP, "time", MTN_DOUBLE, 0, &grid->ctx->time);
    mtn_h5_text(grid->file, MTN_XDMF_GROUP, "grid", grid->text);
    mtn_free(grid->ctx, grid->text);
}
