/* A container that the library has never heard of is served through its table alone. */
#include "layout.h"
#include "parallel.h"

#include <math.h>
#include <stdio.h>

static mtn_phrase place_of_bead(const mtn_layout *layout, int64_t id) {
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "bead %lld of %s", (long long)id,
             (char *)layout->container);
    return place;
}

static void a_run_names_a_place_in_a_new_container(void **state) {
    static const mtn_container_type beads = {.place = place_of_bead};
    mtn_layout *layout = mtn_layout_of_blocks(*state, 5);
    layout->type = &beads;
    layout->container = "the necklace";
    mtn_field *weight = mtn_field_create(layout, "weight", MTN_DOUBLE, 1);
    double *values = mtn_field_edit(weight);
    MTN_FOR_OWNED(layout, slot)
        values[slot] = mtn_layout_id(layout, slot) == 3 ? NAN : 0;
    mtn_run *run = mtn_run_open(*state, 1);
    mtn_run_track(run, weight);
    assert_false(mtn_run_step(run));
    assert_refused(state, "not finite at bead 3 of the necklace");
}

static void assert_all_go_to_the_last_rank(mtn_context *ctx, mtn_layout *layout) {
    const int last = mtn_ranks(ctx) - 1;
    int *owners = mtn_alloc(ctx, layout->owned, sizeof *owners);
    MTN_FOR_OWNED(layout, slot)
        owners[slot] = last;
    mtn_layout_migrate(layout, owners);
    assert_ok(ctx);
    assert_int_equal(layout->owned, mtn_rank(ctx) == last ? layout->total : 0);
}

static mtn_mesh *two_segments(mtn_context *ctx) {
    const bool first = mtn_rank(ctx) == 0;
    const mtn_element_block lines = {.shape = MTN_LINE2,
                                     .count = 2,
                                     .tags = (int64_t[]){1, 2},
                                     .nodes = (int64_t[]){1, 2, 2, 3}};
    return mtn_mesh_create(ctx,
                           &(mtn_mesh_desc)MTN_MESH(.node_count = first ? 3 : 0,
                                                    .node_tags = (int64_t[]){1, 2, 3},
                                                    .coordinates = (double[9]){[3] = 1, [6] = 2},
                                                    .block_count = first, .blocks = &lines));
}

static void one_call_moves_any_container_that_can_move(void **state) {
    mtn_particles *particles =
        mtn_particles_create(*state, &(mtn_particles_desc)MTN_PARTICLES(.count = 9));
    assert_all_go_to_the_last_rank(*state, mtn_particles_layout(particles));
    mtn_mesh *mesh = two_segments(*state);
    assert_all_go_to_the_last_rank(*state, mtn_mesh_elements(mesh, 1));
    assert_ok(*state);
    mtn_layout_migrate(mtn_mesh_nodes(mesh), (int[3]){0});
    assert_refused(state, "the owners of its cells");
    mtn_layout_migrate(mtn_layout_of_blocks(*state, 1), (int[1]){0});
    assert_refused(state, "cannot move");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(a_run_names_a_place_in_a_new_container),
        PARALLEL_TEST(one_call_moves_any_container_that_can_move),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
