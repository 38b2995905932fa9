/* A run whose steps land on its snapshots, with a fixed step, a varying one, or step control. */
#include <math.h>
#include <muntin.h>

enum { FIXED, VARYING, REJECTING, EQUAL, FORGETFUL };

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const double end = mtn_option_time(ctx, 1), dt = mtn_option_real(ctx, "dt", 0.1, "the step");
    const int rule =
        mtn_option_choice(ctx, "rule", "fixed|varying|rejecting|equal|forgetful", 0, "");
    const char *name = mtn_option_text(ctx, "name", "u", "of the field");
    const char *parts = mtn_option_text(ctx, "parts", "sum,squares", "its components' names");
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {3, 2}));
    mtn_field *u = mtn_grid_field_create(
        grid, &(mtn_grid_field_desc)MTN_GRID_FIELD(.name = name, .components = 2));
    mtn_field_name_components(u, parts);

    mtn_run *run =
        rule == EQUAL ? mtn_run_open(ctx, llround(end / dt)) : mtn_run_open_timed(ctx, end);
    if (rule == EQUAL)
        mtn_run_equal_steps(run, dt);
    mtn_run_track(run, u);
    mtn_log *log = mtn_run_log(run, "steps.csv", "dt");
    for (int64_t batch; (batch = mtn_run_next(run)) > 0;) {
        double step = rule == VARYING ? dt * (1 + sin(9 * mtn_run_time(run)) / 2) : dt;
        if (rule == REJECTING)
            for (step = mtn_run_fit_step(run, 8 * dt); step > dt;)
                step = mtn_run_fit_step(run, step / 3);
        if (rule < EQUAL)
            step = mtn_run_advance(run, step);
        mtn_log_row(log, 1, &step);
        double(*values)[2] = mtn_field_edit(u);
        for (int64_t k = 0; values && k < batch; k++)
            MTN_FOR_OWNED(mtn_field_layout(u), at) {
                values[at][0] += step;
                values[at][1] += step * step;
            }
    }
    return mtn_finish(ctx);
}
