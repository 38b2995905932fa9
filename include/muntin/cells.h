/* What finite volumes need of a mesh: faces, cell geometry, layers of ghosts, and a loop. */
#ifndef MUNTIN_CELLS_H
#define MUNTIN_CELLS_H

#include <muntin/loop.h>
#include <muntin/mesh.h>

/* A face as one of its cells sees it. The other cell sees the same bits of area and centre, and
 * exactly the opposite normal. */
typedef struct {
    int32_t neighbor; /* the slot of the cell beyond, or -1 on the boundary */
    int32_t element;  /* the slot of the element of one dimension less that lies on the face, for
                       * mtn_mesh_in_group, or -1; a face on the boundary always has one */
    double area;      /* a length in 2-D, and 1 in 1-D */
    double normal[3]; /* outward, of length 1, and along the surface or curve if the mesh is one */
    double center[3];
} mtn_face;

/* The owned cells `first` to end - 1, and the geometry of all cells, by slot. A cell's faces are in
 * the order of its shape's sides. Those of a ghost in the last layer are not to be used. Muntin
 * makes these, and may add members at the end. */
typedef struct {
    int64_t first, end;
    int thread;           /* below mtn_threads, for kernels that keep scratch space */
    const int64_t *start; /* cell c has faces[start[c]] to faces[start[c + 1] - 1] */
    const mtn_face *faces;
    const double *volumes; /* areas in 2-D, and lengths in 1-D */
    const double (*centers)[3];
    const double *const *in; /* these four are as in mtn_range */
    double *const *out;
    double *const *terms;
    int64_t step;
} mtn_cells;
/* NOLINTBEGIN(bugprone-macro-parentheses): `face` is declared here */
#define MTN_FOR_FACES(cells, cell, face)                                                           \
    for (const mtn_face *face = (cells)->faces + (cells)->start[cell];                             \
         (face) < (cells)->faces + (cells)->start[(cell) + 1]; (face)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* From now on, through every move, the mesh keeps its faces and `layers` layers of ghost cells, 1
 * or 2. A layer is the cells that share a node with those before it. Geometry comes from the cells'
 * corners; call this again after changing the coordinates and updating their ghosts. It calls
 * mtn_mesh_outer_boundary, and counts as a move. A cell without volume, and a face with more than
 * two cells or with two on one side, are refused. Collective. */
MTN_API void mtn_mesh_add_faces(mtn_mesh *mesh, int layers);

/* It runs on any thread, and writes only the range's slots. It may read other cells up to as many
 * faces away as there are layers. */
typedef void mtn_cell_kernel(const mtn_cells *cells, void *user);

/* A loop over the owned cells of a mesh with faces, for fields on its cells. */
MTN_API mtn_loop *mtn_mesh_cell_loop(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user);

/* The short form: runs once a kernel that gets its arrays from mtn_field_data, and may use any
 * field at its own slots. `reads` are the `count` fields that it reads at other cells, and so may
 * not write. Their ghosts are fetched every time. Collective. */
MTN_API void mtn_mesh_for_cells(mtn_mesh *mesh, mtn_cell_kernel *kernel, void *user, int count,
                                mtn_field *const *reads);

#endif
