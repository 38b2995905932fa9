/* A step of a particle-mesh code, in which rank 1 alone changes the argument that is named. */
#include <muntin.h>

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int odd = mtn_rank(ctx) == 1;
    const int64_t factor = odd * mtn_option_int(ctx, "factor", 0, "is added to the deposit's");
    const int64_t first = odd * mtn_option_int(ctx, "first", 0, "the component to deposit");
    const int64_t spectral = odd * mtn_option_int(ctx, "spectral", 0, "1 for such a solve");
    mtn_grid *grid = mtn_grid_create(ctx, &(mtn_grid_desc)MTN_GRID(.size = {8, 8}));
    mtn_field *rho = mtn_grid_field(grid, "rho");
    mtn_particles *particles = mtn_grid_particles(grid, 10);
    mtn_particles_deposit(particles, MTN_CLOUD_IN_CELL, rho, 1 + (double)factor,
                          mtn_particles_positions(particles), (int)first);
    mtn_fft_poisson(mtn_fft_create(rho, NULL), rho, rho,
                    &(mtn_poisson_desc)MTN_POISSON(.spectral = spectral));
    mtn_report(ctx, "sum", mtn_field_sum(rho));
    return mtn_finish(ctx);
}
