/* Assembly on a sheet of mixed elements, bit for bit against a serial sum in ascending id. */
#include "matrix/matrix.h"
#include "parallel.h"
#include <math.h>

enum { MOST_NODES = 9 };

typedef struct {
    mtn_shape shape;
    int64_t tag, nodes[MOST_NODES];
} element;

/* Tags have no gaps, so they are the ids too. The last element is a line across the sheet. */
typedef struct {
    int64_t side, count;
    int components;
    element *elements;
    mtn_mesh *mesh;
} sheet;

/* Each patch of 3 x 3 nodes is one quad9, or a quadrilateral and six triangles. */
static void add_patch(sheet *s, int64_t corner, bool whole) {
    const int64_t a = corner, up = s->side;
    if (whole) {
        s->elements[s->count++] =
            (element){MTN_QUAD9, .nodes = {a, a + 2, a + 2 * up + 2, a + 2 * up, a + 1, a + up + 2,
                                           a + 2 * up + 1, a + up, a + up + 1}};
        return;
    }
    s->elements[s->count++] = (element){MTN_QUAD4, .nodes = {a, a + 1, a + up + 1, a + up}};
    for (int square = 1; square < 4; square++) {
        const int64_t b = a + square % 2 + square / 2 * up;
        s->elements[s->count++] = (element){MTN_TRI3, .nodes = {b, b + 1, b + up + 1}};
        s->elements[s->count++] = (element){MTN_TRI3, .nodes = {b, b + up + 1, b + up}};
    }
}

static void create_mesh(mtn_context *ctx, sheet *s) {
    const int64_t nodes = s->side * s->side;
    int64_t *tags = mtn_alloc(ctx, nodes, sizeof *tags);
    double *coordinates = mtn_alloc(ctx, 3 * nodes, sizeof *coordinates);
    for (int64_t node = 0; node < nodes; node++) {
        const int64_t row = node / s->side;
        tags[node] = node;
        coordinates[3 * node] = (double)(node % s->side);
        coordinates[3 * node + 1] = (double)row;
    }
    mtn_element_block *blocks = mtn_alloc(ctx, s->count, sizeof *blocks);
    for (int64_t e = 0; e < s->count; e++) {
        s->elements[e].tag = e;
        blocks[e] = (mtn_element_block){s->elements[e].shape, 1, &s->elements[e].tag,
                                        .nodes = s->elements[e].nodes};
    }
    const bool brings = mtn_rank(ctx) == 0;
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = brings ? nodes : 0, .node_tags = tags, .coordinates = coordinates,
                 .block_count = brings ? s->count : 0, .blocks = blocks);
    s->mesh = mtn_mesh_create(ctx, &desc);
    assert_ok(ctx);
}

static sheet create_sheet(mtn_context *ctx, int64_t patches, int components) {
    sheet s = {.side = 2 * patches + 1, .components = components};
    s.elements = mtn_alloc(ctx, 7 * patches * patches + 1, sizeof *s.elements);
    uint64_t seed = 5;
    for (int64_t patch = 0; patch < patches * patches; patch++)
        add_patch(&s, 2 * (patch / patches * s.side + patch % patches),
                  random_below(&seed, 3) == 0);
    for (int64_t e = s.count - 1; e > 0; e--) {
        const int64_t other = random_below(&seed, e + 1);
        const element moved = s.elements[e];
        s.elements[e] = s.elements[other];
        s.elements[other] = moved;
    }
    s.elements[s.count++] = (element){MTN_LINE2, .nodes = {1, s.side * s.side - 1}};
    create_mesh(ctx, &s);
    return s;
}

/* Of many sizes, so that the order of a sum shows in its bits. Column -1 is the vector. */
static double term(int64_t tag, int64_t row, int64_t column) {
    return ldexp(sin((double)(tag + 3 * row + 7 * column)), (int)(tag % 11));
}

static int64_t unknown_at(const sheet *s, const double *coordinates, int64_t at) {
    const double *x = coordinates + 3 * (at / s->components);
    return ((int64_t)x[1] * s->side + (int64_t)x[0]) * s->components + at % s->components;
}

static void kernel(const mtn_element_batch *batch, void *user) {
    const sheet *s = user;
    const int64_t n = mtn_shape_nodes(batch->shape), m = n * s->components;
    for (int64_t e = 0; e < batch->count; e++) {
        const int64_t tag =
            mtn_mesh_element_tag(s->mesh, mtn_shape_dimension(batch->shape), batch->elements[e]);
        for (int64_t i = 0; i < m; i++) {
            const int64_t node =
                mtn_mesh_node_tag(s->mesh, batch->nodes[e * n + i / s->components]);
            const int64_t row = node * s->components + i % s->components;
            if (batch->vectors)
                batch->vectors[e * m + i] += term(tag, row, -1);
            for (int64_t j = 0; batch->matrices && j < m; j++)
                batch->matrices[(e * m + i) * m + j] +=
                    term(tag, row, unknown_at(s, batch->coordinates, e * m + j));
        }
    }
}

static bool touches(const element *e, int64_t node) {
    for (int a = 0; a < mtn_shape_nodes(e->shape); a++)
        if (e->nodes[a] == node)
            return true;
    return false;
}

/* `sums` has a place for every unknown, after one for the vector. Returns the row's length. */
static int64_t serial_row(const sheet *s, int64_t row, double *sums, bool *coupled) {
    const int c = s->components;
    int64_t length = 0;
    for (const element *e = s->elements; e < s->elements + s->count; e++) {
        if (!touches(e, row / c))
            continue;
        sums[0] += term(e->tag, row, -1);
        for (int j = 0; j < mtn_shape_nodes(e->shape) * c; j++) {
            const int64_t node = e->nodes[j / c], column = node * c + j % c;
            sums[1 + column] += term(e->tag, row, column);
            length += !coupled[node];
            coupled[node] = true;
        }
    }
    return length;
}

static void check_rows(const sheet *s, const mtn_matrix *matrix, const double *vector) {
    const mtn_rows *rows = &matrix->rows;
    const int64_t *ids = matrix->layout->ids, c = s->components, nodes = s->side * s->side;
    for (int64_t at = 0; at < matrix->layout->owned * c; at++) {
        double *sums = mtn_alloc(matrix->ctx, 1 + nodes * c, sizeof *sums);
        bool *coupled = mtn_alloc(matrix->ctx, nodes, sizeof *coupled);
        const int64_t row = at / c;
        assert_int_equal(mtn_row_length(rows, row),
                         serial_row(s, ids[row] * c + at % c, sums, coupled));
        assert_true(vector[at] == sums[0]);
        for (int64_t entry = rows->offsets[row], last = -1; entry < rows->offsets[row + 1];
             entry++) {
            const int64_t id = ids[rows->columns[entry]];
            assert_true(id > last && coupled[id]);
            assert_memory_equal(mtn_block_line(rows, entry, (int)(at % c)), sums + 1 + id * c,
                                c * sizeof *sums);
            last = id;
        }
        mtn_free(matrix->ctx, coupled);
        mtn_free(matrix->ctx, sums);
    }
}

static void check_assembly(mtn_context *ctx, int64_t patches, int components) {
    sheet s = create_sheet(ctx, patches, components);
    mtn_matrix *matrix = mtn_mesh_matrix(s.mesh, components);
    mtn_field *vector = mtn_field_create(mtn_mesh_nodes(s.mesh), "b", MTN_DOUBLE, components);
    mtn_mesh_assemble(s.mesh, 2, kernel, &s, 0, NULL, matrix, vector);
    mtn_mesh_assemble(s.mesh, 1, kernel, &s, 0, NULL, matrix, NULL);
    mtn_mesh_assemble(s.mesh, 1, kernel, &s, 0, NULL, NULL, vector);
    assert_ok(ctx);
    check_rows(&s, matrix, mtn_field_data(vector));
}

static void rows_add_their_elements_in_ascending_id(void **state) {
    check_assembly(*state, 24, 1);
    check_assembly(*state, 8, 3);
    check_assembly(*state, 3, 8);
}

static void ranks_may_own_no_node(void **state) {
    check_assembly(*state, 1, 2);
}

static void product_sees_what_was_assembled_after_the_last_one(void **state) {
    sheet s = create_sheet(*state, 2, 1);
    mtn_matrix *matrix = mtn_mesh_matrix(s.mesh, 1);
    mtn_field *x = mtn_field_create(mtn_mesh_nodes(s.mesh), "x", MTN_DOUBLE, 1);
    mtn_field *y = mtn_field_create(mtn_mesh_nodes(s.mesh), "y", MTN_DOUBLE, 1);
    mtn_mesh_assemble(s.mesh, 1, kernel, &s, 0, NULL, matrix, x);
    mtn_matrix_apply(matrix, x, y);
    const double once = mtn_field_sum(y);
    mtn_mesh_assemble(s.mesh, 1, kernel, &s, 0, NULL, matrix, NULL);
    mtn_matrix_apply(matrix, x, y);
    assert_true(once != 0 && mtn_field_sum(y) == 2 * once);
}

static void copy_nodal_values(const mtn_element_batch *batch, void *user) {
    const double *values = mtn_field_data(user);
    const int n = mtn_shape_nodes(batch->shape);
    for (int64_t at = 0; at < batch->count * n; at++)
        for (int64_t other = at - at % n; other < at - at % n + n; other++)
            batch->vectors[at] += values[batch->nodes[other]];
}

static void fields_that_are_read_get_their_ghosts(void **state) {
    const sheet s = create_sheet(*state, 4, 1);
    mtn_layout *nodes = mtn_mesh_nodes(s.mesh);
    mtn_field *ones = mtn_field_create(nodes, "ones", MTN_DOUBLE, 1);
    mtn_field *sums = mtn_field_create(nodes, "sums", MTN_DOUBLE, 1);
    double *values = mtn_field_data(ones), expected = 0;
    for (int64_t node = 0; node < mtn_layout_owned(nodes); node++)
        values[node] = 1;
    for (int64_t e = 0; e < s.count; e++) {
        const int n = mtn_shape_nodes(s.elements[e].shape);
        expected += mtn_shape_dimension(s.elements[e].shape) == 2 ? n * n : 0;
    }
    mtn_mesh_assemble(s.mesh, 2, copy_nodal_values, ones, 1, &ones, NULL, sums);
    assert_true(mtn_field_sum(sums) == expected);
}

static void solids_of_a_flat_mesh_are_refused(void **state) {
    sheet s = create_sheet(*state, 2, 1);
    mtn_mesh_assemble(s.mesh, 3, kernel, &s, 0, NULL, mtn_mesh_matrix(s.mesh, 1), NULL);
    assert_refused(state, "dimension 0 to 2, not 3");
}

static void matrix_from_before_a_move_is_refused(void **state) {
    sheet s = create_sheet(*state, 2, 1);
    mtn_matrix *matrix = mtn_mesh_matrix(s.mesh, 1);
    int *owners = mtn_alloc(*state, s.count, sizeof *owners);
    mtn_mesh_move(s.mesh, owners);
    mtn_mesh_assemble(s.mesh, 2, kernel, &s, 0, NULL, matrix, NULL);
    assert_refused(state, "before its layout moved");
}

static void matrix_without_the_pattern_is_refused(void **state) {
    sheet s = create_sheet(*state, 2, 1);
    const mtn_matrix_desc empty =
        MTN_MATRIX(.offsets = mtn_alloc(*state, s.side * s.side + 1, sizeof(int64_t)));
    mtn_mesh_assemble(s.mesh, 2, kernel, &s, 0, NULL,
                      mtn_matrix_create(mtn_mesh_nodes(s.mesh), &empty), NULL);
    assert_refused(state, "make it with mtn_mesh_matrix");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(rows_add_their_elements_in_ascending_id),
        PARALLEL_TEST(ranks_may_own_no_node),
        PARALLEL_TEST(product_sees_what_was_assembled_after_the_last_one),
        PARALLEL_TEST(fields_that_are_read_get_their_ghosts),
        PARALLEL_TEST(solids_of_a_flat_mesh_are_refused),
        PARALLEL_TEST(matrix_from_before_a_move_is_refused),
        PARALLEL_TEST(matrix_without_the_pattern_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
