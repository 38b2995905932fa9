/* Sets, copies and combines fields, value by value. */
#include "vector_loop.h"

#include <math.h>
#include <muntin/algebra.h>
#include <string.h>

typedef enum { FILL, COPY, SCALE, AXPBY, MULTIPLY, DIVIDE } operation;

/* z from x and y, which may be z itself. */
typedef struct {
    operation what;
    mtn_field *z;
    const mtn_field *x, *y;
    double a, b;
} combination;

#define EACH_VALUE(type, result)                                                                   \
    _Pragma("omp simd") for (int64_t i = first; i < first + count; i++) z[i] = (type)(result)

#define COMBINER(name, type)                                                                       \
    MTN_KERNEL static void name(int64_t first, int64_t count, mtn_tally *tallies,                  \
                                const void *user) {                                                \
        (void)tallies;                                                                             \
        const combination *job = user;                                                             \
        __typeof__(type) *z = job->z->data;                                                        \
        const type *x = job->x->data, *y = job->y->data;                                           \
        const double a = job->a, b = job->b;                                                       \
        if (job->what == FILL) {                                                                   \
            EACH_VALUE(type, a);                                                                   \
        } else if (job->what == SCALE) {                                                           \
            EACH_VALUE(type, a *x[i]);                                                             \
        } else if (job->what == AXPBY) {                                                           \
            EACH_VALUE(type, a *x[i] + b * y[i]);                                                  \
        } else if (job->what == MULTIPLY) {                                                        \
            EACH_VALUE(type, x[i] * y[i]);                                                         \
        } else {                                                                                   \
            EACH_VALUE(type, x[i] / y[i]);                                                         \
        }                                                                                          \
    }
/* NOLINTBEGIN(bugprone-branch-clone): it cannot see into OpenMP loops */
COMBINER(combine_doubles, double)
COMBINER(combine_floats, float)
/* NOLINTEND(bugprone-branch-clone) */

static void fill_integers(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const combination *job = user;
    const size_t size = mtn_type_size(job->z->entry.type), bytes = (size_t)count * size;
    char *z = (char *)job->z->data + (size_t)first * size;
    mtn_field_set(job->z, first, job->a);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(z + done, z, done < bytes - done ? done : bytes - done);
}

static void copy_values(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const combination *job = user;
    const size_t size = mtn_type_size(job->z->entry.type), at = (size_t)first * size;
    memmove((char *)job->z->data + at, (const char *)job->x->data + at, (size_t)count * size);
}

bool mtn_fields_match(const mtn_field *x, const mtn_field *y, const char *call) {
    if (x->layout != y->layout || x->entry.components != y->entry.components)
        mtn_fail(x->layout->ctx, MTN_FAILED,
                 "%s: fields \"%s\" and \"%s\" differ in layout or components", call, x->name,
                 y->name);
    return mtn_ok(x->layout->ctx);
}

static bool holds_reals(const mtn_field *x) {
    return x->entry.type == MTN_DOUBLE || x->entry.type == MTN_FLOAT;
}

static bool can_combine(const mtn_field *z, const mtn_field *x, bool reals, const char *call) {
    mtn_context *ctx = mtn_field_context(z ? z : x);
    if (!z || !x) {
        if (mtn_ok(ctx))
            mtn_fail(ctx, MTN_FAILED, "%s: a field is NULL", call);
        return false;
    }
    if (z->entry.type != x->entry.type)
        mtn_fail(ctx, MTN_FAILED, "%s: fields \"%s\" and \"%s\" differ in type", call, z->name,
                 x->name);
    if (reals && !holds_reals(z))
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles or floats", call, z->name);
    return mtn_fields_match(z, x, call);
}

static void combine(combination job, const char *call) {
    mtn_field *z = job.z;
    const bool reals = job.what > COPY;
    if (!can_combine(z, job.x, reals, call) || !can_combine(z, job.y, reals, call) || !z)
        return;
    if (job.what == AXPBY && job.a == 0)
        job = (combination){SCALE, z, job.y, job.y, job.b, 0};
    if (job.what == AXPBY && job.b == 0)
        job.what = SCALE;
    if (job.what == SCALE && job.a == 0)
        job = (combination){FILL, z, z, z, 0, 0};
    if (job.what != FILL)
        mtn_field_note(job.x, MTN_READ);
    if (job.what > SCALE)
        mtn_field_note(job.y, MTN_READ);
    mtn_field_note(z, MTN_OVERWRITTEN);
    mtn_span_kernel *kernel = job.what == COPY              ? copy_values
                              : z->entry.type == MTN_DOUBLE ? combine_doubles
                              : z->entry.type == MTN_FLOAT  ? combine_floats
                                                            : fill_integers;
    mtn_sweep_locally(&(mtn_sweeper){z->layout, z->entry.components, .long_spans = true}, kernel,
                      &job, 0, NULL);
    if (z->layout->type->hold_sides)
        z->layout->type->hold_sides(z);
    mtn_field_changed(z);
}

void mtn_field_fill(mtn_field *x, double value) {
    static const double ranges[][2] = {
        [MTN_INT32] = {-0x1p31, 0x1p31}, [MTN_INT64] = {-0x1p63, 0x1p63}, [MTN_BYTE] = {0, 256}};
    if (x && !holds_reals(x) &&
        (value != floor(value) || value < ranges[x->entry.type][0] ||
         value >= ranges[x->entry.type][1]))
        mtn_fail(x->layout->ctx, MTN_FAILED, "%s: the integers of field \"%s\" cannot hold %.17g",
                 __func__, x->name, value);
    combine((combination){FILL, x, x, x, value, 0}, __func__);
}

void mtn_field_copy(mtn_field *to, const mtn_field *from) {
    combine((combination){COPY, to, from, from, 0, 0}, __func__);
}

void mtn_field_scale(mtn_field *x, double a) {
    combine((combination){SCALE, x, x, x, a, 0}, __func__);
}

void mtn_field_axpby(mtn_field *y, double a, const mtn_field *x, double b) {
    combine((combination){AXPBY, y, x, y, a, b}, __func__);
}

void mtn_field_multiply(mtn_field *z, const mtn_field *x, const mtn_field *y) {
    combine((combination){MULTIPLY, z, x, y, 0, 0}, __func__);
}

void mtn_field_divide(mtn_field *z, const mtn_field *x, const mtn_field *y) {
    combine((combination){DIVIDE, z, x, y, 0, 0}, __func__);
}
