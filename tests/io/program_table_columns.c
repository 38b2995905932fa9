/* Reads named columns of a table into a field, and writes that and the positions as its result. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const char *columns = mtn_option_text(ctx, "columns", NULL, "of a table without a header");
    const char *positions = mtn_option_text(ctx, "positions", NULL, "their columns, if not x,y,z");
    const char *names = mtn_option_text(ctx, "names", "charge", "the field's columns");
    const int components = (int)mtn_option_int(ctx, "components", 1, "of the field");
    const int type = mtn_option_choice(ctx, "type", "double|float|int32|int64|byte", 0, "");
    mtn_particle_file *file = mtn_particle_file_open(ctx, mtn_argument(ctx, "FILE", ""), columns);
    const mtn_particles_desc desc = MTN_PARTICLES(.count = mtn_particle_file_count(file));
    mtn_particles *particles = mtn_particles_create(ctx, &desc);
    mtn_field *fields[] = {
        mtn_particles_positions(particles),
        mtn_field_create(mtn_particles_layout(particles), "own", (mtn_type)type, components)};
    mtn_particle_file_columns(file, names, fields[1]);
    if (positions) {
        mtn_particle_file_columns(file, positions, fields[0]);
        mtn_particle_file_close(file);
    } else {
        mtn_particle_file_read(file, fields[0], NULL, NULL, NULL);
    }
    mtn_particles_update(particles);
    mtn_field_write_result(2, fields);
    return mtn_finish(ctx);
}
