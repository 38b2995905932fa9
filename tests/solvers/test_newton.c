/* Newton's method on ranges, grids and meshes, against exact solutions. */
#include "parallel.h"
#include <math.h>
#include <string.h>

enum { ITEMS = 5, CELLS = 24 };

static void assert_says(const mtn_newton *newton, mtn_newton_status outcome, const char *words) {
    if (mtn_newton_outcome_code(newton) != outcome || !strstr(mtn_newton_outcome(newton), words))
        fail_msg("expected \"%s\", got \"%s\"", words, mtn_newton_outcome(newton));
}

static void assert_solves(mtn_newton *newton, int64_t most_steps) {
    if (!mtn_newton_solve(newton))
        fail_msg("%s", mtn_newton_outcome(newton));
    assert_in_range(mtn_newton_steps(newton), 0, most_steps);
}

/* Ranks past the fifth, and the second, own nothing. */
static mtn_field *few_items(mtn_context *ctx, int components) {
    int64_t ids[ITEMS], owned = 0;
    for (int64_t id = 0; id < ITEMS; id++)
        if ((id == 1 ? 0 : id) % mtn_ranks(ctx) == mtn_rank(ctx))
            ids[owned++] = id;
    return mtn_field_create(mtn_layout_create(ctx, owned, ids, 0, NULL), "u", MTN_DOUBLE,
                            components);
}

static mtn_field *like(const mtn_field *u, const char *name) {
    return mtn_field_create(mtn_field_layout(u), name, MTN_DOUBLE, mtn_field_components(u));
}

typedef struct {
    double (*f)(double u);
    double start, root;
    int64_t steps;
    mtn_newton_status
        outcome; /* of a failure; left out where it may be a stall or a singular step */
    const char *words;
} equation;

/* clang-format off */
static double tiny(double u) { return expm1(1e9 * u) - 1; }
static double huge(double u) { return 3 - u / 1e12 - pow(u / 1e12, 3) * 2; }
static double radiating(double u) { return 5.67e-8 * (pow(u, 4) - pow(300, 4)); }
static double logarithm(double u) { return log(u) + 3; }
static double square_less_two(double u) { return u * u - 2; }
static double cube(double u) { return u * u * u - 8; }
static double to_zero(double u) { return exp(u) - 1; }
static double rootless(double u) { return fabs(u - 0.3) + 1; }
static double flat(double u) { return 1 + 0 * u; }
static double fading(double u) { return exp(-u); }
/* clang-format on */

static double guarded(double u) {
    if (u > 1)
        mtn_kernel_out_of_range("the fraction is above 1");
    return u > 1 ? 0 : expm1(4 * u) - expm1(3.6);
}

static double barred(double u) {
    if (u > 1)
        mtn_kernel_out_of_range("the fraction is above 1");
    return u - 2;
}

static void each_item(const mtn_range *range, void *user) {
    for (int64_t slot = range->first; slot < range->end; slot++)
        range->out[0][slot] = ((const equation *)user)->f(range->in[0][slot]);
}

static void all_items(mtn_field *u, mtn_field *r, void *user) {
    const double *in = mtn_field_view(u);
    double *out = mtn_field_edit(r);
    MTN_FOR_OWNED(mtn_field_layout(u), slot)
        out[slot] = ((const equation *)user)->f(in[slot]);
}

static void roots_are_found_in_any_units_or_the_failure_says_why(void **state) {
    equation cases[] = {
        {tiny, 0, 1e-9 * M_LN2, .steps = 7},
        {huge, 0, 1e12, .steps = 8},
        {radiating, 1000, 300, .steps = 10},
        {atan, 10, 0, .steps = 12},
        {logarithm, 5, exp(-3), .steps = 12},
        {square_less_two, M_SQRT2, M_SQRT2, .steps = 1},
        {square_less_two, 1e6, M_SQRT2, .steps = 30},
        {cube, 0, 2, .steps = 12},
        {to_zero, 1, 0, .steps = 9},
        {guarded, 0, 0.9, .steps = 9},
        {guarded, 1, 0.9, .steps = 7},
        {rootless, 3, .words = "no solution"},
        {flat, 3, .outcome = MTN_NEWTON_SINGULAR, .words = "singular"},
        {fading, 1, .outcome = MTN_NEWTON_OUT_OF_STEPS, .words = "limit on steps"},
        {logarithm, -1, .outcome = MTN_NEWTON_NOT_FINITE, .words = "not a number at id 0"},
        {barred, 2, .outcome = MTN_NEWTON_OUT_OF_RANGE, .words = "at the start, the fraction"},
        {barred, 0, .outcome = MTN_NEWTON_OUT_OF_RANGE, .words = "lead to where the fraction"}};
    mtn_field *u = few_items(*state, 1);
    equation now;
    mtn_loop *loop = mtn_layout_loop(mtn_field_layout(u), each_item, &now);
    mtn_loop_reads_pointwise(loop, u);
    mtn_loop_writes(loop, like(u, "r"));
    const mtn_newton_desc forms[] = {
        MTN_NEWTON(.loop = loop, .max_steps = 30),
        MTN_NEWTON(.residual = all_items, .user = &now, .max_steps = 30)};
    for (int form = 0; form < 2; form++) {
        mtn_newton *newton = mtn_newton_create(u, &forms[form]);
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
            now = cases[k];
            if (mtn_ranks(*state) > (now.f == guarded ? 2 : 1) && now.start != -1 && now.start != 2)
                continue; /* the long ones are many small collectives, and show no more */
            mtn_field_fill(u, now.start);
            const bool solved = mtn_newton_solve(newton);
            const double error = fabs(mtn_field_max(u) - now.root);
            if (now.words)
                assert_says(newton, now.outcome ? now.outcome : mtn_newton_outcome_code(newton),
                            now.words);
            else if (!solved || mtn_newton_steps(newton) > now.steps ||
                     !(error <= 1e-10 * (now.root != 0 ? now.root : 1e-3)))
                fail_msg("form %d, case %zu: off by %g after %d steps; %s", form, k, error,
                         (int)mtn_newton_steps(newton), mtn_newton_outcome(newton));
        }
        mtn_newton_destroy(newton);
    }
    assert_ok(*state);
    mtn_field_fill(u, 2);
    mtn_loop_iterate(loop, 1);
    assert_refused(state, "the fraction is above 1");
}

/* A temperature of 300 and a trace of 2e-9, each of which drives the other. */
static void heat_and_trace(mtn_field *u, mtn_field *r, void *user) {
    (void)user;
    const double(*in)[2] = mtn_field_view(u);
    double(*out)[2] = mtn_field_edit(r);
    MTN_FOR_OWNED(mtn_field_layout(u), slot) {
        out[slot][0] = 1e4 * (in[slot][0] - 298 - 1e9 * in[slot][1]);
        out[slot][1] = 1e9 * in[slot][1] * in[slot][1] + in[slot][1] - 2e-11 * in[slot][0];
    }
}

static void components_of_unlike_sizes_each_get_their_digits(void **state) {
    mtn_field *u = few_items(uncrowded(*state), 2);
    double(*values)[2] = mtn_field_edit(u), low[2], high[2];
    MTN_FOR_OWNED(mtn_field_layout(u), slot)
        values[slot][0] = 250;
    assert_solves(mtn_newton_create(u, &(mtn_newton_desc)MTN_NEWTON(.residual = heat_and_trace)),
                  9);
    mtn_field_bounds(u, low, high);
    assert_true(fabs(low[0] - 300) < 1e-7 && fabs(high[1] - 2e-9) < 1e-18);
}

/* The discrete problem has the solution `bump`: its terms there are in[1]. */
static void reaction_diffusion(const mtn_box *box, void *user) {
    const double *u = box->in[0], drift = *(const double *)user;
    const ptrdiff_t up = box->stride[1];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = CELLS * CELLS * (u[c - 1] + u[c + 1] + u[c - up] + u[c + up] - 4 * u[c]) -
                         drift * CELLS * u[c] * (u[c] - u[c - 1]) - sinh(u[c]) - box->in[1][c];
}

static double bump(const double x[3], void *user) {
    (void)user;
    return 1 + 3 * sin(M_PI * x[0]) * (2 + cos(2 * M_PI * x[1])) / 2;
}

static void radiate(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = sqrt(box->in[0][c - 1]);
}

static void apply_loop(mtn_field *u, mtn_field *r, void *user) {
    mtn_operator_apply(user, u, r);
}

typedef struct {
    double drift;
    mtn_location location;
    mtn_boundary right;
    bool callback;
    const char *method;
} sheet_case;

static const sheet_case SHEETS[] = {
    {0, MTN_CENTERS, {MTN_ODD, .value = 1}, false, "geometric multigrid"},
    {0, MTN_X_FACES, {MTN_FIXED, .value = 1}, false, "geometric multigrid"},
    {0, MTN_CENTERS, {MTN_CALLBACK, .kernel = radiate}, false, "geometric multigrid"},
    {5, MTN_CENTERS, {.kind = MTN_EVEN}, false, "algebraic multigrid"},
    {5, MTN_X_FACES, {MTN_FIXED, .value = 1}, true, "none"}};

typedef struct {
    mtn_field *u, *exact;
    mtn_newton *newton;
} sheet;

static sheet make_sheet(mtn_context *ctx, const sheet_case *is, int64_t width, int64_t height) {
    const mtn_boundary sides[] = {
        {MTN_ODD, .value = 1}, is->right, {.kind = MTN_PERIODIC}, {.kind = MTN_PERIODIC}};
    mtn_grid *grid = mtn_grid_create(
        ctx, &(mtn_grid_desc)MTN_GRID(.size = {width, height}, .upper = {1, 1}, .sides = sides));
    mtn_field *u = mtn_grid_field_at(grid, "u", is->location, NULL);
    mtn_field *exact = like(u, "exact"), *source = like(u, "source"), *r = like(u, "r");
    mtn_loop *loop = MTN_GRID_LOOP(grid, reaction_diffusion, (void *)&is->drift, MTN_READS(u),
                                   MTN_READS_POINTWISE(source), MTN_WRITES(r));
    mtn_grid_fill(grid, u, bump, NULL);
    mtn_field_copy(exact, u);
    mtn_loop_iterate(loop, 1);
    mtn_field_copy(source, r);
    mtn_newton_desc desc = MTN_NEWTON(.loop = loop);
    if (is->callback)
        desc = (mtn_newton_desc)MTN_NEWTON(.residual = apply_loop, .user = mtn_loop_operator(loop));
    mtn_field_fill(u, 1);
    return (sheet){u, exact, mtn_newton_create(u, &desc)};
}

static void grid_is_probed_and_keeps_geometric_multigrid_where_symmetric(void **state) {
    mtn_context *ctx = uncrowded(*state);
    for (int k = 0; k < (int)(sizeof SHEETS / sizeof *SHEETS); k++) {
        if (!takes_case(*state, k))
            continue;
        const sheet it = make_sheet(ctx, &SHEETS[k], CELLS, 9);
        assert_solves(it.newton, 9);
        assert_string_equal(mtn_newton_method(it.newton), SHEETS[k].method);
        assert_solves(it.newton, 1);
        const double *found = mtn_field_view(it.u), *known = mtn_field_view(it.exact);
        MTN_FOR_OWNED(mtn_field_layout(it.u), slot)
            assert_true(fabs(found[slot] - known[slot]) < 1e-9);
    }
}

static void step_on_a_grid_has_the_bits_of_one_rank_with_each_kind_of_jacobian(void **state) {
    mtn_context *contexts[] = {*state, mtn_team_by_color(*state, mtn_rank(*state))};
    for (int k = 2; k < 5; k++) {
        uint64_t digests[2];
        for (int alone = 0; alone < 2; alone++) {
            const sheet it = make_sheet(contexts[alone], &SHEETS[k], k < 4 ? CELLS : 7, 3);
            assert_int_equal(mtn_newton_step(it.newton), MTN_NEWTON_UNFINISHED);
            assert_true(mtn_field_max(it.u) > 2);
            digests[alone] = mtn_field_digest(1, &it.u);
        }
        assert_int_equal(digests[0], digests[1]);
    }
}

/* Item k has the root 1e-3^k. */
static void graded(mtn_field *u, mtn_field *r, void *user) {
    (void)user;
    const double *in = mtn_field_view(u);
    double *out = mtn_field_edit(r);
    MTN_FOR_OWNED(mtn_field_layout(u), slot)
        out[slot] =
            pow(in[slot] * pow(1e3, (double)mtn_layout_id(mtn_field_layout(u), slot)), 2) - 1;
}

static void invert_slopes(mtn_field *u, mtn_matrix *matrix, void *inverses) {
    assert_null(matrix);
    const double *in = mtn_field_view(u);
    double *out = mtn_field_edit(inverses);
    MTN_FOR_OWNED(mtn_field_layout(u), slot)
        out[slot] = 0.5 / (in[slot] * pow(1e6, (double)mtn_layout_id(mtn_field_layout(u), slot)));
}

static void multiply_by(mtn_field *r, mtn_field *z, void *factors) {
    mtn_field_multiply(z, factors, r);
}

static void scale_and_own_preconditioner_give_tiny_unknowns_their_digits(void **state) {
    mtn_field *u = few_items(uncrowded(*state), 1), *inverses = like(u, "inverses");
    mtn_layout *layout = mtn_field_layout(u);
    double *start = mtn_field_edit(u);
    MTN_FOR_OWNED(layout, slot) {
        const int64_t id = mtn_layout_id(layout, slot);
        start[slot] = (id == ITEMS - 1 ? 3 : 1) * pow(1e-3, (double)id);
    }
    const mtn_operator_desc jacobi =
        MTN_OPERATOR(.apply = multiply_by, .user = inverses, .pointwise = true);
    const mtn_newton_desc desc =
        MTN_NEWTON(.residual = graded, .jacobian = invert_slopes, .user = inverses, .scale = 1e-12,
                   .preconditioner = mtn_operator_create(layout, &jacobi));
    mtn_newton *newton = mtn_newton_create(u, &desc);
    assert_solves(newton, 7);
    assert_in_range(mtn_newton_iterations(newton), 1, 2 * mtn_newton_steps(newton));
    assert_string_equal(mtn_newton_method(newton), "the program's");
    const double *found = mtn_field_view(u);
    MTN_FOR_OWNED(layout, slot)
        assert_true(fabs(found[slot] * pow(1e3, (double)mtn_layout_id(layout, slot)) - 1) < 1e-10);
}

static mtn_mesh *bar(mtn_context *ctx, int halvings) {
    const int64_t tags[] = {0, 1}, end[] = {1};
    const double points[] = {0, 0, 0, 1, 0, 0};
    const mtn_group groups[] = {{"left", 0, 1}, {"right", 0, 2}};
    const mtn_element_block blocks[] = {{MTN_LINE2, 1, tags, .nodes = tags},
                                        {MTN_POINT1, 1, tags, tags, 1, (int[]){0}},
                                        {MTN_POINT1, 1, end, end, 1, (int[]){1}}};
    const bool brings = mtn_rank(ctx) == 0;
    const mtn_mesh_desc desc =
        MTN_MESH(.node_count = 2 * brings, .node_tags = tags, .coordinates = points,
                 .block_count = 3 * brings, .blocks = blocks, .group_count = 2, .groups = groups);
    return mtn_mesh_refine(mtn_mesh_create(ctx, &desc), halvings);
}

/* The conductivity is T / 100. `user` is a mistake in the Jacobian of the element at x = 0.5. */
static void conduction(const mtn_element_batch *batch, void *user) {
    for (int64_t e = 0; e < batch->count; e++) {
        const double a = batch->in[0][batch->nodes[2 * e]],
                     b = batch->in[0][batch->nodes[2 * e + 1]];
        const double *x = batch->coordinates + 6 * e, conductance = 0.01 / fabs(x[3] - x[0]);
        batch->vectors[2 * e] = conductance * (a + b) / 2 * (a - b);
        batch->vectors[2 * e + 1] = -batch->vectors[2 * e];
        for (int k = 0; k < 4 && batch->matrices; k++)
            batch->matrices[4 * e + k] = conductance * (double[]){a, -b, -a, b}[k];
        if (batch->matrices && x[0] == 0.5)
            batch->matrices[4 * e + 1] *= 1 + *(const double *)user;
    }
}

/* At 400 it takes in the 350 that are conducted from there to 300. */
static void radiation(const mtn_element_batch *batch, void *user) {
    (void)user;
    for (int64_t e = 0; e < batch->count; e++)
        batch->vectors[e] = 1e-8 * pow(batch->in[0][batch->nodes[e]], 4) - 606;
}

typedef struct {
    mtn_field *u, *r;
    mtn_loop *cells;
    mtn_newton *newton;
    double mistake;
} hot_bar;

static void make_bar(mtn_mesh *mesh, bool own_jacobian, bool check, hot_bar *made) {
    mtn_field *u = made->u = mtn_field_create(mtn_mesh_nodes(mesh), "T", MTN_DOUBLE, 1);
    made->r = like(u, "r");
    mtn_loop *loops[] = {made->cells = mtn_mesh_group_loop(mesh, NULL, conduction, &made->mistake),
                         mtn_mesh_group_loop(mesh, "right", radiation, NULL)};
    mtn_field_fill(u, 300);
    mtn_field *held = mtn_mesh_hold(mesh, "left", u, &(mtn_hold_desc)MTN_HOLD(.value = 300));
    made->newton = mtn_newton_create(u, &(mtn_newton_desc)MTN_NEWTON(.held = held, .check = check));
    for (int k = 0; k < 2; k++) {
        mtn_loop_reads(loops[k], u);
        mtn_loop_assembles(loops[k], own_jacobian && k == 0 ? mtn_mesh_matrix(mesh, 1) : NULL,
                           made->r);
        mtn_newton_add_loop(made->newton, loops[k]);
    }
}

/* T^2 is linear in x, also at the nodes. */
static void cells_and_a_boundary_add_up_with_either_jacobian(void **state) {
    mtn_mesh *mesh = bar(uncrowded(*state), 6);
    for (int own = 0; own < 2; own++) {
        if (!takes_case(*state, own))
            continue;
        hot_bar job = {0};
        make_bar(mesh, own, true, &job);
        assert_solves(job.newton, 6);
        const double *x = mtn_field_view(mtn_mesh_coordinates(mesh)), *u = mtn_field_view(job.u);
        MTN_FOR_OWNED(mtn_mesh_nodes(mesh), node)
            assert_true(fabs(u[node] - sqrt(9e4 + 7e4 * x[3 * node])) < 1e-7);
        assert_true(mtn_newton_evaluate(job.newton, job.r));
        assert_true(fabs(mtn_field_min(job.r) + 350) < 1e-6); /* the reaction */
    }
}

/* The conductivity is u, and the ends are at 1 and 2. With `user` it is a reaction alone. */
static void balance_cells(const mtn_cells *cells, void *user) {
    const double *u = cells->in[0];
    for (int64_t c = cells->first; c < cells->end; c++) {
        double sum = user ? u[c] * u[c] - 1 - 3 * cells->centers[c][0] : 0;
        MTN_FOR_FACES(cells, c, face) {
            if (user)
                break;
            const bool inner = face->neighbor >= 0;
            const double x = inner ? cells->centers[face->neighbor][0] : face->center[0];
            const double beyond = inner ? u[face->neighbor] : 1 + x;
            sum += (u[c] + beyond) / 2 * (u[c] - beyond) / fabs(x - cells->centers[c][0]);
        }
        cells->out[0][c] = sum;
    }
}

/* Both have u^2 = 1 + 3 x. */
static void cell_loop_is_solved_with_or_without_its_neighbours(void **state) {
    mtn_mesh *mesh = bar(uncrowded(*state), 3);
    mtn_mesh_add_faces(mesh, 1);
    mtn_field *u = mtn_field_create(mtn_mesh_elements(mesh, 1), "u", MTN_DOUBLE, 1);
    for (int pointwise = 0; pointwise < 2; pointwise++) {
        mtn_loop *loop = mtn_mesh_cell_loop(mesh, balance_cells, pointwise ? u : NULL);
        (pointwise ? mtn_loop_reads_pointwise : mtn_loop_reads)(loop, u);
        mtn_loop_writes(loop, like(u, "r"));
        mtn_field_fill(u, 1);
        mtn_newton *newton = mtn_newton_create(u, &(mtn_newton_desc)MTN_NEWTON(.loop = loop));
        assert_solves(newton, 7);
        assert_string_equal(mtn_newton_method(newton), pointwise ? "Jacobi" : "none");
        assert_true(fabs(mtn_field_min(u) - sqrt(19.0 / 16)) < 1e-10);
        assert_true(fabs(mtn_field_max(u) - sqrt(61.0 / 16)) < 1e-10);
    }
}

static void wrong_entry_is_named(void **state) {
    mtn_mesh *mesh = bar(*state, 4);
    hot_bar job = {.mistake = 0.01};
    make_bar(mesh, true, true, &job);
    assert_false(mtn_newton_solve(job.newton));
    assert_says(job.newton, MTN_NEWTON_WRONG_JACOBIAN, "has -48.48 where differences give -48,");
    assert_says(job.newton, MTN_NEWTON_WRONG_JACOBIAN, "(0.5, 0, 0) and the column of");
    assert_says(job.newton, MTN_NEWTON_WRONG_JACOBIAN, "(0.5625, 0, 0)");
}

/* Backward Euler from an origin that is chosen so that the answer is known. */
static void shifted_solve_has_the_bits_of_a_fresh_solver_after_any_history(void **state) {
    mtn_mesh *mesh = bar(uncrowded(*state), 5);
    if (!takes_case(*state, 2))
        return;
    hot_bar used = {0}, fresh = {0};
    make_bar(mesh, false, false, &used);
    make_bar(mesh, false, false, &fresh);
    mtn_field *origin = like(used.u, "origin"), *lumped = like(used.u, "lumped");
    mtn_matrix *mass = mtn_mesh_matrix(mesh, 1);
    mtn_matrix_add_diagonal(mass, 4, NULL);
    mtn_field_fill(lumped, 4);
    mtn_newton_evaluate(used.newton, origin);
    mtn_field_axpby(origin, 1, used.u, 0.5 / 4);
    assert_solves(used.newton, 6);
    for (int form = 0; form < 2; form++) {
        hot_bar *const both[] = {&used, &fresh};
        for (int k = 0; k < 2; k++) {
            mtn_field_fill(both[k]->u, 350);
            mtn_mesh_hold(mesh, "left", both[k]->u, &(mtn_hold_desc)MTN_HOLD(.value = 300));
            mtn_newton_shift(both[k]->newton, 0.5, form ? mass : NULL, form ? NULL : lumped,
                             origin);
            assert_solves(both[k]->newton, 6);
        }
        assert_int_equal(mtn_field_digest(1, &used.u), mtn_field_digest(1, &fresh.u));
        assert_true(mtn_field_max(used.u) < 300 + 1e-7 && mtn_field_min(used.u) > 300 - 1e-7);
    }
}

static void fill_wrong_sign(mtn_field *u, mtn_matrix *matrix, void *user) {
    (void)user;
    mtn_matrix_add_diagonal(matrix, -2, u);
}

static void stall_blames_a_wrong_jacobian_unasked(void **state) {
    mtn_mesh *mesh = bar(*state, 1);
    mtn_field *u = mtn_field_create(mtn_mesh_nodes(mesh), "u", MTN_DOUBLE, 1);
    mtn_field_fill(u, 3);
    const mtn_newton_desc desc =
        MTN_NEWTON(.residual = all_items, .user = &(equation){.f = square_less_two},
                   .jacobian = fill_wrong_sign, .matrix = mtn_mesh_matrix(mesh, 1));
    mtn_newton *newton = mtn_newton_create(u, &desc);
    assert_false(mtn_newton_solve(newton));
    assert_says(newton, MTN_NEWTON_WRONG_JACOBIAN, "has -6 where differences give 6,");
    assert_true(mtn_field_min(u) == 3);
}

static void mistakes_are_refused(void **state) {
    const char *const words[] = {"needs a residual", "must write one field", "must be MTN_BYTE",
                                 "set .matrix",      "between 0 and 1",      "not u itself"};
    for (int k = 0; k < 6; k++) {
        mtn_field *u = few_items(*state, 1);
        mtn_loop *loop = mtn_layout_loop(mtn_field_layout(u), each_item, NULL);
        mtn_loop_updates(loop, u);
        const mtn_newton_desc descs[] = {MTN_NEWTON(),
                                         MTN_NEWTON(.loop = loop),
                                         MTN_NEWTON(.held = u),
                                         MTN_NEWTON(.jacobian = fill_wrong_sign),
                                         MTN_NEWTON(.tolerance = NAN),
                                         MTN_NEWTON()};
        mtn_newton *newton = mtn_newton_create(u, &descs[k]);
        mtn_newton_shift(newton, 1, NULL, NULL, k == 5 ? u : NULL);
        assert_false(mtn_newton_solve(newton));
        assert_refused(state, words[k]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(cells_and_a_boundary_add_up_with_either_jacobian),
        PARALLEL_TEST(shifted_solve_has_the_bits_of_a_fresh_solver_after_any_history),
        PARALLEL_TEST(grid_is_probed_and_keeps_geometric_multigrid_where_symmetric),
        PARALLEL_TEST(step_on_a_grid_has_the_bits_of_one_rank_with_each_kind_of_jacobian),
        PARALLEL_TEST(scale_and_own_preconditioner_give_tiny_unknowns_their_digits),
        PARALLEL_TEST(components_of_unlike_sizes_each_get_their_digits),
        PARALLEL_TEST(cell_loop_is_solved_with_or_without_its_neighbours),
        PARALLEL_TEST(wrong_entry_is_named),
        PARALLEL_TEST(stall_blames_a_wrong_jacobian_unasked),
        PARALLEL_TEST(mistakes_are_refused),
        PARALLEL_TEST(roots_are_found_in_any_units_or_the_failure_says_why),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
