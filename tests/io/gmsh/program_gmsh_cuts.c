/* Reads a file cut off at every length in turn, and prints each outcome on a line. */
#include <muntin.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t size = mtn_option_int(ctx, "size", 0, "the longest length to try");
    const char *path = mtn_argument(ctx, "MESH", "a Gmsh file, which is destroyed");
    for (int64_t length = size; length >= 0 && mtn_options_close(ctx); length--) {
        if (truncate(path, length) != 0)
            mtn_fail(ctx, MTN_FAILED, "cannot truncate %s", path);
        mtn_mesh *mesh = mtn_mesh_read(ctx, path);
        printf("%s\n", mesh ? "read" : mtn_error_message(ctx));
        mtn_mesh_destroy(mesh);
        mtn_error_clear(ctx);
    }
    return mtn_finish(ctx);
}
