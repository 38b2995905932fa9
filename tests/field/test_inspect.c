/* The digest, and the search for values that are not finite. */
#include "shared_split.h"

#include "layout.h"
#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void the_digest_is_the_sum_of_hashes_on_any_partition(void **state) {
    enum { TOTAL = 40000 };
    uint64_t seed = 1, expected = 0;
    double *values = mtn_alloc(*state, TOTAL, sizeof *values);
    for (uint64_t id = 0; id < TOTAL; id++)
        values[id] = random_unit(&seed);
    for (uint64_t id = 0; id < TOTAL; id++)
        expected += XXH64(&values[id], 8, XXH64("u", 1, 0) + id) +
                    XXH64((char *)values + 3 * id, 3, XXH64("rgb", 3, 0) + id);
    for (int round = 0; round < 4; round++) {
        mtn_layout *layout = random_layout(*state, &seed, TOTAL, 1);
        mtn_field *fields[] = {field_from(layout, "u", MTN_DOUBLE, 1, values),
                               field_from(layout, "rgb", MTN_BYTE, 3, values)};
        assert_int_equal(mtn_field_digest(2, fields), expected);
        mtn_layout_destroy(layout);
    }
}

static uint64_t digest_of(mtn_layout *layout, const char *name, int components, const void *by_id) {
    mtn_field *field = field_from(layout, name, MTN_DOUBLE, components, by_id);
    const uint64_t digest = mtn_field_digest(1, &field);
    mtn_field_destroy(field);
    return digest;
}

static void any_changed_bit_or_place_or_name_changes_the_digest(void **state) {
    uint64_t seed = 2, bits[] = {0, 0, 1, 2};
    for (int components = 1; components <= 2; components++) {
        mtn_layout *layout = random_layout(*state, &seed, 4 / components, 1);
        const uint64_t digest = digest_of(layout, "u", components, bits);
        for (int bit = 0; bit < 4 * 64; bit++) {
            bits[bit / 64] ^= UINT64_C(1) << bit % 64;
            assert_int_not_equal(digest_of(layout, "u", components, bits), digest);
            bits[bit / 64] ^= UINT64_C(1) << bit % 64;
        }
        assert_int_equal(digest_of(layout, "u", components, bits), digest);
        assert_int_not_equal(digest_of(layout, "v", components, bits), digest);
        assert_int_not_equal(digest_of(layout, "u", components, (uint64_t[]){1, 2, 0, 0}), digest);
    }
}

static void the_least_id_that_is_not_finite_is_found(void **state) {
    enum { TOTAL = 20000 };
    uint64_t seed = 3;
    double *pairs = mtn_alloc(*state, TOTAL, 2 * sizeof *pairs);
    float *singles = mtn_alloc(*state, TOTAL, sizeof *singles);
    mtn_layout *layout = random_layout(*state, &seed, TOTAL, 1);
    assert_int_equal(mtn_field_first_non_finite(field_from(layout, "", MTN_DOUBLE, 2, pairs)), -1);
    for (int64_t id = TOTAL - 1; id > 0; id /= 9) {
        pairs[2 * id + 1] = singles[id] = id % 2 ? NAN : -INFINITY;
        assert_int_equal(mtn_field_first_non_finite(field_from(layout, "", MTN_DOUBLE, 2, pairs)),
                         id);
        assert_int_equal(mtn_field_first_non_finite(field_from(layout, "", MTN_FLOAT, 1, singles)),
                         id);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(the_digest_is_the_sum_of_hashes_on_any_partition),
        PARALLEL_TEST(any_changed_bit_or_place_or_name_changes_the_digest),
        PARALLEL_TEST(the_least_id_that_is_not_finite_is_found)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
