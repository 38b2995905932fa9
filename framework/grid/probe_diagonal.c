/* Finds the diagonal of a stencil, by applying it to a few patterns. */
#include "box_loop.h"

#include "operators/operator.h"

/* Unknowns of one colour are out of each other's reach, so one product shows all their diagonals.
 */
typedef struct {
    const mtn_operator *stencil;
    const mtn_field *image;
    const mtn_grid *grid;
    double *diagonal;
    int64_t regular[3]; /* points along each axis before those that need colours of their own */
    int64_t axis_colours[3], point_colours;
    int64_t colour; /* whose product is in the image; the next goes into the direction */
} probe;

/* Colours repeat after halo + 1 points. Where a periodic axis is no multiple of that, the rest of
 * its points would meet their own colour across the seam. */
static void plan_colours(probe *job) {
    const mtn_grid_layout *layout = (const mtn_grid_layout *)job->stencil->layout;
    const int64_t period = job->grid->halo + 1;
    job->point_colours = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t points = layout->layout.brick.whole[axis];
        const int64_t rest = mtn_has_axis(layout->periodic, axis) ? points % period : 0;
        const int64_t colours = job->axis_colours[axis] = mtn_min(points, period + rest);
        job->regular[axis] = points < period ? points : points - rest;
        job->point_colours = job->grid->diagonals ? job->point_colours * colours
                                                  : mtn_max(job->point_colours, colours);
    }
}

static int64_t colour_along(const probe *job, int axis, int64_t index) {
    const int64_t period = job->grid->halo + 1;
    return index < job->regular[axis] ? index % period : period + index - job->regular[axis];
}

/* A star reaches along one axis at a time, so the sum of the axes' colours is enough. */
static int64_t colour_of(const probe *job, const int64_t point[3]) {
    int64_t colour = 0;
    for (int axis = 0; axis < 3; axis++)
        colour = colour * (job->grid->diagonals ? job->axis_colours[axis] : 1) +
                 colour_along(job, axis, point[axis]);
    return colour % job->point_colours;
}

static void read_and_set_pattern(const mtn_box *box, void *user) {
    const probe *job = user;
    const int64_t width = job->stencil->components;
    const double *image = job->image->data;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t first_colour = colour_of(job, (int64_t[]){i, j, k}) * width;
        for (int64_t component = 0; component < width; component++) {
            const int64_t at = c * width + component, colour = first_colour + component;
            if (colour == job->colour)
                job->diagonal[at] = image[at] / job->stencil->magnification;
            box->out[0][at] = colour == job->colour + 1 ? job->stencil->magnification : 0;
        }
    }
}

void mtn_grid_find_diagonal(mtn_operator *stencil, mtn_field *x, mtn_field *y, double *diagonal) {
    mtn_grid *grid = x->layout->container;
    probe job = {stencil, y, grid, .colour = -1};
    job.diagonal = diagonal;
    plan_colours(&job);
    const int64_t colours = job.point_colours * stencil->components;
    mtn_loop *patterns = mtn_grid_loop(grid, read_and_set_pattern, &job);
    if (patterns)
        patterns->checked = false;
    mtn_loop_writes(patterns, x);
    mtn_loop_iterate(patterns, 1);
    for (job.colour = 0; job.colour < colours; job.colour++) {
        stencil->apply(stencil, x, y, NULL);
        mtn_loop_iterate(patterns, 1);
    }
    mtn_loop_destroy(patterns);
}
