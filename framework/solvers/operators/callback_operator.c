/* Operators that are a program's callback. */
#include "krylov/solver.h"
#include "matrix/matrix.h"
#include <string.h>

typedef struct {
    mtn_operator base;
    mtn_operator_desc given;
} callback_operator;

static void call_back(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    const mtn_operator_desc *given = &((callback_operator *)op)->given;
    mtn_field_changed(x);
    if (!given->pointwise)
        mtn_field_update_ghosts(x);
    if (!mtn_ok(op->ctx))
        return;
    given->apply(x, y, given->user);
    if (!mtn_operator_usable(op, "a callback's product"))
        return;
    mtn_field_changed(y);
    if (op->layout->type->hold_sides)
        op->layout->type->hold_sides(y);
    if (dot)
        mtn_field_tally(x, y, dot);
}

static void copy_diagonal(mtn_solver *solver) {
    const mtn_field *diagonal = ((callback_operator *)solver->system)->given.diagonal;
    mtn_field_note(diagonal, MTN_READ);
    memcpy(solver->diagonal, diagonal->data,
           (size_t)diagonal->layout->slots * diagonal->entry_size);
}

mtn_operator *mtn_operator_create(mtn_layout *layout, const mtn_operator_desc *desc) {
    if (!layout)
        return NULL;
    mtn_context *ctx = layout->ctx;
    MTN_COLLECTIVE(ctx);
    mtn_operator_desc given;
    if (!mtn_desc_copy(ctx, &given, sizeof given, desc))
        return NULL;
    const mtn_entry entry = {MTN_DOUBLE, given.components ? given.components : 1};
    if (!given.apply)
        mtn_fail(ctx, MTN_FAILED, "mtn_operator_create: set .apply to the operator's function");
    if (mtn_components_valid(ctx, entry.components, __func__) && given.diagonal)
        mtn_vector_fits(layout, entry, given.diagonal, __func__, "the diagonal");
    mtn_check_same(ctx, "components %d, pointwise %d, diagonal %d", entry.components,
                   given.pointwise, given.diagonal != NULL);
    callback_operator made = {
        {layout, entry.components, call_back, .describe = given.diagonal ? copy_diagonal : NULL},
        given};
    return mtn_operator_adopt(&made.base, sizeof made);
}
