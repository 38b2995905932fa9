/* Draws crossovers and laws of growth from the times of collectives. */
#include "probe.h"

#include <math.h>

/* Smaller differences than these ratios are taken for noise. */
static const double clear_win = 1.1, clear_growth = 1.25;

static void add_crossover(mtn_crossovers *list, int64_t bytes, mtn_algorithm algorithm) {
    list->bytes[list->count] = bytes;
    list->algorithms[list->count++] = algorithm;
}

/* Each size speaks for those within a factor of two, and none for what lies beyond the last. */
mtn_crossovers probe_crossovers(const probe_curve *curve) {
    mtn_crossovers list = {0};
    mtn_algorithm chosen = MTN_NATIVE;
    for (int size = 0; size < curve->count; size++) {
        const double *seconds = curve->seconds[size];
        mtn_algorithm best = MTN_NATIVE;
        for (mtn_algorithm other = MTN_PIPELINED; other < MTN_ALGORITHM_COUNT; other++)
            if (seconds[other] > 0 && seconds[other] < seconds[best])
                best = other;
        const bool changes = seconds[best] * clear_win < seconds[chosen];
        chosen = changes ? best : chosen;
        if (changes || size == 0)
            add_crossover(&list, size ? curve->bytes[size] / 2 : 0, chosen);
    }
    if (curve->count > 0)
        add_crossover(&list, 2 * curve->bytes[curve->count - 1], MTN_AUTOMATIC);
    return list;
}

typedef struct {
    double explained, first, last; /* a sum of squares, and the line's values at both ends */
} line;

/* Least squares for seconds = a + b law(ranks). */
static line fit_line(int count, const int *ranks, const double *seconds, double (*law)(double)) {
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (int k = 0; k < count; k++) {
        mean_x += law(ranks[k]) / count;
        mean_y += seconds[k] / count;
    }
    for (int k = 0; k < count; k++) {
        const double x = law(ranks[k]) - mean_x;
        xx += x * x;
        xy += x * (seconds[k] - mean_y);
    }
    return (line){xy * xy / xx, mean_y + xy / xx * (law(ranks[0]) - mean_x),
                  mean_y + xy / xx * (law(ranks[count - 1]) - mean_x)};
}

static double itself(double ranks) {
    return ranks;
}

const char *probe_growth(int count, const int *ranks, const double *seconds) {
    if (count < 3)
        return NULL;
    const line logarithmic = fit_line(count, ranks, seconds, log2);
    const line linear = fit_line(count, ranks, seconds, itself);
    const bool is_linear = linear.explained > logarithmic.explained;
    const line best = is_linear ? linear : logarithmic;
    if (best.last <= clear_growth * best.first)
        return "constant";
    return is_linear ? "p" : "log p";
}
