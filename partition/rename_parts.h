/* Naming the parts of a spread cut so that few cells move. */
#ifndef MTN_RENAME_PARTS_H
#define MTN_RENAME_PARTS_H

#include "contraction.h"

/* Permutes the ranks in `owners`, which has one for each cluster here. Parts that share a node
 * stay together. Collective. */
void mtn_rename_parts(mtn_context *ctx, const mtn_contraction *graph, int *owners);

#endif
