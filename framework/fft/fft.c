/* Makes a transform, and takes its steps in either direction. */
#include "fft.h"

#include "transfer/transfer.h"

/* Planes that a thread takes along x and y together fill about this many doubles of its cache. */
enum { SLAB = 1 << 15 };

mtn_fft *mtn_fft_create(mtn_field *model, const mtn_fft_desc *desc) {
    mtn_context *ctx = mtn_field_context(model);
    MTN_COLLECTIVE(ctx);
    mtn_fft_desc wanted;
    if (!model || !mtn_desc_copy(ctx, &wanted, sizeof wanted, desc))
        return NULL;
    mtn_field_mark(model, outermost_call);
    mtn_check_same(ctx, "complex values %d, pencils %dx%d", wanted.complex_values,
                   wanted.pencils[0], wanted.pencils[1]);
    if (model->layout->type != &mtn_grid_type || model->entry.type != MTN_DOUBLE)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must hold doubles, on a grid", __func__,
                 model->name);
    if (wanted.complex_values && model->entry.components % 2)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" needs two components for each complex value",
                 __func__, model->name);
    mtn_fft *fft = mtn_alloc(ctx, 1, sizeof *fft);
    if (!fft || !mtn_grid_details_of(model->layout->container, model, __func__))
        return NULL;
    *fft = (mtn_fft){.ctx = ctx,
                     .grid = model->layout->container,
                     .layouts[MTN_POINTS] = model->layout,
                     .components[MTN_POINTS] = model->entry.components,
                     .largest_load = mtn_kept_number_claim(ctx)};
    bool complex_values = wanted.complex_values;
    for (int axis = 0; axis < 3; axis++) {
        static const mtn_fft_axis lacking = {MTN_FOURIER, 1, 1, 0, 1, .period = 1, .spacing = 1};
        fft->axes[axis] =
            axis < fft->grid->dimension ? mtn_fft_axis_of(model, axis, complex_values) : lacking;
        complex_values |= fft->axes[axis].kind == MTN_FOURIER_REAL;
    }
    mtn_fft_make_steps(fft, wanted.pencils);
    mtn_spectrum_tabulate(fft);
    return mtn_agree(ctx) ? fft : NULL;
}

void mtn_fft_destroy(mtn_fft *fft) {
    if (!fft)
        return;
    for (int k = fft->step_count - 1; k >= 0; k--) {
        mtn_transfer_destroy(fft->steps[k].transfer);
        mtn_lines_free(&fft->steps[k].lines);
        mtn_layout_destroy(fft->steps[k].ends[MTN_MODES]);
    }
    for (int axis = 0; axis < 3; axis++) {
        mtn_free(fft->ctx, fft->wavenumbers[axis]);
        mtn_free(fft->ctx, fft->weights[axis]);
    }
    mtn_kept_number_release(fft->largest_load);
    mtn_free(fft->ctx, fft->work[0]);
    mtn_free(fft->ctx, fft->work[1]);
    mtn_free(fft->ctx, fft);
}

bool mtn_fft_fits(const mtn_fft *fft, int end, const mtn_field *field, const char *call) {
    if (!fft || !mtn_ok(fft->ctx))
        return false;
    const char *name = field ? field->name : "NULL";
    if (!field || field->layout != fft->layouts[end])
        mtn_fail(fft->ctx, MTN_FAILED, "%s: field \"%s\" %s", call, name,
                 field && field->layout == fft->layouts[!end]
                     ? (end == MTN_MODES ? "is on the grid, where a spectrum is needed"
                                         : "is a spectrum, where a field on the grid is needed")
                 : end == MTN_MODES
                     ? "is not a spectrum of this transform; make one with mtn_fft_field"
                     : "differs from the transform's model in its grid, location or periodic axes");
    else if (field->entry.type != MTN_DOUBLE || field->entry.components != fft->components[end])
        mtn_fail(fft->ctx, MTN_FAILED, "%s: field \"%s\" must hold %d doubles in each slot", call,
                 name, fft->components[end]);
    return mtn_ok(fft->ctx);
}

/* The steps in the order of a direction, with the array before each and the one after the last. */
typedef struct {
    int end, count;
    const mtn_fft_step *steps[MTN_FFT_MOST_STEPS];
    double *arrays[MTN_FFT_MOST_STEPS + 1];
} route;

/* The source is only read, and the values go to the target as soon as they can stay there. */
static route route_to(mtn_fft *fft, int end, double *target, double *source) {
    route way = {end, fft->step_count, .arrays[0] = source};
    int last_move = 0;
    for (int k = 0; k < way.count; k++) {
        way.steps[k] = &fft->steps[end == MTN_MODES ? k : way.count - 1 - k];
        last_move = way.steps[k]->in_place ? last_move : k;
    }
    for (int k = 0, moves = 0; k < way.count; k++) {
        if (k >= last_move) {
            way.arrays[k + 1] = target;
        } else if (k > 0 && way.steps[k]->in_place) {
            way.arrays[k + 1] = way.arrays[k];
        } else {
            double **work = &fft->work[moves++ % 2];
            if (!*work)
                *work = mtn_alloc(fft->ctx, fft->work_size, sizeof **work);
            way.arrays[k + 1] = *work;
        }
    }
    return way;
}

/* Takes step k's lines in some planes across z. */
static void transform_planes(const route *way, int k, int64_t first, int64_t count) {
    mtn_brick_array arrays[2];
    for (int end = MTN_POINTS; end <= MTN_MODES; end++) {
        arrays[end] =
            (mtn_brick_array){way->arrays[k + (end == way->end)], way->steps[k]->ends[end]->brick};
        mtn_brick *brick = &arrays[end].brick;
        brick->slot += first * brick->stride[2];
        brick->size[2] = mtn_min(count, brick->size[2] - first);
    }
    mtn_lines_transform(&way->steps[k]->lines, way->end, arrays[way->end], arrays[!way->end]);
}

static bool stays_in_planes(const route *way, int k) {
    return k < way->count && !way->steps[k]->transfer && way->steps[k]->lines.axis < 2;
}

/* Two steps that share their planes take a few at a time, unless the second would write over planes
 * that the first has yet to read. */
static void follow(mtn_context *ctx, const route *way) {
    for (int k = 0; k < way->count && mtn_ok(ctx); k++) {
        const mtn_fft_step *step = way->steps[k];
        const mtn_brick *brick = &step->ends[MTN_MODES]->brick;
        if (step->transfer) {
            mtn_transfer_arrays(step->transfer, way->end == MTN_MODES, way->arrays[k + 1],
                                way->arrays[k]);
        } else if (stays_in_planes(way, k) && stays_in_planes(way, k + 1) &&
                   (way->arrays[k + 2] != way->arrays[k] || way->arrays[k + 1] == way->arrays[k])) {
            const int64_t planes =
                ctx->threads * (1 + SLAB / (brick->stride[2] * step->doubles[MTN_MODES]));
            for (int64_t z = 0; z < brick->size[2]; z += planes) {
                transform_planes(way, k, z, planes);
                transform_planes(way, k + 1, z, planes);
            }
            k++;
        } else {
            transform_planes(way, k, 0, INT64_MAX);
        }
    }
}

static void transform(mtn_fft *fft, int end, mtn_field *to, const mtn_field *from,
                      const char *call) {
    if (!mtn_fft_fits(fft, end, to, call) || !mtn_fft_fits(fft, !end, from, call))
        return;
    MTN_PHASE(fft->ctx, "fft");
    mtn_field_mark(from, NULL);
    mtn_field_mark(to, NULL);
    mtn_field_note(from, MTN_READ);
    mtn_field_note(to, MTN_OVERWRITTEN);
    const route way = route_to(fft, end, to->data, from->data);
    follow(fft->ctx, &way);
    if (end == MTN_POINTS)
        mtn_grid_hold_sides(to);
    mtn_field_changed(to);
}

void mtn_fft_forward(mtn_fft *fft, mtn_field *spectrum, const mtn_field *field) {
    MTN_COLLECTIVE(fft ? fft->ctx : NULL);
    transform(fft, MTN_MODES, spectrum, field, __func__);
}

void mtn_fft_backward(mtn_fft *fft, mtn_field *field, const mtn_field *spectrum) {
    MTN_COLLECTIVE(fft ? fft->ctx : NULL);
    transform(fft, MTN_POINTS, field, spectrum, __func__);
}
