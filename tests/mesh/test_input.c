/* Tiny, odd and wrong meshes, the table of shapes, and the curve. */
#include "shared_model.h"

#include "hilbert.h"
#include "mesh.h"
#include "shapes.h"
#include <math.h>
#include <string.h>

/* A unit square of two triangles. The first rank brings the nodes, and the last the cells. */
typedef struct {
    int64_t node_count, node_tags[5], cell_count, cell_tags[2], cell_nodes[6];
    double points[5][3];
} square;

static const square good = {
    4, {1, 2, 3, 4}, 2, {8, 7}, {1, 2, 3, 1, 3, 4}, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};

static mtn_mesh *create_square(mtn_context *ctx, square input) {
    const mtn_element_block block = {
        MTN_TRI3, input.cell_count, input.cell_tags, input.cell_nodes, 0, NULL};
    const mtn_mesh_desc desc =
        MTN_MESH("square.msh", ctx->rank == 0 ? input.node_count : 0, input.node_tags,
                 *input.points, ctx->rank == ctx->ranks - 1, &block);
    return mtn_mesh_create(ctx, &desc);
}

static void two_cells_work_on_any_ranks(void **state) {
    mtn_context *ctx = *state;
    const unsigned outer = 1;
    model_element cells[] = {{MTN_TRI3, 7, {0, 2, 3}, 0}, {MTN_TRI3, 8, {0, 1, 2}, 0}};
    model_element sides[] = {{MTN_LINE2, -1, {2, 3}, outer},
                             {MTN_LINE2, -1, {3, 0}, outer},
                             {MTN_LINE2, -1, {0, 1}, outer},
                             {MTN_LINE2, -1, {1, 2}, outer}};
    square input = good;
    const model serial = {
        2, 4, input.node_tags, {0, 4, 2, 0}, input.points, {NULL, sides, cells, NULL}};
    mtn_mesh *mesh = create_square(ctx, good);
    assert_int_equal(mtn_mesh_outer_boundary(mesh), 0);
    assert_mesh_is_model(ctx, mesh, &serial);
    assert_in_range(mesh->elements[2].layout->owned, 0, ctx->ranks > 1 ? 1 : 2);
    move_at_random(ctx, mesh, 1, ctx->ranks);
    assert_mesh_is_model(ctx, mesh, &serial);
    assert_int_equal(mtn_mesh_bodies(mesh, mtn_field_create(mesh->nodes, "body", MTN_INT64, 1)), 1);
}

/* Each rank also builds the mesh alone, from another order of elements. */
static void equal_tags_and_points_get_the_ids_of_one_rank(void **state) {
    mtn_context *ctx = *state,
                *alone = mtn_start_on(MPI_COMM_SELF, 2, (char *[]){"test", "--quiet", NULL}, NULL);
    model serial = model_create(ctx, 1, 5, 100, true, 1);
    for (int64_t n = 0; n < serial.node_count; n++)
        serial.points[n][0] = floor(serial.points[n][0] / 3);
    for (int d = 0; d < 4; d++)
        for (int64_t e = 0; e < serial.counts[d]; e++)
            serial.elements[d][e].tag = e % 3;
    const mtn_mesh *shared = model_mesh(ctx, &serial, 2, true),
                   *whole = model_mesh(alone, &serial, 3, false);
    for (int d = 0; d < 4; d++)
        for (int64_t slot = 0; slot < serial.counts[d]; slot++) {
            model_element *element = &serial.elements[d][whole->elements[d].layout->ids[slot]];
            *element = (model_element){mtn_mesh_element(whole, d, slot, NULL),
                                       mtn_mesh_element_tag(whole, d, slot),
                                       {0},
                                       0};
            mtn_mesh_element(whole, d, slot, element->nodes);
            for (int k = 0; k < mtn_shape_nodes(element->shape); k++)
                element->nodes[k] = whole->nodes->ids[element->nodes[k]];
            for (int g = d; g < MODEL_GROUPS; g += 4)
                element->groups |= (unsigned)mtn_mesh_in_group(whole, g, slot) << g;
        }
    assert_int_equal(mtn_finish(alone), 0);
    for (int64_t id = 1; id < serial.counts[3]; id++)
        assert_true(serial.elements[3][id - 1].tag <= serial.elements[3][id].tag);
    assert_mesh_is_model(ctx, shared, &serial);
}

static void assert_square_refused(void **state, square input, const char *words) {
    create_square(*state, input);
    assert_refused(state, words);
}

static void bad_input_is_named(void **state) {
    square input = good;
    input.cell_nodes[5] = 9;
    assert_square_refused(state, input, "square.msh: element 7 uses node 9, which is not among");
    input.cell_nodes[5] = -9;
    assert_square_refused(state, input, "square.msh: an element uses node -9");
    input = good;
    input.node_tags[input.node_count++] = 3;
    assert_square_refused(state, input, "square.msh: node 3 is given twice");
    input = good;
    input.points[1][2] = NAN;
    assert_square_refused(state, input, "square.msh: node 2 has a coordinate that is not a finite");
    input = good;
    input.cell_tags[1] = -2;
    assert_square_refused(state, input, "square.msh: element -2 has a negative tag");
    input.cell_count = 0;
    assert_square_refused(state, input, "square.msh: the mesh has no cells");
}

static void misuse_is_refused(void **state) {
    mtn_mesh_move(create_square(*state, good), (int[]){99, 99});
    assert_refused(state, "is given to rank 99");
    mtn_mesh *mesh = create_square(*state, good);
    mtn_field_create(mtn_mesh_elements(mesh, 1), "flux", MTN_DOUBLE, 1);
    mtn_mesh_outer_boundary(mesh);
    assert_refused(state, "before creating the field \"flux\"");
    mesh = create_square(*state, good);
    mtn_mesh_bodies(mesh, mtn_mesh_coordinates(mesh));
    assert_refused(state, "one MTN_INT64");
    mtn_mesh_element(create_square(*state, good), 2, 2, NULL);
    assert_refused(state, "there is no element slot 2");
}

/* Gmsh's reference elements of the highest order; those of lower order use the first nodes. */
static const double triangle[][3] = {{0, 0}, {2, 0}, {0, 2}, {1, 0}, {1, 1}, {0, 1}};
static const double quadrangle[][3] = {{-1, -1}, {1, -1}, {1, 1},  {-1, 1}, {0, -1},
                                       {1, 0},   {0, 1},  {-1, 0}, {0, 0}};
static const double tetrahedron[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {1, 0, 0},
                                        {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}};
static const double hexahedron[][3] = {
    {-1, -1, -1}, {1, -1, -1}, {1, 1, -1},  {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {1, 1, 1},
    {-1, 1, 1},   {0, -1, -1}, {-1, 0, -1}, {-1, -1, 0}, {1, 0, -1},  {1, -1, 0}, {0, 1, -1},
    {1, 1, 0},    {-1, 1, 0},  {0, -1, 1},  {-1, 0, 1},  {1, 0, 1},   {0, 1, 1},  {0, 0, -1},
    {0, -1, 0},   {-1, 0, 0},  {1, 0, 0},   {0, 1, 0},   {0, 0, 1},   {0, 0, 0}};
static const double prism[][3] = {{0, 0, -1}, {2, 0, -1}, {0, 2, -1}, {0, 0, 1}, {2, 0, 1},
                                  {0, 2, 1},  {1, 0, -1}, {0, 1, -1}, {0, 0, 0}, {1, 1, -1},
                                  {2, 0, 0},  {0, 2, 0},  {1, 0, 1},  {0, 1, 1}, {1, 1, 1},
                                  {1, 0, 0},  {0, 1, 0},  {1, 1, 0}};
static const double pyramid[][3] = {
    {-2, -2, 0},   {2, -2, 0}, {2, 2, 0},    {-2, 2, 0}, {0, 0, 3},   {0, -2, 0},   {-2, 0, 0},
    {-1, -1, 1.5}, {2, 0, 0},  {1, -1, 1.5}, {0, 2, 0},  {1, 1, 1.5}, {-1, 1, 1.5}, {0, 0, 0}};

/* Checks that a side's further nodes are at its midpoints, and returns the signed measure of the
 * cone to it from a point that lies in no side's plane. */
static double cone_to_side(const double (*points)[3], const mtn_side *side, int nodes) {
    double x[9][3] = {{0}}, measure = 0;
    for (int k = 0; k < nodes; k++)
        for (int axis = 0; axis < 3; axis++)
            x[k][axis] = points[side->nodes[k]][axis] + 8;
    for (int k = side->corners; side->corners > 0 && k < nodes; k++)
        for (int axis = 0; axis < 3; axis++) {
            const int from = k % side->corners, to = k == 8 ? 2 : (k + 1) % side->corners;
            assert_true(2 * x[k][axis] == x[from][axis] + x[to][axis]);
        }
    for (int k = 2; k < side->corners; k++)
        for (int a = 0; a < 3; a++)
            measure += x[0][a] *
                       (x[k - 1][(a + 1) % 3] * x[k][(a + 2) % 3] -
                        x[k - 1][(a + 2) % 3] * x[k][(a + 1) % 3]) /
                       6;
    return side->corners == 2 ? (x[0][0] * x[1][1] - x[0][1] * x[1][0]) / 2 : measure;
}

static void sides_enclose_their_shape_facing_outward(void **state) {
    (void)state;
    static const struct {
        mtn_shape first, last;
        const double (*points)[3];
        double measure;
    } families[] = {
        {MTN_TRI3, MTN_TRI6, triangle, 2},           {MTN_QUAD4, MTN_QUAD9, quadrangle, 4},
        {MTN_TET4, MTN_TET10, tetrahedron, 8.0 / 6}, {MTN_HEX8, MTN_HEX27, hexahedron, 8},
        {MTN_PRISM6, MTN_PRISM18, prism, 4},         {MTN_PYRAMID5, MTN_PYRAMID14, pyramid, 16}};
    for (size_t f = 0; f < sizeof families / sizeof *families; f++)
        for (mtn_shape shape = families[f].first; shape <= families[f].last; shape++) {
            const mtn_shape_facts *facts = &mtn_shapes[shape];
            double measure = 0;
            uint32_t on_sides = 0;
            for (const mtn_side *side = facts->sides; side < facts->sides + facts->side_count;
                 side++) {
                const int nodes = mtn_shape_nodes(facts->side_shapes[side->corners]);
                measure += cone_to_side(families[f].points, side, nodes);
                for (int k = 0; k < nodes; k++)
                    on_sides |= 1U << side->nodes[k];
            }
            assert_true(fabs(measure - families[f].measure) < 1e-9);
            assert_int_equal(
                on_sides, (1U << (facts->nodes - (shape == MTN_QUAD9 || shape == MTN_HEX27))) - 1);
        }
}

static void curve_steps_from_each_box_to_a_neighbour(void **state) {
    for (int axes = 1; axes <= 3; axes++) {
        const mtn_bounds bounds = {{0, 0, 0}, {axes > 2 ? 8 : 0, axes > 1 ? 8 : 0, 8}};
        mtn_keyed boxes[512];
        const int count = 1 << 3 * axes;
        for (int b = 0; b < count; b++)
            boxes[b] =
                (mtn_keyed){mtn_curve_key(&bounds, (double[]){(b >> 6) + 0.3, (b >> 3 & 7) + 0.6,
                                                              (b & 7) + 0.1}),
                            b};
        mtn_sort_keyed(*state, count, boxes);
        for (int b = 1; b < count; b++) {
            int64_t distance = 0;
            for (int shift = 0; shift < 9; shift += 3) {
                const int64_t step =
                    (boxes[b].value >> shift & 7) - (boxes[b - 1].value >> shift & 7);
                distance += step * step;
            }
            assert_int_equal(distance, 1);
            assert_int_equal(boxes[b].key >> (MTN_CURVE_BITS - 3 * axes), b);
        }
    }
}

static void cuts_give_equal_weights(void **state) {
    mtn_context *ctx = *state;
    enum { COUNT = 500, HEAVIEST = 9 };
    mtn_keyed all[COUNT], mine[COUNT];
    uint64_t seed = 1;
    int64_t count = 0, total = 0, share = 0;
    for (int i = 0; i < COUNT; i++) {
        const uint64_t key = (uint64_t)random_below(&seed, INT64_MAX) << 1;
        all[i] = (mtn_keyed){key >> i % 40, random_below(&seed, HEAVIEST + 1)};
        total += all[i].value;
        if (random_below(&seed, (ctx->ranks + 1) / 2) == ctx->rank)
            mine[count++] = all[i];
    }
    const uint64_t *cuts = mtn_cut_keys(ctx, count, mine);
    for (int i = 0; i < COUNT; i++)
        share += mtn_cut_owner(ctx, cuts, all[i].key) == ctx->rank ? all[i].value : 0;
    assert_in_range(share, total / ctx->ranks - HEAVIEST, total / ctx->ranks + HEAVIEST);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(two_cells_work_on_any_ranks),
        PARALLEL_TEST(equal_tags_and_points_get_the_ids_of_one_rank),
        PARALLEL_TEST(bad_input_is_named),
        PARALLEL_TEST(misuse_is_refused),
        PARALLEL_TEST(sides_enclose_their_shape_facing_outward),
        PARALLEL_TEST(curve_steps_from_each_box_to_a_neighbour),
        PARALLEL_TEST(cuts_give_equal_weights),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
