/* A run on two sets of particles, whose fields have the same names, beside a grid. */
#include <muntin.h>

static void add_step(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = box->in[0][c] + 1;
}

/* Each step moves a particle by its id plus `speed`, and removes the one whose id is `doomed`. */
static void advance(mtn_context *ctx, mtn_particles *set, double speed, int64_t doomed) {
    const mtn_layout *layout = mtn_particles_layout(set);
    double(*x)[3] = mtn_field_edit(mtn_particles_positions(set));
    bool *gone = mtn_alloc(ctx, mtn_layout_owned(layout), sizeof *gone);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
        x[slot][0] += (double)mtn_layout_id(layout, slot) + speed;
        gone[slot] = mtn_layout_id(layout, slot) == doomed;
    }
    mtn_particles_remove(set, gone);
    mtn_particles_update(set);
    mtn_free(ctx, gone);
}

int main(int argc, char **argv) {
    mtn_context *ctx =
        mtn_start_program(&argc, &argv, &(mtn_program_desc)MTN_PROGRAM(.other_suffix = ".csv"));
    const int64_t steps = mtn_option_steps(ctx, 4);
    const bool twice = mtn_option_flag(ctx, "twice", "track one field twice");
    const bool grid_first = mtn_option_flag(ctx, "grid-first", "track the grid's field first");
    mtn_particles *ions = mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 6));
    mtn_particles *dust = mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 9));
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {4, 3}));
    mtn_field *age = mtn_grid_field(grid, "age");
    mtn_loop *loop = mtn_grid_loop(grid, add_step, NULL);
    mtn_loop_updates(loop, age);

    mtn_run *run = mtn_run_open(ctx, steps);
    if (grid_first)
        mtn_run_track(run, age);
    mtn_run_track(run, mtn_particles_positions(ions));
    mtn_run_track(run, mtn_particles_positions(dust));
    if (!grid_first)
        mtn_run_track(run, age);
    mtn_run_track(run, mtn_field_create(mtn_particles_layout(ions), "age", MTN_INT32, 1));
    if (twice)
        mtn_run_keep(run, mtn_particles_positions(dust));
    while (mtn_run_step(run)) {
        advance(ctx, ions, 1, mtn_run_current_step(run));
        advance(ctx, dust, 100, 2 * mtn_run_current_step(run) + 1);
        mtn_loop_iterate(loop, 1);
    }
    return mtn_finish(ctx);
}
