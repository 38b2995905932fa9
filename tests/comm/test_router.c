/* The router on sparse and dense patterns, which every rank can work out for every other. */
#include "parallel.h"

#include "router.h"
#include <string.h>

typedef enum { NOTHING, RING, TO_ONE, FROM_ONE, FEW, ALL_TO_ALL, PATTERNS } pattern;

typedef struct {
    int64_t count;
    int *destinations;
    uint8_t *records;
} mail;

static mail mail_of(mtn_context *ctx, int rank, int round, int64_t most, size_t size) {
    const int ranks = mtn_ranks(ctx), chosen = round / PATTERNS % ranks;
    const pattern kind = (pattern)(round % PATTERNS);
    uint64_t seed = 1000 * (uint64_t)round + (uint64_t)rank;
    mail out = {.count = kind == FEW ? random_below(&seed, 3) : most - random_below(&seed, 9)};
    if (kind == NOTHING || (kind == FROM_ONE && rank != chosen))
        out.count = 0;
    out.destinations = mtn_alloc(ctx, out.count, sizeof(int));
    out.records = mtn_alloc(ctx, out.count, size);
    for (int64_t k = 0; k < out.count; k++)
        out.destinations[k] = kind == RING     ? (rank + 1) % ranks
                              : kind == TO_ONE ? chosen
                                               : (int)random_below(&seed, ranks);
    for (size_t at = 0; at < (size_t)out.count * size; at++)
        out.records[at] = (uint8_t)random_below(&seed, 256);
    return out;
}

static void free_mail(mtn_context *ctx, mail *out) {
    mtn_free(ctx, out->destinations);
    mtn_free(ctx, out->records);
}

static void check_route(mtn_context *ctx, int round, int64_t most, size_t size) {
    mail out = mail_of(ctx, mtn_rank(ctx), round, most, size);
    int64_t received, expected = 0;
    uint8_t *in = mtn_route(ctx, out.count, size, out.records, out.destinations, &received);
    assert_non_null(in);
    free_mail(ctx, &out);
    for (int sender = 0; sender < mtn_ranks(ctx); sender++) {
        out = mail_of(ctx, sender, round, most, size);
        for (int64_t k = 0; k < out.count; k++)
            if (out.destinations[k] == mtn_rank(ctx)) {
                assert_true(expected < received);
                assert_memory_equal(in + (size_t)expected++ * size, out.records + (size_t)k * size,
                                    size);
            }
        free_mail(ctx, &out);
    }
    assert_int_equal(received, expected);
    mtn_free(ctx, in);
}

/* No barrier parts the rounds, so one delivery's messages could be taken for another's. */
static void records_arrive_by_sender_and_then_as_given(void **state) {
    static const size_t sizes[] = {1, 8, 16, 13, 200};
    for (int round = 0; round < 10 * PATTERNS; round++)
        check_route(*state, round, 40, sizes[round % 5]);
}

static void many_records_are_grouped_by_several_threads(void **state) {
    check_route(*state, ALL_TO_ALL, 70000, 3);
}

typedef struct {
    int rank, calls;
} oracle;

static void answer_with_rank(int64_t count, const void *questions, void *answers, void *user) {
    oracle *self = user;
    self->calls++;
    for (int64_t k = 0; k < count; k++)
        ((int64_t *)answers)[k] += 1000 * self->rank + ((const uint8_t *)questions)[k];
}

static void answers_come_back_in_the_order_of_asking(void **state) {
    mtn_context *ctx = *state;
    for (int round = 0; round < 4 * PATTERNS; round++) {
        mail out = mail_of(ctx, mtn_rank(ctx), round, round == ALL_TO_ALL ? 70000 : 40, 1);
        oracle self = {.rank = mtn_rank(ctx)};
        int64_t *answers = mtn_ask(ctx, out.count, out.destinations, 1, out.records,
                                   sizeof *answers, answer_with_rank, &self);
        assert_non_null(answers);
        assert_int_equal(self.calls, 1);
        for (int64_t k = 0; k < out.count; k++)
            assert_int_equal(answers[k], 1000 * out.destinations[k] + out.records[k]);
        mtn_free(ctx, answers);
        free_mail(ctx, &out);
    }
}

static void one_ranks_bad_destination_stops_them_all(void **state) {
    const int destination = mtn_rank(*state) == mtn_ranks(*state) - 1 ? -1 : 0;
    int64_t received = 1;
    assert_null(mtn_route(*state, 1, sizeof destination, &destination, &destination, &received));
    assert_int_equal(received, 0);
    assert_refused(state, "cannot send to rank -1");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(records_arrive_by_sender_and_then_as_given),
                                       PARALLEL_TEST(many_records_are_grouped_by_several_threads),
                                       PARALLEL_TEST(answers_come_back_in_the_order_of_asking),
                                       PARALLEL_TEST(one_ranks_bad_destination_stops_them_all)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
