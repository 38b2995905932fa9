/* Vectorised sums over pairs, against the plain pair loop, which is held to brute force. */
#include "parallel.h"

#include "particles.h"
#include <fenv.h>
#include <math.h>

static inline void weigh(const mtn_pair *pair, double *terms, void *user) {
    (void)user;
    const double weight = pair->in[0][pair->other] / (1 + pair->distance_squared);
    for (int axis = 0; axis < 3; axis++)
        terms[axis] = weight * pair->offset[axis];
    terms[3] = pair->in[0][pair->slot];
    terms[4] = 1;
}
MTN_PAIR_SUMS(weigh_in_lanes, weigh, 5)

static void weigh_one_by_one(const mtn_pairs *pairs, void *user) {
    for (int64_t slot = pairs->first; slot < pairs->end; slot++) {
        double sums[5] = {0}, terms[5];
        MTN_FOR_PAIRS(pairs, slot, p) {
            weigh(&(mtn_pair){slot,
                              pairs->other[p],
                              {pairs->offset[0][p], pairs->offset[1][p], pairs->offset[2][p]},
                              pairs->distance_squared[p],
                              pairs->in,
                              0},
                  terms, user);
            for (int k = 0; k < 5; k++)
                sums[k] += terms[k];
        }
        memcpy(pairs->out[0] + 3 * slot, sums, sizeof(double[3]));
        pairs->out[1][slot] = pairs->in[1][slot] + sums[3];
        pairs->terms[0][slot] = sums[4];
    }
}

typedef struct {
    mtn_particles *particles;
    mtn_field *mass, *chosen;
} cloud;

static cloud make(mtn_context *ctx, mtn_particles_desc desc) {
    desc.struct_size = sizeof desc;
    mtn_particles *particles = mtn_particles_create(ctx, &desc);
    return (cloud){particles, mtn_field_create(particles->layout, "mass", MTN_DOUBLE, 1),
                   mtn_field_create(particles->layout, "chosen", MTN_BYTE, 1)};
}

static void shake(cloud of, int64_t round, double length) {
    double(*x)[3] = mtn_field_edit(of.particles->positions), *mass = mtn_field_edit(of.mass);
    uint8_t *chosen = mtn_field_edit(of.chosen);
    MTN_FOR_OWNED(of.particles->layout, slot) {
        double lots[5];
        mtn_random_uniform(7, of.particles->layout->ids[slot], round, 5, lots);
        for (int axis = 0; axis < 3; axis++)
            x[slot][axis] += length * (2 * lots[axis] - 1);
        mass[slot] = lots[3];
        chosen[slot] = lots[4] < 0.3;
    }
}

static void sums_have_the_bits_of_a_plain_loop(void **state) {
    const mtn_particles_desc boxes[] = {
        {.count = 700, .cutoff = 1},
        {.count = 1500, .cutoff = 1, .lower = {-3, 1, 0}, .upper = {5, 6, 3.5}},
        {.count = 100, .cutoff = 1, .upper = {0, 1.5, 9}},
        {.count = 11, .cutoff = 1, .upper = {0.3, 0.45, 2}},
        {.count = 1, .cutoff = 1, .upper = {0.7, 0, 0}},
        {.count = 0, .cutoff = 1}};
    for (size_t b = 0; b < sizeof boxes / sizeof *boxes; b++) {
        const cloud of = make(*state, boxes[b]);
        mtn_loop *loops[] = {mtn_particles_sum_loop(of.particles, weigh_in_lanes, NULL),
                             mtn_particles_pair_loop(of.particles, weigh_one_by_one, NULL)};
        mtn_field *results[2][2];
        for (int k = 0; k < 2; k++) {
            mtn_loop_reads(loops[k], of.mass);
            mtn_loop_writes(loops[k], results[k][0] = mtn_field_create(of.particles->layout, "pull",
                                                                       MTN_DOUBLE, 3));
            mtn_loop_updates_pointwise(loops[k], results[k][1] = mtn_field_create(
                                                     of.particles->layout, "total", MTN_DOUBLE, 1));
        }
        /* The short moves keep the lists, and take some particles across a side. */
        const double lengths[] = {3, 0.015, 0.015, 0.5, 0.01};
        for (int round = 0; round < 5; round++) {
            shake(of, round, lengths[round]);
            double pairs[2];
            for (int k = 0; k < 2; k++) {
                mtn_loop_only(loops[k], round % 2 ? of.chosen : NULL);
                pairs[k] = mtn_loop_evaluate(loops[k], MTN_SUM);
            }
            assert_ok(*state);
            assert_true(pairs[0] == pairs[1] && (pairs[0] > 0 || boxes[b].count < 2));
            assert_int_equal(mtn_field_digest(2, results[0]), mtn_field_digest(2, results[1]));
        }
        for (int k = 0; k < 2; k++)
            mtn_loop_destroy(loops[k]);
        mtn_particles_destroy(of.particles);
    }
}

static mtn_loop *weighing(cloud of, int components) {
    mtn_field *sums = mtn_field_create(of.particles->layout, "sums", MTN_DOUBLE, components);
    return MTN_SUM_LOOP(of.particles, weigh_in_lanes, NULL, MTN_READS(of.mass), MTN_WRITES(sums));
}

static inline void count_pair(const mtn_pair *pair, double *terms, void *user) {
    (void)pair, (void)user;
    terms[0] = 1;
}
MTN_PAIR_SUMS(count_in_lanes, count_pair, 1)

/* Rows of 10 particles, 0.4 cutoffs apart, have 34 ordered pairs each. Rows 2^20 cells apart share
 * their cells, and so do all that are beyond 2^40. */
static void any_units_and_distances_give_the_same_pairs_and_no_trap(void **state) {
    const double cutoffs[] = {1, 1e-140, 1e130}, gaps[] = {5, 0x1p20 * 1.001 * 1.125, 1e13};
    for (int k = 0; k < 9; k++) {
        const double cutoff = cutoffs[k / 3];
        const cloud of = make(*state, (mtn_particles_desc){.count = 70, .cutoff = cutoff});
        double(*x)[3] = mtn_field_edit(of.particles->positions);
        MTN_FOR_OWNED(of.particles->layout, slot) {
            const int64_t id = of.particles->layout->ids[slot], row = id / 10 - 3;
            x[slot][k % 2] = cutoff * ((double)row * gaps[k % 3] + 0.4 * (double)(id % 10));
        }
        mtn_loop *loop = mtn_particles_sum_loop(of.particles, count_in_lanes, NULL);
        feclearexcept(FE_ALL_EXCEPT);
        assert_true(mtn_loop_evaluate(loop, MTN_SUM) == 7 * 34);
        assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
        mtn_loop_destroy(loop);
        mtn_particles_destroy(of.particles);
    }
    assert_ok(*state);
    mtn_particles_create(*state,
                         &(mtn_particles_desc){sizeof(mtn_particles_desc), .cutoff = 1e-170});
    assert_refused(state, "under 1e-150");
}

static void the_ranks_share_the_work_of_a_subset(void **state) {
    const cloud of =
        make(*state,
             (mtn_particles_desc){.count = 4000, .cutoff = 1, .upper = {20, 4, 4}, .move_cost = 1});
    shake(of, 0, 100);
    mtn_loop *loop = weighing(of, 5);
    mtn_loop_iterate(loop, 1);
    const double *x = mtn_field_view(of.particles->positions);
    uint8_t *chosen = mtn_field_edit(of.chosen);
    MTN_FOR_OWNED(of.particles->layout, slot)
        chosen[slot] = x[3 * slot] < 3;
    mtn_loop_only(loop, of.chosen);
    mtn_loop_iterate(loop, 2);
    assert_true(mtn_particles_imbalance(of.particles) < 1.1);
}

static void a_wrong_count_of_terms_is_refused(void **state) {
    const cloud of = make(*state, (mtn_particles_desc){.count = 40, .cutoff = 1});
    shake(of, 0, 1);
    mtn_loop_iterate(weighing(of, 4), 1);
    assert_refused(state, "was given 5 terms");
}

static void a_neighbours_value_that_has_no_halo_is_caught(void **state) {
    const cloud of = make(*state, (mtn_particles_desc){.count = 200, .cutoff = 1});
    shake(of, 0, 1);
    mtn_field *sums = mtn_field_create(of.particles->layout, "sums", MTN_DOUBLE, 5);
    mtn_loop_iterate(MTN_SUM_LOOP(of.particles, weigh_in_lanes, NULL, MTN_READS_POINTWISE(of.mass),
                                  MTN_WRITES(sums)),
                     1);
    assert_refused(state, "\"mass\"");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(sums_have_the_bits_of_a_plain_loop),
        PARALLEL_TEST(any_units_and_distances_give_the_same_pairs_and_no_trap),
        PARALLEL_TEST(the_ranks_share_the_work_of_a_subset),
        PARALLEL_TEST(a_wrong_count_of_terms_is_refused),
        PARALLEL_TEST(a_neighbours_value_that_has_no_halo_is_caught)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
