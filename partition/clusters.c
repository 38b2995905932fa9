/* Contracts a mesh's cells into clusters, which are tied by the nodes that they share. */
#include "clusters.h"

#include "scotch/scotch_cut.h"
#include "union_find.h"
#include <muntin/exchange.h>

enum {
    MOST_TIES = 32, /* from a cluster at a node, so that a fan costs linear time */
    NODE_STRENGTH = 1 << 16
};

typedef struct {
    const mtn_elements *cells;
    int32_t *users; /* for each node, the last cell on it plus one */
} node_users;

static void join_by_nodes(int32_t first, int32_t end, int32_t *parents, void *user) {
    const mtn_elements *cells = ((node_users *)user)->cells;
    int32_t *users = ((node_users *)user)->users;
    for (int32_t cell = first; cell < end; cell++) {
        int32_t root = parents[cell] = cell;
        for (int64_t at = cells->offsets[cell]; at < cells->offsets[cell + 1]; at++) {
            const int32_t other = users[cells->nodes[at]] - 1;
            users[cells->nodes[at]] = cell + 1;
            if (other >= first && parents[other] != root)
                root = mtn_join_sets(parents, root, other);
        }
    }
}

/* For each node, a linked list of the clusters that touch it. Link 0 ends a list. */
typedef struct {
    int32_t cluster, next;
} touch;

typedef struct {
    mtn_context *ctx;
    int32_t *first;
    touch *links;
    int64_t used, capacity;
} touch_lists;

static inline void add_touch(touch_lists *lists, int32_t node, int32_t cluster) {
    int32_t link = lists->first[node];
    for (int i = 0; link && i < MOST_TIES; i++, link = lists->links[link].next)
        if (lists->links[link].cluster == cluster)
            return;
    if (lists->used == lists->capacity) {
        /* Ties only steer the cut, so it is sound without those that do not fit. */
        touch *links = lists->used > INT32_MAX / 2
                           ? NULL
                           : mtn_resize(lists->ctx, lists->links, 2 * lists->used, sizeof *links);
        if (!links)
            return;
        lists->links = links;
        lists->capacity *= 2;
    }
    lists->links[lists->used] = (touch){cluster, lists->first[node]};
    lists->first[node] = (int32_t)lists->used++;
}

/* Sends the touches of ghost nodes to their owners, as a node's id with a cluster for its value. */
static mtn_keyed *send_ghost_touches(const mtn_mesh *mesh, const touch_lists *lists,
                                     int64_t *arrived_count) {
    mtn_context *ctx = mesh->ctx;
    MTN_SCRATCH mtn_keyed *touches = mtn_alloc(ctx, lists->used, sizeof *touches);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, lists->used, sizeof *owners);
    int64_t count = 0;
    for (int64_t node = mesh->nodes->owned; owners && node < mesh->nodes->slots; node++)
        for (int32_t link = lists->first[node]; link; link = lists->links[link].next) {
            owners[count] = mesh->node_facts[node].owner;
            touches[count++] =
                (mtn_keyed){(uint64_t)mesh->nodes->ids[node], lists->links[link].cluster};
        }
    return mtn_route(ctx, count, sizeof *touches, touches, owners, arrived_count);
}

static void complete_owned_nodes(const mtn_mesh *mesh, touch_lists *lists) {
    mtn_context *ctx = mesh->ctx;
    int64_t count = 0;
    MTN_SCRATCH mtn_keyed *arrived = send_ghost_touches(mesh, lists, &count);
    mtn_sort_keyed(ctx, count, arrived);
    MTN_SCRATCH mtn_id_map starts = mtn_id_map_create(ctx, count);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0; i < count; i++)
        mtn_id_map_add(&starts, (int64_t)arrived[i].key, i);
    for (int32_t node = 0; node < mesh->nodes->owned; node++) {
        const int64_t id = mesh->nodes->ids[node];
        for (int64_t i = mtn_id_map_find(&starts, id);
             i >= 0 && i < count && arrived[i].key == (uint64_t)id; i++)
            add_touch(lists, node, (int32_t)arrived[i].value);
    }
}

static touch_lists list_touches(const mtn_mesh *mesh, const mtn_contraction *graph) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int32_t first_cluster = (int32_t)mtn_sum_before(ctx, graph->count);
    touch_lists lists = {ctx, .used = 1,
                         .capacity = mtn_min(4 * mesh->nodes->slots + 1, INT32_MAX)};
    lists.first = mtn_alloc(ctx, mesh->nodes->slots, sizeof *lists.first);
    lists.links = mtn_alloc(ctx, lists.capacity, sizeof *lists.links);
    if (!lists.links)
        return lists;
    for (int64_t c = 0; c < cells->layout->owned; c++)
        for (int64_t k = cells->offsets[c]; k < cells->offsets[c + 1]; k++)
            add_touch(&lists, cells->nodes[k], first_cluster + graph->cell_clusters[c]);
    complete_owned_nodes(mesh, &lists);
    return lists;
}

typedef struct {
    mtn_id_map strengths;
    int64_t count, capacity;
} tie_table;

static int64_t places_of(const mtn_id_map *map) {
    return map->table ? (int64_t)(UINT64_MAX >> map->shift) + 1 : 0;
}

static bool grow(mtn_context *ctx, tie_table *ties) {
    MTN_SCRATCH const mtn_id_map old = ties->strengths;
    ties->capacity = mtn_max(4 * ties->capacity, 1024);
    ties->strengths = mtn_id_map_create(ctx, ties->capacity);
    if (!ties->strengths.table)
        return false;
    for (int64_t i = 0; i < places_of(&old); i++)
        if (old.table[i].key)
            mtn_id_map_add(&ties->strengths, (int64_t)old.table[i].key - 1, old.table[i].value);
    return true;
}

static bool strengthen(mtn_context *ctx, tie_table *ties, int32_t a, int32_t b, int64_t strength) {
    if (ties->count == ties->capacity && !grow(ctx, ties))
        return false;
    const int64_t pair = mtn_min(a, b) << 32 | mtn_max(a, b);
    mtn_keyed *place = mtn_id_map_place(&ties->strengths, pair);
    ties->count += !place->key;
    *place = (mtn_keyed){(uint64_t)pair + 1, place->value + strength};
    return true;
}

/* A node that k clusters touch ties each pair by 1 / (k - 1), so that parting one cluster from the
 * rest costs one node: the usual clique model of a hyperedge. */
static bool tie_at_node(mtn_context *ctx, tie_table *ties, const touch *links, int32_t first) {
    int64_t others = -1;
    for (int32_t a = first; a; a = links[a].next)
        others++;
    if (others < 1)
        return true;
    const int64_t strength = NODE_STRENGTH / mtn_min(others, MOST_TIES);
    for (int32_t a = first; a; a = links[a].next)
        for (int32_t b = links[a].next, i = 0; b && i < MOST_TIES; b = links[b].next, i++)
            if (!strengthen(ctx, ties, links[a].cluster, links[b].cluster, strength))
                return false;
    return true;
}

static void find_ties(const mtn_mesh *mesh, mtn_contraction *graph) {
    mtn_context *ctx = mesh->ctx;
    const touch_lists lists = list_touches(mesh, graph);
    tie_table ties = {0};
    for (int64_t node = 0; lists.links && node < mesh->nodes->owned; node++)
        if (!tie_at_node(ctx, &ties, lists.links, lists.first[node]))
            break;
    graph->ties = mtn_alloc(ctx, ties.count, sizeof(mtn_keyed));
    const mtn_keyed *table = ties.strengths.table;
    for (int64_t i = 0; graph->ties && i < places_of(&ties.strengths); i++)
        if (table[i].key)
            graph->ties[graph->tie_count++] = (mtn_keyed){table[i].key - 1, table[i].value};
    mtn_free(ctx, ties.strengths.table);
    mtn_free(ctx, lists.first);
    mtn_free(ctx, lists.links);
}

mtn_contraction mtn_contract_mesh(mtn_mesh *mesh, const double *weights) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    MTN_SCRATCH int32_t *users = mtn_alloc(mesh->ctx, mesh->nodes->slots, sizeof *users);
    mtn_contraction graph = mtn_form_clusters(mesh->ctx, cells->layout->owned, weights,
                                              mtn_coarse_size(mesh->ctx->ranks), join_by_nodes,
                                              &(node_users){cells, users});
    find_ties(mesh, &graph);
    return graph;
}
