/* Hands values from step to step in fields that it never names to its run; --do says how. */
#include <muntin.h>

enum { PLAIN, POINTER, SOMETIMES, NAMESAKES, REPLACED, SKIPS, LATE, PARTICLES, READS_AFTER };
enum { STAYS, BREAKS, DESTROYS, ONE_BREAKS, FAILS, ENDS };

static double ramp(const double x[3], void *user) {
    return *(const double *)user + x[0];
}

/* Through a pointer, which only the rank that has the first point takes. */
static void add_to_first(mtn_field *field) {
    const mtn_box *own = mtn_grid_owned(field);
    MTN_FOR_CELLS_AT(own, c, i, j, k) {
        if (i + j + k == 0)
            ((double *)mtn_field_data(field))[c] += 1;
    }
}

static double thin_out(mtn_particles *particles, int64_t step) {
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *positions = mtn_particles_positions(particles);
    double(*x)[3] = mtn_field_edit(positions);
    bool gone[64] = {0};
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
        x[slot][0] += 0.001 * (double)mtn_layout_id(layout, slot);
        gone[slot] = mtn_layout_id(layout, slot) == 2 * step;
    }
    mtn_particles_remove(particles, gone);
    mtn_particles_update(particles);
    return mtn_field_sum(positions);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int what = mtn_option_choice(
        ctx, "do", "plain|pointer|sometimes|namesakes|replaced|skips|late|particles|reads-after", 0,
        "how values are handed on");
    const int leave = mtn_option_choice(ctx, "leave", "no|break|destroy|one|error|end", 0,
                                        "how the loop is left, after 3 steps");
    double offset = mtn_option_real(ctx, "offset", 1, "of the constant");
    mtn_option_mark_control(ctx, "offset");
    const int64_t steps = mtn_option_steps(ctx, 7);
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {16}, .upper = {1}));
    mtn_field *u = mtn_grid_field(grid, "u"), *constant = mtn_grid_field(grid, "constant");
    mtn_field *scratch = mtn_grid_field(grid, what == NAMESAKES ? "" : "scratch");
    mtn_field *v = what == LATE ? NULL : mtn_grid_field(grid, what == NAMESAKES ? "" : "v");
    mtn_particles *particles =
        what == PARTICLES ? mtn_particles_create(
                                ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 20, .upper = {1}))
                          : NULL;
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, u);
    if (what != SKIPS || !mtn_run_restarted(run))
        mtn_grid_fill(grid, constant, ramp, &offset);
    while (mtn_run_step(run)) {
        const int64_t step = mtn_run_current_step(run);
        v = v ? v : mtn_grid_field(grid, "v");
        mtn_field_multiply(scratch, constant, constant);
        if (what == POINTER) {
            add_to_first(v);
        } else if (what == SOMETIMES) {
            if (step % 3 == 0)
                mtn_field_fill(v, (double)step + 1);
        } else if (what == REPLACED) {
            mtn_field *next = mtn_grid_field(grid, "v");
            mtn_field_copy(next, v);
            mtn_field_axpby(next, 1, scratch, 0.5);
            mtn_field_destroy(v);
            v = next;
        } else {
            mtn_field_axpby(v, particles ? thin_out(particles, step) : 1, scratch, 0.5);
        }
        mtn_field_axpby(u, 1, v, 1);
        if (step == 2 && leave == FAILS)
            mtn_fail(ctx, MTN_FAILED, "the step went wrong");
        if (step == 2 && leave == ENDS)
            mtn_run_end(run);
        if (step == 2 && leave != STAYS && (leave != ONE_BREAKS || mtn_rank(ctx) == 0))
            break;
    }
    if (what == READS_AFTER)
        mtn_report(ctx, "scratch", mtn_field_sum(scratch));
    if (leave == DESTROYS)
        mtn_grid_destroy(grid);
    return mtn_finish(ctx);
}
