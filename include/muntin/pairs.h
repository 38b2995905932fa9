/* Sums over each particle's neighbours, from a function for one pair that the compiler vectorises.
 *
 * Each SIMD lane is a particle, and adds its neighbours in ascending id, so the bits are the same
 * on any layout and at any vector width. */
#ifndef MUNTIN_PAIRS_H
#define MUNTIN_PAIRS_H

#include <muntin/particles.h>

/* A particle and a neighbour, or a periodic image of one, that is nearer than the cutoff. */
typedef struct {
    int64_t slot, other;
    double offset[3]; /* from the particle to the neighbour */
    double distance_squared;
    const double *const *in; /* whole arrays; cast those of other types */
    int64_t step;
} mtn_pair;

/* Sets what a pair adds to each of the particle's sums; `terms` start at 0. It is also called for
 * idle lanes, with a particle that is beside the neighbours or the same, and that result is
 * dropped. So it must have no other effect. */
typedef void mtn_pair_function(const mtn_pair *pair, double *terms, void *user);

#ifdef __clang__ /* which refuses to flatten a function that is built for several widths */
#define MTN_PAIR_KERNEL MTN_KERNEL
#else
#define MTN_PAIR_KERNEL MTN_KERNEL __attribute__((flatten))
#endif

/* Defines the kernel `name` for mtn_particles_sum_loop, from a static inline function that has
 * `count` terms. */
#define MTN_PAIR_SUMS(name, function, count)                                                       \
    MTN_PAIR_KERNEL static void name(const mtn_pair_lanes *lanes, void *user) {                    \
        mtn_sum_pairs(lanes, function, count, user);                                               \
    }

enum { MTN_PAIR_LANES = 8, MTN_MOST_PAIR_SUMS = 32 };

/* One candidate for each lane. It is a pair if its distance is under the cutoff, unless it is the
 * particle itself at a distance of 0. */
typedef struct {
    double offset[3][MTN_PAIR_LANES];
    int64_t other[MTN_PAIR_LANES];
} mtn_pair_row;

/* Some particles with their next candidates. Muntin makes these, and may add members at the end. */
typedef struct {
    int64_t slot[MTN_PAIR_LANES];
    int64_t row_count;
    const mtn_pair_row *rows;
    double cutoff_squared;
    int sum_count;
    double *sums; /* sum k of a lane is at k * MTN_PAIR_LANES + lane; the kernel adds to them */
    const double *const *in;
    int64_t step;
    mtn_context *ctx;
} mtn_pair_lanes;

typedef void mtn_pair_sums_kernel(const mtn_pair_lanes *lanes, void *user);

/* A pair loop whose kernel comes from MTN_PAIR_SUMS. The sums go to the components of the fields
 * that it writes, in the order of their declarations, and then to its reductions' terms. Those
 * fields hold doubles. One that the loop updates gets its old value plus the sum. */
MTN_API mtn_loop *mtn_particles_sum_loop(mtn_particles *particles, mtn_pair_sums_kernel *kernel,
                                         void *user);

/* That with mtn_loop_uses, as MTN_GRID_LOOP is. */
#define MTN_SUM_LOOP(particles, kernel, user, ...)                                                 \
    mtn_loop_uses(mtn_particles_sum_loop(particles, kernel, user),                                 \
                  MTN_LIST(mtn_declaration, __VA_ARGS__))

/* `value` where `mask` is all ones, and `other` where it is 0. A branch would not be vectorised. */
static inline double mtn_pair_choose(uint64_t mask, double value, double other) {
    uint64_t bits[2];
    __builtin_memcpy(&bits[0], &value, sizeof value);
    __builtin_memcpy(&bits[1], &other, sizeof other);
    bits[0] = (bits[0] & mask) | (bits[1] & ~mask);
    __builtin_memcpy(&value, &bits[0], sizeof value);
    return value;
}

/* The body of the kernel that MTN_PAIR_SUMS defines. */
static inline void mtn_sum_pairs(const mtn_pair_lanes *lanes, mtn_pair_function *function,
                                 int count, void *user) {
    if (count != lanes->sum_count) {
        mtn_fail(lanes->ctx, MTN_FAILED,
                 "MTN_PAIR_SUMS was given %d terms, but the loop's written components and "
                 "reductions come to %d",
                 count, lanes->sum_count);
        return;
    }
    double sums[MTN_MOST_PAIR_SUMS][MTN_PAIR_LANES];
    __builtin_memcpy(sums, lanes->sums, (size_t)count * sizeof *sums);
    const double limit = lanes->cutoff_squared;
    const mtn_pair_row *end = lanes->rows + lanes->row_count;
    for (const mtn_pair_row *row = lanes->rows; row < end; row++)
#pragma GCC unroll 1
        for (int lane = 0; lane < MTN_PAIR_LANES; lane++) {
            const double x = row->offset[0][lane], y = row->offset[1][lane],
                         z = row->offset[2][lane], squared = x * x + y * y + z * z;
            const int64_t slot = lanes->slot[lane], other = row->other[lane];
            const uint64_t counts =
                -(uint64_t)((squared < limit) & ((other != slot) | (squared > 0)));
            const mtn_pair pair = {slot,      other,
                                   {x, y, z}, mtn_pair_choose(counts, squared, limit / 2),
                                   lanes->in, lanes->step};
            double terms[MTN_MOST_PAIR_SUMS];
#pragma GCC unroll 32
            for (int k = 0; k < count; k++)
                terms[k] = 0;
            function(&pair, terms, user);
#pragma GCC unroll 32
            for (int k = 0; k < count; k++)
                sums[k][lane] += mtn_pair_choose(counts, terms[k], 0);
        }
    __builtin_memcpy(lanes->sums, sums, (size_t)count * sizeof *sums);
}

#endif
