/* Walks the tree once for each group of targets, and hands the lists to the user's kernels. */
#include "particles.h"
#include "tree.h"

#include <math.h>
#include <string.h>

typedef struct {
    mtn_tree *tree;
    mtn_subtree *groups; /* one that is done holds no points */
    bool receiving;      /* whether nodes are still on their way */
} walk;

typedef struct {
    int64_t far, leaves;
} list_lengths;

/* Lists a group's far cells and near leaves, level by level and without branching on the opening
 * rule, which no CPU predicts. Fails at a node whose contents are away. */
MTN_KERNEL static bool list_nodes(const mtn_tree *tree, mtn_tree_worker *worker, mtn_bounds box,
                                  list_lengths *lengths) {
    const int64_t node_size = tree->node_size;
    int64_t head = 0, tail = 1, far_count = 0, leaf_count = 0;
    while (head < tail) {
        const int64_t level_end = tail, most = tail + (tail - head) * MTN_OCTANTS;
        if (!mtn_array_reserve(tree->ctx, &worker->queue, most * (int64_t)sizeof(char *)) ||
            !mtn_array_reserve(tree->ctx, &worker->far, tail * (int64_t)sizeof(void *)) ||
            !mtn_array_reserve(tree->ctx, &worker->leaves, tail * (int64_t)sizeof(void *)))
            return false;
        const char **queue = (const char **)worker->queue.bytes;
        const void **far = (const void **)worker->far.bytes;
        const void **leaves = (const void **)worker->leaves.bytes;
        queue[0] = tree->top_nodes;
        for (; head < level_end; head++) {
            const mtn_tree_node *node = (const mtn_tree_node *)queue[head];
            const bool open = mtn_box_opens(&box, node);
            const char *first = node->first;
            const int64_t children = node->children;
            if (node->away && open)
                return false;
            far[far_count] = node + 1;
            far_count += !open;
            leaves[leaf_count] = node;
            leaf_count += open & (children == 0);
            for (int child = 0; child < MTN_OCTANTS; child++)
                queue[tail + child] = first + child * node_size;
            tail += open * children;
        }
    }
    *lengths = (list_lengths){far_count, leaf_count};
    return true;
}

/* Whether a node of this rank has the body. */
static bool holds(const mtn_tree *tree, const mtn_tree_node *node, const char *body) {
    const mtn_tree_node *least = node, *last = node;
    while (least->children)
        least = mtn_tree_node_at(tree, least->first, 0);
    while (last->children)
        last = mtn_tree_node_at(tree, last->first, last->children - 1);
    return least->first <= body && body < last->first + mtn_bodies_size(tree, last->bodies);
}

static bool is_pile_at(const mtn_tree_node *node, const double x[3]) {
    return node->reach_squared < 0 && node->centre[0] == x[0] && node->centre[1] == x[1] &&
           node->centre[2] == x[2];
}

/* A group that is part of a pile of coincident bodies has a far cell that holds the group itself.
 * This replaces that cell with all the rest of it, and returns the new number of far cells. */
static int64_t leave_own_pile(const mtn_tree *tree, mtn_tree_worker *worker, int64_t far_count,
                              const mtn_tree_group *targets) {
    worker->far.size = far_count * (int64_t)sizeof(void *);
    for (int64_t k = 0; k < far_count && mtn_ok(tree->ctx);) {
        const void **far = (const void **)worker->far.bytes;
        const mtn_tree_node *node = (const mtn_tree_node *)far[k] - 1;
        if (!is_pile_at(node, targets->bodies) ||
            !holds(tree, node, (const char *)targets->bodies)) {
            k++;
            continue;
        }
        far[k] = far[far_count - 1];
        worker->far.size -= sizeof(void *);
        for (int child = 0; child < node->children; child++) {
            const void *moments = mtn_tree_node_at(tree, node->first, child) + 1;
            mtn_array_append(tree->ctx, &worker->far, (const void *)&moments, sizeof moments);
        }
        far_count += node->children - 1;
    }
    return far_count;
}

/* Copies together the bodies of the near leaves, but for the group's own. */
static void gather_near(const mtn_tree *tree, mtn_tree_worker *worker, int64_t leaf_count,
                        const mtn_tree_group *targets) {
    const void *const *leaves = (const void *const *)worker->leaves.bytes;
    const uintptr_t own_size = (uintptr_t)mtn_bodies_size(tree, targets->count);
    worker->near.size = 0;
    for (int64_t k = 0; k < leaf_count; k++) {
        const mtn_tree_node *leaf = leaves[k];
        if ((uintptr_t)leaf->first - (uintptr_t)targets->bodies >= own_size)
            mtn_array_append(tree->ctx, &worker->near, leaf->first,
                             mtn_bodies_size(tree, leaf->bodies));
    }
}

static int64_t count_targets(const mtn_tree *tree, const mtn_subtree *group) {
    int64_t count = 0;
    for (int64_t k = 0; k < group->count; k++)
        count += mtn_tree_is_target(tree, tree->points[group->start + k].slot);
    return count;
}

/* Packs a group's targets together, and makes near bodies of the rest. */
static void choose_targets(const mtn_tree *tree, mtn_tree_worker *worker, const mtn_subtree *group,
                           mtn_tree_group *targets) {
    worker->chosen.size = 0;
    for (int64_t k = 0; k < group->count; k++) {
        const bool chosen = mtn_tree_is_target(tree, tree->points[group->start + k].slot);
        mtn_array_append(tree->ctx, chosen ? &worker->chosen : &worker->near,
                         targets->bodies + k * tree->body_width, mtn_bodies_size(tree, 1));
    }
    targets->bodies = (const double *)worker->chosen.bytes;
    targets->count = worker->chosen.size / mtn_bodies_size(tree, 1);
}

static void store_results(const mtn_tree *tree, const mtn_subtree *group, const double *results,
                          int64_t interactions) {
    int64_t *work = tree->particles->work->data;
    for (int64_t k = 0; k < group->count; k++) {
        const int64_t slot = tree->points[group->start + k].slot;
        if (!mtn_tree_is_target(tree, slot))
            continue;
        work[slot] = interactions;
        for (int result = 0; result < tree->desc.result_count; result++) {
            const mtn_field *field = tree->desc.results[result];
            const int width = field->entry.components;
            for (int c = 0; c < width; c++)
                ((double *)field->data)[slot * width + c] = *results++;
        }
    }
}

static bool results_are_finite(const mtn_tree *tree, const mtn_tree_group *targets) {
    for (int64_t k = 0; k < targets->count * tree->result_width; k++)
        if (!isfinite(targets->results[k]))
            return false;
    return true;
}

/* Refuses a far kernel that fails on a cell at distance 0, where the near one copes. Where both
 * fail, the fault is in the bodies, and the program is left to say so. */
static void check_far_in_pile(const mtn_tree *tree, const mtn_tree_worker *worker, int64_t far,
                              const mtn_tree_group *targets) {
    const mtn_tree_node *const *moments = (const mtn_tree_node *const *)worker->far.bytes;
    bool in_pile = false;
    for (int64_t k = 0; k < far; k++)
        in_pile |= is_pile_at(moments[k] - 1, targets->bodies);
    if (!in_pile || targets->count < 2 || results_are_finite(tree, targets))
        return;
    memset(targets->results, 0, (size_t)(targets->count * tree->result_width) * sizeof(double));
    tree->desc.near(targets, targets->count, targets->bodies, tree->desc.user);
    if (results_are_finite(tree, targets))
        mtn_fail(tree->ctx, MTN_FAILED,
                 "many bodies coincide at (%g, %g, %g), so the tree's `far` kernel gets cells at "
                 "distance 0, and its result is not finite; have it treat them as `near` does",
                 targets->bodies[0], targets->bodies[1], targets->bodies[2]);
}

static void serve(const mtn_tree *tree, mtn_tree_worker *worker, const mtn_subtree *group,
                  list_lengths lengths) {
    const mtn_tree_desc *desc = &tree->desc;
    const int64_t size = group->count * tree->result_width * (int64_t)sizeof(double);
    mtn_array_reserve(tree->ctx, &worker->results, size);
    mtn_tree_group targets = {.count = group->count,
                              .bodies = tree->bodies + group->start * tree->body_width,
                              .results = (double *)worker->results.bytes};
    memcpy(targets.lower, group->box.lower, sizeof targets.lower);
    memcpy(targets.upper, group->box.upper, sizeof targets.upper);
    const double *lower = targets.lower, *upper = targets.upper;
    const bool one_point = lower[0] == upper[0] && lower[1] == upper[1] && lower[2] == upper[2];
    if (one_point)
        lengths.far = leave_own_pile(tree, worker, lengths.far, &targets);
    gather_near(tree, worker, lengths.leaves, &targets);
    if (tree->mask)
        choose_targets(tree, worker, group, &targets);
    const int64_t near = worker->near.size / mtn_bodies_size(tree, 1);
    const int64_t far = desc->far ? lengths.far : 0;
    if (!mtn_ok(tree->ctx))
        return;
    memset(targets.results, 0, (size_t)size);
    if (far)
        desc->far(&targets, far, (const void *const *)worker->far.bytes, desc->user);
    if (one_point)
        check_far_in_pile(tree, worker, far, &targets);
    if (near)
        desc->near(&targets, near, (const double *)worker->near.bytes, desc->user);
    desc->near(&targets, targets.count, targets.bodies, desc->user);
    store_results(tree, group, targets.results, far + near + targets.count);
    worker->interactions += targets.count * (far + near + targets.count);
}

static void serve_groups(int64_t first, int64_t end, int thread, void *subject) {
    const walk *state = subject;
    mtn_tree *tree = state->tree;
    mtn_tree_worker *worker = &tree->workers[thread];
    for (mtn_subtree *group = state->groups + first; group < state->groups + end; group++) {
        list_lengths lengths;
        if (tree->mask && group->held && !count_targets(tree, group))
            group->held = 0;
        if (group->held && list_nodes(tree, worker, group->box, &lengths)) {
            serve(tree, worker, group, lengths);
            group->held = 0;
        } else if (group->held && !state->receiving) {
            mtn_fail(tree->ctx, MTN_FAILED, "the tree lacks a cell that another rank should send");
        }
        if (state->receiving && thread == 0)
            mtn_deliver_test(&tree->incoming);
    }
}

void mtn_tree_walk(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    MTN_PHASE(ctx, "tree walk");
    MTN_SCRATCH mtn_array groups = {0};
    for (int thread = 0; thread < ctx->threads; thread++) {
        const mtn_array *own = &tree->workers[thread].groups;
        mtn_array_append(ctx, &groups, own->bytes, own->size);
    }
    const int64_t count = groups.size / (int64_t)sizeof(mtn_subtree);
    walk state = {tree, (mtn_subtree *)groups.bytes, .receiving = true};
    mtn_parallel_for(ctx, count, 2, serve_groups, &state);
    mtn_tree_receive_essential(tree);
    state.receiving = false;
    mtn_parallel_for(ctx, count, 2, serve_groups, &state);
}
