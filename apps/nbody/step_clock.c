/* Adds up the steps without drift, and stops exactly at the end. */
#include "step_clock.h"
#include <float.h>
#include <math.h>

/* A step that misses the end only by rounding is taken whole. So ten steps of 0.1 end on 1, and a
 * run that is extended from there has the steps of an unbroken one. */
double step_clock_advance(step_clock *clock, double dt) {
    double *time = clock->time;
    const double end = clock->end, left = (end - *time) + clock->error;
    const double rounding = 2 * DBL_EPSILON * end;
    if (isfinite(end) && dt >= left - rounding) {
        *time = end;
        clock->error = 0;
        return dt <= left + rounding ? dt : left;
    }
    const double before = *time, addend = dt - clock->error;
    *time += addend;
    clock->error = (*time - before) - addend;
    return dt;
}
