/* --check for a grid's loops: a step is rehearsed, point by point, on copies of the arrays. */
#ifndef MTN_CHECK_LOOP_H
#define MTN_CHECK_LOOP_H

#include "box_loop.h"
#include "exchange/check_exchange.h"

/* How far past the halo a stray read or write may go, and still be named. */
enum { MTN_STRAY_REACH = 3 };

typedef enum { MTN_INPUT, MTN_OUTPUT, MTN_TERMS, MTN_UNDECLARED } mtn_role;

/* One array that the kernel can reach. The three have a margin before slot 0 and after the last,
 * except for an undeclared field, where `shown` is the field's own array. */
typedef struct {
    mtn_role role;
    const mtn_field *field; /* NULL for terms */
    mtn_entry entry;
    size_t size;
    int64_t reach, margin; /* in points and in slots */
    char *shown;           /* to the kernel */
    char *truth;           /* the real values, or the results that come of them */
    char *spoilt;          /* what `shown` holds wherever the kernel has no business */
} mtn_prop;

typedef struct {
    const mtn_box_loop *loop;
    mtn_context *ctx;
    int count;
    mtn_prop *props; /* by role */
    void **arrays;   /* each prop's `shown` */
    mtn_box box;
} mtn_rehearsal;

static inline char *mtn_prop_entry(const mtn_prop *prop, char *array, int64_t slot) {
    return array + slot * (int64_t)prop->size;
}

/* check_arrays.c. The first is collective, and leaves every array showing its true values, and the
 * outputs spoilt. The last gives the undeclared fields their values back. */
mtn_rehearsal mtn_rehearsal_open(const mtn_box_loop *loop);
void mtn_prop_show(const mtn_rehearsal *stage, const mtn_prop *prop, const char *values);
void mtn_rehearsal_close(mtn_rehearsal *stage);

/* Fails with the loop, the deed, the prop, the point in that slot, the step and the cure. */
void mtn_rehearsal_refuse(const mtn_rehearsal *stage, const char *deed, const mtn_prop *prop,
                          int64_t slot, const char *cure);

#endif
