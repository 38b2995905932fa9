/* What reading and writing HDF5 share. */
#ifndef MTN_HDF5_BASE_H
#define MTN_HDF5_BASE_H

#include "options/parse.h"
#include <hdf5.h>

hid_t mtn_h5_type(mtn_type type);

/* File access without locks, which parallel file systems often lack. The caller closes it. */
hid_t mtn_h5_access(void);

/* The step that a checkpoint holds, or -1 for any other file and for none. */
int64_t mtn_checkpoint_step(const char *path);

/* Why the last HDF5 call failed, in the words of its innermost function. */
mtn_phrase mtn_h5_cause(void);

/* Marks local handles that are closed, unless they are negative, at the end of the enclosing block.
 * It is not for files, or for a dataset that was written, where closing can fail. */
#define MTN_H5_SCOPED __attribute__((cleanup(mtn_h5_scope_leave)))
static inline void mtn_h5_scope_leave(const hid_t *id) {
    if (*id >= 0)
        H5Idec_ref(*id);
}

/* Keeps HDF5 from printing its error stack until the end of the enclosing block. */
typedef struct {
    H5E_auto2_t printer;
    void *stream;
} mtn_h5_printer;
#define MTN_H5_QUIET                                                                               \
    const mtn_h5_printer users_printer __attribute__((cleanup(mtn_h5_restore), unused)) =          \
        mtn_h5_silence()
mtn_h5_printer mtn_h5_silence(void);
void mtn_h5_restore(const mtn_h5_printer *printer);

#endif
