/* Makes a tree from its description, and takes it through one evaluation. */
#include "tree.h"
#include "particles.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS_IN_CACHE = 1 << 12 };

/* The components of a list of fields together. */
static int width_of(const mtn_particles *particles, const char *list, int count,
                    mtn_field *const *fields) {
    int width = 0;
    for (int k = 0; k < count; k++) {
        const mtn_field *field = fields ? fields[k] : NULL;
        if (field && field->layout == particles->layout && field->entry.type == MTN_DOUBLE)
            width += field->entry.components;
        else
            mtn_fail(particles->ctx, MTN_FAILED,
                     "a tree's %s[%d] must be a field of doubles on its particles", list, k);
    }
    return width;
}

static void check(const mtn_particles *particles, const mtn_tree_desc *desc) {
    mtn_context *ctx = particles->ctx;
    if (!desc->summarize || !desc->merge || !desc->near)
        mtn_fail(ctx, MTN_FAILED, "a tree needs the kernels summarize, merge and near");
    if (desc->result_count < 1)
        mtn_fail(ctx, MTN_FAILED, "a tree needs at least one result field");
    if (!(desc->theta >= 0))
        mtn_fail(ctx, MTN_BAD_INPUT, "a tree's theta must be positive, not %g", desc->theta);
    if (particles->period[0] + particles->period[1] + particles->period[2] > 0)
        mtn_fail(ctx, MTN_FAILED, "a tree works in open space, and these particles are periodic");
    if (particles->desc.decomposition != MTN_BY_PLACE || particles->desc.cutoff > 0)
        mtn_fail(ctx, MTN_FAILED, "a tree needs particles made with MTN_BY_PLACE and no cutoff");
}

mtn_tree *mtn_tree_create(mtn_particles *particles, const mtn_tree_desc *given) {
    if (!particles)
        return NULL;
    mtn_context *ctx = particles->ctx;
    mtn_tree tree = {.ctx = ctx, .particles = particles, .layout = particles->layout};
    mtn_tree_desc *desc = &tree.desc;
    if (!mtn_desc_copy(ctx, desc, sizeof *desc, given))
        return NULL;
    check(particles, desc);
    tree.trunk_parts = MTN_TRUNK_PARTS;
    tree.body_width = 3 + width_of(particles, "sources", desc->source_count, desc->sources);
    tree.result_width = width_of(particles, "results", desc->result_count, desc->results);
    tree.node_size = (int64_t)(sizeof(mtn_tree_node) + (desc->moments_size + 7) / 8 * 8);
    desc->theta = desc->theta > 0 ? desc->theta : 0.7;
    desc->sources = mtn_duplicate(ctx, desc->sources, desc->source_count, sizeof(mtn_field *));
    desc->results = mtn_duplicate(ctx, desc->results, desc->result_count, sizeof(mtn_field *));
    tree.workers = mtn_alloc(ctx, ctx->threads, sizeof *tree.workers);
    return mtn_duplicate(ctx, &tree, 1, sizeof tree);
}

void mtn_tree_destroy(mtn_tree *tree) {
    if (!tree)
        return;
    mtn_free(tree->ctx, (void *)tree->desc.sources);
    mtn_free(tree->ctx, (void *)tree->desc.results);
    mtn_free(tree->ctx, tree->workers);
    mtn_free(tree->ctx, tree);
}

void mtn_tree_only(mtn_tree *tree, mtn_field *mask) {
    if (!tree)
        return;
    if (mask && (mask->layout != tree->layout || mask->entry.type != MTN_BYTE ||
                 mask->entry.components != 1))
        mtn_fail(tree->ctx, MTN_FAILED,
                 "a tree's mask must be a field of one MTN_BYTE on its particles");
    else
        tree->mask = mask;
}

static void dismiss(mtn_context *ctx, mtn_tree_worker *worker) {
    for (int64_t at = 0; at < worker->blocks.size; at += sizeof(char *))
        mtn_free(ctx, *(char **)(worker->blocks.bytes + at));
    MTN_FREE_ALL(ctx, worker->blocks.bytes, worker->groups.bytes, worker->queue.bytes,
                 worker->far.bytes, worker->leaves.bytes, worker->near.bytes, worker->results.bytes,
                 worker->chosen.bytes);
    *worker = (mtn_tree_worker){0};
}

/* Puts the particles' slots in the tree's order once many lie far from their neighbours', since
 * each of those costs an evaluation several cache misses. */
static void tidy_slots(const mtn_tree *tree) {
    const int64_t owned = mtn_layout_owned(tree->layout);
    int64_t strays = 0;
#pragma omp parallel for num_threads(mtn_layout_threads(tree->layout)) reduction(+ : strays)
    for (int64_t k = 1; k < owned; k++)
        strays += llabs(tree->points[k].slot - tree->points[k - 1].slot) > SLOTS_IN_CACHE;
    if (strays <= owned / 4)
        return;
    MTN_SCRATCH mtn_keyed *order = mtn_alloc(tree->ctx, owned, sizeof *order);
    if (!order)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(tree->layout))
    for (int64_t k = 0; k < owned; k++)
        order[k].value = tree->points[k].slot;
    mtn_layout_reorder(tree->particles->layout, order);
}

static void clear(mtn_tree *tree) {
    mtn_context *ctx = tree->ctx;
    for (int thread = 0; thread < ctx->threads; thread++) {
        tree->interactions += tree->workers[thread].interactions;
        dismiss(ctx, &tree->workers[thread]);
    }
    mtn_free(ctx, tree->bodies);
    mtn_free(ctx, tree->top);
    mtn_free(ctx, tree->top_nodes);
    mtn_delivery_free(ctx, &tree->incoming.in);
    tidy_slots(tree);
    mtn_free(ctx, tree->points);
    tree->points = NULL;
}

static void share_out(mtn_tree *tree) {
    MTN_PHASE(tree->ctx, "tree top");
    mtn_tree_make_top(tree);
    if (tree->ctx->ranks > 1 && mtn_ok(tree->ctx))
        mtn_tree_distribute(tree);
}

void mtn_tree_evaluate(mtn_tree *tree) {
    if (!tree)
        return;
    MTN_COLLECTIVE(tree->ctx);
    tree->interactions = 0;
    if (!mtn_particles_check_positions(tree->particles) || tree->layout->total == 0)
        return;
    for (int k = 0; k < tree->desc.source_count; k++)
        mtn_field_note(tree->desc.sources[k], MTN_READ);
    if (tree->mask)
        mtn_field_note(tree->mask, MTN_READ);
    share_out(tree);
    mtn_tree_build(tree);
    mtn_tree_send_essential(tree);
    mtn_tree_walk(tree);
    for (int k = 0; k < tree->desc.result_count; k++)
        mtn_field_changed(tree->desc.results[k]);
    clear(tree);
}

int64_t mtn_tree_interactions(const mtn_tree *tree) {
    return tree && mtn_ok(tree->ctx) ? tree->interactions : 0;
}
