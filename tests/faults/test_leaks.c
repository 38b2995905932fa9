/* Each kind of object, made, used and destroyed, gives back all of its memory. */
#include "containers.h"
#include "process.h"
#include <malloc.h>

enum { ITEMS = 8, ROUNDS = 16, ATTEMPTS = 24 };
static const mtn_entry REAL = {MTN_DOUBLE, 1};

/* One id on each rank, and the next rank's as a ghost. */
static mtn_layout *ring(mtn_context *ctx) {
    const int64_t own = mtn_rank(ctx), next = (own + 1) % mtn_ranks(ctx);
    return mtn_layout_create(ctx, 1, &own, next != own, &next);
}

static void teams(mtn_context *ctx) {
    mtn_context *parent = mtn_team_by_color(ctx, mtn_rank(ctx) % 2);
    mtn_context *child = mtn_team_by_node(parent);
    mtn_team_destroy(parent);
    mtn_layout *layout = ring(child);
    mtn_field_sum(numbered_field(layout, "u"));
    mtn_layout_destroy(layout);
    mtn_team_destroy(child);
    mtn_team_destroy(mtn_team_by_row(ctx, 1));
}

static void rosters(mtn_context *ctx) {
    mtn_roster_destroy(mtn_roster_create(ctx, 1, &(int){0}));
}

static void streams(mtn_context *ctx) {
    mtn_context *team = mtn_team_by_color(ctx, 0);
    mtn_stream *stream = mtn_stream_create(ctx, &(mtn_stream_desc)MTN_STREAM(team, team));
    int64_t count = 0;
    mtn_stream_send(stream, 1, sizeof count, &count);
    mtn_stream_receive(stream, sizeof count, &count);
    mtn_stream_destroy(stream);
    mtn_team_destroy(team);
}

static void tallies(mtn_context *ctx) {
    mtn_tallies_destroy(mtn_tallies_create(ctx, 2, MTN_SUM));
}

static void exchanges(mtn_context *ctx) {
    const int next = (mtn_rank(ctx) + 1) % mtn_ranks(ctx);
    mtn_plan *plan = mtn_plan_create(ctx, 1, &(int64_t){1}, &next, &(int64_t){0});
    mtn_exchange *exchange = mtn_exchange_create(plan, &(mtn_exchange_desc)MTN_EXCHANGE(1, &REAL));
    double values[2] = {0};
    mtn_exchange_begin(exchange, (void *[]){values});
    mtn_exchange_end(exchange);
    mtn_exchange_destroy(exchange);
    mtn_plan_destroy(plan);
}

static void transfers_and_accumulators(mtn_context *ctx) {
    mtn_layout *source = ring(ctx), *target = ring(ctx);
    mtn_field *from = numbered_field(source, "from"), *to = numbered_field(target, "to");
    mtn_transfer *transfer =
        mtn_transfer_create(ctx, &(mtn_transfer_desc)MTN_TRANSFER(source, target, 1, &REAL));
    mtn_transfer_forward(transfer, &to, &from);
    mtn_transfer_destroy(transfer);
    mtn_accumulator *sums = mtn_accumulator_create(target, 1);
    mtn_accumulator_add(sums, 0, 1, &(int64_t){0}, &(double){1});
    mtn_accumulator_flush(sums, to);
    mtn_accumulator_destroy(sums);
    mtn_field_destroy(from);
    mtn_layout_destroy(source);
    mtn_layout_destroy(target);
}

static void copy_slots(const mtn_range *range, void *user) {
    (void)user;
    for (int64_t slot = range->first; slot < range->end; slot++)
        range->out[0][slot] = range->in[0][slot];
}

static void copy_box(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c];
}

static void copy_cells(const mtn_cells *cells, void *user) {
    (void)user;
    for (int64_t cell = cells->first; cell < cells->end; cell++)
        cells->out[0][cell] = cells->in[0][cell];
}

static void copy_particles(const mtn_pairs *pairs, void *user) {
    (void)user;
    for (int64_t slot = pairs->first; slot < pairs->end; slot++)
        pairs->out[0][slot] = pairs->in[0][slot];
}

static void solve_with(mtn_solver *solver, mtn_layout *layout) {
    mtn_field *b = numbered_field(layout, "b"), *x = mtn_field_create(layout, "x", MTN_DOUBLE, 1);
    if (!mtn_solver_solve(solver, b, x))
        fail_msg("%s", mtn_solver_outcome(solver));
    mtn_solver_destroy(solver);
    mtn_field_destroy(b);
    mtn_field_destroy(x);
}

static void use_loop(mtn_loop *loop, mtn_layout *layout) {
    mtn_loop_updates(loop, numbered_field(layout, "u"));
    mtn_loop_iterate(loop, 2);
    mtn_loop_destroy(loop);
}

static void layouts_and_loops(mtn_context *ctx) {
    mtn_layout *layout = ring(ctx);
    use_loop(mtn_layout_loop(layout, copy_slots, NULL), layout);
    mtn_layout_destroy(layout);
}

static void grids(mtn_context *ctx) {
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {ITEMS, ITEMS}));
    mtn_field *u = mtn_grid_field(grid, "u");
    mtn_loop *loop = mtn_grid_loop(grid, copy_box, NULL);
    mtn_loop_updates(loop, u);
    mtn_loop_iterate(loop, 2);
    mtn_loop_destroy(loop);
    loop = mtn_grid_loop(grid, copy_box, NULL);
    mtn_loop_reads(loop, u);
    mtn_loop_writes(loop, mtn_grid_field(grid, "v"));
    mtn_solver *solver = mtn_loop_solver(loop, NULL);
    mtn_field *b = mtn_grid_field(grid, "b");
    mtn_field_fill(b, 1);
    assert_true(mtn_solver_solve(solver, b, mtn_grid_field(grid, "x")));
    mtn_solver_destroy(solver);
    mtn_loop_destroy(loop);
    mtn_grid_destroy(grid);
}

static void unit_elements(const mtn_element_batch *batch, void *user) {
    (void)user;
    for (int64_t k = 0; k < 4 * batch->count; k++)
        batch->matrices[k] = k % 4 == 0 || k % 4 == 3;
}

static void meshes(mtn_context *ctx) {
    mtn_mesh *mesh = line_of_cells(ctx, ITEMS);
    use_loop(mtn_mesh_cell_loop(mesh, copy_cells, NULL), mtn_mesh_elements(mesh, 1));
    mtn_matrix *matrix = mtn_mesh_matrix(mesh, 1);
    mtn_mesh_assemble(mesh, 1, unit_elements, NULL, 0, NULL, matrix, NULL);
    mtn_matrix_destroy(matrix);
    mtn_mesh_destroy(mesh);
}

static void no_summary(mtn_tree_cell *leaf, int64_t count, const double *bodies, void *user) {
    (void)leaf, (void)count, (void)bodies, (void)user;
}

static void no_merge(mtn_tree_cell *cell, int64_t count, const void *const *moments, void *user) {
    (void)cell, (void)count, (void)moments, (void)user;
}

static void no_near(const mtn_tree_group *group, int64_t count, const double *bodies, void *user) {
    (void)group, (void)count, (void)bodies, (void)user;
}

static void no_far(const mtn_tree_group *group, int64_t count, const void *const *far, void *user) {
    (void)group, (void)count, (void)far, (void)user;
}

static void particles(mtn_context *ctx) {
    mtn_particles *set = line_of_particles(ctx, ITEMS, 1.5);
    use_loop(mtn_particles_pair_loop(set, copy_particles, NULL), mtn_particles_layout(set));
    mtn_particles_destroy(set);
}

static void trees(mtn_context *ctx) {
    mtn_particles *set = line_of_particles(ctx, ITEMS, 0);
    mtn_field *result = numbered_field(mtn_particles_layout(set), "result");
    mtn_tree *tree = mtn_tree_create(
        set, &(mtn_tree_desc)MTN_TREE(.result_count = 1, .results = &result, .moments_size = 8,
                                      .summarize = no_summary, .merge = no_merge, .near = no_near,
                                      .far = no_far, .theta = 0.5));
    mtn_tree_evaluate(tree);
    mtn_tree_destroy(tree);
    mtn_particles_destroy(set);
}

static void identity(mtn_field *x, mtn_field *y, void *user) {
    (void)user;
    mtn_field_copy(y, x);
}

static void matrices_operators_and_solvers(mtn_context *ctx) {
    mtn_layout *layout = ring(ctx);
    mtn_matrix *matrix = mtn_matrix_create(
        layout, &(mtn_matrix_desc)MTN_MATRIX(1, (int64_t[]){0, 1}, &(int64_t){0}, &(double){2}));
    solve_with(mtn_solver_create(matrix, NULL), layout);
    solve_with(mtn_solver_create(matrix, &(mtn_solver_desc)MTN_SOLVER(.unsymmetric = true)),
               layout);
    mtn_operator *all[] = {mtn_matrix_operator(matrix), mtn_matrix_preconditioner(matrix, NULL),
                           mtn_operator_create(layout, &(mtn_operator_desc)MTN_OPERATOR(identity))};
    solve_with(mtn_operator_solver(all[0], all[1], NULL), layout);
    solve_with(mtn_operator_solver(all[2], NULL, NULL), layout);
    for (int k = 0; k < 3; k++)
        mtn_operator_destroy(all[k]);
    mtn_matrix_destroy(matrix);
    mtn_layout_destroy(layout);
}

static void dense_matrices(mtn_context *ctx) {
    const mtn_dense_desc desc = MTN_DENSE("m", ITEMS, ITEMS);
    mtn_dense *a = mtn_dense_create(ctx, &desc), *c = mtn_dense_create(ctx, &desc);
    mtn_dense_multiply(c, a, a, NULL);
    mtn_dense_destroy(a);
    mtn_dense_destroy(c);
}

static void count_task(mtn_task *task, void *user) {
    (void)user;
    task->terms[0] = 1;
}

static void farms(mtn_context *ctx) {
    mtn_farm *farm = mtn_farm_create(ctx, &(mtn_farm_desc)MTN_FARM(ITEMS, count_task, .sums = 1));
    mtn_farm_field(farm, "entries", MTN_DOUBLE, 1);
    mtn_farm_run(farm);
    mtn_farm_destroy(farm);
}

static void pass_on(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c];
}

static void adaptive_grids(mtn_context *ctx) {
    mtn_adaptive *grid = mtn_adaptive_create(ctx, &(mtn_grid_desc)MTN_GRID({32}),
                                             &(mtn_adaptive_desc)MTN_ADAPTIVE(2, {4}));
    mtn_field *u = mtn_adaptive_field(grid, "u"), *rate = mtn_adaptive_field(grid, "rate");
    mtn_loop *tags = mtn_adaptive_gradient_tags(grid, u, 0, 0.5, 0);
    mtn_loop *fluxes = MTN_FLUX_LOOP(grid, pass_on, NULL, MTN_READS(u), MTN_WRITES(rate));
    for (int value = 1; value >= 0; value--) {
        mtn_field_fill(u, value);
        assert_true(mtn_adaptive_regrid(grid, tags));
        mtn_loop_iterate(fluxes, 1);
    }
    mtn_loop_destroy(tags);
    mtn_loop_destroy(fluxes);
    mtn_adaptive_destroy(grid);
}

static const struct {
    const char *name;
    void (*round)(mtn_context *ctx);
} kinds[] = {{"teams", teams},
             {"rosters", rosters},
             {"streams", streams},
             {"tallies", tallies},
             {"plans and exchanges", exchanges},
             {"transfers and accumulators", transfers_and_accumulators},
             {"layouts, fields and loops", layouts_and_loops},
             {"grids", grids},
             {"adaptive grids", adaptive_grids},
             {"meshes", meshes},
             {"particles", particles},
             {"trees", trees},
             {"matrices, operators and solvers", matrices_operators_and_solvers},
             {"dense matrices", dense_matrices},
             {"farms", farms}};

/* The context's newest block is the same only if none that was made since is left. Caches may grow
 * at first, so one attempt without growth is enough. With messages in flight malloc is unsteady. */
static bool leaks(mtn_context *ctx, void (*round)(mtn_context *ctx)) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const void *newest = ctx->job->blocks;
        const size_t held = mallinfo2().uordblks;
        for (int k = 0; k < (mtn_ranks(ctx) == 1 ? ROUNDS : 1); k++)
            round(ctx);
        const bool grew =
            ctx->job->blocks != newest || (mtn_ranks(ctx) == 1 && mallinfo2().uordblks > held);
        assert_ok(ctx);
        if (!mtn_all_max(ctx, grew))
            return false;
    }
    return true;
}

static void nothing_is_left(void **state) {
    int leaking = 0;
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (leaks(*state, kinds[k].round)) {
            print_error("%s leak\n", kinds[k].name);
            leaking++;
        }
    assert_int_equal(leaking, 0);
}

static void a_run_outlives_its_team(void **state) {
    mtn_context *team = mtn_team_by_color(*state, 0);
    mtn_run *run = mtn_run_open(team, 2);
    while (mtn_run_step(run))
        continue;
    mtn_team_destroy(team);
    teams(*state);
    assert_false(mtn_run_step(run));
    assert_int_equal(mtn_run_current_step(run), 2);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(nothing_is_left),
                                       PARALLEL_TEST(a_run_outlives_its_team)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
