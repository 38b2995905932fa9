/* What to draw, from the options. */
#ifndef FRACTAL_SETTINGS_H
#define FRACTAL_SETTINGS_H

#include "orbit.h"
#include <muntin.h>

typedef struct {
    int64_t width, height;
    double left, right, bottom, top;
    orbit_rule rule;
    orbit_kernel *follow;
    const char *png; /* or NULL */
} settings;

/* Declares the app's options, and refuses bad values by name. */
settings settings_read(mtn_context *ctx);

/* Puts the region in the summary. */
void settings_report(mtn_context *ctx, const settings *chosen);

#endif
