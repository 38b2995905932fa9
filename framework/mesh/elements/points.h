/* What a thread keeps while a kernel visits quadrature points. */
#ifndef MTN_POINTS_H
#define MTN_POINTS_H

#include "element_loop.h"
#include <muntin/element.h>

/* A stamp tells for which elements, or which point of them, a quantity was last computed. */
typedef int64_t mtn_stamp;

/* A point, with the shape functions of the elements or of their corners. */
typedef struct {
    _Alignas(64) mtn_quadrature at;
    struct mtn_point_state *points;
    mtn_stamp stamp;
    _Alignas(64) mtn_triple gradients[MTN_MOST_ELEMENT_NODES];
} mtn_point_basis;

/* One component of a field that the loop reads. The results are by basis. */
typedef struct {
    _Alignas(64) mtn_reals nodal[MTN_MOST_ELEMENT_NODES], value[2];
    mtn_triple gradient[2];
    mtn_stamp stamp, gradient_stamps[2];
    bool constant;
} mtn_point_field;

typedef struct {
    _Alignas(64) mtn_reals sum;
    mtn_stamp stamp;
} mtn_point_integral;

typedef struct mtn_point_state {
    mtn_point_basis own, corners;
    mtn_triple origin, arms[MTN_MOST_ELEMENT_NODES]; /* the first node, and the way to each */
    mtn_triple tangents[3], orientation, duals[3], position, normal;
    mtn_triple central; /* the orientation at the centre */
    mtn_reals measure, outward;

    const mtn_element_loop *job;
    const mtn_element_batch *batch; /* NULL between quadrature loops */
    mtn_quadrature_desc desc;
    mtn_rule rule;
    /* Places in desc.index: straight simplices come first, and share lanes with no others, so that
     * an element's bits do not depend on its company. */
    int queue[MTN_BATCH_ELEMENTS], index[MTN_BATCH_ELEMENTS], straight_count, next;
    bool straight;
    mtn_stamp clock, group, frame; /* now; when the lanes were filled; when the frame changed */
    mtn_stamp duals_stamp, position_stamp, normal_stamp, outward_stamp;

    mtn_reals *results;
    mtn_point_field *fields;
    mtn_point_integral *integrals;
    int64_t result_room, field_room, integral_room;
} mtn_point_state;

static inline mtn_point_state *mtn_points_of(const mtn_quadrature *at) {
    return ((const mtn_point_basis *)at)->points;
}

/* Makes sure that a thread's array has `count` items. It has zeros if it had to grow. */
static inline void *mtn_points_room(const mtn_point_state *points, void *array, int64_t *room,
                                    int64_t count, size_t size) {
    if (count <= *room)
        return array;
    mtn_free(points->job->loop.ctx, array);
    array = mtn_alloc(points->job->loop.ctx, count, size);
    *room = array ? count : 0;
    return array;
}

/* point_geometry.c. The first takes in the lanes' coordinates, and the second moves to a sample.
 * Both return false if they have refused a cell. */
bool mtn_points_take_elements(mtn_point_state *points);
bool mtn_points_map(mtn_point_state *points, const mtn_sample *sample);

#endif
