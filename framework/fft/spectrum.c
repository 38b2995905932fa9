/* A transform's modes as a container, and loops over them. */
#include "fft.h"

#include "check/watch.h"
#include <stdio.h>

enum { LONGEST_BATCH = 512 };

static mtn_plan *no_halo(mtn_layout *layout) {
    return layout->plan ? layout->plan
                        : (layout->plan = mtn_plan_create(layout->ctx, 0, NULL, NULL, NULL));
}

static mtn_phrase place_of_mode(const mtn_layout *layout, int64_t id) {
    const mtn_fft *fft = layout->container;
    mtn_phrase place;
    int length = 0;
    for (int axis = 0; axis < fft->grid->dimension; id /= fft->axes[axis++].modes)
        length += snprintf(place.text + length, 48, "%s%g%s", axis ? ", " : "wavenumber (",
                           mtn_fft_wavenumber(&fft->axes[axis], id % fft->axes[axis].modes),
                           axis == fft->grid->dimension - 1 ? ")" : "");
    return place;
}

const mtn_container_type mtn_spectrum_type = {.plan_of = no_halo, .place = place_of_mode};

void mtn_spectrum_tabulate(mtn_fft *fft) {
    const mtn_brick *brick = &fft->layouts[MTN_MODES]->brick;
    for (int axis = 0; axis < 3; axis++) {
        double *k = fft->wavenumbers[axis] = mtn_alloc(fft->ctx, brick->size[axis], sizeof *k);
        double *weights = fft->weights[axis] = mtn_alloc(fft->ctx, brick->size[axis], sizeof *k);
        for (int64_t at = 0; weights && at < brick->size[axis]; at++) {
            k[at] = mtn_fft_wavenumber(&fft->axes[axis], brick->first[axis] + at);
            weights[at] = mtn_fft_weight(&fft->axes[axis], brick->first[axis] + at);
        }
    }
}

mtn_layout *mtn_fft_layout(const mtn_fft *fft) {
    return fft && mtn_ok(fft->ctx) ? fft->layouts[MTN_MODES] : NULL;
}

mtn_field *mtn_fft_field(mtn_fft *fft, const char *name) {
    return fft ? mtn_field_create(mtn_fft_layout(fft), name, MTN_DOUBLE, fft->components[MTN_MODES])
               : NULL;
}

static void admit(mtn_loop *loop, mtn_use *use, const char *call) {
    if (use->field->layout != loop->layout)
        mtn_fail(loop->ctx, MTN_FAILED,
                 "%s: field \"%s\" is not a spectrum of this loop's transform; make one with "
                 "mtn_fft_field",
                 call, use->field->name);
    use->with_halo = false;
}

/* A batch runs on from row to row, since a rank's rows may be a few modes long. */
static void study(mtn_loop *loop) {
    const int64_t owned = loop->layout->owned, count = (owned + LONGEST_BATCH - 1) / LONGEST_BATCH;
    mtn_free(loop->ctx, loop->own_batches);
    mtn_batch *items = loop->own_batches = mtn_alloc(loop->ctx, count, sizeof *items);
    for (int64_t k = 0; items && k < count; k++)
        items[k] = (mtn_batch){k * LONGEST_BATCH, mtn_min((k + 1) * LONGEST_BATCH, owned)};
    loop->batches = (mtn_batches){items, items ? count : 0, 0};
}

static void run(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    const mtn_fft *fft = loop->layout->container;
    const int64_t *size = loop->layout->brick.size, count = slots.end - slots.first;
    double k[3][LONGEST_BATCH], weight[LONGEST_BATCH];
    for (int64_t at = 0, x = slots.first % size[0], row = slots.first / size[0]; at < count;
         x = 0, row++) {
        const int64_t y = row % size[1], z = row / size[1];
        const double ky = fft->wavenumbers[1][y], kz = fft->wavenumbers[2][z];
        const double row_weight = fft->weights[1][y] * fft->weights[2][z];
        for (const int64_t end = mtn_min(count, at + size[0] - x); at < end; at++, x++) {
            k[0][at] = fft->wavenumbers[0][x];
            k[1][at] = ky;
            k[2][at] = kz;
            weight[at] = fft->weights[0][x] * row_weight;
        }
    }
    const mtn_modes modes = {.first = slots.first,
                             .end = slots.end,
                             .k = {k[0] - slots.first, k[1] - slots.first, k[2] - slots.first},
                             .weight = weight - slots.first,
                             .in = worker->in,
                             .out = worker->out,
                             .terms = worker->terms,
                             .step = loop->step,
                             .thread = worker->thread};
    ((mtn_mode_kernel *)loop->kernel)(&modes, loop->user);
}

mtn_loop *mtn_fft_loop(mtn_fft *fft, mtn_mode_kernel *kernel, void *user) {
    static const struct mtn_watch modes = {.item = "mode"};
    static const mtn_loop_kind spectra = {
        .region = "loop", .watch = &modes, .admit = admit, .study = study, .run = run};
    return fft ? mtn_loop_create(fft->ctx, sizeof(mtn_loop), &spectra, fft->layouts[MTN_MODES],
                                 (void (*)(void))kernel, user, __func__)
               : NULL;
}
