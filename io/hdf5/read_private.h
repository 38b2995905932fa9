/* The inside of an HDF5 file that is open for reading. */
#ifndef MTN_HDF5_READ_PRIVATE_H
#define MTN_HDF5_READ_PRIVATE_H

#include "base.h"
#include "read.h"

struct mtn_h5_source {
    mtn_context *ctx;
    char *path;
    hid_t id;
    bool on_all_ranks;
    char *checked; /* the last dataset whose sources were found sound */
};

static inline bool mtn_h5_readable(const mtn_h5_source *source) {
    return source && mtn_ok(source->ctx);
}

/* Closes the file of a source, as its block is freed. */
void mtn_h5_release(void *resource);

/* Negative after refusing a name that is no dataset. Close it with H5Dclose. */
hid_t mtn_h5_open_dataset(mtn_h5_source *source, const char *dataset);

/* Why HDF5 should not even try a file, or NULL. On a pipe it would wait for ever. */
const char *mtn_h5_obstacle(const char *path);

/* Opens a group or dataset, and protects the files on the way to it. Negative if there is none; a
 * link that leads nowhere is refused. Close it with H5Oclose. */
hid_t mtn_h5_follow(mtn_h5_source *source, hid_t file, const char *name);

/* Protects a dataset's virtual sources and raw files, and refuses it if one lacks. */
void mtn_h5_check_sources(mtn_h5_source *source, const char *name, hid_t id);

/* Refuses a MATLAB variable that is not a full array of numbers. */
void mtn_h5_check_class(mtn_h5_source *source, const char *name);

enum { MTN_H5_MOST_MARKS = 17 };

typedef struct {
    bool reversed; /* the axes are stored last to first */
    bool changes;  /* a value is not the number that is stored */
    double scale, offset;
    double wrap; /* added to a stored integer whose sign is not the one meant */
    int marks;
    double missing[MTN_H5_MOST_MARKS];
} mtn_h5_meaning;

mtn_h5_meaning mtn_h5_meaning_of(mtn_h5_source *source, const char *dataset, hid_t id);

/* Turns stored numbers into values, up to the first that is missing. Returns its position, or -1.
 */
int64_t mtn_h5_decode(const mtn_h5_meaning *meaning, int64_t count, double *values);

/* Follows the name and index of such a value in a message. */
#define MTN_H5_IS_MISSING                                                                          \
    " is marked as missing, as by _FillValue or missing_value; give it a value"

#endif
