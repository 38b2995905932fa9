/* Shows a loop on any container as an operator. */
#include "krylov/solver.h"
#include "loop/loop.h"
#include <muntin/algebra.h>

/* The constant in a side's callback cannot be switched off, so directions are made so large that it
 * is lost in their rounding. Subtracting it instead would cancel the digits of small directions. */
static const double MAGNIFICATION = 0x1p256;

/* Where a loop keeps x and A x, and what keeps it from being an operator, if anything does. */
typedef struct {
    mtn_field **x, **y;
    const char *fault;
} vectors;

static vectors find_vectors(mtn_loop *loop) {
    vectors found = {.y = loop->kind->sum ? loop->kind->sum(loop) : NULL};
    int outputs = found.y != NULL;
    for (int k = loop->use_count - 1; k >= 0; k--) {
        mtn_use *use = &loop->uses[k];
        if (use->read && use->written)
            return (vectors){.fault = "must not update a field; declare x with mtn_loop_reads, and "
                                      "A x with mtn_loop_writes"};
        if (use->read || use->written)
            *(use->read ? &found.x : &found.y) = &use->field;
        outputs += use->written;
    }
    if (outputs != 1 || !found.x || !found.y)
        return (vectors){.fault = "must read x first, and write one field, A x, or assemble that "
                                  "and no matrix"};
    const mtn_field *x = *found.x, *y = *found.y;
    if (x->entry.type != MTN_DOUBLE || y->entry.type != MTN_DOUBLE || x->layout != y->layout ||
        x->entry.components != y->entry.components)
        found.fault = "needs x and A x to be doubles on one layout, with the same components; on a "
                      "grid, with the same location and periodic axes";
    if (loop->mask && !loop->kind->sum)
        found.fault = "must set all of A x; leave out mtn_loop_only, and copy x to the other items";
    return found;
}

static bool is_operator(const mtn_loop *loop, vectors found) {
    if (found.fault)
        mtn_fail(loop->ctx, MTN_FAILED, "to be an operator, the loop %s", found.fault);
    return !found.fault && mtn_ok(loop->ctx);
}

static void apply(mtn_operator *op, mtn_field *x, mtn_field *y, mtn_tally *dot) {
    mtn_loop *loop = op->loop;
    const vectors places = find_vectors(loop);
    if (!is_operator(loop, places))
        return;
    mtn_field *const declared[] = {*places.x, *places.y};
    *places.x = x;
    *places.y = y;
    mtn_field_changed(x);
    if (loop->kind->sum)
        mtn_field_fill(y, 0);
    loop->in_product = true;
    mtn_loop_iterate(loop, 1);
    loop->in_product = false;
    loop->step--; /* sides that change with the step must hold still for a solve */
    *places.x = declared[0];
    *places.y = declared[1];
    if (mtn_operator_usable(op, "a loop's product") && dot)
        mtn_field_tally(x, y, dot);
}

mtn_operator *mtn_loop_operator(mtn_loop *loop) {
    if (!loop)
        return NULL;
    MTN_COLLECTIVE(loop->ctx);
    const vectors places = find_vectors(loop);
    if (!is_operator(loop, places))
        return NULL;
    if (loop->kind->prepare) /* a move that is due comes before the operator is made */
        loop->kind->prepare(loop);
    const mtn_field *x = *places.x;
    mtn_operator made = {x->layout, x->entry.components, apply, .loop = loop,
                         .magnification = x->layout->type->copy_sides ? MAGNIFICATION : 1};
    if (loop->kind->offer_probing)
        loop->kind->offer_probing(&made);
    return mtn_operator_adopt(&made, sizeof made);
}

mtn_matrix *mtn_loop_matrix(mtn_loop *loop) {
    if (!loop)
        return NULL;
    MTN_COLLECTIVE(loop->ctx);
    if ((!loop->layout || mtn_layout_takes_solves(loop->layout)) && !loop->kind->offer_probing)
        mtn_fail(loop->ctx, MTN_FAILED,
                 "mtn_loop_matrix needs a loop from mtn_grid_loop; use mtn_loop_operator");
    mtn_operator *op = mtn_loop_operator(loop);
    if (!op)
        return NULL;
    mtn_field *x = mtn_work_vector(op, "pattern"), *y = mtn_work_vector(op, "image");
    op->layout->type->copy_sides(x, *find_vectors(loop).x, false);
    op->layout->type->copy_sides(y, *find_vectors(loop).x, false);
    mtn_matrix *matrix = mtn_ok(loop->ctx) ? op->assemble(op, x, y, NULL, 1) : NULL;
    mtn_field_destroy(y);
    mtn_field_destroy(x);
    mtn_operator_destroy(op);
    return matrix;
}

mtn_solver *mtn_loop_solver(mtn_loop *loop, const mtn_solver_desc *desc) {
    return mtn_solver_owning(mtn_loop_operator(loop), desc);
}
