/* Sets a grid's field from a function of the position. */
#include "box_loop.h"

enum { DOUBLES_IN_A_LINE = 16 }; /* keeps threads' values apart in the cache */

typedef struct {
    mtn_filling with;
    mtn_image_form image;
    double *scratch;
} filler;

void mtn_fill_box(const mtn_box *box, void *user) {
    const filler *job = user;
    const int64_t width = job->with.field->entry.components;
    double *values = job->scratch + box->thread * (width + DOUBLES_IN_A_LINE);
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t index[] = {i, j, k};
        double x[3] = {box->lower[0], box->lower[1], box->lower[2]};
        for (int axis = 0; axis < 3 && axis < job->image.dimension; axis++) {
            const double offset = mtn_has_axis(job->image.staggered, axis) ? 0 : 0.5;
            x[axis] += ((double)index[axis] + offset) * box->spacing[axis];
        }
        const double shared = job->with.value ? job->with.value(x, job->with.user) : 0;
        for (int component = 0; component < width; component++)
            values[component] = shared;
        if (job->with.values)
            job->with.values(x, values, job->with.user);
        for (int component = 0; component < width; component++)
            mtn_field_set(job->with.field, c * width + component, values[component]);
    }
}

void mtn_fill_by(mtn_loop *loop, mtn_filling filling, const char *call) {
    if (!loop)
        return;
    mtn_context *ctx = loop->ctx;
    if (!filling.value && !filling.values)
        mtn_fail(ctx, MTN_FAILED, "%s needs a function", call);
    mtn_loop_declare(loop, (mtn_use){filling.field, .written = true}, call);
    if (!mtn_ok(ctx))
        return;
    const int64_t room = filling.field->entry.components + DOUBLES_IN_A_LINE;
    MTN_SCRATCH double *scratch = mtn_alloc(ctx, ctx->threads * room, sizeof *scratch);
    loop->user = &(filler){filling, mtn_layout_geometry(filling.field->layout).image, scratch};
    loop->checked = false;
    mtn_loop_iterate(loop, 1);
    mtn_loop_destroy(loop);
}

void mtn_grid_fill(mtn_grid *grid, mtn_field *field, double (*value)(const double x[3], void *user),
                   void *user) {
    mtn_fill_by(mtn_grid_loop(grid, mtn_fill_box, NULL),
                (mtn_filling){field, .value = value, .user = user}, __func__);
}

void mtn_grid_fill_components(mtn_grid *grid, mtn_field *field,
                              void (*values)(const double x[3], double *values, void *user),
                              void *user) {
    mtn_fill_by(mtn_grid_loop(grid, mtn_fill_box, NULL),
                (mtn_filling){field, .values = values, .user = user}, __func__);
}
