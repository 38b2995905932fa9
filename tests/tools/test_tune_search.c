/* The search of muntin tune, on modelled costs and noise. */
#include "parallel.h"

#include "tune/search.h"
#include <math.h>

typedef struct {
    int best_threads, axes;
    double slope;  /* the time added by each doubling away from the best thread count */
    double noise;  /* the most that is added at random, as a share */
    double spikes; /* the chance that a launch takes twice as long */
    int failing_threads, hanging_threads;
    bool details_matter; /* transport 2, a grid with 2 ranks along x and value 3 are faster */
    uint64_t seed;
} model;

static tune_sample measure(int trial, const tune_setting *setting, double limit, void *user) {
    (void)trial;
    model *job = user;
    double seconds = 1 + job->slope * fabs(log2((double)setting->threads / job->best_threads));
    if (job->details_matter)
        seconds *= (setting->choice[0] == 2 ? 0.8 : 1) * (setting->grid[0] == 2 ? 0.8 : 1) *
                   (setting->choice[1] == 3 ? 0.8 : 1);
    seconds *= 1 + job->noise * random_unit(&job->seed);
    seconds *= random_unit(&job->seed) < job->spikes ? 2 : 1;
    if (setting->threads == job->hanging_threads || seconds > limit)
        return (tune_sample){.failed = true, .cost = limit};
    return (tune_sample){setting->threads == job->failing_threads, seconds, seconds, job->axes};
}

static tune_result *search(mtn_context *ctx, model job, double budget) {
    const tune_space space = {2, 16, 2, {4, 5}, budget, measure, &job};
    tune_result *result = mtn_alloc(ctx, 1, sizeof *result);
    tune_search(&space, result);
    return result;
}

static tune_setting best_of(const tune_result *result) {
    assert_true(result->best >= 0);
    return result->trials[result->best].setting;
}

static void every_stage_finds_its_best_without_the_full_product(void **state) {
    for (int threads = 1; threads <= 16; threads *= 2) {
        const model job = {.best_threads = threads, .axes = 2, .slope = 1, .details_matter = true};
        const tune_result *result = search(*state, job, 1000);
        const tune_setting best = best_of(result);
        assert_int_equal(best.threads, threads);
        assert_int_equal(best.ranks, 32 / threads);
        assert_int_equal(best.choice[0], 2);
        assert_memory_equal(best.grid, ((int[]){2, 16 / threads, 1}), sizeof best.grid);
        assert_int_equal(best.choice[1], 3);
        assert_in_range(result->count, 1, 5 + 3 + 6 + 4 + 4);
    }
}

static void a_transport_and_a_grid_can_overtake_a_single_rank(void **state) {
    model job = {.best_threads = 16, .axes = 2, .slope = 0.4, .details_matter = true};
    tune_result *result = mtn_alloc(*state, 1, sizeof *result);
    tune_search(&(tune_space){1, 16, 1, {4}, 1000, measure, &job}, result);
    const tune_setting expected = {2, 8, {2, 1, 1}, {2}}, best = best_of(result);
    assert_memory_equal(&best, &expected, sizeof best);
}

static void repeats_see_through_noise(void **state) {
    int right = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        const model job = {
            .best_threads = 4, .slope = 0.2, .noise = 0.3, .spikes = 0.1, .seed = seed};
        tune_result *result = search(*state, job, 1000);
        right += best_of(result).threads == 4;
        mtn_free(*state, result);
    }
    assert_in_range(right, 190, 200);
}

static void noise_seldom_changes_a_default(void **state) {
    int kept = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        const model job = {.best_threads = 4, .slope = 1, .noise = 0.3, .seed = seed};
        tune_result *result = search(*state, job, 1000);
        kept += best_of(result).choice[0] == 0 && best_of(result).choice[1] == 0;
        mtn_free(*state, result);
    }
    assert_in_range(kept, 170, 200);
}

static void clear_losers_run_once(void **state) {
    const tune_result *result = search(*state, (model){.best_threads = 2, .slope = 2.5}, 1000);
    for (int k = 0; k < result->count; k++)
        if (result->trials[k].setting.threads != 2) {
            assert_int_equal(result->trials[k].repeats, 1);
            assert_false(tune_ties(result, k));
        }
}

static void equals_tie_and_the_defaults_stay(void **state) {
    const tune_result *result = search(*state, (model){.best_threads = 8, .noise = 0.02}, 1000);
    assert_int_equal(result->best, 0);
    assert_false(result->hurried);
    for (int k = 1; k < result->count; k++)
        assert_true(tune_ties(result, k));
}

static void the_budget_is_kept_and_a_short_one_is_owned_up_to(void **state) {
    for (int budget = 2; budget < 60; budget++) {
        const model job = {.best_threads = 1, .axes = 3, .slope = 0.1, .noise = 0.3, .seed = 1};
        tune_result *result = search(*state, job, budget);
        assert_true(result->best >= 0 && result->spent <= budget + 1e-9);
        assert_true(budget > 10 || result->untried > 0);
        mtn_free(*state, result);
    }
    assert_int_equal(search(*state, (model){.best_threads = 1}, 0.5)->best, -1);
}

static void settings_that_fail_or_hang_lose_and_cost_little(void **state) {
    const model job = {.best_threads = 1, .slope = 1, .failing_threads = 1, .hanging_threads = 4};
    const tune_result *result = search(*state, job, 1e6);
    assert_int_equal(best_of(result).threads, 2);
    assert_true(result->trials[0].failed && result->trials[2].failed);
    assert_true(result->spent < 200);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(every_stage_finds_its_best_without_the_full_product),
        PARALLEL_TEST(a_transport_and_a_grid_can_overtake_a_single_rank),
        PARALLEL_TEST(repeats_see_through_noise),
        PARALLEL_TEST(noise_seldom_changes_a_default),
        PARALLEL_TEST(clear_losers_run_once),
        PARALLEL_TEST(equals_tie_and_the_defaults_stay),
        PARALLEL_TEST(the_budget_is_kept_and_a_short_one_is_owned_up_to),
        PARALLEL_TEST(settings_that_fail_or_hang_lose_and_cost_little),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
