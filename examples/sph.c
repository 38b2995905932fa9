/* Sod's shock tube in 2-D, by smoothed particles. One loop over pairs finds the density, and a
 * second the forces, from the same lists. The box is periodic, with the dense gas at x < 0. */
#include <math.h>
#include <muntin.h>

static const double GAMMA = 1.4, PI = 3.14159265358979323846, COURANT = 0.1;
enum { ROWS = 14 };

typedef struct {
    const mtn_layout *layout;
    int64_t dense_columns;
    double gap, support; /* between rows; and the reach of the smoothing, Wendland's C2 */
    mtn_field *mass, *density, *velocity, *drift;
    mtn_loop *densities, *forces;
} tube;

static inline double peak(const tube *gas) {
    return 7 / (PI * gas->support * gas->support);
}

static inline void add_mass(const mtn_pair *pair, double *terms, void *user) {
    const tube *gas = user;
    const double q = sqrt(pair->distance_squared) * (1 / gas->support), rest = 1 - q;
    terms[0] = pair->in[0][pair->other] * peak(gas) * (rest * rest) * (rest * rest) * (1 + 4 * q);
}
MTN_PAIR_SUMS(add_masses, add_mass, 1)

/* The acceleration and the heating, by pressure and by Monaghan's viscosity. */
static inline void push(const mtn_pair *pair, double *terms, void *user) {
    const tube *gas = user;
    const double *mass = pair->in[0], *rho = pair->in[1], *v = pair->in[2], *u = pair->in[3];
    const int64_t i = pair->slot, j = pair->other;
    const double r = sqrt(pair->distance_squared), rest = 1 - r * (1 / gas->support);
    const double slope =
        mass[j] * rest * rest * rest * (20 * peak(gas) / (gas->support * gas->support));
    const double closing =
        (v[3 * i] - v[3 * j]) * pair->offset[0] + (v[3 * i + 1] - v[3 * j + 1]) * pair->offset[1];
    const double speed = (closing + fabs(closing)) / (2 * r); /* 0 if they part */
    const double signal = sqrt(GAMMA * (GAMMA - 1) * (u[i] + u[j]) / 2) + 1.5 * speed;
    const double viscous = 2 * signal * speed / (rho[i] + rho[j]);
    const double own = (GAMMA - 1) * u[i] / rho[i], other = (GAMMA - 1) * u[j] / rho[j];
    for (int axis = 0; axis < 3; axis++)
        terms[axis] = -(own + other + viscous) * slope * pair->offset[axis];
    terms[3] = (own + viscous / 2) * slope * closing;
}
MTN_PAIR_SUMS(add_pushes, push, 4)

static void find_rates(double time, void *user) {
    (void)time;
    const tube *gas = user;
    mtn_field_axpby(gas->density, peak(gas), gas->mass, 0); /* a particle's own part */
    mtn_loop_iterate(gas->densities, 1);
    mtn_loop_iterate(gas->forces, 1);
    mtn_field_copy(gas->drift, gas->velocity);
}

/* Columns are closer in the dense gas, which will stretch. Densities are 1 and 1/8, and pressures 1
 * and 1/10. */
static void fill(const mtn_range *range, void *user) {
    const tube *gas = user;
    for (int64_t i = range->first; i < range->end; i++) {
        const int64_t id = mtn_layout_id(gas->layout, i), column = id / ROWS - gas->dense_columns;
        const double width = gas->gap * (column < 0 ? 1 : 4) / 3;
        range->out[0][3 * i] = ((double)column + 0.5) * width;
        range->out[0][3 * i + 1] = ((double)(id % ROWS) + 0.5) * gas->gap;
        range->out[0][3 * i + 2] = 0;
        range->out[1][i] = (column < 0 ? 1 : 0.125) * width * gas->gap;
        range->out[2][i] = (column < 0 ? 1 : 0.8) / (GAMMA - 1);
    }
}

/* At t = 0.2 the contact is at x = 0.185, with a plateau on either side. */
static void survey(const mtn_range *range, void *user) {
    (void)user;
    for (int64_t i = range->first; i < range->end; i++) {
        const double x = range->in[0][3 * i], rho = range->in[1][i], u = range->in[2][i];
        const bool left = fabs(x - 0.08) < 0.04, right = fabs(x - 0.27) < 0.03;
        const double terms[] = {left, right, left * rho, right * rho,
                                (left || right) * (GAMMA - 1) * rho * u};
        for (int k = 0; k < 5; k++)
            range->terms[k][i] = terms[k];
    }
}

static void report_plateaus(mtn_context *ctx, mtn_field *x, mtn_field *density, mtn_field *energy) {
    const mtn_declaration state = MTN_READS_POINTWISE(x, density, energy);
    mtn_loop *sums = mtn_loop_uses(mtn_layout_loop(mtn_field_layout(x), survey, NULL), 1, &state);
    for (int k = 0; k < 5; k++)
        mtn_loop_reduces(sums, MTN_SUM);
    mtn_loop_iterate(sums, 1);
    const double left = mtn_loop_result(sums, 0), right = mtn_loop_result(sums, 1);
    mtn_report(ctx, "density_left", mtn_loop_result(sums, 2) / left);
    mtn_report(ctx, "density_right", mtn_loop_result(sums, 3) / right);
    mtn_report(ctx, "pressure", mtn_loop_result(sums, 4) / (left + right));
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    const int64_t n = mtn_option_int(ctx, "size", 160, "rows that would fit a unit of length");
    const double end = mtn_option_time(ctx, 0.2);
    if (n < 40 || n > 100000000)
        mtn_option_refuse(ctx, "size", "give 40 to 100000000");
    const int64_t dense = mtn_ok(ctx) ? 9 * n / 5 : 0, light = dense / 3;
    tube gas = {.dense_columns = dense, .gap = 1 / fmax((double)n, 1)};
    gas.support = 4.5 * gas.gap;
    mtn_particles_desc box =
        MTN_PARTICLES(.count = (dense + light) * ROWS, .cutoff = gas.support,
                      .lower = {(double)-dense * gas.gap / 3},
                      .upper = {(double)light * gas.gap * 4 / 3, ROWS * gas.gap});
    mtn_particles *particles = mtn_particles_create(ctx, &box);
    mtn_layout *layout = mtn_particles_layout(particles);
    mtn_field *x = mtn_particles_positions(particles);
    mtn_field *u = mtn_field_create(layout, "InternalEnergy", MTN_DOUBLE, 1);
    mtn_field *acceleration = mtn_field_create(layout, "Acceleration", MTN_DOUBLE, 3);
    mtn_field *heating = mtn_field_create(layout, "Heating", MTN_DOUBLE, 1);
    gas.layout = layout;
    gas.mass = mtn_field_create(layout, "Masses", MTN_DOUBLE, 1);
    gas.density = mtn_field_create(layout, "Density", MTN_DOUBLE, 1);
    gas.velocity = mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3);
    gas.drift = mtn_field_create(layout, "Drift", MTN_DOUBLE, 3);
    const mtn_declaration start = MTN_WRITES(x, gas.mass, u);
    mtn_loop_iterate(mtn_loop_uses(mtn_layout_loop(layout, fill, &gas), 1, &start), 1);

    gas.densities = MTN_SUM_LOOP(particles, add_masses, &gas, MTN_READS(gas.mass),
                                 MTN_UPDATES_POINTWISE(gas.density));
    gas.forces =
        MTN_SUM_LOOP(particles, add_pushes, &gas, MTN_READS(gas.mass, gas.density, gas.velocity, u),
                     MTN_WRITES(acceleration, heating));
    mtn_field *state[] = {x, gas.velocity, u}, *rates[] = {gas.drift, acceleration, heating};
    mtn_integrator_desc method =
        MTN_INTEGRATOR(.method = MTN_SSP_RK2, .rate = find_rates, .user = &gas);
    mtn_integrator *heun = mtn_integrator_create(3, state, rates, &method);

    mtn_run *run = mtn_run_open_timed(ctx, end);
    mtn_run_track_fields(run, 5, (mtn_field *[]){x, gas.velocity, u, gas.mass, gas.density});
    find_rates(0, &gas);
    while (mtn_run_step(run))
        mtn_run_integrate(run, heun, COURANT * gas.support);

    report_plateaus(ctx, x, gas.density, u);
    return mtn_finish(ctx);
}
