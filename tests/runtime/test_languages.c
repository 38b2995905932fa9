/* The calls that a binding to another language needs. */
#include "parallel.h"

#include <muntin/interop.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PERCENTS "100%s %n sure"

static void the_library_tells_its_version(void **state) {
    (void)state;
    assert_string_equal(mtn_version(), MTN_VERSION);
}

static void fail_task(mtn_task *task, void *user) {
    (void)user;
    mtn_task_fail_text(task, PERCENTS);
}

static void a_plain_text_is_never_a_format(void **state) {
    mtn_fail_text(*state, MTN_BAD_INPUT, PERCENTS);
    assert_refused(state, PERCENTS);
    mtn_option_refuse_text(*state, "size", PERCENTS);
    assert_refused(state, "--size: " PERCENTS);
    mtn_yaml_refuse_text(*state, &(mtn_yaml){.file = "case.yaml", .line = 7}, PERCENTS);
    assert_refused(state, "case.yaml:7: " PERCENTS);
    mtn_farm_run(
        mtn_farm_create(*state, &(mtn_farm_desc)MTN_FARM(.tasks = 1, .kernel = fail_task)));
    assert_refused(state, PERCENTS);
}

static void notes_and_warnings_print_a_plain_text(void **state) {
    (void)state;
    mtn_context *ctx = mtn_start_on(MPI_COMM_SELF, 1, (char *[]){"loud"}, NULL);
    FILE *caught = tmpfile();
    const int original = dup(STDERR_FILENO);
    dup2(fileno(caught), STDERR_FILENO);
    mtn_note_text(ctx, PERCENTS);
    mtn_warn_text(ctx, PERCENTS);
    dup2(original, STDERR_FILENO);
    close(original);
    char printed[128] = "";
    assert_true(pread(fileno(caught), printed, sizeof printed - 1, 0) > 0);
    fclose(caught);
    assert_string_equal(printed, "loud: " PERCENTS "\nloud: warning: " PERCENTS "\n");
    mtn_finish(ctx);
}

static int likeness(MPI_Comm comm, int handle) {
    int result;
    MPI_Comm_compare(comm, MPI_Comm_f2c(handle), &result);
    return result;
}

static void communicators_pass_as_fortran_handles(void **state) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, mtn_rank(*state) % 2, 0, &half);
    mtn_context *ctx =
        mtn_start_on_fortran(MPI_Comm_c2f(half), 2, (char *[]){"half", "--quiet"}, NULL);
    assert_int_equal(likeness(half, mtn_comm_fortran(ctx)), MPI_CONGRUENT);
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {8}));
    assert_int_equal(likeness(mtn_grid_comm(grid), mtn_grid_comm_fortran(grid)), MPI_IDENT);
    assert_int_equal(mtn_finish(ctx), MTN_DONE);
    MPI_Comm_free(&half);
}

static void fail_in_a_corner(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS_AT(box, c, i, j, k)
        if (i == 299 && j == 299)
            mtn_kernel_fail(PERCENTS); /* and its output is left unset */
        else
            box->out[0][c] = 0;
}

static void fail_range(int64_t first, int64_t end, int thread, void *user) {
    (void)end, (void)thread, (void)user;
    if (first == 63)
        mtn_kernel_fail(NULL);
}

static void a_kernel_fails_its_own_context_only(void **state) {
    mtn_context *other = mtn_start_on(MPI_COMM_SELF, 2, (char *[]){"other", "--quiet"}, NULL);
    mtn_grid *grid = mtn_grid_create(*state, &(mtn_grid_desc)MTN_GRID(.size = {300, 300}));
    mtn_loop *loop = mtn_grid_loop(grid, fail_in_a_corner, NULL);
    mtn_loop_writes(loop, mtn_grid_field(grid, "u"));
    mtn_loop_iterate(loop, 1);
    assert_int_equal(mtn_finish(other), MTN_DONE);
    assert_refused(state, PERCENTS);
    mtn_parallel_for(*state, 64, 1, fail_range, NULL);
    assert_refused(state, "a kernel failed");
}

/* The slot of a point, as an array with the box's extents has it; -1 if it is out of bounds. */
static int64_t slot_by_extents(const mtn_box *box, const int64_t point[3]) {
    int64_t first[3], size[3], position = 0;
    const ptrdiff_t start = mtn_box_extents(box, first, size);
    for (int axis = 2; axis >= 0; axis--) {
        if (point[axis] < first[axis] || point[axis] >= first[axis] + size[axis])
            return -1;
        position = position * size[axis] + point[axis] - first[axis];
    }
    return start + position;
}

/* Adds 1 wherever the extents misplace a point, or a neighbour as far away as the halo of 2. */
static void count_misplaced(const mtn_box *box, void *user) {
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        box->out[0][c] = box->in[0][c];
        for (int axis = 0; axis < *(int *)user; axis++)
            for (int away = -2; away <= 2; away += 2) {
                int64_t point[3] = {i, j, k};
                point[axis] += away;
                box->out[0][c] += slot_by_extents(box, point) != c + away * box->stride[axis];
            }
    }
}

static void extents_place_every_point_and_ghost(void **state) {
    for (int trial = 0; trial < 6; trial++) {
        int dimension = 1 + trial / 2;
        const mtn_grid_desc desc =
            MTN_GRID(.size = {dimension > 2 ? 5 : 67, dimension > 1 ? 41 : 0,
                              dimension > 2 ? 6 : 0},
                     .halo = 2, .boundary = trial % 2 ? MTN_PERIODIC : MTN_FIXED);
        mtn_grid *grid = mtn_grid_create(*state, &desc);
        mtn_field *faults = mtn_grid_field(grid, "faults");
        mtn_loop *loop = mtn_grid_loop(grid, count_misplaced, &dimension);
        mtn_loop_updates(loop, faults);
        mtn_loop_iterate(loop, 4);
        assert_true(mtn_field_sum(faults) == 0);
        int64_t first[3], size[3];
        const ptrdiff_t start = mtn_box_extents(mtn_grid_owned(faults), first, size);
        assert_int_equal(start + size[0] * size[1] * size[2],
                         mtn_layout_slots(mtn_field_layout(faults)));
    }
}

static void macros_have_calls(void **state) {
    mtn_tally tally;
    mtn_tally_start(&tally, MTN_MIN);
    mtn_tally_add(&tally, 2, (double[]){3, 2});
    assert_true(mtn_tally_value(&tally) == 2);
    mtn_run *run = mtn_run_open(*state, MTN_ENDLESS);
    double time = 0;
    mtn_run_until(run, "time", &time, 100);
    while (mtn_run_step(run))
        time += 0.5;
    assert_int_equal(mtn_run_current_step(run), 200);
}

/* Particles come first, and close the options without declaring a grid's. */
static int one_problem_after_another(mtn_context *outer, bool late, char *option) {
    char rows[32];
    snprintf(rows, sizeof rows, "--process-grid=1x%d", mtn_ranks(outer));
    mtn_context *ctx =
        mtn_start_on(mtn_comm(outer), 4, (char *[]){"notebook", "--quiet", rows, option}, NULL);
    if (late)
        mtn_options_allow_late(ctx);
    mtn_particles_destroy(
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 3)));
    for (int problem = 0; late && problem < 2; problem++) {
        mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {200, 7}));
        assert_int_equal(mtn_grid_owned(mtn_grid_field(grid, "u"))->size[0], 200);
        mtn_run *run = mtn_run_open(ctx, mtn_option_steps(ctx, 3));
        while (mtn_run_step(run))
            continue;
        assert_int_equal(mtn_run_current_step(run), strcmp(option, "--steps=5") == 0 ? 5 : 3);
        mtn_grid_destroy(grid);
    }
    mtn_agree(ctx); /* or the refusal by a fast rank could cut the run of a slow one short */
    return mtn_finish(ctx);
}

static void late_containers_take_their_options_or_refuse_them(void **state) {
    assert_int_equal(one_problem_after_another(*state, true, "--steps=5"), MTN_DONE);
    assert_int_equal(one_problem_after_another(*state, true, "--stpes=5"), MTN_BAD_INPUT);
    assert_int_equal(one_problem_after_another(*state, false, "--quiet"), MTN_BAD_INPUT);
    assert_ok(*state);
    mtn_options_close(*state);
    mtn_options_allow_late(*state);
    assert_refused(state, "before making the first container");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(the_library_tells_its_version),
        PARALLEL_TEST(a_plain_text_is_never_a_format),
        PARALLEL_TEST(notes_and_warnings_print_a_plain_text),
        PARALLEL_TEST(communicators_pass_as_fortran_handles),
        PARALLEL_TEST(a_kernel_fails_its_own_context_only),
        PARALLEL_TEST(extents_place_every_point_and_ghost),
        PARALLEL_TEST(macros_have_calls),
        PARALLEL_TEST(late_containers_take_their_options_or_refuse_them),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
