/* Particles as a container. */
#include "neighbours.h"

#include "plan.h"
#include <stdio.h>

static void move(mtn_layout *layout, const int *owners) {
    mtn_particles_move(layout->container, owners);
}

static mtn_geometry geometry(const mtn_layout *layout) {
    const mtn_particles *particles = layout->container;
    mtn_points_form points = {.carried = particles->carried};
    for (int axis = 0; axis < 3; axis++) {
        points.lower[axis] = particles->desc.lower[axis];
        points.period[axis] = particles->period[axis];
    }
    return (mtn_geometry){
        .form = MTN_AS_POINTS, .positions = particles->positions, .points = points};
}

static mtn_phrase place_of_particle(const mtn_layout *layout, int64_t id) {
    (void)layout;
    mtn_phrase place;
    snprintf(place.text, sizeof place.text, "particle %lld", (long long)id);
    return place;
}

static mtn_population population(const mtn_layout *layout) {
    const mtn_particles *particles = layout->container;
    return (mtn_population){"particles", particles->desc.count, particles->next_id, layout};
}

static void set_ids(mtn_layout *layout, int64_t count, const int64_t *ids, int64_t next_id) {
    mtn_particles_set_ids(layout->container, count, ids, next_id);
}

static void update_ghosts(mtn_field *field, bool needed) {
    (void)needed;
    mtn_exchange_array(mtn_plan_exchange(field->layout->plan, 1, &field->entry), field->data);
    mtn_field_ghosts_updated(field, field->layout->plan);
}

const mtn_container_type mtn_particles_type = {
    .update_ghosts = update_ghosts,
    .move = move,
    .geometry = geometry,
    .place = place_of_particle,
    .population = population,
    .set_ids = set_ids,
};
