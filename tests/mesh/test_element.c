/* Shape functions, quadrature, normals and held nodes on every shape, against exact answers. */
#include "parallel.h"
#include <math.h>
#include <string.h>

enum { COPIES = 11, NODES = MTN_MOST_ELEMENT_NODES };

static void assert_near(double found, double exact, double tolerance, mtn_shape shape) {
    if (!(fabs(found - exact) <= tolerance))
        fail_msg("%s: %.17g is not %.17g", mtn_shape_name(shape), found, exact);
}

/* The powers are the digits of `code`, in base 8. Returns their sum, or 99 if there are too many.
 */
static int decode(int code, int dimension, int powers[3]) {
    for (int axis = 0; axis < 3; axis++)
        powers[axis] = code >> 3 * axis & 7;
    return code >> 3 * dimension ? 99 : powers[0] + powers[1] + powers[2];
}

/* With an axis from 0 to 2, its derivative along that. */
static double monomial(const int powers[3], const double x[3], int axis) {
    double product = 1;
    for (int i = 0; i < 3; i++)
        product *= i != axis   ? pow(x[i], powers[i])
                   : powers[i] ? powers[i] * pow(x[i], powers[i] - 1)
                               : 0;
    return product;
}

static double exact_integral(const mtn_reference *reference, const int p[3]) {
    const double gammas = tgamma(p[0] + 1) * tgamma(p[1] + 1);
    if (reference->simplex)
        return gammas * tgamma(p[2] + 1) / tgamma(p[0] + p[1] + p[2] + reference->dimension + 1);
    if (reference->corners == 6)
        return gammas / tgamma(p[0] + p[1] + 3) / (p[2] + 1);
    return 1.0 / ((p[0] + 1) * (p[1] + 1) *
                  (reference->corners == 5 ? p[0] + p[1] + p[2] + 3 : p[2] + 1));
}

/* Separate cells of twice the reference cell's measure. Every other one is mirrored, and every
 * third is bent if it can be. Group "odd" has the mirrored ones. */
static mtn_mesh *create_cells(mtn_context *ctx, mtn_shape shape) {
    const mtn_reference *reference = mtn_shape_reference(shape);
    const int64_t n = reference->nodes;
    const int odd = 0;
    int64_t tags[COPIES * NODES];
    double x[COPIES * NODES][3];
    mtn_element_block blocks[COPIES];
    for (int64_t k = 0; k < COPIES * n; k++) {
        const int64_t copy = k / n;
        const double *at = reference->positions[k % n],
                     bend = reference->order > 1 && copy % 3 == 0 ? 0.3 : 0;
        tags[k] = k;
        x[k][0] =
            8.0 * (double)copy + (copy % 2 ? -2 : 2) * at[0] + 0.5 * at[1] + bend * at[1] * at[1];
        x[k][1] = at[1] + 0.25 * at[2];
        x[k][2] = at[2];
        blocks[copy] =
            (mtn_element_block){shape, 1, &tags[copy], &tags[copy * n], (int)(copy % 2), &odd};
    }
    const bool brings = mtn_rank(ctx) == 0;
    return mtn_mesh_create(
        ctx, &(mtn_mesh_desc)MTN_MESH(.name = "cells", .node_count = brings ? COPIES * n : 0,
                                      .node_tags = tags, .coordinates = x[0],
                                      .block_count = brings ? COPIES : 0, .blocks = blocks,
                                      .group_count = 1,
                                      .groups = &(mtn_group){"odd", reference->dimension, 1}));
}

static void shape_functions_interpolate_and_reproduce_polynomials(void **state) {
    (void)state;
    for (mtn_shape shape = MTN_POINT1; shape <= MTN_PYRAMID14; shape++) {
        const mtn_reference *reference = mtn_shape_reference(shape);
        for (int a = 0; a < reference->nodes; a++)
            for (int b = 0; b < reference->nodes; b++)
                assert_near(reference->rules[MTN_NODAL_RULE].samples[a].value[b], a == b, 1e-10,
                            shape);
        mtn_sample sample = {.at = {0.11, 0.23, 0.47}};
        mtn_reference_sample(reference, &sample);
        for (int code = 0, powers[3]; code < 512; code++) /* the first is the partition of unity */
            for (int axis = -1; decode(code, reference->dimension, powers) <= reference->order &&
                                axis < reference->dimension;
                 axis++) {
                double sum = 0;
                for (int a = 0; a < reference->nodes; a++)
                    sum += (axis < 0 ? sample.value[a] : sample.slope[a][axis]) *
                           monomial(powers, reference->positions[a], -1);
                assert_near(sum, monomial(powers, sample.at, axis), 1e-12, shape);
            }
        for (int axis = 0; axis < reference->dimension; axis++) {
            mtn_sample moved = sample;
            moved.at[axis] += 1e-7;
            mtn_reference_sample(reference, &moved);
            for (int a = 0; a < reference->nodes; a++)
                assert_near((moved.value[a] - sample.value[a]) / 1e-7, sample.slope[a][axis], 1e-5,
                            shape);
        }
    }
}

static void rules_integrate_monomials_up_to_their_degree(void **state) {
    mtn_mesh *mesh = create_cells(*state, MTN_LINE2);
    for (mtn_shape shape = MTN_POINT1; shape <= MTN_PYRAMID14; shape++)
        for (int degree = 1; degree <= 7; degree++) {
            const mtn_reference *reference = mtn_shape_reference(shape);
            const mtn_rule rule = mtn_mesh_rule(mesh, shape, degree);
            for (int code = 0, powers[3]; code < 512; code++) {
                if (decode(code, reference->dimension, powers) > degree)
                    continue;
                double sum = 0;
                for (int q = 0; q < rule.count; q++)
                    sum += rule.samples[q].weight * monomial(powers, rule.samples[q].at, -1);
                assert_near(sum / exact_integral(reference, powers), 1, 1e-13, shape);
            }
        }
}

static void linear_pair(const double x[3], double *values, void *user) {
    (void)user;
    values[0] = 7;
    values[1] = 1 + x[0] + 2 * x[1] + 3 * x[2];
}

/* Integrates how far a linear field, and the gradients, are from the truth. The corners give it on
 * straight cells. Also assembles the shape functions' integrals. */
static void compare_linear(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at)
        for (int basis = 0; basis < 2; basis++) {
            mtn_quadrature *with = basis ? mtn_corners_at(at) : at;
            const double *value = mtn_value_at(with, 0, 1), *other = mtn_value_at(with, 0, 0);
            const mtn_reals *x = mtn_position_at(at), *gradient = mtn_gradient_at(with, 0, 1);
            const mtn_triple *shapes = mtn_shape_gradients(with);
            double *miss = mtn_integral_at(at, 0);
            for (int e = 0; e < at->count; e++) {
                const mtn_element cell = mtn_batch_element(batch, at->index[e]);
                if (basis && lround(cell.coordinates[0] / 8) % 3 == 0)
                    continue;
                miss[e] +=
                    fabs(value[e] - (1 + x[0][e] + 2 * x[1][e] + 3 * x[2][e])) + fabs(other[e] - 7);
                for (int i = 0; i < 3; i++) {
                    const double exact = i < at->reference->dimension ? i + 1 : 0;
                    double sum = 0;
                    for (int a = 0; a < with->nodes; a++)
                        sum += shapes[a][i][e] * batch->in[0][2 * cell.nodes[a] + 1];
                    miss[e] += fabs(gradient[i][e] - exact) + fabs(sum - exact);
                }
                for (int a = 0; !basis && a < at->nodes; a++)
                    at->vector[a][e] += at->weight[e] * at->value[a];
            }
        }
}

static void flow_of_position(const mtn_element_batch *batch, void *user) {
    (void)user;
    MTN_FOR_QUADRATURE(batch, 6, at) {
        const mtn_reals *x = mtn_position_at(at), *normal = mtn_normal_at(at);
        double *flow = mtn_integral_at(at, 0);
        MTN_FOR_LANES(e)
            flow[e] += at->weight[e] * MTN_DOT(x, normal, e);
    }
}

static void loops_have_exact_fields_measures_and_normals(void **state) {
    mtn_context *ctx = *state;
    for (mtn_shape shape = MTN_LINE2; shape <= MTN_PYRAMID14; shape++) {
        mtn_mesh *mesh = create_cells(ctx, shape);
        const double one = 2 * exact_integral(mtn_shape_reference(shape), (int[3]){0});
        mtn_field *u = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 2);
        mtn_field *shares = mtn_field_create(mtn_mesh_nodes(mesh), "shares", MTN_DOUBLE, 1);
        mtn_mesh_hold(mesh, NULL, u, &(mtn_hold_desc)MTN_HOLD(.function = linear_pair));
        mtn_loop *cells = mtn_mesh_group_loop(mesh, "odd", compare_linear, NULL);
        mtn_loop_reads(cells, u);
        mtn_loop_assembles(cells, NULL, shares);
        const double miss = mtn_loop_evaluate(cells, MTN_SUM);
        mtn_loop *sides = mtn_mesh_group_loop(mesh, "*", flow_of_position, NULL);
        const double flow = mtn_loop_evaluate(sides, MTN_SUM);
        assert_ok(ctx);
        assert_near(miss, 0, 1e-8, shape);
        assert_near(flow, mtn_shape_dimension(shape) * COPIES * one, 1e-10, shape);
        assert_near(mtn_mesh_measure(mesh, NULL), COPIES * one, 1e-11, shape);
        assert_near(mtn_mesh_integral(mesh, "odd", u, 0), 7 * 5 * one, 1e-11, shape);
        assert_near(mtn_field_sum(shares), 5 * one, 1e-11, shape);
        mtn_loop_destroy(cells);
        mtn_loop_destroy(sides);
        mtn_mesh_destroy(mesh);
    }
}

static int count_flags(mtn_context *ctx, const mtn_field *flags) {
    mtn_tally sum = MTN_TALLY(MTN_SUM);
    const uint8_t *flag = mtn_field_view(flags);
    for (int64_t at = 0; at < 2 * mtn_layout_owned(mtn_field_layout(flags)); at++)
        mtn_tally_add(&sum, 1, &(double){flag[at]});
    double total;
    mtn_tally_reduce(ctx, 1, &sum, &total);
    return (int)total;
}

static void holds_add_up_by_group_and_component(void **state) {
    mtn_mesh *mesh = create_cells(*state, MTN_QUAD9);
    mtn_field *u = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 2);
    mtn_field *fixed =
        mtn_mesh_hold(mesh, "*", u, &(mtn_hold_desc)MTN_HOLD(.components = 1, .value = 3));
    assert_int_equal(count_flags(*state, fixed), 8 * COPIES);
    const mtn_hold_desc middles =
        MTN_HOLD(.components = 2, .value = 1000, .fixed = fixed, .between_corners = true);
    assert_ptr_equal(mtn_mesh_hold(mesh, "odd", u, &middles), fixed);
    assert_int_equal(count_flags(*state, fixed), 8 * COPIES + 5 * 5);
    assert_true(mtn_field_sum(u) == 3 * 8 * COPIES + 1000 * 5 * 5);
}

typedef enum {
    NO_GROUP,
    NO_INPUT,
    NO_REDUCTION,
    NO_NORMAL,
    HIGH_DEGREE,
    LEFT_EARLY,
    FLAT,
    FOLDED
} slip;

static void slip_up(const mtn_element_batch *batch, void *user) {
    const slip made = *(const slip *)user;
    MTN_FOR_QUADRATURE(batch, made == HIGH_DEGREE ? 64 : 2, at) {
        mtn_integral_at(at, made == NO_REDUCTION);
        if (made == NO_INPUT)
            mtn_value_at(at, 0, 0);
        if (made == NO_NORMAL)
            mtn_normal_at(at);
        if (made == LEFT_EARLY)
            break;
    }
}

static void slips_are_refused_with_their_cause(void **state) {
    static const char *const causes[] = {"cells has no group \"Odd\"; it has \"odd\", ",
                                         "has no input 0",
                                         "has no reduction 1",
                                         "has no outward normal",
                                         "no quadrature rule of degree 64",
                                         "run each to its end",
                                         "has zero area",
                                         "folds over itself"};
    for (slip made = NO_GROUP; made <= FOLDED; made++) {
        mtn_mesh *mesh = create_cells(*state, MTN_QUAD4);
        double *x = mtn_field_edit(mtn_mesh_coordinates(mesh));
        MTN_FOR_OWNED(mtn_mesh_nodes(mesh), node)
            if (made == FLAT || (made == FOLDED && mtn_mesh_node_tag(mesh, node) % 4 == 2))
                x[3 * node + 1] = made == FLAT ? 0 : -0.5;
        mtn_loop_evaluate(
            mtn_mesh_group_loop(mesh, made == NO_GROUP ? "Odd" : "odd", slip_up, &made), MTN_SUM);
        assert_refused(state, causes[made]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(shape_functions_interpolate_and_reproduce_polynomials),
        PARALLEL_TEST(rules_integrate_monomials_up_to_their_degree),
        PARALLEL_TEST(loops_have_exact_fields_measures_and_normals),
        PARALLEL_TEST(holds_add_up_by_group_and_component),
        PARALLEL_TEST(slips_are_refused_with_their_cause),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
