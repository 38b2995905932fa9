/* The inside of probes: finding points among a rank's cells, and bringing values back. */
#ifndef MTN_LOCATE_H
#define MTN_LOCATE_H

#include "box_tree.h"
#include "overlap.h"
#include <muntin/probes.h>

/* Which cells a point belongs to, where cells that are not joined touch. */
typedef struct {
    double inner[3]; /* a place on its side, or the point itself */
    int64_t part;    /* as mtn_mesh_parts labels it, or -1 for any */
} mtn_leaning;

/* What a rank is asked about a point. */
typedef struct {
    double point[3];
    mtn_leaning leaning;
} mtn_query;

/* What it answers. The cell is an id, or -1; `entry` is among those below. */
typedef struct {
    int64_t foreign;       /* 1 unless the cell is of the point's part */
    double distance, lean; /* from the point, and from its inner place */
    int64_t cell, entry;
} mtn_finding;

static inline mtn_finding mtn_no_finding(int64_t entry) {
    return (mtn_finding){1, INFINITY, 0, -1, entry};
}

static inline bool mtn_is_nearer(const mtn_finding *a, const mtn_finding *b) {
    return a->foreign != b->foreign     ? a->foreign < b->foreign
           : a->distance != b->distance ? a->distance < b->distance
           : a->lean != b->lean         ? a->lean < b->lean
                                        : a->cell < b->cell;
}

/* A search of the owned cells, and the entries that it leaves, one for each point. */
typedef struct {
    const mtn_mesh *mesh;
    const mtn_shape_patterns *patterns;
    const mtn_field *bends; /* NULL, or from mtn_mesh_bends to widen the cells' reach */
    const mtn_field *parts; /* NULL unless points name their parts */
    int64_t count;
    int32_t *slots;  /* of the cells, or -1 */
    double *weights; /* the shape functions' values, in rows of the cells' `node_room` */
} mtn_cell_search;

/* The box round all that the owned cells reach. */
mtn_bounds mtn_search_bounds(const mtn_cell_search *search);

/* An mtn_answerer of queries with findings. */
void mtn_search_cells(int64_t count, const void *queries, void *findings, void *search);

/* A new field with the greatest angle by which the mesh's surface turns at each node, apart from
 * its sharp edges. Collective. */
mtn_field *mtn_mesh_bends(mtn_mesh *mesh);

/* How nodes are located in another mesh. All zeros is for plain points. */
typedef struct {
    const mtn_field *bends, *parts; /* as in mtn_cell_search */
    const mtn_leaning *leanings;    /* by point; or NULL */
} mtn_search_aids;

struct mtn_probes {
    mtn_mesh *mesh;
    mtn_search_aids aids;
    int64_t generation; /* of the cells when the points were located */
    int64_t count;
    double *points;
    int64_t *cells; /* by point */
    mtn_cell_search found;
    mtn_plan *plan; /* from the entries to the points, whose slots follow theirs */
};

/* mtn_probes_create with aids, which outlive the probes. Nothing may move meanwhile. */
mtn_probes *mtn_locate_points(mtn_mesh *mesh, int64_t count, const double *points,
                              mtn_search_aids aids);

/* Sets zeroed values at a point of a cell, whose nodes have these weights there. */
typedef void mtn_point_reader(int64_t cell, const double *weights, double *values,
                              const void *user);

/* Gives each point what is read in its cell, or NaN. Collective. */
void mtn_probes_read(mtn_probes *probes, int components, mtn_point_reader *read, const void *user,
                     double *values);

#endif
