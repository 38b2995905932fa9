/* Interpolates a grid's field at particles, from a copy of the points that their clouds reach. */
#include "cloud.h"

#include <string.h>

/* Asks for one value, which may lie beyond walls, from the owner of the point that it follows. */
typedef struct {
    int64_t position; /* of that point's value, in the owner's array */
    int32_t component;
    int8_t beyond[4]; /* by axis: -1 past the low wall, 1 past the high one, or 0 */
} question;

typedef struct {
    mtn_coupling coupling;
    mtn_window windows[MTN_BLOCKS_HELD];
    double *values; /* the particles', from the first component */
    int64_t stride;
} sampling;

/* The questions for other ranks, and where their answers go. */
typedef struct {
    int64_t count;
    question *questions;
    int *ranks;
    double **places;
} inquiry;

static const mtn_boundary *wall_crossed(const mtn_coupling *coupling, const question *asked,
                                        int axis) {
    static const mtn_boundary none;
    return asked->beyond[axis] ? mtn_side_of(coupling->details,
                                             2 * axis + (asked->beyond[axis] > 0), asked->component)
                               : &none;
}

/* A callback sets no ghosts where two walls meet, so there the steps to their ghosts add up. */
static double answer(const mtn_coupling *coupling, const question *asked) {
    const double *inside = (const double *)coupling->field->data + asked->position;
    double value = *inside;
    for (int axis = 0, callbacks = 0; axis < 3; axis++)
        if (wall_crossed(coupling, asked, axis)->kind == MTN_CALLBACK) {
            const int64_t stride = coupling->pic->grid->mine.stride[axis] * coupling->components;
            const double ghost = inside[asked->beyond[axis] * stride];
            value = callbacks++ ? value + (ghost - *inside) : ghost;
        }
    for (int axis = 0; axis < 3; axis++) {
        const mtn_boundary *wall = wall_crossed(coupling, asked, axis);
        if (wall->kind == MTN_FIXED || wall->kind == MTN_ODD)
            value = wall->kind == MTN_FIXED ? wall->value : 2 * wall->value - value;
    }
    return value;
}

static void answer_all(int64_t count, const void *questions, void *answers, void *user) {
    for (int64_t k = 0; k < count; k++)
        ((double *)answers)[k] = answer(user, (const question *)questions + k);
}

/* Also makes `block` the one to ask. */
static question question_for(const mtn_coupling *coupling, const int64_t at[3], int component,
                             mtn_grid_block *block) {
    const mtn_grid_layout *layout = coupling->details->layout;
    question made = {.component = component};
    int64_t point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = mtn_fold(coupling, axis, at[axis]);
        if (point[axis] == at[axis] || mtn_has_axis(layout->periodic, axis))
            continue;
        made.beyond[axis] = at[axis] < 0 ? -1 : 1;
        if (wall_crossed(coupling, &made, axis)->kind == MTN_CALLBACK)
            point[axis] = at[axis] - made.beyond[axis];
    }
    mtn_grid_block_find(coupling->pic->grid, point, block);
    made.position = mtn_slot_at(&block->part, point) * coupling->components + component;
    return made;
}

/* Fills in what this rank knows of a window, and lists the rest. */
static void fill_window(const mtn_coupling *coupling, const mtn_window *window, double *copy,
                        inquiry *rest) {
    const mtn_field *field = coupling->field;
    const mtn_grid *grid = coupling->pic->grid;
    const mtn_extent owned = mtn_window_owned(coupling, window);
#pragma omp parallel for collapse(2) num_threads(mtn_layout_threads(field->layout))
    for (int64_t k = owned.low[2]; k < owned.high[2]; k++)
        for (int64_t j = owned.low[1]; j < owned.high[1]; j++) {
            const int64_t row[3] = {owned.low[0], j, k};
            memcpy(copy + mtn_window_at(window, row, 3),
                   (double *)field->data + mtn_slot_at(&grid->mine, row) * coupling->components,
                   (size_t)(owned.high[0] - owned.low[0]) * field->entry_size);
        }
    mtn_grid_block block = {0};
    int64_t at[3];
    MTN_FOR_POINTS(window->points, at) {
        if (mtn_skip_row(&owned, at))
            continue;
        for (int c = 0; c < coupling->components; c++) {
            const question asked = question_for(coupling, at, c, &block);
            double *place = copy + mtn_window_at(window, at, 3) + c;
            if (block.rank == grid->ctx->rank) {
                *place = answer(coupling, &asked);
                continue;
            }
            rest->questions[rest->count] = asked;
            rest->ranks[rest->count] = block.rank;
            rest->places[rest->count++] = place;
        }
    }
}

static bool fetch_windows(sampling *job) {
    mtn_coupling *coupling = &job->coupling;
    mtn_pic *pic = coupling->pic;
    mtn_context *ctx = pic->grid->ctx;
    int64_t most = 0;
    for (int k = 0; k < MTN_BLOCKS_HELD; k++) {
        const mtn_window window = job->windows[k] =
            mtn_window_round(coupling, pic->held[k].occupied);
        pic->values[k] = mtn_grow(ctx, pic->values[k], window.size, sizeof(double));
        most += window.size -
                mtn_extent_points(mtn_window_owned(coupling, &window)) * coupling->components;
    }
    MTN_SCRATCH question *questions = mtn_alloc(ctx, most, sizeof *questions);
    MTN_SCRATCH int *ranks = mtn_alloc(ctx, most, sizeof *ranks);
    MTN_SCRATCH double **places = mtn_alloc(ctx, most, sizeof *places);
    inquiry rest = {0, questions, ranks, places};
    for (int k = 0; k < MTN_BLOCKS_HELD && mtn_ok(ctx); k++)
        fill_window(coupling, &job->windows[k], pic->values[k], &rest);
    MTN_SCRATCH double *answers = mtn_ask(ctx, rest.count, ranks, sizeof *questions, questions,
                                          sizeof *answers, answer_all, coupling);
    for (int64_t k = 0; answers && k < rest.count; k++)
        *places[k] = answers[k];
    return mtn_ok(ctx);
}

MTN_INLINED void gather(const sampling *job, int64_t first, int64_t end, int dimension, int width) {
    const mtn_pic *pic = job->coupling.pic;
    const double *x = pic->particles->positions->data;
    const int64_t components = job->coupling.components;
    for (int64_t slot = first; slot < end; slot++) {
        const mtn_footprint at = mtn_footprint_of(&job->coupling, x + 3 * slot, dimension, width);
        const mtn_window *window = &job->windows[at.held];
        const double *values =
            (double *)pic->values[at.held] + mtn_window_at(window, at.first, dimension);
        for (int64_t c = 0; c < components; c++) {
            double sum = 0;
            for (int k = 0; k < (dimension > 2 ? width : 1); k++)
                for (int j = 0; j < (dimension > 1 ? width : 1); j++) {
                    const double *row = values + k * window->stride[2] + j * window->stride[1] + c;
                    double along_row = at.weights[0][0] * row[0];
                    for (int i = 1; i < width; i++)
                        along_row += at.weights[0][i] * row[i * components];
                    sum += at.weights[2][k] * at.weights[1][j] * along_row;
                }
            job->values[slot * job->stride + c] = sum;
        }
    }
}

void mtn_particles_sample(mtn_particles *particles, mtn_cloud cloud, mtn_field *from,
                          mtn_field *values, int first) {
    mtn_context *ctx = particles ? particles->ctx : NULL;
    MTN_COLLECTIVE(ctx);
    if (particles && !values)
        mtn_fail(ctx, MTN_FAILED, "mtn_particles_sample needs a field of the particles to set");
    mtn_field_note(from, MTN_READ);
    mtn_field_mark(from, outermost_call);
    sampling job = {0};
    if (!particles || !values ||
        !mtn_couple(&job.coupling, particles, cloud, from, values, first, __func__))
        return;
    MTN_PHASE(ctx, "sample");
    job.values = (double *)values->data + first;
    job.stride = values->entry.components;
    mtn_field_note(values,
                   job.stride == job.coupling.components ? MTN_OVERWRITTEN : MTN_PERHAPS_READ);
    mtn_patch_check_slip(mtn_patch_of(from), from);
    if (mtn_patch_count_sides(mtn_patch_of(from), MTN_CALLBACK) > 0)
        mtn_field_update_ghosts(from);
    if (!fetch_windows(&job))
        return;
    const int threads = mtn_layout_threads(particles->layout);
    const int64_t owned = particles->layout->owned;
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++)
        MTN_BY_CLOUD(&job.coupling, gather, &job, mtn_block_start(owned, threads, thread),
                     mtn_block_start(owned, threads, thread + 1));
    mtn_field_changed(values);
}
