/* Evaluates a tree over bodies that fill a box evenly, with kernels that only count. */
#include "experiment.h"

#include "tree/tree.h"

static void count_bodies(mtn_tree_cell *cell, int64_t count, const double *bodies, void *user) {
    (void)bodies, (void)user;
    *(double *)cell->moments = (double)count;
}

static void add_counts(mtn_tree_cell *cell, int64_t count, const void *const *parts, void *user) {
    (void)user;
    for (int64_t k = 0; k < count; k++)
        *(double *)cell->moments += *(const double *)parts[k];
}

static void meet_near(const mtn_tree_group *targets, int64_t count, const double *sources,
                      void *user) {
    (void)sources, (void)user;
    for (int64_t i = 0; i < targets->count; i++)
        targets->results[i] += (double)count;
}

/* The weights make the digest depend on which cells are far, and on their order. */
static void meet_far(const mtn_tree_group *targets, int64_t count, const void *const *moments,
                     void *user) {
    (void)user;
    for (int64_t k = 0; k < count; k++)
        targets->results[0] += *(const double *)moments[k] / (double)(k + 1);
}

void simulate_tree(mtn_context *ctx) {
    int64_t cubes[3] = {1, 1, 1};
    mtn_option_sizes(ctx, "size", 3, cubes, "unit cubes along each axis");
    const int64_t in_cube = mtn_option_int(ctx, "bodies", 4096, "in each cube");
    const bool whole = mtn_option_flag(ctx, "whole-top", "have every rank hold all of the top");
    const mtn_particles_desc all = MTN_PARTICLES(.count = in_cube * cubes[0] * cubes[1] * cubes[2]);
    mtn_particles *particles = mtn_particles_create(ctx, &all);
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *met = mtn_field_create(layout, "met", MTN_DOUBLE, 1);
    double(*x)[3] = mtn_field_edit(mtn_particles_positions(particles));
    MTN_FOR_OWNED(layout, slot) {
        const int64_t id = mtn_layout_id(layout, slot);
        mtn_random_uniform(1, id, 0, 3, x[slot]);
        for (int64_t axis = 0, cube = id / in_cube; axis < 3; cube /= cubes[axis++])
            x[slot][axis] += (double)(cube % cubes[axis]);
    }
    const mtn_tree_desc desc =
        MTN_TREE(.moments_size = sizeof(double), .summarize = count_bodies, .merge = add_counts,
                 .near = meet_near, .far = meet_far, .result_count = 1, .results = &met);
    mtn_tree *tree = mtn_tree_create(particles, &desc);
    if (!tree)
        return;
    tree->trunk_parts = whole ? INT64_MAX : tree->trunk_parts;
    stretch_begin(ctx);
    mtn_tree_evaluate(tree);
    stretch_end(ctx, "evaluation", 1);
    mtn_report(ctx, "trunk", tree->trunk_count);
    mtn_report(ctx, "top", (double)mtn_all_max(ctx, tree->top_count));
    report_digest(ctx, met);
}
