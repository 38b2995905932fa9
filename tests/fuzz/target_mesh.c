/* Fuzzes the Gmsh reader, and the making of a mesh from what it accepts. */
#include "fuzz.h"

static void read_mesh(mtn_context *ctx, const char *path) {
    mtn_mesh_read(ctx, path);
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_mesh);
}
