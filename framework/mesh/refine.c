/* Refines a mesh level by level, once it is sure that the result fits. */
#include "refine.h"

#include <math.h>

/* The most that creating a mesh holds at one time, as measured. */
enum { BYTES_PER_CELL = 50, BYTES_PER_NODE = 240, BYTES_PER_CELL_NODE = 10 };

static bool result_fits(const mtn_mesh *mesh, int64_t times) {
    /* The nodes for each linear cell of a large mesh, by dimension and number of corners. */
    static const double node_shares[4][MTN_MOST_CORNERS + 1] = {
        {0}, {[2] = 1}, {[3] = 1.0 / 2, 1}, {[4] = 1.0 / 6, 1.0 / 6, 1.0 / 2, [8] = 1}};
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    int64_t counts[MTN_SHAPE_COUNT] = {0};
    for (int64_t slot = 0; slot < cells->layout->owned; slot++)
        counts[cells->shapes[slot]]++;
    mtn_all_reduce(ctx, counts, MTN_SHAPE_COUNT, MPI_INT64_T, MPI_SUM);
    const double split = 1 << mesh->dimension, growth = pow(split, (double)times);
    double total = 0, nodes = 0, bytes = 0;
    for (int s = 0; s < MTN_SHAPE_COUNT; s++) {
        const mtn_shape_facts *shape = &mtn_shapes[s];
        if (!counts[s])
            continue;
        /* A pyramid becomes six pyramids and four tetrahedra. */
        const double count = (double)counts[s] * growth *
                             (shape->corners == 5 ? 2 - pow(6.0 / 8, (double)times) : 1);
        total += count;
        nodes += count * node_shares[shape->dimension][shape->corners] *
                 (shape->nodes > shape->corners ? split : 1);
        bytes += count * (BYTES_PER_CELL + BYTES_PER_CELL_NODE * shape->nodes);
    }
    char *what = mtn_format(ctx, "refining %lld cells %lld times", (long long)cells->layout->total,
                            (long long)times);
    if (what && fmax(total, nodes) / ctx->ranks > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED,
                 "%s would give one rank over 2^31 nodes or elements; use fewer refinements or "
                 "more ranks",
                 what);
    mtn_check_node_memory(ctx, (bytes + BYTES_PER_NODE * nodes) / ctx->ranks * ctx->node_ranks,
                          what, "fewer refinements");
    mtn_free(ctx, what);
    return mtn_agree(ctx);
}

mtn_mesh *mtn_mesh_refine(mtn_mesh *mesh, int64_t times) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    if (times < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "cannot refine %lld times; give 0 or more", (long long)times);
    if (times <= 0 || mesh->dimension == 0 || !result_fits(mesh, times))
        return mtn_ok(ctx) ? mesh : NULL;
    mtn_pattern *patterns = mtn_alloc(ctx, MTN_SHAPE_COUNT, sizeof *patterns);
    for (int shape = 0; patterns && shape < MTN_SHAPE_COUNT; shape++)
        mtn_pattern_derive((mtn_shape)shape, &patterns[shape]);
    for (int64_t level = 0; level < times && mtn_ok(ctx); level++)
        mesh = mtn_mesh_refine_once(mesh, patterns);
    mtn_free(ctx, patterns);
    return mtn_ok(ctx) ? mesh : NULL;
}
