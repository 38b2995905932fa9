/* Writes fields, whatever container they are on. */
#include "write.h"

#include "files/atomic_write.h"
#include "report/verify_digests.h"
#include <muntin/files.h>
#include <string.h>

void mtn_vtk_begin(mtn_h5 *file, const char *type) {
    mtn_h5_attribute(file, "/VTKHDF", "Version", MTN_INT64, 2, (int64_t[]){1, 0});
    mtn_h5_text(file, "/VTKHDF", "Type", type);
}

void mtn_vtk_count(mtn_h5 *file, const mtn_context *ctx, const char *name, int64_t count) {
    mtn_h5_rows(file, "/VTKHDF", name, MTN_INT64, 1, ctx->rank == 0, &count);
}

void mtn_write_in_id_order(mtn_h5 *file, const char *group, const char *name,
                           const mtn_field *field) {
    const mtn_layout *layout = field->layout;
    mtn_context *ctx = layout->ctx;
    MTN_SCRATCH void *ordered = mtn_layout_to_id_order(layout, field->entry_size, field->data);
    mtn_h5_rows(file, group, name, field->entry.type, field->entry.components,
                mtn_block_size(layout->total, ctx->ranks, ctx->rank), ordered);
}

static void write_plain(mtn_h5 *file, int count, mtn_field *const *fields, mtn_xdmf_grid *xdmf) {
    (void)xdmf;
    for (int k = 0; k < count; k++)
        mtn_write_in_id_order(file, "/", fields[k]->name, fields[k]);
}

const mtn_presenter *mtn_presenter_of(const mtn_layout *layout) {
    static const mtn_presenter rows = {.write = write_plain};
    static const mtn_presenter *const presenters[] = {[MTN_AS_ROWS] = &rows,
                                                      [MTN_AS_IMAGE] = &mtn_image_presenter,
                                                      [MTN_AS_UNSTRUCTURED] =
                                                          &mtn_unstructured_presenter,
                                                      [MTN_AS_POINTS] = &mtn_points_presenter,
                                                      [MTN_AS_LEVELS] = &mtn_levels_presenter};
    return presenters[mtn_layout_geometry(layout).form];
}

bool mtn_check_file_name(mtn_context *ctx, const char *call, const char *path) {
    if (!path || !*path)
        mtn_fail(ctx, MTN_FAILED, "%s needs a file name", call);
    return mtn_ok(ctx);
}

void mtn_check_dataset_name(mtn_context *ctx, const char *kind, const char *name) {
    if (!*name || strchr(name, '/') || strcmp(name, ".") == 0)
        mtn_fail(ctx, MTN_FAILED, "cannot write a %s named \"%s\"; name it without a slash", kind,
                 name);
}

static void check_names(mtn_context *ctx, int count, mtn_field *const *fields) {
    for (int k = 0; k < count && mtn_ok(ctx); k++) {
        if (!fields[k]) {
            mtn_fail(ctx, MTN_FAILED, "cannot write a NULL field");
            return;
        }
        const char *name = fields[k]->name;
        mtn_check_dataset_name(ctx, "field", name);
        if (fields[k]->layout->container != fields[0]->layout->container)
            mtn_fail(ctx, MTN_FAILED, "fields \"%s\" and \"%s\" are on different containers",
                     fields[0]->name, name);
        for (int j = 0; j < k; j++)
            if (strcmp(fields[j]->name, name) == 0)
                mtn_fail(ctx, MTN_FAILED, "cannot write two fields named \"%s\"", name);
    }
}

static void check_finite(const mtn_field *field) {
    const int64_t id = mtn_field_first_non_finite(field);
    if (id >= 0)
        mtn_fail(field->layout->ctx, MTN_FAILED, "field \"%s\" is not finite at %s", field->name,
                 mtn_layout_place(field->layout, id).text);
}

char *mtn_path_stem(mtn_context *ctx, const char *path) {
    const char *suffix = mtn_format_suffix(path);
    return mtn_format(ctx, "%.*s", (int)(strlen(path) - (suffix ? strlen(suffix) : 0)), path);
}

/* Returns the file, which is whole but not yet in place. */
static mtn_h5 *write_aside(const char *path, int count, mtn_field *const *fields) {
    mtn_context *ctx = fields[0]->layout->ctx;
    mtn_h5 *file = mtn_h5_create(ctx, path);
    if (!file)
        return NULL;
    if (ctx->has_time)
        mtn_h5_attribute(file, "/", "time", MTN_DOUBLE, 0, &ctx->time);
    for (int k = 0; k < count; k++)
        if (fields[k]->component_names)
            mtn_h5_text(file, MTN_COMPONENTS_GROUP, fields[k]->name, fields[k]->component_names);
    mtn_xdmf_grid xdmf = {.ctx = ctx, .file = file, .count = count, .fields = fields};
    mtn_presenter_of(fields[0]->layout)->write(file, count, fields, &xdmf);
    mtn_xdmf_store(&xdmf);
    return file;
}

/* The old index goes first, so that a kill cannot leave it to describe the new file. */
static void commit_with_own_index(mtn_context *ctx, mtn_h5 *file, const char *path,
                                  uint64_t digest) {
    MTN_SCRATCH char *stem = mtn_path_stem(ctx, path);
    mtn_xdmf_index index = mtn_xdmf_index_of(ctx, stem);
    if (mtn_agree(ctx))
        mtn_xdmf_index_write(&index);
    mtn_h5_commit(file, digest);
    mtn_xdmf_index_add(&index, path);
    mtn_xdmf_index_write(&index);
    mtn_xdmf_index_free(&index);
}

static void write_file(const char *path, mtn_xdmf_index *series, int count,
                       mtn_field *const *fields, uint64_t digest) {
    const mtn_layout *layout = fields[0]->layout;
    if (mtn_presenter_of(layout)->write_table && mtn_has_suffix(path, ".csv")) {
        mtn_presenter_of(layout)->write_table(path, count, fields);
        return;
    }
    mtn_h5 *file = write_aside(path, count, fields);
    if (file && !series && mtn_layout_geometry(layout).form != MTN_AS_ROWS)
        commit_with_own_index(layout->ctx, file, path, digest);
    else if (mtn_h5_commit(file, digest) && series)
        mtn_xdmf_index_add(series, path);
}

uint64_t mtn_write_fields(const char *path, mtn_xdmf_index *series, int count,
                          mtn_field *const *fields) {
    mtn_context *ctx = fields[0]->layout->ctx;
    mtn_file_region_begin(ctx, "write");
    check_names(ctx, count, fields);
    for (int k = 0; k < count && mtn_ok(ctx); k++)
        check_finite(fields[k]);
    const uint64_t digest = mtn_field_digest(count, fields);
    if (path && mtn_ok(ctx))
        write_file(path, series, count, fields, digest);
    mtn_region_end(ctx);
    return digest;
}

void mtn_output_check(mtn_context *ctx, const char *path) {
    if (!ctx || !mtn_options_close(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    if (path)
        mtn_try_output(ctx, path, "a file of this run", 0);
    else if (mtn_output_path(ctx))
        mtn_try_output(ctx, mtn_output_path(ctx), "--output", 0);
}

uint64_t mtn_write_result(const char *path, mtn_xdmf_index *series, int count,
                          mtn_field *const *fields) {
    mtn_context *ctx = fields[0]->layout->ctx;
    const uint64_t digest = mtn_write_fields(path, series, count, fields);
    for (int k = 0; k < count && mtn_digest_log_of(ctx)->on && mtn_ok(ctx); k++)
        mtn_digest_log_note(ctx, MTN_AUDIT_RESULT, fields[k]->name,
                            mtn_field_digest(1, &fields[k]));
    if (path)
        mtn_note(ctx, "wrote %s", path);
    return digest;
}
