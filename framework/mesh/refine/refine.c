/* Refines a mesh level by level, or raises its order, once it is sure that the result fits. */
#include "refine.h"

#include <math.h>
#include <string.h>

/* The most that creating a mesh holds at one time, as measured. */
enum { BYTES_PER_CELL = 50, BYTES_PER_NODE = 240, BYTES_PER_CELL_NODE = 10 };

/* Adds the elements of each shape from a dimension up. Collective. */
static void count_shapes(const mtn_mesh *mesh, int lowest, int64_t counts[MTN_SHAPE_COUNT]) {
    for (int d = lowest; d <= mesh->dimension; d++)
        for (int64_t slot = 0; slot < mesh->elements[d].layout->owned; slot++)
            counts[mesh->elements[d].shapes[slot]]++;
    mtn_all_reduce(mesh->ctx, counts, MTN_SHAPE_COUNT, MPI_INT64_T, MPI_SUM);
}

/* `counts` has the cells of each shape, which are to be halved `times` times: 0 to raise them. */
static bool result_fits(const mtn_mesh *mesh, const int64_t *counts, int64_t times) {
    /* The nodes for each linear cell of a large mesh, by dimension and number of corners. */
    static const double node_shares[4][MTN_MOST_CORNERS + 1] = {
        {0}, {[2] = 1}, {[3] = 1.0 / 2, 1}, {[4] = 1.0 / 6, 1.0 / 6, 1.0 / 2, [8] = 1}};
    mtn_context *ctx = mesh->ctx;
    const double split = 1 << mesh->dimension, growth = pow(split, (double)times);
    double total = 0, nodes = 0, bytes = 0;
    for (int s = 0; s < MTN_SHAPE_COUNT; s++) {
        const mtn_shape_facts *shape = &mtn_shapes[s];
        if (!counts[s] || shape->dimension < mesh->dimension)
            continue;
        /* A pyramid becomes six pyramids and four tetrahedra. */
        const double count = (double)counts[s] * growth *
                             (shape->corners == 5 ? 2 - pow(6.0 / 8, (double)times) : 1);
        total += count;
        nodes += count * node_shares[shape->dimension][shape->corners] *
                 (shape->nodes > shape->corners ? split : 1);
        bytes += count * (BYTES_PER_CELL + BYTES_PER_CELL_NODE * shape->nodes);
    }
    const long long cells = mesh->elements[mesh->dimension].layout->total;
    const char *cure = times ? "fewer refinements" : "fewer cells";
    MTN_SCRATCH char *what =
        times ? mtn_format(ctx, "refining %lld cells %lld times", cells, (long long)times)
              : mtn_format(ctx, "raising %lld cells to second order", cells);
    if (what && fmax(total, nodes) / ctx->ranks > INT32_MAX)
        mtn_fail(ctx, MTN_FAILED,
                 "%s would give one rank over 2^31 nodes or elements; use %s or more ranks", what,
                 cure);
    mtn_check_node_memory(ctx, (bytes + BYTES_PER_NODE * nodes) / ctx->ranks * ctx->node_ranks,
                          what, cure);
    return mtn_agree(ctx);
}

mtn_mesh *mtn_mesh_refine(mtn_mesh *mesh, int64_t times) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    if (times < 0)
        mtn_fail(ctx, MTN_BAD_INPUT, "cannot refine %lld times; give 0 or more", (long long)times);
    if (times <= 0 || mesh->dimension == 0)
        return mtn_ok(ctx) ? mesh : NULL;
    int64_t counts[MTN_SHAPE_COUNT] = {0};
    count_shapes(mesh, mesh->dimension, counts);
    if (!result_fits(mesh, counts, times))
        return NULL;
    MTN_SCRATCH mtn_refine_pattern *patterns = mtn_alloc(ctx, MTN_SHAPE_COUNT, sizeof *patterns);
    for (int shape = 0; patterns && shape < MTN_SHAPE_COUNT; shape++)
        mtn_pattern_derive((mtn_shape)shape, &patterns[shape]);
    for (int64_t level = 0; level < times && mtn_ok(ctx); level++)
        mtn_mesh_refine_once(mesh, patterns, "refine");
    return mtn_ok(ctx) ? mesh : NULL;
}

/* Faces match only if all have a node at their centre or none has. */
static mtn_shape raised_shape(mtn_shape shape, bool with_centres) {
    static const mtn_shape raised[MTN_SHAPE_COUNT][2] = {
        [MTN_LINE2] = {MTN_LINE3, MTN_LINE3},
        [MTN_TRI3] = {MTN_TRI6, MTN_TRI6},
        [MTN_QUAD4] = {MTN_QUAD8, MTN_QUAD9},
        [MTN_TET4] = {MTN_TET10, MTN_TET10},
        [MTN_HEX8] = {MTN_HEX20, MTN_HEX27},
        [MTN_PRISM6] = {MTN_PRISM15, MTN_PRISM18},
        [MTN_PYRAMID5] = {MTN_PYRAMID13, MTN_PYRAMID14}};
    return raised[shape][with_centres] ? raised[shape][with_centres] : shape;
}

mtn_mesh *mtn_mesh_raise_order(mtn_mesh *mesh) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    int64_t counts[MTN_SHAPE_COUNT] = {0}, raised[MTN_SHAPE_COUNT] = {0};
    count_shapes(mesh, 1, counts);
    const bool with_centres =
        !(counts[MTN_QUAD8] || counts[MTN_HEX20] || counts[MTN_PRISM15] || counts[MTN_PYRAMID13]);
    for (int shape = 0; shape < MTN_SHAPE_COUNT; shape++)
        raised[raised_shape((mtn_shape)shape, with_centres)] += counts[shape];
    if (memcmp(counts, raised, sizeof counts) == 0 || !result_fits(mesh, raised, 0))
        return mtn_ok(ctx) ? mesh : NULL;
    MTN_SCRATCH mtn_refine_pattern *patterns = mtn_alloc(ctx, MTN_SHAPE_COUNT, sizeof *patterns);
    if (!patterns)
        return NULL;
    for (int shape = 0; shape < MTN_SHAPE_COUNT; shape++)
        mtn_pattern_raise((mtn_shape)shape, raised_shape((mtn_shape)shape, with_centres),
                          &patterns[shape]);
    mtn_mesh_refine_once(mesh, patterns, "raise the mesh to second order");
    return mtn_ok(ctx) ? mesh : NULL;
}

int mtn_mesh_order(const mtn_mesh *mesh) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 1;
    MTN_COLLECTIVE(mesh->ctx);
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    bool raised = false;
    for (int64_t cell = 0; cell < cells->layout->owned; cell++)
        raised |= mtn_shapes[cells->shapes[cell]].nodes > mtn_shapes[cells->shapes[cell]].corners;
    return 1 + (mtn_all_max(mesh->ctx, raised) > 0);
}
