/* Cuts a graph among the nodes and then among each node's ranks, and moves little of it. */
#include "two_levels.h"

#include <math.h>

/* A repartition that leaves more imbalance than this is compared with a fresh one. */
static const double CLOSE_ENOUGH = 1.04;

/* Migration gets dearer, and the cut longer, until no more than this fraction moves. */
static const double LITTLE = 0.15;
static const double MIGRATION_COSTS[] = {0.25, 1, 4, 16};

double mtn_cut_imbalance(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                         const int *parts) {
    MTN_SCRATCH struct {
        double weight;
        bool used;
    } *loads = mtn_alloc(ctx, goal.parts, sizeof *loads);
    double most = 0, total = 0, shares = 0;
    for (int64_t v = 0; loads && v < graph->vertex_count; v++) {
        loads[parts[v]].weight += graph->weights[v];
        loads[parts[v]].used = true;
        total += graph->weights[v];
    }
    for (int part = 0; loads && part < goal.parts; part++) {
        most =
            fmax(most, loads[part].used ? loads[part].weight / mtn_share_of(goal, part) : INFINITY);
        shares += mtn_share_of(goal, part);
    }
    return total > 0 ? most / total * shares : INFINITY;
}

/* Returns the pairs new part << 32 | present part, as values, from the largest overlap down. */
static mtn_keyed *rank_overlaps(mtn_context *ctx, const mtn_whole_graph *graph, const int *parts,
                                int64_t *distinct) {
    mtn_keyed *pairs = mtn_alloc(ctx, graph->vertex_count, sizeof *pairs);
    int64_t count = *distinct = 0;
    for (int64_t v = 0; pairs && v < graph->vertex_count; v++)
        if (graph->sizes[v] > 0)
            pairs[count++] = (mtn_keyed){(uint64_t)parts[v] << 32 | (uint64_t)graph->present[v],
                                         (int64_t)graph->sizes[v]};
    mtn_sort_keyed(ctx, count, pairs);
    for (int64_t v = 0; v < count;) {
        const uint64_t pair = pairs[v].key;
        int64_t size = 0;
        for (; v < count && pairs[v].key == pair; v++)
            size += pairs[v].value;
        pairs[(*distinct)++] = (mtn_keyed){(uint64_t)(INT64_MAX - size), (int64_t)pair};
    }
    mtn_sort_keyed(ctx, *distinct, pairs);
    return pairs;
}

/* Names each part, greedily, after the present one of equal share that holds most of it. */
static void rename_parts(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                         int *parts) {
    int64_t pair_count;
    MTN_SCRATCH mtn_keyed *pairs = rank_overlaps(ctx, graph, parts, &pair_count);
    MTN_SCRATCH int *names = mtn_alloc(ctx, goal.parts, sizeof *names); /* plus one */
    MTN_SCRATCH bool *taken = mtn_alloc(ctx, goal.parts, sizeof *taken);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0; i < pair_count; i++) {
        const int part = (int)(pairs[i].value >> 32), name = (int32_t)pairs[i].value;
        if (!names[part] && !taken[name] && mtn_share_of(goal, part) == mtn_share_of(goal, name)) {
            names[part] = name + 1;
            taken[name] = true;
        }
    }
    for (int part = 0; part < goal.parts; part++)
        for (int name = 0; !names[part]; name++)
            if (!taken[name] && mtn_share_of(goal, part) == mtn_share_of(goal, name)) {
                names[part] = name + 1;
                taken[name] = true;
            }
    for (int64_t v = 0; v < graph->vertex_count; v++)
        parts[v] = names[parts[v]] - 1;
}

static double fraction_moved(const mtn_whole_graph *graph, const int *parts) {
    double moved = 0, total = 0;
    for (int64_t v = 0; v < graph->vertex_count; v++) {
        moved += graph->present[v] != parts[v] ? graph->sizes[v] : 0;
        total += graph->sizes[v];
    }
    return moved / fmax(total, 1);
}

static int *cut_afresh(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal) {
    int *parts = mtn_scotch_cut(ctx, graph, goal);
    if (parts && graph->present)
        rename_parts(ctx, graph, goal, parts);
    return parts;
}

typedef struct {
    int *parts;
    double imbalance, moved; /* an imbalance that is close enough counts as just that */
} attempt;

/* Keeps the better balanced of two cuts, or else the one that moves less. */
static void keep_better(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                        int *parts, attempt *best) {
    if (!parts)
        return;
    const attempt next = {parts, fmax(mtn_cut_imbalance(ctx, graph, goal, parts), CLOSE_ENOUGH),
                          fraction_moved(graph, parts)};
    const bool better = !best->parts || next.imbalance < best->imbalance - 0.01 ||
                        (next.imbalance <= best->imbalance + 0.01 && next.moved < best->moved);
    mtn_free(ctx, better ? best->parts : parts);
    *best = better ? next : *best;
}

static int *cut_one_level(mtn_context *ctx, const mtn_whole_graph *graph, mtn_cut_goal goal,
                          bool stay_close) {
    if (!stay_close || !graph->present)
        return cut_afresh(ctx, graph, goal);
    attempt best = {NULL, INFINITY, 1};
    for (size_t k = 0; k < sizeof MIGRATION_COSTS / sizeof *MIGRATION_COSTS; k++) {
        const mtn_cut_goal close = {goal.parts, goal.shares, MIGRATION_COSTS[k]};
        keep_better(ctx, graph, goal, mtn_scotch_cut(ctx, graph, close), &best);
        if (best.imbalance <= CLOSE_ENOUGH && best.moved <= LITTLE)
            break;
    }
    if (best.imbalance > CLOSE_ENOUGH)
        keep_better(ctx, graph, goal, cut_afresh(ctx, graph, goal), &best);
    return best.parts;
}

static int *cut_among_nodes(mtn_context *ctx, const mtn_whole_graph *graph, const mtn_network *all,
                            bool stay_close) {
    mtn_whole_graph by_node = *graph;
    by_node.present = graph->present ? mtn_alloc(ctx, graph->vertex_count, sizeof(int)) : NULL;
    for (int64_t v = 0; by_node.present && v < graph->vertex_count; v++)
        by_node.present[v] = all->node_of[graph->present[v]];
    int *homes =
        cut_one_level(ctx, &by_node, (mtn_cut_goal){all->nodes, all->sizes, 0}, stay_close);
    mtn_free(ctx, by_node.present);
    return homes;
}

/* Returns each node's part of the graph, and sets each vertex's position in its node's. */
static mtn_whole_graph *split_graph(mtn_context *ctx, const mtn_whole_graph *graph,
                                    const mtn_network *all, const int *homes, int *positions) {
    mtn_whole_graph *parts = mtn_alloc(ctx, all->nodes, sizeof *parts);
    if (!parts)
        return NULL;
    for (int64_t v = 0; v < graph->vertex_count; v++)
        positions[v] = (int)parts[homes[v]].vertex_count++;
    for (int64_t e = 0; e < graph->edge_count; e++)
        parts[homes[graph->edges[e].ends[0]]].edge_count++;
    for (mtn_whole_graph *part = parts; part < parts + all->nodes; part++)
        *part = mtn_whole_graph_create(ctx, part->vertex_count, part->edge_count, graph->present);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t v = 0; v < graph->vertex_count; v++) {
        mtn_whole_graph *part = &parts[homes[v]];
        part->weights[positions[v]] = graph->weights[v];
        /* A newcomer has moved already, so any place is free for it. SCOTCH 7.0 crashes on the
         * part -1, which its manual offers for that. */
        if (!graph->present || all->node_of[graph->present[v]] != homes[v])
            continue;
        part->present[positions[v]] = all->place_of[graph->present[v]] - all->first[homes[v]];
        part->sizes[positions[v]] = graph->sizes[v];
    }
    for (int64_t e = 0; e < graph->edge_count; e++) {
        const int32_t *ends = graph->edges[e].ends;
        mtn_whole_graph *part = &parts[homes[ends[0]]];
        if (homes[ends[0]] != homes[ends[1]])
            continue;
        part->edges[part->edge_count] = (mtn_edge){{positions[ends[0]], positions[ends[1]]}};
        part->edge_weights[part->edge_count++] = graph->edge_weights[e];
    }
    return parts;
}

int *mtn_cut_among_ranks(mtn_context *ctx, const mtn_whole_graph *graph, const mtn_network *all,
                         bool stay_close) {
    if (!mtn_ok(ctx))
        return NULL;
    MTN_SCRATCH int *homes = cut_among_nodes(ctx, graph, all, stay_close);
    int *owners = mtn_alloc(ctx, graph->vertex_count, sizeof *owners); /* at first, positions */
    MTN_SCRATCH int **places = mtn_alloc(ctx, all->nodes, sizeof *places);
    MTN_SCRATCH mtn_whole_graph *parts = split_graph(ctx, graph, all, homes, owners);
    for (int node = 0; parts && node < all->nodes; node++)
        places[node] =
            cut_one_level(ctx, &parts[node], (mtn_cut_goal){all->sizes[node], NULL, 0}, stay_close);
    if (!parts || !mtn_ok(ctx))
        return NULL;
    for (int64_t v = 0; v < graph->vertex_count; v++)
        owners[v] = all->order[all->first[homes[v]] + places[homes[v]][owners[v]]];
    for (int node = 0; node < all->nodes; node++) {
        mtn_whole_graph_free(ctx, &parts[node]);
        mtn_free(ctx, places[node]);
    }
    return owners;
}
