/* Lists the elements that touch each block of owned rows. */
#include "mesh.h"

#include "matrix/rows.h"

/* Larger blocks share fewer elements with others, but their rows must stay in cache. */
enum { LEAST_SHIFT = 6, MOST_SHIFT = 11, BLOCKS_A_THREAD = 8 };

/* The elements are cut into one part for each thread, and walked twice: to count, then to list. */
typedef struct {
    const mtn_mesh *mesh;
    const mtn_elements *elements;
    mtn_row_blocks blocks;
    int64_t *cursors; /* by part and block */
} listing;

static void list_element(const listing *job, int64_t element, int64_t *cursors) {
    const mtn_elements *elements = job->elements;
    int32_t seen[MTN_MOST_ELEMENT_NODES];
    int count = 0;
    for (int64_t at = elements->offsets[element]; at < elements->offsets[element + 1]; at++) {
        const int32_t block = elements->nodes[at] >> job->blocks.shift;
        bool skip = elements->nodes[at] >= job->mesh->nodes->owned;
        for (int i = 0; i < count; i++)
            skip |= seen[i] == block;
        if (skip)
            continue;
        seen[count++] = block;
        if (job->blocks.elements)
            job->blocks.elements[cursors[block]] = (int32_t)element;
        cursors[block]++;
    }
}

static void list_parts(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const listing *job = user;
    const int64_t slots = job->elements->layout ? job->elements->layout->slots : 0;
    const int parts = job->mesh->ctx->threads;
    for (int64_t part = first; part < end; part++) {
        const int64_t stop = mtn_block_start(slots, parts, part + 1);
        for (int64_t element = mtn_block_start(slots, parts, part); element < stop; element++)
            list_element(job, element, job->cursors + part * job->blocks.count);
    }
}

static int64_t turn_counts_into_cursors(const listing *job) {
    int64_t total = 0;
    for (int64_t block = 0; block < job->blocks.count; block++) {
        for (int part = 0; part < job->mesh->ctx->threads; part++) {
            int64_t *cursor = &job->cursors[part * job->blocks.count + block];
            const int64_t count = *cursor;
            *cursor = total;
            total += count;
        }
        job->blocks.offsets[block + 1] = total;
    }
    return total;
}

static void sort_blocks(int64_t first, int64_t end, int thread, void *user) {
    (void)thread;
    const listing *job = user;
    for (int64_t block = first; block < end; block++) {
        int32_t *slots = job->blocks.elements + job->blocks.offsets[block];
        const int64_t count = job->blocks.offsets[block + 1] - job->blocks.offsets[block];
        MTN_SCRATCH mtn_keyed *items = mtn_alloc(job->mesh->ctx, count, sizeof *items);
        if (!items)
            return;
        for (int64_t i = 0; i < count; i++)
            items[i] = (mtn_keyed){job->elements->layout->ids[slots[i]], slots[i]};
        mtn_sort_row(job->mesh->ctx, count, items);
        for (int64_t i = 0; i < count; i++)
            slots[i] = (int32_t)items[i].value;
    }
}

mtn_row_blocks mtn_mesh_row_blocks(mtn_mesh *mesh, int dimension) {
    if (mesh->elements[dimension].blocks.offsets)
        return mesh->elements[dimension].blocks;
    mtn_context *ctx = mesh->ctx;
    const int64_t rows = mesh->nodes->owned;
    int shift = MOST_SHIFT;
    while (shift > LEAST_SHIFT && (rows >> shift) < (int64_t)BLOCKS_A_THREAD * ctx->threads)
        shift--;
    const int64_t count = (rows + (1 << shift) - 1) >> shift;
    listing job = {mesh,
                   &mesh->elements[dimension],
                   {count, shift, mtn_alloc(ctx, count + 1, sizeof(int64_t)), NULL},
                   mtn_alloc(ctx, count * ctx->threads, sizeof(int64_t))};
    if (mtn_ok(ctx)) {
        mtn_parallel_for(ctx, ctx->threads, 1, list_parts, &job);
        job.blocks.elements = mtn_alloc(ctx, turn_counts_into_cursors(&job), sizeof(int32_t));
        mtn_parallel_for(ctx, ctx->threads, 1, list_parts, &job);
        mtn_parallel_for(ctx, count, 1, sort_blocks, &job);
    }
    mtn_free(ctx, job.cursors);
    return mesh->elements[dimension].blocks = job.blocks;
}
