/* Tags the cells at which a field is steep. */
#include "block_loop.h"

#include <float.h>
#include <math.h>

typedef struct {
    int dimension;
    int64_t width, component;
    bool single;
    double absolute, relative;
} steepness;

MTN_INLINED double value_at(const mtn_box *box, const steepness *by, bool single, int64_t slot) {
    const int64_t at = slot * by->width + by->component;
    return single ? ((const float *)(const void *)box->in[0])[at] : box->in[0][at];
}

/* A change that is not a number stays so. */
MTN_INLINED double greater(double so_far, double change) {
    return so_far > change ? so_far : change + 0 * so_far;
}

MTN_INLINED void tag_as(const mtn_box *box, const steepness *by, bool single) {
    double *tags = box->terms[0];
    const ptrdiff_t up = by->dimension > 1 ? box->stride[1] : 0;
    const ptrdiff_t deep = by->dimension > 2 ? box->stride[2] : 0;
    const ptrdiff_t offsets[] = {-1, 1, -up, up, -deep, deep};
    MTN_FOR_CELLS(box, c) {
        const double here = value_at(box, by, single, c);
        double change = 0;
#pragma GCC unroll 6
        for (int k = 0; k < 6; k++)
            change = greater(change, fabs(value_at(box, by, single, c + offsets[k]) - here));
        tags[c] = change / (by->absolute + by->relative * fabs(here) + DBL_MIN);
    }
}

MTN_KERNEL static void tag_steep(const mtn_box *box, void *user) {
    const steepness by = *(const steepness *)user;
    if (by.single)
        tag_as(box, &by, true);
    else
        tag_as(box, &by, false);
}

mtn_loop *mtn_adaptive_gradient_tags(mtn_adaptive *grid, mtn_field *field, int component,
                                     double absolute, double relative) {
    if (!mtn_adaptive_details_of(grid, field, __func__))
        return NULL;
    mtn_context *ctx = grid->layout.ctx;
    const mtn_entry entry = field->entry;
    if ((entry.type != MTN_DOUBLE && entry.type != MTN_FLOAT) || component < 0 ||
        component >= entry.components)
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" has no component %d of doubles or floats",
                 __func__, field->name, component);
    if (!(absolute >= 0 && relative >= 0 && absolute + relative > 0 &&
          isfinite(absolute + relative)))
        mtn_fail(
            ctx, MTN_BAD_INPUT,
            "tags by gradient need a change above 0, absolute or relative, and none below; not "
            "%g and %g",
            absolute, relative);
    const steepness by = {grid->dimension,         entry.components, component,
                          entry.type == MTN_FLOAT, absolute,         relative};
    void *user = mtn_duplicate(ctx, &by, 1, sizeof by);
    mtn_loop *loop = mtn_adaptive_loop(grid, tag_steep, user);
    if (!loop)
        return NULL;
    ((mtn_block_loop *)loop)->own_user = user;
    loop->checked = false;
    mtn_loop_reads(loop, field);
    return loop;
}
