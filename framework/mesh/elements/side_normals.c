/* Finds the cell that each side bounds, and from it the side's outward normal.
 *
 * A rank holds every cell on each side that it holds, so this needs no messages. */
#include "element_map.h"
#include "points.h"

enum { NO_CELL = 0, SEVERAL_CELLS = -1 }; /* or else a cell's slot plus 1 */

static const int32_t *nodes_of(const mtn_elements *elements, int64_t slot) {
    return elements->nodes + elements->offsets[slot];
}

static int corners_of(const mtn_elements *elements, int64_t slot) {
    return mtn_shapes[elements->shapes[slot]].corners;
}

/* Which of the cell's corners is at a node, or -1. */
static int corner_at(const mtn_elements *cells, int64_t cell, int64_t node) {
    int corner = corners_of(cells, cell) - 1;
    while (corner >= 0 && nodes_of(cells, cell)[corner] != node)
        corner--;
    return corner;
}

static bool has_side(const mtn_elements *cells, int64_t cell, int64_t side) {
    const mtn_elements *sides = cells - 1;
    for (int c = 0; c < corners_of(sides, side); c++)
        if (corner_at(cells, cell, nodes_of(sides, side)[c]) < 0)
            return false;
    return true;
}

/* Lists each side at its corner with the fewest cells, or the hub of a fan would make the search
 * quadratic. The lists count from 1. */
static void list_sides(const mtn_mesh *mesh, int32_t *firsts, int32_t *nexts) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *sides = cells - 1;
    MTN_SCRATCH int32_t *valences = mtn_alloc(mesh->ctx, mesh->nodes->slots, sizeof *valences);
    for (int64_t cell = 0; valences && cell < cells->layout->slots; cell++)
        for (int c = 0; c < corners_of(cells, cell); c++)
            valences[nodes_of(cells, cell)[c]]++;
    for (int32_t side = 0; valences && side < sides->layout->slots; side++) {
        const int32_t *nodes = nodes_of(sides, side);
        int32_t corner = nodes[0];
        for (int c = 1; c < corners_of(sides, side); c++)
            corner = valences[nodes[c]] < valences[corner] ? nodes[c] : corner;
        nexts[side] = firsts[corner];
        firsts[corner] = side + 1;
    }
}

static int32_t *find_cells(const mtn_mesh *mesh) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension], *sides = cells - 1;
    MTN_SCRATCH int32_t *firsts = mtn_alloc(mesh->ctx, mesh->nodes->slots, sizeof *firsts);
    MTN_SCRATCH int32_t *nexts = mtn_alloc(mesh->ctx, sides->layout->slots, sizeof *nexts);
    int32_t *found = mtn_alloc(mesh->ctx, sides->layout->slots, sizeof *found);
    if (!firsts || !nexts || !found)
        return NULL;
    list_sides(mesh, firsts, nexts);
    for (int32_t cell = 0; cell < cells->layout->slots; cell++)
        for (int c = 0; c < corners_of(cells, cell); c++)
            for (int32_t s = firsts[nodes_of(cells, cell)[c]]; s; s = nexts[s - 1])
                if (found[s - 1] != cell + 1 && has_side(cells, cell, s - 1))
                    found[s - 1] = found[s - 1] == NO_CELL ? cell + 1 : SEVERAL_CELLS;
    return found;
}

int64_t mtn_mesh_side_cell(mtn_mesh *mesh, int64_t side) {
    if (!mesh)
        return -1;
    mtn_mesh_element(mesh, mesh->dimension - 1, side, NULL); /* refuses a slot that is not there */
    if (!mtn_ok(mesh->ctx))
        return -1;
    mtn_elements *sides = &mesh->elements[mesh->dimension - 1];
    if (!sides->cells) {
#pragma omp critical(mtn_side_cells)
        if (!sides->cells)
            sides->cells = find_cells(mesh);
    }
    return sides->cells && sides->cells[side] > 0 ? sides->cells[side] - 1 : -1;
}

/* A vector that leaves the body, at the point of a side where its corners have the given shares.
 * The way from the centre of the reference cell, mapped at the side, leads outward however the cell
 * is bent; the way from the cell's own centre need not. */
static void find_way_out(const mtn_point_state *points, int lane, const double *shares,
                         double way[3]) {
    mtn_mesh *mesh = points->job->mesh;
    const mtn_element side = mtn_batch_element(points->batch, points->own.at.index[lane]);
    const int64_t slot =
        points->job->dimension == mesh->dimension - 1 ? mtn_mesh_side_cell(mesh, side.slot) : -1;
    if (slot < 0) {
        mtn_fail(
            mesh->ctx, MTN_BAD_INPUT,
            "%s: element %lld, a %s at (%g, %g, %g), is not a side on the outside of the body, "
            "so it has no outward normal; loop over a group that is, such as \"*\"",
            mesh->name, (long long)mesh->elements[points->job->dimension].tags[side.slot],
            mtn_shape_name(side.reference->shape), side.coordinates[0], side.coordinates[1],
            side.coordinates[2]);
        return;
    }
    mtn_element_room room;
    const mtn_element cell = mtn_mesh_element_at(mesh, mesh->dimension, slot, &room);
    mtn_sample sample = {0};
    for (int c = 0; c < side.reference->corners; c++) {
        const int corner = corner_at(&mesh->elements[mesh->dimension], slot, side.nodes[c]);
        for (int axis = 0; axis < 3; axis++)
            sample.at[axis] += shares[c] * cell.reference->positions[corner][axis];
    }
    mtn_reference_sample(cell.reference, &sample);
    const mtn_frame frame = mtn_element_frame(&cell, &sample);
    const double *centre = cell.reference->rules[MTN_CENTRE_RULE].samples->at;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            way[i] += (sample.at[axis] - centre[axis]) * frame.tangents[axis][i];
}

/* A face has a normal of its own, and needs only its sign, which is found once, at its middle. */
static void find_face_normal(mtn_point_state *points, int e, double normal[3]) {
    if (points->outward_stamp != points->group) {
        const mtn_element face = mtn_batch_element(points->batch, points->own.at.index[e]);
        const double share = 1.0 / face.reference->corners;
        const mtn_frame middle =
            mtn_element_frame(&face, face.reference->rules[MTN_CENTRE_RULE].samples);
        double way[3] = {0};
        find_way_out(points, e, (double[]){share, share, share, share}, way);
        points->outward[e] = mtn_dot3(way, middle.orientation) < 0 ? -1 : 1;
    }
    for (int i = 0; i < 3; i++)
        normal[i] = points->outward[e] * points->orientation[i][e];
}

/* That of an edge or an end lies in its cell: it is the way out, less its part along the edge. */
static void find_edge_normal(mtn_point_state *points, int e, double normal[3]) {
    const double tangent[3] = {points->tangents[0][0][e], points->tangents[0][1][e],
                               points->tangents[0][2][e]};
    find_way_out(points, e, points->own.at.sample[points->rule.count].value, normal);
    const double square = mtn_dot3(tangent, tangent);
    const double along = square > 0 ? mtn_dot3(normal, tangent) / square : 0;
    for (int i = 0; i < 3; i++)
        normal[i] -= along * tangent[i];
}

const mtn_reals *mtn_normal_at(mtn_quadrature *at) {
    mtn_point_state *points = mtn_points_of(at);
    double normal[3] = {0};
    for (int e = 0; points->normal_stamp != points->clock && e < MTN_ELEMENT_LANES; e++) {
        if (e < at->count) {
            normal[0] = normal[1] = normal[2] = 0;
            (at->reference->dimension == 2 ? find_face_normal : find_edge_normal)(points, e,
                                                                                  normal);
        }
        const double length = sqrt(mtn_dot3(normal, normal));
        for (int i = 0; i < 3; i++)
            points->normal[i][e] = length > 0 ? normal[i] / length : 0;
    }
    points->outward_stamp = points->group;
    points->normal_stamp = points->clock;
    return points->normal;
}
