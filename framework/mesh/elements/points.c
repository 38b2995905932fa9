/* Takes a kernel through the quadrature points of a batch, several elements at a time, and hands
 * the results in their lanes to the batch. */
#include "points.h"
#include "element_map.h"

#include <math.h>
#include <string.h>

MTN_KERNEL static void add_lanes(const mtn_point_state *points, const mtn_reals *lanes,
                                 int64_t size, double *results) {
    const int count = points->own.at.count, *places = points->queue + points->next - count;
    for (int e = 0; e < count; e++) {
        double *restrict result = results + places[e] * size;
        for (int64_t i = 0; i < size; i++)
            result[i] += lanes[i][e];
    }
}

static void hand_over(const mtn_point_state *points) {
    const mtn_quadrature *at = &points->own.at;
    const int64_t size = (int64_t)at->nodes * points->desc.components;
    if (at->vector)
        add_lanes(points, at->vector, size, points->desc.vectors);
    if (at->matrix)
        add_lanes(points, at->matrix, size * size, points->desc.matrices);
    for (int k = 0; k < points->integral_room; k++)
        for (int e = 0; points->integrals[k].stamp == points->group && e < at->count; e++)
            points->batch->terms[k][at->index[e]] = points->integrals[k].sum[e];
}

static int64_t result_count(const mtn_point_state *points) {
    const int64_t size = (int64_t)points->own.at.nodes * points->desc.components;
    return size + (points->desc.matrices ? size * size : 0);
}

static int degree_of_lanes(const mtn_point_state *points) {
    const int degree = points->desc.degree, order = points->own.at.reference->order;
    if (degree == MTN_CONSTANT_COEFFICIENTS && points->straight)
        return order;
    return degree == MTN_CONSTANT_COEFFICIENTS || degree == MTN_DEFAULT_DEGREE ? 2 * order : degree;
}

static bool fill_lanes(mtn_point_state *points) {
    mtn_quadrature *at = &points->own.at;
    const bool straight = points->next < points->straight_count;
    const int end = straight ? points->straight_count : points->desc.count;
    if (points->next == end)
        return false;
    if (points->next == 0 || straight != points->straight) {
        points->straight = straight;
        points->rule =
            mtn_mesh_rule(points->job->mesh, at->reference->shape, degree_of_lanes(points));
    }
    at->count = (int)mtn_min(end - points->next, MTN_ELEMENT_LANES);
    for (int e = 0; e < MTN_ELEMENT_LANES; e++)
        at->index[e] = points->index[points->queue[points->next + mtn_min(e, at->count - 1)]];
    points->next += at->count;
    at->points = points->rule.count;
    at->point = 0;
    points->group = ++points->clock;
    if (at->vector || at->matrix)
        memset(points->results, 0, (size_t)result_count(points) * sizeof *points->results);
    return at->points > 0 && mtn_points_take_elements(points);
}

static mtn_quadrature *visit(mtn_point_state *points, bool any) {
    mtn_quadrature *at = &points->own.at;
    points->clock++;
    if (!any || !mtn_points_map(points, &points->rule.samples[at->point])) {
        points->batch = NULL;
        return NULL;
    }
    if (points->desc.axisymmetric) {
        const double *radius = mtn_position_at(at)[0];
        for (int e = 0; e < MTN_ELEMENT_LANES; e++)
            at->weight[e] *= 2 * M_PI * radius[e];
    }
    return at;
}

mtn_quadrature *mtn_quadrature_next(mtn_quadrature *at) {
    mtn_point_state *points = mtn_points_of(at);
    if (++points->own.at.point < points->rule.count)
        return visit(points, true);
    hand_over(points);
    return visit(points, fill_lanes(points));
}

static void queue_elements(mtn_point_state *points) {
    const mtn_reference *reference = points->own.at.reference;
    int last = points->desc.count;
    points->straight_count = points->next = 0;
    for (int k = 0; k < points->desc.count; k++) {
        points->index[k] = points->desc.index ? points->desc.index[k] : k;
        bool straight = reference->simplex;
        if (straight && reference->order > 1) {
            const mtn_element element = mtn_batch_element(points->batch, points->index[k]);
            straight = mtn_element_is_straight(&element);
        }
        points->queue[straight ? points->straight_count++ : --last] = k;
    }
}

static mtn_quadrature *start(const mtn_element_batch *batch, const mtn_quadrature_desc *desc) {
    const mtn_element_loop *job = (const mtn_element_loop *)batch->loop;
    mtn_point_state **kept = &job->points[batch->thread];
    mtn_point_state *points = *kept ? *kept : (*kept = mtn_alloc(job->loop.ctx, 1, sizeof **kept));
    if (!points || !mtn_points_ended(job, batch->thread))
        return NULL;
    mtn_quadrature *at = &points->own.at;
    points->own.points = points->corners.points = points;
    points->job = job;
    points->desc = *desc;
    at->reference = mtn_shape_reference(batch->shape);
    at->nodes = at->reference->nodes;
    points->results = mtn_points_room(points, points->results, &points->result_room,
                                      result_count(points) + 1, sizeof *points->results);
    if (!points->results)
        return NULL;
    at->vector = desc->vectors ? points->results : NULL;
    at->matrix = desc->matrices ? points->results + (ptrdiff_t)at->nodes * desc->components : NULL;
    points->batch = batch;
    queue_elements(points);
    return visit(points, fill_lanes(points));
}

mtn_quadrature *mtn_quadrature_first(const mtn_element_batch *batch, int degree) {
    const mtn_quadrature_desc whole =
        MTN_QUADRATURE(.degree = degree, .count = (int)batch->count,
                       .components = ((const mtn_element_loop *)batch->loop)->components,
                       .matrices = batch->matrices, .vectors = batch->vectors);
    return start(batch, &whole);
}

mtn_quadrature *mtn_quadrature_first_of(const mtn_element_batch *batch,
                                        const mtn_quadrature_desc *desc) {
    mtn_quadrature_desc part;
    if (!mtn_desc_copy(batch->loop->ctx, &part, sizeof part, desc))
        return NULL;
    bool valid = part.count >= 0 && part.count <= batch->count && (part.index || part.count == 0) &&
                 part.components >= (part.matrices || part.vectors);
    for (int k = 0; valid && k < part.count; k++)
        valid = part.index[k] >= 0 && part.index[k] < batch->count;
    if (!valid)
        mtn_fail(batch->loop->ctx, MTN_FAILED,
                 "%s needs positions in the batch, and the components of its results", __func__);
    return valid ? start(batch, &part) : NULL;
}

mtn_quadrature *mtn_corners_at(mtn_quadrature *at) {
    mtn_point_state *points = mtn_points_of(at);
    mtn_quadrature *corners = &points->corners.at;
    *corners = points->own.at;
    corners->nodes = corners->reference->corners;
    corners->sample += points->rule.count;
    corners->value = corners->sample->value;
    return corners;
}

double *mtn_integral_at(mtn_quadrature *at, int reduction) {
    mtn_point_state *points = mtn_points_of(at);
    const mtn_loop *loop = &points->job->loop;
    points->integrals = mtn_points_room(points, points->integrals, &points->integral_room,
                                        loop->reduction_count, sizeof *points->integrals);
    if (reduction < 0 || reduction >= points->integral_room) {
        mtn_fail(loop->ctx, MTN_FAILED,
                 "%s: the loop has no reduction %d; add it with mtn_loop_reduces, or run the loop "
                 "with mtn_loop_evaluate",
                 __func__, reduction);
        return points->outward;
    }
    mtn_point_integral *integral = &points->integrals[reduction];
    if (integral->stamp != points->group)
        *integral = (mtn_point_integral){.stamp = points->group};
    return integral->sum;
}

bool mtn_points_ended(const mtn_element_loop *job, int thread) {
    mtn_point_state *points = job->points[thread];
    if (!points || !points->batch)
        return true;
    points->batch = NULL;
    mtn_fail(job->loop.ctx, MTN_FAILED,
             "%s: the kernel has left an MTN_FOR_QUADRATURE early, or begun one inside another, "
             "which loses results; run each to its end",
             job->loop.call);
    return false;
}

void mtn_points_free(const mtn_element_loop *job) {
    mtn_context *ctx = job->loop.ctx;
    for (int thread = 0; job->points && thread < ctx->threads; thread++) {
        mtn_point_state *points = job->points[thread];
        if (!points)
            continue;
        mtn_free(ctx, points->results);
        mtn_free(ctx, points->fields);
        mtn_free(ctx, points->integrals);
        mtn_free(ctx, points);
    }
    mtn_free(ctx, (void *)job->points);
}
