/* Gives each node the mean of the best values that a region's cells have for it. Cells are added in
 * ascending id, so the bits are the same on any layout. */
#include "recovery.h"

#include "patch_recovery.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SUMS = MTN_MOST_ELEMENT_NODES * (FEM_MOST_COMPONENTS + 1) };

/* Each counts only where those before it are lacking: the patches of the corners that a node is
 * at or between, those of its cells' other corners, and its cells' own values. */
static const double NEAR_PATCH = 1, FAR_PATCH = 0x1p-30, OWN_VALUE = 0x1p-60;

/* A Jacobian below this part of the centre's, as at a collapsed corner, gives no usable slope. */
static const double LEAST_JACOBIAN = 1e-2;

/* A node holds the values of its least region itself, and has a twin for each other region. A
 * twin's key is the node's slot and then the region, so those of owned nodes come first. */
struct fem_recovery {
    fem_cell_field field;
    mtn_field *means, *regions; /* which hold `at_nodes` and `least` */
    const int32_t *least;       /* region, by node slot; NULL if the mesh has only one */
    int64_t twin_count, owned_twins, *twins;
    double *at_nodes, *at_twins; /* the components, and then their weight */
    fem_patches patches;
};

static int64_t twin_key(int64_t node, int32_t region) {
    return node << 32 | region;
}

static int by_key(const void *a, const void *b) {
    const int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static int64_t first_twin_from(const fem_recovery *work, int64_t key) {
    int64_t first = 0;
    for (int64_t end = work->twin_count, middle; (middle = (first + end) / 2) < end;)
        if (work->twins[middle] < key)
            first = middle + 1;
        else
            end = middle;
    return first;
}

static bool is_twin(const fem_recovery *work, int64_t node, int64_t cell, int n) {
    return work->least && work->least[node] != fem_region(&work->field, cell, n);
}

FEM_INLINE double *values_at(const fem_recovery *work, int64_t node, int64_t cell, int n) {
    const int width = work->field.components + 1;
    if (!is_twin(work, node, cell, n))
        return &work->at_nodes[node * width];
    const int64_t key = twin_key(node, fem_region(&work->field, cell, n));
    return &work->at_twins[first_twin_from(work, key) * width];
}

static int nodes_of(const fem_domain *domain, int64_t cell, int64_t *nodes) {
    return mtn_shape_nodes(mtn_mesh_element(domain->mesh, domain->dimension, cell, nodes));
}

static mtn_field *find_least_regions(const fem_cell_field *field) {
    const fem_domain *domain = field->domain;
    mtn_field *regions = mtn_field_create(mtn_mesh_nodes(domain->mesh), "region", MTN_INT32, 1);
    int32_t *least = mtn_field_edit(regions);
    for (int64_t cell = fem_slots(domain, domain->dimension); least && cell-- > 0;) {
        int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
        for (int n = nodes_of(domain, cell, nodes); n-- > 0;)
            if (least[nodes[n]] == 0 || fem_region(field, cell, n) < least[nodes[n]])
                least[nodes[n]] = fem_region(field, cell, n);
    }
    mtn_field_update_ghosts(regions);
    return regions;
}

/* Counts the twins of a cell's nodes, and lists their keys unless `keys` is NULL. */
static int list_twins(const fem_recovery *work, int64_t cell, int64_t *keys) {
    int64_t nodes[MTN_MOST_ELEMENT_NODES] = {0};
    int count = 0;
    for (int n = nodes_of(work->field.domain, cell, nodes); n-- > 0;) {
        if (!is_twin(work, nodes[n], cell, n))
            continue;
        if (keys)
            keys[count] = twin_key(nodes[n], fem_region(&work->field, cell, n));
        count++;
    }
    return count;
}

static bool has_twins(int64_t cell, const void *work) {
    return list_twins(work, cell, NULL) > 0;
}

/* A twin belongs to its node's owner, which holds all the node's cells. */
static mtn_layout *lay_out_twins(fem_recovery *work, fem_cell_list cells, int64_t regions) {
    mtn_context *ctx = work->field.domain->ctx;
    const mtn_layout *nodes = mtn_mesh_nodes(work->field.domain->mesh);
    int64_t listed = 0;
    for (int64_t k = 0; k < cells.count; k++)
        listed += list_twins(work, cells.items[k].slot, NULL);
    int64_t *keys = work->twins = mtn_alloc(ctx, listed, sizeof *keys);
    int64_t *ids = mtn_alloc(ctx, listed, sizeof *ids);
    if (!keys || !ids)
        return NULL;
    for (int64_t k = 0, at = 0; k < cells.count; k++)
        at += list_twins(work, cells.items[k].slot, &keys[at]);
    qsort(keys, (size_t)listed, sizeof *keys, by_key);
    for (int64_t k = 0; k < listed; k++) {
        if (work->twin_count > 0 && keys[k] == keys[work->twin_count - 1])
            continue;
        const int64_t node = keys[k] >> 32, region = keys[k] & INT32_MAX;
        ids[work->twin_count] = mtn_layout_id(nodes, node) * regions + region - 1;
        keys[work->twin_count++] = keys[k];
        work->owned_twins += node < mtn_layout_owned(nodes);
    }
    mtn_layout *twins = mtn_layout_create(
        ctx, work->owned_twins, ids, work->twin_count - work->owned_twins, &ids[work->owned_twins]);
    mtn_free(ctx, ids);
    return twins;
}

static void add_own_values(const fem_cell_field *field, const mtn_element *cell, double *sums) {
    const mtn_reference *reference = cell->reference;
    const mtn_rule *middle = &reference->rules[MTN_CENTRE_RULE],
                   *nodal = &reference->rules[MTN_NODAL_RULE];
    const int components = field->components;
    const bool straight = mtn_element_is_straight(cell),
               constant = straight && reference->order == 1;
    double at_centre[FEM_MOST_COMPONENTS], at_nodes[MOST_SUMS];
    unsigned unusable = constant ? ~0U : 0;
    if (!straight) {
        const mtn_frame centre = mtn_element_frame(cell, middle->samples);
        for (int n = 0; n < reference->nodes; n++)
            if (fem_dot(mtn_element_frame(cell, &nodal->samples[n]).orientation,
                        centre.orientation) < LEAST_JACOBIAN * centre.measure * centre.measure)
                unusable |= 1U << n;
    }
    if (unusable)
        field->sample(cell, middle, at_centre, field->user);
    if (!constant)
        field->sample(cell, nodal, at_nodes, field->user);
    for (int64_t n = 0; n < reference->nodes; n++, sums += components + 1) {
        const double *values = unusable >> n & 1 ? at_centre : &at_nodes[n * components];
        for (int i = 0; i < components; i++)
            sums[i] = OWN_VALUE * values[i];
        sums[components] = OWN_VALUE;
    }
}

/* Adds a cell's part to zeroed sums for its nodes. */
static void add_cell(const fem_recovery *work, const mtn_element *cell, double *sums) {
    const mtn_reference *reference = cell->reference;
    const int components = work->field.components;
    const double *patches[MTN_MOST_ELEMENT_NODES];
    unsigned patched = 0;
    for (int c = 0; work->patches.corners && c < reference->corners; c++) {
        patches[c] = fem_patch_at(&work->patches, cell->nodes[c]);
        patched |= (unsigned)(patches[c] != NULL) << c;
    }
    if (!patched)
        add_own_values(&work->field, cell, sums);
    for (int64_t n = 0; patched && n < reference->nodes; n++, sums += components + 1) {
        const unsigned near = patched & reference->between[n];
        const double weight = near ? NEAR_PATCH : FAR_PATCH;
        for (unsigned corners = near ? near : patched; corners; corners &= corners - 1) {
            const int64_t c = __builtin_ctz(corners);
            fem_patch_add(patches[c], components, &cell->coordinates[3 * c],
                          &cell->coordinates[3 * n], weight, sums);
            sums[components] += weight;
        }
    }
}

static void add_to_nodes(const mtn_element_batch *batch, void *user) {
    const fem_recovery *work = user;
    const int64_t width = work->field.components + 1;
    fem_prefetch(batch, batch->in[0], mtn_field_components(work->field.source));
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element cell = mtn_batch_element(batch, e);
        double *sums = &batch->vectors[e * cell.reference->nodes * width];
        add_cell(work, &cell, sums);
        for (int n = 0; work->least && n < cell.reference->nodes; n++)
            if (is_twin(work, cell.nodes[n], cell.slot, n))
                memset(&sums[n * width], 0, (size_t)width * sizeof *sums);
    }
}

static void add_to_twins(const fem_recovery *work, int64_t slot) {
    const fem_domain *domain = work->field.domain;
    const int width = work->field.components + 1;
    mtn_element_room room;
    const mtn_element cell = mtn_mesh_element_at(domain->mesh, domain->dimension, slot, &room);
    double sums[MOST_SUMS] = {0};
    if (!mtn_ok(domain->ctx))
        return;
    add_cell(work, &cell, sums);
    for (int n = 0; n < cell.reference->nodes; n++) {
        if (!is_twin(work, cell.nodes[n], slot, n))
            continue;
        double *twin = values_at(work, cell.nodes[n], slot, n);
        for (int i = 0; i < width; i++)
            twin[i] += sums[n * width + i];
    }
}

static void divide_range(const mtn_range *slots, void *sums) {
    const int width = mtn_field_components(sums);
    for (int64_t at = slots->first * width; at < slots->end * width; at += width)
        for (int i = 0; i < width; i++)
            slots->out[0][at + i] = slots->in[0][at + i] / slots->in[0][at + width - 1];
}

static double *divide_by_weights(mtn_field *sums) {
    fem_for_slots(mtn_field_layout(sums), divide_range, sums, (fem_uses){.updates = {sums}});
    mtn_field_update_ghosts(sums);
    return (double *)mtn_field_view(sums);
}

static void recover_twins(fem_recovery *work, int64_t regions) {
    const fem_domain *domain = work->field.domain;
    const int components = work->field.components;
    work->regions = find_least_regions(&work->field);
    work->least = mtn_field_view(work->regions);
    const fem_cell_list cells = fem_cells_by_id(domain, has_twins, work);
    mtn_field *sums =
        mtn_field_create(lay_out_twins(work, cells, regions), "twins", MTN_DOUBLE, components + 1);
    work->at_twins = mtn_field_edit(sums);
    for (int64_t k = 0; k < cells.count && mtn_ok(domain->ctx); k++)
        add_to_twins(work, cells.items[k].slot);
    work->at_twins = divide_by_weights(sums);
    mtn_free(domain->ctx, cells.items);
}

const fem_recovery *fem_recover(const fem_cell_field *field) {
    const fem_domain *domain = field->domain;
    fem_recovery *work = mtn_alloc(domain->ctx, 1, sizeof *work);
    if (!work)
        return NULL;
    mtn_field *sums = mtn_field_create(mtn_mesh_nodes(domain->mesh), "recovered", MTN_DOUBLE,
                                       field->components + 1);
    mtn_field_update_ghosts(field->source);
    *work = (fem_recovery){*field, sums, .patches = fem_fit_patches(field)};
    if (field->region_count > 1)
        recover_twins(work, field->region_count);
    fem_for_elements(domain, domain->dimension, add_to_nodes, work,
                     (fem_uses){{field->source, work->regions}, .vector = sums});
    work->at_nodes = divide_by_weights(sums);
    fem_patches_destroy(domain->ctx, &work->patches);
    return mtn_ok(domain->ctx) ? work : NULL;
}

mtn_field *fem_recovered_means(const fem_recovery *recovery) {
    return recovery ? recovery->means : NULL;
}

mtn_field *fem_recovered_regions(const fem_recovery *recovery) {
    return recovery ? recovery->regions : NULL;
}

void fem_recovered_in(const fem_recovery *recovery, const mtn_element *cell, double *values) {
    const int components = recovery->field.components;
    for (int n = 0; n < cell->reference->nodes; n++) {
        const double *found = values_at(recovery, cell->nodes[n], cell->slot, n);
        for (int i = 0; i < components; i += 3)
            memcpy(&values[n * components + i], &found[i], 3 * sizeof *found);
    }
}

void fem_recovered_greatest(const fem_recovery *recovery, double size(const double *), int64_t node,
                            double *values) {
    const int64_t components = recovery->field.components, width = components + 1;
    const double *best = &recovery->at_nodes[node * width];
    for (int64_t twin = first_twin_from(recovery, twin_key(node, 0));
         twin < recovery->owned_twins && recovery->twins[twin] >> 32 == node; twin++)
        if (size(&recovery->at_twins[twin * width]) > size(best))
            best = &recovery->at_twins[twin * width];
    memcpy(values, best, (size_t)components * sizeof *best);
}
