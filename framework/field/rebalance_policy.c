/* Decides when to rebalance, as one decides when to stop renting skis and buy them. */
#include "rebalance_policy.h"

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
    if (!mtn_option_available(ctx, "move-cost"))
        return balance;
    balance.move_cost =
        mtn_option_real(ctx, "move-cost", 0,
                        "what moving a particle or cell costs, in units of work; timed by default");
    mtn_option_mark_control(ctx, "move-cost");
    if (balance.move_cost < 0)
        mtn_option_refuse(ctx, "move-cost", "must not be negative");
    return balance;
}

double mtn_imbalance(mtn_context *ctx, int64_t work) {
    const load now = load_of(ctx, work);
    if (!mtn_ok(ctx))
        return NAN;
    return now.mean > 0 ? now.most / now.mean : 1;
}

static double seconds_since(mtn_context *ctx, double then) {
    double seconds = mtn_clock() - then;
    mtn_all_reduce(ctx, &seconds, 1, MPI_DOUBLE, MPI_MAX);
    return seconds;
}

/* A step lasts as long as its busiest rank works, which gives the seconds of a unit of work. */
static bool loss_outweighs_move(mtn_context *ctx, const mtn_balance *balance, double cost) {
    if (balance->move_seconds == 0)
        return balance->lost > cost;
    const double seconds_of_work = seconds_since(ctx, balance->since) / fmax(balance->busiest, 1);
    return balance->lost * seconds_of_work > balance->move_seconds;
}

bool mtn_balance_due(mtn_context *ctx, mtn_balance *balance, int64_t work, double cost) {
    if (balance->shares == 0 || balance->rule != MTN_REBALANCE_AUTO)
        return balance->shares == 0 || balance->rule == MTN_REBALANCE_ALWAYS;
    const load now = load_of(ctx, work);
    balance->lost += fmax(now.most - balance->attained * now.mean, 0);
    balance->busiest += now.most;
    /* What could not be cured, such as particles in one place, may have become curable. */
    balance->attained -= (balance->attained - 1) / STEPS_REMEMBERED;
    if (!loss_outweighs_move(ctx, balance, cost))
        return false;
    balance->timing = balance->timed;
    balance->since = mtn_clock();
    return true;
}

void mtn_balance_done(mtn_context *ctx, mtn_balance *balance, int64_t work) {
    if (balance->timing)
        balance->move_seconds = seconds_since(ctx, balance->since);
    balance->timing = false;
    balance->shares++;
    balance->attained = mtn_imbalance(ctx, work);
    balance->lost = balance->busiest = 0;
    balance->since = mtn_clock();
}
