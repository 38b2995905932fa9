/* What all operators share. */
#include "operator.h"

#include "matrix/matrix.h"

mtn_operator *mtn_operator_adopt(mtn_operator *model, size_t size) {
    model->ctx = model->layout->ctx;
    mtn_layout_takes_solves(model->layout);
    model->generation = model->layout->generation;
    if (model->magnification == 0)
        model->magnification = 1;
    return mtn_duplicate(model->ctx, model, 1, size);
}

mtn_field *mtn_work_vector(const mtn_operator *op, const char *name) {
    return mtn_field_delist(mtn_field_create(op->layout, name, MTN_DOUBLE, op->components));
}

bool mtn_operator_usable(const mtn_operator *op, const char *call) {
    if (!op || !mtn_ok(op->ctx))
        return false;
    if (op->generation != op->layout->generation)
        mtn_fail(op->ctx, MTN_FAILED, "%s: the %s was made before its layout moved; make it again",
                 call, op->matrix ? "matrix" : "operator");
    return mtn_ok(op->ctx);
}

void mtn_operator_apply(mtn_operator *op, mtn_field *x, mtn_field *y) {
    mtn_field_note(x, MTN_READ);
    if (!mtn_operator_usable(op, __func__))
        return;
    MTN_COLLECTIVE(op->ctx);
    if (mtn_vectors_fit(op->layout, op->components, x, y, __func__, "y"))
        op->apply(op, x, y, NULL);
}

void mtn_operator_destroy(mtn_operator *op) {
    if (!op)
        return;
    if (op->release)
        op->release(op);
    mtn_free(op->ctx, op);
}
