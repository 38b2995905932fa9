/* Quadrature rules: symmetric ones for triangles and tetrahedra, and Gauss products for the rest.
 */
#include "mesh.h"
#include "reference.h"

#include <math.h>
#include <string.h>

enum { MOST_GAUSS_POINTS = (MTN_MOST_DEGREE + 2) / 2 + 1 };

/* The points whose barycentric coordinates are `share` at all corners but `others` of them, which
 * divide what is left equally. */
typedef struct {
    int dimension, degree; /* of the rule that this is part of */
    int others;
    double share, weight;
} orbit;

static const orbit orbits[] = {
    {2, 2, 1, 1.0 / 6, 1.0 / 6},
    {2, 4, 1, 0.44594849091596488632, 0.22338158967801146570 / 2},
    {2, 4, 1, 0.09157621350977074346, 0.10995174365532186764 / 2},
    {3, 2, 1, 0.13819660112501051518, 1.0 / 24},
    {3, 5, 1, 0.31088591926330060980, 0.01878132095300264180},
    {3, 5, 1, 0.09273525031089122640, 0.01224884051939365826},
    {3, 5, 2, 0.04550370412564964949, 0.00709100346284691107},
};

/* Each function that makes a rule returns its number of points, and sets their places and weights
 * unless `samples` is NULL. */
static int symmetric_rule(int dimension, int degree, mtn_sample *samples) {
    const int corners = dimension + 1;
    int count = 0;
    for (const orbit *points = orbits; points < orbits + sizeof orbits / sizeof *orbits; points++) {
        if (points->dimension != dimension || points->degree != degree)
            continue;
        const double rest = (1 - (corners - points->others) * points->share) / points->others;
        for (unsigned chosen = 0; chosen < 1U << corners; chosen++) {
            if (__builtin_popcount(chosen) != points->others)
                continue;
            for (int axis = 0; samples && axis < dimension; axis++)
                samples[count].at[axis] = chosen >> axis & 1 ? rest : points->share;
            if (samples)
                samples[count].weight = points->weight;
            count++;
        }
    }
    return count;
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
static int product_rule(const mtn_reference *reference, const int counts[3], mtn_sample *samples) {
    double points[3][MOST_GAUSS_POINTS] = {{0}}, weights[3][MOST_GAUSS_POINTS] = {{0}};
    int count = 1;
    for (int axis = 0; axis < 3 && axis < reference->dimension; axis++) {
        gauss_legendre(counts[axis], points[axis], weights[axis]);
        count *= counts[axis];
    }
    for (int point = 0; samples && point < count; point++) {
        mtn_sample *sample = &samples[point];
        sample->weight = 1;
        for (int axis = 2, q = point; axis >= 0; axis--) {
            if (axis >= reference->dimension)
                continue;
            const double length = mtn_reference_limit(reference, axis, sample->at);
            sample->at[axis] = length * points[axis][q % counts[axis]];
            sample->weight *= length * weights[axis][q % counts[axis]];
            q /= counts[axis];
        }
    }
    return count;
}

static int centre_rule(const mtn_reference *reference, mtn_sample *centre) {
    if (!centre)
        return 1;
    mtn_sample exact[8] = {{0}};
    for (int q = 0, count = product_rule(reference, (int[]){2, 2, 2}, exact); q < count; q++)
        centre->weight += exact[q].weight;
    for (int c = 0; c < reference->corners; c++)
        for (int axis = 0; axis < 3; axis++)
            centre->at[axis] += reference->positions[c][axis] / reference->corners;
    return 1;
}

/* Slopes at a pyramid's apex depend on the way there, so that point lies just down the axis. */
static int nodal_rule(const mtn_reference *reference, mtn_sample *samples) {
    for (int n = 0; n < reference->nodes; n++) {
        double *at = memcpy(samples[n].at, reference->positions[n], sizeof samples->at);
        if (reference->shape >= MTN_PYRAMID5 && at[2] == 0) {
            at[0] = at[1] = 0x1p-41;
            at[2] = 0x1p-40;
        }
    }
    return reference->nodes;
}

static int rule_of_degree(const mtn_reference *reference, int degree, mtn_sample *samples) {
    if (reference->simplex && degree <= 1)
        return centre_rule(reference, samples);
    for (size_t i = 0; reference->simplex && i < sizeof orbits / sizeof *orbits; i++)
        if (orbits[i].dimension == reference->dimension && orbits[i].degree >= degree)
            return symmetric_rule(reference->dimension, orbits[i].degree, samples);
    /* An axis gains a degree for each earlier one whose length changes along it. */
    int counts[3] = {0};
    for (int axis = 0; axis < reference->dimension; axis++) {
        const double origin[3] = {0}, along[3] = {axis == 0, axis == 1, axis == 2};
        int needed = degree;
        for (int earlier = 0; earlier < axis; earlier++)
            needed += mtn_reference_limit(reference, earlier, along) !=
                      mtn_reference_limit(reference, earlier, origin);
        counts[axis] = needed / 2 + 1;
    }
    return product_rule(reference, counts, samples);
}

/* For the product of two shape functions of an order. */
static int rule_of_order(const mtn_reference *reference, int order, mtn_sample *samples) {
    return order == 0 ? centre_rule(reference, samples)
           : reference->simplex
               ? rule_of_degree(reference, 2 * order, samples)
               : product_rule(reference, (int[]){order + 1, order + 1, order + 1}, samples);
}

typedef struct {
    mtn_reference reference;
    mtn_sample samples[1 + 8 + 2 * MTN_MOST_ELEMENT_NODES];
} complete_reference;

static void complete(mtn_shape shape, complete_reference *made) {
    mtn_reference *reference = &made->reference;
    mtn_reference_describe(shape, reference);
    const int orders[] = {0, reference->order - 1, reference->order};
    mtn_sample *next = made->samples;
    for (int kind = 0; kind <= MTN_NODAL_RULE; kind++) {
        const int count = kind == MTN_NODAL_RULE ? nodal_rule(reference, next)
                                                 : rule_of_order(reference, orders[kind], next);
        reference->rules[kind] = (mtn_rule){count, next};
        for (int q = 0; q < count; q++)
            mtn_reference_sample(reference, next++);
    }
}

const mtn_reference *mtn_shape_reference(mtn_shape shape) {
    static complete_reference references[MTN_SHAPE_COUNT];
    static _Atomic bool ready[MTN_SHAPE_COUNT];
    if (!mtn_is_shape(shape))
        return NULL;
    if (!ready[shape]) {
#pragma omp critical(mtn_references)
        if (!ready[shape]) {
            complete(shape, &references[shape]);
            ready[shape] = true;
        }
    }
    return &references[shape].reference;
}

/* The samples are followed by those of the corners' shape functions at the same points. */
static void make_rule(mtn_mesh *mesh, mtn_shape shape, int degree) {
    const mtn_reference *reference = mtn_shape_reference(shape);
    const mtn_reference *corners = mtn_shape_reference(mtn_first_order_shape(shape));
    const int count = rule_of_degree(reference, degree, NULL);
    mtn_sample *samples = mtn_alloc(mesh->ctx, 2 * (int64_t)count, sizeof *samples);
    if (!samples)
        return;
    rule_of_degree(reference, degree, samples);
    for (int q = 0; q < count; q++) {
        samples[count + q] = samples[q];
        mtn_reference_sample(reference, &samples[q]);
        mtn_reference_sample(corners, &samples[count + q]);
    }
    mesh->rules[shape][degree].samples = samples;
    mesh->rules[shape][degree].count = count;
}

mtn_rule mtn_mesh_rule(mtn_mesh *mesh, mtn_shape shape, int degree) {
    if (mesh && (!mtn_is_shape(shape) || degree < 1 || degree > MTN_MOST_DEGREE))
        mtn_fail(mesh->ctx, MTN_FAILED,
                 "there is no quadrature rule of degree %d for a %s; give 1 to %d", degree,
                 mtn_shape_name(shape), MTN_MOST_DEGREE);
    if (!mesh || !mtn_ok(mesh->ctx))
        return (mtn_rule){0};
    const mtn_kept_rule *kept = &mesh->rules[shape][degree];
    if (kept->count == 0) {
#pragma omp critical(mtn_rules)
        if (kept->count == 0)
            make_rule(mesh, shape, degree);
    }
    const int count = kept->count;
    return (mtn_rule){count, count ? kept->samples : NULL};
}
