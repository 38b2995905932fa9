/* What the calls to SCOTCH and to PT-Scotch share. All functions are local. */
#ifndef MTN_SCOTCH_CONTEXT_H
#define MTN_SCOTCH_CONTEXT_H

#include "runtime.h"

#include <stdio.h>

#include <scotch.h>

/* Fails unless the library's integers are those of its header. Returns mtn_ok. */
bool mtn_check_scotch(mtn_context *ctx);

/* Results vary between runs unless the graph is bound to a context that has been through this. */
bool mtn_make_repeatable(SCOTCH_Context *context);

/* A whole graph as lists of neighbours. Either array of loads may be NULL. */
typedef struct {
    SCOTCH_Num count, *offsets, *neighbors, *loads, *edge_loads;
} mtn_adjacency;

typedef struct {
    SCOTCH_Graph graph;    /* bound to a repeatable context */
    SCOTCH_Strat strategy; /* for the caller to build */
    SCOTCH_Graph plain;
    SCOTCH_Context context;
    bool has_context;
} mtn_scotch;

/* Says whether SCOTCH has taken the graph. Close it either way. */
bool mtn_scotch_open(mtn_scotch *scotch, const mtn_adjacency *lists);
void mtn_scotch_close(mtn_scotch *scotch);

#endif
