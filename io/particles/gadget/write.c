/* Writes the header and the datasets that particles carry from the snapshot that they came from. */
#include "gadget.h"

#include "hdf5/copy.h"
#include "hdf5/write_private.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TYPES = MTN_PARTICLE_TYPES };

/* Gives an attribute of the header other values, in its own shape. It keeps its type too, if that
 * holds them. */
static void revise(mtn_h5_source *header, const char *name, const double values[TYPES]) {
    double before[TYPES], after[TYPES];
    const int count = mtn_h5_numbers(header, "/Header", name, TYPES, before);
    if (count == 0 || count != mtn_h5_attribute_size(header, "/Header", name))
        return;
    MTN_H5_SCOPED const hid_t group = H5Gopen2(header->id, "/Header", H5P_DEFAULT);
    hid_t attribute = H5Aopen(group, name, H5P_DEFAULT);
    H5Awrite(attribute, H5T_NATIVE_DOUBLE, values);
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, after) < 0 ||
        memcmp(after, values, (size_t)count * sizeof *values) != 0) {
        MTN_H5_SCOPED const hid_t space = H5Aget_space(attribute);
        const hid_t wide = strcmp(name, "Time") == 0 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
        H5Aclose(attribute);
        H5Adelete(group, name);
        attribute = H5Acreate2(group, name, wide, space, H5P_DEFAULT, H5P_DEFAULT);
        mtn_h5_copied(header, name, H5Awrite(attribute, H5T_NATIVE_DOUBLE, values));
    }
    H5Aclose(attribute);
}

void mtn_carried_write_groups(mtn_h5 *file, mtn_context *ctx, const mtn_carried *carried) {
    const hid_t to = mtn_h5_id(file);
    if (to < 0)
        return;
    MTN_H5_QUIET;
    double totals[TYPES];
    for (int type = 0; type < TYPES; type++) {
        const mtn_carried_type *kept = &carried->types[type];
        totals[type] = (double)kept->total;
        if (kept->model)
            mtn_h5_written(file,
                           mtn_h5_copy_member(kept->model->id, to, mtn_gadget_group(type).text));
    }
    mtn_h5_source *header = carried->header;
    revise(header, "NumPart_ThisFile", totals);
    revise(header, "NumFilesPerSnapshot", (double[TYPES]){1});
    revise(header, "Time", (double[TYPES]){carried->time + ctx->time});
    MTN_SCRATCH char *names = mtn_h5_members(header, "/", false);
    MTN_FOR_NAMES(name, names) {
        mtn_h5_written(file, mtn_h5_copy_member(header->id, to, name));
    }
    mtn_h5_written(file, mtn_h5_copy_attributes(ctx, header->id, "/", to, "/", ""));
}

static bool has(hid_t file, const char *name) {
    return H5Oexists_by_name(file, name, H5P_DEFAULT) > 0;
}

/* A field takes the place of the dataset that it was read from, under both their names. */
static void write_dataset(mtn_h5 *file, mtn_context *ctx, const mtn_carried_type *kept, int type,
                          const mtn_carried_dataset *dataset) {
    const mtn_phrase group = mtn_gadget_group(type);
    MTN_SCRATCH char *place = mtn_format(ctx, MTN_MODEL_ROWS "%s/%s", group.text, dataset->name);
    MTN_SCRATCH char *field = mtn_format(ctx, "%s/%s", group.text, dataset->field);
    if (!place || !field)
        return;
    const char *name = place + strlen(MTN_MODEL_ROWS);
    const hid_t to = mtn_h5_id(file);
    bool replaced = to >= 0 && has(to, field);
    mtn_broadcast_small(ctx, &replaced, sizeof replaced, 0);
    if (!replaced && dataset->values) {
        MTN_H5_SCOPED const hid_t model = H5Dopen2(kept->model->id, place, H5P_DEFAULT);
        MTN_H5_SCOPED const hid_t stored = H5Dget_type(model);
        mtn_h5_shape shape = dataset->shape;
        shape.size[0] = kept->total;
        const int64_t offset = mtn_h5_dataset_of(file, group.text, dataset->name, stored, shape);
        mtn_staged_put(mtn_h5_staged(file), offset, dataset->values,
                       dataset->shape.size[0] * dataset->row_size);
    } else if (to >= 0 && replaced && !has(to, name)) {
        mtn_h5_written(file, H5Lcreate_soft(dataset->field, to, name, H5P_DEFAULT, H5P_DEFAULT));
    }
    const char *packing =
        replaced ? "scale_factor|add_offset|_FillValue|missing_value|_Unsigned|MATLAB_class" : "";
    if (mtn_h5_id(file) >= 0 && has(to, name))
        mtn_h5_written(file,
                       mtn_h5_copy_attributes(ctx, kept->model->id, place, to, name, packing));
}

void mtn_carried_write_datasets(mtn_h5 *file, mtn_context *ctx, const mtn_carried *carried) {
    MTN_H5_QUIET;
    const mtn_carried_type *const types = carried->types;
    for (int type = 0; type < TYPES; type++)
        for (int k = 0; k < types[type].dataset_count && mtn_ok(ctx); k++)
            write_dataset(file, ctx, &types[type], type, &types[type].datasets[k]);
    for (int type = 0; type < TYPES; type++)
        for (int k = 0; k < types[type].dataset_count && mtn_ok(ctx); k++) {
            const char *name = types[type].datasets[k].name;
            if (!strpbrk(name, "/%") && strcmp(name, mtn_gadget_usual_name(name)) == 0)
                mtn_carried_join(file, carried, name, "/VTKHDF/PointData", name);
        }
}

/* A dataset of the types' rows in turn, which takes no room. */
typedef struct {
    hid_t creation, type, space; /* the last two are those of the first part */
    hsize_t size[H5S_MAX_RANK];
    int axes;
    bool uniform; /* every type has the dataset, in one type of number */
    bool fits;    /* the parts are numbers, in rows of one length */
} joined;

static void add_part(joined *whole, hid_t part, const char *name, int64_t first) {
    MTN_H5_SCOPED const hid_t type = H5Dget_type(part), space = H5Dget_space(part);
    hsize_t size[H5S_MAX_RANK] = {0};
    const int axes = H5Sget_simple_extent_dims(space, size, NULL);
    if (whole->space < 0) {
        whole->size[1] = size[1];
        whole->space = H5Screate_simple(whole->axes = axes, whole->size, NULL);
        whole->type = H5Tcopy(type);
    }
    whole->uniform &= H5Tequal(type, whole->type) > 0;
    whole->fits &= axes == whole->axes && axes <= 2 && size[1] == whole->size[1] &&
                   (H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT) &&
                   H5Sselect_hyperslab(whole->space, H5S_SELECT_SET, (hsize_t[]){(hsize_t)first, 0},
                                       NULL, size, NULL) >= 0 &&
                   H5Pset_virtual(whole->creation, whole->space, ".", name, space) >= 0;
}

void mtn_carried_join(mtn_h5 *file, const mtn_carried *carried, const char *name, const char *group,
                      const char *shown) {
    const hid_t to = mtn_h5_id(file);
    MTN_H5_QUIET;
    mtn_phrase target, dataset;
    snprintf(target.text, sizeof target.text, "%s/%s", group, shown);
    if (to < 0 || has(to, target.text))
        return;
    joined whole = {H5Pcreate(H5P_DATASET_CREATE), H5I_INVALID_HID, H5I_INVALID_HID,
                    {(hsize_t)carried->count},     .uniform = true, .fits = true};
    int64_t first = 0;
    for (int type = 0; type < TYPES; type++) {
        if (!carried->types[type].placed)
            continue;
        snprintf(dataset.text, sizeof dataset.text, "/PartType%d/%s", type, name);
        MTN_H5_SCOPED const hid_t part = H5Dopen2(to, dataset.text, H5P_DEFAULT);
        if (part >= 0)
            add_part(&whole, part, dataset.text, first);
        whole.uniform &= part >= 0;
        first += carried->types[type].total;
    }
    if (!whole.uniform)
        H5Pset_fill_value(whole.creation, H5T_NATIVE_DOUBLE, &(double){NAN});
    MTN_H5_SCOPED const hid_t link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, true);
    if (whole.fits && whole.space >= 0)
        H5Dclose(mtn_h5_written(file, H5Dcreate2(to, target.text,
                                                 whole.uniform ? whole.type : H5T_NATIVE_DOUBLE,
                                                 whole.space, link, whole.creation, H5P_DEFAULT)));
    H5Sclose(whole.space);
    H5Tclose(whole.type);
    H5Pclose(whole.creation);
}
