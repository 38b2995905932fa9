/* Reads a result's mesh back, and a field of it onto any mesh. Each rank takes a block of rows. */
#include "files/overwrite_guard.h"
#include "hdf5/read.h"
#include "write.h"

#include <math.h>
#include <muntin/algebra.h>
#include <muntin/files.h>
#include <muntin/probes.h>
#include <muntin/transfer.h>
#include <string.h>

enum { SHAPES = MTN_PYRAMID14 + 1 };

/* Two boxes are of one body in unlike units if one is at least the first times the other, to within
 * the second as a part of its size. */
static const double OTHER_UNITS = 9, ALIKE = 0.05;

typedef struct {
    mtn_context *ctx;
    const char *path;
    mtn_h5_source *source;
    int64_t nodes, cells;
} result;

static result open_result(mtn_context *ctx, const char *call, const char *path) {
    result file = {.ctx = ctx, .path = path};
    if (!mtn_check_file_name(ctx, call, path))
        return file;
    mtn_protect_input(ctx, path);
    file.source = mtn_h5_open(ctx, path);
    if (mtn_ok(ctx) && (!mtn_h5_has(file.source, "/VTKHDF/Types", NULL) ||
                        mtn_h5_has(file.source, "/VTKHDF/Steps", NULL) ||
                        mtn_h5_describe(file.source, "/VTKHDF/NumberOfCells").count != 1))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is not one result on a mesh; it has %s", path,
                 mtn_h5_contents(file.source).text);
    file.nodes = mtn_h5_describe(file.source, "/VTKHDF/Points").count / 3;
    file.cells = mtn_h5_describe(file.source, "/VTKHDF/Types").count;
    return file;
}

static void *read_values(const result *file, const char *dataset, mtn_type type, int64_t first,
                         int64_t count) {
    if (first < 0 || count < 0 || count > mtn_h5_describe(file->source, dataset).count - first)
        mtn_fail(file->ctx, MTN_BAD_INPUT, "%s is damaged: %s lacks values", file->path, dataset);
    void *values = mtn_alloc(file->ctx, count, mtn_type_size(type));
    if (values)
        mtn_h5_read_flat(file->source, dataset, type, first, count, values);
    return values;
}

/* Fills in a block for each shape, whose arrays are in `lists`. Tags are rows of the file. */
static void read_cells(const result *file, mtn_element_block *blocks, mtn_array lists[][2]) {
    mtn_context *ctx = file->ctx;
    const int64_t first = mtn_block_start(file->cells, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(file->cells, ctx->ranks, ctx->rank);
    MTN_SCRATCH uint8_t *types = read_values(file, "/VTKHDF/Types", MTN_BYTE, first, count);
    MTN_SCRATCH int64_t *at = read_values(file, "/VTKHDF/Offsets", MTN_INT64, first, count + 1);
    for (int64_t cell = 0; mtn_ok(ctx) && cell < count; cell++)
        if (at[cell] < 0 || at[cell + 1] < at[cell])
            mtn_fail(ctx, MTN_BAD_INPUT, "%s is damaged: its offsets do not ascend", file->path);
    if (!mtn_ok(ctx))
        return;
    MTN_SCRATCH int64_t *all =
        read_values(file, "/VTKHDF/Connectivity", MTN_INT64, at[0], at[count] - at[0]);
    for (int64_t cell = 0; cell < count && mtn_ok(ctx); cell++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES];
        const int64_t size = at[cell + 1] - at[cell], tag = first + cell;
        const int shape = mtn_shape_from_vtk(types[cell], size, &all[at[cell] - at[0]], nodes);
        if (shape < 0) {
            mtn_fail(ctx, MTN_BAD_INPUT, "%s: no shape has VTK's type %d and %lld nodes",
                     file->path, types[cell], (long long)size);
            return;
        }
        mtn_array_append(ctx, &lists[shape][0], &tag, sizeof tag);
        mtn_array_append(ctx, &lists[shape][1], nodes, size * (int64_t)sizeof *nodes);
    }
    for (int s = 0; s < SHAPES; s++)
        blocks[s] = (mtn_element_block){.shape = (mtn_shape)s,
                                        .count = lists[s][0].size / (int64_t)sizeof(int64_t),
                                        .tags = (int64_t *)lists[s][0].bytes,
                                        .nodes = (int64_t *)lists[s][1].bytes};
}

static mtn_mesh *read_mesh(const result *file) {
    mtn_context *ctx = file->ctx;
    const int64_t first = mtn_block_start(file->nodes, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(file->nodes, ctx->ranks, ctx->rank);
    MTN_SCRATCH double *points =
        read_values(file, "/VTKHDF/Points", MTN_DOUBLE, 3 * first, 3 * count);
    MTN_SCRATCH int64_t *tags = mtn_alloc(ctx, count, sizeof *tags);
    for (int64_t i = 0; tags && i < count; i++)
        tags[i] = first + i;
    mtn_element_block blocks[SHAPES] = {0};
    mtn_array lists[SHAPES][2] = {0};
    read_cells(file, blocks, lists);
    const mtn_mesh_desc desc =
        MTN_MESH(.name = file->path, .node_count = count, .node_tags = tags, .coordinates = points,
                 .block_count = SHAPES, .blocks = blocks);
    mtn_mesh *mesh = mtn_mesh_create(ctx, &desc);
    for (int k = 0; k < 2 * SHAPES; k++)
        mtn_free(ctx, lists[k / 2][k % 2].bytes);
    return mesh;
}

mtn_mesh *mtn_mesh_read_result(mtn_context *ctx, const char *path) {
    if (!mtn_ok(ctx))
        return NULL;
    MTN_COLLECTIVE(ctx);
    mtn_file_region_begin(ctx, "read");
    const result file = open_result(ctx, __func__, path);
    mtn_mesh *mesh = read_mesh(&file);
    mtn_h5_close(file.source);
    mtn_region_end(ctx);
    return mesh;
}

/* Whether the file's points are the nodes at `positions`, id by id. */
static bool has_same_nodes(const result *file, const mtn_field *positions) {
    if (file->nodes != positions->layout->total)
        return false;
    mtn_field *points = mtn_field_create(positions->layout, "points", MTN_DOUBLE, 3);
    mtn_h5_read_field(file->source, "/VTKHDF/Points", points);
    const size_t size = (size_t)positions->layout->owned * positions->entry_size;
    const bool differ = !mtn_ok(file->ctx) || memcmp(points->data, positions->data, size) != 0;
    mtn_field_destroy(points);
    return !mtn_all_max(file->ctx, differ);
}

/* A body in metres lies within the same body in millimetres, if that includes the origin. */
static void warn_of_units(const result *file, mtn_field *stored, mtn_field *wanted) {
    double theirs[6] = {0}, ours[6] = {0}, their_size = 0, our_size = 0;
    mtn_field_bounds(stored, theirs, theirs + 3);
    mtn_field_bounds(wanted, ours, ours + 3);
    for (int i = 0; i < 3; i++) {
        their_size = fmax(their_size, theirs[3 + i] - theirs[i]);
        our_size = fmax(our_size, ours[3 + i] - ours[i]);
    }
    bool scaled = mtn_ok(file->ctx) && our_size > 0 && their_size >= OTHER_UNITS * our_size;
    for (int i = 0; scaled && i < 6; i++)
        scaled = fabs(theirs[i] / their_size - ours[i] / our_size) <= ALIKE;
    if (scaled)
        mtn_warn(file->ctx,
                 "%s looks like this mesh's body at %.4g times its size, so only a speck of it is "
                 "read; give both meshes the same units and scale",
                 file->path, their_size / our_size);
}

/* Values go by tag, since the mesh lacks a point that no cell names, as under a pyramid. */
static void interpolate_from(const result *file, const char *name, mtn_field *field) {
    mtn_context *ctx = file->ctx;
    mtn_mesh *mesh = read_mesh(file);
    mtn_layout *nodes = mtn_mesh_nodes(mesh), *rows = mtn_layout_of_blocks(ctx, file->nodes);
    mtn_field *stored = mtn_field_create(rows, field->name, MTN_DOUBLE, field->entry.components);
    mtn_field *values = mtn_field_create(nodes, file->path, MTN_DOUBLE, field->entry.components);
    mtn_field_read(name, stored);
    MTN_SCRATCH int64_t *tags = mtn_alloc(ctx, mtn_layout_owned(nodes), sizeof *tags);
    for (int64_t slot = 0; slot < mtn_layout_owned(nodes); slot++)
        tags[slot] = mtn_mesh_node_tag(mesh, slot);
    const mtn_transfer_desc by_tag =
        MTN_TRANSFER(.source = rows, .target = nodes, .entries = &field->entry, .source_ids = tags);
    mtn_transfer *transfer = mtn_transfer_create(ctx, &by_tag);
    mtn_transfer_forward(transfer, &values, &stored);
    mtn_transfer_destroy(transfer);
    mtn_layout_destroy(rows);
    mtn_field_interpolate(field, values);
    warn_of_units(file, mtn_mesh_coordinates(mesh), mtn_mesh_coordinates(field->layout->container));
    mtn_mesh_destroy(mesh);
}

void mtn_field_read_result(const char *path, const char *name, mtn_field *field) {
    mtn_context *ctx = mtn_field_context(field);
    if (!mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    const mtn_geometry geometry = mtn_layout_geometry(field->layout);
    if (geometry.form != MTN_AS_UNSTRUCTURED || geometry.positions->layout != field->layout ||
        field->entry.type != MTN_DOUBLE) {
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles on a mesh's nodes", __func__,
                 field->name);
        return;
    }
    name = name ? name : field->name;
    mtn_file_region_begin(ctx, "read");
    const result file = open_result(ctx, __func__, path);
    MTN_SCRATCH char *dataset = mtn_format(ctx, "/VTKHDF/PointData/%s", name);
    if (mtn_ok(ctx) && !mtn_h5_has(file.source, dataset, NULL))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s has no field \"%s\" on its nodes; it has %s", path, name,
                 mtn_h5_contents(file.source).text);
    MTN_SCRATCH char *both = mtn_ok(ctx) ? mtn_format(ctx, "%s:%s", path, dataset) : NULL;
    if (both && has_same_nodes(&file, geometry.positions))
        mtn_field_read(both, field);
    else if (both)
        interpolate_from(&file, both, field);
    mtn_h5_close(file.source);
    mtn_region_end(ctx);
}
