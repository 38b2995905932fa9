/* Draws a scaling study as SVG: time, speed-up and efficiency against cores. It is by hand
 * because a study runs on a cluster's nodes, which may have neither Python nor Matplotlib. */
#include "scale.h"

#include "text/xml.h"
#include <math.h>

enum { PANEL = 330, LEFT = 58, TOP = 104, WIDE = 250, HIGH = 230, HEIGHT = 420, SEGMENTS = 48 };
typedef enum { TIME, SPEEDUP, EFFICIENCY, PANELS } quantity;

static const char MEASURED[] = "stroke='#1f5fa8' stroke-width='2'";
static const char FITTED[] = "stroke='#e08a1e' stroke-width='2' stroke-dasharray='7 4'";
static const char IDEAL[] = "stroke='#8a9099' stroke-width='1.5' stroke-dasharray='2 3'";

typedef struct {
    FILE *svg;
    const scale_study *study;
    quantity shown;
    double most_ratio, top, tick;
} panel;

static double value_at(const panel *view, double ratio, double speedup) {
    const double work = view->study->kind == SCALE_WEAK ? ratio : 1;
    const double values[] = {[TIME] = view->study->points[0].seconds * work / speedup,
                             [SPEEDUP] = speedup,
                             [EFFICIENCY] = 100 * speedup / ratio};
    return values[view->shown];
}

static double measured(const panel *view, const scale_point *point, double seconds) {
    if (view->shown == TIME)
        return seconds;
    return value_at(view, point->core_ratio, scale_speedup(view->study, point, seconds));
}

/* Cores lie on a logarithmic axis, since studies double them. */
static double x_of(const panel *view, double ratio) {
    return WIDE * (view->most_ratio > 1 ? 0.05 + 0.9 * log(ratio) / log(view->most_ratio) : 0.5);
}

static double y_of(const panel *view, double value) {
    return HIGH * (1 - fmin(fmax(value / view->top, 0), 1));
}

static void choose_ticks(panel *view) {
    double most = 0;
    for (int k = 0; k < view->study->count; k++) {
        const scale_point *point = &view->study->points[k];
        most = fmax(most, value_at(view, point->core_ratio, point->core_ratio));
        most = fmax(most, measured(view, point, point->fastest));
        most = fmax(most, measured(view, point, point->slowest));
    }
    const double decade = pow(10, floor(log10(most / 6))), rest = most / 6 / decade;
    view->tick = decade * (rest > 5 ? 10 : rest > 2 ? 5 : 2);
    view->top = view->tick * ceil(1.02 * most / view->tick);
}

static void draw_axes(const panel *view) {
    static const char *const titles[][PANELS] = {
        [SCALE_STRONG] = {"Time (s)", "Speed-up", "Efficiency (%)"},
        [SCALE_WEAK] = {"Time (s)", "Speed-up (work per second)", "Efficiency (%)"}};
    FILE *svg = view->svg;
    fprintf(svg, "<text y='-14' font-size='14' font-weight='bold'>%s</text>\n",
            titles[view->study->kind][view->shown]);
    for (int k = 0; k <= lround(view->top / view->tick); k++) {
        const double y = y_of(view, k * view->tick);
        fprintf(svg, "<path d='M0 %.1fH%d' stroke='%s'/>\n", y, WIDE, k ? "#e4e7eb" : "#555");
        fprintf(svg, "<text x='-8' y='%.1f' text-anchor='end'>%g</text>\n", y + 4, k * view->tick);
    }
    double labelled = -INFINITY;
    for (int k = 0; k < view->study->count; k++) {
        const scale_point *point = &view->study->points[k];
        const double x = x_of(view, point->core_ratio);
        const int cores = point->ranks * point->threads;
        fprintf(svg, "<path d='M%.1f %dv5' stroke='#555'/>\n", x, HIGH);
        if (x - labelled < 12 + 8 * floor(log10(cores)))
            continue;
        fprintf(svg, "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>\n", x, HIGH + 19, cores);
        labelled = x;
    }
    fprintf(svg, "<text x='%d' y='%d' text-anchor='middle'>cores</text>\n", WIDE / 2, HIGH + 38);
}

static void draw_law(const panel *view, double serial_fraction, const char *style) {
    fprintf(view->svg, "<polyline fill='none' %s points='", style);
    for (int k = 0; k <= SEGMENTS; k++) {
        const double ratio = pow(view->most_ratio, (double)k / SEGMENTS);
        const double speedup = scale_fitted_speedup(serial_fraction, ratio);
        if (speedup > 0)
            fprintf(view->svg, "%.1f,%.1f ", x_of(view, ratio),
                    y_of(view, value_at(view, ratio, speedup)));
    }
    fputs("'/>\n", view->svg);
}

static void draw_points(const panel *view) {
    for (int k = 0; k < view->study->count; k++) {
        const scale_point *point = &view->study->points[k];
        const double x = x_of(view, point->core_ratio);
        fprintf(view->svg, "<path d='M%.1f %.1fV%.1f' %s/>\n", x,
                y_of(view, measured(view, point, point->fastest)),
                y_of(view, measured(view, point, point->slowest)), MEASURED);
        fprintf(view->svg, "<circle cx='%.1f' cy='%.1f' r='4' fill='#1f5fa8'/>\n", x,
                y_of(view, measured(view, point, point->seconds)));
    }
}

static void draw_legend(FILE *svg) {
    static const struct {
        int x;
        const char *style, *label;
    } keys[] = {{0, MEASURED, "measured: median and range"},
                {240, FITTED, "least-squares fit"},
                {410, IDEAL, "ideal"}};
    fprintf(svg, "<g transform='translate(%d %d)'>\n", LEFT, HEIGHT - 22);
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        fprintf(svg, "<path d='M%d 0h26' %s/><text x='%d' y='4'>%s</text>\n", keys[k].x,
                keys[k].style, keys[k].x + 34, keys[k].label);
    fputs("<circle cx='13' r='4' fill='#1f5fa8'/></g>\n", svg);
}

void scale_plot(mtn_context *ctx, FILE *svg, const scale_study *study) {
    MTN_SCRATCH char *program = mtn_xml_text(ctx, study->program);
    const bool weak = study->kind == SCALE_WEAK, fitted = isfinite(study->serial_fraction);
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#24292f'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='34' font-size='19' font-weight='bold'>%s scaling of %s</text>\n",
            PANELS * PANEL, HEIGHT, PANELS * PANEL, HEIGHT, LEFT, weak ? "Weak" : "Strong",
            program ? program : "");
    if (fitted)
        fprintf(svg,
                "<text x='%d' y='56' font-size='13' fill='#57606a'>Serial fraction s = %.3g, from "
                "T/T₀ = %s, where r is the ratio of cores</text>\n",
                LEFT, study->serial_fraction, weak ? "1 + (r − 1)s" : "s + (1 − s)/r");
    for (quantity shown = TIME; shown < PANELS; shown++) {
        panel view = {svg, study, shown, .most_ratio = study->points[study->count - 1].core_ratio};
        choose_ticks(&view);
        fprintf(svg, "<g transform='translate(%d %d)'>\n", LEFT + (int)shown * PANEL, TOP);
        draw_axes(&view);
        draw_law(&view, 0, IDEAL);
        if (fitted)
            draw_law(&view, study->serial_fraction, FITTED);
        draw_points(&view);
        fputs("</g>\n", svg);
    }
    draw_legend(svg);
    fputs("</svg>\n", svg);
}
