/* Particle-in-cell: two cold beams of electrons pass through each other at speeds of 1 and -1, and
 * roll up into a vortex in phase space. Time is in units of the inverse plasma frequency. */
#include <math.h>
#include <muntin.h>

enum { CELLS = 128 };
enum { SETTLED = 150, STILL_LINEAR = 250 }; /* the steps between which one mode grows alone */
static const double DT = 0.1, WAVENUMBER = 0.61237243569579452; /* sqrt(3 / 8) grows fastest */
static const double LENGTH = 2 * 3.14159265358979323846 / 0.61237243569579452;

static void minus_laplacian(const mtn_box *box, void *user) {
    (void)user;
    const double *phi = box->in[0], h = box->spacing[0];
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (2 * phi[c] - phi[c - 1] - phi[c + 1]) / (h * h);
}

static void gradient(const mtn_box *box, void *user) {
    (void)user;
    MTN_FOR_CELLS(box, c)
        box->out[0][c] = (box->in[0][c + 1] - box->in[0][c - 1]) / (2 * box->spacing[0]);
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t steps = mtn_option_steps(ctx, 550);
    const int64_t per_beam = CELLS * mtn_option_int(ctx, "size", 50, "a beam's electrons per cell");
    if (per_beam < 1)
        mtn_option_refuse(ctx, "size", "must be at least 1");
    mtn_option_rebalance(ctx);
    mtn_grid_desc line = MTN_GRID(.size = {CELLS}, .upper = {LENGTH}, .boundary = MTN_PERIODIC);
    mtn_grid *grid = mtn_grid_create(ctx, &line);
    mtn_field *rho = mtn_grid_field(grid, "rho"), *phi = mtn_grid_field(grid, "phi");
    mtn_field *pull = mtn_grid_field(grid, "pull"); /* on an electron, which is -E */
    mtn_loop *gauss = MTN_GRID_LOOP(grid, minus_laplacian, NULL, MTN_READS(phi), MTN_WRITES(rho));
    mtn_loop *find_pull = MTN_GRID_LOOP(grid, gradient, NULL, MTN_READS(phi), MTN_WRITES(pull));
    mtn_solver *poisson =
        mtn_loop_solver(gauss, &(mtn_solver_desc)MTN_SOLVER(.constant_null_space = true));

    mtn_particles *electrons = mtn_grid_particles(grid, 2 * per_beam);
    mtn_layout *layout = mtn_particles_layout(electrons);
    mtn_field *position = mtn_particles_positions(electrons);
    mtn_field *velocity = mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3);
    mtn_field *acceleration = mtn_field_create(layout, "Acceleration", MTN_DOUBLE, 3);
    double(*x)[3] = mtn_field_edit(position), (*v)[3] = mtn_field_edit(velocity);
    MTN_FOR_OWNED(layout, i) {
        const int64_t id = mtn_layout_id(layout, i);
        const double even = ((double)(id % per_beam) + 0.5) * LENGTH / (double)per_beam;
        x[i][0] = even - 1e-6 * sin(WAVENUMBER * even);
        v[i][0] = id < per_beam ? 1 : -1;
    }

    double log_start = 0, growth_rate = 0;
    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_equal_steps(run, DT);
    mtn_run_track_fields(run, 3, (mtn_field *[]){position, velocity, phi});
    mtn_run_keep_real(run, "log_start", &log_start);
    mtn_run_keep_real(run, "growth_rate", &growth_rate);
    while (mtn_run_step(run)) {
        mtn_field_fill(rho, 1); /* the ions, which stay put */
        mtn_particles_deposit(electrons, MTN_CLOUD_IN_CELL, rho, -0.5 * CELLS / (double)per_beam,
                              NULL, 0);
        if (!mtn_solver_solve(poisson, rho, phi))
            mtn_fail(ctx, MTN_FAILED, "no potential: %s", mtn_solver_outcome(poisson));
        mtn_loop_iterate(find_pull, 1);
        mtn_particles_sample(electrons, MTN_CLOUD_IN_CELL, pull, acceleration, 0);
        mtn_field_axpby(velocity, DT, acceleration, 1); /* leapfrog */
        mtn_field_axpby(position, DT, velocity, 1);
        mtn_particles_update(electrons);

        const int64_t step = mtn_run_current_step(run), start = step < SETTLED ? 0 : SETTLED;
        const double log_field = log(mtn_field_norm(pull, MTN_NORM_2));
        if (step == start)
            log_start = log_field;
        else if (step <= STILL_LINEAR)
            growth_rate = (log_field - log_start) / (DT * (double)(step - start));
    }
    mtn_report(ctx, "growth_rate", growth_rate);
    return mtn_finish(ctx);
}
