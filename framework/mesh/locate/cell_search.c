/* Finds the nearest of a rank's cells to each of many points. A tree of the points picks the cells
 * that matter, which few probes make few, and the points then search a tree of those. */
#include "elements/element_map.h"
#include "locate.h"

#include <muntin/reference.h>
#include <string.h>

/* As fractions of a cell's size. The reach takes in rounded coordinates, and the gap between a
 * curved boundary and its quadratic elements. */
static const double ROUNDING = 1e-12, REACH = 1e-3;

/* Chords that turn by an angle cut off an eighth of it times their length, and triangles a sixth.
 * This leaves room for uneven sides. */
static const double REACH_PER_RADIAN = 1.0 / 3;

typedef struct {
    mtn_bounds box; /* widened by the reach */
    double size, reach;
} extent;

static extent extent_of(const mtn_cell_search *search, int64_t slot) {
    const mtn_elements *cells = &search->mesh->elements[search->mesh->dimension];
    const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[slot]];
    const int32_t *nodes = cells->nodes + cells->offsets[slot];
    const double(*points)[3] = search->mesh->coordinates->data;
    mtn_bounds box = MTN_NOWHERE;
    double size = 0, bend = 0;
    for (int k = 0; k < shape->nodes; k++)
        mtn_widen(&box, points[nodes[k]], points[nodes[k]], 0);
    for (int axis = 0; axis < 3; axis++)
        size = box.upper[axis] - box.lower[axis] > size ? box.upper[axis] - box.lower[axis] : size;
    for (int k = 0; search->bends && k < shape->corners; k++) {
        const double at_corner = ((const double *)search->bends->data)[nodes[k]];
        bend = at_corner > bend ? at_corner : bend; /* fmax here crashes GCC 12 for aarch64 */
    }
    if (shape->nodes > shape->corners) {
        mtn_placed_cell cell;
        mtn_place_cell(search->mesh, slot, &cell);
        box = mtn_cell_bounds(search->patterns, &cell);
    }
    const double reach = size * (REACH + REACH_PER_RADIAN * bend);
    mtn_widen(&box, box.lower, box.upper, reach);
    return (extent){box, size, reach};
}

mtn_bounds mtn_search_bounds(const mtn_cell_search *search) {
    const mtn_layout *cells = search->mesh->elements[search->mesh->dimension].layout;
    if (cells->ctx->ranks == 1) /* there is no choice of rank to make */
        return (mtn_bounds){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    mtn_bounds all = MTN_NOWHERE;
#pragma omp parallel num_threads(mtn_layout_threads(cells))
    {
        mtn_bounds mine = MTN_NOWHERE;
#pragma omp for nowait
        for (int64_t slot = 0; slot < cells->owned; slot++) {
            const mtn_bounds box = extent_of(search, slot).box;
            mtn_widen(&mine, box.lower, box.upper, 0);
        }
#pragma omp critical(mtn_search_bounds)
        mtn_widen(&all, mine.lower, mine.upper, 0);
    }
    return all;
}

static mtn_bounds box_of_query(int64_t item, const void *queries) {
    const double *x = ((const mtn_query *)queries)[item].point;
    return (mtn_bounds){{x[0], x[1], x[2]}, {x[0], x[1], x[2]}};
}

/* Returns an element's distance from a point, and gives its nodes' weights at the nearest place.
 * Newton's method stops at the boundary, but at the nearest place only if the element's angles are
 * right ones; so `thorough` tries the sides too. */
static double approach(mtn_shape shape, const double *coordinates, const double point[3],
                       bool thorough, double *weights) {
    const mtn_shape_facts *facts = &mtn_shapes[shape];
    const mtn_element element = {.reference = mtn_shape_reference(shape),
                                 .coordinates = coordinates};
    mtn_sample sample;
    double least = mtn_element_locate(&element, point, &sample);
    memcpy(weights, sample.value, (size_t)facts->nodes * sizeof *weights);
    for (int s = 0; thorough && facts->dimension > 1 && s < facts->side_count; s++) {
        const uint8_t *on = facts->sides[s].nodes;
        const mtn_shape side = facts->side_shapes[facts->sides[s].corners];
        double places[MTN_MOST_ELEMENT_NODES][3], shares[MTN_MOST_ELEMENT_NODES];
        for (int k = 0; k < mtn_shapes[side].nodes; k++)
            memcpy(places[k], &coordinates[3 * (int64_t)on[k]], sizeof *places);
        const double distance = approach(side, places[0], point, true, shares);
        if (!(distance < least))
            continue;
        least = distance;
        memset(weights, 0, (size_t)facts->nodes * sizeof *weights);
        for (int k = 0; k < mtn_shapes[side].nodes; k++)
            weights[on[k]] = shares[k];
    }
    return least;
}

typedef struct {
    mtn_cell_search *search;
    const mtn_query *queries;
    mtn_finding *findings;
    mtn_box_tree tree; /* first of the points, and then of the chosen cells */
    int32_t *chosen;   /* first a flag for each cell, and then their slots */
} sweep;

typedef struct {
    const sweep *job;
    int64_t point;
    bool thorough;
} attempt;

static double lean_of(const mtn_placed_cell *cell, const mtn_query *query, double size) {
    const double *x = query->point, *inner = query->leaning.inner;
    if (x[0] == inner[0] && x[1] == inner[1] && x[2] == inner[2])
        return 0;
    double weights[MTN_MOST_ELEMENT_NODES];
    const double distance = approach(cell->shape, cell->nodes[0], inner, false, weights);
    return distance <= ROUNDING * size ? 0 : distance;
}

static bool try_cell(int64_t item, void *user) {
    const attempt *now = user;
    const mtn_cell_search *search = now->job->search;
    const mtn_elements *cells = &search->mesh->elements[search->mesh->dimension];
    const int32_t slot = now->job->chosen[item];
    mtn_finding *best = &now->job->findings[now->point];
    const mtn_query *query = &now->job->queries[now->point];
    const int64_t part = query->leaning.part;
    const bool foreign = part >= 0 && ((const int64_t *)search->parts->data)[slot] != part;
    mtn_finding found = {foreign, 0, 0, cells->layout->ids[slot], now->point};
    if (!mtn_is_nearer(&found, best))
        return false;
    mtn_placed_cell cell;
    mtn_place_cell(search->mesh, slot, &cell);
    const extent own = extent_of(search, slot);
    double weights[MTN_MOST_ELEMENT_NODES];
    const double distance =
        approach(cell.shape, cell.nodes[0], query->point, now->thorough, weights);
    found.distance = distance <= ROUNDING * own.size ? 0 : distance;
    if (!(found.distance <= (now->thorough ? own.reach : 0)))
        return false;
    found.lean = lean_of(&cell, query, own.size);
    if (mtn_is_nearer(&found, best)) {
        *best = found;
        search->slots[now->point] = slot;
        memcpy(&search->weights[now->point * cells->node_room], weights,
               (size_t)mtn_shapes[cell.shape].nodes * sizeof *weights);
    }
    return false;
}

static void find_points(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const sweep *job = user;
    for (int64_t point = first; point < end; point++) {
        const mtn_bounds box = box_of_query(point, job->queries);
        job->findings[point] = mtn_no_finding(point);
        job->search->slots[point] = -1;
        for (int pass = 0; pass < 2 && job->findings[point].foreign; pass++)
            mtn_box_tree_search(&job->tree, &box, try_cell, &(attempt){job, point, pass == 1});
    }
}

static void flag_cells(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const sweep *job = user;
    for (int64_t slot = first; slot < end; slot++) {
        const mtn_bounds box = extent_of(job->search, slot).box;
        if (mtn_box_tree_search(&job->tree, &box, NULL, NULL))
            job->chosen[slot] = 1;
    }
}

static mtn_bounds box_of_chosen(int64_t item, const void *user) {
    const sweep *job = user;
    return extent_of(job->search, job->chosen[item]).box;
}

void mtn_search_cells(int64_t count, const void *queries, void *findings, void *search) {
    sweep job = {.search = search, .queries = queries, .findings = findings};
    const mtn_mesh *mesh = job.search->mesh;
    mtn_context *ctx = mesh->ctx;
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int64_t owned = count > 0 ? cells->layout->owned : 0;
    MTN_SCRATCH int32_t *chosen = job.chosen = mtn_alloc(ctx, owned, sizeof *chosen);
    job.search->count = count;
    job.search->slots = mtn_alloc(ctx, count, sizeof(int32_t));
    job.search->weights = mtn_alloc(ctx, count * cells->node_room, sizeof(double));
    job.tree = mtn_box_tree_create(ctx, count, box_of_query, queries);
    if (!mtn_ok(ctx))
        return;
    mtn_parallel_for(ctx, owned, 1024, flag_cells, &job);
    mtn_box_tree_free(ctx, &job.tree);
    int64_t kept = 0;
    for (int32_t slot = 0; slot < owned; slot++)
        if (chosen[slot])
            chosen[kept++] = slot;
    job.tree = mtn_box_tree_create(ctx, kept, box_of_chosen, &job);
    mtn_parallel_for(ctx, count, 64, find_points, &job);
    mtn_box_tree_free(ctx, &job.tree);
}
