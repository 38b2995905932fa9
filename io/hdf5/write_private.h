/* The inside of an HDF5 file that is being written, for those who add objects of any type. */
#ifndef MTN_HDF5_WRITE_PRIVATE_H
#define MTN_HDF5_WRITE_PRIVATE_H

#include "base.h"
#include "write.h"

/* The first is negative except on rank 0, and after an error. The
 * second passes on a result, and fails the file if it is negative. The third is mtn_h5_dataset for
 * any type, which only rank 0 needs. */
hid_t mtn_h5_id(const mtn_h5 *file);
hid_t mtn_h5_written(const mtn_h5 *file, hid_t result);
int64_t mtn_h5_dataset_of(mtn_h5 *file, const char *group, const char *name, hid_t type,
                          mtn_h5_shape shape);

#endif
