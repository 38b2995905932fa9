/* Has SCOTCH order a matrix by nested dissection, and counts what its factors will hold. */
#include "direct/direct.h"
#include "floating_point.h"
#include "scotch_context.h"

/* Drops the repeats from each list. */
static void compact(mtn_context *ctx, const mtn_adjacency *links) {
    MTN_SCRATCH SCOTCH_Num *seen_by = mtn_alloc(ctx, links->count, sizeof *seen_by);
    for (SCOTCH_Num v = 0, from = 0, to = 0; seen_by && v < links->count; v++) {
        for (; from < links->offsets[v + 1]; from++) {
            const SCOTCH_Num other = links->neighbors[from];
            if (other != v && seen_by[other] != v + 1)
                links->neighbors[to++] = other;
            seen_by[other] = v + 1;
        }
        links->offsets[v + 1] = to;
    }
}

/* The graph of A + A^T. */
static mtn_adjacency link_rows(mtn_context *ctx, const mtn_rows *whole) {
    const mtn_adjacency links = {
        .count = (SCOTCH_Num)whole->count,
        .offsets = mtn_alloc(ctx, whole->count + 2, sizeof(SCOTCH_Num)),
        .neighbors = mtn_alloc(ctx, 2 * whole->offsets[whole->count], sizeof(SCOTCH_Num))};
    if (!mtn_ok(ctx))
        return links;
    for (int64_t entry = 0; entry < whole->offsets[whole->count]; entry++)
        links.offsets[whole->columns[entry] + 2]++;
    for (SCOTCH_Num v = 0; v < links.count; v++)
        links.offsets[v + 2] += links.offsets[v + 1] + (SCOTCH_Num)mtn_row_length(whole, v);
    for (SCOTCH_Num v = 0; v < links.count; v++)
        for (int64_t entry = whole->offsets[v]; entry < whole->offsets[v + 1]; entry++) {
            links.neighbors[links.offsets[v + 1]++] = whole->columns[entry];
            links.neighbors[links.offsets[whole->columns[entry] + 1]++] = v;
        }
    compact(ctx, &links);
    return links;
}

static bool run_scotch(const mtn_adjacency *links, SCOTCH_Num *places, SCOTCH_Num *order) {
    MTN_NO_EXCEPTIONS;
    mtn_scotch scotch;
    const bool done =
        mtn_scotch_open(&scotch, links) &&
        !SCOTCH_stratGraphOrderBuild(&scotch.strategy, SCOTCH_STRATSPEED, 0, 0.2) &&
        !SCOTCH_graphOrder(&scotch.graph, &scotch.strategy, places, order, NULL, NULL, NULL);
    mtn_scotch_close(&scotch);
    return done;
}

/* Row k of L has the columns on the paths from A's entries up the elimination tree to k (Liu,
 * 1990). Counting stops once the factors are too large for any use. */
static mtn_factor_size count_fill(mtn_context *ctx, const mtn_adjacency *links,
                                  const SCOTCH_Num *places, const SCOTCH_Num *order) {
    MTN_SCRATCH struct {
        SCOTCH_Num parent, visitor, length;
    } *columns = mtn_alloc(ctx, links->count, sizeof *columns);
    int64_t entries = links->count, operations = 0;
    for (SCOTCH_Num k = 0; columns && k < links->count && entries <= MTN_MOST_FACTOR_ENTRIES; k++)
        for (SCOTCH_Num at = links->offsets[order[k]]; at < links->offsets[order[k] + 1]; at++)
            for (SCOTCH_Num j = places[links->neighbors[at]]; j < k && columns[j].visitor != k;
                 j = columns[j].parent) {
                columns[j].visitor = k;
                columns[j].parent = columns[j].parent ? columns[j].parent : k;
                entries += 2;
                operations += 4 * (int64_t)++columns[j].length;
            }
    return (mtn_factor_size){(double)entries, (double)operations};
}

int32_t *mtn_dissect(mtn_context *ctx, const mtn_rows *whole, mtn_factor_size *size) {
    const mtn_adjacency links = link_rows(ctx, whole);
    MTN_SCRATCH SCOTCH_Num *places = mtn_alloc(ctx, whole->count, sizeof *places);
    MTN_SCRATCH SCOTCH_Num *order = mtn_alloc(ctx, whole->count, sizeof *order);
    int32_t *result = mtn_alloc(ctx, whole->count, sizeof *result);
    if (mtn_check_scotch(ctx) && !run_scotch(&links, places, order))
        mtn_fail(ctx, MTN_FAILED, "SCOTCH ran out of memory while ordering a matrix of %lld rows",
                 (long long)whole->count);
    if (mtn_ok(ctx))
        *size = count_fill(ctx, &links, places, order);
    for (int64_t row = 0; mtn_ok(ctx) && row < whole->count; row++)
        result[row] = (int32_t)places[row];
    mtn_free(ctx, links.offsets);
    mtn_free(ctx, links.neighbors);
    return result;
}
