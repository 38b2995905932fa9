/* Loops over an adaptive grid's blocks, which count each block's work. */
#include "block_loop.h"

static void admit(mtn_loop *base, mtn_use *use, const char *call) {
    const mtn_block_loop *loop = (mtn_block_loop *)base;
    if (!mtn_adaptive_details_of(loop->grid, use->field, call) || !loop->of_fluxes)
        return;
    if (use->written && (use->read || use->field->entry.type != MTN_DOUBLE))
        mtn_fail(
            base->ctx, MTN_FAILED,
            "%s: a loop of fluxes cannot %s field \"%s\"; have it write a rate of doubles, and "
            "step with mtn_loop_integrator",
            call, use->read ? "update" : "write", use->field->name);
    use->with_halo = use->read; /* a block's last faces lie on its ghosts */
}

static void study(mtn_loop *base) {
    mtn_block_loop *loop = (mtn_block_loop *)base;
    for (const mtn_use *use = base->uses; use < base->uses + base->use_count; use++) {
        if (!use->with_halo)
            continue;
        mtn_patch_check_slip(&((const mtn_adaptive_details *)use->field->details)->patch,
                             use->field);
        mtn_adaptive_reserve_scratch(loop->grid, use->field);
    }
    base->batches = loop->grid->batches;
    if (loop->of_fluxes)
        mtn_fluxes_study(loop);
}

static int64_t chosen_cells(const mtn_loop *loop, const mtn_box *box) {
    int64_t count = 0;
    for (int64_t z = 0; z < box->size[2]; z++)
        for (int64_t y = 0; y < box->size[1]; y++)
            for (int64_t x = 0; x < box->size[0]; x++)
                count += loop->chosen[box->slot + x + y * box->stride[1] + z * box->stride[2]] != 0;
    return count;
}

static void run_block(const mtn_loop *base, const mtn_worker *worker, mtn_batch leaves) {
    const mtn_block_loop *loop = (const mtn_block_loop *)base;
    const mtn_adaptive *grid = loop->grid;
    const double start = grid->desc.timed ? mtn_clock() : 0;
    const mtn_box box = mtn_block_loop_box(loop, worker, leaves.first);
    const int64_t cells = base->chosen ? chosen_cells(base, &box) : grid->block_cells;
    if (cells == 0)
        return;
    mtn_block_loop_fill_ghosts(loop, leaves.first);
    if (loop->of_fluxes)
        mtn_fluxes_run(loop, &box, leaves.first);
    else if (loop->wrapper)
        mtn_box_run(base, &box, loop->wrapper, (void *)loop);
    else
        mtn_box_run(base, &box, (mtn_box_kernel *)base->kernel, base->user);
    mtn_leaf *leaf = &grid->forest.leaves[leaves.first];
    leaf->cells += cells;
    leaf->work += grid->desc.timed ? (int64_t)(1e9 * (mtn_clock() - start)) : cells;
}

static void sweep(mtn_loop *base, int steps) {
    (void)steps;
    mtn_block_loop *loop = (mtn_block_loop *)base;
    mtn_loop_sweep_batches(base, run_block);
    loop->grid->sweeps++;
    if (loop->of_fluxes)
        mtn_fluxes_correct(loop);
}

static void release(mtn_loop *base) {
    const mtn_block_loop *loop = (mtn_block_loop *)base;
    MTN_FREE_ALL(base->ctx, loop->own_user, loop->fluxes, loop->coarse, loop->fine);
}

static const mtn_loop_kind blocks = {.region = "loop",
                                     .watch = &mtn_block_watch,
                                     .repeats = true,
                                     .has_volumes = true,
                                     .admit = admit,
                                     .study = study,
                                     .sweep = sweep,
                                     .release = release};

static mtn_loop *create(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user, bool of_fluxes,
                        const char *call) {
    mtn_loop *base = grid ? mtn_loop_create(grid->layout.ctx, sizeof(mtn_block_loop), &blocks,
                                            &grid->layout, (void (*)(void))kernel, user, call)
                          : NULL;
    if (base) {
        ((mtn_block_loop *)base)->grid = grid;
        ((mtn_block_loop *)base)->of_fluxes = of_fluxes;
    }
    return base;
}

mtn_loop *mtn_adaptive_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user) {
    return create(grid, kernel, user, false, __func__);
}

mtn_loop *mtn_adaptive_flux_loop(mtn_adaptive *grid, mtn_box_kernel *kernel, void *user) {
    return create(grid, kernel, user, true, __func__);
}
