/* Sums, dots, minima and maxima under random splits, and against exact integer arithmetic. */
#include "shared_split.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A whole number of 2^-1126, in base 2^16, with room for any sum of doubles. */
enum { DIGIT_BITS = 16, DIGITS = 140, LOWEST = -1126 };
typedef struct {
    int64_t digits[DIGITS];
} exact;

static void add_exactly(exact *sum, double term) {
    int exponent;
    int64_t rest = (int64_t)ldexp(frexp(term, &exponent), DBL_MANT_DIG);
    const int place = exponent - DBL_MANT_DIG - LOWEST;
    for (int k = place / DIGIT_BITS; rest != 0; k++, rest /= 1 << DIGIT_BITS)
        sum->digits[k] += rest % (1 << DIGIT_BITS) * (1 << place % DIGIT_BITS);
}

static int sign_of(exact sum) {
    int64_t carry = 0, any = 0;
    for (int k = 0; k < DIGITS; k++) {
        carry += sum.digits[k];
        any |= carry & ((1 << DIGIT_BITS) - 1);
        carry >>= DIGIT_BITS;
    }
    return carry < 0 ? -1 : any != 0;
}

/* The exact sum may pass the result by `slack` and half the way to the next double. */
static void assert_near_exact(int64_t count, const double *terms, double result, double slack) {
    for (int side = -1; side <= 1; side += 2) {
        if (result == side * INFINITY)
            continue;
        exact excess = {{0}};
        for (int64_t k = 0; k < count; k++)
            add_exactly(&excess, side * terms[k]);
        const double near = isinf(result) ? -DBL_MAX : side * result;
        const double gap = near == DBL_MAX ? 0x1p971 : nextafter(near, INFINITY) - near;
        add_exactly(&excess, -near);
        add_exactly(&excess, isinf(result) ? gap / 2 : -gap / 2);
        add_exactly(&excess, -slack);
        assert_true(sign_of(excess) <= 0);
    }
}

static void assert_same_bits(double a, double b) {
    if (!isnan(a) || !isnan(b))
        assert_memory_equal(&a, &b, sizeof a);
}

enum { MOST_TERMS = 5000 };

/* Exponents lie within `spread` below `top`. Some lists cancel, but for a few of their terms. */
static void draw_terms(uint64_t *seed, int64_t count, int top, int spread, double *terms) {
    const bool cancelling = random_below(seed, 2), one_sign = random_below(seed, 3) == 0;
    const int bits = random_below(seed, 3) ? 52 : 1; /* short terms make ties */
    for (int64_t k = 0; k < count; k++) {
        const double digits = 1 + ldexp((double)random_below(seed, INT64_C(1) << bits), -bits);
        terms[k] = ldexp(one_sign || random_below(seed, 2) ? digits : -digits,
                         top - (int)random_below(seed, spread + 1));
        if (cancelling && k >= (count + 1) / 2 && random_below(seed, 200))
            terms[k] = -terms[count - 1 - k];
    }
}

static double at_once(mtn_op op, int64_t count, const double *x, const double *y) {
    mtn_tally tally = MTN_TALLY(op);
    if (y)
        mtn_tally_add_products(&tally, count, x, y);
    else
        mtn_tally_add(&tally, count, x);
    return mtn_tally_value(&tally);
}

/* Shuffles the terms, deals stretches of them to several tallies, and merges those in any order. */
static double in_pieces(uint64_t *seed, mtn_op op, int64_t count, const double *terms) {
    double shuffled[MOST_TERMS] = {0};
    for (int64_t k = 0; k < count; k++) {
        const int64_t place = random_below(seed, k + 1);
        shuffled[k] = shuffled[place];
        shuffled[place] = terms[k];
    }
    enum { PARTS = 6 };
    mtn_tally parts[PARTS];
    for (int k = 0; k < PARTS; k++)
        parts[k] = (mtn_tally)MTN_TALLY(op);
    const int64_t longest = random_below(seed, 2) ? 2 : count;
    for (int64_t first = 0, length; first < count; first += length) {
        length = random_below(seed, 1 + (longest < count - first ? longest : count - first));
        mtn_tally_add(&parts[random_below(seed, PARTS)], length, shuffled + first);
    }
    for (int k = PARTS - 1; k > 0; k--)
        mtn_tally_merge(&parts[random_below(seed, k)], &parts[k]);
    return mtn_tally_value(&parts[0]);
}

static double largest_of(int64_t count, const double *terms) {
    double largest = 0;
    for (int64_t k = 0; k < count; k++)
        largest = fmax(largest, fabs(terms[k]));
    return largest;
}

/* Terms within 2^26 of each other lose no bit, so their sum must be correctly rounded. */
static void sums_keep_their_bound_and_their_bits_at_every_exponent(void **state) {
    static const int spreads[] = {0, 26, 60, 130, 2100};
    double terms[MOST_TERMS];
    for (int top = 1023 - mtn_rank(*state); top >= -1074; top -= mtn_ranks(*state)) {
        uint64_t seed = (uint64_t)top + 2000;
        for (int round = 0; round < (top > 960 || top < -1010 ? 15 : 5); round++) {
            const int spread = spreads[round % 5];
            const int64_t count =
                1 + random_below(&seed, random_below(&seed, 40) ? 40 : MOST_TERMS);
            draw_terms(&seed, count, top, spread, terms);
            const double sum = at_once(MTN_SUM, count, terms, NULL);
            const double slack = ldexp(largest_of(count, terms), -80) * (double)count;
            assert_near_exact(count, terms, sum, spread <= 26 ? 0 : slack);
            assert_same_bits(in_pieces(&seed, MTN_SUM, count, terms), sum);
        }
    }
}

static void special_values_give_what_the_header_says(void **state) {
    const double inf = INFINITY, tiny = DBL_TRUE_MIN, huge = DBL_MAX;
    const struct {
        int count;
        double terms[4], results[3];
    } cases[] = {{0, {0}, {0, inf, -inf}},
                 {2, {0.0, -0.0}, {0, -0.0, 0}},
                 {3, {1e16, 1, -1e16}, {1, -1e16, 1e16}},
                 {2, {1, 0x1p-53}, {1, 0x1p-53, 1}},
                 {3, {1, 0x1p-53, 0x1p-79}, {1 + 0x1p-52, 0x1p-79, 1}},
                 {3, {tiny, tiny, -DBL_MIN}, {2 * tiny - DBL_MIN, -DBL_MIN, tiny}},
                 {3, {huge, huge, -huge}, {huge, -huge, huge}},
                 {2, {-huge, -huge}, {-inf, -huge, -huge}},
                 {3, {inf, -huge, -huge}, {inf, -huge, inf}},
                 {3, {1, -inf, -inf}, {-inf, -inf, 1}},
                 {3, {inf, 1, -inf}, {NAN, -inf, inf}},
                 {3, {1, NAN, inf}, {NAN, NAN, NAN}},
                 {3, {1, -NAN, 2}, {NAN, NAN, NAN}}};
    uint64_t seed = (uint64_t)mtn_rank(*state);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const int count = cases[k].count;
        mtn_tally tallies[] = {MTN_TALLY(MTN_SUM), MTN_TALLY(MTN_MIN), MTN_TALLY(MTN_MAX)};
        for (int op = 0; op < 3; op++) {
            for (int round = 0; round < 20; round++)
                assert_same_bits(in_pieces(&seed, (mtn_op)op, count, cases[k].terms),
                                 cases[k].results[op]);
            for (int at = mtn_rank(*state); at < count; at += mtn_ranks(*state))
                mtn_tally_add(&tallies[op], 1, &cases[k].terms[at]);
        }
        double results[3];
        mtn_tally_reduce(*state, 3, tallies, results);
        for (int op = 0; op < 3; op++)
            assert_same_bits(results[op], cases[k].results[op]);
    }
}

static void a_special_value_is_seen_at_any_place_in_a_long_list(void **state) {
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0x1p1020, -0x1p200};
    double terms[MOST_TERMS], ones[MOST_TERMS];
    for (int k = 0; k < MOST_TERMS; k++)
        terms[k] = ones[k] = 1;
    for (int at = mtn_rank(*state); at < MOST_TERMS; at += 3 * mtn_ranks(*state)) {
        const double special = terms[at] = specials[at % 5];
        assert_same_bits(at_once(MTN_SUM, MOST_TERMS, terms, at % 2 ? ones : NULL), special);
        assert_same_bits(at_once(special < 0 ? MTN_MIN : MTN_MAX, MOST_TERMS, terms, NULL),
                         special);
        terms[at] = 1;
    }
}

static void a_total_of_very_many_terms_is_rounded_once(void **state) {
    (void)state;
    for (int exponent = 0; exponent < 40; exponent++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const double scale = ldexp(sign, exponent), small = scale * 0x1p-79;
            const double tie[] = {scale, scale * 0x1p-53};
            mtn_tally tally = MTN_TALLY(MTN_SUM);
            mtn_tally_add(&tally, 2, tie);
            for (int doubling = 0; doubling < 50; doubling++) {
                const mtn_tally copy = tally;
                mtn_tally_merge(&tally, &copy);
            }
            assert_same_bits(mtn_tally_value(&tally), scale * 0x1p50);
            mtn_tally_add(&tally, 1, &small);
            assert_same_bits(mtn_tally_value(&tally), scale * (0x1p50 + 0x1p-2));
        }
}

static void field_reductions_are_the_same_on_any_partition(void **state) {
    mtn_context *ctx = *state;
    static const int64_t totals[] = {0, 1, 5, 300, 40000};
    static const int tops[] = {0, 505, -520};
    uint64_t seed = 5;
    for (int round = 0; round < 15; round++) {
        const int components = 1 + round % 2;
        const int64_t count = totals[round % 5] * components;
        double *x = mtn_alloc(ctx, 3 * count, sizeof *x), *y = x + count, *products = y + count;
        draw_terms(&seed, count, tops[round % 3], 100, x);
        draw_terms(&seed, count, tops[round % 3], 3, y);
        double least = INFINITY, most = -INFINITY;
        for (int64_t k = 0; k < count; k++) {
            products[k] = x[k] * y[k];
            least = fmin(least, x[k]);
            most = fmax(most, x[k]);
        }
        mtn_layout *layout = random_layout(ctx, &seed, totals[round % 5], 1);
        const mtn_field *u = field_from(layout, "u", MTN_DOUBLE, components, x);
        const double dot = mtn_field_dot(u, field_from(layout, "v", MTN_DOUBLE, components, y));
        assert_near_exact(count, products, dot,
                          ldexp(largest_of(count, products), -80) * (double)count);
        assert_same_bits(dot, at_once(MTN_SUM, count, products, NULL));
        assert_same_bits(mtn_field_sum(u), at_once(MTN_SUM, count, x, NULL));
        assert_same_bits(mtn_field_min(u), least);
        assert_same_bits(mtn_field_max(u), most);
        mtn_layout_destroy(layout);
        mtn_free(ctx, x);
    }
}

static void fields_of_every_type_are_reduced(void **state) {
    enum { COUNT = 1500 };
    float floats[COUNT];
    int32_t shorter[COUNT];
    int64_t longer[COUNT];
    uint8_t bytes[COUNT];
    for (int k = 0; k < COUNT; k++) {
        floats[k] = (float)k / 2;
        shorter[k] = -k;
        longer[k] = (int64_t)k << 40;
        bytes[k] = 200;
    }
    uint64_t seed = 6;
    mtn_layout *layout = random_layout(*state, &seed, COUNT, 1);
    const mtn_field *halves = field_from(layout, "a", MTN_FLOAT, 1, floats);
    const mtn_field *negatives = field_from(layout, "b", MTN_INT32, 1, shorter);
    const double sum = COUNT * (COUNT - 1.0) / 2, squares = sum * (2 * COUNT - 1) / 3;
    assert_same_bits(mtn_field_dot(halves, negatives), -squares / 2);
    assert_same_bits(mtn_field_min(negatives), 1 - COUNT);
    assert_same_bits(mtn_field_sum(field_from(layout, "c", MTN_INT64, 1, longer)), sum * 0x1p40);
    assert_same_bits(mtn_field_sum(field_from(layout, "d", MTN_BYTE, 1, bytes)), 200 * COUNT);
    assert_ok(*state);
    assert_true(isnan(mtn_field_dot(halves, mtn_field_create(layout, "e", MTN_FLOAT, 2))));
    assert_refused(state, "differ in layout or components");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(sums_keep_their_bound_and_their_bits_at_every_exponent),
        PARALLEL_TEST(special_values_give_what_the_header_says),
        PARALLEL_TEST(a_special_value_is_seen_at_any_place_in_a_long_list),
        PARALLEL_TEST(a_total_of_very_many_terms_is_rounded_once),
        PARALLEL_TEST(field_reductions_are_the_same_on_any_partition),
        PARALLEL_TEST(fields_of_every_type_are_reduced)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
