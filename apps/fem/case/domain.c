/* Reading a mesh, and looping over its elements and nodes. */
#include "domain.h"

fem_domain fem_domain_read(mtn_context *ctx, const char *path, int64_t refine, int order) {
    fem_domain domain = {.ctx = ctx, .path = path, .mesh = mtn_mesh_read(ctx, path)};
    domain.mesh = mtn_mesh_refine(domain.mesh, refine);
    if (order == 2)
        domain.mesh = mtn_mesh_raise_order(domain.mesh);
    domain.dimension = mtn_mesh_dimension(domain.mesh);
    return domain;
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

static void run_once(mtn_loop *loop, void reads(mtn_loop *, mtn_field *), const fem_uses *uses) {
    for (int k = 0; k < FEM_MOST_USES; k++)
        if (uses->reads[k])
            reads(loop, uses->reads[k]);
    for (int k = 0; k < FEM_MOST_USES; k++)
        if (uses->updates[k])
            mtn_loop_updates_pointwise(loop, uses->updates[k]);
    for (int k = 0; k < uses->reductions; k++)
        mtn_loop_reduces(loop, uses->op);
    mtn_loop_iterate(loop, 1);
    for (int k = 0; k < uses->reductions; k++)
        uses->results[k] = mtn_loop_result(loop, k);
    mtn_loop_destroy(loop);
}

void fem_for_elements(const fem_domain *domain, int dimension, mtn_element_kernel *kernel,
                      void *user, fem_uses uses) {
    mtn_loop *loop = mtn_mesh_element_loop(domain->mesh, dimension, kernel, user);
    mtn_loop_assembles(loop, uses.matrix, uses.vector);
    run_once(loop, mtn_loop_reads, &uses);
}

void fem_for_slots(mtn_layout *layout, mtn_slot_kernel *kernel, void *user, fem_uses uses) {
    run_once(mtn_layout_loop(layout, kernel, user), mtn_loop_reads_pointwise, &uses);
}

void fem_least(mtn_context *ctx, int count, double *values) {
    mtn_tallies *least = mtn_tallies_create(ctx, count, MTN_MIN);
    for (int i = 0; least && i < count; i++)
        mtn_tally_add(&mtn_tallies_of(least, 0)[i], 1, &values[i]);
    mtn_tallies_reduce(least, values);
    mtn_tallies_destroy(least);
}

fem_box fem_bounds(const fem_domain *domain) {
    fem_box box = {.size = 0};
    mtn_field_bounds(mtn_mesh_coordinates(domain->mesh), box.lower, box.upper);
    for (int i = 0; i < 3; i++)
        box.size = fmax(box.size, box.upper[i] - box.lower[i]);
    return box;
}
