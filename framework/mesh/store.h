/* Copies between pieces and the arrays of a mesh. */
#ifndef MTN_STORE_H
#define MTN_STORE_H

#include "construct/piece.h"

enum { MTN_GHOST_CELLS = 4, MTN_HELD_PIECES };

/* All that a rank is to hold: a sorted piece for each dimension, and one of ghost cells. */
typedef struct {
    mtn_piece pieces[MTN_HELD_PIECES];
    int64_t owned[4]; /* how many come first in each piece's order */
} mtn_holding;

/* The owned elements in slot order, and `more` empty records after them, with the nodes of
 * every slot. */
mtn_piece mtn_piece_of_mesh(const mtn_mesh *mesh, int dimension, int64_t more, int node_room,
                            int group_room);

/* Gives out slots, makes or moves the layouts, and frees the pieces. Collective. */
void mtn_mesh_store(mtn_mesh *mesh, mtn_holding *holding);

/* The same for the cells' sides alone, whose nodes have slots already. Collective. */
void mtn_mesh_store_sides(mtn_mesh *mesh, mtn_piece *sides, int64_t owned);

#endif
