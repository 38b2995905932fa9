/* The map to an element from its reference element. */
#ifndef MTN_ELEMENT_MAP_H
#define MTN_ELEMENT_MAP_H

#include "reference.h"
#include "runtime.h"
#include "volumes/faces.h"
#include <math.h>

/* mtn_element_frame, for constant sizes that unroll its loops. */
MTN_INLINED mtn_frame mtn_frame_sized(const mtn_element *element, const mtn_sample *sample,
                                      int nodes, int dimension) {
    const double *x = element->coordinates;
    mtn_frame frame = {.orientation = {1}};
    /* Differences keep the digits of a small cell that is far from the origin. */
    for (int n = 1; n < nodes; n++)
        for (int axis = 0; axis < dimension; axis++)
            for (int i = 0; i < 3; i++)
                frame.tangents[axis][i] += sample->slope[n][axis] * (x[3 * n + i] - x[i]);
    double normal[3];
    mtn_cross3(frame.tangents[0], frame.tangents[1], normal);
    if (dimension == 3)
        frame.orientation[0] = mtn_dot3(normal, frame.tangents[2]);
    else if (dimension > 0)
        for (int i = 0; i < 3; i++)
            frame.orientation[i] = dimension == 2 ? normal[i] : frame.tangents[0][i];
    frame.measure = dimension == 3 ? fabs(frame.orientation[0])
                                   : sqrt(mtn_dot3(frame.orientation, frame.orientation));
    return frame;
}

/* The gradient in space of each reference coordinate. */
MTN_INLINED void mtn_frame_invert(const mtn_frame *frame, int dimension, double duals[3][3]) {
    const double *third = dimension == 3 ? frame->tangents[2] : frame->orientation;
    mtn_cross3(frame->tangents[1], third, duals[0]);
    mtn_cross3(third, frame->tangents[0], duals[1]);
    mtn_cross3(frame->tangents[0], frame->tangents[1], duals[2]);
    if (dimension == 1)
        for (int i = 0; i < 3; i++)
            duals[0][i] = frame->tangents[0][i];
    const double scale = 1 / mtn_dot3(duals[0], frame->tangents[0]);
    for (int axis = 0; axis < dimension; axis++)
        for (int i = 0; i < 3; i++)
            duals[axis][i] *= scale;
}

/* The vector from the first node to a sample. */
void mtn_element_offset(const mtn_element *element, const mtn_sample *sample, double offset[3]);

/* Whether it is a simplex whose Jacobian is constant to within rounding. */
bool mtn_element_is_straight(const mtn_element *element);

/* Finds a sample of the element at or close to a point, and returns its distance from the point. */
double mtn_element_locate(const mtn_element *element, const double point[3], mtn_sample *sample);

#endif
