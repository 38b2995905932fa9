/* Estimates the largest eigenvalue of a level's diagonally scaled matrix, by Lanczos's method. */
#include "multigrid.h"
#include <math.h>

enum { STEPS = 10, BISECTIONS = 40 };

/* A vector this much shorter than the last, squared, is rounding error. */
static const double EXHAUSTED = 1e-10;

/* The vectors are orthogonal with respect to the diagonal, and are not normalised. */
typedef struct {
    const mtn_level *level;
    double *latest, *earlier, *image;
    double alpha, beta; /* beta is the square of the tridiagonal matrix's entry */
} recurrence;

MTN_INLINED void tally_length(const double *weights, const double *vector, int64_t count,
                              mtn_tally *tally) {
    double terms[MTN_SPAN];
    for (int64_t i = 0; i < count; i++)
        terms[i] = vector[i] / (weights[i] + (weights[i] == 0));
    mtn_tally_add_products(tally, count, terms, vector);
}

static void start(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const recurrence *job = user;
    const mtn_level *level = job->level;
    const int components = level->sweeper.components;
    for (int64_t i = first; i < first + count; i++) {
        const uint64_t unknown =
            (uint64_t)level->nodes->ids[(uint64_t)i / components] * components + i % components;
        job->latest[i] =
            0x1p-63 * (double)(int64_t)mtn_hash_word(unknown) * sqrt(level->weights[i]);
    }
    tally_length(level->weights + first, job->latest + first, count, tallies);
}

MTN_KERNEL static void advance(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    const recurrence *job = user;
    const double *weights = job->level->weights, alpha = job->alpha, beta = job->beta;
    for (int64_t i = first; i < first + count; i++)
        job->earlier[i] =
            weights[i] * job->image[i] - alpha * job->latest[i] - beta * job->earlier[i];
    tally_length(weights + first, job->earlier + first, count, tallies);
}

/* Bisects by Sturm's count: a bound is above them all if every pivot is positive. */
static double largest_eigenvalue(int size, const double *alphas, const double *betas) {
    double low = 0, high = 0;
    for (int k = 0; k < size; k++)
        high += fabs(alphas[k]) + 2 * sqrt(betas[k]);
    for (int bisection = 0; bisection < BISECTIONS; bisection++) {
        const double middle = (low + high) / 2;
        double pivot = 1;
        for (int k = 0; k < size && pivot > 0; k++)
            pivot = middle - alphas[k] - betas[k] / pivot;
        *(pivot > 0 ? &high : &low) = middle;
    }
    return high;
}

double mtn_level_radius(const mtn_level *level) {
    mtn_context *ctx = level->ctx;
    const int64_t values = level->matrix.columns.slots * level->sweeper.components;
    recurrence job = {level, mtn_alloc(ctx, values, sizeof(double)),
                      mtn_alloc(ctx, values, sizeof(double)),
                      .image = mtn_alloc(ctx, values, sizeof(double))};
    double alphas[STEPS], betas[STEPS], length, next_length;
    mtn_sweep(&level->sweeper, start, &job, MTN_SUM, 1, &length);
    int size = 0;
    while (size < STEPS && length > 0 && (size == 0 || job.beta > EXHAUSTED)) {
        mtn_tally dot = MTN_TALLY(MTN_SUM);
        mtn_packed_multiply(level->matrix.packed, level->matrix.halo, job.latest, job.image, &dot,
                            &(mtn_update){0});
        mtn_tally_reduce(ctx, 1, &dot, &job.alpha);
        alphas[size] = job.alpha /= length;
        betas[size++] = job.beta;
        mtn_sweep(&level->sweeper, advance, &job, MTN_SUM, 1, &next_length);
        job = (recurrence){level, job.earlier, job.latest, job.image, .beta = next_length / length};
        length = next_length;
    }
    mtn_free(ctx, job.latest);
    mtn_free(ctx, job.earlier);
    mtn_free(ctx, job.image);
    return fmax(1, largest_eigenvalue(size, alphas, betas));
}
