/* Writes points as a Gadget snapshot, whose datasets VTK sees as a grid of vertices. */
#include "particles/gadget/gadget.h"
#include "write.h"

#include <string.h>

enum { GADGET_TYPES = 6, VTK_VERTEX = 1 };

static const mtn_carried *carried_by(const mtn_layout *layout) {
    return mtn_layout_geometry(layout).points.carried;
}

/* Writes each type's rows of this rank's block to that type's group. */
static void write_by_type(mtn_h5 *file, mtn_context *ctx, const mtn_carried *carried,
                          const char *name, mtn_entry entry, const char *rows) {
    const int64_t count = mtn_block_size(carried->count, ctx->ranks, ctx->rank);
    const size_t size = mtn_type_size(entry.type) * (size_t)entry.components;
    MTN_SCRATCH char *chosen = mtn_alloc(ctx, count, size);
    for (int type = 0; type < MTN_PARTICLE_TYPES && mtn_ok(ctx); type++) {
        if (!carried->types[type].placed)
            continue;
        int64_t taken = 0;
        for (int64_t k = 0; k < count; k++)
            if (carried->row_types[k] == type)
                memcpy(chosen + (size_t)taken++ * size, rows + (size_t)k * size, size);
        mtn_h5_rows(file, mtn_gadget_group(type).text, name, entry.type, entry.components, taken,
                    chosen);
    }
}

/* The group that has all the particles, or an empty name if they are of several types. */
static mtn_phrase only_group(const mtn_carried *carried) {
    for (int type = 0; carried && type < MTN_PARTICLE_TYPES; type++)
        if (carried->types[type].placed && carried->types[type].total == carried->count)
            return mtn_gadget_group(type);
    return carried ? (mtn_phrase){""} : mtn_gadget_group(1);
}

static void show_to_vtk(mtn_h5 *file, const mtn_layout *layout, const char *name, const char *group,
                        const char *shown) {
    const mtn_phrase only = only_group(carried_by(layout));
    MTN_SCRATCH char *dataset = mtn_format(layout->ctx, "%s/%s", only.text, name);
    if (*only.text)
        mtn_h5_link(file, group, shown, dataset);
    else
        mtn_carried_join(file, carried_by(layout), name, group, shown);
}

static void write_values(mtn_h5 *file, const mtn_layout *layout, const char *name, mtn_type type,
                         int components, const void *values) {
    mtn_context *ctx = layout->ctx;
    MTN_SCRATCH void *rows =
        mtn_layout_to_id_order(layout, mtn_type_size(type) * (size_t)components, values);
    const int64_t count = mtn_block_size(layout->total, ctx->ranks, ctx->rank);
    const mtn_phrase only = only_group(carried_by(layout));
    if (*only.text)
        mtn_h5_rows(file, only.text, name, type, components, count, rows);
    else
        write_by_type(file, ctx, carried_by(layout), name, (mtn_entry){type, components}, rows);
    show_to_vtk(file, layout, name, "/VTKHDF/PointData", name);
}

/* Gadget's box is a periodic cube from the origin. Any other space has the size 0. */
static double box_size(mtn_points_form points) {
    for (int axis = 0; axis < 3; axis++)
        if (points.period[axis] != points.period[0] || points.lower[axis] != 0)
            return 0;
    return points.period[0];
}

/* A carried header gets only what it lacks, and no cosmology. */
static void write_header(mtn_h5 *file, const mtn_layout *layout) {
    enum { COSMOLOGY = 4 };
    const mtn_carried *carried = carried_by(layout);
    const double time = layout->ctx->time + (carried ? carried->time : 0);
    int64_t counts[MTN_PARTICLE_TYPES] = {[1] = layout->total};
    int types = GADGET_TYPES;
    for (int type = 0; carried && type < MTN_PARTICLE_TYPES; type++)
        if ((counts[type] = carried->types[type].total) > 0 && type >= types)
            types = type + 1;
    const struct {
        const char *name;
        mtn_type type;
        int count;
        const void *values;
    } attributes[] = {
        {"NumPart_ThisFile", MTN_INT64, types, counts},
        {"NumPart_Total", MTN_INT64, types, counts},
        {"NumPart_Total_HighWord", MTN_INT32, types, (int32_t[MTN_PARTICLE_TYPES]){0}},
        {"MassTable", MTN_DOUBLE, types, (double[MTN_PARTICLE_TYPES]){0}},
        {"NumFilesPerSnapshot", MTN_INT32, 0, &(int32_t){1}},
        {"Time", MTN_DOUBLE, 0, &time},
        {"BoxSize", MTN_DOUBLE, 0, &(double){box_size(mtn_layout_geometry(layout).points)}},
        {"Redshift", MTN_DOUBLE, 0, &(double){0}},
        {"Omega0", MTN_DOUBLE, 0, &(double){0}},
        {"OmegaLambda", MTN_DOUBLE, 0, &(double){0}},
        {"HubbleParam", MTN_DOUBLE, 0, &(double){1}},
    };
    for (size_t k = 0; k < sizeof attributes / sizeof *attributes - (carried ? COSMOLOGY : 0); k++)
        if (!mtn_h5_has_written(file, "/Header", attributes[k].name))
            mtn_h5_attribute(file, "/Header", attributes[k].name, attributes[k].type,
                             attributes[k].count, attributes[k].values);
}

/* VTK sees the types one after another. `values` has room for this rank's block. */
static void write_types(mtn_h5 *file, const mtn_context *ctx, const mtn_carried *carried,
                        uint8_t *values) {
    const mtn_stretch block = {mtn_block_start(carried->count, ctx->ranks, ctx->rank),
                               mtn_block_size(carried->count, ctx->ranks, ctx->rank)};
    mtn_stretch rows = {0, 0};
    for (int type = 0; type < MTN_PARTICLE_TYPES; type++) {
        const mtn_carried_type *kept = &carried->types[type];
        rows = (mtn_stretch){rows.at + rows.size, kept->placed ? kept->total : 0};
        const mtn_stretch both = mtn_overlap(rows, block);
        if (both.size > 0)
            memset(values + both.at - block.at, type, (size_t)both.size);
    }
    mtn_h5_rows(file, "/VTKHDF/PointData", "PartType", MTN_BYTE, 1, block.size, values);
}

static void write_vertices(mtn_h5 *file, const mtn_layout *layout) {
    mtn_context *ctx = layout->ctx;
    const int64_t total = layout->total;
    const int64_t first = mtn_block_start(total, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(total, ctx->ranks, ctx->rank);
    MTN_SCRATCH int64_t *numbers = mtn_alloc(ctx, count + 1, sizeof *numbers);
    MTN_SCRATCH uint8_t *types = mtn_alloc(ctx, count, sizeof *types);
    if (!mtn_ok(ctx))
        return;
    for (int64_t k = 0; k <= count; k++)
        numbers[k] = first + k;
    memset(types, VTK_VERTEX, (size_t)count);
    const bool last = ctx->rank == ctx->ranks - 1;
    mtn_vtk_begin(file, "UnstructuredGrid");
    show_to_vtk(file, layout, "Coordinates", "/VTKHDF", "Points");
    mtn_h5_rows(file, "/VTKHDF", "Connectivity", MTN_INT64, 1, count, numbers);
    mtn_h5_rows(file, "/VTKHDF", "Offsets", MTN_INT64, 1, count + last, numbers);
    mtn_h5_rows(file, "/VTKHDF", "Types", MTN_BYTE, 1, count, types);
    mtn_vtk_count(file, ctx, "NumberOfPoints", total);
    mtn_vtk_count(file, ctx, "NumberOfCells", total);
    mtn_vtk_count(file, ctx, "NumberOfConnectivityIds", total);
    if (!*only_group(carried_by(layout)).text)
        write_types(file, ctx, carried_by(layout), types);
}

static void write_points(mtn_h5 *file, int count, mtn_field *const *fields, mtn_xdmf_grid *xdmf) {
    const mtn_layout *layout = fields[0]->layout;
    const mtn_field *positions = mtn_layout_geometry(layout).positions;
    bool has_ids = false;
    mtn_context *ctx = layout->ctx;
    const mtn_carried *carried = carried_by(layout);
    if (carried && mtn_carried_fits(layout))
        mtn_carried_write_groups(file, ctx, carried);
    write_header(file, layout);
    write_values(file, layout, "Coordinates", MTN_DOUBLE, 3, positions->data);
    for (int k = 0; k < count; k++) {
        const mtn_field *field = fields[k];
        has_ids |= strcmp(field->name, "ParticleIDs") == 0;
        if (field != positions)
            write_values(file, layout, field->name, field->entry.type, field->entry.components,
                         field->data);
    }
    if (!has_ids && !(carried && carried->has_ids))
        write_values(file, layout, "ParticleIDs", MTN_INT64, 1, layout->ids);
    write_vertices(file, layout);
    if (carried)
        mtn_carried_write_datasets(file, ctx, carried);
    mtn_xdmf_cells(xdmf, "Polyvertex", 1, layout->total, "/VTKHDF/Connectivity");
    mtn_xdmf_attributes(xdmf, true, 1, (mtn_h5_shape){1, {layout->total}});
}

const mtn_presenter mtn_points_presenter = {.write = write_points,
                                            .write_table = mtn_particle_table_write};
