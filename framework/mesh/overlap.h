/* Whether a short curve passes through a cell, which may be curved too. All calls are local. */
#ifndef MTN_OVERLAP_H
#define MTN_OVERLAP_H

#include "hilbert.h"
#include "refine/refine.h"

typedef struct {
    mtn_shape shape;
    double nodes[MTN_MOST_ELEMENT_NODES][3];
} mtn_placed_cell;

void mtn_place_cell(const mtn_mesh *mesh, int64_t slot, mtn_placed_cell *cell);

/* The parabola through three points. A cell that is a line or a surface meets it if it comes within
 * `reach`. The answer may be wrong only where they pass within a small part of `reach`. */
typedef struct {
    double start[3], middle[3], end[3], reach;
} mtn_arc;

/* By shape: how to halve a cell, and where its nodes would lie if it were straight. */
typedef struct {
    mtn_refine_pattern halves[MTN_SHAPE_COUNT], straight[MTN_SHAPE_COUNT];
} mtn_shape_patterns;

/* The points x with lower <= normal . x <= upper. */
typedef struct {
    double normal[3], lower, upper;
} mtn_slab;

/* Slabs that all hold a cell: one for each side, and then any that lie along the cell. */
typedef struct {
    int count, across;
    mtn_slab slabs[6];
    double slack; /* how far they may stand off from the cell */
} mtn_hull;

/* Free it with mtn_free. */
mtn_shape_patterns *mtn_shape_patterns_create(mtn_context *ctx);

/* A box that holds the cell. */
mtn_bounds mtn_cell_bounds(const mtn_shape_patterns *patterns, const mtn_placed_cell *cell);

mtn_hull mtn_cell_hull(const mtn_shape_patterns *patterns, const mtn_placed_cell *cell);

/* The unit normal of the plane through a side's corners, along the cell if that is a line or a
 * surface. It may point either way, and is zero if the side has no extent. */
void mtn_side_normal(const mtn_placed_cell *cell, const mtn_side *side, double normal[3]);

bool mtn_hull_meets_box(const mtn_hull *hull, const mtn_bounds *box);

/* `hull` is the cell's. */
bool mtn_arc_meets_cell(const mtn_shape_patterns *patterns, const mtn_arc *arc,
                        const mtn_placed_cell *cell, const mtn_hull *hull);

#endif
