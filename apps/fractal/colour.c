/* A smooth escape time, and the palette that shows it. */
#include "colour.h"
#include <math.h>

/* Evenly spaced round a cycle: night blue, teal, ivory, amber, wine. */
static const double palette[][3] = {{10, 14, 44},    {18, 52, 112},   {36, 130, 176},
                                    {160, 218, 222}, {255, 248, 224}, {250, 184, 64},
                                    {206, 84, 36},   {92, 22, 60}};
enum { STOPS = sizeof palette / sizeof *palette };

/* Far from the origin each step multiplies log |z| by the power, so log log |z| tells what part of
 * a step went unused. A few more steps take z there. Powers up to 1 have no such law. */
static double smooth_count(const orbit_rule *rule, int32_t count, point z, point c) {
    enum { MOST_EXTRA_STEPS = 12 };
    const double far_norm = 1e4;
    if (rule->power <= 1)
        return count;
    int extra = 0;
    for (; extra < MOST_EXTRA_STEPS && norm_of(z) < far_norm; extra++)
        z = orbit_step(rule->power, z, c);
    if (!(norm_of(z) >= far_norm && isfinite(norm_of(z))))
        return count;
    return fmax(0, 1.0 + count + extra - log(log(norm_of(z))) / log(rule->power));
}

/* A Catmull-Rom spline through the stops, which leaves no crease at them. */
static void look_up(double position, uint8_t rgb[3]) {
    const int stop = (int)position;
    const double t = position - stop;
    for (int channel = 0; channel < 3; channel++) {
        const double a = palette[(stop + STOPS - 1) % STOPS][channel];
        const double b = palette[stop % STOPS][channel], c = palette[(stop + 1) % STOPS][channel];
        const double d = palette[(stop + 2) % STOPS][channel];
        const double value =
            b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
        rgb[channel] = (uint8_t)(value < 1 ? 1 : value > 255 ? 255 : value + 0.5);
    }
}

void colour_strip(const orbit_rule *rule, const orbit_strip *strip, uint8_t *rgb) {
    /* Orbits of higher powers leave in fewer steps, and those of negative powers in very few. */
    const double pace = rule->power > 1 ? log2(rule->power) : 3;
    for (int i = 0; i < strip->pixels; i++, rgb += 3) {
        if (strip->count[i] == 0) {
            rgb[0] = rgb[1] = rgb[2] = 0;
            continue;
        }
        const point z = {strip->last_x[i], strip->last_y[i]};
        const point c = rule->julia ? rule->fixed : (point){strip->x[i], strip->y};
        const double time = pace * smooth_count(rule, strip->count[i], z, c);
        /* The logarithm keeps the bands wide near the set, where counts climb steeply. */
        look_up(4 * log(1 + time / 20), rgb);
    }
}
