/* The inside of a loop. */
#ifndef MTN_GRID_LOOP_H
#define MTN_GRID_LOOP_H

#include "grid.h"
#include <muntin/loop.h>

enum { MTN_TERMS_AT_ONCE = 2048 };

typedef struct {
    mtn_field *field;
    bool read, with_halo, written;
    bool lasting_ghosts; /* those beyond the sides never change, and no kernel writes over them */
} mtn_use;

/* What one thread hands to the kernel. */
typedef struct {
    _Alignas(64) const struct mtn_loop *loop;
    mtn_box box;
    void **arrays;  /* the box's `in` and then its `out` */
    double **terms; /* the box's, which point into `room` as if it had a place for every slot */
    double *room;
    mtn_tally *tallies;
} mtn_worker;

struct mtn_loop {
    mtn_grid *grid;
    mtn_box_kernel *kernel;
    void *user;
    int use_count, reduction_count;
    mtn_use *uses;
    mtn_tally *tallies;
    double *results;
    int64_t step, run_round;  /* the next step, and the context's round that it counts from */
    bool checked;             /* by --check, which leaves Muntin's own kernels alone */
    int64_t runs, next_check; /* steps ever taken, and how many when it next looks */

    /* These follow from the declarations, and are made again when those change. */
    mtn_worker *workers; /* one for each thread */
    mtn_extent points;   /* that this rank owns */
    unsigned closed;     /* the axes that have a point on their high side */
    unsigned wrapped;    /* the axes along which some halo comes round by exchange */
    bool diagonals;
    int time_block;
    int64_t halo, bytes_per_point;
    mtn_entry *entries; /* room for one exchange's lists */
    void **arrays;

    int exchange_count; /* under way */
    mtn_exchange *exchanges[MTN_AXIS_SETS];
};

/* Takes `steps` steps on this rank's points, up to the loop's time block, and ends the exchanges
 * under way. Updated fields go to and fro between their two arrays. */
void mtn_loop_sweep(mtn_loop *loop, int steps);

/* Each works on the points for one of a sweep's steps, which count from 0. */
void mtn_loop_fill_sides(const mtn_loop *loop, mtn_extent points, int step);
void mtn_loop_run_tile(const mtn_loop *loop, mtn_extent points, int step);

/* check_loop.c. Rehearses the next step if that is due, at ever wider gaps, and returns the steps
 * until it next is. Collective. */
int64_t mtn_check_loop(mtn_loop *loop);

#endif
