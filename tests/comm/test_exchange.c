/* Exchanges on every transport, against a serial model. */
#include "shared_model.h"

#include "plan.h"
#include <string.h>
#include <unistd.h>

enum { TRANSPORTS = 3 };
static const mtn_transport transports[TRANSPORTS] = {MTN_TRANSPORT_P2P, MTN_TRANSPORT_NEIGHBOR,
                                                     MTN_TRANSPORT_SHARED};
static const mtn_entry one_double = {MTN_DOUBLE, 1};

/* The linker sends the library's calls of calloc here. */
static _Atomic int64_t allocations;
static mtn_context *doomed; /* gets an error in allocation number `doom` */
static int64_t doom;
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_calloc(size_t count, size_t size) {
    if (allocations++ == doom)
        mtn_fail(doomed, MTN_BAD_INPUT, "meant to fail");
    return real_calloc(count, size);
}

static void check_on_every_transport(const graph *links, mtn_exchange_desc desc, int rounds,
                                     uint64_t *seed) {
    for (int t = 0; t < TRANSPORTS; t++) {
        desc.transport = transports[t];
        trial run = trial_create(links, desc);
        for (int round = 0; round < rounds; round++) {
            trial_begin(&run, seed);
            trial_end(&run);
        }
        trial_destroy(&run);
    }
}

/* Each operation meets each type within 15 graphs. */
static void check_random_graphs(mtn_context *ctx, bool reverse, uint64_t seed) {
    const int graphs = mtn_ranks(ctx) > 3 ? 5 : mtn_ranks(ctx) > 1 ? 15 : 150;
    for (int number = 0; number < graphs; number++) {
        graph links = random_graph(ctx, &seed, number % 4 ? 60 : 3);
        mtn_entry entries[MOST_ARRAYS];
        for (int array = 0; array < MOST_ARRAYS; array++)
            entries[array] = (mtn_entry){(mtn_type)((number + array) % (MTN_BYTE + 1)),
                                         1 + (int)random_below(&seed, 4)};
        const mtn_exchange_desc desc =
            MTN_EXCHANGE(.arrays = 1 + (int)random_below(&seed, MOST_ARRAYS), .entries = entries,
                         .reverse = reverse, .op = (mtn_op)(number % 3));
        check_on_every_transport(&links, desc, 2, &seed);
        graph_destroy(&links);
    }
}

static void ghosts_get_their_owners_values_on_random_graphs(void **state) {
    check_random_graphs(*state, false, 1);
}

static void owners_combine_their_ghosts_in_rank_order_on_random_graphs(void **state) {
    check_random_graphs(*state, true, 2);
}

static void long_messages_are_packed_by_several_threads(void **state) {
    uint64_t seed = 3;
    const int ranks = mtn_ranks(*state);
    for (int number = 0; number < (ranks > 1 ? 4 / ranks : 12); number++) {
        graph links = random_graph(*state, &seed, 30000 / ranks);
        const mtn_entry entry = {MTN_INT64, 1 + 2 * (number % 2)};
        const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &entry);
        check_on_every_transport(&links, desc, 1, &seed);
        graph_destroy(&links);
    }
    graph links = broadcast_graph(*state, 40001);
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &one_double);
    check_on_every_transport(&links, desc, 2, &seed);
    graph_destroy(&links);
}

/* The sizes give rings of four messages, of two and of one. */
static void a_rank_that_runs_ahead_overwrites_nothing(void **state) {
    static const int64_t counts[] = {5, 33000, 66000};
    uint64_t seed = 4;
    for (int k = 0; k < (mtn_ranks(*state) > 3 ? 1 : 3); k++) {
        graph links = broadcast_graph(*state, counts[k]);
        for (int way = 0; way < 2 * TRANSPORTS; way++) {
            const mtn_exchange_desc desc =
                MTN_EXCHANGE(.arrays = 1, .entries = &one_double, .reverse = way % 2,
                             .transport = transports[way / 2]);
            const bool receiving = (mtn_rank(*state) == 0) == desc.reverse;
            trial run = trial_create(&links, desc);
            for (int round = 0; round < (k == 0 ? 100 : 5); round++) {
                if (receiving && round % 40 == 0)
                    usleep(3000);
                trial_begin(&run, &seed);
                trial_end(&run);
            }
            trial_destroy(&run);
        }
        graph_destroy(&links);
    }
}

static void arrays_that_are_read_in_place_may_change_once_sent(void **state) {
    enum { COUNT = 40000 };
    uint64_t seed = 6;
    graph links = ring_graph(*state, COUNT);
    const mtn_entry entries[] = {one_double, {MTN_FLOAT, 3}};
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 2, .entries = entries);
    trial run = trial_create(&links, desc);
    for (int round = 0; round < 3; round++) {
        trial_begin(&run, &seed);
        if (mtn_rank(*state) == round)
            usleep(20000);
        mtn_exchange_wait_until_packed(run.exchange);
        double *last_sent = (double *)run.arrays[0] + COUNT, kept;
        memcpy(&kept, last_sent, sizeof kept);
        *last_sent = -1;
        while (!mtn_exchange_test(run.exchange))
            usleep(100);
        assert_true(mtn_agree(*state));
        memcpy(last_sent, &kept, sizeof kept);
        trial_end(&run);
    }
    trial_destroy(&run);
    graph_destroy(&links);
}

static void exchanges_overlap_each_other_and_allocate_nothing(void **state) {
    uint64_t seed = 5;
    graph links = random_graph(*state, &seed, 40);
    trial runs[2 * TRANSPORTS];
    for (int k = 0; k < 2 * TRANSPORTS; k++)
        runs[k] = trial_create(&links,
                               (mtn_exchange_desc)MTN_EXCHANGE(.arrays = 1, .entries = &one_double,
                                                               .reverse = k % 2,
                                                               .transport = transports[k / 2]));
    const int64_t before = allocations;
    assert_true(before > 0);
    for (int round = 0; round < 12; round++) {
        for (int k = 0; k < 2 * TRANSPORTS; k++)
            trial_begin(&runs[k], &seed);
        for (int k = 0; k < 2 * TRANSPORTS; k++) {
            trial *run = &runs[(k + round) % (2 * TRANSPORTS)];
            while (round % 2 && !mtn_exchange_test(run->exchange))
                usleep(20);
            trial_end(run);
        }
    }
    assert_int_equal(allocations, before);
    for (int k = 0; k < 2 * TRANSPORTS; k++)
        trial_destroy(&runs[k]);
    graph_destroy(&links);
}

static mtn_exchange *create_with(void **state, mtn_exchange_desc desc) {
    return mtn_exchange_create(broadcast_graph(*state, 1).plan, &desc);
}

static void a_bad_description_is_refused(void **state) {
    const mtn_entry empty = {MTN_FLOAT, 0};
    const struct {
        mtn_exchange_desc desc;
        const char *words;
    } cases[] = {
        {MTN_EXCHANGE(.arrays = 1), "needs `arrays` and their `entries`"},
        {MTN_EXCHANGE(.arrays = 1, .entries = &empty), "at least one component"},
        {MTN_EXCHANGE(.arrays = 1, .entries = &one_double, .op = (mtn_op)3), "no such `op`"},
        {MTN_EXCHANGE(.arrays = 1, .entries = &one_double, .transport = (mtn_transport)4),
         "`transport`"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        mtn_plan *plan = mtn_plan_create(*state, 0, NULL, NULL, NULL);
        assert_null(mtn_exchange_create(plan, &cases[k].desc));
        assert_refused(state, cases[k].words);
    }
}

static void ranks_that_describe_different_exchanges_are_refused(void **state) {
    if (mtn_ranks(*state) == 1)
        return;
    const bool odd_one = mtn_rank(*state) == 1;
    const mtn_entry wider = {MTN_DOUBLE, 1 + odd_one},
                    other = {odd_one ? MTN_INT64 : MTN_DOUBLE, 1};
    const mtn_exchange_desc cases[] = {
        MTN_EXCHANGE(.arrays = 1, .entries = &wider), MTN_EXCHANGE(.arrays = 1, .entries = &other),
        MTN_EXCHANGE(.arrays = 1, .entries = &one_double, .reverse = odd_one),
        MTN_EXCHANGE(.arrays = 1, .entries = &one_double, .transport = transports[odd_one])};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_null(create_with(state, cases[k]));
        assert_refused(state, "same description on every rank");
    }
}

static void calls_out_of_order_are_refused(void **state) {
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &one_double);
    mtn_exchange_end(mtn_exchange_create(mtn_plan_create(*state, 0, NULL, NULL, NULL), &desc));
    assert_refused(state, "without mtn_exchange_begin");
    mtn_exchange *exchange =
        mtn_exchange_create(mtn_plan_create(*state, 0, NULL, NULL, NULL), &desc);
    void *nothing = NULL;
    mtn_exchange_begin(exchange, &nothing);
    mtn_exchange_begin(exchange, &nothing);
    assert_refused(state, "again before mtn_exchange_end");
}

static void a_plan_refuses_ranks_and_slots_that_cannot_be(void **state) {
    const int64_t slot = 1, negative = -1;
    const int owner = 0, nobody = mtn_ranks(*state);
    assert_null(mtn_plan_create(*state, 1, &slot, &nobody, &slot));
    assert_refused(state, "cannot send to rank");
    assert_null(mtn_plan_create(*state, 1, &slot, &owner, &negative));
    assert_refused(state, "negative slot");
}

static void an_error_is_not_taken_for_a_lack_of_shared_memory(void **state) {
    mtn_context *ctx = *state;
    if (ctx->ranks != 2)
        skip_because("runs on two ranks only");
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &one_double);
    mtn_plan *plan = mtn_plan_create(ctx, 1, &(int64_t){1}, &(int){!ctx->rank}, &(int64_t){0});
    for (int spared = 0; spared < 32; spared++) {
        assert_true(mtn_error_clear(ctx));
        doomed = ctx;
        doom = allocations + spared;
        mtn_exchange_create(plan, &desc);
        doomed = NULL;
        assert_int_equal(ctx->transport, MTN_TRANSPORT_AUTO);
    }
    assert_ok(ctx); /* so every allocation has had its turn */
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(ghosts_get_their_owners_values_on_random_graphs),
        PARALLEL_TEST(owners_combine_their_ghosts_in_rank_order_on_random_graphs),
        PARALLEL_TEST(long_messages_are_packed_by_several_threads),
        PARALLEL_TEST(a_rank_that_runs_ahead_overwrites_nothing),
        PARALLEL_TEST(arrays_that_are_read_in_place_may_change_once_sent),
        PARALLEL_TEST(exchanges_overlap_each_other_and_allocate_nothing),
        PARALLEL_TEST(a_bad_description_is_refused),
        PARALLEL_TEST(ranks_that_describe_different_exchanges_are_refused),
        PARALLEL_TEST(calls_out_of_order_are_refused),
        PARALLEL_TEST(an_error_is_not_taken_for_a_lack_of_shared_memory),
        PARALLEL_TEST(a_plan_refuses_ranks_and_slots_that_cannot_be)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
