/* Plans between two splits of one lattice into bricks. */
#ifndef MTN_OVERLAPS_H
#define MTN_OVERLAPS_H

#include "layout.h"

/* Whether both layouts are bricks of one lattice, and the source has all of its points. */
bool mtn_layouts_share_lattice(const mtn_layout *source, const mtn_layout *target);

/* The plan whose "ghosts" are the target's owned slots. Collective. */
mtn_plan *mtn_plan_of_overlaps(const mtn_layout *source, const mtn_layout *target);

#endif
