/* Reads the bodies, or draws them from a model with G = M = 1 and E near -1/4. */
#include "initial.h"

#include <math.h>

/* The streams of a body's random numbers. Each try at a speed takes the next one. */
enum { RADIUS, DIRECTION, HEADING, SPEED };

typedef void body_model(uint64_t seed, int64_t id, double position[3], double velocity[3]);

static void point_on_sphere(uint64_t seed, int64_t id, int stream, double radius, double point[3]) {
    double u[2];
    mtn_random_uniform(seed, id, stream, 2, u);
    const double height = 2 * u[0] - 1, across = sqrt(1 - height * height);
    point[0] = radius * across * cos(2 * M_PI * u[1]);
    point[1] = radius * across * sin(2 * M_PI * u[1]);
    point[2] = radius * height;
}

/* Aarseth, Henon and Wielen, Astronomy and Astrophysics 37 (1974), 183. */
static void plummer_sphere(uint64_t seed, int64_t id, double position[3], double velocity[3]) {
    const double scale = 3 * M_PI / 16;
    const double kept_mass = 0.999; /* the rest lies beyond 38 scale radii, without bound */
    double u[2];
    mtn_random_uniform(seed, id, RADIUS, 1, u);
    const double radius = scale / sqrt(pow(kept_mass * u[0], -2.0 / 3) - 1);
    int64_t stream = SPEED;
    do
        mtn_random_uniform(seed, id, stream++, 2, u);
    while (0.1 * u[1] > u[0] * u[0] * pow(1 - u[0] * u[0], 3.5));
    const double escape_speed = sqrt(2 / hypot(radius, scale));
    point_on_sphere(seed, id, DIRECTION, radius, position);
    point_on_sphere(seed, id, HEADING, u[0] * escape_speed, velocity);
}

/* A uniform sphere at rest has E = -3 / (5 R). */
static void cold_sphere(uint64_t seed, int64_t id, double position[3], double velocity[3]) {
    const double outer_radius = 2.4;
    double u;
    mtn_random_uniform(seed, id, RADIUS, 1, &u);
    point_on_sphere(seed, id, DIRECTION, outer_radius * cbrt(u), position);
    velocity[0] = velocity[1] = velocity[2] = 0;
}

static void subtract_mean(const body_set *bodies, mtn_field *field) {
    double(*vectors)[3] = mtn_field_edit(field), sums[3];
    mtn_tally tallies[3] = {MTN_TALLY(MTN_SUM), MTN_TALLY(MTN_SUM), MTN_TALLY(MTN_SUM)};
    MTN_FOR_OWNED(bodies->layout, slot)
        for (int axis = 0; axis < 3; axis++)
            mtn_tally_add(&tallies[axis], 1, &vectors[slot][axis]);
    mtn_tally_reduce(bodies->ctx, 3, tallies, sums);
    MTN_FOR_OWNED(bodies->layout, slot)
        for (int axis = 0; axis < 3; axis++)
            vectors[slot][axis] -= sums[axis] / (double)bodies->count;
}

typedef struct {
    const mtn_layout *layout;
    body_model *model;
    uint64_t seed;
    double (*position)[3], (*velocity)[3];
    int64_t *label;
} drawing;

static void draw_bodies(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const drawing *draw = user;
    for (int64_t slot = first; slot < end; slot++) {
        draw->label[slot] = mtn_layout_id(draw->layout, slot);
        draw->model(draw->seed, draw->label[slot], draw->position[slot], draw->velocity[slot]);
    }
}

static void generate(const body_set *bodies, body_model *model, uint64_t seed) {
    if (!mtn_ok(bodies->ctx))
        return;
    drawing draw = {bodies->layout,
                    model,
                    seed,
                    mtn_field_edit(bodies->position),
                    mtn_field_edit(bodies->velocity),
                    mtn_field_edit(bodies->label)};
    mtn_parallel_for(bodies->ctx, mtn_layout_owned(bodies->layout), 1024, draw_bodies, &draw);
    mtn_field_fill(bodies->mass, 1 / (double)bodies->count);
    subtract_mean(bodies, bodies->position);
    subtract_mean(bodies, bodies->velocity);
}

static int64_t option_count(mtn_context *ctx, const char *name, const char *help) {
    const int64_t count = mtn_option_int(ctx, name, 0, help);
    if (mtn_option_given(ctx, name) && count < 1)
        mtn_option_refuse(ctx, name, "there must be at least one body");
    return count;
}

initial_settings initial_options(mtn_context *ctx) {
    initial_settings settings;
    settings.input = mtn_option_file(ctx, "input", NULL, "a table of bodies, or a Gadget snapshot");
    settings.columns = mtn_option_text(ctx, "columns", NULL,
                                       "of a table without a header, as in id,mass,x,y,z,vx,vy,vz");
    settings.plummer = option_count(ctx, "plummer", "bodies of a Plummer sphere");
    settings.collapse = option_count(ctx, "collapse", "bodies of a uniform sphere at rest");
    settings.seed = (uint64_t)mtn_option_int(ctx, "seed", 1, "of those two spheres");
    settings.open_space = mtn_option_choice(ctx, "space", "auto|open", 0,
                                            "open accepts a periodic or comoving snapshot");
    mtn_option_mark_control(ctx, "space");
    if (settings.columns && !settings.input)
        mtn_option_refuse(ctx, "columns", "it needs --input");
    return settings;
}

body_set initial_bodies(mtn_context *ctx, const initial_settings *settings,
                        mtn_decomposition decomposition, origin *from) {
    const int sources =
        (settings->input != NULL) + (settings->plummer > 0) + (settings->collapse > 0);
    if (mtn_options_close(ctx) && sources != 1)
        mtn_fail(ctx, MTN_BAD_INPUT, "give %sone of --input FILE, --plummer N and --collapse N",
                 sources ? "only " : "");
    mtn_particle_file *file =
        settings->input ? mtn_particle_file_open(ctx, settings->input, settings->columns) : NULL;
    const int64_t count = settings->plummer + settings->collapse + mtn_particle_file_count(file);
    const body_set bodies = bodies_create(ctx, count, decomposition);
    *from = (origin){.info = *mtn_particle_file_info(file)};
    from->info.counts[1] += settings->plummer + settings->collapse;
    if (from->info.is_snapshot) {
        mtn_particle_file_carry(file, bodies.particles);
        from->types = mtn_field_create(bodies.layout, "Type", MTN_BYTE, 1);
        mtn_particle_file_read_types(file, from->types);
    }
    if (from->info.counts[0] > 0)
        mtn_note(ctx, "the gas (type 0) is treated as collisionless: it feels only gravity");
    if (settings->input)
        mtn_particle_file_read(file, bodies.position, bodies.velocity, bodies.mass, bodies.label);
    else
        generate(&bodies, settings->plummer ? plummer_sphere : cold_sphere, settings->seed);
    return bodies;
}

/* Many codes state a box round a system that is isolated, so the bodies decide. They fill it if
 * they span each side to within their mean spacing, or lie in it and touch two opposite faces. */
static bool fill_box(const body_set *bodies, const double box[3]) {
    double low[3], high[3];
    mtn_field_bounds(bodies->position, low, high);
    if (!mtn_ok(bodies->ctx))
        return false;
    const double gap = fmin(0.1 + 1 / cbrt((double)bodies->count), 0.51);
    bool spans = true, inside = true, touches = false;
    for (int axis = 0; axis < 3; axis++) {
        const double share = (high[axis] - low[axis]) / box[axis];
        spans &= share > 1 - gap && share < 1.1;
        inside &= low[axis] >= 0 && high[axis] <= box[axis];
        touches |= share > 0.98;
    }
    return spans || (inside && touches);
}

void initial_check_space(const initial_settings *settings, const body_set *bodies,
                         const mtn_particle_info *info) {
    if (settings->open_space || !mtn_ok(bodies->ctx))
        return;
    if (info->comoving)
        mtn_fail(bodies->ctx, MTN_BAD_INPUT,
                 "%s is comoving, and this program has no expanding space; give --space open to "
                 "take its values as they are stored, with no factor of a or h",
                 settings->input);
    else if (info->box[0] > 0 && fill_box(bodies, info->box))
        mtn_fail(bodies->ctx, MTN_BAD_INPUT,
                 "the bodies of %s fill a periodic box of side %g, and this program has no "
                 "periodic forces; give --space open to let them move in open space",
                 settings->input, info->box[0]);
}
