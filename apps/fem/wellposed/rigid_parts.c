/* Joins cells through their sides by union-find on each rank, and then passes labels on. */
#include "rigid_parts.h"

/* A side that has met one of its cells. Sides wait in a list at their corner of least valence. */
typedef struct {
    uint64_t key;
    int32_t cell, next; /* lists count from 1 */
} open_side;

typedef struct {
    int32_t *roots, *firsts, *valences;
    bool branches; /* lines and surfaces may have more than two cells on a side */
    open_side *sides;
    int32_t used, spare; /* the second heads the list of those that have closed */
} matching;

static int32_t root_of(int32_t *roots, int32_t cell) {
    while (roots[cell] != cell)
        cell = roots[cell] = roots[roots[cell]];
    return cell;
}

static void meet(matching *match, int64_t corner, uint64_t key, int32_t cell) {
    int32_t *link = &match->firsts[corner];
    while (*link && match->sides[*link].key != key)
        link = &match->sides[*link].next;
    const int32_t found = *link;
    if (!found) {
        *link = match->spare ? match->spare : ++match->used;
        match->spare = match->spare ? match->sides[match->spare].next : 0;
        match->sides[*link] = (open_side){key, cell, 0};
        return;
    }
    const int32_t a = root_of(match->roots, cell),
                  b = root_of(match->roots, match->sides[found].cell);
    match->roots[a > b ? a : b] = a > b ? b : a;
    if (match->branches)
        return;
    *link = match->sides[found].next;
    match->sides[found].next = match->spare;
    match->spare = found;
}

static void meet_sides(matching *match, const fem_reference *reference, const int64_t *nodes,
                       int32_t cell) {
    int64_t places[FEM_MOST_NODES]; /* in order of valence, and then slot */
    uint64_t keys[FEM_MOST_NODES];
    for (int c = 0; c < reference->outline->corner_count; c++) {
        places[c] = (int64_t)match->valences[nodes[c]] << 32 | nodes[c];
        keys[c] = fem_side_key(1U << c, nodes);
    }
    for (int s = 0; s < reference->side_count; s++) {
        int64_t least = INT64_MAX;
        uint64_t key = 0;
        for (unsigned left = reference->sides[s]; left; left &= left - 1) {
            const int c = __builtin_ctz(left);
            least = places[c] < least ? places[c] : least;
            key += keys[c];
        }
        meet(match, least & INT32_MAX, key, cell);
    }
}

static int32_t *join_cells(const fem_domain *domain) {
    mtn_context *ctx = domain->ctx;
    const int64_t cells = fem_slots(domain, domain->dimension);
    matching match = {
        .roots = mtn_alloc(ctx, cells, sizeof(int32_t)),
        .firsts = mtn_alloc(ctx, mtn_layout_slots(mtn_mesh_nodes(domain->mesh)), sizeof(int32_t)),
        .valences = fem_valences(domain),
        .branches = domain->dimension < 3,
        .sides = mtn_alloc(ctx, cells * FEM_MOST_SIDES + 1, sizeof(open_side))};
    for (int32_t cell = 0; cell < cells; cell++) {
        int64_t nodes[FEM_MOST_NODES] = {0};
        const mtn_shape shape = mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes);
        if (!mtn_ok(ctx))
            break;
        match.roots[cell] = cell;
        meet_sides(&match, &domain->references[shape], nodes, cell);
    }
    for (int32_t cell = 0; cell < cells && mtn_ok(ctx); cell++)
        match.roots[cell] = match.roots[match.roots[cell]];
    mtn_free(ctx, match.valences);
    mtn_free(ctx, match.firsts);
    mtn_free(ctx, match.sides);
    return match.roots;
}

/* Gives joined cells their least label, and says whether any changed. */
static bool spread_labels(int64_t cells, const int32_t *roots, int64_t *labels) {
    bool changed = false;
    for (int64_t cell = 0; cell < cells; cell++) {
        changed |= labels[cell] != labels[roots[cell]];
        if (labels[cell] < labels[roots[cell]])
            labels[roots[cell]] = labels[cell];
    }
    for (int64_t cell = 0; cell < cells; cell++)
        labels[cell] = labels[roots[cell]];
    return changed;
}

fem_parts fem_parts_find(const fem_domain *domain) {
    mtn_context *ctx = domain->ctx;
    mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    const int64_t slots = mtn_layout_slots(cells);
    const fem_parts parts = {join_cells(domain), mtn_field_create(cells, "part", MTN_INT64, 1)};
    /* A rank that holds both cells on a side may own neither, so labels go back to owners too. */
    const mtn_exchange_desc backward =
        MTN_EXCHANGE(.arrays = 1, .entries = &(mtn_entry){MTN_INT64, 1}, .reverse = true,
                     .op = MTN_MIN);
    mtn_exchange *to_owners = mtn_exchange_create(mtn_layout_plan(cells), &backward);
    int64_t *labels = mtn_field_data(parts.labels);
    for (int64_t cell = 0; labels && cell < slots; cell++)
        labels[cell] = mtn_layout_id(cells, cell);
    for (double settled = 0; labels && settled == 0 && mtn_ok(ctx);) {
        settled = !spread_labels(slots, parts.roots, labels);
        mtn_exchange_begin(to_owners, (void *[]){labels});
        mtn_exchange_end(to_owners);
        mtn_field_update_ghosts(parts.labels);
        fem_least(ctx, 1, &settled);
    }
    mtn_exchange_destroy(to_owners);
    return parts;
}

void fem_parts_destroy(const fem_domain *domain, const fem_parts *parts) {
    mtn_free(domain->ctx, parts->roots);
    mtn_field_destroy(parts->labels);
}
