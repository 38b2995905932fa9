/* Derives how each shape is cut, and where its new nodes lie, from its corners and sides. */
#include "refine.h"

#include <math.h>
#include <string.h>

typedef struct {
    double x, y, z;
} point;

/* Each corner has a child that is the parent at half the size. The children between these are
 * listed, each of their corners as the two of the parent's that it is midway between. */
typedef struct {
    point corners[MTN_MOST_CORNERS];
    const char *between[MTN_CHILD_PATTERNS];
} outline;

/* By dimension and number of corners. */
static const outline outlines[4][MTN_MOST_CORNERS + 1] = {
    [1][2] = {{{0, 0, 0}, {1, 0, 0}}, {0}},
    [2][3] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {"01 12 20 "}},
    [2][4] = {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0}},
    [3][4] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
              {"01 23 02 03 01 23 03 13 01 23 13 12 01 23 12 02 "}},
    [3][5] = {{{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {0, 0, 0}},
              {"04 34 24 14 02 ", "01 02 04 14 12 02 14 24 23 02 24 34 30 02 34 04 "}},
    [3][6] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
              {"01 12 20 04 15 23 04 15 23 34 45 53 "}},
    [3][8] =
        {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
         {0}},
};

/* All coordinates here are multiples of a quarter, so they compare exactly. */
typedef struct {
    const mtn_shape_facts *shape;
    int count;
    point points[MTN_MOST_POINTS];
} lattice;

static point midway(point a, point b) {
    return (point){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

static point minus(point a, point b) {
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Given the corners, places the other nodes. */
static void place_nodes(const mtn_shape_facts *shape, point *nodes) {
    const int opposite = shape->corners == 8 ? 6 : shape->corners / 2;
    for (int n = shape->corners; n < shape->nodes; n++) /* unless it turns out to be on a side */
        nodes[n] = midway(nodes[0], nodes[opposite]);
    for (int s = 0; s < shape->side_count; s++) {
        const uint8_t *on = shape->sides[s].nodes;
        const int corners = shape->sides[s].corners;
        for (int k = 0; corners + k < mtn_shapes[shape->side_shapes[corners]].nodes; k++)
            nodes[on[corners + k]] = k < corners
                                         ? midway(nodes[on[k]], nodes[on[(k + 1) % corners]])
                                         : midway(nodes[on[0]], nodes[on[2]]);
    }
}

/* A multiple of the distance from a side. */
static double height_over(const lattice *parent, const mtn_side *side, point at) {
    const point origin = parent->points[side->nodes[0]], w = minus(at, origin);
    const point u =
        side->corners > 1 ? minus(parent->points[side->nodes[1]], origin) : (point){0, 1, 0};
    const point v =
        side->corners > 2 ? minus(parent->points[side->nodes[2]], origin) : (point){0, 0, 1};
    return w.x * (u.y * v.z - u.z * v.y) + w.y * (u.z * v.x - u.x * v.z) +
           w.z * (u.x * v.y - u.y * v.x);
}

/* The product of the heights over the sides that a node is not on. These functions span the
 * element's shape functions, and each is zero at all earlier nodes. A pyramid's are rational: each
 * pair of its triangles is divided by the depth below the apex. */
static double hierarchical_function(const lattice *parent, int node, point at) {
    const mtn_shape_facts *shape = parent->shape;
    double product = 1;
    for (int s = 0, triangles = 0; s < shape->side_count; s++) {
        const mtn_side *side = &shape->sides[s];
        if (height_over(parent, side, parent->points[node]) == 0)
            continue;
        product *= height_over(parent, side, at);
        if (shape->corners == 5 && side->corners == 3 && ++triangles % 2 == 0 && product != 0)
            product /= at.z;
    }
    return product;
}

/* The values of the shape functions at a point, by back substitution. */
static mtn_blend blend_at(const lattice *parent, point at) {
    mtn_blend blend = {0};
    for (int node = parent->shape->nodes - 1; node >= 0; node--) {
        double rest = hierarchical_function(parent, node, at);
        for (int k = 0; k < blend.count; k++)
            rest -= blend.weights[k] *
                    hierarchical_function(parent, node, parent->points[blend.nodes[k]]);
        const double weight = rest / hierarchical_function(parent, node, parent->points[node]);
        if (fabs(weight) < 1e-12)
            continue;
        blend.nodes[blend.count] = (uint8_t)node;
        blend.shares[blend.count] = (int8_t)lround(64 * weight);
        blend.weights[blend.count++] = weight;
    }
    return blend;
}

static uint8_t find_or_add(lattice *parent, point at) {
    int p = 0;
    for (const point *known = parent->points; p < parent->count; p++)
        if (known[p].x == at.x && known[p].y == at.y && known[p].z == at.z)
            return (uint8_t)p;
    parent->points[parent->count++] = at;
    return (uint8_t)p;
}

/* Turning a tetrahedron about its corner 0 takes each diagonal to the next. */
static point turned_corner(const lattice *parent, char digit, int diagonal) {
    const int corner = digit - '0';
    const bool turns = parent->shape->dimension == 3 && parent->shape->corners == 4 && corner > 0;
    return parent->points[turns ? 1 + (corner - 1 + diagonal) % 3 : corner];
}

static void derive_children(lattice *parent, int at_corners, const char *between,
                            mtn_child_pattern *children) {
    const mtn_shape_facts *shape = &mtn_shapes[children->shape];
    children->count = at_corners + (between ? (int)strlen(between) / (3 * shape->corners) : 0);
    for (int diagonal = 0; diagonal < MTN_DIAGONALS; diagonal++) {
        const char *word = between;
        for (int child = 0; child < children->count; child++) {
            point nodes[MTN_MOST_ELEMENT_NODES] = {{0}};
            for (int k = 0; child < at_corners && k < shape->corners; k++)
                nodes[k] = midway(parent->points[child], parent->points[k]);
            for (int k = 0; child >= at_corners && word && k < shape->corners; k++, word += 3)
                nodes[k] = midway(turned_corner(parent, word[0], diagonal),
                                  turned_corner(parent, word[1], diagonal));
            place_nodes(shape, nodes);
            for (int k = 0; k < shape->nodes; k++)
                children->points[diagonal][child * shape->nodes + k] =
                    find_or_add(parent, nodes[k]);
        }
    }
}

static lattice lattice_of(const mtn_shape_facts *shape) {
    const outline *form = &outlines[shape->dimension][shape->corners];
    lattice nodes = {.shape = shape, .count = shape->nodes};
    memcpy(nodes.points, form->corners, sizeof form->corners);
    place_nodes(shape, nodes.points);
    return nodes;
}

void mtn_pattern_raise(mtn_shape shape, mtn_shape child, mtn_refine_pattern *pattern) {
    const lattice raised = lattice_of(&mtn_shapes[child]);
    const mtn_shape_facts *linear = &mtn_shapes[shape];
    while (linear->nodes > linear->corners) /* a family's shapes are listed by order */
        linear--;
    const lattice corners = lattice_of(linear);
    pattern->old_count = corners.count;
    for (int p = corners.count; p < raised.count; p++)
        pattern->new_points[pattern->new_count++] = blend_at(&corners, raised.points[p]);
    pattern->children[0] = (mtn_child_pattern){.shape = child, .count = 1};
    for (int diagonal = 0; diagonal < MTN_DIAGONALS; diagonal++)
        for (int p = 0; p < raised.count; p++)
            pattern->children[0].points[diagonal][p] = (uint8_t)p;
}

void mtn_pattern_derive(mtn_shape shape, mtn_refine_pattern *pattern) {
    const mtn_shape_facts *facts = &mtn_shapes[shape];
    const outline *form = &outlines[facts->dimension][facts->corners];
    lattice parent = lattice_of(facts);
    pattern->old_count = facts->nodes;
    pattern->children[0].shape = shape;
    pattern->children[1].shape = facts->nodes > facts->corners ? MTN_TET10 : MTN_TET4;
    for (int b = 0; b < MTN_CHILD_PATTERNS; b++)
        derive_children(&parent, b == 0 ? facts->corners : 0, form->between[b],
                        &pattern->children[b]);
    for (int p = facts->nodes; p < parent.count; p++)
        pattern->new_points[pattern->new_count++] = blend_at(&parent, parent.points[p]);
}
