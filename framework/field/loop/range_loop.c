/* Loops over plain ranges of the owned slots of any layout. */
#include "loop.h"

#include "check/watch.h"

enum { LONGEST_RANGE = 1024 };

/* Only a layout that lists its ghosts gives a kernel a way to find them. */
static void admit(mtn_loop *loop, mtn_use *use, const char *call) {
    if (use->field->layout != loop->layout)
        mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" is not on the layout of this loop", call,
                 use->field->name);
    use->with_halo &= loop->layout->ids != NULL;
}

static void study(mtn_loop *loop) {
    mtn_free(loop->ctx, loop->own_batches);
    loop->batches = mtn_batches_create(loop->layout, NULL, LONGEST_RANGE);
    loop->batches.interior = 0; /* any slot may read a ghost */
    loop->own_batches = loop->batches.items;
}

static void run(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    const mtn_range range = {.first = slots.first,
                             .end = slots.end,
                             .thread = worker->thread,
                             .in = worker->in,
                             .out = worker->out,
                             .terms = worker->terms,
                             .step = loop->step};
    ((mtn_slot_kernel *)loop->kernel)(&range, loop->user);
}

mtn_loop *mtn_layout_loop(mtn_layout *layout, mtn_slot_kernel *kernel, void *user) {
    static const struct mtn_watch slots = {.item = "id", .any_slot = true};
    static const mtn_loop_kind ranges = {
        .region = "loop", .watch = &slots, .admit = admit, .study = study, .run = run};
    return layout ? mtn_loop_create(layout->ctx, sizeof(mtn_loop), &ranges, layout,
                                    (void (*)(void))kernel, user, __func__)
                  : NULL;
}
