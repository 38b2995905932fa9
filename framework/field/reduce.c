/* Reduces fields of any type to sums, extremes, norms and bounds. */
#include "vector_loop.h"

#include <float.h>
#include <math.h>
#include <muntin/algebra.h>

const double *mtn_field_as_doubles(const mtn_field *field, int64_t first, int64_t count,
                                   double *room) {
    const void *data = field->data;
    const mtn_type type = field->entry.type;
    if (type == MTN_DOUBLE)
        return (const double *)data + first;
    for (int64_t k = 0; k < count; k++)
        room[k] = type == MTN_FLOAT   ? ((const float *)data)[first + k]
                  : type == MTN_INT32 ? (double)((const int32_t *)data)[first + k]
                  : type == MTN_INT64 ? (double)((const int64_t *)data)[first + k]
                                      : ((const uint8_t *)data)[first + k];
    return room;
}

void mtn_field_set(const mtn_field *field, int64_t position, double value) {
    const mtn_type type = field->entry.type;
    if (type == MTN_DOUBLE)
        ((double *)field->data)[position] = value;
    else if (type == MTN_FLOAT)
        ((float *)field->data)[position] = (float)value;
    else if (type == MTN_INT32)
        ((int32_t *)field->data)[position] = (int32_t)value;
    else if (type == MTN_INT64)
        ((int64_t *)field->data)[position] = (int64_t)value;
    else
        ((uint8_t *)field->data)[position] = (uint8_t)value;
}

/* The terms are x's values, times y's unless that is NULL. With a scale they are the scaled
 * magnitudes of x, and y is NULL or x. */
typedef struct {
    const mtn_field *x, *y;
    double scale;
} terms;

MTN_KERNEL static void tally_terms(int64_t first, int64_t count, mtn_tally *tally,
                                   const void *user) {
    const terms job = *(const terms *)user;
    double x_room[MTN_SPAN], y_room[MTN_SPAN];
    const double *x = mtn_field_as_doubles(job.x, first, count, x_room);
    if (job.scale != 0) {
        for (int64_t k = 0; k < count; k++)
            y_room[k] = fabs(x[k]) * job.scale;
        x = y_room;
    }
    const double *y = job.y == job.x ? x
                      : job.y        ? mtn_field_as_doubles(job.y, first, count, y_room)
                                     : NULL;
    mtn_tally_add_products(tally, count, x, y);
}

static void add_terms(terms job, mtn_tally *tally, const char *call) {
    const mtn_field *x = job.x, *y = job.y ? job.y : x;
    if (!x || !mtn_fields_match(x, y, call))
        return;
    const bool in_place = x->entry.type == MTN_DOUBLE && y->entry.type == MTN_DOUBLE;
    const mtn_sweeper sweeper = {x->layout, x->entry.components, in_place && job.scale == 0};
    mtn_sweep_locally(&sweeper, tally_terms, &job, 1, tally);
}

void mtn_field_tally(const mtn_field *x, const mtn_field *y, mtn_tally *tally) {
    add_terms((terms){x, y, 0}, tally, __func__);
}

static double reduce_terms(terms job, mtn_op op, const char *call) {
    mtn_job *outermost = mtn_call_enter(mtn_field_context(job.x), call);
    mtn_field_mark(job.x, outermost);
    mtn_field_mark(job.y, NULL);
    mtn_field_note(job.x, MTN_READ);
    mtn_field_note(job.y, MTN_READ);
    mtn_tally tally = MTN_TALLY(op);
    double value;
    add_terms(job, &tally, call);
    mtn_tally_reduce(mtn_field_context(job.x), 1, &tally, &value);
    mtn_call_leave(&outermost);
    return value;
}

double mtn_field_sum(const mtn_field *field) {
    return reduce_terms((terms){.x = field}, MTN_SUM, __func__);
}

double mtn_field_min(const mtn_field *field) {
    return reduce_terms((terms){.x = field}, MTN_MIN, __func__);
}

double mtn_field_max(const mtn_field *field) {
    return reduce_terms((terms){.x = field}, MTN_MAX, __func__);
}

double mtn_field_dot(const mtn_field *x, const mtn_field *y) {
    return y ? reduce_terms((terms){x, y, 0}, MTN_SUM, __func__) : NAN;
}

double mtn_field_norm(const mtn_field *x, mtn_norm_kind kind) {
    if (x && (unsigned)kind > MTN_NORM_MAX)
        mtn_fail(x->layout->ctx, MTN_FAILED, "mtn_field_norm: there is no norm of kind %d", kind);
    if (kind == MTN_NORM_1)
        return reduce_terms((terms){x, NULL, 1}, MTN_SUM, __func__);
    if (kind == MTN_NORM_2) {
        /* Squares that underflowed are lost in the rounding of a sum this large. */
        const double squares = reduce_terms((terms){x, x, 0}, MTN_SUM, __func__);
        if (squares > 0x1p-900 && isfinite(squares))
            return sqrt(squares);
    }
    const double largest = reduce_terms((terms){x, NULL, 1}, MTN_MAX, __func__);
    if (kind == MTN_NORM_MAX || largest <= 0 || !isfinite(largest))
        return largest < 0 ? 0 : largest;
    const double scale = ldexp(1, -(int)mtn_max(ilogb(largest), DBL_MIN_EXP));
    return sqrt(reduce_terms((terms){x, x, scale}, MTN_SUM, __func__)) / scale;
}

enum { BOUNDS_AT_ONCE = 4 };

typedef struct {
    const mtn_field *x;
    int first, count; /* of its components */
} bounding;

static void bound_slots(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const bounding *job = user;
    const int64_t width = job->x->entry.components;
    double column[MTN_SPAN];
    for (int64_t k = 0; k < job->count; k++) {
        for (int64_t i = 0, at = first * width + job->first + k; i < count; i++, at += width)
            column[i] = *mtn_field_as_doubles(job->x, at, 1, &column[i]);
        mtn_tally_add(&tallies[2 * k], count, column);
        mtn_tally_add(&tallies[2 * k + 1], count, column);
    }
}

void mtn_field_bounds(const mtn_field *x, double *low, double *high) {
    mtn_field_note(x, MTN_READ);
    MTN_COLLECTIVE(mtn_field_context(x));
    if (x && (!low || !high)) {
        mtn_fail(x->layout->ctx, MTN_FAILED, "mtn_field_bounds needs two arrays");
        return;
    }
    for (int first = 0; x && first < x->entry.components; first += BOUNDS_AT_ONCE) {
        const bounding job = {x, first, (int)mtn_min(BOUNDS_AT_ONCE, x->entry.components - first)};
        mtn_tally tallies[2 * BOUNDS_AT_ONCE];
        double found[2 * BOUNDS_AT_ONCE];
        for (int k = 0; k < 2 * job.count; k++)
            tallies[k] = (mtn_tally)MTN_TALLY(k % 2 ? MTN_MAX : MTN_MIN);
        mtn_field_mark(x, outermost_call);
        mtn_sweep_locally(&(mtn_sweeper){x->layout, .components = 1}, bound_slots, &job,
                          2 * job.count, tallies);
        mtn_tally_reduce(x->layout->ctx, 2 * job.count, tallies, found);
        for (int k = 0; k < 2 * job.count; k++)
            (k % 2 ? high : low)[first + k / 2] = found[k];
    }
}
