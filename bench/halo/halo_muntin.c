/* Times a forward exchange on each pattern. */
#include "halo.h"
#include <muntin.h>
#include <string.h>

typedef struct {
    mtn_exchange *exchange;
    void *values;
} update;

static void update_ghosts(void *user) {
    const update *work = user;
    mtn_exchange_begin(work->exchange, &work->values);
    mtn_exchange_end(work->exchange);
}

static void measure(mtn_context *ctx, const halo_row *row, double budget) {
    halo_pattern halo = halo_create(row);
    int *owners = halo_allocate(halo.ghosts, sizeof *owners);
    for (int64_t i = 0; i < halo.ghosts; i++)
        owners[i] = halo.other;
    mtn_plan *plan = mtn_plan_create(ctx, halo.ghosts, halo.slots, owners, halo.owner_slots);
    const mtn_entry entry = {MTN_DOUBLE, 1};
    const mtn_exchange_desc forward = MTN_EXCHANGE(.arrays = 1, .entries = &entry);
    update work = {mtn_exchange_create(plan, &forward), halo.values};
    if (mtn_agree(ctx))
        halo_measure(&halo, update_ghosts, &work, budget);
    mtn_exchange_destroy(work.exchange);
    mtn_plan_destroy(plan);
    free(owners);
    halo_destroy(&halo);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const double budget = mtn_option_real(ctx, "budget", 0.2, "seconds to measure each row for");
    const char *only = mtn_option_text(ctx, "row", "", "run the rows whose names hold this text");
    if (mtn_options_close(ctx) && mtn_ranks(ctx) != 2)
        mtn_fail(ctx, MTN_BAD_INPUT, "this benchmark needs 2 ranks");
    for (int row = 0; row < HALO_ROWS && mtn_agree(ctx); row++)
        if (strstr(halo_rows[row].name, only))
            measure(ctx, &halo_rows[row], budget);
    return mtn_finish(ctx);
}
