/* Contracts a graph by stars. A coin makes each vertex a hub or a spoke, each spoke joins the club
 * of the hub that it is tied to best, and each club is packed into vertices of bounded weight.
 * Every choice follows from ids and weights, so the ranks leave no trace. */
#include "coarsen.h"

enum {
    HEAVIEST = 6, /* times the mean, for a vertex that is made of several */
    LONERS_IN_A_CLUB = 4
};

typedef struct {
    int64_t club;
    mtn_vertex vertex;
} member;

typedef struct {
    int64_t spoke, hub;
    double pull;
} offer;

int *mtn_homes_of(mtn_context *ctx, int64_t count, size_t size, const void *records) {
    int *homes = mtn_alloc(ctx, count, sizeof *homes);
    for (int64_t i = 0; homes && records && i < count; i++) {
        const uint64_t id = *(const uint64_t *)((const char *)records + (size_t)i * size);
        homes[i] = (int)(mtn_hash_word(id) % (uint64_t)ctx->ranks);
    }
    return homes;
}

void *mtn_send_home(mtn_context *ctx, int64_t *count, size_t size, void *records) {
    MTN_SCRATCH int *homes = mtn_homes_of(ctx, *count, size, records);
    void *arrived = mtn_route(ctx, *count, size, records, homes, count);
    *count = arrived ? *count : 0;
    mtn_free(ctx, records);
    return arrived;
}

void mtn_order_vertices(mtn_context *ctx, mtn_spread_graph *graph) {
    MTN_SCRATCH mtn_keyed *order = mtn_alloc(ctx, graph->vertex_count, sizeof *order);
    graph->positions = mtn_id_map_create(ctx, graph->vertex_count);
    if (!mtn_ok(ctx))
        return;
    for (int64_t v = 0; v < graph->vertex_count; v++)
        order[v] = (mtn_keyed){(uint64_t)graph->vertices[v].id, graph->vertices[v].weight};
    mtn_sort_keyed(ctx, graph->vertex_count, order);
    for (int64_t v = 0; v < graph->vertex_count; v++) {
        if (v + MTN_ID_MAP_LEAD < graph->vertex_count)
            MTN_ID_MAP_EXPECT(&graph->positions, (int64_t)order[v + MTN_ID_MAP_LEAD].key);
        graph->vertices[v] = (mtn_vertex){(int64_t)order[v].key, order[v].value};
        if (mtn_id_map_add(&graph->positions, graph->vertices[v].id, v) != v)
            mtn_fail(ctx, MTN_BAD_INPUT, "the graph lists vertex %lld twice",
                     (long long)graph->vertices[v].id);
    }
}

void mtn_order_arcs(mtn_context *ctx, mtn_spread_graph *graph, mtn_op op) {
    MTN_SCRATCH mtn_keyed *order = mtn_order_by_two(ctx, graph->arc_count, sizeof(mtn_graph_arc),
                                                    graph->arcs, 0, sizeof(int64_t));
    mtn_graph_arc *arcs = mtn_alloc(ctx, graph->arc_count, sizeof *arcs);
    int64_t count = 0;
    for (int64_t i = 0; arcs && i < graph->arc_count; i++) {
        const mtn_graph_arc arc = graph->arcs[order[i].value];
        mtn_graph_arc *last = &arcs[mtn_max(count - 1, 0)];
        if (count > 0 && last->from == arc.from && last->to == arc.to)
            last->weight =
                op == MTN_SUM ? last->weight + arc.weight : mtn_max(last->weight, arc.weight);
        else if (arc.from != arc.to)
            arcs[count++] = arc;
    }
    mtn_free(ctx, graph->arcs);
    graph->arcs = arcs;
    graph->arc_count = count;
}

static uint64_t draw(int64_t id, uint64_t salt) {
    return mtn_hash_word((uint64_t)id ^ mtn_hash_word(salt));
}

static bool is_hub(int64_t id, int round) {
    return draw(id, (uint64_t)round) % 5 < 2;
}

static bool beats(offer next, offer best) {
    if (next.pull != best.pull)
        return next.pull > best.pull;
    return draw(next.hub, (uint64_t)next.spoke) > draw(best.hub, (uint64_t)next.spoke);
}

/* Returns each vertex's best offer, which is its own club if it gets none, and has a pull of 0 if
 * it has no neighbour. Light hubs pull harder, which keeps the weights even. */
static offer *choose_hubs(mtn_context *ctx, const mtn_spread_graph *graph, int round) {
    MTN_SCRATCH offer *offers = mtn_alloc(ctx, graph->arc_count, sizeof *offers);
    offer *best = mtn_alloc(ctx, graph->vertex_count, sizeof *best);
    int64_t count = 0;
    for (int64_t i = 0, v = 0; best && i < graph->arc_count; i++) {
        const mtn_graph_arc arc = graph->arcs[i];
        while (graph->vertices[v].id != arc.from)
            v++;
        best[v] = (offer){arc.from, arc.from, -1};
        if (is_hub(arc.from, round) && !is_hub(arc.to, round))
            offers[count++] =
                (offer){arc.to, arc.from, (double)arc.weight / (double)graph->vertices[v].weight};
    }
    offers = mtn_send_home(ctx, &count, sizeof *offers, offers);
    for (int64_t i = 0; best && i < count; i++) {
        if (i + MTN_ID_MAP_LEAD < count)
            MTN_ID_MAP_EXPECT(&graph->positions, offers[i + MTN_ID_MAP_LEAD].spoke);
        offer *held = &best[mtn_id_map_find(&graph->positions, offers[i].spoke)];
        *held = beats(offers[i], *held) ? offers[i] : *held;
    }
    return best;
}

typedef struct {
    mtn_context *ctx;
    double most_weight;
    mtn_spread_graph coarse;
} packing;

static void put_hub_first(const member *members, int64_t left, mtn_keyed *club) {
    for (int64_t i = 1; i < left && club[i].key == club->key; i++)
        if ((uint64_t)members[club[i].value].vertex.id == club->key) {
            const mtn_keyed hub = club[i];
            club[i] = club[0];
            club[0] = hub;
        }
}

/* Packs each club, its hub first, and answers with the id of each member's pack. */
static void pack_clubs(int64_t count, const void *questions, void *answers, void *user) {
    packing *job = user;
    const member *members = questions;
    MTN_SCRATCH mtn_keyed *order =
        mtn_order_by_two(job->ctx, count, sizeof *members, members, 0, sizeof(int64_t));
    mtn_vertex *packs = job->coarse.vertices = mtn_alloc(job->ctx, count, sizeof *packs),
               *open = NULL;
    for (int64_t i = 0; packs && i < count; i++) {
        const bool new_club = i == 0 || order[i].key != order[i - 1].key;
        if (new_club)
            put_hub_first(members, count - i, order + i);
        const mtn_vertex next = members[order[i].value].vertex;
        if (new_club || (double)(open->weight + next.weight) > job->most_weight)
            *(open = &packs[job->coarse.vertex_count++]) = (mtn_vertex){next.id, 0};
        open->weight += next.weight;
        ((int64_t *)answers)[order[i].value] = open->id;
    }
}

/* Renames the arcs' starts, which are here, turns them round and sends them to their new starts. */
static void rename_and_turn(mtn_context *ctx, mtn_spread_graph *graph, const int64_t *parents) {
    for (int64_t i = 0; parents && i < graph->arc_count; i++) {
        const mtn_graph_arc arc = graph->arcs[i];
        if (i + MTN_ID_MAP_LEAD < graph->arc_count)
            MTN_ID_MAP_EXPECT(&graph->positions, graph->arcs[i + MTN_ID_MAP_LEAD].from);
        graph->arcs[i] = (mtn_graph_arc){
            arc.to, parents[mtn_id_map_find(&graph->positions, arc.from)], arc.weight};
    }
    graph->arcs = mtn_send_home(ctx, &graph->arc_count, sizeof(mtn_graph_arc), graph->arcs);
}

mtn_spread_graph mtn_coarsen(mtn_context *ctx, mtn_spread_graph *graph, int round,
                             int64_t **parents) {
    const int64_t count = graph->vertex_count, total = mtn_all_sum(ctx, count);
    offer *chosen = choose_hubs(ctx, graph, round);
    member *members = mtn_alloc(ctx, count, sizeof *members);
    int64_t weight = 0;
    for (int64_t v = 0; members && v < count; v++) {
        const mtn_vertex vertex = graph->vertices[v];
        /* Vertices without neighbours meet at random, in clubs below zero. */
        const uint64_t lot =
            draw(vertex.id, (uint64_t)round) % (uint64_t)(total / LONERS_IN_A_CLUB + 1);
        members[v] = (member){chosen[v].pull == 0 ? -1 - (int64_t)lot : chosen[v].hub, vertex};
        weight += vertex.weight;
    }
    packing job = {ctx, HEAVIEST * (double)mtn_all_sum(ctx, weight) / (double)total, {0}};
    int *homes = mtn_homes_of(ctx, count, sizeof *members, members);
    *parents =
        mtn_ask(ctx, count, homes, sizeof *members, members, sizeof **parents, pack_clubs, &job);
    mtn_free(ctx, homes);
    mtn_free(ctx, members);
    mtn_free(ctx, chosen);

    mtn_spread_graph coarse = job.coarse;
    coarse.vertices = mtn_send_home(ctx, &coarse.vertex_count, sizeof(mtn_vertex), coarse.vertices);
    mtn_order_vertices(ctx, &coarse);
    rename_and_turn(ctx, graph, *parents);
    rename_and_turn(ctx, graph, *parents);
    coarse.arcs = graph->arcs;
    coarse.arc_count = graph->arc_count;
    graph->arcs = NULL;
    graph->arc_count = 0;
    mtn_order_arcs(ctx, &coarse, MTN_SUM);
    return coarse;
}
