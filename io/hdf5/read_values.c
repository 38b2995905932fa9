/* Reads ranges of a dataset's values, and whole fields. */
#include "layout.h"
#include "read_private.h"

#include <stdio.h>
#include <string.h>

static mtn_type type_that_holds(hid_t stored) {
    const size_t size = H5Tget_size(stored);
    const bool is_unsigned = H5Tget_sign(stored) == H5T_SGN_NONE;
    if (H5Tget_class(stored) == H5T_FLOAT)
        return size <= 4 ? MTN_FLOAT : MTN_DOUBLE;
    return size == 1 && is_unsigned ? MTN_BYTE : size + is_unsigned <= 4 ? MTN_INT32 : MTN_INT64;
}

/* HDF5 makes up the values that were never written, so a small file can claim any size. */
static void check_stored(mtn_h5_source *source, const char *dataset, hid_t id, mtn_h5_shape shape) {
    const double most_unwritten = 1 << 24, most_a_byte = 1e4; /* gzip packs up to 1,032 into one */
    double claimed = 1;
    for (int axis = 0; axis < shape.axes; axis++)
        claimed *= (double)(uint64_t)shape.size[axis];
    if (claimed <= most_unwritten)
        return;
    MTN_H5_SCOPED const hid_t creation = H5Dget_create_plist(id);
    const bool elsewhere = H5Pget_layout(creation) == H5D_VIRTUAL;
    const double stored = (double)H5Dget_storage_size(id);
    if (!elsewhere && claimed > most_a_byte * stored)
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "%s:%s claims the shape %s, but the file holds only %.0f bytes of it; it seems "
                 "not to have been written",
                 source->path, dataset, mtn_h5_shape_text(shape).text, stored);
}

mtn_h5_description mtn_h5_describe(mtn_h5_source *source, const char *dataset) {
    mtn_h5_description found = {0};
    if (!mtn_h5_readable(source))
        return found;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t id = mtn_h5_open_dataset(source, dataset);
    MTN_H5_SCOPED const hid_t space = H5Dget_space(id), stored = H5Dget_type(id);
    const H5T_class_t kind = H5Tget_class(stored);
    hsize_t size[H5S_MAX_RANK];
    const int axes = H5Sget_simple_extent_dims(space, size, NULL);
    /* h5py stores booleans as an enumeration. */
    if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s must hold integers or real numbers%s",
                 source->path, dataset,
                 kind == H5T_COMPOUND ? ", not complex ones or records" : "");
    if (axes > MTN_H5_MOST_AXES)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s has %d axes; at most %d can be read",
                 source->path, dataset, axes, MTN_H5_MOST_AXES);
    if (mtn_ok(source->ctx)) {
        const mtn_h5_meaning meaning = mtn_h5_meaning_of(source, dataset, id);
        found.shape.axes = axes;
        for (int axis = 0; axis < axes; axis++)
            found.shape.size[meaning.reversed ? axes - 1 - axis : axis] = (int64_t)size[axis];
        found.count = H5Sget_simple_extent_npoints(space);
        found.type = meaning.changes ? MTN_DOUBLE : type_that_holds(stored);
        check_stored(source, dataset, id, found.shape);
    }
    return found;
}

static mtn_phrase bracketed(const char brackets[2], int count, const int64_t *numbers) {
    mtn_phrase phrase = {{brackets[0]}};
    char *end = phrase.text + 1;
    for (int k = 0; k < count; k++)
        end += sprintf(end, "%s%lld", k ? ", " : "", (long long)numbers[k]);
    *end = brackets[1];
    return phrase;
}

mtn_phrase mtn_h5_shape_text(mtn_h5_shape shape) {
    return bracketed("()", shape.axes, shape.size);
}

mtn_phrase mtn_h5_index_text(mtn_h5_shape shape, int64_t position) {
    int64_t index[MTN_H5_MOST_AXES];
    for (int axis = shape.axes - 1; axis >= 0; position /= shape.size[axis--])
        index[axis] = position % shape.size[axis];
    return bracketed("[]", shape.axes, index);
}

typedef struct {
    hid_t dataset, space, transfer;
    mtn_h5_shape shape;
    mtn_type type;
    mtn_h5_meaning meaning;
    bool through_reals;  /* values are converted from doubles */
    double *reals;       /* room for the range, if it is needed */
    bool unfit, missing; /* whether a value did not fit the type, or was marked as missing */
    mtn_phrase cause;
} reading;

static bool is_real(mtn_type type) {
    return type == MTN_DOUBLE || type == MTN_FLOAT;
}

/* HDF5 would otherwise clip or truncate without a word. */
static H5T_conv_ret_t refuse_unfit(H5T_conv_except_t exception, hid_t from, hid_t to, void *value,
                                   void *converted, void *user) {
    (void)from, (void)to, (void)value, (void)converted;
    reading *read = user;
    const bool out_of_range =
        exception == H5T_CONV_EXCEPT_RANGE_HI || exception == H5T_CONV_EXCEPT_RANGE_LOW;
    if (!out_of_range && is_real(read->type))
        return H5T_CONV_UNHANDLED;
    read->unfit = true;
    return H5T_CONV_ABORT;
}

/* HDF5 notices a fraction only in the machine's own reals, so others are first made doubles. */
static bool read_selection(reading *read, hid_t memory, size_t count, void *values) {
    const hid_t wanted = mtn_h5_type(read->type), real = mtn_h5_type(MTN_DOUBLE);
    if (read->through_reals || read->meaning.marks) {
        if (H5Dread(read->dataset, real, memory, read->space, H5P_DEFAULT, read->reals) < 0)
            return false;
        read->missing = mtn_h5_decode(&read->meaning, (int64_t)count, read->reals) >= 0;
    }
    if (read->missing)
        return false;
    if (!read->through_reals)
        return H5Dread(read->dataset, wanted, memory, read->space, read->transfer, values) >= 0;
    if (H5Tconvert(real, wanted, count, read->reals, NULL, read->transfer) < 0)
        return false;
    memcpy(values, read->reals, count * mtn_type_size(read->type));
    return true;
}

/* Puts a box that was read with the sizes `stored` in the order of its reversed axes. */
static void reverse_axes(const reading *read, const hsize_t *stored, size_t count, char *values) {
    const size_t size = mtn_type_size(read->type);
    const char *copy = memcpy(read->reals, values, count * size);
    for (size_t from = 0; from < count; from++) {
        size_t to = 0, rest = from;
        for (int axis = read->shape.axes - 1; axis >= 0; rest /= stored[axis--])
            to = to * stored[axis] + rest % stored[axis];
        memcpy(values + to * size, copy + from * size, size);
    }
}

/* Reads the largest box that starts the range, and returns its number of values, or 0. A box in
 * memory of the same shape lets HDF5 copy whole chunks, and not single values. */
static int64_t read_box(reading *read, int64_t first, int64_t count, void *values) {
    hsize_t start[MTN_H5_MOST_AXES], size[MTN_H5_MOST_AXES];
    int64_t taken = 1;
    bool whole = true; /* along the faster axes */
    for (int axis = read->shape.axes - 1; axis >= 0; axis--) {
        const int64_t length = read->shape.size[axis], index = first % length;
        const int64_t along = whole ? mtn_min(length - index, count / taken) : 1;
        const int stored = read->meaning.reversed ? read->shape.axes - 1 - axis : axis;
        start[stored] = (hsize_t)index;
        size[stored] = (hsize_t)along;
        whole &= along == length;
        taken *= along;
        first /= length;
    }
    if (read->shape.axes > 0)
        H5Sselect_hyperslab(read->space, H5S_SELECT_SET, start, NULL, size, NULL);
    MTN_H5_SCOPED const hid_t memory = H5Screate_simple(read->shape.axes, size, NULL);
    if (!read_selection(read, memory, (size_t)taken, values)) {
        read->cause = mtn_h5_cause();
        taken = 0;
    } else if (read->meaning.reversed) {
        reverse_axes(read, size, (size_t)taken, values);
    }
    return taken;
}

static bool read_range(reading *read, int64_t first, int64_t count, char *values) {
    read->missing = false;
    for (int64_t done = 0, taken; done < count; done += taken) {
        taken = read_box(read, first + done, count - done,
                         values + (size_t)done * mtn_type_size(read->type));
        if (taken == 0)
            return false;
    }
    return true;
}

/* HDF5 does not say where the value was, so the range is halved until it is found. */
static void refuse_first_unfit(const mtn_h5_source *source, const char *dataset, reading *read,
                               int64_t first, int64_t count, void *room) {
    static const char *const names[] = {[MTN_DOUBLE] = "a double",
                                        [MTN_FLOAT] = "a float",
                                        [MTN_INT32] = "a 32-bit integer",
                                        [MTN_INT64] = "a 64-bit integer",
                                        [MTN_BYTE] = "a byte"};
    while (count > 1) {
        const int64_t half = count / 2;
        const bool fits = read_range(read, first, half, room);
        first += fits ? half : 0;
        count = fits ? count - half : half;
    }
    const char *wanted = names[read->type];
    double value = 0;
    read->type = MTN_DOUBLE;
    read->transfer = H5P_DEFAULT;
    read_range(read, first, 1, (char *)&value);
    if (read->missing)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s%s" MTN_H5_IS_MISSING, source->path, dataset,
                 mtn_h5_index_text(read->shape, first).text);
    mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s%s is %.15g, which %s cannot hold", source->path,
             dataset, mtn_h5_index_text(read->shape, first).text, value, wanted);
}

bool mtn_h5_read_flat(mtn_h5_source *source, const char *dataset, mtn_type type, int64_t first,
                      int64_t count, void *values) {
    const mtn_h5_description found = mtn_h5_describe(source, dataset);
    if (source && (first < 0 || count < 0 || count > found.count - first))
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s has %lld values, but %lld are needed",
                 source->path, dataset, (long long)found.count, (long long)first + count);
    if (!mtn_h5_readable(source))
        return false;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t id = mtn_h5_open_dataset(source, dataset),
                              transfer = H5Pcreate(H5P_DATASET_XFER);
    reading read = {id,       H5Dget_space(id),
                    transfer, found.shape,
                    type,     .meaning = mtn_h5_meaning_of(source, dataset, id)};
    read.through_reals = read.meaning.changes || (is_real(found.type) && !is_real(type));
    if (read.through_reals || read.meaning.marks || read.meaning.reversed)
        read.reals = mtn_alloc(source->ctx, count, sizeof *read.reals);
    H5Pset_type_conv_cb(transfer, refuse_unfit, &read);
    const bool done = !mtn_ok(source->ctx) || read_range(&read, first, count, values);
    if (!done && (read.unfit || read.missing))
        refuse_first_unfit(source, dataset, &read, first, count, values);
    else if (!done)
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "cannot read %s:%s, which is damaged or needs a filter other than gzip: %s",
                 source->path, dataset, read.cause.text);
    H5Sclose(read.space);
    mtn_free(source->ctx, read.reals);
    return mtn_ok(source->ctx);
}

void mtn_h5_read_field(mtn_h5_source *source, const char *dataset, mtn_field *field) {
    if (!mtn_h5_readable(source) || !field)
        return;
    mtn_context *ctx = source->ctx;
    const mtn_layout *layout = field->layout;
    const int64_t components = field->entry.components;
    const mtn_h5_description found = mtn_h5_describe(source, dataset);
    if (found.count != layout->total * components)
        mtn_fail(ctx, MTN_BAD_INPUT, "%s:%s has %lld values, but field \"%s\" has %lld",
                 source->path, dataset, (long long)found.count, field->name,
                 (long long)layout->total * components);
    const int64_t first = mtn_block_start(layout->total, ctx->ranks, ctx->rank);
    const int64_t count = mtn_block_size(layout->total, ctx->ranks, ctx->rank);
    MTN_SCRATCH void *ordered = mtn_alloc(ctx, count, field->entry_size);
    mtn_h5_read_flat(source, dataset, field->entry.type, first * components, count * components,
                     ordered);
    if (!mtn_agree(ctx))
        return;
    mtn_layout_from_id_order(layout, field->entry_size, ordered, field->data);
    mtn_field_set_ghosts(field, false);
}
