/* Shares the particles of crowded blocks with the ranks whose own blocks have too few. */
#include "owners.h"

/* Blocks keep all their particles unless one has so much more than the mean. */
static const double TOLERATED_IMBALANCE = 1.1;

static mtn_grid_block block_at(const mtn_grid *grid, const int place[3]) {
    const int *size = grid->processes.size;
    return (mtn_grid_block){
        grid->processes.ranks[place[0] + size[0] * (place[1] + size[1] * place[2])],
        mtn_subdomain_at(grid, place)};
}

static mtn_grid_block block_of_rank(const mtn_grid *grid, int rank) {
    const int *size = grid->processes.size;
    int at = 0;
    while (grid->processes.ranks[at] != rank)
        at++;
    return block_at(grid, (int[]){at % size[0], at / size[0] % size[1], at / size[0] / size[1]});
}

void mtn_grid_block_find(const mtn_grid *grid, const int64_t point[3], mtn_grid_block *block) {
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = mtn_min(point[axis], grid->blank.cells[axis] - 1);
    if (mtn_extent_has(&block->part.cells, cell, 3))
        return;
    int place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = mtn_block_of(grid->blank.cells[axis], grid->processes.size[axis], cell[axis]);
    *block = block_at(grid, place);
}

/* The last stretch that starts at the key or before it. */
static int64_t stretch_of(const mtn_pic *pic, uint64_t key) {
    int64_t at = 0;
    for (int64_t left = pic->stretch_count; left > 1; left -= left / 2)
        at += pic->stretches[at + left / 2].key <= key ? left / 2 : 0;
    return at;
}

int mtn_pic_owner(const mtn_pic *pic, const int64_t cell[3], int64_t id, mtn_grid_block *last) {
    mtn_grid_block_find(pic->grid, cell, last);
    return (int)pic->stretches[stretch_of(pic, mtn_pic_key(pic, last, cell, id))].value;
}

/* Each owned particle's key, with its work as the value. */
static mtn_keyed *weigh_particles(const mtn_pic *pic) {
    const mtn_layout *layout = pic->particles->layout;
    const double *x = pic->particles->positions->data;
    const int64_t *work = pic->particles->work->data;
    mtn_keyed *items = mtn_alloc(layout->ctx, layout->owned, sizeof *items);
    mtn_grid_block block = {0};
    if (!items)
        return NULL;
#pragma omp parallel for num_threads(mtn_layout_threads(layout)) firstprivate(block)
    for (int64_t slot = 0; slot < layout->owned; slot++) {
        int64_t cell[3] = {0};
        double fraction[3];
        mtn_pic_locate(pic, x + 3 * slot, pic->grid->dimension, cell, fraction);
        mtn_grid_block_find(pic->grid, cell, &block);
        items[slot] =
            (mtn_keyed){mtn_pic_key(pic, &block, cell, layout->ids[slot]), mtn_max(work[slot], 1)};
    }
    return items;
}

/* Fills each light rank up to the mean from one heavy block, whose own rank may then become light,
 * as in Walker's alias method. Lists the helpers, with the work that lies before each one's
 * stretch, and returns how many they are. It uses the loads up. */
static int pair_ranks(mtn_context *ctx, int64_t *loads, int *helpers, int64_t *starts) {
    MTN_SCRATCH int64_t *before = mtn_alloc(ctx, ctx->ranks, sizeof *before);
    if (!before)
        return 0;
    int64_t total = 0, most = 0;
    for (int rank = 0; rank < ctx->ranks; rank++) {
        before[rank] = total;
        total += loads[rank];
        most = mtn_max(most, loads[rank]);
    }
    const int64_t quota = (total + ctx->ranks - 1) / ctx->ranks;
    if ((double)most <= TOLERATED_IMBALANCE * (double)quota)
        return 0;
    int light = 0, paired = 0;
    for (int rank = 0; rank < ctx->ranks; rank++)
        if (loads[rank] < quota)
            helpers[light++] = rank;
    for (int heavy = 0; heavy < ctx->ranks; heavy++)
        while (loads[heavy] > quota) {
            loads[heavy] -= quota - loads[helpers[paired]];
            starts[paired++] = before[heavy] + loads[heavy];
            if (loads[heavy] < quota)
                helpers[light++] = heavy;
        }
    return paired;
}

static void find_holdings(mtn_pic *pic) {
    const int rank = pic->grid->ctx->rank;
    pic->held[MTN_HELPED_BLOCK] = (mtn_held_part){0};
    for (int64_t k = 0; k < pic->stretch_count; k++) {
        if (pic->stretches[k].value != rank)
            continue;
        const uint64_t first = pic->stretches[k].key, length = UINT64_C(1) << pic->key_bits;
        const uint64_t end = k + 1 < pic->stretch_count ? pic->stretches[k + 1].key : UINT64_MAX;
        const int block = (int)(first >> pic->key_bits);
        pic->held[block == rank ? MTN_OWN_BLOCK : MTN_HELPED_BLOCK] = (mtn_held_part){
            block_of_rank(pic->grid, block), first % length == 0 && end - first >= length,
            .first = first, .end = end};
    }
}

void mtn_pic_share_out(mtn_pic *pic) {
    mtn_context *ctx = pic->grid->ctx;
    const int64_t count = ctx->ranks > 1 ? pic->particles->layout->owned : 0;
    MTN_SCRATCH mtn_keyed *items = count > 0 ? weigh_particles(pic) : NULL;
    MTN_SCRATCH int64_t *loads = mtn_alloc(ctx, ctx->ranks, sizeof *loads);
    MTN_SCRATCH int64_t *starts = mtn_alloc(ctx, ctx->ranks, sizeof *starts);
    MTN_SCRATCH int *helpers = mtn_alloc(ctx, ctx->ranks, sizeof *helpers);
    if (!mtn_ok(ctx))
        return;
    for (int64_t k = 0; k < count; k++)
        loads[items[k].key >> pic->key_bits] += items[k].value;
    mtn_all_reduce(ctx, loads, ctx->ranks, MPI_INT64_T, MPI_SUM);
    const int paired = pair_ranks(ctx, loads, helpers, starts);
    MTN_SCRATCH uint64_t *cuts = paired ? mtn_cut_keys_at(ctx, count, items, paired, starts) : NULL;
    if (!mtn_ok(ctx))
        return;
    pic->stretch_count = ctx->ranks + paired;
    for (int rank = 0; rank < ctx->ranks; rank++)
        pic->stretches[rank] = (mtn_keyed){(uint64_t)rank << pic->key_bits, rank};
    for (int k = 0; k < paired; k++)
        pic->stretches[ctx->ranks + k] = (mtn_keyed){cuts[k], helpers[k]};
    mtn_sort_keyed(ctx, pic->stretch_count, pic->stretches);
    find_holdings(pic);
}
