/* Checks the SCOTCH library, and makes its results repeat. */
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
