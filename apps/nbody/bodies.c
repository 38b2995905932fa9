/* Makes the bodies' fields. */
#include "bodies.h"

body_set bodies_create(mtn_context *ctx, int64_t count, mtn_decomposition decomposition) {
    const mtn_particles_desc space = MTN_PARTICLES(.count = count, .decomposition = decomposition);
    body_set bodies = {.ctx = ctx, .count = count, .particles = mtn_particles_create(ctx, &space)};
    bodies.layout = mtn_particles_layout(bodies.particles);
    bodies.position = mtn_particles_positions(bodies.particles);
    bodies.velocity = mtn_field_create(bodies.layout, "Velocities", MTN_DOUBLE, 3);
    bodies.mass = mtn_field_create(bodies.layout, "Masses", MTN_DOUBLE, 1);
    bodies.label = mtn_field_create(bodies.layout, "ParticleIDs", MTN_INT64, 1);
    bodies.acceleration = mtn_field_create(bodies.layout, "Acceleration", MTN_DOUBLE, 3);
    bodies.potential = mtn_field_create(bodies.layout, "Potential", MTN_DOUBLE, 1);
    return bodies;
}

void bodies_track(const body_set *bodies, mtn_run *run) {
    mtn_field *const fields[] = {bodies->position, bodies->velocity,     bodies->mass,
                                 bodies->label,    bodies->acceleration, bodies->potential};
    for (size_t i = 0; i < sizeof fields / sizeof(mtn_field *); i++)
        mtn_run_track(run, fields[i]);
}
