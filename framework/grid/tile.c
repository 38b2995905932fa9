/* Runs a loop's kernel on one tile. */
#include "box_loop.h"

/* A sweep's first two steps visit both arrays, wherever its later steps will. */
void mtn_loop_fill_sides(const mtn_box_loop *loop, mtn_extent points, int step) {
    const mtn_loop *base = &loop->base;
    for (const mtn_use *use = base->uses; use < base->uses + base->use_count; use++)
        if (use->with_halo && (step < 2 || !use->lasting_ghosts))
            mtn_boundary_fill(use->field, mtn_use_array(use, step), points, loop->diagonals,
                              base->step + step);
}

static void run_and_tally(const mtn_loop *loop, const mtn_box *rows) {
    const mtn_worker *worker = &loop->workers[rows->thread];
    mtn_worker_place_terms(loop, worker, rows->slot);
    ((mtn_box_kernel *)loop->kernel)(rows, loop->user);
    for (int64_t row = 0; row < rows->size[1]; row++)
        mtn_worker_count_terms(loop, worker, rows->slot + row * rows->stride[1], rows->size[0]);
}

static void run_chosen(const mtn_loop *loop, mtn_box row) {
    mtn_batch left = {row.slot, row.slot + row.size[0]};
    for (mtn_batch part; mtn_loop_take_chosen(loop, &left, &part);) {
        row.first[0] += part.first - row.slot;
        row.slot = part.first;
        row.size[0] = part.end - part.first;
        run_and_tally(loop, &row);
    }
}

/* Cuts a box into parts whose slots span no more than the room for terms; for a subset, into rows.
 */
static void run_in_parts(const mtn_box *box, void *subject) {
    const mtn_loop *loop = subject;
    const int64_t rows = loop->mask ? 1 : mtn_max(MTN_TERMS_AT_ONCE / box->stride[1], 1);
    mtn_box part = *box;
    part.size[2] = 1;
    for (int64_t z = 0; z < box->size[2]; z++)
        for (int64_t y = 0; y < box->size[1]; y += rows)
            for (int64_t x = 0; x < box->size[0]; x += MTN_TERMS_AT_ONCE) {
                part.first[0] = box->first[0] + x;
                part.first[1] = box->first[1] + y;
                part.first[2] = box->first[2] + z;
                part.size[0] = mtn_min(box->size[0] - x, MTN_TERMS_AT_ONCE);
                part.size[1] = mtn_min(box->size[1] - y, rows);
                part.slot = box->slot + x + y * box->stride[1] + z * box->stride[2];
                if (loop->mask)
                    run_chosen(loop, part);
                else
                    run_and_tally(loop, &part);
            }
}

void mtn_loop_run_tile(const mtn_box_loop *loop, mtn_extent points, int step) {
    const mtn_loop *base = &loop->base;
    const mtn_worker *worker = &base->workers[mtn_thread_index()];
    mtn_worker_aim(base, worker, step);
    mtn_box box = loop->grid->blank;
    box.in = worker->in;
    box.out = worker->out;
    box.terms = worker->terms;
    box.step = base->step + step;
    box.thread = worker->thread;
    const bool whole = base->reduction_count == 0 && !base->mask;
    mtn_grid_run_kernel(loop->grid, points, loop->wrapped, &box,
                        whole ? (mtn_box_kernel *)base->kernel : run_in_parts,
                        whole ? base->user : (void *)base);
    for (const mtn_use *use = base->uses; use < base->uses + base->use_count; use++)
        if (use->written)
            mtn_boundary_pin(use->field, mtn_use_array(use, step + 1), points);
}
