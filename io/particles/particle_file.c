/* Opens a file of particles by what it holds, and brings its rows to their owners. */
#include "particle_file.h"

#include "files/atomic_write.h"
#include "hdf5/read.h"
#include "layout.h"
#include "text/text_reader.h"

static void open_by_content(mtn_particle_file *file, const char *columns) {
    mtn_context *ctx = file->ctx;
    mtn_protect_input(ctx, file->path);
    mtn_free(ctx, mtn_source_open(ctx, file->path)); /* refuses pipes, on which HDF5 would wait */
    if (!mtn_agree(ctx))
        return;
    if (!mtn_is_h5(file->path) && !mtn_is_gadget_binary(file->path))
        mtn_table_open(file, columns);
    else if (columns)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is a snapshot, not a table; leave --columns out",
                 file->path);
    else
        mtn_gadget_open(file);
}

mtn_particle_file *mtn_particle_file_open(mtn_context *ctx, const char *path, const char *columns) {
    MTN_COLLECTIVE(ctx);
    if (!mtn_options_close(ctx))
        return NULL;
    if (!path || !*path)
        mtn_fail(ctx, MTN_BAD_INPUT, "the name of the particles' file is empty");
    const mtn_particle_file named = {.ctx = ctx, .path = mtn_format(ctx, "%s", path ? path : "")};
    mtn_particle_file *file = mtn_duplicate(ctx, &named, 1, sizeof named);
    if (!file)
        return NULL;
    mtn_file_region_begin(ctx, "read");
    open_by_content(file, columns);
    if (!file->info.is_snapshot)
        file->info.counts[1] = file->count;
    mtn_region_end(ctx);
    if (mtn_agree(ctx))
        return file;
    mtn_particle_file_close(file);
    return NULL;
}

void mtn_particle_file_close(mtn_particle_file *file) {
    if (!file)
        return;
    mtn_free(file->ctx, file->format);
    mtn_free(file->ctx, file->path);
    mtn_free(file->ctx, file);
}

int64_t mtn_particle_file_count(const mtn_particle_file *file) {
    return file && mtn_ok(file->ctx) ? file->count : 0;
}

const mtn_particle_info *mtn_particle_file_info(const mtn_particle_file *file) {
    static const mtn_particle_info nothing;
    return file && mtn_ok(file->ctx) ? &file->info : &nothing;
}

typedef struct {
    mtn_field *field;
    mtn_type type;
    int components;
    void *ordered;
} quantity;

static void check_field(const mtn_particle_file *file, quantity wanted) {
    const mtn_field *field = wanted.field;
    if (field &&
        (field->entry.type != wanted.type || field->entry.components != wanted.components ||
         field->layout->total != file->count))
        mtn_fail(file->ctx, MTN_FAILED,
                 "cannot read %s into field \"%s\", which must have %lld entries of %d %s",
                 file->path, field->name, (long long)file->count, wanted.components,
                 wanted.type == MTN_DOUBLE ? "MTN_DOUBLE" : "MTN_INT64");
}

void mtn_particle_file_read(mtn_particle_file *file, mtn_field *positions, mtn_field *velocities,
                            mtn_field *masses, mtn_field *labels) {
    mtn_context *ctx = file ? file->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (!file)
        return;
    enum { QUANTITIES = 4 };
    quantity wanted[QUANTITIES] = {{positions, MTN_DOUBLE, 3, NULL},
                                   {velocities, MTN_DOUBLE, 3, NULL},
                                   {masses, MTN_DOUBLE, 1, NULL},
                                   {labels, MTN_INT64, 1, NULL}};
    const int64_t count = mtn_block_size(file->count, ctx->ranks, ctx->rank);
    for (quantity *next = wanted; next < wanted + QUANTITIES; next++) {
        check_field(file, *next);
        next->ordered = mtn_alloc(ctx, count * next->components, mtn_type_size(next->type));
    }
    const mtn_particle_block block = {.first = mtn_block_start(file->count, ctx->ranks, ctx->rank),
                                      .count = count,
                                      .positions = wanted[0].ordered,
                                      .velocities = wanted[1].ordered,
                                      .masses = wanted[2].ordered,
                                      .labels = wanted[3].ordered,
                                      .needs_velocities = velocities != NULL,
                                      .needs_masses = masses != NULL};
    mtn_file_region_begin(ctx, "read");
    if (mtn_ok(ctx)) {
        for (int64_t k = 0; k < count; k++)
            block.labels[k] = block.first + k;
        file->read(file, &block);
    }
    for (quantity *next = wanted; next < wanted + QUANTITIES; next++) {
        mtn_field *field = next->field;
        if (mtn_agree(ctx) && field)
            mtn_layout_from_id_order(field->layout, field->entry_size, next->ordered, field->data);
        mtn_free(ctx, next->ordered);
    }
    mtn_region_end(ctx);
    mtn_particle_file_close(file);
}
