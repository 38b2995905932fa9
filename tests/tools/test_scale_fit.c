/* The fits and problem sizes of muntin scale, on synthetic timings. */
#include "parallel.h"

#include "scale/scale.h"
#include <math.h>

enum { POINTS = 7 };

/* From 4 cores to 256, where one unit of work takes 3 s on the first. Noise alternates in sign. */
static void make_timings(scale_point *points, scale_kind kind, double s, double noise) {
    for (int k = 0; k < POINTS; k++) {
        const double r = 1 << k, work = kind == SCALE_WEAK ? r : 1;
        const double seconds = 3 * work * (s + (1 - s) / r) * (1 + (k % 2 ? noise : -noise) * !!k);
        points[k] = (scale_point){4 << k, 1, r, work, .seconds = seconds};
    }
}

static void fits_recover_a_known_serial_fraction(void **state) {
    (void)state;
    const double fractions[] = {0, 0.001, 0.07, 0.5, 1};
    scale_point points[POINTS];
    for (size_t k = 0; k < sizeof fractions / sizeof *fractions; k++)
        for (int percent = 0; percent <= 2; percent += 2) {
            const double s = fractions[k], noise = percent / 100.0;
            const double tolerance = 1e-13 + noise * (s + 0.05);
            make_timings(points, SCALE_STRONG, s, noise);
            assert_true(fabs(scale_fit_strong(POINTS, points) - s) < tolerance);
            make_timings(points, SCALE_WEAK, s, noise);
            assert_true(fabs(scale_fit_weak(POINTS, points) - s) < tolerance);
        }
}

static void fits_are_least_squares(void **state) {
    (void)state;
    const scale_point strong[] = {
        {1, 1, 1, 1, .seconds = 10}, {2, 1, 2, 1, .seconds = 6}, {4, 1, 4, 1, .seconds = 3}};
    assert_true(fabs(scale_fit_strong(3, strong) - 7.0 / 65) < 1e-14);
    const scale_point weak[] = {
        {1, 1, 1, 1, .seconds = 10}, {2, 1, 2, 2, .seconds = 12}, {4, 1, 4, 4, .seconds = 13}};
    assert_true(fabs(scale_fit_weak(3, weak) - 0.11) < 1e-14);
    assert_true(isnan(scale_fit_strong(1, strong)) && isnan(scale_fit_weak(1, weak)));
}

static void rounded_work_is_not_taken_for_serial_time(void **state) {
    (void)state;
    const scale_point points[] = {{1, 1, 1, 1, .seconds = 8}, {2, 1, 2, 2.25, .seconds = 9}};
    assert_true(fabs(scale_fit_weak(2, points)) < 1e-14);
}

static void laws_give_the_textbook_speedups(void **state) {
    (void)state;
    assert_true(fabs(scale_fitted_speedup(0.1, 10) - 1 / 0.19) < 1e-12);
    assert_true(fabs(scale_gustafson(0.1, 10) - 9.1) < 1e-12);
}

static void options_grow_with_the_work(void **state) {
    (void)state;
    const struct {
        const char *base;
        double power, ratio;
        const char *grown;
        double work;
    } cases[] = {{"1000", 0, 4, "4000", 4},     {"1e3", 0, 2, "2000", 2},
                 {"100", 2, 2, "141", 1.9881},  {"64x32", 0, 4, "128x64", 4},
                 {"8x8x4", 0, 8, "16x16x8", 8}, {"10x10", 3, 8, "20x20", 8},
                 {"0.25", 0, 3, "0.75", 3},     {"big", 0, 2, "", 0},
                 {"-4", 0, 2, "", 0},           {"1000", 0.01, 64, "", 0}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const scale_grown grown = scale_grow(cases[k].base, cases[k].power, cases[k].ratio);
        assert_string_equal(grown.text, cases[k].grown);
        assert_true(fabs(grown.work_ratio - cases[k].work) < 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fits_recover_a_known_serial_fraction),
                                       cmocka_unit_test(fits_are_least_squares),
                                       cmocka_unit_test(rounded_work_is_not_taken_for_serial_time),
                                       cmocka_unit_test(laws_give_the_textbook_speedups),
                                       cmocka_unit_test(options_grow_with_the_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
