/* Times the fixed cost of a step: a loop with a reduction on 4 x 4 cells, under a run. */
#include "bench.h"
#include <muntin.h>

static void relax(const mtn_box *box, void *user) {
    (void)user;
    const double *u = box->in[0];
    const ptrdiff_t row = box->stride[1];
    MTN_FOR_CELLS(box, c)
        box->terms[0][c] = box->out[0][c] =
            1 + 0.25 * (u[c - 1] + u[c + 1] + u[c - row] + u[c + row]);
}

typedef struct {
    mtn_run *run;
    mtn_loop *loop;
    double sum;
} problem;

static void count_step(void *user) {
    mtn_run_step(((problem *)user)->run);
}

static void take_step(void *user) {
    problem *tiny = user;
    mtn_run_step(tiny->run);
    mtn_loop_iterate(tiny->loop, 1);
    tiny->sum = mtn_loop_result(tiny->loop, 0);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const double budget = mtn_option_real(ctx, "budget", 1, "seconds to measure each row for");
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {4, 4}));
    mtn_field *u = mtn_grid_field(grid, "u");
    problem tiny = {mtn_run_open(ctx, MTN_ENDLESS), mtn_grid_loop(grid, relax, NULL), 0};
    mtn_loop_updates(tiny.loop, u);
    mtn_loop_reduces(tiny.loop, MTN_SUM);
    mtn_run_keep(tiny.run, u);
    if (mtn_agree(ctx)) {
        const double whole = bench_repeat(take_step, &tiny, budget);
        bench_print("whole step", whole, tiny.sum);
        bench_print("run alone", bench_repeat(count_step, &tiny, budget), tiny.sum);
    }
    mtn_run_end(tiny.run);
    return mtn_finish(ctx);
}
