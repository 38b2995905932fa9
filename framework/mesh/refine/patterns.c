/* Derives how each shape is cut, and where its new nodes lie, from its reference element. */
#include "refine.h"

#include "elements/reference.h"
#include <math.h>
#include <string.h>

/* Each corner has a child that is the parent at half the size. The children between these are
 * listed by dimension and number of corners, each of their corners as the two of the parent's that
 * it is midway between. */
static const char *const inner_children[4][MTN_MOST_CORNERS + 1][MTN_CHILD_PATTERNS] = {
    [2][3] = {"01 12 20 "},
    [3][4] = {"01 23 02 03 01 23 03 13 01 23 13 12 01 23 12 02 "},
    [3][5] = {"04 34 24 14 02 ", "01 02 04 14 12 02 14 24 23 02 24 34 30 02 34 04 "},
    [3][6] = {"01 12 20 04 15 23 04 15 23 34 45 53 "},
};

/* All coordinates here are multiples of a quarter, so they compare exactly. */
typedef struct {
    const mtn_reference *shape;
    int count;
    double points[MTN_MOST_POINTS][3];
} lattice;

static mtn_blend blend_at(const mtn_reference *parent, const double at[3]) {
    mtn_sample sample = {.at = {at[0], at[1], at[2]}};
    mtn_reference_sample(parent, &sample);
    mtn_blend blend = {0};
    for (int node = parent->nodes - 1; node >= 0; node--) {
        if (fabs(sample.value[node]) < 1e-12)
            continue;
        blend.nodes[blend.count] = (uint8_t)node;
        blend.shares[blend.count] = (int8_t)lround(64 * sample.value[node]);
        blend.weights[blend.count++] = sample.value[node];
    }
    return blend;
}

/* The point amid those of a child's corners that have a bit in `amid`, which is added if it is new.
 * Each corner is midway between two of the parent's. */
static uint8_t find_or_add(lattice *parent, int ends[][2], unsigned amid) {
    double at[3] = {0};
    for (int k = 0; amid >> k; k++)
        for (int axis = 0; amid >> k & 1 && axis < 3; axis++)
            at[axis] += (parent->points[ends[k][0]][axis] + parent->points[ends[k][1]][axis]) / 2 /
                        __builtin_popcount(amid);
    int p = 0;
    for (double(*known)[3] = parent->points; p < parent->count; p++)
        if (known[p][0] == at[0] && known[p][1] == at[1] && known[p][2] == at[2])
            return (uint8_t)p;
    memcpy(parent->points[parent->count++], at, sizeof at);
    return (uint8_t)p;
}

/* Turning a tetrahedron about its corner 0 takes each diagonal to the next. */
static int turned_corner(const mtn_reference *parent, char digit, int diagonal) {
    const int corner = digit - '0';
    const bool turns = parent->dimension == 3 && parent->corners == 4 && corner > 0;
    return turns ? 1 + (corner - 1 + diagonal) % 3 : corner;
}

static void derive_children(lattice *parent, int at_corners, const char *between,
                            mtn_child_pattern *children) {
    const mtn_reference *shape = mtn_shape_reference(children->shape);
    children->count = at_corners + (between ? (int)strlen(between) / (3 * shape->corners) : 0);
    for (int diagonal = 0; diagonal < MTN_DIAGONALS; diagonal++) {
        const char *word = between;
        for (int child = 0; child < children->count; child++) {
            int ends[MTN_MOST_CORNERS][2] = {{0}};
            for (int k = 0; child < at_corners && k < shape->corners; k++) {
                ends[k][0] = child;
                ends[k][1] = k;
            }
            for (int k = 0; child >= at_corners && word && k < shape->corners; k++, word += 3)
                for (int end = 0; end < 2; end++)
                    ends[k][end] = turned_corner(parent->shape, word[end], diagonal);
            for (int k = 0; k < shape->nodes; k++)
                children->points[diagonal][child * shape->nodes + k] =
                    find_or_add(parent, ends, shape->between[k]);
        }
    }
}

void mtn_pattern_raise(mtn_shape shape, mtn_shape child, mtn_refine_pattern *pattern) {
    const mtn_reference *raised = mtn_shape_reference(child);
    const mtn_reference *corners = mtn_shape_reference(mtn_first_order_shape(shape));
    pattern->old_count = corners->nodes;
    for (int p = corners->nodes; p < raised->nodes; p++)
        pattern->new_points[pattern->new_count++] = blend_at(corners, raised->positions[p]);
    pattern->children[0] = (mtn_child_pattern){.shape = child, .count = 1};
    for (int diagonal = 0; diagonal < MTN_DIAGONALS; diagonal++)
        for (int p = 0; p < raised->nodes; p++)
            pattern->children[0].points[diagonal][p] = (uint8_t)p;
}

void mtn_pattern_derive(mtn_shape shape, mtn_refine_pattern *pattern) {
    const mtn_reference *whole = mtn_shape_reference(shape);
    lattice parent = {.shape = whole, .count = whole->nodes};
    memcpy(parent.points, whole->positions, sizeof whole->positions);
    pattern->old_count = whole->nodes;
    pattern->children[0].shape = shape;
    pattern->children[1].shape = whole->order > 1 ? MTN_TET10 : MTN_TET4;
    for (int b = 0; b < MTN_CHILD_PATTERNS; b++)
        derive_children(&parent, b == 0 ? whole->corners : 0,
                        inner_children[whole->dimension][whole->corners][b], &pattern->children[b]);
    for (int p = whole->nodes; p < parent.count; p++)
        pattern->new_points[pattern->new_count++] = blend_at(whole, parent.points[p]);
}
