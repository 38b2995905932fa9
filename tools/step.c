/* muntin step: prints how far a checkpoint has come, by which a job script knows of progress. */
#include "commands.h"

#include "runtime.h"
#include <hdf5.h>
#include <stdio.h>

static bool read_step(const char *path, int64_t *step) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    const hid_t attribute = H5Aopen(file, "step", H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool found =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, H5T_NATIVE_INT64, step) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    H5Fclose(file);
    H5Pclose(access);
    return found;
}

int tool_step(int argc, char **argv) {
    mtn_context *ctx = mtn_start_alone(
        argc, argv,
        &(mtn_program_desc)MTN_PROGRAM(.purpose = "Prints the step that a checkpoint holds."));
    const char *path = mtn_argument(ctx, "FILE", "the checkpoint");
    int64_t step = 0;
    if (!mtn_options_close(ctx))
        return mtn_finish(ctx);
    if (!read_step(path, &step))
        mtn_fail(ctx, MTN_BAD_INPUT, "%s is missing, or is not a checkpoint", path);
    else if (mtn_option_given(ctx, "json"))
        mtn_report_int(ctx, "step", step);
    else
        printf("%lld\n", (long long)step);
    return mtn_finish(ctx);
}
