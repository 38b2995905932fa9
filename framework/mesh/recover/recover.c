/* Gives each node the mean of the best values that a region's cells have for it. Cells are added in
 * ascending id, so the bits are the same on any layout. */
#include "recover.h"
#include "elements/element_map.h"

#include "loop/loop.h"
#include "volumes/faces.h"
#include <string.h>

enum { MOST_SUMS = MTN_MOST_ELEMENT_NODES * (MTN_MOST_RECOVERED + 1), AHEAD = 16 };

/* Each counts only where those before it are lacking: the patches of the corners that a node is
 * at or between, those of its cells' other corners, and its cells' own values. */
static const double NEAR_PATCH = 1, FAR_PATCH = 0x1p-30, OWN_VALUE = 0x1p-60;

/* A Jacobian below this part of the centre's, as at a collapsed corner, gives no usable slope. */
static const double LEAST_JACOBIAN = 1e-2;

typedef struct {
    mtn_recovery *work;
    mtn_patches patches;
    mtn_row_blocks blocks;
    double *constants; /* by cell, if all are linear simplices */
} summing;

mtn_keyed *mtn_cells_by_id(const mtn_quantity *of, bool wanted(int64_t cell, const void *user),
                           const void *user, int64_t *count) {
    const mtn_layout *cells = of->cells->layout;
    mtn_keyed *list = mtn_alloc(cells->ctx, cells->slots, sizeof *list);
    *count = 0;
    for (int64_t slot = 0; list && slot < cells->slots; slot++)
        if (wanted(slot, user))
            list[(*count)++] = (mtn_keyed){(uint64_t)cells->ids[slot], slot};
    mtn_sort_keyed(cells->ctx, *count, list);
    return list;
}

static mtn_field *work_field(mtn_layout *layout, mtn_type type, int components) {
    return mtn_field_delist(mtn_field_create(layout, "recovered", type, components));
}

/* Destroys a field, but for its values and their ghosts. No kernel need then declare them. */
static void *keep_values(mtn_field *field) {
    mtn_field_update_ghosts(field);
    void *values = field ? field->data : NULL;
    if (field)
        field->data = NULL;
    mtn_field_destroy(field);
    return values;
}

static void add_own_values(const mtn_quantity *of, const mtn_element *cell, double *sums) {
    const mtn_reference *reference = cell->reference;
    const mtn_rule *middle = &reference->rules[MTN_CENTRE_RULE];
    const mtn_rule *nodal = &reference->rules[MTN_NODAL_RULE];
    const int components = of->components;
    const bool straight = mtn_element_is_straight(cell),
               constant = straight && reference->order == 1;
    double at_centre[MTN_MOST_RECOVERED], at_nodes[MOST_SUMS];
    unsigned unusable = constant ? ~0U : 0;
    if (!straight) {
        const mtn_frame centre = mtn_element_frame(cell, middle->samples);
        for (int n = 0; n < reference->nodes; n++)
            if (mtn_dot3(mtn_element_frame(cell, &nodal->samples[n]).orientation,
                         centre.orientation) < LEAST_JACOBIAN * centre.measure * centre.measure)
                unusable |= 1U << n;
    }
    if (unusable)
        of->sampler(cell, middle, at_centre, of->user);
    if (!constant)
        of->sampler(cell, nodal, at_nodes, of->user);
    for (int64_t n = 0; n < reference->nodes; n++, sums += components + 1) {
        const double *values = unusable >> n & 1 ? at_centre : &at_nodes[n * components];
        for (int i = 0; i < components; i++)
            sums[i] = OWN_VALUE * values[i];
        sums[components] = OWN_VALUE;
    }
}

/* Adds a cell's part to zeroed sums for its nodes. */
static void add_cell(const summing *job, const mtn_element *cell, double *sums) {
    const mtn_reference *reference = cell->reference;
    const int components = job->work->of.components;
    const double *patches[MTN_MOST_CORNERS];
    unsigned patched = 0;
    for (int c = 0; job->patches.corners && c < reference->corners; c++) {
        patches[c] = mtn_patch_at(&job->patches, cell->nodes[c]);
        patched |= (unsigned)(patches[c] != NULL) << c;
    }
    if (!patched)
        add_own_values(&job->work->of, cell, sums);
    for (int64_t n = 0; patched && n < reference->nodes; n++, sums += components + 1) {
        const unsigned near = patched & reference->between[n];
        const double weight = near ? NEAR_PATCH : FAR_PATCH;
        for (unsigned corners = near ? near : patched; corners; corners &= corners - 1) {
            const int64_t c = __builtin_ctz(corners);
            mtn_patch_add(patches[c], components, &cell->coordinates[3 * c],
                          &cell->coordinates[3 * n], weight, sums);
            sums[components] += weight;
        }
    }
}

static void add_to_nodes(const mtn_element_batch *batch, void *user) {
    const summing *job = user;
    const int64_t width = job->work->of.components + 1;
    for (int64_t e = 0; e < batch->count; e++) {
        const mtn_element cell = mtn_batch_element(batch, e);
        double *sums = &batch->vectors[e * cell.reference->nodes * width];
        add_cell(job, &cell, sums);
        for (int n = 0; job->work->least && n < cell.reference->nodes; n++)
            if (mtn_is_twin(job->work, cell.nodes[n], cell.slot, n))
                memset(&sums[n * width], 0, (size_t)width * sizeof *sums);
    }
}

/* A linear simplex has one value, so these two sample each once, in the order of memory. */
static void sample_simplices(int64_t first, int64_t end, int thread, void *user) {
    const summing *job = user;
    const mtn_quantity *of = &job->work->of;
    for (int64_t slot = first; slot < end; slot++) {
        mtn_element_room room;
        mtn_element cell = mtn_mesh_element_at(of->mesh, of->mesh->dimension, slot, &room);
        cell.thread = thread;
        if (cell.reference->dimension == of->mesh->dimension) /* or else there was an error */
            of->sampler(&cell, &cell.reference->rules[MTN_CENTRE_RULE],
                        &job->constants[slot * of->components], of->user);
    }
}

MTN_INLINED void add_sized(const summing *job, int64_t first, int64_t end, int64_t components) {
    const mtn_recovery *work = job->work;
    const int64_t corners = work->of.mesh->dimension + 1;
    double unwanted[MTN_MOST_RECOVERED + 1] = {0}; /* adding here is faster than a branch */
    for (int64_t block = first; block < end; block++)
        for (int64_t at = job->blocks.offsets[block]; at < job->blocks.offsets[block + 1]; at++) {
            const int64_t cell = job->blocks.elements[at];
            const int64_t soon =
                job->blocks.elements[mtn_min(at + AHEAD, job->blocks.offsets[block + 1] - 1)];
            __builtin_prefetch(&job->constants[soon * components]);
            __builtin_prefetch(&job->constants[(soon + 1) * components - 1]);
            __builtin_prefetch(&work->of.cells->nodes[soon * corners]);
            const double *values = &job->constants[cell * components];
            for (int n = 0; n < corners; n++) {
                const int64_t node = work->of.cells->nodes[cell * corners + n];
                const bool wanted =
                    !mtn_is_twin(work, node, cell, n) & (node >> job->blocks.shift == block);
                double *choices[] = {unwanted, &work->at_nodes[node * (components + 1)]};
                double *restrict sums = choices[wanted];
                for (int64_t i = 0; i < components; i++)
                    sums[i] += values[i];
                sums[components]++;
            }
        }
}

static void add_simplices(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const summing *job = user;
    if (job->work->of.components == 3)
        add_sized(job, first, end, 3);
    else
        add_sized(job, first, end, job->work->of.components);
}

static double *divide_by_weights(mtn_field *sums) {
    if (!sums || !mtn_ok(sums->layout->ctx))
        return NULL;
    const int width = sums->entry.components;
    double *values = sums->data;
#pragma omp parallel for num_threads(mtn_layout_threads(sums->layout))
    for (int64_t slot = 0; slot < sums->layout->owned; slot++)
        for (int i = 0; i < width; i++)
            values[slot * width + i] /= values[slot * width + width - 1];
    return keep_values(sums);
}

static void recover_nodes(summing *job) {
    const mtn_quantity *of = &job->work->of;
    mtn_mesh *mesh = of->mesh;
    mtn_field *sums = work_field(mesh->nodes, MTN_DOUBLE, of->components + 1);
    if (of->cells->node_room == mesh->dimension + 1) {
        const int64_t cells = of->cells->layout->slots;
        MTN_SCRATCH double *constants = job->constants =
            mtn_alloc(mesh->ctx, cells * of->components, sizeof *constants);
        job->blocks = mtn_mesh_row_blocks(mesh, mesh->dimension);
        if (!mtn_ok(mesh->ctx))
            return;
        job->work->at_nodes = sums->data;
        mtn_parallel_for(mesh->ctx, cells, 1024, sample_simplices, job);
        mtn_parallel_for(mesh->ctx, job->blocks.count, 1, add_simplices, job);
    } else {
        mtn_loop *loop = mtn_mesh_element_loop(mesh, mesh->dimension, add_to_nodes, job);
        if (loop)
            loop->checked = false;
        mtn_loop_assembles(loop, NULL, sums);
        mtn_loop_iterate(loop, 1);
        mtn_loop_destroy(loop);
    }
    job->work->at_nodes = divide_by_weights(sums);
}

static int node_count(const mtn_quantity *of, int64_t cell) {
    return mtn_shapes[of->cells->shapes[cell]].nodes;
}

static int32_t *find_least_regions(const mtn_quantity *of) {
    mtn_field *regions = work_field(of->mesh->nodes, MTN_INT32, 1);
    if (!regions)
        return NULL;
    int32_t *least = regions->data;
    for (int64_t node = 0; node < regions->layout->slots; node++)
        least[node] = INT32_MAX;
    for (int64_t cell = 0; cell < of->cells->layout->slots; cell++)
        for (int n = 0; n < node_count(of, cell); n++) {
            int32_t *region = &least[mtn_cell_nodes(of, cell)[n]];
            *region = (int32_t)mtn_min(*region, mtn_region_at(of, cell, n));
        }
    return keep_values(regions);
}

static bool has_twins(int64_t cell, const void *user) {
    const mtn_recovery *work = user;
    for (int n = 0; n < node_count(&work->of, cell); n++)
        if (mtn_is_twin(work, mtn_cell_nodes(&work->of, cell)[n], cell, n))
            return true;
    return false;
}

/* A twin belongs to its node's owner, which holds all the node's cells. */
static mtn_layout *lay_out_twins(mtn_recovery *work, int64_t count, const mtn_keyed *cells,
                                 int64_t regions) {
    const mtn_quantity *of = &work->of;
    const mtn_layout *nodes = of->mesh->nodes;
    mtn_context *ctx = nodes->ctx;
    MTN_SCRATCH mtn_keyed *all = mtn_alloc(ctx, count * of->cells->node_room, sizeof *all);
    int64_t listed = 0, owned = 0;
    for (int64_t k = 0; all && k < count; k++)
        for (int n = 0; n < node_count(of, cells[k].value); n++) {
            const int32_t node = mtn_cell_nodes(of, cells[k].value)[n];
            const int32_t region = mtn_region_at(of, cells[k].value, n);
            if (region != work->least[node])
                all[listed++] =
                    (mtn_keyed){mtn_twin_key(node, region), nodes->ids[node] * regions + region};
        }
    mtn_sort_keyed(ctx, listed, all);
    work->twins = mtn_alloc(ctx, listed, sizeof *work->twins);
    MTN_SCRATCH int64_t *ids = mtn_alloc(ctx, listed, sizeof *ids);
    if (!mtn_ok(ctx))
        return NULL;
    for (int64_t k = 0; k < listed; k++)
        if (k == 0 || all[k].key != all[k - 1].key) {
            ids[work->twin_count] = all[k].value;
            work->twins[work->twin_count++] = all[k].key;
            owned += all[k].key < mtn_twin_key(nodes->owned, 0);
        }
    return mtn_layout_of_distinct(ctx, owned, ids, work->twin_count - owned, &ids[owned]);
}

static void recover_twins(const summing *job, int64_t regions) {
    mtn_recovery *work = job->work;
    const mtn_mesh *mesh = work->of.mesh;
    const int width = work->of.components + 1;
    work->least = find_least_regions(&work->of);
    int64_t count;
    MTN_SCRATCH mtn_keyed *cells = mtn_cells_by_id(&work->of, has_twins, work, &count);
    mtn_layout *twins = lay_out_twins(work, count, cells, regions);
    mtn_field *totals = work_field(twins, MTN_DOUBLE, width);
    work->at_twins = totals ? totals->data : NULL;
    for (int64_t k = 0; k < count && mtn_ok(mesh->ctx); k++) {
        mtn_element_room room;
        const mtn_element cell = mtn_mesh_element_at(mesh, mesh->dimension, cells[k].value, &room);
        double sums[MOST_SUMS] = {0};
        add_cell(job, &cell, sums);
        for (int n = 0; n < cell.reference->nodes; n++) {
            if (!mtn_is_twin(work, cell.nodes[n], cell.slot, n))
                continue;
            double *twin = mtn_recovered_at(work, cell.nodes[n], cell.slot, n);
            for (int i = 0; i < width; i++)
                twin[i] += sums[n * width + i];
        }
    }
    work->at_twins = divide_by_weights(totals);
    mtn_layout_destroy(twins);
}

/* Copies the regions if there are several, and returns one more than the greatest. Collective. */
static int64_t take_regions(mtn_quantity *of, mtn_field *regions) {
    mtn_context *ctx = of->mesh->ctx;
    if (!regions)
        return 1;
    of->stride = regions->entry.components;
    if (regions->layout != of->cells->layout || regions->entry.type != MTN_INT32 ||
        (of->stride > 1 && of->stride < of->cells->node_room)) {
        mtn_fail(ctx, MTN_FAILED,
                 "regions \"%s\" need 1 or %d MTN_INT32 on each of the mesh's cells", regions->name,
                 of->cells->node_room);
        return 1;
    }
    const double least = mtn_field_min(regions), greatest = mtn_field_max(regions);
    if (least < 0)
        mtn_fail(ctx, MTN_FAILED, "regions \"%s\" must count from 0, not %g", regions->name, least);
    if (!mtn_ok(ctx) || !(least < greatest))
        return 1;
    mtn_field_update_ghosts(regions);
    of->regions = mtn_duplicate(ctx, regions->data, regions->layout->slots, regions->entry_size);
    return (int64_t)greatest + 1;
}

mtn_recovery *mtn_recovery_create(mtn_mesh *mesh, const mtn_recovery_desc *desc) {
    mtn_recovery_desc given;
    if (!mesh || !mtn_ok(mesh->ctx) || !mtn_desc_copy(mesh->ctx, &given, sizeof given, desc))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "recover");
    if (!given.sampler || given.components < 1 || given.components > MTN_MOST_RECOVERED ||
        mesh->dimension == 0)
        mtn_fail(ctx, MTN_FAILED, "%s needs a sampler, 1 to %d components, and more than points",
                 __func__, MTN_MOST_RECOVERED);
    mtn_recovery *work = mtn_alloc(ctx, 1, sizeof *work);
    if (!mtn_ok(ctx))
        return NULL;
    work->generation = mesh->nodes->generation;
    work->of = (mtn_quantity){.mesh = mesh,
                              .cells = &mesh->elements[mesh->dimension],
                              .components = given.components,
                              .sampler = given.sampler,
                              .user = given.user};
    for (int k = 0; k < given.read_count; k++) {
        mtn_field_note(given.reads[k], MTN_READ);
        mtn_field_update_ghosts(given.reads[k]);
    }
    const int64_t regions = take_regions(&work->of, given.regions);
    summing job = {.work = work, .patches = mtn_fit_patches(&work->of)};
    if (regions > 1)
        recover_twins(&job, regions);
    recover_nodes(&job);
    mtn_layout_destroy(job.patches.corners);
    mtn_free(ctx, job.patches.places);
    return mtn_ok(ctx) ? work : NULL;
}

void mtn_recovery_destroy(mtn_recovery *recovery) {
    if (!recovery)
        return;
    mtn_context *ctx = recovery->of.mesh->ctx;
    MTN_FREE_ALL(ctx, recovery->of.regions, recovery->least, recovery->twins, recovery->at_nodes,
                 recovery->at_twins, recovery);
}
