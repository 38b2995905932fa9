/* Gives recovered values at nodes, in cells and at probes; and the gradient of a field. */
#include "recover.h"

#include "locate/locate.h"
#include <string.h>

static bool is_current(const mtn_recovery *recovery, const char *call) {
    if (!recovery)
        return false;
    const mtn_layout *nodes = recovery->of.mesh->nodes;
    if (recovery->generation == nodes->generation)
        return true;
    mtn_fail(nodes->ctx, MTN_FAILED, "%s: the mesh has moved or been refined; recover again", call);
    return false;
}

void mtn_recovery_at_nodes(const mtn_recovery *recovery, mtn_magnitude *magnitude,
                           mtn_field *field) {
    if (!is_current(recovery, __func__))
        return;
    const mtn_layout *nodes = recovery->of.mesh->nodes;
    const int64_t components = recovery->of.components, width = components + 1;
    MTN_COLLECTIVE(nodes->ctx);
    if (!field || field->layout != nodes || field->entry.type != MTN_DOUBLE ||
        field->entry.components != components)
        mtn_fail(nodes->ctx, MTN_FAILED, "field \"%s\" needs %d doubles on the mesh's nodes",
                 mtn_field_name(field), (int)components);
    if (!field || !mtn_ok(nodes->ctx))
        return;
    mtn_field_note(field, MTN_OVERWRITTEN);
    mtn_field_changed(field);
#pragma omp parallel for num_threads(mtn_layout_threads(nodes))
    for (int64_t node = 0; node < nodes->owned; node++) {
        const double *best = &recovery->at_nodes[node * width];
        for (int64_t twin = mtn_first_twin_from(recovery, mtn_twin_key(node, 0));
             magnitude && twin < recovery->twin_count &&
             recovery->twins[twin] < mtn_twin_key(node + 1, 0);
             twin++)
            if (magnitude(&recovery->at_twins[twin * width]) > magnitude(best))
                best = &recovery->at_twins[twin * width];
        memcpy((double *)field->data + node * components, best, field->entry_size);
    }
}

MTN_INLINED void copy_to_cell(const mtn_recovery *recovery, const mtn_element *cell,
                              size_t components, double *values) {
    for (int n = 0; n < cell->reference->nodes; n++, values += components)
        memcpy(values, mtn_recovered_at(recovery, cell->nodes[n], cell->slot, n),
               components * sizeof *values);
}

void mtn_recovery_in_cell(const mtn_recovery *recovery, const mtn_element *cell, double *values) {
    if (!is_current(recovery, __func__))
        return;
    if (recovery->of.components == 3) /* copies of a known size are inlined */
        copy_to_cell(recovery, cell, 3, values);
    else if (recovery->of.components == 6)
        copy_to_cell(recovery, cell, 6, values);
    else
        copy_to_cell(recovery, cell, (size_t)recovery->of.components, values);
}

static void read_recovered(int64_t cell, const double *weights, double *values, const void *user) {
    const mtn_recovery *recovery = user;
    const mtn_quantity *of = &recovery->of;
    for (int n = 0; n < mtn_shapes[of->cells->shapes[cell]].nodes; n++) {
        const double *own = mtn_recovered_at(recovery, mtn_cell_nodes(of, cell)[n], cell, n);
        for (int i = 0; i < of->components; i++)
            values[i] += weights[n] * own[i];
    }
}

void mtn_recovery_at_probes(const mtn_recovery *recovery, mtn_probes *probes, double *values) {
    if (!is_current(recovery, __func__) || !probes)
        return;
    MTN_COLLECTIVE(probes->mesh->ctx);
    if (probes->mesh != recovery->of.mesh)
        mtn_fail(probes->mesh->ctx, MTN_FAILED, "%s: the probes are in another mesh", __func__);
    else
        mtn_probes_read(probes, recovery->of.components, read_recovered, recovery, values);
}

static void sample_slopes(const mtn_element *cell, const mtn_rule *rule, double *values,
                          void *user) {
    const mtn_field *field = user;
    const size_t count = 3 * (size_t)field->entry.components;
    double slopes[MTN_MOST_ELEMENT_NODES][3][3];
    mtn_element_slopes(cell, rule, field->data, field->entry.components, slopes);
    for (int q = 0; q < rule->count; q++, values += count)
        memcpy(values, slopes[q], count * sizeof *values);
}

void mtn_field_gradient(mtn_field *gradient, mtn_field *field) {
    mtn_context *ctx = mtn_field_context(field ? field : gradient);
    if (!mtn_ok(ctx))
        return;
    MTN_COLLECTIVE(ctx);
    mtn_mesh *mesh =
        field && field->layout->type == &mtn_mesh_type ? field->layout->container : NULL;
    if (!mesh || field->layout != mesh->nodes || field->entry.type != MTN_DOUBLE ||
        field->entry.components > 3) {
        mtn_fail(ctx, MTN_FAILED, "%s: field \"%s\" must hold up to 3 doubles on a mesh's nodes",
                 __func__, mtn_field_name(field));
        return;
    }
    const mtn_recovery_desc slopes =
        MTN_RECOVERY(.components = 3 * field->entry.components, .sampler = sample_slopes,
                     .user = field, .read_count = 1, .reads = &field);
    mtn_recovery *recovery = mtn_recovery_create(mesh, &slopes);
    mtn_recovery_at_nodes(recovery, NULL, gradient);
    mtn_recovery_destroy(recovery);
}
