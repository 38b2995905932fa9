/* A run that declares a solver's options. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 1);
    mtn_solver_desc settings = MTN_SOLVER(.tolerance = 1e-6);
    mtn_option_solver(ctx, "pressure", &settings);
    const mtn_grid_desc line = MTN_GRID(.size = {4});
    mtn_field *pressure = mtn_grid_field(mtn_grid_create(ctx, &line), "p");
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_keep(run, pressure);
    while (mtn_run_step(run))
        mtn_field_fill(pressure, settings.tolerance);
    return mtn_finish(ctx);
}
