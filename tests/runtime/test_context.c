/* Contexts inside a program that owns MPI: clearing errors, NULL handles and threads. */
#include "parallel.h"
#include "runtime.h"

#include <math.h>
#include <omp.h>

static void assert_sums_work(mtn_context *ctx) {
    const int64_t ranks = mtn_ranks(ctx);
    assert_int_equal(mtn_all_sum(ctx, mtn_rank(ctx) + 1), ranks * (ranks + 1) / 2);
}

static void contexts_on_parts_of_the_world_fail_apart(void **state) {
    const int rank = mtn_rank(*state), odd = rank % 2, callers_threads = omp_get_max_threads();
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, odd, rank, &half);
    const mtn_program_desc program = MTN_PROGRAM(.threads = 5);
    mtn_context *ctx =
        mtn_start_on(half, 3, (char *[]){"half", "--quiet", "--threads=2"}, &program);
    int likeness, finalized;
    MPI_Comm_compare(half, mtn_comm(ctx), &likeness);
    assert_int_equal(likeness, MPI_CONGRUENT);
    MPI_Comm_free(&half);
    assert_int_equal(mtn_rank(ctx), rank / 2);
    assert_int_equal(mtn_threads(ctx), 5);
    assert_int_equal(omp_get_max_threads(), callers_threads);
    assert_sums_work(ctx);
    assert_ok(ctx);
    if (rank == 1)
        mtn_fail(ctx, MTN_FAILED, "the odd ranks are meant to fail");
    assert_int_equal(mtn_finish(ctx), odd ? MTN_FAILED : MTN_DONE);
    MPI_Finalized(&finalized);
    assert_false(finalized);
    assert_sums_work(*state);
}

static void bad_input_on_any_rank_can_be_cleared(void **state) {
    mtn_context *ctx = *state;
    for (int culprit = 0; culprit < mtn_ranks(ctx); culprit++) {
        /* With nothing to clear, the culprit's next error races the others' return. */
        assert_true(mtn_error_clear(ctx));
        if (mtn_rank(ctx) == culprit) {
            mtn_fail(ctx, MTN_BAD_INPUT, "first");
            mtn_fail(ctx, MTN_FAILED, "second");
        }
        assert_int_equal(mtn_all_sum(ctx, 1), 0);
        assert_string_equal(mtn_error_message(ctx), "first");
        assert_true(mtn_error_clear(ctx));
        assert_string_equal(mtn_error_message(ctx), "");
        assert_sums_work(ctx);
    }
}

static void an_error_just_after_an_agreement_does_not_undo_it(void **state) {
    mtn_context *ctx = *state;
    for (int round = 0; round < 14; round++) {
        assert_true(mtn_agree(ctx));
        if (mtn_rank(ctx) == round % mtn_ranks(ctx))
            mtn_fail(ctx, MTN_BAD_INPUT, "at once");
        assert_false(mtn_agree(ctx));
        assert_true(mtn_error_clear(ctx));
    }
}

static void a_failure_is_not_cleared_along_with_bad_input(void **state) {
    const bool last = mtn_rank(*state) == mtn_ranks(*state) - 1;
    mtn_fail(*state, last ? MTN_FAILED : MTN_BAD_INPUT, "meant to fail");
    assert_false(mtn_error_clear(*state));
    assert_false(mtn_error_clear(*state));
    assert_refused(state, "meant to fail");
}

static void clearing_does_not_hide_a_bad_option(void **state) {
    (void)state;
    char *faults[] = {"--size=big", "--szie=3"};
    for (int k = 0; k < 2; k++) {
        mtn_context *ctx = mtn_start_on(MPI_COMM_WORLD, 2, (char *[]){"test", faults[k]}, NULL);
        mtn_fail(ctx, MTN_BAD_INPUT, "meant to fail");
        mtn_option_int(ctx, "size", 1, "cells");
        mtn_options_close(ctx);
        assert_int_equal(mtn_error_clear(ctx), k == 1);
        mtn_options_close(ctx);
        assert_false(mtn_error_clear(ctx));
        assert_int_equal(mtn_finish(ctx), MTN_BAD_INPUT);
    }
}

static void options_that_differ_only_in_case_are_refused(void **state) {
    mtn_option_real(*state, "G", 1, "the gravitational constant");
    mtn_option_real(*state, "g", 9.81, "gravity");
    assert_refused(state, "cannot tell --g from --G");
}

static void count_visits(int64_t first, int64_t end, int thread, void *visits) {
    (void)thread;
    for (int64_t item = first; item < end; item++)
        ((int *)visits)[item]++;
}

static void parallel_for_visits_each_item_once(void **state) {
    const int64_t grains[] = {0, 1, 7, 100, INT64_MAX};
    int visits[101] = {0};
    for (int k = 0; k < 5; k++)
        mtn_parallel_for(*state, 100, grains[k], count_visits, visits);
    for (int item = 0; item <= 100; item++)
        assert_int_equal(visits[item], item < 100 ? 5 : 0);
}

static void assert_calls_do_nothing(mtn_context *ctx) {
    int visits = 0;
    int64_t received = 1;
    mtn_parallel_for(ctx, 1, 1, count_visits, &visits);
    assert_int_equal(visits, 0);
    assert_false(mtn_ok(ctx) || mtn_agree(ctx) || mtn_options_close(ctx));
    assert_null(mtn_alloc(ctx, 1, 1));
    assert_int_equal(mtn_option_int(ctx, "size", 3, "cells"), 3);
    assert_string_equal(mtn_argument(ctx, "FILE", "to read"), "");
    mtn_report(ctx, "heat", 1);
    mtn_note(ctx, "unseen");
    mtn_region_begin(ctx, "region");
    assert_true(isnan(mtn_region_end(ctx)));
    assert_null(mtn_yaml_find(mtn_yaml_read(ctx, "/dev/null"), "key"));
    assert_true(isnan(mtn_yaml_real(ctx, NULL, 1)));
    assert_null(mtn_route(ctx, 0, 1, NULL, NULL, &received));
    assert_int_equal(received, 0);
    assert_null(mtn_plan_create(ctx, 0, NULL, NULL, NULL));
    assert_null(mtn_layout_create(ctx, 0, NULL, 0, NULL));
    assert_null(mtn_mesh_create(ctx, NULL));
    assert_null(mtn_mesh_read(ctx, "absent.msh"));
}

static void calls_after_an_error_do_nothing(void **state) {
    assert_calls_do_nothing(NULL);
    assert_false(mtn_error_clear(NULL));
    mtn_fail(*state, MTN_BAD_INPUT, "meant to fail");
    assert_calls_do_nothing(*state);
    assert_refused(state, "meant to fail");
}

static void null_handles_give_null_zero_and_nan(void **state) {
    (void)state;
    mtn_exchange_begin(NULL, NULL);
    mtn_exchange_end(NULL);
    mtn_field_update_ghosts(NULL);
    mtn_mesh_move(NULL, NULL);
    mtn_mesh_partition(NULL, NULL);
    mtn_matrix_apply(NULL, NULL, NULL);
    mtn_matrix_constrain(NULL, NULL, NULL, NULL);
    mtn_field_write_result(1, (mtn_field *[]){NULL});
    mtn_matrix_write("unwritten.mtx", NULL);
    mtn_field_write_column("unwritten.mtx", NULL);
    mtn_solver_destroy(mtn_solver_create(NULL, NULL));
    mtn_matrix_destroy(mtn_mesh_matrix(NULL, 1));
    mtn_exchange_destroy(mtn_exchange_create(NULL, NULL));
    mtn_field_destroy(mtn_field_create(NULL, "u", MTN_DOUBLE, 1));
    mtn_plan_destroy(mtn_layout_plan(NULL));
    mtn_layout_destroy(mtn_mesh_nodes(NULL));
    mtn_mesh_destroy(NULL);
    assert_true(mtn_exchange_test(NULL)); /* so that a loop that polls it ends */
    assert_false(mtn_solver_solve(NULL, NULL, NULL));
    assert_false(mtn_field_data(NULL) || mtn_field_layout(NULL) || mtn_mesh_coordinates(NULL));
    assert_false(mtn_layout_owned(NULL) || mtn_layout_slots(NULL) || mtn_layout_total(NULL));
    assert_false(mtn_mesh_group_count(NULL) || mtn_solver_iterations(NULL));
    assert_true(isnan(mtn_field_sum(NULL)) && isnan(mtn_field_dot(NULL, NULL)));
    assert_true(isnan(mtn_field_min(NULL)) && isnan(mtn_solver_residual(NULL)));
}

static void a_region_that_began_behind_a_cleared_error_ends(void **state) {
    mtn_fail(*state, MTN_BAD_INPUT, "meant to fail");
    mtn_region_begin(*state, "set-up");
    assert_true(mtn_error_clear(*state));
    assert_true(mtn_region_end(*state) >= 0);
}

static void an_argument_that_is_declared_too_late_is_refused(void **state) {
    mtn_options_close(*state);
    mtn_argument(*state, "FILE", "to read");
    assert_refused(state, "declare FILE before");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(contexts_on_parts_of_the_world_fail_apart),
        PARALLEL_TEST(bad_input_on_any_rank_can_be_cleared),
        PARALLEL_TEST(an_error_just_after_an_agreement_does_not_undo_it),
        PARALLEL_TEST(a_failure_is_not_cleared_along_with_bad_input),
        cmocka_unit_test(clearing_does_not_hide_a_bad_option),
        PARALLEL_TEST(options_that_differ_only_in_case_are_refused),
        PARALLEL_TEST(a_region_that_began_behind_a_cleared_error_ends),
        PARALLEL_TEST(an_argument_that_is_declared_too_late_is_refused),
        PARALLEL_TEST(parallel_for_visits_each_item_once),
        PARALLEL_TEST(calls_after_an_error_do_nothing),
        cmocka_unit_test(null_handles_give_null_zero_and_nan),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
