/* The inside of a loop, and what a container supplies to have one. */
#ifndef MTN_LOOP_LOOP_H
#define MTN_LOOP_LOOP_H

#include "layout.h"
#include <muntin/loop.h>

enum { MTN_TERMS_AT_ONCE = 2048 };

/* A field that is neither read nor written is the container's own, and needs only its halo. */
typedef struct {
    mtn_field *field;
    const char *name; /* of the field that was declared, though a solver puts others in its place */
    bool read, with_halo, written;
    bool vouched;        /* the container finds out by itself when its ghosts are stale */
    bool two_arrays;     /* its new values go to the spare array */
    bool lasting_ghosts; /* those beyond the sides never change, and no kernel writes over them */
    mtn_field *partner;  /* the other time level, with which it swaps arrays; or NULL */
} mtn_use;

/* What one thread hands to the kernel. */
typedef struct {
    _Alignas(64) _Atomic int64_t next; /* of its batches; other threads take some once idle */
    int64_t end;
    int thread;
    const double **in;
    double **out;
    double **terms; /* they point into `room` as if it had a place for every slot */
    double *room;
} mtn_worker;

/* Consecutive owned slots that a kernel gets at once. */
typedef struct {
    int64_t first, end;
} mtn_batch;

/* First those that need no ghost, and then the rim. */
typedef struct {
    mtn_batch *items;
    int64_t count, interior;
} mtn_batches;

/* A container's part of a loop. Only `run` or `sweep` is needed. */
typedef struct {
    const char *region;            /* for --timing */
    const struct mtn_watch *watch; /* what the checks need to know; see check/watch.h */
    bool repeats;     /* the kernel may run twice on a point, so nothing is updated in place */
    bool has_volumes; /* it can weight terms by them */
    /* Refuses a field that the loop cannot use so, and may widen the use to a halo. By default the
     * field must be on the loop's layout. */
    void (*admit)(mtn_loop *loop, mtn_use *use, const char *call);
    /* Comes before each sweep, and may move the container. Collective. */
    void (*prepare)(mtn_loop *loop);
    /* Follows a change of the declarations, or a move. It sets the batches, or the time block. */
    void (*study)(mtn_loop *loop);
    /* Calls the kernel on one batch, or on a part of one. */
    void (*run)(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots);
    /* For a container that cuts its own batches: takes up to `time_block` steps, and ends the
     * exchanges under way. */
    void (*sweep)(mtn_loop *loop, int steps);
    /* The plan of a halo of some depth; by default the layout's. Collective on first use. */
    mtn_plan *(*plan)(const mtn_field *field, mtn_halo_depth depth);
    /* Where the loop keeps a vector that it adds to, or NULL if that is not its only result. */
    mtn_field **(*sum)(mtn_loop *loop);
    /* For a container that knows a kernel's reach: gives the loop's operator the functions that
     * find its entries by a few products. */
    void (*offer_probing)(mtn_operator *op);
    /* Likewise: a new operator with the entries of `op`, each column divided by its factor or zero
     * where that is. It overwrites x and y, whose sides have values of zero. */
    mtn_operator *(*tabulate)(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_field *factors);
    /* For a loop that assembles. The first takes a step into another vector and, unless that is
     * NULL, another matrix. A loop that has no matrix of its own gives that the derivatives by u,
     * from `differences` whose ghosts are up to date. The third is its matrix, or else a new one.
     */
    void (*assemble)(mtn_loop *loop, mtn_field *vector, mtn_matrix *matrix, const mtn_field *u,
                     const mtn_field *differences);
    mtn_field *(*vector)(const mtn_loop *loop);
    mtn_matrix *(*matrix)(const mtn_loop *loop);
    /* Frees what the container has added to the loop. */
    void (*release)(mtn_loop *loop);
} mtn_loop_kind;

/* A container puts this at the start of a struct of its own. */
struct mtn_loop {
    mtn_context *ctx;
    const mtn_loop_kind *kind;
    mtn_layout *layout; /* whose owned slots it covers; NULL if the container has its own sweep */
    void (*kernel)(void);
    void *user;
    const char *call; /* that made it */
    bool undeclared;  /* the kernel takes raw pointers, and may write any field of the layout */
    bool in_product;  /* for an operator, so the container moves only if it must */
    bool checked;     /* Muntin's own kernels are not */

    int use_count, reduction_count;
    mtn_use *uses;
    mtn_op *ops;
    double *results;
    uint64_t integrals; /* a bit for each reduction whose terms count by volume */
    mtn_field *mask;    /* or NULL */
    uint8_t *members;   /* by slot: a container's own subset, within the mask; or NULL */
    const mtn_field *tally_of_work; /* which the container writes as the kernel runs; or NULL */

    int64_t step, run_round;  /* the next step, and the context's round that it counts from */
    int64_t runs, next_check; /* steps ever taken, and how many when it is next checked */

    /* These follow from the declarations and the layout, and are made again when those change. */
    int64_t generation;
    mtn_worker *workers; /* one for each thread */
    mtn_tallies *tallies;
    mtn_batches batches;
    mtn_batch *own_batches; /* or NULL; freed with the loop */
    int time_block;

    const uint8_t *chosen;  /* by slot, the items that the sweep under way covers; NULL for all */
    uint8_t *left_by_check; /* which is that, if a check has done some of them */
    bool reducing;          /* the terms of the step under way count */
    int exchange_count;
    mtn_exchange **exchanges; /* under way */
};

/* A loop at the start of `size` bytes of zeros. */
mtn_loop *mtn_loop_create(mtn_context *ctx, size_t size, const mtn_loop_kind *kind,
                          mtn_layout *layout, void (*kernel)(void), void *user, const char *call);

/* Adds a use, in the name of a public call. */
void mtn_loop_declare(mtn_loop *loop, mtn_use use, const char *call);

/* Has the next sweep study the loop again. */
void mtn_loop_changed(mtn_loop *loop);

/* Runs once and destroys a loop whose kernel takes raw pointers, and reads the ghosts of the listed
 * fields. It says nothing of writes, so every field counts as changed. Collective. */
void mtn_loop_run_undeclared(mtn_loop *loop, int count, mtn_field *const *reads);

/* A field's array before a step of a sweep, which count from 0. */
static inline void *mtn_use_array(const mtn_use *use, int step) {
    if (step % 2 == 1 && use->partner)
        return use->partner->data;
    return use->two_arrays && step % 2 == 1 ? use->field->spare : use->field->data;
}

/* An older time level changes too, though it is no `out`. */
static inline bool mtn_use_changes(const mtn_use *use) {
    return use->written || use->partner;
}

/* sweep.c. The first five are for any thread. */

/* Points the worker's `in` and `out` at the arrays of a step. */
void mtn_worker_aim(const mtn_loop *loop, const mtn_worker *worker, int step);

/* Gives the worker's terms room from a slot on, and counts those that the kernel has set. */
void mtn_worker_place_terms(const mtn_loop *loop, const mtn_worker *worker, int64_t slot);
void mtn_worker_count_terms(const mtn_loop *loop, const mtn_worker *worker, int64_t slot,
                            int64_t count);

/* Takes the first stretch of the loop's subset off some slots, and says whether there was one. */
bool mtn_loop_take_chosen(const mtn_loop *loop, mtn_batch *left, mtn_batch *part);

/* Runs the kernel on the chosen slots of a batch, and counts their terms. */
void mtn_loop_run_batch(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots);

/* Moves the messages along, from the main thread, and says whether all have come. */
bool mtn_loop_poll(const mtn_loop *loop);
void mtn_loop_end_exchanges(mtn_loop *loop);

/* Shares the loop's batches among the threads, and ends the exchanges before the rim. */
typedef void mtn_batch_runner(const mtn_loop *loop, const mtn_worker *worker, mtn_batch batch);
void mtn_loop_sweep_batches(mtn_loop *loop, mtn_batch_runner *run);

/* The owned slots in batches of at most `longest`. `rim` is by slot, or NULL if no slot needs a
 * ghost. The items are from mtn_alloc. */
mtn_batches mtn_batches_create(const mtn_layout *layout, const uint8_t *rim, int64_t longest);

#endif
