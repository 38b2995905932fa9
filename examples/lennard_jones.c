/* Molecular dynamics: a Lennard-Jones crystal melts in a periodic box. Units are reduced. */
#include <math.h>
#include <muntin.h>

typedef struct {
    mtn_field *position, *velocity, *force, *potential;
    double cutoff, kick, drift;
} fluid;

MTN_KERNEL static void attract(const mtn_pairs *pairs, void *user) {
    const fluid *f = user;
    double(*force)[3] = mtn_field_data(f->force), *potential = mtn_field_data(f->potential);
    const double edge = 1 / pow(f->cutoff, 6), shift = 4 * edge * (edge - 1);
    for (int64_t i = pairs->first; i < pairs->end; i++) {
        double sum[3] = {0}, energy = 0;
        MTN_FOR_PAIRS(pairs, i, p) {
            const double s2 = 1 / pairs->distance_squared[p], s6 = s2 * s2 * s2;
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += 24 * s2 * s6 * (1 - 2 * s6) * pairs->offset[axis][p];
            energy += 4 * s6 * (s6 - 1) - shift;
        }
        for (int axis = 0; axis < 3; axis++)
            force[i][axis] = sum[axis];
        potential[i] = energy / 2; /* the other half is the neighbours' */
    }
}

static void kick_and_drift(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const fluid *f = user;
    double *x = mtn_field_data(f->position), *v = mtn_field_data(f->velocity);
    const double *force = mtn_field_data(f->force);
    for (int64_t k = 3 * first; k < 3 * end; k++) {
        v[k] += f->kick * force[k];
        x[k] += f->drift * v[k];
    }
}

/* A face-centred cubic lattice. All follows from the ids, and so is the same on any layout. */
static void crystal(const fluid *f, int64_t cells, double spacing, double temperature) {
    const mtn_layout *layout = mtn_field_layout(f->position);
    double(*x)[3] = mtn_field_data(f->position), (*v)[3] = mtn_field_data(f->velocity);
    for (int64_t i = 0; i < mtn_layout_owned(layout); i++) {
        const int64_t id = mtn_layout_id(layout, i), site = id % 4;
        mtn_random_normal(1, id, 0, 3, v[i]);
        for (int64_t axis = 0, cell = id / 4; axis < 3; axis++, cell /= cells) {
            x[i][axis] = spacing * ((double)(cell % cells) + (site < 3 && site != axis ? 0.5 : 0));
            v[i][axis] *= sqrt(temperature);
        }
    }
}

static double energy_per_atom(const fluid *f) {
    const double atoms = (double)mtn_layout_total(mtn_field_layout(f->position));
    return (mtn_field_dot(f->velocity, f->velocity) / 2 + mtn_field_sum(f->potential)) / atoms;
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
    mtn_particles_desc box = MTN_PARTICLES(.count = mtn_ok(ctx) ? 4 * n * n * n : 0, .cutoff = 2.5,
                                           .upper = {room * side, side, side});
    mtn_particles *atoms = mtn_particles_create(ctx, &box);
    mtn_layout *layout = mtn_particles_layout(atoms);
    fluid f = {.position = mtn_particles_positions(atoms), .cutoff = box.cutoff, .kick = dt / 2};
    f.velocity = mtn_field_create(layout, "Velocities", MTN_DOUBLE, 3);
    f.force = mtn_field_create(layout, "Force", MTN_DOUBLE, 3);
    f.potential = mtn_field_create(layout, "Potential", MTN_DOUBLE, 1);
    crystal(&f, n, spacing, heat);
    mtn_particles_for_pairs(atoms, attract, &f, 0, NULL);
    mtn_report(ctx, "energy_start", energy_per_atom(&f));

    mtn_run *run = mtn_run_open(ctx, steps);
    mtn_run_track(run, f.position);
    mtn_run_track(run, f.velocity);
    mtn_run_track(run, f.potential);
    mtn_run_keep(run, f.force);
    while (mtn_run_step(run)) { /* velocity Verlet */
        f.drift = dt;
        mtn_particles_for_each(atoms, kick_and_drift, &f);
        mtn_particles_for_pairs(atoms, attract, &f, 0, NULL);
        f.drift = 0;
        mtn_particles_for_each(atoms, kick_and_drift, &f);
    }

    mtn_report(ctx, "energy_end", energy_per_atom(&f));
    mtn_report(ctx, "imbalance", mtn_particles_imbalance(atoms));
    mtn_report_int(ctx, "rebalances", mtn_particles_rebalances(atoms));
    return mtn_finish(ctx);
}
