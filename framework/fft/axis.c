/* Chooses the series whose terms meet an axis's sides, and so are eigenvectors of the second
 * difference (Schumann and Sweet, J. Comput. Phys. 75, 1988). */
#include "axis.h"

#include <limits.h>
#include <math.h>

/* By whether the points lie on faces, the low side has a value, and the high side has one. */
static const struct {
    mtn_series_kind kind;
    double first_wave;
} WALLS[2][2][2] = {
    {{{MTN_COSINE_2, 0}, {MTN_COSINE_4, 0.5}}, {{MTN_SINE_4, 0.5}, {MTN_SINE_2, 1}}},
    {{{MTN_COSINE_1, 0}, {MTN_COSINE_3, 0.5}}, {{MTN_SINE_3, -0.5}, {MTN_SINE_1, 0}}}};

/* On faces, MTN_FIXED holds the same points as MTN_ODD. */
static mtn_boundary_kind kind_of(const mtn_field *field, int side) {
    const mtn_grid_details *details = field->details;
    const bool faces = mtn_has_axis(details->layout->staggered, side / 2);
    mtn_boundary_kind common = MTN_DEFAULT_BOUNDARY;
    for (int component = 0; component < field->entry.components; component++) {
        const mtn_boundary_kind given = details->sides[MTN_SIDES * component + side].kind;
        const mtn_boundary_kind kind = faces && given == MTN_FIXED ? MTN_ODD : given;
        if (kind == MTN_CALLBACK || (common && kind != common))
            mtn_fail(field->layout->ctx, MTN_FAILED,
                     "field \"%s\" has no Fourier, sine or cosine transform, as its %s %c side %s",
                     field->name, side % 2 ? "high" : "low", "xyz"[side / 2],
                     kind == MTN_CALLBACK
                         ? "is MTN_CALLBACK; use MTN_ODD, MTN_EVEN or MTN_PERIODIC"
                         : "differs between components; give each a field of its own");
        common = kind;
    }
    return common;
}

mtn_fft_axis mtn_fft_axis_of(const mtn_field *field, int axis, bool complex_values) {
    const mtn_grid_details *details = field->details;
    mtn_context *ctx = field->layout->ctx;
    const int64_t cells = details->grid->blank.cells[axis], n = field->layout->brick.whole[axis];
    mtn_fft_axis made = {.points = n,
                         .modes = n,
                         .count = n,
                         .period = 2 * cells,
                         .spacing = details->grid->blank.spacing[axis]};
    if (cells > INT_MAX / 4)
        mtn_fail(ctx, MTN_BAD_INPUT, "a transform has fewer than 2^29 cells along %c, not %lld",
                 "xyz"[axis], (long long)cells);
    mtn_patch_check_slip(mtn_patch_of(field), field);
    const mtn_boundary_kind low = kind_of(field, 2 * axis), high = kind_of(field, 2 * axis + 1);
    if (low == MTN_PERIODIC) {
        made.kind = complex_values ? MTN_FOURIER : MTN_FOURIER_REAL;
        made.modes = complex_values ? n : n / 2 + 1;
        made.period = cells;
    } else if (low == MTN_FIXED && high == MTN_FIXED) { /* at the centres of the ghosts */
        made.kind = MTN_SINE_1;
        made.first_wave = 1;
        made.period += 2;
    } else if (low == MTN_FIXED || high == MTN_FIXED) {
        mtn_fail(ctx, MTN_FAILED,
                 "field \"%s\" has no sine or cosine transform, as only one of its %c sides is "
                 "MTN_FIXED; make that one MTN_ODD, which has the value on the wall itself",
                 field->name, "xyz"[axis]);
    } else {
        const bool faces = n > cells;
        made.kind = WALLS[faces][low == MTN_ODD][high == MTN_ODD].kind;
        made.first_wave = WALLS[faces][low == MTN_ODD][high == MTN_ODD].first_wave;
        made.skipped = faces && low == MTN_ODD;
        made.count -= made.skipped + (faces && high == MTN_ODD);
    }
    return made;
}

static double waves_of(const mtn_fft_axis *axis, int64_t mode) {
    const bool negative = axis->kind == MTN_FOURIER && 2 * mode >= axis->period;
    return (double)(negative ? mode - axis->period : mode) + axis->first_wave;
}

double mtn_fft_wavenumber(const mtn_fft_axis *axis, int64_t mode) {
    return 2 * M_PI / ((double)axis->period * axis->spacing) * waves_of(axis, mode);
}

double mtn_fft_weight(const mtn_fft_axis *axis, int64_t mode) {
    const double waves = waves_of(axis, mode), period = (double)axis->period;
    const bool has_twin = axis->kind != MTN_FOURIER && waves != 0 && 2 * waves != period;
    return (has_twin ? 2 : 1) / (period * period);
}
