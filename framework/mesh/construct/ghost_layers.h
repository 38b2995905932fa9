/* Which ranks hold which elements when a mesh has layers of ghost cells. */
#ifndef MTN_BUILD_GHOST_LAYERS_H
#define MTN_BUILD_GHOST_LAYERS_H

#include "piece.h"

/* For each node of a piece, the ranks that are to hold every element on it. */
typedef struct {
    int64_t *offsets;
    int *ranks;
} mtn_ghost_ranks;

/* If the mesh has layers, finds the ghost ranks of the pieces of its cells and of their sides,
 * whose nodes have owners. `found` is by dimension, and starts empty. Collective. */
void mtn_find_ghost_ranks(const mtn_mesh *mesh, const mtn_piece pieces[4],
                          mtn_ghost_ranks found[4]);

/* Sends each element to the ghost ranks of its nodes, apart from `except`, and frees their list.
 * The result is sorted. Collective. */
mtn_piece mtn_send_to_ghost_ranks(mtn_context *ctx, const mtn_piece *piece,
                                  mtn_ghost_ranks ghost_ranks, int except);

#endif
