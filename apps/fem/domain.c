/* Reading a mesh, visiting its elements, and adding up what is found there. */
#include "domain.h"

#include <string.h>

fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine) {
    fem_domain domain = {.ctx = ctx, .path = path, .mesh = mtn_read_gmsh(ctx, path)};
    domain.mesh = mtn_mesh_refine(domain.mesh, refine);
    domain.dimension = mtn_mesh_dimension(domain.mesh);
    domain.references = fem_references_create(ctx);
    return domain;
}

typedef struct {
    const fem_domain *domain;
    int dimension;
    const double *coordinates;
    fem_visitor *visitor;
    void *user;
} tour;

static void visit_range(int64_t first, int64_t end, int thread, void *user) {
    const tour *visit = user;
    int64_t nodes[FEM_MOST_NODES];
    double coordinates[3 * FEM_MOST_NODES];
    for (int64_t slot = first; slot < end; slot++) {
        const mtn_shape shape =
            mtn_mesh_element(visit->domain->mesh, visit->dimension, slot, nodes);
        if (!mtn_ok(visit->domain->ctx))
            return;
        const fem_reference *reference = &visit->domain->references[shape];
        for (int64_t n = 0; n < reference->nodes; n++)
            memcpy(&coordinates[3 * n], &visit->coordinates[3 * nodes[n]], 3 * sizeof(double));
        visit->visitor(&(fem_element){reference, slot, nodes, coordinates, thread}, visit->user);
    }
}

void fem_visit(const fem_domain *domain, int dimension, fem_visitor *visitor, void *user) {
    const double *coordinates = mtn_field_data(mtn_mesh_coordinates(domain->mesh));
    const int64_t owned = mtn_layout_owned(mtn_mesh_elements(domain->mesh, dimension));
    tour visit = {domain, dimension, coordinates, visitor, user};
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
