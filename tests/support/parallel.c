/* Runs cmocka tests on every rank. */
#include "parallel.h"

#include <muntin/interop.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void start_tests(int argc, char **argv) {
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* the other ranks would wait for ever */
    if (rank > 0 && !freopen("/dev/null", "w", stdout))
        abort();
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}

int finish_tests(int failures) {
    MPI_Finalize();
    return failures > 0;
}

int open_context(void **state) {
    char *argv[] = {"test", "--quiet", NULL};
    *state = mtn_start_on(MPI_COMM_WORLD, 2, argv, NULL);
    const bool failed = !mtn_ok(*state);
    mtn_agree(*state); /* a test's deliberate error must not reach a rank that is still starting */
    return failed;
}

int close_context(void **state) {
    return mtn_finish(*state);
}

void check_ok(mtn_context *ctx, const char *file, int line) {
    if (!mtn_agree(ctx)) {
        fprintf(stderr, "%s:%d: %s\n", file, line, mtn_error_message(ctx));
        abort();
    }
    /* An error that a quick rank provokes next must not reach one that is still checking. */
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; !done; sched_yield())
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

void assert_refused(void **state, const char *words) {
    assert_false(mtn_agree(*state));
    if (!strstr(mtn_error_message(*state), words)) {
        fprintf(stderr, "expected \"%s\" in \"%s\"\n", words, mtn_error_message(*state));
        abort();
    }
    assert_int_not_equal(close_context(state), 0);
    assert_int_equal(open_context(state), 0);
}

static uint64_t random_bits(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const uint64_t mixed = (*seed ^ (*seed >> 29)) * UINT64_C(0xBF58476D1CE4E5B9);
    return mixed ^ (mixed >> 32);
}

int64_t random_below(uint64_t *seed, int64_t end) {
    return (int64_t)(random_bits(seed) % (uint64_t)end);
}

double random_unit(uint64_t *seed) {
    return (double)(random_bits(seed) >> 11) * 0x1p-53;
}

mtn_context *uncrowded(mtn_context *ctx) {
    return mtn_ranks(ctx) <= 2 ? ctx : mtn_team_by_color(ctx, mtn_rank(ctx));
}

bool takes_case(mtn_context *ctx, int64_t number) {
    return mtn_ranks(ctx) <= 2 || number % mtn_ranks(ctx) == mtn_rank(ctx);
}
