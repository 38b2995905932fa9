/* Says how good a mesh's partition is. */
#include "mesh.h"
#include "sort_and_map.h"

#include <math.h>
#include <muntin/partition.h>

double mtn_mesh_imbalance(mtn_mesh *mesh, const double *weights) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return NAN;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    double mine = 0;
    for (int64_t cell = 0; cell < mesh->elements[mesh->dimension].layout->owned; cell++)
        mine += weights ? weights[cell] : 1;
    double most = mine, total = mine;
    if (!mtn_all_reduce(ctx, &most, 1, MPI_DOUBLE, MPI_MAX) ||
        !mtn_all_reduce(ctx, &total, 1, MPI_DOUBLE, MPI_SUM))
        return NAN;
    return total == 0 ? 1 : most / total * ctx->ranks;
}

/* Tells the owners of the ghost nodes that owned cells use. Returns what came here: the ids as
 * keys, with the first rank on the sender's machine as the value. */
static mtn_keyed *tell_node_owners(const mtn_mesh *mesh, int64_t *arrived_count) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int64_t owned = mesh->nodes->owned, ghosts = mesh->nodes->slots - owned;
    MTN_SCRATCH bool *told = mtn_alloc(ctx, ghosts, sizeof *told);
    MTN_SCRATCH mtn_keyed *uses = mtn_alloc(ctx, ghosts, sizeof *uses);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, ghosts, sizeof *owners);
    int64_t count = 0;
    for (int64_t at = 0; owners && ghosts && at < cells->offsets[cells->layout->owned]; at++) {
        const int32_t node = cells->nodes[at];
        if (node < owned || told[node - owned])
            continue;
        told[node - owned] = true;
        owners[count] = mesh->node_facts[node].owner;
        uses[count++] = (mtn_keyed){(uint64_t)mesh->nodes->ids[node], ctx->node_members[0]};
    }
    return mtn_route(ctx, count, sizeof *uses, uses, owners, arrived_count);
}

void mtn_mesh_cut(mtn_mesh *mesh, int64_t *between_nodes, int64_t *within_nodes) {
    *between_nodes = *within_nodes = 0;
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    int64_t count = 0, between = 0;
    MTN_SCRATCH mtn_keyed *uses = tell_node_owners(mesh, &count);
    mtn_sort_keyed(ctx, count, uses);
    MTN_SCRATCH uint64_t *last_id =
        mtn_alloc(ctx, ctx->ranks, sizeof *last_id); /* plus one, by machine */
    for (int64_t i = 0; last_id && i < count; i++) {
        between +=
            uses[i].value != ctx->node_members[0] && last_id[uses[i].value] != uses[i].key + 1;
        last_id[uses[i].value] = uses[i].key + 1;
    }
    *between_nodes = mtn_all_sum(ctx, between);
    *within_nodes = mtn_all_sum(ctx, count - between);
}

void mtn_mesh_report_partition(mtn_mesh *mesh, const double *weights) {
    if (!mesh)
        return;
    int64_t between, within;
    mtn_mesh_cut(mesh, &between, &within);
    mtn_report(mesh->ctx, "imbalance", mtn_mesh_imbalance(mesh, weights));
    mtn_report_int(mesh->ctx, "cut_between_nodes", between);
    mtn_report_int(mesh->ctx, "cut_within_nodes", within);
}
