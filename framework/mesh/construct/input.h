/* Checks a mesh's description and turns its blocks into pieces. Both calls are collective. */
#ifndef MTN_BUILD_INPUT_H
#define MTN_BUILD_INPUT_H

#include "node_lookup.h"
#include "piece.h"

/* What the blocks of one dimension hold. */
typedef struct {
    int64_t count, node_entries, least_node, greatest_node; /* on this rank */
    int node_room, group_room;                              /* over all ranks */
} mtn_survey;

/* Refuses what is wrong on its face, surveys each dimension and returns the highest in use. */
int mtn_input_survey(mtn_context *ctx, const mtn_mesh_desc *desc, mtn_survey surveys[4]);

/* This rank's elements of one dimension. The cells come first, since they number the nodes. */
mtn_piece mtn_input_piece(mtn_mesh *mesh, const mtn_mesh_desc *desc, mtn_directory *directory,
                          int dimension, const mtn_survey *survey);

#endif
