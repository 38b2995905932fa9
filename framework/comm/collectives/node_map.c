/* Finds which ranks of a context share a node, and chooses collective algorithms to suit. */
#include "flows.h"

#include "collective.h"
#include "platform/placement.h"
#include "process.h"

enum { KIB = 1024, MANY_NODES = 8 };

/* On entry `node_of` holds the lowest rank of each rank's node. */
static void sort_by_node(mtn_network *network, int ranks) {
    int *node_of = network->node_of, *first = network->first;
    for (int rank = 0; rank < ranks; rank++) {
        node_of[rank] = node_of[rank] == rank ? network->nodes++ : node_of[node_of[rank]];
        network->place_of[rank] = first[node_of[rank] + 1]++;
    }
    for (int node = 0; node < network->nodes; node++) {
        network->sizes[node] = first[node + 1];
        network->widest = (int)mtn_max(network->widest, first[node + 1]);
        first[node + 1] += first[node];
    }
    network->in_rank_order = true;
    for (int rank = 0; rank < ranks; rank++) {
        network->place_of[rank] += first[node_of[rank]];
        network->order[network->place_of[rank]] = rank;
        network->in_rank_order &= network->place_of[rank] == rank;
    }
}

/* Clearing an error gives the context a new communicator, on which all ranks start afresh. */
mtn_network *mtn_network_of(mtn_context *ctx) {
    const mtn_placement *placement = mtn_placement_of(ctx);
    if (!mtn_ok(ctx) || (ctx->network && ctx->network->comm == ctx->comm))
        return mtn_ok(ctx) ? ctx->network : NULL;
    const size_t ranks = (size_t)ctx->ranks;
    mtn_network *network = mtn_alloc(ctx, 1, sizeof *network + (5 * ranks + 1) * sizeof(int));
    if (!network)
        return NULL;
    network->comm = ctx->comm;
    network->order = (int *)(network + 1);
    network->node_of = network->order + ranks;
    network->place_of = network->node_of + ranks;
    network->sizes = network->place_of + ranks;
    network->first = network->sizes + ranks;
    if (ctx->node_ranks < ctx->ranks &&
        !mtn_all_gather(ctx, ctx->node_members, sizeof(int), network->node_of))
        return NULL;
    sort_by_node(network, ctx->ranks);
    network->over_tcp = network->nodes > 1 && mtn_all_max(ctx, ctx->job->over_tcp);
    mtn_crossovers_read(ctx, placement ? placement->profile.file : NULL, network->nodes, ctx->ranks,
                        network->crossovers);
    return mtn_ok(ctx) ? (ctx->network = network) : NULL;
}

int mtn_collective_nodes(mtn_context *ctx) {
    const mtn_network *network = mtn_network_of(ctx);
    return network ? network->nodes : 0;
}

/* A chain pays once it has a few segments for each of its links, and a ring once each rank's block
 * outweighs a message's latency. Below that, two levels save messages between nodes. */
static mtn_algorithm usual_choice(const mtn_network *network, int ranks, mtn_pattern pattern,
                                  int64_t bytes) {
    const bool chain = pattern == MTN_BROADCAST || pattern == MTN_REDUCE;
    const int64_t links = chain ? network->nodes + network->widest - 2 : ranks;
    if (pattern == MTN_ALLTOALL)
        return MTN_PIPELINED;
    if (pattern == MTN_BROADCAST && ranks <= 2)
        return MTN_NATIVE;
    if (pattern == MTN_BROADCAST && network->over_tcp)
        return bytes >= links * 16 * KIB ? MTN_PIPELINED : MTN_TWO_LEVEL;
    if (bytes >= links * (network->nodes > 1 ? 64 : 256) * KIB)
        return pattern == MTN_SCATTER || pattern == MTN_GATHER ? MTN_NATIVE : MTN_PIPELINED;
    if (network->nodes < MANY_NODES)
        return MTN_NATIVE;
    if (chain || pattern == MTN_ALLREDUCE)
        return bytes >= INT64_C(256) * KIB ? MTN_TWO_LEVEL : MTN_NATIVE;
    return ranks >= 4 * network->nodes && bytes / ranks <= KIB ? MTN_TWO_LEVEL : MTN_NATIVE;
}

mtn_algorithm mtn_collective_choice(mtn_context *ctx, mtn_pattern pattern, int64_t bytes) {
    const mtn_network *network = mtn_network_of(ctx);
    if (!network)
        return MTN_NATIVE;
    const mtn_crossovers *measured = &network->crossovers[pattern];
    mtn_algorithm chosen = MTN_AUTOMATIC;
    for (int k = 0; k < measured->count && measured->bytes[k] <= bytes; k++)
        chosen = measured->algorithms[k];
    return chosen != MTN_AUTOMATIC ? chosen : usual_choice(network, ctx->ranks, pattern, bytes);
}
