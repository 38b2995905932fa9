/* HDF5's types, file access and errors. */
#include "base.h"

#include "files/overwrite_guard.h"
#include "floating_point.h"
#include <sys/stat.h>

#include <stdio.h>
#include <string.h>

hid_t mtn_h5_type(mtn_type type) {
    const hid_t types[] = {[MTN_DOUBLE] = H5T_NATIVE_DOUBLE,
                           [MTN_FLOAT] = H5T_NATIVE_FLOAT,
                           [MTN_INT32] = H5T_NATIVE_INT32,
                           [MTN_INT64] = H5T_NATIVE_INT64,
                           [MTN_BYTE] = H5T_NATIVE_UINT8};
    return types[type];
}

hid_t mtn_h5_access(void) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access); /* whatever HDF5_DRIVER says, an address is an offset in one file */
    H5Pset_file_locking(access, false, true);
    return access;
}

/* A failed system call is described at length, with the system's own words in quotes. */
static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *user) {
    static const char lead[] = "error message = '";
    mtn_phrase *cause = user;
    if (depth > 0 || !error->desc)
        return 0;
    const char *quoted = strstr(error->desc, lead);
    const char *words = quoted ? quoted + strlen(lead) : error->desc;
    snprintf(cause->text, sizeof cause->text, "%.*s", (int)strcspn(words, quoted ? "'" : ""),
             words);
    return 0;
}

mtn_phrase mtn_h5_cause(void) {
    mtn_phrase cause = {"HDF5 gives no cause"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    return cause;
}

mtn_h5_printer mtn_h5_silence(void) {
    MTN_NO_EXCEPTIONS; /* the first call starts HDF5, which probes the types of reals */
    mtn_h5_printer printer = {0};
    H5Eget_auto2(H5E_DEFAULT, &printer.printer, &printer.stream);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return printer;
}

void mtn_h5_restore(const mtn_h5_printer *printer) {
    H5Eset_auto2(H5E_DEFAULT, printer->printer, printer->stream);
}

int64_t mtn_checkpoint_step(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return -1;
    MTN_H5_QUIET;
    MTN_H5_SCOPED const hid_t access = mtn_h5_access(),
                              file = H5Fopen(path, H5F_ACC_RDONLY, access);
    MTN_H5_SCOPED const hid_t attribute = H5Aopen(file, "step", H5P_DEFAULT),
                              space = H5Aget_space(attribute);
    int64_t step = -1;
    const bool found = H5Aexists(file, "header_checksum") > 0 &&
                       H5Sget_simple_extent_npoints(space) == 1 &&
                       H5Aread(attribute, H5T_NATIVE_INT64, &step) >= 0;
    return found ? step : -1;
}

static bool is_checkpoint(const char *path) {
    return mtn_checkpoint_step(path) >= 0;
}

/* It is in this file so that a static link has it whenever the program can write HDF5. */
__attribute__((constructor)) static void teach_the_overwrite_guard(void) {
    mtn_may_be_checkpoint = is_checkpoint;
}
