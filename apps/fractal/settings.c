/* Reads and checks the options. */
#include "settings.h"
#include <float.h>
#include <math.h>
#include <stdio.h>

static const double largest = 1e150; /* its square is still finite */

static point read_point(mtn_context *ctx, const char *name, point fallback, const char *help) {
    double parts[2] = {NAN, NAN};
    mtn_option_reals(ctx, name, 2, parts, help);
    if (!mtn_option_given(ctx, name))
        return fallback;
    if (fabs(parts[0]) > largest || fabs(parts[1]) > largest)
        mtn_option_refuse(ctx, name, "both parts must be within %g of 0", largest);
    return (point){parts[0], parts[1]};
}

static orbit_rule read_rule(mtn_context *ctx) {
    orbit_rule rule = {.power = mtn_option_real(ctx, "power", 2, "the power of z; any real")};
    const int64_t iterations = mtn_option_int(ctx, "iterations", 1000, "most steps for a pixel");
    if (iterations < 1 || iterations > INT32_MAX)
        mtn_option_refuse(ctx, "iterations", "must be from 1 to %d", INT32_MAX);
    rule.iterations = (int32_t)iterations;
    rule.escape = mtn_option_real(ctx, "escape", 2, "z has escaped once |z| is above this");
    if (!(rule.escape > 0 && rule.escape <= largest))
        mtn_option_refuse(ctx, "escape", "must be above 0 and at most %g", largest);

    const point start = read_point(ctx, "start", rule.power < 0 ? (point){1, 1} : (point){0, 0},
                                   "the first z, as RE,IM; else 0,0, or 1,1 for a negative power");
    rule.fixed = read_point(ctx, "julia", start, "draw the Julia set of this c, given as RE,IM");
    rule.julia = mtn_option_given(ctx, "julia");
    if (rule.julia && mtn_option_given(ctx, "start"))
        mtn_option_refuse(ctx, "start", "with --julia, z starts at the pixel; drop one of them");
    return rule;
}

static void read_region(mtn_context *ctx, settings *chosen) {
    double region[4] = {NAN, NAN, NAN, NAN};
    mtn_option_reals(ctx, "region", 4, region, "XMIN,XMAX,YMIN,YMAX; else the whole set");
    const bool mandelbrot = chosen->rule.power == 2 && !chosen->rule.julia;
    const point centre = read_point(ctx, "center", (point){mandelbrot ? -0.75 : 0, 0},
                                    "the middle of the picture, as RE,IM");
    const double zoom = mtn_option_real(ctx, "zoom", 1, "magnification; 1 shows the whole set");

    if (!mtn_option_given(ctx, "region")) {
        if (!(zoom >= 1e-100))
            mtn_option_refuse(ctx, "zoom", "must be positive, and at least 1e-100");
        const double width = (double)chosen->width, height = (double)chosen->height;
        const double span = mandelbrot ? 2.5 : chosen->rule.power < 0 ? 4.5 : 3.5;
        const double half = span / 2 / zoom, shorter = fmin(width, height);
        region[0] = centre.x - half * (width / shorter);
        region[1] = centre.x + half * (width / shorter);
        region[2] = centre.y - half * (height / shorter);
        region[3] = centre.y + half * (height / shorter);
    } else if (mtn_option_given(ctx, "center") || mtn_option_given(ctx, "zoom")) {
        mtn_option_refuse(ctx, "region", "give either this, or --center and --zoom");
    } else if (!(region[0] < region[1] && region[2] < region[3])) {
        mtn_option_refuse(ctx, "region",
                          "the order is XMIN,XMAX,YMIN,YMAX, each MIN below its MAX");
    } else if (fmax(fmax(-region[0], region[1]), fmax(-region[2], region[3])) > largest) {
        mtn_option_refuse(ctx, "region", "its edges must be within %g of 0", largest);
    }
    chosen->left = region[0];
    chosen->right = region[1];
    chosen->bottom = region[2];
    chosen->top = region[3];
}

/* Orbits pass through values near 1 wherever they start, and are rounded there. */
static void check_resolution(mtn_context *ctx, const settings *chosen) {
    const double reach =
        fmax(fmax(-chosen->left, chosen->right), fmax(-chosen->bottom, chosen->top));
    const double finest = 4 * DBL_EPSILON * fmax(1, reach);
    const double pixel = fmin((chosen->right - chosen->left) / (double)chosen->width,
                              (chosen->top - chosen->bottom) / (double)chosen->height);
    const bool by_region = mtn_option_given(ctx, "region");
    if (pixel < finest)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "double precision has run out: pixels would be %.2g apart, and under %.2g a "
                 "picture is blocks and noise; use a %s, or a smaller --size",
                 pixel, finest, by_region ? "wider --region" : "lower --zoom");
}

settings settings_read(mtn_context *ctx) {
    int64_t size[2] = {1000, 1000};
    mtn_option_sizes(ctx, "size", 2, size, "width and height in pixels");
    if (size[0] > INT32_MAX || size[1] > INT32_MAX)
        mtn_option_refuse(ctx, "size", "a side can have at most %d pixels", INT32_MAX);
    settings chosen = {.width = size[0], .height = size[1], .rule = read_rule(ctx)};
    read_region(ctx, &chosen);
    chosen.png = mtn_option_file(ctx, "png", NULL, "also write a picture to this file");

    chosen.rule.shortcuts =
        !mtn_option_flag(ctx, "no-shortcuts", "take every step of orbits known never to escape");
    static const int bits[] = {0, 128, 256, 512};
    const int widest =
        mtn_option_choice(ctx, "simd", "off|128|256|512", 3, "the widest vectors to use, in bits");
    chosen.follow = orbit_kernel_for(&chosen.rule, (int)fmin(bits[widest], mtn_vector_bits(ctx)));
    check_resolution(ctx, &chosen);
    return chosen;
}

void settings_report(mtn_context *ctx, const settings *chosen) {
    if (!mtn_ok(ctx))
        return;
    char region[128];
    snprintf(region, sizeof region, "[%.17g, %.17g, %.17g, %.17g]", chosen->left, chosen->right,
             chosen->bottom, chosen->top);
    mtn_report_json(ctx, "region", region);
}
