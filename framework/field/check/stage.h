/* A check runs a kernel on one item at a time, on the fields' own arrays. What the kernel has no
 * right to read is hidden meanwhile, and whatever it changes without a right is noticed. */
#ifndef MTN_CHECK_STAGE_H
#define MTN_CHECK_STAGE_H

#include "watch.h"

typedef enum { MTN_NOWHERE, MTN_OWN_SLOT, MTN_NEAR_SLOTS, MTN_ANY_SLOT } mtn_reach_of_use;

/* One array that the kernel can get at. */
typedef struct {
    const char *name;         /* NULL for a reduction's terms */
    const mtn_layout *layout; /* likewise */
    mtn_entry entry;
    size_t size;
    char *array;
    const mtn_field *undeclared; /* if it is; out of reach until a pointer to it is handed out */
    mtn_reach_of_use reads, writes;
    bool older_level; /* of a field that rotates, whose new values take its place */

    /* For the item in hand. The buffers have the entries of `slots.around`, which then also lists
     * the near slots and lastly the item's own. */
    mtn_surroundings slots;
    int64_t hidden; /* so many of those batches come before the ones that may be read */
    mtn_array truth, shown;
} mtn_prop;

typedef struct {
    mtn_loop *loop;
    mtn_context *ctx;
    const struct mtn_watch *watch;
    bool thorough, ghosts_only; /* the second leaves owned values alone, but for outputs */
    int count;
    mtn_prop *props; /* the terms come first */
    mtn_worker worker;
    double *term_room;
    int64_t term_margin;
    int64_t item;
    struct {
        bool used; /* the kernel runs by the watch's `run_box` */
        int axis;
        int64_t start; /* the slot of the item, or of the point before it */
    } box;
} mtn_stage;

enum { MTN_HIDE_NONE = -2, MTN_HIDE_ALL = -1 };
#define MTN_NO_SLOT INT64_MIN

/* What a kernel is shown in one run. */
typedef struct {
    int prop;       /* whose forbidden slots are hidden, or one of the two above */
    int64_t slot;   /* the only one of those to hide, or MTN_NO_SLOT for all */
    uint64_t noise; /* if not 0, seeds huge numbers in place of NaNs; if even, all reals jitter */
} mtn_disguise;

typedef struct {
    uint64_t hash;
    bool invalid; /* it raised that floating-point exception, as any use of a hidden real does */
    bool failed;  /* it called mtn_fail, to no effect */
    int mark;     /* the prop whose hidden value is in a result, or -1 */
} mtn_kernel_run;

/* props.c. The first is collective. */
mtn_stage mtn_stage_open(mtn_loop *loop);
void mtn_stage_close(mtn_stage *stage);

/* stage.c. Turns to an item. With `whole`, all of each array is watched. */
void mtn_stage_aim(mtn_stage *stage, int64_t item, bool whole);

/* Runs the kernel once, refuses a stray write, and puts back all but the item's own results. */
mtn_kernel_run mtn_stage_run(mtn_stage *stage, mtn_disguise disguise);

/* Whether a value that the item may read is a NaN. */
bool mtn_stage_shows_nan(const mtn_stage *stage);

/* Puts the item's own results back too. */
void mtn_stage_undo(mtn_stage *stage);

/* box_start.c. Refuses a kernel whose results depend on where its box starts. */
void mtn_check_box_start(mtn_stage *stage, int64_t count);

/* blame.c */
void mtn_blame_box_start(const mtn_stage *stage, const mtn_prop *prop, int axis);
void mtn_blame_write(const mtn_stage *stage, const mtn_prop *prop, int64_t slot);
void mtn_blame_fault(const mtn_stage *stage);

/* Fails for an item whose results depend on hidden values, after more runs to find which. */
void mtn_blame_read(mtn_stage *stage, uint64_t noise);

#endif
