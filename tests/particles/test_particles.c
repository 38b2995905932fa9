/* Particles against brute force: pairs, ghosts, owners, ids and rebalancing. */
#include "parallel.h"

#include "particles.h"
#include <math.h>

enum { MOST = 300 };

static mtn_particles *make(mtn_context *ctx, mtn_particles_desc desc) {
    desc.struct_size = sizeof desc;
    return mtn_particles_create(ctx, &desc);
}

/* Adds up to `length` to each coordinate, by id. */
static void scatter(mtn_particles *particles, int64_t round, double length) {
    double(*x)[3] = particles->positions->data;
    for (int64_t slot = 0; slot < particles->layout->owned; slot++) {
        double step[3];
        mtn_random_uniform(5, particles->layout->ids[slot], round, 3, step);
        for (int axis = 0; axis < 3; axis++)
            x[slot][axis] += length * (2 * step[axis] - 1);
    }
}

static mtn_field *labelled(mtn_particles *particles) {
    mtn_field *label = mtn_field_create(particles->layout, "label", MTN_INT32, 1);
    for (int64_t slot = 0; slot < particles->layout->owned; slot++)
        ((int32_t *)label->data)[slot] = (int32_t)particles->layout->ids[slot];
    return label;
}

typedef struct {
    mtn_particles *particles;
    mtn_field *label;
    double (*all)[3];
    _Atomic int64_t visited, pairs, wrong;
} comparison;

/* The images of `to` within the cutoff, in the order z, y, x. */
static int images_near(const mtn_particles *particles, const double from[3], const double to[3],
                       double offsets[][3]) {
    const double *period = particles->period, cutoff = particles->desc.cutoff;
    double near[3][7];
    int along[3] = {0}, count = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int n = -3; n <= 3; n++) {
            const double d = to[axis] + n * period[axis] - from[axis];
            if ((n == 0 || period[axis] > 0) && fabs(d) < cutoff)
                near[axis][along[axis]++] = d;
        }
    for (int k = 0; k < along[0] * along[1] * along[2]; k++) {
        double *d = offsets[count];
        d[0] = near[0][k % along[0]];
        d[1] = near[1][k / along[0] % along[1]];
        d[2] = near[2][k / along[0] / along[1]];
        const double distance = hypot(d[0], hypot(d[1], d[2]));
        count += distance < cutoff && (distance > 0 || from != to);
    }
    return count;
}

static void compare_with_brute_force(const mtn_pairs *pairs, void *user) {
    comparison *c = user;
    const mtn_layout *layout = c->particles->layout;
    const int32_t *label = mtn_field_data(c->label);
    for (int64_t slot = pairs->first; slot < pairs->end; slot++, c->visited++) {
        int64_t p = pairs->start[slot - pairs->first];
        const int64_t end = pairs->start[slot - pairs->first + 1];
        for (int64_t id = 0; id < layout->total; id++) {
            double d[7 * 7 * 7][3];
            const int count = images_near(c->particles, c->all[layout->ids[slot]], c->all[id], d);
            for (int k = 0; k < count; k++, p++, c->pairs++)
                c->wrong += p >= end || label[pairs->other[p]] != id ||
                            layout->ids[pairs->other[p]] != id ||
                            fabs(pairs->offset[0][p] - d[k][0]) > 1e-12 ||
                            fabs(pairs->offset[1][p] - d[k][1]) > 1e-12 ||
                            fabs(pairs->offset[2][p] - d[k][2]) > 1e-12 ||
                            fabs(sqrt(pairs->distance_squared[p]) -
                                 hypot(d[k][0], hypot(d[k][1], d[k][2]))) > 1e-12;
        }
        c->wrong += p != end;
    }
}

static void check_pairs(mtn_particles *particles, mtn_field *label) {
    mtn_context *ctx = particles->ctx;
    comparison c = {particles, label, .all = mtn_alloc(ctx, MOST, sizeof *c.all)};
    mtn_particles_check_positions(particles);
    mtn_particles_gather(particles, particles->positions, c.all);
    mtn_particles_for_pairs(particles, compare_with_brute_force, &c, 1, &label);
    assert_ok(ctx);
    assert_int_equal(c.wrong, 0);
    assert_int_equal(mtn_all_sum(ctx, c.visited), particles->layout->total);
    assert_true(mtn_all_sum(ctx, c.pairs) > 0 || particles->layout->total == 0);
}

static void pairs_are_those_of_brute_force_in_id_order(void **state) {
    const mtn_particles_desc boxes[] = {
        {.count = 200, .cutoff = 1},
        {.count = 200, .cutoff = 1, .lower = {-3, 1, 0}, .upper = {4, 4.5, 2.3}},
        {.count = 100, .cutoff = 1, .upper = {0, 1.5, 9}},
        {.count = 3, .cutoff = 1, .upper = {0.45, 0.9, 2}},
        {.count = 1, .cutoff = 1, .upper = {0.7, 0, 0}},
        {.count = 0, .cutoff = 1}};
    for (size_t k = 0; k < sizeof boxes / sizeof *boxes; k++) {
        mtn_particles *particles = make(*state, boxes[k]);
        mtn_field *label = labelled(particles);
        scatter(particles, 0, 3);
        check_pairs(particles, label);
        mtn_particles_destroy(particles);
    }
}

static void lists_last_while_particles_stay_within_the_skin_and_no_longer(void **state) {
    const mtn_particles_desc box = {.count = 200, .cutoff = 1, .skin = 0.4, .upper = {6, 4, 4}};
    mtn_particles *particles = make(*state, box);
    mtn_field *label = labelled(particles);
    const double lengths[] = {3, 0.1, 0.4};
    for (int round = 0; round < 3; round++) {
        const int64_t before = particles->layout->generation;
        scatter(particles, round, lengths[round]);
        check_pairs(particles, label);
        assert_int_equal(particles->layout->generation == before, round == 1);
    }
}

static void coincident_and_very_distant_particles_find_their_neighbours(void **state) {
    mtn_particles *particles = make(*state, (mtn_particles_desc){.count = 40, .cutoff = 1});
    const double places[] = {0, 0.5, -1e15, 1e300, -1e308, 1e308, 0x1p20 * 1.126};
    double(*x)[3] = particles->positions->data;
    for (int64_t slot = 0; slot < particles->layout->owned; slot++)
        x[slot][1] = places[particles->layout->ids[slot] % 7];
    check_pairs(particles, labelled(particles));
}

static void assert_labels(mtn_particles *particles, const mtn_field *label, int64_t count,
                          const int32_t *expected) {
    int32_t *all = mtn_alloc(particles->ctx, MOST, sizeof *all);
    mtn_particles_gather(particles, label, all);
    assert_ok(particles->ctx);
    assert_int_equal(mtn_layout_total(particles->layout), count);
    assert_memory_equal(all, expected, (size_t)count * sizeof *all);
}

static void new_ids_follow_from_old_ones_and_are_never_used_twice(void **state) {
    mtn_context *ctx = *state;
    for (mtn_decomposition by = MTN_BY_PLACE; by <= MTN_BY_ID; by++) {
        mtn_particles *particles = make(ctx, (mtn_particles_desc){.count = 9, .decomposition = by});
        const mtn_layout *layout = particles->layout;
        mtn_field *label = labelled(particles);
        scatter(particles, 0, 1);
        mtn_particles_update(particles);
        bool gone[MOST];
        for (int64_t slot = 0; slot < layout->owned; slot++)
            gone[slot] = layout->ids[slot] % 4 == 0;
        mtn_particles_remove(particles, gone);
        int64_t copies[MOST];
        for (int64_t slot = 0; slot < layout->owned; slot++)
            copies[slot] = layout->ids[slot] % 3;
        mtn_particles_copy(particles, copies);
        for (int64_t slot = mtn_particles_add(particles, 2); slot < layout->owned; slot++)
            ((int32_t *)label->data)[slot] += (int32_t)layout->ids[slot];
        mtn_particles_update(particles);
        assert_labels(particles, label, 14,
                      (int32_t[]){1, 2, 3, 5, 6, 7, 1, 2, 2, 5, 5, 7, 15, 16});
        if (by == MTN_BY_PLACE)
            continue;
        const int64_t ids[] = {1, 2, 3, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16};
        assert_int_equal(layout->owned, mtn_block_size(14, ctx->ranks, ctx->rank));
        assert_memory_equal(layout->ids, ids + mtn_block_start(14, ctx->ranks, ctx->rank),
                            (size_t)layout->owned * sizeof *ids);
    }
}

/* Makes rank 0's particles dearer, and returns the updates until a rebalancing, or `most`. */
static int updates_until_rebalanced(mtn_particles *particles, int most) {
    scatter(particles, 0, 1);
    mtn_particles_update(particles);
    for (int64_t slot = 0; slot < particles->layout->owned; slot++)
        ((int64_t *)particles->work->data)[slot] = particles->ctx->rank ? 1000 : 3000;
    int updates = 0;
    for (; updates < most && mtn_particles_rebalances(particles) == 0; updates++)
        mtn_particles_update(particles);
    return updates;
}

static void work_is_shared_anew_once_the_loss_outweighs_the_cost(void **state) {
    const int ranks = mtn_ranks(*state);
    if (ranks == 1)
        return;
    /* For each of its particles, rank 0 has 3000 where the mean is 1000 + 2000 / ranks. */
    const double loss = 2000 - 2000.0 / ranks;
    mtn_particles_desc cloud = {.count = 2100, .move_cost = 2.5 * loss};
    mtn_particles *particles = make(*state, cloud);
    assert_int_equal(updates_until_rebalanced(particles, 5), 3);
    assert_true(mtn_particles_imbalance(particles) < 1.01);

    particles = make(*state, cloud);
    particles->balance.rule = MTN_REBALANCE_NEVER;
    assert_int_equal(updates_until_rebalanced(particles, 4), 4);
    assert_float_equal(mtn_particles_imbalance(particles), 3.0 * ranks / (ranks + 2), 1e-6);
}

static void an_imbalance_that_moving_cannot_cure_is_left_alone(void **state) {
    mtn_balance balance = {0};
    const int64_t work = mtn_rank(*state) ? 0 : 1000;
    assert_true(mtn_balance_due(*state, &balance, work, 100));
    mtn_balance_done(*state, &balance, work);
    for (int step = 0; step < 3; step++)
        assert_false(mtn_balance_due(*state, &balance, work, 100));
}

/* The seconds are injected, and so large that the real ones do not count. */
static void a_timed_move_is_weighed_against_the_seconds_lost(void **state) {
    const int ranks = mtn_ranks(*state);
    const int64_t work = mtn_rank(*state) ? 0 : 1000;
    const double lost = 1e6 * (1 - 1.0 / ranks);
    for (int cheap = 0; cheap < 2 && ranks > 1; cheap++) {
        mtn_balance balance = {.shares = 2,
                               .attained = 1,
                               .timed = true,
                               .move_seconds = lost * (cheap ? 0.9 : 1.1),
                               .since = mtn_clock() - (mtn_rank(*state) ? 0 : 1e6)};
        assert_int_equal(mtn_balance_due(*state, &balance, work, cheap ? 1e9 : 0), cheap);
        balance.since = mtn_clock() - 1e4 * mtn_rank(*state);
        mtn_balance_done(*state, &balance, work);
        assert_float_equal(balance.move_seconds, cheap ? 1e4 * (ranks - 1) : 1.1 * lost, 1e3);
    }
}

static void the_first_particle_that_is_not_finite_is_named(void **state) {
    mtn_particles *particles = make(*state, (mtn_particles_desc){.count = 20, .upper = {1, 1, 1}});
    double(*x)[3] = particles->positions->data;
    for (int64_t slot = 0; slot < particles->layout->owned; slot++)
        x[slot][2] = particles->layout->ids[slot] >= 11 ? INFINITY : 0;
    mtn_particles_update(particles);
    assert_refused(state, "position of particle 11 is not finite");
}

static void descriptors_that_make_no_sense_are_refused(void **state) {
    const struct {
        mtn_particles_desc desc;
        const char *words;
    } cases[] = {{{.count = -1}, "cannot make -1 particles"},
                 {{.cutoff = NAN}, "cutoff is nan"},
                 {{.cutoff = 1, .decomposition = MTN_BY_ID}, "need MTN_BY_PLACE"},
                 {{.lower = {0, 2}}, "from 2 to 0 in y"},
                 {{.cutoff = 1, .upper = {0.01}}, "use a larger box"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_null(make(*state, cases[k].desc));
        assert_refused(state, cases[k].words);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(pairs_are_those_of_brute_force_in_id_order),
        PARALLEL_TEST(lists_last_while_particles_stay_within_the_skin_and_no_longer),
        PARALLEL_TEST(coincident_and_very_distant_particles_find_their_neighbours),
        PARALLEL_TEST(new_ids_follow_from_old_ones_and_are_never_used_twice),
        PARALLEL_TEST(work_is_shared_anew_once_the_loss_outweighs_the_cost),
        PARALLEL_TEST(an_imbalance_that_moving_cannot_cure_is_left_alone),
        PARALLEL_TEST(a_timed_move_is_weighed_against_the_seconds_lost),
        PARALLEL_TEST(the_first_particle_that_is_not_finite_is_named),
        PARALLEL_TEST(descriptors_that_make_no_sense_are_refused)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
