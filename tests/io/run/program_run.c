/* A time-driven run with every kind of state, and options that make things go wrong at a step. */
#include <math.h>
#include <muntin.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    mtn_context *ctx;
    mtn_field *wave, *twice, *counts;
    mtn_loop *move, *derive;
    double time;
    int64_t step_sum;
} state;

static void move(const mtn_box *box, void *user) {
    const double time = ((const state *)user)->time;
    const double *u = box->in[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 0.5 * u[c] + 0.25 * (u[c - 1] + u[c + box->stride[1]]) + time;
}

static void step_number(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (double)box->step;
}

static void double_it(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = 2 * box->in[0][c];
}

static void derive(void *user) {
    mtn_loop_iterate(((state *)user)->derive, 1);
}

/* Ids are dealt out like cards, so that no rank's are in one block. */
static mtn_field *make_counts(mtn_context *ctx, const char *name, int64_t total) {
    int64_t *ids = mtn_alloc(ctx, total, sizeof *ids), owned = 0;
    for (int64_t id = mtn_rank(ctx); ids && id < total; id += mtn_ranks(ctx))
        ids[owned++] = id;
    return mtn_field_create(mtn_layout_create(ctx, owned, ids, 0, NULL), name, MTN_INT32, 2);
}

static mtn_grid *make_fields(state *now) {
    const mtn_boundary driven = {.kind = MTN_CALLBACK, .kernel = step_number};
    const mtn_boundary sides[] = {driven, {.kind = MTN_ODD, .value = 1}, driven, driven};
    const mtn_grid_desc shape = MTN_GRID(.size = {5, 3}, .sides = sides);
    const mtn_grid_field_desc wave = MTN_GRID_FIELD(.name = "wave", .location = MTN_X_FACES);
    const mtn_grid_field_desc twice =
        MTN_GRID_FIELD(.name = "twice", .location = MTN_X_FACES, .boundary = MTN_EVEN);
    mtn_grid *grid = mtn_grid_create(now->ctx, &shape);
    now->wave = mtn_grid_field_create(grid, &wave);
    now->twice = mtn_grid_field_create(grid, &twice);
    now->move = mtn_grid_loop(grid, move, now);
    mtn_loop_updates(now->move, now->wave);
    now->derive = mtn_grid_loop(grid, double_it, NULL);
    mtn_loop_reads_pointwise(now->derive, now->wave);
    mtn_loop_writes(now->derive, now->twice);
    return grid;
}

static void take_step(state *now, int64_t step, double dt) {
    mtn_loop_iterate(now->move, 1);
    const mtn_layout *layout = mtn_field_layout(now->counts);
    int32_t *counts = mtn_field_data(now->counts);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        counts[2 * slot + step % 2] += (int32_t)mtn_layout_id(layout, slot);
    now->time += dt;
    now->step_sum += step;
}

typedef enum { NONE, TERM, USR1, KILL, NAN_TIME, NAN_FIELD, STALL, DIFFER, END, LEAVE } event;

static double not_a_number(const double x[3], void *user) {
    (void)user;
    return x[0] == 2 && x[1] == 1.5 ? NAN : 0;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    mtn_option_run_controls(ctx);
    const double end = mtn_option_real(ctx, "time", 5, "when to end");
    double dt = mtn_option_real(ctx, "dt", 0.125, "the time step");
    mtn_option_choice(ctx, "scheme", "old|new", 0, "has no effect");
    const char *name = mtn_option_text(ctx, "name", "counts", "of the kept field");
    const int64_t ids = mtn_option_int(ctx, "ids", 5, "of the kept field");
    const int64_t pause = mtn_option_int(ctx, "pause", 0, "microseconds a step");
    const int64_t at = mtn_option_int(ctx, "at", 10, "the step in which the event happens");
    const event planned = mtn_option_choice(
        ctx, "event", "none|term|usr1|kill|nan-time|nan-field|stall|differ|end|leave", 0, "");
    const char *const controls[] = {"name", "ids", "pause", "at", "event"};
    for (size_t k = 0; k < sizeof controls / sizeof *controls; k++)
        mtn_option_mark_control(ctx, controls[k]);

    state now = {.ctx = ctx};
    mtn_grid *grid = make_fields(&now);
    now.counts = make_counts(ctx, name, ids);
    mtn_run *run = mtn_run_open(ctx, MTN_ENDLESS);
    mtn_run_track(run, now.wave);
    mtn_run_track(run, now.twice);
    mtn_run_keep(run, now.counts);
    mtn_run_keep_int(run, "step_sum", &now.step_sum);
    mtn_run_until(run, "time", &now.time, end);
    mtn_run_before_write(run, derive, &now);

    const bool last_rank = mtn_rank(ctx) == mtn_ranks(ctx) - 1;
    while (mtn_run_step(run)) {
        const int64_t step = mtn_run_current_step(run);
        take_step(&now, step, dt);
        if (pause > 0)
            usleep((useconds_t)pause);
        const event happens = step + 1 == at ? planned : NONE;
        static const int signals[LEAVE + 1] = {
            [TERM] = SIGTERM, [USR1] = SIGUSR1, [KILL] = SIGKILL};
        if (signals[happens] && last_rank)
            raise(signals[happens]);
        now.time = happens == NAN_TIME ? NAN : now.time;
        now.step_sum += happens == DIFFER && last_rank;
        dt = happens == STALL ? 0 : dt;
        if (happens == NAN_FIELD)
            mtn_grid_fill(grid, now.wave, not_a_number, NULL);
        if (happens == END)
            mtn_run_end(run);
        if (happens == LEAVE)
            break;
    }
    mtn_report(ctx, "time", now.time);
    mtn_report(ctx, "counts", mtn_field_sum(now.counts));
    mtn_report_int(ctx, "step_sum", now.step_sum);
    mtn_report_int(ctx, "steps", mtn_run_current_step(run));
    mtn_report_int(ctx, "restarted", mtn_run_restarted(run));
    return mtn_finish(ctx);
}
