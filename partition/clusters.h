/* A mesh contracted to a small graph. */
#ifndef MTN_CLUSTERS_H
#define MTN_CLUSTERS_H

#include "contraction.h"
#include "mesh.h"

/* `weights` is as for mtn_mesh_partition. A rank lists the ties through the nodes that it owns.
 * Collective. */
mtn_contraction mtn_contract_mesh(mtn_mesh *mesh, const double *weights);

#endif
