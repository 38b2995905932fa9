/* The gradients of shape functions, and the values and gradients of fields, at a quadrature point.
 */
#include "points.h"

#include <string.h>

/* Gradients of first order are the same at every point of a straight simplex. */
static mtn_stamp gradient_stamp(const mtn_quadrature *at) {
    const mtn_point_state *points = mtn_points_of(at);
    return points->straight && at->nodes == at->reference->corners ? points->group : points->clock;
}

MTN_KERNEL static void find_shape_gradients(mtn_point_basis *basis, const mtn_triple *duals) {
    for (int n = 0; n < basis->at.nodes; n++) {
        const double *slope = basis->at.sample->slope[n];
        for (int i = 0; i < 3; i++)
            MTN_FOR_LANES(e)
                basis->gradients[n][i][e] = slope[0] * duals[0][i][e] + slope[1] * duals[1][i][e] +
                                            slope[2] * duals[2][i][e];
    }
}

const mtn_triple *mtn_shape_gradients(mtn_quadrature *at) {
    mtn_point_basis *basis = (mtn_point_basis *)at;
    if (basis->stamp != gradient_stamp(at))
        find_shape_gradients(basis, mtn_inverse_jacobian_at(at));
    basis->stamp = gradient_stamp(at);
    return basis->gradients;
}

static void gather(const mtn_point_state *points, const mtn_field *field, const double *values,
                   mtn_point_field *found) {
    const mtn_element_batch *batch = points->batch;
    const mtn_quadrature *at = &points->own.at;
    const int64_t components = field->entry.components, nodes = at->nodes;
    found->constant = field->layout != points->job->mesh->nodes;
    for (int e = 0; e < MTN_ELEMENT_LANES; e++) {
        const int64_t *slots =
            found->constant ? &batch->elements[at->index[e]] : &batch->nodes[at->index[e] * nodes];
        for (int64_t n = 0; n < (found->constant ? 1 : nodes); n++)
            found->nodal[n][e] = values[slots[n] * components];
    }
    found->stamp = points->group;
}

/* The nodal values of one component in the lanes, or NULL after an error. */
static mtn_point_field *field_at(mtn_point_state *points, int input, int component,
                                 const char *call) {
    const mtn_loop *loop = &points->job->loop;
    const mtn_field *field = NULL;
    int64_t total = 0, first = 0;
    for (int k = 0, reads = 0; k < loop->use_count; k++) {
        if (!loop->uses[k].read)
            continue;
        if (reads++ == input) {
            field = loop->uses[k].field;
            first = total;
        }
        total += loop->uses[k].field->entry.components;
    }
    if (!field) {
        mtn_fail(loop->ctx, MTN_FAILED,
                 "%s: the loop has no input %d; declare each field with mtn_loop_reads", call,
                 input);
        return NULL;
    }
    if (field->entry.type != MTN_DOUBLE || component < 0 || component >= field->entry.components ||
        (field->layout != loop->layout && field->layout != points->job->mesh->nodes)) {
        mtn_fail(loop->ctx, MTN_FAILED,
                 "%s: field \"%s\" has no component %d of doubles on the loop's nodes or elements",
                 call, field->name, component);
        return NULL;
    }
    points->fields =
        mtn_points_room(points, points->fields, &points->field_room, total, sizeof *points->fields);
    mtn_point_field *found = points->fields ? &points->fields[first + component] : NULL;
    if (found && found->stamp != points->group)
        gather(points, field, points->batch->in[input] + component, found);
    return found;
}

static const mtn_triple zeros;

MTN_KERNEL static void interpolate(const mtn_quadrature *at, const mtn_reals *nodal,
                                   double *value) {
    mtn_reals sum = {0};
    for (int n = 0; n < at->nodes; n++)
        MTN_FOR_LANES(e)
            sum[e] += at->value[n] * nodal[n][e];
    memcpy(value, sum, sizeof sum);
}

const double *mtn_value_at(mtn_quadrature *at, int input, int component) {
    mtn_point_state *points = mtn_points_of(at);
    mtn_point_field *field = field_at(points, input, component, __func__);
    if (!field || field->constant)
        return field ? field->nodal[0] : zeros[0];
    double *value = field->value[at != &points->own.at];
    interpolate(at, field->nodal, value);
    return value;
}

/* Differences keep the digits of a small change in a large value. */
MTN_KERNEL static void differentiate(const mtn_quadrature *at, const mtn_reals *nodal,
                                     const mtn_triple *duals, mtn_reals *gradient) {
    mtn_triple along = {{0}};
    for (int n = 1; n < at->nodes; n++)
        for (int axis = 0; axis < 3; axis++)
            MTN_FOR_LANES(e)
                along[axis][e] += (nodal[n][e] - nodal[0][e]) * at->sample->slope[n][axis];
    for (int i = 0; i < 3; i++)
        MTN_FOR_LANES(e)
            gradient[i][e] = along[0][e] * duals[0][i][e] + along[1][e] * duals[1][i][e] +
                             along[2][e] * duals[2][i][e];
}

const mtn_reals *mtn_gradient_at(mtn_quadrature *at, int input, int component) {
    mtn_point_state *points = mtn_points_of(at);
    mtn_point_field *field = field_at(points, input, component, __func__);
    if (!field || field->constant)
        return zeros;
    const int basis = at != &points->own.at;
    if (field->gradient_stamps[basis] != gradient_stamp(at))
        differentiate(at, field->nodal, mtn_inverse_jacobian_at(at), field->gradient[basis]);
    field->gradient_stamps[basis] = gradient_stamp(at);
    return field->gradient[basis];
}
