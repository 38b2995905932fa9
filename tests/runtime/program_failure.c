/* One rank fails, or is late, while the others wait. Each rank leaves its status in a file. */
#include <muntin.h>
#include <stdio.h>
#include <unistd.h>

enum { AGREE, TALLY, ROUTE, EXCHANGE, LAYOUT, YAML, CLEAR, FINISH };
enum { FAIL, FAIL_IN_THREAD, RUN_OUT_OF_MEMORY, STALL, NOTHING };
enum { RECORDS = 100000 }; /* too many for MPI to send before they are asked for */

static void fail_in_one_range(int64_t first, int64_t end, int thread, void *ctx) {
    (void)end;
    if (thread == mtn_threads(ctx) - 1)
        mtn_fail(ctx, MTN_FAILED, "a thread broke");
    else if (first < mtn_threads(ctx))
        while (mtn_ok(ctx))
            usleep(100);
}

static void misbehave(mtn_context *ctx, int fault, mtn_status status) {
    usleep(fault == STALL ? 60000000 : 20000); /* until the others are in their wait */
    if (fault == FAIL)
        mtn_fail(ctx, status, "the pump\nbroke");
    else if (fault == FAIL_IN_THREAD)
        mtn_parallel_for(ctx, 100, 1, fail_in_one_range, ctx);
    else if (fault == RUN_OUT_OF_MEMORY)
        mtn_alloc(ctx, INT64_C(1) << 58, 8);
}

static mtn_exchange *make_ring(mtn_context *ctx) {
    const int next = (mtn_rank(ctx) + 1) % mtn_ranks(ctx);
    const int64_t ghost = 1, owned = 0;
    const mtn_entry entry = {MTN_INT32, RECORDS};
    const mtn_exchange_desc desc = MTN_EXCHANGE(.arrays = 1, .entries = &entry);
    return mtn_exchange_create(mtn_plan_create(ctx, 1, &ghost, &next, &owned), &desc);
}

static void wait_in(mtn_context *ctx, int wait, mtn_exchange *ring) {
    int *zeros = mtn_alloc(ctx, 2, RECORDS * sizeof(int));
    const mtn_tally tally = MTN_TALLY(MTN_SUM);
    const int64_t id = mtn_rank(ctx);
    int64_t received;
    double sum;
    switch (wait) {
    case AGREE:
        mtn_agree(ctx);
        break;
    case TALLY:
        mtn_tally_reduce(ctx, 1, &tally, &sum);
        break;
    case ROUTE:
        mtn_route(ctx, RECORDS, sizeof(int), zeros, zeros, &received);
        break;
    case EXCHANGE:
        while (mtn_ok(ctx)) {
            mtn_exchange_begin(ring, (void *[]){zeros});
            mtn_exchange_end(ring);
        }
        break;
    case LAYOUT:
        mtn_layout_create(ctx, 1, &id, 0, NULL);
        break;
    case YAML:
        mtn_yaml_read(ctx, "/dev/null");
        break;
    case CLEAR:
        if (id == 0)
            mtn_error_clear(ctx);
        break;
    default:
        break;
    }
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int wait =
        mtn_option_choice(ctx, "wait", "agree|tally|route|exchange|layout|yaml|clear|finish", AGREE,
                          "what the other ranks do");
    const int fault = mtn_option_choice(ctx, "fault", "fail|thread|memory|stall|nothing", FAIL,
                                        "what the culprit does");
    const int64_t culprit = mtn_option_int(ctx, "culprit", 0, "its rank");
    const mtn_status status = (mtn_status)mtn_option_int(ctx, "status", MTN_FAILED, "of its error");
    const int rank = mtn_rank(ctx);
    mtn_report_int(ctx, "answer", 42);
    mtn_exchange *ring = wait == EXCHANGE ? make_ring(ctx) : NULL;
    if (mtn_agree(ctx) && rank == culprit)
        misbehave(ctx, fault, status);
    wait_in(ctx, wait, ring);
    const int result = mtn_finish(ctx);

    char name[32];
    snprintf(name, sizeof name, "rank%d.status", rank);
    FILE *file = fopen(name, "w");
    if (file) {
        fprintf(file, "%d", result);
        fclose(file);
    }
    return result;
}
