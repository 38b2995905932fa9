/* Reads matrices and particles as the apps do, for the targets that share these readers. */
#include "fuzz.h"

/* A short file may rightly describe a huge matrix, or many particles. */
enum { MOST = 10000 };

void fuzz_read_matrix(mtn_context *ctx, const char *path) {
    mtn_dense_file *file = mtn_dense_file_open(ctx, path, false);
    const int64_t rows = mtn_dense_file_rows(file), columns = mtn_dense_file_columns(file);
    if (file && (double)rows * (double)columns < MOST)
        mtn_dense_file_read(
            file,
            mtn_dense_create(ctx, &(mtn_dense_desc)MTN_DENSE(.rows = rows, .columns = columns)));
}

/* A snapshot is also written back, which reads the rest of its header and datasets. */
void fuzz_read_particles(mtn_context *ctx, const char *path) {
    mtn_particle_file *file = mtn_particle_file_open(ctx, path, NULL);
    const int64_t count = mtn_particle_file_count(file);
    if (!file || count >= MOST)
        return;
    const bool is_snapshot = mtn_particle_file_info(file)->is_snapshot;
    mtn_particles *particles =
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = count));
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *fields[] = {mtn_particles_positions(particles),
                           mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3),
                           mtn_field_create(layout, "Masses", MTN_DOUBLE, 1),
                           mtn_field_create(layout, "ParticleIDs", MTN_INT64, 1)};
    mtn_particle_file_read_types(file, mtn_field_create(layout, "types", MTN_BYTE, 1));
    mtn_particle_file_carry(file, particles);
    mtn_particle_file_read(file, fields[0], fields[1], fields[2], fields[3]);
    if (is_snapshot)
        mtn_field_write_result(4, fields);
}
