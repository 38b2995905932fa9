/* Maps one element from its reference element, and finds a point in it. */
#include "element_map.h"

#include "mesh.h"
#include <string.h>

mtn_element mtn_batch_element(const mtn_element_batch *batch, int64_t position) {
    const mtn_reference *reference = mtn_shape_reference(batch->shape);
    const int64_t first = position * reference->nodes;
    return (mtn_element){reference, batch->elements[position], &batch->nodes[first],
                         &batch->coordinates[3 * first], .thread = batch->thread};
}

mtn_element mtn_mesh_element_at(const mtn_mesh *mesh, int dimension, int64_t slot,
                                mtn_element_room *room) {
    mtn_shape shape = mtn_mesh_element(mesh, dimension, slot, room->nodes);
    if (mesh && mtn_ok(mesh->ctx)) {
        const double *coordinates = mesh->coordinates->data;
        for (int64_t n = 0; n < mtn_shapes[shape].nodes; n++)
            memcpy(&room->coordinates[3 * n], &coordinates[3 * room->nodes[n]], 3 * sizeof(double));
    } else {
        *room = (mtn_element_room){0};
        shape = MTN_POINT1;
    }
    return (mtn_element){mtn_shape_reference(shape), slot, room->nodes, room->coordinates,
                         .thread = 0};
}

mtn_frame mtn_element_frame(const mtn_element *element, const mtn_sample *sample) {
    const mtn_reference *reference = element->reference;
    if (reference->shape == MTN_TET4)
        return mtn_frame_sized(element, sample, 4, 3);
    if (reference->shape == MTN_TET10)
        return mtn_frame_sized(element, sample, 10, 3);
    if (reference->shape == MTN_TRI3)
        return mtn_frame_sized(element, sample, 3, 2);
    return mtn_frame_sized(element, sample, reference->nodes, reference->dimension);
}

void mtn_element_offset(const mtn_element *element, const mtn_sample *sample, double offset[3]) {
    const double *x = element->coordinates;
    double sum[3] = {0};
    for (int n = 1; n < element->reference->nodes; n++)
        for (int i = 0; i < 3; i++)
            sum[i] += sample->value[n] * (x[3 * n + i] - x[i]);
    for (int i = 0; i < 3; i++)
        offset[i] = sum[i];
}

void mtn_element_position(const mtn_element *element, const mtn_sample *sample,
                          double position[3]) {
    mtn_element_offset(element, sample, position);
    for (int i = 0; i < 3; i++)
        position[i] += element->coordinates[i];
}

MTN_INLINED void gradients_sized(const mtn_element *element, const mtn_rule *rule, int nodes,
                                 int dimension, double *restrict weights,
                                 double *restrict gradients) {
    const bool straight = rule->count > 1 && mtn_element_is_straight(element);
    double duals[3][3] = {{0}}, measure = 0;
    for (int q = 0; q < rule->count; q++) {
        const mtn_sample *sample = &rule->samples[q];
        if (q == 0 || !straight) {
            const mtn_frame frame = mtn_frame_sized(element, sample, nodes, dimension);
            if (dimension > 0)
                mtn_frame_invert(&frame, dimension, duals);
            measure = frame.measure;
        }
        weights[q] = sample->weight * measure;
        for (int n = 0; n < nodes; n++)
            for (int i = 0; i < 3; i++)
                *gradients++ = sample->slope[n][0] * duals[0][i] +
                               sample->slope[n][1] * duals[1][i] +
                               sample->slope[n][2] * duals[2][i];
    }
}

MTN_KERNEL static void find_gradients(const mtn_element *element, const mtn_rule *rule,
                                      double *weights, double *gradients) {
    const mtn_reference *reference = element->reference;
    if (reference->shape == MTN_TET4)
        gradients_sized(element, rule, 4, 3, weights, gradients);
    else if (reference->shape == MTN_TET10)
        gradients_sized(element, rule, 10, 3, weights, gradients);
    else if (reference->dimension == 3)
        gradients_sized(element, rule, reference->nodes, 3, weights, gradients);
    else
        gradients_sized(element, rule, reference->nodes, (int)mtn_min(reference->dimension, 2),
                        weights, gradients);
}

void mtn_element_gradients(const mtn_element *element, const mtn_rule *rule, double *weights,
                           double *gradients) {
    find_gradients(element, rule, weights, gradients);
}

void mtn_element_interpolate(const mtn_element *element, const mtn_sample *sample,
                             const double *field, int components, double *values) {
    for (int i = 0; i < components; i++) {
        double sum = 0;
        for (int n = 0; n < element->reference->nodes; n++)
            sum += sample->value[n] * field[element->nodes[n] * components + i];
        values[i] = sum;
    }
}

MTN_INLINED void slopes_sized(const mtn_element *element, const mtn_rule *rule, const double *field,
                              int components, int nodes, int dimension, double slopes[][3][3]) {
    const bool straight = rule->count > 1 && mtn_element_is_straight(element);
    double rises[MTN_MOST_ELEMENT_NODES][3], duals[3][3] = {{0}};
    for (int n = 1; n < nodes; n++)
        for (int i = 0; i < components; i++)
            rises[n][i] = field[element->nodes[n] * components + i] -
                          field[element->nodes[0] * components + i];
    for (int q = 0; q < rule->count; q++) {
        const mtn_sample *sample = &rule->samples[q];
        if (q == 0 || !straight) {
            const mtn_frame frame = mtn_frame_sized(element, sample, nodes, dimension);
            mtn_frame_invert(&frame, dimension, duals);
        }
        for (int i = 0; i < components; i++) {
            double along[3] = {0};
            for (int n = 1; n < nodes; n++)
                for (int axis = 0; axis < dimension; axis++)
                    along[axis] += rises[n][i] * sample->slope[n][axis];
            for (int j = 0; j < 3; j++)
                slopes[q][i][j] =
                    along[0] * duals[0][j] + along[1] * duals[1][j] + along[2] * duals[2][j];
        }
    }
}

MTN_KERNEL static void find_slopes(const mtn_element *element, const mtn_rule *rule,
                                   const double *field, int components, double slopes[][3][3]) {
    const mtn_reference *reference = element->reference;
    if (reference->shape == MTN_TET4 && components == 1)
        slopes_sized(element, rule, field, 1, 4, 3, slopes);
    else if (reference->shape == MTN_TET10 && components == 1)
        slopes_sized(element, rule, field, 1, 10, 3, slopes);
    else if (reference->shape == MTN_TET10)
        slopes_sized(element, rule, field, components, 10, 3, slopes);
    else if (reference->dimension == 3)
        slopes_sized(element, rule, field, components, reference->nodes, 3, slopes);
    else
        slopes_sized(element, rule, field, components, reference->nodes,
                     reference->dimension == 2 ? 2 : 1, slopes);
}

void mtn_element_slopes(const mtn_element *element, const mtn_rule *rule, const double *field,
                        int components, double slopes[][3][3]) {
    find_slopes(element, rule, field, components, slopes);
}

bool mtn_element_is_straight(const mtn_element *element) {
    const mtn_reference *reference = element->reference;
    const double *x = element->coordinates;
    for (int n = reference->dimension + 1; reference->simplex && n < reference->nodes; n++) {
        double offset[3], miss[3];
        for (int i = 0; i < 3; i++) {
            miss[i] = offset[i] = x[3 * n + i] - x[i];
            for (int axis = 0; axis < reference->dimension; axis++)
                miss[i] -= reference->positions[n][axis] * (x[3 * (axis + 1) + i] - x[i]);
        }
        if (mtn_dot3(miss, miss) > 1e-24 * mtn_dot3(offset, offset))
            return false;
    }
    return reference->simplex;
}

/* One Gauss-Newton step that stays inside the reference cell. Returns its longest component. */
static double step_towards(const mtn_element *element, const double miss[3], mtn_sample *sample) {
    const mtn_reference *reference = element->reference;
    const mtn_frame frame = mtn_element_frame(element, sample);
    double duals[3][3] = {{0}}, longest = 0;
    mtn_frame_invert(&frame, reference->dimension, duals);
    for (int axis = reference->dimension - 1; axis >= 0; axis--) {
        const double wanted = sample->at[axis] + mtn_dot3(duals[axis], miss);
        const double next = fmax(0, fmin(wanted, mtn_reference_limit(reference, axis, sample->at)));
        longest = fmax(longest, fabs(next - sample->at[axis]));
        sample->at[axis] = next;
    }
    mtn_reference_sample(reference, sample);
    return longest;
}

double mtn_element_locate(const mtn_element *element, const double point[3], mtn_sample *sample) {
    *sample = element->reference->rules[MTN_CENTRE_RULE].samples[0];
    double moved = 1;
    for (int steps = 0;; steps++) {
        double miss[3];
        mtn_element_offset(element, sample, miss);
        for (int i = 0; i < 3; i++)
            miss[i] = (point[i] - element->coordinates[i]) - miss[i];
        if (moved < 1e-13 || steps == 40)
            return sqrt(mtn_dot3(miss, miss));
        moved = step_towards(element, miss, sample);
    }
}
