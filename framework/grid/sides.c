/* Works out each component's sides from what the descriptors say, and refuses faulty ones. */
#include "boundary.h"

#include <math.h>

static const char *const SIDE_NAMES[] = {"low x", "high x", "low y", "high y", "low z", "high z"};

unsigned mtn_sides_choose(mtn_context *ctx, int dimension, mtn_boundary_kind all,
                          const mtn_boundary *given, const mtn_boundary *fallback,
                          mtn_boundary sides[MTN_SIDES]) {
    unsigned periodic = 0;
    for (int at = 0; at < 2 * dimension; at++) {
        mtn_boundary *side = &sides[at];
        *side = given && given[at].kind ? given[at]
                : all                   ? (mtn_boundary){.kind = all}
                : fallback              ? fallback[at]
                                        : (mtn_boundary){.kind = MTN_FIXED};
        const bool wraps = side->kind == MTN_PERIODIC;
        const char *fault = given && !given[at].kind && (given[at].kernel || given[at].value != 0)
                                ? "has a value or a kernel, but no kind"
                            : (unsigned)side->kind > MTN_SLIP ? "has an unknown kind"
                            : side->kind == MTN_CALLBACK && !side->kernel
                                ? "is MTN_CALLBACK, but has no kernel"
                            : !isfinite(side->value) ? "has a value that is not finite"
                            : at % 2 && wraps != mtn_has_axis(periodic, at / 2)
                                ? "and the one opposite must both be periodic, or neither"
                                : NULL;
        if (fault)
            mtn_fail(ctx, MTN_BAD_INPUT, "the %s side %s", SIDE_NAMES[at], fault);
        periodic |= (unsigned)wraps << at / 2;
    }
    return periodic;
}

/* What MTN_SLIP means for one component, on the sides of an axis. */
static mtn_boundary_kind slip_kind(int dimension, const mtn_grid_field_desc *field, int component,
                                   int axis) {
    const unsigned staggered = field->location & ((1U << dimension) - 1);
    if (field->location != MTN_CORNERS && staggered && !(staggered & (staggered - 1)))
        return mtn_has_axis(staggered, axis) ? MTN_ODD : MTN_EVEN;
    if (field->components == 1)
        return MTN_EVEN;
    if (field->components == dimension)
        return component == axis ? MTN_ODD : MTN_EVEN;
    return MTN_SLIP;
}

static void check_components_agree(mtn_context *ctx, const mtn_grid_field_desc *field,
                                   const mtn_boundary *sides, int at) {
    const mtn_boundary *callback = NULL;
    for (int component = 0; component < field->components; component++) {
        const mtn_boundary *side = &sides[MTN_SIDES * component + at];
        if ((side->kind == MTN_PERIODIC) != (sides[at].kind == MTN_PERIODIC))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "the %s side of field \"%s\" must be periodic for every component, or none",
                     SIDE_NAMES[at], field->name);
        if (side->kind != MTN_CALLBACK)
            continue;
        if (callback && (side->kernel != callback->kernel || side->user != callback->user))
            mtn_fail(ctx, MTN_BAD_INPUT,
                     "the %s side of field \"%s\" has two callbacks; give its components the same "
                     "kernel and `user`",
                     SIDE_NAMES[at], field->name);
        callback = side;
    }
}

unsigned mtn_sides_of_field(mtn_context *ctx, int dimension, const mtn_grid_field_desc *field,
                            const mtn_boundary *fallback, mtn_boundary *sides) {
    mtn_boundary shared[MTN_SIDES];
    unsigned periodic =
        mtn_sides_choose(ctx, dimension, field->boundary, field->sides, fallback, shared);
    for (int component = 0; component < field->components; component++) {
        const mtn_boundary *given = field->component_sides;
        mtn_boundary *own = sides + MTN_SIDES * component;
        periodic = mtn_sides_choose(ctx, dimension, MTN_DEFAULT_BOUNDARY,
                                    given ? given + 2 * dimension * component : NULL, shared, own);
        for (int at = 0; at < 2 * dimension; at++)
            if (own[at].kind == MTN_SLIP)
                own[at].kind = slip_kind(dimension, field, component, at / 2);
    }
    for (int at = 0; at < 2 * dimension; at++)
        check_components_agree(ctx, field, sides, at);
    return periodic;
}

int64_t mtn_patch_count_sides(const mtn_patch *patch, mtn_boundary_kind kind) {
    int64_t count = 0;
    for (int component = 0; component < patch->entry.components; component++)
        for (int at = 0; at < 2 * patch->dimension; at++)
            count += patch->sides[MTN_SIDES * component + at].kind == kind;
    return count;
}

void mtn_patch_check_slip(const mtn_patch *patch, const mtn_field *field) {
    if (mtn_patch_count_sides(patch, MTN_SLIP) > 0)
        mtn_fail(field->layout->ctx, MTN_FAILED,
                 "MTN_SLIP cannot tell which of the %d components of field \"%s\" cross a wall; "
                 "give the field `.boundary = MTN_EVEN`, and MTN_ODD for those in "
                 "`component_sides`",
                 field->entry.components, field->name);
}

void mtn_sides_copy(mtn_boundary *to, int components, const mtn_patch *from, bool with_values) {
    for (int at = 0; at < MTN_SIDES * components; at++) {
        to[at] = from->sides[at % (MTN_SIDES * from->entry.components)];
        if (!with_values)
            to[at].value = 0;
    }
}
