/* The arithmetic of a scaling study: problem sizes, speed-ups and the serial fraction. */
#include "scale.h"

#include "options/parse.h"
#include <math.h>
#include <string.h>

double scale_speedup(const scale_study *study, const scale_point *point, double seconds) {
    return point->work_ratio * study->points[0].seconds / seconds;
}

/* Both laws have the form y = s x, whose least-squares solution is sum(xy) / sum(xx). */
double scale_fit_strong(int count, const scale_point *points) {
    double xy = 0, xx = 0;
    for (const scale_point *point = points; point < points + count; point++) {
        const double x = 1 - 1 / point->core_ratio;
        xy += x * (point->seconds / points->seconds - 1 / point->core_ratio);
        xx += x * x;
    }
    return xx > 0 ? xy / xx : NAN;
}

double scale_fit_weak(int count, const scale_point *points) {
    double xy = 0, xx = 0;
    for (const scale_point *point = points; point < points + count; point++) {
        const double x = point->core_ratio - 1;
        const double seconds = point->seconds * point->core_ratio / point->work_ratio;
        xy += x * (seconds / points->seconds - 1);
        xx += x * x;
    }
    return xx > 0 ? xy / xx : NAN;
}

/* Written as speed-ups, the two laws are one. */
double scale_fitted_speedup(double serial_fraction, double core_ratio) {
    return core_ratio / (1 + (core_ratio - 1) * serial_fraction);
}

double scale_gustafson(double serial_fraction, double core_ratio) {
    const double s = fmin(fmax(serial_fraction, 0), 1);
    return s + (1 - s) * core_ratio;
}

static scale_grown grow_sizes(int count, const int64_t *sizes, double power, double ratio) {
    scale_grown grown = {.work_ratio = 1};
    size_t length = 0;
    for (int k = 0; k < count; k++) {
        const double size = round((double)sizes[k] * pow(ratio, 1 / power));
        if (size > 1e18)
            return (scale_grown){0};
        length += (size_t)snprintf(grown.text + length, sizeof grown.text - length, "%s%.0f",
                                   k ? "x" : "", size);
        grown.work_ratio *= pow(size / (double)sizes[k], power / count);
    }
    return grown;
}

scale_grown scale_grow(const char *base, double power, double ratio) {
    int64_t sizes[3];
    const int count = strchr(base, '.') ? 0 : mtn_parse_sizes(base, 3, sizes);
    if (count > 0)
        return grow_sizes(count, sizes, power > 0 ? power : count, ratio);
    power = power > 0 ? power : 1;
    double value;
    if (!mtn_parse_real(base, &value) || value <= 0)
        return (scale_grown){0};
    if (!strchr(base, '.') && mtn_parse_int(base, sizes))
        return grow_sizes(1, sizes, power, ratio);
    scale_grown grown = {.work_ratio = ratio};
    snprintf(grown.text, sizeof grown.text, "%.9g", value * pow(ratio, 1 / power));
    return grown;
}
