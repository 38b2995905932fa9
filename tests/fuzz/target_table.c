/* Fuzzes the reader of tables, with and without a list of columns. */
#include "fuzz.h"

static void read_rows(mtn_context *ctx, const char *path, const char *columns) {
    mtn_particle_file_read(mtn_particle_file_open(ctx, path, columns), NULL, NULL, NULL, NULL);
}

static void read_by_header(mtn_context *ctx, const char *path) {
    read_rows(ctx, path, NULL);
}

static void read_by_list(mtn_context *ctx, const char *path) {
    read_rows(ctx, path, "id,mass,x,y");
}

void fuzz_file(const char *path) {
    fuzz_read(path, read_by_header);
    fuzz_read(path, read_by_list);
}
