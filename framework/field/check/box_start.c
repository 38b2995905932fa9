/* Finds a kernel whose result at a point depends on where its box starts, by running it on the
 * point alone and on a box that starts one point earlier. */
#include "stage.h"

#include "hash.h"
#include <math.h>

/* Rounding may differ between a compiler's vector and scalar code, and is all that there is of a
 * result that cancels. So the inputs are jittered, and most points must differ by far more. */
enum { JITTER_SEED = 2, DIFFERING_FOR_PROOF = 5, AGREEING_FOR_PROOF = 3, MOST_TRIES = 16 };
static const double TOLERANCE = 1e-6;

static bool is_result(const mtn_prop *prop) {
    return prop->layout && prop->writes == MTN_OWN_SLOT && prop->entry.type == MTN_DOUBLE;
}

/* Appends the item's results, and says whether the kernel gave them. */
static bool run_from(mtn_stage *stage, int64_t start, mtn_array *results) {
    stage->box.start = start;
    const bool failed =
        mtn_stage_run(stage, (mtn_disguise){MTN_HIDE_NONE, MTN_NO_SLOT, JITTER_SEED}).failed;
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++)
        if (is_result(prop))
            mtn_array_append(stage->ctx, results, prop->array + stage->item * (int64_t)prop->size,
                             (int64_t)prop->size);
    mtn_stage_undo(stage);
    return !failed && mtn_ok(stage->ctx);
}

/* The first output that differs, or NULL. */
static const mtn_prop *compare(mtn_stage *stage, int64_t before, mtn_array *results) {
    results->size = 0;
    if (!run_from(stage, stage->item, results) || !run_from(stage, before, results) ||
        results->size == 0)
        return NULL;
    const double *alone = (const double *)(void *)results->bytes;
    const double *second = (const double *)(void *)(results->bytes + results->size / 2);
    for (const mtn_prop *prop = stage->props; prop < stage->props + stage->count; prop++)
        for (int k = 0; is_result(prop) && k < prop->entry.components; k++, alone++, second++)
            if (fabs(*alone - *second) > TOLERANCE * fabs(*alone))
                return prop;
    return NULL;
}

static void check_axis(mtn_stage *stage, int64_t count, int axis, mtn_array *results) {
    const mtn_loop *loop = stage->loop;
    stage->box.axis = axis;
    for (int turn = 0, differing = 0, agreeing = 0;
         turn < MOST_TRIES && agreeing < AGREEING_FOR_PROOF && mtn_ok(stage->ctx); turn++) {
        const uint64_t lot = mtn_hash_word((uint64_t)(loop->runs * MOST_TRIES + turn));
        const int64_t item = stage->watch->pick(loop, (int64_t)(lot % (uint64_t)count), 0);
        const int64_t before = stage->watch->point_before(loop, item, axis);
        if (before == item || item - before > stage->term_margin)
            continue;
        mtn_stage_aim(stage, item, false);
        const mtn_prop *output = compare(stage, before, results);
        if (!output)
            agreeing++;
        else if (++differing == DIFFERING_FOR_PROOF)
            mtn_blame_box_start(stage, output, axis);
    }
}

void mtn_check_box_start(mtn_stage *stage, int64_t count) {
    mtn_array results = {0};
    stage->box.used = true;
    for (int axis = 0; axis < 3; axis++)
        check_axis(stage, count, axis, &results);
    stage->box.used = false;
    mtn_free(stage->ctx, results.bytes);
}
