/* Repartitions an adaptive grid by a graph of clusters of blocks, tied by the faces between them.
 */
#include "adaptive.h"
#include "cut_clusters.h"
#include "router.h"
#include "union_find.h"
#include <muntin/partition.h>

/* Enough to balance within a percent. A grid is cut after many of its regrids, so no more. */
enum { CLUSTERS_A_RANK = 256 };

/* The cells on the face between a leaf and a half, within a factor; 0 unless they share one. */
static int64_t face_cells(const mtn_adaptive *grid, int half) {
    int outside = 0;
    int64_t cells = 0;
    for (int axis = 0; axis < grid->dimension; axis++)
        if (mtn_half_along(half, axis) < 0 || mtn_half_along(half, axis) > 1) {
            outside++;
            cells = grid->block_cells / grid->desc.block[axis];
        }
    return outside == 1 ? cells : 0;
}

static void join_by_faces(int32_t first, int32_t end, int32_t *parents, void *user) {
    const mtn_adaptive *grid = user;
    for (int32_t leaf = first; leaf < end; leaf++) {
        parents[leaf] = leaf;
        for (int half = 0; half < mtn_half_count(grid); half++) {
            const int32_t other = mtn_leaf_around(grid, leaf, half);
            if (other >= first && other < leaf && face_cells(grid, half))
                mtn_join_sets(parents, leaf, other);
        }
    }
}

static void tell_clusters(int64_t count, const void *questions, void *answers, void *user) {
    for (int64_t k = 0; k < count; k++)
        ((int32_t *)answers)[k] = ((const int32_t *)user)[((const int32_t *)questions)[k]];
}

/* The number of each known leaf's cluster. */
static int32_t *number_clusters(const mtn_adaptive *grid, const mtn_contraction *graph) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    const mtn_forest *forest = &grid->forest;
    const int64_t shadows = forest->known - forest->owned;
    const int32_t first = (int32_t)mtn_sum_before(ctx, graph->count);
    int32_t *numbers = mtn_alloc(ctx, forest->known, sizeof *numbers);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, shadows, sizeof *owners);
    if (!owners)
        return NULL;
    for (int64_t leaf = 0; leaf < forest->owned; leaf++)
        numbers[leaf] = first + graph->cell_clusters[leaf];
    int32_t *theirs = numbers + forest->owned;
    for (int64_t k = 0; k < shadows; k++) {
        owners[k] = forest->leaves[forest->owned + k].owner;
        theirs[k] = forest->leaves[forest->owned + k].index;
    }
    MTN_SCRATCH int32_t *told =
        mtn_ask(ctx, shadows, owners, sizeof *theirs, theirs, sizeof *told, tell_clusters, numbers);
    if (mtn_ok(ctx))
        memcpy(theirs, told, (size_t)shadows * sizeof *told);
    return numbers;
}

/* The lower of two clusters lists their tie. */
static void tie_by_faces(const mtn_adaptive *grid, mtn_contraction *graph) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    MTN_SCRATCH int32_t *numbers = number_clusters(grid, graph);
    mtn_array faces = {0};
    for (int64_t leaf = 0; leaf < grid->forest.owned && mtn_ok(ctx); leaf++)
        for (int half = 0; half < mtn_half_count(grid); half++) {
            const int32_t other = mtn_leaf_around(grid, leaf, half);
            if (other < 0 || numbers[other] <= numbers[leaf] || !face_cells(grid, half))
                continue;
            const mtn_keyed face = {(uint64_t)numbers[leaf] << 32 | (uint64_t)numbers[other],
                                    face_cells(grid, half)};
            mtn_array_append(ctx, &faces, &face, sizeof face);
        }
    const int64_t count = faces.size / (int64_t)sizeof(mtn_keyed);
    mtn_keyed *ties = graph->ties = count ? (void *)faces.bytes : mtn_alloc(ctx, 0, sizeof *ties);
    mtn_sort_keyed(ctx, count, ties);
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++)
        if (graph->tie_count > 0 && ties[graph->tie_count - 1].key == ties[k].key)
            ties[graph->tie_count - 1].value += ties[k].value;
        else
            ties[graph->tie_count++] = ties[k];
}

void mtn_graph_balancer(mtn_adaptive *grid, const double *work, int *owners) {
    mtn_context *ctx = mtn_adaptive_context(grid);
    if (!mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    const int64_t owned = grid->forest.owned;
    if (owned > 0 && !owners)
        mtn_fail(ctx, MTN_FAILED, "%s needs room for an owner of each block", __func__);
    for (int64_t k = 0; work && k < owned && mtn_ok(ctx); k++)
        if (!(work[k] >= 0 && work[k] <= MTN_MOST_WEIGHT))
            mtn_fail(ctx, MTN_FAILED, "%s: block %lld has work %g, which must be from 0 to %g",
                     __func__, (long long)k, work[k], MTN_MOST_WEIGHT);
    MTN_PHASE(ctx, "partition");
    mtn_contraction graph = mtn_form_clusters(
        ctx, owned, work, (int64_t)CLUSTERS_A_RANK * ctx->ranks, join_by_faces, grid);
    tie_by_faces(grid, &graph);
    int64_t moved = 0;
    MTN_SCRATCH int *chosen = mtn_cut_contraction(ctx, graph, MTN_MOST_GATHERED, true, &moved);
    for (int64_t k = 0; owners && k < owned && mtn_ok(ctx); k++)
        owners[k] = chosen ? chosen[k] : ctx->rank;
}

void mtn_option_balancer(mtn_context *ctx, mtn_adaptive_desc *desc) {
    mtn_adaptive_desc whole;
    if (!mtn_desc_copy(ctx, &whole, sizeof whole, desc))
        return;
    const bool graph =
        mtn_option_choice(ctx, "balancer", "curve|graph", whole.balancer == mtn_graph_balancer,
                          "cuts Hilbert's curve, or the graph of the blocks");
    if (mtn_option_given(ctx, "balancer"))
        whole.balancer = graph ? mtn_graph_balancer : NULL;
    whole.timed = mtn_option_choice(ctx, "work", "counted|timed", whole.timed,
                                    "of a block: the cells that kernels ran on, or their time");
    mtn_option_mark_control(ctx, "balancer");
    mtn_option_mark_control(ctx, "work");
    desc->balancer = whole.balancer;
    desc->timed = whole.timed;
}
