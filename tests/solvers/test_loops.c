/* Loops over ranges, elements and pairs as operators, on problems with exact solutions. */
#include "parallel.h"
#include <math.h>

enum { COUNT = 12 };

/* x + the sum of its differences from its neighbours. */
static void screened_springs(const mtn_pairs *pairs, void *user) {
    (void)user;
    for (int64_t slot = pairs->first; slot < pairs->end; slot++) {
        double sum = pairs->in[0][slot];
        MTN_FOR_PAIRS(pairs, slot, pair)
            sum += pairs->in[0][slot] - pairs->in[0][pairs->other[pair]];
        pairs->out[0][slot] = sum;
    }
}

static void triple(const mtn_range *range, void *user) {
    (void)user;
    for (int64_t slot = range->first; slot < range->end; slot++)
        range->out[0][slot] = 3 * range->in[0][slot];
}

static void wave_on_a_ring_of_particles_is_divided_by_its_eigenvalue(void **state) {
    const mtn_particles_desc desc = MTN_PARTICLES(.count = COUNT, .upper = {COUNT}, .cutoff = 1.5);
    mtn_particles *ring = mtn_particles_create(*state, &desc);
    mtn_layout *layout = mtn_particles_layout(ring);
    mtn_field *x = mtn_field_create(layout, "x", MTN_DOUBLE, 1);
    mtn_field *b = mtn_field_create(layout, "b", MTN_DOUBLE, 1);
    double *positions = mtn_field_edit(mtn_particles_positions(ring)), *load = mtn_field_edit(b);
    MTN_FOR_OWNED(layout, slot) {
        positions[3 * slot] = (double)(5 * mtn_layout_id(layout, slot) % COUNT);
        load[slot] = cos(2 * M_PI * positions[3 * slot] / COUNT);
    }
    mtn_loop *loops[] = {mtn_particles_pair_loop(ring, screened_springs, NULL),
                         mtn_layout_loop(layout, triple, NULL)};
    const double eigenvalues[] = {3 - 2 * cos(2 * M_PI / COUNT), 3};
    mtn_solver *solver = NULL;
    for (int k = 0; k < 2; k++) {
        mtn_loop_reads(loops[k], x);
        mtn_loop_writes(loops[k], b);
        solver = mtn_loop_solver(loops[k], NULL);
        assert_true(mtn_solver_solve(solver, b, x));
        mtn_field_axpby(x, 1, b, -eigenvalues[k]);
        assert_true(mtn_field_norm(x, MTN_NORM_MAX) < 1e-9);
    }
    assert_ok(*state);
    mtn_particles_add(ring, 1);
    assert_false(mtn_solver_solve(solver, b, x));
    assert_refused(state, "the operator was made before its layout moved");
}

/* The lumped mass of a unit square, and springs along its edges, times x. */
static void squares(const mtn_element_batch *batch, void *user) {
    (void)user;
    for (int64_t at = 0; at < 4 * batch->count; at++) {
        const double *x = batch->in[0];
        const int64_t *nodes = batch->nodes + at / 4 * 4;
        batch->vectors[at] =
            2.25 * x[nodes[at % 4]] - x[nodes[(at + 1) % 4]] - x[nodes[(at + 3) % 4]];
    }
}

static void assembled_vector_is_a_product(void **state) {
    int64_t tags[2 * COUNT + 2], nodes[4 * COUNT];
    double points[2 * COUNT + 2][3] = {{0}};
    for (int64_t k = 0; k < 2 * COUNT + 2; k++) {
        tags[k] = k;
        points[k][0] = floor((double)k / 2);
        points[k][1] = (double)(k % 2);
    }
    for (int64_t k = 0; k < 4 * COUNT; k++)
        nodes[k] = k / 4 * 2 + (int64_t[]){0, 2, 3, 1}[k % 4];
    const bool brings = mtn_rank(*state) == 0;
    const mtn_element_block block = {MTN_QUAD4, COUNT, tags, .nodes = nodes};
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = brings * (2 * COUNT + 2), .node_tags = tags,
                 .coordinates = points[0], .block_count = brings, .blocks = &block);
    mtn_mesh *mesh = mtn_mesh_create(*state, &desc);
    mtn_layout *layout = mtn_field_layout(mtn_mesh_coordinates(mesh));
    mtn_field *x = mtn_field_create(layout, "x", MTN_DOUBLE, 1);
    mtn_field *b = mtn_field_create(layout, "b", MTN_DOUBLE, 1);
    mtn_loop *loop = mtn_mesh_element_loop(mesh, 2, squares, NULL);
    mtn_loop_reads(loop, x);
    mtn_loop_assembles(loop, NULL, b);

    /* A load of 7 times each node's area gives 7 everywhere. */
    const double *at = mtn_field_view(mtn_mesh_coordinates(mesh));
    double *load = mtn_field_edit(b);
    MTN_FOR_OWNED(layout, slot)
        load[slot] = at[3 * slot] == 0 || at[3 * slot] == COUNT ? 1.75 : 3.5;
    assert_true(mtn_solver_solve(mtn_loop_solver(loop, NULL), b, x));
    assert_true(mtn_field_min(x) > 7 - 1e-8 && mtn_field_max(x) < 7 + 1e-8);
    assert_ok(*state);

    mtn_loop_assembles(loop, mtn_mesh_matrix(mesh, 1), b);
    assert_null(mtn_loop_operator(loop));
    assert_refused(state, "and no matrix");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(wave_on_a_ring_of_particles_is_divided_by_its_eigenvalue),
        PARALLEL_TEST(assembled_vector_is_a_product),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
