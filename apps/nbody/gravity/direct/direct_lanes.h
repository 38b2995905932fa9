/* The direct sum's kernel, with a target in each lane. It is built for each MTN_VECTOR_BITS, in
 * double precision and, where the includer defines SINGLE, in single. */
#include "direct_kernel.h"
#include <muntin/lanes.h>

#ifdef SINGLE
typedef float real;
typedef float_body body;
typedef mtn_floats reals;
typedef mtn_int32s integers;
#define VECTOR(operation) mtn_floats_##operation
#define KERNEL MTN_LANES_NAME(direct_floats)
#else
typedef double real;
typedef double_body body;
typedef mtn_doubles reals;
typedef mtn_int64s integers;
#define VECTOR(operation) mtn_doubles_##operation
#define KERNEL MTN_LANES_NAME(direct_doubles)
#endif

/* Vectors of floats go together, and share each source's loads, where the registers allow. After
 * each run of sources the sums move into doubles, which keeps rounding from piling up. */
enum { LANES = sizeof(reals) / sizeof(real), VECTORS = LANES == 16 ? 3 : 1 };
enum { RUN = sizeof(real) == sizeof(float) ? 256 : 1024 };

typedef struct {
    reals state[6], rest[6], softened;
    integers id;
} targets;

MTN_LANES_INLINE void place(targets *lanes, int lane, const body *target) {
    lanes->id[lane] = target->id;
    for (int k = 0; k < 6; k++) {
        lanes->state[k][lane] = target->state[k];
#ifdef SINGLE
        lanes->rest[k][lane] = target->rest[k];
#endif
    }
}

MTN_LANES_INLINE void subtract(const body *source, const targets *lanes, int first,
                               reals difference[3]) {
    MTN_UNROLLED for (int k = first; k < first + 3; k++) {
        difference[k - first] = source->state[k] - lanes->state[k];
#ifdef SINGLE
        difference[k - first] += source->rest[k] - lanes->rest[k];
#endif
    }
}

MTN_LANES_INLINE reals add_dot(const reals a[3], const reals b[3], reals sum) {
    MTN_UNROLLED for (int k = 0; k < 3; k++) sum = VECTOR(fma)(a[k], b[k], sum);
    return sum;
}

MTN_LANES_INLINE real softened_of(const direct_sources *from, const body *which) {
    return (real)(from->softened[which->id] * from->per_area);
}

typedef struct {
    reals r[3], squared;
} separation;

MTN_LANES_INLINE separation separate(const body *source, const targets *lanes,
                                     reals softening_squared, const direct_sources *by_type) {
    if (by_type) {
        const reals own = lanes->softened, other = VECTOR(spread)(softened_of(by_type, source));
        const integers greater = own > other;
        softening_squared = (reals)((greater & (integers)own) | (~greater & (integers)other));
    }
    separation apart;
    subtract(source, lanes, 0, apart.r);
    apart.squared = add_dot(apart.r, apart.r, softening_squared);
    return apart;
}

MTN_LANES_INLINE void attract(const body *source, const targets *lanes, const reals r[3],
                              reals inverse, bool with_jerk, reals sums[SUMS]) {
    const reals depth = source->mass * inverse, closeness = inverse * inverse;
    const reals strength = depth * closeness;
    sums[SUM_DEPTH] += depth;
#ifdef SINGLE
    sums[SUM_CLOSENESS] += closeness;
#endif
    MTN_UNROLLED for (int k = 0; k < 3; k++) sums[SUM_ACCELERATION + k] =
        VECTOR(fma)(strength, r[k], sums[SUM_ACCELERATION + k]);
    if (!with_jerk)
        return;
    reals v[3];
    subtract(source, lanes, 3, v);
    const reals approach = -3 * closeness * add_dot(r, v, VECTOR(spread)(0));
    MTN_UNROLLED for (int k = 0; k < 3; k++) sums[SUM_JERK + k] =
        VECTOR(fma)(strength, VECTOR(fma)(approach, r[k], v[k]), sums[SUM_JERK + k]);
    sums[SUM_PULL] = VECTOR(fma)(depth, inverse, sums[SUM_PULL]);
}

/* The chain of operations for one pair is too long for the CPU to look past, so both forms of
 * sum_run start on a source early. The flags are constants at each call, and `by_type` is NULL for
 * one softening. */
#ifdef SINGLE
MTN_LANES_INLINE void sum_run(const body *source, const body *last, const targets lanes[VECTORS],
                              reals softening_squared, const direct_sources *by_type, int vectors,
                              bool with_jerk, bool meets_targets, reals sums[VECTORS][SUMS]) {
    separation apart[VECTORS];
    MTN_UNROLLED for (int v = 0; v < vectors; v++) apart[v] =
        separate(source, &lanes[v], softening_squared, by_type);
    for (; source <= last; source++) {
        MTN_UNROLLED for (int v = 0; v < vectors; v++) {
            reals inverse = VECTOR(rsqrt)(apart[v].squared);
            if (meets_targets)
                inverse = (reals)((lanes[v].id != source->id) & (integers)inverse);
            const separation next = separate(source + 1, &lanes[v], softening_squared, by_type);
            attract(source, &lanes[v], apart[v].r, inverse, with_jerk, sums[v]);
            apart[v] = next;
        }
    }
}
#else
/* The multipliers are the limit, so the idle divider takes some sources, by their place alone. */
MTN_LANES_INLINE reals inverse_root(reals squared, int place) {
    if (place % (LANES == 8 ? 4 : 2) == 0)
        return 1 / mtn_doubles_sqrt(squared);
    return mtn_doubles_rsqrt(squared);
}

/* A pipeline of three stages, each with a few sources. The last one finds their offsets again,
 * which costs less than keeping them. */
MTN_LANES_INLINE void sum_run(const body *source, const body *last, const targets *lanes,
                              reals softening_squared, const direct_sources *by_type, int vectors,
                              bool with_jerk, bool meets_targets, reals sums[VECTORS][SUMS]) {
    enum { STAGE = DIRECT_SPARE_SOURCES / 2 };
    (void)vectors;
    reals inverses[STAGE], squares[STAGE];
    MTN_UNROLLED for (int k = 0; k < STAGE; k++) {
        inverses[k] =
            inverse_root(separate(source + k, lanes, softening_squared, by_type).squared, k);
        squares[k] = separate(source + STAGE + k, lanes, softening_squared, by_type).squared;
    }
    for (;;) {
        __asm__("" : "+r"(source)); /* or the compiler would keep the offsets */
        MTN_UNROLLED for (int k = 0; k < STAGE; k++, source++) {
            if (source > last)
                return;
            reals inverse = inverses[k], r[3];
            inverses[k] = inverse_root(squares[k], k);
            squares[k] =
                separate(source + DIRECT_SPARE_SOURCES, lanes, softening_squared, by_type).squared;
            if (meets_targets)
                inverse = (reals)((lanes->id != source->id) & (integers)inverse);
            subtract(source, lanes, 0, r);
            attract(source, lanes, r, inverse, with_jerk, sums[0]);
        }
    }
}
#endif

MTN_LANES_INLINE bool any_between(const body *group, int count, int64_t least, int64_t most) {
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= (group[i].id >= least) & (group[i].id <= most);
    return found;
}

MTN_LANES_INLINE void sum_group(const direct_sources *from, const body *group, int count,
                                int vectors, bool by_type, bool with_jerk, direct_sums *totals) {
    const body *sources = from->sources;
    const reals softening_squared = VECTOR(spread)((real)(from->softening * from->softening));
    targets lanes[VECTORS] = {0};
    for (int i = 0; i < count; i++)
        place(&lanes[i / LANES], i % LANES, &group[i]);
    for (int i = 0; by_type && i < count; i++)
        lanes[i / LANES].softened[i % LANES] = softened_of(from, &group[i]);

    const int kinds = with_jerk ? SUMS : SUM_JERK;
    double wide[SUMS][VECTORS * LANES] = {0};
    for (int64_t first = 0; first < from->count; first += RUN) {
        const body *run = sources + first;
        const body *last = sources + (first + RUN < from->count ? first + RUN : from->count) - 1;
        reals sums[VECTORS][SUMS] = {0};
        if (any_between(group, count, run->id, last->id))
            sum_run(run, last, lanes, softening_squared, by_type ? from : NULL, vectors, with_jerk,
                    true, sums);
        else
            sum_run(run, last, lanes, softening_squared, by_type ? from : NULL, vectors, with_jerk,
                    false, sums);
        MTN_UNROLLED for (int k = 0; k < kinds; k++) {
            MTN_UNROLLED for (int v = 0; v < vectors; v++) {
                const reals part = sums[v][k];
                for (int lane = 0; lane < LANES; lane++)
                    wide[k][v * LANES + lane] += part[lane];
            }
        }
    }
    for (int i = 0; i < count; i++)
        for (int k = 0; k < SUMS; k++)
            totals[i][k] = wide[k][i];
}

MTN_LANES_INLINE void sum_all(const direct_sources *from, const body *group, int count, int vectors,
                              bool by_type, direct_sums *sums) {
    for (int first = 0; first < count; first += vectors * LANES) {
        const int some = count - first < vectors * LANES ? count - first : vectors * LANES;
        if (from->with_jerk)
            sum_group(from, group + first, some, vectors, by_type, true, sums + first);
        else
            sum_group(from, group + first, some, vectors, by_type, false, sums + first);
    }
}

/* In a function of its own, so that it costs the loops with one softening no register. */
__attribute__((noinline)) MTN_LANES_TARGET static void
sum_by_type(const direct_sources *from, const body *group, int count, direct_sums *sums) {
    sum_all(from, group, count, VECTORS, true, sums);
}

/* Likewise, for targets that fit in one vector. */
__attribute__((noinline)) MTN_LANES_TARGET static void
sum_few(const direct_sources *from, const body *group, int count, direct_sums *sums) {
    if (from->softened)
        sum_all(from, group, count, 1, true, sums);
    else
        sum_all(from, group, count, 1, false, sums);
}

MTN_LANES_TARGET void KERNEL(const direct_sources *from, const void *group, int count,
                             direct_sums *sums) {
    const int rest = VECTORS > 1 ? count % (VECTORS * LANES) : 0;
    if (rest > 0 && rest <= LANES) {
        count -= rest;
        sum_few(from, (const body *)group + count, rest, sums + count);
    }
    if (from->softened)
        sum_by_type(from, group, count, sums);
    else
        sum_all(from, group, count, VECTORS, false, sums);
}
