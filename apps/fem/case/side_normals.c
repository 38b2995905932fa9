/* Finds which way each side under pressure faces, from the cell that it bounds.
 *
 * A rank holds every cell on each side that it holds, so this needs no messages. */
#include "side_normals.h"

/* The sides under pressure, in a list for each node of those that wait there. Lists count from 1.
 */
typedef struct {
    fem_model *model;
    int32_t *firsts, *nexts;
    uint8_t *cell_counts;
} search;

/* How many cells each node is a corner of. A side waits at its corner with the fewest, or the hub
 * of a fan would make the search quadratic. */
static int32_t *count_valences(const fem_domain *domain) {
    int32_t *valences =
        mtn_alloc(domain->ctx, mtn_layout_slots(mtn_mesh_nodes(domain->mesh)), sizeof *valences);
    const int64_t cells = fem_slots(domain, domain->dimension);
    for (int64_t cell = 0, nodes[MTN_MOST_ELEMENT_NODES]; valences && cell < cells; cell++) {
        const mtn_shape shape = mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes);
        for (int c = 0; c < mtn_shape_reference(shape)->corners; c++)
            valences[nodes[c]]++;
    }
    return valences;
}

static const mtn_yaml *pressure_on(const fem_model *model, int dimension, int64_t slot) {
    const fem_entries *boundaries = &model->study->boundaries;
    for (int p = 0; model->setters[dimension] && p < boundaries->properties->count; p++) {
        const int32_t setter = fem_setters(model, dimension, slot)[p];
        if (setter && boundaries->properties->items[p].along_normal)
            return boundaries->items[setter - 1].node;
    }
    return NULL;
}

/* Finds the side's middle in the cell's reference element, if the cell has all its corners. */
static bool find_middle(const mtn_element *side, const mtn_element *cell, double at[3]) {
    const int corners = side->reference->corners;
    for (int c = 0; c < corners; c++) {
        int n = 0;
        while (n < cell->reference->nodes && cell->nodes[n] != side->nodes[c])
            n++;
        if (n == cell->reference->nodes)
            return false;
        for (int axis = 0; axis < 3; axis++)
            at[axis] += cell->reference->positions[n][axis] / corners;
    }
    return true;
}

/* The way to the centre of the reference cell, mapped at the side, leads inward however the cell
 * is bent; the way to the cell's own centre need not. */
static int8_t facing(const mtn_element *side, const mtn_element *cell, mtn_sample *middle) {
    const double *centre = cell->reference->rules[MTN_CENTRE_RULE].samples->at;
    double normal[3], inward = 0;
    fem_normal(side, side->reference->rules[MTN_CENTRE_RULE].samples, normal);
    mtn_reference_sample(cell->reference, middle);
    const mtn_frame frame = mtn_element_frame(cell, middle);
    for (int axis = 0; axis < cell->reference->dimension; axis++)
        inward += (centre[axis] - middle->at[axis]) * fem_dot(frame.tangents[axis], normal);
    return inward > 0 ? -1 : 1;
}

static void face_sides_of(const search *sides, int64_t slot) {
    const fem_domain *domain = sides->model->domain;
    mtn_element_room cell_room, side_room;
    const mtn_element cell = mtn_mesh_element_at(domain->mesh, domain->dimension, slot, &cell_room);
    for (int c = 0; c < cell.reference->corners && mtn_ok(domain->ctx); c++)
        for (int32_t s = sides->firsts[cell.nodes[c]]; s; s = sides->nexts[s - 1]) {
            const mtn_element side =
                mtn_mesh_element_at(domain->mesh, domain->dimension - 1, s - 1, &side_room);
            mtn_sample middle = {0};
            if (find_middle(&side, &cell, middle.at)) {
                sides->model->outward[side.slot] = facing(&side, &cell, &middle);
                sides->cell_counts[side.slot]++;
            }
        }
}

static void refuse_faceless(const search *sides, int dimension) {
    const fem_domain *domain = sides->model->domain;
    const bool too_low = dimension < domain->dimension - 1;
    const int64_t slots = fem_slots(domain, dimension);
    for (int64_t slot = 0; slot < slots && mtn_ok(domain->ctx); slot++) {
        const mtn_yaml *node = pressure_on(sides->model, dimension, slot);
        if (node && (too_low || sides->cell_counts[slot] != 1))
            mtn_yaml_refuse(domain->ctx, node,
                            "\"%s\" %s, so a pressure on it has no direction; give a traction",
                            node->key,
                            too_low ? (dimension ? "is a curve in a solid" : "is a point")
                                    : "is not all on the outside of the body");
    }
}

void fem_face_sides(fem_model *model) {
    const fem_domain *domain = model->domain;
    mtn_context *ctx = domain->ctx;
    const int dimension = domain->dimension - 1;
    const int64_t slots = fem_slots(domain, dimension), cells = fem_slots(domain, dimension + 1);
    const search sides = {
        model, mtn_alloc(ctx, mtn_layout_slots(mtn_mesh_nodes(domain->mesh)), sizeof(int32_t)),
        mtn_alloc(ctx, slots, sizeof(int32_t)), mtn_alloc(ctx, slots, 1)};
    model->outward = mtn_alloc(ctx, slots, 1);
    int32_t *valences = NULL;
    for (int32_t slot = 0; slot < slots && mtn_ok(ctx); slot++)
        if (pressure_on(model, dimension, slot)) {
            int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
            const mtn_shape shape = mtn_mesh_element(domain->mesh, dimension, slot, nodes);
            valences = valences ? valences : count_valences(domain);
            int64_t corner = nodes[0];
            for (int c = 1; valences && c < mtn_shape_reference(shape)->corners; c++)
                corner = valences[nodes[c]] < valences[corner] ? nodes[c] : corner;
            sides.nexts[slot] = sides.firsts[corner];
            sides.firsts[corner] = slot + 1;
        }
    for (int64_t slot = 0; valences && slot < cells; slot++)
        face_sides_of(&sides, slot);
    for (int lower = 0; lower <= dimension; lower++)
        refuse_faceless(&sides, lower);
    mtn_free(ctx, valences);
    mtn_free(ctx, sides.firsts);
    mtn_free(ctx, sides.nexts);
    mtn_free(ctx, sides.cell_counts);
}
