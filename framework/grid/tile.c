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

static void run_in_parts(const mtn_box *box, void *subject) {
    const mtn_loop *loop = subject;
    mtn_box_run(loop, box, (mtn_box_kernel *)loop->kernel, loop->user);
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
    box.axis = loop->axis;
    const bool whole = base->reduction_count == 0 && !base->mask;
    mtn_grid_run_kernel(loop->grid, points, loop->wrapped, &box,
                        whole ? (mtn_box_kernel *)base->kernel : run_in_parts,
                        whole ? base->user : (void *)base);
    for (const mtn_use *use = base->uses; use < base->uses + base->use_count; use++)
        if (use->written)
            mtn_boundary_pin(use->field, mtn_use_array(use, step + 1), points);
}
