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
    char *group;                     /* the name of the one that it keeps to, or NULL */
    struct mtn_point_state **points; /* by thread, once its kernel has asked for quadrature */
} mtn_element_loop;

/* mtn_mesh_element_loop, in the name of a public call. */
mtn_loop *mtn_element_loop_create(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                                  void *user, const char *call);

/* groups.c. By slot, whether an element is in a group of a name; all are if that is NULL. The
 * caller frees the list. */
uint8_t *mtn_group_members(const mtn_mesh *mesh, int dimension, const char *name);

/* points.c. The first refuses a kernel that has not run its quadrature to the end. */
bool mtn_points_ended(const mtn_element_loop *job, int thread);
void mtn_points_free(const mtn_element_loop *job);

/* assembly.c. Adds what a batch has for the given rows. */
void mtn_assemble_batch(const mtn_element_loop *job, const mtn_element_batch *batch,
                        mtn_batch rows);

/* element_differences.c: a loop kind's `assemble`, `vector` and `matrix`. */
void mtn_element_loop_assemble(mtn_loop *loop, mtn_field *vector, mtn_matrix *matrix,
                               const mtn_field *u, const mtn_field *differences);
mtn_field *mtn_element_loop_vector(const mtn_loop *loop);
mtn_matrix *mtn_element_loop_matrix(const mtn_loop *loop);

#endif
