/* A run on a mesh, in which each rank adds the coordinates to its nodes, ghosts included. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 8);
    mtn_mesh *mesh = mtn_mesh_read(ctx, mtn_argument(ctx, "MESH", "a Gmsh file"));
    mtn_layout *nodes = mtn_mesh_nodes(mesh);
    mtn_field *sums = mtn_field_create(nodes, "sums", MTN_DOUBLE, 3);
    const double *x = mtn_field_data(mtn_mesh_coordinates(mesh));
    double *sum = mtn_field_data(sums);

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, sums);
    while (mtn_run_step(run))
        for (int64_t k = 0; k < 3 * mtn_layout_slots(nodes); k++) {
            double expected = 0;
            for (int64_t step = 0; step < mtn_run_current_step(run); step++)
                expected += x[k];
            if (sum[k] != expected)
                mtn_fail(ctx, MTN_FAILED, "slot %lld has a wrong value", (long long)(k / 3));
            sum[k] += x[k];
        }
    return mtn_finish(ctx);
}
