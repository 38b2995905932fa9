/* The probe's fits, on times that follow known laws. */
#include "parallel.h"

#include "probe/probe.h"

static void each_law_of_growth_is_recognised_through_noise(void **state) {
    (void)state;
    const int ranks[] = {2, 4, 8, 16, 32};
    assert_string_equal(probe_growth(5, ranks, (double[]){5, 5.2, 4.9, 5.1, 5.3}), "constant");
    assert_string_equal(probe_growth(5, ranks, (double[]){2.1, 2.9, 4.1, 5, 5.9}), "log p");
    assert_string_equal(probe_growth(5, ranks, (double[]){3.1, 4.8, 9.3, 17, 32}), "p");
    assert_null(probe_growth(2, ranks, (double[]){1, 2}));
}

static void only_a_clear_win_makes_a_crossover(void **state) {
    (void)state;
    const probe_curve curve = {
        4, {8, 32, 128, 512}, {{0, 1, 2, 3}, {0, 1, 0.95, 3}, {0, 4, 2, 3}, {0, 9, 5, 4.9}}};
    const mtn_crossovers list = probe_crossovers(&curve);
    assert_int_equal(list.count, 3);
    assert_memory_equal(list.bytes, ((int64_t[]){0, 64, 1024}), sizeof(int64_t[3]));
    assert_memory_equal(list.algorithms,
                        ((mtn_algorithm[]){MTN_NATIVE, MTN_PIPELINED, MTN_AUTOMATIC}),
                        sizeof(mtn_algorithm[3]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_law_of_growth_is_recognised_through_noise),
        cmocka_unit_test(only_a_clear_win_makes_a_crossover)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
