/* Works on a group that is given by name: loops over it, integrates over it, and holds its nodes.
 */
#include "element_loop.h"
#include "element_map.h"

#include <math.h>
#include <muntin/element.h>
#include <string.h>

enum { MOST_LISTED_GROUPS = 20 };

static void refuse_name(const mtn_mesh *mesh, const char *name) {
    mtn_context *ctx = mesh->ctx;
    MTN_SCRATCH char *list = mtn_format(ctx, "%s", "");
    for (int g = 0, listed = 0; list && g < mesh->group_count && listed <= MOST_LISTED_GROUPS;
         g++) {
        if (g == mesh->outer_boundary || !mesh->groups[g].name[0])
            continue;
        char *longer = listed++ < MOST_LISTED_GROUPS
                           ? mtn_format(ctx, "%s\"%s\", ", list, mesh->groups[g].name)
                           : mtn_format(ctx, "%sothers, ", list);
        mtn_free(ctx, list);
        list = longer;
    }
    if (list)
        mtn_fail(ctx, MTN_BAD_INPUT,
                 "%s has no group \"%s\"; it has %s%s \"*\" for its outer boundary", mesh->name,
                 name, list, *list ? "and" : "only");
}

/* A bit for each dimension that has groups of a name, or 0 after an error. Collective. */
static unsigned dimensions_of(mtn_mesh *mesh, const char *name) {
    if (!mesh || !mtn_ok(mesh->ctx))
        return 0;
    if (name && strcmp(name, "*") == 0)
        mtn_mesh_outer_boundary(mesh);
    unsigned dimensions = name ? 0 : 1U << mesh->dimension;
    for (int g = 0; name && g < mesh->group_count; g++)
        if (strcmp(mesh->groups[g].name, name) == 0)
            dimensions |= 1U << mesh->groups[g].dimension;
    if (!dimensions)
        refuse_name(mesh, name);
    return mtn_ok(mesh->ctx) ? dimensions : 0;
}

uint8_t *mtn_group_members(const mtn_mesh *mesh, int dimension, const char *name) {
    const mtn_elements *elements = &mesh->elements[dimension];
    MTN_SCRATCH uint8_t *named = mtn_alloc(mesh->ctx, mesh->group_count + 1, 1);
    uint8_t *members = mtn_alloc(mesh->ctx, elements->layout->slots, 1);
    if (!named || !members)
        return NULL;
    for (int g = 0; name && g < mesh->group_count; g++)
        named[g + 1] = strcmp(mesh->groups[g].name, name) == 0;
    for (int64_t slot = 0; slot < elements->layout->slots; slot++) {
        members[slot] = !name;
        for (int k = 0; k < elements->group_room; k++)
            members[slot] |= named[elements->groups[slot * elements->group_room + k]];
    }
    return members;
}

static mtn_loop *group_loop(mtn_mesh *mesh, const char *group, mtn_element_kernel *kernel,
                            void *user, const char *call) {
    const unsigned dimensions = dimensions_of(mesh, group);
    if (dimensions & (dimensions - 1))
        mtn_fail(mesh->ctx, MTN_BAD_INPUT,
                 "%s has groups \"%s\" of different dimensions; give each a name of its own",
                 mesh->name, group);
    mtn_loop *loop =
        dimensions ? mtn_element_loop_create(mesh, __builtin_ctz(dimensions), kernel, user, call)
                   : NULL;
    if (loop && group) {
        ((mtn_element_loop *)loop)->group = mtn_format(mesh->ctx, "%s", group);
        loop->members = mtn_group_members(mesh, __builtin_ctz(dimensions), group);
    }
    return loop;
}

mtn_loop *mtn_mesh_group_loop(mtn_mesh *mesh, const char *group, mtn_element_kernel *kernel,
                              void *user) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    return group_loop(mesh, group, kernel, user, __func__);
}

static double sum_once(mtn_loop *loop) {
    if (loop)
        loop->checked = false;
    const double sum = mtn_loop_evaluate(loop, MTN_SUM);
    mtn_loop_destroy(loop);
    return sum;
}

/* The Jacobian is a polynomial in a solid, and in a surface that lies in a plane of constant z.
 * Elsewhere it is a square root, which takes many points. */
static mtn_rule rule_for_measure(mtn_mesh *mesh, const mtn_element *element) {
    const mtn_reference *reference = element->reference;
    if (mtn_element_is_straight(element))
        return reference->rules[MTN_CENTRE_RULE];
    bool polynomial = reference->dimension != 1;
    for (int n = 1; reference->dimension == 2 && n < reference->nodes; n++)
        polynomial &= element->coordinates[3 * n + 2] == element->coordinates[2];
    return polynomial ? reference->rules[MTN_STANDARD_RULE]
                      : mtn_mesh_rule(mesh, reference->shape,
                                      reference->dimension == 1 ? MTN_MOST_DEGREE : 30);
}

static void list_measures(const mtn_element_batch *batch, void *mesh) {
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element element = mtn_batch_element(batch, e);
        const mtn_rule rule = rule_for_measure(mesh, &element);
        batch->terms[0][e] = 0;
        for (const mtn_sample *sample = rule.samples; sample && sample < rule.samples + rule.count;
             sample++)
            batch->terms[0][e] += sample->weight * mtn_element_frame(&element, sample).measure;
    }
}

double mtn_mesh_measure(mtn_mesh *mesh, const char *group) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    return sum_once(group_loop(mesh, group, list_measures, mesh, __func__));
}

MTN_KERNEL static void list_integrals(const mtn_element_batch *batch, void *component) {
    MTN_FOR_QUADRATURE(batch, MTN_DEFAULT_DEGREE, at) {
        const double *value = mtn_value_at(at, 0, *(const int *)component);
        double *integral = mtn_integral_at(at, 0);
        MTN_FOR_LANES(e)
            integral[e] += at->weight[e] * value[e];
    }
}

double mtn_mesh_integral(mtn_mesh *mesh, const char *group, mtn_field *field, int component) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    mtn_loop *loop = group_loop(mesh, group, list_integrals, &component, __func__);
    mtn_loop_declare(loop, (mtn_use){field, .read = true, .with_halo = true}, __func__);
    if (loop && mtn_ok(loop->ctx) &&
        (field->entry.type != MTN_DOUBLE || component < 0 || component >= field->entry.components))
        mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" has no component %d of doubles", __func__,
                 field->name, component);
    return sum_once(loop);
}

/* A rank holds every element that touches a node it owns. */
static void mark_nodes(const mtn_mesh *mesh, int dimension, const char *group, bool between_corners,
                       uint8_t *marks) {
    const mtn_elements *elements = &mesh->elements[dimension];
    MTN_SCRATCH uint8_t *members = mtn_group_members(mesh, dimension, group);
    for (int64_t slot = 0; members && slot < elements->layout->slots; slot++) {
        const int skipped = between_corners ? mtn_shapes[elements->shapes[slot]].corners : 0;
        for (int64_t at = elements->offsets[slot] + skipped;
             members[slot] && at < elements->offsets[slot + 1]; at++)
            marks[elements->nodes[at]] = 1;
    }
}

static void hold_node(const mtn_mesh *mesh, const mtn_hold_desc *hold, int64_t node, mtn_field *x) {
    const int components = x->entry.components;
    const double *position = (const double *)mesh->coordinates->data + 3 * node;
    double values[components];
    for (int k = 0; k < components; k++)
        values[k] = hold->value;
    if (hold->function)
        hold->function(position, values, hold->user);
    for (int k = 0; k < components; k++) {
        if (hold->components && (k >= 32 || !(hold->components >> k & 1)))
            continue;
        if (!isfinite(values[k]))
            mtn_fail(mesh->ctx, MTN_BAD_INPUT,
                     "mtn_mesh_hold: the value for \"%s\" at (%g, %g, %g) is not finite", x->name,
                     position[0], position[1], position[2]);
        ((double *)x->data)[node * components + k] = values[k];
        ((uint8_t *)hold->fixed->data)[node * components + k] = 1;
    }
}

mtn_field *mtn_mesh_hold(mtn_mesh *mesh, const char *group, mtn_field *x,
                         const mtn_hold_desc *desc) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    const unsigned dimensions = dimensions_of(mesh, group);
    const int components = x ? x->entry.components : 1;
    mtn_hold_desc hold;
    if (!dimensions || !mtn_desc_copy(mesh->ctx, &hold, sizeof hold, desc) ||
        !mtn_vector_fits(mesh->nodes, (mtn_entry){MTN_DOUBLE, components}, x, __func__, "x") || !x)
        return NULL;
    if (components < 32 && hold.components >> components)
        mtn_fail(mesh->ctx, MTN_FAILED,
                 "%s: `components` has a bit for each one to hold, and field \"%s\" has only %d",
                 __func__, x->name, components);
    if (!hold.fixed) {
        MTN_SCRATCH char *name = mtn_format(mesh->ctx, "%s_fixed", x->name);
        hold.fixed = mtn_field_delist(mtn_field_create(mesh->nodes, name, MTN_BYTE, components));
    }
    MTN_SCRATCH uint8_t *marks = mtn_alloc(mesh->ctx, mesh->nodes->slots, 1);
    if (!marks || !mtn_vector_fits(mesh->nodes, (mtn_entry){MTN_BYTE, components}, hold.fixed,
                                   __func__, "fixed"))
        return NULL;
    for (int dimension = 0; dimension <= mesh->dimension; dimension++)
        if (dimensions >> dimension & 1)
            mark_nodes(mesh, dimension, group, hold.between_corners, marks);
    for (int64_t node = 0; node < mesh->nodes->owned; node++)
        if (marks[node])
            hold_node(mesh, &hold, node, x);
    mtn_field_note(x, MTN_PERHAPS_READ);
    mtn_field_changed(x);
    mtn_field_changed(hold.fixed);
    return hold.fixed;
}
