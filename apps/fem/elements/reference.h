/* Reference elements: the shape functions and quadrature rules of every mtn_shape. */
#ifndef FEM_ELEMENTS_REFERENCE_H
#define FEM_ELEMENTS_REFERENCE_H

#include <muntin.h>

enum {
    FEM_MOST_NODES = MTN_MOST_ELEMENT_NODES,
    FEM_SHAPES = MTN_PYRAMID14 + 1,
    FEM_MOST_SIDES = 6,
    FEM_MOST_UNKNOWNS = 3 * FEM_MOST_NODES
};

/* The shape functions and their derivatives at one point of a reference element. */
typedef struct {
    double weight;
    double at[3];
    double value[FEM_MOST_NODES];
    double slope[FEM_MOST_NODES][3];
} fem_sample;

typedef struct {
    int count;
    fem_sample *samples;
} fem_rule;

typedef enum {
    FEM_CENTRE,   /* one point: exact for the measure of a straight simplex */
    FEM_STRAIGHT, /* exact for constant coefficients on a straight simplex */
    FEM_STANDARD, /* exact for a solid's volume, a straight side's mass, and the patch test */
    FEM_FINE,     /* for the square of an error, which is of higher degree than the element */
    FEM_CURVED,   /* lines and surfaces only: their measure is the integral of a square root */
    FEM_NODAL,    /* the nodes themselves, with no weights */
    FEM_RULES
} fem_accuracy;

/* Axis a of a reference cell runs from 0 to limits[a][0] + limits[a][1] y + limits[a][2] z. */
typedef struct {
    double limits[3][3];
    double corners[8][3];
    int corner_count;
} fem_outline;

typedef struct {
    mtn_shape shape;
    int dimension, nodes, order;
    bool simplex;
    const fem_outline *outline;
    double positions[FEM_MOST_NODES][3]; /* of the nodes */
    unsigned between[FEM_MOST_NODES];    /* a bit for each corner that a node is midway between */
    int powers[FEM_MOST_NODES][3];       /* of x, y and z in each monomial */
    double coefficients[FEM_MOST_NODES][FEM_MOST_NODES]; /* by node, then by monomial */
    int side_count;
    unsigned sides[FEM_MOST_SIDES]; /* a bit for each corner that is on it */
    fem_rule rules[FEM_RULES];
} fem_reference;

/* Fills in a zeroed reference element, all but its rules. */
void fem_reference_describe(mtn_shape shape, fem_reference *reference);

/* Fills in the values and slopes at sample->at. */
void fem_reference_sample(const fem_reference *reference, fem_sample *sample);

/* Where an axis of the reference cell ends, given the later coordinates. */
static inline double fem_reference_limit(const fem_reference *reference, int axis,
                                         const double at[3]) {
    const double *limit = reference->outline->limits[axis];
    return limit[0] + limit[1] * at[1] + limit[2] * at[2];
}

#endif
