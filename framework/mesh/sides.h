/* Lists of cells' sides, and of the elements that may lie on them, matched by their corners. */
#ifndef MTN_SIDES_H
#define MTN_SIDES_H

#include "hash.h"
#include "mesh.h"
#include "shapes.h"
#include "sort_and_map.h"

enum { MTN_MOST_SIDES = 6, MTN_AN_ELEMENT = MTN_MOST_SIDES };

/* A cell's side, or (as side MTN_AN_ELEMENT) an element that might lie on one. */
typedef struct {
    int32_t slot, side;
    mtn_shape shape;
    int32_t corners[MTN_MOST_SIDE_CORNERS]; /* ascending */
} mtn_listed_side;

typedef struct {
    int64_t count;
    mtn_listed_side *sides;
} mtn_side_list;

/* Hashes each side of a cell by its corners, in any order, and returns how many there are. Side k
 * of a simplex is here the one without corner k. No hash is 0. */
static inline int mtn_hash_sides(const mtn_elements *cells, int64_t cell, uint64_t *hashes) {
    const mtn_shape_facts *shape = &mtn_shapes[cells->shapes[cell]];
    const int32_t *nodes = cells->nodes + cells->offsets[cell];
    uint64_t corners[MTN_MOST_CORNERS] = {0}, all = 1;
    if (shape->dimension == 3 && shape->corners == 4) { /* the same, unrolled for tetrahedra */
        for (int k = 0; k < 4; k++)
            all += corners[k] = mtn_hash_word((uint64_t)nodes[k]) << 1;
        for (int k = 0; k < 4; k++)
            hashes[k] = all - corners[k];
        return 4;
    }
    for (int k = 0; k < shape->corners; k++)
        all += corners[k] = mtn_hash_word((uint64_t)nodes[k]) << 1;
    for (int s = 0; s < shape->side_count; s++) {
        const bool simplex = shape->corners == shape->dimension + 1;
        hashes[s] = simplex ? all - corners[s] : 1;
        for (int k = 0; !simplex && k < shape->sides[s].corners; k++)
            hashes[s] += corners[shape->sides[s].nodes[k]];
    }
    return shape->side_count;
}

/* Lists the sides whose bits are set in a byte for each cell. */
mtn_side_list mtn_list_marked_sides(const mtn_mesh *mesh, const uint8_t *marks);

mtn_listed_side mtn_side_of_cell(const mtn_mesh *mesh, int32_t cell, int side);

/* Appends. After an error the list is empty. */
void mtn_list_side_elements(const mtn_mesh *mesh, mtn_side_list *list, int64_t count);

/* Returns positions in the list, as values, by corners and then in the list's order. */
mtn_keyed *mtn_sort_sides(mtn_context *ctx, const mtn_side_list *list);

/* Where the sides that have the corners of sorted[first] end. */
int64_t mtn_same_sides_end(const mtn_side_list *list, const mtn_keyed *sorted, int64_t first);

/* The sides that belong to one cell only, each on one rank. `as_elements` gives the element that
 * lies on a side in its place, if there is one. Local. */
mtn_side_list mtn_outer_sides(const mtn_mesh *mesh, bool as_elements);

#endif
