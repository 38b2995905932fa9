/* Keeps what probing finds of a Jacobian as an operator, which a solver probes as it does a loop.
 */
#include "box_loop.h"
#include "probe.h"

typedef struct {
    mtn_operator base;
    mtn_bands bands;
} stencil;

typedef struct {
    const stencil *self;
    const double *x;
    double *y;
} product;

/* No entry reaches beyond a side. The program's callback there is for its unknowns, and might make
 * something infinite of a direction. */
static void fetch_ghosts(mtn_field *x) {
    if (!mtn_grid_details_of(x->layout->container, x, __func__))
        return;
    mtn_grid_details *details = x->details;
    for (int at = 0; at < MTN_SIDES * x->entry.components; at++)
        if (details->sides[at].kind == MTN_CALLBACK)
            details->sides[at] = (mtn_boundary){.kind = MTN_EVEN};
    mtn_patch_prepare(&details->patch);
    mtn_field_update_ghosts(x);
}

/* A rank lacks the bands that are zero in all its rows. Adding those would change no bit. */
MTN_KERNEL static void multiply_span(int64_t first, int64_t count, mtn_tally *tallies,
                                     const void *user) {
    (void)tallies;
    const product *job = user;
    const int64_t width = job->self->base.components;
    const mtn_bands *bands = &job->self->bands;
    double *restrict y = job->y + first * width;
    for (int64_t i = 0; i < count * width; i++)
        y[i] = 0;
    for (const mtn_band *band = bands->items; band < bands->items + bands->count; band++) {
        const double *restrict blocks = band->blocks + first * width * width;
        const double *restrict x = job->x + (first + band->distance) * width;
        for (int64_t i = 0; width == 1 && i < count; i++)
            y[i] += blocks[i] * x[i];
        for (int64_t k = 0; width > 1 && k < count; k++)
            for (int64_t i = k * width; i < (k + 1) * width; i++)
                for (int64_t j = 0; j < width; j++)
                    y[i] += blocks[i * width + j] * x[k * width + j];
    }
}

static void multiply(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    fetch_ghosts(x);
    mtn_sweep(&(mtn_sweeper){op->layout, .components = 1}, multiply_span,
              &(product){(stencil *)op, x->data, y->data}, MTN_SUM, 0, NULL);
    mtn_field_changed(y);
    if (dot)
        mtn_field_tally(x, y, dot);
}

static void divide_columns(int64_t first, int64_t count, mtn_tally *tallies, const void *user) {
    (void)tallies;
    const product *job = user;
    const int64_t width = job->self->base.components;
    const mtn_bands *bands = &job->self->bands;
    for (const mtn_band *band = bands->items; band < bands->items + bands->count; band++)
        for (int64_t slot = first; slot < first + count; slot++) {
            const double *factors = job->x + (slot + band->distance) * width;
            double *entry = band->blocks + slot * width * width;
            for (int64_t i = 0; i < width; i++)
                for (int64_t j = 0; j < width; j++, entry++)
                    *entry = factors[j] == 0 ? 0 : *entry / factors[j];
        }
}

static void release(mtn_operator *op) {
    mtn_bands_free(op->ctx, ((stencil *)op)->bands);
}

mtn_operator *mtn_grid_tabulate(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_field *factors) {
    stencil made = {{op->layout, op->components, multiply, .release = release},
                    mtn_probe_bands(op, x, y, NULL, 0)};
    fetch_ghosts(factors);
    fetch_ghosts(x);
    mtn_sweep(&(mtn_sweeper){op->layout, .components = 1}, divide_columns,
              &(product){&made, .x = factors->data}, MTN_SUM, 0, NULL);
    mtn_grid_offer_probing(&made.base);
    return mtn_operator_adopt(&made.base, sizeof made);
}
