/* Finds the other files that an HDF5 object leads to, protects them as inputs, and refuses one
 * that is missing or short, in whose place HDF5 would read zeros. */
#include "read_private.h"

#include "files/overwrite_guard.h"
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST = 16 };

/* What one rank opens alone may differ with the ranks, so a restart cannot compare it. Nor may
 * rank 0, which compares inputs with outputs, ever hear of it. */
static void protect(const mtn_h5_source *source, const char *path) {
    mtn_context *ctx = source->ctx;
    if (mtn_same_file(path, source->path))
        return;
    (source->on_all_ranks ? mtn_protect_input : mtn_protect_control)(ctx, path);
    const mtn_file_claim result = {mtn_file_claims(ctx), mtn_output_path(ctx), "--output", false};
    for (const mtn_file_claim *old = &result; old && ctx->rank > 0; old = old->next)
        if (old->writer && old->path && !mtn_trial_of(ctx).on && mtn_same_file(path, old->path))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "%s is an input, and %s would replace it; choose another name", path,
                     old->writer);
}

static herr_t protect_parent(const char *parent, const char *group, const char *child,
                             const char *object, unsigned *flags, hid_t access, void *source) {
    (void)group, (void)child, (void)object, (void)flags, (void)access;
    protect(source, parent);
    return 0;
}

static void refuse_broken_link(const mtn_h5_source *source, hid_t file, const char *name) {
    char part[PATH_MAX], target[PATH_MAX] = "";
    H5L_info_t link;
    for (size_t end = 0; name[end] && mtn_ok(source->ctx);) {
        end += 1 + strcspn(name + end + 1, "/");
        snprintf(part, sizeof part, "%.*s", (int)end, name);
        if (H5Lget_info(file, part, &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_HARD ||
            H5Oexists_by_name(file, part, H5P_DEFAULT) > 0)
            continue;
        const char *other = source->path, *object = target;
        H5Lget_val(file, part, target, sizeof target - 1, H5P_DEFAULT);
        if (link.type == H5L_TYPE_EXTERNAL)
            H5Lunpack_elink_val(target, sizeof target, NULL, &other, &object);
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "%s:%s is a link to %s:%s, which is missing or cannot be read", source->path, part,
                 other, object);
    }
}

hid_t mtn_h5_follow(mtn_h5_source *source, hid_t file, const char *name) {
    MTN_H5_SCOPED const hid_t access = H5Pcreate(H5P_LINK_ACCESS);
    H5Pset_elink_cb(access, protect_parent, source);
    const hid_t object = H5Oopen(file, name, access);
    char home[PATH_MAX];
    if (object < 0)
        refuse_broken_link(source, file, name);
    else if (H5Fget_name(object, home, sizeof home) > 0)
        protect(source, home);
    return object;
}

static void check_raw_files(mtn_h5_source *source, const char *name, hid_t id, hid_t creation) {
    MTN_H5_SCOPED const hid_t access = H5Dget_access_plist(id), space = H5Dget_space(id),
                              type = H5Dget_type(id);
    hsize_t left = (hsize_t)H5Sget_simple_extent_npoints(space) * H5Tget_size(type), size = 0;
    char folder[PATH_MAX] = "", raw[PATH_MAX] = "", path[2 * PATH_MAX];
    H5Pget_efile_prefix(access, folder, sizeof folder);
    for (int k = 0; k < H5Pget_external_count(creation) && left > 0; k++, left -= size) {
        off_t offset = 0;
        H5Pget_external(creation, (unsigned)k, sizeof raw - 1, raw, &offset, &size);
        size = size < left ? size : left;
        const bool inside = *folder && *raw != '/';
        snprintf(path, sizeof path, "%s%s%s", inside ? folder : "", inside ? "/" : "", raw);
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
            (hsize_t)status.st_size < (hsize_t)offset + size)
            mtn_fail(source->ctx, MTN_BAD_INPUT,
                     "%s:%s keeps its values in %s, which is missing or cut short", source->path,
                     name, path);
        protect(source, path);
    }
}

/* Looks where HDF5 does: under an absolute name itself, then in the folders of HDF5_VDS_PREFIX,
 * beside the virtual file, in the working folder, and beside the virtual file's real name. */
static hid_t open_source_file(const mtn_h5_source *source, hid_t dataset, const char *name) {
    if (strcmp(name, ".") == 0)
        return H5Iget_file_id(dataset);
    char home[PATH_MAX] = "", real[PATH_MAX] = "", prefix[PATH_MAX] = "", path[2 * PATH_MAX];
    H5Fget_name(dataset, home, sizeof home);
    mtn_resolve_path(home, real);
    MTN_H5_SCOPED const hid_t access = H5Dget_access_plist(dataset), list = mtn_h5_access();
    H5Pget_virtual_prefix(access, prefix, sizeof prefix);
    MTN_SCRATCH char *folders =
        mtn_format(source->ctx, "%s:%.*s.:.:%.*s.", prefix, (int)(basename(home) - home), home,
                   (int)(basename(real) - real), real);
    hid_t file = *name == '/' ? H5Fopen(name, H5F_ACC_RDONLY, list) : H5I_INVALID_HID;
    for (char *rest = folders, *folder; file < 0 && (folder = strsep(&rest, ":"));) {
        snprintf(path, sizeof path, "%s/%s", folder, *name == '/' ? basename(name) : name);
        if (*folder && !mtn_h5_obstacle(path))
            file = H5Fopen(path, H5F_ACC_RDONLY, list);
    }
    return file;
}

/* In a source's name %b stands for the number of a block, and %% for %. Says if there was a %b. */
static bool expand(const char *pattern, int block, char name[PATH_MAX]) {
    bool numbered = false;
    char *to = name;
    for (; *pattern && to < name + PATH_MAX - 16; pattern++)
        if (*pattern == '%' && pattern[1] && *++pattern == 'b') {
            to += sprintf(to, "%d", block);
            numbered = true;
        } else {
            *to++ = *pattern;
        }
    *to = '\0';
    return numbered;
}

static void check_dataset(mtn_h5_source *source, const char *name, hid_t id, int depth);

/* Whether the source has all that a mapping takes from it. One without an end takes what is there.
 */
static bool is_large_enough(hid_t part, hid_t creation, size_t mapping) {
    MTN_H5_SCOPED const hid_t wanted = H5Pget_virtual_vspace(creation, mapping),
                              held = H5Dget_space(part);
    return H5Sget_select_npoints(wanted) <= H5Sget_simple_extent_npoints(held);
}

static void check_mapping(mtn_h5_source *source, const char *name, hid_t id, hid_t creation,
                          size_t mapping, int depth) {
    char patterns[2][PATH_MAX] = {"", ""}, path[PATH_MAX], dataset[PATH_MAX];
    H5Pget_virtual_filename(creation, mapping, patterns[0], PATH_MAX - 1);
    H5Pget_virtual_dsetname(creation, mapping, patterns[1], PATH_MAX - 1);
    bool more = true;
    for (int block = 0; more && mtn_ok(source->ctx); block++) {
        more = expand(patterns[0], block, path);
        more |= expand(patterns[1], block, dataset);
        MTN_H5_SCOPED const hid_t file = open_source_file(source, id, path);
        MTN_H5_SCOPED const hid_t part = file < 0 ? file : mtn_h5_follow(source, file, dataset);
        if (H5Iget_type(part) == H5I_DATASET && is_large_enough(part, creation, mapping))
            check_dataset(source, name, part, depth + 1);
        else if (block == 0)
            mtn_fail(source->ctx, MTN_BAD_INPUT,
                     "%s:%s is virtual, and its source %s:%s is missing, too small or cannot be "
                     "read; put that file beside it",
                     source->path, name, path, dataset);
        else
            more = false;
    }
}

static void check_dataset(mtn_h5_source *source, const char *name, hid_t id, int depth) {
    MTN_H5_SCOPED const hid_t creation = H5Dget_create_plist(id);
    size_t mappings = 0;
    if (depth > DEEPEST)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s is virtual, and its sources lead in a circle",
                 source->path, name);
    else if (H5Pget_layout(creation) == H5D_VIRTUAL)
        H5Pget_virtual_count(creation, &mappings);
    else if (H5Pget_external_count(creation) > 0)
        check_raw_files(source, name, id, creation);
    for (size_t k = 0; k < mappings && mtn_ok(source->ctx); k++)
        check_mapping(source, name, id, creation, k, depth);
}

void mtn_h5_check_sources(mtn_h5_source *source, const char *name, hid_t id) {
    if (source->checked && strcmp(source->checked, name) == 0)
        return;
    check_dataset(source, name, id, 0);
    mtn_free(source->ctx, source->checked);
    source->checked = mtn_format(source->ctx, "%s", name);
}
