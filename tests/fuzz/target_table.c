/* Fuzzes the reader of particles' tables: by the header, by a list of columns, and other columns.
 */
#include "fuzz.h"

static void read_by_list(mtn_context *ctx, const char *path) {
    mtn_particle_file_read(mtn_particle_file_open(ctx, path, "id,mass,x,y"), NULL, NULL, NULL,
                           NULL);
}

static void read_other_columns(mtn_context *ctx, const char *path) {
    mtn_particle_file *file = mtn_particle_file_open(ctx, path, NULL);
    if (!file || mtn_particle_file_info(file)->is_snapshot)
        return;
    mtn_layout *layout = mtn_particles_layout(mtn_particles_create(
        ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = mtn_particle_file_count(file))));
    mtn_particle_file_columns(file, "x,-", mtn_field_create(layout, "real", MTN_FLOAT, 2));
    mtn_particle_file_columns(file, "kind", mtn_field_create(layout, "whole", MTN_INT32, 1));
}

void fuzz_file(const char *path) {
    fuzz_read(path, fuzz_read_particles);
    fuzz_read(path, read_by_list);
    fuzz_read(path, read_other_columns);
}
