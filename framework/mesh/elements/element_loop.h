/* The inside of a loop over a mesh's elements. */
#ifndef MTN_ELEMENT_LOOP_H
#define MTN_ELEMENT_LOOP_H

#include "loop/loop.h"
#include "matrix/matrix.h"
#include "mesh.h"
#include <muntin/assembly.h>

enum { MTN_BATCH_NODES = 512 }; /* the most that a batch's elements have together */

typedef struct {
    mtn_loop loop;
    mtn_mesh *mesh;
    int dimension;
    mtn_matrix *matrix; /* with `vector`, what it assembles; either may be NULL */
    mtn_field *vector;
    int components;
} mtn_element_loop;

/* Adds what a batch has for the given rows. */
void mtn_assemble_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                        mtn_batch rows);

#endif
