/* Sends points to the ranks whose boxes hold them, and keeps a plan by which values come back. */
#include "locate.h"

#include "plan.h"
#include <string.h>

static const mtn_layout *cells_of(const mtn_mesh *mesh) {
    return mesh->elements[mesh->dimension].layout;
}

static void forget_places(mtn_probes *probes) {
    mtn_plan_destroy(probes->plan);
    mtn_free(probes->mesh->ctx, probes->found.slots);
    mtn_free(probes->mesh->ctx, probes->found.weights);
    probes->plan = NULL;
    probes->found = (mtn_cell_search){.mesh = probes->mesh};
}

/* The copies of a point are together, and the nearest finding among them wins. */
static void plan_returns(mtn_probes *probes, mtn_box_copies copies, const mtn_finding *findings) {
    mtn_context *ctx = probes->mesh->ctx;
    MTN_SCRATCH int64_t *slots = mtn_alloc(ctx, probes->count, sizeof *slots);
    MTN_SCRATCH int64_t *entries = mtn_alloc(ctx, probes->count, sizeof *entries);
    MTN_SCRATCH int *owners = mtn_alloc(ctx, probes->count, sizeof *owners);
    if (!mtn_fits_a_rank(ctx, probes->found.count + probes->count))
        return;
    int64_t inside = 0;
    for (int64_t point = 0, copy = 0; point < probes->count; point++) {
        mtn_finding best = mtn_no_finding(0);
        for (; copy < copies.count && copies.items[copy] == point; copy++)
            if (mtn_is_nearer(&findings[copy], &best)) {
                best = findings[copy];
                owners[inside] = copies.ranks[copy];
            }
        probes->cells[point] = best.cell;
        slots[inside] = probes->found.count + point;
        entries[inside] = best.entry;
        inside += best.cell >= 0;
    }
    probes->plan = mtn_plan_create(ctx, inside, slots, owners, entries);
}

static mtn_bounds box_of_point(int64_t item, const void *points) {
    const double *x = (const double *)points + 3 * item;
    return (mtn_bounds){{x[0], x[1], x[2]}, {x[0], x[1], x[2]}};
}

static mtn_query query_of(const mtn_probes *probes, int64_t point) {
    const double *x = &probes->points[3 * point];
    const mtn_leaning none = {{x[0], x[1], x[2]}, -1};
    return (mtn_query){{x[0], x[1], x[2]},
                       probes->aids.leanings ? probes->aids.leanings[point] : none};
}

static void locate(mtn_probes *probes) {
    mtn_context *ctx = probes->mesh->ctx;
    MTN_PHASE(ctx, "locate points");
    forget_places(probes);
    probes->generation = cells_of(probes->mesh)->generation;
    MTN_SCRATCH mtn_shape_patterns *patterns = mtn_shape_patterns_create(ctx);
    if (!mtn_ok(ctx))
        return;
    probes->found.patterns = patterns;
    probes->found.bends = probes->aids.bends;
    probes->found.parts = probes->aids.parts;
    const mtn_box_copies copies = mtn_ranks_meeting(ctx, mtn_search_bounds(&probes->found),
                                                    probes->count, box_of_point, probes->points);
    MTN_SCRATCH mtn_query *asked = mtn_alloc(ctx, copies.count, sizeof *asked);
    for (int64_t i = 0; asked && i < copies.count; i++)
        asked[i] = query_of(probes, copies.items[i]);
    MTN_SCRATCH mtn_finding *findings =
        mtn_ask(ctx, copies.count, copies.ranks, sizeof *asked, asked, sizeof *findings,
                mtn_search_cells, &probes->found);
    plan_returns(probes, copies, findings);
    mtn_free(ctx, copies.items);
    mtn_free(ctx, copies.ranks);
}

mtn_probes *mtn_locate_points(mtn_mesh *mesh, int64_t count, const double *points,
                              mtn_search_aids aids) {
    mtn_context *ctx = mesh->ctx;
    mtn_probes *probes = mtn_alloc(ctx, 1, sizeof *probes);
    if (!probes)
        return NULL;
    *probes = (mtn_probes){.mesh = mesh,
                           .aids = aids,
                           .count = count,
                           .points = mtn_duplicate(ctx, points, count, 3 * sizeof *points),
                           .cells = mtn_alloc(ctx, count, sizeof(int64_t))};
    locate(probes);
    return mtn_ok(ctx) ? probes : NULL;
}

mtn_probes *mtn_probes_create(mtn_mesh *mesh, int64_t count, const double *points) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    MTN_COLLECTIVE(mesh->ctx);
    if (count < 0 || (count > 0 && !points))
        mtn_fail(mesh->ctx, MTN_FAILED, "%s needs 0 or more points, and their coordinates",
                 __func__);
    return mtn_locate_points(mesh, count, points, (mtn_search_aids){0});
}

void mtn_probes_destroy(mtn_probes *probes) {
    if (!probes)
        return;
    mtn_context *ctx = probes->mesh->ctx;
    MTN_COLLECTIVE(ctx);
    forget_places(probes);
    mtn_free(ctx, probes->points);
    mtn_free(ctx, probes->cells);
    mtn_free(ctx, probes);
}

int64_t mtn_probes_cell(const mtn_probes *probes, int64_t point) {
    if (probes && (point < 0 || point >= probes->count))
        mtn_fail(probes->mesh->ctx, MTN_FAILED, "%s: there is no point %lld; this rank gave %lld",
                 __func__, (long long)point, (long long)probes->count);
    return probes && mtn_ok(probes->mesh->ctx) ? probes->cells[point] : -1;
}

void mtn_probes_read(mtn_probes *probes, int components, mtn_point_reader *read, const void *user,
                     double *values) {
    const mtn_mesh *mesh = probes->mesh;
    mtn_context *ctx = mesh->ctx;
    if (probes->generation != cells_of(mesh)->generation)
        locate(probes);
    const mtn_cell_search *found = &probes->found;
    MTN_SCRATCH double *all =
        mtn_alloc(ctx, found->count + probes->count, (size_t)components * sizeof *all);
    if (!mtn_ok(ctx))
        return;
    const int64_t room = mesh->elements[mesh->dimension].node_room;
#pragma omp parallel for num_threads(ctx->threads) if (found->count > MTN_THREADED_COUNT)
    for (int64_t entry = 0; entry < found->count; entry++)
        if (found->slots[entry] >= 0)
            read(found->slots[entry], &found->weights[entry * room], &all[entry * components],
                 user);
    mtn_exchange *back = mtn_plan_exchange(probes->plan, 1, &(mtn_entry){MTN_DOUBLE, components});
    mtn_exchange_array(back, all);
    for (int64_t at = 0; at < probes->count * components; at++)
        values[at] = probes->cells[at / components] < 0 ? NAN : all[found->count * components + at];
}

static void read_field(int64_t cell, const double *weights, double *values, const void *user) {
    const mtn_field *field = user;
    const mtn_mesh *mesh = field->layout->container;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int32_t *nodes = cells->nodes + cells->offsets[cell];
    const int64_t components = field->entry.components;
    double room;
    for (int64_t i = 0; i < components; i++) {
        if (field->layout == cells->layout) {
            values[i] = *mtn_field_as_doubles(field, cell * components + i, 1, &room);
            continue;
        }
        for (int k = 0; k < mtn_shapes[cells->shapes[cell]].nodes; k++)
            values[i] +=
                weights[k] * *mtn_field_as_doubles(field, nodes[k] * components + i, 1, &room);
    }
}

void mtn_probes_evaluate(mtn_probes *probes, mtn_field *field, double *values) {
    if (!probes || !mtn_ok(probes->mesh->ctx))
        return;
    const mtn_mesh *mesh = probes->mesh;
    MTN_COLLECTIVE(mesh->ctx);
    if (!field || (field->layout != mesh->nodes && field->layout != cells_of(mesh))) {
        mtn_fail(mesh->ctx, MTN_FAILED,
                 "cannot evaluate field \"%s\" at points: it is not on the mesh's nodes or cells",
                 mtn_field_name(field));
        return;
    }
    mtn_field_note(field, MTN_READ);
    if (field->layout == mesh->nodes)
        mtn_field_update_ghosts(field);
    mtn_probes_read(probes, field->entry.components, read_field, field, values);
}

static bool comes_first(const double a[4], const double b[4]) {
    int key = 0;
    while (key < 3 && a[key] == b[key])
        key++;
    return a[key] < b[key];
}

void mtn_mesh_nearest_node(const mtn_mesh *mesh, const double point[3], double nearest[3]) {
    nearest[0] = nearest[1] = nearest[2] = NAN;
    if (!mesh || !mtn_ok(mesh->ctx))
        return;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    double least[] = {INFINITY, INFINITY, INFINITY, INFINITY}; /* distance, x, y, z */
    for (int64_t node = 0; node < mesh->nodes->owned; node++) {
        const double *x = (const double *)mesh->coordinates->data + 3 * node;
        const double keys[] = {hypot(hypot(x[0] - point[0], x[1] - point[1]), x[2] - point[2]),
                               x[0], x[1], x[2]};
        if (comes_first(keys, least))
            memcpy(least, keys, sizeof keys);
    }
    MTN_SCRATCH double(*all)[4] = mtn_alloc(ctx, ctx->ranks, sizeof *all);
    if (!mtn_all_gather(ctx, least, sizeof least, all))
        return;
    for (int rank = 0; rank < ctx->ranks; rank++)
        if (comes_first(all[rank], least))
            memcpy(least, all[rank], sizeof least);
    memcpy(nearest, &least[1], 3 * sizeof *nearest);
}
