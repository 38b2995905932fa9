/* Solves Poisson's equation directly, by dividing each mode by its eigenvalue. */
#include "fft.h"

#include "krylov/solver.h"
#include <math.h>
#include <muntin/algebra.h>

/* What the side adds to the stencil at the points beside it, times the spacing squared. */
static double side_term(const mtn_field *u, int side, int component) {
    const mtn_grid_details *details = u->details;
    const mtn_boundary *wall = &details->sides[MTN_SIDES * component + side];
    const bool mirrored =
        wall->kind == MTN_ODD && !mtn_has_axis(details->layout->staggered, side / 2);
    return wall->kind == MTN_ODD || wall->kind == MTN_FIXED ? (mirrored ? 2 : 1) * wall->value : 0;
}

/* Refuses sides that the transform cannot solve for, and says whether any has a value. */
static bool check_sides(const mtn_fft *fft, mtn_field *u, bool spectral) {
    bool valued = false;
    for (int axis = 0; axis < fft->grid->dimension; axis++) {
        const mtn_fft_axis *made = &fft->axes[axis];
        if (mtn_fft_axis_of(u, axis, made->kind == MTN_FOURIER).kind != made->kind)
            mtn_fail(fft->ctx, MTN_FAILED,
                     "mtn_fft_poisson: the %c sides of field \"%s\" are not of the kinds that the "
                     "transform was made for; give this field to mtn_fft_create",
                     "xyz"[axis], u -> name);
        for (int k = 0; k < 2 * u->entry.components; k++)
            valued |= side_term(u, 2 * axis + k % 2, k / 2) != 0;
    }
    if (valued && spectral)
        mtn_fail(fft->ctx, MTN_FAILED,
                 "mtn_fft_poisson: a `spectral` solve needs sides whose values are 0, unlike those "
                 "of field \"%s\"; leave `spectral` out",
                 u->name);
    return valued;
}

/* Moves a side's value to the load. In a single cell between faces, the point beside a side lies on
 * the other, and has its mirror image as a second neighbour. */
static void add_side(const mtn_fft *fft, mtn_field *load, int side) {
    const int axis = side / 2, components = load->entry.components;
    const mtn_fft_axis *along = &fft->axes[axis];
    const mtn_brick *brick = &load->layout->brick;
    const int64_t layer = along->skipped + (side % 2 ? along->count - 1 : 0);
    const double twice = along->points == 2 && along->count == 1 ? 2 : 1;
    mtn_extent beside;
    for (int k = 0; k < 3; k++) {
        beside.low[k] = brick->first[k];
        beside.high[k] = brick->first[k] + brick->size[k];
    }
    beside.low[axis] = mtn_max(beside.low[axis], layer);
    beside.high[axis] = mtn_min(beside.high[axis], layer + 1);
    for (int c = 0; c < components; c++) {
        const double term = twice * side_term(load, side, c) / (along->spacing * along->spacing);
        int64_t at[3];
        MTN_FOR_POINTS(beside, at)
            ((double *)load->data)[mtn_slot_at(&fft->grid->mine, at) * components + c] += term;
    }
}

static bool is_singular(const mtn_fft *fft) {
    bool singular = true;
    for (int axis = 0; axis < 3; axis++)
        singular &= fft->axes[axis].first_wave == 0 && fft->axes[axis].skipped == 0;
    return singular;
}

/* The constant mode is the first of some rank's. */
static void check_mean(mtn_fft *fft, const mtn_field *f) {
    const mtn_field *modes = fft->potential;
    double mean = 0;
    for (int c = 0; mtn_layout_id(modes->layout, 0) == 0 && c < modes->entry.components; c++)
        mean = fmax(mean, fabs(((const double *)modes->data)[c]));
    mtn_all_reduce(fft->ctx, &mean, 1, MPI_DOUBLE, MPI_MAX);
    for (int axis = 0; axis < 3; axis++)
        mean /= (double)fft->axes[axis].period;
    const double size = mtn_field_norm(f, MTN_NORM_2);
    if (!isfinite(size))
        mtn_fail(fft->ctx, MTN_FAILED, "mtn_fft_poisson: field \"%s\" is not finite", f->name);
    else if (!mtn_load_balances(mean * sqrt((double)f->layout->total), size, INFINITY,
                                &fft->largest_load->value))
        mtn_fail(fft->ctx, MTN_FAILED,
                 "mtn_fft_poisson: field \"%s\" has a mean of size %.3g, but without a side that "
                 "holds a value there is a solution only if that is zero; to leave the mean out, "
                 "set `remove_mean`",
                 f->name, mean);
}

static double *eigenvalues_along(const mtn_fft *fft, int axis, bool spectral) {
    const int64_t count = fft->layouts[MTN_MODES]->brick.size[axis];
    const double h = fft->axes[axis].spacing, *k = fft->wavenumbers[axis];
    double *values = mtn_alloc(fft->ctx, count, sizeof *values);
    for (int64_t at = 0; values && at < count; at++) {
        const double root = spectral ? k[at] : 2 / h * sin(k[at] * h / 2);
        values[at] = root * root;
    }
    return values;
}

static void divide(const mtn_fft *fft, bool spectral) {
    const mtn_layout *layout = fft->layouts[MTN_MODES];
    const int64_t *size = layout->brick.size, components = fft->components[MTN_MODES];
    MTN_SCRATCH double *x = eigenvalues_along(fft, 0, spectral);
    MTN_SCRATCH double *y = eigenvalues_along(fft, 1, spectral);
    MTN_SCRATCH double *z = eigenvalues_along(fft, 2, spectral);
    if (!z)
        return;
#pragma omp parallel for num_threads(mtn_layout_threads(layout))
    for (int64_t row = 0; row < size[1] * size[2]; row++) {
        double *mode = (double *)fft->potential->data + row * size[0] * components;
        const double across = y[row % size[1]] + z[row / size[1]];
        for (int64_t i = 0; i < size[0]; i++) {
            const double eigenvalue = x[i] + across, factor = eigenvalue > 0 ? 1 / eigenvalue : 0;
            for (int64_t c = 0; c < components; c++)
                *mode++ *= factor;
        }
    }
}

void mtn_fft_poisson(mtn_fft *fft, const mtn_field *f, mtn_field *u, const mtn_poisson_desc *desc) {
    MTN_COLLECTIVE(fft ? fft->ctx : NULL);
    mtn_poisson_desc wanted;
    if (!mtn_fft_fits(fft, MTN_POINTS, f, __func__) ||
        !mtn_fft_fits(fft, MTN_POINTS, u, __func__) ||
        !mtn_desc_copy(fft->ctx, &wanted, sizeof wanted, desc) ||
        !mtn_grid_details_of(fft->grid, u, __func__))
        return;
    MTN_PHASE(fft->ctx, "solve");
    mtn_step_mark(fft->ctx, 2U * wanted.spectral + wanted.remove_mean);
    const bool valued = check_sides(fft, u, wanted.spectral);
    if (valued)
        mtn_field_copy(u, f);
    for (int side = 0; valued && mtn_ok(fft->ctx) && side < 2 * fft->grid->dimension; side++)
        add_side(fft, u, side);
    if (!fft->potential)
        fft->potential = mtn_field_delist(mtn_fft_field(fft, "potential"));
    mtn_fft_forward(fft, fft->potential, valued ? u : f);
    if (mtn_ok(fft->ctx) && is_singular(fft) && !wanted.remove_mean)
        check_mean(fft, f);
    divide(fft, wanted.spectral);
    mtn_fft_backward(fft, u, fft->potential);
}
