/* Runs a user's kernel on batches of elements, and adds its results to rows in ascending id. */
#include "assembly_blocks.h"
#include "matrix/matrix.h"
#include <muntin/assembly.h>
#include <string.h>

/* A batch has as many elements as fit these limits, so that it stays in cache, and at least one. */
enum { BATCH_ELEMENTS = 64, BATCH_VALUES = 4096, BATCH_NODES = 512 };
enum { SEARCH_LANES = 8, LONG_ROW = 512, NODE_ROOM = 32 };
_Static_assert((int)NODE_ROOM >= (int)MTN_MOST_ELEMENT_NODES, "whole searches cover any element");

typedef struct {
    const mtn_mesh *mesh;
    const mtn_elements *elements;
    mtn_row_blocks blocks;
    mtn_element_kernel *kernel;
    void *user;
    int components;
    const mtn_rows *rows; /* NULL without a matrix */
    double *vector;
} assembly;

/* What a thread needs for one block of rows. */
typedef struct {
    int64_t first_row, end_row;
    mtn_element_batch batch;
    int64_t elements[BATCH_ELEMENTS], nodes[BATCH_NODES];
    double coordinates[3 * BATCH_NODES];
} workspace;

static int64_t matrix_size(const assembly *job, mtn_shape shape) {
    const int64_t unknowns = (int64_t)mtn_shape_nodes(shape) * job->components;
    return unknowns * unknowns;
}

/* Takes elements from the head of the queue for as long as they have one shape and fit. */
static void gather_batch(const assembly *job, int64_t waiting, const mtn_keyed *queue,
                         workspace *work) {
    const mtn_elements *elements = job->elements;
    const double *coordinates = job->mesh->coordinates->data;
    const mtn_shape shape = elements->shapes[queue[0].value];
    const int64_t n = mtn_shape_nodes(shape), size = matrix_size(job, shape);
    const int64_t room = mtn_min(mtn_min(BATCH_ELEMENTS, BATCH_NODES / n),
                                 mtn_min(waiting, mtn_max(1, BATCH_VALUES / size)));
    int64_t count = 0;
    for (; count < room && elements->shapes[queue[count].value] == shape; count++) {
        work->elements[count] = queue[count].value;
        const int32_t *nodes = elements->nodes + elements->offsets[queue[count].value];
        for (int64_t a = 0; a < n; a++)
            work->nodes[count * n + a] = nodes[a];
    }
    for (int64_t at = 0; at < count * n; at++)
        memcpy(work->coordinates + 3 * at, coordinates + 3 * work->nodes[at], 3 * sizeof(double));
    work->batch.shape = shape;
    work->batch.count = count;
    if (job->rows)
        memset(work->batch.matrices, 0, count * size * sizeof(double));
    if (job->vector)
        memset(work->batch.vectors, 0, count * n * job->components * sizeof(double));
}

/* Finds each node's position in a row, counted from 1, with 0 for one that is not there. Comparing
 * every column with several nodes at once beats a search, whose branches cannot be predicted. */
MTN_INLINED void find_positions(const mtn_rows *rows, int64_t row, int n, const int32_t *nodes,
                                int32_t *positions) {
    typedef int32_t lanes __attribute__((vector_size(SEARCH_LANES * sizeof(int32_t))));
    const int32_t *columns = rows->columns + rows->offsets[row];
    const int64_t length = mtn_row_length(rows, row);
    for (int a = 0; a < n; a += SEARCH_LANES) {
        lanes wanted, found = {0}, position = {0};
        memcpy(&wanted, nodes + a, sizeof wanted);
        for (int64_t k = 0; k < length; k++) {
            position += 1;
            found |= (wanted == columns[k]) & position;
        }
        memcpy(positions + a, &found, sizeof found);
    }
}

/* The same by bisection, for the row of a node that very many elements share. */
static void bisect_positions(const assembly *job, int64_t row, int n, const int32_t *nodes,
                             int32_t *positions) {
    const int64_t *ids = job->mesh->nodes->ids;
    const int32_t *columns = job->rows->columns + job->rows->offsets[row];
    for (int a = 0; a < n; a++) {
        int64_t at = 0;
        for (int64_t left = mtn_row_length(job->rows, row); left > 1; left -= left / 2)
            at += ids[columns[at + left / 2]] <= ids[nodes[a]] ? left / 2 : 0;
        positions[a] = columns[at] == nodes[a] ? (int32_t)at + 1 : 0;
    }
}

/* Adds the `c` lines of an element's matrix that belong to one node. */
MTN_INLINED void add_to_row(const assembly *job, int64_t row, int n, int64_t c,
                            const int32_t *nodes, const double *lines) {
    int32_t positions[NODE_ROOM];
    if (mtn_row_length(job->rows, row) > LONG_ROW)
        bisect_positions(job, row, n, nodes, positions);
    else
        find_positions(job->rows, row, n, nodes, positions);
    double *values = mtn_block_line(job->rows, job->rows->offsets[row], 0);
    for (int b = 0; b < n; b++) {
        if (positions[b] == 0) {
            mtn_fail(job->mesh->ctx, MTN_FAILED,
                     "mtn_mesh_assemble: the matrix has no entry for two nodes of an element; "
                     "make it with mtn_mesh_matrix");
            return;
        }
        double *block = values + (positions[b] - 1) * c * c;
        for (int64_t i = 0; i < c; i++)
            for (int64_t j = 0; j < c; j++)
                block[i * c + j] += lines[(i * n + b) * c + j];
    }
}

MTN_KERNEL static void add_batch(const assembly *job, const workspace *work) {
    const int n = mtn_shape_nodes(work->batch.shape);
    const int64_t c = job->components;
    int32_t nodes[BATCH_NODES + NODE_ROOM] = {0};
    for (int64_t at = 0; at < work->batch.count * n; at++)
        nodes[at] = (int32_t)work->nodes[at];
    for (int64_t first = 0; first < work->batch.count * n; first += n)
        for (int64_t at = first; at < first + n; at++) {
            const int64_t row = nodes[at];
            if (row < work->first_row || row >= work->end_row)
                continue;
            if (job->rows && c == 1)
                add_to_row(job, row, n, 1, nodes + first, work->batch.matrices + at * n);
            else if (job->rows && c == 3)
                add_to_row(job, row, n, 3, nodes + first, work->batch.matrices + at * n * 9);
            else if (job->rows)
                add_to_row(job, row, n, c, nodes + first, work->batch.matrices + at * n * c * c);
            for (int64_t i = 0; job->vector && i < c; i++)
                job->vector[row * c + i] += work->batch.vectors[at * c + i];
        }
}

static void assemble_block(const assembly *job, int64_t block, workspace *work) {
    mtn_context *ctx = job->mesh->ctx;
    const int32_t *slots = job->blocks.elements + job->blocks.offsets[block];
    const int64_t count = job->blocks.offsets[block + 1] - job->blocks.offsets[block];
    mtn_keyed *queue = mtn_alloc(ctx, count, sizeof *queue);
    if (!queue)
        return;
    for (int64_t i = 0; i < count; i++)
        queue[i] = (mtn_keyed){job->elements->layout->ids[slots[i]], slots[i]};
    mtn_sort_row(ctx, count, queue);
    work->first_row = block << job->blocks.shift;
    work->end_row = mtn_min((block + 1) << job->blocks.shift, job->mesh->nodes->owned);
    for (int64_t done = 0; done < count && mtn_ok(ctx); done += work->batch.count) {
        gather_batch(job, count - done, queue + done, work);
        job->kernel(&work->batch, job->user);
        add_batch(job, work);
    }
    mtn_free(ctx, queue);
}

static void assemble_blocks(int64_t first, int64_t end, int thread, void *user) {
    const assembly *job = user;
    mtn_context *ctx = job->mesh->ctx;
    const int64_t values = mtn_max(BATCH_VALUES, matrix_size(job, MTN_HEX27));
    workspace work;
    work.batch = (mtn_element_batch){
        .thread = thread,
        .elements = work.elements,
        .nodes = work.nodes,
        .coordinates = work.coordinates,
        .matrices = job->rows ? mtn_alloc(ctx, values, sizeof(double)) : NULL,
        .vectors =
            job->vector ? mtn_alloc(ctx, BATCH_NODES, job->components * sizeof(double)) : NULL};
    for (int64_t block = first; block < end; block++)
        assemble_block(job, block, &work);
    mtn_free(ctx, work.batch.matrices);
    mtn_free(ctx, work.batch.vectors);
}

static bool can_assemble(const mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel,
                         const mtn_matrix *matrix) {
    const char *call = "mtn_mesh_assemble";
    if (dimension < 0 || dimension > mesh->dimension)
        mtn_fail(mesh->ctx, MTN_FAILED, "%s: this mesh has elements of dimension 0 to %d, not %d",
                 call, mesh->dimension, dimension);
    if (!kernel)
        mtn_fail(mesh->ctx, MTN_FAILED, "%s: the kernel is NULL", call);
    if (mtn_matrix_usable(matrix, call) && matrix->layout != mesh->nodes)
        mtn_fail(mesh->ctx, MTN_FAILED, "%s: the matrix is not on this mesh's nodes", call);
    return mtn_ok(mesh->ctx);
}

static bool refresh_reads(const mtn_mesh *mesh, int count, mtn_field *const *reads,
                          const mtn_field *vector) {
    const char *fault = NULL;
    if (count < 0 || (count > 0 && !reads))
        fault = "it needs a list of as many fields as its count says";
    for (int k = 0; k < count && !fault; k++)
        if (!reads[k] || reads[k] == vector)
            fault = "a field to be read is NULL, or is the vector";
    if (fault)
        mtn_fail(mesh->ctx, MTN_FAILED, "mtn_mesh_assemble: %s", fault);
    for (int k = 0; k < count && !fault; k++)
        mtn_field_update_ghosts(reads[k]);
    return mtn_ok(mesh->ctx);
}

void mtn_mesh_assemble(mtn_mesh *mesh, int dimension, mtn_element_kernel *kernel, void *user,
                       int count, mtn_field *const *reads, mtn_matrix *matrix, mtn_field *vector) {
    if (!mesh || !can_assemble(mesh, dimension, kernel, matrix) || (!matrix && !vector))
        return;
    MTN_COLLECTIVE(mesh->ctx);
    const mtn_entry entry = {MTN_DOUBLE, matrix ? matrix->rows.width : vector->entry.components};
    if (vector && !mtn_vector_fits(mesh->nodes, entry, vector, __func__, "the vector"))
        return;
    MTN_PHASE(mesh->ctx, "assemble");
    if (!refresh_reads(mesh, count, reads, vector))
        return;
    if (matrix)
        mtn_matrix_unconstrain(matrix);
    assembly job = {.mesh = mesh,
                    .elements = &mesh->elements[dimension],
                    .blocks = mtn_row_blocks_create(mesh, dimension),
                    .kernel = kernel,
                    .user = user,
                    .components = entry.components,
                    .rows = matrix ? &matrix->rows : NULL,
                    .vector = vector ? vector->data : NULL};
    mtn_parallel_for(mesh->ctx, job.blocks.count, 1, assemble_blocks, &job);
    mtn_row_blocks_free(mesh->ctx, &job.blocks);
}
