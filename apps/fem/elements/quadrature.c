/* Quadrature rules: symmetric ones for triangles and tetrahedra, and Gauss products for the rest.
 */
#include "quadrature.h"

#include <math.h>

enum { MOST_GAUSS_POINTS = 32, MOST_SYMMETRIC_POINTS = 14 };

/* The points whose barycentric coordinates are `share` at all corners but `others` of them, which
 * divide what is left equally. */
typedef struct {
    int dimension, order; /* of the elements whose standard rule this is part of */
    int others;
    double share, weight;
} orbit;

/* Exact to degree 2 and 4 on triangles, and 2 and 5 on tetrahedra. */
static const orbit orbits[] = {
    {2, 1, 1, 1.0 / 6, 1.0 / 6},
    {2, 2, 1, 0.44594849091596488632, 0.22338158967801146570 / 2},
    {2, 2, 1, 0.09157621350977074346, 0.10995174365532186764 / 2},
    {3, 1, 1, 0.13819660112501051518, 1.0 / 24},
    {3, 2, 1, 0.31088591926330060980, 0.01878132095300264180},
    {3, 2, 1, 0.09273525031089122640, 0.01224884051939365826},
    {3, 2, 2, 0.04550370412564964949, 0.00709100346284691107},
};

static void add_orbit(fem_rule *rule, const orbit *points) {
    const int corners = points->dimension + 1;
    const double rest = (1 - (corners - points->others) * points->share) / points->others;
    for (unsigned chosen = 0; chosen < 1U << corners; chosen++) {
        if (__builtin_popcount(chosen) != points->others)
            continue;
        fem_sample *sample = &rule->samples[rule->count++];
        sample->weight = points->weight;
        for (int axis = 0; axis < points->dimension; axis++)
            sample->at[axis] = chosen >> axis & 1 ? rest : points->share;
    }
}

static fem_rule symmetric_rule(mtn_context *ctx, int dimension, int order) {
    fem_rule rule = {0, mtn_alloc(ctx, MOST_SYMMETRIC_POINTS, sizeof(fem_sample))};
    for (size_t i = 0; rule.samples && i < sizeof orbits / sizeof orbits[0]; i++)
        if (orbits[i].dimension == dimension && orbits[i].order == order)
            add_orbit(&rule, &orbits[i]);
    return rule;
}

/* The Gauss-Legendre rule on [0, 1], by Newton's method on the Legendre polynomial. */
static void gauss_legendre(int count, double *points, double *weights) {
    for (int i = 0; i < count; i++) {
        double x = cos(M_PI * (i + 0.75) / (count + 0.5)), slope = 1;
        for (int step = 0; step < 8; step++) {
            double value = 1, previous = 0;
            for (int k = 1; k <= count; k++) {
                const double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
                previous = value;
                value = next;
            }
            slope = count * (x * value - previous) / (x * x - 1);
            x -= value / slope;
        }
        points[i] = (1 - x) / 2;
        weights[i] = 1 / ((1 - x * x) * slope * slope);
    }
}

/* Gauss points along each axis in turn, scaled to where the cell ends on that axis. */
static fem_rule product_rule(mtn_context *ctx, const fem_reference *reference, int per_axis) {
    double points[MOST_GAUSS_POINTS] = {0}, weights[MOST_GAUSS_POINTS] = {0};
    gauss_legendre(per_axis, points, weights);
    int count = 1;
    for (int axis = 0; axis < reference->dimension; axis++)
        count *= per_axis;
    fem_rule rule = {0, mtn_alloc(ctx, count, sizeof(fem_sample))};
    for (; rule.samples && rule.count < count; rule.count++) {
        fem_sample *sample = &rule.samples[rule.count];
        sample->weight = 1;
        for (int axis = reference->dimension - 1, q = rule.count; axis >= 0; axis--) {
            const double length = fem_reference_limit(reference, axis, sample->at);
            sample->at[axis] = length * points[q % per_axis];
            sample->weight *= length * weights[q % per_axis];
            q /= per_axis;
        }
    }
    return rule;
}

static fem_rule centre_rule(mtn_context *ctx, const fem_reference *reference) {
    const fem_outline *outline = reference->outline;
    const fem_rule exact = product_rule(ctx, reference, 2);
    fem_sample *centre = mtn_alloc(ctx, 1, sizeof *centre);
    if (!centre)
        return (fem_rule){0};
    for (int q = 0; q < exact.count; q++)
        centre->weight += exact.samples[q].weight;
    for (int c = 0; c < outline->corner_count; c++)
        for (int axis = 0; axis < 3; axis++)
            centre->at[axis] += outline->corners[c][axis] / outline->corner_count;
    mtn_free(ctx, exact.samples);
    return (fem_rule){1, centre};
}

/* Slopes at a pyramid's apex depend on the way there, so that point lies just down the axis. */
static fem_rule nodal_rule(mtn_context *ctx, const fem_reference *reference) {
    fem_rule rule = {0, mtn_alloc(ctx, reference->nodes, sizeof(fem_sample))};
    for (; rule.samples && rule.count < reference->nodes; rule.count++) {
        double *at = rule.samples[rule.count].at;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = reference->positions[rule.count][axis];
        if (reference->shape >= MTN_PYRAMID5 && at[2] == 0) {
            at[0] = at[1] = 0x1p-41;
            at[2] = 0x1p-40;
        }
    }
    return rule;
}

/* Exact for the product of two polynomials of an order. */
static fem_rule rule_of_order(mtn_context *ctx, const fem_reference *reference, int order) {
    if (order == 0)
        return centre_rule(ctx, reference);
    return reference->simplex && reference->dimension > 1
               ? symmetric_rule(ctx, reference->dimension, order)
               : product_rule(ctx, reference, order + 1);
}

static fem_rule rule_for(mtn_context *ctx, const fem_reference *reference, fem_accuracy accuracy) {
    const int dimension = reference->dimension;
    switch (accuracy) {
    case FEM_CENTRE:
        return centre_rule(ctx, reference);
    case FEM_STRAIGHT:
        return rule_of_order(ctx, reference, reference->order - 1);
    case FEM_STANDARD:
        return rule_of_order(ctx, reference, reference->order);
    case FEM_NODAL:
        return nodal_rule(ctx, reference);
    case FEM_FINE:
        return reference->shape == MTN_TET4 ? rule_of_order(ctx, reference, 2)
                                            : product_rule(ctx, reference, reference->order + 3);
    default:
        return dimension == 1 || dimension == 2
                   ? product_rule(ctx, reference, MOST_GAUSS_POINTS / dimension)
                   : (fem_rule){0};
    }
}

const fem_reference *fem_references_create(mtn_context *ctx) {
    fem_reference *references = mtn_alloc(ctx, FEM_SHAPES, sizeof *references);
    for (int shape = 0; references && shape < FEM_SHAPES; shape++) {
        fem_reference *reference = &references[shape];
        fem_reference_describe((mtn_shape)shape, reference);
        for (int accuracy = 0; accuracy < FEM_RULES; accuracy++) {
            const fem_rule rule = rule_for(ctx, reference, (fem_accuracy)accuracy);
            for (int q = 0; q < rule.count; q++)
                fem_reference_sample(reference, &rule.samples[q]);
            reference->rules[accuracy] = rule;
        }
    }
    return references;
}
