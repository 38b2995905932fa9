/* Barnes and Hut's method with quadrupoles: the cells' moments, and when to open them. */
#include "tree.h"

#include <math.h>

static void set_centre(mtn_tree_cell *cell, const double weighted[BODY_WIDTH], double theta) {
    quadrupole *moments = cell->moments;
    const double mass = moments->body[MASS] = weighted[MASS];
    double side = 0, offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double shift = mass > 0 ? weighted[axis] / mass : 0;
        moments->body[axis] = cell->center[axis] += shift;
        offset += shift * shift;
        if (cell->upper[axis] - cell->lower[axis] > side)
            side = cell->upper[axis] - cell->lower[axis];
    }
    /* The offset guards against a mass that sits in a corner (Barnes 1994). */
    cell->reach = mass > 0 && side > 0 ? side / theta + sqrt(offset) : 0;
}

/* Sums about the middle of the box, which keeps the digits of a small cell far from the origin. */
static void add_mass(const mtn_tree_cell *cell, const double *body, double weighted[BODY_WIDTH]) {
    for (int axis = 0; axis < 3; axis++)
        weighted[axis] += body[MASS] * (body[axis] - cell->center[axis]);
    weighted[MASS] += body[MASS];
}

static void add_second_moments(quadrupole *moments, const double *body) {
    const double x = body[0] - moments->body[0], y = body[1] - moments->body[1];
    const double z = body[2] - moments->body[2];
    const double products[MOMENTS] = {x * x, y * y, z * z, x * y, x * z, y * z};
    for (int k = 0; k < MOMENTS; k++)
        moments->second[k] += body[MASS] * products[k];
}

/* A cell pulls with its bodies' mean squared softening. That errs by about the square of their
 * spread over r^2, so a cell of unlike bodies is opened from further away. */
static void add_softening(quadrupole *moments, double mass, double square, double fourth) {
    const double share = mass > 0 ? mass / moments->body[MASS] : 0;
    moments->softened[0] += share * square;
    moments->softened[1] += share * fourth;
}

static void widen_reach(mtn_tree_cell *cell, double theta) {
    const double *mean = ((const quadrupole *)cell->moments)->softened;
    const double variance = mean[1] - mean[0] * mean[0];
    if (variance > 1e-12 * mean[1])
        cell->reach = fmax(cell->reach, 2 * sqrt(sqrt(variance)) / theta);
}

static void summarize(mtn_tree_cell *leaf, int64_t count, const double *bodies, void *user) {
    const tree_force *force = user;
    double weighted[BODY_WIDTH] = {0};
    for (int64_t k = 0; k < count; k++)
        add_mass(leaf, bodies + k * force->width, weighted);
    set_centre(leaf, weighted, force->law.theta);
    for (int64_t k = 0; k < count; k++)
        add_second_moments(leaf->moments, bodies + k * force->width);
    if (!force->law.by_type)
        return;
    for (const double *body = bodies; body < bodies + count * force->width; body += force->width)
        add_softening(leaf->moments, body[MASS], body[SOFTENED], body[SOFTENED] * body[SOFTENED]);
    widen_reach(leaf, force->law.theta);
}

static void merge(mtn_tree_cell *parent, int64_t count, const void *const *children, void *user) {
    const tree_force *force = user;
    quadrupole *moments = parent->moments;
    double weighted[BODY_WIDTH] = {0};
    for (int64_t k = 0; k < count; k++)
        add_mass(parent, ((const quadrupole *)children[k])->body, weighted);
    set_centre(parent, weighted, force->law.theta);
    for (int64_t k = 0; k < count; k++) {
        const quadrupole *child = children[k];
        add_second_moments(moments, child->body);
        for (int m = 0; m < MOMENTS; m++)
            moments->second[m] += child->second[m];
        if (force->law.by_type)
            add_softening(moments, child->body[MASS], child->softened[0], child->softened[1]);
    }
    if (force->law.by_type)
        widen_reach(parent, force->law.theta);
}

static void *create(body_set *bodies, const force_law *law) {
    static const struct {
        mtn_tree_near_kernel *near;
        mtn_tree_far_kernel *far;
    } builds[] = {{tree_near_128, tree_far_128},
                  {tree_near_256, tree_far_256},
                  {tree_near_512, tree_far_512}};
    tree_force *force = mtn_alloc(bodies->ctx, 1, sizeof *force);
    if (!force)
        return NULL;
    mtn_field *const sources[] = {bodies->mass, bodies->softened};
    mtn_field *const results[] = {bodies->acceleration, bodies->potential};
    const mtn_tree_desc desc =
        MTN_TREE(.source_count = 1 + law->by_type, .sources = sources, .result_count = 2,
                 .results = results,
                 .moments_size = law->by_type ? sizeof(quadrupole) : offsetof(quadrupole, softened),
                 .summarize = summarize, .merge = merge,
                 .near = builds[law->vector_bits / 256].near,
                 .far = builds[law->vector_bits / 256].far, .user = force);
    *force = (tree_force){*law, bodies, .width = BODY_WIDTH + law->by_type,
                          .tree = mtn_tree_create(bodies->particles, &desc)};
    return force;
}

static int64_t evaluate(void *state, mtn_field *due) {
    tree_force *force = state;
    if (!force)
        return 0;
    if (force->per_mass == 0)
        force->per_mass = 1 / force_mass_unit(force->bodies);
    force->total_mass = mtn_field_sum(force->bodies->mass);
    mtn_tree_only(force->tree, due);
    mtn_tree_evaluate(force->tree);
    return mtn_tree_interactions(force->tree);
}

const force_method tree_method = {create, evaluate};
