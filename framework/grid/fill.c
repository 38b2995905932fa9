/* Sets a grid's field from a function of the position. */
#include "box_loop.h"

enum { DOUBLES_IN_A_LINE = 16 }; /* keeps threads' values apart in the cache */

/* It has one of the two functions. */
typedef struct {
    mtn_field *field;
    double (*value)(const double x[3], void *user);
    void (*values)(const double x[3], double *values, void *user);
    void *user;
    double *scratch;
} filling;

static void fill_box(const mtn_box *box, void *user) {
    const filling *job = user;
    const mtn_patch *patch = mtn_patch_of(job->field);
    const int64_t width = patch->entry.components;
    double *values = job->scratch + box->thread * (width + DOUBLES_IN_A_LINE);
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t index[] = {i, j, k};
        double x[3] = {box->lower[0], box->lower[1], box->lower[2]};
        for (int axis = 0; axis < 3 && axis < patch->dimension; axis++) {
            const double offset = mtn_has_axis(patch->staggered, axis) ? 0 : 0.5;
            x[axis] += ((double)index[axis] + offset) * box->spacing[axis];
        }
        const double shared = job->value ? job->value(x, job->user) : 0;
        for (int component = 0; component < width; component++)
            values[component] = shared;
        if (job->values)
            job->values(x, values, job->user);
        for (int component = 0; component < width; component++)
            mtn_field_set(job->field, c * width + component, values[component]);
    }
}

static void fill(mtn_grid *grid, filling job, const char *call) {
    if (grid && !job.value && !job.values)
        mtn_fail(grid->ctx, MTN_FAILED, "%s needs a function", call);
    if (!grid || !mtn_grid_details_of(grid, job.field, call))
        return;
    const int64_t room = job.field->entry.components + DOUBLES_IN_A_LINE;
    MTN_SCRATCH double *scratch = mtn_alloc(grid->ctx, grid->ctx->threads * room, sizeof *scratch);
    job.scratch = scratch;
    mtn_loop *loop = mtn_grid_loop(grid, fill_box, &job);
    if (loop)
        loop->checked = false;
    mtn_loop_writes(loop, job.field);
    mtn_loop_iterate(loop, 1);
    mtn_loop_destroy(loop);
}

void mtn_grid_fill(mtn_grid *grid, mtn_field *field, double (*value)(const double x[3], void *user),
                   void *user) {
    fill(grid, (filling){field, .value = value, .user = user}, __func__);
}

void mtn_grid_fill_components(mtn_grid *grid, mtn_field *field,
                              void (*values)(const double x[3], double *values, void *user),
                              void *user) {
    fill(grid, (filling){field, .values = values, .user = user}, __func__);
}
