/* Layouts: ghosts, moves, fetches and id order, with values that follow from their ids. */
#include "shared_split.h"

#include "layout.h"
#include "plan.h"
#include "sort_and_map.h"

static const int64_t totals[] = {0, 1, 2, 37, 500}, spacings[] = {1, 3, INT64_C(1) << 50};
enum { TOTALS = 5, SPACINGS = 3, COMPONENTS = 3 };

static int64_t value_of(int64_t id, int component) {
    return 7 * id + component + 1;
}

static mtn_field *numbered_field(mtn_layout *layout, int components) {
    mtn_field *field = mtn_field_create(layout, "numbers", MTN_INT64, components);
    int64_t *values = mtn_field_data(field);
    for (int64_t k = 0; k < mtn_layout_owned(layout) * components; k++)
        values[k] = value_of(mtn_layout_id(layout, k / components), (int)(k % components));
    return field;
}

static void assert_values(const int64_t *values, int components, int64_t count,
                          const int64_t *ids) {
    assert_non_null(values);
    for (int64_t k = 0; k < count * components; k++)
        assert_int_equal(values[k], value_of(ids[k / components], (int)(k % components)));
}

static void ghosts_find_their_owners_among_dense_and_sparse_ids(void **state) {
    uint64_t seed = 1;
    for (int k = 0; k < TOTALS * SPACINGS; k++) {
        mtn_layout *layout = random_layout(*state, &seed, totals[k % TOTALS], spacings[k / TOTALS]);
        assert_int_equal(mtn_layout_total(layout), totals[k % TOTALS]);
        mtn_field *field = numbered_field(layout, COMPONENTS);
        mtn_field_update_ghosts(field);
        assert_ok(*state);
        assert_values(mtn_field_data(field), COMPONENTS, mtn_layout_slots(layout), layout->ids);
        mtn_layout_destroy(layout);
    }
}

static void fields_follow_their_ids_through_moves(void **state) {
    uint64_t seed = 2;
    for (int k = 0; k < TOTALS; k++) {
        const int64_t spacing = spacings[k % SPACINGS];
        mtn_layout *layout = random_layout(*state, &seed, totals[k], spacing);
        mtn_field *narrow = numbered_field(layout, 1), *wide = numbered_field(layout, COMPONENTS);
        for (int move = 0; move < 3; move++) {
            const split to = random_split(*state, &seed, totals[k], spacing);
            mtn_layout_move(layout, to.owned, to.ids, to.ghosts, to.ids + to.owned);
            assert_ok(*state);
            assert_int_equal(mtn_layout_owned(layout), to.owned);
            assert_values(mtn_field_data(wide), COMPONENTS, to.owned + to.ghosts, to.ids);
            int64_t *values = mtn_field_data(narrow);
            for (int64_t ghost = 0; ghost < to.ghosts; ghost++)
                values[to.owned + ghost] = 0;
            mtn_field_update_ghosts(narrow);
            assert_values(values, 1, to.owned + to.ghosts, to.ids);
        }
        mtn_layout_destroy(layout);
    }
}

static void entries_are_fetched_by_id_and_put_in_id_order(void **state) {
    mtn_context *ctx = *state;
    uint64_t seed = 3;
    for (int k = 0; k <= TOTALS; k++) {
        const int64_t total = k < TOTALS ? totals[k] : 40000;
        mtn_layout *layout = random_layout(ctx, &seed, total, 1);
        mtn_field *field = numbered_field(layout, COMPONENTS);
        const split wanted = random_split(ctx, &seed, total, 1);
        const int64_t count = wanted.owned + wanted.ghosts;
        void *fetched = mtn_alloc(ctx, count, field->entry_size);
        mtn_plan *plan = mtn_layout_plan_to(layout, count, wanted.ids, 0);
        mtn_plan_copy(plan, field->entry_size, field->data, fetched);
        mtn_plan_destroy(plan);
        assert_values(fetched, COMPONENTS, count, wanted.ids);
        const int64_t first = mtn_block_start(total, ctx->ranks, ctx->rank);
        const int64_t size = mtn_block_start(total, ctx->ranks, ctx->rank + 1) - first;
        for (int64_t at = 0; at < size; at++)
            wanted.ids[at] = first + at;
        void *ordered = mtn_layout_to_id_order(layout, field->entry_size, field->data);
        assert_values(ordered, COMPONENTS, size, wanted.ids);
        void *back = mtn_alloc(ctx, layout->owned, field->entry_size);
        mtn_layout_from_id_order(layout, field->entry_size, ordered, back);
        assert_values(back, COMPONENTS, layout->owned, layout->ids);
        mtn_layout_destroy(layout);
    }
}

/* The last rank owns the ids. */
static mtn_layout *layout_of(mtn_context *ctx, int64_t owned, const int64_t *ids, int64_t ghost) {
    return mtn_layout_create(ctx, ctx->rank == ctx->ranks - 1 ? owned : 0, ids, 1, &ghost);
}

static void ids_without_exactly_one_owner_are_refused(void **state) {
    static const struct {
        int64_t ids[3], ghost;
        const char *words;
    } cases[] = {
        {{0, 1, 1}, 0, "id 1 is owned twice"},   {{0, 9000, 9000}, 0, "id 9000 is owned twice"},
        {{0, 1, 3}, 2, "no rank owns id 2"},     {{0, 1, 9000}, 2, "no rank owns id 2"},
        {{0, 1, 2}, 3, "no rank owns id 3"},     {{0, 1, 2}, -1, "no rank owns id -1"},
        {{0, -4, 2}, 0, "id -4 is out of range"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_null(layout_of(*state, 3, cases[k].ids, cases[k].ghost));
        assert_refused(state, cases[k].words);
    }
    if (mtn_ranks(*state) > 1) {
        assert_null(
            mtn_layout_create(*state, 1, (int64_t[]){mtn_max(mtn_rank(*state), 1)}, 0, NULL));
        assert_refused(state, "id 1 is owned twice");
    }
}

static void id_order_refuses_a_gap_even_when_a_repeat_makes_up_the_count(void **state) {
    int64_t ids[20];
    for (int64_t count = 19; count <= 20; count++) {
        for (int k = 0; k < 20; k++)
            ids[k] = k < 19 ? k + 1 : 1;
        const int64_t owned = mtn_rank(*state) == 0 ? count : 0;
        mtn_layout_to_id_order(mtn_layout_of_distinct(*state, owned, ids, 0, NULL), sizeof *ids,
                               ids);
        assert_refused(state, "without gaps or repeats");
    }
}

static void sorting_by_key_is_stable(void **state) {
    static const int64_t counts[] = {0, 1, 48, 49, 3000, 40000};
    uint64_t seed = 4 + (uint64_t)mtn_rank(*state);
    for (int round = 0; round < 18; round++) {
        const int64_t count = counts[round % 6], kinds = round < 6 ? 5 : INT64_MAX;
        mtn_keyed *items = mtn_alloc(*state, count, sizeof *items);
        for (int64_t k = 0; k < count; k++) {
            const uint64_t key = 2 * (uint64_t)random_below(&seed, kinds);
            items[k] = (mtn_keyed){round < 12 ? key : key >> random_below(&seed, 64), k};
        }
        const mtn_keyed *given = mtn_duplicate(*state, items, count, sizeof *items);
        mtn_sort_keyed(*state, count, items);
        for (int64_t k = 0; k < count; k++)
            assert_true(items[k].key == given[items[k].value].key);
        for (int64_t k = 1; k < count; k++)
            assert_true(items[k - 1].key == items[k].key ? items[k - 1].value < items[k].value
                                                         : items[k - 1].key < items[k].key);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(ghosts_find_their_owners_among_dense_and_sparse_ids),
        PARALLEL_TEST(fields_follow_their_ids_through_moves),
        PARALLEL_TEST(entries_are_fetched_by_id_and_put_in_id_order),
        PARALLEL_TEST(ids_without_exactly_one_owner_are_refused),
        PARALLEL_TEST(id_order_refuses_a_gap_even_when_a_repeat_makes_up_the_count),
        PARALLEL_TEST(sorting_by_key_is_stable)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
