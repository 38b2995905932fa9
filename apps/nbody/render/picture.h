/* A picture of glowing points, with the same bytes however the ranks share them. */
#ifndef NBODY_RENDER_PICTURE_H
#define NBODY_RENDER_PICTURE_H

#include <muntin.h>

enum { PICTURE_SIDE = 720, PICTURE_GRAIN = 16 }; /* pixels, and places across a pixel */

/* Places from the centre of the top left pixel; both below (PICTURE_SIDE - 1) * PICTURE_GRAIN. */
typedef struct {
    uint16_t right, down;
} picture_point;

/* Writes all ranks' points as PNG. They are the visible ones among `total`. Collective. */
void picture_write(mtn_context *ctx, const char *path, int64_t total, int64_t count,
                   const picture_point *points);

#endif
