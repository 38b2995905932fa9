/* The pull of bodies and cells on a vector of targets. It is included once for each precision, with
 * REAL, VECTOR, MASK and PRECISE(name) defined. */
#include "tree_batch.h"

#include <muntin/lanes.h>

#ifndef REAL
#define REAL double
#define VECTOR mtn_doubles
#define MASK mtn_int64s
#define PRECISE(name) mtn_doubles_##name
#endif
#define FMA PRECISE(fma)
#define SPREAD PRECISE(spread)

typedef struct {
    _Alignas(64) REAL values[BATCH][PACKED_WIDTH];
    int places[BATCH]; /* in the batch */
    int count;
} PRECISE(sources);

MTN_LANES_INLINE void PRECISE(pack)(PRECISE(sources) * packed, const batch *from, int place,
                                    const units *in) {
    REAL *restrict to = packed->values[packed->count];
    packed->places[packed->count++] = place;
    const quadrupole *cell = from->cells ? from->cells[place] : NULL;
    const double *body = cell ? cell->body : from->bodies + (ptrdiff_t)place * from->force->width;
    const double origin[] = {in->origin[0], in->origin[1], in->origin[2], 0};
    const double scale[] = {in->per_length, in->per_length, in->per_length, in->per_mass};
    for (int k = 0; k < BODY_WIDTH; k++)
        to[k] = (REAL)((body[k] - origin[k]) * scale[k]);
    if (from->force->law.by_type)
        to[PACKED_SOFTENED] =
            (REAL)((cell ? cell->softened[0] : body[SOFTENED]) * (in->per_length * in->per_length));
    if (!cell)
        return;
    const double per_moment = in->per_mass * in->per_length * in->per_length;
    for (int k = 0; k < MOMENTS; k++)
        to[BODY_WIDTH + k] = (REAL)(cell->second[k] * (3 * per_moment));
    to[TRACE] = (REAL)((cell->second[XX] + cell->second[YY] + cell->second[ZZ]) * per_moment);
}

typedef struct {
    VECTOR x, y, z, squared;
} PRECISE(separation);

/* Past the last source, it is that of the last. */
MTN_LANES_INLINE PRECISE(separation)
    PRECISE(separate)(const PRECISE(sources) * packed, int k, const VECTOR at[3], VECTOR softened,
                      bool by_type) {
    const REAL *source = packed->values[k < packed->count ? k : packed->count - 1];
    if (by_type) {
        const VECTOR other = SPREAD(source[PACKED_SOFTENED]);
        const MASK greater = softened > other;
        softened = (VECTOR)((greater & (MASK)softened) | (~greater & (MASK)other));
    }
    const VECTOR x = source[0] - at[0], y = source[1] - at[1], z = source[2] - at[2];
    return (PRECISE(separation)){x, y, z, FMA(z, z, FMA(y, y, FMA(x, x, softened)))};
}

/* Adds to `sums` the acceleration and minus the potential, and returns the sum of 1 / r^2. `self`
 * is the place in the batch of each lane's own body. The flags are constants at each call. */
MTN_LANES_INLINE VECTOR PRECISE(sweep)(const PRECISE(sources) * packed, const VECTOR at[3],
                                       VECTOR softened, VECTOR self, bool by_type, bool cells,
                                       bool own, VECTOR sums[RESULT_WIDTH]) {
    VECTOR ax = {0}, ay = {0}, az = {0}, depth = {0}, closeness = {0};
    /* Three sources are under way at once, since one's chain of operations is too long for the CPU
     * to look past. */
    PRECISE(separation) now = PRECISE(separate)(packed, 0, at, softened, by_type);
    PRECISE(separation) next = PRECISE(separate)(packed, 1, at, softened, by_type);
    VECTOR inverse = PRECISE(rsqrt)(now.squared);
    for (int k = 0; k < packed->count; k++) {
        const REAL *source = packed->values[k], *s = source + BODY_WIDTH;
        const VECTOR x = now.x, y = now.y, z = now.z, mass = SPREAD(source[MASS]);
        VECTOR r1 = inverse;
        now = next;
        inverse = PRECISE(rsqrt)(now.squared);
        next = PRECISE(separate)(packed, k + 2, at, softened, by_type);
        if (own)
            r1 = (VECTOR)((MASK)r1 & (self != (REAL)packed->places[k]));
        const VECTOR r2 = r1 * r1; /* rN is 1 / r^N */
        closeness += r2;
        VECTOR radial;
        if (cells) {
            const VECTOR sx = FMA(SPREAD(s[XZ]), z, FMA(SPREAD(s[XY]), y, s[XX] * x));
            const VECTOR sy = FMA(SPREAD(s[YZ]), z, FMA(SPREAD(s[YY]), y, s[XY] * x));
            const VECTOR sz = FMA(SPREAD(s[ZZ]), z, FMA(SPREAD(s[YZ]), y, s[XZ] * x));
            const VECTOR trace = SPREAD(source[TRACE]), r3 = r1 * r2, r5 = r3 * r2;
            const VECTOR shape = FMA(FMA(sz, z, FMA(sy, y, sx * x)), r2, -trace);
            depth = FMA(FMA(shape * r2, SPREAD(0.5F), mass), r1, depth);
            radial = r3 * FMA(FMA(shape, SPREAD(2.5F), trace), r2, mass);
            ax = FMA(-r5, sx, ax);
            ay = FMA(-r5, sy, ay);
            az = FMA(-r5, sz, az);
        } else {
            const VECTOR pull = mass * r1;
            depth += pull;
            radial = pull * r2;
        }
        ax = FMA(radial, x, ax);
        ay = FMA(radial, y, ay);
        az = FMA(radial, z, az);
    }
    sums[0] = ax;
    sums[1] = ay;
    sums[2] = az;
    sums[POTENTIAL] = depth;
    return closeness;
}

MTN_LANES_INLINE VECTOR PRECISE(sweep_batch)(const batch *from, const PRECISE(sources) * packed,
                                             const VECTOR at[4], VECTOR softened, bool by_type,
                                             VECTOR sums[RESULT_WIDTH]) {
    return from->cells ? PRECISE(sweep)(packed, at, softened, at[3], by_type, true, false, sums)
           : from->own ? PRECISE(sweep)(packed, at, softened, at[3], by_type, false, true, sums)
                       : PRECISE(sweep)(packed, at, softened, at[3], by_type, false, false, sums);
}

/* Adds to the results of `count` targets, which fit in one vector, unless one is too close to a
 * source for this precision. */
MTN_LANES_TARGET static bool PRECISE(pull)(const batch *from, const PRECISE(sources) * packed,
                                           const units *in, int64_t first, int count) {
    enum { LANES = sizeof(VECTOR) / sizeof(REAL) };
    const bool by_type = from->force->law.by_type;
    REAL lanes[4][LANES];
    const REAL softening = (REAL)(from->force->law.softening * in->per_length);
    VECTOR softened = SPREAD(softening * softening);
    for (int lane = 0; lane < LANES; lane++) {
        const int64_t target = first + (lane < count ? lane : 0);
        const double *body = from->targets->bodies + target * from->force->width;
        for (int axis = 0; axis < 3; axis++)
            lanes[axis][lane] = (REAL)((body[axis] - in->origin[axis]) * in->per_length);
        lanes[3][lane] = (REAL)(target - from->offset);
        if (by_type)
            softened[lane] = (REAL)(body[SOFTENED] * (in->per_length * in->per_length));
    }
    VECTOR at[4], sums[RESULT_WIDTH];
    __builtin_memcpy(at, lanes, sizeof at);
    const VECTOR closeness = by_type
                                 ? PRECISE(sweep_batch)(from, packed, at, softened, true, sums)
                                 : PRECISE(sweep_batch)(from, packed, at, softened, false, sums);
    int trusted = 0;
    for (int lane = 0; lane < LANES; lane++)
        trusted += closeness[lane] < (REAL)CLOSEST;
    if (sizeof(REAL) == 4 && trusted < LANES)
        return false;
    const double potential = from->force->law.G * in->per_length / in->per_mass;
    const double pull = potential * in->per_length;
    const double scale[RESULT_WIDTH] = {pull, pull, pull, -potential};
    double *results = from->targets->results + first * RESULT_WIDTH;
    for (int lane = 0; lane < count; lane++)
        for (int k = 0; k < RESULT_WIDTH; k++)
            results[lane * RESULT_WIDTH + k] += scale[k] * sums[k][lane];
    return true;
}

#undef REAL
#undef VECTOR
#undef MASK
#undef PRECISE
#undef FMA
#undef SPREAD
