/* Finds which pairs of nodes share an element, and makes a zero matrix with a block for each. */
#include "matrix/matrix.h"
#include "mesh.h"
#include <muntin/assembly.h>
#include <string.h>

enum { FILTER_SIZE = 2048, FEW = 32 };

typedef struct {
    const mtn_mesh *mesh;
    mtn_row_blocks blocks[4]; /* by dimension */
    mtn_rows rows;
    int32_t **columns; /* by block, until the rows have room for them */
} pattern;

/* For each row of a block, the nodes of all its elements, with repeats. */
typedef struct {
    int64_t first, count;
    int64_t *ends; /* by row, and one more for all other rows, which spares a branch */
    int32_t *nodes;
} candidates;

/* Moves the rows' ends past the nodes of their elements, storing those if there is room. */
static void walk_elements(const pattern *job, int64_t block, const candidates *found) {
    for (int dimension = 0; dimension <= job->mesh->dimension; dimension++) {
        const mtn_row_blocks *blocks = &job->blocks[dimension];
        const mtn_elements *elements = &job->mesh->elements[dimension];
        for (int64_t at = blocks->offsets[block]; at < blocks->offsets[block + 1]; at++) {
            if (at + 32 < blocks->offsets[block + 1]) { /* ascending id is no order in memory */
                __builtin_prefetch(&elements->offsets[blocks->elements[at + 32]]);
                __builtin_prefetch(&elements->nodes[elements->offsets[blocks->elements[at + 16]]]);
            }
            const int64_t *span = elements->offsets + blocks->elements[at];
            const int32_t *nodes = elements->nodes + span[0];
            const int64_t count = span[1] - span[0];
            for (int64_t a = 0; a < count; a++) {
                const int64_t place = nodes[a] - found->first;
                const bool own = (uint64_t)place < (uint64_t)found->count;
                const int64_t row = own ? place : found->count;
                if (found->nodes && count == 4) /* a known size needs no call */
                    memcpy(found->nodes + found->ends[row], nodes, 4 * sizeof *nodes);
                else if (found->nodes)
                    memcpy(found->nodes + found->ends[row], nodes, count * sizeof *nodes);
                found->ends[row] += count & -(int64_t)own;
            }
        }
    }
}

/* Drops most repeats, without a branch, by a table of the last node seen at each place. The table
 * holds slots plus one, and is left empty. */
static int64_t drop_repeats(int64_t count, int32_t *nodes, int32_t filter[FILTER_SIZE]) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t node = nodes[i];
        nodes[kept] = node;
        kept += filter[(uint32_t)node % FILTER_SIZE] != node + 1;
        filter[(uint32_t)node % FILTER_SIZE] = node + 1;
    }
    for (int64_t i = 0; i < kept; i++)
        filter[(uint32_t)nodes[i] % FILTER_SIZE] = 0;
    return kept;
}

/* A node's place is the number of lesser ids, and counting them takes no branch. Repeats share a
 * place, and leave the next ones empty. */
MTN_KERNEL static int64_t order_few(const int64_t *ids, int64_t count, const int32_t *nodes,
                                    int32_t *columns) {
    int64_t keys[FEW];
    int32_t placed[FEW];
    for (int i = 0; i < FEW; i++) {
        keys[i] = INT64_MAX;
        placed[i] = -1;
    }
    for (int64_t i = 0; i < count; i++)
        keys[i] = ids[nodes[i]];
    int64_t lesser[FEW] = {0}, length = 0;
    for (int64_t i = 0; i < count; i++)
        for (int k = 0; k < FEW; k++)
            lesser[k] += keys[i] < keys[k];
    for (int64_t i = 0; i < count; i++)
        placed[lesser[i]] = nodes[i];
    for (int64_t i = 0; i < count; i++) {
        columns[length] = placed[i];
        length += placed[i] >= 0;
    }
    return length;
}

/* Writes the distinct nodes in ascending id to `columns`, which may overlap them. */
static int64_t order_by_id(const mtn_mesh *mesh, int64_t count, const int32_t *nodes,
                           mtn_keyed *items, int32_t *columns) {
    if (count <= FEW)
        return order_few(mesh->nodes->ids, count, nodes, columns);
    for (int64_t i = 0; i < count; i++)
        items[i] = (mtn_keyed){mesh->nodes->ids[nodes[i]], nodes[i]};
    mtn_sort_row(mesh->ctx, count, items);
    int64_t length = 0;
    for (int64_t i = 0; i < count; i++)
        if (i == 0 || items[i].key != items[i - 1].key)
            columns[length++] = (int32_t)items[i].value;
    return length;
}

static void keep_distinct(const pattern *job, int64_t block, const candidates *found,
                          mtn_keyed *items) {
    int32_t filter[FILTER_SIZE] = {0};
    int64_t kept = 0;
    for (int64_t row = 0, start = 0; row < found->count; start = found->ends[row++]) {
        int32_t *nodes = found->nodes + start;
        const int64_t count = drop_repeats(found->ends[row] - start, nodes, filter);
        const int64_t length = order_by_id(job->mesh, count, nodes, items, found->nodes + kept);
        job->rows.offsets[found->first + row + 1] = length;
        kept += length;
    }
    job->columns[block] = mtn_duplicate(job->mesh->ctx, found->nodes, kept, sizeof(int32_t));
}

static void find_block_columns(const pattern *job, int64_t block) {
    mtn_context *ctx = job->mesh->ctx;
    const int shift = job->blocks[0].shift;
    candidates found = {.first = block << shift};
    found.count = mtn_min(INT64_C(1) << shift, job->rows.count - found.first);
    found.ends = mtn_alloc(ctx, found.count + 1, sizeof(int64_t));
    if (!found.ends)
        return;
    walk_elements(job, block, &found);
    int64_t total = 0, most = 0;
    for (int64_t row = 0; row <= found.count; row++) {
        const int64_t count = found.ends[row];
        found.ends[row] = total;
        total += count;
        most = mtn_max(most, count);
    }
    found.nodes = mtn_alloc(ctx, total + MTN_MOST_ELEMENT_NODES, sizeof(int32_t));
    MTN_SCRATCH mtn_keyed *items = mtn_alloc(ctx, most, sizeof *items);
    if (mtn_ok(ctx)) {
        walk_elements(job, block, &found);
        keep_distinct(job, block, &found, items);
    }
    mtn_free(ctx, found.nodes);
    mtn_free(ctx, found.ends);
}

static void find_columns(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    for (int64_t block = first; block < end; block++)
        find_block_columns(user, block);
}

static void store_columns(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const pattern *job = user;
    const mtn_rows *rows = &job->rows;
    const int shift = job->blocks[0].shift;
    for (int64_t block = first; block < end; block++) {
        const int64_t start = rows->offsets[block << shift];
        const int64_t stop = rows->offsets[mtn_min((block + 1) << shift, rows->count)];
        memcpy(rows->columns + start, job->columns[block], (stop - start) * sizeof(int32_t));
        mtn_free(job->mesh->ctx, job->columns[block]);
    }
}

mtn_matrix *mtn_mesh_matrix(mtn_mesh *mesh, int components) {
    if (!mesh || !mtn_components_valid(mesh->ctx, components, __func__))
        return NULL;
    mtn_context *ctx = mesh->ctx;
    MTN_COLLECTIVE(ctx);
    MTN_PHASE(ctx, "matrix pattern");
    pattern job = {.mesh = mesh,
                   .rows = mtn_rows_create(ctx, mesh->nodes->owned, components, components)};
    for (int dimension = 0; dimension <= mesh->dimension; dimension++)
        job.blocks[dimension] = mtn_mesh_row_blocks(mesh, dimension);
    const int64_t blocks = job.blocks[0].count;
    job.columns = mtn_alloc(ctx, blocks, sizeof(int32_t *));
    mtn_parallel_for(ctx, blocks, 1, find_columns, &job);
    if (mtn_rows_allocate(ctx, &job.rows))
        mtn_parallel_for(ctx, blocks, 1, store_columns, &job);
    mtn_free(ctx, job.columns);
    return mtn_matrix_adopt(mesh->nodes, job.rows);
}
