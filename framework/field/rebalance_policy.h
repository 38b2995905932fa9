/* When to share work out anew: once the time lost to imbalance outweighs the cost of moving. */
#ifndef MTN_REBALANCE_POLICY_H
#define MTN_REBALANCE_POLICY_H

#include "runtime.h"

typedef enum { MTN_REBALANCE_AUTO, MTN_REBALANCE_NEVER, MTN_REBALANCE_ALWAYS } mtn_rebalance_rule;

/* The same on all ranks, but for `since`. */
typedef struct {
    mtn_rebalance_rule rule;
    int64_t shares;      /* times that the work has been shared out */
    double attained;     /* the imbalance that the last of them left, which moving would not cure */
    double lost;         /* work that the mean rank has waited for since then */
    double busiest;      /* work that each step's busiest rank has done since then */
    double move_cost;    /* from --move-cost, or 0 */
    bool timed;          /* whether the clock decides, once a move has been timed */
    bool timing;         /* a move is under way that is to be timed */
    double move_seconds; /* of the last move, or 0; the first is unlike the rest and is left out */
    double since;        /* this rank's clock, when the last move began or ended */
} mtn_balance;

/* Follows --rebalance and --move-cost, which it declares if they are available. */
mtn_balance mtn_balance_start(mtn_context *ctx);

/* The greatest of the ranks' work over the mean, or 1 if there is none. Collective. */
double mtn_imbalance(mtn_context *ctx, int64_t work);

/* Counts one step in which this rank had `work`, and says whether to share out now, which would
 * cost each rank `cost` in the same units, unless moves are timed. It is always due the first time.
 * Collective. */
bool mtn_balance_due(mtn_context *ctx, mtn_balance *balance, int64_t work, double cost);

/* Notes that the work was shared out, and that this rank got `work` of it. Collective. */
void mtn_balance_done(mtn_context *ctx, mtn_balance *balance, int64_t work);

#endif
