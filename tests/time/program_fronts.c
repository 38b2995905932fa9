/* Fisher's equation with a source that changes in time, by any method, in a run. */
#include <math.h>
#include <muntin.h>

static void fisher(const mtn_box *box, void *time) {
    const double *u = box->in[0], growth = 1 + *(double *)time;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = u[c - 1] + u[c + 1] + u[c - box->stride[1]] + u[c + box->stride[1]] -
                         4 * u[c] + growth * u[c] * (1 - u[c]);
}

static double bump(const double x[3], void *user) {
    (void)user;
    return 1 / (1 + x[0] * x[0] + 2 * x[1] * x[1]);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    double time;
    const double end = mtn_option_time(ctx, 1), dt = mtn_option_real(ctx, "dt", 1e9, "at most");
    const mtn_integrator_desc desc =
        MTN_INTEGRATOR(.method = (mtn_time_method)mtn_option_int(ctx, "method", 0, "its number"),
                       .tolerance = mtn_option_real(ctx, "tolerance", 0, "or 0"), .time = &time);
    mtn_grid *grid =
        mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {14, 6}, .boundary = MTN_EVEN));
    mtn_field *u = mtn_grid_field(grid, "u"), *rate = mtn_grid_field(grid, "rate");
    mtn_grid_fill(grid, u, bump, NULL);
    mtn_integrator *integrator = mtn_loop_integrator(
        MTN_GRID_LOOP(grid, fisher, &time, MTN_READS(u), MTN_WRITES(rate)), &desc);
    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track(run, u);
    while (mtn_run_step(run))
        mtn_run_integrate(run, integrator, dt);
    mtn_report(ctx, "total", mtn_field_sum(u));
    mtn_report_int(ctx, "taken", mtn_integrator_steps(integrator));
    mtn_report_int(ctx, "stages", mtn_integrator_stages(integrator));
    return mtn_finish(ctx);
}
