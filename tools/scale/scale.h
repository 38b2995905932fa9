/* A scaling study, and the calls between the files of `muntin scale`. */
#ifndef TOOL_SCALE_H
#define TOOL_SCALE_H

#include <muntin/base.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { SCALE_STRONG, SCALE_WEAK } scale_kind;

/* Ratios are to the study's first point, which has the fewest cores. */
typedef struct {
    int ranks, threads;
    double core_ratio;
    double work_ratio; /* 1 in a strong study; in a weak one core_ratio, but for rounding */
    double seconds, fastest, slowest; /* the median of the repeats, and their range */
    const char *value;                /* of the option that grows */
} scale_point;

typedef struct {
    scale_kind kind;
    const char *program;
    int count;
    scale_point *points;
    double serial_fraction; /* NaN if there is one point */
} scale_study;

/* fit.c. A speed-up is the ratio of the work done in a second. */
double scale_speedup(const scale_study *study, const scale_point *point, double seconds);

/* The least-squares s in T/T0 = s + (1 - s)/r (Amdahl) and in T/T0 = 1 + (r - 1)s. The weak fit
 * first corrects each time for work that rounding has added or taken away. */
double scale_fit_strong(int count, const scale_point *points);
double scale_fit_weak(int count, const scale_point *points);

double scale_fitted_speedup(double serial_fraction, double core_ratio);

/* s + (1 - s)r, with s kept between 0 and 1. */
double scale_gustafson(double serial_fraction, double core_ratio);

/* A number, or sizes such as 640x480, grown to about `ratio` times the work, where work goes as
 * `power` of it; a power of 0 stands for the count of numbers. Whole numbers stay whole. The
 * work_ratio is what the text really gives, or 0 if `base` is neither. */
typedef struct {
    char text[96];
    double work_ratio;
} scale_grown;
scale_grown scale_grow(const char *base, double power, double ratio);

/* svg.c */
void scale_plot(mtn_context *ctx, FILE *svg, const scale_study *study);

#endif
