/* Fuzzes what a restart reads back. The input's parts are the log, the .xdmf index, a snapshot's
 * own description for the index, the name of one more file, and a checkpoint's list of inputs. */
#include "fuzz.h"

#include "hdf5/base.h"
#include "hdf5/write.h"
#include "run/run.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the first run left, which is made once. Step 1 is all that its checkpoint knows of. */
static struct {
    const char *path;
    char bytes[1 << 16];
    size_t size;
} left[] = {{.path = "state.h5"}, {.path = "u_000001.h5"}};
enum { LEFT = sizeof left / sizeof *left };

static void describe(const char *path, const char *grid) {
    MTN_H5_SCOPED const hid_t access = mtn_h5_access(), space = H5Screate(H5S_SCALAR),
                              text = H5Tcopy(H5T_C_S1);
    MTN_H5_SCOPED const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    MTN_H5_SCOPED const hid_t group =
        H5Gcreate2(file, MTN_XDMF_GROUP, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Tset_size(text, strlen(grid) + 1);
    MTN_H5_SCOPED const hid_t when = H5Acreate2(group, "time", H5T_NATIVE_DOUBLE, space, 0, 0),
                              what = H5Acreate2(group, "grid", text, space, 0, 0);
    H5Awrite(when, H5T_NATIVE_DOUBLE, &(double){0});
    H5Awrite(what, text, grid);
}

static void take_steps(mtn_context *ctx, const char *options) {
    fuzz_give_options(ctx, options);
    mtn_run *run = mtn_run_open(ctx, mtn_option_steps(ctx, 4));
    mtn_log *log = mtn_run_log(run, "log.csv", "mass");
    mtn_series *series = mtn_run_series(run, "u", ".h5");
    while (mtn_run_step(run)) {
        mtn_log_row(log, 1, &(double){0.5});
        if (mtn_run_current_step(run) == 1)
            describe(mtn_series_path(series), "");
    }
}

static void keep_first_run(void) {
    fuzz_read("--steps=2\n--checkpoint=state.h5", take_steps);
    for (int k = 0; k < LEFT; k++) {
        FILE *file = fopen(left[k].path, "rb");
        left[k].size = file ? fread(left[k].bytes, 1, sizeof left[k].bytes, file) : 0;
        if (!file || fclose(file) != 0)
            abort();
    }
}

static void write_next_part(const char *path) {
    const char *text = fuzz_next_part();
    fuzz_write(path, text, strlen(text));
}

static void compare_inputs(mtn_context *ctx, const char *stored) {
    static const char mine[] = "0123456789abcdef a.h5\nfedcba9876543210 b c.msh\n";
    mtn_inputs_match(stored, "a.h5:/u\n", mine, "a.h5:/u\n");
    mtn_inputs_refuse_changes(ctx, "state.h5", stored, mine);
}

void fuzz_file(const char *path) {
    (void)path;
    if (!left->size)
        keep_first_run();
    write_next_part("log.csv");
    write_next_part("u.xdmf");
    describe("u_000000.h5", fuzz_next_part());
    const char *name = fuzz_next_part();
    if (*name == 'u' && !strchr(name, '/') && strlen(name) <= NAME_MAX)
        fuzz_write(name, "", 0);
    for (int k = 0; k < LEFT; k++)
        fuzz_write(left[k].path, left[k].bytes, left[k].size);
    fuzz_read("--restart=state.h5", take_steps);
    fuzz_read(fuzz_next_part(), compare_inputs);
}
