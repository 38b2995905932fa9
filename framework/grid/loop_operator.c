/* Shows a loop to a solver as an operator.
 *
 * With values on its sides the loop gives A x + g. True residuals use it as it is, and search
 * directions get the same sides with values of zero. */
#include "box_loop.h"

#include "krylov/solver.h"
#include <string.h>

/* A callback's constant cannot be switched off, so directions are made so large that it is lost in
 * their rounding. Subtracting it instead would cancel the digits of small directions. */
static const double MAGNIFICATION = 0x1p256;

typedef struct {
    mtn_loop *loop;
    mtn_solver *solver;
    int input, output; /* among the loop's uses */
    int64_t solves;
} loop_operator;

/* Unknowns of one colour are out of each other's reach, so one product shows all their diagonals.
 */
typedef struct {
    const mtn_solver *solver;
    const mtn_grid *grid;
    double *diagonal;
    int64_t regular[3]; /* points along each axis before those that need colours of their own */
    int64_t axis_colours[3], point_colours;
    int64_t colour; /* whose product is in the image; the next goes into the direction */
} probe;

static void run_loop(const loop_operator *system, mtn_field *x, mtn_field *y) {
    mtn_loop *loop = system->loop;
    mtn_use *input = &loop->uses[system->input], *output = &loop->uses[system->output];
    mtn_field *const declared[] = {input->field, output->field};
    input->field = x;
    output->field = y;
    mtn_loop_iterate(loop, 1);
    loop->step--; /* sides that change with the step must hold still for a solve */
    input->field = declared[0];
    output->field = declared[1];
}

static void apply(void *self, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    const loop_operator *system = self;
    x->fresh_halo = MTN_HALO_STALE;
    if (x != system->solver->direction)
        mtn_field_update_ghosts(x);
    run_loop(system, x, y);
    if (dot)
        mtn_field_tally(x, y, dot);
}

static mtn_extent owned_points(const mtn_field *field) {
    const mtn_grid_details *details = field->details;
    return mtn_grid_owned_points(details->grid,
                                 details->layout->staggered & ~details->layout->periodic);
}

typedef struct {
    const double *b, *image;
    double *load;
} loading;

static void subtract_sides(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const loading *job = user;
    for (int64_t i = first; i < first + count; i++)
        job->load[i] = job->b[i] - job->image[i];
}

static void pose(void *self, const mtn_field *b, mtn_field *x, double *load) {
    loop_operator *system = self;
    mtn_field *direction = system->solver->direction, *image = system->solver->image;
    const mtn_grid_details *given =
        mtn_grid_details_of(mtn_box_loop_of(system->loop)->grid, x, "mtn_solver_solve");
    if (!given)
        return;
    mtn_grid_details *sides = direction->details;
    *sides = *(mtn_grid_details *)image->details = *given;
    memset(direction->data, 0, (size_t)x->layout->slots * x->entry_size);
    mtn_boundary_pin(x, direction->data, owned_points(x));
    apply(system, direction, image, NULL);
    mtn_sweep(&system->solver->sweeper, subtract_sides, &(loading){b->data, image->data, load},
              MTN_SUM, 0, NULL);
    mtn_boundary_pin(x, load, owned_points(x));
    for (int side = 0; side < 6; side++)
        sides->sides[side].value = 0;
    *(mtn_grid_details *)image->details = *sides;
    system->solves++;
}

/* Colours repeat after halo + 1 points. Where a periodic axis is no multiple of that, the rest of
 * its points would meet their own colour across the seam. */
static void plan_colours(probe *job) {
    const mtn_grid_layout *layout = (const mtn_grid_layout *)job->solver->system.layout;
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
    const int64_t width = job->solver->system.components;
    const double *image = job->solver->image->data;
    MTN_FOR_CELLS_AT(box, c, i, j, k) {
        const int64_t first_colour = colour_of(job, (int64_t[]){i, j, k}) * width;
        for (int64_t component = 0; component < width; component++) {
            const int64_t at = c * width + component, colour = first_colour + component;
            if (colour == job->colour)
                job->diagonal[at] = image[at] / MAGNIFICATION;
            box->out[0][at] = colour == job->colour + 1 ? MAGNIFICATION : 0;
        }
    }
}

/* Held points get a diagonal of 1. Pinning an array of ones to zero shows where they are. */
static void mark_held_points(const mtn_solver *solver, double *diagonal, bool *isolated) {
    const int64_t values = solver->system.layout->slots * solver->system.components;
    double *marks = solver->image->data;
    for (int64_t i = 0; i < values; i++)
        marks[i] = 1;
    mtn_boundary_pin(solver->image, marks, owned_points(solver->image));
    for (int64_t i = 0; i < values; i++)
        if ((isolated[i] = marks[i] == 0))
            diagonal[i] = 1;
}

static void describe(void *self, double *diagonal, bool *isolated) {
    const loop_operator *system = self;
    const mtn_solver *solver = system->solver;
    probe job = {solver, mtn_box_loop_of(system->loop)->grid, diagonal, .colour = -1};
    plan_colours(&job);
    const int64_t colours = job.point_colours * solver->system.components;
    mtn_loop *patterns =
        mtn_grid_loop(mtn_box_loop_of(system->loop)->grid, read_and_set_pattern, &job);
    if (patterns)
        patterns->checked = false;
    mtn_loop_writes(patterns, solver->direction);
    mtn_loop_iterate(patterns, 1);
    for (job.colour = 0; job.colour < colours; job.colour++) {
        run_loop(system, solver->direction, solver->image);
        mtn_loop_iterate(patterns, 1);
    }
    mtn_loop_destroy(patterns);
    mark_held_points(solver, diagonal, isolated);
}

/* Coefficients may have changed unseen, so every solve has an operator of its own. */
static int64_t version(void *self) {
    const loop_operator *system = self;
    return mtn_ok(system->solver->ctx) ? system->solves : -1;
}

/* Returns what keeps the loop from being an operator, or NULL. */
static const char *find_vectors(loop_operator *system) {
    const mtn_loop *loop = system->loop;
    int written = 0;
    if (!mtn_box_loop_of(system->loop))
        return "must be a grid's";
    for (int k = loop->use_count - 1; k >= 0; k--) {
        if (loop->uses[k].read && loop->uses[k].written)
            return "must not update a field; declare x with mtn_loop_reads, and A x with "
                   "mtn_loop_writes";
        *(loop->uses[k].read ? &system->input : &system->output) = k;
        written += loop->uses[k].written;
    }
    if (written != 1 || loop->use_count < 2)
        return "must read x first, and write one field, A x";
    const mtn_field *x = loop->uses[system->input].field, *y = loop->uses[system->output].field;
    if (x->entry.type != MTN_DOUBLE || y->entry.type != MTN_DOUBLE || x->layout != y->layout ||
        x->entry.components != y->entry.components)
        return "needs x and A x to be doubles, with the same location, components and periodic "
               "axes";
    return NULL;
}

mtn_solver *mtn_loop_solver(mtn_loop *loop, const mtn_solver_desc *desc) {
    if (!loop)
        return NULL;
    mtn_context *ctx = loop->ctx;
    MTN_COLLECTIVE(ctx);
    loop_operator found = {.loop = loop};
    const char *fault = mtn_ok(ctx) ? find_vectors(&found) : NULL;
    if (fault)
        mtn_fail(ctx, MTN_FAILED, "mtn_loop_solver: the loop %s", fault);
    loop_operator *self = mtn_duplicate(ctx, &found, 1, sizeof found);
    if (!self)
        return NULL;
    const mtn_field *x = loop->uses[self->input].field;
    const mtn_operator system = {
        x->layout, x->entry.components, self, apply, describe, version, MAGNIFICATION,
        pose,      .frees_self = true};
    if (!(self->solver = mtn_solver_for_operator(system, desc)))
        return NULL;
    mtn_grid_details_of(mtn_box_loop_of(loop)->grid, self->solver->direction, __func__);
    return mtn_grid_details_of(mtn_box_loop_of(loop)->grid, self->solver->image, __func__)
               ? self->solver
               : NULL;
}
