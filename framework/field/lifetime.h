/* What a run must know of a context's fields: which exist, and whether a step reads what an earlier
 * one wrote. */
#ifndef MTN_LIFETIME_H
#define MTN_LIFETIME_H

#include "runtime.h"
#include <muntin/field.h>

typedef enum {
    MTN_READ,
    MTN_OVERWRITTEN, /* every owned value, whatever it was */
    MTN_PERHAPS_READ,
    MTN_LENT /* it may be read at any later time; the only kind that any thread may note */
} mtn_access;

typedef struct {
    mtn_field *newer;       /* in the context's list */
    int64_t written_round;  /* the last of the run's rounds in which it was overwritten */
    int64_t overwrites;     /* such rounds so far */
    bool handed_on;         /* a round has read it before it overwrote it */
    _Atomic bool unwatched; /* it has been lent on this rank */
    _Atomic bool not_saved; /* by the checkpoint of a restart, nor overwritten since */
} mtn_lifetime;

/* The list has the fields that may hold the program's state, oldest first. The second takes one of
 * the library's work fields off it, and returns that. */
void mtn_field_enlist(mtn_field *field);
mtn_field *mtn_field_delist(mtn_field *field);

/* Whatever reads a program's field must say so, or a checkpoint may take it for scratch. */
void mtn_field_note(const mtn_field *field, mtn_access access);

#endif
