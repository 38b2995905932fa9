/* The inside of recovery: the quantity with its regions, and the patches that are fitted to it. */
#ifndef MTN_RECOVER_H
#define MTN_RECOVER_H

#include "construct/piece.h"
#include "sort_and_map.h"
#include <muntin/recovery.h>

typedef struct {
    mtn_mesh *mesh;
    const mtn_elements *cells;
    int components;
    mtn_sampler *sampler;
    void *user;
    int32_t *regions; /* NULL for one region; by cell slot, and then by node if stride is above 1 */
    int stride;
} mtn_quantity;

static inline int32_t mtn_region_at(const mtn_quantity *of, int64_t cell, int node) {
    return of->regions[of->stride > 1 ? cell * of->stride + node : cell];
}

static inline const int32_t *mtn_cell_nodes(const mtn_quantity *of, int64_t cell) {
    return of->cells->nodes + of->cells->offsets[cell];
}

/* The slots of the cells that are wanted, ghosts too, as values, in ascending id. */
mtn_keyed *mtn_cells_by_id(const mtn_quantity *of, bool wanted(int64_t cell, const void *user),
                           const void *user, int64_t *count);

/* Patches are rows of a field on the corners of quadratic cells. */
typedef struct {
    mtn_layout *corners; /* NULL if no cell is quadratic */
    int32_t *places;     /* by node slot: its corner's slot plus 1, or 0 */
    double *rows;
    int components;
} mtn_patches;

/* The caller destroys the corners and frees the places. Collective. */
mtn_patches mtn_fit_patches(const mtn_quantity *of);

/* The patch round a node, which may be a ghost, or NULL. */
const double *mtn_patch_at(const mtn_patches *patches, int64_t node);

/* Adds `weight` times the values that the patch round `centre` has at `point`. */
void mtn_patch_add(const double *patch, int components, const double centre[3],
                   const double point[3], double weight, double *values);

/* A node holds the values of its least region itself, and has a twin for each other region. A
 * twin's key is the node's slot and then the region, so those of owned nodes come first. */
struct mtn_recovery {
    mtn_quantity of;
    int64_t generation; /* of the nodes */
    int32_t *least;     /* region, by node slot; NULL for one region */
    int64_t twin_count;
    uint64_t *twins;
    double *at_nodes, *at_twins; /* the components, and then their weight */
};

static inline uint64_t mtn_twin_key(int64_t node, int32_t region) {
    return (uint64_t)node << 32 | (uint64_t)region;
}

static inline bool mtn_is_twin(const mtn_recovery *work, int64_t node, int64_t cell, int n) {
    return work->least && work->least[node] != mtn_region_at(&work->of, cell, n);
}

static inline int64_t mtn_first_twin_from(const mtn_recovery *work, uint64_t key) {
    int64_t first = 0;
    for (int64_t end = work->twin_count, middle; (middle = (first + end) / 2) < end;)
        if (work->twins[middle] < key)
            first = middle + 1;
        else
            end = middle;
    return first;
}

/* The values of a node, which is number n of a cell, in that cell's region. */
static inline double *mtn_recovered_at(const mtn_recovery *work, int64_t node, int64_t cell,
                                       int n) {
    const int width = work->of.components + 1;
    if (!mtn_is_twin(work, node, cell, n))
        return &work->at_nodes[node * width];
    const uint64_t key = mtn_twin_key(node, mtn_region_at(&work->of, cell, n));
    return &work->at_twins[mtn_first_twin_from(work, key) * width];
}

#endif
