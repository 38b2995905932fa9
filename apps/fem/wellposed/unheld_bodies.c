/* Finds a connected body that no boundary ties down, whose equations have no single solution. */
#include "checks.h"

#include "mechanisms.h"
#include <stdlib.h>
#include <string.h>

/* A boundary term that adds to the matrix, as a film does, resists a shift of the whole body. */
static void mark_anchoring(const mtn_element_batch *batch, void *user) {
    fem_scratch scratch;
    fem_elements left = fem_elements_of(batch, 1), sides;
    while (fem_take(&left, &scratch, &sides)) {
        fem_add_terms(user, &sides);
        for (int64_t e = 0, size = sides.size; e < sides.count; e++)
            batch->vectors[sides.index[e] * size] = sides.matrices[e * size * size] > 0;
    }
}

/* Where values depend on T, no matrix is known yet, so any that might draw T to a level counts. */
static bool may_anchor(const fem_expression *value, const fem_property *property) {
    const bool is_film = property->term && property->needs;
    return is_film ? fem_varies(value) || value->constant > 0
                   : fem_depends_on(value, FEM_HEAT_LEVEL);
}

static void mark_possible_anchors(const mtn_element_batch *batch, void *user) {
    const fem_model *model = user;
    const fem_entries *boundaries = &model->study->boundaries;
    for (int64_t e = 0; e < batch->count; e++) {
        const int32_t *setters =
            fem_setters(model, mtn_shape_dimension(batch->shape), batch->elements[e]);
        for (int p = 0; p < boundaries->properties->count; p++)
            if (setters[p] && may_anchor(&boundaries->items[setters[p] - 1].values[p],
                                         &boundaries->properties->items[p]))
                batch->vectors[e * mtn_shape_nodes(batch->shape)] = 1;
    }
}

/* A source that depends on T can tie a body down too, as on a fin. */
static void mark_thermal_sources(const mtn_element_batch *batch, void *user) {
    const fem_model *model = user;
    const fem_entries *materials = &model->study->materials;
    for (int64_t e = 0; e < batch->count; e++) {
        const fem_entry *own = &materials->items[model->materials[batch->elements[e]] - 1];
        for (int p = 0; p < materials->properties->count; p++)
            if (!materials->properties->items[p].in_matrix &&
                fem_depends_on(&own->values[p], FEM_HEAT_LEVEL))
                batch->vectors[e * mtn_shape_nodes(batch->shape)] = 1;
    }
}

/* A body exists, or is anchored. Sorting puts its anchors before the news that it exists. */
static int64_t news_of(int64_t body, bool anchored) {
    return 2 * body + !anchored;
}

/* All news of one body meets on one rank, so the cost does not grow with the number of bodies. */
static int64_t *gather_news(const fem_model *model, const int64_t *bodies, int64_t *received) {
    mtn_context *ctx = model->domain->ctx;
    const mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    const int64_t owned = mtn_layout_owned(nodes);
    mtn_field *marks = fem_create_vector(model, "anchors");
    for (int dimension = 0; dimension < model->domain->dimension; dimension++)
        if (model->setters[dimension])
            fem_for_elements(model->domain, dimension,
                             model->study->nonlinear ? mark_possible_anchors : mark_anchoring,
                             (void *)model, (fem_uses){.vector = marks});
    if (model->study->nonlinear)
        fem_for_elements(model->domain, model->domain->dimension, mark_thermal_sources,
                         (void *)model, (fem_uses){.vector = marks});
    const double *films = mtn_field_view(marks);
    const int32_t *holders = mtn_field_view(model->holders);
    int64_t *news = mtn_alloc(ctx, owned, sizeof *news), count = 0;
    int *destinations = mtn_alloc(ctx, owned, sizeof *destinations);
    for (int64_t node = 0; node < owned && mtn_ok(ctx); node++) {
        const bool anchored = holders[node] || films[node] > 0;
        const int64_t item = news_of(bodies[node], anchored);
        const bool repeated = count > 0 && news[count - 1] == item;
        if (!repeated && (anchored || bodies[node] == mtn_layout_id(nodes, node))) {
            news[count] = item;
            destinations[count++] = (int)(bodies[node] % mtn_ranks(ctx));
        }
    }
    int64_t *gathered = mtn_route(ctx, count, sizeof *news, news, destinations, received);
    mtn_field_destroy(marks);
    mtn_free(ctx, news);
    mtn_free(ctx, destinations);
    return gathered;
}

/* The least node id of any body that has no anchor, or infinity. */
static double first_loose_body(const fem_model *model, const int64_t *bodies) {
    int64_t count = 0;
    int64_t *news = gather_news(model, bodies, &count);
    double least = INFINITY;
    if (news)
        qsort(news, (size_t)count, sizeof *news, fem_by_label);
    for (int64_t i = 0; news && i < count; i++) {
        const int64_t body = news[i] / 2;
        if (news[i] == news_of(body, false) && (i == 0 || news[i - 1] / 2 != body))
            least = fmin(least, (double)body);
    }
    mtn_free(model->domain->ctx, news);
    fem_least(model->domain->ctx, 1, &least);
    return least;
}

static void refuse_body(const fem_model *model, int64_t node, int64_t body_count) {
    const fem_domain *domain = model->domain;
    const fem_physics *physics = model->study->physics;
    const double *x = mtn_field_view(mtn_mesh_coordinates(domain->mesh));
    if (!x || body_count == 1)
        mtn_yaml_refuse(domain->ctx, model->study->boundaries.node,
                        "nothing fixes the %s; give a boundary %s", physics->unknown,
                        physics->anchors);
    else
        mtn_yaml_refuse(domain->ctx, model->study->boundaries.node,
                        "the mesh has %lld separate bodies, and nothing fixes the %s of the one "
                        "with node %lld at (%g, %g, %g); give it %s, or join it to the others",
                        (long long)body_count, physics->unknown,
                        (long long)mtn_mesh_node_tag(domain->mesh, node), x[3 * node],
                        x[3 * node + 1], x[3 * node + 2], physics->anchors);
}

void fem_check_anchors(const fem_model *model) {
    mtn_layout *nodes = mtn_mesh_nodes(model->domain->mesh);
    mtn_field *bodies = mtn_field_create(nodes, "body", MTN_INT64, 1);
    const int64_t body_count = mtn_mesh_bodies(model->domain->mesh, bodies);
    const double loose = first_loose_body(model, mtn_field_view(bodies));
    for (int64_t node = 0; isfinite(loose) && node < mtn_layout_owned(nodes); node++)
        if ((double)mtn_layout_id(nodes, node) == loose)
            refuse_body(model, node, body_count);
    mtn_field_destroy(bodies);
    mtn_agree(model->domain->ctx);
}
