/* Finds the Jacobian of an assembling loop by differences, element by element.
 *
 * The kernel reads u by the slots of the nodes. So each thread gives it a copy of u, and elements
 * that share no node, in each of which one unknown at a time has moved. */
#include "element_loop.h"

#include <string.h>

typedef struct {
    double *u;       /* by slot, and up to date only at the nodes in hand */
    uint8_t *taken;  /* by slot: an element of the group has this node */
    double *vectors; /* of the group */
} thread_room;

typedef struct {
    mtn_element_loop declared; /* the loop as the program made it */
    const double *u, *differences;
    int inputs;
    thread_room *rooms;
} differencing;

/* Some of a batch's elements, of which no two share a node. */
typedef struct {
    mtn_element_batch batch;
    int64_t positions[MTN_BATCH_ELEMENTS], elements[MTN_BATCH_ELEMENTS], nodes[MTN_BATCH_NODES];
    double coordinates[3 * MTN_BATCH_NODES];
} element_group;

static void run_kernel(const differencing *job, const mtn_element_batch *batch) {
    ((mtn_element_kernel *)job->declared.loop.kernel)(batch, job->declared.loop.user);
    mtn_points_ended(&job->declared, batch->thread);
}

static void take_group(const differencing *job, const mtn_element_batch *batch, bool *done,
                       element_group *group) {
    const thread_room *room = &job->rooms[batch->thread];
    const int64_t n = mtn_shape_nodes(batch->shape), width = job->declared.components;
    int64_t count = 0;
    for (int64_t e = 0; e < batch->count; e++) {
        const int64_t *nodes = batch->nodes + e * n;
        bool free = !done[e];
        for (int64_t a = 0; a < n && free; a++)
            free = !room->taken[nodes[a]];
        if (!free)
            continue;
        for (int64_t a = 0; a < n; a++) {
            room->taken[nodes[a]] = 1;
            memcpy(room->u + nodes[a] * width, job->u + nodes[a] * width, width * sizeof(double));
        }
        memcpy(group->nodes + count * n, nodes, n * sizeof *nodes);
        memcpy(group->coordinates + 3 * count * n, batch->coordinates + 3 * e * n,
               3 * n * sizeof(double));
        group->elements[count] = batch->elements[e];
        group->positions[count++] = e;
        done[e] = true;
    }
    for (int64_t at = 0; at < count * n; at++)
        room->taken[group->nodes[at]] = 0;
    group->batch.count = count;
}

/* An element that lists a node twice has that column at the first of them. */
static bool is_repeat(const int64_t *nodes, int64_t a) {
    for (int64_t earlier = 0; earlier < a; earlier++)
        if (nodes[earlier] == nodes[a])
            return true;
    return false;
}

static void find_column(const differencing *job, const mtn_element_batch *batch,
                        const element_group *group, int64_t column) {
    const thread_room *room = &job->rooms[batch->thread];
    const int64_t n = mtn_shape_nodes(batch->shape), width = job->declared.components;
    const int64_t m = n * width, a = column / width, c = column % width;
    for (int64_t k = 0; k < group->batch.count; k++) {
        const int64_t at = group->nodes[k * n + a] * width + c;
        room->u[at] += job->differences[at];
    }
    memset(room->vectors, 0, group->batch.count * m * sizeof(double));
    run_kernel(job, &group->batch);
    for (int64_t k = 0; k < group->batch.count; k++) {
        const int64_t at = group->nodes[k * n + a] * width + c, first = group->positions[k] * m;
        room->u[at] = job->u[at];
        if (job->differences[at] == 0 || is_repeat(group->nodes + k * n, a))
            continue;
        const double inverse = 1 / job->differences[at];
        for (int64_t i = 0; i < m; i++)
            batch->matrices[(first + i) * m + column] =
                (room->vectors[k * m + i] - batch->vectors[first + i]) * inverse;
    }
}

static void differentiate(const mtn_element_batch *batch, void *user) {
    const differencing *job = user;
    const thread_room *room = &job->rooms[batch->thread];
    const double *in[job->inputs + 1];
    for (int k = 0; k <= job->inputs; k++)
        in[k] = batch->in[k] == job->u ? room->u : batch->in[k];
    element_group group;
    group.batch = *batch;
    group.batch.matrices = NULL;
    run_kernel(job, &group.batch);
    group.batch.elements = group.elements;
    group.batch.nodes = group.nodes;
    group.batch.coordinates = group.coordinates;
    group.batch.vectors = room->vectors;
    group.batch.in = in;
    const int64_t unknowns = (int64_t)mtn_shape_nodes(batch->shape) * job->declared.components;
    bool done[MTN_BATCH_ELEMENTS] = {0};
    for (int64_t left = batch->count; left > 0; left -= group.batch.count) {
        take_group(job, batch, done, &group);
        for (int64_t column = 0; column < unknowns; column++)
            find_column(job, batch, &group, column);
    }
}

static void assemble_differences(mtn_loop *loop, differencing *job) {
    mtn_context *ctx = loop->ctx;
    const int64_t slots = job->declared.mesh->nodes->slots, width = job->declared.components;
    MTN_SCRATCH thread_room *rooms = job->rooms = mtn_alloc(ctx, ctx->threads, sizeof *rooms);
    for (int thread = 0; rooms && thread < ctx->threads; thread++)
        rooms[thread] =
            (thread_room){mtn_alloc(ctx, slots * width, sizeof(double)), mtn_alloc(ctx, slots, 1),
                          mtn_alloc(ctx, MTN_BATCH_NODES * width, sizeof(double))};
    for (int k = 0; k < loop->use_count; k++)
        job->inputs += loop->uses[k].read;
    loop->kernel = (void (*)(void))differentiate;
    loop->user = job;
    loop->checked = false;
    mtn_loop_iterate(loop, 1);
    loop->kernel = job->declared.loop.kernel;
    loop->user = job->declared.loop.user;
    loop->checked = job->declared.loop.checked;
    for (int thread = 0; rooms && thread < ctx->threads; thread++) {
        mtn_free(ctx, rooms[thread].u);
        mtn_free(ctx, rooms[thread].taken);
        mtn_free(ctx, rooms[thread].vectors);
    }
}

void mtn_element_loop_assemble(mtn_loop *loop, mtn_field *vector, mtn_matrix *matrix,
                               const mtn_field *u, const mtn_field *differences) {
    mtn_element_loop *elements = (mtn_element_loop *)loop;
    differencing job = {*elements, u->data, .differences = differences->data};
    elements->matrix = matrix;
    elements->vector = vector;
    if (matrix && !job.declared.matrix)
        assemble_differences(loop, &job);
    else
        mtn_loop_iterate(loop, 1);
    elements->matrix = job.declared.matrix;
    elements->vector = job.declared.vector;
}

mtn_field *mtn_element_loop_vector(const mtn_loop *loop) {
    return ((const mtn_element_loop *)loop)->vector;
}

mtn_matrix *mtn_element_loop_matrix(const mtn_loop *loop) {
    const mtn_element_loop *elements = (const mtn_element_loop *)loop;
    return elements->matrix ? elements->matrix
                            : mtn_mesh_matrix(elements->mesh, elements->components);
}
