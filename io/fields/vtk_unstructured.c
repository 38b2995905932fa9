/* Writes cells between nodes, and their fields, as VTK's unstructured grid. */
#include "write.h"

#include <muntin/mesh.h>

/* VTK's node k is the mesh's node order[k]. VTK has no pyramid with a node in its base. */
static const struct {
    uint8_t type, nodes;
    uint8_t order[MTN_MOST_ELEMENT_NODES];
} vtk_cells[] = {
    [MTN_POINT1] = {1, 1, {0}},
    [MTN_LINE2] = {3, 2, {0, 1}},
    [MTN_LINE3] = {21, 3, {0, 1, 2}},
    [MTN_TRI3] = {5, 3, {0, 1, 2}},
    [MTN_TRI6] = {22, 6, {0, 1, 2, 3, 4, 5}},
    [MTN_QUAD4] = {9, 4, {0, 1, 2, 3}},
    [MTN_QUAD8] = {23, 8, {0, 1, 2, 3, 4, 5, 6, 7}},
    [MTN_QUAD9] = {28, 9, {0, 1, 2, 3, 4, 5, 6, 7, 8}},
    [MTN_TET4] = {10, 4, {0, 1, 2, 3}},
    [MTN_TET10] = {24, 10, {0, 1, 2, 3, 4, 5, 6, 7, 9, 8}},
    [MTN_HEX8] = {12, 8, {0, 1, 2, 3, 4, 5, 6, 7}},
    [MTN_HEX20] = {25, 20, {0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 13, 9, 16, 18, 19, 17, 10, 12, 14, 15}},
    [MTN_HEX27] = {29, 27, {0,  1,  2,  3,  4,  5,  6,  7,  8,  11, 13, 9,  16, 18,
                            19, 17, 10, 12, 14, 15, 22, 23, 21, 24, 20, 25, 26}},
    [MTN_PRISM6] = {13, 6, {0, 1, 2, 3, 4, 5}},
    [MTN_PRISM15] = {26, 15, {0, 1, 2, 3, 4, 5, 6, 9, 7, 12, 14, 13, 8, 10, 11}},
    [MTN_PRISM18] = {32, 18, {0, 1, 2, 3, 4, 5, 6, 9, 7, 12, 14, 13, 8, 10, 11, 15, 17, 16}},
    [MTN_PYRAMID5] = {14, 5, {0, 1, 2, 3, 4}},
    [MTN_PYRAMID13] = {27, 13, {0, 1, 2, 3, 4, 5, 8, 10, 6, 7, 9, 11, 12}},
    [MTN_PYRAMID14] = {27, 13, {0, 1, 2, 3, 4, 5, 8, 10, 6, 7, 9, 11, 12}},
};

int mtn_shape_from_vtk(int type, int64_t count, const int64_t *listed, int64_t *nodes) {
    for (int shape = 0; shape <= MTN_PYRAMID13; shape++)
        if (vtk_cells[shape].type == type && vtk_cells[shape].nodes == count) {
            for (int k = 0; k < count; k++)
                nodes[vtk_cells[shape].order[k]] = listed[k];
            return shape;
        }
    return -1;
}

/* XDMF's names and codes. Its nodes are in VTK's order. Among other shapes, ParaView's older reader
 * takes 24 nodes for a hexahedron of 27, so there that is shown by its first 20. */
static const struct {
    const char *name;
    uint8_t code, nodes; /* among other shapes */
} xdmf_cells[] = {
    [MTN_POINT1] = {"Polyvertex", 1, 1},      [MTN_LINE2] = {"Polyline", 2, 2},
    [MTN_LINE3] = {"Edge_3", 34, 3},          [MTN_TRI3] = {"Triangle", 4, 3},
    [MTN_TRI6] = {"Triangle_6", 36, 6},       [MTN_QUAD4] = {"Quadrilateral", 5, 4},
    [MTN_QUAD8] = {"Quadrilateral_8", 37, 8}, [MTN_QUAD9] = {"Quadrilateral_9", 35, 9},
    [MTN_TET4] = {"Tetrahedron", 6, 4},       [MTN_TET10] = {"Tetrahedron_10", 38, 10},
    [MTN_HEX8] = {"Hexahedron", 9, 8},        [MTN_HEX20] = {"Hexahedron_20", 48, 20},
    [MTN_HEX27] = {"Hexahedron_27", 48, 20},  [MTN_PRISM6] = {"Wedge", 8, 6},
    [MTN_PRISM15] = {"Wedge_15", 40, 15},     [MTN_PRISM18] = {"Wedge_18", 41, 18},
    [MTN_PYRAMID5] = {"Pyramid", 7, 5},       [MTN_PYRAMID13] = {"Pyramid_13", 39, 13},
    [MTN_PYRAMID14] = {"Pyramid_13", 39, 13},
};

/* Integers of 32 bits where the whole mesh allows, which nearly halves the file, or else of 64. */
typedef struct {
    mtn_type type;
    void *values;
} integers;

static inline int64_t get(integers array, int64_t at) {
    return array.type == MTN_INT32 ? ((int32_t *)array.values)[at] : ((int64_t *)array.values)[at];
}

static inline void set(integers array, int64_t at, int64_t value) {
    if (array.type == MTN_INT32)
        ((int32_t *)array.values)[at] = (int32_t)value;
    else
        ((int64_t *)array.values)[at] = value;
}

/* A record for each cell of this rank's block: its shape, then its node ids in VTK's order. */
static integers list_cells(const mtn_geometry *geometry, int64_t width) {
    const mtn_unstructured_form *form = &geometry->unstructured;
    mtn_context *ctx = form->cells->ctx;
    const mtn_type type = form->cells->total <= INT32_MAX / width ? MTN_INT32 : MTN_INT64;
    const size_t size = (size_t)width * mtn_type_size(type);
    const integers records = {type, mtn_alloc(ctx, form->cells->owned, size)};
    const int64_t *node_ids = geometry->positions->layout->ids;
    if (!records.values)
        return records;
#pragma omp parallel for num_threads(mtn_layout_threads(form->cells))
    for (int64_t cell = 0; cell < form->cells->owned; cell++) {
        const int64_t shape = form->shapes[cell];
        const int32_t *nodes = form->nodes + form->offsets[cell];
        set(records, cell * width, shape);
        for (int k = 0; k < vtk_cells[shape].nodes; k++)
            set(records, cell * width + 1 + k, node_ids[nodes[vtk_cells[shape].order[k]]]);
    }
    const integers ordered = {type, mtn_layout_to_id_order(form->cells, size, records.values)};
    mtn_free(ctx, records.values);
    return ordered;
}

/* The shape that all cells have, or -1. Collective. */
static int64_t only_shape(const mtn_unstructured_form *form) {
    int64_t least = INT64_MAX, most = -1;
    for (int64_t cell = 0; cell < form->cells->owned; cell++) {
        least = mtn_min(least, form->shapes[cell]);
        most = mtn_max(most, form->shapes[cell]);
    }
    least = mtn_all_min(form->cells->ctx, least);
    return least == mtn_all_max(form->cells->ctx, most) ? least : -1;
}

/* XDMF wants each cell's code before its nodes, and after that of a point or a line their count. */
static void write_mixed_cells(mtn_xdmf_grid *xdmf, integers records, int64_t count, int64_t width) {
    MTN_SCRATCH void *values =
        mtn_alloc(xdmf->ctx, count * (width + 1), mtn_type_size(records.type));
    const integers mixed = {records.type, values};
    int64_t used = 0;
    for (int64_t cell = 0; values && mtn_ok(xdmf->ctx) && cell < count; cell++) {
        const int64_t shape = get(records, cell * width);
        set(mixed, used++, xdmf_cells[shape].code);
        if (xdmf_cells[shape].nodes <= 2)
            set(mixed, used++, xdmf_cells[shape].nodes);
        for (int k = 0; k < xdmf_cells[shape].nodes; k++)
            set(mixed, used++, get(records, cell * width + 1 + k));
    }
    mtn_h5_rows(xdmf->file, MTN_XDMF_GROUP, "Cells", mixed.type, 1, used, values);
}

static void write_cells(mtn_h5 *file, const mtn_geometry *geometry, mtn_xdmf_grid *xdmf) {
    const mtn_unstructured_form *form = &geometry->unstructured;
    mtn_context *ctx = form->cells->ctx;
    const int64_t width = 1 + form->most_nodes;
    const int64_t count = mtn_block_size(form->cells->total, ctx->ranks, ctx->rank);
    const integers nodes = list_cells(geometry, width);
    const int64_t only = only_shape(form);
    if (only < 0)
        write_mixed_cells(xdmf, nodes, count, width);
    const integers offsets = {nodes.type, mtn_alloc(ctx, count + 1, mtn_type_size(nodes.type))};
    MTN_SCRATCH uint8_t *types = mtn_alloc(ctx, count, sizeof *types);
    if (!mtn_ok(ctx))
        return;
    int64_t used = 0;
    for (int64_t cell = 0; cell < count; cell++) {
        const int64_t shape = get(nodes, cell * width);
        for (int k = 0; k < vtk_cells[shape].nodes; k++)
            set(nodes, used++, get(nodes, cell * width + 1 + k));
        types[cell] = vtk_cells[shape].type;
        set(offsets, cell + 1, used);
    }
    const int64_t before = mtn_sum_before(ctx, used);
    for (int64_t cell = 0; before > 0 && cell <= count; cell++)
        set(offsets, cell, before + get(offsets, cell));
    const bool last = ctx->rank == ctx->ranks - 1;
    mtn_h5_rows(file, "/VTKHDF", "Connectivity", nodes.type, 1, used, nodes.values);
    mtn_h5_rows(file, "/VTKHDF", "Offsets", offsets.type, 1, count + last, offsets.values);
    mtn_h5_rows(file, "/VTKHDF", "Types", MTN_BYTE, 1, count, types);
    mtn_vtk_count(file, ctx, "NumberOfCells", form->cells->total);
    mtn_vtk_count(file, ctx, "NumberOfConnectivityIds", mtn_all_sum(ctx, used));
    if (only < 0)
        mtn_xdmf_cells(xdmf, "Mixed", 0, form->cells->total, MTN_XDMF_GROUP "/Cells");
    else
        mtn_xdmf_cells(xdmf, xdmf_cells[only].name, vtk_cells[only].nodes, form->cells->total,
                       "/VTKHDF/Connectivity");
    mtn_free(ctx, nodes.values);
    mtn_free(ctx, offsets.values);
}

static void write_unstructured(mtn_h5 *file, int count, mtn_field *const *fields,
                               mtn_xdmf_grid *xdmf) {
    const mtn_geometry geometry = mtn_layout_geometry(fields[0]->layout);
    const mtn_layout *nodes = geometry.positions->layout;
    mtn_context *ctx = nodes->ctx;
    mtn_vtk_begin(file, "UnstructuredGrid");
    mtn_vtk_count(file, ctx, "NumberOfPoints", nodes->total);
    mtn_write_in_id_order(file, "/VTKHDF", "Points", geometry.positions);
    write_cells(file, &geometry, xdmf);
    for (int k = 0; k < count; k++) {
        const bool on_nodes = fields[k]->layout == nodes;
        if (!on_nodes && fields[k]->layout != geometry.unstructured.cells)
            mtn_fail(ctx, MTN_FAILED, "cannot write \"%s\": it is on neither nodes nor cells",
                     fields[k]->name);
        mtn_write_in_id_order(file, on_nodes ? "/VTKHDF/PointData" : "/VTKHDF/CellData",
                              fields[k]->name, fields[k]);
    }
    mtn_xdmf_attributes(xdmf, false, 1, (mtn_h5_shape){1, {geometry.unstructured.cells->total}});
    mtn_xdmf_attributes(xdmf, true, 1, (mtn_h5_shape){1, {nodes->total}});
}

const mtn_presenter mtn_unstructured_presenter = {.write = write_unstructured};
