/* Turns orbits into colours. */
#ifndef FRACTAL_COLOUR_H
#define FRACTAL_COLOUR_H

#include "orbit.h"

/* Writes red, green and blue for each pixel of a followed strip. Only the interior is black. */
void colour_strip(const orbit_rule *rule, const orbit_strip *strip, uint8_t *rgb);

#endif
