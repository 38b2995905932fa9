/* The inside of an HDF5 file that is open for reading. */
#ifndef MTN_H5_SOURCE_H
#define MTN_H5_SOURCE_H

#include "h5_base.h"
#include "h5_read.h"

struct mtn_h5_source {
    mtn_context *ctx;
    char *path;
    hid_t id;
};

static inline bool mtn_h5_readable(const mtn_h5_source *source) {
    return source && mtn_ok(source->ctx);
}

/* Negative after refusing a name that is no dataset. Close it with H5Dclose. */
hid_t mtn_h5_open_dataset(mtn_h5_source *source, const char *dataset);

#endif
