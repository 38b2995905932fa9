/* What the calls to SCOTCH and to PT-Scotch share. Both functions are local. */
#ifndef MTN_SCOTCH_CONTEXT_H
#define MTN_SCOTCH_CONTEXT_H

#include "runtime.h"

#include <stdio.h>

#include <scotch.h>

/* Fails unless the library's integers are those of its header. Returns mtn_ok. */
bool mtn_check_scotch(mtn_context *ctx);

/* Results vary between runs unless the graph is bound to a context that has been through this. */
bool mtn_make_repeatable(SCOTCH_Context *context);

#endif
