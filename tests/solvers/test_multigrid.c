/* Multigrid on lattices of conductors and of springs, with solutions that are chosen beforehand. */
#include "krylov/solver.h"
#include "shared_model.h"
#include <math.h>
#include <string.h>

/* Scalars flow along the axes. Springs join each point to all 26 or 8 round it. */
typedef struct {
    model matrix;
    int64_t size[3];
    double contrast; /* of the links inside cubes that touch neither each other nor a side */
    double film;     /* on the diagonal at x = 0 */
    double length;   /* from one point to the next */
} lattice;

static void locate(const lattice *body, int64_t id, int64_t at[3]) {
    for (int axis = 0; axis < 3; id /= body->size[axis++])
        at[axis] = id % body->size[axis];
}

static int64_t neighbours(const model *self, int64_t id, int64_t *ids) {
    const lattice *body = (const lattice *)self;
    int64_t at[3], count = 0;
    locate(body, id, at);
    for (int k = 0; k < 27; k++) {
        const int step[3] = {k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
        bool linked = self->components > 1 || !!step[0] + !!step[1] + !!step[2] <= 1;
        for (int axis = 0; axis < 3; axis++)
            linked &= at[axis] + step[axis] >= 0 && at[axis] + step[axis] < body->size[axis];
        if (linked)
            ids[count++] = id + step[0] + body->size[0] * (step[1] + body->size[1] * step[2]);
    }
    return count;
}

static double link_between(const lattice *body, int64_t a, int64_t b, int64_t i, int64_t j) {
    int64_t from[3], to[3], square = 0;
    locate(body, a, from);
    locate(body, b, to);
    bool inside = body->contrast > 0;
    for (int axis = 0; axis < 3; axis++) {
        square += (to[axis] - from[axis]) * (to[axis] - from[axis]);
        inside &= from[axis] / 5 % 2 && to[axis] / 5 % 2;
    }
    const int64_t along = body->matrix.components > 1 ? (to[i] - from[i]) * (to[j] - from[j]) : 1;
    return (inside ? body->contrast : 1) * (double)along / (double)square;
}

static double stiffness(const model *self, int64_t row, int64_t column) {
    const lattice *body = (const lattice *)self;
    const int64_t c = self->components, id = row / c;
    if (column / c != id)
        return -link_between(body, id, column / c, row % c, column % c);
    int64_t ids[27];
    double sum = row == column && id % body->size[0] == 0 ? body->film : 0;
    for (int64_t k = neighbours(self, id, ids) - 1; k >= 0; k--)
        if (ids[k] != id)
            sum += link_between(body, id, ids[k], row % c, column % c);
    return sum;
}

static lattice block(int components, int64_t x, int64_t y, int64_t z) {
    return (lattice){{x * y * z, components, neighbours, stiffness, .gathered = false},
                     {x, y, z},
                     .film = 1,
                     .length = 1};
}

static double chosen(const lattice *body, int64_t unknown) {
    const int64_t x = unknown / body->matrix.components % body->size[0];
    return pow((double)x / (double)body->size[0], 2) + 0.01 * noise(unknown, 5);
}

static void build(void **state, lattice *body) {
    model *a = &body->matrix;
    model_build(*state, a);
    for (int64_t at = 0; at < a->owned; at++)
        a->xs[at] = chosen(body, model_unknown(a, at));
    mtn_matrix_apply(a->matrix, a->x, a->b);
}

static mtn_field *coordinates_of(const lattice *body) {
    mtn_layout *layout = body->matrix.layout;
    mtn_field *field = mtn_field_create(layout, "coordinates", MTN_DOUBLE, 3);
    double *x = mtn_field_data(field);
    for (int64_t slot = 0, at[3]; slot < mtn_layout_owned(layout); slot++) {
        locate(body, mtn_layout_id(layout, slot), at);
        for (int axis = 0; axis < 3; axis++)
            x[3 * slot + axis] = body->length * (double)(at[axis] + 1000);
    }
    return field;
}

/* Finds the chosen solution from zero, but for a constant where the body is insulated. */
static int64_t solve_with(mtn_solver *solver, const lattice *body) {
    const model *a = &body->matrix;
    memset(a->xs, 0, a->owned * sizeof *a->xs);
    if (!mtn_solver_solve(solver, a->b, a->x))
        fail_msg("%s", mtn_solver_outcome(solver));
    const double shift = body->film == 0 ? a->xs[0] - chosen(body, model_unknown(a, 0)) : 0;
    for (int64_t at = 0; at < a->owned; at++)
        assert_true(fabs(a->xs[at] - shift - chosen(body, model_unknown(a, at))) < 1e-4);
    return mtn_solver_iterations(solver);
}

static int64_t iterations_for(void **state, lattice *body) {
    build(state, body);
    const bool turns = body->matrix.components > 1 && body->length > 0;
    const mtn_solver_desc desc = MTN_SOLVER(.tolerance = 1e-12, .constant_null_space = !body->film,
                                            .preconditioner = MTN_MULTIGRID_ONLY,
                                            .coordinates = turns ? coordinates_of(body) : NULL);
    mtn_solver *solver = mtn_solver_create(body->matrix.matrix, &desc);
    const int64_t iterations = solve_with(solver, body);
    mtn_solver_destroy(solver);
    return iterations;
}

static void bits_and_iterations_are_the_same_on_any_layout(void **state) {
    const lattice bodies[] = {block(1, 25, 24, 23), block(2, 70, 40, 1), block(3, 60, 8, 7)};
    for (size_t k = 0; k < sizeof bodies / sizeof *bodies; k++) {
        lattice scattered = bodies[k], gathered = bodies[k];
        gathered.matrix.gathered = true;
        const int64_t iterations = iterations_for(state, &scattered);
        assert_in_range(iterations, 1, 40);
        assert_int_equal(iterations_for(state, &gathered), iterations);
        assert_int_equal(mtn_field_digest(1, &scattered.matrix.x),
                         mtn_field_digest(1, &gathered.matrix.x));
    }
}

static void iterations_hardly_grow_with_size_contrast_or_insulation(void **state) {
    lattice small = block(1, 10, 10, 10), bodies[4];
    const int64_t few = iterations_for(state, &small);
    for (int k = 0; k < 4; k++)
        bodies[k] = k == 0 ? block(1, 30, 30, 30) : block(1, 25, 25, 15);
    bodies[1].contrast = 1e6;
    bodies[2].contrast = 1e-6;
    bodies[3].film = 0;
    for (int k = 0; k < 4; k++)
        assert_in_range(iterations_for(state, &bodies[k]), 1, few * 3 / 2);
}

static void rotations_speed_a_slender_beam_in_any_unit_of_length(void **state) {
    lattice blind = block(3, 200, 3, 3), beam = blind, tiny = blind;
    blind.length = 0;
    tiny.length = 0x1p-30;
    const int64_t iterations = iterations_for(state, &beam);
    assert_in_range(iterations, 1, iterations_for(state, &blind) / 2);
    assert_in_range(iterations_for(state, &tiny), iterations - 1, iterations + 1);
}

static void levels_follow_a_changed_matrix_and_repeat_on_the_same(void **state) {
    lattice body = block(3, 12, 6, 6);
    const model *a = &body.matrix;
    build(state, &body);
    const mtn_solver_desc desc =
        MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY, .coordinates = coordinates_of(&body));
    mtn_solver *early = mtn_solver_create(a->matrix, &desc);
    solve_with(early, &body);
    mtn_field *fixed = mtn_field_create(a->layout, "fixed", MTN_BYTE, 3);
    uint8_t *flags = mtn_field_data(fixed);
    for (int64_t at = 0; at < a->owned; at++)
        flags[at] = model_unknown(a, at) % 3 == 1 || noise(model_unknown(a, at), 1) > 0.8;
    mtn_matrix_constrain(a->matrix, fixed, a->x, a->b);
    solve_with(mtn_solver_create(a->matrix, &desc), &body);
    const uint64_t fresh = mtn_field_digest(1, &a->x);
    for (int again = 0; again < 2; again++) {
        solve_with(early, &body);
        assert_int_equal(mtn_field_digest(1, &a->x), fresh);
    }
}

/* Only rounding makes a cycle indefinite, so the test turns it as a solve then would. */
static void safer_cycle_lasts_for_one_solve(void **state) {
    lattice body = block(2, 60, 45, 1);
    build(state, &body);
    mtn_matrix *matrix = body.matrix.matrix;
    const mtn_solver_desc desc =
        MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY, .coordinates = coordinates_of(&body));
    mtn_solver *const solvers[] = {mtn_solver_create(matrix, &desc),
                                   mtn_operator_solver(mtn_matrix_operator(matrix),
                                                       mtn_matrix_preconditioner(matrix, &desc),
                                                       NULL)};
    for (int k = 0; k < 2; k++) {
        uint64_t digests[3];
        for (int turn = 0; turn < 3; turn++) {
            assert_true(turn != 1 || mtn_solver_set_safe(solvers[k], true));
            solve_with(solvers[k], &body);
            digests[turn] = mtn_field_digest(1, &body.matrix.x);
        }
        assert_true(digests[1] != digests[0] && digests[2] == digests[0]);
    }
}

static void loaded_body_that_nothing_holds_is_found_singular(void **state) {
    for (int components = 1; components <= 3; components++) {
        lattice body = block(components, 20, 12, components == 2 ? 1 : 6);
        const model *a = &body.matrix;
        body.film = 0;
        build(state, &body);
        for (int64_t at = 0; at < a->owned; at++)
            a->bs[at] = 1;
        const mtn_solver_desc desc =
            MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY,
                       .coordinates = components > 1 ? coordinates_of(&body) : NULL);
        mtn_solver *solver = mtn_solver_create(a->matrix, &desc);
        assert_false(mtn_solver_solve(solver, a->b, a->x));
        assert_non_null(strstr(mtn_solver_outcome(solver), "singular"));
        assert_in_range(mtn_solver_iterations(solver), 0, 50);
    }
}

static void coordinates_for_scalars_are_refused(void **state) {
    lattice body = block(1, 4, 4, 4);
    build(state, &body);
    const mtn_solver_desc desc =
        MTN_SOLVER(.preconditioner = MTN_MULTIGRID_ONLY, .coordinates = coordinates_of(&body));
    assert_null(mtn_solver_create(body.matrix.matrix, &desc));
    assert_refused(state, "displacements of 2 or 3 components");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(bits_and_iterations_are_the_same_on_any_layout),
        PARALLEL_TEST(iterations_hardly_grow_with_size_contrast_or_insulation),
        PARALLEL_TEST(rotations_speed_a_slender_beam_in_any_unit_of_length),
        PARALLEL_TEST(levels_follow_a_changed_matrix_and_repeat_on_the_same),
        PARALLEL_TEST(safer_cycle_lasts_for_one_solve),
        PARALLEL_TEST(loaded_body_that_nothing_holds_is_found_singular),
        PARALLEL_TEST(coordinates_for_scalars_are_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
