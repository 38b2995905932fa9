/* Numbers the new nodes of a refinement, in order of leader and hash.
 *
 * The claims of one leader meet on one rank. They are few, so their hashes tell them apart. */
#include "refine.h"

#include "sort_and_map.h"

typedef struct {
    mtn_context *ctx;
    int64_t granted;
} office;

static void answer_claims(int64_t count, const void *questions, void *answers, void *user) {
    office *home = user;
    const mtn_id_request *claims = questions;
    mtn_id_reply *grants = answers;
    MTN_SCRATCH mtn_keyed *sorted =
        mtn_order_by_two(home->ctx, count, sizeof *claims, claims, offsetof(mtn_id_request, leader),
                         offsetof(mtn_id_request, hash));
    for (int64_t first = 0, i = 0; sorted && first < count; first = i) {
        int64_t maker = sorted[i].value;
        for (; i < count; i++) {
            const int64_t at = sorted[i].value;
            if (claims[at].leader != claims[maker].leader || claims[at].hash != claims[maker].hash)
                break;
            maker = claims[at].precedence < claims[maker].precedence ? at : maker;
        }
        grants[maker].makes = claims[maker].precedence >= 0;
        const int64_t number = grants[maker].makes ? home->granted++ : claims[maker].precedence;
        for (int64_t k = first; k < i; k++)
            grants[sorted[k].value].number = number;
    }
}

mtn_id_reply *mtn_grant_claims(const mtn_mesh *mesh, int64_t count, const mtn_id_request *claims) {
    mtn_context *ctx = mesh->ctx;
    MTN_SCRATCH int *homes = mtn_alloc(ctx, count, sizeof *homes);
    MTN_SCRATCH int64_t *firsts = mtn_alloc(ctx, ctx->ranks, sizeof *firsts);
    if (!mtn_ok(ctx))
        return NULL;
#pragma omp parallel for num_threads(ctx->threads) if (count > MTN_THREADED_COUNT)
    for (int64_t i = 0; i < count; i++)
        homes[i] = mtn_block_of(mesh->node_total, ctx->ranks, claims[i].leader);
    office home = {ctx, 0};
    mtn_id_reply *grants =
        mtn_ask(ctx, count, homes, sizeof *claims, claims, sizeof *grants, answer_claims, &home);
    const int64_t first = mtn_sum_before(ctx, home.granted);
    if (mtn_all_gather(ctx, &first, sizeof first, firsts))
        for (int64_t i = 0; i < count; i++)
            grants[i].number += grants[i].number < 0 ? 0 : firsts[homes[i]];
    return grants;
}
