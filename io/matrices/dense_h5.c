/* Reads boxes of a matrix from an HDF5 dataset, which stays open to keep its unpacked chunks. */
#include "dense_file.h"

#include "dense.h"
#include "hdf5/read_private.h"
#include <string.h>

enum { LARGEST_CACHE = 64 << 20, CACHE_SLOTS = 10007 };

typedef struct {
    hid_t dataset;
    mtn_h5_meaning meaning;
} stored_matrix;

static void release(void *resource) {
    const stored_matrix *stored = resource;
    if (stored->dataset > 0)
        H5Dclose(stored->dataset);
}

static void read_box(mtn_dense_file *file, mtn_stored_box box, double *values) {
    MTN_H5_QUIET;
    const stored_matrix *stored = file->format;
    MTN_H5_SCOPED const hid_t space = H5Dget_space(stored->dataset);
    const hsize_t start[] = {(hsize_t)box.row, (hsize_t)box.column};
    const hsize_t size[] = {(hsize_t)box.rows, (hsize_t)box.columns};
    MTN_H5_SCOPED const hid_t memory =
        H5Screate_simple(H5Sget_simple_extent_ndims(space), size, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, size, NULL);
    if (H5Dread(stored->dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values) < 0)
        mtn_fail(file->ctx, MTN_BAD_INPUT,
                 "cannot read %s, which is damaged or needs a filter other than gzip: %s",
                 file->name, mtn_h5_cause().text);
    const int64_t missing = mtn_h5_decode(&stored->meaning, box.rows * box.columns, values);
    const long long index[] = {box.row + missing / box.columns, box.column + missing % box.columns};
    if (missing >= 0)
        mtn_fail(file->ctx, MTN_BAD_INPUT, "%s[%lld, %lld]" MTN_H5_IS_MISSING, file->name,
                 index[file->by_columns], index[!file->by_columns]);
}

/* The most chunks that a box can touch along a stored axis. */
static int64_t chunks_touched(const mtn_dense_file *file, int axis, int64_t chunk) {
    const int64_t size = axis == MTN_ROWS ? file->rows : file->columns;
    const int64_t side = mtn_dense_tile_side(axis ^ (file->transpose != file->by_columns), size);
    return (side + 2 * chunk - 2) / chunk;
}

/* Room for the chunks of one box, which the next box may share; more would only raise every rank's
 * peak memory. A chunk that does not fit the cache would be unpacked again for every box. */
static size_t cache_size(const mtn_dense_file *file, hid_t dataset) {
    MTN_H5_SCOPED const hid_t creation = H5Dget_create_plist(dataset), type = H5Dget_type(dataset);
    hsize_t chunk[2] = {1, 1};
    if (H5Pget_layout(creation) == H5D_CHUNKED)
        H5Pget_chunk(creation, 2, chunk);
    const int64_t bytes = (int64_t)(chunk[0] * chunk[1] * H5Tget_size(type));
    const int64_t chunks = chunks_touched(file, MTN_ROWS, (int64_t)chunk[0]) *
                           chunks_touched(file, MTN_COLUMNS, (int64_t)chunk[1]);
    return (size_t)mtn_max(bytes, mtn_min(chunks * bytes, LARGEST_CACHE));
}

/* A link may have led to another file, so the descriptor is the dataset's own. Only a contiguous
 * dataset that has been written, and not to an external file, has an offset. */
static void find_native_values(mtn_dense_file *file, hid_t dataset) {
    MTN_H5_SCOPED const hid_t home = H5Iget_file_id(dataset);
    MTN_H5_SCOPED const hid_t creation = H5Dget_create_plist(dataset), type = H5Dget_type(dataset);
    void *descriptor = NULL;
    file->native = H5Tequal(type, H5T_NATIVE_DOUBLE) > 0 &&
                   H5Pget_layout(creation) == H5D_CONTIGUOUS &&
                   H5Pget_external_count(creation) == 0 &&
                   (double)H5Dget_storage_size(dataset) ==
                       sizeof(double) * (double)file->rows * (double)file->columns &&
                   H5Fget_vfd_handle(home, H5P_DEFAULT, &descriptor) >= 0;
    if (file->native) {
        file->descriptor = *(int *)descriptor;
        file->offset = (int64_t)H5Dget_offset(dataset);
    }
}

static void open_dataset(mtn_dense_file *file, const char *name) {
    char *full_name = mtn_format(file->ctx, "%s:%s", file->path, name);
    if (!full_name)
        return;
    mtn_free(file->ctx, file->name);
    file->name = full_name;
    const mtn_h5_shape shape = mtn_h5_describe(file->h5, name).shape;
    mtn_dense_file_shape(file, shape);
    stored_matrix *stored = file->format = mtn_alloc_resource(file->ctx, sizeof *stored, release);
    if (!stored)
        return;
    MTN_H5_QUIET;
    const hid_t first = mtn_h5_open_dataset(file->h5, name), access = H5Pcreate(H5P_DATASET_ACCESS);
    stored->meaning = mtn_h5_meaning_of(file->h5, name, first);
    if (stored->meaning.reversed && shape.axes == 2)
        mtn_dense_file_by_columns(file);
    H5Pset_chunk_cache(access, CACHE_SLOTS, cache_size(file, first), 0);
    H5Dclose(first); /* a dataset keeps the cache that it was first opened with */
    stored->dataset = H5Dopen2(file->h5->id, name, access);
    H5Pclose(access);
    if (!stored->meaning.changes && !stored->meaning.marks)
        find_native_values(file, stored->dataset);
    file->read_box = read_box;
}

void mtn_dense_h5_open(mtn_dense_file *file, const char *dataset) {
    file->h5 = mtn_h5_open(file->ctx, file->path);
    MTN_SCRATCH char *names = dataset ? NULL : mtn_h5_datasets(file->h5);
    char *end = names ? strchr(names, '\n') : NULL;
    if (end && !end[1])
        *end = '\0';
    else if (names)
        mtn_fail(file->ctx, MTN_BAD_INPUT, "name the dataset, as %s:/DATASET; the file has %s",
                 file->path, mtn_h5_contents(file->h5).text);
    if (mtn_ok(file->ctx))
        open_dataset(file, dataset ? dataset : names);
}
