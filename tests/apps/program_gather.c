/* What no example does: samples an adaptive grid, adds terms by id, transfers the sums by a map,
 * and solves for them with the factors of a loop. */
#include <muntin.h>

enum { SIDE = 6, CELLS = SIDE * SIDE, SLOTS = 1024 /* with room for ghosts and padding */ };

static double ridge(const double x[3], void *user) {
    (void)user;
    return x[0] + x[1] < 0.3;
}

static void minus_laplacian(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] =
            4 * u[c] - u[c - 1] - u[c + 1] - u[c - box->stride[1]] - u[c + box->stride[1]];
}

static void sample_ridge(mtn_context *ctx, mtn_field *to) {
    mtn_adaptive *grid = mtn_adaptive_create(
        ctx, &(mtn_grid_desc)MTN_GRID(.size = {16, 8}, .upper = {1, 1}, .boundary = MTN_EVEN),
        &(mtn_adaptive_desc)MTN_ADAPTIVE(2, {4, 4}));
    mtn_field *height = mtn_adaptive_field(grid, "height");
    mtn_adaptive_fill(grid, height, ridge, NULL);
    mtn_adaptive_regrid(grid, mtn_adaptive_gradient_tags(grid, height, 0, 0.5, 0));
    mtn_adaptive_sample(to, height);
}

/* Each cell adds its id to the opposite cell of `from`, and then takes that one's value. */
static void add_and_mirror(mtn_context *ctx, mtn_field *to, mtn_field *from) {
    const mtn_layout *layout = mtn_field_layout(from);
    int64_t opposite[SLOTS] = {0};
    mtn_accumulator *sums = mtn_accumulator_create(layout, 1);
    MTN_FOR_OWNED(layout, slot) {
        opposite[slot] = CELLS - 1 - mtn_layout_id(layout, slot);
        mtn_accumulator_add(sums, 0, 1, &opposite[slot], &(double){(double)opposite[slot]});
    }
    mtn_accumulator_flush(sums, from);
    mtn_accumulator_destroy(sums);
    mtn_transfer *mirror = mtn_transfer_create(
        ctx, &(mtn_transfer_desc)MTN_TRANSFER(layout, layout, .source_ids = opposite));
    mtn_transfer_forward(mirror, &to, &from);
    mtn_transfer_backward(mirror, &from, &to);
    mtn_transfer_destroy(mirror);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    mtn_grid *grid = mtn_grid_create(
        ctx, &(mtn_grid_desc)MTN_GRID(.size = {SIDE, SIDE}, .upper = {1, 1}, .boundary = MTN_ODD));
    mtn_field *u = mtn_grid_field(grid, "u"), *f = mtn_grid_field(grid, "f");
    sample_ridge(ctx, u);
    add_and_mirror(ctx, f, u);
    mtn_solver *solver =
        mtn_loop_solver(MTN_GRID_LOOP(grid, minus_laplacian, NULL, MTN_READS(u), MTN_WRITES(f)),
                        &(mtn_solver_desc)MTN_SOLVER(.preconditioner = MTN_DIRECT));
    if (!mtn_solver_solve(solver, f, u))
        mtn_fail(ctx, MTN_FAILED, "no solution: %s", mtn_solver_outcome(solver));
    mtn_field_write_result(1, &u);
    return mtn_finish(ctx);
}
