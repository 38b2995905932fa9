/* Tells a checkpoint from any other file, so that no other writer replaces one. */
#include "files/overwrite_guard.h"

#include "hdf5/base.h"
#include <sys/stat.h>

int64_t mtn_checkpoint_step(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return -1;
    MTN_H5_QUIET;
    const hid_t access = mtn_h5_access(), file = H5Fopen(path, H5F_ACC_RDONLY, access);
    const hid_t attribute = H5Aopen(file, "step", H5P_DEFAULT), space = H5Aget_space(attribute);
    int64_t step = -1;
    const bool found = H5Aexists(file, "header_checksum") > 0 &&
                       H5Sget_simple_extent_npoints(space) == 1 &&
                       H5Aread(attribute, H5T_NATIVE_INT64, &step) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    H5Fclose(file);
    H5Pclose(access);
    return found ? step : -1;
}
