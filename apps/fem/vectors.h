/* Small arithmetic that the program's kernels share. */
#ifndef FEM_VECTORS_H
#define FEM_VECTORS_H

#include <math.h>
#include <muntin.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FEM_MOST_UNKNOWNS = 3 * MTN_MOST_ELEMENT_NODES, FEM_MOST_SIDES = 6 };

/* For functions that take the node count and dimension, so that constants unroll their loops. */
#define FEM_INLINE static inline __attribute__((always_inline))

FEM_INLINE double fem_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FEM_INLINE void fem_cross(const double a[3], const double b[3], double product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

FEM_INLINE mtn_frame fem_frame_sized(const mtn_element *element, const mtn_sample *sample,
                                     int nodes, int dimension) {
    const double *x = element->coordinates;
    mtn_frame frame = {.orientation = {1}};
    /* Differences keep the digits of a small cell that is far from the origin. */
    for (int n = 1; n < nodes; n++)
        for (int axis = 0; axis < dimension; axis++)
            for (int i = 0; i < 3; i++)
                frame.tangents[axis][i] += sample->slope[n][axis] * (x[3 * n + i] - x[i]);
    double normal[3];
    fem_cross(frame.tangents[0], frame.tangents[1], normal);
    if (dimension == 3)
        frame.orientation[0] = fem_dot(normal, frame.tangents[2]);
    else if (dimension > 0)
        for (int i = 0; i < 3; i++)
            frame.orientation[i] = dimension == 2 ? normal[i] : frame.tangents[0][i];
    frame.measure = dimension == 3 ? fabs(frame.orientation[0])
                                   : sqrt(fem_dot(frame.orientation, frame.orientation));
    return frame;
}

/* The gradient in space of each reference coordinate. */
FEM_INLINE void fem_frame_invert(const mtn_frame *frame, int dimension, double duals[3][3]) {
    const double *third = dimension == 3 ? frame->tangents[2] : frame->orientation;
    fem_cross(frame->tangents[1], third, duals[0]);
    fem_cross(third, frame->tangents[0], duals[1]);
    fem_cross(frame->tangents[0], frame->tangents[1], duals[2]);
    if (dimension == 1)
        for (int i = 0; i < 3; i++)
            duals[0][i] = frame->tangents[0][i];
    const double scale = 1 / fem_dot(duals[0], frame->tangents[0]);
    for (int axis = 0; axis < dimension; axis++)
        for (int i = 0; i < 3; i++)
            duals[axis][i] *= scale;
}

/* The gradient in space of each shape function. */
FEM_INLINE void fem_gradients(const mtn_frame *frame, const mtn_sample *sample, int nodes,
                              int dimension, double gradients[][3]) {
    double duals[3][3];
    fem_frame_invert(frame, dimension, duals);
    for (int n = 0; n < nodes; n++)
        for (int i = 0; i < 3; i++) {
            gradients[n][i] = sample->slope[n][0] * duals[0][i];
            for (int axis = 1; axis < dimension; axis++)
                gradients[n][i] += sample->slope[n][axis] * duals[axis][i];
        }
}

typedef enum { FEM_SOUND, FEM_COLLAPSED, FEM_TANGLED } fem_health;

static inline void fem_normal(const mtn_element *side, const mtn_sample *sample, double normal[3]) {
    const mtn_frame frame = mtn_element_frame(side, sample);
    const double up[3] = {0, 0, 1};
    fem_cross(frame.tangents[0], side->reference->dimension == 2 ? frame.tangents[1] : up, normal);
}

static inline bool is_collapsed(const mtn_frame *frame, int dimension) {
    double least_square = 1e-24;
    for (int axis = 0; axis < dimension; axis++)
        least_square *= fem_dot(frame->tangents[axis], frame->tangents[axis]);
    return !(frame->measure * frame->measure > least_square);
}

static inline fem_health fem_examine(const mtn_element *cell) {
    const mtn_rule *rules = cell->reference->rules;
    const int dimension = cell->reference->dimension;
    const mtn_frame centre = mtn_element_frame(cell, rules[MTN_CENTRE_RULE].samples);
    if (is_collapsed(&centre, dimension))
        return FEM_COLLAPSED;
    if (mtn_element_is_straight(cell))
        return FEM_SOUND;
    for (int q = 0; q < rules[MTN_STANDARD_RULE].count; q++) {
        const mtn_frame frame = mtn_element_frame(cell, &rules[MTN_STANDARD_RULE].samples[q]);
        if (is_collapsed(&frame, dimension) || fem_dot(frame.orientation, centre.orientation) < 0)
            return FEM_TANGLED;
    }
    return FEM_SOUND;
}

#endif
