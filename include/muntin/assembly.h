/* Assembling matrices and vectors on a mesh's nodes from a kernel that works on elements. */
#ifndef MUNTIN_ASSEMBLY_H
#define MUNTIN_ASSEMBLY_H

#include <muntin/mesh.h>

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
} mtn_element_batch;

/* Runs on several threads at once, and may see an element more than once. */
typedef void mtn_element_kernel(const mtn_element_batch *batch, void *user);

/* A zero matrix on the nodes, with a block for each pair that share an element. Collective. */
MTN_API mtn_matrix *mtn_mesh_matrix(mtn_mesh *mesh, int components);

/* Adds the kernel's results for every element of a dimension to a matrix from mtn_mesh_matrix and
 * to the owned values of a field of doubles on the nodes; either may be NULL. Each row adds its
 * elements in ascending id, so the bits are the same on any layout. `reads` are the `count` fields,
 * on nodes or elements, that the kernel reads; their ghosts are brought up to date first. A matrix
 * loses its constraints. Collective. */
MTN_API void mtn_mesh_assemble(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                               void *user, int count, mtn_field *const *reads, mtn_matrix *matrix,
                               mtn_field *vector);

#endif
