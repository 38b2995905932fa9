/* Reads a field from a dataset that a user names. */
#include "hdf5/read.h"
#include "files/overwrite_guard.h"
#include "write.h"

#include <muntin/files.h>
#include <string.h>

/* The only dataset, or else the only one that has the field's name. */
static const char *choose_dataset(mtn_h5_source *source, const char *path, const mtn_field *field,
                                  char *names) {
    const char *last = NULL, *namesake = NULL;
    int datasets = 0, namesakes = 0;
    for (char *end; names && (end = strchr(names, '\n')); names = end + 1, datasets++) {
        *end = '\0';
        last = names;
        const char *slash = strrchr(names, '/');
        if (!slash || strcmp(slash + 1, field->name) != 0)
            continue;
        /* What is under /VTKHDF by the same name is then only a view. */
        if (strncmp(names, MTN_STAGGERED_GROUP "/", strlen(MTN_STAGGERED_GROUP "/")) == 0)
            return names;
        namesake = names;
        namesakes++;
    }
    if (datasets != 1 && namesakes != 1)
        mtn_fail(field->layout->ctx, MTN_BAD_INPUT,
                 "name the dataset for field \"%s\", as %s:/DATASET; the file has %s", field->name,
                 path, mtn_h5_contents(source).text);
    return datasets == 1 ? last : namesake;
}

static mtn_h5_shape shape_of(const mtn_field *field) {
    const mtn_presenter *presenter = mtn_presenter_of(field->layout);
    const int components = field->entry.components;
    return presenter->shape
               ? presenter->shape(field)
               : (mtn_h5_shape){components > 1 ? 2 : 1, {field->layout->total, components}};
}

/* An axis of length 1 does not change the order of the values. */
static mtn_h5_shape squeezed(mtn_h5_shape shape) {
    mtn_h5_shape rest = {0};
    for (int axis = 0; axis < shape.axes; axis++)
        if (shape.size[axis] != 1)
            rest.size[rest.axes++] = shape.size[axis];
    return rest;
}

static bool same_shape(mtn_h5_shape a, mtn_h5_shape b) {
    a = squeezed(a);
    b = squeezed(b);
    return a.axes == b.axes && memcmp(a.size, b.size, sizeof a.size) == 0;
}

static mtn_h5_shape reversed(mtn_h5_shape shape, int axes) {
    mtn_h5_shape result = shape;
    for (int axis = 0; axis < axes; axis++)
        result.size[axis] = shape.size[axes - 1 - axis];
    return result;
}

static void check_shape(const char *path, const char *dataset, mtn_h5_shape found,
                        const mtn_field *field) {
    const mtn_h5_shape wanted = shape_of(field);
    if (same_shape(found, wanted))
        return;
    const bool components = field->entry.components > 1;
    const bool transposed = same_shape(found, reversed(wanted, wanted.axes)) ||
                            same_shape(found, reversed(wanted, wanted.axes - components));
    const bool is_image = mtn_layout_geometry(field->layout).form == MTN_AS_IMAGE;
    mtn_fail(field->layout->ctx, MTN_BAD_INPUT,
             "%s:%s has shape %s, but field \"%s\" needs %s%s%s%s", path, dataset,
             mtn_h5_shape_text(found).text, field->name, mtn_h5_shape_text(wanted).text,
             is_image ? ", with x last" : "",
             !components ? ""
             : is_image  ? " before the components"
                         : ", with the components last",
             transposed ? "; transpose it" : "");
}

static void check_finite(const char *path, const char *dataset, const mtn_field *field) {
    const int64_t id = mtn_field_first_non_finite(field);
    if (id < 0)
        return;
    mtn_h5_shape points = shape_of(field);
    points.axes -= field->entry.components > 1;
    mtn_fail(field->layout->ctx, MTN_BAD_INPUT, "%s:%s%s is not finite; it is for %s", path,
             dataset, mtn_h5_index_text(points, id).text, mtn_layout_place(field->layout, id).text);
}

void mtn_field_read(const char *name, mtn_field *field) {
    mtn_context *ctx = mtn_field_context(field);
    MTN_COLLECTIVE(ctx);
    if (!mtn_ok(ctx))
        return;
    if (!name || !*name)
        mtn_fail(ctx, MTN_BAD_INPUT, "field \"%s\" needs a file to be read from", field->name);
    if (mtn_layout_geometry(field->layout).form == MTN_AS_LEVELS)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "cannot read field \"%s\" from a dataset, as it is on an adaptive grid; set it "
                 "with mtn_adaptive_fill, or continue a run from its checkpoint",
                 field->name);
    MTN_SCRATCH char *path = mtn_format(ctx, "%s", name ? name : "");
    if (!path)
        return;
    mtn_file_region_begin(ctx, "read");
    const char *dataset = mtn_h5_split_name(path);
    mtn_protect_input(ctx, path);
    mtn_h5_source *source = mtn_h5_open(ctx, path);
    MTN_SCRATCH char *names = dataset ? NULL : mtn_h5_datasets(source);
    if (names)
        dataset = choose_dataset(source, path, field, names);
    const mtn_h5_description found = mtn_h5_describe(source, dataset);
    if (mtn_ok(ctx))
        check_shape(path, dataset, found.shape, field);
    mtn_h5_read_field(source, dataset, field);
    check_finite(path, dataset, field);
    mtn_h5_close(source);
    mtn_region_end(ctx);
}
