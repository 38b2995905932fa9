/* muntin-nbody's forces on the bodies that are due, against those on all bodies. */
#include "gravity/direct/direct.h"
#include "gravity/gravity.h"
#include "parallel.h"

#include <string.h>

enum { COUNT = 1200, MASSIVE = COUNT / 4 * 3 };

typedef struct {
    double acceleration[COUNT][3], potential[COUNT];
    force_rates rates[COUNT];
} forces;

static body_set scatter(mtn_context *ctx, mtn_decomposition decomposition) {
    const body_set bodies = bodies_create(ctx, COUNT, decomposition);
    double *x = mtn_field_edit(bodies.position), *v = mtn_field_edit(bodies.velocity);
    double *mass = mtn_field_edit(bodies.mass);
    MTN_FOR_OWNED(bodies.layout, slot) {
        const int64_t id = mtn_layout_id(bodies.layout, slot);
        mtn_random_uniform(1, id, 0, 3, x + 3 * slot);
        mtn_random_uniform(2, id, 0, 3, v + 3 * slot);
        mass[slot] = (double)(id % 4) / COUNT;
    }
    return bodies;
}

static void collect(const body_set *bodies, const mtn_field *rates, forces *all) {
    mtn_particles_gather(bodies->particles, bodies->acceleration, all->acceleration);
    mtn_particles_gather(bodies->particles, bodies->potential, all->potential);
    mtn_particles_gather(bodies->particles, rates, all->rates);
}

/* Makes the first ids due, and marks all values as old. */
static void make_due(const body_set *bodies, int64_t count, mtn_field *due, mtn_field *rates) {
    unsigned char *is_due = mtn_field_edit(due);
    MTN_FOR_OWNED(bodies->layout, slot) {
        is_due[slot] = mtn_layout_id(bodies->layout, slot) < count;
    }
    mtn_field_fill(bodies->acceleration, 7);
    mtn_field_fill(bodies->potential, 7);
    mtn_field_fill(rates, 7);
}

static void assert_due(const forces *some, const forces *all, int64_t count, double tolerance) {
    for (int64_t id = 0; id < COUNT; id++) {
        const bool due = id < count;
        assert_true(fabs(some->potential[id] - (due ? all->potential[id] : 7)) <= tolerance);
        for (int k = 0; k < 3; k++)
            assert_true(fabs(some->acceleration[id][k] - (due ? all->acceleration[id][k] : 7)) <=
                        tolerance);
    }
}

static void compare(mtn_context *ctx, bool direct, bool mixed) {
    static forces all, some;
    body_set bodies = scatter(ctx, direct ? MTN_BY_ID : MTN_BY_PLACE);
    const force_law law = {2, 0.01, .theta = 0.6, .mixed = mixed, .vector_bits = 512};
    gravity_field gravity = gravity_create(&bodies, direct ? &direct_method : &tree_method, &law);
    mtn_field *due = mtn_field_create(bodies.layout, "due", MTN_BYTE, 1);
    mtn_field *rates = mtn_field_create(bodies.layout, "rates", MTN_DOUBLE, 4);
    gravity_evaluate(&gravity, direct ? rates : NULL);
    collect(&bodies, rates, &all);
    static const int64_t counts[] = {0, 2, 13, 168, COUNT};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        const int64_t count = counts[k];
        make_due(&bodies, count, due, rates);
        gravity.own = gravity.busiest = 0;
        gravity_evaluate_due(&gravity, due, direct ? rates : NULL);
        collect(&bodies, rates, &some);
        assert_ok(ctx);
        assert_due(&some, &all, count, direct ? 0 : mixed ? 1e-4 : 1e-12);
        if (!direct)
            continue;
        assert_int_equal(memcmp(some.rates, all.rates, (size_t)count * sizeof *all.rates), 0);
        assert_true(count == COUNT || some.rates[count].pull == 7);
        double total = 0;
        mtn_team_allreduce(ctx, &gravity.own, &total, 1, MTN_DOUBLE, MTN_SUM);
        assert_int_equal(total, count * MASSIVE);
        assert_true(count < 100 || gravity.busiest * mtn_ranks(ctx) < 1.1 * total);
    }
}

static void direct_sums_have_the_same_bits_and_even_shares(void **state) {
    compare(*state, true, false);
    compare(*state, true, true);
}

static void the_tree_differs_by_rounding(void **state) {
    compare(*state, false, false);
    compare(*state, false, true);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(direct_sums_have_the_same_bits_and_even_shares),
        PARALLEL_TEST(the_tree_differs_by_rounding),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
