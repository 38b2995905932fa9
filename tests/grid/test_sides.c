/* Slip walls, sides that differ by component in a solve, and fills of each component. */
#include "parallel.h"

#include "container.h"
#include <math.h>
#include <muntin.h>

static const double PI = 3.14159265358979323846;

/* A component is a product of a sine or a cosine along each axis, with half a wave in the box. */
typedef struct {
    mtn_location location;
    int components;
    unsigned sines[3]; /* for each component, the axes across whose walls it changes sign */
} mode;

static double wave(const mode *shape, const double x[3], int component) {
    double value = 1 + component;
    for (int axis = 0; axis < 3; axis++)
        value *= shape->sines[component] >> axis & 1 ? sin(PI * x[axis]) : cos(PI * x[axis]);
    return value;
}

static void waves(const double x[3], double *values, void *user) {
    const mode *shape = user;
    for (int component = 0; component < shape->components; component++)
        values[component] += wave(shape, x, component);
}

static void error_in_the_halo(const mtn_box *box, void *user) {
    const mode *shape = user;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        box->terms[0][c] = 0;
        for (int corner = 0; corner < 27; corner++) {
            const int64_t index[] = {i, j, k};
            int64_t slot = c;
            double x[3];
            for (int axis = 0, rest = corner; axis < 3; axis++, rest /= 3) {
                const int64_t offset = 2 * (rest % 3) - 2;
                const double shift = shape->location >> axis & 1 ? 0 : 0.5;
                x[axis] = ((double)(index[axis] + offset) + shift) * box->spacing[axis];
                slot += offset * box->stride[axis];
            }
            for (int n = 0; n < shape->components; n++)
                box->terms[0][c] +=
                    fabs(box->in[0][slot * shape->components + n] - wave(shape, x, n));
        }
    }
}

static void slip_walls_continue_the_modes_of_a_box(void **state) {
    mode modes[] = {{MTN_CENTERS, 1, {0}},       {MTN_CENTERS, 3, {1, 2, 4}}, {MTN_CORNERS, 1, {0}},
                    {MTN_CORNERS, 3, {1, 2, 4}}, {MTN_X_FACES, 1, {1}},       {MTN_Y_FACES, 1, {2}},
                    {MTN_Z_FACES, 2, {4, 4}},    {MTN_CENTERS, 2, {0, 2}}};
    mtn_grid *grid = mtn_grid_create(
        *state, &(mtn_grid_desc)MTN_GRID(.size = {5, 4, 3}, .upper = {1, 1, 1}, .halo = 2,
                                         .diagonals = true, .boundary = MTN_SLIP));
    for (mode *shape = modes; shape < modes + sizeof modes / sizeof *modes; shape++) {
        mtn_grid_field_desc desc =
            MTN_GRID_FIELD(.components = shape->components, .location = shape->location);
        const mtn_boundary odd = {.kind = MTN_ODD}, walls[2 * 6] = {[6 + 2] = odd, odd};
        if (shape->location == MTN_CENTERS && shape->components == 2) { /* no scalar or vector */
            desc.boundary = MTN_EVEN;
            desc.component_sides = walls;
        }
        mtn_field *field = mtn_grid_field_create(grid, &desc);
        mtn_grid_fill_components(grid, field, waves, shape);
        mtn_loop *loop = MTN_GRID_LOOP(grid, error_in_the_halo, shape, MTN_READS(field));
        assert_true(mtn_loop_evaluate(loop, MTN_MAX) < 1e-12);
    }
}

static void minus_laplacians(const mtn_box *box, void *user) {
    (void)user;
    const double *x = box->in[0];
    const ptrdiff_t up = 2 * box->stride[1];
    MTN_FOR_CELLS(box, c)
        for (int64_t n = 2 * c; n < 2 * c + 2; n++)
            box->out[0][n] = 4 * x[n] - x[n - 2] - x[n + 2] - x[n - up] - x[n + up];
}

static void ramps(const double x[3], double *values, void *user) {
    (void)user;
    values[0] = 1 + 2 * x[0];
    values[1] = 7 - x[1];
}

static void each_component_is_solved_between_its_own_sides(void **state) {
    const mtn_boundary sides[2 * 4] = {{MTN_ODD, .value = 1},
                                       {MTN_ODD, .value = 19},
                                       [6] = {MTN_ODD, .value = 7},
                                       {MTN_ODD, .value = 2}};
    const mtn_location locations[] = {MTN_CENTERS, MTN_X_FACES, MTN_CORNERS};
    mtn_grid *grid =
        mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {9, 5}, .boundary = MTN_EVEN));
    for (int k = 0; k < 3; k++) {
        const mtn_grid_field_desc desc =
            MTN_GRID_FIELD(.components = 2, .location = locations[k], .component_sides = sides);
        mtn_field *x = mtn_grid_field_create(grid, &desc);
        mtn_field *b = mtn_field_create(mtn_field_layout(x), "b", MTN_DOUBLE, 2);
        mtn_loop *loop = MTN_GRID_LOOP(grid, minus_laplacians, NULL, MTN_READS(x), MTN_WRITES(b));
        /* A mirror through a point on the side counts its neighbour twice. */
        mtn_solver *solver = mtn_loop_solver(
            loop, &(mtn_solver_desc)MTN_SOLVER(.tolerance = 1e-12, .unsymmetric = k > 0));
        if (!mtn_solver_solve(solver, b, x))
            fail_msg("%s", mtn_solver_outcome(solver));
        mtn_grid_fill_components(grid, b, ramps, NULL);
        mtn_field_axpby(b, -1, x, 1);
        assert_true(mtn_field_norm(b, MTN_NORM_MAX) < 1e-8);
    }
}

static void ignore(const mtn_box *box, void *user) {
    (void)box;
    (void)user;
}

static void sides_that_cannot_be_met_are_refused(void **state) {
    const mtn_boundary wrap = {.kind = MTN_PERIODIC}, call = {MTN_CALLBACK, .kernel = ignore};
    const struct {
        mtn_boundary sides[2 * 2];
        const char *words;
    } cases[] = {
        {{[2] = wrap, wrap}, "low x side of field \"q\" must be periodic for every component"},
        {{[1] = call, [3] = {MTN_CALLBACK, .kernel = ignore, .user = state}}, "two callbacks"},
        {{[3] = {.value = 1}}, "high x side has a value or a kernel, but no kind"},
        {{{0}}, "which of the 2 components of field \"q\" cross a wall"},
    };
    for (size_t k = 0; k < (mtn_ranks(*state) > 2 ? 1 : sizeof cases / sizeof *cases); k++) {
        mtn_grid *grid =
            mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {8}, .boundary = MTN_SLIP));
        const mtn_grid_field_desc desc =
            MTN_GRID_FIELD(.name = "q", .components = 2, .component_sides = cases[k].sides);
        mtn_field *field = mtn_grid_field_create(grid, &desc);
        mtn_loop_iterate(MTN_GRID_LOOP(grid, ignore, NULL, MTN_READS(field)), 1);
        assert_refused(state, cases[k].words);
    }
}

static void a_scalar_on_the_corners_of_a_line_is_not_held_by_slip_walls(void **state) {
    mtn_grid *grid =
        mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {8}, .boundary = MTN_SLIP));
    for (int corners = 0; corners < 2; corners++) {
        mtn_field *u = mtn_grid_field_at(grid, "u", corners ? MTN_CORNERS : MTN_X_FACES, NULL);
        mtn_field_fill(u, 1);
        mtn_field_update_ghosts(u);
        assert_true(mtn_field_sum(u) == (corners ? 9 : 7));
    }
}

static void ghosts_that_slip_walls_cannot_set_are_refused(void **state) {
    mtn_grid *grid =
        mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {4, 4}, .boundary = MTN_SLIP));
    mtn_field *q = mtn_grid_field_create(
        grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = "q", .components = 3));
    mtn_field_set_ghosts(q, false); /* as after a restart, which must not be refused */
    assert_ok(*state);
    mtn_field_update_ghosts(q);
    assert_refused(state, "which of the 3 components of field \"q\" cross a wall");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(slip_walls_continue_the_modes_of_a_box),
        PARALLEL_TEST(each_component_is_solved_between_its_own_sides),
        PARALLEL_TEST(a_scalar_on_the_corners_of_a_line_is_not_held_by_slip_walls),
        PARALLEL_TEST(ghosts_that_slip_walls_cannot_set_are_refused),
        PARALLEL_TEST(sides_that_cannot_be_met_are_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
