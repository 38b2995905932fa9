/* Lays an HDF5 file out on rank 0, and lets every rank fill it. */
#include "write.h"

#include "write_private.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct mtn_h5 {
    mtn_context *ctx;
    mtn_staged *staged;
    hid_t id; /* negative except on rank 0 */
};

static bool lays_out(const mtn_h5 *file) {
    return file && file->id >= 0 && mtn_ok(file->ctx);
}

hid_t mtn_h5_written(const mtn_h5 *file, hid_t result) {
    if (result < 0)
        mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: %s", file->staged->path,
                 mtn_h5_cause().text);
    return result;
}

hid_t mtn_h5_id(const mtn_h5 *file) {
    return lays_out(file) ? file->id : H5I_INVALID_HID;
}

/* HDF5 1.10 crashes when MPI ends if it ever failed to close a file, as on a full disk. So what it
 * has yet to write of a file that is given up goes to memory. */
static void divert_to_memory(const mtn_h5 *file) {
    void *descriptor = NULL;
    const int memory = memfd_create("abandoned", MFD_CLOEXEC);
    if (memory < 0)
        return;
    if (H5Fget_vfd_handle(file->id, H5P_DEFAULT, &descriptor) >= 0)
        dup2(memory, *(int *)descriptor);
    close(memory);
}

/* Finds a full disk before HDF5 does, on file systems that can say. */
static void reserve_metadata(const mtn_h5 *file) {
    haddr_t end = 0;
    H5Fget_eoa(file->id, &end);
    if (fallocate(file->staged->descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)end) != 0 &&
        (errno == ENOSPC || errno == EDQUOT))
        mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: %s", file->staged->path, strerror(errno));
}

static void close_file(void *resource) {
    mtn_h5 *file = resource;
    /* HDF5 leaks what it failed to write, and would complain of that at exit. */
    if (!mtn_ok(file->ctx))
        mtn_h5_silence();
    if (file->id < 0)
        return;
    MTN_H5_QUIET;
    if (lays_out(file))
        reserve_metadata(file);
    if (lays_out(file)) /* unlike closing, this may fail */
        mtn_h5_written(file, H5Fflush(file->id, H5F_SCOPE_LOCAL));
    if (!mtn_ok(file->ctx))
        divert_to_memory(file);
    mtn_h5_written(file, H5Fclose(file->id));
    file->id = H5I_INVALID_HID;
}

static void open_file(mtn_h5 *file) {
    mtn_staged_write(file->staged, 0, "", 1); /* on a full disk HDF5 would not end cleanly */
    if (!mtn_ok(file->ctx))
        return;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t access = mtn_h5_access();
    /* From this version of the format on, all metadata has checksums. */
    mtn_h5_written(file, H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    file->id =
        mtn_h5_written(file, H5Fcreate(file->staged->aside, H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

mtn_h5 *mtn_h5_create(mtn_context *ctx, const char *path) {
    mtn_check_suffix(ctx, path, "this file", MTN_HDF5_SUFFIXES);
    mtn_staged *staged = mtn_stage(ctx, path);
    mtn_h5 *file = staged ? mtn_alloc_resource(ctx, sizeof *file, close_file) : NULL;
    if (!file)
        return NULL;
    *file = (mtn_h5){ctx, staged, H5I_INVALID_HID};
    if (ctx->rank == 0)
        open_file(file);
    mtn_h5_attribute(file, "/", "format_version", MTN_INT32, 0, &(int32_t){MTN_FORMAT_VERSION});
    mtn_h5_text(file, "/", "muntin_version", MTN_VERSION);
    mtn_h5_text(file, "/", "command_line", mtn_command_line(ctx));
    return file;
}

bool mtn_h5_commit(mtn_h5 *file, uint64_t digest) {
    if (!file)
        return false;
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, digest);
    mtn_h5_text(file, "/", "digest", digits);
    mtn_staged *staged = file->staged;
    mtn_agree(file->ctx); /* so that rank 0 knows of any failed write when it closes the file */
    mtn_free(file->ctx, file);
    return mtn_staged_commit(staged);
}

static hid_t open_group(const mtn_h5 *file, const char *name) {
    const hid_t group = H5Gopen2(file->id, name, H5P_DEFAULT);
    if (group >= 0)
        return group;
    MTN_H5_SCOPED const hid_t link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, true);
    return mtn_h5_written(file, H5Gcreate2(file->id, name, link, H5P_DEFAULT, H5P_DEFAULT));
}

static void attach(mtn_h5 *file, const char *group_name, const char *name, hid_t type, int count,
                   const void *values) {
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t group = open_group(file, group_name);
    MTN_H5_SCOPED const hid_t space = H5Screate_simple(count > 0, &(hsize_t){(hsize_t)count}, NULL);
    const hid_t attribute =
        mtn_h5_written(file, H5Acreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    mtn_h5_written(file, H5Awrite(attribute, type, values));
    mtn_h5_written(file, H5Aclose(attribute));
}

void mtn_h5_attribute(mtn_h5 *file, const char *group, const char *name, mtn_type type, int count,
                      const void *values) {
    if (lays_out(file))
        attach(file, group, name, mtn_h5_type(type), count, values);
}

/* Of fixed length and marked as ASCII, which is all that older versions of VTK read. */
void mtn_h5_text(mtn_h5 *file, const char *group, const char *name, const char *text) {
    if (!lays_out(file))
        return;
    MTN_H5_SCOPED const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, *text ? strlen(text) : 1);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    attach(file, group, name, type, 0, text);
}

static hid_t space_of(mtn_h5_shape shape) {
    hsize_t size[MTN_H5_MOST_AXES];
    for (int axis = 0; axis < shape.axes; axis++)
        size[axis] = (hsize_t)shape.size[axis];
    return H5Screate_simple(shape.axes, size, NULL);
}

/* A limit on the size of files binds those in memory too, so HDF5 must not get beyond it. */
static bool has_room(const mtn_h5 *file, hid_t type, mtn_h5_shape shape) {
    enum { METADATA_ALLOWANCE = 1 << 14 };
    haddr_t end = 0;
    H5Fget_eoa(file->id, &end);
    double bytes = (double)H5Tget_size(type);
    for (int axis = 0; axis < shape.axes; axis++)
        bytes *= (double)shape.size[axis];
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
        (double)end + bytes + METADATA_ALLOWANCE > (double)limit.rlim_cur)
        mtn_fail(file->ctx, MTN_FAILED,
                 "cannot write %s: it is too large for the limit on files "
                 "(see ulimit -f)",
                 file->staged->path);
    return mtn_ok(file->ctx);
}

static int64_t lay_out_dataset(mtn_h5 *file, const char *group_name, const char *name, hid_t type,
                               mtn_h5_shape shape) {
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t group = open_group(file, group_name), space = space_of(shape);
    MTN_H5_SCOPED const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    /* Only such a dataset has an offset at once, and is never written by HDF5 itself. */
    mtn_h5_written(file, H5Pset_layout(creation, H5D_CONTIGUOUS));
    mtn_h5_written(file, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    mtn_h5_written(file, H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    const hid_t dataset = mtn_h5_written(
        file, H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    const haddr_t offset = H5Dget_offset(dataset);
    if (offset == HADDR_UNDEF && H5Sget_simple_extent_npoints(space) != 0)
        mtn_fail(file->ctx, MTN_FAILED, "cannot write %s: HDF5 gave \"%s\" no place in it",
                 file->staged->path, name);
    mtn_h5_written(file, H5Dclose(dataset));
    return offset == HADDR_UNDEF ? 0 : (int64_t)offset; /* an empty dataset has no place */
}

int64_t mtn_h5_dataset_of(mtn_h5 *file, const char *group, const char *name, hid_t type,
                          mtn_h5_shape shape) {
    int64_t offset = lays_out(file) && has_room(file, type, shape)
                         ? lay_out_dataset(file, group, name, type, shape)
                         : 0;
    if (file)
        mtn_broadcast_small(file->ctx, &offset, sizeof offset, 0);
    return offset;
}

int64_t mtn_h5_dataset(mtn_h5 *file, const char *group, const char *name, mtn_type type,
                       mtn_h5_shape shape) {
    return mtn_h5_dataset_of(file, group, name,
                             lays_out(file) ? mtn_h5_type(type) : H5I_INVALID_HID, shape);
}

/* Maps one box of a view: the part past the original's end along the axes in `wrapped`. */
static void map_box(const mtn_h5 *file, hid_t creation, hid_t view, hid_t original,
                    const char *pattern, unsigned wrapped) {
    hsize_t wanted[MTN_H5_MOST_AXES], held[MTN_H5_MOST_AXES], size[MTN_H5_MOST_AXES];
    hsize_t start[MTN_H5_MOST_AXES] = {0};
    const int axes = H5Sget_simple_extent_dims(view, wanted, NULL);
    H5Sget_simple_extent_dims(original, held, NULL);
    for (int axis = 0; axis < axes; axis++) {
        start[axis] = wrapped >> axis & 1 ? held[axis] : 0;
        if (start[axis] >= wanted[axis])
            return;
        size[axis] = (hsize_t)mtn_min((int64_t)(wanted[axis] - start[axis]), (int64_t)held[axis]);
    }
    H5Sselect_hyperslab(view, H5S_SELECT_SET, start, NULL, size, NULL);
    H5Sselect_hyperslab(original, H5S_SELECT_SET, (hsize_t[MTN_H5_MOST_AXES]){0}, NULL, size, NULL);
    mtn_h5_written(file, H5Pset_virtual(creation, view, ".", pattern, original));
}

/* Maps the values at `index`, or all, to the view or to each of its rows. */
static void map_copies(const mtn_h5 *file, hid_t creation, hid_t view, hid_t original,
                       const char *pattern, int index) {
    hsize_t start[MTN_H5_MOST_AXES] = {0}, size[MTN_H5_MOST_AXES];
    const int last = H5Sget_simple_extent_dims(original, size, NULL) - 1;
    if (index >= 0) {
        start[last] = (hsize_t)index;
        size[last] = 1;
    }
    H5Sselect_hyperslab(original, H5S_SELECT_SET, start, NULL, size, NULL);
    const hssize_t copies = H5Sget_simple_extent_npoints(view) / H5Sget_select_npoints(original);
    H5Sget_simple_extent_dims(view, size, NULL);
    size[0] /= (hsize_t)copies;
    for (hsize_t row[MTN_H5_MOST_AXES] = {0}; row[0] < (hsize_t)copies; row[0]++) {
        H5Sselect_hyperslab(view, H5S_SELECT_SET, row, NULL, size, NULL);
        mtn_h5_written(file, H5Pset_virtual(creation, view, ".", pattern, original));
    }
}

void mtn_h5_view(mtn_h5 *file, const char *group_name, const char *name, mtn_h5_shape shape,
                 const char *original, const int *index) {
    MTN_SCRATCH char *pattern =
        lays_out(file) ? mtn_alloc(file->ctx, 2 * (int64_t)strlen(original) + 1, 1) : NULL;
    if (!pattern)
        return;
    /* HDF5 takes the name as a format, in which % is doubled. */
    for (size_t from = 0, to = 0; original[from]; from++)
        if ((pattern[to++] = original[from]) == '%')
            pattern[to++] = '%';
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t shown =
        mtn_h5_written(file, H5Dopen2(file->id, original, H5P_DEFAULT));
    MTN_H5_SCOPED const hid_t type = H5Dget_type(shown), whole = H5Dget_space(shown);
    MTN_H5_SCOPED const hid_t group = open_group(file, group_name), space = space_of(shape);
    MTN_H5_SCOPED const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (index && lays_out(file))
        map_copies(file, creation, space, whole, pattern, *index);
    for (unsigned wrapped = 0; !index && wrapped < 1U << shape.axes; wrapped++)
        map_box(file, creation, space, whole, pattern, wrapped);
    H5Dclose(mtn_h5_written(
        file, H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT)));
}

void mtn_h5_link(mtn_h5 *file, const char *group_name, const char *name, const char *original) {
    if (!lays_out(file))
        return;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t group = open_group(file, group_name);
    mtn_h5_written(file, H5Lcreate_hard(file->id, original, group, name, H5P_DEFAULT, H5P_DEFAULT));
}

void mtn_h5_group(mtn_h5 *file, const char *group) {
    if (!lays_out(file))
        return;
    MTN_H5_QUIET;
    H5Gclose(open_group(file, group));
}

bool mtn_h5_has_dataset(const mtn_h5 *file, const char *group_name, const char *name) {
    if (!lays_out(file))
        return false;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t group = open_group(file, group_name);
    return H5Lexists(group, name, H5P_DEFAULT) > 0;
}

bool mtn_h5_has_written(const mtn_h5 *file, const char *group, const char *attribute) {
    if (!lays_out(file))
        return false;
    MTN_H5_QUIET;
    return H5Aexists_by_name(file->id, group, attribute, H5P_DEFAULT) > 0;
}

mtn_staged *mtn_h5_staged(const mtn_h5 *file) {
    return file ? file->staged : NULL;
}

void mtn_h5_rows(mtn_h5 *file, const char *group, const char *name, mtn_type type, int columns,
                 int64_t rows, const void *values) {
    if (!file)
        return;
    const mtn_h5_shape shape = {columns > 1 ? 2 : 1, {mtn_all_sum(file->ctx, rows), columns}};
    const int64_t offset = mtn_h5_dataset(file, group, name, type, shape);
    const int64_t row_size = columns * (int64_t)mtn_type_size(type);
    mtn_staged_put(file->staged, offset, values, rows * row_size);
}
