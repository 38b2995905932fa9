/* Opens an HDF5 file on every rank, and finds its datasets and attributes. */
#include "read_private.h"

#include "array.h"
#include "text/formats.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LISTED = 20 };

void mtn_h5_release(void *resource) {
    const mtn_h5_source *source = resource;
    /* HDF5 leaks an object whose checksum is wrong, and would complain of that at exit. */
    if (!mtn_ok(source->ctx))
        mtn_h5_silence();
    MTN_H5_QUIET;
    if (source->id >= 0)
        H5Fclose(source->id);
}

const char *mtn_h5_obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return strerror(errno);
    return S_ISDIR(status.st_mode)    ? "it is a directory"
           : !S_ISREG(status.st_mode) ? "it is not a regular file"
           : status.st_size == 0      ? "it is empty"
                                      : NULL;
}

static void open_source(mtn_h5_source *source) {
    mtn_refresh_folder(source->path);
    const char *fault = mtn_h5_obstacle(source->path);
    if (fault) {
        mtn_fail(source->ctx, MTN_BAD_INPUT, "cannot read %s: %s", source->path, fault);
        return;
    }
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t list = mtn_h5_access();
    source->id = H5Fopen(source->path, H5F_ACC_RDONLY, list);
    const mtn_phrase cause = mtn_h5_cause();
    if (source->id >= 0)
        return;
    const bool foreign = strstr(cause.text, "signature not found");
    if (foreign && mtn_check_format(source->ctx, source->path, MTN_FOR_ARRAY))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s is not an HDF5 file", source->path);
    else if (strstr(cause.text, "truncated file"))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s is cut short; copy or write it again",
                 source->path);
    else
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s is damaged or still being written: %s",
                 source->path, cause.text);
}

/* Other programs' files may have a format_version of their own. */
static void refuse_later_format(mtn_h5_source *source) {
    int64_t version = 0;
    if (mtn_h5_has(source, "/", "muntin_version") && mtn_h5_has(source, "/", "format_version"))
        mtn_h5_read_attribute(source, "/", "format_version", MTN_INT64, 0, &version);
    if (version <= MTN_FORMAT_VERSION)
        return;
    MTN_SCRATCH char *release = mtn_h5_read_text(source, "/", "muntin_version");
    if (release)
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "%s has format version %lld, and this release reads up to %d; use Muntin %.32s, "
                 "which wrote it, or a later one",
                 source->path, (long long)version, MTN_FORMAT_VERSION, release);
}

bool mtn_is_h5(const char *path) {
    MTN_H5_QUIET;
    return H5Fis_hdf5(path) > 0;
}

const char *mtn_h5_split_name(char *name) {
    if (access(name, F_OK) == 0)
        return NULL;
    for (char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (access(name, F_OK) == 0 || !strchr(colon + 1, ':'))
            return colon[1] ? colon + 1 : NULL;
        *colon = ':';
    }
    return NULL;
}

mtn_h5_source *mtn_h5_open_here(mtn_context *ctx, const char *path) {
    char *copy = mtn_format(ctx, "%s", path);
    mtn_h5_source *source = mtn_alloc_resource(ctx, sizeof *source, mtn_h5_release);
    if (source) {
        *source = (mtn_h5_source){.ctx = ctx, .path = copy, .id = H5I_INVALID_HID};
        open_source(source);
        refuse_later_format(source);
    }
    return source;
}

mtn_h5_source *mtn_h5_open(mtn_context *ctx, const char *path) {
    mtn_h5_source *source = mtn_h5_open_here(ctx, path);
    if (source)
        source->on_all_ranks = true;
    if (mtn_agree(ctx))
        return source;
    mtn_h5_close(source);
    return NULL;
}

void mtn_h5_close(mtn_h5_source *source) {
    if (!source)
        return;
    mtn_free(source->ctx, source->checked);
    mtn_free(source->ctx, source->path);
    mtn_free(source->ctx, source);
}

bool mtn_h5_has(mtn_h5_source *source, const char *object, const char *attribute) {
    if (!mtn_h5_readable(source))
        return false;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t id = mtn_h5_follow(source, source->id, object);
    if (id < 0)
        return !attribute && H5Oexists_by_name(source->id, object, H5P_DEFAULT) > 0;
    return !attribute || H5Aexists(id, attribute) > 0;
}

static hid_t open_attribute(mtn_h5_source *source, const char *group, const char *name) {
    const hid_t attribute = H5Aopen_by_name(source->id, group, name, H5P_DEFAULT, H5P_DEFAULT);
    if (attribute < 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s has no attribute \"%s\" on %s", source->path, name,
                 group);
    return attribute;
}

static int64_t values_in(hid_t attribute) {
    MTN_H5_SCOPED const hid_t space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space);
}

int64_t mtn_h5_attribute_size(mtn_h5_source *source, const char *group, const char *name) {
    if (!mtn_h5_has(source, group, name))
        return 0;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t attribute = open_attribute(source, group, name);
    return values_in(attribute);
}

bool mtn_h5_read_attribute(mtn_h5_source *source, const char *group, const char *name,
                           mtn_type type, int count, void *values) {
    if (!mtn_h5_readable(source))
        return false;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t attribute = open_attribute(source, group, name);
    if (values_in(attribute) != mtn_max(count, 1) ||
        H5Aread(attribute, mtn_h5_type(type), values) < 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s: attribute \"%s\" on %s must be %d number%s",
                 source->path, name, group, count > 1 ? count : 1, count > 1 ? "s" : "");
    return mtn_ok(source->ctx);
}

static char *text_of(mtn_context *ctx, hid_t attribute, hid_t type) {
    if (H5Tis_variable_str(type) <= 0) {
        char *text = mtn_alloc(ctx, (int64_t)H5Tget_size(type) + 1, 1);
        return text && H5Aread(attribute, type, text) >= 0 ? text : NULL;
    }
    char *held = NULL;
    if (H5Aread(attribute, type, (void *)&held) < 0)
        return NULL;
    char *text = mtn_format(ctx, "%s", held ? held : "");
    H5free_memory(held);
    return text;
}

char *mtn_h5_read_text(mtn_h5_source *source, const char *group, const char *name) {
    if (!mtn_h5_readable(source))
        return NULL;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t attribute = open_attribute(source, group, name);
    MTN_H5_SCOPED const hid_t type = H5Aget_type(attribute);
    const bool is_text = H5Tget_class(type) == H5T_STRING && values_in(attribute) == 1;
    char *text = is_text ? text_of(source->ctx, attribute, type) : NULL;
    if (!text)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s: attribute \"%s\" on %s must be text",
                 source->path, name, group);
    return text;
}

typedef struct {
    mtn_context *ctx;
    char *names;
    int64_t used;
} listing;

static herr_t list_if_dataset(hid_t root, const char *name, const H5L_info_t *link, void *user) {
    listing *list = user;
    if (strncmp(name, "XDMF/", strlen("XDMF/")) == 0 &&
        H5Aexists_by_name(root, MTN_XDMF_GROUP, "grid", H5P_DEFAULT) > 0)
        return 0;
    MTN_H5_SCOPED const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    if (object < 0 && link->type == H5L_TYPE_HARD)
        return -1;
    /* A link that leads nowhere may stand for the very dataset that is meant. */
    if (object >= 0 && H5Iget_type(object) != H5I_DATASET)
        return 0;
    list->names = mtn_grow(list->ctx, list->names, list->used + (int64_t)strlen(name) + 3, 1);
    if (!list->names)
        return -1;
    list->used += sprintf(list->names + list->used, "/%s\n", name);
    return 0;
}

char *mtn_h5_datasets(mtn_h5_source *source) {
    if (!mtn_h5_readable(source))
        return NULL;
    MTN_H5_QUIET;
    listing list = {source->ctx, mtn_alloc(source->ctx, 1, 1), 0};
    if (H5Lvisit(source->id, H5_INDEX_NAME, H5_ITER_INC, list_if_dataset, &list) < 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s is damaged: %s", source->path,
                 mtn_h5_cause().text);
    return mtn_ok(source->ctx) ? list.names : NULL;
}

mtn_phrase mtn_h5_contents(mtn_h5_source *source) {
    mtn_phrase contents = {"no datasets"};
    MTN_SCRATCH char *names = mtn_h5_datasets(source);
    size_t used = 0;
    int listed = 0, left = 0;
    for (const char *name = names; name && *name; name = strchr(name, '\n') + 1) {
        const size_t length = strcspn(name, "\n");
        if (listed == MOST_LISTED || used + length + 32 > sizeof contents.text)
            left++;
        else
            used += (size_t)sprintf(contents.text + used, "%s%.*s", listed++ ? ", " : "",
                                    (int)length, name);
    }
    if (left)
        sprintf(contents.text + used, " and %d more", left);
    return contents;
}

hid_t mtn_h5_open_dataset(mtn_h5_source *source, const char *dataset) {
    mtn_h5_check_class(source, dataset);
    const hid_t id = H5Dopen2(source->id, dataset, H5P_DEFAULT);
    if (id >= 0) {
        mtn_h5_check_sources(source, dataset, id);
        return id;
    }
    const mtn_phrase cause = mtn_h5_cause();
    if (strstr(cause.text, "checksum"))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s is damaged: %s", source->path, cause.text);
    mtn_fail(source->ctx, MTN_BAD_INPUT, "%s has no dataset %s; it has %s", source->path, dataset,
             mtn_h5_contents(source).text);
    return id;
}
