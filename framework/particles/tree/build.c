/* Makes the nodes: each rank those of its own branches, and then every rank those of the top. */
#include "tree.h"

#include <math.h>
#include <muntin/collectives.h>
#include <string.h>

enum { NODES_IN_BLOCK = 512 };

static char *take_nodes(const mtn_tree *tree, mtn_tree_worker *worker, int count) {
    if (worker->nodes_left < count) {
        worker->free_nodes = mtn_alloc(tree->ctx, NODES_IN_BLOCK, (size_t)tree->node_size);
        if (!mtn_array_append(tree->ctx, &worker->blocks, &worker->free_nodes, sizeof(char *)))
            return NULL;
        worker->nodes_left = NODES_IN_BLOCK;
    }
    return worker->free_nodes + (worker->nodes_left -= count) * tree->node_size;
}

/* Has the user's kernels make the moments of a node whose children or bodies are ready. */
static void summarize(const mtn_tree *tree, const mtn_bounds *box, mtn_tree_node *node) {
    const mtn_tree_desc *desc = &tree->desc;
    mtn_tree_cell cell = {.moments = node + 1};
    double diagonal = 0, to_corner = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double lower = cell.lower[axis] = box->lower[axis];
        const double upper = cell.upper[axis] = box->upper[axis];
        cell.center[axis] = lower / 2 + upper / 2;
        diagonal += (upper - lower) * (upper - lower);
    }
    cell.reach = sqrt(diagonal) / desc->theta;
    const void *children[MTN_OCTANTS];
    for (int child = 0; child < node->children; child++)
        children[child] = mtn_tree_node_at(tree, node->first, child) + 1;
    if (node->children)
        desc->merge(&cell, node->children, children, desc->user);
    else
        desc->summarize(&cell, node->bodies, (const double *)node->first, desc->user);
    for (int axis = 0; axis < 3; axis++) {
        const double x = node->centre[axis] = cell.center[axis];
        const double below = x - box->lower[axis], above = box->upper[axis] - x;
        to_corner += below > above ? below * below : above * above;
    }
    if (isnan(to_corner + cell.reach) || isinf(cell.center[0] + cell.center[1] + cell.center[2]))
        mtn_fail(tree->ctx, MTN_FAILED,
                 "the tree's cell with a corner at (%g, %g, %g) has no finite centre or no reach; "
                 "check the source values of the particles there",
                 box->lower[0], box->lower[1], box->lower[2]);
    node->reach_squared = cell.reach * cell.reach > to_corner ? cell.reach * cell.reach : to_corner;
}

/* Shell's sort, since coincident bodies make cells of any size. */
static void sort_by_id(mtn_tree_point *points, int64_t count, const int64_t *ids) {
    int64_t gap = 1;
    while (gap < count / MTN_LEAF_BODIES)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (int64_t k = gap; k < count; k++) {
            const mtn_tree_point point = points[k];
            int64_t at = k;
            for (; at >= gap && ids[points[at - gap].slot] > ids[point.slot]; at -= gap)
                points[at] = points[at - gap];
            points[at] = point;
        }
}

static void fill_leaf(const mtn_tree *tree, const mtn_subtree *subtree, mtn_tree_node *leaf) {
    mtn_tree_point *points = tree->points + subtree->start;
    double *next = tree->bodies + subtree->start * tree->body_width;
    *leaf = (mtn_tree_node){.first = (char *)next, .bodies = (int32_t)subtree->count};
    sort_by_id(points, subtree->count, tree->layout->ids);
    for (int64_t k = 0; k < subtree->count; k++) {
        memcpy(next, points[k].x, sizeof points[k].x);
        next += 3;
        for (int source = 0; source < tree->desc.source_count; source++) {
            const mtn_field *field = tree->desc.sources[source];
            const int width = field->entry.components;
            for (int c = 0; c < width; c++)
                *next++ = ((const double *)field->data)[points[k].slot * width + c];
        }
    }
}

/* Coincident bodies that are too many for a group divide by id. A cell of them that has no reach is
 * far even from the targets on top of it, so no box opens it; the walk opens those that hold the
 * targets themselves. */
static void grow_pile(const mtn_tree *tree, mtn_tree_worker *worker, const mtn_subtree *pile,
                      mtn_tree_node *node) {
    const int64_t groups = (pile->count + MTN_GROUP_BODIES - 1) / MTN_GROUP_BODIES;
    if (groups == 1) {
        mtn_array_append(tree->ctx, &worker->groups, pile, sizeof *pile);
        fill_leaf(tree, pile, node);
    } else {
        const int16_t children = (int16_t)mtn_min(groups, MTN_OCTANTS);
        *node = (mtn_tree_node){.first = take_nodes(tree, worker, children), .children = children};
        if (!node->first)
            return;
        for (int child = 0; child < children; child++) {
            const int64_t count = mtn_block_size(pile->count, children, child);
            const int64_t start = pile->start + mtn_block_start(pile->count, children, child);
            grow_pile(tree, worker, &(mtn_subtree){pile->box, count, start, count},
                      mtn_tree_node_at(tree, node->first, child));
        }
    }
    summarize(tree, &pile->box, node);
    bool closed = node->reach_squared == 0 && tree->desc.far;
    for (int axis = 0; axis < 3; axis++)
        closed &= node->centre[axis] == pile->box.lower[axis];
    for (int child = 0; child < node->children; child++)
        closed &= mtn_tree_node_at(tree, node->first, child)->reach_squared < 0;
    if (closed)
        node->reach_squared = -1;
}

/* A group is the highest cell that has few enough bodies. */
static void grow(const mtn_tree *tree, mtn_tree_worker *worker, const mtn_subtree *subtree,
                 mtn_tree_node *node, bool in_group) {
    const bool divides = mtn_subtree_divides(subtree);
    const bool small = subtree->count <= MTN_GROUP_BODIES;
    if (!small && !divides) {
        sort_by_id(tree->points + subtree->start, subtree->count, tree->layout->ids);
        grow_pile(tree, worker, subtree, node);
        return;
    }
    if (small && !in_group)
        mtn_array_append(tree->ctx, &worker->groups, subtree, sizeof *subtree);
    if (divides) {
        mtn_subtree parts[MTN_OCTANTS];
        mtn_subtree_split(tree, subtree, parts);
        int16_t children = 0;
        for (int octant = 0; octant < MTN_OCTANTS; octant++)
            if (parts[octant].count)
                parts[children++] = parts[octant];
        *node = (mtn_tree_node){.first = take_nodes(tree, worker, children), .children = children};
        if (!node->first)
            return;
        for (int child = 0; child < children; child++)
            grow(tree, worker, &parts[child], mtn_tree_node_at(tree, node->first, child), small);
    } else {
        fill_leaf(tree, subtree, node);
    }
    summarize(tree, &subtree->box, node);
}

static void grow_branches(int64_t first, int64_t end, int thread, void *subject) {
    const mtn_tree *tree = subject;
    for (int64_t k = first; k < end; k++)
        if (!tree->top[k].children && tree->top[k].owner == tree->ctx->rank)
            grow(tree, &tree->workers[thread], &tree->top[k].subtree,
                 mtn_tree_node_at(tree, tree->top_nodes, k), false);
}

static bool ends_trunk(const mtn_tree *tree, int k) {
    return !tree->top[k].children || tree->top[k].first_child >= tree->trunk_count;
}

static void gather_trunk_ends(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    const size_t size = (size_t)tree->node_size;
    MTN_SCRATCH int64_t *sizes = mtn_alloc(ctx, ctx->ranks, sizeof *sizes);
    MTN_SCRATCH int64_t *places = mtn_alloc(ctx, tree->trunk_count, sizeof *places);
    MTN_SCRATCH int64_t *starts = mtn_alloc(ctx, ctx->ranks, sizeof *starts);
    MTN_SCRATCH char *roots = mtn_alloc(ctx, tree->trunk_count, size);
    if (!mtn_ok(ctx))
        return;
    for (int k = 0; k < tree->trunk_count; k++)
        if (ends_trunk(tree, k)) {
            places[k] = sizes[tree->top[k].owner];
            sizes[tree->top[k].owner] += tree->node_size;
        }
    for (int rank = 1; rank < ctx->ranks; rank++)
        starts[rank] = starts[rank - 1] + sizes[rank - 1];
    char *mine = roots + starts[ctx->rank];
    for (int k = 0; k < tree->trunk_count; k++)
        if (ends_trunk(tree, k) && tree->top[k].owner == ctx->rank)
            memcpy(mine + places[k], mtn_tree_node_at(tree, tree->top_nodes, k), size);
    mtn_team_allgather(ctx, mine, sizes[ctx->rank], roots, sizes, MTN_BYTE);
    for (int k = 0; k < tree->trunk_count; k++)
        if (!tree->top[k].children && tree->top[k].owner != ctx->rank) {
            mtn_tree_node *root = mtn_tree_node_at(tree, tree->top_nodes, k);
            memcpy(root, roots + starts[tree->top[k].owner] + places[k], size);
            root->away = true;
        }
}

/* Makes the nodes whose children are of one depth. */
static void summarize_parents(const mtn_tree *tree, int depth) {
    for (int k = tree->top_count - 1; k >= 0 && mtn_ok(tree->ctx); k--) {
        const mtn_top_cell *cell = &tree->top[k];
        if (!cell->children || tree->top[cell->first_child].depth != depth)
            continue;
        mtn_tree_node *node = mtn_tree_node_at(tree, tree->top_nodes, k);
        node->first = (char *)mtn_tree_node_at(tree, tree->top_nodes, cell->first_child);
        node->children = (int16_t)cell->children;
        summarize(tree, &cell->subtree.box, node);
    }
}

void mtn_tree_build(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    MTN_PHASE(ctx, "tree branches");
    tree->bodies = mtn_alloc(ctx, tree->layout->owned, (size_t)mtn_bodies_size(tree, 1));
    tree->top_nodes = mtn_alloc(ctx, tree->top_count, (size_t)tree->node_size);
    mtn_parallel_for(ctx, tree->top_count, 1, grow_branches, tree);
    mtn_free(ctx, tree->spare);
    for (int depth = tree->depth; depth > 0; depth--) {
        mtn_tree_fetch_nodes(tree, depth);
        summarize_parents(tree, depth);
    }
    gather_trunk_ends(tree);
    summarize_parents(tree, 0);
    if (tree->depth > 0)
        mtn_tree_fetch_surroundings(tree);
}
