/* Maps a quadrature point into the elements in the lanes, and refuses cells that have no sound map.
 * The map of straight simplices is found once for all their points. */
#include "points.h"

#include <math.h>
#include <string.h>

MTN_INLINED void cross(mtn_triple a, mtn_triple b, mtn_triple product) {
    MTN_FOR_LANES(e) {
        product[0][e] = a[1][e] * b[2][e] - a[2][e] * b[1][e];
        product[1][e] = a[2][e] * b[0][e] - a[0][e] * b[2][e];
        product[2][e] = a[0][e] * b[1][e] - a[1][e] * b[0][e];
    }
}

MTN_INLINED void find_tangents(mtn_point_state *points, const mtn_sample *sample) {
    const mtn_reference *reference = points->own.at.reference;
    memset(points->tangents, 0, sizeof points->tangents);
    for (int axis = 0; axis < reference->dimension; axis++) {
        if (points->straight)
            memcpy(points->tangents[axis], points->arms[axis + 1], sizeof(mtn_triple));
        for (int n = 1; !points->straight && n < reference->nodes; n++)
            for (int i = 0; i < 3; i++)
                MTN_FOR_LANES(e)
                    points->tangents[axis][i][e] += sample->slope[n][axis] * points->arms[n][i][e];
    }
}

/* As mtn_element_frame. */
MTN_INLINED void find_frame(mtn_point_state *points, const mtn_sample *sample) {
    const int dimension = points->own.at.reference->dimension;
    mtn_reals *orientation = points->orientation;
    find_tangents(points, sample);
    points->frame = points->clock;
    if (dimension == 1)
        memcpy(orientation, points->tangents[0], sizeof(mtn_triple));
    else
        cross(points->tangents[0], points->tangents[1], orientation);
    if (dimension == 3)
        MTN_FOR_LANES(e) {
            orientation[0][e] = MTN_DOT(orientation, points->tangents[2], e);
            orientation[1][e] = orientation[2][e] = 0;
            points->measure[e] = fabs(orientation[0][e]);
        }
    else
        MTN_FOR_LANES(e)
            points->measure[e] = sqrt(MTN_DOT(orientation, orientation, e)) + (dimension == 0);
}

static void refuse_cell(const mtn_point_state *points, int lane, bool tangled) {
    static const char *const collapses[] = {"", "has zero length", "has zero area",
                                            "has zero volume"};
    const mtn_mesh *mesh = points->job->mesh;
    const mtn_element cell = mtn_batch_element(points->batch, points->own.at.index[lane]);
    const double *x = cell.coordinates;
    mtn_fail(mesh->ctx, MTN_BAD_INPUT, "%s: element %lld, a %s at (%g, %g, %g), %s; %s", mesh->name,
             (long long)mesh->elements[mesh->dimension].tags[cell.slot],
             mtn_shape_name(cell.reference->shape), x[0], x[1], x[2],
             tangled ? "folds over itself" : collapses[mesh->dimension],
             tangled && cell.reference->order > 1
                 ? "refine the mesh there, or use gmsh -optimize_ho"
                 : "mesh that place again");
}

/* A cell is collapsed if its tangents are parallel to within rounding, whatever their lengths. It
 * is tangled if that is so away from its centre, or if it is turned the other way there. */
MTN_INLINED bool examine(mtn_point_state *points, bool at_centre) {
    const int dimension = points->job->dimension;
    if (dimension < points->job->mesh->dimension || dimension == 0)
        return true;
    if (at_centre)
        memcpy(points->central, points->orientation, sizeof points->central);
    mtn_reals least;
    int64_t bad[MTN_ELEMENT_LANES], any = 0;
    MTN_FOR_LANES(e)
        least[e] = 1e-24;
    for (int axis = 0; axis < dimension; axis++)
        MTN_FOR_LANES(e)
            least[e] *= MTN_DOT(points->tangents[axis], points->tangents[axis], e);
    MTN_FOR_LANES(e)
        any |= bad[e] = !(points->measure[e] * points->measure[e] > least[e]) |
                        (MTN_DOT(points->orientation, points->central, e) < 0);
    for (int e = 0; any && e < MTN_ELEMENT_LANES; e++)
        if (bad[e]) {
            refuse_cell(points, e, !at_centre);
            break;
        }
    return !any;
}

MTN_KERNEL static bool take_elements(mtn_point_state *points) {
    const mtn_quadrature *at = &points->own.at;
    const int64_t nodes = at->nodes;
    for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
        const double *x = points->batch->coordinates + 3 * nodes * at->index[e];
        const double origin[3] = {x[0], x[1], x[2]};
        for (int i = 0; i < 3; i++)
            points->origin[i][e] = origin[i];
        /* Differences keep the digits of a small cell that is far from the origin. */
        for (int64_t n = 1; n < nodes; n++)
            for (int i = 0; i < 3; i++)
                points->arms[n][i][e] = x[3 * n + i] - origin[i];
    }
    find_frame(points, at->reference->rules[MTN_CENTRE_RULE].samples);
    return examine(points, true);
}

bool mtn_points_take_elements(mtn_point_state *points) {
    return take_elements(points);
}

MTN_KERNEL static bool map(mtn_point_state *points, const mtn_sample *sample) {
    mtn_quadrature *at = &points->own.at;
    at->sample = sample;
    at->value = sample->value;
    if (!points->straight)
        find_frame(points, sample);
    MTN_FOR_LANES(e)
        at->weight[e] = sample->weight * points->measure[e];
    return points->straight || examine(points, false);
}

bool mtn_points_map(mtn_point_state *points, const mtn_sample *sample) {
    return map(points, sample);
}

/* A collapsed side has no weight, and gets zeros. */
MTN_KERNEL static void invert(mtn_point_state *points) {
    const int dimension = points->own.at.reference->dimension;
    mtn_triple *tangents = points->tangents, *duals = points->duals;
    mtn_reals *third = dimension == 3 ? tangents[2] : points->orientation, scale;
    cross(tangents[1], third, duals[0]);
    cross(third, tangents[0], duals[1]);
    cross(tangents[0], tangents[1], duals[2]);
    if (dimension == 1)
        memcpy(duals[0], tangents[0], sizeof *duals);
    MTN_FOR_LANES(e) {
        const double size = MTN_DOT(duals[0], tangents[0], e);
        scale[e] = (size != 0) / (size + (size == 0));
    }
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            MTN_FOR_LANES(e)
                duals[axis][i][e] *= scale[e] * (axis < dimension);
}

const mtn_triple *mtn_inverse_jacobian_at(mtn_quadrature *at) {
    mtn_point_state *points = mtn_points_of(at);
    if (points->duals_stamp != points->frame)
        invert(points);
    points->duals_stamp = points->frame;
    return points->duals;
}

MTN_KERNEL static void find_position(mtn_point_state *points) {
    const mtn_quadrature *at = &points->own.at;
    for (int i = 0; i < 3; i++) {
        mtn_reals offset = {0};
        for (int n = 1; n < at->nodes; n++)
            MTN_FOR_LANES(e)
                offset[e] += at->value[n] * points->arms[n][i][e];
        MTN_FOR_LANES(e)
            points->position[i][e] = offset[e] + points->origin[i][e];
    }
}

const mtn_reals *mtn_position_at(mtn_quadrature *at) {
    mtn_point_state *points = mtn_points_of(at);
    if (points->position_stamp != points->clock)
        find_position(points);
    points->position_stamp = points->clock;
    return points->position;
}
