/* Containers whose items lie in a line, so that a test knows each one's neighbours. */
#ifndef TESTS_CONTAINERS_H
#define TESTS_CONTAINERS_H

#include "parallel.h"

/* Unit cells along x, with faces and one layer of ghosts. Cell i is next to i - 1 and i + 1. */
mtn_mesh *line_of_cells(mtn_context *ctx, int64_t count);

/* Particle i lies at x = i. */
mtn_particles *line_of_particles(mtn_context *ctx, int64_t count, double cutoff);

/* A field of doubles with 1 + id in each owned slot, and 0 in the ghosts. */
mtn_field *numbered_field(mtn_layout *layout, const char *name);

#endif
