/* Refuses an elastic body that its supports leave free to move, and says how it can. */
#include "checks.h"

#include "case/slants.h"
#include "mechanisms.h"
#include "text.h"

#include <string.h>

/* What this rank's supports hold of one part, so that those which add nothing need not be sent. */
typedef struct {
    int64_t label;
    fem_span span;
} held_part;
enum { PARTS_KEPT = 251 };

/* Rank 0 gets about six restraints from each rank for each part, and those of the joints and of the
 * held normals. */
typedef struct {
    const fem_model *model;
    fem_box box;
    const int32_t *holders;
    const fem_slant *slants; /* or NULL */
    const int64_t *labels;
    int32_t *first_cells; /* by node, counting from 1 */
    held_part *recent;    /* by label, modulo their number */
    int64_t count, room;
    fem_restraint *restraints;
} survey;

static void append(survey *found, const fem_restraint *next) {
    mtn_context *ctx = found->model->domain->ctx;
    if (found->count == found->room) {
        fem_restraint *longer = mtn_alloc(ctx, 2 * found->room + 64, sizeof *longer);
        if (!longer)
            return;
        if (found->restraints)
            memcpy(longer, found->restraints, (size_t)found->count * sizeof *longer);
        mtn_free(ctx, found->restraints);
        found->restraints = longer;
        found->room = 2 * found->room + 64;
    }
    found->restraints[found->count++] = *next;
}

/* A point at x moves by shift + turn x x, with x measured in the mesh's box. */
static fem_restraint restraint_along(const survey *found, int64_t cell, int64_t other,
                                     const double *point, const double direction[3]) {
    fem_restraint made = {found->labels[cell], other, .doubt = 0};
    for (int i = 0; i < 3; i++) {
        made.point[i] = (point[i] - found->box.lower[i]) / found->box.size;
        made.row[i] = direction[i];
    }
    fem_cross(made.point, direction, &made.row[FEM_TURN]);
    return made;
}

static fem_restraint restraint_at(const survey *found, int64_t cell, int64_t other,
                                  const double *point, int axis) {
    return restraint_along(found, cell, other, point, (double[]){axis == 0, axis == 1, axis == 2});
}

static void note_normals(survey *found, int64_t cell, const fem_slant *slant, const double *point) {
    for (int k = slant->axes; k < slant->count; k++) {
        fem_restraint support = restraint_along(found, cell, -1, point, slant->directions[k]);
        support.doubt = slant->doubts[k];
        append(found, &support);
    }
}

/* A ring's hoops keep its section from moving outward, and so from turning. */
static void note_part(survey *found, int64_t label) {
    const double ring = found->model->study->setting->axisymmetric;
    append(found, &(fem_restraint){label, -1, .row = {ring}});
    if (ring > 0)
        append(found, &(fem_restraint){label, -1, .row = {[FEM_TURN + 2] = 1}});
}

static void note_support(survey *found, int64_t cell, const double *point, int axis) {
    const fem_restraint support = restraint_at(found, cell, -1, point, axis);
    held_part *held = &found->recent[support.part % PARTS_KEPT];
    if (held->label != support.part)
        *held = (held_part){.label = support.part};
    if (fem_span_add(&held->span, support.row))
        append(found, &support);
}

/* A node's supports go to the first cell that has it, and other parts there are joined to that. */
static void note_node(survey *found, int64_t cell, int64_t node, const double *point) {
    const int dimension = found->model->domain->dimension;
    const int32_t first = found->first_cells[node];
    if (!first)
        found->first_cells[node] = (int32_t)cell + 1;
    if (!first && found->slants)
        note_normals(found, cell, &found->slants[node], point);
    for (int axis = 0; axis < dimension; axis++)
        if (!first && found->holders[node * dimension + axis]) {
            note_support(found, cell, point, axis);
        } else if (first && found->labels[first - 1] != found->labels[cell]) {
            const fem_restraint joint =
                restraint_at(found, cell, found->labels[first - 1], point, axis);
            append(found, &joint);
        }
}

static void survey_cells(survey *found) {
    const fem_domain *domain = found->model->domain;
    const mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(domain->mesh)),
                  slots = mtn_layout_slots(cells);
    const double *x = mtn_field_view(mtn_mesh_coordinates(domain->mesh));
    found->first_cells = mtn_alloc(domain->ctx, owned, sizeof(int32_t));
    found->recent = mtn_alloc(domain->ctx, PARTS_KEPT, sizeof *found->recent);
    for (int64_t cell = 0; cell < slots && mtn_ok(domain->ctx); cell++) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
        const mtn_shape shape = mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes);
        if (found->labels[cell] == mtn_layout_id(cells, cell))
            note_part(found, found->labels[cell]);
        for (int n = 0; n < mtn_shape_reference(shape)->nodes; n++)
            if (nodes[n] < owned)
                note_node(found, cell, nodes[n], &x[3 * nodes[n]]);
    }
    mtn_free(domain->ctx, found->recent);
    mtn_free(domain->ctx, found->first_cells);
}

static fem_freedom judge(const survey *found) {
    mtn_context *ctx = found->model->domain->ctx;
    int *to_first_rank = mtn_alloc(ctx, found->count, sizeof(int));
    int64_t count = 0;
    fem_restraint *all =
        mtn_route(ctx, found->count, sizeof *all, found->restraints, to_first_rank, &count);
    fem_freedom freedom = {.part = -1};
    if (all && count > 0)
        freedom = fem_find_freedom(ctx, found->model->domain->dimension, count, all);
    mtn_team_broadcast(ctx, &freedom, sizeof freedom, MTN_BYTE, 0);
    mtn_free(ctx, all);
    mtn_free(ctx, to_first_rank);
    return freedom;
}

static const char *describe_vector(mtn_context *ctx, const double v[3], double scale) {
    double shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = fabs(v[i]) > 1e-9 * scale ? v[i] : 0;
    return fem_format(ctx, "(%.6g, %.6g, %.6g)", shown[0], shown[1], shown[2]);
}

static const char *describe_direction(mtn_context *ctx, const double v[3]) {
    int largest = 0;
    for (int i = 1; i < 3; i++)
        largest = fabs(v[i]) > 1.000001 * fabs(v[largest]) ? i : largest;
    const double unit[] = {v[0] / v[largest], v[1] / v[largest], v[2] / v[largest]};
    return fem_dot(unit, unit) < 1 + 1e-12 ? fem_format(ctx, "%c", "xyz"[largest])
                                           : describe_vector(ctx, unit, 1);
}

static const char *describe_motion(const survey *found, const fem_freedom *freedom) {
    mtn_context *ctx = found->model->domain->ctx;
    const char *axes = "";
    for (int i = 0; i < 3; i++)
        if (freedom->shifts[i])
            axes = fem_format(ctx, "%s%s%c", axes, *axes ? " or " : "", "xyz"[i]);
    const double *shift = freedom->motion, *turn = &freedom->motion[FEM_TURN];
    const double square = fem_dot(turn, turn);
    if (*axes || square < 1e-12 * fem_dot(shift, shift))
        return fem_format(ctx, "moving along %s", *axes ? axes : describe_direction(ctx, shift));
    double pivot[3];
    fem_cross(turn, shift, pivot);
    for (int i = 0; i < 3; i++)
        pivot[i] = found->box.lower[i] + found->box.size * pivot[i] / square;
    return fem_format(ctx, "turning about the axis along %s through %s",
                      describe_direction(ctx, turn), describe_vector(ctx, pivot, found->box.size));
}

static void refuse_part(const survey *found, const fem_freedom *freedom, int64_t slot) {
    const fem_domain *domain = found->model->domain;
    mtn_context *ctx = domain->ctx;
    mtn_element_room room;
    const double *x = mtn_mesh_element_at(domain->mesh, domain->dimension, slot, &room).coordinates;
    const char *group = fem_group_of(domain, slot);
    const char *body = group ? fem_format(ctx, "the body \"%s\"", group) : "the body";
    if (freedom->part_count > 1)
        body = fem_format(ctx, "%s with element %lld at %s, one of %lld,", body,
                          (long long)mtn_mesh_element_tag(domain->mesh, domain->dimension, slot),
                          describe_vector(ctx, x, 0), (long long)freedom->part_count);
    mtn_yaml_refuse(
        ctx, found->model->study->boundaries.node,
        "%s is not held: nothing stops it from %s; %sgive a boundary %s", body,
        describe_motion(found, freedom),
        freedom->hinged
            ? "it meets the others only at nodes or edges, so join them by whole sides, or "
            : "",
        found->model->study->physics->anchors);
}

void fem_check_supports(const fem_model *model, const mtn_field *parts) {
    const fem_domain *domain = model->domain;
    survey found = {.model = model,
                    .box = fem_bounds(domain),
                    .holders = mtn_field_view(model->holders),
                    .slants = mtn_field_view(model->slants),
                    .labels = mtn_field_view(parts)};
    survey_cells(&found);
    const fem_freedom freedom = judge(&found);
    const mtn_layout *cells = mtn_mesh_elements(domain->mesh, domain->dimension);
    for (int64_t slot = 0; freedom.part >= 0 && slot < mtn_layout_owned(cells); slot++)
        if (mtn_layout_id(cells, slot) == freedom.part)
            refuse_part(&found, &freedom, slot);
    mtn_free(domain->ctx, found.restraints);
    mtn_agree(domain->ctx);
}
