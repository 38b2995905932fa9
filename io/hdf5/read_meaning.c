/* Applies the attributes by which MATLAB, Octave and netCDF's CF conventions say what a dataset's
 * stored numbers mean. */
#include "read_private.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static mtn_phrase parent_of(const char *dataset) {
    const char *slash = strrchr(dataset, '/');
    mtn_phrase parent;
    snprintf(parent.text, sizeof parent.text, "/%.*s", slash ? (int)(slash - dataset) : 0, dataset);
    return parent;
}

static mtn_phrase text_or_nothing(mtn_h5_source *source, const char *dataset, const char *name) {
    mtn_phrase phrase;
    MTN_SCRATCH char *text =
        mtn_h5_has(source, dataset, name) ? mtn_h5_read_text(source, dataset, name) : NULL;
    snprintf(phrase.text, sizeof phrase.text, "%s", text ? text : "");
    return phrase;
}

void mtn_h5_check_class(mtn_h5_source *source, const char *name) {
    const mtn_phrase class = text_or_nothing(source, name, "MATLAB_class");
    if (mtn_h5_has(source, name, "MATLAB_sparse") ||
        mtn_h5_has(source, parent_of(name).text, "MATLAB_sparse"))
        mtn_fail(source->ctx, MTN_BAD_INPUT,
                 "%s:%s is of a sparse MATLAB matrix; save full(A) in its place", source->path,
                 name);
    else if (mtn_h5_has(source, name, "MATLAB_empty")) /* what it stores is its shape */
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s is an empty MATLAB array", source->path, name);
    else if (*class.text &&
             mtn_find_word(class.text, "double|single|logical|int8|int16|int32|int64|uint8|uint16|"
                                       "uint32|uint64") < 0)
        mtn_fail(source->ctx, MTN_BAD_INPUT, "%s:%s is a MATLAB %.64s, not an array of numbers",
                 source->path, name, class.text);
}

static void add_marks(mtn_h5_source *source, const char *dataset, const char *name,
                      mtn_h5_meaning *meaning) {
    const int count =
        (int)mtn_min(mtn_h5_attribute_size(source, dataset, name), (MTN_H5_MOST_MARKS - 1) / 2);
    if (count && mtn_h5_read_attribute(source, dataset, name, MTN_DOUBLE, count,
                                       meaning->missing + meaning->marks))
        meaning->marks += count;
}

/* netCDF leaves a mark of its own in what was never written, unless the values are bytes. */
static void add_default_mark(hid_t id, mtn_h5_meaning *meaning) {
    MTN_H5_SCOPED const hid_t creation = H5Dget_create_plist(id);
    H5D_fill_value_t state;
    if (H5Pfill_value_defined(creation, &state) >= 0 && state == H5D_FILL_VALUE_USER_DEFINED &&
        H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, meaning->missing + meaning->marks) >= 0)
        meaning->marks++;
}

static double with_sign(const mtn_h5_meaning *meaning, double stored) {
    const double wrap = meaning->wrap;
    return (wrap > 0 ? stored < 0 : stored >= -wrap / 2) ? stored + wrap : stored;
}

mtn_h5_meaning mtn_h5_meaning_of(mtn_h5_source *source, const char *dataset, hid_t id) {
    mtn_h5_meaning meaning = {.scale = 1};
    meaning.reversed = mtn_h5_has(source, dataset, "MATLAB_class") ||
                       mtn_h5_has(source, parent_of(dataset).text, "OCTAVE_NEW_FORMAT");
    if (mtn_h5_has(source, dataset, "scale_factor"))
        mtn_h5_read_attribute(source, dataset, "scale_factor", MTN_DOUBLE, 0, &meaning.scale);
    if (mtn_h5_has(source, dataset, "add_offset"))
        mtn_h5_read_attribute(source, dataset, "add_offset", MTN_DOUBLE, 0, &meaning.offset);
    MTN_H5_SCOPED const hid_t type = H5Dget_type(id);
    const int bits = 8 * (int)H5Tget_size(type);
    const bool is_real = H5Tget_class(type) == H5T_FLOAT,
               is_signed = H5Tget_sign(type) == H5T_SGN_2;
    const mtn_phrase is_unsigned = text_or_nothing(source, dataset, "_Unsigned");
    if (!is_real && mtn_same_word(is_unsigned.text, is_signed ? "true" : "false"))
        meaning.wrap = ldexp(is_signed ? 1 : -1, bits);
    add_marks(source, dataset, "_FillValue", &meaning);
    add_marks(source, dataset, "missing_value", &meaning);
    if (bits > 8 && mtn_h5_has(source, "/", "_NCProperties"))
        add_default_mark(id, &meaning);
    for (double *mark = meaning.missing; mark < meaning.missing + meaning.marks; mark++)
        *mark = is_real && bits == 32 ? (float)*mark : with_sign(&meaning, *mark);
    meaning.changes = meaning.scale != 1 || meaning.offset != 0 || meaning.wrap != 0;
    return meaning;
}

int64_t mtn_h5_decode(const mtn_h5_meaning *meaning, int64_t count, double *values) {
    for (int64_t k = 0; k < count && (meaning->changes || meaning->marks); k++) {
        const double value = with_sign(meaning, values[k]);
        for (int mark = 0; mark < meaning->marks; mark++)
            if (value == meaning->missing[mark])
                return k;
        if (meaning->changes)
            values[k] = value * meaning->scale + meaning->offset;
    }
    return -1;
}
