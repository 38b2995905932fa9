/* Every collective algorithm against MPI's own, on real and on pretended nodes. */
#include "parallel.h"

#include "collectives/collective.h"
#include "collectives/flows.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 64 };

/* Rank r is on node (r / run) % nodes. */
static void pretend_nodes(mtn_context *ctx, int nodes, int run) {
    ctx->node_members = mtn_alloc(ctx, ctx->ranks, sizeof(int));
    ctx->node_ranks = 0;
    ctx->network = NULL;
    for (int rank = 0; rank < ctx->ranks; rank++)
        if (rank / run % nodes == ctx->rank / run % nodes)
            ctx->node_members[ctx->node_ranks++] = rank;
}

static void *random_items(mtn_context *ctx, int64_t count, mtn_type type, uint64_t seed) {
    void *items = mtn_alloc(ctx, count + 1, sizeof(double));
    for (int64_t k = 0; k < count; k++) {
        const int64_t value = random_below(&seed, 2000001) - 1000000;
        if (type == MTN_DOUBLE)
            ((double *)items)[k] = (double)value / 999983;
        else if (type == MTN_FLOAT)
            ((float *)items)[k] = (float)value / 999983;
        else if (type == MTN_INT32)
            ((int32_t *)items)[k] = (int32_t)value;
        else
            ((int64_t *)items)[k] = value * 1000003;
    }
    return items;
}

typedef struct {
    int64_t counts[MOST_RANKS], total;
    int sizes[MOST_RANKS], offsets[MOST_RANKS];
} blocks;

/* What `source` has for `target`; a third of the varying blocks are empty. */
static int64_t block_count(int64_t count, bool varying, int source, int target) {
    return varying ? count * ((source + 2 * target + count) % 3) / 2 : count;
}

static void add_block(blocks *list, int rank, int64_t count) {
    list->offsets[rank] = (int)list->total;
    list->sizes[rank] = (int)(list->counts[rank] = count);
    list->total += count;
}

static void ask_mpi(mtn_context *ctx, const mtn_collective_call *call, const blocks *sent,
                    const blocks *taken, void *out) {
    const MPI_Datatype types[] = {MPI_DOUBLE, MPI_FLOAT, MPI_INT32_T, MPI_INT64_T, MPI_BYTE};
    const MPI_Op ops[] = {MPI_SUM, MPI_MIN, MPI_MAX};
    MPI_Datatype type = types[call->type];
    const int count = (int)call->count, root = call->root;
    const int *sizes = taken->sizes, *offsets = taken->offsets;
    MPI_Comm comm = ctx->comm;
    MPI_Request request;
    if (call->pattern == MTN_BROADCAST)
        MPI_Ibcast(out, count, type, root, comm, &request);
    else if (call->pattern == MTN_REDUCE)
        MPI_Ireduce(call->in, out, count, type, ops[call->op], root, comm, &request);
    else if (call->pattern == MTN_ALLREDUCE)
        MPI_Iallreduce(call->in, out, count, type, ops[call->op], comm, &request);
    else if (call->pattern == MTN_ALLGATHER)
        MPI_Iallgatherv(call->in, count, type, out, sizes, offsets, type, comm, &request);
    else if (call->pattern == MTN_GATHER)
        MPI_Igatherv(call->in, count, type, out, sizes, offsets, type, root, comm, &request);
    else if (call->pattern == MTN_SCATTER)
        MPI_Iscatterv(call->in, sizes, offsets, type, out, count, type, root, comm, &request);
    else
        MPI_Ialltoallv(call->in, sent->sizes, sent->offsets, type, out, sizes, offsets, type, comm,
                       &request);
    assert_true(mtn_wait_requests(ctx, 1, &request));
}

static void assert_same(const mtn_collective_call *call, const void *got, const void *expected,
                        int64_t room) {
    const bool sums =
        (call->pattern == MTN_REDUCE || call->pattern == MTN_ALLREDUCE) && call->op == MTN_SUM;
    for (int64_t k = 0; sums && call->type == MTN_DOUBLE && k < room; k++)
        assert_true(fabs(((const double *)got)[k] - ((const double *)expected)[k]) < 1e-13);
    for (int64_t k = 0; sums && call->type == MTN_FLOAT && k < room; k++)
        assert_true(fabsf(((const float *)got)[k] - ((const float *)expected)[k]) < 1e-4F);
    if (!sums || call->type > MTN_FLOAT)
        assert_int_equal(memcmp(got, expected, (size_t)room * sizeof(double)), 0);
}

/* The output starts as noise, and is compared past its end, so stray writes show too. */
static void check(mtn_context *ctx, mtn_pattern pattern, int64_t count, int root, uint64_t *seed) {
    const bool reduces = pattern == MTN_REDUCE || pattern == MTN_ALLREDUCE;
    const bool has_blocks = pattern > MTN_ALLREDUCE, alltoall = pattern == MTN_ALLTOALL;
    const bool varying = has_blocks && random_below(seed, 3), in_place = random_below(seed, 2);
    blocks sent = {0}, taken = {0};
    for (int rank = 0; rank < ctx->ranks; rank++) {
        add_block(&sent, rank, block_count(count, varying, ctx->rank, rank));
        add_block(&taken, rank, block_count(count, varying, rank, alltoall ? ctx->rank : 0));
    }
    mtn_collective_call call = {pattern, .count = taken.counts[ctx->rank], .root = root};
    call.type = (mtn_type)random_below(seed, reduces ? MTN_BYTE : MTN_BYTE + 1);
    call.op = (mtn_op)random_below(seed, 3);
    call.counts = alltoall ? sent.counts : varying ? taken.counts : NULL;
    call.out_counts = alltoall ? taken.counts : NULL;
    const int64_t room = (has_blocks ? mtn_max(sent.total, taken.total) : count) + 1;
    const size_t size = mtn_type_size(call.type), own_at = (size_t)taken.offsets[ctx->rank] * size;
    char *in = random_items(ctx, room, call.type, *seed + (uint64_t)ctx->rank);
    char *noise = random_items(ctx, room, call.type, ~*seed + (uint64_t)ctx->rank);
    char *expected = mtn_duplicate(ctx, noise, room, sizeof(double));
    call.in = in;
    ask_mpi(ctx, &call, &sent, &taken, expected);
    const bool gets_all = pattern == MTN_ALLREDUCE || pattern == MTN_ALLGATHER ||
                          (ctx->rank == root && (pattern == MTN_REDUCE || pattern == MTN_GATHER));
    for (call.algorithm = MTN_AUTOMATIC; call.algorithm < MTN_ALGORITHM_COUNT; call.algorithm++) {
        char *out = call.out = mtn_duplicate(ctx, noise, room, sizeof(double));
        if (in_place && gets_all)
            call.in = memcpy(out + (reduces ? 0 : own_at), in, (size_t)call.count * size);
        assert_true(mtn_collective_run(ctx, call));
        assert_same(&call, out, expected, room);
        mtn_free(ctx, out);
    }
    mtn_free(ctx, in);
    mtn_free(ctx, noise);
    mtn_free(ctx, expected);
}

/* Large sizes take turns among the roots, unless MUNTIN_SLOW_TESTS asks for them all. */
static void every_algorithm_agrees_with_mpi(void **state) {
    mtn_context *ctx = *state;
    static const int nodes_and_runs[][2] = {{0, 0}, {3, 1}, {4, 2}, {MOST_RANKS, 1}};
    const bool slow = getenv("MUNTIN_SLOW_TESTS");
    uint64_t seed = 6;
    for (int shape = 0; shape < (ctx->ranks > 1 ? 4 : 1); shape++) {
        if (shape > 0)
            pretend_nodes(ctx, nodes_and_runs[shape][0], nodes_and_runs[shape][1]);
        for (mtn_pattern pattern = 0; pattern < MTN_PATTERN_COUNT; pattern++) {
            const int lucky = (int)random_below(&seed, ctx->ranks);
            const bool rooted =
                pattern != MTN_ALLREDUCE && pattern != MTN_ALLGATHER && pattern != MTN_ALLTOALL;
            for (int turn = 0; turn < ctx->ranks; turn++) {
                const int root = rooted ? turn : 0;
                check(ctx, pattern, 1 + 2 * random_below(&seed, 9), root, &seed);
                if (turn != lucky && !slow)
                    continue;
                check(ctx, pattern, 0, root, &seed);
                check(ctx, pattern, pattern > MTN_ALLREDUCE ? 9001 : 100003, root, &seed);
                if (slow)
                    check(ctx, pattern, pattern > MTN_ALLREDUCE ? 70001 : 700001, root, &seed);
            }
        }
    }
    assert_ok(ctx);
}

static void the_public_calls_move_what_they_say(void **state) {
    mtn_context *ctx = *state;
    const int64_t rank = ctx->rank, ranks = ctx->ranks, last = ranks - 1;
    int64_t value = rank, sum = 0, all[MOST_RANKS], ones[MOST_RANKS], turned[MOST_RANKS];
    assert_true(mtn_team_broadcast(ctx, &value, 1, MTN_INT64, (int)last));
    assert_int_equal(value, last);
    assert_true(mtn_team_allreduce(ctx, &rank, &sum, 1, MTN_INT64, MTN_SUM));
    assert_int_equal(sum, ranks * last / 2);
    assert_true(mtn_team_reduce(ctx, &rank, rank ? NULL : &sum, 1, MTN_INT64, MTN_MAX, 0));
    assert_true(rank || sum == last);
    assert_true(mtn_team_gather(ctx, &rank, 1, rank ? NULL : all, NULL, MTN_INT64, 0));
    assert_true(mtn_team_scatter(ctx, rank ? NULL : all, NULL, &value, 1, MTN_INT64, 0));
    assert_int_equal(value, rank);
    assert_true(mtn_team_allgather(ctx, &(int64_t){1}, 1, ones, NULL, MTN_INT64));
    for (int other = 0; other < ranks; other++)
        all[other] = 100 * rank + other;
    assert_true(mtn_team_alltoall(ctx, all, ones, turned, ones, MTN_INT64));
    for (int64_t other = 0; other < ranks; other++)
        assert_int_equal(turned[other], 100 * other + rank);
}

/* There are more than there are tags, and odd ranks wait elsewhere before they end any. */
static void broadcasts_under_way_end_in_any_order(void **state) {
    enum { MANY = 40, COUNT = 9001 };
    mtn_context *ctx = *state;
    mtn_collective *under_way[MANY];
    int32_t(*data)[COUNT] = mtn_alloc(ctx, MANY, sizeof *data);
    for (int k = 0; k < MANY; k++) {
        for (int at = 0; k % ctx->ranks == ctx->rank && at < COUNT; at++)
            data[k][at] = k * COUNT + at;
        under_way[k] = mtn_broadcast_begin(ctx, data[k], sizeof *data, k % ctx->ranks,
                                           (mtn_algorithm)(k % MTN_ALGORITHM_COUNT));
        mtn_collective_test(under_way[k / 2]);
    }
    assert_true(ctx->rank % 2 == 0 || mtn_agree(ctx));
    for (int k = 0; k < MANY; k++)
        assert_true(mtn_collective_end(under_way[ctx->rank % 2 ? k : MANY - 1 - k]));
    assert_true(ctx->rank % 2 == 1 || mtn_agree(ctx));
    for (int at = 0; at < MANY * COUNT; at++)
        assert_int_equal(data[at / COUNT][at % COUNT], at);
}

static void one_ranks_bad_arguments_stop_them_all(void **state) {
    const bool culprit = mtn_rank(*state) == mtn_ranks(*state) - 1;
    double value = 1, all[MOST_RANKS];
    mtn_team_broadcast(*state, &value, 1, MTN_DOUBLE, culprit ? -1 : 0);
    assert_refused(state, "cannot broadcast: the root is -1");
    mtn_team_allreduce(*state, &value, &value, culprit ? INT64_MAX : 1, MTN_DOUBLE, MTN_SUM);
    assert_refused(state, "is no possible count");
    mtn_team_reduce(*state, &value, &value, 1, MTN_BYTE, MTN_SUM, 0);
    assert_refused(state, "a type of number");
    mtn_team_allgather(*state, culprit ? NULL : &value, 1, all, NULL, MTN_DOUBLE);
    assert_refused(state, "is NULL");
    mtn_team_allgather(*state, &value, 1, all, (int64_t[MOST_RANKS]){0}, MTN_DOUBLE);
    assert_refused(state, "both as 1 and as 0");
    assert_false(mtn_team_broadcast(NULL, &value, 1, MTN_DOUBLE, 0));
}

static void an_error_clears_unless_mpi_holds_an_array(void **state) {
    mtn_context *ctx = *state;
    double *values = mtn_alloc(ctx, 1 << 16, sizeof *values);
    for (int64_t count = 1; count <= 1 << 16; count <<= 16) {
        assert_true(mtn_team_allreduce(ctx, values, values, count, MTN_DOUBLE, MTN_SUM));
        assert_ok(ctx);
        if (ctx->rank == 0)
            mtn_fail(ctx, MTN_BAD_INPUT, "no such file");
        assert_false(mtn_team_allreduce(ctx, values, values, count, MTN_DOUBLE, MTN_SUM));
        assert_int_equal(mtn_error_clear(ctx), count == 1 || ctx->ranks == 1);
    }
    if (ctx->ranks > 1)
        assert_refused(state, "no such file");
}

static void measured_crossovers_overrule_the_usual_choice(void **state) {
    mtn_context *ctx = *state;
    mtn_network_of(ctx)->crossovers[MTN_GATHER] =
        (mtn_crossovers){2, {64, 256}, {MTN_TWO_LEVEL, MTN_AUTOMATIC}};
    assert_int_not_equal(mtn_collective_choice(ctx, MTN_GATHER, 63), MTN_TWO_LEVEL);
    assert_int_equal(mtn_collective_choice(ctx, MTN_GATHER, 64), MTN_TWO_LEVEL);
    assert_int_equal(mtn_collective_choice(ctx, MTN_GATHER, 256), MTN_NATIVE);
}

static void a_broadcast_passes_two_gibibytes(void **state) {
    mtn_context *ctx = *state;
    if (!getenv("MUNTIN_SLOW_TESTS"))
        skip_because("needs MUNTIN_SLOW_TESTS=1");
    const int64_t count = INT_MAX / 8 + 100003;
    int64_t *data = mtn_alloc(ctx, count, sizeof *data), wrong = 0;
    for (int64_t k = 0; data && ctx->rank == 0 && k < count; k++)
        data[k] = ~k;
    assert_true(mtn_team_broadcast(ctx, data, 8 * count, MTN_BYTE, 0));
    for (int64_t k = 0; k < count; k++)
        wrong += !data || data[k] != ~k;
    assert_int_equal(wrong, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {PARALLEL_TEST(every_algorithm_agrees_with_mpi),
                                       PARALLEL_TEST(the_public_calls_move_what_they_say),
                                       PARALLEL_TEST(broadcasts_under_way_end_in_any_order),
                                       PARALLEL_TEST(one_ranks_bad_arguments_stop_them_all),
                                       PARALLEL_TEST(an_error_clears_unless_mpi_holds_an_array),
                                       PARALLEL_TEST(measured_crossovers_overrule_the_usual_choice),
                                       PARALLEL_TEST(a_broadcast_passes_two_gibibytes)};
    return RUN_PARALLEL_TESTS(tests, argc, argv);
}
