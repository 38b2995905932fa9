/* Reads NumPy's .npy files, versions 1 to 3. */
#include "dense_file.h"

#include "hdf5/base.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1 };

typedef struct {
    int64_t size; /* of a value, in bytes */
    hid_t type;   /* HDF5 converts the numbers */
} npy;

bool mtn_is_npy(const mtn_source *source) {
    return strncmp(source->next, magic, MAGIC_SIZE) == 0;
}

static void release(void *resource) {
    const npy *form = resource;
    if (form->type > 0)
        H5Tclose(form->type);
}

/* What follows a key of the header's Python dictionary, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static hid_t half_precision(void) {
    const hid_t type = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(type, 15, 10, 5, 0, 10);
    H5Tset_size(type, 2);
    H5Tset_ebias(type, 15);
    return type;
}

/* From a code such as "f8"; negative if there is none. */
static hid_t type_of(const char *code) {
    const hid_t types[] = {H5T_IEEE_F64LE, H5T_IEEE_F32LE, H5T_STD_I64LE, H5T_STD_I32LE,
                           H5T_STD_I16LE,  H5T_STD_I8LE,   H5T_STD_U64LE, H5T_STD_U32LE,
                           H5T_STD_U16LE,  H5T_STD_U8LE,   H5T_STD_U8LE};
    const int position = mtn_find_word(code, "f8|f4|i8|i4|i2|i1|u8|u4|u2|u1|b1");
    if (position >= 0 && *code >= 'a') /* U1 is text */
        return H5Tcopy(types[position]);
    return strcmp(code, "f2") == 0 ? half_precision() : H5I_INVALID_HID;
}

static void read_type(mtn_dense_file *file, npy *form, const char *text) {
    const bool ordered = *text && strchr("<>|=", *text);
    char code[16] = "";
    snprintf(code, sizeof code, "%.*s", (int)strcspn(text + ordered, "'\""), text + ordered);
    form->type = type_of(code);
    if (form->type < 0) {
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s holds %s; only reals and integers of up to 64 bits can be read", file->name,
                 *code == 'c'   ? "complex numbers"
                 : *code == 'f' ? "long doubles"
                 : *code == '[' ? "records"
                                : "values that are not numbers");
        return;
    }
    H5Tset_order(form->type, *text == '>'   ? H5T_ORDER_BE
                             : *text == '<' ? H5T_ORDER_LE
                                            : H5Tget_order(H5T_NATIVE_INT));
    form->size = (int64_t)H5Tget_size(form->type);
}

/* From a tuple such as "(3, 4)", which Python 2 wrote as "(3L, 4L)". */
static bool parse_shape(const char *text, mtn_h5_shape *shape) {
    if (*text++ != '(')
        return false;
    while (*(text += strspn(text, "L, ")) >= '0' && *text <= '9') {
        char *end = NULL;
        const int64_t size = strtoll(text, &end, 10);
        if (shape->axes < MTN_H5_MOST_AXES)
            shape->size[shape->axes] = size;
        shape->axes++;
        text = end;
    }
    return *text == ')';
}

static void read_header(mtn_source *source, char header[MTN_LONGEST_LINE + 1]) {
    const char *start = mtn_source_bytes(source, MAGIC_SIZE + 2, "the format's version");
    const int version = start ? start[MAGIC_SIZE] : 0, digits = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        mtn_source_fail(source, "this is version %d of .npy; 1 to 3 can be read", version);
    const char *bytes = mtn_source_bytes(source, digits, "the header's length");
    int64_t length = 0;
    for (int k = 0; bytes && k < digits; k++)
        length |= (int64_t)(unsigned char)bytes[k] << 8 * k;
    /* Only padding, or the names of records, can make a header longer. */
    const mtn_place end = {mtn_source_place(source).offset + length, 0};
    length = mtn_min(length, MTN_LONGEST_LINE);
    bytes = mtn_source_bytes(source, length, "the header");
    snprintf(header, (size_t)length + 1, "%.*s", (int)length, bytes ? bytes : "");
    mtn_source_seek(source, end);
}

static void read_box(mtn_dense_file *file, mtn_stored_box box, double *values) {
    const npy *form = file->format;
    mtn_dense_file_bytes(file, box, form->size, values);
    MTN_H5_QUIET;
    if (H5Tconvert(form->type, H5T_NATIVE_DOUBLE, (size_t)(box.rows * box.columns), values, NULL,
                   H5P_DEFAULT) < 0)
        mtn_fail(file->ctx, MTN_FAILED, "cannot convert %s: %s", file->name, mtn_h5_cause().text);
}

void mtn_npy_open(mtn_dense_file *file) {
    npy *form = file->format = mtn_alloc_resource(file->ctx, sizeof *form, release);
    if (!form)
        return;
    char header[MTN_LONGEST_LINE + 1];
    file->source->binary = true;
    if (!gzdirect(file->source->stream)) /* ranks read their parts in place */
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s is .npy packed by gzip; unpack it with `gzip -dc FILE > NEW.npy`", file->name);
    read_header(file->source, header);
    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    mtn_h5_shape shape = {0};
    if (!*type || (*order != 'T' && *order != 'F') ||
        !parse_shape(value_of(header, "shape"), &shape))
        mtn_fail(file->ctx, MTN_BAD_INPUT, "%s: the .npy header is damaged", file->name);
    read_type(file, form, type);
    mtn_dense_file_shape(file, shape);

    const double needed = (double)file->rows * (double)file->columns * (double)form->size;
    const int64_t held = mtn_source_remaining(file->source);
    if (needed > (double)held)
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "%s: the header claims %lld x %lld values, or %.0f bytes, but only %lld follow; "
                 "the file seems truncated",
                 file->name, (long long)file->rows, (long long)file->columns, needed,
                 (long long)held);
    else if (needed < (double)held && mtn_ok(file->ctx))
        mtn_warn(file->ctx, "%s goes on after its first array; the rest is not read", file->name);
    if (*order == 'T')
        mtn_dense_file_by_columns(file);
    file->descriptor = file->source->descriptor;
    file->offset = mtn_source_place(file->source).offset;
    file->native = form->type > 0 && H5Tequal(form->type, H5T_NATIVE_DOUBLE) > 0;
    file->read_box = read_box;
}
