/* Keeps all of a snapshot that a program has no field for, so that its outputs can give it back.
 * The values never change, so they stay in the ranks' blocks of ids while the particles move. */
#include "gadget.h"

#include "hdf5/copy.h"
#include "particles.h"
#include <string.h>

static const mtn_gadget_files *files_of(const mtn_particle_file *file) {
    return file->format;
}

static uint8_t *row_types(const mtn_particle_file *file) {
    mtn_context *ctx = file->ctx;
    const int64_t count = mtn_block_size(file->count, ctx->ranks, ctx->rank);
    uint8_t *types = mtn_alloc(ctx, count, 1);
    if (!types)
        return NULL;
    memset(types, 1, (size_t)count);
    for (int piece = 0; file->info.is_snapshot && piece < files_of(file)->count; piece++)
        for (int type = 0; type < MTN_PARTICLE_TYPES; type++) {
            const mtn_gadget_share share = mtn_gadget_share_of(file, piece, type);
            if (share.count > 0)
                memset(types + share.slot, type, (size_t)share.count);
        }
    return types;
}

void mtn_particle_file_read_types(mtn_particle_file *file, mtn_field *types) {
    mtn_context *ctx = file ? file->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!file || !types)
        return;
    if (types->entry.type != MTN_BYTE || types->entry.components != 1 ||
        types->layout->total != file->count)
        mtn_fail(ctx, MTN_FAILED,
                 "cannot read %s into field \"%s\", which must have %lld entries of 1 MTN_BYTE",
                 file->path, types->name, (long long)file->count);
    MTN_SCRATCH uint8_t *ordered = row_types(file);
    if (mtn_agree(ctx))
        mtn_layout_from_id_order(types->layout, 1, ordered, types->data);
}

static bool has_particles(const mtn_gadget_files *files, int type) {
    for (int piece = 0; type >= 0 && piece < files->count; piece++)
        if (files->pieces[piece].particles[type] > 0)
            return true;
    return false;
}

/* All but the types that have particles, and what Muntin adds to any file. */
static void model_header(const mtn_particle_file *file, mtn_h5_source *model) {
    mtn_h5_source *source = mtn_gadget_open_piece(file, 0);
    MTN_SCRATCH char *names = mtn_h5_members(source, "/", false);
    MTN_FOR_NAMES(name, names) {
        if (!has_particles(files_of(file), mtn_gadget_type_of(name)) &&
            mtn_find_word(name, "VTKHDF|XDMF|ComponentNames") < 0)
            mtn_h5_copied(source, name, mtn_h5_copy_member(source->id, model->id, name));
    }
    if (names)
        mtn_h5_copied(source, "/",
                      mtn_h5_copy_attributes(file->ctx, source->id, "/", model->id, "/",
                                             "format_version|muntin_version|command_line|digest"));
    mtn_h5_close(source);
}

static bool has_fixed_size(hid_t type) {
    return H5Tdetect_class(type, H5T_VLEN) <= 0 && H5Tis_variable_str(type) <= 0;
}

/* Says whether the dataset has a row of fixed size for each particle, and if so models it. */
static bool model_rows(mtn_h5_source *source, hid_t dataset, const char *name, int64_t particles,
                       const mtn_h5_source *model) {
    MTN_H5_SCOPED const hid_t stored = H5Dget_type(dataset), type = H5Tcopy(stored);
    MTN_H5_SCOPED const hid_t space = H5Dget_space(dataset), link = H5Pcreate(H5P_LINK_CREATE);
    hsize_t size[H5S_MAX_RANK] = {0};
    const int axes = H5Sget_simple_extent_dims(space, size, NULL);
    const bool by_row =
        size[0] == (hsize_t)particles && axes <= MTN_H5_MOST_AXES && has_fixed_size(type);
    MTN_SCRATCH char *place = by_row ? mtn_format(source->ctx, MTN_MODEL_ROWS "%s", name) : NULL;
    if (place) {
        size[0] = 0;
        H5Sset_extent_simple(space, axes, size, NULL);
        H5Pset_create_intermediate_group(link, true);
        H5Dclose(H5Dcreate2(model->id, place, type, space, link, H5P_DEFAULT, H5P_DEFAULT));
        mtn_h5_copied(source, name,
                      mtn_h5_copy_attributes(source->ctx, source->id, name, model->id, place, ""));
    }
    return by_row;
}

/* Whether it is a link to the usual name, as we write for a dataset that had another. */
static bool is_second_name(const mtn_h5_source *source, const char *name) {
    H5L_info_t link;
    char target[16] = "";
    return H5Lget_info(source->id, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_SOFT &&
           H5Lget_val(source->id, name, target, sizeof target - 1, H5P_DEFAULT) >= 0 &&
           strcmp(target, mtn_gadget_usual_name(strrchr(name, '/') + 1)) == 0;
}

static void model_member(const mtn_particle_file *file, mtn_h5_source *source, const char *name,
                         int64_t particles, const mtn_h5_source *model) {
    MTN_H5_SCOPED const hid_t member =
        mtn_h5_copied(source, name, mtn_h5_follow(source, source->id, name));
    const H5I_type_t kind = H5Iget_type(member);
    if (kind == H5I_DATASET)
        mtn_h5_check_sources(source, name, member);
    if (kind == H5I_GROUP) {
        H5Gclose(H5Gcreate2(model->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        mtn_h5_copied(source, name,
                      mtn_h5_copy_attributes(file->ctx, source->id, name, model->id, name, ""));
    } else if (kind != H5I_DATASET || is_second_name(source, name) ||
               !model_rows(source, member, name, particles, model)) {
        mtn_h5_copied(source, name, mtn_h5_copy_member(source->id, model->id, name));
    }
}

static void model_type(const mtn_particle_file *file, int piece, int type, mtn_h5_source *model) {
    mtn_h5_source *source = mtn_gadget_open_piece(file, piece);
    const int64_t particles = files_of(file)->pieces[piece].particles[type];
    const mtn_phrase group = mtn_gadget_group(type);
    MTN_SCRATCH char *names = mtn_h5_members(source, group.text, true);
    if (names)
        model_member(file, source, group.text, particles, model);
    MTN_FOR_NAMES(name, names) {
        MTN_SCRATCH char *whole = mtn_format(file->ctx, "%s/%s", group.text, name);
        if (whole)
            model_member(file, source, whole, particles, model);
    }
    mtn_h5_close(source);
}

/* A file's tracers go to the rank that has its first row. */
static mtn_gadget_share share_of(const mtn_particle_file *file, int piece, int type) {
    const mtn_gadget_piece *held = &files_of(file)->pieces[piece];
    if (held->placed >> type & 1)
        return mtn_gadget_share_of(file, piece, type);
    const mtn_context *ctx = file->ctx;
    const int64_t slot =
        mtn_min(held->first, file->count - 1) - mtn_block_start(file->count, ctx->ranks, ctx->rank);
    const bool mine = slot >= 0 && slot < mtn_block_size(file->count, ctx->ranks, ctx->rank);
    return (mtn_gadget_share){.count = mine ? held->particles[type] : 0};
}

static bool has_field(const mtn_particles *particles, const char *name) {
    const mtn_field *field = particles->layout->fields;
    while (field && (field == particles->work || strcmp(field->name, name) != 0))
        field = field->next;
    return field;
}

static void add_dataset(const mtn_particles *particles, mtn_carried_type *kept, hid_t group,
                        hid_t id, const char *name, int64_t rows) {
    mtn_context *ctx = particles->ctx;
    MTN_H5_SCOPED const hid_t type = H5Dget_type(id), space = H5Dget_space(id);
    hsize_t size[MTN_H5_MOST_AXES];
    mtn_carried_dataset dataset = {.name = mtn_format(ctx, "%s", name),
                                   .shape = {H5Sget_simple_extent_dims(space, size, NULL), {rows}},
                                   .row_size = (int64_t)H5Tget_size(type)};
    for (int axis = 1; axis < dataset.shape.axes; axis++)
        dataset.row_size *= dataset.shape.size[axis] = (int64_t)size[axis];
    const char *usual = mtn_gadget_usual_name(name);
    dataset.field =
        H5Lexists(group, usual, H5P_DEFAULT) > 0 || usual == name ? dataset.name : usual;
    const bool needed = !kept->placed || !has_field(particles, dataset.field ? dataset.field : "");
    kept->has_values |= needed;
    particles->carried->has_ids |= needed && kept->placed && strcmp(name, "ParticleIDs") == 0;
    if (needed)
        dataset.values = mtn_alloc(ctx, mtn_max(rows, 1), (size_t)mtn_max(dataset.row_size, 1));
    kept->datasets = mtn_resize(ctx, kept->datasets, kept->dataset_count + 1, sizeof dataset);
    if (kept->datasets)
        kept->datasets[kept->dataset_count++] = dataset;
}

static void list_datasets(const mtn_particles *particles, mtn_carried_type *kept, int type,
                          int64_t rows) {
    mtn_context *ctx = particles->ctx;
    MTN_SCRATCH char *place = mtn_format(ctx, MTN_MODEL_ROWS "%s", mtn_gadget_group(type).text);
    if (mtn_h5_has(kept->model, place, NULL)) {
        MTN_SCRATCH char *names = mtn_h5_members(kept->model, place, true);
        MTN_H5_SCOPED const hid_t group = H5Gopen2(kept->model->id, place, H5P_DEFAULT);
        MTN_FOR_NAMES(name, names) {
            MTN_H5_SCOPED const hid_t id = H5Dopen2(group, name, H5P_DEFAULT);
            if (id >= 0)
                add_dataset(particles, kept, group, id, name, rows);
        }
    }
}

/* `share.slot` counts this rank's rows of the type. */
static void read_dataset(mtn_h5_source *source, const mtn_carried_type *kept, int type,
                         const mtn_carried_dataset *dataset, mtn_gadget_share share) {
    MTN_SCRATCH char *place =
        mtn_format(source->ctx, MTN_MODEL_ROWS "%s/%s", mtn_gadget_group(type).text, dataset->name);
    if (!place)
        return;
    const char *name = place + strlen(MTN_MODEL_ROWS);
    MTN_H5_SCOPED const hid_t model = H5Dopen2(kept->model->id, place, H5P_DEFAULT),
                              stored = H5Dget_type(model);
    MTN_H5_SCOPED const hid_t id = mtn_h5_open_dataset(source, name), space = H5Dget_space(id);
    if (id >= 0)
        mtn_h5_check_sources(source, name, id);
    hsize_t start[H5S_MAX_RANK] = {(hsize_t)share.first}, size[H5S_MAX_RANK] = {0};
    for (int axis = 0; axis < dataset->shape.axes; axis++)
        size[axis] = (hsize_t)(axis ? dataset->shape.size[axis] : share.count);
    MTN_H5_SCOPED const hid_t memory = H5Screate_simple(dataset->shape.axes, size, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, size, NULL);
    mtn_h5_copied(source, name,
                  H5Dread(id, stored, memory, space, H5P_DEFAULT,
                          dataset->values + share.slot * dataset->row_size));
}

/* What has no row of fixed size for each particle cannot be joined from several files. */
static void warn_of_unjoined(const mtn_particle_file *file, mtn_h5_source *model, int piece) {
    MTN_SCRATCH char *names = mtn_h5_datasets(model);
    for (const char *name = names; name && *name; name = strchr(name, '\n') + 1)
        if (name == strstr(name, "/PartType"))
            mtn_warn(file->ctx,
                     "%s:%.*s has no row of fixed size for each particle, so only that of file %d "
                     "is kept",
                     file->path, (int)strcspn(name, "\n"), name, piece);
}

/* The model comes from the first file that has the type, through the rank that counted that file.
 */
static void carry_type(const mtn_particle_file *file, int type, const mtn_particles *particles) {
    mtn_context *ctx = file->ctx;
    mtn_carried_type *kept = &particles->carried->types[type];
    const mtn_gadget_files *files = files_of(file);
    int first = 0;
    int64_t rows = 0;
    for (int piece = files->count - 1; piece >= 0; piece--) {
        first = files->pieces[piece].particles[type] > 0 ? piece : first;
        kept->total += files->pieces[piece].particles[type];
        rows += share_of(file, piece, type).count;
    }
    kept->placed = file->info.counts[type] > 0;
    if (kept->total == 0 || !(kept->model = mtn_h5_in_memory(ctx, file->path)))
        return;
    if (ctx->rank == first % ctx->ranks)
        model_type(file, first, type, kept->model);
    mtn_h5_share(kept->model, first % ctx->ranks);
    if (files->count > 1)
        warn_of_unjoined(file, kept->model, first);
    list_datasets(particles, kept, type, rows);
    rows = 0;
    for (int piece = 0; kept->has_values && piece < files->count && mtn_ok(ctx); piece++) {
        mtn_gadget_share share = share_of(file, piece, type);
        mtn_h5_source *source = share.count > 0 ? mtn_gadget_open_piece(file, piece) : NULL;
        share.slot = rows;
        rows += share.count;
        for (int k = 0; source && k < kept->dataset_count; k++)
            if (kept->datasets[k].values)
                read_dataset(source, kept, type, &kept->datasets[k], share);
        mtn_h5_close(source);
    }
}

bool mtn_carried_fits(const mtn_layout *layout) {
    const int64_t count = mtn_layout_geometry(layout).points.carried->count;
    if (layout->total != count || layout->id_end != count)
        mtn_fail(layout->ctx, MTN_FAILED,
                 "particles were added or removed, so the rest of their snapshot does not fit "
                 "them; leave mtn_particle_file_carry out");
    return mtn_ok(layout->ctx);
}

static void release(mtn_particles *particles) {
    mtn_context *ctx = particles->ctx;
    mtn_carried *carried = particles->carried;
    for (mtn_carried_type *kept = carried->types; kept < carried->types + MTN_PARTICLE_TYPES;
         kept++) {
        for (int k = 0; kept->datasets && k < kept->dataset_count; k++) {
            mtn_free(ctx, kept->datasets[k].name);
            mtn_free(ctx, kept->datasets[k].values);
        }
        mtn_free(ctx, kept->datasets);
        mtn_h5_close(kept->model);
    }
    mtn_h5_close(carried->header);
    mtn_free(ctx, carried->row_types);
    mtn_free(ctx, carried);
}

void mtn_particle_file_carry(mtn_particle_file *file, mtn_particles *particles) {
    mtn_context *ctx = file ? file->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!file || !particles || !file->info.is_snapshot)
        return;
    if (particles->carried || particles->layout->total != file->count)
        mtn_fail(ctx, MTN_FAILED, "%s can be carried only by %lld particles that carry no other",
                 file->path, (long long)file->count);
    mtn_carried *carried = mtn_alloc(ctx, 1, sizeof *carried);
    if (!carried)
        return;
    MTN_H5_QUIET;
    mtn_file_region_begin(ctx, "read");
    particles->carried = carried;
    particles->release_carried = release;
    carried->count = file->count;
    carried->time = file->info.time;
    carried->row_types = row_types(file);
    if (ctx->rank == 0 && (carried->header = mtn_h5_in_memory(ctx, file->path)))
        model_header(file, carried->header);
    for (int type = 0; type < MTN_PARTICLE_TYPES && mtn_ok(ctx); type++)
        carry_type(file, type, particles);
    mtn_agree(ctx);
    mtn_region_end(ctx);
}
