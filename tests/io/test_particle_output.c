/* Particles are written in ascending id, also when their ids have gaps. */
#include "parallel.h"

#include "hdf5/read.h"
#include "particles.h"
#include <stdio.h>
#include <unistd.h>

enum { COUNT = 100, SPACING = 7, KEPT = (COUNT + SPACING - 1) / SPACING };

static void rows_follow_the_ids_that_remain(void **state) {
    mtn_context *ctx = *state;
    mtn_particles *particles =
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = COUNT));
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *charge = mtn_field_create(layout, "Charge", MTN_INT32, 1);
    int owners[COUNT];
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        const int id = (int)layout->ids[slot];
        ((int32_t *)charge->data)[slot] = -id;
        owners[slot] = id % SPACING ? -1 : (COUNT - id) % ctx->ranks;
    }
    mtn_layout_send(particles->layout, owners);
    layout->total = KEPT;

    char path[64];
    snprintf(path, sizeof path, "particles_%lld.vtkhdf", (long long)mtn_all_max(ctx, getpid()));
    mtn_field_write(path, 1, &charge);
    mtn_h5_source *source = mtn_h5_open(ctx, path);
    if (ctx->rank == 0)
        unlink(path);
    int64_t ids[KEPT] = {0}, charges[KEPT] = {0};
    assert_int_equal(mtn_h5_describe(source, "/VTKHDF/Points").count, 3 * KEPT);
    mtn_h5_read_flat(source, "/PartType1/ParticleIDs", MTN_INT64, 0, KEPT, ids);
    mtn_h5_read_flat(source, "/PartType1/Charge", MTN_INT64, 0, KEPT, charges);
    assert_ok(ctx);
    for (int64_t k = 0; k < KEPT; k++) {
        assert_int_equal(ids[k], SPACING * k);
        assert_int_equal(charges[k], -SPACING * k);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(rows_follow_the_ids_that_remain)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
