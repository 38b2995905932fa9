/* Decides when to rebalance, as one decides when to stop renting skis and buy them. */
#include "balance.h"

#include <math.h>

enum { STEPS_REMEMBERED = 64 };

typedef struct {
    double mean, most;
} load;

static load load_of(mtn_context *ctx, int64_t work) {
    const double mean = (double)mtn_all_sum(ctx, work) / ctx->ranks;
    return (load){mean, (double)mtn_all_max(ctx, work)};
}

mtn_balance mtn_balance_start(mtn_context *ctx) {
    mtn_balance balance = {.attained = 1};
    if (!mtn_option_available(ctx, "rebalance"))
        return balance;
    balance.rule = mtn_option_choice(ctx, "rebalance", "auto|never|always", MTN_REBALANCE_AUTO,
                                     "when to share the work among the ranks anew");
    mtn_option_mark_control(ctx, "rebalance");
    return balance;
}

double mtn_imbalance(mtn_context *ctx, int64_t work) {
    const load now = load_of(ctx, work);
    if (!mtn_ok(ctx))
        return NAN;
    return now.mean > 0 ? now.most / now.mean : 1;
}

bool mtn_balance_due(mtn_context *ctx, mtn_balance *balance, int64_t work, double cost) {
    if (balance->shares == 0 || balance->rule != MTN_REBALANCE_AUTO)
        return balance->shares == 0 || balance->rule == MTN_REBALANCE_ALWAYS;
    const load now = load_of(ctx, work);
    balance->lost += fmax(now.most - balance->attained * now.mean, 0);
    /* What could not be cured, such as particles in one place, may have become curable. */
    balance->attained -= (balance->attained - 1) / STEPS_REMEMBERED;
    return balance->lost > cost;
}

void mtn_balance_done(mtn_context *ctx, mtn_balance *balance, int64_t work) {
    balance->shares++;
    balance->attained = mtn_imbalance(ctx, work);
    balance->lost = 0;
}
