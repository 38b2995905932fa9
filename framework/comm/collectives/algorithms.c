/* The pipelined and two-level collectives, each written as one rank's flows. */
#include "flows.h"

enum { LEAST_SEGMENT = 16 << 10, MOST_SEGMENT = 256 << 10, WHOLE = 1 << 30, PEERS_AT_ONCE = 16 };
enum { NOBODY = -1 };

static int send_to(mtn_collective *plan, int peer, const void *from, int64_t bytes) {
    return mtn_flow_add(plan, peer, from, NULL, bytes, MTN_UNFED);
}

static int receive_from(mtn_collective *plan, int peer, void *to, int64_t bytes) {
    return mtn_flow_add(plan, peer, NULL, to, bytes, MTN_UNFED);
}

static void copy(mtn_collective *plan, const void *from, void *to, int64_t bytes) {
    mtn_flow_add(plan, plan->ctx->rank, from, to, bytes, MTN_UNFED);
}

static int node_size(const mtn_network *network, int node) {
    return network->first[node + 1] - network->first[node];
}

/* Member 0 of a node is its leader: the root on the root's node, and else the lowest rank. */
static int member(const mtn_collective *plan, int node, int number) {
    const mtn_network *network = plan->network;
    const int first = network->first[node], root = plan->call.root;
    const int shift = node == network->node_of[root] ? network->place_of[root] - first : 0;
    return network->order[first + (number + shift) % node_size(network, node)];
}

typedef struct {
    int parent, count, children[4];
} family;

/* A tree over the leaders, and from each leader one over its node, so that the data cross each
 * node's link once. The pipelined form's trees are chains, and the two-level form's are binary. */
static family family_of(const mtn_collective *plan) {
    const mtn_network *network = plan->network;
    const int fan = plan->call.algorithm == MTN_TWO_LEVEL ? 2 : 1, rank = plan->ctx->rank;
    const int nodes = network->nodes, node = network->node_of[rank],
              size = node_size(network, node);
    const int top = network->node_of[plan->call.root], across = (node - top + nodes) % nodes;
    const int within =
        (network->place_of[rank] - network->place_of[member(plan, node, 0)] + size) % size;
    family found = {.parent = within   ? member(plan, node, (within - 1) / fan)
                              : across ? member(plan, (top + (across - 1) / fan) % nodes, 0)
                                       : NOBODY};
    for (int k = 1; k <= fan && !within && fan * across + k < nodes; k++)
        found.children[found.count++] = member(plan, (top + fan * across + k) % nodes, 0);
    for (int k = 1; k <= fan && fan * within + k < size; k++)
        found.children[found.count++] = member(plan, node, fan * within + k);
    return found;
}

static void pass_down(mtn_collective *plan, const family *tree, void *data, int feeder) {
    if (tree->parent != NOBODY)
        feeder = mtn_flow_add(plan, tree->parent, NULL, data, plan->bytes, feeder);
    for (int k = 0; k < tree->count; k++)
        mtn_flow_add(plan, tree->children[k], data, NULL, plan->bytes, feeder);
}

/* Children are taken in a fixed order, so that sums repeat. Returns the last flow. */
static int combine_up(mtn_collective *plan, const family *tree, void *sum) {
    const void *so_far = plan->call.in;
    int feeder = MTN_UNFED;
    for (int k = tree->count - 1; k >= 0; k--, so_far = sum)
        feeder = mtn_flow_add(plan, tree->children[k], so_far, sum, plan->bytes, feeder);
    return tree->parent == NOBODY
               ? feeder
               : mtn_flow_add(plan, tree->parent, so_far, NULL, plan->bytes, feeder);
}

static void plan_tree(mtn_collective *plan) {
    const mtn_pattern pattern = plan->call.pattern;
    const family tree = family_of(plan);
    /* Filling the pipeline takes a segment for each link, which should be an eighth of the time. */
    const int64_t links = plan->network->nodes + plan->network->widest;
    plan->segment =
        mtn_min(mtn_max(plan->bytes / (8 * links) / 64 * 64, LEAST_SEGMENT), MOST_SEGMENT);
    /* UCX sends these unasked. A longer one waits for the receiver's answer, which queues behind
     * the segments that the receiver is passing on. */
    if (plan->network->over_tcp && pattern == MTN_BROADCAST)
        plan->segment = LEAST_SEGMENT;
    void *out = plan->call.out;
    if (pattern == MTN_REDUCE && tree.parent != NOBODY && tree.count > 0)
        out = plan->scratch = mtn_alloc(plan->ctx, plan->bytes, 1);
    const int feeder = pattern == MTN_BROADCAST ? MTN_UNFED : combine_up(plan, &tree, out);
    if (pattern != MTN_REDUCE)
        pass_down(plan, &tree, out, feeder);
}

typedef struct {
    int64_t at, bytes;
} block;

static block block_of_rank(const mtn_collective *plan, int rank) {
    return (block){plan->starts[rank], plan->starts[rank + 1] - plan->starts[rank]};
}

/* The rank that many places back in a ring that runs node by node. */
static int behind(const mtn_collective *plan, int places) {
    const int ranks = plan->ctx->ranks;
    return plan->network
        ->order[(plan->network->place_of[plan->ctx->rank] - places + ranks) % ranks];
}

/* Each rank starts with its own block of `out` in `mine`. */
static void pass_round_the_ring(mtn_collective *plan, const void *mine) {
    char *out = plan->call.out;
    for (int step = 0; step < plan->ctx->ranks - 1; step++, plan->stage++) {
        const block sent = block_of_rank(plan, behind(plan, step));
        const block taken = block_of_rank(plan, behind(plan, step + 1));
        receive_from(plan, behind(plan, 1), out + taken.at, taken.bytes);
        send_to(plan, behind(plan, -1), step ? out + sent.at : mine, sent.bytes);
        if (step == 0)
            copy(plan, mine, out + sent.at, sent.bytes);
    }
}

/* Patarasuk and Yuan, "Bandwidth optimal all-reduce algorithms for clusters of workstations". */
static void plan_ring_allreduce(mtn_collective *plan) {
    const int ranks = plan->ctx->ranks;
    const char *in = plan->call.in;
    char *out = plan->call.out;
    plan->segment = MOST_SEGMENT;
    plan->starts = mtn_alloc(plan->ctx, ranks + 1, sizeof *plan->starts);
    if (!plan->starts)
        return;
    for (int rank = 0; rank <= ranks; rank++)
        plan->starts[rank] = mtn_block_start(plan->call.count, ranks, rank) *
                             (int64_t)mtn_type_size(plan->call.type);
    for (int step = 1; step < ranks; step++, plan->stage++) {
        const block sent = block_of_rank(plan, behind(plan, step));
        const block taken = block_of_rank(plan, behind(plan, step + 1));
        mtn_flow_add(plan, behind(plan, 1), in + taken.at, out + taken.at, taken.bytes, MTN_UNFED);
        send_to(plan, behind(plan, -1), (step > 1 ? out : in) + sent.at, sent.bytes);
    }
    pass_round_the_ring(plan, out + plan->starts[plan->ctx->rank]);
}

/* A gather's flow between a part and its place in a whole; a scatter's is the reverse. Whichever of
 * the two is on the peer is NULL. */
static void link_part(mtn_collective *plan, int peer, const char *part, const char *whole,
                      int64_t bytes) {
    if (plan->call.pattern == MTN_SCATTER)
        mtn_flow_add(plan, peer, whole, (char *)part, bytes, MTN_UNFED);
    else
        mtn_flow_add(plan, peer, part, (char *)whole, bytes, MTN_UNFED);
}

static const char *own_part(const mtn_collective *plan) {
    return plan->call.pattern == MTN_SCATTER ? plan->call.out : plan->call.in;
}

static const char *all_parts(const mtn_collective *plan) {
    return plan->call.pattern == MTN_SCATTER ? plan->call.in : plan->call.out;
}

/* The root's own link is the limit, so nothing is gained by relaying. */
static void plan_direct(mtn_collective *plan) {
    const int rank = plan->ctx->rank, ranks = plan->ctx->ranks, root = plan->call.root;
    if (rank != root)
        link_part(plan, root, own_part(plan), NULL, block_of_rank(plan, rank).bytes);
    for (int step = 1; rank == root && step <= ranks; plan->stage += step++ % PEERS_AT_ONCE == 0) {
        const int peer = (root + step) % ranks;
        const block part = block_of_rank(plan, peer);
        link_part(plan, peer, peer == rank ? own_part(plan) : NULL, all_parts(plan) + part.at,
                  part.bytes);
    }
}

static int64_t node_bytes(const mtn_collective *plan, int node) {
    int64_t bytes = 0;
    for (int place = plan->network->first[node]; place < plan->network->first[node + 1]; place++)
        bytes += block_of_rank(plan, plan->network->order[place]).bytes;
    return bytes;
}

/* The three steps of a two-level gather. `packed` holds blocks node by node: a leader's holds its
 * node's, and the root's every node's. */

static void link_members(mtn_collective *plan, const char *packed) {
    const mtn_network *network = plan->network;
    const int rank = plan->ctx->rank, node = network->node_of[rank], leader = member(plan, node, 0);
    if (rank != leader) {
        link_part(plan, leader, own_part(plan), NULL, block_of_rank(plan, rank).bytes);
        return;
    }
    for (int earlier = 0; rank == plan->call.root && earlier < node; earlier++)
        packed += node_bytes(plan, earlier);
    for (int place = network->first[node]; place < network->first[node + 1]; place++) {
        const int peer = network->order[place];
        const int64_t bytes = block_of_rank(plan, peer).bytes;
        link_part(plan, peer, peer == rank ? own_part(plan) : NULL, packed, bytes);
        packed += bytes;
    }
}

static void link_leaders(mtn_collective *plan, const char *packed) {
    const int rank = plan->ctx->rank, own = plan->network->node_of[rank], root = plan->call.root;
    if (rank != root && rank == member(plan, own, 0))
        link_part(plan, root, packed, NULL, node_bytes(plan, own));
    for (int node = 0; rank == root && node < plan->network->nodes; node++) {
        if (node != own)
            link_part(plan, member(plan, node, 0), NULL, packed, node_bytes(plan, node));
        packed += node_bytes(plan, node);
    }
}

static void link_rank_order(mtn_collective *plan, const char *packed) {
    if (plan->ctx->rank != plan->call.root || plan->network->in_rank_order)
        return;
    for (int place = 0; place < plan->ctx->ranks; place++) {
        const block part = block_of_rank(plan, plan->network->order[place]);
        link_part(plan, plan->ctx->rank, packed, all_parts(plan) + part.at, part.bytes);
        packed += part.bytes;
    }
}

static void plan_through_leaders(mtn_collective *plan) {
    static void (*const steps[])(mtn_collective *, const char *) = {link_members, link_leaders,
                                                                    link_rank_order};
    const int rank = plan->ctx->rank, node = plan->network->node_of[rank];
    const bool root = rank == plan->call.root;
    if (root ? !plan->network->in_rank_order : rank == member(plan, node, 0))
        plan->scratch = mtn_alloc(plan->ctx, root ? plan->bytes : node_bytes(plan, node), 1);
    const char *packed = plan->scratch ? plan->scratch : all_parts(plan);
    for (int k = 0; k < 3 && mtn_ok(plan->ctx); k++, plan->stage++)
        steps[plan->call.pattern == MTN_SCATTER ? 2 - k : k](plan, packed);
}

static void plan_allgather(mtn_collective *plan) {
    if (plan->call.algorithm == MTN_PIPELINED) {
        pass_round_the_ring(plan, plan->call.in);
        return;
    }
    const family tree = family_of(plan);
    plan->segment = MOST_SEGMENT;
    plan_through_leaders(plan);
    pass_down(plan, &tree, plan->call.out, MTN_UNFED);
}

/* Each rank starts with its next neighbours, so that no rank is everyone's first. */
static void plan_alltoall(mtn_collective *plan) {
    const int rank = plan->ctx->rank, ranks = plan->ctx->ranks;
    const char *in = plan->call.in;
    char *out = plan->call.out;
    for (int step = 1; step <= ranks; plan->stage += step++ % PEERS_AT_ONCE == 0) {
        const int target = (rank + step) % ranks, source = (rank - step + ranks) % ranks;
        const block sent = block_of_rank(plan, target);
        const block taken = block_of_rank(plan, ranks + 1 + source);
        if (step == ranks) {
            copy(plan, in + sent.at, out + taken.at, sent.bytes);
        } else {
            receive_from(plan, source, out + taken.at, taken.bytes);
            send_to(plan, target, in + sent.at, sent.bytes);
        }
    }
}

void mtn_plan_flows(mtn_collective *plan) {
    const mtn_pattern pattern = plan->call.pattern;
    const bool pipelined = plan->call.algorithm == MTN_PIPELINED;
    plan->segment = WHOLE;
    if (plan->ctx->ranks == 1)
        copy(plan, pattern == MTN_BROADCAST ? plan->call.out : plan->call.in, plan->call.out,
             plan->bytes);
    else if (pattern == MTN_ALLTOALL)
        plan_alltoall(plan);
    else if (pattern == MTN_ALLGATHER)
        plan_allgather(plan);
    else if (pattern == MTN_GATHER || pattern == MTN_SCATTER)
        (pipelined ? plan_direct : plan_through_leaders)(plan);
    else if (pattern == MTN_ALLREDUCE && pipelined)
        plan_ring_allreduce(plan);
    else
        plan_tree(plan);
}
