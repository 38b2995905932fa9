/* Streams keep order and ids, let stages overlap, and hold a quick sender back. */
#include "parallel.h"

#include "runtime.h"
#include <time.h>
#include <unistd.h>

enum { ITEMS = 6, DEPTH = 2, IDS = 53 };

typedef struct {
    mtn_context *from, *to;
    mtn_stream *stream;
} pipeline;

/* The last `senders` ranks send to the others; a lone rank sends to itself. */
static pipeline open_pipeline(mtn_context *ctx, int senders) {
    const bool sends = ctx->rank >= ctx->ranks - senders;
    mtn_context *team = mtn_team_by_color(ctx, sends);
    pipeline line = {sends ? team : NULL, !sends || ctx->ranks == 1 ? team : NULL, NULL};
    line.stream = mtn_stream_create(
        ctx, &(mtn_stream_desc)MTN_STREAM(.from = line.from, .to = line.to, .depth = DEPTH));
    assert_ok(ctx);
    return line;
}

static void send_numbers(pipeline line, int64_t total) {
    const int64_t count = mtn_block_size(total, line.from->ranks, line.from->rank);
    int64_t *numbers = mtn_alloc(line.from, count, sizeof *numbers);
    for (int64_t k = 0; k < count; k++)
        numbers[k] = mtn_block_start(total, line.from->ranks, line.from->rank) + k;
    mtn_stream_send(line.stream, count, sizeof *numbers, numbers);
    mtn_free(line.from, numbers);
}

static void receive_numbers(pipeline line, int64_t total) {
    int64_t count, counts[64] = {0}, next = 0;
    const int64_t *numbers = mtn_stream_receive(line.stream, sizeof *numbers, &count);
    assert_non_null(numbers);
    counts[line.to->rank] = count;
    mtn_all_reduce(line.to, counts, line.to->ranks, MPI_INT64_T, MPI_SUM);
    for (int rank = 0; rank < line.to->ranks; next += counts[rank++])
        for (int64_t k = 0; rank == line.to->rank && k < count; k++)
            assert_true(numbers[k] == next + k);
    assert_int_equal(next, total);
}

static void records_arrive_in_order_and_then_the_end(void **state) {
    const int64_t totals[ITEMS] = {5, 0, 40000, 1, 300, 7};
    for (int senders = 1; senders < mtn_max(2, mtn_ranks(*state)); senders += 2) {
        const pipeline line = open_pipeline(*state, senders);
        for (int item = 0; item < ITEMS; item++) {
            if (line.from)
                send_numbers(line, totals[item]);
            if (line.to)
                receive_numbers(line, totals[item]);
        }
        int64_t count;
        if (line.from)
            mtn_stream_end(line.stream);
        if (line.to)
            assert_null(mtn_stream_receive(line.stream, sizeof count, &count));
        mtn_stream_destroy(line.stream);
    }
}

static mtn_layout *scattered_layout(mtn_context *team, uint64_t seed) {
    int64_t ids[IDS], owned = 0;
    for (int64_t id = IDS - 1; id >= 0; id--)
        if (random_below(&seed, team->ranks) == team->rank)
            ids[owned++] = id;
    return mtn_layout_create(team, owned, ids, 0, NULL);
}

static void pass_field(pipeline line, int item, bool sends) {
    mtn_layout *layout = sends ? scattered_layout(line.from, (uint64_t)item / 2)
                               : scattered_layout(line.to, 100 + (uint64_t)item / 3);
    mtn_field *field = mtn_field_create(layout, "value", MTN_INT64, 2);
    assert_true(sends || mtn_stream_receive_field(line.stream, field));
    int64_t *values = mtn_field_data(field);
    for (int64_t k = 0; k < 2 * mtn_layout_owned(layout); k++) {
        const int64_t value = (2 * mtn_layout_id(layout, k / 2) + k % 2) * ITEMS + item;
        if (sends)
            values[k] = value;
        else
            assert_int_equal(values[k], value);
    }
    if (sends)
        mtn_stream_send_field(line.stream, field);
    mtn_layout_destroy(layout);
}

static void fields_arrive_by_id_while_both_layouts_change(void **state) {
    const pipeline line = open_pipeline(*state, (mtn_ranks(*state) + 1) / 2);
    for (int item = 0; item < ITEMS; item++) {
        if (line.from)
            pass_field(line, item, true);
        if (line.to)
            pass_field(line, item, false);
    }
    mtn_stream_destroy(line.stream);
}

/* Both stages meet in every round, so the test ends only if they work on different items at once.
 */
static void the_sender_works_ahead_while_the_receiver_works(void **state) {
    const pipeline line = open_pipeline(*state, 1);
    for (int round = 0; round < ITEMS + DEPTH - 1; round++) {
        if (line.from && round < ITEMS)
            send_numbers(line, 20000 + round);
        assert_true(mtn_agree(*state));
        if (line.to && round >= DEPTH - 1)
            receive_numbers(line, 20000 + round - (DEPTH - 1));
    }
    mtn_stream_destroy(line.stream);
}

static int64_t moment(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The host's clock only puts events in order; no duration is tested. */
static void a_slow_receiver_holds_the_sender_back(void **state) {
    const pipeline line = open_pipeline(*state, 1);
    int64_t sent[ITEMS] = {0}, asked[ITEMS] = {0};
    for (int item = 0; item < ITEMS; item++) {
        if (line.from) {
            send_numbers(line, 3);
            sent[item] = moment();
        }
        if (line.to) {
            usleep(5000);
            asked[item] = moment();
            receive_numbers(line, 3);
        }
    }
    mtn_stream_destroy(line.stream);
    for (int item = DEPTH; item < ITEMS; item++)
        assert_true(mtn_all_max(*state, sent[item]) >= mtn_all_max(*state, asked[item - DEPTH]));
}

static void an_error_of_the_senders_ends_the_receivers_wait(void **state) {
    const pipeline line = open_pipeline(*state, 1);
    int64_t count;
    if (line.from)
        mtn_fail(line.from, MTN_FAILED, "the source ran dry");
    else
        assert_null(mtn_stream_receive(line.stream, sizeof count, &count));
    mtn_stream_destroy(line.stream);
    assert_refused(state, "the source ran dry");
}

static void a_wrong_record_size_ends_the_senders_wait(void **state) {
    const pipeline line = open_pipeline(*state, 1);
    int64_t count = 0;
    for (int item = 0; item < ITEMS; item++) {
        if (line.from)
            mtn_stream_send(line.stream, 1, sizeof count, &count);
        if (line.to)
            assert_null(mtn_stream_receive(line.stream, 4, &count));
    }
    mtn_stream_destroy(line.stream);
    assert_refused(state, "records of 8 bytes, but its receiver asked for records of 4");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(records_arrive_in_order_and_then_the_end),
        PARALLEL_TEST(fields_arrive_by_id_while_both_layouts_change),
        PARALLEL_TEST(the_sender_works_ahead_while_the_receiver_works),
        PARALLEL_TEST(a_slow_receiver_holds_the_sender_back),
        PARALLEL_TEST(an_error_of_the_senders_ends_the_receivers_wait),
        PARALLEL_TEST(a_wrong_record_size_ends_the_senders_wait),
    };
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
