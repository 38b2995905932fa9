/* The inverse root of 256 bits, which builds its guess from a double's exponent by hand. */
#include "parallel.h"

#define MTN_VECTOR_BITS 256
#include <float.h>
#include <math.h>
#include <muntin/lanes.h>

MTN_LANES_TARGET static double inverse_root(double x) {
    return mtn_doubles_rsqrt(mtn_doubles_spread(x))[1];
}

static void inverse_roots_hold_to_rounding_at_every_exponent(void **state) {
    if (MTN_LANES_BYTES == 32 && mtn_vector_bits(*state) < 256)
        skip_because("the CPU lacks AVX2");
    uint64_t seed = 1;
    for (int exponent = DBL_MIN_EXP - 1; exponent < DBL_MAX_EXP; exponent++)
        for (int k = 0; k < 50; k++) {
            const double x = ldexp(k == 0 ? 1 : 1 + random_unit(&seed), exponent);
            assert_true(fabsl(inverse_root(x) * sqrtl(x) - 1) <= DBL_EPSILON);
        }
    assert_false(isfinite(inverse_root(0)));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(inverse_roots_hold_to_rounding_at_every_exponent),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
