/* Whether rigid parts, held and joined at points, can still move. Nothing here is collective. */
#ifndef FEM_WELLPOSED_MECHANISMS_H
#define FEM_WELLPOSED_MECHANISMS_H

#include <muntin.h>

/* A rigid motion is a shift along x, y and z, and then a turn about each. */
enum { FEM_MOTIONS = 6, FEM_TURN = 3 };

/* Says that row . (motion of part - motion of other) = 0. Rows are about 1 long, or else zero. */
typedef struct {
    int64_t part, other; /* the second is negative for the ground */
    double row[FEM_MOTIONS];
    /* Above 0 for a support to the ground whose direction may be off by this angle. It acts at
     * `point`. */
    double doubt, point[3];
} fem_restraint;

/* Orthonormal rows that span those given so far. */
typedef struct {
    int rank;
    double rows[FEM_MOTIONS * FEM_MOTIONS];
} fem_span;

/* Says whether the row was a new direction. */
bool fem_span_add(fem_span *span, const double row[FEM_MOTIONS]);

typedef struct {
    int64_t part; /* one that can move; negative if none can */
    int64_t part_count;
    bool hinged;    /* it shares nodes with another part */
    bool shifts[3]; /* the axes along which it can move, with all that is joined to it */
    double motion[FEM_MOTIONS]; /* one that is free */
} fem_freedom;

/* Each part must be the `part` of some restraint to the ground. Reorders and alters the list. */
fem_freedom fem_find_freedom(mtn_context *ctx, int dimension, int64_t count,
                             fem_restraint *restraints);

/* For qsort and bsearch, on labels or on records that start with one. */
static inline int fem_by_label(const void *a, const void *b) {
    const int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

#endif
