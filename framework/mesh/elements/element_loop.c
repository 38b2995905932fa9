/* Loops over a mesh's elements. A plain one visits each owned element. One that assembles visits,
 * for each block of owned rows, the elements that touch it, in ascending id. */
#include "element_loop.h"

#include "check/watch.h"
#include <muntin/element.h>
#include <stdio.h>
#include <string.h>

/* A batch has as many elements as fit these limits, so that it stays in cache, and at least one.
 * For a kernel that uses quadrature, it fills the lanes. */
enum { BATCH_VALUES = 4096 };
enum { LONGEST_RANGE = 256 };

typedef struct {
    mtn_element_batch batch;
    int64_t elements[MTN_BATCH_ELEMENTS], nodes[MTN_BATCH_NODES];
    double coordinates[3 * MTN_BATCH_NODES];
} workspace;

static const mtn_elements *elements_of(const mtn_element_loop *job) {
    return &job->mesh->elements[job->dimension];
}

static int64_t matrix_size(const mtn_element_loop *job, mtn_shape shape) {
    const int64_t unknowns = (int64_t)mtn_shape_nodes(shape) * job->components;
    return mtn_max(unknowns * unknowns, 1);
}

static void start_workspace(const mtn_loop *loop, const mtn_worker *worker, workspace *work) {
    work->batch = (mtn_element_batch){.thread = worker->thread,
                                      .elements = work->elements,
                                      .nodes = work->nodes,
                                      .coordinates = work->coordinates,
                                      .in = worker->in,
                                      .out = worker->out,
                                      .terms = worker->terms,
                                      .step = loop->step,
                                      .loop = loop};
}

static void run_kernel(const mtn_loop *loop, const mtn_element_batch *batch) {
    ((mtn_element_kernel *)loop->kernel)(batch, loop->user);
    mtn_points_ended((const mtn_element_loop *)loop, batch->thread);
}

/* Takes chosen elements from the head of a queue for as long as they have one shape and fit. The
 * queue counts positions in `slots`, or else the slots themselves. */
static void gather_batch(const mtn_element_loop *job, const int32_t *slots, const uint8_t *chosen,
                         mtn_batch *queue, workspace *work) {
    const mtn_elements *elements = elements_of(job);
    const mtn_shape shape = elements->shapes[slots ? slots[queue->first] : queue->first];
    const int64_t n = mtn_shape_nodes(shape);
    const int64_t unit = job->points[work->batch.thread] ? MTN_ELEMENT_LANES : 1;
    const int64_t fitting = mtn_min(mtn_min(MTN_BATCH_ELEMENTS, MTN_BATCH_NODES / n),
                                    BATCH_VALUES / matrix_size(job, shape));
    const int64_t room = mtn_max(fitting / unit, 1) * unit;
    int64_t count = 0;
    for (; count < room && queue->first < queue->end; queue->first++) {
        const int64_t slot = slots ? slots[queue->first] : queue->first;
        if (elements->shapes[slot] != shape)
            break;
        if (chosen && !chosen[slot])
            continue;
        if (slots && queue->first + 32 < queue->end) { /* ascending id is no order in memory */
            __builtin_prefetch(&elements->offsets[slots[queue->first + 32]]);
            __builtin_prefetch(&elements->shapes[slots[queue->first + 32]]);
            __builtin_prefetch(&elements->nodes[elements->offsets[slots[queue->first + 16]]]);
        }
        for (int64_t a = 0; a < n; a++)
            work->nodes[count * n + a] = elements->nodes[elements->offsets[slot] + a];
        work->elements[count++] = slot;
    }
    const double *coordinates = job->mesh->coordinates->data;
    for (int64_t at = 0; at < count * n; at++)
        memcpy(work->coordinates + 3 * at, coordinates + 3 * work->nodes[at], 3 * sizeof(double));
    work->batch.shape = shape;
    work->batch.count = count;
}

static void visit_range(const mtn_loop *loop, const mtn_worker *worker, mtn_batch slots) {
    workspace work;
    start_workspace(loop, worker, &work);
    mtn_worker_place_terms(loop, worker, 0);
    while (slots.first < slots.end) {
        gather_batch((const mtn_element_loop *)loop, NULL, loop->chosen, &slots, &work);
        if (work.batch.count > 0)
            run_kernel(loop, &work.batch);
        mtn_worker_count_terms(loop, worker, 0, work.batch.count);
    }
}

/* Several blocks and ranks see an element, and it counts where its first node's row is. */
static void count_own_terms(const mtn_loop *loop, const mtn_worker *worker,
                            const mtn_element_batch *batch, mtn_batch rows) {
    const int64_t n = mtn_shape_nodes(batch->shape);
    int64_t kept = 0;
    for (int64_t e = 0; loop->reducing && e < batch->count; e++) {
        for (int k = 0; k < loop->reduction_count; k++)
            worker->terms[k][kept] = worker->terms[k][e];
        kept += batch->nodes[e * n] >= rows.first && batch->nodes[e * n] < rows.end;
    }
    mtn_worker_count_terms(loop, worker, 0, kept);
}

static void assemble_rows(const mtn_loop *loop, const mtn_worker *worker, mtn_batch rows) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    const mtn_row_blocks *blocks = &elements_of(job)->blocks;
    const int64_t *offsets = blocks->offsets + (rows.first >> blocks->shift);
    if (offsets[0] == offsets[1])
        return;
    workspace work;
    start_workspace(loop, worker, &work);
    mtn_worker_place_terms(loop, worker, 0);
    mtn_element_batch *batch = &work.batch;
    const int64_t most = (int64_t)elements_of(job)->node_room * job->components;
    const int64_t values = mtn_max(BATCH_VALUES, MTN_ELEMENT_LANES * most * most);
    const size_t node_size = (size_t)job->components * sizeof(double);
    batch->matrices = job->matrix ? mtn_alloc(loop->ctx, values, sizeof(double)) : NULL;
    batch->vectors = job->vector ? mtn_alloc(loop->ctx, MTN_BATCH_NODES, node_size) : NULL;
    for (mtn_batch queue = {offsets[0], offsets[1]};
         queue.first < queue.end && mtn_ok(loop->ctx);) {
        gather_batch(job, blocks->elements, loop->chosen, &queue, &work);
        if (batch->count == 0)
            continue;
        if (batch->matrices)
            memset(batch->matrices, 0,
                   batch->count * matrix_size(job, batch->shape) * sizeof(double));
        if (batch->vectors)
            memset(batch->vectors, 0, batch->count * mtn_shape_nodes(batch->shape) * node_size);
        run_kernel(loop, batch);
        mtn_assemble_batch(job, batch, rows);
        count_own_terms(loop, worker, batch, rows);
    }
    mtn_free(loop->ctx, batch->matrices);
    mtn_free(loop->ctx, batch->vectors);
}

static void admit(mtn_loop *loop, mtn_use *use, const char *call) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    const bool own = use->field->layout == loop->layout;
    /* A kernel with raw pointers may find its way to any layout. */
    const bool near = use->field->layout == job->mesh->nodes || loop->undeclared;
    if (!own && (!near || use->written || (!use->read && !use->with_halo)))
        mtn_fail(loop->ctx, MTN_FAILED, "%s: field \"%s\" is not on the elements%s of this loop%s",
                 call, use->field->name, use->written || !use->read ? "" : " or nodes",
                 use->written && near ? "; add to nodes with mtn_loop_assembles" : "");
    use->with_halo = !own;
}

static void study_visits(mtn_loop *loop) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    const mtn_elements *elements = elements_of(job);
    const mtn_layout *nodes = job->mesh->nodes;
    MTN_SCRATCH uint8_t *rim =
        nodes->slots > nodes->owned ? mtn_alloc(loop->ctx, loop->layout->owned, 1) : NULL;
    const int64_t owned = rim ? loop->layout->owned : 0;
    if (rim && job->dimension == job->mesh->dimension - 1)
        memset(rim, 1, (size_t)owned); /* a normal needs the coordinates of the side's cell */
#pragma omp parallel for num_threads(mtn_layout_threads(loop->layout))
    for (int64_t slot = 0; slot < owned; slot++)
        for (int64_t at = elements->offsets[slot]; at < elements->offsets[slot + 1]; at++)
            rim[slot] |= elements->nodes[at] >= nodes->owned;
    mtn_free(loop->ctx, loop->own_batches);
    loop->batches = mtn_batches_create(loop->layout, rim, LONGEST_RANGE);
    loop->own_batches = loop->batches.items;
}

static void sweep_visits(mtn_loop *loop, int steps) {
    (void)steps;
    mtn_loop_sweep_batches(loop, visit_range);
}

/* Assembly visits ghost elements too, so whatever it reads needs a halo. */
static void study_assembly(mtn_loop *loop) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    for (mtn_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        if (use->written || use->field == job->vector)
            mtn_fail(loop->ctx, MTN_FAILED,
                     "%s: a loop that assembles can neither write a field nor read its vector, as "
                     "this one does \"%s\"; take two loops",
                     loop->call, use->field->name);
        use->with_halo = true;
    }
    const mtn_row_blocks blocks = mtn_mesh_row_blocks(job->mesh, job->dimension);
    mtn_free(loop->ctx, loop->own_batches);
    loop->own_batches = mtn_alloc(loop->ctx, blocks.count, sizeof(mtn_batch));
    loop->batches = (mtn_batches){loop->own_batches, blocks.count, 0};
    for (int64_t k = 0; loop->own_batches && k < blocks.count; k++)
        loop->own_batches[k] = (mtn_batch){
            k << blocks.shift, mtn_min((k + 1) << blocks.shift, job->mesh->nodes->owned)};
}

static void sweep_assembly(mtn_loop *loop, int steps) {
    (void)steps;
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    mtn_mesh_row_blocks(job->mesh, job->dimension);
    if (job->matrix && mtn_matrix_usable(job->matrix, loop->call))
        mtn_matrix_unconstrain(job->matrix);
    mtn_loop_sweep_batches(loop, assemble_rows);
    mtn_field_note(job->vector, MTN_READ);
    mtn_field_changed(job->vector);
}

static void choose_members(mtn_loop *loop) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    if (!job->group)
        return;
    mtn_free(loop->ctx, loop->members);
    loop->members = mtn_group_members(job->mesh, job->dimension, job->group);
    for (int64_t slot = 0; loop->members && loop->mask && slot < loop->layout->slots; slot++)
        loop->members[slot] &= ((const uint8_t *)loop->mask->data)[slot] != 0;
}

static void fetch_mask(mtn_loop *loop) {
    mtn_field_update_ghosts(loop->mask);
    choose_members(loop);
}

static void release(mtn_loop *loop) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    mtn_points_free(job);
    mtn_free(loop->ctx, job->group);
    mtn_free(loop->ctx, loop->members);
}

static mtn_field **assembled_vector(mtn_loop *loop) {
    mtn_element_loop *job = (mtn_element_loop *)loop;
    return job->matrix ? NULL : &job->vector;
}

static uint64_t run_alone(const mtn_loop *loop, const mtn_worker *worker, int64_t slot) {
    const mtn_element_loop *job = (const mtn_element_loop *)loop;
    workspace work;
    start_workspace(loop, worker, &work);
    gather_batch(job, NULL, NULL, &(mtn_batch){slot, slot + 1}, &work);
    double **terms = worker->terms;
    for (int k = 0; k < loop->reduction_count; k++)
        terms[k] += slot;
    const int64_t unknowns = (int64_t)mtn_shape_nodes(work.batch.shape) * job->components;
    const int64_t values = unknowns + matrix_size(job, work.batch.shape);
    MTN_SCRATCH double *results = mtn_alloc(loop->ctx, values, sizeof *results);
    work.batch.vectors = job->vector ? results : NULL;
    work.batch.matrices = job->matrix ? results + unknowns : NULL;
    if (results)
        run_kernel(loop, &work.batch);
    for (int k = 0; k < loop->reduction_count; k++)
        terms[k] -= slot;
    const uint64_t hash = results ? mtn_hash(results, (size_t)values * sizeof *results, 0) : 0;
    return hash;
}

static void surround(const mtn_loop *loop, int64_t slot, const mtn_layout *layout,
                     mtn_surroundings *slots) {
    const mtn_elements *elements = elements_of((const mtn_element_loop *)loop);
    for (int64_t at = elements->offsets[slot];
         layout != loop->layout && at < elements->offsets[slot + 1]; at++) {
        const int64_t node = elements->nodes[at];
        mtn_add_slots(loop->ctx, &slots->around, mtn_max(node - 1, 0),
                      mtn_min(node + 2, layout->slots));
        mtn_add_slots(loop->ctx, &slots->near, node, node + 1);
    }
}

static const mtn_layout *layout_at(const mtn_loop *loop, int position) {
    return position == 0   ? loop->layout
           : position == 1 ? ((const mtn_element_loop *)loop)->mesh->nodes
                           : NULL;
}

static mtn_phrase place(const mtn_loop *loop, const mtn_layout *layout, int64_t slot) {
    mtn_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s %lld",
             layout == loop->layout ? "element" : "node", (long long)mtn_layout_id(layout, slot));
    return phrase;
}

#define ELEMENT_WATCH                                                                              \
    .item = "element", .surround = surround, .run = run_alone, .layout = layout_at,                \
    .place = place,                                                                                \
    .beyond = "which is not the element's; read only at the batch's `elements` and `nodes`"
static const struct mtn_watch watch_visits = {ELEMENT_WATCH};
static const struct mtn_watch watch_assembly = {ELEMENT_WATCH, .repeatable = true};

static const mtn_loop_kind visits = {.region = "loop",
                                     .watch = &watch_visits,
                                     .admit = admit,
                                     .prepare = choose_members,
                                     .study = study_visits,
                                     .sweep = sweep_visits,
                                     .release = release};
static const mtn_loop_kind assembly = {.region = "assemble",
                                       .watch = &watch_assembly,
                                       .admit = admit,
                                       .prepare = fetch_mask,
                                       .study = study_assembly,
                                       .sweep = sweep_assembly,
                                       .assemble = mtn_element_loop_assemble,
                                       .vector = mtn_element_loop_vector,
                                       .matrix = mtn_element_loop_matrix,
                                       .sum = assembled_vector,
                                       .release = release};

mtn_loop *mtn_element_loop_create(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                                  void *user, const char *call) {
    if (mesh && (dimension < 0 || dimension > mesh->dimension))
        mtn_fail(mesh->ctx, MTN_FAILED, "%s: this mesh has elements of dimension 0 to %d, not %d",
                 call, mesh->dimension, dimension);
    if (!mesh || !mtn_ok(mesh->ctx))
        return NULL;
    mtn_loop *loop =
        mtn_loop_create(mesh->ctx, sizeof(mtn_element_loop), &visits,
                        mesh->elements[dimension].layout, (void (*)(void))kernel, user, call);
    if (!loop)
        return NULL;
    ((mtn_element_loop *)loop)->mesh = mesh;
    ((mtn_element_loop *)loop)->dimension = dimension;
    ((mtn_element_loop *)loop)->points = mtn_alloc(mesh->ctx, mesh->ctx->threads, sizeof(void *));
    mtn_loop_declare(loop, (mtn_use){mesh->coordinates, .with_halo = true}, call);
    return loop;
}

mtn_loop *mtn_mesh_element_loop(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                                void *user) {
    return mtn_element_loop_create(mesh, dimension, kernel, user, __func__);
}

static void assemble_into(mtn_loop *loop, mtn_matrix *matrix, mtn_field *vector, const char *call) {
    if (loop && loop->kind != &visits && loop->kind != &assembly)
        mtn_fail(loop->ctx, MTN_FAILED, "%s needs a loop from mtn_mesh_element_loop", call);
    if (!loop || !mtn_ok(loop->ctx))
        return;
    mtn_element_loop *job = (mtn_element_loop *)loop;
    if (mtn_matrix_usable(matrix, call) && matrix->layout != job->mesh->nodes)
        mtn_fail(loop->ctx, MTN_FAILED, "%s: the matrix is not on this mesh's nodes", call);
    job->matrix = matrix;
    job->vector = vector;
    job->components = matrix ? matrix->rows.width : mtn_field_components(vector);
    if (vector)
        mtn_vector_fits(job->mesh->nodes, (mtn_entry){MTN_DOUBLE, job->components}, vector, call,
                        "the vector");
    loop->kind = matrix || vector ? &assembly : &visits;
    mtn_loop_changed(loop);
}

void mtn_loop_assembles(mtn_loop *loop, mtn_matrix *matrix, mtn_field *vector) {
    assemble_into(loop, matrix, vector, __func__);
}

void mtn_mesh_assemble(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel, void *user,
                       int count, mtn_field *const *reads, mtn_matrix *matrix, mtn_field *vector) {
    MTN_COLLECTIVE(mesh ? mesh->ctx : NULL);
    mtn_loop *loop = mtn_element_loop_create(mesh, dimension, kernel, user, __func__);
    assemble_into(loop, matrix, vector, __func__);
    if (matrix || vector)
        mtn_loop_run_undeclared(loop, count, reads);
    else
        mtn_loop_destroy(loop);
}
