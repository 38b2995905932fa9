/* Finds where a field is least and greatest. */
#include "layout.h"

#include <math.h>
#include <muntin/algebra.h>

/* This rank's best entry. That of the greatest has its value negated. */
typedef struct {
    double value;
    int64_t id, slot;
} candidate;

static double value_at(const mtn_field *x, int64_t position) {
    double room;
    return x->entry.type == MTN_DOUBLE ? ((const double *)x->data)[position]
                                       : *mtn_field_as_doubles(x, position, 1, &room);
}

static double length_at(const mtn_field *x, int64_t slot) {
    const int64_t first = slot * x->entry.components, end = first + x->entry.components;
    double square = 0, length = 0;
    for (int64_t at = first; at < end; at++)
        square += value_at(x, at) * value_at(x, at);
    if (isnan(square) || (square > 0x1p-900 && isfinite(square)))
        return sqrt(square);
    for (int64_t at = first; at < end; at++)
        length = hypot(length, value_at(x, at));
    return length;
}

/* A NaN comes before any number. */
static inline void offer(candidate *best, candidate next) {
    if (isgreater(next.value, best->value))
        return;
    const bool tie = next.value == best->value || (isnan(next.value) && isnan(best->value));
    if (tie ? next.id < best->id : !isnan(best->value))
        *best = next;
}

static double coordinate_of(const mtn_layout *layout, candidate entry, int axis) {
    const mtn_geometry shape = mtn_layout_geometry(layout);
    const double *positions = shape.positions ? shape.positions->data : NULL;
    if (positions && shape.positions->layout == layout)
        return positions[3 * entry.slot + axis];
    if (positions && shape.form == MTN_AS_UNSTRUCTURED && shape.unstructured.cells == layout) {
        const int64_t *span = shape.unstructured.offsets + entry.slot;
        double sum = 0;
        for (int64_t at = span[0]; at < span[1]; at++)
            sum += positions[3 * (int64_t)shape.unstructured.nodes[at] + axis];
        return sum / (double)(span[1] - span[0]);
    }
    if (shape.form == MTN_AS_LEVELS && axis < shape.image.dimension) {
        int64_t cell[3];
        mtn_tiled_cell(layout, entry.slot, cell);
        const int level = layout->tiling.items[entry.slot / layout->tiling.slots].level;
        return shape.image.lower[axis] +
               ((double)cell[axis] + 0.5) * ldexp(shape.image.spacing[axis], -level);
    }
    if (shape.form != MTN_AS_IMAGE)
        return shape.form == MTN_AS_LEVELS ? 0 : NAN;
    for (int before = 0; before < axis; before++)
        entry.id /= layout->brick.whole[before];
    const double index = (double)(entry.id % layout->brick.whole[axis]) +
                         (shape.image.staggered >> axis & 1 ? 0 : 0.5);
    return axis < shape.image.dimension
               ? shape.image.lower[axis] + index * shape.image.spacing[axis]
               : 0;
}

static mtn_extremum agree_on(const mtn_layout *layout, candidate mine, double sign) {
    mtn_context *ctx = layout->ctx;
    mtn_tally tallies[4] = {MTN_TALLY(MTN_MIN), MTN_TALLY(MTN_MIN), MTN_TALLY(MTN_MIN),
                            MTN_TALLY(MTN_MIN)};
    double found[4];
    mtn_tally_add(tallies, 1, &mine.value);
    mtn_tally_reduce(ctx, 1, tallies, found);
    const int64_t id =
        mtn_all_min(ctx, isnan(mine.value) || mine.value == found[0] ? mine.id : INT64_MAX);
    if (id == INT64_MAX || !mtn_ok(ctx))
        return (mtn_extremum){sign * found[0], -1, {NAN, NAN, NAN}};
    tallies[0] = (mtn_tally)MTN_TALLY(MTN_MIN);
    for (int k = 0; mine.id == id && k < 4; k++)
        mtn_tally_add(&tallies[k], 1,
                      &(double){k == 0 ? sign * mine.value : coordinate_of(layout, mine, k - 1)});
    mtn_tally_reduce(ctx, 4, tallies, found);
    return (mtn_extremum){found[0], id, {found[1], found[2], found[3]}};
}

void mtn_field_extrema(const mtn_field *x, int component, mtn_extremum *least,
                       mtn_extremum *greatest) {
    mtn_extremum unwanted;
    least = least ? least : &unwanted;
    greatest = greatest ? greatest : &unwanted;
    *least = *greatest = (mtn_extremum){NAN, -1, {NAN, NAN, NAN}};
    if (!x)
        return;
    const mtn_layout *layout = x->layout;
    MTN_COLLECTIVE(layout->ctx);
    mtn_field_note(x, MTN_READ);
    mtn_field_mark(x, outermost_call);
    if (component != MTN_LENGTH && (component < 0 || component >= x->entry.components))
        mtn_fail(layout->ctx, MTN_FAILED, "%s: field \"%s\" has no component %d", __func__, x->name,
                 component);
    candidate low = {INFINITY, INT64_MAX, 0}, high = low;
    for (int64_t s = 0; s < mtn_layout_span_count(layout) && mtn_ok(layout->ctx); s++) {
        const mtn_span span = mtn_layout_span(layout, s);
        for (int64_t k = 0, slot = span.slot; k < span.count; k++, slot++) {
            const double value = component == MTN_LENGTH
                                     ? length_at(x, slot)
                                     : value_at(x, slot * x->entry.components + component);
            offer(&low, (candidate){value, mtn_span_id(span, k), slot});
            offer(&high, (candidate){-value, mtn_span_id(span, k), slot});
        }
    }
    *least = agree_on(layout, low, 1);
    *greatest = agree_on(layout, high, -1);
}
