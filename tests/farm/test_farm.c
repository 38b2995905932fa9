/* Every task runs once, and what it makes does not depend on the schedule. */
#include "parallel.h"

#include "farm.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST = 700 };

typedef struct {
    atomic_int runs[MOST];
    int64_t next, collected, fail_every;
    atomic_llong beyond; /* the first uncollected task, for this rank's kernels to compare with */
    int64_t window;
    mtn_field *square;
} ledger;

static int64_t size_of(int64_t task) {
    return task % 97 == 5 ? 70000 : task * 7 % 41;
}

static bool fails(const ledger *book, int64_t task) {
    return book->fail_every && task % book->fail_every == 3;
}

static void count_and_make(mtn_task *task, void *user) {
    ledger *book = user;
    book->runs[task->number]++;
    assert_true(!book->window || task->number < book->beyond + book->window);
    memset(mtn_task_result(task, size_of(task->number)), (int)task->number,
           (size_t)size_of(task->number));
    mtn_task_serve(task);
    *(int32_t *)mtn_task_entry(task, book->square) = (int32_t)(task->number * task->number);
    task->terms[0] = (double)task->number;
    if (fails(book, task->number))
        mtn_task_fail(task, "no luck with %lld", (long long)task->number);
}

static void check_result(int64_t task, const void *result, int64_t bytes, void *user) {
    ledger *book = user;
    book->next += fails(book, book->next);
    assert_int_equal(task, book->next++);
    assert_int_equal(bytes, size_of(task));
    for (int64_t k = 0; k < bytes; k += 1 + k / 8)
        assert_int_equal(((const uint8_t *)result)[k], task % 256);
    book->collected++;
    book->beyond = book->next;
}

static double lumpy(int64_t task, void *user) {
    (void)user;
    return task % 5 ? (double)(task % 3) : 100;
}

static mtn_farm *make_farm(mtn_context *ctx, mtn_farm_desc desc, ledger *book) {
    desc.kernel = count_and_make;
    desc.user = book;
    desc.sums = 1;
    mtn_farm *farm = mtn_farm_create(ctx, &desc);
    book->square = mtn_farm_field(farm, "square", MTN_INT32, 1);
    return farm;
}

static void assert_all_done_once(mtn_farm *farm, ledger *book) {
    const int64_t tasks = farm->desc.tasks;
    mtn_all_reduce(farm->ctx, book->runs, MOST, MPI_INT, MPI_SUM);
    uint64_t digest = 0;
    static char bytes[70000];
    for (int64_t task = 0; task < MOST; task++) {
        assert_int_equal(book->runs[task], task < tasks);
        memset(bytes, (int)task, (size_t)size_of(task));
        digest += task < tasks ? XXH64(bytes, (size_t)size_of(task), (uint64_t)task) : 0;
    }
    assert_int_equal(farm->digest, digest);
    assert_int_equal(book->collected, farm->desc.collect && farm->ctx->rank == 0 ? tasks : 0);
    assert_int_equal(2 * mtn_farm_sum(farm, 0), tasks * (tasks - 1));
    const mtn_layout *layout = mtn_field_layout(book->square);
    for (int64_t slot = 0; slot < layout->owned; slot++)
        assert_int_equal(((int32_t *)book->square->data)[slot],
                         layout->ids[slot] * layout->ids[slot]);
}

static void each_task_runs_once_and_is_collected_in_order(void **state) {
    mtn_context *ctx = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 64; round++) {
        mtn_farm_desc desc = MTN_FARM(.schedule = MTN_SCHEDULE_STATIC + round % 4,
                                      .collect = round & 4 ? check_result : NULL);
        desc.tasks = random_below(&seed, round & 8 ? MOST : 9);
        desc.chunk = random_below(&seed, 2) * random_below(&seed, 12);
        desc.window = random_below(&seed, 80);
        desc.cost = random_below(&seed, 2) ? lumpy : NULL;
        desc.dedicated_master = random_below(&seed, 3) == 0;
        ledger book = {0};
        if (ctx->rank == 0 && desc.collect && desc.window)
            book.window = mtn_max(desc.window, 2 * mtn_max(desc.chunk, ctx->threads) * ctx->ranks);
        mtn_farm *farm = make_farm(ctx, desc, &book);
        mtn_farm_run(farm);
        assert_ok(ctx);
        for (int k = 0; desc.dedicated_master && ctx->ranks > 1 && ctx->rank == 0 && k < MOST; k++)
            assert_int_equal(book.runs[k], 0);
        assert_all_done_once(farm, &book);
        mtn_farm_destroy(farm);
    }
}

static bool impatient(int64_t done, double stopping_seconds, void *user) {
    (void)done, (void)stopping_seconds, (void)user;
    return true;
}

static void dawdle(mtn_task *task, void *user) {
    usleep(200);
    count_and_make(task, user);
}

static void an_early_end_leaves_no_hole(void **state) {
    for (int round = 0; round < 4; round++) {
        ledger book = {0};
        mtn_farm *farm = make_farm(
            *state,
            (mtn_farm_desc)MTN_FARM(.tasks = 200, .schedule = MTN_SCHEDULE_DYNAMIC + round % 2,
                                    .collect = round & 2 ? check_result : NULL),
            &book);
        farm->desc.kernel = dawdle;
        mtn_farm_begin(farm);
        mtn_farm_order order = {.end = 200, .may_end_early = true, .watch = impatient};
        while (order.first < order.end) {
            order.first = mtn_farm_work(farm, order);
            assert_int_equal(2 * mtn_farm_sum(farm, 0), order.first * (order.first - 1));
        }
        assert_all_done_once(farm, &book);
    }
}

static double rising(int64_t task, void *user) {
    (void)user;
    return (double)task;
}

static void static_blocks_follow_the_costs_and_cyclic_chunks_take_turns(void **state) {
    mtn_context *ctx = *state;
    ledger blocks = {0}, turns = {0};
    mtn_farm_run(make_farm(
        ctx,
        (mtn_farm_desc)MTN_FARM(.tasks = MOST, .schedule = MTN_SCHEDULE_STATIC, .cost = rising),
        &blocks));
    mtn_farm_run(make_farm(
        ctx, (mtn_farm_desc)MTN_FARM(.tasks = MOST, .schedule = MTN_SCHEDULE_CYCLIC, .chunk = 3),
        &turns));
    double cost = 0;
    for (int task = 0; task < MOST; task++) {
        cost += blocks.runs[task] * task;
        assert_int_equal(turns.runs[task], task / 3 % ctx->ranks == ctx->rank);
    }
    assert_true(fabs(cost - MOST * (MOST - 1) / 2.0 / ctx->ranks) <= MOST);
}

static void failed_tasks_are_named_and_the_others_collected(void **state) {
    for (mtn_schedule schedule = MTN_SCHEDULE_STATIC; schedule <= MTN_SCHEDULE_GUIDED; schedule++) {
        ledger book = {.fail_every = 100};
        mtn_farm_run(make_farm(
            *state,
            (mtn_farm_desc)MTN_FARM(.tasks = 300, .schedule = schedule, .collect = check_result),
            &book));
        assert_int_equal(book.collected, mtn_rank(*state) == 0 ? 297 : 0);
        assert_refused(state, "3 tasks failed: 3, 103, 203; task 3: no luck with 3");
    }
}

static void give_up(mtn_task *task, void *user) {
    if (task->number == 50)
        mtn_fail(user, MTN_FAILED, "the disk is full");
}

static void an_error_in_one_task_ends_a_farm_that_would_never_end(void **state) {
    const mtn_farm_desc endless = MTN_FARM(.tasks = INT64_C(1) << 50, .kernel = give_up,
                                           .user = *state, .schedule = MTN_SCHEDULE_CYCLIC);
    mtn_farm_run(mtn_farm_create(*state, &endless));
    assert_refused(state, "the disk is full");
}

static void the_command_line_beats_a_default_of_a_dedicated_master(void **state) {
    char *words[] = {"farm", "--quiet", "--dedicated-master=false"};
    const mtn_farm_desc desc = MTN_FARM(.kernel = give_up, .dedicated_master = true);
    assert_true(mtn_farm_create(*state, &desc)->desc.dedicated_master);
    mtn_context *ctx = mtn_start_on(mtn_comm(*state), 3, words, NULL);
    assert_false(mtn_farm_create(ctx, &desc)->desc.dedicated_master);
    assert_int_equal(mtn_finish(ctx), MTN_DONE);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PARALLEL_TEST(each_task_runs_once_and_is_collected_in_order),
        PARALLEL_TEST(an_early_end_leaves_no_hole),
        PARALLEL_TEST(static_blocks_follow_the_costs_and_cyclic_chunks_take_turns),
        PARALLEL_TEST(failed_tasks_are_named_and_the_others_collected),
        PARALLEL_TEST(the_command_line_beats_a_default_of_a_dedicated_master),
        PARALLEL_TEST(an_error_in_one_task_ends_a_farm_that_would_never_end)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
