/* With every block refined, a uniform grid's kernels give that grid's bits. */
#include "shared_trees.h"

#include <math.h>

static double wave(const double x[3], void *user) {
    (void)user;
    return sin(17 * x[0] + 29 * x[1] * x[1] + 11 * x[2]);
}

static double patches(const double x[3], void *user) {
    return x[0] > 0.4 && wave(x, user) > -0.3;
}

static void waves(const double x[3], double *values, void *user) {
    for (int part = 0; part < TREE_WIDTH; part++)
        values[part] = wave(x, user) + part * x[0];
}

/* Reads all that the grid allows, of a field of doubles and one of floats. */
static void mix(const mtn_box *box, void *user) {
    const tree_case *the = user;
    const int halo = the->box.halo;
    const float *single = (const float *)(const void *)box->in[1];
    ptrdiff_t diagonal = 0;
    for (int axis = 0; axis < the->dimension && the->box.diagonals; axis++)
        diagonal += box->stride[axis] * (box->step >> axis & 1 ? halo : -1);
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        double sum = (double)(i + 2 * j + 3 * k + box->cells[0]) * box->spacing[0] * 0.01;
        for (int part = 0; part < TREE_WIDTH; part++) {
            const double *u = box->in[0] + part;
            sum += u[TREE_WIDTH * (c + diagonal)] - u[TREE_WIDTH * (c - diagonal)];
            for (int axis = 0; axis < the->dimension; axis++)
                for (int way = -halo; way <= halo; way++) {
                    const ptrdiff_t other = c + way * box->stride[axis];
                    sum = 0.7 * sum + 0.2 * u[TREE_WIDTH * other] + 0.1 * single[other];
                }
            box->out[0][TREE_WIDTH * c + part] = sum;
        }
        ((float *)(void *)box->out[1])[c] = (float)sum;
        box->terms[0][c] = box->terms[1][c] = sum;
        box->terms[2][c] = 1;
    }
}

typedef struct {
    uint64_t digest;
    double results[6];
} outcome;

/* The fields are doubles, floats and a mask. */
static outcome take_steps(mtn_loop *loop, mtn_field *const fields[3]) {
    mtn_loop_uses(loop, MTN_LIST(mtn_declaration, MTN_UPDATES(fields[0], fields[1])));
    mtn_loop_reduces(loop, MTN_MIN);
    mtn_loop_integrates(loop);
    mtn_loop_integrates(loop);
    outcome got;
    for (int masked = 0; masked < 2; masked++) {
        mtn_loop_only(loop, masked ? fields[2] : NULL);
        mtn_loop_iterate(loop, 3 - masked);
        for (int k = 0; k < 3; k++)
            got.results[3 * masked + k] = mtn_loop_result(loop, k);
    }
    got.digest = mtn_field_digest(3, fields);
    mtn_loop_destroy(loop);
    return got;
}

static void tag_all(const mtn_box *box, void *user) {
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = *(const double *)user;
}

static void compare_case(mtn_context *ctx, int number) {
    tree_case the;
    draw_tree_case(&the, number);
    the.tree.levels = 1 + (number / 2 + 1) % (the.dimension == 3 ? 2 : 3);
    const mtn_grid_field_desc descs[] = {
        MTN_GRID_FIELD(.name = "u", .components = TREE_WIDTH, .component_sides = the.mixed_sides),
        MTN_GRID_FIELD(.name = "single", .type = MTN_FLOAT),
        MTN_GRID_FIELD(.name = "mask", .type = MTN_BYTE)};
    mtn_adaptive *tree = mtn_adaptive_create(ctx, &the.box, &the.tree);
    double tag = 1, volume = 1;
    mtn_loop *tags = mtn_adaptive_loop(tree, tag_all, &tag);
    int refinements = 0;
    while (mtn_adaptive_refine(tree, tags))
        refinements++;
    assert_int_equal(refinements, the.tree.levels - 1);
    move_at_random(ctx, tree, the.seed);
    for (int axis = 0; axis < the.dimension; axis++) {
        the.box.size[axis] <<= refinements;
        volume *= the.box.upper[axis] - the.box.lower[axis];
    }
    mtn_grid *grid = mtn_grid_create(ctx, &the.box);
    mtn_field *on_tree[3], *on_grid[3];
    for (int k = 0; k < 3; k++) {
        on_tree[k] = mtn_adaptive_field_create(tree, &descs[k]);
        on_grid[k] = mtn_grid_field_create(grid, &descs[k]);
    }
    mtn_adaptive_fill_components(tree, on_tree[0], waves, NULL);
    mtn_grid_fill_components(grid, on_grid[0], waves, NULL);
    for (int k = 1; k < 3; k++) {
        mtn_adaptive_fill(tree, on_tree[k], k == 1 ? wave : patches, NULL);
        mtn_grid_fill(grid, on_grid[k], k == 1 ? wave : patches, NULL);
    }
    const outcome adaptive = take_steps(mtn_adaptive_loop(tree, mix, &the), on_tree);
    const outcome uniform = take_steps(mtn_grid_loop(grid, mix, &the), on_grid);
    assert_ok(ctx);
    assert_memory_equal(&adaptive, &uniform, sizeof uniform);
    assert_true(fabs(uniform.results[2] / volume - 1) < 1e-14);

    const int64_t cells = mtn_adaptive_cells(tree);
    tag = 0.2;
    assert_false(mtn_adaptive_refine(tree, tags));
    assert_int_equal(mtn_adaptive_regrid(tree, tags), refinements > 0);
    assert_int_equal(mtn_adaptive_cells(tree), refinements ? cells >> the.dimension : cells);
    mtn_loop_destroy(tags);
    mtn_adaptive_destroy(tree);
    mtn_grid_destroy(grid);
}

static void a_full_tree_has_the_bits_of_a_uniform_grid(void **state) {
    for (int number = 0; number < tree_case_count(*state); number++)
        compare_case(*state, number);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(a_full_tree_has_the_bits_of_a_uniform_grid)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
