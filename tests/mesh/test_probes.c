/* Locating, interpolating and recovering, against polynomials and the theory of convergence. */
#include "shared_model.h"

#include "construct/piece.h"
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef double formula(const double x[3]);

static double linear(const double x[3]) {
    return 1 + 2 * x[0] - 3 * x[1] + 5 * x[2];
}

static double quadratic(const double x[3]) {
    return linear(x) + x[0] * x[0] + 2 * x[0] * x[1] - x[2] * x[2];
}

static double wave(const double x[3]) {
    return sin(2 * x[0] + x[1]);
}

static double kinked(const double x[3]) {
    return x[0] < 0.5 ? x[0] : 3 * x[0] - 1;
}

static const double *place(const mtn_mesh *mesh, int64_t node) {
    return (const double *)mesh->coordinates->data + 3 * node;
}

static mtn_field *field_of(mtn_mesh *mesh, formula *value) {
    mtn_field *field = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 1);
    double *u = mtn_field_edit(field);
    for (int64_t n = 0; value && n < mesh->nodes->owned; n++)
        u[n] = value(place(mesh, n));
    return field;
}

static double worst_miss(const mtn_field *field, formula *value) {
    const mtn_mesh *mesh = field->layout->container;
    double worst = 0;
    for (int64_t n = 0; n < mesh->nodes->slots; n++) {
        const double miss = fabs(((double *)field->data)[n] - value(place(mesh, n)));
        worst = miss <= worst ? worst : isnan(miss) ? INFINITY : miss;
    }
    mtn_all_reduce(mesh->ctx, &worst, 1, MPI_DOUBLE, MPI_MAX);
    return worst;
}

/* The reference cell, refined. */
static mtn_mesh *cells_of(mtn_context *ctx, mtn_shape shape, int times) {
    const mtn_reference *reference = mtn_shape_reference(shape);
    int64_t tags[MTN_MOST_ELEMENT_NODES];
    for (int n = 0; n < reference->nodes; n++)
        tags[n] = n;
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = ctx->rank ? 0 : reference->nodes, .node_tags = tags,
                 .coordinates = reference->positions[0], .block_count = ctx->rank == 0,
                 .blocks = &(mtn_element_block){shape, 1, tags, tags, 0, NULL});
    return mtn_mesh_refine(mtn_mesh_create(ctx, &desc), times);
}

/* A quarter of a ring, whose corners lie on the circles of radius 1 and `outer`. */
static mtn_mesh *ring(mtn_context *ctx, mtn_shape shape, int times, double outer) {
    mtn_mesh *mesh = cells_of(ctx, shape, times);
    double(*x)[3] = mesh->coordinates->data;
    for (int64_t n = 0; n < mesh->nodes->slots; n++) {
        const double radius = 1 + (outer - 1) * x[n][0], angle = x[n][1] * acos(0);
        x[n][0] = radius * cos(angle);
        x[n][1] = radius * sin(angle);
    }
    return mesh;
}

static void every_shape_reproduces_its_polynomials_and_their_gradients(void **state) {
    mtn_context *ctx = *state;
    for (int s = MTN_PYRAMID14; s >= MTN_LINE2; s -= ctx->ranks) { /* more ranks try fewer */
        const mtn_reference *reference = mtn_shape_reference((mtn_shape)s);
        const double second = reference->order - 1;
        formula *value = second ? quadratic : linear;
        mtn_mesh *mesh = cells_of(ctx, (mtn_shape)s, 1);
        mtn_field *u = field_of(mesh, value);
        double points[3][3] = {{0.1 + 0.01 * ctx->rank, 0.2, 0.55}, {7}, {NAN}}, found[3];
        for (int axis = reference->dimension; axis < 3; axis++)
            points[0][axis] = 0;
        mtn_probes *probes = mtn_probes_create(mesh, 3, points[0]);
        move_at_random(ctx, mesh, 3, ctx->ranks);
        mtn_probes_evaluate(probes, u, found);
        assert_true(fabs(found[0] - value(points[0])) < 1e-12);
        assert_true(isnan(found[1]) && isnan(found[2]) && mtn_probes_cell(probes, 1) == -1);
        mtn_field *gradient = mtn_field_create(mesh->nodes, "gradient", MTN_DOUBLE, 3);
        mtn_field_gradient(gradient, u);
        for (int64_t n = 0; n < mesh->nodes->owned; n++) {
            const double *x = place(mesh, n), *slope = (double *)gradient->data + 3 * n;
            const double exact[] = {2 + second * 2 * (x[0] + x[1]), -3 + second * 2 * x[0],
                                    5 - second * 2 * x[2]};
            for (int axis = 0; axis < 3 && axis < reference->dimension; axis++)
                assert_true(fabs(slope[axis] - exact[axis]) < 1e-9);
        }
        mtn_probes_destroy(probes);
        mtn_mesh_destroy(mesh);
    }
}

static void ties_go_to_the_least_cell_and_rounding_is_reached(void **state) {
    mtn_context *ctx = *state;
    mtn_mesh *mesh = cells_of(ctx, MTN_TRI3, 2);
    const double points[][3] = {{0.25, 0.25}, {0.5001, 0.5001}, {0.501, 0.501}};
    int64_t least = INT64_MAX, nodes[3];
    for (int64_t cell = 0; cell < mesh->elements[2].layout->owned; cell++)
        for (int k = mtn_shape_nodes(mtn_mesh_element(mesh, 2, cell, nodes)); k-- > 0;)
            if (place(mesh, nodes[k])[0] == 0.25 && place(mesh, nodes[k])[1] == 0.25)
                least = mtn_min(least, mesh->elements[2].layout->ids[cell]);
    mtn_probes *probes = mtn_probes_create(mesh, 3, points[0]);
    assert_int_equal(mtn_probes_cell(probes, 0), mtn_all_min(ctx, least));
    assert_true(mtn_probes_cell(probes, 1) >= 0 && mtn_probes_cell(probes, 2) < 0);
    double nearest[3];
    mtn_mesh_nearest_node(mesh, points[2], nearest);
    assert_true(nearest[0] == 0.5 && nearest[1] == 0.5);
}

static void a_curve_meshed_otherwise_covers_and_a_larger_body_does_not(void **state) {
    mtn_context *ctx = *state;
    mtn_field *from = field_of(ring(ctx, MTN_QUAD4, 2, 2), linear);
    mtn_mesh *fine = ring(ctx, MTN_QUAD9, 3, 2);
    mtn_field *to = field_of(fine, NULL);
    mtn_field_interpolate(to, from);
    assert_ok(ctx);
    /* The gap under a chord of 22.5 degrees, times the slope. */
    assert_true(worst_miss(to, linear) < 2 * (1 - cos(acos(0) / 8)) * sqrt(13) + 1e-12);
    const uint64_t digest = mtn_field_checksum(to);
    move_at_random(ctx, from->layout->container, 1, ctx->ranks);
    move_at_random(ctx, fine, 2, 1);
    mtn_field_interpolate(to, from);
    assert_int_equal(mtn_field_checksum(to), digest);
    mtn_field_interpolate(from, field_of(fine, linear)); /* curved cells hold it too */
    assert_true(worst_miss(from, linear) < 1e-12);
    assert_ok(ctx);
    mtn_mesh *longer = cells_of(ctx, MTN_QUAD4, 0);
    for (int64_t n = 0; n < longer->nodes->slots; n++)
        ((double *)longer->coordinates->data)[3 * n] *= 1.01;
    mtn_field_interpolate(field_of(longer, NULL), field_of(cells_of(ctx, MTN_QUAD4, 0), linear));
    assert_refused(state,
                   "does not cover 2 of the mesh's 4 nodes, such as node 1, at (1.01, 0, 0)");
}

static void a_result_is_read_onto_its_own_mesh_and_onto_another(void **state) {
    mtn_context *ctx = *state;
    char path[64];
    snprintf(path, sizeof path, "probes-%lld.vtkhdf", (long long)mtn_all_max(ctx, getpid()));
    const mtn_shape shapes[] = {MTN_PYRAMID14, MTN_HEX27, MTN_PRISM15};
    const mtn_shape shape = shapes[ctx->ranks % 3];
    mtn_mesh *mesh = cells_of(ctx, shape, 1);
    mtn_field *u = field_of(mesh, quadratic), *same = field_of(mesh, NULL);
    mtn_field *other = field_of(cells_of(ctx, shape, 2), NULL);
    mtn_field_write(path, 1, &u);
    mtn_field_read_result(path, NULL, same);
    mtn_field_read_result(path, "u", other);
    assert_ok(ctx);
    assert_true(worst_miss(same, quadratic) == 0 && worst_miss(other, quadratic) < 1e-12);
    assert_int_equal(mtn_layout_total(mtn_mesh_elements(mtn_mesh_read_result(ctx, path), 3)),
                     mesh->elements[3].layout->total);
    assert_ok(ctx);
    mtn_field_read_result(path, "v", other);
    assert_refused(state, "has no field \"v\" on its nodes");
    remove(path);
    snprintf(strchr(path, '.'), 6, ".xdmf");
    remove(path);
}

/* The file has the unit square, and h5dump shows 1.06856 and 0.822886 at the ends of y = 0. */
static void a_result_of_version_1_is_interpolated(void **state) {
    mtn_mesh *mesh = cells_of(*state, MTN_QUAD4, 1);
    mtn_field *u = field_of(mesh, NULL);
    mtn_field_read_result(VERSION_1 "/nodes.vtkhdf", "temperature", u);
    double found = 0;
    mtn_probes_evaluate(mtn_probes_create(mesh, 1, (double[]){0.5, 0, 0}), u, &found);
    assert_true(fabs(found - (1.06856 + 0.822886) / 2) < 1e-5);
}

static double slope_error(mtn_context *ctx, int times) {
    mtn_mesh *mesh = cells_of(ctx, MTN_QUAD9, times);
    mtn_field *gradient = mtn_field_create(mesh->nodes, "gradient", MTN_DOUBLE, 3);
    mtn_field *u = field_of(mesh, wave);
    mtn_field_gradient(gradient, u);
    const uint64_t digest = mtn_field_checksum(gradient);
    move_at_random(ctx, mesh, 4, ctx->ranks);
    mtn_field_gradient(gradient, u);
    assert_int_equal(mtn_field_checksum(gradient), digest);
    double worst = 0;
    for (int64_t n = 0; n < mesh->nodes->owned; n++) {
        const double *x = place(mesh, n);
        if (fmax(fabs(x[0] - 0.5), fabs(x[1] - 0.5)) <= 0.25)
            worst = fmax(worst, fabs(((double *)gradient->data)[3 * n] - 2 * cos(2 * x[0] + x[1])));
    }
    mtn_all_reduce(ctx, &worst, 1, MPI_DOUBLE, MPI_MAX);
    return worst;
}

/* The slopes of quadratic cells themselves are of second order, and even patches gain two. */
static void patches_converge_faster_than_the_cells(void **state) {
    const double order = log2(slope_error(*state, 3) / slope_error(*state, 4));
    assert_true(order > 3.5);
}

static void sample_slope(const mtn_element *cell, const mtn_rule *rule, double *values, void *u) {
    double slopes[MTN_MOST_ELEMENT_NODES][3][3];
    mtn_element_slopes(cell, rule, mtn_field_view(u), 1, slopes);
    for (int q = 0; q < rule->count; q++)
        values[q] = slopes[q][0][0];
}

static double first_value(const double *values) {
    return values[0];
}

static void regions_keep_their_jump(void **state) {
    mtn_context *ctx = *state;
    for (int shape = MTN_TRI3; shape <= MTN_QUAD8; shape++) {
        mtn_mesh *mesh = cells_of(ctx, (mtn_shape)shape, 2);
        mtn_field *u = field_of(mesh, kinked), *slope = field_of(mesh, NULL);
        mtn_field *regions = mtn_field_create(mesh->elements[2].layout, "side", MTN_INT32, 1);
        for (int64_t cell = 0, nodes[9]; cell < regions->layout->owned; cell++)
            for (int k = mtn_shape_nodes(mtn_mesh_element(mesh, 2, cell, nodes)); k-- > 0;)
                ((int32_t *)regions->data)[cell] |= place(mesh, nodes[k])[0] > 0.5;
        const mtn_recovery_desc desc =
            MTN_RECOVERY(.components = 1, .sampler = sample_slope, .user = u, .read_count = 1,
                         .reads = &u, .regions = regions);
        mtn_recovery *recovery = mtn_recovery_create(mesh, &desc);
        mtn_recovery_at_nodes(recovery, first_value, slope);
        for (int64_t n = 0; n < mesh->nodes->owned; n++)
            assert_true(fabs(((double *)slope->data)[n] - (place(mesh, n)[0] < 0.5 ? 1 : 3)) <
                        1e-11);
        double found[2];
        mtn_probes *probes = mtn_probes_create(mesh, 2, (double[]){0.499, 0.1, 0, 0.501, 0.1, 0});
        mtn_recovery_at_probes(recovery, probes, found);
        assert_true(fabs(found[0] - 1) < 1e-11 && fabs(found[1] - 3) < 1e-11);
        mtn_recovery_destroy(recovery);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(every_shape_reproduces_its_polynomials_and_their_gradients),
        PARALLEL_TEST(ties_go_to_the_least_cell_and_rounding_is_reached),
        PARALLEL_TEST(a_curve_meshed_otherwise_covers_and_a_larger_body_does_not),
        PARALLEL_TEST(a_result_is_read_onto_its_own_mesh_and_onto_another),
        PARALLEL_TEST(a_result_of_version_1_is_interpolated),
        PARALLEL_TEST(patches_converge_faster_than_the_cells),
        PARALLEL_TEST(regions_keep_their_jump),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
