/* muntin-nbody: bodies that move under their own gravity. */
#include "initial.h"
#include "render/render.h"
#include "settings.h"
#include "steps/fixed_step.h"
#include <fenv.h>

typedef struct {
    gravity_field *gravity;
    const renderer *film;
} pending;

/* A restart does not draw the frames from before its checkpoint, so they come first. */
static void catch_up(void *user) {
    const pending *work = user;
    gravity_refresh(work->gravity);
    render_flush(work->film);
}

static void simulate(mtn_context *ctx, const initial_settings *initial, settings chosen,
                     renderer *film) {
    mtn_output_check(ctx, NULL);
    if (chosen.log.path)
        mtn_output_check(ctx, chosen.log.path);
    origin from;
    body_set bodies = initial_bodies(ctx, initial, chosen.decomposition, &from);
    mtn_run *run = mtn_run_open(ctx, chosen.steps);
    if (!mtn_run_restarted(run))
        initial_check_space(initial, &bodies, &from.info);
    settings_complete(&chosen, &bodies, &from, run);
    mtn_field_destroy(from.types);
    render_aim(film, &bodies, chosen.steps, chosen.stepping.end);
    gravity_field gravity =
        gravity_create(&bodies, chosen.tree ? &tree_method : &direct_method, &chosen.law);

    bodies_track(&bodies, run);
    render_keep(film, run);
    if (!mtn_run_restarted(run)) {
        gravity_evaluate(&gravity, NULL);
        const double dt = chosen.stepping.dt;
        if (dt > 0 && chosen.steps > 0 && chosen.law.softening == 0)
            fixed_step_check(&gravity, dt, fmin(chosen.stepping.end, (double)chosen.steps * dt));
    }
    integrator stepper;
    integrator_open(&stepper, &gravity, chosen.stepping, run);
    fixed_step_guard guard = fixed_step_open(&gravity, chosen.stepping, run);
    ledger book;
    ledger_open(&book, &gravity, chosen.log, run);
    pending work = {&gravity, film};
    mtn_run_before_write(run, catch_up, &work);

    while (mtn_run_step(run)) {
        ledger_note(&book);
        render_step(film, &bodies, mtn_run_current_step(run));
        fixed_step_begin(&guard);
        integrator_step(&stepper);
        fixed_step_end(&guard);
        ledger_guard(&book);
    }
    render_finish(film, &bodies);

    mtn_report_int(ctx, "steps", mtn_run_current_step(run));
    mtn_report(ctx, "time", bodies.time);
    if (from.info.time != 0)
        mtn_report(ctx, "time_start", from.info.time);
    ledger_close(&book);
    fixed_step_close(&guard);
    gravity_report(&gravity);
    if (chosen.check_forces)
        gravity_check(&gravity);
}

int main(int argc, char **argv) {
    const mtn_program_desc program =
        MTN_PROGRAM(.purpose = "Moves bodies under their own gravity, by direct sums or a tree.",
                    .other_suffix = ".csv");
    fesetenv(FE_DFL_ENV); /* no traps: kernels find each body's pull on itself, and discard it */
    mtn_context *ctx = mtn_start_program(&argc, &argv, &program);
    const initial_settings initial = initial_options(ctx);
    settings chosen = settings_read(ctx);
    renderer film = render_options(ctx);
    mtn_context *team = render_divide(ctx, &film);
    if (team)
        simulate(team, &initial, chosen, &film);
    return mtn_finish(ctx);
}
