/* The table of elements, from which each one's shape functions are derived. */
#include "reference.h"

#include "shapes.h"
#include <math.h>
#include <muntin/lu.h>
#include <string.h>

/* Axis a of a reference cell runs from 0 to limits[a][0] + limits[a][1] y + limits[a][2] z. */
typedef struct {
    double limits[3][3];
    double corners[8][3];
    int corner_count;
} outline;

typedef struct {
    int powers[MTN_MOST_ELEMENT_NODES][3]; /* of x, y and z in each monomial */
    double coefficients[MTN_MOST_ELEMENT_NODES][MTN_MOST_ELEMENT_NODES]; /* by node and monomial */
} shape_functions;

static shape_functions functions[MTN_SHAPE_COUNT];

static const outline point = {{{0}}, {{0}}, 1};
static const outline line = {{{1}}, {{0}, {1}}, 2};
static const outline triangle = {{{1, -1}, {1}}, {{0, 0}, {1, 0}, {0, 1}}, 3};
static const outline square = {{{1}, {1}}, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4};
static const outline tetrahedron = {
    {{1, -1, -1}, {1, 0, -1}, {1}}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 4};
static const outline cube = {
    {{1}, {1}, {1}},
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
    8};
static const outline prism = {
    {{1, -1}, {1}, {1}}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, 6};
/* The apex is at the origin, so that the pyramid's rational functions only divide by z. */
static const outline pyramid = {
    {{0, 0, 1}, {0, 0, 1}, {1}}, {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0, 0, 0}}, 5};

/* An element of n nodes takes the first n words of each list. A word of `nodes` names the corners
 * that the node is midway between; a word of `monomials` is a product, in which Z is 1/z. */
typedef struct {
    const outline *outline;
    const char *nodes;
    const char *monomials;
} family;

static const family points = {&point, "0", "1"};
static const family lines = {&line, "0 1 01", "1 x xx"};
static const family triangles = {&triangle, "0 1 2 01 12 20", "1 x y xx xy yy"};
static const family quadrangles = {&square, "0 1 2 3 01 12 23 30 0123",
                                   "1 x y xy xx yy xxy xyy xxyy"};
static const family tetrahedra = {&tetrahedron, "0 1 2 3 01 12 20 30 32 31",
                                  "1 x y z xx yy zz xy yz xz"};
static const family hexahedra = {
    &cube,
    "0 1 2 3 4 5 6 7 01 03 04 12 15 23 26 37 45 47 56 67 0123 0145 0347 1256 2367 4567 01234567",
    "1 x y z xy yz xz xyz xx xxy xxz xxyz yy xyy yyz xyyz zz xzz yzz xyzz "
    "xxyy xxyyz xxzz xxyzz yyzz xyyzz xxyyzz"};
static const family prisms = {&prism, "0 1 2 3 4 5 01 02 03 12 14 25 34 35 45 0134 0235 1245",
                              "1 x y z xz yz xx xy yy xxz xyz yyz zz xzz yzz xxzz xyzz yyzz"};
static const family pyramids = {&pyramid, "0 1 2 3 4 01 03 04 12 14 23 24 34 0123",
                                "1 x y z xyZ xx yy zz xy yz xz xxyZ xyyZ xxyyZZ"};

static const family *const families[MTN_SHAPE_COUNT] = {
    [MTN_POINT1] = &points,      [MTN_LINE2] = &lines,       [MTN_LINE3] = &lines,
    [MTN_TRI3] = &triangles,     [MTN_TRI6] = &triangles,    [MTN_QUAD4] = &quadrangles,
    [MTN_QUAD8] = &quadrangles,  [MTN_QUAD9] = &quadrangles, [MTN_TET4] = &tetrahedra,
    [MTN_TET10] = &tetrahedra,   [MTN_HEX8] = &hexahedra,    [MTN_HEX20] = &hexahedra,
    [MTN_HEX27] = &hexahedra,    [MTN_PRISM6] = &prisms,     [MTN_PRISM15] = &prisms,
    [MTN_PRISM18] = &prisms,     [MTN_PYRAMID5] = &pyramids, [MTN_PYRAMID13] = &pyramids,
    [MTN_PYRAMID14] = &pyramids,
};

double mtn_reference_limit(const mtn_reference *reference, int axis, const double at[3]) {
    const double *limit = families[reference->shape]->outline->limits[axis];
    return limit[0] + limit[1] * at[1] + limit[2] * at[2];
}

mtn_shape mtn_first_order_shape(mtn_shape shape) {
    while (mtn_shapes[shape].nodes > mtn_shapes[shape].corners)
        shape--;
    return shape;
}

static double power(double base, int exponent) {
    /* At a pyramid's apex the numerator vanishes too, and the limit is 0. */
    const double factor = exponent < 0 ? 1 / fmax(base, 1e-14) : base;
    double result = 1;
    for (int i = exponent < 0 ? -exponent : exponent; i > 0; i--)
        result *= factor;
    return result;
}

static double monomial(const int powers[3], const double at[3]) {
    return power(at[0], powers[0]) * power(at[1], powers[1]) * power(at[2], powers[2]);
}

static double monomial_slope(const int powers[3], const double at[3], int axis) {
    int lowered[3] = {powers[0], powers[1], powers[2]};
    lowered[axis]--;
    return powers[axis] == 0 ? 0 : powers[axis] * monomial(lowered, at);
}

void mtn_reference_sample(const mtn_reference *reference, mtn_sample *sample) {
    const shape_functions *basis = &functions[reference->shape];
    memset(sample->value, 0, sizeof sample->value);
    memset(sample->slope, 0, sizeof sample->slope);
    for (int m = 0; m < reference->nodes; m++) {
        const double value = monomial(basis->powers[m], sample->at);
        for (int n = 0; n < reference->nodes; n++)
            sample->value[n] += basis->coefficients[n][m] * value;
        for (int axis = 0; axis < reference->dimension; axis++) {
            const double slope = monomial_slope(basis->powers[m], sample->at, axis);
            for (int n = 0; n < reference->nodes; n++)
                sample->slope[n][axis] += basis->coefficients[n][m] * slope;
        }
    }
}

/* These two read one word of a family's list, and return the next. */
static const char *read_monomial(const char *word, int powers[3]) {
    for (; *word > ' '; word++) {
        powers[0] += *word == 'x';
        powers[1] += *word == 'y';
        powers[2] += (*word == 'z') - (*word == 'Z');
    }
    return word + 1;
}

static const char *read_node(const char *word, const outline *cell, double at[3],
                             unsigned *between) {
    const size_t corners = strcspn(word, " ");
    for (size_t c = 0; c < corners; c++) {
        *between |= 1U << (word[c] - '0');
        for (int axis = 0; axis < 3; axis++)
            at[axis] += cell->corners[word[c] - '0'][axis] / (double)corners;
    }
    return word + corners + 1;
}

/* A node's shape function is the sum of monomials that is 1 there and 0 at the other nodes. The
 * normal equations of that need no pivoting. */
static void derive_shape_functions(mtn_reference *reference, const family *kind) {
    shape_functions *basis = &functions[reference->shape];
    const int count = reference->nodes;
    double products[MTN_MOST_ELEMENT_NODES * MTN_MOST_ELEMENT_NODES] = {0};
    const char *word = kind->monomials;
    for (int m = 0; m < count; m++)
        word = read_monomial(word, basis->powers[m]);
    word = kind->nodes;
    for (int n = 0; n < count; n++) {
        double *values = basis->coefficients[n];
        word = read_node(word, kind->outline, reference->positions[n], &reference->between[n]);
        for (int m = 0; m < count; m++)
            values[m] = monomial(basis->powers[m], reference->positions[n]);
        for (int at = 0; at < count * count; at++)
            products[at] += values[at / count] * values[at % count];
    }
    mtn_lu_factor(count, products, 0);
    for (int n = 0; n < count; n++) {
        mtn_lu_solve(count, products, basis->coefficients[n]);
        /* On these outlines every coefficient is a whole number, so rounding makes it exact. */
        for (int m = 0; m < count; m++)
            basis->coefficients[n][m] = round(basis->coefficients[n][m]);
    }
}

/* A side is where an axis starts or ends, unless the cell has narrowed to less there. */
static void find_sides(mtn_reference *reference) {
    for (int end = 0; end < 2 * reference->dimension; end++) {
        unsigned corners = 0;
        for (int c = 0; c < reference->corners; c++) {
            const double *at = reference->positions[c];
            if (at[end / 2] == (end % 2 ? mtn_reference_limit(reference, end / 2, at) : 0))
                corners |= 1U << c;
        }
        if (__builtin_popcount(corners) >= reference->dimension)
            reference->sides[reference->side_count++] = corners;
    }
}

void mtn_reference_describe(mtn_shape shape, mtn_reference *reference) {
    const family *kind = families[shape];
    reference->shape = shape;
    reference->corners = kind->outline->corner_count;
    reference->dimension = mtn_shape_dimension(shape);
    reference->nodes = mtn_shape_nodes(shape);
    reference->order = reference->nodes > kind->outline->corner_count ? 2 : 1;
    reference->simplex = kind->outline->corner_count == reference->dimension + 1;
    derive_shape_functions(reference, kind);
    find_sides(reference);
}
