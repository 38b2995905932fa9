/* Particles on a grid, for particle-in-cell codes: a deposit spreads their values over a grid's
 * points, and a sample interpolates a grid's field at them. Both have the same bits on any ranks
 * and threads. A wall is any side of the grid that is not periodic. */
#ifndef MUNTIN_PIC_H
#define MUNTIN_PIC_H

#include <muntin/grid.h>
#include <muntin/particles.h>

/* Makes `count` particles at the origin, in a box that is periodic where the grid is. They have no
 * cutoff. mtn_particles_update gives each to the rank whose block holds it, except that a crowded
 * block shares its particles with ranks that have too few. It refuses, by id, a particle that is
 * beyond a wall; one on the wall is inside. Destroy the particles before the grid. Collective. */
MTN_API mtn_particles *mtn_grid_particles(mtn_grid *grid, int64_t count);

/* How a particle is shared among 1, 2 or 3 points along each axis. None needs a wider halo. */
typedef enum { MTN_NEAREST_POINT = 1, MTN_CLOUD_IN_CELL, MTN_TRIANGULAR_CLOUD } mtn_cloud;

/* The next two take particles from mtn_grid_particles, and fields of doubles. The grid's field may
 * be at any location, and its component k goes with component `first` + k of the particles' field.
 * If positions have changed since mtn_particles_update, they call that, and so move particles.
 * Both are collective. */

/* Adds factor * amount to the grid's field for each particle; NULL stands for amounts of 1. For a
 * density, divide the factor by a cell's volume. A share that falls beyond a wall goes to its
 * mirror image, so the total is conserved, and a field with points that a side holds at a value is
 * refused. Each point's sum is as exact as an accumulator's. The ghosts become stale. */
MTN_API void mtn_particles_deposit(mtn_particles *particles, mtn_cloud cloud, mtn_field *onto,
                                   double factor, const mtn_field *amounts, int first);

/* Sets each particle's values from the grid's field, whose ghosts may be stale. Beyond a wall the
 * field is what its side puts in the ghosts. */
MTN_API void mtn_particles_sample(mtn_particles *particles, mtn_cloud cloud, mtn_field *from,
                                  mtn_field *values, int first);

#endif
