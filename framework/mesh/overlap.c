/* Clips an arc's chord to the slabs round a cell. That decides where both are straight; otherwise
 * the cell is halved, as in refinement, until they nearly are. */
#include "overlap.h"

#include "box_tree.h"
#include "volumes/faces.h"
#include <string.h>

/* Each halving leaves a quarter of the slack. */
enum { MOST_HALVINGS = 8 };

/* No point of a cell strays from the straight cell by more than this times the most that a node
 * does. The centre of a hex20 reaches it. */
static const double STRAY = 3;

mtn_shape_patterns *mtn_shape_patterns_create(mtn_context *ctx) {
    mtn_shape_patterns *patterns = mtn_alloc(ctx, 1, sizeof *patterns);
    for (int shape = 0; patterns && shape < MTN_SHAPE_COUNT; shape++) {
        mtn_pattern_derive((mtn_shape)shape, &patterns->halves[shape]);
        mtn_pattern_raise((mtn_shape)shape, (mtn_shape)shape, &patterns->straight[shape]);
    }
    return patterns;
}

void mtn_place_cell(const mtn_mesh *mesh, int64_t slot, mtn_placed_cell *cell) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const double(*points)[3] = mesh->coordinates->data;
    cell->shape = cells->shapes[slot];
    for (int k = 0; k < mtn_shapes[cell->shape].nodes; k++)
        memcpy(cell->nodes[k], points[cells->nodes[cells->offsets[slot] + k]], sizeof *points);
}

static void blend_nodes(const mtn_blend *blend, const mtn_placed_cell *cell, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = 0;
        for (int k = 0; k < blend->count; k++)
            point[axis] += blend->weights[k] * cell->nodes[blend->nodes[k]][axis];
    }
}

static double bulge_of(const mtn_shape_patterns *patterns, const mtn_placed_cell *cell) {
    const mtn_refine_pattern *straight = &patterns->straight[cell->shape];
    double square = 0;
    for (int p = 0; p < straight->new_count; p++) {
        double offset[3];
        blend_nodes(&straight->new_points[p], cell, offset);
        mtn_subtract3(offset, cell->nodes[straight->old_count + p], offset);
        square = fmax(square, mtn_dot3(offset, offset));
    }
    return STRAY * sqrt(square);
}

mtn_bounds mtn_cell_bounds(const mtn_shape_patterns *patterns, const mtn_placed_cell *cell) {
    const double bulge = bulge_of(patterns, cell);
    mtn_bounds box = MTN_NOWHERE;
    for (int k = 0; k < mtn_shapes[cell->shape].corners; k++)
        mtn_widen(&box, cell->nodes[k], cell->nodes[k], bulge);
    return box;
}

static void make_unit(double vector[3]) {
    if (!(mtn_normalize(vector) > 0))
        memset(vector, 0, 3 * sizeof *vector);
}

static void polygon_normal(const mtn_placed_cell *cell, const uint8_t *on, int corners,
                           double normal[3]) {
    mtn_span_polygon(cell->nodes[on[0]], cell->nodes[on[1]], cell->nodes[on[2]],
                     cell->nodes[on[corners - 1]], normal);
    make_unit(normal);
}

static void surface_normal(const mtn_placed_cell *cell, double normal[3]) {
    polygon_normal(cell, (uint8_t[]){0, 1, 2, 3}, mtn_shapes[cell->shape].corners, normal);
}

void mtn_side_normal(const mtn_placed_cell *cell, const mtn_side *side, double normal[3]) {
    if (side->corners > 2) {
        polygon_normal(cell, side->nodes, side->corners, normal);
        return;
    }
    if (side->corners == 2) {
        double along[3], upward[3];
        mtn_subtract3(cell->nodes[side->nodes[1]], cell->nodes[side->nodes[0]], along);
        surface_normal(cell, upward);
        mtn_cross3(along, upward, normal);
    } else {
        mtn_subtract3(cell->nodes[1], cell->nodes[0], normal);
    }
    make_unit(normal);
}

/* Fits a slab to `count` nodes, and returns its width. */
static double fit_slab(const mtn_placed_cell *cell, const uint8_t *on, int count, mtn_slab *slab) {
    slab->lower = INFINITY;
    slab->upper = -INFINITY;
    for (int k = 0; k < count; k++) {
        const double height = mtn_dot3(slab->normal, cell->nodes[on[k]]);
        slab->lower = fmin(slab->lower, height);
        slab->upper = fmax(slab->upper, height);
    }
    return slab->upper - slab->lower;
}

mtn_hull mtn_cell_hull(const mtn_shape_patterns *patterns, const mtn_placed_cell *cell) {
    static const uint8_t corners[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const mtn_shape_facts *shape = &mtn_shapes[cell->shape];
    mtn_hull hull = {.across = shape->side_count,
                     .count = shape->side_count + 3 - shape->dimension};
    double warp = 0;
    for (int s = 0; s < shape->side_count; s++) {
        const mtn_side *side = &shape->sides[s];
        mtn_side_normal(cell, side, hull.slabs[s].normal);
        warp = fmax(warp, fit_slab(cell, side->nodes, side->corners, &hull.slabs[s]));
    }
    if (shape->dimension == 2)
        surface_normal(cell, hull.slabs[hull.across].normal);
    if (shape->dimension == 1) {
        const double *along = hull.slabs[0].normal;
        const bool near_x = fabs(along[0]) > 0.5;
        mtn_cross3(along, (double[]){!near_x, near_x, 0}, hull.slabs[2].normal);
        make_unit(hull.slabs[2].normal);
        mtn_cross3(along, hull.slabs[2].normal, hull.slabs[3].normal);
    }
    const double bulge = bulge_of(patterns, cell);
    for (int s = 0; s < hull.count; s++) {
        const double width = fit_slab(cell, corners, shape->corners, &hull.slabs[s]);
        warp = s < hull.across ? warp : fmax(warp, width);
        hull.slabs[s].lower -= bulge;
        hull.slabs[s].upper += bulge;
    }
    hull.slack = warp + bulge;
    return hull;
}

bool mtn_hull_meets_box(const mtn_hull *hull, const mtn_bounds *box) {
    for (const mtn_slab *slab = hull->slabs; slab < hull->slabs + hull->count; slab++) {
        double lower = 0, upper = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double slope = slab->normal[axis];
            lower += slope * (slope > 0 ? box->lower : box->upper)[axis];
            upper += slope * (slope > 0 ? box->upper : box->lower)[axis];
        }
        if (lower > slab->upper || upper < slab->lower)
            return false;
    }
    return true;
}

static void point_of_arc(const mtn_arc *arc, double t, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = arc->start[axis] + 4 * t * (1 - t) * (arc->middle[axis] - arc->start[axis]) +
                      t * (2 * t - 1) * (arc->end[axis] - arc->start[axis]);
}

/* Cuts an arc down to the stretch that may lie in a hull, and says whether there is one. `sag` gets
 * how far the whole arc was from its chord. */
static bool clip(const mtn_hull *hull, mtn_arc *arc, double *sag) {
    double offset[3], first = 0, last = 1;
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = arc->middle[axis] - (arc->start[axis] + arc->end[axis]) / 2;
    *sag = sqrt(mtn_dot3(offset, offset));
    for (int s = 0; s < hull->count && first <= last; s++) {
        const mtn_slab *slab = &hull->slabs[s];
        const double margin = *sag + (s < hull->across ? 0 : arc->reach);
        const double from = mtn_dot3(slab->normal, arc->start);
        const double rise = mtn_dot3(slab->normal, arc->end) - from;
        const double lower = slab->lower - margin - from, upper = slab->upper + margin - from;
        if (rise == 0 && (lower > 0 || upper < 0))
            return false;
        if (rise != 0) {
            first = fmax(first, (rise > 0 ? lower : upper) / rise);
            last = fmin(last, (rise > 0 ? upper : lower) / rise);
        }
    }
    if (first > last)
        return false;
    const mtn_arc whole = *arc;
    point_of_arc(&whole, first, arc->start);
    point_of_arc(&whole, (first + last) / 2, arc->middle);
    point_of_arc(&whole, last, arc->end);
    return true;
}

static bool meets(const mtn_shape_patterns *patterns, mtn_arc arc, const mtn_placed_cell *cell,
                  const mtn_hull *hull, int halvings) {
    double sag;
    if (!clip(hull, &arc, &sag))
        return false;
    if (hull->slack + sag < arc.reach / 8 || halvings == MOST_HALVINGS)
        return true;
    const mtn_refine_pattern *pattern = &patterns->halves[cell->shape];
    double points[MTN_MOST_POINTS][3];
    memcpy(points, cell->nodes, (size_t)pattern->old_count * sizeof *points);
    for (int p = 0; p < pattern->new_count; p++)
        blend_nodes(&pattern->new_points[p], cell, points[pattern->old_count + p]);
    for (const mtn_child_pattern *children = pattern->children;
         children < pattern->children + MTN_CHILD_PATTERNS; children++)
        for (int c = 0, nodes = mtn_shapes[children->shape].nodes; c < children->count; c++) {
            mtn_placed_cell child = {.shape = children->shape};
            for (int k = 0; k < nodes; k++)
                memcpy(child.nodes[k], points[children->points[0][c * nodes + k]], sizeof *points);
            const mtn_hull part = mtn_cell_hull(patterns, &child);
            if (meets(patterns, arc, &child, &part, halvings + 1))
                return true;
        }
    return false;
}

bool mtn_arc_meets_cell(const mtn_shape_patterns *patterns, const mtn_arc *arc,
                        const mtn_placed_cell *cell, const mtn_hull *hull) {
    return meets(patterns, *arc, cell, hull, 0);
}
