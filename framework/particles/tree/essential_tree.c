/* Sends each rank the nodes and bodies that its targets may open. The top tells where every rank's
 * targets lie, so nobody has to ask (Salmon's locally essential tree). */
#include "tree.h"

/* What comes before the contents of a branch, which have so many bytes. */
typedef struct {
    mtn_cell_name name;
    int64_t size;
} heading;

/* Lists the other ranks' branches under a top cell that open one of this rank's. An item's key is
 * that rank and then this rank's branch; its value is the other branch. */
static void find_openers(const mtn_tree *tree, int branch, int under, mtn_array *openers) {
    const mtn_top_cell *cell = &tree->top[under];
    if (!mtn_box_opens(&cell->subtree.box, mtn_tree_node_at(tree, tree->top_nodes, branch)))
        return;
    for (int child = 0; child < cell->children; child++)
        find_openers(tree, branch, cell->first_child + child, openers);
    if (!cell->children && cell->owner != tree->ctx->rank) {
        const mtn_keyed opener = {(uint64_t)cell->owner << 32 | (uint64_t)branch, under};
        mtn_array_append(tree->ctx, openers, &opener, sizeof opener);
    }
}

/* Brings to the front the branches that open a node, and counts them. */
static int64_t keep_openers(const mtn_tree *tree, const mtn_tree_node *node, int64_t count,
                            mtn_keyed *openers) {
    int64_t kept = 0;
    for (int64_t k = 0; k < count; k++)
        if (mtn_box_opens(&tree->top[openers[k].value].subtree.box, node)) {
            const mtn_keyed opener = openers[k];
            openers[k] = openers[kept];
            openers[kept++] = opener;
        }
    return kept;
}

static int64_t contents_size(const mtn_tree *tree, const mtn_tree_node *node) {
    return node->children * tree->node_size + mtn_bodies_size(tree, node->bodies);
}

/* Writes a node's bodies, or its children and then the contents of those that are not away. */
static void pack(const mtn_tree *tree, const mtn_tree_node *node, int64_t count, mtn_keyed *openers,
                 mtn_array *out) {
    const int64_t start = out->size;
    mtn_array_append(tree->ctx, out, node->first, contents_size(tree, node));
    for (int k = 0; k < node->children && mtn_ok(tree->ctx); k++) {
        const mtn_tree_node *child = mtn_tree_node_at(tree, node->first, k);
        const int64_t kept = keep_openers(tree, child, count, openers);
        mtn_tree_node_at(tree, out->bytes + start, k)->away = kept == 0;
        if (kept)
            pack(tree, child, kept, openers, out);
    }
}

/* Points a node at what `pack` wrote for it, and returns the end of that. */
static char *attach(const mtn_tree *tree, mtn_tree_node *node, char *next) {
    node->first = next;
    node->away = false;
    next += contents_size(tree, node);
    for (int k = 0; k < node->children; k++) {
        mtn_tree_node *child = mtn_tree_node_at(tree, node->first, k);
        if (!child->away)
            next = attach(tree, child, next);
    }
    return next;
}

void mtn_tree_send_essential(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    MTN_PHASE(ctx, "tree lending");
    mtn_array found = {0}, out = {0};
    MTN_SCRATCH mtn_parcel *parcels = mtn_alloc(ctx, ctx->ranks, sizeof *parcels);
    for (int k = 0; k < tree->top_count && mtn_ok(ctx); k++)
        if (!tree->top[k].children && tree->top[k].owner == ctx->rank)
            find_openers(tree, k, 0, &found);
    mtn_keyed *openers = (mtn_keyed *)found.bytes;
    const int64_t count = found.size / (int64_t)sizeof *openers;
    mtn_sort_keyed(ctx, count, openers);
    for (int64_t first = 0, end = 0; first < count && mtn_ok(ctx); first = end) {
        const uint64_t key = openers[first].key;
        while (end < count && openers[end].key == key)
            end++;
        const int64_t branch = (uint32_t)key, before = out.size;
        const int rank = (int)(key >> 32);
        const heading head = {mtn_name_of_cell(&tree->top[branch]), 0};
        mtn_array_append(ctx, &out, &head, sizeof head);
        pack(tree, mtn_tree_node_at(tree, tree->top_nodes, branch), end - first, openers + first,
             &out);
        if (mtn_ok(ctx))
            ((heading *)(out.bytes + before))->size = out.size - before - (int64_t)sizeof head;
        parcels[rank] = (mtn_parcel){rank, parcels[rank].count + out.size - before};
    }
    tree->outgoing = out.bytes;
    tree->incoming = mtn_deliver_begin(ctx, ctx->ranks, parcels, 1, tree->outgoing);
    mtn_free(ctx, found.bytes);
}

void mtn_tree_receive_essential(mtn_tree *tree) {
    const mtn_delivery in = mtn_deliver_end(tree->ctx, &tree->incoming);
    mtn_free(tree->ctx, tree->outgoing);
    for (char *start = in.records, *next = start; next - start < in.count;) {
        const heading head = *(const heading *)next;
        const int branch = mtn_tree_find(tree, head.name);
        if (branch >= 0) /* or else no target here opens some cell above it */
            attach(tree, mtn_tree_node_at(tree, tree->top_nodes, branch), next + sizeof head);
        next += (int64_t)sizeof head + head.size;
    }
}
