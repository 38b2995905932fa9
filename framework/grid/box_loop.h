/* The inside of a loop over a grid's boxes. */
#ifndef MTN_BOX_LOOP_H
#define MTN_BOX_LOOP_H

#include "grid.h"
#include "loop/loop.h"

typedef struct {
    mtn_loop base;
    mtn_grid *grid;

    /* These follow from the declarations. */
    mtn_extent points; /* that this rank owns */
    unsigned closed;   /* the axes that have a point on their high side */
    unsigned wrapped;  /* the axes along which some halo comes round by exchange */
    bool diagonals;
    int axis; /* for the boxes */
    int64_t halo, bytes_per_point;
} mtn_box_loop;

/* Takes `steps` steps on this rank's points, up to the loop's time block, and ends the exchanges
 * under way. Updated fields go to and fro between their two arrays. */
void mtn_box_loop_sweep(mtn_loop *base, int steps);

/* Each works on the points for one of a sweep's steps, which count from 0. */
void mtn_loop_fill_sides(const mtn_box_loop *loop, mtn_extent points, int step);
void mtn_loop_run_tile(const mtn_box_loop *loop, mtn_extent points, int step);

/* multigrid/findings.c */
void mtn_grid_offer_probing(mtn_operator *op);

extern const struct mtn_watch mtn_box_watch;

/* probe/stencil.c. A loop kind's `tabulate`. */
mtn_operator *mtn_grid_tabulate(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_field *factors);

#endif
