/* What every pass of an integrator over a field needs: its work fields, and sums of stored rates.
 */
#ifndef MTN_TIME_RATE_SUMS_H
#define MTN_TIME_RATE_SUMS_H

#include "integrator.h"

typedef struct {
    int count;
    const mtn_field *rates[MTN_MOST_STAGES];
    double factors[MTN_MOST_STAGES];
} mtn_rate_sum;

/* h times the weights of the stored rates before `stage`, and of the present rate, which is last.
 */
mtn_rate_sum mtn_rate_sum_of(const mtn_evolving *part, int stage, const double *weights, double h);

/* A field of zeros with u's shape and its kinds of sides. Collective. */
mtn_field *mtn_field_like(mtn_field *u, const char *name);

/* Collective on first use. */
mtn_field *mtn_evolving_work(mtn_evolving *part, int index);

/* Runs a kernel that writes the field, in spans of at most MTN_SPAN values. */
void mtn_evolving_update(const mtn_evolving *part, mtn_span_kernel *kernel, const void *user);

/* Copies owned values whatever the sides are, unless either field is NULL. */
void mtn_copy_span(mtn_field *to, const mtn_field *from, int64_t first, int64_t count);

MTN_INLINED void mtn_rate_sum_span(const mtn_rate_sum *sum, int64_t first, int64_t count,
                                   double *restrict total) {
    double room[MTN_SPAN];
    const double *rate = mtn_field_as_doubles(sum->rates[0], first, count, room);
    for (int64_t i = 0; i < count; i++)
        total[i] = sum->factors[0] * rate[i];
    for (int k = 1; k < sum->count; k++) {
        rate = mtn_field_as_doubles(sum->rates[k], first, count, room);
        for (int64_t i = 0; i < count; i++)
            total[i] += sum->factors[k] * rate[i];
    }
}

/* Sets the values of a span to zero where the field is held. */
MTN_INLINED void mtn_clear_held(const mtn_evolving *part, int64_t first, int64_t count,
                                double *values) {
    double room[MTN_SPAN];
    const double *held = part->held ? mtn_field_as_doubles(part->held, first, count, room) : NULL;
    for (int64_t i = 0; held && i < count; i++)
        values[i] = held[i] != 0 ? 0 : values[i];
}

#endif
