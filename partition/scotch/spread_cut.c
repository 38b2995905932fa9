/* Has PT-Scotch partition a spread graph among the ranks, the same way on every run. */
#include "spread_cut.h"

#ifdef MTN_PTSCOTCH

#include "floating_point.h"
#include "scotch_context.h"
#include "two_levels.h"

#include <math.h>
#include <ptscotch.h>

static const double IMBALANCE = 0.01;

/* Groups of ranks, each of which cuts a graph of its own. */
typedef struct {
    const int *groups;  /* of the ranks */
    const int *holders; /* for each vertex here, the rank that takes it to PT-Scotch */
    int parts;          /* for this rank's group */
    SCOTCH_Num *shares; /* of the parts; NULL for 1 each */
} stage;

/* This rank's rows of its group's graph, whose vertices are numbered in the order of the ranks. */
typedef struct {
    mtn_context *ctx;
    int64_t count;
    int64_t *weights;
    SCOTCH_Num *loads, *offsets, *neighbors, *edge_loads, *parts;
} rows;

typedef struct {
    SCOTCH_Num row, neighbor;
    int64_t weight;
} entry;

static void answer_with_rows(int64_t count, const void *questions, void *answers, void *user) {
    rows *mine = user;
    mine->weights = mtn_alloc(mine->ctx, count, sizeof *mine->weights);
    for (; mine->weights && mine->count < count; mine->count++) {
        mine->weights[mine->count] = ((const mtn_vertex *)questions)[mine->count].weight;
        ((int *)answers)[mine->count] = (int)mine->count;
    }
}

static void answer_with_parts(int64_t count, const void *questions, void *answers, void *user) {
    const rows *mine = user;
    for (int64_t i = 0; mine->parts && i < count; i++)
        ((int *)answers)[i] = (int)mine->parts[((const int *)questions)[i]];
}

/* Returns the number of each rank's first row. */
static int64_t *number_rows(mtn_context *ctx, const int *groups, int64_t count) {
    int64_t *firsts = mtn_alloc(ctx, ctx->ranks, sizeof *firsts);
    MTN_SCRATCH int64_t *totals = mtn_alloc(ctx, ctx->ranks, sizeof *totals);
    if (!mtn_all_gather(ctx, &count, sizeof count, firsts))
        return NULL;
    for (int rank = 0; rank < ctx->ranks; rank++) {
        totals[groups[rank]] += firsts[rank];
        firsts[rank] = totals[groups[rank]] - firsts[rank];
    }
    return firsts;
}

/* Returns the arcs of this rank's rows, without those that lead to another group. Each arc first
 * tells its far end where its near end is held. */
static entry *collect_entries(mtn_context *ctx, const mtn_spread_graph *graph, const stage *plan,
                              const int *places, int64_t row_count, int64_t *count) {
    MTN_SCRATCH int64_t *firsts = number_rows(ctx, plan->groups, row_count);
    int64_t told = graph->arc_count, kept = 0;
    mtn_graph_arc *arcs = mtn_alloc(ctx, told, sizeof *arcs);
    for (int64_t i = 0, v = 0; arcs && i < told; i++) {
        const mtn_graph_arc arc = graph->arcs[i];
        while (graph->vertices[v].id != arc.from)
            v++;
        arcs[i] = (mtn_graph_arc){arc.to, (int64_t)plan->holders[v] << 32 | places[v], arc.weight};
    }
    arcs = mtn_send_home(ctx, &told, sizeof *arcs, arcs);
    MTN_SCRATCH entry *entries = mtn_alloc(ctx, told, sizeof *entries);
    MTN_SCRATCH int *holders = mtn_alloc(ctx, told, sizeof *holders);
    for (int64_t i = 0; holders && i < told; i++) {
        const int64_t v = mtn_id_map_find(&graph->positions, arcs[i].from), far = arcs[i].to >> 32;
        if (plan->groups[far] != plan->groups[plan->holders[v]])
            continue;
        holders[kept] = plan->holders[v];
        entries[kept++] =
            (entry){places[v], (SCOTCH_Num)(firsts[far] + (int32_t)arcs[i].to), arcs[i].weight};
    }
    mtn_free(ctx, arcs);
    entry *arrived = mtn_route(ctx, kept, sizeof *entries, entries, holders, count);
    *count = arrived ? *count : 0;
    return arrived;
}

/* The factor that makes all ranks' weights add up to 2^28, or leaves lighter ones as they are. */
static double scale_of(mtn_context *ctx, int64_t sum) {
    return fmin(1, 0x1p28 / (double)mtn_max(mtn_all_sum(ctx, sum), 1));
}

static SCOTCH_Num to_load(int64_t weight, double scale) {
    return (SCOTCH_Num)mtn_max(1, llround((double)weight * scale));
}

static void fill_rows(rows *mine, int64_t count, const entry *entries) {
    mtn_context *ctx = mine->ctx;
    int64_t weight = 0, edge_weight = 0;
    for (int64_t v = 0; v < mine->count; v++)
        weight += mine->weights[v];
    for (int64_t i = 0; i < count; i++)
        edge_weight += entries[i].weight;
    const double scale = scale_of(ctx, weight), edge_scale = scale_of(ctx, edge_weight);
    mine->loads = mtn_alloc(ctx, mine->count, sizeof(SCOTCH_Num));
    mine->offsets = mtn_alloc(ctx, mine->count + 2, sizeof(SCOTCH_Num));
    mine->neighbors = mtn_alloc(ctx, count, sizeof(SCOTCH_Num));
    mine->edge_loads = mtn_alloc(ctx, count, sizeof(SCOTCH_Num));
    mine->parts = mtn_alloc(ctx, mine->count, sizeof(SCOTCH_Num));
    if (!mtn_ok(ctx))
        return;
    /* Counted two places up, an offset is one place up while it is filled, and ends in place. */
    for (int64_t i = 0; i < count; i++)
        mine->offsets[entries[i].row + 2]++;
    for (int64_t v = 0; v < mine->count; v++) {
        mine->offsets[v + 2] += mine->offsets[v + 1];
        mine->loads[v] = to_load(mine->weights[v], scale);
    }
    for (int64_t i = 0; i < count; i++) {
        const SCOTCH_Num at = mine->offsets[entries[i].row + 1]++;
        mine->neighbors[at] = entries[i].neighbor;
        mine->edge_loads[at] = to_load(entries[i].weight, edge_scale);
    }
}

static bool holds_everywhere(MPI_Comm comm, int fact) {
    MPI_Allreduce(MPI_IN_PLACE, &fact, 1, MPI_INT, MPI_LAND, comm);
    return fact;
}

/* Blocks. The local steps come first, so that the ranks give up together if one of them fails. */
static bool run_ptscotch(MPI_Comm comm, const stage *plan, rows *mine) {
    MTN_NO_EXCEPTIONS;
    const SCOTCH_Num count = (SCOTCH_Num)mine->count, arcs = mine->offsets[count];
    SCOTCH_Context context;
    SCOTCH_Dgraph graph, bound;
    SCOTCH_Strat strategy;
    SCOTCH_Arch machine;
    int ranks;
    MPI_Comm_size(comm, &ranks);
    SCOTCH_stratInit(&strategy);
    SCOTCH_archInit(&machine);
    const bool has_context = !SCOTCH_contextInit(&context);
    const bool has_graph = !SCOTCH_dgraphInit(&graph, comm);
    const bool has_bound = !SCOTCH_dgraphInit(&bound, comm);
    const bool ready = has_context && has_graph && has_bound && mtn_make_repeatable(&context) &&
                       !SCOTCH_stratDgraphMapBuild(&strategy, SCOTCH_STRATDEFAULT, ranks,
                                                   plan->parts, IMBALANCE) &&
                       !(plan->shares ? SCOTCH_archCmpltw(&machine, plan->parts, plan->shares)
                                      : SCOTCH_archCmplt(&machine, plan->parts));
    const bool done =
        holds_everywhere(comm, ready) &&
        holds_everywhere(comm, !SCOTCH_dgraphBuild(&graph, 0, count, count, mine->offsets, NULL,
                                                   mine->loads, NULL, arcs, arcs, mine->neighbors,
                                                   NULL, mine->edge_loads) &&
                                   !SCOTCH_contextBindDgraph(&context, &graph, &bound)) &&
        !SCOTCH_dgraphMap(&bound, &machine, &strategy, mine->parts);
    if (has_bound)
        SCOTCH_dgraphExit(&bound);
    if (has_graph)
        SCOTCH_dgraphExit(&graph);
    if (has_context)
        SCOTCH_contextExit(&context);
    SCOTCH_archExit(&machine);
    SCOTCH_stratExit(&strategy);
    return done;
}

/* Returns the part of each vertex here, in its holder's group. */
static int *cut_in_groups(mtn_context *ctx, const mtn_spread_graph *graph, const stage *plan) {
    rows mine = {.ctx = ctx};
    int *places = mtn_ask(ctx, graph->vertex_count, plan->holders, sizeof(mtn_vertex),
                          graph->vertices, sizeof *places, answer_with_rows, &mine);
    int64_t count = 0;
    entry *entries = collect_entries(ctx, graph, plan, places, mine.count, &count);
    fill_rows(&mine, count, entries);
    mtn_free(ctx, entries);
    if (mtn_agree(ctx)) {
        MPI_Comm group;
        MPI_Comm_split(ctx->comm, plan->groups[ctx->rank], ctx->rank, &group);
        const bool done = plan->parts == 1 || run_ptscotch(group, plan, &mine);
        MPI_Comm_free(&group);
        if (!done)
            mtn_fail(ctx, MTN_FAILED,
                     "PT-Scotch could not cut the graph into %d parts; to do without it, build "
                     "Muntin with -DMUNTIN_PTSCOTCH=OFF",
                     plan->parts);
    }
    int *parts = mtn_ask(ctx, graph->vertex_count, plan->holders, sizeof *places, places,
                         sizeof *parts, answer_with_parts, &mine);
    MTN_FREE_ALL(ctx, places, mine.weights, mine.loads, mine.offsets, mine.neighbors,
                 mine.edge_loads, mine.parts);
    return parts;
}

/* Whether each rank is named for some vertex. SCOTCH reports success with empty parts. */
static bool uses_all_ranks(mtn_context *ctx, int64_t count, const int *ranks) {
    MTN_SCRATCH unsigned char *used = mtn_alloc(ctx, ctx->ranks, sizeof *used);
    for (int64_t v = 0; used && v < count; v++)
        used[ranks[v]] = 1;
    bool all = used && mtn_all_reduce(ctx, used, ctx->ranks, MPI_UNSIGNED_CHAR, MPI_BOR);
    for (int rank = 0; all && rank < ctx->ranks; rank++)
        all = used[rank];
    return all;
}

/* Returns the node for each vertex here. */
static int *cut_among_nodes(mtn_context *ctx, const mtn_spread_graph *graph,
                            const mtn_network *all) {
    if (all->nodes == 1)
        return mtn_alloc(ctx, graph->vertex_count, sizeof(int));
    MTN_SCRATCH int *groups = mtn_alloc(ctx, ctx->ranks, sizeof *groups);
    MTN_SCRATCH int *holders =
        mtn_homes_of(ctx, graph->vertex_count, sizeof(mtn_vertex), graph->vertices);
    MTN_SCRATCH SCOTCH_Num *shares = mtn_alloc(ctx, all->nodes, sizeof *shares);
    for (int node = 0; shares && node < all->nodes; node++)
        shares[node] = all->sizes[node];
    const stage plan = {groups, holders, all->nodes, shares};
    return holders ? cut_in_groups(ctx, graph, &plan) : NULL;
}

int *mtn_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph, const mtn_network *all) {
    const int64_t count = graph->vertex_count;
    MTN_SCRATCH int *homes = cut_among_nodes(ctx, graph, all);
    int *owners = NULL;
    MTN_SCRATCH int *holders = mtn_alloc(ctx, count, sizeof *holders);
    for (int64_t v = 0; holders && v < count; v++) {
        const uint64_t lot = mtn_hash_word((uint64_t)graph->vertices[v].id);
        holders[v] = all->order[all->first[homes[v]] + lot % (uint64_t)all->sizes[homes[v]]];
    }
    if (holders && uses_all_ranks(ctx, count, holders))
        owners = cut_in_groups(
            ctx, graph, &(stage){all->node_of, holders, all->sizes[all->node_of[ctx->rank]], NULL});
    for (int64_t v = 0; owners && v < count; v++)
        owners[v] = all->order[all->first[homes[v]] + owners[v]];
    const bool filled = owners && uses_all_ranks(ctx, count, owners);
    mtn_free(ctx, filled ? NULL : owners);
    return filled ? owners : NULL;
}

bool mtn_can_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph) {
    const int64_t vertices = mtn_all_sum(ctx, graph->vertex_count);
    const int64_t arcs = mtn_all_sum(ctx, graph->arc_count);
    return mtn_check_scotch(ctx) && vertices <= MTN_MOST_VERTICES && arcs / 2 <= MTN_MOST_EDGES;
}

#else

bool mtn_can_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph) {
    (void)ctx, (void)graph;
    return false;
}

int *mtn_cut_spread(mtn_context *ctx, const mtn_spread_graph *graph, const mtn_network *all) {
    (void)ctx, (void)graph, (void)all;
    return NULL;
}

#endif
