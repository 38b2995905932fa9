/* Uniform refinement, against the geometry of Gmsh's reference cells. */
#include "shared_model.h"

#include "construct/piece.h"
#include <math.h>
#include <string.h>

/* From Gmsh's manual. A node is the mean of the corners that its word names. */
typedef struct {
    mtn_shape first, last;
    double measure, corners[8][3];
    const char *nodes;
    int edge[3]; /* corners that make a right-handed frame with corner 0 */
} family;

static const family families[] = {
    {MTN_LINE2, MTN_LINE3, 1, {{0}, {1}}, "0 1 01", {1}},
    {MTN_TRI3, MTN_TRI6, 0.5, {{0}, {1}, {0, 1}}, "0 1 2 01 12 20", {1, 2}},
    {MTN_QUAD4, MTN_QUAD9, 1, {{0}, {1}, {1, 1}, {0, 1}}, "0 1 2 3 01 12 23 30 0123", {1, 3}},
    {MTN_TET4,
     MTN_TET10,
     1.0 / 6,
     {{0}, {1}, {0, 1}, {0, 0, 1}},
     "0 1 2 3 01 12 20 30 32 31",
     {1, 2, 3}},
    {MTN_HEX8,
     MTN_HEX27,
     1,
     {{0}, {1}, {1, 1}, {0, 1}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
     "0 1 2 3 4 5 6 7 01 03 04 12 15 23 26 37 45 47 56 67 0123 0145 0347 1256 2367 4567 01234567",
     {1, 3, 4}},
    {MTN_PRISM6,
     MTN_PRISM18,
     0.5,
     {{0}, {1}, {0, 1}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
     "0 1 2 3 4 5 01 02 03 12 14 25 34 35 45 0134 0235 1245",
     {1, 2, 3}},
    {MTN_PYRAMID5,
     MTN_PYRAMID14,
     1.0 / 3,
     {{0}, {1}, {1, 1}, {0, 1}, {0.5, 0.5, 1}},
     "0 1 2 3 4 01 03 04 12 14 23 24 34 0123",
     {1, 3, 4}},
};

static const family *family_of(mtn_shape shape) {
    const family *kind = families;
    while (kind->last < shape)
        kind++;
    return kind;
}

static void mean_of_corners(mtn_shape shape, int node, const double *corners, double mean[3]) {
    const char *word = family_of(shape)->nodes;
    while (node-- > 0)
        word = strchr(word, ' ') + 1;
    const size_t count = strcspn(word, " ");
    for (int axis = 0; axis < 3; axis++) {
        mean[axis] = 0;
        for (size_t k = 0; k < count; k++)
            mean[axis] += corners[3 * (word[k] - '0') + axis] / (double)count;
    }
}

/* A map that quadratic cells hold exactly, and its inverse. */
static void bend(double x[3], double amount) {
    x[2] += amount * (x[0] * x[1] + x[1] * x[1]);
    x[1] += amount * x[0] * x[0];
}

static void unbend(double x[3], double amount) {
    x[1] -= amount * x[0] * x[0];
    x[2] -= amount * (x[0] * x[1] + x[1] * x[1]);
}

/* One cell with tag 42, which the last rank brings, and maybe a grouped line on two of its nodes.
 */
static mtn_mesh *one_cell(mtn_context *ctx, mtn_shape shape, const double *corners, double bent,
                          const int64_t *line) {
    double points[MTN_MOST_ELEMENT_NODES][3];
    int64_t tags[MTN_MOST_ELEMENT_NODES];
    for (int n = 0; n < mtn_shape_nodes(shape); n++) {
        mean_of_corners(shape, n, corners, points[n]);
        bend(points[n], bent);
        tags[n] = 100 - 3 * n;
    }
    const mtn_element_block blocks[] = {{shape, 1, &(int64_t){42}, tags, 0, NULL},
                                        {MTN_LINE2, 1, &(int64_t){7}, line, 1, &(int){0}}};
    const int brings = ctx->rank == ctx->ranks - 1;
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = brings ? mtn_shape_nodes(shape) : 0, .node_tags = tags,
                 .coordinates = points[0], .block_count = brings ? 1 + (line != NULL) : 0,
                 .blocks = blocks, .group_count = 1, .groups = &(mtn_group){"line", 1, 1});
    return mtn_mesh_create(ctx, &desc);
}

/* Fetches a cell's nodes as they were before bending, and returns its signed measure. */
static double straight_cell(const mtn_mesh *mesh, int64_t slot, double bent, double x[][3]) {
    int64_t nodes[MTN_MOST_ELEMENT_NODES];
    const mtn_shape shape = mtn_mesh_element(mesh, mesh->dimension, slot, nodes);
    for (int n = 0; n < mtn_shape_nodes(shape); n++) {
        memcpy(x[n], (const double *)mesh->coordinates->data + 3 * nodes[n], sizeof *x);
        unbend(x[n], bent);
    }
    double e[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3 * mesh->dimension; i++)
        e[i / 3][i % 3] = x[family_of(shape)->edge[i / 3]][i % 3] - x[0][i % 3];
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += e[0][i] * (e[1][(i + 1) % 3] * e[2][(i + 2) % 3] -
                                  e[1][(i + 2) % 3] * e[2][(i + 1) % 3]);
    return determinant * family_of(shape)->measure;
}

static int64_t group_size(mtn_mesh *mesh, int group) {
    int64_t count = 0;
    for (int64_t e = 0; e < mesh->elements[mesh->groups[group].dimension].layout->owned; e++)
        count += mtn_mesh_in_group(mesh, group, e);
    return mtn_all_sum(mesh->ctx, count);
}

static void assert_no_two_nodes_coincide(const mtn_mesh *mesh) {
    for (int64_t n = 1; n < mesh->nodes->owned; n++)
        assert_true(mesh->node_facts[n - 1].key != mesh->node_facts[n].key);
}

static void children_of_every_shape_fill_its_curved_geometry_and_conform(void **state) {
    mtn_context *ctx = *state;
    for (int s = MTN_PYRAMID14; s >= MTN_LINE2; s -= ctx->ranks) { /* more ranks try fewer */
        const mtn_shape shape = (mtn_shape)s;
        const family *kind = family_of(shape);
        const double bent = shape == kind->first ? 0 : 0.3;
        const int times = ctx->ranks <= 2 ? 2 : 1;
        mtn_mesh *mesh = mtn_mesh_refine(one_cell(ctx, shape, kind->corners[0], bent, NULL), times);
        assert_ok(ctx);
        double total = 0;
        for (int64_t cell = 0; cell < mesh->elements[mesh->dimension].layout->owned; cell++) {
            double x[MTN_MOST_ELEMENT_NODES][3] = {{0}}, expected[3];
            const double measure = straight_cell(mesh, cell, bent, x);
            assert_true(measure > 1e-4);
            total += measure;
            const mtn_shape child = mtn_mesh_element(mesh, mesh->dimension, cell, NULL);
            for (int n = 0; n < mtn_shape_nodes(child); n++) {
                mean_of_corners(child, n, x[0], expected);
                for (int axis = 0; axis < 3; axis++)
                    assert_true(fabs(x[n][axis] - round(16 * expected[axis]) / 16) < 1e-14);
            }
            assert_int_equal(mtn_mesh_element_tag(mesh, mesh->dimension, cell), 42);
        }
        mtn_all_reduce(ctx, &total, 1, MPI_DOUBLE, MPI_SUM);
        assert_true(fabs(total - kind->measure) < 1e-13);
        assert_no_two_nodes_coincide(mesh);
        assert_int_equal(group_size(mesh, mtn_mesh_outer_boundary(mesh)),
                         mtn_shapes[shape].side_count << (times * (mesh->dimension - 1)));
        mtn_mesh_destroy(mesh);
    }
}

/* A sum of hashes of all that the owners know. */
static uint64_t fingerprint(const mtn_mesh *mesh) {
    uint64_t sum = 0;
    for (int64_t n = 0; n < mesh->nodes->owned; n++) {
        uint64_t words[5] = {(uint64_t)mesh->nodes->ids[n], (uint64_t)mesh->node_facts[n].tag};
        memcpy(words + 2, (const double *)mesh->coordinates->data + 3 * n, 3 * sizeof(double));
        uint64_t hash = 0;
        for (int k = 0; k < 5; k++)
            hash = mtn_hash_word(hash + words[k]);
        sum += hash;
    }
    for (const mtn_elements *all = mesh->elements; all < mesh->elements + 4; all++)
        for (int64_t e = 0; e < all->layout->owned; e++) {
            uint64_t hash = mtn_hash_word((uint64_t)all->layout->ids[e]) + (uint64_t)all->tags[e];
            for (int64_t at = all->offsets[e]; at < all->offsets[e + 1]; at++)
                hash = mtn_hash_word(hash + (uint64_t)mesh->nodes->ids[all->nodes[at]]);
            sum += hash;
        }
    mtn_all_reduce(mesh->ctx, &sum, 1, MPI_UINT64_T, MPI_SUM);
    return sum;
}

static void result_inherits_nodes_and_groups_and_is_the_same_from_any_partition(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 3, 5, 80, true, 9);
    uint64_t first = 0;
    for (int round = 0; round < 2; round++) {
        mtn_mesh *mesh = model_mesh(ctx, &serial, 4, true);
        for (int64_t i = 0; i < 3 * mesh->nodes->slots; i++) /* so that sums round */
            ((double *)mesh->coordinates->data)[i] /= 7;
        move_at_random(ctx, mesh, 5, round ? ctx->ranks : 1);
        if (round)
            mtn_mesh_outer_boundary(mesh);
        mesh = mtn_mesh_refine(mesh, 1);
        assert_ok(ctx);
        assert_int_equal(mtn_mesh_group_count(mesh), MODEL_GROUPS);
        for (int g = 0; g < MODEL_GROUPS; g++) {
            int64_t parents = 0;
            for (int64_t e = 0; e < serial.counts[g % 4]; e++)
                parents += serial.elements[g % 4][e].groups >> g & 1;
            assert_int_equal(group_size(mesh, g), parents << g % 4);
        }
        for (int64_t n = 0; n < mesh->nodes->slots; n++) {
            const int64_t id = mesh->nodes->ids[n];
            if (id >= serial.node_count)
                continue;
            assert_int_equal(mtn_mesh_node_tag(mesh, n), serial.node_tags[id]);
            assert_true(((double *)mesh->coordinates->data)[3 * n] == serial.points[id][0] / 7);
        }
        const int64_t share = 8 * serial.counts[3] / ctx->ranks;
        assert_in_range(mesh->elements[3].layout->owned, share * 99 / 100, share * 101 / 100 + 1);
        first = round ? first : fingerprint(mesh);
        assert_int_equal(fingerprint(mesh), first);
        mtn_mesh_destroy(mesh);
    }
}

/* Volume over the cube of the root mean square edge, in millionths. */
static int64_t worst_quality(const mtn_mesh *mesh) {
    int64_t worst = INT64_MAX;
    for (int64_t cell = 0; cell < mesh->elements[3].layout->owned; cell++) {
        double x[MTN_MOST_ELEMENT_NODES][3] = {{0}}, squares = 0;
        const double volume = straight_cell(mesh, cell, 0, x);
        for (int a = 0; a < 4; a++)
            for (int i = 0; i < 3 * a; i++)
                squares += pow(x[a][i % 3] - x[i / 3][i % 3], 2);
        worst = mtn_min(worst, (int64_t)(1e6 * volume / pow(squares / 6, 1.5)));
    }
    return mtn_all_min(mesh->ctx, worst);
}

static void tetrahedra_get_no_worse_after_the_first_level(void **state) {
    const double corners[4][3] = {{0}, {1, 0.1, 0}, {0.9, 0.7, 0.1}, {0.2, 0.3, 1.4}};
    mtn_mesh *mesh = mtn_mesh_refine(one_cell(*state, MTN_TET4, corners[0], 0, NULL), 1);
    const int64_t first = worst_quality(mesh);
    mesh = mtn_mesh_refine(mesh, 3);
    assert_int_equal(mtn_layout_total(mtn_mesh_elements(mesh, 3)), 8 * 8 * 8 * 8);
    assert_int_equal(mtn_layout_total(mtn_mesh_nodes(mesh)), 17 * 18 * 19 / 6);
    assert_in_range(worst_quality(mesh), first - 1, 1000000);
}

static void impossible_refinements_are_refused(void **state) {
    const double *square = family_of(MTN_QUAD4)->corners[0];
    assert_null(mtn_mesh_refine(one_cell(*state, MTN_QUAD4, square, 0, NULL), -1));
    assert_refused(state, "give 0 or more");
    assert_null(mtn_mesh_refine(one_cell(*state, MTN_QUAD4, square, 0, NULL), INT64_MAX));
    assert_refused(state, "over 2^31");
    mtn_mesh_refine(one_cell(*state, MTN_QUAD4, square, 0, (int64_t[]){100, 94}), 1);
    assert_refused(state, "element 7 is in a group, but is no face or edge");
}

/* Quadratic cells hold a quadratic exactly, and linear ones its linear part. */
static double polynomial(const double x[3], double curvature) {
    return 1 + 2 * x[0] - 3 * x[1] + 5 * x[2] +
           curvature * (x[0] * x[1] + x[0] * x[0] - x[2] * x[2]);
}

static void nodal_fields_of_any_type_are_interpolated_on_every_shape(void **state) {
    mtn_context *ctx = *state;
    for (int s = MTN_PYRAMID14; s >= MTN_LINE2; s -= ctx->ranks) {
        const family *kind = family_of((mtn_shape)s);
        const double curvature = s != (int)kind->first;
        const int64_t huge = INT64_C(1) << 60;
        mtn_mesh *mesh = one_cell(ctx, (mtn_shape)s, kind->corners[0], 0, NULL);
        mtn_layout *nodes = mtn_mesh_nodes(mesh);
        mtn_field *points = mtn_mesh_coordinates(mesh);
        mtn_field *real = mtn_field_create(nodes, "real", MTN_DOUBLE, 2);
        mtn_field *wide = mtn_field_create(nodes, "wide", MTN_INT64, 1);
        mtn_field *byte = mtn_field_create(nodes, "byte", MTN_BYTE, 1);
        for (int64_t n = 0; n < nodes->owned; n++) {
            const double *x = (const double *)points->data + 3 * n;
            ((double *)real->data)[2 * n + 1] = polynomial(x, curvature);
            ((int64_t *)wide->data)[n] = huge + llround(64 * x[0]);
            ((uint8_t *)byte->data)[n] = (uint8_t)lround(64 * x[0]);
        }
        assert_ptr_equal(mtn_mesh_refine(mtn_mesh_raise_order(mesh), 1), mesh);
        assert_true(nodes == mtn_mesh_nodes(mesh) && points == mtn_mesh_coordinates(mesh));
        assert_true(nodes->total > mtn_shape_nodes((mtn_shape)s));
        for (int64_t n = 0; n < nodes->slots; n++) {
            const double *x = (const double *)points->data + 3 * n;
            assert_true(fabs(((double *)real->data)[2 * n + 1] - polynomial(x, curvature)) < 1e-13);
            assert_int_equal(((int64_t *)wide->data)[n], huge + llround(64 * x[0]));
            assert_int_equal(((uint8_t *)byte->data)[n], lround(64 * x[0]));
        }
        mtn_mesh_destroy(mesh);
    }
}

static void mark_element(const mtn_mesh *mesh, int dimension, int64_t slot, int64_t mark[2]) {
    mark[0] = mtn_mesh_element_tag(mesh, dimension, slot);
    mark[1] = 1 + mtn_mesh_element_group(mesh, dimension, slot, 0);
}

static void add_volumes(const mtn_cells *cells, void *user) {
    (void)user;
    for (int64_t cell = cells->first; cell < cells->end; cell++)
        cells->terms[0][cell] = cells->volumes[cell];
}

static void elements_inherit_fields_and_loops_go_on(void **state) {
    mtn_context *ctx = *state;
    const model serial = model_create(ctx, 5, 2, 100, false, 3);
    mtn_mesh *mesh = model_mesh(ctx, &serial, 6, false);
    mtn_mesh_add_faces(mesh, 1);
    move_at_random(ctx, mesh, 7, ctx->ranks);
    mtn_field *marks[4];
    for (int d = 0; d < 4; d++) {
        marks[d] = mtn_field_create(mtn_mesh_elements(mesh, d), "mark", MTN_INT64, 2);
        for (int64_t e = 0; e < marks[d]->layout->owned; e++)
            mark_element(mesh, d, e, (int64_t *)marks[d]->data + 2 * e);
    }
    mtn_loop *loop = mtn_mesh_cell_loop(mesh, add_volumes, NULL);
    assert_true(fabs(mtn_loop_evaluate(loop, MTN_SUM) - 8) < 1e-12);
    mtn_mesh_refine(mesh, 2);
    assert_true(fabs(mtn_loop_evaluate(loop, MTN_SUM) - 8) < 1e-12);
    assert_int_equal(mtn_layout_total(marks[3]->layout), 64 * serial.counts[3]);
    for (int d = 0; d < 4; d++)
        for (int64_t e = 0, expected[2]; e < marks[d]->layout->slots; e++) {
            const int64_t *mark = (int64_t *)marks[d]->data + 2 * e;
            mark_element(mesh, d, e, expected);
            assert_true(expected[0] < 0 || mark[0] == expected[0]); /* "*" alone gives no tag */
            assert_int_equal(mark[1], expected[1]);
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(children_of_every_shape_fill_its_curved_geometry_and_conform),
        PARALLEL_TEST(result_inherits_nodes_and_groups_and_is_the_same_from_any_partition),
        PARALLEL_TEST(tetrahedra_get_no_worse_after_the_first_level),
        PARALLEL_TEST(nodal_fields_of_any_type_are_interpolated_on_every_shape),
        PARALLEL_TEST(elements_inherit_fields_and_loops_go_on),
        PARALLEL_TEST(impossible_refinements_are_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
