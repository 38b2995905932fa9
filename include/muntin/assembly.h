/* Loops over a mesh's elements, and assembling matrices and vectors on its nodes from them.
 * <muntin/element.h> gives their kernels shape functions and quadrature. */
#ifndef MUNTIN_ASSEMBLY_H
#define MUNTIN_ASSEMBLY_H

#include <muntin/loop.h>
#include <muntin/mesh.h>

enum { MTN_BATCH_ELEMENTS = 64 }; /* the most that a batch has */

/* Elements of one shape. With n nodes an element and m = n * components, element e has nodes from
 * nodes[e * n], a row-major m x m matrix from matrices[e * m * m] and a vector from vectors[e * m];
 * unknowns go node by node. Muntin makes these, and may add members at the end. */
typedef struct {
    mtn_shape shape;
    int thread; /* below mtn_threads, for kernels that keep scratch space */
    int64_t count;
    const int64_t *elements;   /* slots */
    const int64_t *nodes;      /* slots */
    const double *coordinates; /* x, y, z for each entry of `nodes` */
    double *matrices;          /* zeroed for the kernel to fill; NULL if no matrix is assembled */
    double *vectors;           /* likewise */
    const double *const *in;   /* whole arrays, by the slot of a node or an element */
    double *const *out;        /* likewise, by element */
    double *const *terms;      /* for each of the loop's reductions, element e's is at e */
    int64_t step;
    const mtn_loop *loop;
} mtn_element_batch;

/* Runs on several threads at once, and in assembly may see an element more than once. */
typedef void mtn_element_kernel(const mtn_element_batch *batch, void *user);

/* A zero matrix on the nodes, with a block for each pair that share an element. Collective. */
MTN_API mtn_matrix *mtn_mesh_matrix(mtn_mesh *mesh, int components);

/* A loop over the elements of a dimension. It reads fields on them and on the nodes, and writes
 * fields on them. */
MTN_API mtn_loop *mtn_mesh_element_loop(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                                        void *user);

/* Has each step of such a loop add its kernel's results to a matrix from mtn_mesh_matrix and to the
 * owned values of a field of doubles on the nodes; either may be NULL, and a later call replaces
 * both. Each row adds its elements in ascending id, so the bits are the same on any layout. A
 * matrix loses its constraints. The loop may reduce, but writes no field. */
MTN_API void mtn_loop_assembles(mtn_loop *loop, mtn_matrix *matrix, mtn_field *vector);

/* The short form: assembles once, with a kernel that gets its arrays from mtn_field_data. `reads`
 * are the `count` fields that it reads; their ghosts are fetched every time. Collective. */
MTN_API void mtn_mesh_assemble(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                               void *user, int count, mtn_field *const *reads, mtn_matrix *matrix,
                               mtn_field *vector);

#endif
