/* GMRES on convection with diffusion and on random matrices, whose solutions are known. */
#include "shared_model.h"
#include <math.h>
#include <string.h>

enum { LENGTH = 20, SIDE = 14 };

/* Central differences along a chain. The parameter is half the cell's Péclet number. */
static double drift(const model *self, int64_t row, int64_t column) {
    return row == column ? 2 : -1 + self->parameter * (double)(column - row);
}

/* The same, with rows of the identity at both ends, whose columns stay. */
static double drift_between_ends(const model *self, int64_t row, int64_t column) {
    return row % (self->size - 1) == 0 ? row == column : drift(self, row, column);
}

/* The parameter is the unit of all rows. */
static double drift_in_units(const model *self, int64_t row, int64_t column) {
    return self->parameter * (row == column ? 2 : row > column ? -1.5 : -0.5);
}

/* Every fifth row has the parameter as its unit. */
static double uneven_rows(const model *self, int64_t row, int64_t column) {
    return drift_in_units(self, row, column) / (row % 5 == 0 ? 1 : self->parameter);
}

/* Rows and columns add up to zero. */
static double ring(const model *self, int64_t row, int64_t column) {
    return row == column ? 1 : -((column + 1) % self->size == row);
}

static double random_dominant(const model *self, int64_t row, int64_t column) {
    return row == column ? 3 * self->components + noise(row, row) : noise(row, column);
}

/* Its eigenvalues surround zero. */
static double random_indefinite(const model *self, int64_t row, int64_t column) {
    (void)self;
    return row == column ? 1 : noise(row, column);
}

/* A vortex on a square, by central differences, with the parameter as in `drift` at the rim. */
static double vortex(const model *self, int64_t row, int64_t column) {
    const int64_t i = row % SIDE, j = row / SIDE, di = column % SIDE - i, dj = column / SIDE - j;
    const double along = (double)(di * (2 * j + 1 - SIDE) - dj * (2 * i + 1 - SIDE)) / SIDE;
    return row == column ? 4 : -1 + self->parameter * along;
}

static int64_t square_columns(const model *self, int64_t id, int64_t *ids) {
    const int64_t steps[] = {-SIDE, -1, 0, 1, SIDE};
    int64_t count = 0;
    for (int k = 0; k < 5; k++) {
        const int64_t other = id + steps[k];
        if (other >= 0 && other < self->size && (k % 4 == 0 || other / SIDE == id / SIDE))
            ids[count++] = other;
    }
    return count;
}

static int64_t all_columns(const model *self, int64_t id, int64_t *ids) {
    (void)id;
    for (int64_t other = 0; other < self->size; other++)
        ids[other] = other;
    return self->size;
}

static double chosen(const model *a, int64_t at) {
    return noise(model_unknown(a, at), 7);
}

/* Builds the system that the chosen values solve, and starts from zero. */
static model posed(void **state, model a) {
    model_build(*state, &a);
    for (int64_t at = 0; at < a.owned; at++)
        a.xs[at] = chosen(&a, at);
    mtn_matrix_apply(a.matrix, a.x, a.b);
    memset(a.xs, 0, a.owned * sizeof *a.xs);
    return a;
}

/* Returns the iterations. */
static int64_t solve(const model *a, mtn_solver_desc desc, const char *outcome) {
    desc.struct_size = sizeof desc;
    mtn_solver *solver = mtn_solver_create(a->matrix, &desc);
    const bool converged = mtn_solver_solve(solver, a->b, a->x);
    if (converged != !outcome || !strstr(mtn_solver_outcome(solver), outcome ? outcome : "met"))
        fail_msg("unexpectedly, %s", mtn_solver_outcome(solver));
    const int64_t iterations = mtn_solver_iterations(solver);
    mtn_solver_destroy(solver);
    return iterations;
}

static const mtn_solver_desc GMRES = {.unsymmetric = true, .preconditioner = MTN_MULTIGRID_ONLY};

/* Ghosts included. Returns the iterations. */
static int64_t assert_finds_chosen(const model *a, mtn_solver_desc desc) {
    const int64_t iterations = solve(a, desc, NULL);
    for (int64_t at = 0; at < a->size * a->components; at++)
        assert_true(fabs(a->xs[at] - chosen(a, at)) < 1e-6);
    return iterations;
}

/* From 0 to 1, the differences are solved by (q^i - 1) / (q^n - 1) with q = (1 + p) / (1 - p). */
static double layer(double p, double i) {
    const double q = (1 + p) / (1 - p);
    return (pow(q, i) - 1) / (pow(q, LENGTH - 1) - 1);
}

static void boundary_layer_is_driven_by_held_ends_alone(void **state) {
    const double drifts[] = {0.1, -0.6, 5};
    for (int trial = 0; trial < 6; trial++) {
        const double p = drifts[trial / 2];
        const bool constrained = trial % 2;
        model a = {LENGTH, 1, chain_columns, constrained ? drift : drift_between_ends,
                   .parameter = p};
        model_build(*state, &a);
        mtn_field *fixed = mtn_field_create(a.layout, "fixed", MTN_BYTE, 1);
        uint8_t *flags = mtn_field_data(fixed);
        for (int64_t at = 0; at < a.owned; at++) {
            flags[at] = constrained && model_unknown(&a, at) % (LENGTH - 1) == 0;
            a.bs[at] = a.xs[at] = model_unknown(&a, at) == LENGTH - 1;
        }
        mtn_matrix_constrain(a.matrix, fixed, a.x, a.b);
        solve(&a, GMRES, NULL);
        for (int64_t at = 0; at < LENGTH; at++)
            assert_true(fabs(a.xs[at] - layer(p, (double)model_unknown(&a, at))) < 1e-7);
    }
}

static void drift_on_grid(const mtn_box *box, void *user) {
    const double *u = box->in[0], p = *(const double *)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 2 * u[c] - (1 + p) * u[c - 1] - (1 - p) * u[c + 1];
}

static void subtract_layer(const mtn_box *box, void *user) {
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        box->out[0][c] = box->in[0][c] - layer(*(const double *)user, (double)i + 1);
}

static void loop_on_a_grid_has_the_same_boundary_layer(void **state) {
    double p = 0.3;
    const mtn_boundary sides[] = {{MTN_FIXED, .value = 0}, {MTN_FIXED, .value = 1}};
    const mtn_grid_desc line = MTN_GRID(.size = {LENGTH - 2}, .sides = sides);
    mtn_grid *grid = mtn_grid_create(*state, &line);
    mtn_field *u = mtn_grid_field(grid, "u"), *b = mtn_grid_field(grid, "b");
    mtn_loop *loops[] = {mtn_grid_loop(grid, drift_on_grid, &p),
                         mtn_grid_loop(grid, subtract_layer, &p)};
    for (int k = 0; k < 2; k++) {
        mtn_loop_reads(loops[k], u);
        mtn_loop_writes(loops[k], b);
    }
    mtn_solver *solver = mtn_loop_solver(loops[0], NULL);
    assert_false(mtn_solver_solve(solver, b, u));
    assert_non_null(strstr(mtn_solver_outcome(solver), "not symmetric"));
    mtn_solver_desc desc = MTN_SOLVER(.unsymmetric = true);
    for (int direct = 0; direct < 2; direct++) {
        desc.preconditioner = direct ? MTN_DIRECT : MTN_MULTIGRID;
        mtn_field_fill(u, 0);
        mtn_field_fill(b, 0);
        solver = mtn_loop_solver(loops[0], &desc);
        assert_true(mtn_solver_solve(solver, b, u));
        assert_int_equal(mtn_solver_iterations(solver) == 1, direct);
        mtn_loop_iterate(loops[1], 1);
        assert_true(mtn_field_dot(b, b) < 1e-14);
    }
}

static void vortex_is_solved_with_the_defaults_at_any_speed(void **state) {
    const double speeds[] = {0.1, 10};
    for (int k = 0; k < 2; k++) {
        const model a =
            posed(state, (model){SIDE * SIDE, 1, square_columns, vortex, .parameter = speeds[k]});
        assert_finds_chosen(&a, GMRES);
    }
}

static void constrained_blocks_have_the_same_bits_on_any_layout(void **state) {
    uint64_t digests[2];
    int64_t iterations[2];
    for (int gathered = 0; gathered < 2; gathered++) {
        const model a =
            posed(state, (model){3000, 3, chain_columns, random_dominant, .gathered = gathered});
        mtn_field *fixed = mtn_field_create(a.layout, "fixed", MTN_BYTE, 3);
        uint8_t *flags = mtn_field_data(fixed);
        for (int64_t at = 0; at < a.owned; at++)
            if ((flags[at] = model_unknown(&a, at) % 7 == 0))
                a.xs[at] = chosen(&a, at);
        mtn_matrix_constrain(a.matrix, fixed, a.x, a.b);
        iterations[gathered] = assert_finds_chosen(&a, GMRES);
        digests[gathered] = mtn_field_digest(1, &a.x);
        for (int64_t at = 0; at < a.owned; at++)
            assert_true(!flags[at] || a.xs[at] == chosen(&a, at));
    }
    assert_int_equal(iterations[0], iterations[1]);
    assert_int_equal(digests[0], digests[1]);
}

static void units_of_rows_do_not_matter(void **state) {
    const double units[] = {1e-280, 1e280, 1e-12, 1e12};
    for (int k = 0; k < 4; k++) {
        const model a =
            posed(state, (model){LENGTH, 1, chain_columns, k < 2 ? drift_in_units : uneven_rows,
                                 .parameter = units[k]});
        assert_finds_chosen(&a, GMRES);
    }
}

static void cycles_grow_until_an_indefinite_matrix_is_solved(void **state) {
    const model a = posed(state, (model){40, 1, all_columns, .value = random_indefinite});
    assert_finds_chosen(&a, (mtn_solver_desc){.unsymmetric = true, .preconditioner = MTN_JACOBI});
}

/* The parameter is the whole diagonal. */
static double hollow(const model *self, int64_t row, int64_t column) {
    return row == column ? self->parameter : row > column ? -1 : 1.1;
}

/* Every third unknown is a multiplier, with the parameter on its diagonal. */
static double saddle(const model *self, int64_t row, int64_t column) {
    return row != column ? -1 : row % 3 == 1 ? self->parameter : 4;
}

static double mixed_signs(const model *self, int64_t row, int64_t column) {
    return (row % 2 ? -1 : 1) * drift(self, row, column);
}

static void any_diagonal_will_do(void **state) {
    const model cases[] = {{.value = hollow},
                           {.value = hollow, .parameter = 1e-30},
                           {.value = saddle},
                           {.value = saddle, .parameter = 1e-7},
                           {.value = saddle, .parameter = -1e-14},
                           {.value = drift_in_units, .parameter = -1e100},
                           {.value = mixed_signs}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const model a = posed(state, (model){LENGTH, 1, chain_columns, cases[k].value,
                                             .parameter = cases[k].parameter});
        assert_finds_chosen(&a, GMRES);
    }
}

static int64_t column_before(const model *self, int64_t id, int64_t *ids) {
    ids[0] = (id + self->size - 1) % self->size;
    return 1;
}

/* With one unit of load, no cycle that is shorter than the ring gains anything. */
static void cyclic_shift_is_solved_by_a_cycle_of_its_length(void **state) {
    if (mtn_ranks(*state) > 2)
        return; /* thousands of reductions take long on crowded cores */
    model a = {250, 1, column_before, .value = ring};
    model_build(*state, &a);
    for (int64_t at = 0; at < a.owned; at++)
        a.bs[at] = model_unknown(&a, at) == 0;
    solve(&a, GMRES, NULL);
    for (int64_t at = 0; at < a.size; at++)
        assert_true(fabs(a.xs[at] + (model_unknown(&a, at) == a.size - 1)) < 1e-12);
}

static void unsolvable_systems_end_promptly_with_their_cause(void **state) {
    const model a = posed(state, (model){10, 1, all_columns, .value = ring});
    for (int64_t at = 0; at < a.owned; at++)
        a.bs[at] += 1;
    assert_true(solve(&a, GMRES, "singular") < 200);
    for (int64_t at = 0; at < a.owned; at++)
        a.bs[at] = NAN;
    assert_int_equal(solve(&a, GMRES, "not a number"), 0);
}

static void solve_cut_short_says_so_and_can_go_on(void **state) {
    const model a = posed(state, (model){LENGTH, 1, chain_columns, drift, .parameter = 0.5});
    mtn_solver_desc desc = {.unsymmetric = true, .preconditioner = MTN_JACOBI, .max_iterations = 5};
    assert_int_equal(solve(&a, desc, "limit on iterations"), 5);
    desc.max_iterations = 0;
    assert_finds_chosen(&a, desc);
}

static void conjugate_gradients_name_the_cure_for_asymmetry(void **state) {
    const double speeds[] = {0.3, 10};
    for (int trial = 0; trial < 4; trial++) {
        const model a = posed(
            state, (model){SIDE * SIDE, 1, square_columns, vortex, .parameter = speeds[trial / 2]});
        const mtn_solver_desc desc = {.preconditioner =
                                          trial % 2 ? MTN_JACOBI : MTN_MULTIGRID_ONLY};
        if (trial == 0) /* multigrid carries them through a slow flow */
            assert_finds_chosen(&a, desc);
        else
            assert_true(solve(&a, desc, "not symmetric; set .unsymmetric = true") <= 100);
    }
}

static void constant_null_space_is_refused(void **state) {
    const mtn_solver_desc desc = MTN_SOLVER(.unsymmetric = true, .constant_null_space = true);
    assert_null(
        mtn_solver_create(posed(state, (model){10, 1, all_columns, .value = ring}).matrix, &desc));
    assert_refused(state, "hold one unknown");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(boundary_layer_is_driven_by_held_ends_alone),
        PARALLEL_TEST(loop_on_a_grid_has_the_same_boundary_layer),
        PARALLEL_TEST(vortex_is_solved_with_the_defaults_at_any_speed),
        PARALLEL_TEST(constrained_blocks_have_the_same_bits_on_any_layout),
        PARALLEL_TEST(units_of_rows_do_not_matter),
        PARALLEL_TEST(cycles_grow_until_an_indefinite_matrix_is_solved),
        PARALLEL_TEST(any_diagonal_will_do),
        PARALLEL_TEST(cyclic_shift_is_solved_by_a_cycle_of_its_length),
        PARALLEL_TEST(unsolvable_systems_end_promptly_with_their_cause),
        PARALLEL_TEST(solve_cut_short_says_so_and_can_go_on),
        PARALLEL_TEST(conjugate_gradients_name_the_cure_for_asymmetry),
        PARALLEL_TEST(constant_null_space_is_refused),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
