/* What the layers' parts of --check have in common. */
#ifndef MTN_EXCHANGE_CHECK_EXCHANGE_H
#define MTN_EXCHANGE_CHECK_EXCHANGE_H

#include "options/parse.h"
#include "slots.h"

enum { MTN_SPOIL_MARKS = 1024 };

/* Spoils values that must not be read. Reals become signalling NaNs with a mark, which survives
 * arithmetic and conversion on most processors. Integers become 0 or 1, which are safe as indices,
 * and differ from what they were. */
void mtn_spoil(mtn_type type, int64_t count, void *values, int mark);

/* The mark of a spoilt value that went into the entry, or -1. */
int mtn_spoilt_by(mtn_entry entry, const void *values);

/* Says where a user's function is, in the form that addr2line takes. */
mtn_phrase mtn_kernel_phrase(void (*kernel)(void));

/* Between these, a user's exchange has spoilt ghosts, and keeps its messages back. */
void mtn_check_exchange_begin(mtn_exchange *exchange);
void mtn_check_exchange_end(mtn_exchange *exchange);

#endif
