/* Reading an HDF5 file. Every rank reads for itself, so no HDF5 call waits for another rank.
 *
 * Whatever is wrong with the file is an MTN_BAD_INPUT error that names it. A dataset's values are
 * converted to the type that is asked for; they may be rounded to a float or a double, but one that
 * is out of range, or a fraction where an integer is wanted, is refused. All calls accept a NULL
 * source. Shapes and values are the ones that the attributes of MATLAB and netCDF give a dataset.
 * Files that it leads to are protected as inputs. */
#ifndef MTN_HDF5_READ_H
#define MTN_HDF5_READ_H

#include "options/parse.h"
#include "write.h"

typedef struct mtn_h5_source mtn_h5_source;

bool mtn_is_h5(const char *path);

/* Cuts FILE:DATASET in two, and returns the dataset or NULL. A file's name may have colons too. */
const char *mtn_h5_split_name(char *name);

/* NULL on an error, such as a file that Muntin wrote in a later format. Collective. */
mtn_h5_source *mtn_h5_open(mtn_context *ctx, const char *path);

/* The same on this rank alone; the other ranks learn of an error at their next wait. */
mtn_h5_source *mtn_h5_open_here(mtn_context *ctx, const char *path);
void mtn_h5_close(mtn_h5_source *source);

/* Whether there is a group or dataset with this attribute, or at all if `attribute` is NULL. */
bool mtn_h5_has(mtn_h5_source *source, const char *object, const char *attribute);

/* The number of values in an attribute, or 0 if there is none of that name. */
int64_t mtn_h5_attribute_size(mtn_h5_source *source, const char *group, const char *name);

/* Reads an attribute of exactly `count` numbers; 0 stands for one. Returns mtn_ok. */
bool mtn_h5_read_attribute(mtn_h5_source *source, const char *group, const char *name,
                           mtn_type type, int count, void *values);

/* An attribute's text, from mtn_alloc; NULL on an error. */
char *mtn_h5_read_text(mtn_h5_source *source, const char *group, const char *name);

/* The full names of the file's datasets, but for Muntin's own in /XDMF, each followed by a newline.
 * From mtn_alloc. */
char *mtn_h5_datasets(mtn_h5_source *source);

/* The first few of them, for a message. */
mtn_phrase mtn_h5_contents(mtn_h5_source *source);

typedef struct {
    mtn_h5_shape shape;
    int64_t count; /* of values */
    mtn_type type; /* the stored one, or else one that is wide enough for its kind */
} mtn_h5_description;

/* All zeros on an error. */
mtn_h5_description mtn_h5_describe(mtn_h5_source *source, const char *dataset);

/* As NumPy prints them: "(3, 4)" for a shape, and "[2, 0]" for a row-major position in it. */
mtn_phrase mtn_h5_shape_text(mtn_h5_shape shape);
mtn_phrase mtn_h5_index_text(mtn_h5_shape shape, int64_t position);

/* Reads `count` values from row-major position `first`. Returns mtn_ok. */
bool mtn_h5_read_flat(mtn_h5_source *source, const char *dataset, mtn_type type, int64_t first,
                      int64_t count, void *values);

/* Fills a field, and then its ghosts, from a dataset of any shape that has exactly its values in id
 * order. Collective. */
void mtn_h5_read_field(mtn_h5_source *source, const char *dataset, mtn_field *field);

#endif
