/* The inside of probes: finding points among a rank's cells, and bringing values back. */
#ifndef MTN_LOCATE_H
#define MTN_LOCATE_H

#include "box_tree.h"
#include "overlap.h"
#include <muntin/probes.h>

/* What a rank answers about a point. The cell is an id, or -1; `entry` is among those below. */
typedef struct {
    double distance;
    int64_t cell, entry;
} mtn_finding;

static inline bool mtn_is_nearer(const mtn_finding *a, const mtn_finding *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->cell < b->cell);
}

/* A search of the owned cells, and the entries that it leaves, one for each point. */
typedef struct {
    const mtn_mesh *mesh;
    const mtn_shape_patterns *patterns;
    const mtn_field *bends; /* NULL, or from mtn_mesh_bends to widen the cells' reach */
    int64_t count;
    int32_t *slots;  /* of the cells, or -1 */
    double *weights; /* the shape functions' values, in rows of the cells' `node_room` */
} mtn_cell_search;

/* The box round all that the owned cells reach. */
mtn_bounds mtn_search_bounds(const mtn_cell_search *search);

/* An mtn_answerer of points with findings. */
void mtn_search_cells(int64_t count, const void *points, void *findings, void *search);

/* An mtn_box_of for an array of points. */
mtn_bounds mtn_box_of_point(int64_t item, const void *points);

/* A new field with the greatest angle by which the mesh's surface turns at each node, apart from
 * its sharp edges. Collective. */
mtn_field *mtn_mesh_bends(mtn_mesh *mesh);

struct mtn_probes {
    mtn_mesh *mesh;
    bool spans_curves;  /* whether cells reach as far as their sides may cut off a curve */
    int64_t generation; /* of the cells when the points were located */
    int64_t count;
    double *points;
    int64_t *cells; /* by point */
    mtn_cell_search found;
    mtn_plan *plan; /* from the entries to the points, whose slots follow theirs */
};

/* mtn_probes_create with that choice. */
mtn_probes *mtn_locate_points(mtn_mesh *mesh, int64_t count, const double *points,
                              bool spans_curves);

/* Sets zeroed values at a point of a cell, whose nodes have these weights there. */
typedef void mtn_point_reader(int64_t cell, const double *weights, double *values,
                              const void *user);

/* Gives each point what is read in its cell, or NaN. Collective. */
void mtn_probes_read(mtn_probes *probes, int components, mtn_point_reader *read, const void *user,
                     double *values);

#endif
