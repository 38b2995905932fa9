/* Reference elements, and one element of a mesh at a time, for work that <muntin/element.h> does
 * not do for many at once. Every call may come from any thread.
 *
 * A line, square or cube spans 0 to 1 along each axis. A triangle or tetrahedron has a corner at
 * the origin and one at 1 on each axis, and a prism is that triangle, from 0 to 1 in z. A pyramid
 * has its apex at the origin, and that square at z = 1 as its base. */
#ifndef MUNTIN_REFERENCE_H
#define MUNTIN_REFERENCE_H

#include <muntin/assembly.h>

/* The shape functions and their derivatives at one point of a reference element. */
typedef struct {
    double weight; /* in its rule */
    double at[3];
    double value[MTN_MOST_ELEMENT_NODES];
    double slope[MTN_MOST_ELEMENT_NODES][3];
} mtn_sample;

typedef struct {
    int count;
    const mtn_sample *samples;
} mtn_rule;

/* None of these has more than MTN_MOST_ELEMENT_NODES points. */
typedef enum {
    MTN_CENTRE_RULE,   /* one point: exact for the measure of a straight simplex */
    MTN_STRAIGHT_RULE, /* exact for constant coefficients on a straight simplex */
    MTN_STANDARD_RULE, /* exact for a solid's volume, a straight side's mass, and the patch test */
    MTN_NODAL_RULE     /* the nodes themselves, with weights of 0 */
} mtn_rule_kind;

/* Muntin makes these, and may add members at the end. */
typedef struct {
    mtn_shape shape;
    int dimension, nodes, corners, order;
    bool simplex;
    double positions[MTN_MOST_ELEMENT_NODES][3]; /* of the nodes */
    unsigned between[MTN_MOST_ELEMENT_NODES];    /* a bit for each corner that a node is amid */
    int side_count;
    unsigned sides[6]; /* a bit for each corner that is on it */
    mtn_rule rules[4]; /* by mtn_rule_kind */
} mtn_reference;

/* A constant that lasts as long as the program, or NULL for a number that is no shape. */
MTN_API const mtn_reference *mtn_shape_reference(mtn_shape shape);

enum { MTN_MOST_DEGREE = 63 };

/* A rule that is exact for polynomials up to a degree from 1 to MTN_MOST_DEGREE, and lasts as long
 * as the mesh. It is empty after an error. */
MTN_API mtn_rule mtn_mesh_rule(mtn_mesh *mesh, mtn_shape shape, int degree);

/* Fills in the values and slopes at sample->at. */
MTN_API void mtn_reference_sample(const mtn_reference *reference, mtn_sample *sample);

typedef struct {
    const mtn_reference *reference;
    int64_t slot;
    const int64_t *nodes;      /* slots */
    const double *coordinates; /* x, y, z for each node */
    int thread;                /* of its batch, or 0 */
} mtn_element;

/* The element at a position in a batch, for as long as the batch lasts. */
MTN_API mtn_element mtn_batch_element(const mtn_element_batch *batch, int64_t position);

/* Where an element outside a batch has its nodes and coordinates. */
typedef struct {
    int64_t nodes[MTN_MOST_ELEMENT_NODES];
    double coordinates[3 * MTN_MOST_ELEMENT_NODES];
} mtn_element_room;

/* The element in a slot. After an error it is a point at the origin. */
MTN_API mtn_element mtn_mesh_element_at(const mtn_mesh *mesh, int dimension, int64_t slot,
                                        mtn_element_room *room);

/* The derivative of the map from the reference element. Every element lies in 3-D space. */
typedef struct {
    double tangents[3][3]; /* along each reference axis */
    double orientation[3]; /* a line's tangent, a surface's normal, or (determinant, 0, 0) */
    double measure;        /* the length of the orientation, so never negative */
} mtn_frame;

MTN_API mtn_frame mtn_element_frame(const mtn_element *element, const mtn_sample *sample);

MTN_API void mtn_element_position(const mtn_element *element, const mtn_sample *sample,
                                  double position[3]);

/* For each point q of a rule: its weight in space, and from gradients[3 * (q * nodes + a)] the
 * gradient of node a's shape function. The element must not be collapsed. */
MTN_API void mtn_element_gradients(const mtn_element *element, const mtn_rule *rule,
                                   double *weights, double *gradients);

/* These take an array with `components` doubles at each node slot. The second takes up to 3, and
 * for each point q of a rule sets slopes[q][i][j], the derivative of component i along axis j. */
MTN_API void mtn_element_interpolate(const mtn_element *element, const mtn_sample *sample,
                                     const double *field, int components, double *values);
MTN_API void mtn_element_slopes(const mtn_element *element, const mtn_rule *rule,
                                const double *field, int components, double slopes[][3][3]);

enum { MTN_MOST_POLYNOMIALS = 4 };

/* Polynomials on one element, onto which a field is projected. Each is a combination of 1 and the
 * x, y and z from the element's first node. */
typedef struct {
    int count;
    double coefficients[MTN_MOST_POLYNOMIALS][MTN_MOST_POLYNOMIALS];
} mtn_polynomials;

/* Those up to degree 0 or 1, orthonormal under the given weights at the points of one of the
 * reference element's rules. One that those points do not determine is zero. */
MTN_API mtn_polynomials mtn_element_polynomials(const mtn_element *element, int degree,
                                                const mtn_rule *rule, const double *weights);
MTN_API void mtn_polynomials_at(const mtn_polynomials *polynomials, const mtn_element *element,
                                const mtn_sample *sample, double values[MTN_MOST_POLYNOMIALS]);

#endif
