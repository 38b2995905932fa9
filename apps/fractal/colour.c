/* A smooth escape time, and the palette that shows it. Each stage is a loop over a whole strip,
 * which the compiler vectorises. */
#include "colour.h"
#include <float.h>
#include <math.h>
#include <muntin/base.h>
#include <string.h>

/* Evenly spaced round a cycle: night blue, teal, ivory, amber, wine. */
static const double stops[][3] = {{10, 14, 44},    {18, 52, 112},  {36, 130, 176}, {160, 218, 222},
                                  {255, 248, 224}, {250, 184, 64}, {206, 84, 36},  {92, 22, 60}};
enum { STOPS = sizeof stops / sizeof *stops, SHADES_A_STOP = PALETTE_SHADES / STOPS };

/* Far from the origin each step multiplies log |z| by the power, so log log |z| tells what part of
 * a step went unused. A few more steps take z there. Powers up to 1 have no such law. */
enum { MOST_EXTRA_STEPS = 12 };
static const double FAR_NORM = 1e4;

/* A Catmull-Rom spline through the stops, which leaves no crease at them. */
void palette_fill(palette *colours) {
    for (int shade = 0; shade < PALETTE_SHADES; shade++) {
        const int stop = shade / SHADES_A_STOP;
        const double t = (shade % SHADES_A_STOP + 0.5) / SHADES_A_STOP;
        for (int channel = 0; channel < 3; channel++) {
            const double a = stops[(stop + STOPS - 1) % STOPS][channel], b = stops[stop][channel];
            const double c = stops[(stop + 1) % STOPS][channel];
            const double d = stops[(stop + 2) % STOPS][channel];
            const double value =
                b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
            colours->rgb[shade][channel] = (uint8_t)fmin(fmax(value + 0.5, 1), 255);
        }
    }
    memset(colours->rgb[PALETTE_SHADES], 0, 3);
}

/* To within 2e-6 for a positive normal x, and finite for any other. The C library's logarithm is a
 * call, which stops a loop from being vectorised. */
static inline double rough_log(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t exponent = (int32_t)(bits >> 52) - 1023;
    bits = (bits & 0xfffffffffffff) | UINT64_C(1023) << 52;
    memcpy(&x, &bits, sizeof x);
    const double s = (x - M_SQRT2) / (x + M_SQRT2), square = s * s;
    return (exponent + 0.5) * M_LN2 + s * (2 + square * (2.0 / 3 + square * 0.4));
}

/* With ?: the compiler would branch, to spare the operands' floating-point exceptions. */
static inline double pick(bool condition, double yes, double no) {
    uint64_t bits[2];
    memcpy(&bits[0], &yes, sizeof yes);
    memcpy(&bits[1], &no, sizeof no);
    const uint64_t mask = -(uint64_t)condition, chosen = (bits[0] & mask) | (bits[1] & ~mask);
    memcpy(&yes, &chosen, sizeof yes);
    return yes;
}

typedef struct {
    double x[STRIP_PIXELS], y[STRIP_PIXELS], steps[STRIP_PIXELS];
} escapes;

/* The commonest power, with every pixel's step taken and then kept or dropped. */
MTN_KERNEL static void square_further(const orbit_rule *rule, const orbit_strip *strip,
                                      escapes *restrict far) {
    double real_c[STRIP_PIXELS];
    const double imaginary_c = rule->julia ? rule->fixed.y : strip->y;
    for (int i = 0; i < strip->pixels; i++)
        real_c[i] = rule->julia ? rule->fixed.x : strip->x[i];
    for (int extra = 0, moved = 1; extra < MOST_EXTRA_STEPS && moved; extra++) {
        moved = 0;
        for (int i = 0; i < strip->pixels; i++) {
            const double x = far->x[i], y = far->y[i];
            const bool moves = (x * x + y * y < FAR_NORM) & (far->steps[i] > 0);
            far->x[i] = pick(moves, x * x - y * y + real_c[i], x);
            far->y[i] = pick(moves, 2 * x * y + imaginary_c, y);
            far->steps[i] += pick(moves, 1, 0);
            moved |= moves;
        }
    }
}

static void step_further(const orbit_rule *rule, const orbit_strip *strip, escapes *far) {
    for (int i = 0; i < strip->pixels; i++) {
        const point c = rule->julia ? rule->fixed : (point){strip->x[i], strip->y};
        point z = {far->x[i], far->y[i]};
        int extra = 0;
        for (; strip->count[i] && extra < MOST_EXTRA_STEPS && norm_of(z) < FAR_NORM; extra++)
            z = orbit_step(rule->power, z, c);
        far->x[i] = z.x;
        far->y[i] = z.y;
        far->steps[i] += extra;
    }
}

MTN_KERNEL static void choose_shades(double power, const orbit_strip *strip, const escapes *far,
                                     int32_t *restrict shades) {
    /* Orbits of higher powers leave in fewer steps, and those of negative powers in very few. */
    const double pace = power > 1 ? log2(power) : 3, per_log = power > 1 ? 1 / log(power) : 0;
    const double least_norm = power > 1 ? FAR_NORM : INFINITY;
    for (int i = 0; i < strip->pixels; i++) {
        const double norm = far->x[i] * far->x[i] + far->y[i] * far->y[i];
        const double smooth = 1 + far->steps[i] - rough_log(rough_log(norm)) * per_log;
        const double steps = pick((norm >= least_norm) & (norm <= DBL_MAX),
                                  pick(smooth > 0, smooth, 0), strip->count[i]);
        /* The logarithm keeps the bands wide near the set, where counts climb steeply. */
        const int32_t shade = (int32_t)(4 * SHADES_A_STOP * rough_log(1 + pace / 20 * steps));
        shades[i] = shade & (PALETTE_SHADES - 1);
    }
}

void colour_strip(const palette *colours, const orbit_rule *rule, const orbit_strip *strip,
                  uint8_t *rgb) {
    escapes far;
    memcpy(far.x, strip->last_x, sizeof far.x);
    memcpy(far.y, strip->last_y, sizeof far.y);
    for (int i = 0; i < STRIP_PIXELS; i++)
        far.steps[i] = strip->count[i];
    if (rule->power == 2)
        square_further(rule, strip, &far);
    else if (rule->power > 1)
        step_further(rule, strip, &far);
    int32_t shades[STRIP_PIXELS];
    choose_shades(rule->power, strip, &far, shades);
    for (int i = 0; i < strip->pixels; i++, rgb += 3)
        memcpy(rgb, colours->rgb[strip->count[i] ? shades[i] : PALETTE_SHADES], 3);
}
