/* A write with no file name is refused, and neither skipped nor given some other name. */
#include "parallel.h"

static mtn_field *make_field(mtn_context *ctx) {
    mtn_particles *particles =
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 4));
    return mtn_field_create(mtn_particles_layout(particles), "u", MTN_DOUBLE, 1);
}

static void a_write_needs_a_file_name(void **state) {
    const char *const paths[] = {NULL, ""};
    for (int k = 0; k < 2; k++) {
        mtn_field_write(paths[k], 1, (mtn_field *[]){make_field(*state)});
        assert_refused(state, "mtn_field_write needs a file name");
        mtn_field_write_column(paths[k], make_field(*state));
        assert_refused(state, "mtn_field_write_column needs a file name");
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(a_write_needs_a_file_name)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
