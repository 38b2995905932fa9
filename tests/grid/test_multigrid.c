/* Multigrid from a kernel alone: its iterations, its choice of method, and its bits.
 *
 * Each load is the image of a known solution, so an answer is checked without the solver's help. */
#include "krylov/solver.h"
#include "parallel.h"
#include <math.h>
#include <string.h>

typedef enum { UNIFORM, SMOOTH, JUMP, EMPTY_ROWS, UNIT_ROWS, ELECTRODE, LAYERS } medium;
typedef enum { STAR, BOX, WIDE, DRIFT, PAIR } stencil;

static const char GEOMETRIC[] = "geometric multigrid", ALGEBRAIC[] = "algebraic multigrid";

typedef struct {
    const char *name;
    int64_t size[3];
    int64_t most; /* iterations */
    mtn_boundary_kind sides;
    mtn_location location;
    medium medium;
    stencil stencil;
    double flatness, mass;
    int halo;
    bool diagonals, singular;
    const char *method; /* geometric by default */
} problem;

static bool in_obstacle(const mtn_box *box, const int64_t at[3]) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        if (box->cells[axis] > 1)
            squares += pow(((double)at[axis] + 0.5) / (double)box->cells[axis] - 0.45, 2);
    return squares < 0.06;
}

static double conductivity(const problem *job, const mtn_box *box, const int64_t at[3], int axis) {
    const double x = (double)at[0] / (double)box->cells[0],
                 y = (double)at[1] / (double)box->cells[1];
    switch (job->medium) {
    case SMOOTH:
        return pow(10, 1 + sin(5 * x) * cos(4 * y));
    case JUMP:
        return in_obstacle(box, at) ? 1000 : 1;
    case EMPTY_ROWS:
    case UNIT_ROWS:
        return !in_obstacle(box, at);
    case LAYERS:
        return (x < 0.5) == (axis == 0) ? 1e4 : 1;
    default:
        return axis == 0 && job->flatness ? job->flatness * job->flatness : 1;
    }
}

static double row_at(const problem *job, const mtn_box *box, const double *x, int64_t at[3]) {
    if (job->medium >= UNIT_ROWS && job->medium <= ELECTRODE && in_obstacle(box, at))
        return *x;
    const int64_t width = job->stencil == PAIR ? 2 : 1;
    double sum = job->mass * *x;
    for (int axis = 0; axis < 3 && job->size[axis]; axis++)
        for (int way = -1; way < 2; way += 2) {
            const int64_t step = way * box->stride[axis] * width;
            const double own = conductivity(job, box, at, axis);
            at[axis] += way;
            const double other = conductivity(job, box, at, axis);
            at[axis] -= way;
            sum += (own > 0 ? 2 * own * other / (own + other) : 0) * (*x - x[step]);
            if (job->stencil == WIDE)
                sum -= (*x - x[2 * step]) / 16;
            if (job->stencil == BOX && axis == 1)
                sum += 2 * *x - x[step - 1] - x[step + 1];
        }
    return job->stencil == DRIFT ? sum + 0.3 * (*x - x[-1]) : sum;
}

static void kernel(const mtn_box *box, void *user) {
    const problem *job = user;
    const double *x = box->in[0];
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        int64_t at[] = {i, j, k};
        if (job->stencil != PAIR)
            box->out[0][c] = row_at(job, box, x + c, at);
        for (int64_t v = 2 * c; job->stencil == PAIR && v < 2 * c + 2; v++)
            box->out[0][v] = row_at(job, box, x + v, at) + 0.01 * (x[v] - x[v ^ 1]);
    }
}

static double rough(const double x[3], void *user) {
    (void)user;
    return sin(x[0] * x[0] + 3 * x[1] * x[1] + 5 * x[2] * x[2]);
}

/* Smooth, so that the coarse levels have work to do, and a little rough. */
static double known(const double x[3], void *user) {
    const problem *job = user;
    double value = 1;
    for (int axis = 0; axis < 3 && job->size[axis]; axis++) {
        const double phase = M_PI * x[axis] / (double)job->size[axis];
        value *= job->sides == MTN_EVEN ? cos(phase)
                                        : sin(job->sides == MTN_PERIODIC ? 2 * phase : phase);
    }
    return value + 1e-7 * rough(x, NULL);
}

typedef struct {
    mtn_grid *grid;
    mtn_field *x, *b;
    mtn_loop *loop;
    mtn_solver *solver;
} posed;

static posed pose(mtn_context *ctx, problem *job, int cut_axis) {
    mtn_grid_desc shape = MTN_GRID(.boundary = job->sides ? job->sides : MTN_ODD, .halo = job->halo,
                                   .diagonals = job->diagonals);
    memcpy(shape.size, job->size, sizeof shape.size);
    if (cut_axis >= 0 && job->size[cut_axis])
        shape.process_grid[cut_axis] = mtn_ranks(ctx);
    posed made = {.grid = mtn_grid_create(ctx, &shape)};
    const mtn_grid_field_desc vector = MTN_GRID_FIELD(.name = "x", .location = job->location,
                                                      .components = job->stencil == PAIR ? 2 : 1);
    made.x = mtn_grid_field_create(made.grid, &vector);
    made.b = mtn_grid_field_create(made.grid, &vector);
    made.loop = mtn_grid_loop(made.grid, kernel, job);
    mtn_loop_reads(made.loop, made.x);
    mtn_loop_writes(made.loop, made.b);
    made.solver = mtn_loop_solver(
        made.loop,
        &(mtn_solver_desc)MTN_SOLVER(.tolerance = 1e-8, .unsymmetric = job->stencil == DRIFT,
                                     .constant_null_space = job->singular));
    return made;
}

static void destroy(const posed *made) {
    mtn_solver_destroy(made->solver);
    mtn_loop_destroy(made->loop);
    mtn_grid_destroy(made->grid);
}

/* Returns the solution's digest. */
static uint64_t solve(posed *made, problem *job) {
    mtn_grid_fill(made->grid, made->x, known, job);
    mtn_loop_iterate(made->loop, 1);
    mtn_field *load = mtn_field_create(mtn_field_layout(made->x), "load", MTN_DOUBLE,
                                       mtn_field_components(made->x));
    mtn_field_copy(load, made->b);
    mtn_field_fill(made->x, 0);
    const bool solved = mtn_solver_solve(made->solver, load, made->x);
    mtn_loop_iterate(made->loop, 1);
    const double size = mtn_field_norm(load, MTN_NORM_2);
    mtn_field_axpby(load, -1, made->b, 1);
    const double residual = mtn_field_norm(load, MTN_NORM_2) / size;
    const char *method = mtn_solver_method(made->solver);
    const int64_t iterations = mtn_solver_iterations(made->solver);
    if (!solved || !(residual < 1.1e-8) || iterations > job->most ||
        strcmp(method, job->method ? job->method : GEOMETRIC) != 0)
        fail_msg("%s: %s after %d iterations of %s, with a residual of %g", job->name,
                 mtn_solver_outcome(made->solver), (int)iterations, method, residual);
    mtn_field_destroy(load);
    return mtn_field_digest(1, &made->x);
}

static problem PROBLEMS[] = {
    {"line", {1000}, .most = 12},
    {"square", {64, 64}, .most = 12},
    {"cube", {16, 16, 16}, .most = 12},
    {"two points", {2}, .most = 2},
    {"primes", {67, 31}, .most = 14},
    {"primes in a cube", {17, 19, 13}, .most = 14},
    {"fixed ghosts", {33, 47}, 14, .sides = MTN_FIXED},
    {"corners", {32, 32}, 14, .location = MTN_CORNERS},
    {"faces", {23, 16, 9}, 14, .location = MTN_Y_FACES},
    {"insulated", {50, 37}, 14, MTN_EVEN, .singular = true},
    {"periodic", {32, 32}, 12, MTN_PERIODIC, .singular = true},
    {"periodic primes", {67, 37}, 20, MTN_PERIODIC, .singular = true},
    {"periodic cube", {11, 18, 17}, 20, MTN_PERIODIC, .singular = true},
    {"short periods", {2, 21, 3}, 20, MTN_PERIODIC, .mass = 1e-3},
    {"one layer", {20, 1, 20}, 14, MTN_PERIODIC, .mass = 1e-3},
    {"implicit step", {40, 40}, 12, MTN_EVEN, .mass = 0.1},
    {"flat cells", {48, 48}, 16, .flatness = 16},
    {"tall cells", {14, 15, 16}, 16, .flatness = 1. / 16},
    {"smooth", {48, 48}, 14, .medium = SMOOTH},
    {"jump", {50, 50}, 25, .medium = JUMP},
    {"empty rows", {41, 40}, 16, MTN_EVEN, .medium = EMPTY_ROWS, .singular = true},
    {"unit rows", {41, 40}, 16, MTN_EVEN, .medium = UNIT_ROWS, .singular = true},
    {"electrode", {41, 40}, 16, .medium = ELECTRODE},
    {"room to spare", {32, 32}, 12, .halo = 2, .diagonals = true},
    {"layers", {64, 64}, 90, .medium = LAYERS, .method = ALGEBRAIC},
    {"box",
     {41, 37},
     25,
     MTN_PERIODIC,
     .stencil = BOX,
     .diagonals = true,
     .singular = true,
     .method = ALGEBRAIC},
    {"wide", {40, 33}, 25, .stencil = WIDE, .halo = 2, .method = ALGEBRAIC},
    {"drift", {40, 33}, 30, .stencil = DRIFT, .method = ALGEBRAIC},
    {"pair", {30, 33}, 25, .stencil = PAIR, .method = ALGEBRAIC},
    {"heavy pair", {12, 9}, 25, .stencil = PAIR, .mass = 10, .method = "Jacobi"},
};
enum { PROBLEM_COUNT = sizeof PROBLEMS / sizeof *PROBLEMS };

static uint64_t solve_anew(mtn_context *ctx, problem *job, int cut_axis) {
    posed made = pose(ctx, job, cut_axis);
    const uint64_t digest = solve(&made, job);
    destroy(&made);
    return digest;
}

/* Each rank solves some of the problems alone, and the ranks cut each along another axis. */
static void iterations_are_few_and_bits_are_those_of_one_rank(void **state) {
    mtn_context *ctx = *state, *alone = mtn_team_by_color(ctx, mtn_rank(ctx));
    for (int k = 0; k < PROBLEM_COUNT; k++) {
        const uint64_t shared = solve_anew(ctx, &PROBLEMS[k], k % 4 - 1);
        if (mtn_ranks(ctx) > 1 && k % mtn_ranks(ctx) == mtn_rank(ctx) &&
            solve_anew(alone, &PROBLEMS[k], -1) != shared)
            fail_msg("%s has other bits on one rank", PROBLEMS[k].name);
    }
}

static void threads_change_no_bit(void **state) {
    mtn_context *ctx = *state;
    problem jobs[] = {{"sheet", {301, 130}, .most = 14}, {"block", {37, 33, 30}, .most = 14}};
    for (int k = 0, threads = ctx->threads; k < 2 && mtn_ranks(ctx) == 1 && threads > 1; k++) {
        const uint64_t shared = solve_anew(ctx, &jobs[k], -1);
        ctx->threads = 1;
        assert_int_equal(solve_anew(ctx, &jobs[k], -1), shared);
        ctx->threads = threads;
    }
}

/* The changes are in the kernel's struct, where only a product can see them. */
static void a_used_solver_has_the_bits_of_a_new_one(void **state) {
    problem job = {"changing", {27, 22}, 30, MTN_PERIODIC, .mass = 1};
    const problem first = job;
    posed made = pose(*state, &job, -1);
    for (int k = 0; k < 6; k++) {
        job = first;
        job.mass = k == 0 ? 1 : 1e-3;
        job.flatness = k == 2 ? 16 : 0;
        job.medium = k == 3 ? ELECTRODE : k == 4 ? JUMP : UNIFORM;
        assert_int_equal(solve(&made, &job), solve_anew(*state, &job, -1));
    }
    made.solver->entries = -1; /* which a set-up would count again */
    solve(&made, &job);
    assert_int_equal(made.solver->entries, -1);
}

/* With insulated sides, all of the domain takes the electrode's potential. */
static void masked_values_alone_drive_a_solution(void **state) {
    problem job = {"electrode", {14, 13}, .sides = MTN_EVEN, .medium = ELECTRODE};
    const posed made = pose(*state, &job, -1);
    mtn_field_fill(made.x, 3);
    mtn_loop_iterate(made.loop, 1);
    mtn_field_fill(made.x, 0);
    assert_true(mtn_solver_solve(made.solver, made.b, made.x));
    assert_true(mtn_field_min(made.x) > 3 - 1e-6 && mtn_field_max(made.x) < 3 + 1e-6);
}

static void load_on_an_empty_row_is_refused(void **state) {
    problem job = {"masked", {12, 12}, .medium = EMPTY_ROWS};
    const posed made = pose(*state, &job, -1);
    mtn_field_fill(made.b, 1);
    assert_false(mtn_solver_solve(made.solver, made.b, made.x));
    assert_int_equal(mtn_solver_outcome_code(made.solver), MTN_SOLVE_BAD_DIAGONAL);
}

static void matrix_of_a_loop_has_its_products(void **state) {
    problem jobs[] = {{"", {7, 5, 2}, 0, MTN_PERIODIC, .stencil = BOX, .diagonals = true},
                      {"", {11, 3}, 0, MTN_PERIODIC, .stencil = WIDE, .halo = 2},
                      {"", {6, 5}, 0, MTN_EVEN, .stencil = WIDE, .halo = 2},
                      {"", {5, 4, 3}, .location = MTN_CORNERS, .stencil = PAIR},
                      {"", {9, 8}, .medium = SMOOTH, .stencil = DRIFT}};
    for (problem *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
        const posed made = pose(*state, job, -1);
        mtn_field *image = mtn_field_create(mtn_field_layout(made.x), "image", MTN_DOUBLE,
                                            mtn_field_components(made.x));
        mtn_grid_fill(made.grid, made.x, rough, NULL);
        mtn_loop_iterate(made.loop, 1);
        mtn_matrix_apply(mtn_loop_matrix(made.loop), made.x, image);
        mtn_field_axpby(image, -1, made.b, 1);
        assert_true(mtn_field_norm(image, MTN_NORM_2) < 1e-14 * mtn_field_norm(made.b, MTN_NORM_2));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(iterations_are_few_and_bits_are_those_of_one_rank),
        PARALLEL_TEST(threads_change_no_bit),
        PARALLEL_TEST(a_used_solver_has_the_bits_of_a_new_one),
        PARALLEL_TEST(masked_values_alone_drive_a_solution),
        PARALLEL_TEST(load_on_an_empty_row_is_refused),
        PARALLEL_TEST(matrix_of_a_loop_has_its_products),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
