/* Checks a product against random vectors. */
#include "residual.h"
#include "factors.h"
#include <float.h>
#include <math.h>

enum { VECTORS = 2 };

static double largest_entry(const mtn_dense *matrix) {
    return mtn_field_norm(mtn_dense_field(matrix), MTN_NORM_MAX);
}

/* A power of two for x that keeps x, B x and A B x all far from overflow and underflow. */
static int safe_exponent(double log_b, double log_term) {
    const double middle = (fmin(0, fmin(log_b, log_term)) + fmax(0, fmax(log_b, log_term))) / 2;
    return (int)fmax(-960, fmin(960, -middle));
}

/* Returns the vector's 2-norm before it was scaled. */
static double draw_vector(uint64_t seed, int which, int exponent, int64_t count, double *x) {
    mtn_random_uniform(seed, which, STREAM_CHECK, count, x);
    const double scale = ldexp(1, exponent);
    double squares = 0;
    for (int64_t j = 0; j < count; j++) {
        const double value = 2 * x[j] - 1;
        squares += value * value;
        x[j] = value * scale;
    }
    return sqrt(squares);
}

/* NaN if either is. */
static double larger(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static double residual_of(mtn_context *ctx, const mtn_dense *c, const mtn_dense *a,
                          const mtn_dense *b, uint64_t seed) {
    const int64_t m = mtn_dense_rows(c), k = mtn_dense_rows(b), n = mtn_dense_columns(c);
    const double log_b = log2(fmax(largest_entry(b), DBL_TRUE_MIN));
    /* Of the largest term that C can have. Below DBL_MIN, rounding errors shrink no further. */
    const double log_term = fmax(log2(largest_entry(a)) + log_b, DBL_MIN_EXP);
    const int exponent = safe_exponent(log_b, log_term);

    double *x = mtn_alloc(ctx, n, sizeof *x), *bx = mtn_alloc(ctx, k, sizeof *bx);
    double *abx = mtn_alloc(ctx, m, sizeof *abx), *cx = mtn_alloc(ctx, m, sizeof *cx);
    double residual = 0;
    for (int which = 0; which < VECTORS && mtn_ok(ctx); which++) {
        const double norm = draw_vector(seed, which, exponent, n, x);
        mtn_dense_apply(b, false, x, bx);
        mtn_dense_apply(a, false, bx, abx);
        mtn_dense_apply(c, false, x, cx);
        double gap = 0;
        for (int64_t i = 0; i < m; i++)
            gap = larger(gap, fabs(cx[i] - abx[i]));
        residual = larger(residual, gap / exp2(log_term + exponent) / ((double)k * norm));
    }
    mtn_free(ctx, cx);
    mtn_free(ctx, abx);
    mtn_free(ctx, bx);
    mtn_free(ctx, x);
    return residual;
}

void residual_check(mtn_context *ctx, const mtn_dense *c, const mtn_dense *a, const mtn_dense *b,
                    uint64_t seed) {
    const double residual = residual_of(ctx, c, a, b, seed);
    const double terms = (double)(mtn_dense_rows(b) + mtn_dense_columns(b));
    const double limit = 16 * terms * DBL_EPSILON;
    mtn_report(ctx, "residual", residual);
    if (!(residual <= limit) && isfinite(largest_entry(c)))
        mtn_fail(ctx, MTN_FAILED,
                 "the product fails its check: the residual is %.3g, and rounding explains at most "
                 "%.3g; suspect the BLAS library or the memory",
                 residual, limit);
}
