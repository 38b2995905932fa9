/* Turns orbits into colours. */
#ifndef FRACTAL_COLOUR_H
#define FRACTAL_COLOUR_H

#include "orbit.h"

/* A power of two, so many that neighbours differ by at most one level. */
enum { PALETTE_SHADES = 2048 };

/* The last entry is the black of the interior. */
typedef struct {
    uint8_t rgb[PALETTE_SHADES + 1][3];
} palette;

void palette_fill(palette *colours);

/* Writes red, green and blue for each pixel of a followed strip. Only the interior is black. */
void colour_strip(const palette *colours, const orbit_rule *rule, const orbit_strip *strip,
                  uint8_t *rgb);

#endif
