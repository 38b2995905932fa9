/* Checks the SCOTCH library, and hands it graphs so that its results repeat. */
#include "scotch_context.h"

enum { FIXED_SEED = 1 };

bool mtn_check_scotch(mtn_context *ctx) {
    if (SCOTCH_numSizeof() != (int)sizeof(SCOTCH_Num))
        mtn_fail(ctx, MTN_FAILED,
                 "the SCOTCH library has %d-byte integers, but Muntin was built for %zu; rebuild "
                 "it with the scotch.h of that library",
                 SCOTCH_numSizeof(), sizeof(SCOTCH_Num));
    return mtn_ok(ctx);
}

bool mtn_make_repeatable(SCOTCH_Context *context) {
    if (SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
        SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMRANDOMFIXEDSEED, 1) ||
        SCOTCH_contextRandomClone(context) || SCOTCH_contextThreadSpawn(context, 1, NULL))
        return false;
    SCOTCH_contextRandomSeed(context, FIXED_SEED);
    SCOTCH_contextRandomReset(context);
    return true;
}

bool mtn_scotch_open(mtn_scotch *scotch, const mtn_adjacency *lists) {
    scotch->has_context = !SCOTCH_contextInit(&scotch->context);
    SCOTCH_graphInit(&scotch->plain);
    SCOTCH_graphInit(&scotch->graph);
    SCOTCH_stratInit(&scotch->strategy);
    return scotch->has_context && mtn_make_repeatable(&scotch->context) &&
           !SCOTCH_graphBuild(&scotch->plain, 0, lists->count, lists->offsets, NULL, lists->loads,
                              NULL, lists->offsets[lists->count], lists->neighbors,
                              lists->edge_loads) &&
           !SCOTCH_contextBindGraph(&scotch->context, &scotch->plain, &scotch->graph);
}

void mtn_scotch_close(mtn_scotch *scotch) {
    SCOTCH_stratExit(&scotch->strategy);
    SCOTCH_graphExit(&scotch->graph);
    SCOTCH_graphExit(&scotch->plain);
    if (scotch->has_context)
        SCOTCH_contextExit(&scotch->context);
}
