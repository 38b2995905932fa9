/* Partitions a mesh: the graph of its clusters is cut, and the cells follow their clusters. */
#include "clusters.h"
#include "cut_clusters.h"

#include <inttypes.h>
#include <math.h>
#include <muntin/partition.h>

/* What a repartition costs for each of a rank's cells, in units of work, until one is timed. */
static const double MOVE_COST = 400;

/* Returns the sum of this rank's weights. */
static double check_weights(const mtn_mesh *mesh, const double *weights, double least,
                            double most) {
    double sum = 0;
    for (int64_t c = 0; c < mesh->elements[mesh->dimension].layout->owned; c++) {
        const double weight = weights ? weights[c] : 1;
        if (!(weight >= least && weight <= most)) {
            mtn_fail(mesh->ctx, MTN_BAD_INPUT,
                     "cell %" PRId64 " has weight %g; weights must be from %g to %g",
                     mtn_mesh_element_tag(mesh, mesh->dimension, c), weight, least, most);
            return 0;
        }
        sum += weight;
    }
    return sum;
}

static int64_t partition(mtn_mesh *mesh, const double *weights, bool stay_close) {
    mtn_context *ctx = mesh->ctx;
    check_weights(mesh, weights, 0, MTN_MOST_WEIGHT);
    if (ctx->ranks == 1 || !mtn_agree(ctx))
        return 0;
    int64_t moved = 0;
    mtn_region_begin(ctx, "partition");
    MTN_SCRATCH int *owners = mtn_cut_contraction(ctx, mtn_contract_mesh(mesh, weights),
                                                  MTN_MOST_GATHERED, stay_close, &moved);
    mtn_region_end(ctx);
    if (owners)
        mtn_mesh_move(mesh, owners);
    return mtn_ok(ctx) ? moved : 0;
}

void mtn_mesh_partition(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    MTN_COLLECTIVE(mesh->ctx);
    mtn_mesh_count_move(mesh); /* stale handles are refused whether or not anything moves */
    partition(mesh, weights, false);
}

int64_t mtn_mesh_repartition(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    MTN_COLLECTIVE(mesh->ctx);
    return partition(mesh, weights, true);
}

/* With these bounds, a rank's work is a whole number that 64 bits hold. */
static int64_t count_work(const mtn_mesh *mesh, const mtn_field *work) {
    return mtn_ok(mesh->ctx) ? llround(check_weights(mesh, work->data, 1, 1e9)) : 0;
}

int64_t mtn_mesh_rebalance(mtn_mesh *mesh, const mtn_field *work) {
    mtn_field_note(work, MTN_READ);
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    if (!work || work->layout != cells || work->entry.type != MTN_DOUBLE ||
        work->entry.components != 1) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_rebalance: the work must be a field of one double on the mesh's cells");
        return 0;
    }
    mtn_balance *balance = &mesh->balance;
    const bool first = balance->shares == 0;
    if (first) {
        *balance = mtn_balance_start(ctx);
        balance->timed = balance->move_cost == 0;
    }
    const double cost =
        (balance->timed ? MOVE_COST : balance->move_cost) * (double)cells->total / ctx->ranks;
    if (!mtn_balance_due(ctx, balance, count_work(mesh, work), cost))
        return 0;
    const int64_t moved = partition(mesh, work->data, !first);
    mtn_balance_done(ctx, balance, count_work(mesh, work));
    return moved;
}
