/* Measures a cell as the pyramids that its faces make with the mean of its corners. All points are
 * taken from that mean, so that a cell far from the origin loses no digits. */
#include "faces.h"
#include "shapes.h"

/* A volume below this fraction of the faces' areas times their distances is only rounding. */
static const double FLAT = 1e-13;

typedef struct {
    const mtn_shape_facts *shape;
    double corners[MTN_MOST_CORNERS][3];
    double upward[3]; /* the unit normal of a 2-D cell */
} outline;

/* Moves the centre of a quadrangle from the mean of its corners to its centroid. */
static void weigh_center(const double *const corners[4], mtn_face *face) {
    double shift[3] = {0}, total = 0;
    for (int k = 0; k < 4; k++) {
        const double *a = corners[k], *b = corners[(k + 1) % 4];
        double vector[3];
        mtn_span_polygon(face->center, a, b, b, vector);
        const double weight = mtn_dot3(vector, face->normal);
        for (int axis = 0; axis < 3; axis++)
            shift[axis] += weight * (a[axis] + b[axis] - 2 * face->center[axis]) / 3;
        total += weight;
    }
    for (int axis = 0; axis < 3; axis++)
        face->center[axis] += shift[axis] / total;
}

/* Returns the volume of the face's pyramid, which is negative if the cell is inside out. */
static double measure_face(const outline *cell, const mtn_side *side, mtn_face *face) {
    const int dimension = cell->shape->dimension;
    const double *p[MTN_MOST_SIDE_CORNERS];
    *face = (mtn_face){.neighbor = -1, .element = -1};
    for (int k = 0; k < MTN_MOST_SIDE_CORNERS; k++)
        p[k] = cell->corners[side->nodes[mtn_min(k, side->corners - 1)]];
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < side->corners; k++)
            face->center[axis] += p[k][axis] / side->corners;
        face->normal[axis] = face->center[axis];
    }
    if (dimension == 2)
        mtn_cross3((double[]){p[1][0] - p[0][0], p[1][1] - p[0][1], p[1][2] - p[0][2]},
                   cell->upward, face->normal);
    if (dimension == 3)
        mtn_span_polygon(p[0], p[1], p[2], p[3], face->normal);
    const double length = mtn_normalize(face->normal);
    face->area = dimension == 1 ? 1 : length / (dimension - 1);
    const double volume = face->area * mtn_dot3(face->normal, face->center) / dimension;
    if (side->corners == 4)
        weigh_center(p, face);
    return volume;
}

static outline outline_of(const mtn_mesh *mesh, int64_t slot, double mean[3]) {
    const mtn_elements *cells = &mesh->elements[mesh->dimension];
    const int32_t *nodes = cells->nodes + cells->offsets[slot];
    const double(*points)[3] = mesh->coordinates->data;
    outline cell = {.shape = &mtn_shapes[cells->shapes[slot]]};
    const int corners = cell.shape->corners;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = points[nodes[0]][axis];
        double offset = 0;
        for (int k = 0; k < corners; k++)
            offset += (points[nodes[k]][axis] - origin) / corners;
        for (int k = 0; k < corners; k++)
            cell.corners[k][axis] = points[nodes[k]][axis] - origin - offset;
        mean[axis] = origin + offset;
    }
    if (mesh->dimension == 2) {
        mtn_span_polygon(cell.corners[0], cell.corners[1], cell.corners[2],
                         cell.corners[corners - 1], cell.upward);
        mtn_normalize(cell.upward);
    }
    return cell;
}

bool mtn_measure_cell(const mtn_mesh *mesh, int64_t slot) {
    const mtn_face_table *table = mesh->faces;
    mtn_face *faces = table->faces + table->start[slot];
    double mean[3], moment[3] = {0}, volume = 0, bulk = 0;
    const outline cell = outline_of(mesh, slot, mean);
    for (int s = 0; s < cell.shape->side_count; s++) {
        const double pyramid = measure_face(&cell, &cell.shape->sides[s], &faces[s]);
        for (int axis = 0; axis < 3; axis++)
            moment[axis] += pyramid * faces[s].center[axis];
        volume += pyramid;
        bulk += faces[s].area * sqrt(mtn_dot3(faces[s].center, faces[s].center));
    }
    const double to_centroid = mesh->dimension / (mesh->dimension + 1.0);
    for (int axis = 0; axis < 3; axis++) {
        table->centers[slot][axis] = mean[axis] + to_centroid * moment[axis] / volume;
        for (int s = 0; s < cell.shape->side_count; s++) {
            faces[s].center[axis] += mean[axis];
            faces[s].normal[axis] *= volume < 0 ? -1 : 1;
        }
    }
    table->volumes[slot] = fabs(volume);
    return fabs(volume) > FLAT * bulk;
}
