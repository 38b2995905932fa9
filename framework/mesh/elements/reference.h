/* The inside of the reference elements. */
#ifndef MTN_REFERENCE_H
#define MTN_REFERENCE_H

#include <muntin/reference.h>

/* Fills in a zeroed reference element, all but its rules. It is called once for a shape. */
void mtn_reference_describe(mtn_shape shape, mtn_reference *reference);

/* Where an axis of the reference cell ends, given the later coordinates. Each starts at 0. */
double mtn_reference_limit(const mtn_reference *reference, int axis, const double at[3]);

/* The shape on the same corners that has no other nodes. */
mtn_shape mtn_first_order_shape(mtn_shape shape);

#endif
