/* The inside of a loop over an adaptive grid's blocks. */
#ifndef MTN_BLOCK_LOOP_H
#define MTN_BLOCK_LOOP_H

#include "adaptive.h"

typedef struct {
    mtn_loop base;
    mtn_adaptive *grid;
    void *own_user; /* freed with the loop; or NULL */

    /* NULL, or what each part of a box goes to, with this loop, in place of the kernel. */
    mtn_box_kernel *wrapper;
    void *subject;

    /* For a loop of fluxes. Its rates have `width` components in all. */
    bool of_fluxes;
    int64_t width;
    double *fluxes; /* for each thread, a block of each rate's */
    double *coarse; /* by owned leaf and side: its own fluxes, where it meets finer blocks */
    double *fine;   /* by known leaf and side: the means of its fluxes, where it meets a coarser */
} mtn_block_loop;

/* fluxes.c. The first two precede and follow a sweep, and the second is collective. The third sets
 * the rates in a leaf's box of cells, and keeps the fluxes at its seams. */
void mtn_fluxes_study(mtn_block_loop *loop);
void mtn_fluxes_correct(mtn_block_loop *loop);
void mtn_fluxes_run(const mtn_block_loop *loop, const mtn_box *cells, int64_t leaf);

/* watch.c */
extern const struct mtn_watch mtn_block_watch;

static inline mtn_box mtn_block_loop_box(const mtn_block_loop *loop, const mtn_worker *worker,
                                         int64_t leaf) {
    mtn_box box = mtn_leaf_box(loop->grid, leaf);
    box.in = worker->in;
    box.out = worker->out;
    box.terms = worker->terms;
    box.step = loop->base.step;
    box.thread = worker->thread;
    return box;
}

static inline void mtn_block_loop_fill_ghosts(const mtn_block_loop *loop, int64_t leaf) {
    for (const mtn_use *use = loop->base.uses; use < loop->base.uses + loop->base.use_count; use++)
        if (use->with_halo)
            mtn_adaptive_fill_ghosts(loop->grid, use->field, leaf, loop->base.step);
}

#endif
