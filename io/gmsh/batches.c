/* Deals nodes and elements out to the ranks in batches, and makes a mesh of those. */
#include "gmsh.h"
#include "mesh.h"
#include "router.h"

#include <string.h>

enum { BATCH_WORDS = 1 << 18, HEAD_WORDS = sizeof(mtn_gmsh_run) / sizeof(int64_t) };

typedef struct {
    int64_t *words;
    int64_t size;
} batch;

static int64_t *keys_of(mtn_gmsh_run *run) {
    return (int64_t *)(run + 1);
}

static int64_t *values_of(mtn_gmsh_run *run) {
    return keys_of(run) + run->group_count;
}

static int64_t *tags_of(mtn_gmsh_run *run) {
    return values_of(run) + run->count * run->width;
}

static void keep(mtn_gmsh_dealer *dealer, int64_t *words, int64_t size) {
    batch *kept = mtn_gmsh_append(dealer->ctx, &dealer->kept, sizeof *kept);
    if (kept)
        *kept = (batch){words, size};
}

/* One round of dealing, in which rank 0 sends `size` words; none means that the file has ended. */
static bool pass_batch(mtn_gmsh_dealer *dealer, int64_t size) {
    mtn_context *ctx = dealer->ctx;
    if (!mtn_broadcast_small(ctx, &size, sizeof size, 0) || size == 0)
        return false;
    const mtn_parcel parcel = {dealer->turn, size};
    MTN_SCRATCH_DELIVERY mtn_delivery got =
        mtn_deliver(ctx, ctx->rank == 0, &parcel, sizeof(int64_t), dealer->words);
    if (got.count > 0) {
        keep(dealer, got.records, got.count);
        got.records = NULL;
    }
    return mtn_ok(ctx);
}

static void close_run(mtn_gmsh_dealer *dealer) {
    if (dealer->run)
        memcpy(tags_of(dealer->run), dealer->tags, (size_t)dealer->run->count * sizeof(int64_t));
    dealer->run = NULL;
}

static void deal(mtn_gmsh_dealer *dealer) {
    close_run(dealer);
    if (dealer->turn == 0) {
        keep(dealer, dealer->words, dealer->used);
        dealer->words = NULL;
    } else {
        pass_batch(dealer, dealer->used);
    }
    dealer->used = 0;
    dealer->turn = (dealer->turn + 1) % dealer->ctx->ranks;
}

static bool open_run(mtn_gmsh_dealer *dealer, mtn_gmsh_run head, const int64_t *group_keys) {
    close_run(dealer);
    if (dealer->used + HEAD_WORDS + head.group_count + head.width + 1 > BATCH_WORDS)
        deal(dealer);
    if (!dealer->words)
        dealer->words = mtn_alloc(dealer->ctx, BATCH_WORDS, sizeof(int64_t));
    if (!dealer->tags)
        dealer->tags = mtn_alloc(dealer->ctx, BATCH_WORDS / 2, sizeof(int64_t));
    if (!mtn_ok(dealer->ctx))
        return false;
    dealer->run = (mtn_gmsh_run *)(dealer->words + dealer->used);
    *dealer->run = head;
    dealer->run->count = 0;
    if (head.group_count > 0) /* the keys may be those of a run that was in this buffer before */
        memmove(keys_of(dealer->run), group_keys, (size_t)head.group_count * sizeof(int64_t));
    dealer->used += HEAD_WORDS + head.group_count;
    return true;
}

bool mtn_gmsh_start_run(mtn_gmsh_dealer *dealer, int kind, int64_t group_count,
                        const int64_t *group_keys) {
    mtn_gmsh_run *run = dealer->run;
    if (run && run->kind == kind && run->group_count == group_count &&
        (!group_count || !memcmp(keys_of(run), group_keys, (size_t)group_count * sizeof(int64_t))))
        return true;
    const int width = kind == MTN_GMSH_NODES ? 3 : mtn_shape_nodes((mtn_shape)kind);
    return open_run(dealer, (mtn_gmsh_run){kind, width, group_count, 0}, group_keys);
}

void *mtn_gmsh_add(mtn_gmsh_dealer *dealer, int64_t tag) {
    mtn_gmsh_run *run = dealer->run;
    if (!run ||
        (dealer->used + run->width + 1 > BATCH_WORDS && !open_run(dealer, *run, keys_of(run))))
        return NULL;
    run = dealer->run;
    int64_t *values = tags_of(run);
    dealer->tags[run->count++] = tag;
    dealer->used += run->width + 1;
    return values;
}

void mtn_gmsh_finish_dealing(mtn_gmsh_dealer *dealer) {
    if (dealer->used > 0 && mtn_ok(dealer->ctx))
        deal(dealer);
    while (pass_batch(dealer, 0))
        continue;
    mtn_free(dealer->ctx, dealer->words);
    mtn_free(dealer->ctx, dealer->tags);
}

/* The arrays behind a mesh's descriptor. Elements stay where they are, in the batches. */
typedef struct {
    int64_t node_count, block_count, membership_count;
    int64_t *node_tags;
    double *coordinates;
    mtn_element_block *blocks;
    int *memberships;
    const mtn_id_map *group_positions;
    const mtn_gmsh_dealer *dealer;
} mesh_parts;

static void count_run(mesh_parts *parts, mtn_gmsh_run *run) {
    if (run->kind == MTN_GMSH_NODES)
        parts->node_count += run->count;
    else
        parts->block_count++;
    parts->membership_count += run->group_count;
}

static void place_run(mesh_parts *parts, mtn_gmsh_run *run) {
    if (run->kind == MTN_GMSH_NODES) {
        const size_t size = (size_t)run->count * sizeof(int64_t);
        memcpy(parts->node_tags + parts->node_count, tags_of(run), size);
        memcpy(parts->coordinates + 3 * parts->node_count, values_of(run), 3 * size);
    } else {
        int *groups = parts->memberships + parts->membership_count;
        for (int64_t i = 0; i < run->group_count; i++)
            groups[i] = (int)mtn_id_map_find(parts->group_positions, keys_of(run)[i]);
        parts->blocks[parts->block_count] =
            (mtn_element_block){(mtn_shape)run->kind,  run->count, tags_of(run), values_of(run),
                                (int)run->group_count, groups};
    }
    count_run(parts, run);
}

static void visit_runs(const mtn_gmsh_dealer *dealer, mesh_parts *parts,
                       void (*visit)(mesh_parts *, mtn_gmsh_run *)) {
    const batch *batches = dealer->kept.items;
    parts->node_count = parts->block_count = parts->membership_count = 0;
    for (int64_t b = 0; b < dealer->kept.count && mtn_ok(dealer->ctx); b++)
        for (int64_t *at = batches[b].words; at < batches[b].words + batches[b].size;) {
            mtn_gmsh_run *run = (mtn_gmsh_run *)at;
            visit(parts, run);
            at = tags_of(run) + run->count;
        }
}

static void free_parts(void *user) {
    const mesh_parts *parts = user;
    mtn_context *ctx = parts->dealer->ctx;
    batch *batches = parts->dealer->kept.items;
    for (int64_t b = 0; b < parts->dealer->kept.count; b++)
        mtn_free(ctx, batches[b].words);
    mtn_free(ctx, batches);
    mtn_free(ctx, parts->node_tags);
    mtn_free(ctx, parts->coordinates);
    mtn_free(ctx, parts->blocks);
    mtn_free(ctx, parts->memberships);
}

mtn_mesh *mtn_gmsh_build_mesh(mtn_gmsh_dealer *dealer, const mtn_gmsh_groups *groups,
                              const char *path) {
    mtn_context *ctx = dealer->ctx;
    mesh_parts parts = {.group_positions = &groups->positions, .dealer = dealer};
    visit_runs(dealer, &parts, count_run);
    parts.node_tags = mtn_alloc(ctx, parts.node_count, sizeof(int64_t));
    parts.coordinates = mtn_alloc(ctx, parts.node_count, 3 * sizeof(double));
    parts.blocks = mtn_alloc(ctx, parts.block_count, sizeof(mtn_element_block));
    parts.memberships = mtn_alloc(ctx, parts.membership_count, sizeof(int));
    visit_runs(dealer, &parts, place_run);

    const mtn_mesh_desc desc =
        MTN_MESH(.name = path, .node_count = parts.node_count, .node_tags = parts.node_tags,
                 .coordinates = parts.coordinates, .block_count = parts.block_count,
                 .blocks = parts.blocks, .group_count = groups->count, .groups = groups->groups);
    return mtn_mesh_create_and_release(ctx, &desc, free_parts, &parts);
}
