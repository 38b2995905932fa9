/* Molecular dynamics: a Lennard-Jones crystal melts in a periodic box. Units are reduced. */
#include <math.h>
#include <muntin.h>

static const double CUTOFF = 2.5;

typedef struct {
    const mtn_layout *layout;
    int64_t cells; /* along each side */
    double spacing, temperature;
} lattice;

/* What one neighbour adds to an atom's force, and to its half of their energy. */
static inline void attract(const mtn_pair *pair, double *terms, void *user) {
    (void)user;
    const double edge = 1 / pow(CUTOFF, 6), shift = 4 * edge * (edge - 1);
    const double s2 = 1 / pair->distance_squared, s6 = s2 * s2 * s2;
    for (int axis = 0; axis < 3; axis++)
        terms[axis] = 24 * s2 * s6 * (1 - 2 * s6) * pair->offset[axis];
    terms[3] = (4 * s6 * (s6 - 1) - shift) / 2;
}
MTN_PAIR_SUMS(add_attractions, attract, 4)

/* A face-centred cubic lattice. All follows from the ids, and so is the same on any ranks. */
static void crystallise(const mtn_range *range, void *user) {
    const lattice *crystal = user;
    for (int64_t i = range->first; i < range->end; i++) {
        double *x = range->out[0] + 3 * i, *v = range->out[1] + 3 * i;
        const int64_t id = mtn_layout_id(crystal->layout, i), site = id % 4;
        mtn_random_normal(1, id, 0, 3, v);
        for (int64_t axis = 0, cell = id / 4; axis < 3; axis++, cell /= crystal->cells) {
            const double offset = site < 3 && site != axis ? 0.5 : 0;
            x[axis] = crystal->spacing * ((double)(cell % crystal->cells) + offset);
            v[axis] *= sqrt(crystal->temperature);
        }
    }
}

static double energy_per_atom(const mtn_field *velocity, const mtn_field *potential) {
    const double atoms = (double)mtn_layout_total(mtn_field_layout(velocity));
    return (mtn_field_dot(velocity, velocity) / 2 + mtn_field_sum(potential)) / atoms;
}

int main(int argc, char **argv) {
    mtn_context *ctx = mtn_start(&argc, &argv);
    int64_t n = mtn_option_int(ctx, "cells", 10, "lattice cells per side, of four atoms each");
    int64_t steps = mtn_option_steps(ctx, 1000);
    double heat = mtn_option_real(ctx, "temperature", 1.44, "at the start");
    double room = mtn_option_real(ctx, "room", 1, "length of the box in x, over the crystal's");
    double dt = mtn_option_real(ctx, "dt", 0.005, "time step");
    if (n < 1 || n > 100000)
        mtn_option_refuse(ctx, "cells", "give 1 to 100000");
    if (heat < 0 || room < 1)
        mtn_option_refuse(ctx, heat < 0 ? "temperature" : "room", "give at least %d", heat >= 0);

    const double spacing = cbrt(4 / 0.8442), side = spacing * (double)n;
    mtn_particles_desc box = MTN_PARTICLES(.count = mtn_ok(ctx) ? 4 * n * n * n : 0,
                                           .cutoff = CUTOFF, .upper = {room * side, side, side});
    mtn_particles *atoms = mtn_particles_create(ctx, &box);
    mtn_layout *layout = mtn_particles_layout(atoms);
    mtn_field *position = mtn_particles_positions(atoms);
    mtn_field *velocity = mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3);
    mtn_field *force = mtn_field_create(layout, "Force", MTN_DOUBLE, 3);
    mtn_field *potential = mtn_field_create(layout, "Potential", MTN_DOUBLE, 1);

    lattice crystal = {layout, n, spacing, heat};
    mtn_loop *start = mtn_layout_loop(layout, crystallise, &crystal);
    mtn_loop_writes(start, position);
    mtn_loop_writes(start, velocity);
    mtn_loop_iterate(start, 1);

    mtn_loop *forces = MTN_SUM_LOOP(atoms, add_attractions, NULL, MTN_WRITES(force, potential));
    mtn_loop_iterate(forces, 1);
    mtn_report(ctx, "energy_start", energy_per_atom(velocity, potential));

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_equal_steps(run, dt);
    mtn_run_track(run, position);
    mtn_run_track(run, velocity);
    mtn_run_track(run, potential);
    mtn_run_keep(run, force);
    while (mtn_run_step(run)) { /* velocity Verlet */
        mtn_field_axpby(velocity, dt / 2, force, 1);
        mtn_field_axpby(position, dt, velocity, 1);
        mtn_loop_iterate(forces, 1);
        mtn_field_axpby(velocity, dt / 2, force, 1);
    }

    mtn_report(ctx, "energy_end", energy_per_atom(velocity, potential));
    mtn_report(ctx, "imbalance", mtn_particles_imbalance(atoms));
    mtn_report_int(ctx, "rebalances", mtn_particles_rebalances(atoms));
    return mtn_finish(ctx);
}
