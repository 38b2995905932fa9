/* Vector algebra on the fields of any layout, with the same bits on any ranks and threads.
 *
 * A call works on every component of every owned entry. Its fields have one layout, one type and
 * the same components, and may be the same field. All ranks make each call, though only norms,
 * bounds and extrema send messages. A field that is written has stale ghosts, and the points that a
 * grid's sides hold keep their values. Sums and dot products are in <muntin/field.h>. */
#ifndef MUNTIN_ALGEBRA_H
#define MUNTIN_ALGEBRA_H

#include <muntin/field.h>

/* For fields of any type. A field of integers must be able to hold the value. */
MTN_API void mtn_field_fill(mtn_field *x, double value);
MTN_API void mtn_field_copy(mtn_field *to, const mtn_field *from);

/* For doubles and floats. A result is computed in doubles, and then rounded to the field's type. A
 * factor of 0 leaves its field unread, so a NaN there does no harm. */
MTN_API void mtn_field_scale(mtn_field *x, double a); /* x = a x */
MTN_API void mtn_field_axpby(mtn_field *y, double a, const mtn_field *x,
                             double b); /* y = ax + by */
MTN_API void mtn_field_multiply(mtn_field *z, const mtn_field *x, const mtn_field *y); /* z = x y */
MTN_API void mtn_field_divide(mtn_field *z, const mtn_field *x, const mtn_field *y); /* z = x / y */

typedef enum { MTN_NORM_1, MTN_NORM_2, MTN_NORM_MAX } mtn_norm_kind;

/* The sum of the magnitudes, the root of the sum of squares, or the largest magnitude, for any
 * type. Squares neither overflow nor underflow. It is NaN if a value is, and 0 if there are no
 * values. Collective. */
MTN_API double mtn_field_norm(const mtn_field *x, mtn_norm_kind kind);

/* The least and the greatest value of each component: for positions, their bounding box. Each array
 * has room for the field's components. Without values, they get +infinity and -infinity.
 * Collective. */
MTN_API void mtn_field_bounds(const mtn_field *x, double *low, double *high);

typedef struct {
    double value;
    int64_t id;
    /* Of a node, a particle or a grid's point, or the mean of a cell's nodes; otherwise NaN. */
    double position[3];
} mtn_extremum;

enum { MTN_LENGTH = -1 }; /* in place of a component: the length of each entry, as a vector */

/* Finds where one component is least and greatest, for any type. Among equal values the least id
 * counts, and a NaN is both extrema. Without values the id is -1. Either result may be NULL.
 * Collective. */
MTN_API void mtn_field_extrema(const mtn_field *x, int component, mtn_extremum *least,
                               mtn_extremum *greatest);

#endif
