/* Takes a loop's declarations, and decides for each sweep which halos to exchange. */
#include "grid_loop.h"

#include "plan.h"
#include <math.h>

mtn_loop *mtn_grid_loop(mtn_grid *grid, mtn_box_kernel *kernel, void *user) {
    if (!grid)
        return NULL;
    if (!kernel)
        mtn_fail(grid->ctx, MTN_FAILED, "mtn_grid_loop needs a kernel");
    const mtn_loop made = {.grid = grid,
                           .kernel = kernel,
                           .user = user,
                           .run_round = -1,
                           .checked = mtn_checking(grid->ctx)};
    return mtn_duplicate(grid->ctx, &made, 1, sizeof made);
}

static void dismiss_workers(mtn_loop *loop) {
    mtn_context *ctx = loop->grid->ctx;
    for (int thread = 0; loop->workers && thread < ctx->threads; thread++) {
        const mtn_worker *worker = &loop->workers[thread];
        mtn_free(ctx, worker->arrays);
        mtn_free(ctx, worker->terms);
        mtn_free(ctx, worker->room);
        mtn_free(ctx, worker->tallies);
    }
    mtn_free(ctx, loop->workers);
    loop->workers = NULL;
}

void mtn_loop_destroy(mtn_loop *loop) {
    if (!loop)
        return;
    dismiss_workers(loop);
    void *const blocks[] = {loop->uses,    loop->tallies, loop->results,
                            loop->entries, loop->arrays,  loop};
    mtn_context *ctx = loop->grid->ctx;
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++)
        mtn_free(ctx, blocks[k]);
}

static void declare(mtn_loop *loop, mtn_use use, const char *call) {
    if (!loop || !mtn_grid_details_of(loop->grid, use.field, call))
        return;
    mtn_context *ctx = loop->grid->ctx;
    mtn_field *field = use.field;
    for (int k = 0; k < loop->use_count; k++)
        if (loop->uses[k].field == field && (use.written || loop->uses[k].written))
            mtn_fail(ctx, MTN_FAILED,
                     "%s: the loop has field \"%s\" already; to read and write it, declare it "
                     "once, with mtn_loop_updates",
                     call, field->name);
    if (use.read && use.written && !field->spare) {
        mtn_grid_check_room(loop->grid, field->name, field->entry_size);
        field->spare = mtn_alloc(ctx, field->layout->slots, field->entry_size);
    }
    dismiss_workers(loop);
    const int count = loop->use_count + 1;
    loop->entries = mtn_resize(ctx, loop->entries, count, sizeof *loop->entries);
    loop->arrays = mtn_resize(ctx, loop->arrays, count, sizeof *loop->arrays);
    if ((loop->uses = mtn_resize(ctx, loop->uses, count, sizeof use)))
        loop->uses[loop->use_count++] = use;
}

void mtn_loop_reads(mtn_loop *loop, mtn_field *field) {
    declare(loop, (mtn_use){field, .read = true, .with_halo = true}, __func__);
}

void mtn_loop_reads_pointwise(mtn_loop *loop, mtn_field *field) {
    declare(loop, (mtn_use){field, .read = true}, __func__);
}

void mtn_loop_writes(mtn_loop *loop, mtn_field *field) {
    declare(loop, (mtn_use){field, .written = true}, __func__);
}

void mtn_loop_updates(mtn_loop *loop, mtn_field *field) {
    declare(loop, (mtn_use){field, .read = true, .with_halo = true, .written = true}, __func__);
}

int mtn_loop_reduces(mtn_loop *loop, mtn_op op) {
    if (!loop || !mtn_ok(loop->grid->ctx))
        return 0;
    mtn_context *ctx = loop->grid->ctx;
    const int position = loop->reduction_count;
    if ((unsigned)op > MTN_MAX)
        mtn_fail(ctx, MTN_FAILED, "mtn_loop_reduces takes MTN_SUM, MTN_MIN or MTN_MAX");
    dismiss_workers(loop);
    loop->tallies = mtn_resize(ctx, loop->tallies, position + 1, sizeof *loop->tallies);
    if (!(loop->results = mtn_resize(ctx, loop->results, position + 1, sizeof *loop->results)))
        return 0;
    loop->tallies[position] = (mtn_tally)MTN_TALLY(op);
    loop->results[position] = NAN;
    return loop->reduction_count++;
}

static const mtn_grid_layout *layout_of(const mtn_use *use) {
    return (const mtn_grid_layout *)use->field->layout;
}

/* Steps can be blocked if one feeds the next, and all fields wrap round alike. */
static int choose_time_block(const mtn_loop *loop) {
    const mtn_grid *grid = loop->grid;
    bool feeds = false, alike = !(loop->wrapped & ~grid->deep_axes);
    for (int k = 0; k < loop->use_count; k++) {
        feeds |= loop->uses[k].read && loop->uses[k].written;
        alike &= layout_of(&loop->uses[k])->periodic == layout_of(loop->uses)->periodic;
    }
    return feeds && alike ? grid->time_block : 1;
}

static bool sides_are_fixed(const mtn_grid *grid, const mtn_use *use) {
    const mtn_grid_details *details = use->field->details;
    bool fixed = true;
    for (int side = 0; side < 2 * grid->dimension; side++)
        fixed &= details->sides[side].kind == MTN_FIXED;
    return fixed;
}

static void study_declarations(mtn_loop *loop) {
    const mtn_grid *grid = loop->grid;
    loop->closed = loop->wrapped = 0;
    loop->halo = loop->bytes_per_point = 0;
    loop->diagonals = grid->diagonals;
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        loop->closed |= use->written ? layout_of(use)->staggered & ~layout_of(use)->periodic : 0;
        loop->bytes_per_point += (use->read + use->written) * (int64_t)use->field->entry_size;
    }
    for (mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        if (use->read && loop->closed & layout_of(use)->periodic)
            mtn_fail(grid->ctx, MTN_FAILED,
                     "a loop writes points on a side across which it reads the periodic field "
                     "\"%s\"; make both fields periodic there, or neither",
                     use->field->name);
        /* Where the loop has a point and the field none, the kernel sits on a ghost. */
        if (use->read && loop->closed & ~(layout_of(use)->staggered & ~layout_of(use)->periodic))
            use->with_halo = loop->diagonals = true;
        if (!use->with_halo)
            continue;
        use->lasting_ghosts = !loop->closed && sides_are_fixed(grid, use);
        loop->halo = grid->halo;
        loop->wrapped |= mtn_grid_wrapped_axes(grid, layout_of(use)->periodic);
    }
    loop->points = mtn_grid_owned_points(grid, loop->closed);
    loop->time_block = choose_time_block(loop);
}

static void hire_workers(mtn_loop *loop) {
    mtn_context *ctx = loop->grid->ctx;
    const int64_t reductions = loop->reduction_count;
    loop->workers = mtn_alloc(ctx, ctx->threads, sizeof *loop->workers);
    for (int thread = 0; loop->workers && thread < ctx->threads; thread++) {
        mtn_worker *worker = &loop->workers[thread];
        *worker = (mtn_worker){loop,
                               loop->grid->blank,
                               mtn_alloc(ctx, 2 * (int64_t)loop->use_count, sizeof(void *)),
                               mtn_alloc(ctx, reductions, sizeof(double *)),
                               mtn_alloc(ctx, reductions * MTN_TERMS_AT_ONCE, sizeof(double)),
                               mtn_alloc(ctx, reductions, sizeof(mtn_tally))};
        worker->box.thread = thread;
    }
}

/* The stale fields that wrap round alike share one exchange. */
static void begin_exchanges(mtn_loop *loop, mtn_halo_depth depth) {
    loop->exchange_count = 0;
    for (int leader = 0; leader < loop->use_count; leader++) {
        const unsigned periodic = layout_of(&loop->uses[leader])->periodic;
        int count = 0;
        for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
            const bool wanted = depth == MTN_HALO_FOR_A_BLOCK ? use->read : use->with_halo;
            if (!wanted || use->field->fresh_halo >= depth ||
                layout_of(use)->periodic != periodic)
                continue;
            use->field->fresh_halo = depth;
            loop->entries[count] = use->field->entry;
            loop->arrays[count++] = use->field->data;
        }
        if (count == 0)
            continue;
        mtn_exchange *halo = mtn_halo_exchange(loop->grid, periodic, depth, count, loop->entries);
        mtn_exchange_begin(halo, loop->arrays);
        loop->exchanges[loop->exchange_count++] = halo;
        if (depth == MTN_HALO_FOR_A_BLOCK)
            mtn_exchange_wait_until_packed(halo); /* the second step overwrites what is sent */
    }
}

/* Returns the steps taken, which --check may make fewer. */
static int take_steps(mtn_loop *loop, int steps) {
    const mtn_context *ctx = loop->grid->ctx;
    if (loop->checked)
        steps = (int)mtn_min(steps, mtn_check_loop(loop));
    for (int thread = 0; thread < ctx->threads; thread++)
        for (int k = 0; k < loop->reduction_count; k++)
            loop->workers[thread].tallies[k] = (mtn_tally)MTN_TALLY(loop->tallies[k].op);
    begin_exchanges(loop, steps > 1 ? MTN_HALO_FOR_A_BLOCK : MTN_HALO_FOR_A_STEP);
    mtn_loop_sweep(loop, steps);
    for (const mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        mtn_field *field = use->field;
        if (use->written)
            field->fresh_halo = MTN_HALO_STALE;
        if (use->read && use->written && steps % 2 == 1) {
            void *newest = field->spare;
            field->spare = field->data;
            field->data = newest;
        }
    }
    loop->step += steps;
    loop->runs += steps;
    return steps;
}

static void reduce(mtn_loop *loop) {
    mtn_context *ctx = loop->grid->ctx;
    for (int k = 0; k < loop->reduction_count; k++) {
        loop->tallies[k] = loop->workers[0].tallies[k];
        for (int thread = 1; thread < ctx->threads; thread++)
            mtn_tally_merge(&loop->tallies[k], &loop->workers[thread].tallies[k]);
    }
    mtn_tally_reduce(ctx, loop->reduction_count, loop->tallies, loop->results);
}

void mtn_loop_iterate(mtn_loop *loop, int64_t steps) {
    if (!loop || !mtn_ok(loop->grid->ctx))
        return;
    mtn_context *ctx = loop->grid->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "loop");
    if (steps < 0)
        mtn_fail(ctx, MTN_FAILED, "mtn_loop_iterate cannot take %lld steps", (long long)steps);
    if (!loop->workers) {
        study_declarations(loop);
        hire_workers(loop);
    }
    if (loop->run_round != ctx->run_round)
        loop->step = ctx->step;
    loop->run_round = ctx->run_round;
    /* Only the last step is reduced, and it goes alone so that no point is counted twice. */
    const bool reduces = loop->reduction_count > 0 && steps > 0;
    for (int64_t left = steps - reduces, taken; left > 0 && mtn_ok(ctx); left -= taken) {
        const int64_t sweeps = (left - 1) / loop->time_block + 1;
        taken = take_steps(loop, (int)((left - 1) / sweeps + 1));
    }
    if (reduces && mtn_ok(ctx)) {
        take_steps(loop, 1);
        reduce(loop);
    }
}

double mtn_loop_result(const mtn_loop *loop, int reduction) {
    if (loop && (reduction < 0 || reduction >= loop->reduction_count))
        mtn_fail(loop->grid->ctx, MTN_FAILED, "mtn_loop_result: the loop has no reduction %d",
                 reduction);
    return loop && mtn_ok(loop->grid->ctx) ? loop->results[reduction] : NAN;
}
