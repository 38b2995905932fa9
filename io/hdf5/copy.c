/* Keeps HDF5 files in memory, and copies objects and attributes from one file to another. */
#include "copy.h"

#include "array.h"
#include <limits.h>
#include <muntin/collectives.h>
#include <stdio.h>
#include <string.h>

hid_t mtn_h5_copied(const mtn_h5_source *source, const char *name, hid_t result) {
    if (result < 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "cannot read %s:%s: %s", source->path, name,
                 mtn_h5_cause().text);
    return result;
}

/* HDF5 wants a name that no other file has, on disk or in memory. HDF5 1.10 gives an image a
 * wrong checksum, so the file starts in the first format, which has none; its objects are in that
 * of version 1.8, which allows large attributes. */
static void open_memory(mtn_h5_source *memory, void *image, int64_t size) {
    MTN_H5_QUIET;
    mtn_phrase name;
    snprintf(name.text, sizeof name.text, "/dev/null/%p", (void *)memory);
    MTN_H5_SCOPED const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1 << 14, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110);
    H5Pset_file_image(access, image, (size_t)size);
    memory->id = mtn_h5_copied(memory, "/",
                               image ? H5Fopen(name.text, H5F_ACC_RDONLY, access)
                                     : H5Fcreate(name.text, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    if (!image)
        H5Fset_libver_bounds(memory->id, H5F_LIBVER_V18, H5F_LIBVER_V110);
}

mtn_h5_source *mtn_h5_in_memory(mtn_context *ctx, const char *path) {
    char *copy = mtn_format(ctx, "%s", path);
    mtn_h5_source *memory = mtn_alloc_resource(ctx, sizeof *memory, mtn_h5_release);
    if (!memory)
        return NULL;
    *memory = (mtn_h5_source){.ctx = ctx, .path = copy};
    open_memory(memory, NULL, 0);
    return mtn_ok(ctx) ? memory : NULL;
}

void mtn_h5_share(mtn_h5_source *memory, int root) {
    if (!mtn_h5_readable(memory))
        return;
    MTN_H5_QUIET;
    mtn_context *ctx = memory->ctx;
    H5Fflush(memory->id, H5F_SCOPE_LOCAL);
    int64_t size = H5Fget_file_image(memory->id, NULL, 0);
    mtn_broadcast_small(ctx, &size, sizeof size, root);
    MTN_SCRATCH void *image = mtn_alloc(ctx, size, 1);
    if (image && ctx->rank == root)
        mtn_h5_copied(memory, "/", H5Fget_file_image(memory->id, image, (size_t)size));
    if (mtn_team_broadcast(ctx, image, size, MTN_BYTE, root) && ctx->rank != root) {
        mtn_h5_release(memory);
        open_memory(memory, image, size);
    }
}

typedef struct {
    mtn_context *ctx;
    mtn_array names;
} name_list;

static herr_t list_member(hid_t group, const char *name, const H5L_info_t *link, void *user) {
    (void)group, (void)link;
    name_list *list = user;
    return mtn_array_append(list->ctx, &list->names, name, (int64_t)strlen(name) + 1) ? 0 : -1;
}

char *mtn_h5_members(mtn_h5_source *source, const char *group, bool deep) {
    if (!mtn_h5_readable(source))
        return NULL;
    MTN_H5_QUIET;
    name_list list = {.ctx = source->ctx};
    MTN_H5_SCOPED const hid_t id =
        mtn_h5_copied(source, group, H5Gopen2(source->id, group, H5P_DEFAULT));
    mtn_h5_copied(source, group,
                  deep ? H5Lvisit(id, H5_INDEX_NAME, H5_ITER_INC, list_member, &list)
                       : H5Literate(id, H5_INDEX_NAME, H5_ITER_INC, NULL, list_member, &list));
    return mtn_array_add(source->ctx, &list.names, 1) && mtn_ok(source->ctx) ? list.names.bytes
                                                                             : NULL;
}

int mtn_h5_numbers(mtn_h5_source *source, const char *group, const char *name, int most,
                   double *values) {
    int64_t count = mtn_h5_attribute_size(source, group, name);
    MTN_SCRATCH double *all = count > 0 ? mtn_alloc(source->ctx, count, sizeof *all) : NULL;
    if (!all)
        return 0;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t attribute =
        H5Aopen_by_name(source->id, group, name, H5P_DEFAULT, H5P_DEFAULT);
    count = H5Aread(attribute, H5T_NATIVE_DOUBLE, all) < 0 ? 0 : mtn_min(count, most);
    memcpy(values, all, (size_t)count * sizeof *all);
    return (int)count;
}

typedef struct {
    mtn_context *ctx;
    hid_t to;
    const char *except;
} attribute_copy;

/* A reference would point to nothing in another file. */
static herr_t copy_attribute(hid_t from, const char *name, const H5A_info_t *info, void *user) {
    (void)info;
    const attribute_copy *job = user;
    if (H5Aexists(job->to, name) > 0 || mtn_find_word(name, job->except) >= 0)
        return 0;
    MTN_H5_SCOPED const hid_t original = H5Aopen(from, name, H5P_DEFAULT),
                              stored = H5Aget_type(original);
    MTN_H5_SCOPED const hid_t type = H5Tcopy(stored), space = H5Aget_space(original);
    MTN_SCRATCH void *values =
        mtn_alloc(job->ctx, H5Sget_simple_extent_npoints(space) + 1, H5Tget_size(type));
    herr_t result = 0;
    if (H5Tdetect_class(type, H5T_REFERENCE) <= 0 &&
        (result = H5Aread(original, type, values)) >= 0) {
        MTN_H5_SCOPED const hid_t copy =
            H5Acreate2(job->to, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        result = H5Awrite(copy, type, values);
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, values);
    }
    return result;
}

herr_t mtn_h5_copy_attributes(mtn_context *ctx, hid_t from, const char *from_name, hid_t to,
                              const char *to_name, const char *except) {
    MTN_H5_SCOPED const hid_t target = H5Oopen(to, to_name, H5P_DEFAULT);
    attribute_copy job = {ctx, target, except};
    return H5Aiterate_by_name(from, from_name, H5_INDEX_NAME, H5_ITER_INC, NULL, copy_attribute,
                              &job, H5P_DEFAULT);
}

herr_t mtn_h5_copy_member(hid_t from, hid_t to, const char *name) {
    H5L_info_t link;
    char target[PATH_MAX] = "";
    if (H5Lget_info(from, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_SOFT &&
        H5Lget_val(from, name, target, sizeof target - 1, H5P_DEFAULT) >= 0)
        return H5Lcreate_soft(target, to, name, H5P_DEFAULT, H5P_DEFAULT);
    return H5Ocopy(from, name, to, name, H5P_DEFAULT, H5P_DEFAULT);
}
