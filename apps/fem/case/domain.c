/* Reading a mesh, visiting its elements, and adding up what is found there. */
#include "domain.h"

#include <string.h>

fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine, int order) {
    fem_domain domain = {.ctx = ctx, .path = path, .mesh = mtn_mesh_read(ctx, path)};
    domain.mesh = mtn_mesh_refine(domain.mesh, refine);
    if (order == 2)
        domain.mesh = mtn_mesh_raise_order(domain.mesh);
    domain.dimension = mtn_mesh_dimension(domain.mesh);
    domain.references = fem_references_create(ctx);
    return domain;
}

fem_element fem_element_at(const fem_domain *domain, int dimension, int64_t slot, fem_room *room) {
    const double *coordinates = mtn_field_data(mtn_mesh_coordinates(domain->mesh));
    const mtn_shape shape = mtn_mesh_element(domain->mesh, dimension, slot, room->nodes);
    const fem_reference *reference = &domain->references[shape];
    if (!mtn_ok(domain->ctx)) {
        *room = (fem_room){0};
        return (fem_element){&domain->references[MTN_POINT1], slot, room->nodes, room->coordinates,
                             .thread = 0};
    }
    for (int64_t n = 0; n < reference->nodes; n++)
        memcpy(&room->coordinates[3 * n], &coordinates[3 * room->nodes[n]], 3 * sizeof(double));
    return (fem_element){reference, slot, room->nodes, room->coordinates, .thread = 0};
}

int fem_first_group(const fem_domain *domain, int64_t cell) {
    int first = -1;
    for (int k = 0, g; (g = mtn_mesh_element_group(domain->mesh, domain->dimension, cell, k)) >= 0;
         k++)
        first = first < 0 || g < first ? g : first;
    return first;
}

const char *fem_group_of(const fem_domain *domain, int64_t cell) {
    const int group = fem_first_group(domain, cell);
    return group < 0 ? NULL : mtn_mesh_group(domain->mesh, group).name;
}

int32_t *fem_valences(const fem_domain *domain) {
    int32_t *valences =
        mtn_alloc(domain->ctx, mtn_layout_slots(mtn_mesh_nodes(domain->mesh)), sizeof *valences);
    const int64_t cells = fem_slots(domain, domain->dimension);
    for (int64_t cell = 0, nodes[FEM_MOST_NODES]; valences && cell < cells; cell++) {
        const mtn_shape shape = mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes);
        for (int c = 0; c < domain->references[shape].outline->corner_count; c++)
            valences[nodes[c]]++;
    }
    return valences;
}

typedef struct {
    const fem_domain *domain;
    int dimension;
    fem_visitor *visitor;
    void *user;
} tour;

static void visit_range(int64_t first, int64_t end, int thread, void *user) {
    const tour *visit = user;
    fem_room room;
    for (int64_t slot = first; slot < end; slot++) {
        fem_element element = fem_element_at(visit->domain, visit->dimension, slot, &room);
        if (!mtn_ok(visit->domain->ctx))
            return;
        element.thread = thread;
        visit->visitor(&element, visit->user);
    }
}

void fem_visit(const fem_domain *domain, int dimension, fem_visitor *visitor, void *user) {
    const int64_t owned = mtn_layout_owned(mtn_mesh_elements(domain->mesh, dimension));
    tour visit = {domain, dimension, visitor, user};
    mtn_parallel_for(domain->ctx, owned, 1024, visit_range, &visit);
}

/* A spare tally after each thread's own keeps them out of one cache line. */
static int64_t first_tally(int count, int thread) {
    return (int64_t)thread * (count + 1);
}

fem_sums fem_sums_create(mtn_context *ctx, int count) {
    const int64_t tallies = first_tally(count, mtn_threads(ctx));
    return (fem_sums){ctx, count, mtn_alloc(ctx, tallies, sizeof(mtn_tally))};
}

void fem_sums_add(const fem_sums *sums, int thread, int which, double term) {
    mtn_tally_add(&sums->tallies[first_tally(sums->count, thread) + which], 1, &term);
}

void fem_sums_finish(fem_sums *sums, double *totals) {
    if (mtn_ok(sums->ctx)) {
        for (int thread = 1; thread < mtn_threads(sums->ctx); thread++)
            for (int which = 0; which < sums->count; which++)
                mtn_tally_merge(&sums->tallies[which],
                                &sums->tallies[first_tally(sums->count, thread) + which]);
        mtn_tally_reduce(sums->ctx, sums->count, sums->tallies, totals);
    }
    mtn_free(sums->ctx, sums->tallies);
}

void fem_least(mtn_context *ctx, int count, double *values) {
    mtn_tally *tallies = mtn_alloc(ctx, count, sizeof *tallies);
    if (!tallies)
        return;
    for (int i = 0; i < count; i++) {
        tallies[i] = (mtn_tally)MTN_TALLY(MTN_MIN);
        mtn_tally_add(&tallies[i], 1, &values[i]);
    }
    mtn_tally_reduce(ctx, count, tallies, values);
    mtn_free(ctx, tallies);
}

fem_box fem_bounds(const fem_domain *domain) {
    const double *x = mtn_field_data(mtn_mesh_coordinates(domain->mesh));
    const int64_t owned = mtn_layout_owned(mtn_mesh_nodes(domain->mesh));
    double least[] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    for (int64_t node = 0; x && node < owned; node++)
        for (int i = 0; i < 3; i++) {
            least[i] = fmin(least[i], x[3 * node + i]);
            least[3 + i] = fmin(least[3 + i], -x[3 * node + i]);
        }
    fem_least(domain->ctx, 6, least);
    fem_box box = {.size = 0};
    for (int i = 0; i < 3; i++) {
        box.lower[i] = least[i];
        box.upper[i] = -least[3 + i];
        box.size = fmax(box.size, box.upper[i] - box.lower[i]);
    }
    return box;
}
