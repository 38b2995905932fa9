/* Each rank claims the part that most of its cells are in, and the largest claims are met: first
 * among nodes of one size, and then among each node's ranks. */
#include "rename_parts.h"

#include "collectives/flows.h"

typedef struct {
    int64_t cells;
    int part, name;
} claim;

/* The claim on the group of ranks in which most of this rank's cells would lie. A
 * NULL `group_of` makes each rank a group. */
static claim make_claim(mtn_context *ctx, const mtn_contraction *graph, const int *owners,
                        const int *group_of) {
    MTN_SCRATCH int64_t *cells = mtn_alloc(ctx, ctx->ranks, sizeof *cells);
    claim best = {0, 0, group_of ? group_of[ctx->rank] : ctx->rank};
    for (int64_t v = 0; cells && v < graph->count; v++) {
        const int part = group_of ? group_of[owners[v]] : owners[v];
        cells[part] += graph->clusters[v].cells;
        if (cells[part] > best.cells)
            best = (claim){cells[part], part, best.name};
    }
    return best;
}

/* All ranks' claims, keyed by part << 32 | name, with equal ones added up. Returns their number. */
static int64_t gather_claims(mtn_context *ctx, claim mine, mtn_keyed *sums) {
    MTN_SCRATCH claim *all = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    if (!mtn_all_gather(ctx, &mine, sizeof mine, all))
        return 0;
    for (int rank = 0; rank < ctx->ranks; rank++)
        sums[rank] =
            (mtn_keyed){(uint64_t)all[rank].part << 32 | (uint64_t)all[rank].name, all[rank].cells};
    mtn_sort_keyed(ctx, ctx->ranks, sums);
    int64_t count = 1;
    for (int rank = 1; rank < ctx->ranks; rank++)
        if (sums[rank].key == sums[count - 1].key)
            sums[count - 1].value += sums[rank].value;
        else
            sums[count++] = sums[rank];
    return count;
}

/* Returns a permutation of so many parts, in which each has a name of its own kind. */
static int *settle(mtn_context *ctx, claim mine, int parts, const int *kinds) {
    MTN_SCRATCH mtn_keyed *order = mtn_alloc(ctx, ctx->ranks, sizeof *order);
    MTN_SCRATCH bool *taken = mtn_alloc(ctx, parts, sizeof *taken);
    int *names = mtn_alloc(ctx, parts, sizeof *names);
    const int64_t count = gather_claims(ctx, mine, order);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t k = 0; k < count; k++)
        order[k] = (mtn_keyed){(uint64_t)order[k].value, (int64_t)order[k].key};
    mtn_sort_keyed(ctx, count, order);
    for (int part = 0; part < parts; part++)
        names[part] = -1;
    for (int64_t k = count - 1; k >= 0; k--) {
        const int part = (int)(order[k].value >> 32), name = (int32_t)order[k].value;
        if (names[part] < 0 && !taken[name] && kinds[part] == kinds[name]) {
            names[part] = name;
            taken[name] = true;
        }
    }
    /* Each kind has as many names left as parts. */
    for (int part = 0; part < parts; part++)
        order[part] = (mtn_keyed){(uint64_t)kinds[part], part};
    mtn_sort_keyed(ctx, parts, order);
    for (int k = 0, next = 0; k < parts; k++) {
        if (names[order[k].value] >= 0)
            continue;
        while (taken[order[next].value])
            next++;
        names[order[k].value] = (int)order[next++].value;
    }
    return names;
}

void mtn_rename_parts(mtn_context *ctx, const mtn_contraction *graph, int *owners) {
    const mtn_network *all = mtn_network_of(ctx);
    if (!mtn_ok(ctx))
        return;
    MTN_SCRATCH int *nodes =
        settle(ctx, make_claim(ctx, graph, owners, all->node_of), all->nodes, all->sizes);
    for (int64_t v = 0; v < graph->count && mtn_ok(ctx); v++) {
        const int node = all->node_of[owners[v]];
        owners[v] =
            all->order[all->first[nodes[node]] + all->place_of[owners[v]] - all->first[node]];
    }
    MTN_SCRATCH int *ranks =
        settle(ctx, make_claim(ctx, graph, owners, NULL), ctx->ranks, all->node_of);
    for (int64_t v = 0; v < graph->count && mtn_ok(ctx); v++)
        owners[v] = ranks[owners[v]];
}
