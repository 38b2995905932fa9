/* Writing an HDF5 file from all ranks at once.
 *
 * Rank 0 alone has HDF5 lay the file out, with each dataset in one piece, and the ranks then
 * put their values at its offset. HDF5's collective calls are not used: they spin, no error
 * can interrupt them, and a full disk deadlocks them. All calls accept a NULL file. */
#ifndef MTN_HDF5_WRITE_H
#define MTN_HDF5_WRITE_H

#include "files/atomic_write.h"

enum { MTN_FORMAT_VERSION = 2, MTN_H5_MOST_AXES = 5 };

/* Groups that say how to show a file's fields, and hold no values of theirs. */
#define MTN_XDMF_GROUP "/XDMF"
#define MTN_COMPONENTS_GROUP "/ComponentNames"

typedef struct mtn_h5 mtn_h5;

typedef struct {
    int axes;
    int64_t size[MTN_H5_MOST_AXES];
} mtn_h5_shape;

/* Starts a file, aside from `path`, that has the format version and the command line.
 * Collective. */
mtn_h5 *mtn_h5_create(mtn_context *ctx, const char *path);

/* Adds the digest, puts the file in place unless there is an error, and frees the handle. Returns
 * mtn_ok. Collective. */
bool mtn_h5_commit(mtn_h5 *file, uint64_t digest);

/* Attributes of a group, which is made if need be. A count of 0 stands for one scalar. Rank 0's
 * values count. */
void mtn_h5_attribute(mtn_h5 *file, const char *group, const char *name, mtn_type type, int count,
                      const void *values);
void mtn_h5_text(mtn_h5 *file, const char *group, const char *name, const char *text);

/* Makes a group that may stay empty. */
void mtn_h5_group(mtn_h5 *file, const char *group);

/* Whether a group has such a dataset; false except on rank 0. */
bool mtn_h5_has_dataset(const mtn_h5 *file, const char *group, const char *name);

/* Whether a group has such an attribute; false except on rank 0. */
bool mtn_h5_has_written(const mtn_h5 *file, const char *group, const char *attribute);

/* Makes room for a row-major dataset, and returns the offset of its first value. Collective. */
int64_t mtn_h5_dataset(mtn_h5 *file, const char *group, const char *name, mtn_type type,
                       mtn_h5_shape shape);

/* Adds a dataset that takes no room, and shows the one at the full name `original`. With a NULL
 * `index`, along each axis it may be shorter, or up to twice as long, in which case it starts
 * again. Otherwise it has any shape, for all the original's values, or those with that index along
 * its last axis if that is not negative. A shape with room for several copies has one in each row.
 */
void mtn_h5_view(mtn_h5 *file, const char *group_name, const char *name, mtn_h5_shape shape,
                 const char *original, const int *index);

/* Gives the dataset at the full name `original` a second name. */
void mtn_h5_link(mtn_h5 *file, const char *group, const char *name, const char *original);

/* The file's bytes, for putting values at a dataset's offset. */
mtn_staged *mtn_h5_staged(const mtn_h5 *file);

/* A dataset of all ranks' rows, in rank order; it has one axis if there is one column.
 * Collective. */
void mtn_h5_rows(mtn_h5 *file, const char *group, const char *name, mtn_type type, int columns,
                 int64_t rows, const void *values);

#endif
