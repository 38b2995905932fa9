/* Cuts the owned nodes into blocks of consecutive rows, each of which one thread assembles. */
#ifndef MTN_ELEMENTS_ASSEMBLY_BLOCKS_H
#define MTN_ELEMENTS_ASSEMBLY_BLOCKS_H

#include "mesh.h"

/* For each block, the elements of one dimension that touch its rows. */
typedef struct {
    int64_t count;
    int shift;         /* row r is in block r >> shift */
    int64_t *offsets;  /* block b has elements[offsets[b]] to elements[offsets[b + 1] - 1] */
    int32_t *elements; /* slots, ascending */
} mtn_row_blocks;

/* The blocks have the same rows for every dimension. Check mtn_ok. */
mtn_row_blocks mtn_row_blocks_create(const mtn_mesh *mesh, int dimension);
void mtn_row_blocks_free(mtn_context *ctx, mtn_row_blocks *blocks);

#endif
