/* Checks a collective call's arguments, and starts it with the algorithm that suits it. */
#include "collective.h"

#include "flows.h"
#include "options/parse.h"
#include <limits.h>
#include <muntin/collectives.h>
#include <string.h>

/* Bytes up to which a user's array is copied, so that an abandoned request cannot touch it. */
enum { MOST_COPIED = 16 << 10 };

typedef struct {
    int64_t in, out; /* bytes of this rank's two arrays */
} extent;

static void refuse(const mtn_collective *collective, const char *fault) {
    if (fault)
        mtn_fail(collective->ctx, MTN_FAILED, "cannot %s: %s",
                 mtn_word_at(MTN_PATTERN_NAMES, (int)collective->call.pattern).text, fault);
}

static int64_t add_items(const mtn_collective *collective, int64_t bytes, int64_t count) {
    int64_t more;
    if (count >= 0 && !__builtin_mul_overflow(count, mtn_type_size(collective->call.type), &more) &&
        !__builtin_add_overflow(bytes, more, &more))
        return more;
    refuse(collective, mtn_format(collective->ctx, "%lld is no possible count", (long long)count));
    return bytes;
}

static int64_t list_starts(const mtn_collective *collective, const int64_t *counts,
                           int64_t *starts) {
    for (int rank = 0; rank < collective->ctx->ranks; rank++)
        starts[rank + 1] =
            add_items(collective, starts[rank], counts ? counts[rank] : collective->call.count);
    return starts[collective->ctx->ranks];
}

static const char *fault_of(mtn_context *ctx, const mtn_collective_call *call) {
    const bool reduces = call->pattern == MTN_REDUCE || call->pattern == MTN_ALLREDUCE;
    if (call->root < 0 || call->root >= ctx->ranks)
        return mtn_format(ctx, "the root is %d, but the team has ranks 0 to %d", call->root,
                          ctx->ranks - 1);
    if (!mtn_type_size(call->type))
        return "the type is not an mtn_type";
    if (reduces && (call->type == MTN_BYTE || (unsigned)call->op > MTN_MAX))
        return "it needs a type of number, and MTN_SUM, MTN_MIN or MTN_MAX";
    if (call->pattern == MTN_ALLTOALL && (!call->counts || !call->out_counts))
        return "a list of counts is NULL";
    const int64_t own = call->out_counts ? call->out_counts[ctx->rank] : call->count;
    if (call->counts && call->counts[ctx->rank] != own)
        return mtn_format(ctx, "rank %d's own count is given both as %lld and as %lld", ctx->rank,
                          (long long)own, (long long)call->counts[ctx->rank]);
    return NULL;
}

static extent measure(mtn_collective *collective) {
    mtn_context *ctx = collective->ctx;
    const mtn_collective_call *call = &collective->call;
    const bool root = ctx->rank == call->root;
    const int64_t own = collective->bytes = add_items(collective, 0, call->count);
    if (call->pattern <= MTN_ALLREDUCE)
        return (extent){call->pattern == MTN_BROADCAST ? 0 : own,
                        call->pattern == MTN_REDUCE && !root ? 0 : own};
    int64_t *starts = collective->starts = mtn_alloc(ctx, ctx->ranks + 1, 2 * sizeof *starts);
    if (!starts)
        return (extent){0};
    const int64_t all = collective->bytes = list_starts(collective, call->counts, starts);
    if (call->pattern == MTN_ALLTOALL)
        return (extent){all, list_starts(collective, call->out_counts, starts + ctx->ranks + 1)};
    if (call->pattern == MTN_SCATTER)
        return (extent){root ? all : 0, own};
    return (extent){own, root || call->pattern == MTN_ALLGATHER ? all : 0};
}

static mtn_collective *prepare(mtn_context *ctx, const mtn_collective_call *call, extent *size) {
    const mtn_network *network = mtn_network_of(ctx);
    mtn_collective *collective = mtn_alloc(ctx, 1, sizeof *collective);
    if (!collective)
        return NULL;
    *collective =
        (mtn_collective){.ctx = ctx, .network = network, .call = *call, .native = MPI_REQUEST_NULL};
    refuse(collective, fault_of(ctx, call));
    *size = measure(collective);
    if ((size->in > 0 && !call->in) || (size->out > 0 && !call->out))
        refuse(collective, "an array that should hold items is NULL");
    return mtn_ok(ctx) ? collective : NULL;
}

static void start(mtn_collective *collective) {
    mtn_collective_call *call = &collective->call;
    if (call->algorithm == MTN_AUTOMATIC)
        call->algorithm = mtn_collective_choice(collective->ctx, call->pattern, collective->bytes);
    const bool sizes_are_shared = call->pattern != MTN_ALLTOALL;
    if (call->algorithm == MTN_NATIVE &&
        (collective->ctx->ranks == 1 ||
         (sizes_are_shared && (collective->bytes == 0 || collective->bytes > INT_MAX))))
        call->algorithm = MTN_PIPELINED;
    if (mtn_ok(collective->ctx))
        (call->algorithm == MTN_NATIVE ? mtn_native_start : mtn_plan_flows)(collective);
    mtn_flows_start(collective);
}

/* While MPI may hold a caller's array, it counts as an open message, which bars mtn_error_clear. */
mtn_collective *mtn_broadcast_begin(mtn_context *ctx, void *data, int64_t bytes, int root,
                                    mtn_algorithm algorithm) {
    const mtn_collective_call call = {MTN_BROADCAST,  algorithm,        .out = data,
                                      .count = bytes, .type = MTN_BYTE, .root = root};
    mtn_collective *collective = prepare(ctx, &call, &(extent){0});
    if (collective) {
        mtn_count_open_messages(ctx, 1);
        start(collective);
    }
    return collective;
}

bool mtn_collective_test(mtn_collective *collective) {
    return !collective || mtn_flows_test(collective);
}

bool mtn_collective_end(mtn_collective *collective) {
    mtn_context *ctx = collective ? collective->ctx : NULL;
    if (!collective || !mtn_flows_finish(collective))
        return false;
    mtn_count_open_messages(ctx, -1);
    return true;
}

static bool check_alike(mtn_context *ctx, const mtn_collective_call *call) {
    const bool listed = call->counts && call->pattern != MTN_ALLTOALL;
    const uint64_t count =
        listed ? mtn_hash(call->counts, (size_t)ctx->ranks * sizeof *call->counts, 0)
               : (uint64_t)call->count;
    const int facts[] = {call->type, call->op, call->root};
    return mtn_all_alike(ctx, mtn_hash(facts, sizeof facts, count)) ||
           mtn_check_same(ctx, "%s %llu, type %d, op %d, root %d",
                          listed ? "counts that hash to" : "count", (unsigned long long)count,
                          call->type, call->op, call->root);
}

static bool run(mtn_context *ctx, mtn_collective_call call, bool compared) {
    extent size;
    mtn_collective *collective = prepare(ctx, &call, &size);
    if (!collective)
        return false;
    const bool copy_in = size.in <= MOST_COPIED, copy_out = size.out <= MOST_COPIED;
    const bool source = call.pattern == MTN_BROADCAST && ctx->rank == call.root;
    const int64_t out_at = copy_in ? size.in + 64 - size.in % 64 : 0;
    MTN_SCRATCH char *copies = mtn_alloc(ctx, out_at + (copy_out ? size.out : 0), 1);
    if (!copies)
        return false;
    if (copy_in)
        collective->call.in = call.in ? memcpy(copies, call.in, (size_t)size.in) : copies;
    if (copy_out)
        collective->call.out = copies + out_at;
    if (copy_out && source && call.out)
        memcpy(copies + out_at, call.out, (size_t)size.out);
    const bool lent = !copy_in || !copy_out;
    mtn_count_open_messages(ctx, lent);
    if (compared && !check_alike(ctx, &call))
        return false;
    start(collective);
    if (!mtn_flows_finish(collective))
        return false;
    mtn_count_open_messages(ctx, -lent);
    if (copy_out && !source && size.out)
        memcpy(call.out, copies + out_at, (size_t)size.out);
    return true;
}

bool mtn_collective_run(mtn_context *ctx, mtn_collective_call call) {
    return run(ctx, call, false);
}

static bool run_if_alike(mtn_context *team, mtn_collective_call call) {
    return run(team, call, true);
}

bool mtn_team_broadcast(mtn_context *team, void *data, int64_t count, mtn_type type, int root) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team, (mtn_collective_call){MTN_BROADCAST, .out = data, .count = count,
                                                    .type = type, .root = root});
}

bool mtn_team_reduce(mtn_context *team, const void *mine, void *result, int64_t count,
                     mtn_type type, mtn_op op, int root) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team,
                        (mtn_collective_call){MTN_REDUCE, .in = mine, .out = result, .count = count,
                                              .type = type, .op = op, .root = root});
}

bool mtn_team_allreduce(mtn_context *team, const void *mine, void *result, int64_t count,
                        mtn_type type, mtn_op op) {
    MTN_COLLECTIVE(team);
    const mtn_collective_call call = {MTN_ALLREDUCE,  .in = mine,   .out = result,
                                      .count = count, .type = type, .op = op};
    const bool alone = mtn_ok(team) && team->ranks == 1; /* a short step cannot afford a plan */
    if (!alone || count < 0 || count > MOST_COPIED || !mine || !result || fault_of(team, &call))
        return run_if_alike(team, call);
    memmove(result, mine, (size_t)count * mtn_type_size(type));
    return true;
}

bool mtn_team_gather(mtn_context *team, const void *mine, int64_t count, void *all,
                     const int64_t *counts, mtn_type type, int root) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team,
                        (mtn_collective_call){MTN_GATHER, .in = mine, .out = all, .count = count,
                                              .counts = counts, .type = type, .root = root});
}

bool mtn_team_allgather(mtn_context *team, const void *mine, int64_t count, void *all,
                        const int64_t *counts, mtn_type type) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team,
                        (mtn_collective_call){MTN_ALLGATHER, .in = mine, .out = all, .count = count,
                                              .counts = counts, .type = type});
}

bool mtn_team_scatter(mtn_context *team, const void *all, const int64_t *counts, void *mine,
                      int64_t count, mtn_type type, int root) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team,
                        (mtn_collective_call){MTN_SCATTER, .in = all, .out = mine, .count = count,
                                              .counts = counts, .type = type, .root = root});
}

bool mtn_team_alltoall(mtn_context *team, const void *sent, const int64_t *sent_counts,
                       void *received, const int64_t *received_counts, mtn_type type) {
    MTN_COLLECTIVE(team);
    return run_if_alike(team, (mtn_collective_call){MTN_ALLTOALL, .in = sent, .out = received,
                                                    .counts = sent_counts,
                                                    .out_counts = received_counts, .type = type});
}
