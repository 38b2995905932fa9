/* Reads a file of particles, and writes them as its result. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *columns = mtn_option_text(ctx, "columns", NULL, "of a table");
    const char *path = mtn_argument(ctx, "FILE", "a table or a snapshot");
    mtn_particle_file *file = mtn_particle_file_open(ctx, path, columns);
    const mtn_particles_desc desc = MTN_PARTICLES(.count = mtn_particle_file_count(file));
    mtn_particles *particles = mtn_particles_create(ctx, &desc);
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *fields[] = {mtn_particles_positions(particles),
                           mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3),
                           mtn_field_create(layout, "Masses", MTN_DOUBLE, 1),
                           mtn_field_create(layout, "ParticleIDs", MTN_INT64, 1)};
    mtn_particle_file_read(file, fields[0], fields[1], fields[2], fields[3]);
    mtn_particles_update(particles);
    mtn_field_write_result(4, fields);
    return mtn_finish(ctx);
}
