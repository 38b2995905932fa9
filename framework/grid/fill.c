/* Sets a grid's field from a function of the position. */
#include "box_loop.h"

typedef struct {
    const mtn_field *field;
    double (*value)(const double x[3], void *user);
    void *user;
} filling;

static void fill_box(const mtn_box *box, void *user) {
    const filling *job = user;
    const mtn_grid_details *details = job->field->details;
    const int width = job->field->entry.components;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t index[] = {i, j, k};
        double x[3] = {box->lower[0], box->lower[1], box->lower[2]};
        for (int axis = 0; axis < 3 && axis < details->grid->dimension; axis++) {
            const double offset = mtn_has_axis(details->layout->staggered, axis) ? 0 : 0.5;
            x[axis] += ((double)index[axis] + offset) * box->spacing[axis];
        }
        const double value = job->value(x, job->user);
        for (int component = 0; component < width; component++)
            mtn_field_set(job->field, c * width + component, value);
    }
}

void mtn_grid_fill(mtn_grid *grid, mtn_field *field, double (*value)(const double x[3], void *user),
                   void *user) {
    if (grid && !value)
        mtn_fail(grid->ctx, MTN_FAILED, "mtn_grid_fill needs a function");
    if (!mtn_grid_details_of(grid, field, __func__))
        return;
    filling job = {field, value, user};
    mtn_loop *loop = mtn_grid_loop(grid, fill_box, &job);
    if (loop)
        loop->checked = false;
    mtn_loop_writes(loop, field);
    mtn_loop_iterate(loop, 1);
    mtn_loop_destroy(loop);
}
