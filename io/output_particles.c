/* Presents particles as a Gadget snapshot, whose datasets VTK sees as a grid of vertices. */
#include "output.h"
#include "particles.h"

#include <stdio.h>
#include <string.h>

#define GROUP "/PartType1"
enum { GADGET_TYPES = 6, VTK_VERTEX = 1 };

static void write_values(mtn_h5 *file, const mtn_layout *layout, const char *name, mtn_type type,
                         int components, const void *values) {
    mtn_context *ctx = layout->ctx;
    void *rows = mtn_layout_to_id_order(layout, mtn_type_size(type) * (size_t)components, values);
    const int64_t count = mtn_block_size(layout->total, ctx->ranks, ctx->rank);
    mtn_h5_rows(file, GROUP, name, type, components, count, rows);
    mtn_free(ctx, rows);
    char *dataset = mtn_format(ctx, GROUP "/%s", name);
    mtn_h5_link(file, "/VTKHDF/PointData", name, dataset);
    mtn_free(ctx, dataset);
}

/* Gadget's box is a periodic cube from the origin. Any other space has the size 0. */
static double box_size(const mtn_particles *particles) {
    for (int axis = 0; axis < 3; axis++)
        if (particles->period[axis] != particles->period[0] || particles->desc.lower[axis] != 0)
            return 0;
    return particles->period[0];
}

static void write_header(mtn_h5 *file, const mtn_particles *particles) {
    const int64_t counts[GADGET_TYPES] = {[1] = particles->layout->total};
    const struct {
        const char *name;
        mtn_type type;
        int count;
        const void *values;
    } attributes[] = {
        {"NumPart_ThisFile", MTN_INT64, GADGET_TYPES, counts},
        {"NumPart_Total", MTN_INT64, GADGET_TYPES, counts},
        {"NumPart_Total_HighWord", MTN_INT32, GADGET_TYPES, (int32_t[GADGET_TYPES]){0}},
        {"MassTable", MTN_DOUBLE, GADGET_TYPES, (double[GADGET_TYPES]){0}},
        {"NumFilesPerSnapshot", MTN_INT32, 0, &(int32_t){1}},
        {"Time", MTN_DOUBLE, 0, &particles->ctx->time},
        {"BoxSize", MTN_DOUBLE, 0, &(double){box_size(particles)}},
        {"Redshift", MTN_DOUBLE, 0, &(double){0}},
        {"Omega0", MTN_DOUBLE, 0, &(double){0}},
        {"OmegaLambda", MTN_DOUBLE, 0, &(double){0}},
        {"HubbleParam", MTN_DOUBLE, 0, &(double){1}},
    };
    for (size_t k = 0; k < sizeof attributes / sizeof *attributes; k++)
        mtn_h5_attribute(file, "/Header", attributes[k].name, attributes[k].type,
                         attributes[k].count, attributes[k].values);
}

static void write_vertices(mtn_h5 *file, mtn_context *ctx, int64_t total) {
    const int64_t first = mtn_block_start(total, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(total, ctx->ranks, ctx->rank);
    int64_t *numbers = mtn_alloc(ctx, count + 1, sizeof *numbers);
    uint8_t *types = mtn_alloc(ctx, count, sizeof *types);
    if (!mtn_ok(ctx))
        return;
    for (int64_t k = 0; k <= count; k++)
        numbers[k] = first + k;
    memset(types, VTK_VERTEX, (size_t)count);
    const bool last = ctx->rank == ctx->ranks - 1;
    mtn_vtk_begin(file, "UnstructuredGrid");
    mtn_h5_link(file, "/VTKHDF", "Points", GROUP "/Coordinates");
    mtn_h5_rows(file, "/VTKHDF", "Connectivity", MTN_INT64, 1, count, numbers);
    mtn_h5_rows(file, "/VTKHDF", "Offsets", MTN_INT64, 1, count + last, numbers);
    mtn_h5_rows(file, "/VTKHDF", "Types", MTN_BYTE, 1, count, types);
    mtn_vtk_count(file, ctx, "NumberOfPoints", total);
    mtn_vtk_count(file, ctx, "NumberOfCells", total);
    mtn_vtk_count(file, ctx, "NumberOfConnectivityIds", total);
    mtn_free(ctx, types);
    mtn_free(ctx, numbers);
}

static void write_particles(mtn_h5 *file, int count, mtn_field *const *fields) {
    const mtn_layout *layout = fields[0]->layout;
    const mtn_particles *particles = mtn_particles_of(layout);
    bool has_ids = false;
    write_header(file, particles);
    write_values(file, layout, "Coordinates", MTN_DOUBLE, 3, particles->positions->data);
    for (int k = 0; k < count; k++) {
        const mtn_field *field = fields[k];
        has_ids |= strcmp(field->name, "ParticleIDs") == 0;
        if (field != particles->positions)
            write_values(file, layout, field->name, field->entry.type, field->entry.components,
                         field->data);
    }
    if (!has_ids)
        write_values(file, layout, "ParticleIDs", MTN_INT64, 1, layout->ids);
    write_vertices(file, layout->ctx, layout->total);
}

static mtn_phrase place_of_particle(mtn_layout *layout, int64_t id) {
    (void)layout;
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "particle %lld", (long long)id);
    return place;
}

const mtn_presenter mtn_particles_presenter = {
    .write = write_particles, .place = place_of_particle, .write_table = mtn_particle_table_write};
