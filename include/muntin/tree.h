/* Trees: sums over all pairs of particles in open space, with far cells standing for their bodies.
 *
 * The tree and the order of every list depend on positions and ids alone, so kernels give the same
 * bits on any layout. They run on any thread, and must be pure functions of their arguments. A
 * `body` is x, y, z and then the components of the source fields, as consecutive doubles. */
#ifndef MUNTIN_TREE_H
#define MUNTIN_TREE_H

#include <muntin/particles.h>

typedef struct mtn_tree mtn_tree;

/* A cell whose moments are to be made. Targets within `reach` of `center` open the cell, and the
 * others may take it as far. These two come set to the middle of the box and to its diagonal over
 * theta, and a kernel may change them. Targets inside the box open it, unless it is one point with
 * no reach and there is a `far` kernel: where over 128 bodies coincide, they take each other's
 * cells as far. */
typedef struct {
    double lower[3], upper[3]; /* the least box round its bodies */
    double center[3], reach;
    void *moments; /* zeroed, and aligned for doubles; they travel, so they hold no pointer */
} mtn_tree_cell;

/* Targets that lie close together, and share their lists of near bodies and far cells. */
typedef struct {
    int64_t count;
    const double *bodies;
    double *results; /* for each target, the components of the result fields; kernels add to them */
    double lower[3], upper[3];
} mtn_tree_group;

typedef void mtn_tree_bodies_kernel(mtn_tree_cell *leaf, int64_t count, const double *bodies,
                                    void *user);
typedef void mtn_tree_merge_kernel(mtn_tree_cell *parent, int64_t count,
                                   const void *const *children_moments, void *user);
typedef void mtn_tree_far_kernel(const mtn_tree_group *targets, int64_t count,
                                 const void *const *moments, void *user);

/* One call for each group has `sources` == targets->bodies, where source k is target k itself. No
 * other call holds a target among its sources. */
typedef void mtn_tree_near_kernel(const mtn_tree_group *targets, int64_t count,
                                  const double *sources, void *user);

typedef struct {
    size_t struct_size;
    int source_count, result_count;
    mtn_field *const *sources; /* fields of doubles on the particles; both lists are copied */
    mtn_field *const *results;
    size_t moments_size;               /* in bytes */
    mtn_tree_bodies_kernel *summarize; /* makes a leaf's moments */
    mtn_tree_merge_kernel *merge;      /* makes a cell's moments from its children's */
    mtn_tree_near_kernel *near;
    mtn_tree_far_kernel *far; /* NULL if far cells add nothing */
    double theta;             /* 0.7 by default */
    void *user;               /* passed on to the kernels, and not copied */
} mtn_tree_desc;
#define MTN_TREE(...)                                                                              \
    { .struct_size = sizeof(mtn_tree_desc), __VA_ARGS__ }

/* The particles and the fields must outlast the tree. */
MTN_API mtn_tree *mtn_tree_create(mtn_particles *particles, const mtn_tree_desc *desc);
MTN_API void mtn_tree_destroy(mtn_tree *tree);

/* Keeps the targets to the particles at which a field of one MTN_BYTE is not zero, as it is in each
 * evaluation; NULL stands for all. The others keep their results, and are still sources. */
MTN_API void mtn_tree_only(mtn_tree *tree, mtn_field *mask);

/* Builds the tree on the present positions, and sets the result fields. It moves the particles
 * among ranks and balances their work, in place of mtn_particles_update. Collective. */
MTN_API void mtn_tree_evaluate(mtn_tree *tree);

/* Pairs of a target with a body or a cell that this rank worked on in the last evaluation. */
MTN_API int64_t mtn_tree_interactions(const mtn_tree *tree);

#endif
