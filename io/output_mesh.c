/* Presents a mesh as VTK's unstructured grid. */
#include "mesh.h"
#include "output.h"

#include <stdio.h>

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

/* Each owned cell's node ids in VTK's order, in `node_room` places. The first also has the shape,
 * in its highest byte. */
enum { SHAPE_SHIFT = 56 };

static int64_t *list_cells(const mtn_mesh *mesh) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    int64_t *records = mtn_alloc(mesh->ctx, cells->layout->owned * cells->node_room, 8);
    if (!records)
        return NULL;
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int64_t cell = 0; cell < cells->layout->owned; cell++) {
        const int64_t shape = cells->shapes[cell];
        const int32_t *nodes = cells->nodes + cells->offsets[cell];
        int64_t *record = records + cell * cells->node_room;
        for (int k = 0; k < vtk_cells[shape].nodes; k++)
            record[k] = mesh->nodes->ids[nodes[vtk_cells[shape].order[k]]];
        record[0] |= shape << SHAPE_SHIFT;
    }
    return records;
}

static void write_cells(mtn_h5 *file, const mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    int64_t *records = list_cells(mesh);
    int64_t *nodes = mtn_layout_to_id_order(cells->layout, (size_t)cells->node_room * 8, records);
    mtn_free(ctx, records);
    const int64_t count = mtn_block_size(cells->layout->total, ctx->ranks, ctx->rank);
    uint8_t *types = mtn_alloc(ctx, count, sizeof *types);
    int64_t *offsets = mtn_alloc(ctx, count + 1, sizeof *offsets), used = 0;
    if (!mtn_ok(ctx))
        return;
    for (int64_t cell = 0; cell < count; cell++) {
        int64_t *record = nodes + cell * cells->node_room;
        const int64_t shape = record[0] >> SHAPE_SHIFT;
        record[0] -= shape << SHAPE_SHIFT;
        for (int k = 0; k < vtk_cells[shape].nodes; k++)
            nodes[used++] = record[k];
        types[cell] = vtk_cells[shape].type;
        offsets[cell + 1] = used;
    }
    const int64_t before = mtn_sum_before(ctx, used);
    for (int64_t cell = 0; cell <= count; cell++)
        offsets[cell] += before;
    const bool last = ctx->rank == ctx->ranks - 1;
    mtn_h5_rows(file, "/VTKHDF", "Connectivity", MTN_INT64, 1, used, nodes);
    mtn_h5_rows(file, "/VTKHDF", "Offsets", MTN_INT64, 1, count + last, offsets);
    mtn_h5_rows(file, "/VTKHDF", "Types", MTN_BYTE, 1, count, types);
    mtn_vtk_count(file, ctx, "NumberOfCells", cells->layout->total);
    mtn_vtk_count(file, ctx, "NumberOfConnectivityIds", mtn_all_sum(ctx, used));
    mtn_free(ctx, nodes);
    mtn_free(ctx, types);
    mtn_free(ctx, offsets);
}

static void write_mesh(mtn_h5 *file, int count, mtn_field *const *fields) {
    const mtn_mesh *mesh = fields[0]->layout->container;
    mtn_vtk_begin(file, "UnstructuredGrid");
    mtn_vtk_count(file, mesh->ctx, "NumberOfPoints", mesh->nodes->total);
    mtn_write_in_id_order(file, "/VTKHDF", "Points", mesh->coordinates);
    write_cells(file, mesh);
    for (int k = 0; k < count; k++) {
        const bool on_nodes = fields[k]->layout == mesh->nodes;
        if (!on_nodes && fields[k]->layout != mesh->elements[mesh->dimension].layout)
            mtn_fail(mesh->ctx, MTN_FAILED, "cannot write \"%s\": it is on neither nodes nor cells",
                     fields[k]->name);
        mtn_write_in_id_order(file, on_nodes ? "/VTKHDF/PointData" : "/VTKHDF/CellData",
                              fields[k]->name, fields[k]);
    }
}

/* An element is placed by its first node. */
static mtn_phrase place_in_mesh(mtn_layout *layout, int64_t id) {
    const mtn_mesh *mesh = layout->container;
    const mtn_elements *elements = NULL;
    for (int dimension = 0; dimension <= mesh->dimension; dimension++)
        if (mesh->elements[dimension].layout == layout)
            elements = &mesh->elements[dimension];
    mtn_phrase place = {""};
    int owner = 0;
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        if (layout->ids[slot] != id)
            continue;
        const int64_t node = elements ? elements->nodes[elements->offsets[slot]] : slot;
        const double *x = (const double *)mesh->coordinates->data + 3 * node;
        snprintf(place.text, sizeof place.text, "%s %lld, at (%g, %g, %g)",
                 elements ? "element" : "node",
                 (long long)(elements ? elements->tags[slot] : mtn_mesh_node_tag(mesh, slot)), x[0],
                 x[1], x[2]);
        owner = mesh->ctx->rank;
    }
    mtn_share(mesh->ctx, &place, sizeof place, (int)mtn_all_max(mesh->ctx, owner));
    return place;
}

const mtn_presenter mtn_mesh_presenter = {write_mesh, place_in_mesh, NULL};
