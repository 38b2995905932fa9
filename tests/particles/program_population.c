/* At step s, ids that leave s when divided by 5 die, those that leave s + 1 have a child, and one
 * particle is added. After step 5, all die. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    mtn_run *run = mtn_run_open(ctx, mtn_option_steps(ctx, 4));
    mtn_particles *particles =
        mtn_particles_create(ctx, &(mtn_particles_desc)MTN_PARTICLES(.count = 20));
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *positions = mtn_particles_positions(particles);
    mtn_field *unkept = mtn_field_create(layout, "unkept", MTN_DOUBLE, 1);
    for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
        ((double *)mtn_field_data(unkept))[slot] = mtn_layout_id(layout, slot) == 4;
    mtn_run_track(run, positions);
    while (mtn_run_step(run)) {
        const int64_t step = mtn_run_current_step(run);
        int64_t copies[100];
        bool gone[100];
        double(*x)[3] = mtn_field_data(positions);
        for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++) {
            x[slot][step % 3] += (double)mtn_layout_id(layout, slot);
            copies[slot] = mtn_layout_id(layout, slot) % 5 == step + 1;
        }
        mtn_particles_copy(particles, copies);
        mtn_particles_add(particles, 1);
        for (int64_t slot = 0; slot < mtn_layout_owned(layout); slot++)
            gone[slot] = mtn_layout_id(layout, slot) % 5 == step || step == 5;
        mtn_particles_remove(particles, gone);
        mtn_particles_update(particles);
    }
    mtn_report(ctx, "unkept", mtn_field_sum(unkept));
    return mtn_finish(ctx);
}
