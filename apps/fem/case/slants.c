/* Finds the normals that hold each node, from those of the sides round it. */
#include "slants.h"

#include <stdlib.h>
#include <string.h>

/* Sides whose normals differ by less than 55 degrees are facets of one smooth surface, as in a bore
 * of seven cells. Taking such facets for an edge would lock the bore, which is the worse mistake.
 */
static const double SMOOTH_COSINE = 0.5736;

/* Angles. A boundary whose normals differ by less than the first is a plane. A normal adds nothing
 * within the second of the directions that are held, or, if it is curved, the third of held axes.
 */
static const double PLANE = 1e-3, PARALLEL = 0.01, NEAR_AXES = 0.3;

/* The least errors of a plane's normal, and of a curved boundary's. */
static const double PLANE_DOUBT = 1e-5, CURVED_DOUBT = 0.01;

enum { MOST_SURFACES = 8 }; /* that meet at a node */

/* One side at one of its nodes. */
typedef struct {
    int64_t node, side_id;
    int32_t holder;
    int surface;
    double normal[3], measure;
} facet;

typedef struct {
    const fem_model *model;
    int property;
    double *spreads; /* of each boundary's normals */
} slant_search;

static int32_t holder_of(const slant_search *search, int64_t side) {
    return fem_setters(search->model, search->model->domain->dimension - 1, side)[search->property];
}

static double normalise(double v[3]) {
    const double length = sqrt(fem_dot(v, v));
    for (int i = 0; length > 0 && i < 3; i++)
        v[i] /= length;
    return length;
}

/* The normal that the order of a side's nodes gives it, times its measure. */
static void find_own_normal(const mtn_element *side, const mtn_sample *sample, double normal[3]) {
    const mtn_frame frame = mtn_element_frame(side, sample);
    if (side->reference->dimension == 1)
        fem_cross(frame.orientation, (double[]){0, 0, 1}, normal);
    else
        memcpy(normal, frame.orientation, sizeof frame.orientation);
}

/* Writes a number for each held side, which is positive if its own normal leaves the body. */
static void orient_sides(const mtn_element_batch *batch, void *user) {
    int index[MTN_BATCH_ELEMENTS];
    fem_elements held = {batch, .index = index,
                         .setting = ((const slant_search *)user)->model->study->setting};
    for (int e = 0; e < batch->count; e++) {
        batch->out[0][batch->elements[e]] = 0;
        index[held.count] = e;
        held.count += holder_of(user, batch->elements[e]) != 0;
    }
    FEM_FOR_QUADRATURE(&held, 1, at) {
        const mtn_reals *outward = mtn_normal_at(at);
        for (int e = 0; e < at->count; e++) {
            const mtn_element side = mtn_batch_element(batch, at->index[e]);
            double own[3];
            find_own_normal(&side, at->sample, own);
            batch->out[0][side.slot] =
                fem_dot(own, (double[]){outward[0][e], outward[1][e], outward[2][e]});
        }
    }
}

static int by_node_and_side(const void *a, const void *b) {
    const facet *left = a, *right = b;
    return left->node != right->node
               ? (left->node > right->node) - (left->node < right->node)
               : (left->side_id > right->side_id) - (left->side_id < right->side_id);
}

/* Those at this rank's own nodes, in an order that does not depend on the ranks. */
static facet *list_facets(const slant_search *search, int64_t *count) {
    const fem_domain *domain = search->model->domain;
    const int dimension = domain->dimension - 1;
    mtn_layout *sides = mtn_mesh_elements(domain->mesh, dimension);
    mtn_field *signs = mtn_field_create(sides, "orientation", MTN_DOUBLE, 1);
    fem_for_elements(domain, dimension, orient_sides, (void *)search,
                     (fem_uses){.updates = {signs}});
    mtn_field_update_ghosts(signs);
    int64_t room = 0;
    for (int64_t slot = 0; slot < mtn_layout_slots(sides) && mtn_ok(domain->ctx); slot++)
        if (holder_of(search, slot))
            room += mtn_shape_nodes(mtn_mesh_element(domain->mesh, dimension, slot, NULL));
    facet *facets = mtn_alloc(domain->ctx, room, sizeof *facets);
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(domain->mesh));
    for (int64_t slot = 0; facets && slot < mtn_layout_slots(sides); slot++) {
        mtn_element_room nodes;
        const mtn_element side = mtn_mesh_element_at(domain->mesh, dimension, slot, &nodes);
        for (int n = 0; holder_of(search, slot) && n < side.reference->nodes; n++) {
            facet made = {side.nodes[n], mtn_layout_id(sides, slot),
                          .holder = holder_of(search, slot)};
            find_own_normal(&side, &side.reference->rules[MTN_NODAL_RULE].samples[n], made.normal);
            for (int i = 0; ((const double *)mtn_field_view(signs))[slot] < 0 && i < 3; i++)
                made.normal[i] = -made.normal[i];
            made.measure = normalise(made.normal);
            if (made.node < owned && made.measure > 0)
                facets[(*count)++] = made;
        }
    }
    mtn_field_destroy(signs);
    if (facets)
        qsort(facets, (size_t)*count, sizeof *facets, by_node_and_side);
    return facets;
}

static double *find_spreads(const fem_model *model, int64_t count, const facet *facets) {
    mtn_context *ctx = model->domain->ctx;
    const int boundaries = model->study->boundaries.count;
    double(*least)[6] =
        mtn_alloc(ctx, boundaries, sizeof *least); /* of a normal and its negative */
    double *spreads = mtn_alloc(ctx, boundaries, sizeof *spreads);
    if (!least || !spreads)
        return NULL;
    for (int k = 0; k < 6 * boundaries; k++)
        least[k / 6][k % 6] = 1;
    for (const facet *next = facets; next < facets + count; next++)
        for (int k = 0; k < 6; k++)
            least[next->holder - 1][k] =
                fmin(least[next->holder - 1][k], k < 3 ? next->normal[k] : -next->normal[k - 3]);
    fem_least(ctx, 6 * boundaries, (double *)least);
    for (int b = 0; b < boundaries; b++)
        for (int i = 0; i < 3; i++)
            spreads[b] = fmax(spreads[b], -least[b][i] - least[b][3 + i]);
    mtn_free(ctx, least);
    return spreads;
}

/* The facets at a node that are of one smooth surface. */
typedef struct {
    int32_t holder; /* the latest of theirs */
    bool plane;
    double normal[3], doubt;
} smooth_surface;

static bool is_plane(const slant_search *search, int32_t holder) {
    return search->spreads[holder - 1] < PLANE;
}

/* Two boundaries that are planes meet in an edge at any angle. */
static bool continues(const slant_search *search, const smooth_surface *surface,
                      const facet *next) {
    if (surface->plane && is_plane(search, next->holder))
        return surface->holder == next->holder;
    return fem_dot(surface->normal, next->normal) >
           SMOOTH_COSINE * sqrt(fem_dot(surface->normal, surface->normal));
}

static int find_surfaces(const slant_search *search, facet *first, const facet *end,
                         smooth_surface surfaces[MOST_SURFACES]) {
    int count = 0;
    for (facet *next = first; next < end; next++) {
        while (next->surface < count && !continues(search, &surfaces[next->surface], next))
            next->surface++;
        if (next->surface == MOST_SURFACES)
            continue;
        if (next->surface == count)
            surfaces[count++] = (smooth_surface){.plane = true};
        smooth_surface *own = &surfaces[next->surface];
        own->holder = next->holder > own->holder ? next->holder : own->holder;
        own->plane &= is_plane(search, next->holder);
        for (int i = 0; i < 3; i++)
            own->normal[i] += next->measure * next->normal[i];
    }
    for (smooth_surface *own = surfaces; own < surfaces + count; own++) {
        normalise(own->normal);
        own->doubt = own->plane ? PLANE_DOUBT + search->spreads[own->holder - 1] : CURVED_DOUBT;
        for (const facet *next = first; next < end; next++) {
            double turn[3];
            fem_cross(own->normal, next->normal, turn);
            if (next->surface == own - surfaces)
                own->doubt = fmax(own->doubt, normalise(turn));
        }
    }
    return count;
}

/* Holds one more direction, unless the projector leaves no more than `least` of it. */
static bool hold_along(fem_slant *slant, double projector[3][3], const double direction[3],
                       int32_t holder, double least) {
    double left[3];
    for (int i = 0; i < 3; i++)
        left[i] = fem_dot(projector[i], direction);
    const double length = normalise(left);
    if (slant->count == 3 || length <= least)
        return false;
    const int k = slant->count++;
    slant->holders[k] = holder;
    for (int i = 0; i < 3; i++) {
        slant->directions[k][i] = direction[i];
        slant->duals[k][i] = left[i] / length;
        for (int j = 0; j < 3; j++)
            projector[i][j] -= left[i] * left[j];
    }
    for (int earlier = 0; earlier < k; earlier++) {
        const double overlap = fem_dot(slant->duals[earlier], direction);
        for (int i = 0; i < 3; i++)
            slant->duals[earlier][i] -= overlap * slant->duals[k][i];
    }
    return true;
}

/* Plain supports come first, and then the later boundaries. */
static fem_slant hold_node(const slant_search *search, facet *first, const facet *end,
                           double projector[3][3]) {
    const fem_model *model = search->model;
    const int components = model->study->physics->components;
    const int32_t *holders =
        (const int32_t *)mtn_field_view(model->holders) + first->node * components;
    const double *x = mtn_field_view(mtn_mesh_coordinates(model->domain->mesh));
    fem_slant slant;
    memset(&slant, 0, sizeof slant);
    for (int i = 0; i < components; i++)
        if (holders[i])
            slant.axes +=
                hold_along(&slant, projector, (double[]){i == 0, i == 1, i == 2}, holders[i], 0);
    smooth_surface surfaces[MOST_SURFACES];
    const int count = find_surfaces(search, first, end, surfaces);
    for (int round = 0; round < count; round++) {
        smooth_surface *latest = surfaces;
        for (smooth_surface *own = surfaces; own < surfaces + count; own++)
            latest = own->holder > latest->holder ? own : latest;
        double off_axes = 0;
        for (int i = 0; i < components; i++)
            off_axes += holders[i] ? 0 : latest->normal[i] * latest->normal[i];
        if ((latest->plane || off_axes > NEAR_AXES * NEAR_AXES) &&
            hold_along(&slant, projector, latest->normal, latest->holder, PARALLEL)) {
            const fem_entry *boundary = &model->study->boundaries.items[latest->holder - 1];
            slant.values[slant.count - 1] =
                fem_value_at(&boundary->values[search->property], 0, &x[3 * first->node]);
            slant.doubts[slant.count - 1] = latest->doubt;
        }
        latest->holder = 0;
    }
    return slant;
}

static void hold_nodes(const slant_search *search, int64_t count, facet *facets) {
    const fem_model *model = search->model;
    const int components = model->study->physics->components;
    fem_slant *slants = mtn_field_edit(model->slants);
    double *projectors = mtn_field_edit(model->projectors);
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(model->domain->mesh));
    for (int64_t node = 0, first = 0, end = 0; node < owned && mtn_ok(model->domain->ctx); node++) {
        double projector[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (first = end; end < count && facets[end].node == node;)
            end++;
        if (end > first)
            slants[node] = hold_node(search, facets + first, facets + end, projector);
        for (int i = 0; i < components; i++)
            for (int j = 0; j < components; j++)
                *projectors++ = projector[i][j];
    }
}

void fem_find_slants(fem_model *model) {
    const fem_entries *boundaries = &model->study->boundaries;
    const int components = model->study->physics->components;
    mtn_context *ctx = model->domain->ctx;
    slant_search search = {model, .property = -1};
    for (int p = 0; p < boundaries->properties->count; p++)
        if (boundaries->properties->items[p].holds_normal && fem_any_has(boundaries, p))
            search.property = p;
    if (search.property < 0 || !mtn_agree(ctx) || !model->setters[model->domain->dimension - 1])
        return;
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    model->slants = mtn_field_create(nodes, "slant", MTN_BYTE, sizeof(fem_slant));
    model->projectors = mtn_field_create(nodes, "projector", MTN_DOUBLE, components * components);
    int64_t count = 0;
    facet *facets = list_facets(&search, &count);
    search.spreads = find_spreads(model, count, facets);
    if (facets && search.spreads)
        hold_nodes(&search, count, facets);
    mtn_field_update_ghosts(model->slants);
    mtn_free(ctx, search.spreads);
    mtn_free(ctx, facets);
}

static void set_along_normals(const mtn_range *nodes, void *field) {
    const int components = mtn_field_components(field);
    for (int64_t node = nodes->first; node < nodes->end; node++) {
        const fem_slant *slant = (const fem_slant *)nodes->in[0] + node;
        double u[3] = {0};
        memcpy(u, &nodes->in[1][node * components], components * sizeof *u);
        for (int k = slant->axes; k < slant->count; k++) {
            const double miss = slant->values[k] - fem_dot(slant->directions[k], u);
            for (int i = 0; i < 3; i++)
                u[i] += miss * slant->duals[k][i];
        }
        memcpy(&nodes->out[0][node * components], u, components * sizeof *u);
    }
}

void fem_set_slanted(const fem_model *model, mtn_field *field) {
    if (model->slants)
        fem_for_nodes(model->domain, set_along_normals, field,
                      (fem_uses){{model->slants}, .updates = {field}});
}

static void project(const mtn_range *nodes, void *field) {
    const int components = mtn_field_components(field);
    for (int64_t node = nodes->first; node < nodes->end; node++) {
        const double *projector = &nodes->in[0][node * components * components];
        double left[3] = {0};
        for (int i = 0; i < components; i++)
            for (int j = 0; j < components; j++)
                left[i] += projector[i * components + j] * nodes->in[1][node * components + j];
        memcpy(&nodes->out[0][node * components], left, components * sizeof *left);
    }
}

void fem_project(const fem_model *model, mtn_field *field) {
    if (model->projectors)
        fem_for_nodes(model->domain, project, field,
                      (fem_uses){{model->projectors}, .updates = {field}});
}
