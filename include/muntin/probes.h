/* Values of a mesh's fields at any points, and on another mesh. The results have the same bits on
 * any ranks and threads. */
#ifndef MUNTIN_PROBES_H
#define MUNTIN_PROBES_H

#include <muntin/mesh.h>

/* Points, with the cells that hold them. */
typedef struct mtn_probes mtn_probes;

/* Locates this rank's points, which are x, y, z each and may lie in any rank's cells. A point goes
 * to the nearest cell, and among equals to the one of least id; it is outside unless it is within
 * a thousandth of that cell's size. The points are copied, and are located again once the mesh has
 * moved or been refined. Destroy the probes before the mesh. Both are collective. */
MTN_API mtn_probes *mtn_probes_create(mtn_mesh *mesh, int64_t count, const double *points);
MTN_API void mtn_probes_destroy(mtn_probes *probes);

/* The id of the cell that a point of this rank was last found in, or -1 if it is outside. */
MTN_API int64_t mtn_probes_cell(const mtn_probes *probes, int64_t point);

/* Sets values[point * components + k] from a field of any type on the mesh's nodes or cells, or to
 * NaN outside. It updates the ghosts of the first kind, and searches nothing. Collective. */
MTN_API void mtn_probes_evaluate(mtn_probes *probes, mtn_field *field, double *values);

/* The position of the node nearest to a point that all ranks give, for a message about a point
 * outside. Among equals it has the least x, then y, then z. Collective. */
MTN_API void mtn_mesh_nearest_node(const mtn_mesh *mesh, const double point[3], double nearest[3]);

/* Sets a field of doubles on a mesh's nodes, and its ghosts, to the values that a field on another
 * mesh's nodes or cells has there. Where that mesh's boundary bends, a node may lie beyond it by as
 * much as flat sides cut off a curve, and takes the nearest value. Any other node outside is
 * refused with its place, and leaves `to` as it was. Collective. */
MTN_API void mtn_field_interpolate(mtn_field *to, mtn_field *from);

#endif
