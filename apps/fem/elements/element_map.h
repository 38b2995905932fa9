/* An element of a mesh, and the map to it from its reference element. */
#ifndef FEM_ELEMENTS_ELEMENT_MAP_H
#define FEM_ELEMENTS_ELEMENT_MAP_H

#include "reference.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* For functions that take the node count and dimension, so that constants unroll their loops. */
#define FEM_INLINE static inline __attribute__((always_inline))

typedef struct {
    const fem_reference *reference;
    int64_t slot;
    const int64_t *nodes;      /* slots */
    const double *coordinates; /* x, y, z for each node */
    int thread;                /* that is working on it */
    int outward;  /* of a side under pressure: 1 if fem_normal leaves the body, or else -1 */
    double datum; /* the temperature from which its terms measure the unknown */
} fem_element;

/* The map's derivative at one point. Elements of any dimension lie in three-dimensional space. */
typedef struct {
    double tangents[3][3]; /* along each reference axis */
    double orientation[3]; /* a line's tangent, a surface's normal, or (determinant, 0, 0) */
    double measure;        /* the length of the orientation, so never negative */
} fem_frame;

FEM_INLINE double fem_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FEM_INLINE void fem_cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

FEM_INLINE fem_frame fem_frame_sized(const fem_element *element, const fem_sample *sample,
                                     int nodes, int dimension) {
    const double *x = element->coordinates;
    fem_frame frame = {.orientation = {1}};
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
FEM_INLINE void fem_frame_invert(const fem_frame *frame, int dimension, double duals[3][3]) {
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
FEM_INLINE void fem_gradients(const fem_frame *frame, const fem_sample *sample, int nodes,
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

fem_frame fem_frame_at(const fem_element *element, const fem_sample *sample);
void fem_position(const fem_element *element, const fem_sample *sample, double position[3]);

/* The vector from the first node to a sample. */
void fem_offset(const fem_element *element, const fem_sample *sample, double offset[3]);

/* The gradient of a field with `count` components at each node slot, at each point of a rule:
 * slopes[q][i][j] is that of component i along axis j. */
void fem_slopes(const fem_element *cell, const fem_rule *rule, const double *field, int count,
                double slopes[][3][3]);

/* Of a surface, or of a line in the x-y plane. Its length is the frame's measure. */
void fem_normal(const fem_element *side, const fem_sample *sample, double normal[3]);

/* Interpolates a field that has `count` components at each node slot. */
void fem_interpolate(const fem_element *element, const fem_sample *sample, const double *field,
                     int count, double *values);

/* Whether it is a simplex whose Jacobian is constant to within rounding. */
bool fem_is_straight(const fem_element *element);

/* fem_slopes, for constant sizes. */
FEM_INLINE void fem_slopes_sized(const fem_element *cell, const fem_rule *rule, const double *field,
                                 int count, int nodes, int dimension, double slopes[][3][3]) {
    const bool straight = rule->count > 1 && fem_is_straight(cell);
    double rises[FEM_MOST_NODES][3], duals[3][3] = {{0}};
    for (int n = 1; n < nodes; n++)
        for (int i = 0; i < count; i++)
            rises[n][i] = field[cell->nodes[n] * count + i] - field[cell->nodes[0] * count + i];
    for (int q = 0; q < rule->count; q++) {
        const fem_sample *sample = &rule->samples[q];
        if (q == 0 || !straight) {
            const fem_frame frame = fem_frame_sized(cell, sample, nodes, dimension);
            fem_frame_invert(&frame, dimension, duals);
        }
        for (int i = 0; i < count; i++) {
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

/* Its length, area or volume, whichever way round its nodes go. */
double fem_measure(const fem_element *element);

typedef enum { FEM_SOUND, FEM_COLLAPSED, FEM_TANGLED } fem_health;

/* Whether the Jacobian vanishes, or changes sign, at the points that assembly uses. */
fem_health fem_examine(const fem_element *cell);

/* Finds a sample of the cell at or close to a point, and returns its distance from the point. */
double fem_locate(const fem_element *cell, const double point[3], fem_sample *sample);

#endif
