/* Creating and moving meshes, their boundaries and their bodies, against a serial model. */
#include "shared_model.h"
#include "union_find.h"

#include "hilbert.h"
#include "mesh.h"
#include "shapes.h"
#include <string.h>

static void any_input_gives_the_model(void **state) {
    static const struct {
        int size, kept;
        bool mixed, repeats;
        int64_t gap;
    } cases[] = {{1, 100, false, false, 1},
                 {8, 100, false, false, 1},
                 {8, 90, false, true, 1},
                 {5, 70, true, true, INT64_C(1) << 50},
                 {4, 50, true, false, 2}};
    for (uint64_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const model serial =
            model_create(*state, i, cases[i].size, cases[i].kept, cases[i].mixed, cases[i].gap);
        mtn_mesh *mesh = model_mesh(*state, &serial, 10 + i, cases[i].repeats);
        assert_mesh_is_model(*state, mesh, &serial);
        const int64_t share = serial.counts[3] / mtn_ranks(*state);
        assert_in_range(mtn_layout_owned(mtn_mesh_elements(mesh, 3)), share - share / 1000,
                        share + 1 + share / 1000);
        assert_string_equal(mtn_mesh_group(mesh, 7).name, "group 7");
        assert_int_equal(mtn_mesh_group(mesh, 7).tag, 107);
        mtn_mesh_destroy(mesh);
    }
}

static void assert_in_curve_order(mtn_mesh *mesh) {
    const double *points = mtn_field_data(mesh->coordinates);
    const mtn_bounds bounds = mtn_bounds_of(mesh->ctx, mesh->nodes->owned, points);
    for (int64_t n = 1; n < mesh->nodes->owned; n++)
        assert_true(mtn_curve_key(&bounds, points + 3 * n - 3) <
                    mtn_curve_key(&bounds, points + 3 * n));
    uint64_t previous = 0;
    for (int64_t cell = 0; cell < mesh->elements[3].layout->owned; cell++) {
        int64_t nodes[8], first = INT64_MAX;
        for (int k = mtn_shape_nodes(mtn_mesh_element(mesh, 3, cell, nodes)); k-- > 0;)
            first = mtn_min(first, (int64_t)mtn_curve_key(&bounds, points + 3 * nodes[k]));
        assert_true(previous <= (uint64_t)first);
        previous = (uint64_t)first;
    }
}

static void shares_are_compact_balanced_and_in_curve_order(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 1, 15, 100, false, 1);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 2, false);
    const int64_t share = serial.node_count / ctx->ranks;
    assert_in_range(mesh->nodes->owned, share * 7 / 10, share * 13 / 10);
    assert_in_range(mesh->nodes->slots, 0, share * 5 / 2);
    assert_in_curve_order(mesh);
    move_at_random(ctx, mesh, 3, ctx->ranks);
    assert_in_range(mesh->nodes->owned, share * 7 / 10, share * 13 / 10);
    assert_in_curve_order(mesh);
}

static void fields_follow_random_moves(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 4, 6, 80, true, 9);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 5, true);
    mtn_field *fields[5];
    for (int f = 0; f < 5; f++) {
        mtn_layout *layout = f < 4 ? mtn_mesh_elements(mesh, f) : mtn_mesh_nodes(mesh);
        fields[f] = mtn_field_create(layout, "value", MTN_INT64, 1);
        for (int64_t slot = 0; slot < layout->owned; slot++)
            ((int64_t *)fields[f]->data)[slot] = 7 * layout->ids[slot] + f;
    }
    const int receivers[] = {ctx->ranks, 1, (ctx->ranks + 1) / 2};
    for (int round = 0; round < 3; round++) {
        move_at_random(ctx, mesh, (uint64_t)round, receivers[round]);
        assert_mesh_is_model(ctx, mesh, &serial);
        for (int f = 0; f < 5; f++)
            for (int64_t slot = 0; slot < fields[f]->layout->slots; slot++)
                assert_int_equal(((int64_t *)fields[f]->data)[slot],
                                 7 * fields[f]->layout->ids[slot] + f);
    }
}

static const int tetrahedron_faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {3, 1, 2}};

static int cells_on(const model *serial, const int64_t face[3]) {
    int cells = 0;
    for (int64_t e = 0; e < serial->counts[3]; e++) {
        int common = 0;
        for (int k = 0; k < 12; k++)
            common += serial->elements[3][e].nodes[k / 3] == face[k % 3];
        cells += common == 3;
    }
    return cells;
}

/* Returns how many of the outer faces were elements already. */
static int64_t add_outer_boundary(model *serial) {
    int64_t given = 0;
    for (int64_t side = 0; side < 4 * serial->counts[3]; side++) {
        model_element face = {MTN_TRI3, -1, {0}, 0};
        for (int k = 0; k < 3; k++)
            face.nodes[k] = serial->elements[3][side / 4].nodes[tetrahedron_faces[side % 4][k]];
        if (cells_on(serial, face.nodes) > 1)
            continue;
        int64_t id = 0;
        while (id < serial->counts[2] && !same_set(3, face.nodes, serial->elements[2][id].nodes))
            id++;
        if (id == serial->counts[2])
            serial->elements[2][serial->counts[2]++] = face;
        else
            given++;
        serial->elements[2][id].groups |= 1U << MODEL_GROUPS;
    }
    return given;
}

static void outer_boundary_is_the_sides_of_one_cell(void **state) {
    mtn_context *ctx = *state;
    for (int round = 0; round < 2; round++) {
        model serial = model_create(ctx, 6 + (uint64_t)round, round ? 8 : 4, 75, false, 3);
        mtn_mesh *mesh = model_mesh(ctx, &serial, 8, round);
        if (!round)
            move_at_random(ctx, mesh, 9, ctx->ranks);
        assert_true(add_outer_boundary(&serial) > 0);
        for (int call = 0; call < 2; call++)
            assert_int_equal(mtn_mesh_outer_boundary(mesh), MODEL_GROUPS);
        assert_int_equal(mtn_mesh_group_count(mesh), MODEL_GROUPS + 1);
        assert_string_equal(mtn_mesh_group(mesh, MODEL_GROUPS).name, "*");
        assert_mesh_is_model(ctx, mesh, &serial);
        move_at_random(ctx, mesh, 10, ctx->ranks);
        assert_mesh_is_model(ctx, mesh, &serial);
    }
}

static int64_t *least_connected_ids(mtn_context *ctx, const model *serial) {
    int64_t *labels = mtn_alloc(ctx, serial->node_count, sizeof *labels);
    for (int64_t n = 0; n < serial->node_count; n++)
        labels[n] = n;
    for (bool changed = true; changed;) {
        changed = false;
        for (const model_element *cell = serial->elements[3];
             cell < serial->elements[3] + serial->counts[3]; cell++)
            for (int k = 1; k < mtn_shape_nodes(cell->shape); k++) {
                int64_t *a = &labels[cell->nodes[0]], *b = &labels[cell->nodes[k]];
                changed |= *a != *b;
                *a = *b = mtn_min(*a, *b);
            }
    }
    return labels;
}

static void bodies_are_labelled_by_their_least_node(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 11, 12, 9, true, 1);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 12, false);
    mtn_field *body = mtn_field_create(mesh->nodes, "body", MTN_INT64, 1);
    const int64_t *expected = least_connected_ids(ctx, &serial);
    int64_t bodies = 0;
    for (int64_t n = 0; n < serial.node_count; n++)
        bodies += expected[n] == n;
    assert_true(bodies > 5);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(mtn_mesh_bodies(mesh, body), bodies);
        for (int64_t slot = 0; slot < mesh->nodes->slots; slot++)
            assert_int_equal(((int64_t *)body->data)[slot], expected[mesh->nodes->ids[slot]]);
        move_at_random(ctx, mesh, 13, ctx->ranks);
    }
}

static bool share_a_side(const model_element *a, const model_element *b) {
    const mtn_shape_facts *shape = &mtn_shapes[a->shape], *other = &mtn_shapes[b->shape];
    for (const mtn_side *side = shape->sides; side < shape->sides + shape->side_count; side++)
        for (const mtn_side *its = other->sides; its < other->sides + other->side_count; its++) {
            int same = 0;
            for (int k = 0; k < side->corners * its->corners; k++)
                same += a->nodes[side->nodes[k / its->corners]] ==
                        b->nodes[its->nodes[k % its->corners]];
            if (same == side->corners && same == its->corners)
                return true;
        }
    return false;
}

static void parts_are_labelled_by_their_least_cell(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 11, 7, 30, true, 1);
    const int64_t count = serial.counts[3];
    int32_t *expected = mtn_alloc(ctx, count, sizeof *expected);
    int64_t parts = 0;
    for (int32_t cell = 0; cell < count; cell++) {
        expected[cell] = cell;
        for (int32_t other = 0; other < cell; other++)
            if (share_a_side(&serial.elements[3][cell], &serial.elements[3][other]))
                mtn_join_sets(expected, cell, other);
    }
    for (int32_t cell = 0; cell < count; cell++)
        parts += expected[cell] == cell;
    assert_in_range(parts, 3, count / 2);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 12, false);
    mtn_layout *cells = mtn_mesh_elements(mesh, 3);
    mtn_field *part = mtn_field_create(cells, "part", MTN_INT64, 1);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(mtn_mesh_parts(mesh, part), parts);
        for (int64_t slot = 0; slot < cells->slots; slot++)
            assert_int_equal(((int64_t *)part->data)[slot],
                             mtn_set_root(expected, (int32_t)cells->ids[slot]));
        move_at_random(ctx, mesh, 13, ctx->ranks);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(any_input_gives_the_model),
        PARALLEL_TEST(shares_are_compact_balanced_and_in_curve_order),
        PARALLEL_TEST(fields_follow_random_moves),
        PARALLEL_TEST(parts_are_labelled_by_their_least_cell),
        PARALLEL_TEST(outer_boundary_is_the_sides_of_one_cell),
        PARALLEL_TEST(bodies_are_labelled_by_their_least_node),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
