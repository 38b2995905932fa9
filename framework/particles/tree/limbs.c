/* Passes the top cells under the trunk between the few ranks that need each. */
#include "router.h"
#include "tree.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    mtn_context *ctx;
    size_t size;
    mtn_record_merger *merge;
} pool;

static void answer_with_mergers(int64_t count, const void *questions, void *answers, void *user) {
    const pool *job = user;
    const char *records = questions;
    MTN_SCRATCH mtn_keyed *order =
        mtn_order_by_two(job->ctx, count, job->size, records, offsetof(mtn_cell_name, before),
                         offsetof(mtn_cell_name, count));
    for (int64_t first = 0, end = 0; first < count && mtn_ok(job->ctx); first = end) {
        char *sum = (char *)answers + order[first].value * job->size;
        memcpy(sum, records + order[first].value * job->size, job->size);
        for (end = first + 1; end < count; end++) {
            const char *next = records + order[end].value * job->size;
            if (memcmp(next, sum, sizeof(mtn_cell_name)) != 0)
                break;
            job->merge(sum, next);
        }
        for (int64_t k = first + 1; k < end; k++)
            memcpy((char *)answers + order[k].value * job->size, sum, job->size);
    }
}

/* A cell's records meet on the rank that would hold its middle body if all had equal shares. */
void mtn_tree_pool(const mtn_tree *tree, int64_t count, size_t size, void *records,
                   mtn_record_merger *merge) {
    mtn_context *ctx = tree->ctx;
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    for (int64_t k = 0; k < count && mtn_ok(ctx); k++) {
        const mtn_cell_name *name = (const mtn_cell_name *)((char *)records + k * size);
        homes[k] = mtn_block_of(tree->layout->total, ctx->ranks, name->before + name->count / 2);
    }
    MTN_SCRATCH char *merged = mtn_ask(ctx, count, homes, size, records, size, answer_with_mergers,
                                       &(pool){ctx, size, merge});
    if (mtn_ok(ctx) && count > 0)
        memcpy(records, merged, count * size);
}

/* Asks the owner of each wanted cell, and returns the answers in the order of the top. */
static char *ask_owners(mtn_tree *tree, const bool *wanted, size_t size, mtn_answerer *answerer) {
    mtn_context *ctx = tree->ctx;
    MTN_SCRATCH mtn_cell_name *names = mtn_alloc(ctx, tree->top_count, sizeof *names);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, tree->top_count, sizeof *owners);
    int64_t count = 0;
    for (int k = 0; k < tree->top_count && mtn_ok(ctx); k++)
        if (wanted[k]) {
            names[count] = mtn_name_of_cell(&tree->top[k]);
            owners[count++] = tree->top[k].owner;
        }
    return mtn_ask(ctx, count, owners, sizeof *names, names, size, answerer, tree);
}

static void adopt_node(const mtn_tree *tree, int k, const char *theirs) {
    mtn_tree_node *node = mtn_tree_node_at(tree, tree->top_nodes, k);
    memcpy(node, theirs, (size_t)tree->node_size);
    node->away = true;
}

static void answer_with_nodes(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_tree *tree = user;
    for (int64_t k = 0; k < count && mtn_ok(tree->ctx); k++) {
        const int cell = mtn_tree_find(tree, ((const mtn_cell_name *)questions)[k]);
        memcpy(mtn_tree_node_at(tree, answers, k), mtn_tree_node_at(tree, tree->top_nodes, cell),
               (size_t)tree->node_size);
    }
}

void mtn_tree_fetch_nodes(mtn_tree *tree, int depth) {
    mtn_context *ctx = tree->ctx;
    MTN_SCRATCH bool *wanted = mtn_alloc(ctx, tree->top_count, sizeof *wanted);
    for (int k = 0; k < tree->top_count && mtn_ok(ctx); k++) {
        const mtn_top_cell *cell = &tree->top[k];
        wanted[k] = cell->depth == depth && !cell->children && cell->owner != ctx->rank;
    }
    MTN_SCRATCH char *nodes = ask_owners(tree, wanted, (size_t)tree->node_size, answer_with_nodes);
    for (int k = 0, next = 0; k < tree->top_count && mtn_ok(ctx); k++)
        if (wanted[k])
            adopt_node(tree, k, nodes + next++ * tree->node_size);
}

/* The children of a cell. Room for the nodes of eight follows it. */
typedef struct {
    int count;
    mtn_top_cell cells[MTN_OCTANTS];
} brood;

static size_t brood_size(const mtn_tree *tree) {
    return sizeof(brood) + MTN_OCTANTS * (size_t)tree->node_size;
}

static void answer_with_children(int64_t count, const void *questions, void *answers, void *user) {
    const mtn_tree *tree = user;
    for (int64_t k = 0; k < count && mtn_ok(tree->ctx); k++) {
        const mtn_top_cell *cell =
            &tree->top[mtn_tree_find(tree, ((const mtn_cell_name *)questions)[k])];
        brood *children = (brood *)((char *)answers + k * brood_size(tree));
        children->count = cell->children;
        memcpy(children->cells, &tree->top[cell->first_child], cell->children * sizeof *cell);
        memcpy(children + 1, mtn_tree_node_at(tree, tree->top_nodes, cell->first_child),
               (size_t)(cell->children * tree->node_size));
    }
}

static void adopt_children(mtn_tree *tree, int parent, const brood *children) {
    tree->top[parent].first_child = tree->top_count;
    tree->top[parent].children = children->count;
    for (int k = 0; k < children->count; k++) {
        const mtn_top_cell *theirs = &children->cells[k];
        adopt_node(tree, tree->top_count, (const char *)(children + 1) + k * tree->node_size);
        tree->top[tree->top_count++] =
            (mtn_top_cell){{theirs->subtree.box, .count = theirs->subtree.count},
                           theirs->before,
                           .owner = theirs->owner,
                           .depth = theirs->depth};
    }
}

/* Marks the cells under one whose children are lacking, and which open a branch or are opened by
 * it. */
static void want_round(const mtn_tree *tree, int branch, int under, bool *wanted) {
    const mtn_top_cell *cell = &tree->top[under];
    if (!mtn_box_opens(&cell->subtree.box, mtn_tree_node_at(tree, tree->top_nodes, branch)) &&
        !mtn_box_opens(&tree->top[branch].subtree.box,
                       mtn_tree_node_at(tree, tree->top_nodes, under)))
        return;
    for (int child = 0; child < cell->children; child++)
        want_round(tree, branch, cell->first_child + child, wanted);
    wanted[under] = !cell->children && !mtn_tree_is_branch(tree, cell);
}

static void fetch_one_level(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    const int known = tree->top_count;
    MTN_SCRATCH bool *wanted = mtn_alloc(ctx, known, sizeof *wanted);
    for (int k = 0; k < known && mtn_ok(ctx); k++)
        if (!tree->top[k].children && tree->top[k].owner == ctx->rank)
            want_round(tree, k, 0, wanted);
    MTN_SCRATCH char *broods = ask_owners(tree, wanted, brood_size(tree), answer_with_children);
    int64_t room = known;
    for (int k = 0; k < known && mtn_ok(ctx); k++)
        room += wanted[k] ? MTN_OCTANTS : 0;
    tree->top = mtn_resize(ctx, tree->top, room, sizeof *tree->top);
    tree->top_nodes = mtn_resize(ctx, tree->top_nodes, room, (size_t)tree->node_size);
    for (int k = 0, next = 0; k < known && mtn_ok(ctx); k++)
        if (wanted[k])
            adopt_children(tree, k, (const brood *)(broods + next++ * brood_size(tree)));
}

void mtn_tree_fetch_surroundings(mtn_tree *tree) {
    for (int depth = 0; depth < tree->depth; depth++)
        fetch_one_level(tree);
    for (int k = 0; k < tree->top_count && mtn_ok(tree->ctx); k++)
        if (tree->top[k].children) {
            mtn_tree_node *node = mtn_tree_node_at(tree, tree->top_nodes, k);
            node->first = (char *)mtn_tree_node_at(tree, tree->top_nodes, tree->top[k].first_child);
            node->away = false;
        }
}
