/* Finds the sides that belong to one cell only.
 *
 * A side is judged by the owner of its corner of least id. That rank holds every cell on the side,
 * and owns the side's element if there is one, so the search needs no messages. */
#include "store.h"

#include "sides.h"

static inline int32_t leading_corner(const int64_t *ids, const int32_t *nodes,
                                     const mtn_side *side) {
    int32_t leader = nodes[side->nodes[0]];
    for (int k = 1; k < side->corners; k++)
        leader = ids[nodes[side->nodes[k]]] < ids[leader] ? nodes[side->nodes[k]] : leader;
    return leader;
}

/* For the sides in the order of mtn_hash_sides. A simplex's least corner leads all but one. */
static inline void find_leaders(const int64_t *ids, const mtn_shape_facts *shape,
                                const int32_t *nodes, int32_t *leaders) {
    if (shape->corners != shape->dimension + 1) {
        for (int s = 0; s < shape->side_count; s++)
            leaders[s] = leading_corner(ids, nodes, &shape->sides[s]);
        return;
    }
    int64_t least = INT64_MAX, second = INT64_MAX; /* an id, and then its corner */
    for (int k = 0; k < shape->corners; k++) {
        const int64_t key = ids[nodes[k]] * 4 + k;
        second = mtn_min(second, mtn_max(least, key));
        least = mtn_min(least, key);
    }
    for (int s = 0; s < 4; s++)
        leaders[s] = nodes[least & 3];
    leaders[least & 3] = nodes[second & 3];
}

/* Atomic operations are slow, so a thread gathers what it has for the nodes that it met last. */
enum { RECENT_NODES = 2048 };

typedef struct {
    uint64_t hash;
    int32_t node;
} pending;

static inline void hand_in(pending gathered, uint64_t *unpaired) {
    uint64_t *total = &unpaired[gathered.node];
    if (gathered.hash)
        __atomic_fetch_xor(total, gathered.hash, __ATOMIC_RELAXED);
}

/* Returns, for each node, the exclusive or of the hashes of the sides that it leads. The two copies
 * of an inner side cancel, so only nodes on the boundary are left to look at closely. */
static uint64_t *unpaired_hashes(const mtn_mesh *mesh) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    uint64_t *unpaired = mtn_alloc(ctx, mesh->nodes->slots, sizeof *unpaired);
    if (!unpaired)
        return NULL;
#pragma omp parallel num_threads(ctx->threads) if (cells->layout->slots > MTN_THREADED_COUNT)
    {
        pending recent[RECENT_NODES] = {{0}};
#pragma omp for
        for (int64_t cell = 0; cell < cells->layout->slots; cell++) {
            uint64_t hashes[MTN_MOST_SIDES];
            int32_t leaders[MTN_MOST_SIDES];
            find_leaders(mesh->nodes->ids, &mtn_shapes[cells->shapes[cell]],
                         cells->nodes + cells->offsets[cell], leaders);
            for (int s = 0, count = mtn_hash_sides(cells, cell, hashes); s < count; s++) {
                pending *own = &recent[(uint32_t)leaders[s] % RECENT_NODES];
                if (own->node != leaders[s]) {
                    hand_in(*own, unpaired);
                    *own = (pending){.node = leaders[s]};
                }
                own->hash ^= mtn_hash_word(hashes[s]);
            }
        }
        for (int k = 0; k < RECENT_NODES; k++)
            hand_in(recent[k], unpaired);
    }
    for (int64_t ghost = mesh->nodes->owned; ghost < mesh->nodes->slots; ghost++)
        unpaired[ghost] = 0;
    return unpaired;
}

/* Lists the cells' sides that may be outer ones. */
static mtn_side_list list_candidates(const mtn_mesh *mesh) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    MTN_SCRATCH uint64_t *unpaired = unpaired_hashes(mesh);
    MTN_SCRATCH uint8_t *suspects =
        mtn_alloc(mesh->ctx, cells->layout->slots, 1); /* a bit for each side */
    if (!suspects)
        return (mtn_side_list){0};
#pragma omp parallel for num_threads(mtn_layout_threads(cells->layout))
    for (int64_t cell = 0; cell < cells->layout->slots; cell++) {
        const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
        const int32_t *nodes = cells->nodes + cells->offsets[cell];
        uint64_t any = 0;
        for (int k = 0; k < shape->corners; k++)
            any |= unpaired[nodes[k]];
        for (int s = 0; any && s < shape->side_count; s++)
            if (unpaired[leading_corner(mesh->nodes->ids, nodes, &shape->sides[s])])
                suspects[cell] |= 1 << s;
    }
    return mtn_list_marked_sides(mesh, suspects);
}

mtn_side_list mtn_outer_sides(const mtn_mesh *mesh, bool as_elements) {
    mtn_context *ctx = mesh->ctx;
    mtn_side_list list = list_candidates(mesh);
    if (as_elements)
        mtn_list_side_elements(mesh, &list, mesh->elements[mesh->dimension - 1].layout->owned);
    MTN_SCRATCH mtn_keyed *sorted = mtn_sort_sides(ctx, &list);
    mtn_side_list outer = {.sides = mtn_alloc(ctx, list.count, sizeof(mtn_listed_side))};
    for (int64_t first = 0, end = 0; outer.sides && first < list.count; first = end) {
        const mtn_listed_side *side = &list.sides[sorted[first].value], *chosen = side;
        int cells = 0;
        end = mtn_same_sides_end(&list, sorted, first);
        for (int64_t at = first; at < end; at++) {
            const mtn_listed_side *other = &list.sides[sorted[at].value];
            if (other->side != MTN_AN_ELEMENT)
                cells++;
            else if (other->shape == side->shape)
                chosen = other;
        }
        if (cells == 1)
            outer.sides[outer.count++] = *chosen;
    }
    mtn_free(ctx, list.sides);
    return outer;
}

/* Returns the ids that the added sides get after the input's, in order of cell id and side. */
static int64_t *number_added_sides(const mtn_mesh *mesh, const mtn_side_list *outer,
                                   int64_t *added) {
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    MTN_SCRATCH uint64_t *keys = mtn_alloc(mesh->ctx, outer->count, sizeof *keys);
    for (int64_t i = 0; keys && i < outer->count; i++)
        if (outer->sides[i].side != MTN_AN_ELEMENT)
            keys[(*added)++] = (uint64_t)(cells->ids[outer->sides[i].slot] * MTN_MOST_SIDES +
                                          outer->sides[i].side);
    return mtn_places_of_keys(mesh->ctx, *added, keys);
}

static void fill_side(const mtn_elements *cells, const mtn_listed_side *side, int64_t id,
                      mtn_record *record) {
    const uint8_t *positions = mtn_shapes[cells->shapes[side->slot]].sides[side->side].nodes;
    record->id = id;
    record->tag = -1;
    record->shape = (int32_t)side->shape;
    for (int k = 0; k < mtn_shapes[side->shape].nodes; k++)
        record->nodes[k] = cells->nodes[cells->offsets[side->slot] + positions[k]];
}

static void put_in_group(mtn_mesh *mesh, const mtn_side_list *outer, int group) {
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *elements = cells - 1;
    const mtn_layout *layout = elements->layout;
    int64_t added = 0, node_room = mtn_max(elements->node_room, 1);
    MTN_SCRATCH int64_t *places = number_added_sides(mesh, outer, &added);
    if (mtn_all_max(ctx, added) > 0 && layout->fields)
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_outer_boundary must add elements of dimension %d; call it before "
                 "creating the field \"%s\" on them",
                 mesh->dimension - 1, layout->fields->name);
    for (int64_t i = 0; i < outer->count; i++)
        node_room = mtn_max(node_room, mtn_shapes[outer->sides[i].shape].nodes);
    mtn_piece sides = mtn_piece_of_mesh(mesh, mesh->dimension - 1, added,
                                        (int)mtn_all_max(ctx, node_room), elements->group_room + 1);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0, next = 0; i < outer->count; i++) {
        const mtn_listed_side *side = &outer->sides[i];
        mtn_record *record =
            mtn_record_at(&sides, side->side == MTN_AN_ELEMENT ? side->slot : layout->owned + next);
        if (side->side != MTN_AN_ELEMENT)
            fill_side(cells, side, layout->total + places[next++], record);
        int32_t *groups = mtn_record_groups(&sides, record);
        while (*groups)
            groups++;
        *groups = group + 1;
    }
    mtn_mesh_settle_sides(mesh, &sides);
}

int mtn_mesh_outer_boundary(mtn_mesh *mesh) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    if (mesh->outer_boundary >= 0)
        return mesh->outer_boundary;
    MTN_COLLECTIVE(mesh->ctx);
    const mtn_group star = {
        .name = "*", .dimension = (int)mtn_max(mesh->dimension - 1, 0), .tag = -1};
    mesh->outer_boundary = mtn_mesh_add_group(mesh, star);
    if (mesh->dimension > 0) { /* points have no sides */
        const mtn_side_list outer = mtn_outer_sides(mesh, true);
        put_in_group(mesh, &outer, mesh->outer_boundary);
        mtn_free(mesh->ctx, outer.sides);
    }
    return mesh->outer_boundary;
}
