/* Finds the cells that an outer side of another part lies on or in.
 *
 * Each outer side is shrunk a little and lifted a little off its cell. It then passes through what
 * it touches, and misses what it meets only at an edge. Where a curved surface was meshed twice,
 * the nodes of the convex side lie in the cells of the hollow one, so no wider tolerance is needed.
 * Sides go to the ranks whose boxes they meet, and cells look for them in a tree of boxes. */
#include "box_tree.h"
#include "overlap.h"
#include "sides.h"
#include "volumes/faces.h"
#include <string.h>

/* As fractions of a side's radius. Sides that meet at an edge and open by less than 35 degrees
 * touch. */
static const double SHRINK = 1e-4, LIFT = 0.7e-4;

/* Most cells meet few boxes, and are done before their hull would repay its making. */
enum { BOXES_BEFORE_HULL = 48 };

typedef struct {
    int count;
    int64_t ids[MTN_MOST_SIDE_CORNERS];
} node_set;

typedef struct {
    int64_t order; /* by cell id, and then side */
    uint64_t part;
    node_set corners;
    double rim[2 * MTN_MOST_SIDE_CORNERS][3]; /* each corner, and the middle of the edge after it */
    mtn_arc pin;                              /* through the centre, from inside to outside */
    mtn_bounds box;
} lifted_side;

typedef struct {
    mtn_bounds pins;
    node_set hubs; /* the corners that all its sides have */
    uint64_t part;
    bool one_part;
} branch;

typedef struct {
    const mtn_mesh *mesh;
    const mtn_field *labels;
    const mtn_shape_patterns *patterns;
    int64_t side_count;
    lifted_side *sides;
    mtn_box_tree tree; /* of the sides */
    branch *branches;
    int32_t *found; /* by owned cell: its first side, counting from 1 */
} search;

static uint64_t part_of(const search *job, int64_t slot) {
    const mtn_elements *cells = &job->mesh->elements[job->mesh->dimension];
    const int64_t *labels = job->labels->data;
    const int64_t at =
        job->labels->layout == cells->layout ? slot : cells->nodes[cells->offsets[slot]];
    uint64_t part = mtn_hash_word(~(uint64_t)labels[at]);
    for (int k = 0; k < cells->group_room; k++)
        part += mtn_hash_word((uint64_t)cells->groups[slot * cells->group_room + k]);
    return part;
}

static bool has_several_parts(const search *job) {
    int64_t least = INT64_MAX, greatest = 0;
    const mtn_layout *cells = job->mesh->elements[job->mesh->dimension].layout;
#pragma omp parallel for num_threads(mtn_layout_threads(cells)) reduction(min                      \
                                                                          : least)                 \
    reduction(max                                                                                  \
              : greatest)
    for (int64_t slot = 0; slot < cells->owned; slot++) {
        const int64_t part = (int64_t)(part_of(job, slot) >> 1);
        least = mtn_min(least, part);
        greatest = mtn_max(greatest, part);
    }
    least = mtn_all_min(job->mesh->ctx, least);
    return mtn_all_max(job->mesh->ctx, greatest) > least && mtn_ok(job->mesh->ctx);
}

static double distance(const double a[3], const double b[3]) {
    double way[3];
    mtn_subtract3(a, b, way);
    return sqrt(mtn_dot3(way, way));
}

/* Sets the rim and the pin's middle as they lie on the cell, and returns the most that an edge
 * sags. */
static double trace_side(const mtn_placed_cell *cell, const mtn_side *side, lifted_side *traced) {
    /* What the sag of each edge adds to the centre, by the number of corners. */
    static const double shares[] = {0, 0, 1.0 / 2, 4.0 / 9, 1.0 / 2};
    const int corners = side->corners;
    const int nodes = mtn_shapes[mtn_shapes[cell->shape].side_shapes[corners]].nodes;
    double *centre = traced->pin.middle, sag = 0;
    for (int64_t k = 0; k < corners; k++) {
        const double *a = cell->nodes[side->nodes[k]];
        const double *b = cell->nodes[side->nodes[(k + 1) % corners]];
        const double halfway[] = {(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2};
        const double *middle =
            nodes > corners ? cell->nodes[side->nodes[corners + (corners > 2 ? k : 0)]] : halfway;
        for (int axis = 0; axis < 3; axis++) {
            traced->rim[2 * k][axis] = a[axis];
            traced->rim[2 * k + 1][axis] = middle[axis];
            centre[axis] += a[axis] / corners + shares[corners] * (middle[axis] - halfway[axis]);
        }
        sag = fmax(sag, distance(middle, halfway));
    }
    if (nodes == 9)
        memcpy(centre, cell->nodes[side->nodes[8]], 3 * sizeof *centre);
    return sag;
}

static lifted_side lift_side(const search *job, const mtn_listed_side *listed) {
    const mtn_elements *cells = &job->mesh->elements[job->mesh->dimension];
    mtn_placed_cell cell = {0};
    mtn_place_cell(job->mesh, listed->slot, &cell);
    const mtn_shape_facts *shape = &mtn_shapes[cell.shape];
    const mtn_side *side = &shape->sides[listed->side];
    lifted_side lifted = {.order = cells->layout->ids[listed->slot] * MTN_MOST_SIDES + listed->side,
                          .part = part_of(job, listed->slot),
                          .corners.count = side->corners,
                          .box = MTN_NOWHERE};
    const double sag = trace_side(&cell, side, &lifted), *centre = lifted.pin.middle;
    double normal[3], depth = 0, radius = 0;
    mtn_side_normal(&cell, side, normal);
    for (int k = 0; k < shape->corners; k++)
        depth -= mtn_dot3(normal, cell.nodes[k]) / shape->corners;
    for (int k = 0; k < side->corners; k++) {
        lifted.corners.ids[k] = job->mesh->nodes->ids[listed->corners[k]];
        depth += mtn_dot3(normal, cell.nodes[side->nodes[k]]) / side->corners;
        radius += distance(cell.nodes[side->nodes[k]], centre) / side->corners;
    }
    /* Between thin layers, a gap is measured against their thickness. */
    const double size = side->corners == 1 ? fabs(depth) : fmin(radius, 10 * fabs(depth));
    const double lift = copysign(LIFT * size, depth);
    lifted.pin.reach = 2 * LIFT * size;
    for (int axis = 0; axis < 3; axis++) {
        lifted.pin.start[axis] = centre[axis] - lift * normal[axis];
        lifted.pin.end[axis] = centre[axis] + lift * normal[axis];
        for (int k = 0; k < 2 * side->corners; k++)
            lifted.rim[k][axis] +=
                SHRINK * (centre[axis] - lifted.rim[k][axis]) + lift * normal[axis];
    }
    mtn_widen(&lifted.box, centre, centre, 3 * lifted.pin.reach);
    for (int k = 0; k < 2 * side->corners; k++)
        mtn_widen(&lifted.box, lifted.rim[k], lifted.rim[k], sag + 3 * lifted.pin.reach);
    return lifted;
}

static mtn_bounds box_of_cells(const search *job) {
    const mtn_mesh *mesh = job->mesh;
    mtn_bounds all = MTN_NOWHERE;
    for (int64_t slot = 0; slot < mesh->elements[mesh->dimension].layout->owned; slot++) {
        mtn_placed_cell cell;
        mtn_place_cell(mesh, slot, &cell);
        const mtn_bounds box = mtn_cell_bounds(job->patterns, &cell);
        mtn_widen(&all, box.lower, box.upper, 0);
    }
    return all;
}

static mtn_bounds box_of_side(int64_t item, const void *sides) {
    const lifted_side *side = (const lifted_side *)sides + item;
    return side->pin.reach > 0 ? side->box : MTN_NOWHERE;
}

static void share_sides(search *job) {
    mtn_context *ctx = job->mesh->ctx;
    const mtn_side_list outer = mtn_outer_sides(job->mesh, false);
    MTN_SCRATCH lifted_side *lifted = mtn_alloc(ctx, outer.count, sizeof *lifted);
    if (!mtn_ok(ctx))
        return;
    for (int64_t i = 0; i < outer.count; i++)
        lifted[i] = lift_side(job, &outer.sides[i]);
    const mtn_box_copies wanted =
        mtn_ranks_meeting(ctx, box_of_cells(job), outer.count, box_of_side, lifted);
    MTN_SCRATCH lifted_side *copies = mtn_alloc(ctx, wanted.count, sizeof *copies);
    for (int64_t i = 0; copies && i < wanted.count; i++)
        copies[i] = lifted[wanted.items[i]];
    job->sides =
        mtn_route(ctx, wanted.count, sizeof *copies, copies, wanted.ranks, &job->side_count);
    mtn_free(ctx, wanted.items);
    mtn_free(ctx, wanted.ranks);
    mtn_free(ctx, outer.sides);
}

static bool has_node(const node_set *set, int64_t id) {
    for (int k = 0; k < set->count; k++)
        if (set->ids[k] == id)
            return true;
    return false;
}

static const branch *describe_branch(const search *job, mtn_box_branch at) {
    branch *top = &job->branches[at.number];
    if (at.end - at.first == 1) {
        const lifted_side *side = &job->sides[job->tree.leaves[at.first].value];
        *top = (branch){MTN_NOWHERE, side->corners, side->part, true};
        mtn_widen(&top->pins, side->pin.middle, side->pin.middle, 3 * side->pin.reach);
        return top;
    }
    const branch *left = describe_branch(job, mtn_box_half(at, 0));
    const branch *right = describe_branch(job, mtn_box_half(at, 1));
    *top = *left;
    top->one_part &= right->one_part && right->part == left->part;
    mtn_widen(&top->pins, right->pins.lower, right->pins.upper, 0);
    top->hubs.count = 0;
    for (int k = 0; k < left->hubs.count; k++)
        if (has_node(&right->hubs, left->hubs.ids[k]))
            top->hubs.ids[top->hubs.count++] = left->hubs.ids[k];
    return top;
}

static void grow_tree(search *job) {
    mtn_context *ctx = job->mesh->ctx;
    job->tree = mtn_box_tree_create(ctx, job->side_count, box_of_side, job->sides);
    job->branches = mtn_alloc(ctx, 2 * job->side_count, sizeof *job->branches);
    if (mtn_fits_a_rank(ctx, job->side_count) && job->side_count > 0)
        describe_branch(job, job->tree.root);
}

/* One cell's walk down the tree. */
typedef struct {
    int64_t slot;
    uint64_t part;
    mtn_placed_cell cell;
    mtn_bounds box;
    int64_t boxes_met;
    mtn_hull hull; /* made when first needed */
} visit;

static bool shares_a_node(const mtn_mesh *mesh, int64_t slot, const node_set *set) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    for (int64_t at = cells->offsets[slot]; set->count && at < cells->offsets[slot + 1]; at++)
        if (has_node(set, mesh->nodes->ids[cells->nodes[at]]))
            return true;
    return false;
}

/* Beside a shared node only the centre counts, since a narrow notch there is no contact. */
static bool touches(const search *job, const visit *walk, const lifted_side *side) {
    if (mtn_arc_meets_cell(job->patterns, &side->pin, &walk->cell, &walk->hull))
        return true;
    if (shares_a_node(job->mesh, walk->slot, &side->corners))
        return false;
    const int corners = side->corners.count;
    for (int64_t k = 0; k < (corners > 2 ? corners : corners - 1); k++) {
        mtn_arc edge = side->pin;
        memcpy(edge.start, side->rim[2 * k], sizeof edge.start);
        memcpy(edge.middle, side->rim[2 * k + 1], sizeof edge.middle);
        memcpy(edge.end, side->rim[2 * ((k + 1) % corners)], sizeof edge.end);
        if (mtn_arc_meets_cell(job->patterns, &edge, &walk->cell, &walk->hull))
            return true;
    }
    return false;
}

static void descend(const search *job, visit *walk, mtn_box_branch at) {
    const branch *top = &job->branches[at.number];
    const mtn_bounds *box =
        shares_a_node(job->mesh, walk->slot, &top->hubs) ? &top->pins : &job->tree.boxes[at.number];
    if ((top->one_part && top->part == walk->part) || !mtn_boxes_meet(box, &walk->box))
        return;
    const int64_t half = (at.end - at.first) / 2;
    if (walk->hull.count == 0 && (half == 0 || ++walk->boxes_met > BOXES_BEFORE_HULL))
        walk->hull = mtn_cell_hull(job->patterns, &walk->cell);
    if (!mtn_hull_meets_box(&walk->hull, box))
        return;
    if (half > 0) {
        descend(job, walk, mtn_box_half(at, 0));
        descend(job, walk, mtn_box_half(at, 1));
        return;
    }
    const int64_t leaf = job->tree.leaves[at.first].value;
    int32_t *found = &job->found[walk->slot];
    if ((!*found || job->sides[leaf].order < job->sides[*found - 1].order) &&
        touches(job, walk, &job->sides[leaf]))
        *found = (int32_t)leaf + 1;
}

static void search_cells(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const search *job = user;
    visit walk;
    for (walk.slot = first; walk.slot < end; walk.slot++) {
        mtn_place_cell(job->mesh, walk.slot, &walk.cell);
        walk.part = part_of(job, walk.slot);
        walk.box = mtn_cell_bounds(job->patterns, &walk.cell);
        walk.boxes_met = walk.hull.count = 0;
        descend(job, &walk, job->tree.root);
    }
}

static mtn_contact *list_contacts(const search *job, int64_t owned, int64_t *count) {
    int64_t room = 0;
    for (int64_t slot = 0; job->found && slot < owned; slot++)
        room += job->found[slot] != 0;
    mtn_contact *contacts = mtn_alloc(job->mesh->ctx, room, sizeof *contacts);
    for (int64_t slot = 0; contacts && *count < room; slot++)
        if (job->found[slot]) {
            const lifted_side *side = &job->sides[job->found[slot] - 1];
            const double *x = side->pin.middle;
            contacts[(*count)++] =
                (mtn_contact){slot, side->order / MTN_MOST_SIDES, {x[0], x[1], x[2]}};
        }
    return contacts;
}

mtn_contact *mtn_mesh_touching(mtn_mesh *mesh, const mtn_field *labels, int64_t *count) {
    mtn_field_note(labels, MTN_READ);
    *count = 0;
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    const mtn_layout *cells = mesh->elements[mesh->dimension].layout;
    if (!labels || (labels->layout != mesh->nodes && labels->layout != cells) ||
        labels->entry.type != MTN_INT64 || labels->entry.components != 1) {
        mtn_fail(ctx, MTN_FAILED,
                 "mtn_mesh_touching needs a field of one MTN_INT64 on the mesh's nodes or cells");
        return NULL;
    }
    search job = {.mesh = mesh, .labels = labels};
    if (mesh->dimension == 0 || !has_several_parts(&job))
        return NULL;
    job.patterns = mtn_shape_patterns_create(ctx);
    share_sides(&job);
    grow_tree(&job);
    job.found = mtn_alloc(ctx, cells->owned, sizeof *job.found);
    if (mtn_ok(ctx) && job.side_count > 0)
        mtn_parallel_for(ctx, cells->owned, 256, search_cells, &job);
    mtn_contact *contacts = list_contacts(&job, cells->owned, count);
    mtn_free(ctx, job.found);
    mtn_free(ctx, job.branches);
    mtn_box_tree_free(ctx, &job.tree);
    mtn_free(ctx, job.sides);
    mtn_free(ctx, (void *)job.patterns);
    return contacts;
}
