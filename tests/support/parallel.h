/* Runs cmocka tests on every rank. A failed assertion on any rank ends the whole job. */
#ifndef TESTS_PARALLEL_H
#define TESTS_PARALLEL_H

#include <muntin.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A test gets a fresh context in *state, and must leave it without an error. */
#define PARALLEL_TEST(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)
int open_context(void **state);
int close_context(void **state);

/* The body of main. An argument is a pattern for the names of the tests to run. */
#define RUN_PARALLEL_TESTS(tests, argc, argv)                                                      \
    (start_tests(argc, argv), finish_tests(cmocka_run_group_tests(tests, NULL, NULL)))
void start_tests(int argc, char **argv);
int finish_tests(int failures);

/* Skips the test, and says why as pytest does, for scripts/test to list. */
#define skip_because(reason) (print_message("SKIPPED [1] %s: %s\n", __func__, reason), skip())

/* Asserts that no rank has an error. Collective. */
#define assert_ok(ctx) check_ok(ctx, __FILE__, __LINE__)
void check_ok(mtn_context *ctx, const char *file, int line);

/* Asserts that every rank comes to know of an error whose message holds `words`, and replaces the
 * context in *state by a fresh one. Collective. */
void assert_refused(void **state, const char *words);

/* For cases that are many small messages, which cost much where ranks share cores: the context
 * itself on up to two ranks, and otherwise a team of this rank alone. Collective. Teams share out
 * the cases by the second. */
mtn_context *uncrowded(mtn_context *ctx);
bool takes_case(mtn_context *ctx, int64_t number);

/* A seeded stream of random numbers: the next one below `end`, or in [0, 1). */
int64_t random_below(uint64_t *seed, int64_t end);
double random_unit(uint64_t *seed);

#endif
